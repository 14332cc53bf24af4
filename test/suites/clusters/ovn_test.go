package clusters

import (
	"net/http"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
)

const (
	byOVN = "managedLoadBalancer: {provider: ovn}, enableFloatingIP: false"
	// etcdHook stands for KubeadmControlPlane's, in which a Machine loses its etcd member.
	etcdHook = clusterv1.PreTerminateDeleteHookAnnotationPrefix + "/etcd"
)

var monitorPort = HavePrefix("port ovn-lb-hm-")

func awaitMembers(s *suite.Scenario, c suite.WholeCluster, members ...string) {
	s.T.Helper()
	s.Eventually(s.Members).WithArguments(c).WithPolling(time.Second).Should(ConsistOf(members))
}

// reportAPIServer plays KubeadmControlPlane, which says how a Machine's API server is.
func reportAPIServer(s *suite.Scenario, n suite.Node, status metav1.ConditionStatus) {
	s.T.Helper()
	s.Eventually(func() error {
		s.Refresh(n.Owner)
		meta.SetStatusCondition(&n.Owner.Status.Conditions, metav1.Condition{Type: "APIServerPodHealthy", Status: status, Reason: "Played"})
		return s.Kube.Status().Update(s.Ctx, n.Owner)
	}).Should(Succeed())
}

// awaitJoined waits for a Machine's Node, and for its hook.
func awaitJoined(s *suite.Scenario, n suite.Node) {
	s.T.Helper()
	s.AwaitNodes(n)
	s.Await(n.Owner, func(g Gomega) {
		g.Expect(n.Owner.Status.NodeRef.IsDefined()).To(BeTrue())
		g.Expect(n.Owner.Annotations).To(HaveKey(v1alpha1.EndpointHookAnnotation))
	})
}

func awaitDeletionAt(s *suite.Scenario, n suite.Node, reason string) {
	s.T.Helper()
	s.Await(n.Owner, func(g Gomega) {
		g.Expect(meta.FindStatusCondition(n.Owner.Status.Conditions, clusterv1.MachineDeletingCondition)).
			To(And(Not(BeNil()), HaveField("Reason", reason)))
	})
}

func awaitConnection(s *suite.Scenario, c suite.WholeCluster) {
	s.T.Helper()
	s.Await(c.Owner, func(g Gomega) {
		g.Expect(meta.IsStatusConditionTrue(c.Owner.Status.Conditions, clusterv1.ClusterRemoteConnectionProbeCondition)).To(BeTrue())
	})
}

func TestRolloutLeadsOnlyToMachinesThatServe(t *testing.T) {
	suite.StartEarly(t)
	s := suite.Start(t)
	s.Name = "rollout"
	kubelets := s.PlayWorkload(s.Cloud.Guests)
	c := s.ProvisionedCluster(byOVN, suite.OwnNetwork)
	old := s.ApplyControlPlane("a", func(n suite.Node) { n.Owner.Annotations = map[string]string{etcdHook: ""} })
	awaitJoined(s, old)
	awaitConnection(s, c)

	// The successor has a Node, and stays out while its API server starts. Nor may the old machine go.
	successor := s.ApplyControlPlane("b")
	reportAPIServer(s, successor, metav1.ConditionFalse)
	awaitJoined(s, successor)
	s.StartDeleting(old.Owner)
	awaitDeletionAt(s, old, clusterv1.MachineDeletingWaitingForPreDrainHookReason)
	s.Refresh(c.IronstackCluster)
	s.Expect(c.Status.APIServer).To(And(HaveField("Members", ConsistOf(old.Name)), HaveField("PendingMembers", ConsistOf(successor.Name))))
	s.Expect(s.Proxy.Requests(suite.MemberAdds)).To(HaveLen(1))

	// By the time that the old machine may lose its etcd member, it gets no connections. A restart does not change that.
	mend := s.Proxy.Always(suite.MemberDrops, faultproxy.Answer(http.StatusServiceUnavailable, ""))
	reportAPIServer(s, successor, metav1.ConditionTrue)
	s.AwaitMore(s.Proxy, suite.MemberDrops, 1)
	s.RestartManager()
	s.AwaitMore(s.Proxy, suite.MemberDrops, 2)
	s.Refresh(old.Owner)
	s.Expect(old.Owner.Annotations).To(HaveKey(v1alpha1.EndpointHookAnnotation))
	mend()
	awaitDeletionAt(s, old, clusterv1.MachineDeletingWaitingForPreTerminateHookReason)
	s.Expect(s.Members(c)).To(ConsistOf(successor.Address() + ":6443"))
	s.Annotate(old.Owner, etcdHook, "")
	s.AwaitGone(old.Owner)

	// A Node is proof enough where the control plane provider reports no more. One that falls silent is out until it is back.
	third := s.ApplyControlPlane("c")
	awaitJoined(s, third)
	both := []string{successor.Address() + ":6443", third.Address() + ":6443"}
	awaitMembers(s, c, both...)
	revive := kubelets.Hang(third.Name)
	awaitMembers(s, c, both[0])
	revive()
	awaitMembers(s, c, both...)

	s.RemoveAll(c.Owner)
}

