package instanceha

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/moment"
	"github.com/ironstack/ironstack/pkg/openstack"
)

// heartbeat is a service's latest, by Nova's clock and by ours.
type heartbeat struct {
	updated, heard, notBefore time.Time
}

// detector turns polls into views.
type detector struct {
	heartbeats map[string]heartbeat
	// heardAt is the start of the poll that they are from.
	heardAt time.Time
	// soundSince starts the run of polls that left no doubt, and blindSince that of polls that failed.
	soundSince, blindSince time.Time
	// nextStale is when the next host becomes stale or the view settles, unless a heartbeat comes first.
	nextStale time.Time
	hosts     []Host
}

// pollResult is one listing of the services.
type pollResult struct {
	admin        *openstack.Admin
	begun, ended time.Time
	// date is Nova's time, or zero.
	date     time.Time
	services []openstack.Service
	err      error
}

func (j *detector) see(p pollResult, spec *v1alpha1.InstanceHASpec) *View {
	staleAfter := spec.StaleAfter.Value()
	if p.err != nil {
		j.blindSince = cmp.Or(j.blindSince, p.begun)
		return &View{At: p.begun, Ended: p.ended, Admin: p.admin, Err: p.err, Hosts: j.hosts}
	}
	// One API server that fails behind a balancer must not keep the view from ever settling.
	if !j.blindSince.IsZero() && p.begun.Sub(j.blindSince) > staleAfter/3 {
		j.soundSince = time.Time{}
	}
	j.blindSince = time.Time{}
	j.hear(p)

	view, alive := &View{At: p.begun, Ended: p.ended, Admin: p.admin}, map[string]bool{}
	for _, service := range p.services {
		silence := p.begun.Sub(j.heartbeats[service.ID].heard)
		host := Host{Service: service, Late: silence > staleAfter/2, Stale: silence > staleAfter}
		if service.Binary == openstack.BinaryCompute {
			view.Hosts = append(view.Hosts, host)
		} else if !host.Late {
			alive[service.Binary] = true
		}
	}
	slices.SortFunc(view.Hosts, func(a, b Host) int { return cmp.Compare(a.Host, b.Host) })
	j.hosts = view.Hosts

	view.Doubt = doubt(view.Hosts, alive, spec.ThresholdPercent)
	if view.Doubt.Reason != "" {
		j.soundSince = time.Time{}
	} else {
		j.soundSince = cmp.Or(j.soundSince, p.begun)
		view.Settled = p.begun.Sub(j.soundSince) > staleAfter
	}
	j.nextStale = j.foresee(view, staleAfter)
	return view
}

// hear dates each heartbeat by our own clock. Each estimate is at or after the truth, so the earliest is the best.
func (j *detector) hear(p pollResult) {
	now, known := cmp.Or(p.date, p.ended), j.heartbeats
	j.heartbeats = make(map[string]heartbeat, len(p.services))
	for _, service := range p.services {
		beat, found := known[service.ID]
		switch {
		case known == nil:
			beat = heartbeat{updated: service.Updated, heard: p.ended}
		case !found:
			// A cell that comes back shows heartbeats as old as its outage.
			beat = heartbeat{updated: service.Updated, heard: p.ended, notBefore: p.ended}
		case !beat.updated.Equal(service.Updated):
			// It came after the last poll, even if the clock that dated it is behind.
			beat = heartbeat{updated: service.Updated, heard: p.ended, notBefore: j.heardAt}
		}
		if estimate := p.ended.Add(-now.Sub(service.Updated)); !service.Updated.IsZero() && estimate.Before(beat.heard) {
			beat.heard = moment.Later(estimate, beat.notBefore)
		}
		j.heartbeats[service.ID] = beat
	}
	j.heardAt = p.begun
}

func (j *detector) foresee(view *View, staleAfter time.Duration) (next time.Time) {
	for _, host := range view.Hosts {
		due := j.heartbeats[host.ID].heard.Add(staleAfter)
		if settles := j.soundSince.Add(staleAfter); settles.After(due) {
			due = settles
		}
		if view.Doubt.Reason == "" && !host.IsTaken() && !due.Before(view.At) && (next.IsZero() || due.Before(next)) {
			next = due
		}
	}
	return next
}

// doubt counts the hosts that are only late as failed too: of hosts that fail together, one is the first to be stale.
func doubt(hosts []Host, alive map[string]bool, thresholdPercent int32) Objection {
	var failed, inService int
	for _, host := range hosts {
		if host.IsDisabledByAdmin() {
			continue
		}
		inService++
		if host.Late || host.IsTaken() {
			failed++
		}
	}
	switch {
	case !alive[openstack.BinaryScheduler]:
		return Objection{v1alpha1.ReasonSchedulersDown, "no nova-scheduler has sent a heartbeat for half of staleAfter"}
	case !alive[openstack.BinaryConductor]:
		return Objection{
			v1alpha1.ReasonConductorsDown,
			"no nova-conductor has sent a heartbeat for half of staleAfter, and the hosts send theirs through one",
		}
	case failed*100 > int(thresholdPercent)*inService:
		return Objection{v1alpha1.ReasonTooManyFailures, fmt.Sprintf(
			"%d of %d hosts are silent or being evacuated, which is more than %d%%: "+
				"the fault may be in the network or the message queue", failed, inService, thresholdPercent)}
	}
	return Objection{}
}
