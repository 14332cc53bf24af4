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
	p, seen := l.State, *node
	if p.offToken != token {
		p.offToken, p.Power, p.powerTries = token, reconcile.Backoff{}, 0
	}
	if !confirmed && (p.powerTries == 0 || node.LastError != "") {
		seen.PowerState = ""
	}
	return l.EnsurePower(ctx, &seen, v1alpha1.PowerStopped, false)
}

// errHeld does not name the holder, as a server's tenant can read it.
var errHeld = &transport.Error{Kind: transport.Refused, Message: "the host is fenced, and its power is not ours to change until that ends"}

// Switch asks for a power state, unless a fence holds the host.
func (l *Link) Switch(ctx context.Context, to v1alpha1.PowerState, softly bool) error {
	if l.held != "" {
		return errHeld
	}
	return l.Handle.Switch(ctx, to, softly)
}

// EnsurePower brings the host to a power state, if one is wanted. With softly, the first try asks the system to shut down.
func (l *Link) EnsurePower(ctx context.Context, node *ironic.Node, wanted v1alpha1.PowerState, softly bool) reconcile.Outcome {
	p, reached := l.State, wanted == "" || node.Power() == wanted && !node.IsSwitching()
	if l.held == v1alpha1.PowerStopped || l.held != "" && !reached {
		return reconcile.Waiting(v1alpha1.ReasonPowerHeld, "%v", errHeld)
	}
	if reached || p.powerWanted != wanted {
		p.Power, p.powerWanted, p.powerTries = reconcile.Backoff{}, wanted, 0
	}
	pending := reconcile.Waiting(v1alpha1.ReasonPowerChangePending, "changing the power to %s", wanted)
	switch {
	case reached:
		return reconcile.Done()
	case node.IsSwitching() && p.powerTries > 1:
		return pending.KeepCondition()
	case node.IsSwitching():
		return pending
	case p.powerTries > 0 && node.LastError != "":
		pending = reconcile.Blocked(node.BMCReason(), "the power is not %s: %s", wanted, node.Problem())
	}
	if left := p.Power.Left(); left > 0 {
		return pending.RetryAfter(left)
	}
	outcome := l.Call(func() error { return l.Switch(ctx, wanted, softly && p.powerTries == 0) })
	if outcome.IsDone() {
		p.powerTries++
		p.Power.Fail(5*time.Second, 5*time.Minute)
	}
	return outcome.Then(pending)
}

// Retire has the reason to set a host aside saved. Only then does it switch off the agent that a failure leaves running, as that clears Ironic's error.
func (l *Link) Retire(ctx context.Context, node *ironic.Node, doing string, save func(why string) reconcile.Outcome) reconcile.Outcome {
	outcome := save(fmt.Sprintf("%s failed %d times: %s", doing, MostAttempts, cmp.Or(node.Problem(), "Ironic gives no reason")))
	if outcome.IsDone() && node.Power() != v1alpha1.PowerStopped {
		// The BMC may be what is broken.
		_ = l.Switch(ctx, v1alpha1.PowerStopped, false)
	}
	return outcome
}
