//go:build !e2e

package suites

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/intstr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
)

func TestOutageIsReportedAndRememberedThoughTheCheckMakesNoRequest(t *testing.T) {
	startEarly(t)
	s := startWithoutManager(t)
	metrics := s.startWithMetrics("--namespace", s.namespace)
	nodes, workers := s.runThreeWorkers("refused")
	straggler := workers[0]
	s.silence(nodes, straggler)
	revive := s.silence(nodes, workers[1:]...)
	check := s.healthCheck(func(check *clusterv1.MachineHealthCheck) {
		check.Spec.Remediation.TriggerIf.UnhealthyLessThanOrEqualTo = new(intstr.FromInt32(1))
	})
	s.awaitSuspension(check, v1alpha1.ReasonTooManySilentNodes)
	queries := slices.DeleteFunc(s.shippedQueries(), func(query string) bool { return !asksForSuspensions(query) })
	s.Expect(queries).NotTo(BeEmpty())
	s.Eventually(func(g Gomega) {
		now := s.scrape(g, metrics)
		g.Expect(now.sum("ironstack_remediation_suspended", labelled{"namespace": s.namespace, "name": s.name})).To(BeEquivalentTo(1))
		for _, query := range queries {
			now.expectAnswerable(g, query)
		}
	}).Should(Succeed())

	revive()
	s.awaitStep(straggler, v1alpha1.ReasonWaitingForNode, "outage of its cluster has just ended")
	s.Eventually(func(g Gomega) scraped { return s.scrape(g, metrics) }).ShouldNot(HaveKey("ironstack_remediation_suspended"))
	s.Expect(s.proxy.Requests(faultproxy.Calls("POST", "/action"))).To(BeEmpty())
}
