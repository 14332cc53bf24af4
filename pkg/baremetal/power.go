package baremetal

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/ironic"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// powerState has the power requests that an object has sent. If it is lost, they are sent again.
type powerState struct {
	wanted v1alpha1.PowerState
	tries  int
	// offToken is the server's hold that tries counts for.
	offToken string
}

// RetryPowerNow ends the backoff after a failed change of power.
func (l *Link) RetryPowerNow() { l.memory.Gate(powerChange).Reset() }

// AwaitPower holds a server's request back while a fence has the host, or the failure of the last is fresh.
func (l *Link) AwaitPower() reconcile.Outcome {
	if l.held != "" {
		return reconcile.Waiting(v1alpha1.ReasonPowerHeld, "%v", errHeld)
	}
	return l.awaitRetry()
}

// Cycle powers a host off and on. One that was seen off is only powered on, which does nothing to it if it runs after all.
func (l *Link) Cycle(ctx context.Context, seen v1alpha1.PowerState) error {
	switch {
	case l.held != "":
		return errHeld
	case seen == v1alpha1.PowerStopped:
		return l.Switch(ctx, v1alpha1.PowerRunning, false)
	}
	return l.Reboot(ctx)
}

// ConfirmOff powers a host off for a server's hold. Ironic's note of the power can be a minute old, so it counts only once
// a request for this token has ended without an error, in this pass or, if confirmed, in an earlier one.
func (l *Link) ConfirmOff(ctx context.Context, node *ironic.Node, token string, confirmed bool) reconcile.Outcome {
	state, seen := reconcile.RetryState[powerState](l.memory), *node
	if state.offToken != token {
		state.offToken, state.tries = token, 0
		l.RetryPowerNow()
	}
	if !confirmed && (state.tries == 0 || node.LastError != "") {
		seen.PowerState = ""
	}
	return l.EnsurePower(ctx, &seen, v1alpha1.PowerStopped, false)
}

// errHeld does not name the holder, as a server's tenant can read it.
var errHeld = transport.Refused.Errorf("the host is fenced, and its power is not ours to change until that ends")

// Switch asks for a power state, unless a fence holds the host.
func (l *Link) Switch(ctx context.Context, to v1alpha1.PowerState, softly bool) error {
	if l.held != "" {
		return errHeld
	}
	return l.Handle.Switch(ctx, to, softly)
}

// EnsurePower brings the host to a power state, if one is wanted. With softly, the first try asks the system to shut down.
func (l *Link) EnsurePower(ctx context.Context, node *ironic.Node, wanted v1alpha1.PowerState, softly bool) reconcile.Outcome {
	state, reached := reconcile.RetryState[powerState](l.memory), wanted == "" || node.Power() == wanted && !node.IsSwitching()
	if l.held == v1alpha1.PowerStopped || l.held != "" && !reached {
		return reconcile.Waiting(v1alpha1.ReasonPowerHeld, "%v", errHeld)
	}
	if reached || state.wanted != wanted {
		state.wanted, state.tries = wanted, 0
		l.RetryPowerNow()
	}
	pending := reconcile.Waiting(v1alpha1.ReasonPowerChangePending, "changing the power to %s", wanted)
	switch {
	case reached:
		return reconcile.Done()
	case node.IsSwitching() && state.tries > 1:
		return pending.KeepCondition()
	case node.IsSwitching():
		return pending
	case state.tries > 0 && node.LastError != "":
		pending = reconcile.Blocked(node.BMCReason(), "the power is not %s: %s", wanted, node.Problem())
	}
	gate := l.memory.Gate(powerChange)
	if left := gate.Left(); left > 0 {
		return pending.RetryAfter(left)
	}
	outcome := l.Call(func() error { return l.Switch(ctx, wanted, softly && state.tries == 0) })
	if outcome.IsDone() {
		state.tries++
		gate.BackOff(pending, reconcile.Backoff{Initial: 5 * time.Second, Max: 5 * time.Minute})
	}
	return outcome.Then(pending)
}

// Retire has the reason to set a host aside saved. Only then does it switch off the agent that a failure leaves running,
// as that clears Ironic's error.
func (l *Link) Retire(ctx context.Context, node *ironic.Node, doing string, save func(why string) reconcile.Outcome) reconcile.Outcome {
	outcome := save(fmt.Sprintf("%s failed %d times: %s", doing, MostAttempts, cmp.Or(node.Problem(), "Ironic gives no reason")))
	if outcome.IsDone() && node.Power() != v1alpha1.PowerStopped {
		// The BMC may be what is broken.
		_ = l.Switch(ctx, v1alpha1.PowerStopped, false)
	}
	return outcome
}
