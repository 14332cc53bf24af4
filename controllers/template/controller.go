// Package template reconciles the kinds of template, and tells an autoscaler what a machine template's machines will have.
package template

import (
	"context"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/credentials"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// +kubebuilder:rbac:groups=ironstack.cluster.x-k8s.io,resources=ironstackclustertemplates;ironstackmachinetemplates;instanceharemediationtemplates,verbs=list;watch
// +kubebuilder:rbac:groups=ironstack.cluster.x-k8s.io,resources=ironstackclustertemplates/status;ironstackmachinetemplates/status;instanceharemediationtemplates/status,verbs=patch

// Setup adds the controllers to a manager, from the time that Cluster API is installed.
// A template that the API server has admitted can be used, so it is ready as soon as the provider sees it.
func Setup(ctx context.Context, manager ctrl.Manager, shared reconcile.Shared, connector *credentials.Connector) error {
	setupPlain(manager, shared, &v1alpha1.IronstackClusterTemplate{}, &v1alpha1.IronstackClusterTemplateList{})
	setupPlain(manager, shared, &v1alpha1.InstanceHARemediationTemplate{}, &v1alpha1.InstanceHARemediationTemplateList{})
	return setupMachines(ctx, manager, shared, connector)
}

// setupPlain is for a kind that has nothing to report but its conditions.
func setupPlain[T reconcile.Object](manager ctrl.Manager, shared reconcile.Shared, kind T, list client.ObjectList) {
	shared.ClusterAPI.WhenInstalled(func() error {
		return ctrl.NewControllerManagedBy(manager).
			For(kind, builder.WithPredicates(reconcile.NotOwnReport())).
			WatchesRawSource(shared.ClusterChanges(manager, list)).
			Complete(&reconcile.Loop[T]{
				Shared: shared,
				Ensure: func(context.Context, *reconcile.Pass[T]) reconcile.Outcome { return reconcile.Done() },
			})
	})
}
