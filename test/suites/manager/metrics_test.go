//go:build !e2e

package manager

import (
	"net/http"
	"net/netip"
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
	"github.com/ironstack/ironstack/test/region"
	"github.com/ironstack/ironstack/test/sim"
)

func TestMetricsCountEveryRequestAndAnswerTheShippedQueries(t *testing.T) {
	suite.StartEarly(t)
	s := suite.PrepareAlone(t)
	leader := s.StartWithMetrics("--leader-elect", "-v=6")
	s.Proxy.Once(suite.PortCreates, faultproxy.Answer(http.StatusTooManyRequests, ""))
	server, d := s.Running("web"), suite.AddRack(s, suite.SmallPage)
	d.InService(d.Mount("metal", "inspection: None"))
	standby := s.StartWithMetrics("--leader-elect")

	group := s.Group("edge", suite.Pooled)
	s.AwaitVerdict(s.Service("web", group, suite.LoadBalancer), v1alpha1.ReasonAccepted, "192.0.2.10")
	s.PlayMember(group, "edge1", map[netip.Addr]int64{netip.MustParseAddr("192.0.2.10"): 1})

	at := suite.Watch(s.Simulate(t, "site", sim.Options{}), "")
	fencing := at.Region.Fencing(region.Redfish)
	fencing[at.Host.Name] = at.Region.Fencing(region.IPMI)[at.Host.Name]
	at.SetFencing(fencing)
	at.Host.AddInstance(sim.InstanceSpec{OnVolume: true})
	at.Host.Crash()
	at.Protect()
	at.AwaitEvacuation(at.Host.Name, v1alpha1.EvacuationCompleted)
	at.AdminTap.Always(faultproxy.All, faultproxy.Answer(http.StatusServiceUnavailable, ""))

	// Neither is news of a new server.
	s.EraseStatus(server)
	s.AwaitReady(server)
	// This manager has no Cluster API. The scenario of an outage checks the rest.
	queries := slices.DeleteFunc(s.ShippedQueries(), suite.AsksForSuspensions)
	s.Eventually(func(g Gomega) {
		now := s.Scrape(g, leader)
		for _, query := range queries {
			now.ExpectAnswerable(g, query)
		}
		for service, kind := range map[string]string{
			"keystone": "identity", "nova": "compute", "neutron": "network", "glance": "image", "ironic": "baremetal",
		} {
			seen := slices.Concat(s.Proxy.Requests(faultproxy.To(kind)), at.AdminTap.Requests(faultproxy.To(kind)),
				d.Front.Requests(faultproxy.To(kind)))
			g.Expect(now.Sum("ironstack_requests_total", suite.Labelled{"service": service})).To(BeEquivalentTo(len(seen)), service)
		}
		for _, expected := range []struct {
			name   string
			labels suite.Labelled
		}{
			{"ironstack_requests_total", suite.Labelled{"service": "neutron", "method": "POST", "code": "429"}},
			{"ironstack_servers", suite.Labelled{"kind": "OpenStackServer", "namespace": s.Namespace, "state": "Running"}},
			{"ironstack_objects", suite.Labelled{"kind": "BareMetalServer", "ready": "True", "reason": "Ready"}},
			{"ironstack_hosts", suite.Labelled{"state": "Deployed"}},
			{"ironstack_evacuations", suite.Labelled{"phase": "Completed"}},
			{"ironstack_server_time_to_ready_seconds", suite.Labelled{"kind": "OpenStackServer"}},
			{"ironstack_server_time_to_ready_seconds", suite.Labelled{"kind": "BareMetalServer"}},
			{"ironstack_keepalived_vip_holder", suite.Labelled{"node": "edge1"}},
		} {
			g.Expect(now.Sum(expected.name, expected.labels)).To(BeEquivalentTo(1), "%v", expected)
		}
		g.Expect(now.Sum("ironstack_requests_total", suite.Labelled{"service": "ipmi", "method": "power", "code": "ok"})).
			To(BeNumerically(">=", 2))
		g.Expect(now.Sum("ironstack_requests_total", suite.Labelled{"service": "redfish", "code": "200"})).To(BeNumerically(">", 0))
		g.Expect(s.Scrape(g, standby)).NotTo(HaveKey("ironstack_objects"))
	}).Should(Succeed())

	s.RemoveAll(server)
	s.Eventually(func(g Gomega) float64 {
		return s.Scrape(g, leader).Sum("ironstack_servers", suite.Labelled{"kind": "OpenStackServer"})
	}).Should(BeZero())
}
