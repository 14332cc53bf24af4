package openstackserver

import (
	"context"
	"errors"
	"time"

	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/ironstack/ironstack/pkg/credentials"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

const (
	firstChorePause, longestChorePause         = 5 * time.Second, 5 * time.Minute
	firstPlacementPause, longestPlacementPause = time.Minute, 30 * time.Minute
)

// bestEffort runs cloud calls whose trouble is no trouble of the instance, and so never reaches the Ready condition.
func (s *scope) bestEffort(ctx context.Context, pause *reconcile.Backoff, chore func() error) reconcile.Outcome {
	if left := pause.Left(); left > 0 {
		return reconcile.Done().RetryAfter(left)
	}
	if !s.takeSlot() {
		return reconcile.Done().RetryAfter(credentials.QueueRecheckInterval)
	}
	if err := chore(); err != nil {
		ctrl.LoggerFrom(ctx).Info("Will try again", "cause", err.Error())
		return reconcile.Done().RetryAfter(pause.Fail(firstChorePause, longestChorePause))
	}
	*pause = reconcile.Backoff{}
	return reconcile.Done()
}

// readFault asks why an instance is in ERROR, where the listing has not said. Nova saves the fault after the state,
// so it asks a few times.
func (r *reconciler) readFault(ctx context.Context, s *scope) reconcile.Outcome {
	const tries = 3
	l := s.ledger
	if !l.faultOf.Equal(s.instance.Updated) {
		l.faultOf, l.faultTries, l.fault = s.instance.Updated, 0, reconcile.Backoff{}
	}
	if s.instance.Status != openstack.StatusError || s.instance.Fault != "" || l.faultTries >= tries {
		return reconcile.Done()
	}
	return s.bestEffort(ctx, &l.fault, func() error {
		detailed, err := s.session.RereadInstance(ctx, s.instance.ID)
		if err != nil {
			return err
		}
		l.faultTries++
		if detailed.Fault == "" {
			return errors.New("the fault is not saved yet, or there is none")
		}
		s.instance.Fault = detailed.Fault
		return nil
	})
}

// deleteLateResources deletes what a request of an earlier attempt made too late, and reports the twins that we cannot have made.
func (r *reconciler) deleteLateResources(ctx context.Context, s *scope) reconcile.Outcome {
	l, shouldDelete := s.ledger, s.earlier()
	if l.needsFinalCleanup && s.instance.Launched {
		l.needsCleanup, l.needsFinalCleanup = true, false
	}
	for _, other := range s.session.KnownInstances(s.record.Mark) {
		switch {
		case other.ID == s.instance.ID || other.Gone():
		case shouldDelete(other.ID, other.Mark):
			l.needsCleanup = true
		case !l.reported[other.ID]:
			l.reported[other.ID] = true
			s.Warningf("TwinFound", "Instance %s carries this server's mark too, as a restored or copied one would. It is left alone.", other.ID)
		}
	}
	if !l.needsCleanup {
		return reconcile.Done()
	}
	return s.bestEffort(ctx, &l.chore, func() error {
		result, err := s.sweep(ctx, shouldDelete)
		l.needsCleanup = err != nil || result.awaited != ""
		if err == nil && l.needsCleanup {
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
	l := s.ledger
	if isOverQuota(*s.instance) {
		// This one goes at once, because it uses up the quota that others wait for.
		if !s.takeSlot() {
			return reconcile.Done().RetryAfter(credentials.QueueRecheckInterval)
		}
		l.overQuota = true
		return s.rollBack(ctx, readiness(*s.instance, s.server.Spec.Power))
	}
	if l.unplacedSince.IsZero() {
		outcome := s.bestEffort(ctx, &l.chore, func() error {
			ports, err := s.findPorts(ctx)
			if err == nil {
				err = s.sweepPorts(ctx, ports, s.everything(), &swept{})
			}
			if err == nil {
				l.unplacedSince = time.Now()
			}
			return err
		})
		if l.unplacedSince.IsZero() {
			return outcome
		}
	}
	pause := min(firstPlacementPause<<min(max(s.record.Attempt-1, 0), 8), longestPlacementPause)
	if left := time.Until(l.unplacedSince.Add(pause)); left > 0 {
		return reconcile.Done().RetryAfter(left)
	}
	if outcome := s.nextAttempt(ctx); !outcome.IsDone() {
		return outcome
	}
	return readiness(*s.instance, s.server.Spec.Power).RetryAfter(0)
}
