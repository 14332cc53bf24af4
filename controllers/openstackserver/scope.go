package openstackserver

import (
	"context"
	"net/netip"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/credentials"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/servers/power"
)

// scope is what one pass knows of a server.
type scope struct {
	*reconcile.Pass[*v1alpha1.OpenStackServer]
	server *v1alpha1.OpenStackServer
	holder openstack.ObjectRef
	record v1alpha1.OpenStackServerRecord
	ledger *ledger

	// wake asks for another pass.
	wake func()

	session *openstack.Session
	// leave gives back the cloud's slot, if the pass has taken one.
	leave func()
	// instance is the recorded instance, once it has been observed.
	instance *openstack.Instance
	plan     *openstack.Plan
	boot     openstack.Boot
	// leased are the fixed addresses that pools have given.
	leased []netip.Addr

	instancePending, volumesPending bool
	// confirmedOff says that the instance is off for the hold that stands.
	confirmedOff bool
	// portsStay says that a deletion leaves ports in the cloud, with their addresses.
	portsStay bool
}

func (r *reconciler) newScope(pass *reconcile.Pass[*v1alpha1.OpenStackServer]) *scope {
	server := pass.Object
	record := store.Read(server)
	return &scope{
		Pass: pass, server: server, record: record, wake: r.trigger.For(server),
		holder: holderOf(client.ObjectKeyFromObject(server)), ledger: r.ledgerOf(server, record.Attempt),
	}
}

func (s *scope) close() {
	if s.leave != nil {
		s.leave()
	}
	if s.session != nil {
		s.ledger.interest.InstancePending, s.ledger.interest.VolumesPending = s.instancePending, s.volumesPending
		s.watch()
	}
}

func (s *scope) watch() {
	s.ledger.interest.Owner, s.ledger.interest.InstanceID = s.record.Mark, s.record.InstanceID
	s.session.Watch(s.holder, s.ledger.interest)
}

// mark is what the resources of the current attempt carry.
func (s *scope) mark() openstack.Mark {
	return openstack.Mark{Owner: s.record.Mark, Attempt: s.record.Attempt}
}

// connect finds the session, and makes sure that it leads to where the server's resources are:
// anywhere else they would all seem to be gone.
func (r *reconciler) connect(ctx context.Context, s *scope) reconcile.Outcome {
	session, outcome := r.connector.Connect(ctx, s.holder, s.server.Spec.IdentityRef, s.wake)
	if outcome.Reason() == v1alpha1.ReasonConnecting && s.record.InstanceID != "" && reconcile.Ready(s.server) != nil {
		// A restart or a new credential is no news about the instance.
		return outcome.KeepCondition()
	}
	if !outcome.IsDone() {
		return outcome
	}
	if outcome := credentials.CheckProjectScope(session, openstack.ProjectScope{ProjectID: s.record.ProjectID, Region: s.record.Region}, "the server's"); !outcome.IsDone() {
		return outcome
	}
	s.session = session
	s.ledger.renew(s.server.Generation, session)
	s.watch()
	return reconcile.Done()
}

// enter comes before calls to the cloud. It holds the pass back while a failure is fresh or the cloud's slots are taken.
func (s *scope) enter() reconcile.Outcome {
	if left := s.ledger.retry.Left(); left > 0 {
		return s.ledger.failure.RetryAfter(left)
	}
	if !s.takeSlot() {
		return queued()
	}
	return reconcile.Done()
}

func queued() reconcile.Outcome {
	return reconcile.Waiting(v1alpha1.ReasonQueued, "waiting for other servers' requests to this cloud").RetryAfter(credentials.QueueRecheckInterval)
}

func (s *scope) takeSlot() (taken bool) {
	switch {
	case s.leave != nil:
	case power.IsAwaited(s.server):
		s.leave, _ = s.session.EnterFirst(s.holder)
	default:
		s.leave, _ = s.session.Enter(s.holder)
	}
	return s.leave != nil
}

// fail reports an error of the cloud, and starts a back-off.
func (s *scope) fail(err error) reconcile.Outcome {
	failure := credentials.Explain(err)
	s.ledger.failure = failure
	return failure.RetryAfter(s.ledger.retry.Fail(credentials.Pause(failure)))
}

// unknownIfUnobserved keeps trouble on the way to an instance from counting as trouble of the instance,
// which a MachineHealthCheck might answer by replacing it.
func (s *scope) unknownIfUnobserved(outcome reconcile.Outcome) reconcile.Outcome {
	if s.record.InstanceID == "" || s.instance != nil || outcome.KeepsCondition() {
		return outcome
	}
	s.server.Status.Power = v1alpha1.PowerUnknown
	return outcome.AsUnknown()
}
