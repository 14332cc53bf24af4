package evacuation

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/internal/moment"
	"github.com/ironstack/ironstack/internal/openstack"
	"github.com/ironstack/ironstack/internal/reconcile"
)

// Record is what an evacuation's annotations hold.
type Record v1alpha1.HostEvacuationRecord

// noMigration stands for an empty field in a line of requests.
const noMigration = "-"

// ReadRecord returns an evacuation's record. Annotations that came along in a copy are none, and status stands in for those that `kubectl replace` drops.
func ReadRecord(evacuation *v1alpha1.HostEvacuation) Record {
	for _, record := range []Record{parseRecord(evacuation.Annotations), Record(*evacuation.Status.Record.DeepCopy())} {
		if openstack.IsOwn(evacuation, record.ID, record.Mark) {
			return record
		}
	}
	return Record{}
}

// identify gives an evacuation its identity, and reports whether that changed the object.
func identify(evacuation *v1alpha1.HostEvacuation) bool {
	record := ReadRecord(evacuation)
	if record.ID == "" {
		record.ID = uuid.NewString()
		record.Mark = openstack.OwnerOf(record.ID, evacuation.Namespace, evacuation.Name)
	}
	if len(record.Timeline) == 0 {
		record.enter(v1alpha1.EvacuationPending, time.Now())
	}
	return record.writeTo(evacuation)
}

func backUp(evacuation *v1alpha1.HostEvacuation) {
	evacuation.Status.Record = v1alpha1.HostEvacuationRecord(ReadRecord(evacuation))
}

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

// since returns the start of the latest phase.
func (r *Record) since() time.Time { return r.Timeline[len(r.Timeline)-1].Start.Time }

// first returns when a phase was first entered, or now if it has not been.
func (r *Record) first(phase v1alpha1.EvacuationPhase) time.Time {
	if at := slices.IndexFunc(r.Timeline, func(stay v1alpha1.PhaseTime) bool { return stay.Phase == phase }); at >= 0 {
		return r.Timeline[at].Start.Time
	}
	return time.Now()
}

func (r *Record) has(phase v1alpha1.EvacuationPhase) bool {
	return slices.ContainsFunc(r.Timeline, func(stay v1alpha1.PhaseTime) bool { return stay.Phase == phase })
}

// Concerns reports whether the evacuation can be of the host with a service's ID. One that was installed anew has the same name.
func (r *Record) Concerns(serviceID string) bool {
	return r.ServiceID == "" || r.ServiceID == serviceID
}

func (r *Record) enter(phase v1alpha1.EvacuationPhase, at time.Time) {
	at = at.Truncate(time.Microsecond)
	if len(r.Timeline) > 0 {
		r.Timeline[len(r.Timeline)-1].Took = at.Sub(r.since()).Round(time.Millisecond).String()
	}
	r.Timeline = append(r.Timeline, v1alpha1.PhaseTime{Phase: phase, Start: metav1.NewMicroTime(at)})
}

// request returns the latest for an instance, and whether there is one.
func (r *Record) request(id string) (v1alpha1.EvacuateRequest, bool) {
	if at := slices.IndexFunc(r.Requests, func(request v1alpha1.EvacuateRequest) bool { return request.InstanceID == id }); at >= 0 {
		return r.Requests[at], true
	}
	return v1alpha1.EvacuateRequest{}, false
}

func (r *Record) dropRequest(id string) {
	r.Requests = slices.DeleteFunc(r.Requests, func(request v1alpha1.EvacuateRequest) bool { return request.InstanceID == id })
}

func (r *Record) setRequest(request v1alpha1.EvacuateRequest) {
	r.dropRequest(request.InstanceID)
	request.Time.Time = request.Time.Truncate(time.Microsecond)
	r.Requests = append(r.Requests, request)
}

func (r *Record) clone() Record { return Record(*(*v1alpha1.HostEvacuationRecord)(r).DeepCopy()) }

