package suites

import (
	"regexp"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
)

func (s *scenario) awaitSuspension(check *clusterv1.MachineHealthCheck, reason string) (message string) {
	s.t.Helper()
	s.await(check, func(g Gomega) {
		g.Expect(meta.FindStatusCondition(check.Status.Conditions, v1alpha1.RemediationSuspendedCondition)).
			To(And(Not(BeNil()), HaveField("Reason", reason)))
	})
	return meta.FindStatusCondition(check.Status.Conditions, v1alpha1.RemediationSuspendedCondition).Message
}

// runThreeWorkers starts a cluster of four Nodes.
func (s *scenario) runThreeWorkers(name string) (nodes *kubelets, workers []*clusterv1.Machine) {
	s.t.Helper()
	s.name = name
	nodes, b := s.playWorkload(s.cloud.Guests), s.blueprint()
	s.cluster()
	controlPlane, controlPlaneMachine := b.ControlPlane()
	deployment := b.Workers("small", 3)
	s.create(controlPlaneMachine, controlPlane, b.Template("small"), deployment)
	s.awaitNodeReady(controlPlane)
	return nodes, s.awaitMachines(deployment)
}

func TestNodesThatFallSilentTogetherAreNeitherRebootedNorReplaced(t *testing.T) {
	startEarly(t)
	s := start(t)
	nodes, workers := s.runThreeWorkers("switch")
	early, late, off := workers[0], workers[1], workers[2]
	actions := faultproxy.Calls("POST", "/action")

	// The check has failed the first before the others show.
	s.silence(nodes, early)
	check, request := s.healthCheckWithLimits("{silenceTimeout: null}"), s.requestOf(early)
	s.await(request, func(g Gomega) { g.Expect(readiness(request)).NotTo(BeEmpty()) })
	s.Expect(request.Spec.SilenceTimeout).To(BeEquivalentTo("1m"))
	// A busy machine may need longer than that for the others.
	s.edit(request, func() { request.Spec.SilenceTimeout = "1h" })
	revive := s.silence(nodes, late, off)
	s.Expect(s.proxy.Requests(actions)).To(BeEmpty())
	s.awaitStep(early, v1alpha1.ReasonTooManySilentNodes, "3 of the cluster's 4 Nodes")
	s.awaitSuspension(check, v1alpha1.ReasonTooManySilentNodes)
	s.edit(request, func() { request.Spec.SilenceTimeout = "0s" })

	// One that is off is started all the same.
	s.cloud.Stop(instanceOf(off))
	s.ensureRequest(off)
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
	s.Expect(s.proxy.Requests(actions)).To(HaveLen(1))

	// An admin goes on as the message says.
	s.silence(nodes, late)
	message := s.awaitSuspension(check, v1alpha1.ReasonTooManySilentNodes)
	word := regexp.MustCompile(`annotation (\S+)=(\S+)$`).FindStringSubmatch(message)
	s.Expect(word).To(HaveLen(3), message)
	s.annotate(s.blueprint().Cluster(), word[1], word[2])
	s.Eventually(s.actions).WithArguments(instanceOf(early)).Should(HaveExactElements("reboot"))
	s.awaitSuspension(check, v1alpha1.ReasonOutageOver)
	s.removeAll(s.blueprint().Cluster())
}
