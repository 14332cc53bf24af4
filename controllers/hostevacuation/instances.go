package hostevacuation

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/evacuations"
	"github.com/ironstack/ironstack/pkg/instanceha"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// look asks Nova how the host's instances stand, and reports them.
func (s *scope) look(ctx context.Context) (instanceha.Survey, []instanceha.Move, reconcile.Outcome) {
	survey, moves, err := s.survey(ctx)
	if err != nil {
		failure := reconcile.Blocked(v1alpha1.ReasonListingFailed, "nothing is done until this works: %v", err)
		return survey, nil, s.Gate(novaCalls).BackOff(failure, novaBackoff)
	}
	s.report(moves)
	return survey, moves, s.noteStarts(ctx, moves)
}

func (s *scope) survey(ctx context.Context) (instanceha.Survey, []instanceha.Move, error) {
	survey, err := s.view.Survey(ctx, s.spec, s.hostName())
	if err != nil {
		return survey, nil, err
	}
	facts := instanceha.Facts{
		Survey: survey, Spec: s.spec, Hosts: s.view.Hosts, Requests: s.record.Requests, Known: s.Object.Status.Instances,
		LastHeartbeat: cmp.Or(evacuations.TimeOf(s.record.LastHeartbeat), s.host.Updated),
		Begun:         s.record.First(v1alpha1.EvacuationEvacuating, s.Now()), Now: s.Now(),
	}
	moves := instanceha.Plan(facts)
	for i := range moves {
		if move := &moves[i]; move.Unsure || !move.OnHost && move.ProjectID == "" && s.erased {
			resident, err := s.view.Admin.Resident(ctx, move.ID)
			if err != nil {
				return survey, nil, err
			}
			if !facts.Settle(move, resident) {
				return survey, nil, fmt.Errorf("instance %s is on the host, but Nova does not list it, as when a cell is down", move.ID)
			}
		}
	}
	return survey, moves, nil
}

// restoreInstanceStatus finds the instances again when the status of the last look at them has been erased, or was never saved.
// No request depends on it.
func (r *reconciler) restoreInstanceStatus(ctx context.Context, s *scope) reconcile.Outcome {
	unfinished := func(outcome v1alpha1.InstanceOutcome) bool {
		return outcome == v1alpha1.InstancePending || outcome == v1alpha1.InstanceEvacuating
	}
	outdated := s.record.Has(v1alpha1.EvacuationPoweringOn) &&
		slices.ContainsFunc(s.Object.Status.Instances, func(instance v1alpha1.EvacuatedInstance) bool {
			return unfinished(instance.Outcome)
		})
	if !s.erased && !outdated || s.owner == nil || s.record.DownTime == nil || s.record.Phase().HoldsHostOff() {
		return reconcile.Done()
	}
	if s.monitor == nil || s.monitor.View().Admin == nil {
		return reconcile.Done().RetryAfter(monitorRecheckInterval)
	}
	s.view = s.monitor.View()
	_, moves, err := s.survey(ctx)
	if err != nil {
		return reconcile.Done().RetryAfter(novaBackoff.Max)
	}
	s.report(slices.DeleteFunc(moves, func(move instanceha.Move) bool {
		// A host that is back may have new instances.
		return unfinished(move.Outcome) || move.Request.InstanceID == "" && s.record.Phase().IsOver()
	}))
	return reconcile.Done()
}

func (s *scope) report(moves []instanceha.Move) {
	status := &s.Object.Status
	before := map[string]v1alpha1.InstanceOutcome{}
	for _, known := range status.Instances {
		before[known.ID] = known.Outcome
	}
	status.Instances = nil
	var rebuilt []string
	for _, move := range moves {
		status.Instances = append(status.Instances, move.EvacuatedInstance)
		if was := before[move.ID]; was == move.Outcome || was == "" {
			continue
		}
		switch move.Outcome {
		case v1alpha1.InstanceFailed:
			s.Warningf("InstanceFailed", "Instance %s: %s", move.ID, move.Message)
		case v1alpha1.InstanceEvacuated:
			s.Eventf("InstanceEvacuated", "Instance %s is on %s", move.ID, move.Destination)
			if move.HasDiskOnHost() {
				rebuilt = append(rebuilt, move.ID)
			}
		default:
			continue
		}
		instancesTotal.WithLabelValues(string(move.Outcome)).Inc()
	}
	// Kubernetes keeps only the first message of a pass's events with one reason.
	if len(rebuilt) > 0 {
		s.Warningf("InstancesRebuilt", "Rebuilt without the disks that were on %s: %s", s.hostName(), strings.Join(rebuilt, ", "))
	}
	status.Summary = summarize(status.Instances)
}

func (s *scope) reportSent(id string) {
	status := &s.Object.Status
	for i := range status.Instances {
		if instance := &status.Instances[i]; instance.ID == id {
			instance.Outcome, instance.Message = v1alpha1.InstanceEvacuating, ""
		}
	}
	status.Summary = summarize(status.Instances)
}

func summarize(instances []v1alpha1.EvacuatedInstance) string {
	counts := map[v1alpha1.InstanceOutcome]int{}
	for _, instance := range instances {
		counts[instance.Outcome]++
	}
	var parts []string
	for _, outcome := range []v1alpha1.InstanceOutcome{
		v1alpha1.InstanceEvacuated, v1alpha1.InstanceEvacuating, v1alpha1.InstancePending, v1alpha1.InstanceFailed,
		v1alpha1.InstanceLeftOnHost, v1alpha1.InstanceLeft, v1alpha1.InstanceSkipped, v1alpha1.InstanceGone,
	} {
		if counts[outcome] > 0 {
			parts = append(parts, fmt.Sprint(counts[outcome], " ", outcome))
		}
	}
	if parts == nil {
		return "no instances"
	}
	return strings.Join(parts, ", ")
}
