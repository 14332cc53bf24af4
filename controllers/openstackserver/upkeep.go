package openstackserver

import (
	"context"
	"errors"
	"time"

	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

var (
	upkeepBackoff    = reconcile.Backoff{Initial: 5 * time.Second, Max: 5 * time.Minute}
	placementBackoff = reconcile.Backoff{Initial: time.Minute, Max: 30 * time.Minute}
)

// bestEffort runs cloud calls whose failure is none of the instance, and so never reaches the Ready condition.
func (s *scope) bestEffort(ctx context.Context, concern reconcile.Concern, calls func() error) reconcile.Outcome {
	gate := s.Gate(concern)
	if outcome, closed := gate.Wait(); closed {
		return outcome
	}
	if outcome := s.takeSlot(); !outcome.IsDone() {
		return outcome.NonBlocking()
	}
	if err := calls(); err != nil {
		ctrl.LoggerFrom(ctx).Info("Retrying with backoff", "concern", concern, "cause", err.Error())
		return gate.BackOff(reconcile.Done(), upkeepBackoff)
	}
	gate.Reset()
	return reconcile.Done()
}

// faultState counts the requests for the fault of the instance as it was when it was last updated.
type faultState struct {
	tries   int
	updated time.Time
}

// readFault asks why an instance is in ERROR, where the listing has not said. Nova saves the fault after the state,
// so it asks a few times.
func (r *reconciler) readFault(ctx context.Context, s *scope) reconcile.Outcome {
	const tries = 3
	fault := reconcile.State[faultState](s.Memory)
	if !fault.updated.Equal(s.instance.Updated) {
		*fault = faultState{updated: s.instance.Updated}
		s.Gate(faultReading).Reset()
	}
	if s.instance.Status != openstack.StatusError || s.instance.Fault != "" || fault.tries >= tries {
		return reconcile.Done()
	}
	return s.bestEffort(ctx, faultReading, func() error {
		detailed, err := s.session.RereadInstance(ctx, s.instance.ID)
		if err != nil {
			return err
		}
		fault.tries++
		if detailed.Fault == "" {
			return errors.New("the fault is not saved yet, or there is none")
		}
		s.instance.Fault = detailed.Fault
		return nil
	})
}

// deleteLateResources deletes what a request of an earlier attempt made too late, and reports the duplicates that we cannot have made.
func (r *reconciler) deleteLateResources(ctx context.Context, s *scope) reconcile.Outcome {
	shouldDelete := s.earlier()
	if s.cleanup.dueAtLaunch && s.instance.Launched {
		s.cleanup.due, s.cleanup.dueAtLaunch = true, false
	}
	for _, other := range s.session.KnownInstances(s.record.Mark) {
		switch {
		case other.ID == s.instance.ID || other.Gone():
		case shouldDelete(other.ID, other.Mark):
			s.cleanup.due = true
		case !s.cleanup.reported.Has(other.ID):
			s.cleanup.reported.Insert(other.ID)
			s.Warningf("TwinFound",
				"Instance %s carries this server's mark too, as a restored or copied one would. It is left alone.", other.ID)
		}
	}
	if !s.cleanup.due {
		return reconcile.Done()
	}
	return s.bestEffort(ctx, cleanup, func() error {
		result, err := s.sweep(ctx, shouldDelete)
		s.cleanup.due = err != nil || result.awaited != ""
		if err == nil && s.cleanup.due {
			return errors.New("waiting for the deletion of " + result.awaited)
		}
		return err
	})
}

// retryPlacement handles an instance that Nova accepted and then found no room for. It stays as the evidence until
// the next attempt, but its ports go at once: they hold addresses, and it will never use them.
func (r *reconciler) retryPlacement(ctx context.Context, s *scope) reconcile.Outcome {
	if !isUnplaced(*s.instance) || s.server.Spec.Adopt != nil || !s.owns() {
		return reconcile.Done()
	}
	if isOverQuota(*s.instance) {
		// This one goes at once, because it uses up the quota that others wait for.
		if outcome := s.takeSlot(); !outcome.IsDone() {
			return outcome.NonBlocking()
		}
		s.attempt.overQuota = true
		return s.rollBack(ctx, readiness(*s.instance, s.server.Spec.Power))
	}
	if !s.attempt.portsDeleted {
		outcome := s.bestEffort(ctx, cleanup, func() error {
			ports, err := s.findPorts(ctx)
			if err == nil {
				err = s.sweepPorts(ctx, ports, s.everything(), &swept{})
			}
			s.attempt.portsDeleted = err == nil
			return err
		})
		if !s.attempt.portsDeleted {
			return outcome
		}
		// The record's attempt is no measure for this: refusals and lost replies raise it too.
		s.Gate(placement).BackOff(reconcile.Done(), placementBackoff)
	}
	if outcome, closed := s.Gate(placement).Wait(); closed {
		return outcome
	}
	if outcome := s.nextAttempt(ctx); !outcome.IsDone() {
		return outcome
	}
	return readiness(*s.instance, s.server.Spec.Power).RetryAfter(0)
}
