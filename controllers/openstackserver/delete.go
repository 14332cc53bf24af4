package openstackserver

import (
	"context"
	"strings"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

func retains(spec v1alpha1.OpenStackServerSpec) bool {
	return spec.DeletionPolicy == v1alpha1.DeletionPolicyRetain || spec.DeletionPolicy == "" && spec.Adopt != nil
}

// leavesAtOnce reports whether a server can go without the cloud: it has nothing there, or gives it up.
func leavesAtOnce(s *scope) bool {
	record := s.record
	switch {
	case record.Attempt == 0 && record.InstanceID == "":
	case s.server.Spec.Adopt != nil && retains(s.server.Spec):
		s.Eventf("Retained", "Instance %s stays", record.InstanceID)
	case reconcile.AnnotationIsTrue(s.server, v1alpha1.AbandonAnnotation):
		left := []string{"whatever carries the mark " + record.Mark}
		if record.InstanceID != "" {
			left = append(left, "instance "+record.InstanceID)
		}
		for _, id := range record.PortIDs {
			left = append(left, "port "+id)
		}
		for _, id := range record.VolumeIDs {
			left = append(left, "volume "+id)
		}
		s.portsStay = true
		s.Warningf("Abandoned", "Left in project %s: %s", record.ProjectID, strings.Join(left, ", "))
	default:
		return false
	}
	return true
}

// awaitReplies holds the deletion until no create request can still be on its way: afterwards nobody would sweep.
func (r *reconciler) awaitReplies(_ context.Context, s *scope) reconcile.Outcome {
	if left, _ := s.attempt.inFlightLeft(s.Now()); left > 0 && s.record.InstanceID == "" {
		return reconcile.Waiting(v1alpha1.ReasonDeleting,
			"waiting to see whether a request whose reply was lost takes effect").RetryAfter(left)
	}
	return reconcile.Done()
}

// release deletes or retains the instance, with its ports and volumes.
func (r *reconciler) release(ctx context.Context, s *scope) reconcile.Outcome {
	if outcome := s.enter(); !outcome.IsDone() {
		return outcome
	}
	lives := s.instance != nil && s.instance.Status != openstack.StatusDeleted
	switch {
	case lives && !s.owns():
		s.portsStay = true
		s.Warningf("Left", "Instance %s does not carry this server's mark, and stays with its ports and volumes", s.instance.ID)
		return reconcile.Done()
	case s.instance != nil && retains(s.server.Spec):
		s.portsStay = true
		return reconcile.Steps(ctx, s, r.sweepBeforeRetaining, r.retain)
	case s.server.Spec.Adopt != nil:
		return s.deleteAdopted(ctx)
	}
	result, outcome := s.sweepForDeletion(ctx, s.everything())
	s.portsStay = result.portsStay
	if outcome.IsDone() && len(result.left) > 0 {
		s.Warningf("Left", "These carry the server's mark but are copies, or in use elsewhere, and stay: %s",
			strings.Join(result.left, ", "))
	}
	return outcome
}

// deleteAdopted deletes the instance alone: its ports and volumes are not ours.
func (s *scope) deleteAdopted(ctx context.Context) reconcile.Outcome {
	instance, gone, err := *s.instance, false, error(nil)
	if instance.Purged() {
		// A listing cannot tell that of an instance with no tags.
		instance, err = s.session.RereadInstance(ctx, instance.ID)
	}
	if err == nil {
		gone, err = s.deleteInstance(ctx, instance)
	}
	switch {
	case err != nil:
		return s.fail(err)
	case !gone:
		return reconcile.Waiting(v1alpha1.ReasonDeleting, "waiting for the deletion of instance %s", instance.ID).
			RetryAfter(cleanupRecheckInterval)
	}
	return reconcile.Done()
}

func (s *scope) sweepForDeletion(ctx context.Context, shouldDelete toDelete) (swept, reconcile.Outcome) {
	result, err := s.sweep(ctx, shouldDelete)
	if err != nil {
		return result, s.fail(err)
	}
	if result.awaited != "" {
		return result, reconcile.Waiting(v1alpha1.ReasonDeleting, "waiting for the deletion of %s", result.awaited).
			RetryAfter(cleanupRecheckInterval)
	}
	return result, reconcile.Done()
}

func (r *reconciler) sweepBeforeRetaining(ctx context.Context, s *scope) reconcile.Outcome {
	if s.record.Attempt <= 1 {
		return reconcile.Done()
	}
	_, outcome := s.sweepForDeletion(ctx, s.earlier())
	return outcome
}

func (r *reconciler) retain(ctx context.Context, s *scope) reconcile.Outcome {
	instance := *s.instance
	if instance.Gone() {
		return reconcile.Done()
	}
	if s.instancePending {
		return reconcile.Waiting(v1alpha1.ReasonDeleting, "instance %s is to be retained, and Nova is still working on it", instance.ID)
	}
	// Nova allows no change of tags in some states, such as ERROR, and those may last.
	if err := s.session.UnmarkInstance(ctx, instance); transport.KindOf(err) == transport.Conflict {
		s.Warningf("Retained", "Instance %s stays, but keeps its mark: %v", instance.ID, err)
	} else if err != nil {
		return s.fail(err)
	} else {
		s.Eventf("Retained", "Instance %s stays, and can be adopted", instance.ID)
	}
	return reconcile.Done()
}
