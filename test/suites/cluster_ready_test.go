package suites

import (
	"net/http"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
)

const oneMoreRule = "openStack: {managedSecurityGroups: {workerNodesSecurityGroupRules: [{name: bgp, direction: ingress, protocol: " +
	"tcp, portRangeMin: 179}]}}"

// refuseRule edits a cluster that has managed groups, and returns once Neutron has refused that.
func (s *scenario) refuseRule(c wholeCluster) (mend func()) {
	s.t.Helper()
	mend = s.proxy.Always(faultproxy.Calls("POST", "/security-group-rules"), faultproxy.Answer(http.StatusBadRequest, ""))
	s.Expect(s.kube.Patch(s.ctx, c.IronstackCluster, s.specPatch(oneMoreRule))).To(Succeed())
	s.awaitNotSynced(c.IronstackCluster, v1alpha1.ReasonRequestRefused)
	return mend
}

// awaitMirrored waits until Cluster API has seen a cluster's trouble, and still takes it for ready.
func (s *scenario) awaitMirrored(c wholeCluster, reason string) {
	s.t.Helper()
	s.awaitNotSynced(c.IronstackCluster, reason)
	s.await(c.owner, func(g Gomega) {
		g.Expect(meta.FindStatusCondition(c.owner.Status.Conditions, clusterv1.ClusterInfrastructureReadyCondition)).To(
			And(HaveField("Reason", reason), HaveField("Status", metav1.ConditionTrue)))
	})
}

func TestTroubleOfAProvisionedClusterStopsNoRemediation(t *testing.T) {
	startEarly(t)
	s := start(t)
	s.name = "troubled"
	nodes := s.playWorkload(s.cloud.Guests)
	c := s.provisionedCluster(byKeepalived+", enableFloatingIP: false", existingNetwork, ownGroups)
	history := s.recordReadiness(c.IronstackCluster)
	controlPlane, worker := s.applyControlPlane("a"), s.applyNode("b")
	s.awaitNodeReady(controlPlane.owner, worker.owner)

	mend := s.refuseRule(c)
	s.awaitMirrored(c, v1alpha1.ReasonRequestRefused)
	s.Expect(s.cli("", "status", "-n", s.namespace, s.name).Out).
		To(MatchRegexp(`IronstackCluster troubled +True +NotSynced +RequestRefused: .*Neutron answered 400`))
	nodes.hang(worker.Name)
	check := s.healthCheck()
	request := s.awaitStep(worker.owner, v1alpha1.ReasonRebooting)
	begun := request.UID

	// All at once, the status and the credentials are lost, and the manager restarts.
	s.killManager()
	s.eraseStatus(c.IronstackCluster)
	s.Expect(s.kube.Patch(s.ctx, c.IronstackCluster, s.specPatch("openStack: {identityRef: {name: lost}}"))).To(Succeed())
	s.restartManager()
	s.awaitMirrored(c, v1alpha1.ReasonCredentialsNotFound)
	s.edit(check, func() { check.Spec.Checks.NodeStartupTimeoutSeconds = new(int32(601)) })
	s.await(check, func(g Gomega) { g.Expect(check.Status.ObservedGeneration).To(Equal(check.Generation)) })
	s.Expect(check.Status.CurrentHealthy).To(HaveValue(BeEquivalentTo(1)))
	s.refresh(request)
	s.Expect(request.ObjectMeta).To(And(HaveField("UID", begun), HaveField("DeletionTimestamp", BeNil())))

	mend()
	s.Expect(s.kube.Patch(s.ctx, c.IronstackCluster, s.specPatch("openStack: {identityRef: {name: cloud}}"))).To(Succeed())
	s.awaitReady(c.IronstackCluster)
	s.Expect(meta.IsStatusConditionTrue(c.Status.Conditions, v1alpha1.SyncedCondition)).To(BeTrue())
	s.Expect(history()).To(HaveExactElements(metav1.ConditionTrue))
	s.removeAll(c.owner)
}

func TestClusterIsReadyAtOnceAfterAnUpgradeButNotAsACopyFromABackup(t *testing.T) {
	s := start(t)
	_, infrastructure := s.cluster()
	s.killManager()
	s.refresh(infrastructure)
	infrastructure.Status.Conditions = []metav1.Condition{{
		Type: v1alpha1.ReadyCondition, Status: metav1.ConditionFalse, Reason: v1alpha1.ReasonRequestRefused,
		Message:            "as the last release said",
		ObservedGeneration: infrastructure.Generation, LastTransitionTime: metav1.Now(),
	}}
	s.Expect(s.kube.Status().Update(s.ctx, infrastructure)).To(Succeed())
	answer := make(chan struct{})
	s.proxy.Always(faultproxy.All, faultproxy.Hang(answer))
	s.restartManager()
	s.await(infrastructure, func(g Gomega) {
		g.Expect(meta.IsStatusConditionTrue(infrastructure.Status.Conditions, v1alpha1.ReadyCondition)).To(BeTrue())
	})
	s.awaitNotSynced(infrastructure, v1alpha1.ReasonRequestRefused)
	close(answer)
	s.awaitReady(infrastructure)

	s.annotate(infrastructure, v1alpha1.ManagementClusterAnnotation, "another-cluster/another-uid")
	s.Expect(s.awaitReason(infrastructure, v1alpha1.ReasonManagedElsewhere).Status).To(Equal(metav1.ConditionUnknown))
	s.ironstack("resume")
	s.awaitReady(infrastructure)
}
