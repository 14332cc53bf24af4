package remediation

import (
	"context"
	"fmt"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/record"
)

type remediationRecord v1alpha1.RemediationRecord

func (r remediationRecord) rebootToken() string { return fmt.Sprintf("%s.%d", r.ID, r.Reboots) }

func (r remediationRecord) withReboot(at time.Time) remediationRecord {
	r.Reboots, r.RebootTime = r.Reboots+1, metav1.NewTime(at)
	return r
}

func (r remediationRecord) withoutGiveUp() remediationRecord {
	r.GiveUpTime, r.Cause = metav1.Time{}, ""
	return r
}

func (r remediationRecord) withoutLastReboot() remediationRecord {
	r.Reboots, r.RebootTime = r.Reboots-1, metav1.Time{}
	return r
}

// holdToken is new each time that the Machine is given up, so an old confirmation cannot pass for it.
func (r remediationRecord) holdToken() string { return fmt.Sprintf("%s.%d", r.ID, r.GiveUpTime.Unix()) }

func (r remediationRecord) owns(token string) bool { return strings.HasPrefix(token, r.ID+".") }

// isUntaken reports whether a server has the record's request for a reboot, and has not begun on it. Its status tells that only later.
func (r remediationRecord) isUntaken(server v1alpha1.Server) bool {
	noted := server.GetAnnotations()
	return noted[v1alpha1.RebootAnnotation] == r.rebootToken() && noted[v1alpha1.RebootTokenAnnotation] != r.rebootToken()
}

// mostRepairs is how many reboots of earlier requests, within an hour, show that another would not last.
const mostRepairs = 3

// earlierRepairs returns the lines of a server's annotation repairs that are of the last hour, and of other requests.
func earlierRepairs(server v1alpha1.Server, own remediationRecord, now time.Time) (lines []string) {
	for _, line := range record.ParseList(server.GetAnnotations()[v1alpha1.RepairsAnnotation]) {
		if id, at, _ := strings.Cut(line, " "); id != own.ID && now.Sub(record.ParseTime(at).Time) < time.Hour {
			lines = append(lines, line)
		}
	}
	return lines
}

var store = record.Store[*v1alpha1.InstanceHARemediation, remediationRecord]{
	Identity: func(r *remediationRecord) (id, mark *string) { return &r.ID, nil },
	Backup: func(request *v1alpha1.InstanceHARemediation) *remediationRecord {
		return (*remediationRecord)(&request.Status.Record)
	},
	Fields: func(r *remediationRecord) []record.Field {
		return []record.Field{
			record.Time(v1alpha1.WaitTimeAnnotation, &r.WaitTime),
			record.Count(v1alpha1.RebootsAnnotation, &r.Reboots),
			record.Time(v1alpha1.RebootTimeAnnotation, &r.RebootTime),
			record.Time(v1alpha1.GiveUpTimeAnnotation, &r.GiveUpTime),
			record.Text(v1alpha1.CauseAnnotation, &r.Cause),
			record.Flag(v1alpha1.SuspendedAnnotation, &r.Suspended),
			record.Time(v1alpha1.ResumeTimeAnnotation, &r.ResumeTime),
			record.Time(v1alpha1.TurnTimeAnnotation, &r.TurnTime),
			record.Text(v1alpha1.TaintedNodeAnnotation, &r.TaintedNode),
		}
	},
}

// updateRecord saves a record, if it is another.
func (s *scope) updateRecord(ctx context.Context, next remediationRecord) reconcile.Outcome {
	outcome := store.Update(ctx, s.Pass, &s.record, func(r *remediationRecord) { *r = next })
	store.BackUp(s.Object)
	return outcome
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
	outcome := s.updateRecord(ctx, next)
	switch {
	case !outcome.IsDone():
	case next.Reboots > before.Reboots:
		s.Eventf(v1alpha1.ReasonRebooting, "Asked for a reboot or a start of server %s", s.target.server.GetName())
	case before.GiveUpTime.IsZero() && !next.GiveUpTime.IsZero():
		s.Warningf("GivenUp", "The Machine needs replacing: %s", next.Cause)
	}
	return outcome
}
