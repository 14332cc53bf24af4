package hostevacuation

import (
	"context"
	"fmt"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/evacuations"
	"github.com/ironstack/ironstack/pkg/fence"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

const (
	// proofLifetime is how long after a host was seen off a later pass may rely on that.
	proofLifetime = time.Second
	// glance bounds a call to a BMC that an admin's word stands in for.
	glance = 2 * time.Second
	// recentPhase is how long after its start a phase cannot be from a backup of an earlier failure.
	recentPhase = time.Hour
)

// beginFence comes before each try at the first fence: the evidence must be fresh, and the object current.
func (r *reconciler) beginFence(ctx context.Context, s *scope) reconcile.Outcome {
	m := s.memory
	s.followFenceMethod()
	if s.host.Owner == s.record.Mark {
		return reconcile.Done()
	}
	// Nova has not been told in all this time, so what was seen of the host says nothing about it now.
	if !m.fencedAt.IsZero() && time.Since(m.fencedAt) > 2*s.spec.StaleAfter.Value() {
		if s.isManual() && !s.isSilent() {
			return s.cancel(ctx, "it counts as off, but still sends heartbeats: if its BMC is that of another machine, that one is off now")
		}
		m.fencedAt, m.offAt = time.Time{}, time.Time{}
	}
	if !m.switching.IsZero() || !m.fencedAt.IsZero() {
		return m.nova.hold()
	}
	if outcome := r.justify(ctx, s); !outcome.IsDone() || s.record.Phase().IsOver() {
		return outcome
	}
	if outcome, settled := s.fenceWithoutDevice(); !outcome.IsDone() {
		s.monitor.SetWorking(s.Object.Name, false)
		return outcome
	} else if outcome := m.bmc.hold(); !settled && !outcome.IsDone() {
		return outcome
	}
	if outcome := m.nova.hold(); !outcome.IsDone() {
		return outcome
	}
	if !s.monitor.TakeSlot(s.Object.Name) {
		return s.queued()
	}
	if time.Since(s.view.Ended) > viewLifetime {
		s.monitor.Hurry()
		return s.awaitOwner()
	}
	// A process that is cut off from Kubernetes cannot know what an admin or its successor has done since.
	live := &v1alpha1.HostEvacuation{}
	if err := r.APIReader.Get(ctx, client.ObjectKeyFromObject(s.Object), live); err != nil {
		return reconcile.Failed(fmt.Errorf("the host is not fenced while this object cannot be read: %w", err))
	}
	if live.ResourceVersion != s.Object.ResourceVersion {
		return s.awaitOwner().RetryAfter(switchPoll)
	}
	return reconcile.Done()
}

// fenceWithoutDevice reports whether the question is settled with no call: by noop, by an admin's word, or for want of a device.
func (s *scope) fenceWithoutDevice() (outcome reconcile.Outcome, settled bool) {
	m := s.memory
	s.followFenceMethod()
	switch {
	case s.says(v1alpha1.ConfirmOffAnnotation) && (!m.method.IsUsable() || m.deviceFailed || m.method.Agent == fence.AgentNoop):
		m.proof = v1alpha1.FenceByAdmin
	case !m.method.IsUsable():
		return withConfirmOffHint(reconcile.Blocked(v1alpha1.ReasonNoFenceDevice, "%s", m.method.Problem.Message)), true
	case m.method.Agent == fence.AgentNoop:
		m.proof = v1alpha1.FenceByNothing
	default:
		return reconcile.Done(), false
	}
	return reconcile.Done(), true
}

func withConfirmOffHint(outcome reconcile.Outcome) reconcile.Outcome {
	return outcome.Explained("; if you have made sure that the host is off, set the annotation " + v1alpha1.ConfirmOffAnnotation + "=true")
}

// holdOff is done when the host is known to be off now. It asks the BMC again each time.
func (r *reconciler) holdOff(ctx context.Context, s *scope) reconcile.Outcome {
	m := s.memory
	if s.confirmed || time.Since(m.offAt) < proofLifetime || s.isAwaitingSilence() {
		return reconcile.Done()
	}
	s.glanceAtDevice(ctx)
	outcome, settled := s.fenceWithoutDevice()
	if !settled {
		outcome = s.switchTo(ctx, v1alpha1.PowerStopped)
		if outcome.IsDone() {
			m.proof = v1alpha1.FenceByBMC
		} else if outcome.IsBlocked() {
			if stated, settled := s.fenceWithoutDevice(); settled {
				outcome = stated
			}
		}
	}
	if outcome.IsBlocked() && s.record.Phase() == v1alpha1.EvacuationFencing {
		// A host that cannot be fenced must not keep others waiting.
		s.monitor.SetWorking(s.Object.Name, false)
	}
	if !outcome.IsDone() {
		return outcome
	}
	s.confirmed, m.offAt = true, time.Now()
	if m.fencedAt.IsZero() {
		m.fencedAt = m.offAt
	}
	return reconcile.Done()
}

// glanceAtDevice notices a BMC that is back, as when its rack has power again. Its host may then be starting.
func (s *scope) glanceAtDevice(ctx context.Context) {
	if m := s.memory; m.deviceFailed && m.method.IsUsable() && s.says(v1alpha1.ConfirmOffAnnotation) {
		bounded, cancel := context.WithTimeout(ctx, glance)
		defer cancel()
		if s.device().Check(bounded) == nil {
			m.deviceFailed, m.bmc = false, pause{}
		}
	}
}

// isAwaitingSilence reports whether a host that was well has been powered off, and is not yet missed by Nova.
func (s *scope) isAwaitingSilence() bool {
	return s.record.Phase() == v1alpha1.EvacuationFencing && !s.memory.fencedAt.IsZero() && s.host.Owner != s.record.Mark && !s.isSilent()
}

// isSilent reports whether Nova agrees that the host is off. Where no BMC says so, that takes longer.
func (s *scope) isSilent() bool {
	return s.host.Stale || s.host.Late && s.memory.proof == v1alpha1.FenceByBMC
}

// checkFence asks the BMC again after a restart, and powers a host off again that has come back too soon.
func (r *reconciler) checkFence(ctx context.Context, s *scope) reconcile.Outcome {
	m := s.memory
	s.monitor.SetWorking(s.Object.Name, true)
	if s.isAlive() && s.says(v1alpha1.ConfirmOffAnnotation) {
		if outcome := s.updateRecord(ctx, func(*evacuations.Record) {}, v1alpha1.ConfirmOffAnnotation); !outcome.IsDone() {
			return outcome
		}
		m.offAt, m.deviceFailed, s.confirmed = time.Time{}, false, false
		s.Warningf(v1alpha1.ReasonHostAlive, "Host %s has been heard from, so the statement that it is off no longer counts", s.hostName())
	}
	if !s.isAlive() && !m.offAt.IsZero() && m.switching.IsZero() {
		return reconcile.Done()
	}
	if outcome := r.holdOff(ctx, s); !outcome.IsDone() {
		return outcome
	}
	m.nova.until = time.Time{}
	if s.isAlive() {
		return reconcile.Blocked(v1alpha1.ReasonHostAlive, "the host has been heard from since its fence: nothing more is evacuated until it is silent")
	}
	return s.updateRecord(ctx, func(record *evacuations.Record) { record.Fence = m.proof })
}
