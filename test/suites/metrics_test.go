//go:build !e2e

package suites

import (
	"encoding/json"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	"sigs.k8s.io/yaml"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/env"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/region"
	"github.com/ironstack/ironstack/test/sim"
)

type (
	// scraped holds the metrics of a program, by their names.
	scraped map[string]*dto.MetricFamily
	// labelled selects series.
	labelled map[string]string
)

func parseMetrics(g Gomega, text string) scraped {
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(strings.NewReader(text))
	g.Expect(err).NotTo(HaveOccurred())
	return families
}

func (s *scenario) scrape(g Gomega, url string) scraped {
	status, text := s.get(url, "")
	g.Expect(status).To(Equal(http.StatusOK), text)
	g.Expect(env.Alarms(text)).To(BeEmpty())
	return parseMetrics(g, text)
}

// sum adds up the selected series of a metric. Of a histogram it takes the count.
func (m scraped) sum(name string, selected labelled) (total float64) {
	for _, series := range m[name].GetMetric() {
		matches := 0
		for _, label := range series.GetLabel() {
			if value, asked := selected[label.GetName()]; asked && value == label.GetValue() {
				matches++
			}
		}
		if matches == len(selected) {
			total += series.GetGauge().GetValue() + series.GetCounter().GetValue() + float64(series.GetHistogram().GetSampleCount())
		}
	}
	return total
}

// labelsOf returns the labels of the series with a name, and whether there are any such series.
func (m scraped) labelsOf(name string) (labels []string, exists bool) {
	family := m[name]
	stem := m[name[:max(0, strings.LastIndex(name, "_"))]]
	if stem.GetType() == dto.MetricType_HISTOGRAM && histogramPart.MatchString(name) {
		family, labels = stem, []string{"le"}
	} else if family.GetType() == dto.MetricType_HISTOGRAM {
		return nil, false
	}
	for _, series := range family.GetMetric() {
		for _, label := range series.GetLabel() {
			labels = append(labels, label.GetName())
		}
	}
	return labels, family != nil
}

var (
	histogramPart = regexp.MustCompile(`_(bucket|count|sum)$`)
	// Each metric in a shipped query has braces, if only empty ones, so no other word with an underscore may stand without a parenthesis.
	selector  = regexp.MustCompile(`(\w+)\{([^}]*)\}`)
	bareName  = regexp.MustCompile(`\b[a-z]\w*_\w+\b([^({]|$)`)
	matcher   = regexp.MustCompile(`(\w+)[=!]`)
	labelList = regexp.MustCompile(`\b(?:by|on) \(([^)]*)\)`)
)

// shippedQueries returns those of the alerts and of the dashboard.
func (s *scenario) shippedQueries() (queries []string) {
	root, err := env.Root()
	s.Expect(err).NotTo(HaveOccurred())
	read := func(name string) []byte {
		text, err := os.ReadFile(filepath.Join(root, "config", "monitoring", name))
		s.Expect(err).NotTo(HaveOccurred())
		return text
	}
	type query struct{ Expr string }
	var alerts struct {
		Spec struct{ Groups []struct{ Rules []query } }
	}
	var dashboard struct{ Panels []struct{ Targets []query } }
	s.Expect(yaml.Unmarshal(read("alerts.yaml"), &alerts)).To(Succeed())
	s.Expect(json.Unmarshal(read("dashboard.json"), &dashboard)).To(Succeed())
	var inAlerts, inPanels []query
	for _, group := range alerts.Spec.Groups {
		inAlerts = append(inAlerts, group.Rules...)
	}
	for _, panel := range dashboard.Panels {
		inPanels = append(inPanels, panel.Targets...)
	}
	s.Expect([][]query{inAlerts, inPanels}).NotTo(ContainElement(BeEmpty()))
	for _, each := range slices.Concat(inAlerts, inPanels) {
		queries = append(queries, each.Expr)
	}
	return queries
}

func asksForSuspensions(query string) bool {
	return strings.Contains(query, "ironstack_remediation_suspended")
}

