package openstackserver

import (
	"context"
	"net/netip"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/credentials"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/retry"
	"github.com/ironstack/ironstack/pkg/servers/power"
)

// scope is what one pass knows of a server.
type scope struct {
	*reconcile.Pass[*v1alpha1.OpenStackServer]
	server *v1alpha1.OpenStackServer
	record v1alpha1.OpenStackServerRecord

	attempt *attemptState
	cleanup *cleanupState

	connection *credentials.Connection
	session    *openstack.Session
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
	s := &scope{
		Pass: pass, server: server, record: store.Read(server),
		connection: r.connector.ConnectionOf(pass.Memory, server),
		attempt:    reconcile.State[attemptState](pass.Memory), cleanup: reconcile.State[cleanupState](pass.Memory),
	}
	s.inheritAttempt()
	return s
}

func (s *scope) close() {
	s.connection.ReleaseSlot()
	if s.session != nil {
		subscription := reconcile.State[openstack.Subscription](s.Memory)
		subscription.InstancePending, subscription.VolumesPending = s.instancePending, s.volumesPending
		s.watch()
	}
}

func (s *scope) watch() {
	subscription := reconcile.State[openstack.Subscription](s.Memory)
	subscription.Owner, subscription.InstanceID = s.record.Mark, s.record.InstanceID
	s.session.Watch(s.connection.Holder, *subscription)
}

// mark is what the resources of the current attempt carry.
func (s *scope) mark() openstack.Mark {
	return openstack.Mark{Owner: s.record.Mark, Attempt: s.record.Attempt}
}

// connect finds the session for the project that the server's resources are in.
func (r *reconciler) connect(ctx context.Context, s *scope) (outcome reconcile.Outcome) {
	recorded := openstack.ProjectScope{ProjectID: s.record.ProjectID, Region: s.record.Region}
	s.session, outcome = s.connection.Open(ctx, s.server.Spec.IdentityRef, recorded, s.Wake)
	if outcome.Reason() == v1alpha1.ReasonConnecting && s.record.InstanceID != "" && reconcile.Ready(s.server) != nil {
		// A restart or a new credential is no news about the instance.
		return outcome.KeepCondition()
	}
	if outcome.IsDone() {
		s.watch()
	}
	return outcome
}

// enter comes before calls to the cloud. It holds the pass back while a failure is fresh or the cloud's slots are taken.
func (s *scope) enter() reconcile.Outcome {
	if outcome, closed := s.Gate(cloudCalls).Wait(); closed {
		return outcome
	}
	return s.takeSlot()
}

func (s *scope) takeSlot() reconcile.Outcome { return s.connection.TakeSlot(power.IsAwaited(s.server)) }

// fail reports an error of the cloud, and starts a backoff.
func (s *scope) fail(err error) reconcile.Outcome { return retry.OnError(s.Gate(cloudCalls), err) }

// unknownIfUnobserved keeps a failure on the way to an instance from counting as a failure of the instance,
// which a MachineHealthCheck might answer by replacing it.
func (s *scope) unknownIfUnobserved(outcome reconcile.Outcome) reconcile.Outcome {
	if s.record.InstanceID == "" || s.instance != nil || outcome.KeepsCondition() {
		return outcome
	}
	s.server.Status.Power = v1alpha1.PowerUnknown
	return outcome.AsUnknown()
}
