package suites

import (
	"net/http"
	"testing"

	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/servers"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
)

func TestServerRebootsOnceForEachTokenAndIsHeldOff(t *testing.T) {
	s := start(t)
	server := s.server("web")
	server.Annotations = map[string]string{v1alpha1.RebootAnnotation: "from the manifest"}
	s.create(server)
	s.awaitReady(server)
	id, action := server.Status.InstanceID, faultproxy.Calls("POST", "/action")
	reboot := func(token string, result v1alpha1.RebootResult) string {
		s.annotate(server, v1alpha1.RebootAnnotation, token)
		return s.awaitReboot(server, token, result)
	}
	s.awaitReboot(server, "from the manifest", v1alpha1.RebootFailed)

	s.cloud.ResetState(id, servers.StateError)
	s.proxy.Once(action, faultproxy.Answer(http.StatusTooManyRequests, ""))
	reboot("after a refusal", v1alpha1.RebootDone)
	s.awaitReady(server)
	s.Expect(s.actions(id)).To(HaveExactElements("reboot", "reboot"))
	s.Expect(s.proxy.Requests(action)).To(HaveEach(HaveField("Body", ContainSubstring("HARD"))))

	killed := make(chan struct{})
	s.proxy.Once(action, faultproxy.LoseReply(s.killManager, func() { close(killed) }))
	s.annotate(server, v1alpha1.RebootAnnotation, "through a crash")
	s.Eventually(killed).Should(BeClosed())
	s.refresh(server)
	s.Expect(server.Status.Reboot.Result).To(Equal(v1alpha1.RebootPending), "a request that is on its way has no answer yet")
	s.eraseStatus(server)
	s.restartManager()
	s.awaitReboot(server, "through a crash", v1alpha1.RebootUnconfirmed)
	s.edit(server, func() { server.Annotations = map[string]string{v1alpha1.RebootAnnotation: "through a crash"} })
	s.await(server, func(g Gomega) { g.Expect(server.Annotations).To(HaveKey(v1alpha1.RebootTokenAnnotation)) })

	s.annotate(server, v1alpha1.HoldOffAnnotation, "mine")
	s.awaitReason(server, v1alpha1.ReasonHeldOff)
	s.Expect(server.Status.HeldOff).To(Equal("mine"))
	s.Expect(s.cloud.Status(id)).To(Equal("SHUTOFF"))
	s.Expect(reboot("while held", v1alpha1.RebootFailed)).To(ContainSubstring("hold-off"))
	s.annotate(server, v1alpha1.HoldOffAnnotation, "")
	s.awaitReady(server)
	s.Expect(server.Status.HeldOff).To(BeEmpty())

	s.edit(server, func() { server.Spec.Power = v1alpha1.PowerStopped })
	s.awaitState(server, "SHUTOFF")
	s.Expect(reboot("while stopped", v1alpha1.RebootFailed)).To(Equal("spec.power is Stopped"))
	s.edit(server, func() { server.Spec.Power = "" })
	s.awaitReason(server, v1alpha1.ReasonInstanceStopped)
	reboot("as a start", v1alpha1.RebootDone)
	s.Expect(s.actions(id)).To(HaveExactElements("reboot", "reboot", "reboot", "os-stop", "os-start", "os-stop", "os-start"))
	s.removeAll(server)
}

