package baremetalhost

import (
	"slices"
	"strings"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/baremetal"
	"github.com/ironstack/ironstack/pkg/ironic"
)

// step is the next thing to do for a host.
type step string

// Steps that send nothing.
const (
	// rest: the node is where the record wants it, or in its server's hands.
	rest step = "rest"
	wait step = "wait"
	// stray: the node is in a state that none of our requests lead to.
	stray       step = "stray"
	interrupted step = "interrupted"
)

// Steps that change the record.
const (
	noteOccupied   step = "note occupied"
	noteChecking   step = "note checking"
	noteFree       step = "note free"
	noteErasing    step = "note erasing"
	noteErased     step = "note erased"
	noteNotErased  step = "note not erased"
	noteRefused    step = "note refused"
	noteStockAgent step = "note stock agent"
	readDisks      step = "read disks"
	noteInspecting step = "note inspecting"
	noteDeployed   step = "note deployed"
	noteReleased   step = "note released"
	noteUnclaimed  step = "note unclaimed"
	saveHardware   step = "save hardware"
)

// Steps that ask Ironic. Only inspect, listDisks, tearDown, powerOff, erase and setAside reach the machine.
const (
	manage    step = "manage"
	provide   step = "provide"
	adopt     step = "adopt"
	inspect   step = "inspect"
	tearDown  step = "tear down"
	powerOff  step = "power off"
	listDisks step = "list disks"
	erase     step = "erase"
	setAside  step = "set aside"
)

// facts are all that a decision rests on. The node is past enroll, and its BMC works.
type facts struct {
	host   *v1alpha1.BareMetalHost
	record baremetal.Record
	node   ironic.Node
	// beforeLoss is the state that an earlier node was seen in a short time ago, if any.
	beforeLoss ironic.State
}

func decide(f facts) step {
	// A deploy that waits for its agent can be cut short, and nothing else.
	if f.node.IsSwitching() || f.node.State.IsBusy() && (f.node.State != ironic.DeployWait || !f.record.IsBeingReleased()) {
		return wait
	}
	switch f.record.State {
	case baremetal.Unseen:
		return f.firstSight()
	case v1alpha1.HostFree:
		return f.free()
	case v1alpha1.HostChecking, v1alpha1.HostInspecting:
		return f.inspecting()
	case v1alpha1.HostErasing:
		return f.erasingForClaim()
	case v1alpha1.HostDeploying:
		return f.deploying()
	case v1alpha1.HostDeployed:
		return f.deployed()
	case v1alpha1.HostReleasing, v1alpha1.HostCleaning:
		return f.releasing()
	}
	return f.occupied()
}

func (f facts) occupied() step {
	switch {
	// Whatever else uses this Ironic must not take an occupied host for a free one.
	case f.is(ironic.Available):
		return manage
	// The machine runs at most the agent that has refused, and no node is adopted from this state.
	case f.hasRefusedDeploy():
		return tearDown
	}
	return rest
}

func (f facts) hasRefusedDeploy() bool { return f.is(ironic.DeployFailed) && f.node.Refusal() != "" }

func (f facts) is(states ...ironic.State) bool { return slices.Contains(states, f.node.State) }

func (f facts) isOff() bool { return f.node.Power() == v1alpha1.PowerStopped }

func (f facts) isKeptOn() bool { return f.host.Spec.Online != nil && *f.host.Spec.Online }

// isEmpty reports whether Ironic knows of no system on the machine.
func (f facts) isEmpty() bool {
	return f.is(ironic.Manageable, ironic.Available, ironic.InspectFailed, ironic.CleanFailed, ironic.AdoptFailed)
}

// isStranger reports whether a new node shows a machine that runs, with nothing to say that it runs our agent.
// The record may then be older than the system on it, as in a restored backup.
func (f facts) isStranger() bool {
	return f.is(ironic.Manageable) && !f.isOff() && f.node.InspectedAt == "" && f.node.LastError == "" && f.beforeLoss == ""
}

