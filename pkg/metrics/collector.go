// Package metrics counts objects by their state, for Prometheus. Only the leading manager does, so sums over all pods are right.
package metrics

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/instanceha"
	"github.com/ironstack/ironstack/pkg/kinds"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

const (
	// unreported stands for a part of the status that is not there yet.
	unreported = "Unreported"
	// scrapeTimeout bounds a scrape's wait for a cache that is still being filled.
	scrapeTimeout = 5 * time.Second
)

var (
	objects = prometheus.NewDesc("ironstack_objects", "Objects, by the status and the reason of their Ready condition.",
		[]string{"kind", "namespace", "ready", "reason"}, nil)
	serversByState = prometheus.NewDesc("ironstack_servers", "Servers: Provisioning, Running, Stopped, Unknown or Deleting.",
		[]string{"kind", "namespace", "state"}, nil)
	hostsByState       = prometheus.NewDesc("ironstack_hosts", "BareMetalHosts, by status.state.", []string{"namespace", "state"}, nil)
	evacuationsByPhase = prometheus.NewDesc("ironstack_evacuations",
		"HostEvacuations, by status.phase.", []string{"namespace", "phase"}, nil)
	suspensions = prometheus.NewDesc("ironstack_remediation_suspended",
		"A Cluster's MachineHealthChecks whose condition RemediationSuspended is True.",
		[]string{"namespace", "name"}, nil)
	notRunning = prometheus.NewDesc("ironstack_instanceha_not_running",
		"1 for an InstanceHA that no process has run for a minute, and whose status does not say why.",
		[]string{"namespace", "name"}, nil)
)

// collector reads the cache at each scrape, so a series goes with its last object.
type collector struct {
	reconcile.Shared
	kinds   []client.ObjectList
	elected <-chan struct{}
	// hasClusterAPI says that MachineHealthChecks can be listed.
	hasClusterAPI atomic.Bool
}

// Setup adds the metrics to a manager. One that keeps to a namespace serves no cluster-scoped kind.
func Setup(ctx context.Context, manager ctrl.Manager, shared reconcile.Shared, allNamespaces bool) error {
	c := &collector{Shared: shared, elected: manager.Elected(), kinds: kinds.Lists(func(kind kinds.Kind) bool {
		return !kind.Template && (allNamespaces || !kind.ClusterScoped)
	})}
	shared.ClusterAPI.WhenInstalled(func() error {
		c.hasClusterAPI.Store(true)
		return nil
	})
	return errors.Join(metrics.Registry.Register(c),
		c.timeArrivals(ctx, manager, &v1alpha1.OpenStackServer{}), c.timeArrivals(ctx, manager, &v1alpha1.BareMetalServer{}))
}

func (c *collector) leads() bool {
	select {
	case <-c.elected:
		return true
	default:
		return false
	}
}

// Describe implements prometheus.Collector.
func (c *collector) Describe(into chan<- *prometheus.Desc) {
	for _, each := range []*prometheus.Desc{objects, serversByState, hostsByState, evacuationsByPhase, suspensions, notRunning} {
		into <- each
	}
}

// series is a metric with the values of its labels.
type series struct {
	metric *prometheus.Desc
	width  int
	values [4]string
}

type tally map[series]int

func seriesOf(metric *prometheus.Desc, values ...string) series {
	key := series{metric: metric}
	key.width = copy(key.values[:], values)
	return key
}

func (t tally) add(metric *prometheus.Desc, values ...string) { t[seriesOf(metric, values...)]++ }

// Collect implements prometheus.Collector. A kind that cannot be read is left out, so that the other metrics still show.
func (c *collector) Collect(into chan<- prometheus.Metric) {
	if !c.leads() {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), scrapeTimeout)
	defer cancel()
	counted := tally{}
	for _, kind := range c.kinds {
		if err := c.count(ctx, kind, counted); err != nil {
			ctrl.Log.Error(err, "Could not count objects for the metrics")
		}
	}
	if err := c.countNotRunning(ctx, counted); err != nil {
		ctrl.Log.Error(err, "Could not count InstanceHAs for the metrics")
	}
	if err := c.countSuspensions(ctx, counted); err != nil {
		ctrl.Log.Error(err, "Could not count MachineHealthChecks for the metrics")
	}
	for key, count := range counted {
		into <- prometheus.MustNewConstMetric(key.metric, prometheus.GaugeValue, float64(count), key.values[:key.width]...)
	}
}

func (c *collector) count(ctx context.Context, kind client.ObjectList, counted tally) error {
	objects, err := kinds.List(ctx, c.Client, kind, client.UnsafeDisableDeepCopy)
	for _, each := range objects {
		if object, _ := each.(reconcile.Object); c.Serves(object) {
			counted.note(object)
		}
	}
	return err
}

// countSuspensions goes by the checks, because a cluster in an outage may have no remediation.
func (c *collector) countSuspensions(ctx context.Context, counted tally) error {
	if !c.hasClusterAPI.Load() {
		return nil
	}
	var checks clusterv1.MachineHealthCheckList
	if err := c.Client.List(ctx, &checks, client.UnsafeDisableDeepCopy); err != nil {
		return err
	}
	for i := range checks.Items {
		check := &checks.Items[i]
		if c.Serves(check) && meta.IsStatusConditionTrue(check.Status.Conditions, v1alpha1.RemediationSuspendedCondition) {
			counted.add(suspensions, check.Namespace, check.Spec.ClusterName)
		}
	}
	return nil
}

// countNotRunning goes beyond the watch filter, because an InstanceHA may be within no manager's.
func (c *collector) countNotRunning(ctx context.Context, counted tally) error {
	var all v1alpha1.InstanceHAList
	if err := c.Client.List(ctx, &all, client.UnsafeDisableDeepCopy); err != nil {
		return err
	}
	for i := range all.Items {
		each := &all.Items[i]
		counted[seriesOf(notRunning, each.Namespace, each.Name)] = 0
		if instanceha.NotRunning(each, c.Now()) != nil {
			counted.add(notRunning, each.Namespace, each.Name)
		}
	}
	return nil
}

func (t tally) note(object reconcile.Object) {
	namespace := object.GetNamespace()
	ready := cmp.Or(reconcile.Ready(object), &metav1.Condition{Status: metav1.ConditionUnknown, Reason: unreported})
	t.add(objects, kinds.NameOf(object), namespace, string(ready.Status), ready.Reason)
	switch typed := object.(type) {
	case v1alpha1.Server:
		t.add(serversByState, kinds.NameOf(object), namespace, stateOf(typed))
	case *v1alpha1.BareMetalHost:
		t.add(hostsByState, namespace, cmp.Or(string(typed.Status.State), unreported))
	case *v1alpha1.HostEvacuation:
		t.add(evacuationsByPhase, namespace, cmp.Or(string(typed.Status.Phase), unreported))
	}
}

func stateOf(server v1alpha1.Server) string {
	switch status := server.GetServerStatus(); {
	case !server.GetDeletionTimestamp().IsZero():
		return "Deleting"
	case status.ProviderID == "":
		return "Provisioning"
	default:
		return string(cmp.Or(status.Power, v1alpha1.PowerUnknown))
	}
}
