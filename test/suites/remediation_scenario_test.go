package suites

import (
	"slices"
	"strings"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
)

// healthCheck creates the blueprint's MachineHealthCheck, after any changes, with a template of the default limits,
// but for the waits before a silent Node's reboot.
func (s *scenario) healthCheck(changes ...func(*clusterv1.MachineHealthCheck)) *clusterv1.MachineHealthCheck {
	s.t.Helper()
	return s.healthCheckWithLimits("{}", changes...)
}

func (s *scenario) healthCheckWithLimits(limits string, changes ...func(*clusterv1.MachineHealthCheck)) *clusterv1.MachineHealthCheck {
	s.t.Helper()
	check, template := s.blueprint().HealthCheck()
	template.Spec.Template.Spec = overlay[v1alpha1.InstanceHARemediationSpec](s, "{silenceTimeout: 0s, postTimeout: 0s}", []string{limits})
	for _, change := range changes {
		change(check)
	}
	s.create(template, check)
	s.awaitReady(template)
	return check
}

// awaitMachines waits until a MachineDeployment has all its Machines, each with a ready Node, and none is a former one.
func (s *scenario) awaitMachines(workers *clusterv1.MachineDeployment, former ...*clusterv1.Machine) (found []*clusterv1.Machine) {
	s.t.Helper()
	s.Eventually(func(g Gomega) {
		var machines clusterv1.MachineList
		g.Expect(s.kube.List(s.ctx, &machines, client.InNamespace(s.namespace),
			client.MatchingLabels{clusterv1.MachineDeploymentNameLabel: workers.Name})).To(Succeed())
		g.Expect(machines.Items).To(HaveLen(int(*workers.Spec.Replicas)))
		found = nil
		for _, each := range machines.Items {
			g.Expect(former).NotTo(ContainElement(HaveField("Name", each.Name)))
			g.Expect(meta.IsStatusConditionTrue(each.Status.Conditions, clusterv1.MachineNodeReadyCondition)).To(BeTrue(), each.Name)
			g.Expect(each.Spec.ProviderID).NotTo(BeEmpty())
			found = append(found, &each)
		}
	}).Should(Succeed())
	return found
}

func (s *scenario) awaitNodeReady(machines ...*clusterv1.Machine) {
	s.t.Helper()
	for _, machine := range machines {
		s.await(machine, func(g Gomega) {
			g.Expect(meta.IsStatusConditionTrue(machine.Status.Conditions, clusterv1.MachineNodeReadyCondition)).To(BeTrue())
		})
	}
}

// silence hangs Machines' kubelets, and waits until Cluster API has noticed.
func (s *scenario) silence(nodes *kubelets, machines ...*clusterv1.Machine) (revive func()) {
	s.t.Helper()
	for _, machine := range machines {
		nodes.hang(machine.Name)
	}
	for _, machine := range machines {
		s.await(machine, func(g Gomega) { g.Expect(reconcile.HasUnreachableNode(machine)).To(BeTrue()) })
	}
	return func() {
		for _, machine := range machines {
			nodes.hung.Delete(machine.Name)
		}
	}
}

// confirmFailed is an admin's word that the Nodes which are silent now have really failed.
func (s *scenario) confirmFailed() {
	s.t.Helper()
	s.annotate(s.blueprint().Cluster(), v1alpha1.ConfirmFailedAnnotation, time.Now().Format(time.RFC3339))
}

// ensureRequest makes a request that the check may not, as it stops at the first Machine that has one.
func (s *scenario) ensureRequest(machine client.Object) {
	s.t.Helper()
	s.Expect(client.IgnoreAlreadyExists(s.kube.Create(s.ctx, s.requestOf(machine)))).To(Succeed())
}

// awaitStep waits until a Machine's request has a reason, and a message with all the given parts.
func (s *scenario) awaitStep(machine client.Object, reason string, parts ...string) *v1alpha1.InstanceHARemediation {
	s.t.Helper()
	request := s.requestOf(machine)
	s.await(request, func(g Gomega) {
		g.Expect(request.Status.Conditions).To(ContainElement(And(HaveField("Type", v1alpha1.ReadyCondition), HaveField("Reason", reason))))
		for _, part := range parts {
			g.Expect(request.Status.Conditions).To(ContainElement(HaveField("Message", ContainSubstring(part))))
		}
	})
	return request
}

func (s *scenario) requestOf(machine client.Object) *v1alpha1.InstanceHARemediation {
	return &v1alpha1.InstanceHARemediation{ObjectMeta: s.meta(machine.GetName())}
}

// hurry ends the wait for a boot.
func (s *scenario) hurry(request *v1alpha1.InstanceHARemediation) {
	s.t.Helper()
	s.edit(request, func() { request.Spec.BootTimeout = "1s" })
}

// pause has Cluster API leave an object alone until the returned function is called.
func (s *scenario) pause(object reconcile.Object) (resume func()) {
	s.t.Helper()
	s.annotate(object, clusterv1.PausedAnnotation, "true")
	s.awaitPaused(object)
	return func() { s.annotate(object, clusterv1.PausedAnnotation, "") }
}

// deferReplacement pauses a Machine's MachineSet.
func (s *scenario) deferReplacement(machine *clusterv1.Machine) (resume func()) {
	s.t.Helper()
	return s.pause(&clusterv1.MachineSet{ObjectMeta: s.meta(metav1.GetControllerOf(machine).Name)})
}

func (s *scenario) isOutOfService(machine *clusterv1.Machine) bool {
	s.t.Helper()
	node := &corev1.Node{}
	s.Expect(world.workload.Client.Get(s.ctx, client.ObjectKey{Name: machine.Name}, node)).To(Succeed())
	return slices.ContainsFunc(node.Spec.Taints, func(taint corev1.Taint) bool { return taint.Key == corev1.TaintNodeOutOfService })
}

func instanceOf(machine *clusterv1.Machine) string {
	return strings.TrimPrefix(machine.Spec.ProviderID, "openstack:///")
}

// actions returns the name of each action that the tenant's manager has asked of Nova for an instance.
func (s *scenario) actions(instanceID string) (names []string) {
	for _, request := range s.proxy.Requests(faultproxy.Calls("POST", "/servers/"+instanceID+"/action")) {
		names = append(names, strings.Split(string(request.Body), `"`)[1])
	}
	return names
}

// awaitReboot waits for a server's answer to a token.
func (s *scenario) awaitReboot(server v1alpha1.Server, token string, result v1alpha1.RebootResult) (message string) {
	s.t.Helper()
	s.await(server, func(g Gomega) {
		g.Expect(server.GetServerStatus().Reboot).To(And(HaveField("Token", token), HaveField("Result", result)))
	})
	return server.GetServerStatus().Reboot.Message
}
