package hostevacuation

import (
	"context"
	"slices"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/fence"
	"github.com/ironstack/ironstack/pkg/instanceha"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// awaitAdmin keeps the host of a failed evacuation off, and notices what an admin does about it, here or in Nova.
func (r *reconciler) awaitAdmin(ctx context.Context, s *scope) reconcile.Outcome {
	// One change of the service may be an admin's. Two are heartbeats.
	if m := s.state; s.isAlive() && m.firstSign.IsZero() {
		m.firstSign = s.host.Updated
	} else if s.isAlive() && s.host.Updated.After(m.firstSign) {
		return s.enter(ctx, v1alpha1.EvacuationRestoring, "someone has powered it on")
	}
	if outcome, closed := s.Gate(novaCalls).Wait(); closed {
		return outcome
	}
	_, moves, outcome := s.look(ctx)
	exposed := slices.IndexFunc(moves, func(move instanceha.Move) bool { return move.Exposed && move.Outcome == v1alpha1.InstanceFailed })
	switch abandoned := s.says(v1alpha1.AbandonAnnotation); {
	case !outcome.IsDone():
		return outcome
	case has(moves, v1alpha1.InstancePending, v1alpha1.InstanceEvacuating) || !has(moves, v1alpha1.InstanceFailed):
		return s.enter(ctx, v1alpha1.EvacuationEvacuating, "going on: "+s.Object.Status.Summary)
	case abandoned && exposed < 0:
		return s.enter(ctx, v1alpha1.EvacuationPoweringOn, "an admin has given up the rest: "+s.Object.Status.Summary)
	case abandoned:
		outcome = reconcile.Blocked(v1alpha1.ReasonEvacuationFailed,
			"the host stays off, because it would destroy instance %s when it starts: Nova has an unfinished migration of it",
			moves[exposed].ID)
	default:
		failed := moves[slices.IndexFunc(moves, func(move instanceha.Move) bool { return move.Outcome == v1alpha1.InstanceFailed })]
		outcome = reconcile.Blocked(v1alpha1.ReasonEvacuationFailed,
			"%s; instance %s: %s; to try again, set the annotation %s=true; to bring the host back with what is left on it, set %s=true",
			s.Object.Status.Summary, failed.ID, failed.Message, v1alpha1.RetryAnnotation, v1alpha1.AbandonAnnotation)
	}
	return s.Gate(novaCalls).Poll(outcome, max(s.spec.Evacuation.Timeout.Value()/10, movePoll))
}

// powerOn starts the host once. If it is off again later, someone may have their hands in it.
func (r *reconciler) powerOn(ctx context.Context, s *scope) reconcile.Outcome {
	if outcome := s.releaseReplaced(ctx); !outcome.IsDone() {
		return outcome
	}
	if s.isAlive() {
		return s.enter(ctx, v1alpha1.EvacuationRestoring, "it is on")
	}
	if outcome := s.awaitTaints(ctx); !outcome.IsDone() {
		return outcome
	}
	switch method := s.state.fence.method; {
	case !s.isOursToPowerOn() || method.Agent == fence.AgentNoop:
		return s.enter(ctx, v1alpha1.EvacuationRestoring, "it is left for an admin to power on")
	case !method.IsUsable():
		return reconcile.Blocked(v1alpha1.ReasonPowerOnFailed, "%s", method.Problem.Message)
	}
	if outcome := s.switchTo(ctx, v1alpha1.PowerRunning); !outcome.IsDone() {
		return outcome
	}
	return s.enter(ctx, v1alpha1.EvacuationRestoring, "its BMC reports it on")
}

// isOursToPowerOn is false for a host that an admin has stated to be off, or has disabled.
func (s *scope) isOursToPowerOn() bool {
	return s.record.Fence == v1alpha1.FenceByBMC && !s.says(v1alpha1.ConfirmOffAnnotation) && s.record.DisabledReason == ""
}

func (r *reconciler) awaitHeartbeat(_ context.Context, s *scope) reconcile.Outcome {
	switch {
	case s.isAlive():
		return reconcile.Done()
	case s.isOursToPowerOn():
		return reconcile.Waiting(v1alpha1.ReasonWaitingForHost, "waiting for the host's nova-compute to send a heartbeat")
	}
	return reconcile.Waiting(v1alpha1.ReasonWaitingForHost,
		"waiting for the host's nova-compute to send a heartbeat: power it on when it is ready%s", s.holdAdvice())
}

// restore undoes the changes in Nova, and starts the instances that stayed. The mark goes last, so a crash in between is resumed.
func (r *reconciler) restore(ctx context.Context, s *scope) reconcile.Outcome {
	if s.host.ForcedDown {
		if outcome := s.changeHost(func(admin *openstack.Admin) (openstack.Service, error) {
			return admin.Unforce(ctx, s.host.Service)
		}); !outcome.IsDone() {
			return outcome
		}
	}
	if !s.host.Up {
		return reconcile.Waiting(v1alpha1.ReasonWaitingForHost, "waiting for Nova to count the host as up")
	}
	if outcome := s.startInstances(ctx); !outcome.IsDone() {
		return outcome
	}
	reason, note := s.record.DisabledReason, "it is back, and left disabled"
	if reason == "" && s.spec.LeaveDisabled {
		reason = "left disabled after its evacuation"
	}
	if outcome := s.changeHost(func(admin *openstack.Admin) (openstack.Service, error) {
		if reason != "" {
			return admin.Disable(ctx, s.host.Service, reason)
		}
		note = "it is back in service"
		return admin.Enable(ctx, s.host.Service)
	}); !outcome.IsDone() {
		return outcome
	}
	return s.enter(ctx, v1alpha1.EvacuationCompleted, note)
}
