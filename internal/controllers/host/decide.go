package host

import (
	"slices"
	"strings"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/internal/ironic"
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
	noteFree       step = "note free"
	noteInspecting step = "note inspecting"
	noteDeployed   step = "note deployed"
	noteReleased   step = "note released"
	noteUnclaimed  step = "note unclaimed"
	saveHardware   step = "save hardware"
)

// Steps that ask Ironic. Only inspect, tearDown, powerOff, clean and setAside reach the machine.
const (
	manage   step = "manage"
	provide  step = "provide"
	adopt    step = "adopt"
	inspect  step = "inspect"
	tearDown step = "tear down"
	powerOff step = "power off"
	clean    step = "clean"
	setAside step = "set aside"
)

// facts are all that a decision rests on. The node is past enroll, and its BMC works.
type facts struct {
	spec   *v1alpha1.BareMetalHostSpec
	record Record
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
	case unseen:
		return f.firstSight()
	case v1alpha1.HostFree:
		return f.free()
	case v1alpha1.HostInspecting:
		return f.inspecting()
	case v1alpha1.HostDeploying:
		return f.deploying()
	case v1alpha1.HostDeployed:
		return f.deployed()
	case v1alpha1.HostReleasing, v1alpha1.HostCleaning:
		return f.releasing()
	}
	// Whatever else uses this Ironic must not take an occupied host for a free one.
	if f.node.State == ironic.Available {
		return manage
	}
	return rest
}

func (f facts) is(states ...ironic.State) bool { return slices.Contains(states, f.node.State) }

func (f facts) isOff() bool { return f.node.Power() == v1alpha1.PowerStopped }

func (f facts) isKeptOn() bool { return f.spec.Online != nil && *f.spec.Online }

// isEmpty reports whether Ironic knows of no system on the machine.
func (f facts) isEmpty() bool {
	return f.is(ironic.Manageable, ironic.Available, ironic.InspectFailed, ironic.CleanFailed, ironic.AdoptFailed)
}

// isStranger reports whether a new node shows a machine that runs, with nothing to say that it runs our agent.
// The record may then be older than the system on it, as in a restored backup.
func (f facts) isStranger() bool {
	return f.is(ironic.Manageable) && !f.isOff() && f.node.InspectedAt == "" && f.node.LastError == "" && f.beforeLoss == ""
}

func (f facts) firstSight() step {
	if f.isEmpty() && f.isOff() {
		return noteFree
	}
	return noteOccupied
}

func (f facts) free() step {
	switch {
	case !f.isEmpty(), f.isStranger(), f.is(ironic.Manageable) && !f.isOff() && !f.isKeptOn():
		return noteOccupied
	case f.record.Claim == "" && f.record.SetAside == "" && !f.spec.Maintenance && needsInspection(f.spec):
		return noteInspecting
	case f.is(ironic.Available):
		return rest
	case f.is(ironic.Manageable):
		return provide
	}
	return manage
}

// needsInspection reports whether the hardware is unknown, or is from before the boot NIC was replaced.
func needsInspection(spec *v1alpha1.BareMetalHostSpec) bool {
	return spec.Inspection != v1alpha1.InspectionNone && (spec.Hardware == nil || len(spec.Hardware.NICs) > 0 && !hasBootNIC(spec, spec.Hardware))
}

func hasBootNIC(spec *v1alpha1.BareMetalHostSpec, hardware *v1alpha1.Hardware) bool {
	return slices.ContainsFunc(hardware.NICs, func(nic v1alpha1.NIC) bool { return strings.EqualFold(string(nic.MAC), string(spec.BootMACAddress)) })
}

func (f facts) inspecting() step {
	switch wanted := needsInspection(f.spec); {
	case !f.isEmpty(), f.isStranger():
		return noteOccupied
	case wanted && f.is(ironic.Manageable) && f.record.Attempt > 0 && f.node.InspectedAt != "":
		return saveHardware
	case f.record.SetAside != "":
		return rest
	case (!wanted || f.spec.Maintenance) && !f.isOff() && !f.isKeptOn():
		return powerOff
	case !wanted || f.spec.Maintenance:
		return noteFree
	case f.record.Attempt >= MostAttempts:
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
	case f.isEmpty():
		return manage
	}
	return stray
}

// releasing always tears down without cleaning. An available node with cleaning on has then been cleaned since its last deploy.
func (f facts) releasing() step {
	cleans := f.record.State == v1alpha1.HostCleaning
	switch {
	case cleans && f.record.Claim == "" && f.isStranger():
		return noteOccupied
	case f.record.SetAside != "":
		return f.releasingAside()
	case f.is(ironic.Available) && (!cleans || f.node.Cleans) && f.isOff():
		return noteReleased
	case f.is(ironic.Available) && (!cleans || f.node.Cleans), f.is(ironic.Manageable) && !cleans && !f.isOff():
		return powerOff
	case f.record.Attempt >= MostAttempts && !f.is(ironic.Available):
		return setAside
	case f.is(ironic.Active, ironic.DeployWait, ironic.DeployFailed, ironic.DeleteFailed):
		return tearDown
	case f.is(ironic.Manageable) && cleans:
		return clean
	case f.is(ironic.Manageable):
		return provide
	case f.isEmpty():
		return manage
	}
	return stray
}

// releasingAside lets the server go once its system is off. The rest waits until the host is returned.
func (f facts) releasingAside() step {
	switch {
	case f.record.Claim == "":
		return rest
	case f.is(ironic.DeployWait):
		return tearDown
	case f.isOff():
		return noteUnclaimed
	}
	return powerOff
}
