// Package openstackserver reconciles OpenStackServers.
package openstackserver

import (
	"context"
	"sync"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/credentials"
	"github.com/ironstack/ironstack/pkg/ipam"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/servers/power"
)

// ensure makes the instance exist and reports what it is doing.
func (r *reconciler) ensure(ctx context.Context, pass *reconcile.Pass[*v1alpha1.OpenStackServer]) reconcile.Outcome {
	s := r.newScope(pass)
	defer s.close()
	outcome := s.unknownIfUnobserved(reconcile.Steps(ctx, s,
		r.holdAddresses,
		r.connect,
		r.permitAdoption,
		r.adopt,
		r.recoverInstance,
		r.create,
		r.observe,
		r.readFault,
		r.deleteLateResources,
		r.retryPlacement,
		r.reboot,
		r.noteHold,
		r.confirmOff,
		r.ensurePower,
		r.checkSecurityGroups,
		r.assess,
		r.checkPorts,
		r.ensureFloatingIP,
		r.requireSecurityGroups,
	))
	power.Report(s.server, outcome, s.confirmedOff)
	return outcome
}

// finalize removes what the server made, and needs nothing for that but the credentials.
func (r *reconciler) finalize(ctx context.Context, pass *reconcile.Pass[*v1alpha1.OpenStackServer]) reconcile.Outcome {
	s := r.newScope(pass)
	defer s.close()
	if leavesAtOnce(s) {
		return r.returnAddresses(ctx, s)
	}
	return reconcile.Steps(ctx, s,
		r.connect,
		r.permitAdoption,
		r.awaitReplies,
		r.recoverInstance,
		r.observe,
		r.release,
		r.returnAddresses,
	).WithAbandonHint()
}

const (
	// workers leaves a namespace room for its other clouds while several hang.
	workers = 32

	userDataIndex = "userDataRef.name"
	instanceIndex = "instanceID"
)

type reconciler struct {
	reconcile.Shared
	connector *credentials.Connector
	addresses *ipam.Claims

	mu sync.Mutex
	// adopters holds each adoption for as long as its server exists, because the cache may not show it yet.
	adopters map[adoption]client.ObjectKey
}

// +kubebuilder:rbac:groups=ironstack.cluster.x-k8s.io,resources=openstackservers,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=ironstack.cluster.x-k8s.io,resources=openstackservers/status,verbs=patch

// Setup adds the controller to a manager.
func Setup(ctx context.Context, manager ctrl.Manager, shared reconcile.Shared, connector *credentials.Connector) error {
	r := &reconciler{
		Shared: shared, connector: connector, adopters: map[adoption]client.ObjectKey{},
		addresses: ipam.NewClaims(shared, &v1alpha1.OpenStackServer{}),
	}
	loop := &reconcile.Loop[*v1alpha1.OpenStackServer]{
		Shared:     shared,
		Workers:    workers,
		Indexes:    map[string]func(*v1alpha1.OpenStackServer) []string{userDataIndex: awaitedUserData, instanceIndex: heldInstance},
		Prepare:    identify,
		BackUp:     backUp,
		Ensure:     r.ensure,
		Finalize:   r.finalize,
		BlocksMove: isBusy,
		Forget:     r.forgetAdoptions,
		// Or a short pause would end the attempt, whose volumes may have taken long to fill.
		KeepsStateOverPause: true,
	}
	servers := &v1alpha1.OpenStackServerList{}
	return loop.Register(ctx, manager,
		connector.Changes(servers), r.On(credentials.SecretMetadata(), r.Referrers(servers, userDataIndex)), r.addresses)
}

func awaitedUserData(server *v1alpha1.OpenStackServer) []string {
	if server.Spec.UserDataRef == nil {
		return nil
	}
	return []string{string(server.Spec.UserDataRef.Name)}
}

func heldInstance(server *v1alpha1.OpenStackServer) []string {
	if record := store.Read(server); record.InstanceID != "" {
		return []string{record.InstanceID}
	}
	return nil
}
