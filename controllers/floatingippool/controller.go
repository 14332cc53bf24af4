// Package floatingippool reconciles OpenStackFloatingIPPools, and answers their IPAddressClaims.
package floatingippool

import (
	"context"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	ipamv1 "sigs.k8s.io/cluster-api/api/ipam/v1beta2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/credentials"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// ensure gives each claim an address. What needs no cloud comes first, so that an outage holds up no deletion.
func (r *reconciler) ensure(ctx context.Context, pass *reconcile.Pass[*v1alpha1.OpenStackFloatingIPPool]) reconcile.Outcome {
	s := r.newScope(pass)
	defer s.connection.ReleaseSlot()
	outcome := reconcile.Steps(ctx, s,
		r.readClaims,
		r.confirm,
		r.release,
		r.connect,
		r.survey,
		r.sweepAndServe,
		r.assess,
	)
	s.reportInventory()
	return r.tellWaiting(ctx, s, outcome).Then(outcome)
}

// finalize waits for the claims to go, and then deletes what the pool has allocated.
func (r *reconciler) finalize(ctx context.Context, pass *reconcile.Pass[*v1alpha1.OpenStackFloatingIPPool]) reconcile.Outcome {
	s := r.newScope(pass)
	defer s.connection.ReleaseSlot()
	return reconcile.Steps(ctx, s,
		r.readClaims,
		r.confirm,
		r.release,
		r.dismissWaiting,
		r.dissolve,
	).WithAbandonHint()
}

const workers = 16

type reconciler struct {
	reconcile.Shared
	connector *credentials.Connector
	trigger   reconcile.Trigger
	// claimWatches start with the first pool, because the manager works without Cluster API.
	claimWatches reconcile.LateWatches
}

// +kubebuilder:rbac:groups=ironstack.cluster.x-k8s.io,resources=openstackfloatingippools,verbs=list;watch;patch
// +kubebuilder:rbac:groups=ironstack.cluster.x-k8s.io,resources=openstackfloatingippools/status,verbs=patch
// +kubebuilder:rbac:groups=ironstack.cluster.x-k8s.io,resources=openstackfloatingippools/finalizers,verbs=update
// +kubebuilder:rbac:groups=ipam.cluster.x-k8s.io,resources=ipaddressclaims,verbs=list;watch;patch
// +kubebuilder:rbac:groups=ipam.cluster.x-k8s.io,resources=ipaddressclaims/status,verbs=patch
// +kubebuilder:rbac:groups=ipam.cluster.x-k8s.io,resources=ipaddressclaims/finalizers,verbs=update
// +kubebuilder:rbac:groups=ipam.cluster.x-k8s.io,resources=ipaddresses,verbs=list;watch;create;patch;delete

// Setup adds the controller to a manager.
func Setup(manager ctrl.Manager, shared reconcile.Shared, connector *credentials.Connector) (err error) {
	r := &reconciler{Shared: shared, connector: connector}
	pools := &v1alpha1.OpenStackFloatingIPPoolList{}
	r.claimWatches.Sources = []source.Source{
		changesOf(manager, &ipamv1.IPAddressClaim{},
			func(claim *ipamv1.IPAddressClaim) ipamv1.IPPoolReference { return claim.Spec.PoolRef }),
		changesOf(manager, &ipamv1.IPAddress{}, func(address *ipamv1.IPAddress) ipamv1.IPPoolReference { return address.Spec.PoolRef }),
	}
	r.claimWatches.Controller, err = ctrl.NewControllerManagedBy(manager).
		For(&v1alpha1.OpenStackFloatingIPPool{}, builder.WithPredicates(reconcile.NotOwnReport())).
		Watches(credentials.SecretMetadata(), connector.Users(pools)).
		WatchesRawSource(&r.trigger).
		WithOptions(reconcile.Workers(workers)).
		Build(&reconcile.Loop[*v1alpha1.OpenStackFloatingIPPool]{
			Shared:   shared,
			Prepare:  store.Prepare,
			BackUp:   store.BackUp,
			Ensure:   r.ensure,
			Finalize: r.finalize,
			// A claim can come at any time.
			BlocksMove: func(context.Context, *v1alpha1.OpenStackFloatingIPPool) bool { return true },
		})
	if err != nil {
		return err
	}
	// Any Cluster of its namespace can pause one of a pool's claims.
	shared.ClusterAPI.WhenInstalled(func() error {
		return r.claimWatches.Controller.Watch(source.Kind(manager.GetCache(), &clusterv1.Cluster{},
			handler.TypedEnqueueRequestsFromMapFunc(func(ctx context.Context, cluster *clusterv1.Cluster) []ctrl.Request {
				return r.Matching(ctx, pools, client.InNamespace(cluster.Namespace))
			}), predicate.TypedGenerationChangedPredicate[*clusterv1.Cluster]{}))
	})
	return nil
}

// changesOf wakes the pool that an object refers to.
func changesOf[T client.Object](manager ctrl.Manager, kind T, poolOf func(T) ipamv1.IPPoolReference) source.Source {
	return source.Kind(manager.GetCache(), kind, handler.TypedEnqueueRequestsFromMapFunc(func(_ context.Context, changed T) []ctrl.Request {
		pool := poolOf(changed)
		if pool != referenceTo(pool.Name) {
			return nil
		}
		return []ctrl.Request{{NamespacedName: client.ObjectKey{Namespace: changed.GetNamespace(), Name: pool.Name}}}
	}))
}

func referenceTo(pool string) ipamv1.IPPoolReference {
	return ipamv1.IPPoolReference{APIGroup: v1alpha1.Group, Kind: v1alpha1.FloatingIPPoolKind, Name: pool}
}
