package instanceha

import (
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
)

var (
	gauges       = &collector{readings: map[client.ObjectKey]reading{}}
	ofEach       = []string{"namespace", "name"}
	hostsSeries  = prometheus.NewDesc("ironstack_instanceha_hosts", "The compute hosts of an InstanceHA.", ofEach, nil)
	silentSeries = prometheus.NewDesc("ironstack_instanceha_silent_hosts",
		"The compute hosts that have stopped reporting.", ofEach, nil)
	unfenceableSeries = prometheus.NewDesc("ironstack_instanceha_unfenceable_hosts",
		"The compute hosts that could not be fenced.", ofEach, nil)
	decliningSeries = prometheus.NewDesc("ironstack_instanceha_declining",
		"1 for each reason for which an InstanceHA leaves a failed host as it is, or would.", []string{"namespace", "name", "reason"}, nil)
)

func init() { metrics.Registry.MustRegister(gauges) }

// collector has series only for the InstanceHAs that this process runs.
type collector struct {
	mu       sync.Mutex
	readings map[client.ObjectKey]reading
}

type reading struct {
	hosts, silent, unfenceable int
	declining                  []string
}

func (c *collector) change(key client.ObjectKey, change func(*reading)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	changed := c.readings[key]
	change(&changed)
	c.readings[key] = changed
}

func (c *collector) forget(key client.ObjectKey) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.readings, key)
}

// Describe implements prometheus.Collector.
func (c *collector) Describe(into chan<- *prometheus.Desc) {
	into <- hostsSeries
	into <- silentSeries
	into <- unfenceableSeries
	into <- decliningSeries
}

// Collect implements prometheus.Collector.
func (c *collector) Collect(into chan<- prometheus.Metric) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for key, each := range c.readings {
		for series, count := range map[*prometheus.Desc]int{
			hostsSeries: each.hosts, silentSeries: each.silent, unfenceableSeries: each.unfenceable,
		} {
			into <- prometheus.MustNewConstMetric(series, prometheus.GaugeValue, float64(count), key.Namespace, key.Name)
		}
		for _, reason := range each.declining {
			into <- prometheus.MustNewConstMetric(decliningSeries, prometheus.GaugeValue, 1, key.Namespace, key.Name, reason)
		}
	}
}
