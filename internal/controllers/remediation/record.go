package remediation

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/internal/moment"
	"github.com/ironstack/ironstack/internal/reconcile"
)

type record v1alpha1.RemediationRecord

func (r record) rebootToken() string { return fmt.Sprintf("%s.%d", r.ID, r.Reboots) }

func (r record) withReboot(at time.Time) record {
	r.Reboots, r.RebootTime = r.Reboots+1, metav1.NewTime(at)
	return r
}

func (r record) withoutGiveUp() record {
	r.GiveUpTime, r.Cause = metav1.Time{}, ""
	return r
}

func (r record) withoutLastReboot() record {
	r.Reboots, r.RebootTime = r.Reboots-1, metav1.Time{}
	return r
}

// holdToken is new each time that the Machine is given up, so an old confirmation cannot pass for it.
func (r record) holdToken() string { return fmt.Sprintf("%s.%d", r.ID, r.GiveUpTime.Unix()) }

func (r record) owns(token string) bool { return strings.HasPrefix(token, r.ID+".") }

// isUntaken reports whether a server has the record's request for a reboot, and has not begun on it. Its status tells that only later.
func (r record) isUntaken(server v1alpha1.Server) bool {
	noted := server.GetAnnotations()
	return noted[v1alpha1.RebootAnnotation] == r.rebootToken() && noted[v1alpha1.RebootTokenAnnotation] != r.rebootToken()
}

// mostRepairs is how many reboots of earlier requests, within an hour, show that another would not last.
const mostRepairs = 3

// earlierRepairs returns the lines of a server's annotation repairs that are of the last hour, and of other requests.
func earlierRepairs(server v1alpha1.Server, own record, now time.Time) (lines []string) {
	for _, line := range reconcile.ParseList(server.GetAnnotations()[v1alpha1.RepairsAnnotation]) {
		if id, at, _ := strings.Cut(line, " "); id != own.ID && now.Sub(parseTime(at).Time) < time.Hour {
			lines = append(lines, line)
		}
	}
	return lines
}

// identify gives a request its identity, and reports whether that changed its annotations.
func identify(request *v1alpha1.InstanceHARemediation) bool {
	switch {
	case readRecord(request).ID != "":
		return writeRecord(request, readRecord(request))
	case request.Status.Record.ID != "":
		return writeRecord(request, record(request.Status.Record))
	}
	return writeRecord(request, record{ID: uuid.NewString()})
}

func readRecord(request *v1alpha1.InstanceHARemediation) record {
	noted := request.Annotations
	return record{
		ID:          noted[v1alpha1.IDAnnotation],
		WaitTime:    parseTime(noted[v1alpha1.WaitTimeAnnotation]),
		Reboots:     reconcile.ParseCount(noted[v1alpha1.RebootsAnnotation]),
		RebootTime:  parseTime(noted[v1alpha1.RebootTimeAnnotation]),
		GiveUpTime:  parseTime(noted[v1alpha1.GiveUpTimeAnnotation]),
		Cause:       noted[v1alpha1.CauseAnnotation],
		Suspended:   reconcile.Says(request, v1alpha1.SuspendedAnnotation),
		ResumeTime:  parseTime(noted[v1alpha1.ResumeTimeAnnotation]),
		TurnTime:    parseTime(noted[v1alpha1.TurnTimeAnnotation]),
		TaintedNode: noted[v1alpha1.TaintedNodeAnnotation],
	}
}

func writeRecord(request *v1alpha1.InstanceHARemediation, known record) bool {
	suspended := ""
	if known.Suspended {
		suspended = "true"
	}
	return reconcile.Annotate(request, map[string]string{
		v1alpha1.IDAnnotation:          known.ID,
		v1alpha1.WaitTimeAnnotation:    formatTime(known.WaitTime),
		v1alpha1.RebootsAnnotation:     reconcile.FormatCount(known.Reboots),
		v1alpha1.RebootTimeAnnotation:  formatTime(known.RebootTime),
		v1alpha1.GiveUpTimeAnnotation:  formatTime(known.GiveUpTime),
		v1alpha1.CauseAnnotation:       known.Cause,
		v1alpha1.SuspendedAnnotation:   suspended,
		v1alpha1.ResumeTimeAnnotation:  formatTime(known.ResumeTime),
		v1alpha1.TurnTimeAnnotation:    formatTime(known.TurnTime),
		v1alpha1.TaintedNodeAnnotation: known.TaintedNode,
	})
}

// formatTime keeps whole seconds, as status does.
func formatTime(at metav1.Time) string { return moment.Format(at.Truncate(time.Second)) }

func parseTime(text string) metav1.Time { return metav1.NewTime(moment.Parse(text)) }

// amend saves a record, if it is another.
func (s *scope) amend(ctx context.Context, next record) reconcile.Outcome {
	if !writeRecord(s.Object, next) {
		return reconcile.Done()
	}
	if err := s.Save(ctx); err != nil {
		writeRecord(s.Object, s.record)
		return reconcile.Failed(err)
	}
	s.record = readRecord(s.Object)
	s.Object.Status.Record = v1alpha1.RemediationRecord(s.record)
	return reconcile.Done()
}

// isGivingUp reports whether this pass is the first to give up.
func (s *scope) isGivingUp() bool {
	return s.record.GiveUpTime.IsZero() && !s.plan.record.GiveUpTime.IsZero()
}

// isTakingBack reports whether this pass undoes an earlier one's giving up.
func (s *scope) isTakingBack() bool {
	return !s.record.GiveUpTime.IsZero() && s.plan.record.GiveUpTime.IsZero()
}

// saveGiveUp comes before the acts, because it is what tells a later pass to take them back.
func (r *reconciler) saveGiveUp(ctx context.Context, s *scope) reconcile.Outcome {
	if !s.isGivingUp() {
		return reconcile.Done()
	}
	return r.saveRecord(ctx, s)
}

// saveRecord can follow the acts, because a pass that repeats them gives the server the same tokens.
func (r *reconciler) saveRecord(ctx context.Context, s *scope) reconcile.Outcome {
	before, next := s.record, s.plan.record
	next.TaintedNode = before.TaintedNode
	outcome := s.amend(ctx, next)
	switch {
	case !outcome.IsDone():
	case next.Reboots > before.Reboots:
		s.Announce(v1alpha1.ReasonRebooting, "Asked for a reboot or a start of server %s", s.patient.server.GetName())
	case before.GiveUpTime.IsZero() && !next.GiveUpTime.IsZero():
		s.Warn("GivenUp", "The Machine needs replacing: %s", next.Cause)
	}
	return outcome
}