// firstSight never takes a host for free: one that is off may hold a system as well as one that runs.
func (f facts) firstSight() step {
	if f.isEmpty() && f.isOff() && f.host.Spec.Inspection == v1alpha1.InspectionInBand {
		return noteChecking
	}
	return noteOccupied
}

func (f facts) free() step {
	switch {
	case !f.isEmpty(), f.isStranger(), f.is(ironic.Manageable) && !f.isOff() && !f.isKeptOn():
		return noteOccupied
	case f.record.Claim == "" && f.record.SetAside == "" && !f.host.Spec.Maintenance && f.wantsInspection():
		return noteInspecting
	case f.record.Claim != "" && f.record.SetAside == "" && baremetal.NeedsErase(f.host, f.record, f.record.Server().Namespace):
		return noteErasing
	case f.is(ironic.Available):
		return rest
	case f.is(ironic.Manageable):
		return provide
	}
	return manage
}

func (f facts) wantsInspection() bool {
	looksAtDisks := f.record.State == v1alpha1.HostChecking || f.record.RootDisk == baremetal.RootUnknown
	return needsInspection(&f.host.Spec) || looksAtDisks && f.host.Spec.Inspection == v1alpha1.InspectionInBand
}

// needsInspection reports whether the hardware is unknown, or is from before the boot NIC was replaced.
func needsInspection(spec *v1alpha1.BareMetalHostSpec) bool {
	return spec.Inspection != v1alpha1.InspectionNone &&
		(spec.Hardware == nil || len(spec.Hardware.NICs) > 0 && !hasBootNIC(spec, spec.Hardware))
}

func hasBootNIC(spec *v1alpha1.BareMetalHostSpec, hardware *v1alpha1.Hardware) bool {
	return slices.ContainsFunc(hardware.NICs, func(nic v1alpha1.NIC) bool {
		return strings.EqualFold(string(nic.MAC), string(spec.BootMACAddress))
	})
}

func (f facts) inspecting() step {
	spec, isChecking := &f.host.Spec, f.record.State == v1alpha1.HostChecking
	switch wanted := f.wantsInspection(); {
	case !f.isEmpty(), f.isStranger(), isChecking && spec.Inspection != v1alpha1.InspectionInBand:
		return noteOccupied
	// Somebody has started the machine while it waited for its turn.
	case isChecking && f.is(ironic.Manageable) && f.record.Attempt == 0 && !f.isOff() && f.node.LastError == "":
		return noteOccupied
	case wanted && f.is(ironic.Manageable) && f.record.Attempt > 0 && f.node.InspectedAt != "":
		return saveHardware
	case f.record.SetAside != "", isChecking && spec.Maintenance:
		return rest
	case (!wanted || spec.Maintenance) && !f.isOff() && !f.isKeptOn():
		return powerOff
	case !wanted || spec.Maintenance:
		return noteFree
	case f.record.Attempt >= baremetal.MostAttempts:
		return setAside
	case f.is(ironic.Manageable):
		return inspect
	}
	return manage
}

func (f facts) deploying() step {
	switch {
	case f.is(ironic.Active):
		return noteDeployed
	case f.hasRefusedDeploy():
		return noteRefused
	case f.is(ironic.Available, ironic.DeployFailed):
		return rest
	case !f.is(ironic.Manageable):
		return stray
	case f.record.Attempt > 0 && f.beforeLoss == ironic.Active:
		return noteDeployed
	// The node is new. A deploy that nobody saw end may have left a system that has long been in use.
	case f.record.Attempt > 0 && f.beforeLoss == "" && !f.isOff():
		return interrupted
	}
	return provide
}

func (f facts) deployed() step {
	switch {
	case f.is(ironic.Active):
		return rest
	case f.is(ironic.Manageable):
		return adopt
	case f.hasRefusedDeploy():
		return tearDown
	case f.isEmpty():
		return manage
	}
	return stray
}
