// Package template reconciles IronstackMachineTemplates.
package template

import (
	"context"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// +kubebuilder:rbac:groups=ironstack.cluster.x-k8s.io,resources=ironstackmachinetemplates,verbs=get;list;watch
// +kubebuilder:rbac:groups=ironstack.cluster.x-k8s.io,resources=ironstackmachinetemplates/status,verbs=patch

// Setup adds the controller to a manager, from the time that Cluster API is installed.
// A template that the API server has admitted can be used, so it is ready as soon as the provider sees it.
func Setup(manager ctrl.Manager, shared reconcile.Shared) {
	shared.ClusterAPI.WhenInstalled(func() error {
		return ctrl.NewControllerManagedBy(manager).
			For(&v1alpha1.IronstackMachineTemplate{}, builder.WithPredicates(reconcile.NotOwnReport())).
			WatchesRawSource(shared.ClusterChanges(manager, &v1alpha1.IronstackMachineTemplateList{})).
			Complete(&reconcile.Loop[*v1alpha1.IronstackMachineTemplate]{
				Shared: shared,
				New:    func() *v1alpha1.IronstackMachineTemplate { return &v1alpha1.IronstackMachineTemplate{} },
				Ensure: func(context.Context, *reconcile.Pass[*v1alpha1.IronstackMachineTemplate]) reconcile.Outcome {
					return reconcile.Done()
				},
			})
	})
}
