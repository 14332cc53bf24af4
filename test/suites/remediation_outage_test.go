//go:build !e2e

package suites

import (
	"regexp"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/util/intstr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/internal/test/tap"
)

func (s *scenario) awaitSuspension(check *clusterv1.MachineHealthCheck, reason string) (message string) {
	s.t.Helper()
	s.await(check, func(g Gomega) {
		g.Expect(meta.FindStatusCondition(check.Status.Conditions, v1alpha1.RemediationSuspendedCondition)).To(And(Not(BeNil()), HaveField("Reason", reason)))
	})
	return meta.FindStatusCondition(check.Status.Conditions, v1alpha1.RemediationSuspendedCondition).Message
}

// startSilenceable starts a cluster of one control-plane Machine and three workers, and returns the URL of the metrics too.
func startSilenceable(t *testing.T, name string) (s *scenario, nodes *kubelets, workers []*clusterv1.Machine, metrics string) {
	t.Helper()
	startEarly(t)
	s = startWithoutManager(t)
	s.name, metrics = name, s.startWithMetrics("--namespace", s.namespace)
	nodes, b := s.playWorkload(s.cloud.Guests), s.blueprint()
	s.cluster()
	controlPlane, controlPlaneMachine := b.ControlPlane()
	deployment := b.Workers("small", 3)
	s.create(controlPlaneMachine, controlPlane, b.Template("small"), deployment)
	s.awaitNodeReady(controlPlane)
	return s, nodes, s.awaitMachines(deployment), metrics
}

func TestNodesThatFallSilentTogetherAreNeitherRebootedNorReplaced(t *testing.T) {
	s, nodes, workers, _ := startSilenceable(t, "switch")
	early, late, off := workers[0], workers[1], workers[2]
	actions := tap.Calls("POST", "/action")

	// The check has failed the first before the others show.
	s.silence(nodes, early)
	check, request := s.healthCheckWithLimits("{silenceTimeout: null}"), s.requestOf(early)
	s.await(request, func(g Gomega) { g.Expect(readiness(request)).NotTo(BeEmpty()) })
	s.Expect(request.Spec.SilenceTimeout).To(BeEquivalentTo("1m"))
	// A busy machine may need longer than that for the others.
	s.edit(request, func() { request.Spec.SilenceTimeout = "1h" })
	revive := s.silence(nodes, late, off)
	s.Expect(s.tap.Requests(actions)).To(BeEmpty())
	s.awaitStep(early, v1alpha1.ReasonTooManySilentNodes, "3 of the cluster's 4 Nodes")
	s.awaitSuspension(check, v1alpha1.ReasonTooManySilentNodes)
	s.edit(request, func() { request.Spec.SilenceTimeout = "0s" })

	// One that is off is started all the same.
	s.cloud.Stop(instanceOf(off))
	s.ensureRequest(off, "{}")
	s.Eventually(s.actions).WithArguments(instanceOf(off)).Should(HaveExactElements("os-start"))

	// The last to come back has its time, also if every status is lost meanwhile.
	s.killManager()
	revive()
	s.awaitNodeReady(late, off)
	s.eraseStatus(request)
	s.eraseStatus(check)
	s.restartManager()
	s.awaitStep(early, v1alpha1.ReasonWaitingForNode, "outage of its cluster has just ended")
	s.awaitPolls(1)
	s.Expect(s.tap.Requests(actions)).To(HaveLen(1))

	// An admin goes on as the message says.
	s.silence(nodes, late)
	message := s.awaitSuspension(check, v1alpha1.ReasonTooManySilentNodes)
	word := regexp.MustCompile(`annotation (\S+)=(\S+)$`).FindStringSubmatch(message)
	s.Expect(word).To(HaveLen(3), message)
	s.annotate(s.blueprint().Cluster(), word[1], word[2])
	s.Eventually(s.actions).WithArguments(instanceOf(early)).Should(HaveExactElements("reboot"))
	s.awaitSuspension(check, v1alpha1.ReasonOutageOver)
}

func TestOutageIsReportedAndRememberedThoughTheCheckMakesNoRequest(t *testing.T) {
	s, nodes, workers, metrics := startSilenceable(t, "refused")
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
	s.Expect(s.tap.Requests(tap.Calls("POST", "/action"))).To(BeEmpty())
}
