package instanceha

import (
	"net/http"
	"testing"

	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/servers"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
)

func TestServerRebootsOnceForEachTokenAndIsHeldOff(t *testing.T) {
	s := suite.Start(t)
	server := s.Server("web")
	server.Annotations = map[string]string{v1alpha1.RebootAnnotation: "from the manifest"}
	s.Create(server)
	s.AwaitReady(server)
	id, action := server.Status.InstanceID, faultproxy.Calls("POST", "/action")
	reboot := func(token string, result v1alpha1.RebootResult) string {
		s.Annotate(server, v1alpha1.RebootAnnotation, token)
		return s.AwaitReboot(server, token, result)
	}
	s.AwaitReboot(server, "from the manifest", v1alpha1.RebootFailed)

	s.Cloud.ResetState(id, servers.StateError)
	s.Proxy.Once(action, faultproxy.Answer(http.StatusTooManyRequests, ""))
	reboot("after a refusal", v1alpha1.RebootDone)
	s.AwaitReady(server)
	s.Expect(s.Actions(id)).To(HaveExactElements("reboot", "reboot"))
	s.Expect(s.Proxy.Requests(action)).To(HaveEach(HaveField("Body", ContainSubstring("HARD"))))

	killed := make(chan struct{})
	s.Proxy.Once(action, faultproxy.LoseReply(s.KillManager, func() { close(killed) }))
	s.Annotate(server, v1alpha1.RebootAnnotation, "through a crash")
	s.Eventually(killed).Should(BeClosed())
	s.Refresh(server)
	s.Expect(server.Status.Reboot.Result).To(Equal(v1alpha1.RebootPending), "a request that is on its way has no answer yet")
	s.EraseStatus(server)
	s.RestartManager()
	s.AwaitReboot(server, "through a crash", v1alpha1.RebootUnconfirmed)
	s.Edit(server, func() { server.Annotations = map[string]string{v1alpha1.RebootAnnotation: "through a crash"} })
	s.Await(server, func(g Gomega) { g.Expect(server.Annotations).To(HaveKey(v1alpha1.RebootTokenAnnotation)) })

	s.Annotate(server, v1alpha1.HoldOffAnnotation, "mine")
	s.AwaitReason(server, v1alpha1.ReasonHeldOff)
	s.Expect(server.Status.HeldOff).To(Equal("mine"))
	s.Expect(s.Cloud.Status(id)).To(Equal("SHUTOFF"))
	s.Expect(reboot("while held", v1alpha1.RebootFailed)).To(ContainSubstring("hold-off"))
	s.Annotate(server, v1alpha1.HoldOffAnnotation, "")
	s.AwaitReady(server)
	s.Expect(server.Status.HeldOff).To(BeEmpty())

	s.Edit(server, func() { server.Spec.Power = v1alpha1.PowerStopped })
	s.AwaitState(server, "SHUTOFF")
	s.Expect(reboot("while stopped", v1alpha1.RebootFailed)).To(Equal("spec.power is Stopped"))
	s.Edit(server, func() { server.Spec.Power = "" })
	s.AwaitReason(server, v1alpha1.ReasonInstanceStopped)
	reboot("as a start", v1alpha1.RebootDone)
	s.Expect(s.Actions(id)).To(HaveExactElements("reboot", "reboot", "reboot", "os-stop", "os-start", "os-stop", "os-start"))
	s.RemoveAll(server)
}

