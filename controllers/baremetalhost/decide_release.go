package baremetalhost

import (
	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/baremetal"
	"github.com/ironstack/ironstack/pkg/ironic"
)

// releasing tears the node down with no cleaning, has the disks erased if the record says so, and makes the node available.
func (f facts) releasing() step {
	erases := f.record.State == v1alpha1.HostCleaning && !f.record.IsEraseOver()
	switch {
	case f.isFromBackup():
		return noteOccupied
	case f.hasRefusedDeploy() && f.record.ConsentedUID == "":
		return noteRefused
	case f.record.SetAside != "":
		return f.releasingAside()
	case f.is(ironic.Available) && !erases && f.isOff():
		return noteReleased
	case f.is(ironic.Available, ironic.Manageable) && !erases && !f.isOff():
		return powerOff
	case erases && f.hasCleanedAutomatically():
		return noteErased
	case f.isEmpty() && erases:
		return f.erasing()
	case f.record.Attempt >= baremetal.MostAttempts:
		return setAside
	case f.is(ironic.Active, ironic.DeployWait, ironic.DeployFailed, ironic.DeleteFailed):
		return tearDown
	case f.is(ironic.Manageable):
		return provide
	case f.isEmpty():
		return manage
	}
	return stray
}

// hasCleanedAutomatically finds the end of a cleaning that the first release began, whose record names no mode and no request.
// That release turned automated cleaning on only for this, and off for each deploy and tear-down.
func (f facts) hasCleanedAutomatically() bool {
	return f.record.Erase == "" && f.record.EraseRequest == "" && f.is(ironic.Available) && f.node.AutomatedClean
}

// isFromBackup reports whether the record of a release that no server waits for may be older than a system on the machine.
func (f facts) isFromBackup() bool {
	if f.record.ConsentedUID != "" {
		return f.record.ConsentedUID != string(f.host.UID)
	}
	return f.record.State == v1alpha1.HostCleaning && f.record.Claim == "" && f.isStranger() && f.node.Marks.Request == ""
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

// erasingForClaim is for a free host that goes to another namespace.
func (f facts) erasingForClaim() step {
	switch over := f.record.IsEraseOver(); {
	case !f.isEmpty(), f.isStranger() && f.node.Marks.Request == "":
		return noteOccupied
	case f.record.SetAside != "":
		return rest
	case !over && f.record.Claim == "" && f.record.Attempt == 0 && f.isOff():
		return noteFree
	case !over:
		return f.erasing()
	case !f.isOff():
		return powerOff
	case f.is(ironic.Available):
		return noteReleased
	case f.is(ironic.Manageable):
		return provide
	}
	return manage
}

// erasing asks for the step of Ironstack's agent. If the agent is another, its own steps are used only where they reach no more disks.
func (f facts) erasing() step {
	stage, isOwnFailure := f.record.EraseStage, f.is(ironic.CleanFailed) && f.record.EraseRequest != ""
	canUseStockSteps := f.record.EraseMode() != v1alpha1.CleaningRootDisk && f.host.Spec.Inspection == v1alpha1.InspectionInBand &&
		// They do not look at a disk first, so what it holds must have been given up.
		(f.record.Erasable(f.host) == ironic.OverwriteAnything || f.record.LastErase == string(v1alpha1.CleaningMetadata))
	switch finished := f.node.HasFinished(f.record.EraseRequest); {
	case finished && stage == baremetal.StageListDisks:
		return readDisks
	case finished:
		return noteErased
	case isOwnFailure && f.node.Refusal() != "":
		return noteRefused
	case isOwnFailure && f.node.LacksEraseStep() && canUseStockSteps:
		return noteStockAgent
	case isOwnFailure && f.node.LacksEraseStep():
		return noteNotErased
	case f.record.Attempt >= baremetal.MostAttempts && !f.is(ironic.Available):
		return setAside
	case !f.is(ironic.Manageable):
		return manage
	case stage == baremetal.StageListDisks:
		return listDisks
	}
	return erase
}
