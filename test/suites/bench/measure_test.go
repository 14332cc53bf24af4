//go:build !e2e

package bench

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/project"
	"github.com/ironstack/ironstack/test/framework/suite"
	"github.com/ironstack/ironstack/test/sim"
)

// measured is a manager of all namespaces, alone on its API server.
type measured struct {
	*suite.Scenario
	metrics string
}

func startMeasuring(b *testing.B) *measured {
	b.Helper()
	m := &measured{Scenario: suite.Prepare(b, suite.StartManagement(b))}
	m.metrics = m.StartWithMetrics()
	m.SetDefaultEventuallyTimeout(time.Hour)
	m.SetDefaultEventuallyPollingInterval(time.Second)
	m.awaitIdle(0)
	return m
}

// awaitIdle waits until the servers' controller has made that many passes with no error, and has none left to make.
func (m *measured) awaitIdle(passes int) {
	m.Eventually(func(g Gomega) {
		now := m.Scrape(g, m.metrics)
		g.Expect(now).To(HaveKey("controller_runtime_max_concurrent_reconciles"))
		g.Expect(now.Sum("controller_runtime_reconcile_total", suite.Labelled{"controller": "openstackserver"})).
			To(BeNumerically(">=", passes))
		g.Expect(now.Sum("workqueue_depth", nil) + now.Sum("controller_runtime_active_workers", nil)).To(BeZero())
	}).Should(Succeed())
}

// usage is what a piece of work took.
type usage struct {
	time, cpu time.Duration
	requests  []faultproxy.Request
	// writes are all that the API server got, but for events and its own.
	writes int
}

func (m *measured) measure(c *tenantCloud, work func()) usage {
	writes, cpu, begun := m.kubernetesWrites(), cpuTime(m.Scenario), time.Now()
	work()
	used := usage{time: time.Since(begun), cpu: cpuTime(m.Scenario) - cpu, writes: m.kubernetesWrites() - writes}
	used.requests = c.proxy.Requests(func(r faultproxy.Request) bool { return r.At.After(begun) })
	return used
}

func (m *measured) kubernetesWrites() (writes int) {
	text, err := discovery.NewDiscoveryClientForConfigOrDie(m.Management.Config).RESTClient().Get().AbsPath("/metrics").DoRaw(m.Ctx)
	m.Expect(err).NotTo(HaveOccurred())
	all := suite.ParseMetrics(m, string(text))
	for _, verb := range []string{"POST", "PUT", "PATCH", "APPLY", "DELETE"} {
		for _, whose := range []suite.Labelled{{"group": v1alpha1.Group}, {"resource": "secrets"}, {"resource": "ipaddressclaims"}} {
			whose["verb"] = verb
			writes += int(all.Sum("apiserver_request_total", whose))
		}
	}
	return writes
}

// cpuTime is that of the manager so far, or zero if it has ended.
func cpuTime(s *suite.Scenario) (total time.Duration) {
	const userTimeAt, tick = 13, 10 * time.Millisecond
	if stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", s.Manager().PID())); err == nil {
		for _, field := range strings.Fields(string(stat))[userTimeAt : userTimeAt+2] {
			ticks, _ := strconv.Atoi(field)
			total += time.Duration(ticks) * tick
		}
	}
	return total
}

// tenantCloud is a simulated cloud that takes its time, with a namespace for each of its projects.
type tenantCloud struct {
	*measured
	backend    *sim.Cloud
	proxy      *faultproxy.Proxy
	namespaces []string
	servers    int
	sickness   atomic.Pointer[faultproxy.Fault]
}

// latencyOf is of the order of a small real cloud's.
func latencyOf(r faultproxy.Request) time.Duration {
	switch {
	case suite.Boots(r):
		return 500 * time.Millisecond
	case r.Method != http.MethodGet:
		return 250 * time.Millisecond
	}
	return 100 * time.Millisecond
}

func (m *measured) addCloud(projects int) *tenantCloud {
	const buildTime = 10 * time.Second
	c := &tenantCloud{measured: m}
	var err error
	c.backend, err = sim.Start(sim.Options{Step: buildTime})
	m.Expect(err).NotTo(HaveOccurred())
	c.proxy, err = faultproxy.Start(c.backend.AuthURL(), faultproxy.Options{TLS: true})
	m.Expect(err).NotTo(HaveOccurred())
	m.T.Cleanup(func() {
		c.proxy.Close()
		m.Expect(c.backend.Close()).To(Succeed())
	})
	c.proxy.Always(faultproxy.All, func(call faultproxy.Call) {
		if sickness := c.sickness.Load(); sickness != nil {
			(*sickness)(call)
			return
		}
		time.Sleep(latencyOf(call.Request))
		call.Forward(call)
	})
	for range projects {
		tenant := *m.Scenario
		tenant.Namespace = m.NewNamespace()
		own := project.New(m.T, project.Cloud{AuthURL: c.backend.AuthURL(), Admin: sim.Admin, Password: sim.Admin})
		tenant.SetSecret("cloud", map[string]string{"clouds.yaml": own.CloudsYAML(c.proxy.AuthURL()), "cacert": string(c.proxy.CA())})
		tenant.SetSecret("boot", map[string]string{"value": "#cloud-config\n" + strings.Repeat("# as long as kubeadm's\n", 200)})
		c.namespaces = append(c.namespaces, tenant.Namespace)
	}
	return c
}

func (c *tenantCloud) fail(fault faultproxy.Fault) (end func()) {
	c.sickness.Store(&fault)
	return func() { c.sickness.Store(nil) }
}

// addServers deals them out to the projects in turn, so that all projects wait for some all the time.
func (c *tenantCloud) addServers(prefix string, count int) {
	pattern := c.Server("", "userDataRef: {name: boot}")
	for i := range count {
		server := pattern.DeepCopy()
		server.Namespace, server.Name = c.namespaces[i%len(c.namespaces)], fmt.Sprint(prefix, "-", i)
		c.Create(server)
	}
	c.servers += count
}

// awaitAllReady asks the manager's metrics, because listings of so many would take the CPU from it.
func (c *tenantCloud) awaitAllReady() {
	c.Eventually(func(g Gomega) (ready float64) {
		now := c.Scrape(g, c.metrics)
		for _, namespace := range c.namespaces {
			ready += now.Sum("ironstack_objects", suite.Labelled{"namespace": namespace, "ready": "True"})
		}
		return ready
	}).WithPolling(max(time.Second/2, time.Duration(c.servers)*time.Millisecond)).Should(BeEquivalentTo(c.servers))
}

// awaitTime returns at the first request after that time.
func (c *tenantCloud) awaitTime(duration time.Duration) {
	c.AwaitRequestAfter(c.proxy, time.Now().Add(duration))
}

func (c *tenantCloud) expectOneInstanceEach() {
	var recorded, running []string
	for _, namespace := range c.namespaces {
		var servers v1alpha1.OpenStackServerList
		c.Expect(c.Kube.List(c.Ctx, &servers, client.InNamespace(namespace))).To(Succeed())
		for _, server := range servers.Items {
			c.Expect(suite.Readiness(&server)).To(HavePrefix(v1alpha1.ReasonReady + ":"))
			recorded = append(recorded, server.Status.InstanceID)
		}
	}
	for _, guest := range c.backend.Guests() {
		running = append(running, guest.ID)
	}
	c.Expect(recorded).To(HaveLen(c.servers))
	c.Expect(slices.Sorted(slices.Values(running))).To(Equal(slices.Sorted(slices.Values(recorded))))
}
