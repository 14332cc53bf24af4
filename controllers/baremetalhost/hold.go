package baremetalhost

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/baremetal"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// holdRequest is how far the request for one token has come. After a restart it is sent again.
type holdRequest struct {
	token string
	// accepted says that Ironic took the request, so any later listing shows what came of it.
	accepted, reached bool
	// retry is closed after a request that has not brought the power that the hold asks for.
	retry reconcile.Gate
}

// applyHold comes before all that could move the node, and ends the pass while a hold stands.
// It also works on a node that is new or in maintenance, since Ironic switches those too.
func (r *reconciler) applyHold(ctx context.Context, s *scope) reconcile.Outcome {
	held, request := baremetal.StandingHold(s.host), reconcile.RetryState[holdRequest](s.Memory)
	if request.token != held.Token {
		*request = holdRequest{token: held.Token, retry: s.NewGate()}
	}
	if held == (baremetal.PowerHold{}) {
		return reconcile.Done()
	}
	// A server repeats this to its tenant, so it does not name the holder.
	standing := reconcile.Waiting(v1alpha1.ReasonPowerHeld,
		"a fence keeps the power %s: the annotation %s says whose", held.Power, v1alpha1.PowerHoldAnnotation)
	if !strings.HasPrefix(held.Token, string(s.host.UID)+".") {
		return standing
	}
	if request.accepted && !s.node.IsSwitching() {
		s.observeHoldRequest(request, held)
	}
	if !request.accepted && !s.node.IsSwitching() && request.retry.Left() == 0 {
		outcome := s.link.Call(func() error { return s.link.Handle.Switch(ctx, held.Power, false) })
		request.accepted = outcome.IsDone()
		if !request.accepted {
			return outcome
		}
	}
	s.holdReached = request.reached && !s.node.IsSwitching()
	if !request.retry.Last().IsDone() {
		return request.retry.Last().RetryAfter(cmp.Or(request.retry.Left(), baremetal.SlotRecheckInterval))
	}
	return standing
}

// observeHoldRequest reads the end of a request. Ironic clears the node's error when it takes one, and asks the BMC before it ends it.
func (s *scope) observeHoldRequest(request *holdRequest, held baremetal.PowerHold) {
	reached := s.node.LastError == "" && s.node.ReportedPower() == held.Power
	switch {
	case reached && !request.reached:
		s.Eventf(v1alpha1.ReasonPowerHeld, "The power is %s, for %s", held.Power, held.Holder)
		*request = holdRequest{token: held.Token, accepted: true, reached: true}
	case reached:
	case request.reached:
		// Something else has switched the host, or its BMC has gone silent.
		*request = holdRequest{token: held.Token, retry: s.NewGate()}
	default:
		// A reason for maintenance may be older than the request.
		node := *s.node
		node.Maintenance = false
		first := 2 * time.Second
		if node.BMCReason() == v1alpha1.ReasonBMCAuthenticationFailed {
			first = time.Minute
		}
		request.accepted = false
		failure := reconcile.Blocked(node.BMCReason(), "the power is not %s: %s", held.Power,
			cmp.Or(node.Problem(), "Ironic gives no reason"))
		request.retry.BackOff(failure, reconcile.Backoff{Initial: first, Max: time.Minute})
	}
}

// answerHold tells the holder what the pass has come to, wherever it ended.
func (s *scope) answerHold(outcome reconcile.Outcome) {
	held, status := baremetal.StandingHold(s.host), &s.host.Status
	switch {
	case held == baremetal.PowerHold{}:
		status.PowerHold = nil
	case outcome.KeepsCondition() && status.PowerHold != nil && status.PowerHold.Token == held.Token && !status.PowerHold.Reached:
		// Nothing new is known.
	case outcome.IsBlocked():
		reason, message := outcome.Reason(), outcome.Message()
		status.PowerHold = &v1alpha1.PowerHold{Token: held.Token, Reason: reason, Message: message}
	default:
		status.PowerHold = &v1alpha1.PowerHold{Token: held.Token, Reached: s.holdReached}
	}
}
