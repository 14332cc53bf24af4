// Package template reconciles the kinds of template, and tells an autoscaler what a machine template's machines will have.
package template

import (
	"context"
	"errors"

	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/credentials"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// +kubebuilder:rbac:groups=ironstack.cluster.x-k8s.io,resources=ironstackclustertemplates;ironstackmachinetemplates;instanceharemediationtemplates,verbs=list;watch
// +kubebuilder:rbac:groups=ironstack.cluster.x-k8s.io,resources=ironstackclustertemplates/status;ironstackmachinetemplates/status;instanceharemediationtemplates/status,verbs=patch

// Setup adds the controllers to a manager. It needs Cluster API's kinds.
// A template that the API server has admitted can be used, so it is ready as soon as the provider sees it.
func Setup(ctx context.Context, manager ctrl.Manager, shared reconcile.Shared, connector *credentials.Connector) error {
	return errors.Join(
		plainLoop[*v1alpha1.IronstackClusterTemplate](shared).Register(ctx, manager),
		plainLoop[*v1alpha1.InstanceHARemediationTemplate](shared).Register(ctx, manager),
		setupMachines(ctx, manager, shared, connector))
}

// plainLoop is for a kind that has nothing to report but its conditions.
func plainLoop[T reconcile.Object](shared reconcile.Shared) *reconcile.Loop[T] {
	return &reconcile.Loop[T]{
		Shared: shared, Ensure: func(context.Context, *reconcile.Pass[T]) reconcile.Outcome { return reconcile.Done() },
	}
}