func TestUnhealthyMachineIsRebootedAndOnlyThenReplaced(t *testing.T) {
	suite.StartEarly(t)
	s := suite.Start(t)
	s.Name = "ladder"
	nodes, b := s.PlayWorkload(s.Cloud.Guests), s.Blueprint()
	cluster, _ := s.Cluster()
	controlPlane, controlPlaneMachine := b.ControlPlane()
	workers := b.Workers("small", 3)
	s.Create(controlPlaneMachine, controlPlane, b.Template("small"), workers)
	machines := s.AwaitMachines(workers)
	curable, withdrawn, incurable := machines[0], machines[1], machines[2]
	resumeReplacement := deferReplacement(s, incurable)
	cure, reprieve := nodes.Hang(curable.Name), nodes.Hang(withdrawn.Name)
	// The check must find all in one round, as it would stop at the first that has a request.
	s.Silence(nodes, append(machines, controlPlane)...)
	confirmFailed(s)
	check := s.HealthCheck()

	// A reboot cures one, and neither a restart nor a lost status repeats it.
	for _, machine := range machines {
		token := s.AwaitStep(machine, v1alpha1.ReasonRebooting).Status.Record.ID + ".1"
		s.AwaitReboot(&v1alpha1.OpenStackServer{ObjectMeta: s.Meta(machine.Name)}, token, v1alpha1.RebootDone)
		s.Expect(isOutOfService(s, machine)).To(BeFalse())
	}
	s.KillManager()
	s.EraseStatus(s.RequestOf(curable))
	s.EraseStatus(&v1alpha1.OpenStackServer{ObjectMeta: s.Meta(curable.Name)})
	s.RestartManager()
	s.AwaitStep(curable, v1alpha1.ReasonRebooting, "reboot 1 of 1")
	cure()

	// The only member of the control plane is not rebooted, and nothing would replace it.
	hurry(s, s.AwaitStep(controlPlane, v1alpha1.ReasonQuorumAtRisk))
	s.AwaitStep(controlPlane, v1alpha1.ReasonNoOwner, "quorum", "nothing replaces it")

	// One that is not cured is powered off, tainted and handed back.
	hurry(s, s.RequestOf(withdrawn))
	s.AwaitStep(withdrawn, v1alpha1.ReasonHandedBack, "still unhealthy", "MachineSet")
	s.Expect(s.Cloud.Status(suite.InstanceOf(withdrawn))).To(Equal("SHUTOFF"))
	s.Expect(isOutOfService(s, withdrawn)).To(BeTrue())
	s.AwaitGone(s.RequestOf(curable))

	// A cluster that is out of reach costs only the taint. Cluster API keeps the connection that it has.
	s.Pause(check)
	kubeconfig, request := &corev1.Secret{ObjectMeta: s.Meta(s.Name + "-kubeconfig")}, s.RequestOf(incurable)
	s.Edit(kubeconfig, func() { kubeconfig.Data["value"] = []byte("{}") })
	s.Edit(request, func() { request.Spec.BootTimeout, request.Spec.PowerOffTimeout = "1s", "3s" })
	s.AwaitStep(incurable, v1alpha1.ReasonHandedBack, "is not tainted")

	// Deleting a request takes all back, the taint first.
	s.StartDeleting(s.RequestOf(withdrawn))
	s.AwaitStep(withdrawn, v1alpha1.ReasonNodeUnreachable, "no current context")
	s.Expect(s.Actions(suite.InstanceOf(withdrawn))).To(HaveExactElements("reboot", "os-stop"))
	s.Edit(kubeconfig, func() { kubeconfig.Data["value"] = s.Workload().Kubeconfig })
	s.AwaitGone(s.RequestOf(withdrawn))
	s.Expect(isOutOfService(s, withdrawn)).To(BeFalse())
	reprieve()

	resumeReplacement()
	s.Expect(s.AwaitMachines(workers, incurable)).To(ContainElements(HaveField("Name", curable.Name), HaveField("Name", withdrawn.Name)))
	s.Expect(s.Actions(suite.InstanceOf(withdrawn))).To(HaveExactElements("reboot", "os-stop", "os-start"))
	s.Expect(s.Actions(suite.InstanceOf(curable))).To(HaveExactElements("reboot"))
	s.Expect(s.Actions(suite.InstanceOf(controlPlane))).To(BeEmpty())
	s.RemoveAll(cluster)
}

// A cluster with no kubeconfig Secret is as far out of Cluster API's reach as one whose API servers are off.
func TestControlPlaneThatIsOffIsStartedThoughItsClusterIsOutOfReach(t *testing.T) {
	s := suite.Start(t)
	cluster, _ := s.Cluster()
	first, second, optedOut, worker := s.ApplyControlPlane("a"), s.ApplyControlPlane("b"), s.ApplyControlPlane("c"), s.ApplyNode("d")
	all := []suite.Node{first, second, optedOut, worker}
	s.AwaitNodes(all...)
	for _, n := range all {
		s.Await(n.Owner, func(g Gomega) { g.Expect(n.Owner.Spec.ProviderID).NotTo(BeEmpty()) })
		s.Cloud.Stop(suite.InstanceOf(n.Owner))
	}
	for _, n := range all {
		s.AwaitReason(n.IronstackMachine, v1alpha1.ReasonInstanceStopped)
	}
	s.Annotate(optedOut.Owner, clusterv1.MachineSkipRemediationAnnotation, "true")
	check := s.HealthCheck(func(check *clusterv1.MachineHealthCheck) {
		check.Annotations = map[string]string{clusterv1.PausedAnnotation: "true"}
	})
	s.AwaitPolls(1)
	s.Expect(s.Proxy.Requests(suite.AsksTo("os-start"))).To(BeEmpty(), "neither with no check, nor with a paused one")

	s.Annotate(check, clusterv1.PausedAnnotation, "")
	s.AwaitNodes(first, second)
	s.AwaitGone(s.RequestOf(first), s.RequestOf(second))
	s.Cloud.Stop(suite.InstanceOf(first.Owner))
	s.Eventually(s.Actions).WithArguments(suite.InstanceOf(first.Owner)).Should(HaveExactElements("os-start", "os-start"))
	s.AwaitNodes(first)
	s.AwaitGone(s.RequestOf(first))
	s.Expect(s.Proxy.Requests(faultproxy.Calls("POST", "/action"))).To(HaveLen(3), "the others stay off, and nothing is rebooted")
	s.RemoveAll(cluster)
}
