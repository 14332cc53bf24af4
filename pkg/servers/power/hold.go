package power

import (
	"context"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/record"
)

// Hold returns the token with which a server is held off, if it is.
func Hold(server v1alpha1.Server) string { return server.GetAnnotations()[v1alpha1.HoldOffAnnotation] }

// Wanted returns the power to bring a server to, if any.
func Wanted(server v1alpha1.Server) v1alpha1.PowerState {
	switch {
	case Hold(server) != "":
		return v1alpha1.PowerStopped
	case server.GetWantedPower() == "" && wasHeld(server):
		return v1alpha1.PowerRunning
	}
	return server.GetWantedPower()
}

func wasHeld(server v1alpha1.Server) bool {
	return server.GetAnnotations()[v1alpha1.WasHeldAnnotation] != ""
}

// NoteHold saves that a hold has begun, before anything is powered off, so that its end starts the server whenever that comes.
// offOrChanging says that the server may still need that start.
func NoteHold[T Server](ctx context.Context, pass *reconcile.Pass[T], offOrChanging bool) reconcile.Outcome {
	server := pass.Object
	held := Hold(server) != "" || wasHeld(server) && offOrChanging && server.GetWantedPower() != v1alpha1.PowerStopped
	if held == wasHeld(server) {
		return reconcile.Done()
	}
	return pass.SaveAnnotations(ctx, map[string]string{v1alpha1.WasHeldAnnotation: record.FormatFlag(held)})
}

// HeldOff is the readiness of a server that is confirmed off for its hold.
func HeldOff() reconcile.Outcome {
	return reconcile.Waiting(v1alpha1.ReasonHeldOff,
		"the server is kept off until the annotation %s is removed", v1alpha1.HoldOffAnnotation)
}

// IsAwaited reports whether a server has a hold, or a request for a reboot that it has not begun on.
// A remediation may be waiting for either.
func IsAwaited(server v1alpha1.Server) bool {
	noted := server.GetAnnotations()
	asked := noted[v1alpha1.RebootAnnotation]
	return Hold(server) != "" || asked != "" && asked != noted[v1alpha1.RebootTokenAnnotation]
}
