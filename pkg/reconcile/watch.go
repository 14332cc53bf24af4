package reconcile

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/util/workqueue"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	ctrlevent "sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/source"
)

// NotOwnReport drops the update that a new Ready condition causes, or a changing message would drive a loop.
func NotOwnReport() predicate.Predicate {
	return predicate.Funcs{UpdateFunc: func(update ctrlevent.UpdateEvent) bool {
		old, _ := update.ObjectOld.(Object)
		updated, _ := update.ObjectNew.(Object)
		reported := Ready(updated) != nil && !equality.Semantic.DeepEqual(Ready(old), Ready(updated))
		return !reported || old.GetGeneration() != updated.GetGeneration() || old.GetUID() != updated.GetUID() ||
			!maps.Equal(old.GetAnnotations(), updated.GetAnnotations()) || !maps.Equal(old.GetLabels(), updated.GetLabels()) ||
			!slices.Equal(old.GetFinalizers(), updated.GetFinalizers()) ||
			!equality.Semantic.DeepEqual(old.GetOwnerReferences(), updated.GetOwnerReferences())
	}}
}

// NamespaceMetadata returns an empty object by which namespaces are watched and read.
func NamespaceMetadata() *metav1.PartialObjectMetadata {
	return &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Namespace"}}
}

// Index lets the objects of a kind be listed by what each function returns for them.
func Index[T client.Object](ctx context.Context, manager ctrl.Manager, kind T, indexes map[string]func(T) []string) (err error) {
	for name, values := range indexes {
		err = errors.Join(err, manager.GetFieldIndexer().IndexField(ctx, kind, name, func(object client.Object) []string {
			typed, _ := object.(T)
			return values(typed)
		}))
	}
	return err
}

// Matching returns a request for each object of the list's kind that the options select. The list is only a sample.
func (s Shared) Matching(ctx context.Context, kind client.ObjectList, options ...client.ListOption) (requests []ctrl.Request) {
	list, _ := kind.DeepCopyObject().(client.ObjectList)
	err := s.Client.List(ctx, list, append(options, client.UnsafeDisableDeepCopy)...)
	if err == nil {
		err = meta.EachListItem(list, func(item runtime.Object) error {
			object, _ := item.(client.Object)
			requests = append(requests, ctrl.Request{NamespacedName: client.ObjectKeyFromObject(object)})
			return nil
		})
	}
	if err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "Could not list the objects to wake")
	}
	return requests
}

// Referrers wakes the objects of a kind that an index finds by the name of a changed object in their namespace.
func (s Shared) Referrers(kind client.ObjectList, index string) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, changed client.Object) []ctrl.Request {
		return s.Matching(ctx, kind, client.InNamespace(changed.GetNamespace()), client.MatchingFields{index: changed.GetName()})
	})
}

// MembersOf returns a request for each object of a kind that belongs to the named Cluster.
func (s Shared) MembersOf(ctx context.Context, kind client.ObjectList, namespace, cluster string) []ctrl.Request {
	return s.Matching(ctx, kind, client.InNamespace(namespace), client.MatchingLabels{clusterv1.ClusterNameLabel: cluster})
}

// ClusterChanges wakes a Cluster's objects of one kind when its spec changes, as by a pause, or its infrastructure is ready.
func (s Shared) ClusterChanges(manager ctrl.Manager, kind client.ObjectList) source.Source {
	return source.Kind(manager.GetCache(), &clusterv1.Cluster{},
		handler.TypedEnqueueRequestsFromMapFunc(func(ctx context.Context, cluster *clusterv1.Cluster) []ctrl.Request {
			return s.MembersOf(ctx, kind, cluster.Namespace, cluster.Name)
		}),
		predicate.TypedFuncs[*clusterv1.Cluster]{UpdateFunc: func(update ctrlevent.TypedUpdateEvent[*clusterv1.Cluster]) bool {
			old, updated := update.ObjectOld, update.ObjectNew
			return old.Generation != updated.Generation ||
				!equality.Semantic.DeepEqual(old.Status.Initialization, updated.Status.Initialization)
		}})
}

// Trigger is a source that lets code outside Kubernetes, such as a poller, wake a controller's objects.
type Trigger struct {
	queue atomic.Pointer[workqueue.TypedRateLimitingInterface[ctrl.Request]]
}

// Start implements controller-runtime's Source.
func (a *Trigger) Start(_ context.Context, queue workqueue.TypedRateLimitingInterface[ctrl.Request]) error {
	a.queue.Store(&queue)
	return nil
}

// For returns a function that wakes an object without blocking. It works from the controller's first pass on.
func (a *Trigger) For(object client.Object) func() {
	request := ctrl.Request{NamespacedName: client.ObjectKeyFromObject(object)}
	return func() { (*a.queue.Load()).Add(request) }
}

// LateWatches are a controller's watches of kinds that it needs only once it has an object.
// A manager with no such object then caches none of them.
type LateWatches struct {
	Controller controller.Controller
	Sources    []source.Source

	once sync.Once
	err  error
}

// Start starts the watches, the first time that it is called.
func (w *LateWatches) Start() Outcome {
	w.once.Do(func() {
		for _, each := range w.Sources {
			w.err = errors.Join(w.err, w.Controller.Watch(each))
		}
	})
	if w.err != nil {
		return Failed(w.err)
	}
	return Done()
}

// ByLabel wakes the object that a label names: one in the same namespace, or one that has none.
func ByLabel(label string, namespaced bool) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(_ context.Context, object client.Object) []ctrl.Request {
		owner := client.ObjectKey{Name: object.GetLabels()[label]}
		if owner.Name == "" {
			return nil
		}
		if namespaced {
			owner.Namespace = object.GetNamespace()
		}
		return []ctrl.Request{{NamespacedName: owner}}
	})
}
