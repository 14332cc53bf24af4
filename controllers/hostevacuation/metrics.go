package hostevacuation

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/fence"
)

var (
	phaseSeconds = promauto.With(metrics.Registry).NewHistogramVec(prometheus.HistogramOpts{
		Name: "ironstack_evacuation_phase_duration_seconds", Help: "How long HostEvacuations stayed in a phase.",
		Buckets: []float64{0.25, 1, 2.5, 5, 15, 30, 60, 120, 300, 900, 3600},
	}, []string{"phase"})
	instancesTotal = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
		Name: "ironstack_evacuation_instances_total", Help: "Instances that were evacuated, or have failed to be.",
	}, []string{"outcome"})
	switchesTotal = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
		Name: "ironstack_evacuation_power_requests_total",
		Help: "Tries to bring a host to a power state, by Confirmed or the reason of the failure.",
	}, []string{"power", "result"})
)

func countSwitch(power v1alpha1.PowerState, err error) {
	result := "Confirmed"
	if err != nil {
		result = fence.ReasonOf(err)
	}
	switchesTotal.WithLabelValues(string(power), result).Inc()
}