func TestDeletionWithOVNLeavesNoMonitorPortOnAGivenSubnet(t *testing.T) {
	suite.StartEarly(t)
	s := suite.Start(t)
	other := nextDoor(s)
	c, neighbour := s.ProvisionedCluster(byOVN, suite.ExistingNetwork), other.ProvisionedCluster(byOVN, suite.ExistingNetwork)
	first, last := s.ApplyControlPlane("a"), other.ApplyControlPlane("a")
	s.AwaitNodes(first)
	other.AwaitNodes(last)

	s.Remove(c.Owner)
	s.Expect(s.Cloud.Inventory()).To(ContainElement(monitorPort), "the neighbour's load balancer needs it")

	// The last member goes after its machine's port, so the provider would not look at the subnet again.
	other.Remove(last.Owner)
	awaitMembers(other, neighbour)
	s.Expect(s.Cloud.Inventory()).To(ContainElement(monitorPort))
	other.RemoveAll(neighbour.Owner)
}

func TestDeletionEndsThoughOVNHasLeftItsMonitorPort(t *testing.T) {
	suite.StartEarly(t)
	s := suite.Start(t)
	c := s.ProvisionedCluster(byOVN, suite.OwnNetwork)
	first := s.ApplyControlPlane("a")
	s.AwaitNodes(first)
	s.Remove(first.Owner)
	awaitMembers(s, c)

	// This is how the first release left a cluster.
	s.KillManager()
	s.Eventually(s.Cloud.Balancers).WithPolling(time.Second).Should(ConsistOf(HaveField("ProvisioningStatus", "ACTIVE")))
	s.Cloud.DeleteBalancer(c.Status.APIServer.LoadBalancer.ID)
	s.Eventually(s.Cloud.Balancers).WithPolling(time.Second).Should(BeEmpty())
	s.Expect(s.Cloud.Inventory()).To(ContainElement(monitorPort))
	s.StartDeleting(c.IronstackCluster, c.Owner)
	s.RestartManager()
	s.AwaitGone(c.Owner)
	s.Expect(s.Cloud.Inventory()).To(BeEmpty())
}

// With ovn, each of the requests that this rules out would cut the API off.
func TestEditOfAdditionalPortsDeletesNothingThatTheAPINeeds(t *testing.T) {
	suite.StartEarly(t)
	s := suite.Start(t)
	c := s.ProvisionedCluster(byOVN, suite.OwnNetwork)
	id, old := c.Status.APIServer.LoadBalancer.ID, s.ApplyControlPlane("a")
	s.AwaitNodes(old)
	for _, ports := range [][]int32{{8132}, nil, {8132}, nil} {
		s.EditCluster(c, func(spec *v1alpha1.IronstackClusterSpec) { spec.APIServer.ManagedLoadBalancer.AdditionalPorts = ports })
		s.AwaitReady(c.IronstackCluster)
		s.Expect(s.Cloud.Listeners(id)).To(And(HaveLen(1+len(ports)), HaveEach(HaveField("DefaultPoolID", Not(BeEmpty())))))
		awaitMembers(s, c, old.Address()+":6443", old.Address()+":8132")
	}
	s.Expect(s.Proxy.Requests(faultproxy.Calls("DELETE", "/(pools|healthmonitors)/.*"))).To(BeEmpty())
	s.Expect(s.Cloud.Pools(id)).To(HaveLen(2), "a port that comes back gets its pool again")

	successor := s.ApplyControlPlane("b")
	s.AwaitNodes(successor)
	s.Remove(old.Owner)
	s.Eventually(s.Cloud.Pools).WithArguments(id).WithPolling(time.Second).Should(HaveLen(1))
	s.Expect(s.Members(c)).To(ConsistOf(successor.Address() + ":6443"))
	s.RemoveAll(c.Owner)
}

// A listener that goes while ovn reports on it stalls that provider for the whole cloud. A report follows the end of each probe.
func TestOVNHasTimeForItsHealthReportsBeforeAListenerGoes(t *testing.T) {
	const reportTime = 5 * time.Second
	suite.StartEarly(t)
	s := suite.Start(t)
	c := s.ProvisionedCluster(
		"managedLoadBalancer: {provider: ovn, additionalPorts: [8132, 8133]}, enableFloatingIP: false", suite.OwnNetwork)
	s.AwaitNodes(s.ApplyControlPlane("a"))
	s.EditCluster(c, func(spec *v1alpha1.IronstackClusterSpec) { spec.APIServer.ManagedLoadBalancer.AdditionalPorts = nil })
	s.Eventually(s.Cloud.Listeners).WithArguments(c.Status.APIServer.LoadBalancer.ID).WithPolling(time.Second).Should(HaveLen(1))
	listeners := s.Proxy.Requests(faultproxy.Calls("DELETE", "/listeners/.*"))
	s.Expect(listeners[len(listeners)-1].At).To(BeTemporally(">=", listeners[0].At.Add(reportTime)))

	s.RemoveAll(c.Owner)
	machinePort := s.Proxy.Requests(faultproxy.Calls("DELETE", "/ports/.*"))[0]
	balancer := s.Proxy.Requests(faultproxy.Calls("DELETE", "/loadbalancers/.*"))[0]
	s.Expect(balancer.At).To(BeTemporally(">=", machinePort.At.Add(reportTime)))
}
