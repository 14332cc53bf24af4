package baremetalserver

import (
	"cmp"
	"context"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/servers/power"
)

// reboot answers the annotation reboot.
func (r *reconciler) reboot(ctx context.Context, s *scope) reconcile.Outcome {
	var sent reconcile.Outcome
	backend := power.Backend{
		Busy: s.node.IsSwitching(), Starting: s.node.IsStarting(),
		Admit: func() bool {
			sent = s.link.AwaitPower()
			return sent.IsDone()
		},
		Send: func() (err error) {
			// The node is not known again before the next listing.
			sent = s.link.Call(func() error {
				err = s.link.Cycle(ctx, s.node.Power())
				return err
			}).Then(reconcile.Waiting(v1alpha1.ReasonPowerChangePending, "power-cycling host %s", s.host.Name))
			return err
		},
	}
	if s.node.LastError != "" || s.node.Power() != v1alpha1.PowerRunning {
		backend.Failure = cmp.Or(s.node.Problem(), "the host is not on")
	}
	outcome := power.Reboot(ctx, s.Pass, backend)
	return outcome.Then(sent)
}

func (r *reconciler) noteHold(ctx context.Context, s *scope) reconcile.Outcome {
	return power.NoteHold(ctx, s.Pass, s.node.Power() != v1alpha1.PowerRunning || s.node.IsSwitching())
}

// ensurePower applies a hold, or else spec.power. A server that was asked to stop, and has, is ready.
func (r *reconciler) ensurePower(ctx context.Context, s *scope) reconcile.Outcome {
	if token := power.Hold(s.server); token != "" {
		outcome := s.link.ConfirmOff(ctx, s.node, token, s.server.Status.HeldOff == token)
		s.confirmedOff = outcome.IsDone()
		return outcome.Then(power.HeldOff())
	}
	wanted := power.Wanted(s.server)
	if outcome := s.link.EnsurePower(ctx, s.node, wanted, true); !outcome.IsDone() || wanted != "" {
		return outcome
	}
	switch s.node.Power() {
	case v1alpha1.PowerStopped:
		return reconcile.Blocked(v1alpha1.ReasonInstanceStopped, "host %s is off: set spec.power to Running to start it", s.host.Name)
	case v1alpha1.PowerUnknown:
		return s.mirrorHost(v1alpha1.ReasonBMCError, "its BMC does not tell the power").AsUnknown()
	}
	return reconcile.Done()
}
