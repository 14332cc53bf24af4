package instanceha

import (
	"regexp"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
)

func awaitSuspension(s *suite.Scenario, check *clusterv1.MachineHealthCheck, reason string) (message string) {
	s.T.Helper()
	s.Await(check, func(g Gomega) {
		g.Expect(meta.FindStatusCondition(check.Status.Conditions, v1alpha1.RemediationSuspendedCondition)).
			To(And(Not(BeNil()), HaveField("Reason", reason)))
	})
	return meta.FindStatusCondition(check.Status.Conditions, v1alpha1.RemediationSuspendedCondition).Message
}

// runThreeWorkers starts a cluster of four Nodes.
func runThreeWorkers(s *suite.Scenario, name string) (nodes *suite.Kubelets, workers []*clusterv1.Machine) {
	s.T.Helper()
	s.Name = name
	nodes, b := s.PlayWorkload(s.Cloud.Guests), s.Blueprint()
	s.Cluster()
	controlPlane, controlPlaneMachine := b.ControlPlane()
	deployment := b.Workers("small", 3)
	s.Create(controlPlaneMachine, controlPlane, b.Template("small"), deployment)
	s.AwaitNodeReady(controlPlane)
	return nodes, s.AwaitMachines(deployment)
}

func TestNodesThatFallSilentTogetherAreNeitherRebootedNorReplaced(t *testing.T) {
	suite.StartEarly(t)
	s := suite.Start(t)
	nodes, workers := runThreeWorkers(s, "switch")
	early, late, off := workers[0], workers[1], workers[2]
	actions := faultproxy.Calls("POST", "/action")

	// The check has failed the first before the others show.
	s.Silence(nodes, early)
	check, request := s.HealthCheckWithLimits("{silenceTimeout: null}"), s.RequestOf(early)
	s.Await(request, func(g Gomega) { g.Expect(suite.Readiness(request)).NotTo(BeEmpty()) })
	s.Expect(request.Spec.SilenceTimeout).To(BeEquivalentTo("1m"))
	// A busy machine may need longer than that for the others.
	s.Edit(request, func() { request.Spec.SilenceTimeout = "1h" })
	revive := s.Silence(nodes, late, off)
	s.Expect(s.Proxy.Requests(actions)).To(BeEmpty())
	s.AwaitStep(early, v1alpha1.ReasonTooManySilentNodes, "3 of the cluster's 4 Nodes")
	awaitSuspension(s, check, v1alpha1.ReasonTooManySilentNodes)
	s.Edit(request, func() { request.Spec.SilenceTimeout = "0s" })

	// One that is off is started all the same.
	s.Cloud.Stop(suite.InstanceOf(off))
	ensureRequest(s, off)
	s.Eventually(s.Actions).WithArguments(suite.InstanceOf(off)).Should(HaveExactElements("os-start"))

	// The last to come back has its time, also if every status is lost meanwhile.
	s.KillManager()
	revive()
	s.AwaitNodeReady(late, off)
	s.EraseStatus(request)
	s.EraseStatus(check)
	s.RestartManager()
	s.AwaitStep(early, v1alpha1.ReasonWaitingForNode, "outage of its cluster has just ended")
	s.AwaitPolls(1)
	s.Expect(s.Proxy.Requests(actions)).To(HaveLen(1))

	// An admin goes on as the message says.
	s.Silence(nodes, late)
	message := awaitSuspension(s, check, v1alpha1.ReasonTooManySilentNodes)
	word := regexp.MustCompile(`annotation (\S+)=(\S+)$`).FindStringSubmatch(message)
	s.Expect(word).To(HaveLen(3), message)
	s.Annotate(s.Blueprint().Cluster(), word[1], word[2])
	s.Eventually(s.Actions).WithArguments(suite.InstanceOf(early)).Should(HaveExactElements("reboot"))
	awaitSuspension(s, check, v1alpha1.ReasonOutageOver)
	s.RemoveAll(s.Blueprint().Cluster())
}
