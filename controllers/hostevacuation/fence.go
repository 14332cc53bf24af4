package hostevacuation

import (
	"cmp"
	"context"
	"time"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/evacuations"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// probeTimeout bounds a call to a BMC that an admin's word stands in for.
const probeTimeout = 2 * time.Second

func (r *reconciler) fenceHost(ctx context.Context, s *scope) reconcile.Outcome {
	return r.runFence(ctx, s, firstFence)
}

func (r *reconciler) checkFence(ctx context.Context, s *scope) reconcile.Outcome {
	s.monitor.SetWorking(s.Object.Name, true)
	return r.runFence(ctx, s, keepFenced)
}

// runFence carries out what decideFence says. It is done when the host is known to be off, or the evacuation has been cancelled.
func (r *reconciler) runFence(ctx context.Context, s *scope, purpose fencePurpose) reconcile.Outcome {
	for {
		facts := s.fenceFacts(purpose)
		action := decideFence(facts)
		ctrl.LoggerFrom(ctx).V(1).Info("Decided on the fence", "action", action)
		if outcome, ends := s.endFence(ctx, action, facts); ends {
			return outcome
		}
		if outcome := r.prepareFence(ctx, s, action, facts); !outcome.IsDone() || s.record.Phase().IsOver() {
			return outcome
		}
	}
}

func (s *scope) fenceFacts(purpose fencePurpose) fenceFacts {
	return fenceFacts{
		fenceState: s.state.fence, fenceProgress: s.progress, purpose: purpose, now: s.Now(),
		methodChanged: s.monitor.FenceMethod(s.hostName()) != s.state.fence.method,
		manual:        s.isManual(), confirmedOff: s.says(v1alpha1.ConfirmOffAnnotation),
		host: s.host, marked: s.host.Owner == s.record.Mark, alive: s.isAlive(),
		viewAge: s.Since(s.view.Ended), staleAfter: s.spec.StaleAfter.Value(),
		novaBackingOff: s.Gate(novaCalls).Left() > 0, bmcBackingOff: s.Gate(bmcCalls).Left() > 0,
	}
}

// endFence carries out an action if it is one after which nothing more is decided.
func (s *scope) endFence(ctx context.Context, action fenceAction, facts fenceFacts) (outcome reconcile.Outcome, ends bool) {
	switch action {
	case proceed:
	case recordProof:
		s.Gate(novaCalls).Open()
		outcome = s.updateRecord(ctx, func(record *evacuations.Record) { record.Fence = facts.proof })
	case cancelFence:
		outcome = s.cancel(ctx, "it counts as off, but still sends heartbeats: if its BMC is that of another machine, that one is off now")
	case refuseNoDevice:
		outcome = s.yieldIfBlocked(withConfirmOffHint(reconcile.Blocked(v1alpha1.ReasonNoFenceDevice, "%s", facts.method.Problem.Message)))
	case refuseLiveHost:
		s.Gate(novaCalls).Open()
		outcome = reconcile.Blocked(v1alpha1.ReasonHostAlive,
			"the host has been heard from since its fence: nothing more is evacuated until it is silent")
	case awaitBMC:
		outcome = s.yieldIfBlocked(s.await(bmcCalls))
	case awaitNova:
		outcome = s.await(novaCalls)
	case refreshView:
		s.monitor.Hurry()
		outcome = s.awaitOwner()
	default:
		return outcome, false
	}
	return outcome, true
}

// await is never done, even if the gate has opened since the decision: that would pass for a fence.
func (s *scope) await(concern reconcile.Concern) reconcile.Outcome {
	gate := s.Gate(concern)
	return gate.Last().Then(reconcile.Stop()).RetryAfter(gate.Left())
}

// prepareFence carries out an action that adds to the facts.
func (r *reconciler) prepareFence(ctx context.Context, s *scope, action fenceAction, facts fenceFacts) reconcile.Outcome {
	known := &s.state.fence
	switch action {
	case followMethod:
		s.followFenceMethod()
	case forgetProof:
		known.fencedAt, known.offAt = time.Time{}, time.Time{}
	case justify:
		s.progress.justified = true
		return r.justify(ctx, s)
	case takeSlot:
		s.progress.hasSlot = s.monitor.TakeSlot(s.Object.Name)
		if !s.progress.hasSlot {
			return s.queued()
		}
	case rereadObject:
		return r.rereadObject(ctx, s)
	case revokeConfirmation:
		return s.revokeConfirmation(ctx)
	case probeDevice:
		s.probeDevice(ctx)
	case acceptWithoutBMC:
		s.noteOff(facts.proofWithoutBMC())
	case powerOff:
		return s.powerOff(ctx, facts.purpose)
	default:
		return reconcile.Failedf("unknown fence action %q", action)
	}
	return reconcile.Done()
}

// rereadObject stops a process that is cut off from Kubernetes, which cannot know what an admin or its successor has done since.
func (r *reconciler) rereadObject(ctx context.Context, s *scope) reconcile.Outcome {
	live := &v1alpha1.HostEvacuation{}
	if err := r.APIReader.Get(ctx, client.ObjectKeyFromObject(s.Object), live); err != nil {
		return reconcile.Failedf("the host is not fenced while this object cannot be read: %w", err)
	}
	if live.ResourceVersion != s.Object.ResourceVersion {
		return s.awaitOwner().RetryAfter(switchPoll)
	}
	s.progress.objectIsCurrent = true
	return reconcile.Done()
}

func (s *scope) revokeConfirmation(ctx context.Context) reconcile.Outcome {
	outcome := s.SaveAnnotations(ctx, map[string]string{v1alpha1.ConfirmOffAnnotation: ""})
	if outcome.IsDone() {
		s.state.fence.offAt, s.state.fence.deviceFailed, s.progress.seenOff = time.Time{}, false, false
		s.Warningf(v1alpha1.ReasonHostAlive, "Host %s has been heard from, so the statement that it is off no longer counts", s.hostName())
	}
	return outcome
}

func (s *scope) probeDevice(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	s.progress.askedDevice = true
	if s.device().Check(ctx) == nil {
		s.state.fence.deviceFailed = false
		s.Gate(bmcCalls).Reset()
	}
}

// powerOff is done if the BMC reports the host off, or has failed in a way that lets an admin's word count.
func (s *scope) powerOff(ctx context.Context, purpose fencePurpose) reconcile.Outcome {
	s.progress.askedDevice = true
	outcome := s.switchTo(ctx, v1alpha1.PowerStopped)
	switch {
	case outcome.IsDone():
		s.noteOff(v1alpha1.FenceByBMC)
	case outcome.IsBlocked() && s.fenceFacts(purpose).proofWithoutBMC() != "":
		return reconcile.Done()
	}
	return s.yieldIfBlocked(outcome)
}

func (s *scope) noteOff(proof v1alpha1.FenceProof) {
	known := &s.state.fence
	s.progress.seenOff, known.proof, known.offAt = true, proof, s.Now()
	known.fencedAt = cmp.Or(known.fencedAt, known.offAt)
}

// yieldIfBlocked keeps a host that cannot be fenced from making others wait.
func (s *scope) yieldIfBlocked(outcome reconcile.Outcome) reconcile.Outcome {
	if outcome.IsBlocked() && s.record.Phase() == v1alpha1.EvacuationFencing {
		s.monitor.SetWorking(s.Object.Name, false)
	}
	return outcome
}

func withConfirmOffHint(outcome reconcile.Outcome) reconcile.Outcome {
	return outcome.Explained("; if you have made sure that the host is off, set the annotation " + v1alpha1.ConfirmOffAnnotation + "=true")
}