func (r *Record) writeTo(evacuation *v1alpha1.HostEvacuation) bool {
	var timeline, requests, starts []string
	for _, stay := range r.Timeline {
		timeline = append(timeline, fmt.Sprint(stay.Phase, " ", moment.Format(stay.Start.Time)))
	}
	for _, request := range r.Requests {
		requests = append(requests, strings.TrimSpace(fmt.Sprintf("%s %d %s %s %s",
			request.InstanceID, request.Attempt, moment.Format(request.Time.Time), cmp.Or(request.After, noMigration), request.Refusal)))
	}
	for _, start := range r.PendingStarts {
		starts = append(starts, strings.TrimSpace(start.InstanceID+" "+moment.Format(start.RequestTime.Time)))
	}
	return reconcile.Annotate(evacuation, map[string]string{
		v1alpha1.IDAnnotation:             r.ID,
		v1alpha1.MarkAnnotation:           r.Mark,
		v1alpha1.TimelineAnnotation:       strings.Join(timeline, "\n"),
		v1alpha1.FenceAnnotation:          string(r.Fence),
		v1alpha1.ServiceIDAnnotation:      r.ServiceID,
		v1alpha1.LastHeartbeatAnnotation:  moment.Format(timeOf(r.LastHeartbeat)),
		v1alpha1.DownTimeAnnotation:       moment.Format(timeOf(r.DownTime)),
		v1alpha1.DisabledReasonAnnotation: r.DisabledReason,
		v1alpha1.ReservedHostAnnotation:   r.ReservedHost,
		v1alpha1.CancellationAnnotation:   r.Cancellation,
		v1alpha1.RequestsAnnotation:       strings.Join(requests, "\n"),
		v1alpha1.PendingStartsAnnotation:  strings.Join(starts, "\n"),
	})
}

func parseRecord(noted map[string]string) Record {
	record := Record{
		ID:             noted[v1alpha1.IDAnnotation],
		Mark:           noted[v1alpha1.MarkAnnotation],
		Fence:          v1alpha1.FenceProof(noted[v1alpha1.FenceAnnotation]),
		ServiceID:      noted[v1alpha1.ServiceIDAnnotation],
		LastHeartbeat:  optional(moment.Parse(noted[v1alpha1.LastHeartbeatAnnotation])),
		DownTime:       optional(moment.Parse(noted[v1alpha1.DownTimeAnnotation])),
		DisabledReason: noted[v1alpha1.DisabledReasonAnnotation],
		Cancellation:   noted[v1alpha1.CancellationAnnotation],
		ReservedHost:   noted[v1alpha1.ReservedHostAnnotation],
	}
	for line := range strings.Lines(noted[v1alpha1.TimelineAnnotation]) {
		if phase, start, _ := strings.Cut(strings.TrimSpace(line), " "); !moment.Parse(start).IsZero() {
			record.enter(v1alpha1.EvacuationPhase(phase), moment.Parse(start))
		}
	}
	for line := range strings.Lines(noted[v1alpha1.RequestsAnnotation]) {
		if fields := append(strings.SplitN(strings.TrimSpace(line), " ", 5), "", "", "", ""); !moment.Parse(fields[2]).IsZero() {
			record.Requests = append(record.Requests, v1alpha1.EvacuateRequest{
				InstanceID: fields[0], Attempt: reconcile.ParseCount(fields[1]), Time: metav1.NewMicroTime(moment.Parse(fields[2])),
				After: strings.TrimPrefix(fields[3], noMigration), Refusal: fields[4],
			})
		}
	}
	for line := range strings.Lines(noted[v1alpha1.PendingStartsAnnotation]) {
		if id, requested, _ := strings.Cut(strings.TrimSpace(line), " "); id != "" {
			record.PendingStarts = append(record.PendingStarts, v1alpha1.PendingStart{InstanceID: id, RequestTime: metav1.NewMicroTime(moment.Parse(requested))})
		}
	}
	return record
}

// optional keeps whole seconds, as status does.
func optional(at time.Time) *metav1.Time {
	if at.IsZero() {
		return nil
	}
	return new(metav1.NewTime(at.Truncate(time.Second)))
}

func timeOf(at *metav1.Time) time.Time {
	if at == nil {
		return time.Time{}
	}
	return at.Time
}

// settle notes a request that surely had no effect, and reports whether Nova refused it. One that did not reach Nova was no try.
func (r *Record) settle(request v1alpha1.EvacuateRequest, err error, before *Record) (refused bool) {
	const longestRefusal = 200
	switch openstack.KindOf(err) {
	case openstack.Refused, openstack.Conflict, openstack.NotFound, openstack.OverQuota:
		text := []rune(openstack.Brief(err.Error()))
		request.Refusal = openstack.Brief(string(text[:min(len(text), longestRefusal)]))
		r.setRequest(request)
		return true
	default:
		r.dropRequest(request.InstanceID)
		if earlier, found := before.request(request.InstanceID); found {
			r.setRequest(earlier)
		}
		return false
	}
}
