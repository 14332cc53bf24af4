package hostevacuation

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/fence"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// switchPoll is the delay between two readings of a power that is changing.
const switchPoll = 250 * time.Millisecond

var (
	bmcBackoff = reconcile.Backoff{Initial: time.Second, Max: 30 * time.Second}
	// A wrong password that is tried often locks the account.
	bmcLoginBackoff = reconcile.Backoff{Initial: time.Second, Max: 5 * time.Minute}
)

// followFenceMethod starts afresh with a host whose entry has been edited.
func (s *scope) followFenceMethod() {
	before, method := s.state.fence.method, s.monitor.FenceMethod(s.hostName())
	if method == before {
		return
	}
	if before.BareMetalHost != "" && before.BareMetalHost != method.BareMetalHost {
		s.state.replaced = append(s.state.replaced, s.device())
	}
	s.state.fence, s.state.device = fenceState{method: method, proof: s.state.fence.proof}, nil
	s.Gate(bmcCalls).Reset()
}

func (s *scope) device() fence.Device {
	if s.state.device == nil {
		s.state.device = s.monitor.Open(s.state.fence.method)
	}
	return s.state.device
}

// switchTo takes a step towards a power state, with a usable device, and is done when the device reports that state.
func (s *scope) switchTo(ctx context.Context, power v1alpha1.PowerState) reconcile.Outcome {
	known, gate := &s.state.fence, s.Gate(bmcCalls)
	if outcome, closed := gate.Wait(); closed {
		return outcome
	}
	method := known.method
	known.switchingSince = cmp.Or(known.switchingSince, s.Now())
	bounded, cancel := context.WithTimeout(ctx, method.Timeout)
	defer cancel()
	reached, err := s.device().Ensure(bounded, power)
	isPending := err == nil && !reached
	if isPending && s.Since(known.switchingSince) < method.Timeout {
		return gate.Delay(switching(power, gate.Last()), switchPoll)
	}
	known.switchingSince = time.Time{}
	// A BMC that says "on" is believed before an admin. Ironic's silence is not its word.
	known.deviceFailed = err != nil && !fence.HasAnswered(err) || isPending && method.Agent == fence.AgentBareMetalHost
	if isPending {
		err = &fence.Error{Reason: v1alpha1.ReasonBMCError, Message: fmt.Sprintf("the power is not %s after %s", power, method.Timeout)}
	}
	s.monitor.NoteCheck(s.hostName(), method, err)
	countSwitch(power, err)
	if err == nil {
		gate.Reset()
		return reconcile.Done()
	}
	failure := reconcile.Blocked(v1alpha1.ReasonPowerOnFailed, "%v", err)
	if power == v1alpha1.PowerStopped {
		failure = reconcile.Blocked(v1alpha1.ReasonFenceFailed, "%v", err)
		if known.deviceFailed {
			failure = withConfirmOffHint(failure)
		}
	}
	if fence.ReasonOf(err) == v1alpha1.ReasonBMCAuthenticationFailed {
		return gate.BackOff(failure, bmcLoginBackoff)
	}
	return gate.BackOff(failure, bmcBackoff)
}

// switching goes on showing the last failure while the next try is under way.
func switching(power v1alpha1.PowerState, last reconcile.Outcome) reconcile.Outcome {
	switch {
	case last.IsBlocked() || last.KeepsCondition():
		return last.KeepCondition()
	case power == v1alpha1.PowerRunning:
		return reconcile.Waiting(v1alpha1.ReasonPoweringOn, "waiting for the BMC to report the host on")
	}
	return reconcile.Waiting(v1alpha1.ReasonFencing, "waiting for the BMC to report the host off")
}

// releaseReplaced ends the holds on BareMetalHosts that the spec no longer names. They would power the host off again.
func (s *scope) releaseReplaced(ctx context.Context) reconcile.Outcome {
	s.followFenceMethod()
	for ; len(s.state.replaced) > 0; s.state.replaced = s.state.replaced[1:] {
		if err := s.state.replaced[0].Release(ctx); err != nil && fence.ReasonOf(err) == v1alpha1.ReasonPowerHeld {
			s.Warningf(v1alpha1.ReasonPowerHeld, "%v", err)
		} else if err != nil {
			return reconcile.Failed(err)
		}
	}
	return reconcile.Done()
}

// releaseDevice gives a BareMetalHost's power back to its spec or its server.
func (s *scope) releaseDevice(ctx context.Context) reconcile.Outcome {
	if !s.record.HasBegun() {
		return reconcile.Done()
	}
	s.followFenceMethod()
	if s.state.fence.method.BareMetalHost != "" {
		s.state.replaced = append(s.state.replaced, s.device())
	}
	return s.releaseReplaced(ctx)
}

// endsHold reports whether a BareMetalHost gets its power back at the start of a phase. Its spec or its server would start a
// host that is to stay off.
func (s *scope) endsHold(next v1alpha1.EvacuationPhase) bool {
	switch now := s.record.Phase(); next {
	case v1alpha1.EvacuationRestoring:
		return s.isOursToPowerOn() || s.isAlive()
	case v1alpha1.EvacuationCancelled:
		return now == v1alpha1.EvacuationFencing ||
			now != v1alpha1.EvacuationEvacuating && now != v1alpha1.EvacuationFailed && s.isOursToPowerOn()
	}
	return next == v1alpha1.EvacuationCompleted
}

// holdAdvice tells an admin how to start a host that is left off.
func (s *scope) holdAdvice() string {
	if name := s.monitor.FenceMethod(s.hostName()).BareMetalHost; name != "" && s.record.HasBegun() {
		return fmt.Sprintf("; BareMetalHost %s stays off while it has the annotation %s", name, v1alpha1.PowerHoldAnnotation)
	}
	return ""
}
