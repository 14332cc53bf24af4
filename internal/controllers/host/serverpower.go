package host

import (
	"context"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/internal/ironic"
	"github.com/ironstack/ironstack/internal/reconcile"
)

// AwaitPower holds a server's request back while a fence has the host, or the failure of the last is fresh.
func (l *Link) AwaitPower() reconcile.Outcome {
	if l.held != "" {
		return reconcile.Waiting(v1alpha1.ReasonPowerHeld, "%v", errHeld)
	}
	return l.Hold()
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
	p, seen := l.pacing, *node
	if p.offToken != token {
		p.offToken, p.power, p.powerTries = token, reconcile.Backoff{}, 0
	}
	if !confirmed && (p.powerTries == 0 || node.LastError != "") {
		seen.PowerState = ""
	}
	return l.EnsurePower(ctx, &seen, v1alpha1.PowerStopped, false)
}
