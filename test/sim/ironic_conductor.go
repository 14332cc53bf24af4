package sim

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/ironstack/ironstack/test/sim/metal"
)

// callbackSteps stands for the half hour that Ironic waits for an agent.
const callbackSteps = 10

var errNoCallback = errors.New("no agent called back")

// task is a conductor's work on one node. It holds the Ironic's lock except while it waits.
type task struct {
	*Ironic
	n           *Node
	interrupted chan struct{}
}

// begin locks a node in a state of transition, and does the work after one step.
func (i *Ironic) begin(n *Node, state, target string, work func(*task)) {
	n.interrupt()
	t := &task{Ironic: i, n: n, interrupted: make(chan struct{})}
	n.interrupted, n.TargetProvisionState, n.LastError = t.interrupted, target, ""
	t.enter(state)
	go func() {
		i.mu.Lock()
		defer i.mu.Unlock()
		t.pause(1)
		work(t)
	}()
}

func (i *Ironic) afterStep(change func()) {
	time.AfterFunc(i.options.Step, func() {
		i.mu.Lock()
		defer i.mu.Unlock()
		change()
	})
}

func (n *Node) interrupt() {
	if n.interrupted != nil {
		close(n.interrupted)
		n.interrupted = nil
	}
}

func (n *Node) move(state string) {
	n.touch()
	n.ProvisionState, n.ProvisionUpdatedAt, n.Reservation, n.inFlight = state, n.UpdatedAt, "", false
}

// rest ends a task in a stable state.
func (n *Node) rest(state string) {
	n.move(state)
	n.TargetProvisionState = ""
}

// fail ends a task. The target stays, except in the two stable states to which a failure can lead.
func (n *Node) fail(state, format string, args ...any) {
	n.move(state)
	n.LastError = fmt.Sprintf(format, args...)
	if state == stateEnroll || state == stateError {
		n.TargetProvisionState = ""
	}
}

func (n *Node) cleans() bool { return n.AutomatedClean == nil || *n.AutomatedClean }

// enter moves to a state of transition. The node is locked unless an agent is awaited.
func (t *task) enter(state string) {
	t.n.move(state)
	if !strings.Contains(state, "wait") {
		t.n.Reservation = conductorName
	}
	t.n.inFlight = slices.Contains([]string{stateInspecting, stateInspectWait, stateDeploying, stateDeployWait, stateCleanWait}, state) ||
		state == stateCleaning && (t.n.cleans() || t.n.TargetProvisionState == stateManageable)
	t.mostInFlight = max(t.mostInFlight, len(where(t.nodes, func(n *Node) bool { return n.inFlight })))
}

// waitFor gives up the lock until a channel is ready. A task that was interrupted meanwhile ends here.
func waitFor[T any](t *task, ready <-chan T) {
	t.mu.Unlock()
	select {
	case <-ready:
	case <-t.interrupted:
	case <-t.closing:
	}
	t.mu.Lock()
	select {
	case <-t.interrupted:
		runtime.Goexit()
	case <-t.closing:
		runtime.Goexit()
	default:
	}
}

func (t *task) pause(steps int) { waitFor(t, time.After(time.Duration(steps)*t.options.Step)) }

func (t *task) verify() {
	machine, err := t.options.Rack.reach(t.n)
	if err != nil {
		t.n.fail(stateEnroll, "Failed to get power state for node %s. Error: %v", t.n.UUID, err)
		return
	}
	t.n.PowerState = powerState(machine.On())
	t.n.rest(stateManageable)
}

func (t *task) powerCycle() (*metal.Machine, error) {
	if _, err := t.setPower(t.n, false); err != nil {
		return nil, err
	}
	return t.setPower(t.n, true)
}

// knowsCardOf reports whether a machine would be given a boot script, and its agent be matched with the node.
func (t *task) knowsCardOf(machine *metal.Machine) bool {
	return slices.ContainsFunc(machine.Hardware().NICs, func(nic metal.NIC) bool {
		return slices.ContainsFunc(t.portsOf(t.n), func(p *ironicPort) bool { return strings.EqualFold(p.Address, nic.MAC) })
	})
}

// runAgent boots the ramdisk, and waits in the given state until the agent is about to finish its job.
func (t *task) runAgent(waiting string, job metal.Job) (*metal.Machine, error) {
	if t.n.bootsFromNetwork() && len(t.portsOf(t.n)) == 0 {
		return nil, ironicError("Node %s does not have any port associated with it", t.n.UUID)
	}
	machine, err := t.powerCycle()
	if err != nil {
		return nil, err
	}
	t.enter(waiting)
	if !t.knowsCardOf(machine) {
		t.pause(callbackSteps)
		return nil, errNoCallback
	}
	machine.BootAgent()
	t.pause(1)
	waitFor(t, machine.Released(job))
	// Ironic ignores the heartbeats of a node in maintenance.
	for (t.n.Maintenance && job != metal.Inspection) || t.n.Reservation != "" {
		t.pause(1)
	}
	return machine, nil
}

