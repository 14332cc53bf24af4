package controllers

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/controllers/hostevacuation"
	"github.com/ironstack/ironstack/controllers/instanceha"
	"github.com/ironstack/ironstack/pkg/credentials"
	ha "github.com/ironstack/ironstack/pkg/instanceha"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// podCache is that of a dedicated InstanceHA's pod.
func (o Options) podCache() cache.Options {
	return cache.Options{
		DefaultTransform: cache.TransformStripManagedFields(), DefaultNamespaces: map[string]cache.Config{o.Namespace: {}},
		ByObject: map[client.Object]cache.ByObject{
			&v1alpha1.InstanceHA{}: {Field: fields.OneTermEqualSelector(metav1.ObjectNameField, o.InstanceHA)},
		},
	}
}

// Client returns the client that the controllers expect. A dedicated pod reads past the cache what it may not list.
func (o Options) Client() client.Options {
	if o.InstanceHA == "" {
		return client.Options{}
	}
	return client.Options{
		Cache: &client.CacheOptions{DisableFor: []client.Object{&corev1.Secret{}, &v1alpha1.BareMetalHost{}, &clusterv1.Cluster{}}},
	}
}

func setupPod(ctx context.Context, manager ctrl.Manager, shared reconcile.Shared, name string) error {
	connector, monitors := credentials.NewConnector(shared), &ha.Monitors{Dedicated: name}
	connector.ReadOnly = true
	return errors.Join(instanceha.Setup(ctx, manager, shared, connector, monitors, ""),
		hostevacuation.Setup(ctx, manager, shared, monitors))
}
