package hostevacuation

import (
	"context"
	"fmt"
	"time"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/fence"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

const (
	// switchPoll is the pause between two readings of a power that is changing.
	switchPoll = 250 * time.Millisecond
	// The back-off after a BMC has failed. A wrong password that is tried often locks the account.
	firstBMCPause, longestBMCPause, longestLoginPause = time.Second, 30 * time.Second, 5 * time.Minute
)

// followFenceMethod starts afresh with a host whose entry has been edited.
func (s *scope) followFenceMethod() {
	m := s.memory
	if method := s.monitor.FenceMethod(s.hostName()); method != m.method {
		if m.method.BareMetalHost != "" && m.method.BareMetalHost != method.BareMetalHost {
			m.replaced = append(m.replaced, s.device())
		}
		m.method, m.device, m.deviceFailed, m.bmc = method, nil, false, pause{}
		m.switching, m.offAt, m.fencedAt = time.Time{}, time.Time{}, time.Time{}
	}
}

func (s *scope) device() fence.Device {
	if s.memory.device == nil {
		s.memory.device = s.monitor.Open(s.memory.method)
	}
	return s.memory.device
}

// switchTo takes a step towards a power state, with a usable device, and is done when the device reports that state.
func (s *scope) switchTo(ctx context.Context, power v1alpha1.PowerState) reconcile.Outcome {
	m := s.memory
	if outcome := m.bmc.hold(); !outcome.IsDone() {
		return outcome
	}
	if m.switching.IsZero() {
		m.switching = time.Now()
	}
	bounded, cancel := context.WithTimeout(ctx, m.method.Timeout)
	defer cancel()
	reached, err := s.device().Ensure(bounded, power)
	if err == nil && !reached && time.Since(m.switching) < m.method.Timeout {
		return m.bmc.poll(switching(power, m.bmc.outcome), switchPoll)
	}
	// A BMC that says "on" is believed before an admin. Ironic's silence is not its word.
	m.switching, m.deviceFailed = time.Time{}, err != nil && !fence.HasAnswered(err) || err == nil && !reached && m.method.Agent == fence.AgentBareMetalHost
	if err == nil && !reached {
		err = &fence.Error{Reason: v1alpha1.ReasonBMCError, Message: fmt.Sprintf("the power is not %s after %s", power, m.method.Timeout)}
	}
	s.monitor.NoteCheck(s.hostName(), m.method, err)
	countSwitch(power, err)
	if err == nil {
		m.bmc = pause{}
		return reconcile.Done()
	}
	failure, longest := reconcile.Blocked(v1alpha1.ReasonPowerOnFailed, "%v", err), longestBMCPause
	if power == v1alpha1.PowerStopped {
		failure = reconcile.Blocked(v1alpha1.ReasonFenceFailed, "%v", err)
		if m.deviceFailed {
			failure = withConfirmOffHint(failure)
		}
	}
	if fence.ReasonOf(err) == v1alpha1.ReasonBMCAuthenticationFailed {
		longest = longestLoginPause
	}
	return m.bmc.fail(failure, firstBMCPause, longest)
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
	for s.followFenceMethod(); len(s.memory.replaced) > 0; s.memory.replaced = s.memory.replaced[1:] {
		if err := s.memory.replaced[0].Release(ctx); err != nil && fence.ReasonOf(err) == v1alpha1.ReasonPowerHeld {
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
	if s.memory.method.BareMetalHost != "" {
		s.memory.replaced = append(s.memory.replaced, s.device())
	}
	return s.releaseReplaced(ctx)
}

// endsHold reports whether a BareMetalHost gets its power back at the start of a phase. Its spec or its server would start a host that is to stay off.
func (s *scope) endsHold(next v1alpha1.EvacuationPhase) bool {
	switch now := s.record.Phase(); next {
	case v1alpha1.EvacuationRestoring:
		return s.isOursToPowerOn() || s.isAlive()
	case v1alpha1.EvacuationCancelled:
		return now == v1alpha1.EvacuationFencing || now != v1alpha1.EvacuationEvacuating && now != v1alpha1.EvacuationFailed && s.isOursToPowerOn()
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
