package suite

import (
	"strings"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// HealthCheck creates the blueprint's MachineHealthCheck, after any changes, with a template of the default limits,
// but for the waits before a silent Node's reboot.
func (s *Scenario) HealthCheck(changes ...func(*clusterv1.MachineHealthCheck)) *clusterv1.MachineHealthCheck {
	s.T.Helper()
	return s.HealthCheckWithLimits("{}", changes...)
}

func (s *Scenario) HealthCheckWithLimits(limits string, changes ...func(*clusterv1.MachineHealthCheck)) *clusterv1.MachineHealthCheck {
	s.T.Helper()
	check, template := s.Blueprint().HealthCheck()
	template.Spec.Template.Spec = Overlay[v1alpha1.InstanceHARemediationSpec](s, "{silenceTimeout: 0s, postTimeout: 0s}", []string{limits})
	for _, change := range changes {
		change(check)
	}
	s.Create(template, check)
	s.AwaitReady(template)
	return check
}

// AwaitMachines waits until a MachineDeployment has all its Machines, each with a ready Node, and none is a former one.
func (s *Scenario) AwaitMachines(workers *clusterv1.MachineDeployment, former ...*clusterv1.Machine) (found []*clusterv1.Machine) {
	s.T.Helper()
	s.Eventually(func(g Gomega) {
		var machines clusterv1.MachineList
		g.Expect(s.Kube.List(s.Ctx, &machines, client.InNamespace(s.Namespace),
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

func (s *Scenario) AwaitNodeReady(machines ...*clusterv1.Machine) {
	s.T.Helper()
	for _, machine := range machines {
		s.Await(machine, func(g Gomega) {
			g.Expect(meta.IsStatusConditionTrue(machine.Status.Conditions, clusterv1.MachineNodeReadyCondition)).To(BeTrue())
		})
	}
}

// Silence hangs Machines' kubelets, and waits until Cluster API has noticed.
func (s *Scenario) Silence(nodes *Kubelets, machines ...*clusterv1.Machine) (revive func()) {
	s.T.Helper()
	for _, machine := range machines {
		nodes.Hang(machine.Name)
	}
	for _, machine := range machines {
		s.Await(machine, func(g Gomega) { g.Expect(reconcile.HasUnreachableNode(machine)).To(BeTrue()) })
	}
	return func() {
		for _, machine := range machines {
			nodes.hung.Delete(machine.Name)
		}
	}
}

// AwaitStep waits until a Machine's request has a reason, and a message with all the given parts.
func (s *Scenario) AwaitStep(machine client.Object, reason string, parts ...string) *v1alpha1.InstanceHARemediation {
	s.T.Helper()
	request := s.RequestOf(machine)
	s.Await(request, func(g Gomega) {
		g.Expect(request.Status.Conditions).To(ContainElement(And(HaveField("Type", v1alpha1.ReadyCondition), HaveField("Reason", reason))))
		for _, part := range parts {
			g.Expect(request.Status.Conditions).To(ContainElement(HaveField("Message", ContainSubstring(part))))
		}
	})
	return request
}

func (s *Scenario) RequestOf(machine client.Object) *v1alpha1.InstanceHARemediation {
	return &v1alpha1.InstanceHARemediation{ObjectMeta: s.Meta(machine.GetName())}
}

func InstanceOf(machine *clusterv1.Machine) string {
	return strings.TrimPrefix(machine.Spec.ProviderID, "openstack:///")
}

// AwaitReboot waits for a server's answer to a token.
func (s *Scenario) AwaitReboot(server v1alpha1.Server, token string, result v1alpha1.RebootResult) (message string) {
	s.T.Helper()
	s.Await(server, func(g Gomega) {
		g.Expect(server.GetServerStatus().Reboot).To(And(HaveField("Token", token), HaveField("Result", result)))
	})
	return server.GetServerStatus().Reboot.Message
}