func TestUnhealthyMachineIsRebootedAndOnlyThenReplaced(t *testing.T) {
	startEarly(t)
	s := start(t)
	s.name = "ladder"
	nodes, b := s.playWorkload(s.cloud.Guests), s.blueprint()
	cluster, _ := s.cluster()
	controlPlane, controlPlaneMachine := b.ControlPlane()
	workers := b.Workers("small", 3)
	s.create(controlPlaneMachine, controlPlane, b.Template("small"), workers)
	machines := s.awaitMachines(workers)
	curable, withdrawn, incurable := machines[0], machines[1], machines[2]
	resumeReplacement := s.deferReplacement(incurable)
	cure, reprieve := nodes.hang(curable.Name), nodes.hang(withdrawn.Name)
	// The check must find all in one round, as it would stop at the first that has a request.
	s.silence(nodes, append(machines, controlPlane)...)
	s.confirmFailed()
	check := s.healthCheck()

	// A reboot cures one, and neither a restart nor a lost status repeats it.
	for _, machine := range machines {
		token := s.awaitStep(machine, v1alpha1.ReasonRebooting).Status.Record.ID + ".1"
		s.awaitReboot(&v1alpha1.OpenStackServer{ObjectMeta: s.meta(machine.Name)}, token, v1alpha1.RebootDone)
		s.Expect(s.isOutOfService(machine)).To(BeFalse())
	}
	s.killManager()
	s.eraseStatus(s.requestOf(curable))
	s.eraseStatus(&v1alpha1.OpenStackServer{ObjectMeta: s.meta(curable.Name)})
	s.restartManager()
	s.awaitStep(curable, v1alpha1.ReasonRebooting, "reboot 1 of 1")
	cure()

	// The only member of the control plane is not rebooted, and nothing would replace it.
	s.hurry(s.awaitStep(controlPlane, v1alpha1.ReasonQuorumAtRisk))
	s.awaitStep(controlPlane, v1alpha1.ReasonNoOwner, "quorum", "nothing replaces it")

	// One that is not cured is powered off, tainted and handed back.
	s.hurry(s.requestOf(withdrawn))
	s.awaitStep(withdrawn, v1alpha1.ReasonHandedBack, "still unhealthy", "MachineSet")
	s.Expect(s.cloud.Status(instanceOf(withdrawn))).To(Equal("SHUTOFF"))
	s.Expect(s.isOutOfService(withdrawn)).To(BeTrue())
	s.awaitGone(s.requestOf(curable))

	// A cluster that is out of reach costs only the taint. Cluster API keeps the connection that it has.
	s.pause(check)
	kubeconfig, request := &corev1.Secret{ObjectMeta: s.meta(s.name + "-kubeconfig")}, s.requestOf(incurable)
	s.edit(kubeconfig, func() { kubeconfig.Data["value"] = []byte("{}") })
	s.edit(request, func() { request.Spec.BootTimeout, request.Spec.PowerOffTimeout = "1s", "3s" })
	s.awaitStep(incurable, v1alpha1.ReasonHandedBack, "is not tainted")

	// Deleting a request takes all back, the taint first.
	s.startDeleting(s.requestOf(withdrawn))
	s.awaitStep(withdrawn, v1alpha1.ReasonNodeUnreachable, "no current context")
	s.Expect(s.actions(instanceOf(withdrawn))).To(HaveExactElements("reboot", "os-stop"))
	s.edit(kubeconfig, func() { kubeconfig.Data["value"] = world.workload.Kubeconfig })
	s.awaitGone(s.requestOf(withdrawn))
	s.Expect(s.isOutOfService(withdrawn)).To(BeFalse())
	reprieve()

	resumeReplacement()
	s.Expect(s.awaitMachines(workers, incurable)).To(ContainElements(HaveField("Name", curable.Name), HaveField("Name", withdrawn.Name)))
	s.Expect(s.actions(instanceOf(withdrawn))).To(HaveExactElements("reboot", "os-stop", "os-start"))
	s.Expect(s.actions(instanceOf(curable))).To(HaveExactElements("reboot"))
	s.Expect(s.actions(instanceOf(controlPlane))).To(BeEmpty())
	s.removeAll(cluster)
}

// A cluster with no kubeconfig Secret is as far out of Cluster API's reach as one whose API servers are off.
func TestControlPlaneThatIsOffIsStartedThoughItsClusterIsOutOfReach(t *testing.T) {
	s := start(t)
	cluster, _ := s.cluster()
	first, second, optedOut, worker := s.applyControlPlane("a"), s.applyControlPlane("b"), s.applyControlPlane("c"), s.applyNode("d")
	all := []node{first, second, optedOut, worker}
	s.awaitNodes(all...)
	for _, n := range all {
		s.await(n.owner, func(g Gomega) { g.Expect(n.owner.Spec.ProviderID).NotTo(BeEmpty()) })
		s.cloud.Stop(instanceOf(n.owner))
	}
	for _, n := range all {
		s.awaitReason(n.IronstackMachine, v1alpha1.ReasonInstanceStopped)
	}
	s.annotate(optedOut.owner, clusterv1.MachineSkipRemediationAnnotation, "true")
	check := s.healthCheck(func(check *clusterv1.MachineHealthCheck) {
		check.Annotations = map[string]string{clusterv1.PausedAnnotation: "true"}
	})
	s.awaitPolls(1)
	s.Expect(s.proxy.Requests(asksTo("os-start"))).To(BeEmpty(), "neither with no check, nor with a paused one")

	s.annotate(check, clusterv1.PausedAnnotation, "")
	s.awaitNodes(first, second)
	s.awaitGone(s.requestOf(first), s.requestOf(second))
	s.cloud.Stop(instanceOf(first.owner))
	s.Eventually(s.actions).WithArguments(instanceOf(first.owner)).Should(HaveExactElements("os-start", "os-start"))
	s.awaitNodes(first)
	s.awaitGone(s.requestOf(first))
	s.Expect(s.proxy.Requests(faultproxy.Calls("POST", "/action"))).To(HaveLen(3), "the others stay off, and nothing is rebooted")
	s.removeAll(cluster)
}
