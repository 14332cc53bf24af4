// Package controllers puts Ironstack's controllers together.
package controllers

import (
	"context"
	"errors"
	"maps"
	"reflect"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	clusterctlv1 "sigs.k8s.io/cluster-api/cmd/clusterctl/api/v1alpha3"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/controllers/baremetalhost"
	"github.com/ironstack/ironstack/controllers/baremetalserver"
	"github.com/ironstack/ironstack/controllers/cluster"
	"github.com/ironstack/ironstack/controllers/floatingippool"
	"github.com/ironstack/ironstack/controllers/hostevacuation"
	"github.com/ironstack/ironstack/controllers/identity"
	"github.com/ironstack/ironstack/controllers/instanceha"
	"github.com/ironstack/ironstack/controllers/ironic"
	"github.com/ironstack/ironstack/controllers/keepalivedgroup"
	"github.com/ironstack/ironstack/controllers/machine"
	"github.com/ironstack/ironstack/controllers/move"
	"github.com/ironstack/ironstack/controllers/openstackserver"
	"github.com/ironstack/ironstack/controllers/remediation"
	"github.com/ironstack/ironstack/controllers/template"
	"github.com/ironstack/ironstack/pkg/controlplane"
	"github.com/ironstack/ironstack/pkg/credentials"
	ha "github.com/ironstack/ironstack/pkg/instanceha"
	hadeploy "github.com/ironstack/ironstack/pkg/instanceha/deploy"
	ironicapi "github.com/ironstack/ironstack/pkg/ironic"
	ironicdeploy "github.com/ironstack/ironstack/pkg/ironic/deploy"
	keepaliveddeploy "github.com/ironstack/ironstack/pkg/keepalived/deploy"
	"github.com/ironstack/ironstack/pkg/metrics"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/vips"
	"github.com/ironstack/ironstack/pkg/workload"
)

// Options say what a manager acts on, and what it deploys.
type Options struct {
	// Namespace, if set, is the only one to watch. Such a manager serves no KeepalivedGroup and no OpenStackClusterIdentity.
	Namespace string
	// WatchFilter, if set, is the value of the watch-filter label on the objects to act on.
	WatchFilter string
	// InstanceHA, in a dedicated pod, is the one object of Namespace to work for.
	InstanceHA string
	// KeepalivedNamespace is where the pods of KeepalivedGroups run.
	KeepalivedNamespace string
	Images              workload.Images
}

// Cache returns the cache that the controllers expect. Of the kinds that they deploy, it holds only their own objects.
func (o Options) Cache() cache.Options {
	if o.InstanceHA != "" {
		return o.podCache()
	}
	options := cache.Options{
		DefaultTransform: cache.TransformStripManagedFields(),
		ByObject:         map[client.Object]cache.ByObject{&corev1.Secret{}: {Transform: stripSecret}},
	}
	ours := labels.SelectorFromSet(labels.Set{v1alpha1.ManagedByLabel: v1alpha1.ManagedBy})
	// A kind can have one entry only, so the widest comes first.
	entered := map[reflect.Type]bool{}
	enter := func(kinds []client.Object, scope cache.ByObject) {
		for _, kind := range kinds {
			if !entered[reflect.TypeOf(kind)] {
				entered[reflect.TypeOf(kind)], options.ByObject[kind] = true, scope
			}
		}
	}
	enter(append(ironicdeploy.Kinds(), hadeploy.Kinds()...), cache.ByObject{Label: ours})
	enter(keepaliveddeploy.Kinds(), cache.ByObject{Label: ours, Namespaces: map[string]cache.Config{o.KeepalivedNamespace: {}}})
	if o.Namespace != "" {
		options.DefaultNamespaces = map[string]cache.Config{o.Namespace: {}}
	}
	return options
}

// stripSecret drops the annotations of a Secret, where `kubectl apply` leaves a copy of its data.
func stripSecret(object any) (any, error) {
	if secret, ok := object.(metav1.Object); ok {
		secret.SetAnnotations(nil)
		kept := secret.GetLabels()
		maps.DeleteFunc(kept, func(key, _ string) bool { return key != clusterctlv1.ClusterctlMoveLabel })
		secret.SetLabels(kept)
		secret.SetManagedFields(nil)
	}
	return object, nil
}

// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch
// +kubebuilder:rbac:groups="",resources=namespaces,resourceNames=kube-system,verbs=get

// Setup adds all controllers to a manager.
func Setup(ctx context.Context, manager ctrl.Manager, options Options) error {
	clusterAPI, err := reconcile.NewClusterAPI(manager)
	if err != nil {
		return err
	}
	shared := reconcile.Shared{
		Clock: reconcile.RealClock(), Client: manager.GetClient(), Cache: manager.GetCache(), APIReader: manager.GetAPIReader(),
		Events:     manager.GetEventRecorder("ironstack"),
		ClusterAPI: clusterAPI, WatchFilter: options.WatchFilter,
	}
	if options.InstanceHA != "" {
		return setupPod(ctx, manager, shared, options.InstanceHA)
	}
	shared.ManagementClusterID, err = reconcile.FindManagementClusterID(ctx, shared.APIReader)
	if err != nil {
		return err
	}
	connector, registry, watchers := credentials.NewConnector(shared), &vips.Registry{Shared: shared}, &ironicapi.Watchers{}
	connector.Lends = options.Namespace == ""
	monitors := &ha.Monitors{}
	clusterAPI.WhenInstalled(func() error {
		keepalived := &controlplane.VIPReconciler{Shared: shared, Registry: registry, Image: options.Images.Keepalived}
		return errors.Join(
			cluster.Setup(ctx, manager, shared, connector, keepalived),
			machine.Setup(ctx, manager, shared),
			template.Setup(ctx, manager, shared, connector),
			remediation.Setup(ctx, manager, shared),
		)
	})
	if options.Namespace == "" {
		err = keepalivedgroup.Setup(ctx, manager, shared, registry, options.KeepalivedNamespace, options.Images.Keepalived)
	}
	return errors.Join(err,
		identity.Setup(ctx, manager, connector),
		metrics.Setup(ctx, manager, shared, options.Namespace == ""),
		openstackserver.Setup(ctx, manager, shared, connector),
		floatingippool.Setup(ctx, manager, shared, connector),
		move.Setup(ctx, manager, shared, options.Namespace),
		ironic.Setup(ctx, manager, shared, connector, registry, watchers, options.Images),
		baremetalhost.Setup(ctx, manager, shared, connector, watchers),
		baremetalserver.Setup(ctx, manager, shared, watchers),
		instanceha.Setup(ctx, manager, shared, connector, monitors, options.Images.InstanceHA),
		hostevacuation.Setup(ctx, manager, shared, monitors),
	)
}
