// Package baremetalserver reconciles BareMetalServers: each claims a host, deploys it, and hands it back.
package baremetalserver

import (
	"context"
	"sync"

	"k8s.io/utils/keymutex"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/baremetal"
	"github.com/ironstack/ironstack/pkg/credentials"
	"github.com/ironstack/ironstack/pkg/ipam"
	"github.com/ironstack/ironstack/pkg/ironic"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/servers/power"
)

// ensure gives the server a host that runs its image, and reports what that is doing.
func (r *reconciler) ensure(ctx context.Context, pass *reconcile.Pass[*v1alpha1.BareMetalServer]) reconcile.Outcome {
	s := newScope(pass)
	defer s.close()
	outcome := s.unknownIfUnobserved(reconcile.Steps(ctx, s,
		r.findHost,
		r.claim,
		r.noteDeployment,
		r.leaseAddresses,
		r.observe,
		r.deploy,
		r.reboot,
		r.noteHold,
		r.ensurePower,
	))
	power.Report(s.server, outcome, s.confirmedOff)
	return outcome
}

// finalize hands the host back, and needs neither the image nor the user data.
func (r *reconciler) finalize(ctx context.Context, pass *reconcile.Pass[*v1alpha1.BareMetalServer]) reconcile.Outcome {
	s := newScope(pass)
	defer s.close()
	return reconcile.Steps(ctx, s,
		r.findHost,
		r.release,
		r.returnAddresses,
	).WithAbandonHint()
}

const (
	kind    = "BareMetalServer"
	workers = 32

	userDataIndex = "userDataRef.name"
	// waitingIndex finds, by the namespace of the hosts, the servers that have none.
	waitingIndex = "waiting"
	// guestIndex finds, by their namespace, the servers that wait for a host of another.
	guestIndex = "guest"
)

type reconciler struct {
	reconcile.Shared
	linker    baremetal.Linker
	addresses *ipam.Claims

	choosing sync.Mutex
	// chosen holds the version of each host that a server has picked, so that the others need not lose a race for it.
	chosen map[client.ObjectKey]pick
	// guestLocks has one for each guest namespace that is about to take a host out of service.
	guestLocks keymutex.KeyMutex
}

// pick is the version of a host, and the namespace of the server that has picked it.
type pick struct{ version, namespace string }

// +kubebuilder:rbac:groups=ironstack.cluster.x-k8s.io,resources=baremetalservers,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=ironstack.cluster.x-k8s.io,resources=baremetalservers/status,verbs=patch

// Setup adds the controller to a manager, after that of the hosts.
func Setup(ctx context.Context, manager ctrl.Manager, shared reconcile.Shared, watchers *ironic.Watchers) error {
	r := &reconciler{
		Shared: shared, linker: baremetal.Linker{Cache: shared.Client, Watchers: watchers}, chosen: map[client.ObjectKey]pick{},
		guestLocks: keymutex.NewHashed(1024), addresses: ipam.NewClaims(shared, &v1alpha1.BareMetalServer{}),
	}
	loop := &reconcile.Loop[*v1alpha1.BareMetalServer]{
		Shared:     shared,
		Workers:    workers,
		Indexes:    indexes,
		Prepare:    identify,
		BackUp:     backUp,
		Ensure:     r.ensure,
		Finalize:   r.finalize,
		BlocksMove: isBusy,
	}
	servers := &v1alpha1.BareMetalServerList{}
	return loop.Register(ctx, manager,
		r.hostChanges(),
		r.On(credentials.SecretMetadata(), r.Referrers(servers, userDataIndex)),
		r.OnNamespaceLabels(r.Indexed(servers, guestIndex, client.Object.GetName)),
		r.addresses)
}
