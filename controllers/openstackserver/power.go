package openstackserver

import (
	"cmp"
	"context"
	"fmt"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/retry"
	"github.com/ironstack/ironstack/pkg/servers/power"
)

// reboot answers the annotation reboot.
func (r *reconciler) reboot(ctx context.Context, s *scope) reconcile.Outcome {
	instance, gate, again := *s.instance, s.Gate(rebooting), reconcile.Done()
	backend := power.Backend{
		Busy: instance.Task != "", Starting: instance.Task == openstack.TaskPoweringOn,
		Admit: func() bool {
			if gate.Left() == 0 && s.takeSlot().IsDone() {
				return true
			}
			again = again.RetryAfter(cmp.Or(gate.Left(), retry.QueueRecheckInterval))
			return false
		},
		Send: func() error {
			send := s.session.RebootInstance
			if instance.Status == openstack.StatusShutoff {
				send = s.session.StartInstance
			}
			err := send(ctx, instance)
			if err != nil {
				again = gate.BackOff(reconcile.Done(), upkeepBackoff)
			} else {
				gate.Reset()
			}
			// Whatever the reply was, the rest of the pass must send nothing more.
			s.instance.Task, s.instancePending = openstack.TaskRebooting, true
			return err
		},
	}
	backend.Refusal = whyNoReboot(instance)
	if !instance.Gone() && !s.owns() {
		backend.Refusal = "instance " + instance.ID + " does not carry this server's mark"
	}
	if powerOf(instance) != v1alpha1.PowerRunning {
		backend.Failure = readiness(instance, "").Message()
	}
	outcome := power.Reboot(ctx, s.Pass, backend)
	return outcome.Then(again)
}

// whyNoReboot refuses the states that Nova does, unless they are on their way to another.
func whyNoReboot(instance openstack.Instance) string {
	switch instance.Status {
	case openstack.StatusActive, openstack.StatusShutoff, "PAUSED", "SUSPENDED":
		return ""
	}
	switch {
	case instance.Gone():
		return "instance " + instance.ID + " was deleted"
	case !instance.Launched:
		return "instance " + instance.ID + " has never run"
	case instance.Status == openstack.StatusError || instance.Task != "":
		return ""
	}
	return fmt.Sprintf("instance %s is in the state %s", instance.ID, instance.Status)
}

func (r *reconciler) noteHold(ctx context.Context, s *scope) reconcile.Outcome {
	return power.NoteHold(ctx, s.Pass, s.instance.Status == openstack.StatusShutoff || s.instance.Task != "")
}

// confirmOff asks Nova before a hold acts or is confirmed, because the last poll may be older than a start or a stop.
func (r *reconciler) confirmOff(ctx context.Context, s *scope) reconcile.Outcome {
	token := power.Hold(s.server)
	if token == "" || s.instance.Task != "" || s.instance.Gone() || !s.owns() {
		return reconcile.Done()
	}
	s.confirmedOff = isOff(*s.instance) && s.server.Status.HeldOff == token
	if s.confirmedOff {
		return reconcile.Done()
	}
	return s.bestEffort(ctx, holdConfirmation, func() error {
		instance, err := s.session.RereadInstance(ctx, s.instance.ID)
		if err == nil {
			s.show(instance)
			s.confirmedOff = isOff(instance)
		}
		return err
	})
}

func isOff(instance openstack.Instance) bool {
	return instance.Status == openstack.StatusShutoff && instance.Task == ""
}

// ensurePower starts or stops the instance if the spec or a hold asks for it. It leaves alone one that is paused, suspended,
// shelved or rescued: someone meant that.
func (r *reconciler) ensurePower(ctx context.Context, s *scope) reconcile.Outcome {
	instance, gate := *s.instance, s.Gate(powerChange)
	var send func(context.Context, openstack.Instance) error
	var verb string
	switch wanted := power.Wanted(s.server); {
	case instance.Task != "" || !s.owns():
		return reconcile.Done()
	case wanted == v1alpha1.PowerRunning && instance.Status == openstack.StatusShutoff:
		send, verb = s.session.StartInstance, "Starting"
	case wanted == v1alpha1.PowerStopped && instance.Status == openstack.StatusActive,
		power.Hold(s.server) != "" && instance.Status == openstack.StatusError && instance.Launched:
		send, verb = s.session.StopInstance, "Stopping"
	default:
		gate.Reset()
		return reconcile.Done()
	}
	if outcome, closed := gate.Wait(); closed {
		return outcome
	}
	if queued := s.takeSlot(); !queued.IsDone() {
		return gate.Last().Then(queued.NonBlocking())
	}
	if err := send(ctx, instance); err != nil {
		return gate.BackOff(reconcile.Blocked(v1alpha1.ReasonPowerChangePending, "%v", err), upkeepBackoff)
	}
	s.instancePending = true
	s.Eventf(verb, "%s instance %s", verb, instance.ID)
	// A request that Nova accepts can still fail on the host, so the backoff goes on until the power has changed.
	return gate.BackOff(reconcile.Done(), upkeepBackoff)
}
