package clusters

import (
	"net/http"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
)

const oneMoreRule = "openStack: {managedSecurityGroups: {workerNodesSecurityGroupRules: [{name: bgp, direction: ingress, protocol: " +
	"tcp, portRangeMin: 179}]}}"

// refuseRule edits a cluster that has managed groups, and returns once Neutron has refused that.
func refuseRule(s *suite.Scenario, c suite.WholeCluster) (mend func()) {
	s.T.Helper()
	mend = s.Proxy.Always(faultproxy.Calls("POST", "/security-group-rules"), faultproxy.Answer(http.StatusBadRequest, ""))
	s.Expect(s.Kube.Patch(s.Ctx, c.IronstackCluster, s.SpecPatch(oneMoreRule))).To(Succeed())
	awaitNotSynced(s, c.IronstackCluster, v1alpha1.ReasonRequestRefused)
	return mend
}

// awaitMirrored waits until Cluster API has seen a cluster's trouble, and still takes it for ready.
func awaitMirrored(s *suite.Scenario, c suite.WholeCluster, reason string) {
	s.T.Helper()
	awaitNotSynced(s, c.IronstackCluster, reason)
	s.Await(c.Owner, func(g Gomega) {
		g.Expect(meta.FindStatusCondition(c.Owner.Status.Conditions, clusterv1.ClusterInfrastructureReadyCondition)).To(
			And(HaveField("Reason", reason), HaveField("Status", metav1.ConditionTrue)))
	})
}

func TestTroubleOfAProvisionedClusterStopsNoRemediation(t *testing.T) {
	suite.StartEarly(t)
	s := suite.Start(t)
	s.Name = "troubled"
	nodes := s.PlayWorkload(s.Cloud.Guests)
	c := s.ProvisionedCluster(suite.ByKeepalived+", enableFloatingIP: false", suite.ExistingNetwork, suite.OwnGroups)
	history := s.RecordReadiness(c.IronstackCluster)
	controlPlane, worker := s.ApplyControlPlane("a"), s.ApplyNode("b")
	s.AwaitNodeReady(controlPlane.Owner, worker.Owner)

	mend := refuseRule(s, c)
	awaitMirrored(s, c, v1alpha1.ReasonRequestRefused)
	s.Expect(s.CLI("", "status", "-n", s.Namespace, s.Name).Out).
		To(MatchRegexp(`IronstackCluster troubled +True +NotSynced +RequestRefused: .*Neutron answered 400`))
	nodes.Hang(worker.Name)
	check := s.HealthCheck()
	request := s.AwaitStep(worker.Owner, v1alpha1.ReasonRebooting)
	begun := request.UID

	// All at once, the status and the credentials are lost, and the manager restarts.
	s.KillManager()
	s.EraseStatus(c.IronstackCluster)
	s.Expect(s.Kube.Patch(s.Ctx, c.IronstackCluster, s.SpecPatch("openStack: {identityRef: {name: lost}}"))).To(Succeed())
	s.RestartManager()
	awaitMirrored(s, c, v1alpha1.ReasonCredentialsNotFound)
	s.Edit(check, func() { check.Spec.Checks.NodeStartupTimeoutSeconds = new(int32(601)) })
	s.Await(check, func(g Gomega) { g.Expect(check.Status.ObservedGeneration).To(Equal(check.Generation)) })
	s.Expect(check.Status.CurrentHealthy).To(HaveValue(BeEquivalentTo(1)))
	s.Refresh(request)
	s.Expect(request.ObjectMeta).To(And(HaveField("UID", begun), HaveField("DeletionTimestamp", BeNil())))

	mend()
	s.Expect(s.Kube.Patch(s.Ctx, c.IronstackCluster, s.SpecPatch("openStack: {identityRef: {name: cloud}}"))).To(Succeed())
	s.AwaitReady(c.IronstackCluster)
	s.Expect(meta.IsStatusConditionTrue(c.Status.Conditions, v1alpha1.SyncedCondition)).To(BeTrue())
	s.Expect(history()).To(HaveExactElements(metav1.ConditionTrue))
	s.RemoveAll(c.Owner)
}

func TestClusterIsReadyAtOnceAfterAnUpgradeButNotAsACopyFromABackup(t *testing.T) {
	s := suite.Start(t)
	_, infrastructure := s.Cluster()
	s.KillManager()
	s.Refresh(infrastructure)
	infrastructure.Status.Conditions = []metav1.Condition{{
		Type: v1alpha1.ReadyCondition, Status: metav1.ConditionFalse, Reason: v1alpha1.ReasonRequestRefused,
		Message:            "as the last release said",
		ObservedGeneration: infrastructure.Generation, LastTransitionTime: metav1.Now(),
	}}
	s.Expect(s.Kube.Status().Update(s.Ctx, infrastructure)).To(Succeed())
	answer := make(chan struct{})
	s.Proxy.Always(faultproxy.All, faultproxy.Hang(answer))
	s.RestartManager()
	s.Await(infrastructure, func(g Gomega) {
		g.Expect(meta.IsStatusConditionTrue(infrastructure.Status.Conditions, v1alpha1.ReadyCondition)).To(BeTrue())
	})
	awaitNotSynced(s, infrastructure, v1alpha1.ReasonRequestRefused)
	close(answer)
	s.AwaitReady(infrastructure)

	s.Annotate(infrastructure, v1alpha1.ManagementClusterAnnotation, "another-cluster/another-uid")
	s.Expect(s.AwaitReason(infrastructure, v1alpha1.ReasonManagedElsewhere).Status).To(Equal(metav1.ConditionUnknown))
	s.Ironstack("resume")
	s.AwaitReady(infrastructure)
}
