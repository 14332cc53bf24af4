package hostevacuation

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/evacuations"
	"github.com/ironstack/ironstack/pkg/instanceha"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/retry"
)

// movePoll is the delay between two looks at the migrations.
const movePoll = time.Second

func (r *reconciler) delay(_ context.Context, s *scope) reconcile.Outcome {
	delay := s.spec.Evacuation.Delay
	if left := delay.Value() - s.timeIn(v1alpha1.EvacuationEvacuating); left > 0 {
		return reconcile.Waiting(v1alpha1.ReasonEvacuating, "waiting for evacuation.delay, %s", delay).RetryAfter(left)
	}
	return reconcile.Done()
}

// moveInstances follows the migrations, starts those that are due, and ends the phase when none is left.
func (r *reconciler) moveInstances(ctx context.Context, s *scope) reconcile.Outcome {
	if outcome, closed := s.Gate(novaCalls).Wait(); closed {
		return outcome
	}
	survey, moves, outcome := s.look(ctx)
	if !outcome.IsDone() {
		return outcome
	}
	if outcome := s.enableSpare(ctx, survey, moves); !outcome.IsDone() {
		return outcome
	}
	summary := s.Object.Status.Summary
	switch {
	case has(moves, v1alpha1.InstancePending, v1alpha1.InstanceEvacuating):
		outcome = r.send(ctx, s, slices.DeleteFunc(moves, func(move instanceha.Move) bool { return !move.Send }))
		if outcome.HasFailed() {
			return outcome
		}
		return s.Gate(novaCalls).Poll(outcome.Then(reconcile.Waiting(v1alpha1.ReasonEvacuating, "%s", s.Object.Status.Summary)),
			movePoll).Then(outcome)
	case has(moves, v1alpha1.InstanceFailed):
		return s.enter(ctx, v1alpha1.EvacuationFailed, summary)
	case slices.ContainsFunc(moves, func(move instanceha.Move) bool { return move.OnHost && move.Outcome == v1alpha1.InstanceLeft }) &&
		s.timeIn(v1alpha1.EvacuationEvacuating) < s.spec.Evacuation.ReplacementTimeout.Value():
		return s.Gate(novaCalls).Poll(reconcile.Waiting(v1alpha1.ReasonWaitingForReplacement,
			"%s; the host stays off until those that are left are deleted, for %s at most",
			summary, s.spec.Evacuation.ReplacementTimeout), movePoll)
	}
	return s.enter(ctx, v1alpha1.EvacuationPoweringOn, "all is moved that can be: "+summary)
}

func has(moves []instanceha.Move, outcomes ...v1alpha1.InstanceOutcome) bool {
	return slices.ContainsFunc(moves, func(move instanceha.Move) bool { return slices.Contains(outcomes, move.Outcome) })
}

// send checks the fence, saves the requests, and only then sends them. After a crash in between they count as on their way.
func (r *reconciler) send(ctx context.Context, s *scope, due []instanceha.Move) reconcile.Outcome {
	if len(due) == 0 {
		return reconcile.Done()
	}
	if !s.view.CanSchedule() {
		return reconcile.Blocked(s.view.Doubt.Reason, "nothing more is evacuated: %s", s.view.Doubt.Message)
	}
	if outcome := r.runFence(ctx, s, beforeEvacuating); !outcome.IsDone() {
		return outcome
	}
	before := evacuations.ReadRecord(s.Object)
	if outcome := s.updateRecord(ctx, func(record *evacuations.Record) {
		record.Fence = s.state.fence.proof
		for i := range due {
			due[i].Request.Time.Time = s.Now()
			record.SetRequest(due[i].Request)
		}
	}); !outcome.IsDone() {
		return outcome
	}

	admin, errs := s.view.Admin, make([]error, len(due))
	var sending sync.WaitGroup
	for i, move := range due {
		sending.Go(func() { errs[i] = admin.Evacuate(ctx, move.ID, move.Target) })
	}
	sending.Wait()

	outcome := reconcile.Done()
	saved := s.updateRecord(ctx, func(record *evacuations.Record) {
		for i, move := range due {
			switch err := errs[i]; {
			case err == nil:
				s.reportSent(move.ID)
			case transport.IsUncertain(err):
				// Nova may still have the request, however long we have waited for it.
				move.Request.Time.Time = s.Now()
				record.SetRequest(move.Request)
			case !record.Settle(move.Request, err, &before):
				outcome = retry.Explain(err)
			}
		}
	})
	return saved.Then(outcome)
}

// enableSpare makes room before the first instance is moved. Without a spare the evacuation goes on.
func (s *scope) enableSpare(ctx context.Context, survey instanceha.Survey, moves []instanceha.Move) reconcile.Outcome {
	m := s.state
	if !s.spec.ReservedHosts || m.spareSought || len(s.record.Requests) > 0 ||
		!has(moves, v1alpha1.InstancePending, v1alpha1.InstanceFailed) {
		return reconcile.Done()
	}
	if s.record.ReservedHost == "" {
		if outcome := s.updateRecord(ctx, func(record *evacuations.Record) {
			record.ReservedHost = s.monitor.ClaimSpare(s.Object.Name, s.host, survey)
		}); !outcome.IsDone() {
			return outcome
		}
	}
	m.spareSought = true
	spare, _ := s.view.Host(s.record.ReservedHost)
	if s.record.ReservedHost == "" {
		s.Warningf("NoReservedHost", "Zone %s has no reserved host that is up", s.host.Zone)
	}
	if !spare.IsSpare() {
		return reconcile.Done()
	}
	if _, err := s.view.Admin.Enable(ctx, spare.Service); err != nil {
		s.Warningf("NoReservedHost", "%v", err)
	} else {
		s.Eventf("ReservedHostEnabled", "Enabled the reserved host %s", spare.Host)
	}
	// Destinations are picked from the view.
	m.changedAt, m.changed = s.Now(), nil
	s.monitor.Hurry()
	return reconcile.Waiting(v1alpha1.ReasonEvacuating, "enabling the reserved host %s", spare.Host)
}
