package hostevacuation

import (
	"cmp"
	"context"
	"slices"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/evacuations"
	"github.com/ironstack/ironstack/pkg/instanceha"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

func (s *scope) isManual() bool { return s.Object.Spec.Trigger == v1alpha1.TriggerManual }

// justify is done while there is reason to fence the host. It ends an evacuation whose reason has gone.
func (r *reconciler) justify(ctx context.Context, s *scope) reconcile.Outcome {
	rivals, err := r.rivals(ctx, s)
	if err != nil {
		return reconcile.Failed(err)
	}
	facts := reasonFacts{
		manual: s.isManual(), age: s.timeIn(v1alpha1.EvacuationPending), host: s.host, general: s.monitor.Objection(),
		toHost: s.view.Objection(s.host),
	}
	at := slices.IndexFunc(rivals, func(rival v1alpha1.HostEvacuation) bool { return rival.Spec.Trigger == v1alpha1.TriggerManual })
	if at >= 0 {
		facts.manualRival = rivals[at].Name
	}
	if !s.view.CanSchedule() {
		facts.toScheduling = s.view.Doubt
	}
	cancellation, objection := decideReason(facts)
	if cancellation != "" {
		return s.cancel(ctx, cancellation)
	}
	if objection.Reason != "" {
		s.monitor.SetWorking(s.Object.Name, false)
		return reconcile.Blocked(objection.Reason, "the host is not fenced: %s", objection.Message)
	}
	return reconcile.Done()
}

// rivals returns the other evacuations of the host that are not over.
func (r *reconciler) rivals(ctx context.Context, s *scope) ([]v1alpha1.HostEvacuation, error) {
	siblings, err := evacuations.Of(ctx, r.Client, evacuations.OwnerOf(s.Object))
	return slices.DeleteFunc(siblings, func(other v1alpha1.HostEvacuation) bool {
		if other.Name == s.Object.Name || other.Spec.Host != s.Object.Spec.Host {
			return true
		}
		record := evacuations.ReadRecord(&other)
		return record.Phase().IsOver() || !record.Concerns(s.host.ID)
	}), err
}

// claimHost lets one evacuation have a host. One made by hand waits only for one that will give way,
// or it would fence the host when that has just come back.
func (r *reconciler) claimHost(ctx context.Context, s *scope) reconcile.Outcome {
	rivals, err := r.rivals(ctx, s)
	if err != nil {
		return reconcile.Failed(err)
	}
	var holder string
	for i := range rivals {
		record := evacuations.ReadRecord(&rivals[i])
		if s.isManual() && record.HasBegun() && (record.DownTime != nil || rivals[i].Spec.Trigger == v1alpha1.TriggerManual) {
			return s.cancel(ctx, "HostEvacuation "+rivals[i].Name+" has it already")
		} else if record.HasBegun() {
			holder = rivals[i].Name
		}
	}
	if holder == "" {
		holder = s.monitor.Claim(s.Object.Name, s.host.ID)
	}
	if holder != "" {
		return reconcile.Waiting(v1alpha1.ReasonHostTaken, "HostEvacuation %s has the host", holder)
	}
	return reconcile.Done()
}

// consider looks at the host's instances before anything is touched: powering it off would only harm those that are skipped.
func (r *reconciler) consider(ctx context.Context, s *scope) reconcile.Outcome {
	if outcome, closed := s.Gate(novaCalls).Wait(); closed {
		return outcome
	}
	dumps := instanceha.KdumpOf(s.spec) != nil && !s.isManual()
	if !dumps && !s.monitor.TakeSlot(s.Object.Name) {
		return s.queued()
	}
	survey, moves, outcome := s.look(ctx)
	allSkipped := !slices.ContainsFunc(moves, func(move instanceha.Move) bool { return move.OnHost && !move.Exempt })
	if outcome.IsDone() && (!survey.IsProtected(s.spec.Evacuable) || len(survey.Residents) > 0 && allSkipped) {
		outcome = s.Gate(novaCalls).Poll(reconcile.Blocked(v1alpha1.ReasonNotEvacuable,
			"the host is not fenced: the InstanceHA protects neither it nor any of its instances"), s.spec.StaleAfter.Value())
	}
	if !outcome.IsDone() {
		s.monitor.SetWorking(s.Object.Name, false)
		return outcome
	}
	if dumps {
		return s.enter(ctx, v1alpha1.EvacuationWaitingForDump, "waiting to hear whether it writes a crash dump", s.noteHost)
	}
	return s.enter(ctx, v1alpha1.EvacuationFencing, "powering it off", s.noteHost)
}

func (s *scope) queued() reconcile.Outcome {
	return reconcile.Waiting(v1alpha1.ReasonQueued, "InstanceHA %s is at its maxConcurrentHosts", s.owner.Name)
}

// noteHost records what our own changes to the host's service will hide.
func (s *scope) noteHost(record *evacuations.Record) {
	record.ServiceID, record.LastHeartbeat, record.DisabledReason = s.host.ID, evacuations.Optional(s.host.Updated), s.adminsReason()
}

func (s *scope) adminsReason() string {
	if !s.host.IsDisabledByAdmin() {
		return ""
	}
	return cmp.Or(s.host.Reason, "disabled by an admin")
}

// awaitDump postpones the fence while the host says that it writes a dump.
func (r *reconciler) awaitDump(ctx context.Context, s *scope) reconcile.Outcome {
	if settings := instanceha.KdumpOf(s.spec); settings != nil && !s.says(v1alpha1.ConfirmOffAnnotation) {
		deadline := instanceha.DumpDeadline(settings, s.record.Since(), s.monitor.LastDump(ctx, s.hostName()))
		if left := s.Until(deadline); left > 0 {
			return reconcile.Waiting(v1alpha1.ReasonWaitingForDump,
				"the fence waits until no kdump packet has come for %s, and for %s at most",
				settings.Timeout, settings.MaxWait).RetryAfter(left)
		}
	}
	return s.enter(ctx, v1alpha1.EvacuationFencing, "powering it off")
}
