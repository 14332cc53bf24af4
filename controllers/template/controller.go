// Package template reconciles IronstackMachineTemplates and InstanceHARemediationTemplates.
package template

import (
	"context"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// +kubebuilder:rbac:groups=ironstack.cluster.x-k8s.io,resources=ironstackmachinetemplates;instanceharemediationtemplates,verbs=get;list;watch
// +kubebuilder:rbac:groups=ironstack.cluster.x-k8s.io,resources=ironstackmachinetemplates/status;instanceharemediationtemplates/status,verbs=patch

// Setup adds the controllers to a manager, from the time that Cluster API is installed.
// A template that the API server has admitted can be used, so it is ready as soon as the provider sees it.
func Setup(manager ctrl.Manager, shared reconcile.Shared) {
	setup(manager, shared, &v1alpha1.IronstackMachineTemplateList{},
		func() *v1alpha1.IronstackMachineTemplate { return &v1alpha1.IronstackMachineTemplate{} })
	setup(manager, shared, &v1alpha1.InstanceHARemediationTemplateList{},
		func() *v1alpha1.InstanceHARemediationTemplate { return &v1alpha1.InstanceHARemediationTemplate{} })
}

func setup[T reconcile.Object](manager ctrl.Manager, shared reconcile.Shared, list client.ObjectList, empty func() T) {
	shared.ClusterAPI.WhenInstalled(func() error {
		return ctrl.NewControllerManagedBy(manager).
			For(empty(), builder.WithPredicates(reconcile.NotOwnReport())).
			WatchesRawSource(shared.ClusterChanges(manager, list)).
			Complete(&reconcile.Loop[T]{
				Shared: shared,
				New:    empty,
				Ensure: func(context.Context, *reconcile.Pass[T]) reconcile.Outcome { return reconcile.Done() },
			})
	})
}
