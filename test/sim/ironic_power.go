package sim

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/ironstack/ironstack/test/sim/metal"
)

const (
	// Ironic's defaults: a BMC may fail three times running, and is then tried a fifth as often.
	probeRetries, syncsPerRecovery = 3, 5
	powerFailure                   = "power failure"
)

func powerState(on bool) string {
	if on {
		return powerOn
	}
	return powerOff
}

func (i *Ironic) setPower(n *Node, on bool) (*metal.Machine, error) {
	machine, err := i.options.Rack.reach(n)
	if err != nil {
		return nil, err
	}
	machine.SetPower(on)
	n.PowerState = powerState(on)
	n.touch()
	return machine, nil
}

func (i *Ironic) keepPowerInSync() {
	ticker := time.NewTicker(i.options.PowerSync)
	defer ticker.Stop()
	for round := 1; ; round++ {
		select {
		case <-i.closing:
			return
		case <-ticker.C:
		}
		i.mu.Lock()
		for _, n := range i.nodes {
			switch {
			case n.Reservation != "" || n.ProvisionState == stateEnroll:
			case n.Fault == powerFailure && round%syncsPerRecovery == 0:
				i.recoverPower(n)
			case !n.Maintenance && !slices.Contains([]string{stateDeployWait, stateCleanWait, stateAdoptFailed}, n.ProvisionState):
				i.syncPower(n)
			}
		}
		i.mu.Unlock()
	}
}

// syncPower records what the BMC says. Until it gives up, a node whose BMC is silent keeps its last state.
func (i *Ironic) syncPower(n *Node) {
	machine, err := i.options.Rack.reach(n)
	if err == nil {
		n.failedProbes = 0
		if actual := powerState(machine.On()); actual != n.PowerState {
			n.PowerState = actual
			n.touch()
		}
		return
	}
	n.failedProbes++
	if n.failedProbes > probeRetries {
		n.LastError = fmt.Sprintf(
			"During sync_power_state, max retries exceeded for node %s, node state None does not match expected state '%s'. "+
				"Updating DB state to 'None' Switching node to maintenance mode. Error: %v", n.UUID, cmp.Or(n.PowerState, "None"), err)
		n.PowerState, n.Maintenance, n.MaintenanceReason, n.Fault = "", true, n.LastError, powerFailure
		n.touch()
	}
}

// recoverPower leaves last_error as it is, as Ironic does.
func (i *Ironic) recoverPower(n *Node) {
	if machine, err := i.options.Rack.reach(n); err == nil {
		n.PowerState = powerState(machine.On())
		n.endMaintenance()
	}
}