// expectAnswerable checks that each metric and label in a query exists.
func (m scraped) expectAnswerable(g Gomega, query string) {
	// Prometheus adds these.
	known := []string{"job", "pod"}
	g.Expect(bareName.FindString(query)).To(BeEmpty(), query)
	g.Expect(query).To(MatchRegexp(selector.String()))
	for _, selected := range selector.FindAllStringSubmatch(query, -1) {
		labels, exists := m.labelsOf(selected[1])
		g.Expect(exists).To(BeTrue(), "there is no metric %s", selected[1])
		for _, label := range matcher.FindAllStringSubmatch(selected[2], -1) {
			g.Expect(append(labels, "job", "pod")).To(ContainElement(label[1]), query)
		}
		known = append(known, labels...)
	}
	for _, list := range labelList.FindAllStringSubmatch(query, -1) {
		g.Expect(known).To(ContainElements(strings.Split(list[1], ", ")), query)
	}
}

func TestMetricsCountEveryRequestAndAnswerTheShippedQueries(t *testing.T) {
	startEarly(t)
	s := prepareAlone(t)
	leader := s.startWithMetrics("--leader-elect", "-v=6")
	s.proxy.Once(portCreates, faultproxy.Answer(http.StatusTooManyRequests, ""))
	server, d := s.running("web"), addRack(s, smallPage)
	d.inService(d.mount("metal", "inspection: None"))
	standby := s.startWithMetrics("--leader-elect")

	group := s.group("edge", pooled)
	s.awaitVerdict(s.service("web", group, loadBalancer), v1alpha1.ReasonAccepted, "192.0.2.10")
	s.playMember(group, "edge1", map[netip.Addr]int64{netip.MustParseAddr("192.0.2.10"): 1})

	at := watch(s.simulate(t, "site", sim.Options{}), "")
	fencing := at.region.Fencing(region.Redfish)
	fencing[at.host.Name] = at.region.Fencing(region.IPMI)[at.host.Name]
	at.setFencing(fencing)
	at.host.AddInstance(sim.InstanceSpec{OnVolume: true})
	at.host.Crash()
	at.protect()
	at.awaitEvacuation(at.host.Name, v1alpha1.EvacuationCompleted)
	at.adminTap.Always(faultproxy.All, faultproxy.Answer(http.StatusServiceUnavailable, ""))

	// Neither is news of a new server.
	s.eraseStatus(server)
	s.awaitReady(server)
	// This manager has no Cluster API. The scenario of an outage checks the rest.
	queries := slices.DeleteFunc(s.shippedQueries(), asksForSuspensions)
	s.Eventually(func(g Gomega) {
		now := s.scrape(g, leader)
		for _, query := range queries {
			now.expectAnswerable(g, query)
		}
		for service, kind := range map[string]string{
			"keystone": "identity", "nova": "compute", "neutron": "network", "glance": "image", "ironic": "baremetal",
		} {
			seen := slices.Concat(s.proxy.Requests(faultproxy.To(kind)), at.adminTap.Requests(faultproxy.To(kind)),
				d.front.Requests(faultproxy.To(kind)))
			g.Expect(now.sum("ironstack_requests_total", labelled{"service": service})).To(BeEquivalentTo(len(seen)), service)
		}
		for _, expected := range []struct {
			name   string
			labels labelled
		}{
			{"ironstack_requests_total", labelled{"service": "neutron", "method": "POST", "code": "429"}},
			{"ironstack_servers", labelled{"kind": "OpenStackServer", "namespace": s.namespace, "state": "Running"}},
			{"ironstack_objects", labelled{"kind": "BareMetalServer", "ready": "True", "reason": "Ready"}},
			{"ironstack_hosts", labelled{"state": "Deployed"}},
			{"ironstack_evacuations", labelled{"phase": "Completed"}},
			{"ironstack_server_time_to_ready_seconds", labelled{"kind": "OpenStackServer"}},
			{"ironstack_server_time_to_ready_seconds", labelled{"kind": "BareMetalServer"}},
			{"ironstack_keepalived_vip_holder", labelled{"node": "edge1"}},
		} {
			g.Expect(now.sum(expected.name, expected.labels)).To(BeEquivalentTo(1), "%v", expected)
		}
		g.Expect(now.sum("ironstack_requests_total", labelled{"service": "ipmi", "method": "power", "code": "ok"})).
			To(BeNumerically(">=", 2))
		g.Expect(now.sum("ironstack_requests_total", labelled{"service": "redfish", "code": "200"})).To(BeNumerically(">", 0))
		g.Expect(s.scrape(g, standby)).NotTo(HaveKey("ironstack_objects"))
	}).Should(Succeed())

	s.removeAll(server)
	s.Eventually(func(g Gomega) float64 {
		return s.scrape(g, leader).sum("ironstack_servers", labelled{"kind": "OpenStackServer"})
	}).Should(BeZero())
}
