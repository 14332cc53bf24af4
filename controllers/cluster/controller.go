// Package cluster reconciles IronstackClusters.
package cluster

import (
	"context"

	addonsv1 "sigs.k8s.io/cluster-api/api/addons/v1beta2"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/annotations"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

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
}

// +kubebuilder:rbac:groups=ironstack.cluster.x-k8s.io,resources=ironstackclusters,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=ironstack.cluster.x-k8s.io,resources=ironstackclusters/status,verbs=patch

// Setup adds the controller to a manager. It needs Cluster API's kinds.
func Setup(
	ctx context.Context, manager ctrl.Manager, shared reconcile.Shared, connector *credentials.Connector,
	keepalived *controlplane.VIPReconciler,
) error {
	r := &reconciler{
		Shared: shared, connector: connector, keepalived: keepalived, claims: ipam.NewClaims(shared, &v1alpha1.IronstackCluster{}),
	}
	loop := &reconcile.Loop[*v1alpha1.IronstackCluster]{
		Shared:  shared,
		Workers: workers,
		// One that is handed over to another manager keeps what it has, and loses only our finalizer when it goes.
		Ignores: func(cluster *v1alpha1.IronstackCluster) bool {
			return annotations.IsExternallyManaged(cluster) && cluster.DeletionTimestamp.IsZero()
		},
		Prepare:    store.Prepare,
		BackUp:     backUp,
		StaysReady: r.wasProvisioned,
		Ensure:     r.ensure,
		Finalize:   r.finalize,
	}
	clusters := &v1alpha1.IronstackClusterList{}
	itsCluster := r.Members(clusters, reconcile.ClusterName)
	return loop.Register(ctx, manager, append(keepalived.Watches(),
		connector.Changes(clusters),
		r.On(&clusterv1.Cluster{}, r.Members(clusters, client.Object.GetName), connectionNews()),
		r.On(&clusterv1.Machine{}, itsCluster, machineNews()),
		r.On(&v1alpha1.IronstackMachine{}, itsCluster, machineNews()),
		r.On(&v1alpha1.OpenStackServer{}, clusterOfBastion),
		r.OnOwned(&addonsv1.ClusterResourceSet{}, &v1alpha1.IronstackCluster{}),
		r.claims)...)
}
