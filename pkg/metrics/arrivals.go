package metrics

import (
	"context"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"
	toolscache "k8s.io/client-go/tools/cache"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/kinds"
)

var timeToReady = promauto.With(metrics.Registry).NewHistogramVec(prometheus.HistogramOpts{
	Name: "ironstack_server_time_to_ready_seconds", Help: "From the creation of a server until it was first Ready.",
	Buckets: []float64{5, 10, 20, 30, 60, 120, 300, 600, 1200, 1800, 3600},
}, []string{"kind"})

// arrivals follows the servers of one kind that this process has seen new. So no restart, move or erased status counts one twice.
type arrivals struct {
	*collector
	observer prometheus.Observer
	// awaited needs no lock, as an informer calls a handler from one goroutine.
	awaited map[types.UID]bool
}

func (c *collector) timeArrivals(ctx context.Context, manager ctrl.Manager, kind v1alpha1.Server) error {
	informer, err := manager.GetCache().GetInformer(ctx, kind)
	if err == nil {
		_, err = informer.AddEventHandler(&arrivals{
			collector: c, observer: timeToReady.WithLabelValues(kinds.NameOf(kind)), awaited: map[types.UID]bool{},
		})
	}
	return err
}

func (a *arrivals) OnAdd(object any, _ bool) {
	if server, _ := object.(v1alpha1.Server); server.GetAnnotations()[v1alpha1.IDAnnotation] == "" && len(server.GetConditions()) == 0 {
		a.awaited[server.GetUID()] = true
	}
}

func (a *arrivals) OnUpdate(before, after any) {
	old, _ := before.(v1alpha1.Server)
	server, _ := after.(v1alpha1.Server)
	if old.GetUID() != server.GetUID() {
		delete(a.awaited, old.GetUID())
	}
	if !a.awaited[server.GetUID()] || !meta.IsStatusConditionTrue(server.GetConditions(), v1alpha1.ReadyCondition) {
		return
	}
	delete(a.awaited, server.GetUID())
	if a.leads() && a.Serves(server) {
		a.observer.Observe(a.Since(server.GetCreationTimestamp().Time).Seconds())
	}
}

func (a *arrivals) OnDelete(object any) {
	if missed, wrapped := object.(toolscache.DeletedFinalStateUnknown); wrapped {
		object = missed.Obj
	}
	if server, known := object.(v1alpha1.Server); known {
		delete(a.awaited, server.GetUID())
	}
}
