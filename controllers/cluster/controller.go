// Package cluster reconciles IronstackClusters.
package cluster

import (
	"context"
	"fmt"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util"
	"sigs.k8s.io/cluster-api/util/annotations"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/controllers/credentials"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// ensure checks what the cluster's machines will need. It makes nothing, so there is nothing to finalize.
func (r *reconciler) ensure(ctx context.Context, pass *reconcile.Pass[*v1alpha1.IronstackCluster]) reconcile.Outcome {
	s := &scope{cluster: pass.Object}
	outcome := reconcile.Steps(ctx, s,
		r.findOwner,
		r.surveyOpenStack,
		r.listHostDomains,
		r.checkEndpoint,
	)
	if outcome.IsDone() {
		s.cluster.Status.Initialization.Provisioned = new(true)
	}
	return outcome
}

const workers = 16

type reconciler struct {
	reconcile.Shared
	connector *credentials.Connector
	alarm     reconcile.Alarm
}

type scope struct {
	cluster *v1alpha1.IronstackCluster
	owner   *clusterv1.Cluster
}

// +kubebuilder:rbac:groups=ironstack.cluster.x-k8s.io,resources=ironstackclusters,verbs=get;list;watch
// +kubebuilder:rbac:groups=ironstack.cluster.x-k8s.io,resources=ironstackclusters/status,verbs=patch

// Setup adds the controller to a manager, from the time that Cluster API is installed.
func Setup(manager ctrl.Manager, shared reconcile.Shared, connector *credentials.Connector) {
	r, clusters := &reconciler{Shared: shared, connector: connector}, &v1alpha1.IronstackClusterList{}
	disconnect := func(key client.ObjectKey) { connector.Disconnect(holderOf(key)) }
	shared.ClusterAPI.WhenInstalled(func() error {
		return ctrl.NewControllerManagedBy(manager).
			For(&v1alpha1.IronstackCluster{}, builder.WithPredicates(reconcile.NotOwnReport())).
			Watches(credentials.SecretMetadata(), connector.Users(clusters)).
			WatchesRawSource(shared.ClusterChanges(manager, clusters)).
			WatchesRawSource(&r.alarm).
			WithOptions(controller.Options{MaxConcurrentReconciles: workers}).
			Complete(&reconcile.Loop[*v1alpha1.IronstackCluster]{
				Shared:  shared,
				New:     func() *v1alpha1.IronstackCluster { return &v1alpha1.IronstackCluster{} },
				Ignores: func(cluster *v1alpha1.IronstackCluster) bool { return annotations.IsExternallyManaged(cluster) },
				Ensure:  r.ensure,
				Suspend: disconnect,
				Forget:  disconnect,
			})
	})
}

func holderOf(key client.ObjectKey) openstack.Holder {
	return openstack.Holder{Kind: "IronstackCluster", Namespace: key.Namespace, Name: key.Name}
}

func (r *reconciler) findOwner(ctx context.Context, s *scope) reconcile.Outcome {
	var err error
	if s.owner, err = util.GetOwnerCluster(ctx, r.Client, s.cluster.ObjectMeta); client.IgnoreNotFound(err) != nil {
		return reconcile.Failed(fmt.Errorf("reading the Cluster: %w", err))
	}
	if s.owner == nil {
		return reconcile.Waiting(v1alpha1.ReasonWaitingForCluster, "no Cluster owns this object yet")
	}
	return reconcile.Done()
}

func (r *reconciler) checkEndpoint(_ context.Context, s *scope) reconcile.Outcome {
	if s.cluster.Spec.ControlPlaneEndpoint == nil && !s.owner.Spec.ControlPlaneEndpoint.IsValid() {
		return reconcile.Waiting(v1alpha1.ReasonWaitingForEndpoint, "set spec.controlPlaneEndpoint, here or on Cluster %s", s.owner.Name)
	}
	return reconcile.Done()
}
