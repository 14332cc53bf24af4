// Package baremetalhost reconciles BareMetalHosts. It brings each host's node in Ironic to where the host's record says it is,
// so a lost database is an ordinary start. Deploying is left to the server that has the claim.
package baremetalhost

import (
	"context"
	"sync"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/baremetal"
	"github.com/ironstack/ironstack/pkg/credentials"
	"github.com/ironstack/ironstack/pkg/ironic"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// ensure enrols the host and takes the next step that its record calls for.
func (r *reconciler) ensure(ctx context.Context, pass *reconcile.Pass[*v1alpha1.BareMetalHost]) reconcile.Outcome {
	s := r.newScope(pass)
	defer s.close()
	return r.reconcileHost(ctx, s)
}

func (r *reconciler) reconcileHost(ctx context.Context, s *scope) (outcome reconcile.Outcome) {
	defer func() { s.answerHold(outcome) }()
	if s.host.Spec.Detached {
		return reconcile.Steps(ctx, s, r.applyRestraints, r.readConsent, r.withdraw, reportDetached)
	}
	return reconcile.Steps(ctx, s,
		r.applyRestraints,
		r.findServer,
		r.connect,
		r.observe,
		r.readConsent,
		r.accept,
		r.readLogin,
		r.enrol,
		r.confirmBMC,
		r.applyHold,
		r.checkNode,
		r.advance,
		r.pinRoot,
		r.ensurePower,
		r.assess,
		r.endReservation,
	)
}

// finalize takes the node out of Ironic and leaves the machine as it is. Until its server is gone, the host goes on working.
func (r *reconciler) finalize(ctx context.Context, pass *reconcile.Pass[*v1alpha1.BareMetalHost]) reconcile.Outcome {
	s := r.newScope(pass)
	defer s.close()
	if reconcile.AnnotationIsTrue(s.host, v1alpha1.AbandonAnnotation) {
		s.Warningf("Abandoned", "Left in Ironic %s: the node %s, if it is there", baremetal.IronicOf(s.host), ironic.NodeID(s.record.Mark))
		return reconcile.Done()
	}
	if outcome := r.findServer(ctx, s); !outcome.IsDone() {
		return outcome
	}
	if claim := s.record.Claim; claim != "" && !s.serverMissing {
		return r.reconcileHost(ctx, s).
			Then(reconcile.Blocked(v1alpha1.ReasonInUse, "BareMetalServer %s has this host: delete it first", claim)).WithAbandonHint()
	}
	return r.withdraw(ctx, s).WithAbandonHint()
}

// workers leaves room for the others while one Ironic is slow.
const workers = 32

type reconciler struct {
	reconcile.Shared
	connector *credentials.Connector
	linker    baremetal.Linker

	// accepting makes the search for a duplicate and the entry in accepted one step.
	accepting sync.Mutex
	// accepted holds each host's latest identity, which the cache may not show yet.
	accepted map[client.ObjectKey]identity
}

// +kubebuilder:rbac:groups=ironstack.cluster.x-k8s.io,resources=baremetalhosts,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=ironstack.cluster.x-k8s.io,resources=baremetalhosts/status,verbs=patch
// +kubebuilder:rbac:groups="",resources=namespaces,verbs=list;watch

// Setup adds the controller to a manager.
func Setup(
	ctx context.Context, manager ctrl.Manager, shared reconcile.Shared, connector *credentials.Connector, watchers *ironic.Watchers,
) error {
	r := &reconciler{
		Shared: shared, connector: connector, linker: baremetal.Linker{Cache: shared.Client, Watchers: watchers},
		accepted: map[client.ObjectKey]identity{},
	}
	loop := &reconcile.Loop[*v1alpha1.BareMetalHost]{
		Shared:     shared,
		Workers:    workers,
		Indexes:    indexes,
		Prepare:    identify,
		BackUp:     baremetal.Store.BackUp,
		Ensure:     r.ensure,
		Finalize:   r.finalize,
		BlocksMove: func(_ context.Context, host *v1alpha1.BareMetalHost) bool { return baremetal.IsBusy(host) },
		Forget:     r.disown,
	}
	hosts := &v1alpha1.BareMetalHostList{}
	return loop.Register(ctx, manager,
		connector.Changes(hosts),
		r.On(&v1alpha1.Ironic{}, r.Indexed(hosts, baremetal.IronicIndex, reconcile.KeyOf), reconcile.SpecChanged),
		r.On(&v1alpha1.BareMetalServer{}, r.Indexed(hosts, baremetal.ClaimIndex, reconcile.KeyOf), predicate.AnnotationChangedPredicate{}),
		r.OnNamespaceLabels(r.Indexed(hosts, guestIndex, client.Object.GetName)),
		r.On(&v1alpha1.BareMetalHost{},
			r.Indexed(hosts, identityIndex, func(client.Object) string { return unaccepted }), baremetal.Departs()))
}
