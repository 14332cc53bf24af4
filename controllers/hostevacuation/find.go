package hostevacuation

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/evacuations"
	"github.com/ironstack/ironstack/pkg/instanceha"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/retry"
)

func (r *reconciler) findOwner(ctx context.Context, s *scope) reconcile.Outcome {
	key, owner := evacuations.OwnerOf(s.Object), &v1alpha1.InstanceHA{}
	switch err := r.Client.Get(ctx, key, owner); {
	case apierrors.IsNotFound(err) && s.record.Phase().IsOver():
		return reconcile.Done()
	case apierrors.IsNotFound(err) && !s.isManual() && !s.record.HasBegun():
		return r.delete(ctx, s).Then(reconcile.Stop())
	case apierrors.IsNotFound(err):
		return reconcile.Blocked(v1alpha1.ReasonInstanceHANotFound, "InstanceHA %s does not exist", key.Name)
	case err != nil:
		return reconcile.Failedf("reading InstanceHA %s: %w", key.Name, err)
	case !r.monitors.Serves(owner):
		reconcile.Forget[state](s.Memory)
		// The status is the other process's to write.
		return reconcile.Stop()
	}
	s.owner, s.spec = owner, &owner.Spec
	return reconcile.Done()
}

func (r *reconciler) joinMonitor(_ context.Context, s *scope) reconcile.Outcome {
	s.monitor, s.leave = r.monitors.Enter(evacuations.OwnerOf(s.Object))
	if s.record.Phase().IsOver() {
		return reconcile.Done()
	}
	if s.monitor == nil || s.monitor.Object().Generation < s.owner.Generation {
		return s.awaitOwner().RetryAfter(monitorRecheckInterval)
	}
	s.state = r.stateOf(s)
	if now := (asked{s.owner.Generation, s.says(v1alpha1.ConfirmOffAnnotation), s.says(v1alpha1.AbandonAnnotation)}); now != s.state.asked {
		s.state.asked = now
		s.ResetRetries()
	}
	if s.record.HasBegun() {
		s.monitor.Claim(s.Object.Name, s.record.ServiceID)
	}
	return reconcile.Done()
}

// awaitOwner is no news about an evacuation that has reported, unless something is wrong with its InstanceHA.
func (s *scope) awaitOwner() reconcile.Outcome {
	if ready := reconcile.Ready(s.owner); s.monitor == nil && ready != nil && ready.Reason != v1alpha1.ReasonReady {
		return reconcile.Waiting(ready.Reason, "InstanceHA %s: %s", s.owner.Name, ready.Message)
	}
	waiting := reconcile.Waiting(v1alpha1.ReasonConnecting, "waiting for InstanceHA %s to list the hosts", s.owner.Name)
	if reconcile.Ready(s.Object) != nil {
		return waiting.KeepCondition()
	}
	return waiting
}

// findHost takes the host from a view that shows our own changes.
func (r *reconciler) findHost(_ context.Context, s *scope) reconcile.Outcome {
	if s.record.Phase().IsOver() {
		return reconcile.Done()
	}
	s.view = s.monitor.View()
	host, found := s.view.Host(s.hostName())
	switch outdated := !s.view.At.After(s.state.changedAt); {
	case outdated && s.state.changed != nil:
		host = instanceha.Host{Service: *s.state.changed}
	case outdated:
		return s.awaitOwner()
	case s.view.Err != nil:
		return retry.Explain(s.view.Err)
	case !found || !s.record.Concerns(host.ID):
		return reconcile.Blocked(v1alpha1.ReasonHostNotFound,
			"Nova lists no such compute host, or another of its name: if it is gone for good, delete this object")
	case host.Updated.Before(evacuations.TimeOf(s.record.DownTime)):
		// The listing came from a replica of Nova's database that lags.
		return s.awaitOwner()
	}
	s.host = host
	return reconcile.Done()
}

// readRetry gives each instance its tries anew. What says that a request may be under way is kept.
func (r *reconciler) readRetry(ctx context.Context, s *scope) reconcile.Outcome {
	if !s.says(v1alpha1.RetryAnnotation) || s.record.Phase().IsOver() {
		return reconcile.Done()
	}
	s.ResetRetries()
	s.state.fence.deviceFailed = false
	return s.updateRecord(ctx, func(record *evacuations.Record) {
		for i := range record.Requests {
			record.Requests[i].Attempt = 0
		}
	}, v1alpha1.RetryAnnotation)
}
