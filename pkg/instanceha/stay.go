package instanceha

import (
	"slices"
	"strings"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
)

// stays fills in the move of an instance that is not to be evacuated.
func (f Facts) stays(move *Move, resident openstack.Resident) bool {
	move.Outcome, move.Message = f.whyStays(move.EvacuatedInstance, resident)
	move.Exempt = move.Outcome == v1alpha1.InstanceSkipped
	// The host would destroy it at its next start.
	if move.Outcome != "" && move.Exposed {
		move.Outcome, move.Message = v1alpha1.InstanceFailed, move.Message+", and Nova has an unfinished migration of it"
	}
	return move.Outcome != ""
}

// whyStays returns no outcome for an instance that can go.
func (f Facts) whyStays(instance v1alpha1.EvacuatedInstance, resident openstack.Resident) (v1alpha1.InstanceOutcome, string) {
	switch {
	case !f.IsProtected(f.Spec.Evacuable):
		return v1alpha1.InstanceSkipped, "no aggregate of its host has the tag " + f.Spec.Evacuable.Tag
	case slices.Contains(f.Spec.SkipInstanceNames, resident.Name):
		return v1alpha1.InstanceSkipped, "its name is in skipInstanceNames"
	case f.Untagged[resident.ID]:
		return v1alpha1.InstanceSkipped, "it lacks the tag " + f.Spec.Evacuable.Tag
	case !resident.Launched:
		return v1alpha1.InstanceSkipped, "it has never run"
	case isMoving(resident):
		return v1alpha1.InstanceSkipped, "its host failed during the task " + resident.Task
	case !instance.KeepsDisk && isWord(resident.Metadata[v1alpha1.RebuildMetadata], "false"):
		return v1alpha1.InstanceLeft, "its root disk is on the host, and it must not come back blank"
	case hasTask(resident, "deleting"):
		return v1alpha1.InstanceSkipped, "it is being deleted"
	case !slices.Contains([]string{"active", "stopped", "error"}, resident.State):
		return v1alpha1.InstanceSkipped, "Nova evacuates no instance that is " + resident.State
	case !instance.HasDiskOnHost() || f.mayRebuild(resident):
		return "", ""
	case instance.KeepsDisk:
		return v1alpha1.InstanceLeftOnHost, "its ephemeral disk is on the host, and an evacuation would lose that"
	}
	return v1alpha1.InstanceLeftOnHost, "its root disk is on the host, and an evacuation would lose that"
}

// mayRebuild takes nothing but true for an owner's consent, so that a "no" or a slip costs no disk.
func (f Facts) mayRebuild(resident openstack.Resident) bool {
	if choice, made := resident.Metadata[v1alpha1.RebuildMetadata]; made {
		return isWord(choice, "true")
	}
	return f.Spec.Evacuation.Rebuild
}

// isMoving reports whether an instance may already run on another host.
func isMoving(resident openstack.Resident) bool {
	return hasTask(resident, "migrating", "resize", "shelving")
}

func hasTask(resident openstack.Resident, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(resident.Task, part) })
}

// ran reports whether an instance ran when its host failed, and was meant to go on there. A failed evacuation hides its state,
// but not its power.
func ran(resident openstack.Resident, h history) bool {
	wasActive := resident.State == "active" ||
		resident.State == "error" && h.asked && h.latest.Status.Failed() && resident.Power == openstack.PowerRunning
	return wasActive && !isMoving(resident) && !hasTask(resident, "powering-off", "deleting", "rebuild", "pausing", "suspending")
}
