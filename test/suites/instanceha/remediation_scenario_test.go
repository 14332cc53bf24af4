package instanceha

import (
	"slices"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/suite"
)

// confirmFailed is an admin's word that the Nodes which are silent now have really failed.
func confirmFailed(s *suite.Scenario) {
	s.T.Helper()
	s.Annotate(s.Blueprint().Cluster(), v1alpha1.ConfirmFailedAnnotation, time.Now().Format(time.RFC3339))
}

// ensureRequest makes a request that the check may not, as it stops at the first Machine that has one.
func ensureRequest(s *suite.Scenario, machine client.Object) {
	s.T.Helper()
	s.Expect(client.IgnoreAlreadyExists(s.Kube.Create(s.Ctx, s.RequestOf(machine)))).To(Succeed())
}

// hurry ends the wait for a boot.
func hurry(s *suite.Scenario, request *v1alpha1.InstanceHARemediation) {
	s.T.Helper()
	s.Edit(request, func() { request.Spec.BootTimeout = "1s" })
}

// deferReplacement pauses a Machine's MachineSet.
func deferReplacement(s *suite.Scenario, machine *clusterv1.Machine) (resume func()) {
	s.T.Helper()
	return s.Pause(&clusterv1.MachineSet{ObjectMeta: s.Meta(metav1.GetControllerOf(machine).Name)})
}

func isOutOfService(s *suite.Scenario, machine *clusterv1.Machine) bool {
	s.T.Helper()
	node := &corev1.Node{}
	s.Expect(s.Workload().Client.Get(s.Ctx, client.ObjectKey{Name: machine.Name}, node)).To(Succeed())
	return slices.ContainsFunc(node.Spec.Taints, func(taint corev1.Taint) bool { return taint.Key == corev1.TaintNodeOutOfService })
}
