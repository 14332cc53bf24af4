package reconcile

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrlevent "sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/ironstack/ironstack/pkg/kinds"
)

// These pass the creation and the deletion of an object too.
var (
	SpecChanged   predicate.Predicate = predicate.GenerationChangedPredicate{}
	LabelsChanged predicate.Predicate = predicate.LabelChangedPredicate{}
)

// Changed passes each creation and deletion, and the updates that a function picks.
func Changed[T client.Object](matters func(old, updated T) bool) predicate.Funcs {
	return predicate.Funcs{UpdateFunc: func(update ctrlevent.UpdateEvent) bool {
		old, _ := update.ObjectOld.(T)
		updated, _ := update.ObjectNew.(T)
		return matters(old, updated)
	}}
}

// On returns a watch that wakes objects when one of a kind changes in a way that passes the predicates.
func (s Shared) On(kind client.Object, wake handler.MapFunc, predicates ...predicate.Predicate) source.Source {
	return source.Kind(s.Cache, kind, handler.EnqueueRequestsFromMapFunc(wake), predicates...)
}

// OnNamespaceLabels is On for the labels of namespaces, by which they are admitted.
func (s Shared) OnNamespaceLabels(wake handler.MapFunc) source.Source {
	return s.On(NamespaceMetadata(), wake, LabelsChanged)
}

// OnOwned returns a watch that wakes the owner that controls an object of a kind.
func (s Shared) OnOwned(kind, owner client.Object) source.Source {
	return source.Kind(s.Cache, kind,
		handler.EnqueueRequestForOwner(s.Client.Scheme(), s.Client.RESTMapper(), owner, handler.OnlyControllerOwner()))
}

// NamespaceMetadata returns an empty object by which namespaces are watched and read.
func NamespaceMetadata() *metav1.PartialObjectMetadata {
	return &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Namespace"}}
}

// Requests returns a request for each of the named objects. An empty name stands for none.
func Requests(namespace string, names ...string) (requests []ctrl.Request) {
	for _, name := range names {
		if name != "" {
			requests = append(requests, ctrl.Request{NamespacedName: client.ObjectKey{Namespace: namespace, Name: name}})
		}
	}
	return requests
}

// Matching returns a request for each object of the list's kind that the options select. The list is only a sample.
func (s Shared) Matching(ctx context.Context, kind client.ObjectList, options ...client.ListOption) (requests []ctrl.Request) {
	objects, err := kinds.List(ctx, s.Client, kind, append(options, client.UnsafeDisableDeepCopy)...)
	if err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "Could not list the objects to wake")
	}
	for _, object := range objects {
		requests = append(requests, ctrl.Request{NamespacedName: client.ObjectKeyFromObject(object)})
	}
	return requests
}

// All wakes every object of a kind.
func (s Shared) All(kind client.ObjectList) handler.MapFunc {
	return func(ctx context.Context, _ client.Object) []ctrl.Request { return s.Matching(ctx, kind) }
}

// Neighbours wakes the objects of a kind in the namespace of a changed object.
func (s Shared) Neighbours(kind client.ObjectList) handler.MapFunc {
	return func(ctx context.Context, changed client.Object) []ctrl.Request {
		return s.Matching(ctx, kind, client.InNamespace(changed.GetNamespace()))
	}
}

// Indexed wakes the objects of a kind, in any namespace, that an index finds by a value of a changed object.
func (s Shared) Indexed(kind client.ObjectList, index string, value func(client.Object) string) handler.MapFunc {
	return func(ctx context.Context, changed client.Object) []ctrl.Request {
		return s.Matching(ctx, kind, client.MatchingFields{index: value(changed)})
	}
}

// KeyOf returns an object's namespace and name, as indexes have them.
func KeyOf(object client.Object) string { return client.ObjectKeyFromObject(object).String() }

// Referrers wakes the objects of a kind that an index finds by the name of a changed object in their namespace.
func (s Shared) Referrers(kind client.ObjectList, index string) handler.MapFunc {
	return func(ctx context.Context, changed client.Object) []ctrl.Request {
		return s.Matching(ctx, kind, client.InNamespace(changed.GetNamespace()), client.MatchingFields{index: changed.GetName()})
	}
}

// Members wakes the objects of a kind that belong to the Cluster that a changed object leads to.
func (s Shared) Members(kind client.ObjectList, cluster func(client.Object) string) handler.MapFunc {
	return func(ctx context.Context, changed client.Object) []ctrl.Request {
		return s.Matching(ctx, kind, client.InNamespace(changed.GetNamespace()),
			client.MatchingLabels{clusterv1.ClusterNameLabel: cluster(changed)})
	}
}

// OnLabelled returns a watch for each of some kinds, which wakes the object that a label names: one in the same namespace,
// or one that has none.
func (s Shared) OnLabelled(label string, namespaced bool, watched ...client.Object) (watches []source.Source) {
	for _, kind := range watched {
		watches = append(watches, s.On(kind, func(_ context.Context, object client.Object) []ctrl.Request {
			if namespaced {
				return Requests(object.GetNamespace(), object.GetLabels()[label])
			}
			return Requests("", object.GetLabels()[label])
		}))
	}
	return watches
}
