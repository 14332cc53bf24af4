package reconcile

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/client-go/util/workqueue"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/ironstack/ironstack/pkg/kinds"
)

// Register adds the loop to a manager. Beside the given watches it has one of its own kind, and one of the objects' Clusters.
func (l *Loop[T]) Register(ctx context.Context, manager ctrl.Manager, watches ...source.Source) error {
	kind := kinds.Of[T]()
	for name, values := range l.Indexes {
		if err := manager.GetFieldIndexer().IndexField(ctx, kind.New(), name, func(object client.Object) []string {
			typed, _ := object.(T)
			return values(typed)
		}); err != nil {
			return err
		}
	}
	begun := ctrl.NewControllerManagedBy(manager).For(kind.New(), builder.WithPredicates(notOwnReport())).
		WatchesRawSource(source.Func(func(_ context.Context, queue workqueue.TypedRateLimitingInterface[ctrl.Request]) error {
			l.enqueue = queue.Add
			return nil
		}))
	if l.Workers > 0 {
		begun.WithOptions(Workers(l.Workers))
	}
	// In a manager that runs, passes begin as soon as the controller is built, so the loop is complete before.
	var built controller.Controller
	l.startLateWatches = sync.OnceValue(func() (err error) {
		for _, each := range l.LateWatches {
			err = errors.Join(err, built.Watch(each))
		}
		return err
	})
	built, err := With(begun, watches...).Build(l)
	if err != nil {
		return err
	}
	// A dedicated pod may not list Clusters.
	if l.ManagementClusterID != "" {
		l.ClusterAPI.WhenInstalled(func() error {
			wake := l.Members(kind.NewList(), client.Object.GetName)
			if l.AnyClusterPauses {
				wake = l.Neighbours(kind.NewList())
			}
			return built.Watch(l.On(&clusterv1.Cluster{}, wake, predicate.Or(SpecChanged, becameProvisioned())))
		})
	}
	return nil
}

// With adds watches to a controller that is being built.
func With(begun *builder.Builder, watches ...source.Source) *builder.Builder {
	for _, each := range watches {
		begun.WatchesRawSource(each)
	}
	return begun
}

// notOwnReport drops the update that a new Ready condition causes, or a changing message would drive a loop.
func notOwnReport() predicate.Predicate {
	return Changed(func(old, updated Object) bool {
		reported := Ready(updated) != nil && !equality.Semantic.DeepEqual(Ready(old), Ready(updated))
		return !reported || old.GetGeneration() != updated.GetGeneration() || old.GetUID() != updated.GetUID() ||
			!maps.Equal(old.GetAnnotations(), updated.GetAnnotations()) || !maps.Equal(old.GetLabels(), updated.GetLabels()) ||
			!slices.Equal(old.GetFinalizers(), updated.GetFinalizers()) ||
			!equality.Semantic.DeepEqual(old.GetOwnerReferences(), updated.GetOwnerReferences())
	})
}

func becameProvisioned() predicate.Predicate {
	return Changed(func(old, updated *clusterv1.Cluster) bool {
		return !equality.Semantic.DeepEqual(old.Status.Initialization, updated.Status.Initialization)
	})
}
