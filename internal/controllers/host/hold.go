package host

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/internal/reconcile"
)

// hold is what PowerHoldAnnotation says. The zero value is none.
type hold struct {
	power         v1alpha1.PowerState
	token, holder string
}

// newHold starts its token with the host's UID, so that a hold in a restored backup switches nothing.
func newHold(host *v1alpha1.BareMetalHost, power v1alpha1.PowerState, holder string) hold {
	return hold{power: power, token: string(host.UID) + "." + rand.Text(), holder: holder}
}

func readHold(host *v1alpha1.BareMetalHost) hold {
	words := strings.SplitN(host.Annotations[v1alpha1.PowerHoldAnnotation], " ", 3)
	if power := v1alpha1.PowerState(words[0]); len(words) == 3 && (power == v1alpha1.PowerStopped || power == v1alpha1.PowerRunning) {
		return hold{power: power, token: words[1], holder: words[2]}
	}
	return hold{}
}

func (h hold) String() string {
	return strings.TrimSpace(fmt.Sprintf("%s %s %s", h.power, h.token, h.holder))
}

// standingHold is the hold that is heeded. A host that runs no system is no compute host, so its being off would prove nothing.
func standingHold(host *v1alpha1.BareMetalHost) hold {
	if !ReadRecord(host).mayCompute() {
		return hold{}
	}
	return readHold(host)
}

func (r Record) mayCompute() bool { return r.MayHoldSystem() && r.State != v1alpha1.HostDeploying }

// holdRequest is how far the request for one token has come. After a restart it is sent again.
type holdRequest struct {
	token string
	// accepted says that Ironic took the request, so any later listing shows what came of it.
	accepted, reached bool
	pause             reconcile.Backoff
	failure           reconcile.Outcome
}

// applyHold comes before all that could move the node, and ends the pass while a hold stands.
// It also works on a node that is new or in maintenance, since Ironic switches those too.
func (r *reconciler) applyHold(ctx context.Context, s *scope) reconcile.Outcome {
	held, request := standingHold(s.host), &s.link.pacing.hold
	if request.token != held.token {
		*request = holdRequest{token: held.token}
	}
	if held == (hold{}) {
		return reconcile.Done()
	}
	// A server repeats this to its tenant, so it does not name the holder.
	standing := reconcile.Waiting(v1alpha1.ReasonPowerHeld, "a fence keeps the power %s: the annotation %s says whose", held.power, v1alpha1.PowerHoldAnnotation)
	if !strings.HasPrefix(held.token, string(s.host.UID)+".") {
		return standing
	}
	if request.accepted && !s.node.IsSwitching() {
		s.judge(request, held)
	}
	if !request.accepted && !s.node.IsSwitching() && request.pause.Left() == 0 {
		outcome := s.link.Call(func() error { return s.link.Handle.Switch(ctx, held.power, false) })
		if request.accepted = outcome.IsDone(); !request.accepted {
			return outcome
		}
	}
	if s.holdReached = request.reached && !s.node.IsSwitching(); !request.failure.IsDone() {
		return request.failure.RetryAfter(cmp.Or(request.pause.Left(), turnPatience))
	}
	return standing
}

// judge reads the end of a request. Ironic clears the node's error when it takes one, and asks the BMC before it ends it.
func (s *scope) judge(request *holdRequest, held hold) {
	reached := s.node.LastError == "" && s.node.ReportedPower() == held.power
	switch {
	case reached && !request.reached:
		s.Announce(v1alpha1.ReasonPowerHeld, "The power is %s, for %s", held.power, held.holder)
		*request = holdRequest{token: held.token, accepted: true, reached: true}
	case reached:
	case request.reached:
		// Something else has switched the host, or its BMC has gone silent.
		*request = holdRequest{token: held.token}
	default:
		// A reason for maintenance may be older than the request.
		node := *s.node
		node.Maintenance = false
		first := 2 * time.Second
		if node.BMCReason() == v1alpha1.ReasonBMCAuthenticationFailed {
			first = time.Minute
		}
		request.accepted = false
		request.pause.Fail(first, time.Minute)
		request.failure = reconcile.Blocked(node.BMCReason(), "the power is not %s: %s", held.power, cmp.Or(node.Problem(), "Ironic gives no reason"))
	}
}

// answerHold tells the holder what the pass has come to, wherever it ended.
func (s *scope) answerHold(outcome reconcile.Outcome) {
	held, status := standingHold(s.host), &s.host.Status
	switch {
	case held == hold{}:
		status.PowerHold = nil
	case outcome.IsQuiet() && status.PowerHold != nil && status.PowerHold.Token == held.token && !status.PowerHold.Reached:
		// Nothing new is known.
	case outcome.IsBlocked():
		_, reason, message := outcome.Condition("")
		status.PowerHold = &v1alpha1.PowerHold{Token: held.token, Reason: reason, Message: message}
	default:
		status.PowerHold = &v1alpha1.PowerHold{Token: held.token, Reached: s.holdReached}
	}
}
