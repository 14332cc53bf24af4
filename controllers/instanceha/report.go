package instanceha

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/instanceha"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/retry"
)

// mostListed keeps the status of a large region with no fencing.yaml small.
const mostListed = 100

// observe takes the latest view, if there is one to go by.
func (r *reconciler) observe(_ context.Context, s *scope) reconcile.Outcome {
	s.view = s.monitor.View()
	switch {
	case s.view.At.IsZero():
		return reconcile.Waiting(v1alpha1.ReasonConnecting, "listing Nova's services")
	case s.view.Err != nil:
		return retry.Explain(s.view.Err)
	}
	s.standing = s.monitor.Objection()
	s.Object.Status.Fingerprints = fingerprints(s.view)
	s.Object.Status.Region, s.Object.Status.Hosts = s.view.Admin.Region(), int32(len(s.view.Hosts)) //nolint:gosec // A reply has a size limit.
	s.reportDevices()
	return reconcile.Done()
}

// vouch is done if the view can be trusted, and this is the InstanceHA to act on it.
func (r *reconciler) vouch(_ context.Context, s *scope) reconcile.Outcome {
	if doubt := s.view.Doubt; doubt.Reason != "" {
		return reconcile.Blocked(doubt.Reason, "no host is fenced: %s", doubt.Message)
	}
	if s.standing.Reason == v1alpha1.ReasonDuplicateInstanceHA {
		return reconcile.Blocked(s.standing.Reason, "%s", s.standing.Message)
	}
	return reconcile.Done()
}

func (s *scope) reportDevices() {
	status, sum := &s.Object.Status, s.monitor.Fenceability()
	listed := sum.Unfenceable[:min(len(sum.Unfenceable), mostListed)]
	if news := newsIn(listed, status.UnfenceableHosts); news != nil {
		s.Warningf(v1alpha1.ReasonUnfenceableHosts, "Could not be fenced: %s", describe(news))
	}
	status.FenceableHosts, status.UnfenceableHosts, status.KnownBMCs = sum.Fenceable, listed, s.monitor.KnownBMCs()
	switch {
	case len(listed) > 0:
		s.SetCondition(v1alpha1.FenceableCondition, metav1.ConditionFalse, v1alpha1.ReasonUnfenceableHosts, describe(sum.Unfenceable))
	case sum.Unchecked > 0:
		s.SetCondition(v1alpha1.FenceableCondition, metav1.ConditionUnknown, v1alpha1.ReasonChecking, "the BMCs are checked one at a time")
	default:
		s.SetCondition(v1alpha1.FenceableCondition, metav1.ConditionTrue, v1alpha1.ReasonFenceable, "")
	}
	gauges.change(s.key, func(g *reading) { g.hosts, g.unfenceable = len(s.view.Hosts), len(sum.Unfenceable) })
}

func (s *scope) reportSilence(notes []v1alpha1.HostNote) {
	byReason := map[string][]v1alpha1.HostNote{}
	for _, note := range newsIn(s.declined, s.Object.Status.SilentHosts) {
		byReason[note.Reason] = append(byReason[note.Reason], note)
	}
	for reason, news := range byReason {
		s.Warningf(reason, "Not evacuated: %s", describe(news))
	}
	s.Object.Status.SilentHosts = notes
	gauges.change(s.key, func(g *reading) { g.silent = len(notes) })
}

// reportActing says whether a failed host is, or would be, left as it is.
func (s *scope) reportActing(outcome reconcile.Outcome) {
	status, reason, message := outcome.Condition(v1alpha1.ReasonActing)
	switch {
	case len(s.declined) > 0 && (outcome.IsDone() || outcome.HasFailed()):
		// A host in maintenance must not hide one that cannot be fenced.
		first := max(0, slices.IndexFunc(s.declined, func(note v1alpha1.HostNote) bool {
			return note.Reason != v1alpha1.ReasonHostDisabled
		}))
		status, reason, message = metav1.ConditionFalse, s.declined[first].Reason, describe(s.declined[first:])
	case outcome.HasFailed() && s.view == nil:
		// Before there is a view, only the reading of a Secret fails in this way. With one, the error may be the cloud's.
		reason = v1alpha1.ReasonKubernetesUnavailable
	case outcome.IsDone() && s.standing.Reason != "":
		status, reason, message = metav1.ConditionFalse, s.standing.Reason, s.standing.Message
	}
	s.SetCondition(v1alpha1.ActingCondition, status, reason, message)
	if !outcome.IsDone() && s.view == nil {
		meta.RemoveStatusCondition(&s.Object.Status.Conditions, v1alpha1.FenceableCondition)
	}
	gauges.change(s.key, func(g *reading) {
		g.declining = nil
		if status != metav1.ConditionTrue {
			g.declining = []string{reason}
		}
		for _, note := range s.declined {
			if !slices.Contains(g.declining, note.Reason) {
				g.declining = append(g.declining, note.Reason)
			}
		}
	})
}

// reportHeartbeat lets a reader tell the status from one that a dead process has left.
func (s *scope) reportHeartbeat() reconcile.Outcome {
	status := &s.Object.Status
	// One that lies ahead is from another machine's clock.
	if status.HeartbeatTime == nil || s.Since(status.HeartbeatTime.Time).Abs() >= instanceha.HeartbeatPeriod {
		status.HeartbeatTime = new(metav1.NewTime(s.Now()).Rfc3339Copy())
	}
	return reconcile.Done().RetryAfter(s.Until(status.HeartbeatTime.Add(instanceha.HeartbeatPeriod)))
}

// newsIn returns the notes whose host had none, or another reason.
func newsIn(notes, before []v1alpha1.HostNote) (news []v1alpha1.HostNote) {
	reasons := map[string]string{}
	for _, note := range before {
		reasons[note.Host] = note.Reason
	}
	for _, note := range notes {
		if reasons[note.Host] != note.Reason {
			news = append(news, note)
		}
	}
	return news
}

func describe(notes []v1alpha1.HostNote) string {
	text := notes[0].Host + ": " + notes[0].Message
	if len(notes) > 1 {
		text += fmt.Sprintf(" (and %d more)", len(notes)-1)
	}
	return text
}
