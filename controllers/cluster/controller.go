// Package cluster reconciles IronstackClusters.
package cluster

import (
	"context"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/annotations"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/controlplane"
	"github.com/ironstack/ironstack/pkg/credentials"
	"github.com/ironstack/ironstack/pkg/ipam"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// ensure makes what the cluster's machines need. A failure with one part holds up only what depends on that part.
func (r *reconciler) ensure(ctx context.Context, pass *reconcile.Pass[*v1alpha1.IronstackCluster]) reconcile.Outcome {
	s := r.newScope(pass)
	defer s.close()
	outcome := reconcile.Steps(ctx, s, r.findOwner, checkConnection, r.listMachines, r.noteKeptFloatingIPs, r.connect, r.startOver)
	if outcome.IsDone() {
		for _, part := range []step{
			r.reconcileNetwork,
			r.reconcileBastion,
			r.reconcileServerGroups,
			r.reconcileEndpoint,
			r.reconcileMembers,
			r.reconcileCloudProvider,
		} {
			outcome = gravestFirst(outcome, part(ctx, s))
		}
	}
	return s.conclude(outcome).Then(s.reportPortSecurity())
}

// finalize removes what the cluster made, and needs nothing for that but the credentials.
func (r *reconciler) finalize(ctx context.Context, pass *reconcile.Pass[*v1alpha1.IronstackCluster]) reconcile.Outcome {
	s := r.newScope(pass)
	defer s.close()
	switch {
	case annotations.IsExternallyManaged(s.cluster):
		return reconcile.Done()
	case reconcile.AnnotationIsTrue(s.cluster, v1alpha1.AbandonAnnotation):
		return r.abandon(ctx, s)
	}
	return reconcile.Steps(ctx, s, r.listMachines, r.noteKeptFloatingIPs, r.awaitMachines, r.deleteServiceLoadBalancers, r.tearDown).
		WithAbandonHint()
}

const (
	kind    = "IronstackCluster"
	workers = 16
)

type step = func(context.Context, *scope) reconcile.Outcome

type reconciler struct {
	reconcile.Shared
	connector  *credentials.Connector
	claims     *ipam.Claims
	keepalived *controlplane.VIPReconciler
	trigger    reconcile.Trigger
}

// +kubebuilder:rbac:groups=ironstack.cluster.x-k8s.io,resources=ironstackclusters,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=ironstack.cluster.x-k8s.io,resources=ironstackclusters/status,verbs=patch

// Setup adds the controller to a manager, from the time that Cluster API is installed.
func Setup(manager ctrl.Manager, shared reconcile.Shared, connector *credentials.Connector, keepalived *controlplane.VIPReconciler) {
	r := &reconciler{
		Shared: shared, connector: connector, keepalived: keepalived,
		claims: ipam.NewClaims(manager, shared, &v1alpha1.IronstackCluster{}),
	}
	clusters := &v1alpha1.IronstackClusterList{}
	itsCluster := handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, member client.Object) []ctrl.Request {
		return r.MembersOf(ctx, clusters, member.GetNamespace(), reconcile.ClusterName(member))
	})
	shared.ClusterAPI.WhenInstalled(func() error {
		built := ctrl.NewControllerManagedBy(manager).
			For(&v1alpha1.IronstackCluster{}, builder.WithPredicates(reconcile.NotOwnReport())).
			Watches(credentials.SecretMetadata(), connector.Users(clusters)).
			Watches(&clusterv1.Cluster{}, handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, owner client.Object) []ctrl.Request {
				return r.MembersOf(ctx, clusters, owner.GetNamespace(), owner.GetName())
			}), builder.WithPredicates(connectionNews())).
			Watches(&clusterv1.Machine{}, itsCluster, builder.WithPredicates(machineNews())).
			Watches(&v1alpha1.IronstackMachine{}, itsCluster, builder.WithPredicates(machineNews())).
			Watches(&v1alpha1.OpenStackServer{}, handler.EnqueueRequestsFromMapFunc(clusterOfBastion)).
			WatchesRawSource(shared.ClusterChanges(manager, clusters)).
			WatchesRawSource(resourceSetChanges(manager)).
			WatchesRawSource(r.claims).
			WatchesRawSource(&r.trigger).
			WithOptions(reconcile.Workers(workers))
		for _, source := range keepalived.Sources(manager) {
			built.WatchesRawSource(source)
		}
		return built.Complete(&reconcile.Loop[*v1alpha1.IronstackCluster]{
			Shared: shared,
			// One that is handed over to another manager keeps what it has, and loses only our finalizer when it goes.
			Ignores: func(cluster *v1alpha1.IronstackCluster) bool {
				return annotations.IsExternallyManaged(cluster) && cluster.DeletionTimestamp.IsZero()
			},
			Prepare:    store.Prepare,
			BackUp:     backUp,
			StaysReady: r.wasProvisioned,
			Ensure:     r.ensure,
			Finalize:   r.finalize,
		})
	})
}
