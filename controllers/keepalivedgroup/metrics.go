package keepalivedgroup

import (
	"slices"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

var (
	holders      = &holderMetric{byGroup: map[string][]v1alpha1.VIP{}}
	holderSeries = prometheus.NewDesc("ironstack_keepalived_vip_holder",
		"1 for the node that holds an address of a KeepalivedGroup. 0, with no node, while none does.",
		[]string{"group", "address", "service", "node"}, nil)
)

func init() { metrics.Registry.MustRegister(holders) }

// holderMetric has one series for each address, so a scrape never sees a move half done.
type holderMetric struct {
	mu      sync.Mutex
	byGroup map[string][]v1alpha1.VIP
}

func (h *holderMetric) set(group string, vips []v1alpha1.VIP) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.byGroup[group] = slices.Clone(vips)
	if len(vips) == 0 {
		delete(h.byGroup, group)
	}
}

// Describe implements prometheus.Collector.
func (h *holderMetric) Describe(into chan<- *prometheus.Desc) { into <- holderSeries }

// Collect implements prometheus.Collector.
func (h *holderMetric) Collect(into chan<- prometheus.Metric) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for group, vips := range h.byGroup {
		for _, vip := range vips {
			held := 0.0
			if vip.Node != "" {
				held = 1
			}
			into <- prometheus.MustNewConstMetric(holderSeries, prometheus.GaugeValue, held, group, vip.Address, vip.Service, vip.Node)
		}
	}
}
