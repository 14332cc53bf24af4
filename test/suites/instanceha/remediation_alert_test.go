//go:build !e2e

package instanceha

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/intstr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
)

func TestOutageIsReportedAndRememberedThoughTheCheckMakesNoRequest(t *testing.T) {
	suite.StartEarly(t)
	s := suite.StartWithoutManager(t)
	metrics := s.StartWithMetrics("--namespace", s.Namespace)
	nodes, workers := runThreeWorkers(s, "refused")
	straggler := workers[0]
	s.Silence(nodes, straggler)
	revive := s.Silence(nodes, workers[1:]...)
	check := s.HealthCheck(func(check *clusterv1.MachineHealthCheck) {
		check.Spec.Remediation.TriggerIf.UnhealthyLessThanOrEqualTo = new(intstr.FromInt32(1))
	})
	awaitSuspension(s, check, v1alpha1.ReasonTooManySilentNodes)
	queries := slices.DeleteFunc(s.ShippedQueries(), func(query string) bool { return !suite.AsksForSuspensions(query) })
	s.Expect(queries).NotTo(BeEmpty())
	s.Eventually(func(g Gomega) {
		now := s.Scrape(g, metrics)
		g.Expect(now.Sum("ironstack_remediation_suspended", suite.Labelled{"namespace": s.Namespace, "name": s.Name})).To(BeEquivalentTo(1))
		for _, query := range queries {
			now.ExpectAnswerable(g, query)
		}
	}).Should(Succeed())

	revive()
	s.AwaitStep(straggler, v1alpha1.ReasonWaitingForNode, "outage of its cluster has just ended")
	s.Eventually(func(g Gomega) suite.Scraped { return s.Scrape(g, metrics) }).ShouldNot(HaveKey("ironstack_remediation_suspended"))
	s.Expect(s.Proxy.Requests(faultproxy.Calls("POST", "/action"))).To(BeEmpty())
}
