// Package evacuations has a HostEvacuation's record, which InstanceHAs, remediations and the command read too.
package evacuations

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
)

// Record is what an evacuation's annotations hold.
type Record v1alpha1.HostEvacuationRecord

// noMigration stands for an empty field in a line of requests.
const noMigration = "-"

// ReadRecord returns an evacuation's own record.
func ReadRecord(evacuation *v1alpha1.HostEvacuation) Record { return Store.Read(evacuation) }

// Phase returns the latest.
func (r *Record) Phase() v1alpha1.EvacuationPhase {
	if len(r.Timeline) == 0 {
		return v1alpha1.EvacuationPending
	}
	return r.Timeline[len(r.Timeline)-1].Phase
}

// HasBegun reports whether the host may have been touched, and is not yet back.
func (r *Record) HasBegun() bool {
	phase := r.Phase()
	return phase != v1alpha1.EvacuationPending && phase != v1alpha1.EvacuationWaitingForDump && !phase.IsOver()
}

// IsUrgent reports whether instances are down until the evacuation goes on. The later phases can wait, and may last until a repair.
func (r *Record) IsUrgent() bool {
	return r.Phase() == v1alpha1.EvacuationFencing || r.Phase() == v1alpha1.EvacuationEvacuating
}

// Since returns the start of the latest phase.
func (r *Record) Since() time.Time { return r.Timeline[len(r.Timeline)-1].Start.Time }

// First returns when a phase was first entered, or now if it has not been.
func (r *Record) First(phase v1alpha1.EvacuationPhase, now time.Time) time.Time {
	if at := slices.IndexFunc(r.Timeline, func(stay v1alpha1.PhaseTime) bool { return stay.Phase == phase }); at >= 0 {
		return r.Timeline[at].Start.Time
	}
	return now
}

// Has reports whether a phase has ever been entered.
func (r *Record) Has(phase v1alpha1.EvacuationPhase) bool {
	return slices.ContainsFunc(r.Timeline, func(stay v1alpha1.PhaseTime) bool { return stay.Phase == phase })
}

// Concerns reports whether the evacuation can be of the host with a service's ID. One that was installed anew has the same name.
func (r *Record) Concerns(serviceID string) bool {
	return r.ServiceID == "" || r.ServiceID == serviceID
}

// Enter starts a phase.
func (r *Record) Enter(phase v1alpha1.EvacuationPhase, at time.Time) {
	at = at.Truncate(time.Microsecond)
	if len(r.Timeline) > 0 {
		r.Timeline[len(r.Timeline)-1].Took = at.Sub(r.Since()).Round(time.Millisecond).String()
	}
	r.Timeline = append(r.Timeline, v1alpha1.PhaseTime{Phase: phase, Start: metav1.NewMicroTime(at)})
}

// Request returns the latest for an instance, and whether there is one.
func (r *Record) Request(id string) (v1alpha1.EvacuateRequest, bool) {
	if at := slices.IndexFunc(r.Requests, func(request v1alpha1.EvacuateRequest) bool { return request.InstanceID == id }); at >= 0 {
		return r.Requests[at], true
	}
	return v1alpha1.EvacuateRequest{}, false
}

func (r *Record) dropRequest(id string) {
	r.Requests = slices.DeleteFunc(r.Requests, func(request v1alpha1.EvacuateRequest) bool { return request.InstanceID == id })
}

// SetRequest replaces the latest request for an instance.
func (r *Record) SetRequest(request v1alpha1.EvacuateRequest) {
	r.dropRequest(request.InstanceID)
	request.Time.Time = request.Time.Truncate(time.Microsecond)
	r.Requests = append(r.Requests, request)
}

// Optional keeps whole seconds, as status does.
func Optional(at time.Time) *metav1.Time {
	if at.IsZero() {
		return nil
	}
	return new(metav1.NewTime(at.Truncate(time.Second)))
}

// TimeOf is the reverse of Optional.
func TimeOf(at *metav1.Time) time.Time {
	if at == nil {
		return time.Time{}
	}
	return at.Time
}

// Settle notes a request that surely had no effect, and reports whether Nova refused it. One that did not reach Nova was no try.
func (r *Record) Settle(request v1alpha1.EvacuateRequest, err error, before *Record) (refused bool) {
	const longestRefusal = 200
	switch transport.KindOf(err) {
	case transport.Refused, transport.Conflict, transport.NotFound, transport.OverQuota:
		text := []rune(transport.Brief(err.Error()))
		request.Refusal = transport.Brief(string(text[:min(len(text), longestRefusal)]))
		r.SetRequest(request)
		return true
	default:
		r.dropRequest(request.InstanceID)
		if earlier, found := before.Request(request.InstanceID); found {
			r.SetRequest(earlier)
		}
		return false
	}
}

// SetStart keeps the order of the list, which is that of the priorities.
func (r *Record) SetStart(id string, requested time.Time) {
	start := v1alpha1.PendingStart{InstanceID: id, RequestTime: metav1.NewMicroTime(requested.Truncate(time.Microsecond))}
	if at := slices.IndexFunc(r.PendingStarts, func(pending v1alpha1.PendingStart) bool { return pending.InstanceID == id }); at >= 0 {
		r.PendingStarts[at] = start
	} else {
		r.PendingStarts = append(r.PendingStarts, start)
	}
}

// DropStart takes instances off the list of those to start.
func (r *Record) DropStart(ids ...string) {
	r.PendingStarts = slices.DeleteFunc(r.PendingStarts, func(pending v1alpha1.PendingStart) bool {
		return slices.Contains(ids, pending.InstanceID)
	})
}
