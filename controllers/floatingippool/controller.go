// Package floatingippool reconciles OpenStackFloatingIPPools, and answers their IPAddressClaims.
package floatingippool

import (
	"context"

	ipamv1 "sigs.k8s.io/cluster-api/api/ipam/v1beta2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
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
}

// +kubebuilder:rbac:groups=ironstack.cluster.x-k8s.io,resources=openstackfloatingippools,verbs=list;watch;patch
// +kubebuilder:rbac:groups=ironstack.cluster.x-k8s.io,resources=openstackfloatingippools/status,verbs=patch
// +kubebuilder:rbac:groups=ironstack.cluster.x-k8s.io,resources=openstackfloatingippools/finalizers,verbs=update
// +kubebuilder:rbac:groups=ipam.cluster.x-k8s.io,resources=ipaddressclaims,verbs=list;watch;patch
// +kubebuilder:rbac:groups=ipam.cluster.x-k8s.io,resources=ipaddressclaims/status,verbs=patch
// +kubebuilder:rbac:groups=ipam.cluster.x-k8s.io,resources=ipaddressclaims/finalizers,verbs=update
// +kubebuilder:rbac:groups=ipam.cluster.x-k8s.io,resources=ipaddresses,verbs=list;watch;create;patch;delete

// Setup adds the controller to a manager.
func Setup(ctx context.Context, manager ctrl.Manager, shared reconcile.Shared, connector *credentials.Connector) error {
	r := &reconciler{Shared: shared, connector: connector}
	loop := &reconcile.Loop[*v1alpha1.OpenStackFloatingIPPool]{
		Shared:      shared,
		Workers:     workers,
		LateWatches: []source.Source{r.On(&ipamv1.IPAddressClaim{}, poolOf), r.On(&ipamv1.IPAddress{}, poolOf)},
		// Each claim can belong to another Cluster.
		AnyClusterPauses: true,
		Prepare:          store.Prepare,
		BackUp:           store.BackUp,
		Ensure:           r.ensure,
		Finalize:         r.finalize,
		// A claim can come at any time.
		BlocksMove: func(context.Context, *v1alpha1.OpenStackFloatingIPPool) bool { return true },
	}
	return loop.Register(ctx, manager, connector.Changes(&v1alpha1.OpenStackFloatingIPPoolList{}))
}

// poolOf wakes the pool that a claim or an address refers to.
func poolOf(_ context.Context, changed client.Object) []ctrl.Request {
	var pool ipamv1.IPPoolReference
	switch changed := changed.(type) {
	case *ipamv1.IPAddressClaim:
		pool = changed.Spec.PoolRef
	case *ipamv1.IPAddress:
		pool = changed.Spec.PoolRef
	}
	if pool != referenceTo(pool.Name) {
		return nil
	}
	return reconcile.Requests(changed.GetNamespace(), pool.Name)
}

func referenceTo(pool string) ipamv1.IPPoolReference {
	return ipamv1.IPPoolReference{APIGroup: v1alpha1.Group, Kind: v1alpha1.FloatingIPPoolKind, Name: pool}
}
