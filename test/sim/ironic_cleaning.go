package sim

import (
	"errors"

	"github.com/ironstack/ironstack/test/sim/metal"
)

type cleanStep struct {
	Interface string          `json:"interface"`
	Step      string          `json:"step"`
	Args      metal.CleanArgs `json:"args"`
}

// clean is the automated cleaning.
func (t *task) clean() {
	if !t.n.cleans() {
		t.n.rest(stateAvailable)
		return
	}
	t.runCleanSteps([]cleanStep{{Interface: "deploy", Step: metal.StepEraseMetadata}}, stateAvailable)
}

// runCleanSteps learns which steps there are only once the agent is up.
func (t *task) runCleanSteps(steps []cleanStep, end string) {
	machine, err := t.runAgent(stateCleanWait, metal.Cleaning)
	if errors.Is(err, errNoCallback) {
		t.n.fail(stateCleanFailed,
			"Timeout reached while cleaning the node. "+
				"Please check if the ramdisk responsible for the cleaning is running on the node. Failed on step {}.")
		return
	} else if err != nil {
		t.n.fail(stateCleanFailed, "Failed to prepare node %s for cleaning: %v", t.n.UUID, err)
		return
	}
	for _, step := range steps {
		if _, offered := t.agent.CleanSteps()[step.Step]; !offered || step.Interface != "deploy" {
			_, _ = t.setPower(t.n, false)
			t.n.fail(stateCleanFailed,
				"Node failed to start the first cleaning step: node does not support this clean step: {'interface': "+
					"'%s', 'step': '%s'}", step.Interface, step.Step)
			return
		}
	}
	for _, step := range steps {
		if err := machine.Clean(step.Step, step.Args); err != nil {
			// A failed step leaves the machine on, and the node in maintenance.
			t.n.fail(stateCleanFailed, "Clean step deploy.%s failed on node %s. %v", step.Step, t.n.UUID, err)
			t.n.Maintenance, t.n.MaintenanceReason, t.n.Fault = true, t.n.LastError, "clean failure"
			return
		}
	}
	_, _ = t.setPower(t.n, false)
	t.n.rest(end)
}