func (t *task) inspect() {
	if err := t.takeInventory(); errors.Is(err, errNoCallback) {
		t.n.fail(stateInspectFailed, "timeout reached while inspecting the node")
	} else if err != nil {
		t.n.fail(stateInspectFailed, "Failed to inspect hardware. Reason: %v", err)
	} else {
		t.n.InspectionFinishedAt = ironicNow()
		t.n.rest(stateManageable)
	}
}

func (t *task) takeInventory() error {
	machine, err := t.options.Rack.reach(t.n)
	if err != nil {
		return err
	}
	if t.n.Driver != "ipmi" {
		// Either kind of inspection makes a port for each card that Redfish lists.
		for _, nic := range machine.Hardware().NICs {
			t.addPort(&ironicPort{UUID: uuid.NewString(), Address: nic.MAC, NodeUUID: t.n.UUID, PXEEnabled: true})
		}
	}
	describe := redfishInventory
	if t.n.InspectInterface == "agent" {
		describe = func(name string, hardware metal.Hardware) document { return agentInventory(t.agent, name, hardware) }
		machine, err = t.runAgent(stateInspectWait, metal.Inspection)
		if err != nil {
			return err
		}
		defer func() { _, _ = t.setPower(t.n, false) }()
	} else {
		waitFor(t, machine.Released(metal.Inspection))
	}
	hardware, err := machine.Inspect()
	if err != nil {
		return err
	}
	if t.n.InspectInterface == "agent" && len(t.n.rootHints()) > 0 {
		if _, err := machine.RootDisk(t.n.rootHints()); err != nil {
			return ironicError("failed to run inspection hooks: No disks satisfied root device hints")
		}
	}
	t.n.inventory = describe(machine.Name(), hardware)
	t.n.Properties["cpu_arch"], t.n.Properties["memory_mb"] = hardware.Architecture, hardware.MemoryMiB
	return nil
}

func (t *task) adopt() {
	var err error
	if t.n.DeployInterface == "ramdisk" {
		err = t.validateBoot(t.n)
	} else if t.n.Driver != "ipmi" {
		// Ironic compares the boot mode, which it cannot read over IPMI.
		_, err = t.options.Rack.reach(t.n)
	}
	if err != nil {
		t.n.PowerState = ""
		t.n.fail(stateAdoptFailed, "Error while attempting to adopt node %s: %v.", t.n.UUID, err)
		return
	}
	t.n.rest(stateActive)
}

func (t *task) deploy(drive metal.ConfigDrive) {
	image, install := text(t.n.InstanceInfo, "image_source"), t.writeImage
	if t.n.DeployInterface == "ramdisk" {
		image, install = text(t.n.InstanceInfo, "boot_iso"), t.bootISO
	}
	if t.missingImages[image] {
		t.n.fail(stateDeployFailed,
			"Failed to prepare to deploy: Validation of image href %s failed, reason: "+
				"Got HTTP code 404 instead of 200 in response to HEAD request.", image)
		return
	}
	if err := install(image, drive); errors.Is(err, errNoCallback) {
		t.n.fail(stateDeployFailed, "Timeout reached while waiting for callback for node %s", t.n.UUID)
	} else if err != nil {
		t.n.fail(stateDeployFailed, "Deploy step deploy.write_image failed on node %s. %v", t.n.UUID, err)
	} else {
		t.n.rest(stateActive)
	}
}

func (t *task) writeImage(image string, drive metal.ConfigDrive) error {
	machine, err := t.runAgent(stateDeployWait, metal.Deploy)
	if err != nil {
		return err
	}
	t.enter(stateDeploying)
	t.pause(1)
	disk, err := machine.DeployTarget(t.agent, t.n.rootHints(), recode[*metal.Root](t.n.InstanceInfo["ironstack_root"]))
	if err != nil {
		return err
	}
	if err := machine.WriteImage(disk.Name, image, drive); err != nil {
		return err
	}
	_, err = t.powerCycle()
	return err
}

// bootISO waits for no agent, so Ironic cannot tell whether the machine found the image.
func (t *task) bootISO(image string, drive metal.ConfigDrive) error {
	machine, err := t.powerCycle()
	if err != nil || (t.n.bootsFromNetwork() && !t.knowsCardOf(machine)) {
		return err
	}
	waitFor(t, machine.Released(metal.Deploy))
	if !strings.HasSuffix(t.n.BootInterface, "virtual-media") {
		// Only virtual media has a second slot for the drive.
		drive = metal.ConfigDrive{}
	}
	return machine.BootISO(image, drive)
}

func (t *task) tearDown() {
	_, err := t.setPower(t.n, false)
	t.n.InstanceInfo, t.n.InstanceUUID = map[string]any{}, ""
	if err != nil {
		t.n.fail(stateError, "Failed to tear down: %v", err)
		return
	}
	t.enter(stateCleaning)
	t.clean()
}
