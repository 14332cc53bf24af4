// Package controllers puts Ironstack's controllers together.
package controllers

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/controllers/cluster"
	"github.com/ironstack/ironstack/controllers/credentials"
	"github.com/ironstack/ironstack/controllers/machine"
	"github.com/ironstack/ironstack/controllers/server/openstack"
	"github.com/ironstack/ironstack/controllers/template"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// NewScheme returns the kinds that the controllers use.
func NewScheme() *runtime.Scheme {
	scheme := runtime.NewScheme()
	utilruntime.Must(errors.Join(clientgoscheme.AddToScheme(scheme), clusterv1.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)))
	return scheme
}

// CacheOptions returns the cache that the controllers expect, for one namespace or, with none given, for all.
func CacheOptions(namespace string) cache.Options {
	options := cache.Options{
		DefaultTransform: cache.TransformStripManagedFields(),
		ByObject:         map[client.Object]cache.ByObject{&corev1.Secret{}: {Transform: stripSecret}},
	}
	if namespace != "" {
		options.DefaultNamespaces = map[string]cache.Config{namespace: {}}
	}
	return options
}

// stripSecret drops the annotations of a Secret, where `kubectl apply` leaves a copy of its data.
func stripSecret(object any) (any, error) {
	if secret, ok := object.(metav1.Object); ok {
		secret.SetAnnotations(nil)
		secret.SetLabels(nil)
		secret.SetManagedFields(nil)
	}
	return object, nil
}

// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch

// Setup adds all controllers to a manager. With a watch filter they act only on objects that have it as their label.
func Setup(ctx context.Context, manager ctrl.Manager, watchFilter string) error {
	clusterAPI, err := reconcile.NewClusterAPI(manager)
	if err != nil {
		return err
	}
	shared := reconcile.Shared{
		Client: manager.GetClient(), Live: manager.GetAPIReader(), Events: manager.GetEventRecorder("ironstack"),
		ClusterAPI: clusterAPI, WatchFilter: watchFilter,
	}
	connector := credentials.NewConnector(shared)
	cluster.Setup(manager, shared, connector)
	template.Setup(manager, shared)
	return errors.Join(
		connector.Setup(ctx, manager),
		openstack.Setup(ctx, manager, shared, connector),
		machine.Setup(ctx, manager, shared),
	)
}
