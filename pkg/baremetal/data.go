package baremetal

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/ironic"
)

const (
	// UsedByNobody is the last user of a host that is fully erased. Like usedBySeveral, it is no namespace's name.
	UsedByNobody, usedBySeveral = "(none)", "(several)"
	// reservation is how long a borrowed host waits for the next server of its reuse group. In a rollout that takes seconds.
	reservation = time.Hour
)

// The stages of an erase. It has none while Ironstack's agent is asked.
const (
	// StageListDisks and stageStockSteps are for any other agent.
	StageListDisks  = "ListDisks"
	StageStockSteps = "StockSteps"
	StageErased     = "Erased"
	StageNotErased  = "NotErased"
)

// cleaningModes are in the order of how much they erase.
var cleaningModes = []v1alpha1.CleaningMode{
	v1alpha1.CleaningNone, v1alpha1.CleaningRootDisk, v1alpha1.CleaningMetadata, v1alpha1.CleaningFull,
}

// Gentler returns the mode that erases less.
func Gentler(a, b v1alpha1.CleaningMode) v1alpha1.CleaningMode {
	if slices.Index(cleaningModes, a) <= slices.Index(cleaningModes, b) {
		return a
	}
	return b
}

// EraseMode is what the state under way erases. A cleaning whose record names no mode erases the least.
func (r Record) EraseMode() v1alpha1.CleaningMode {
	switch mode := v1alpha1.CleaningMode(r.Erase); {
	case r.State == v1alpha1.HostErasing:
		return v1alpha1.CleaningFull
	case r.State != v1alpha1.HostCleaning:
		return v1alpha1.CleaningNone
	case mode == v1alpha1.CleaningMetadata, mode == v1alpha1.CleaningFull:
		return mode
	}
	return v1alpha1.CleaningRootDisk
}

// IsEraseOver reports whether the erase has ended, whether or not it has erased.
func (r Record) IsEraseOver() bool {
	return r.EraseStage == StageErased || r.EraseStage == StageNotErased
}

// StartRelease puts the host on its way to Free.
func (r *Record) StartRelease(mode v1alpha1.CleaningMode) {
	if mode == v1alpha1.CleaningNone {
		r.Enter(v1alpha1.HostReleasing)
		return
	}
	r.Enter(v1alpha1.HostCleaning)
	r.Erase = string(mode)
}

// StartErasing begins the full erase of a free host that goes to another namespace.
func (r *Record) StartErasing() {
	r.Enter(v1alpha1.HostErasing)
	r.Erase = string(v1alpha1.CleaningFull)
}

// suspectOtherUse is for a host that may have run a system that no server accounts for. That counts as its owner's.
func (r *Record) suspectOtherUse(host *v1alpha1.BareMetalHost) {
	if r.WasBorrowed(host) {
		r.UsedBy = usedBySeveral
	} else {
		r.UsedBy = ""
	}
	r.LastErase = ""
}

// lastUser is the namespace whose data may be read from the disks. What came with the machine is its owner's.
func (r Record) lastUser(host *v1alpha1.BareMetalHost) string {
	return cmp.Or(r.UsedBy, host.Namespace)
}

// WasBorrowed reports whether the last user is a namespace other than the host's own.
func (r Record) WasBorrowed(host *v1alpha1.BareMetalHost) bool {
	return r.lastUser(host) != host.Namespace && r.UsedBy != UsedByNobody
}

// NeedsErase reports whether a host must be fully erased before a namespace gets it. One with kept data goes to no other at all.
func NeedsErase(host *v1alpha1.BareMetalHost, record Record, namespace string) bool {
	return record.DataKeptFor == "" && record.UsedBy != UsedByNobody && record.lastUser(host) != namespace
}

// FailedErasing reports whether the host was set aside because it could not be erased for another namespace.
func (r Record) FailedErasing() bool {
	return strings.HasPrefix(r.SetAside, strings.ToLower(string(v1alpha1.HostErasing))+" ")
}

// IsReservedAgainst reports whether the host waits for the reuse group of another namespace.
func (r Record) IsReservedAgainst(namespace string) bool {
	return r.ReservedUntil != "" && r.UsedBy != namespace
}

// FinishRelease makes a host free, and notes whose data its disks may still hold.
func (r *Record) FinishRelease(host *v1alpha1.BareMetalHost, now time.Time) {
	erased, keptBefore, consented := v1alpha1.CleaningNone, r.DataKeptFor, r.ConsentedUID != ""
	if r.EraseStage == StageErased {
		erased = r.EraseMode()
	}
	r.Unclaim()
	r.Enter(v1alpha1.HostFree)
	r.ReservedUntil, r.LastErase = "", string(erased)
	switch {
	case erased == v1alpha1.CleaningFull:
		r.DataKeptFor, r.UsedBy = "", UsedByNobody
	case r.WasBorrowed(host) && host.Spec.AutomatedCleaningMode != v1alpha1.CleaningNone:
		r.DataKeptFor = ""
		if strings.HasPrefix(r.ReuseGroup, r.UsedBy+"/") && !consented {
			r.ReservedUntil = now.Add(reservation).UTC().Format(time.RFC3339)
		}
	case erased == v1alpha1.CleaningMetadata:
		r.DataKeptFor = ""
	case erased == v1alpha1.CleaningRootDisk:
		// What the other disks hold is not known. The agent looks before it erases them for another namespace.
		r.DataKeptFor = keptBefore
	default:
		r.DataKeptFor = cmp.Or(r.DataKeptFor, host.Namespace)
	}
}

// FinishErasing makes a host that was to go to another namespace free again. It keeps the claim only if it has been erased.
func (r *Record) FinishErasing(host *v1alpha1.BareMetalHost) {
	if r.EraseStage == StageErased {
		r.UsedBy, r.ReservedUntil = UsedByNobody, ""
	} else {
		r.Unclaim()
		r.DataKeptFor = r.lastUser(host)
	}
	r.Enter(v1alpha1.HostFree)
}

// Erasable is what the erase under way may find on its disks.
func (r Record) Erasable(host *v1alpha1.BareMetalHost) ironic.Overwrite {
	switch {
	case r.State == v1alpha1.HostErasing && !r.WasBorrowed(host):
		// The owner has asked for no erase, so only what it has erased or never used may go.
		return ironic.OverwriteNothing
	case r.EraseMode() == v1alpha1.CleaningRootDisk && r.DeployMark != "":
		// The deploy may never have looked at the disk.
		return ironic.OverwriteNothing
	case r.EraseMode() == v1alpha1.CleaningRootDisk && !ironic.HasIdentity(host.Spec.RootDeviceHints):
		return ironic.OverwriteSystem
	}
	return ironic.OverwriteAnything
}

// AwaitsErase reports whether the host is free, or its erase for another namespace has not begun.
func (r Record) AwaitsErase() bool {
	return r.State == v1alpha1.HostFree || r.State == v1alpha1.HostErasing && r.Attempt == 0 && !r.IsEraseOver()
}

// FinishChecking lets a blank host go on to Free. Blank disks can still be read, so it is erased before it is lent.
func (r *Record) FinishChecking(host *v1alpha1.BareMetalHost, blank bool) {
	if !blank {
		r.LetGo(host)
		return
	}
	r.suspectOtherUse(host)
	r.DataKeptFor = ""
	r.Enter(v1alpha1.HostInspecting)
}
