package hostevacuation

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/evacuations"
	"github.com/ironstack/ironstack/pkg/instanceha"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/retry"
)

// longestStartRound keeps a hypervisor that does not answer from holding a worker, and a decision from growing old before it is sent.
const longestStartRound = 10 * time.Second

// noteStarts records which instances ran and stay. That must be done while the host is off: once it is back, Nova shows
// them all as stopped.
func (s *scope) noteStarts(ctx context.Context, moves []instanceha.Move) reconcile.Outcome {
	if !s.record.Phase().HoldsHostOff() {
		return reconcile.Done()
	}
	return s.updateRecord(ctx, func(record *evacuations.Record) {
		for _, move := range moves {
			if !move.Stays() {
				record.DropStart(move.ID)
			} else if move.StartOnReturn {
				record.SetStart(move.ID, time.Time{})
			}
		}
	})
}

// startRound is one look at the pending starts.
type startRound struct {
	due []openstack.Resident
	// ended has the IDs of those that are no longer pending, by their last step.
	ended map[instanceha.StartStep][]string
	// err is the first failure to learn of one instance, which holds up no other.
	err error
}

// startInstances is done when no start is pending. It gives up on those that stall, so that they do not keep the host out of service.
func (s *scope) startInstances(ctx context.Context) reconcile.Outcome {
	m := s.state
	if len(s.record.PendingStarts) == 0 {
		return reconcile.Done()
	}
	if outcome, closed := s.Gate(novaCalls).Wait(); closed {
		return outcome
	}
	m.startProgress = cmp.Or(m.startProgress, s.Now())
	round, err := s.lookAtStarts(ctx)
	if err != nil {
		return s.Gate(novaCalls).BackOff(retry.Explain(err), novaBackoff)
	}
	if outcome := s.endStarts(ctx, round.ended); !outcome.IsDone() {
		return outcome
	}
	outcome, err := s.sendStarts(ctx, round.due)
	if !outcome.IsDone() || len(s.record.PendingStarts) == 0 {
		return outcome
	}
	err = cmp.Or(err, round.err)
	waiting := reconcile.Waiting(v1alpha1.ReasonStartingInstances,
		"the host is back; instances that are yet to start: %d", len(s.record.PendingStarts))
	switch {
	case s.Since(m.startProgress) > s.spec.Evacuation.Timeout.Value():
		return s.giveUpStarts(ctx, err)
	case err != nil:
		return s.Gate(novaCalls).BackOff(waiting.Explained("; "+err.Error()), novaBackoff)
	}
	return s.Gate(novaCalls).Poll(waiting, movePoll)
}

func (s *scope) lookAtStarts(ctx context.Context) (startRound, error) {
	admin, round := s.view.Admin, startRound{ended: map[instanceha.StartStep][]string{}}
	residents, err := admin.Residents(ctx, s.hostName())
	if err != nil {
		return round, err
	}
	free := s.spec.Evacuation.Workers
	bounded, cancel := context.WithTimeout(ctx, longestStartRound)
	defer cancel()
	for _, pending := range s.record.PendingStarts {
		if free <= 0 || bounded.Err() != nil {
			break
		}
		id, step := pending.InstanceID, instanceha.StartNotNeeded
		resident, err := s.findResident(ctx, residents, id)
		if err != nil {
			return round, err
		}
		if resident != nil {
			_, evacuationFailed := s.record.Request(id)
			step, err = instanceha.NextStart(bounded, admin, instanceha.StartFacts{
				Resident: *resident, Requested: pending.RequestTime.Time, EvacuationFailed: evacuationFailed,
				DownTime: evacuations.TimeOf(s.record.DownTime), Now: s.Now(), Timeout: s.spec.Evacuation.Timeout.Value(),
			})
			round.err = cmp.Or(round.err, err)
		}
		switch {
		case step == instanceha.StartSend:
			round.due, free = append(round.due, *resident), free-1
		case step != instanceha.StartWait:
			round.ended[step] = append(round.ended[step], id)
		case !pending.RequestTime.IsZero():
			free--
		}
	}
	return round, nil
}

// findResident returns nil for an instance that was deleted, or has left the host. Its absence from the listing is no proof of that.
func (s *scope) findResident(ctx context.Context, listed []openstack.Resident, id string) (*openstack.Resident, error) {
	if at := slices.IndexFunc(listed, func(resident openstack.Resident) bool { return resident.ID == id }); at >= 0 {
		return &listed[at], nil
	}
	resident, err := s.view.Admin.Resident(ctx, id)
	if resident != nil && resident.Host != s.hostName() {
		return nil, nil //nolint:nilnil // As with Admin.Resident, none is an answer.
	}
	return resident, err
}

func (s *scope) endStarts(ctx context.Context, ended map[instanceha.StartStep][]string) reconcile.Outcome {
	if len(ended) == 0 {
		return reconcile.Done()
	}
	if outcome := s.updateRecord(ctx, func(record *evacuations.Record) {
		for _, ids := range ended {
			record.DropStart(ids...)
		}
	}); !outcome.IsDone() {
		return outcome
	}
	s.state.startProgress = s.Now()
	if ids := ended[instanceha.StartDone]; ids != nil {
		s.Eventf("InstancesStarted", "Started on %s: %s", s.hostName(), strings.Join(ids, ", "))
	}
	if ids := ended[instanceha.StartFailed]; ids != nil {
		s.Warningf("InstancesNotStarted",
			"Nova has failed to start these on %s; see `openstack server event list`: %s", s.hostName(), strings.Join(ids, ", "))
	}
	return reconcile.Done()
}

// sendStarts saves the requests before it sends them, because a second hard reboot would reset a guest that runs.
// The error is Nova's first.
func (s *scope) sendStarts(ctx context.Context, due []openstack.Resident) (reconcile.Outcome, error) {
	if outcome := s.updateRecord(ctx, func(record *evacuations.Record) {
		for _, resident := range due {
			record.SetStart(resident.ID, s.Now())
		}
	}); !outcome.IsDone() {
		return outcome, nil
	}
	admin, errs := s.view.Admin, make([]error, len(due))
	var sending sync.WaitGroup
	for i, resident := range due {
		sending.Go(func() { errs[i] = admin.Start(ctx, resident) })
	}
	sending.Wait()
	return s.updateRecord(ctx, func(record *evacuations.Record) {
		for i, resident := range due {
			switch err := errs[i]; {
			case err == nil:
				s.state.startProgress = s.Now()
			case transport.IsUncertain(err):
				record.SetStart(resident.ID, s.Now())
			default:
				record.SetStart(resident.ID, time.Time{})
			}
		}
	}), cmp.Or(errs...)
}

func (s *scope) giveUpStarts(ctx context.Context, cause error) reconcile.Outcome {
	var ids []string
	for _, pending := range s.record.PendingStarts {
		ids = append(ids, pending.InstanceID)
	}
	why := "Nova still works on them"
	if cause != nil {
		why = cause.Error()
	}
	outcome := s.updateRecord(ctx, func(record *evacuations.Record) { record.DropStart(ids...) })
	if outcome.IsDone() {
		s.Warningf("StartTimedOut",
			"These may not run on %s, and are no longer waited for (%s): %s", s.hostName(), why, strings.Join(ids, ", "))
	}
	return outcome
}
