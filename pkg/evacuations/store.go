package evacuations

import (
	"cmp"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/moment"
	"github.com/ironstack/ironstack/pkg/record"
)

// Store has the records of evacuations.
var Store = record.Store[*v1alpha1.HostEvacuation, Record]{
	Identity: func(r *Record) (id, mark *string) { return &r.ID, &r.Mark },
	Backup:   func(evacuation *v1alpha1.HostEvacuation) *Record { return (*Record)(&evacuation.Status.Record) },
	Fields: func(r *Record) []record.Field {
		return []record.Field{
			record.Lines(v1alpha1.TimelineAnnotation, &r.Timeline, formatPhase, parsePhase),
			record.Text(v1alpha1.FenceAnnotation, &r.Fence),
			record.Text(v1alpha1.ServiceIDAnnotation, &r.ServiceID),
			record.Converted(v1alpha1.LastHeartbeatAnnotation, &r.LastHeartbeat, formatOptional, parseOptional),
			record.Converted(v1alpha1.DownTimeAnnotation, &r.DownTime, formatOptional, parseOptional),
			record.Text(v1alpha1.DisabledReasonAnnotation, &r.DisabledReason),
			record.Text(v1alpha1.ReservedHostAnnotation, &r.ReservedHost),
			record.Text(v1alpha1.CancellationAnnotation, &r.Cancellation),
			record.Lines(v1alpha1.RequestsAnnotation, &r.Requests, formatRequest, parseRequest),
			record.Lines(v1alpha1.PendingStartsAnnotation, &r.PendingStarts, formatStart, parseStart),
		}
	},
	Normalize: (*Record).timePhases,
}

// timePhases fills in how long each phase took, which is not stored.
func (r *Record) timePhases() {
	stored := r.Timeline
	r.Timeline = nil
	for _, each := range stored {
		r.Enter(each.Phase, each.Start.Time)
	}
}

func formatPhase(each v1alpha1.PhaseTime) string {
	return string(each.Phase) + " " + moment.Format(each.Start.Time)
}

func parsePhase(line string) (_ v1alpha1.PhaseTime, valid bool) {
	phase, text, _ := strings.Cut(line, " ")
	start := metav1.NewMicroTime(moment.Parse(text))
	return v1alpha1.PhaseTime{Phase: v1alpha1.EvacuationPhase(phase), Start: start}, !start.IsZero()
}

func formatOptional(at *metav1.Time) string { return moment.Format(TimeOf(at)) }

func parseOptional(text string) *metav1.Time { return Optional(moment.Parse(text)) }

func formatRequest(request v1alpha1.EvacuateRequest) string {
	return fmt.Sprintf("%s %d %s %s %s",
		request.InstanceID, request.Attempt, moment.Format(request.Time.Time), cmp.Or(request.After, noMigration), request.Refusal)
}

func parseRequest(line string) (_ v1alpha1.EvacuateRequest, valid bool) {
	fields := append(strings.SplitN(line, " ", 5), "", "", "", "")
	sent := metav1.NewMicroTime(moment.Parse(fields[2]))
	return v1alpha1.EvacuateRequest{
		InstanceID: fields[0], Attempt: record.ParseCount(fields[1]), Time: sent,
		After: strings.TrimPrefix(fields[3], noMigration), Refusal: fields[4],
	}, !sent.IsZero()
}

func formatStart(start v1alpha1.PendingStart) string {
	return start.InstanceID + " " + moment.Format(start.RequestTime.Time)
}

func parseStart(line string) (_ v1alpha1.PendingStart, valid bool) {
	id, requested, _ := strings.Cut(line, " ")
	return v1alpha1.PendingStart{InstanceID: id, RequestTime: metav1.NewMicroTime(moment.Parse(requested))}, id != ""
}
