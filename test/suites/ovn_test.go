package suites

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
)

const (
	byOVN = "managedLoadBalancer: {provider: ovn}, enableFloatingIP: false"
	// etcdHook stands for KubeadmControlPlane's, in which a Machine loses its etcd member.
	etcdHook = clusterv1.PreTerminateDeleteHookAnnotationPrefix + "/etcd"
)

var monitorPort = HavePrefix("port ovn-lb-hm-")

func (s *scenario) awaitMembers(c wholeCluster, members ...string) {
	s.t.Helper()
	s.Eventually(s.members).WithArguments(c).WithPolling(time.Second).Should(ConsistOf(members))
}

// reportAPIServer plays KubeadmControlPlane, which says how a Machine's API server is.
func (s *scenario) reportAPIServer(n node, status metav1.ConditionStatus) {
	s.t.Helper()
	s.Eventually(func() error {
		s.refresh(n.owner)
		meta.SetStatusCondition(&n.owner.Status.Conditions, metav1.Condition{Type: "APIServerPodHealthy", Status: status, Reason: "Played"})
		return s.kube.Status().Update(s.ctx, n.owner)
	}).Should(Succeed())
}

// awaitJoined waits for a Machine's Node, and for its hook.
func (s *scenario) awaitJoined(n node) {
	s.t.Helper()
	s.awaitNodes(n)
	s.await(n.owner, func(g Gomega) {
		g.Expect(n.owner.Status.NodeRef.IsDefined()).To(BeTrue())
		g.Expect(n.owner.Annotations).To(HaveKey(v1alpha1.EndpointHookAnnotation))
	})
}

func (s *scenario) awaitDeletionAt(n node, reason string) {
	s.t.Helper()
	s.await(n.owner, func(g Gomega) {
		g.Expect(meta.FindStatusCondition(n.owner.Status.Conditions, clusterv1.MachineDeletingCondition)).
			To(And(Not(BeNil()), HaveField("Reason", reason)))
	})
}

func (s *scenario) awaitConnection(c wholeCluster) {
	s.t.Helper()
	s.await(c.owner, func(g Gomega) {
		g.Expect(meta.IsStatusConditionTrue(c.owner.Status.Conditions, clusterv1.ClusterRemoteConnectionProbeCondition)).To(BeTrue())
	})
}

func TestRolloutLeadsOnlyToMachinesThatServe(t *testing.T) {
	startEarly(t)
	s := start(t)
	s.name = "rollout"
	kubelets := s.playWorkload(s.cloud.Guests)
	c := s.provisionedCluster(byOVN, ownNetwork)
	old := s.applyControlPlane("a", func(n node) { n.owner.Annotations = map[string]string{etcdHook: ""} })
	s.awaitJoined(old)
	s.awaitConnection(c)

	// The successor has a Node, and stays out while its API server starts. Nor may the old machine go.
	successor := s.applyControlPlane("b")
	s.reportAPIServer(successor, metav1.ConditionFalse)
	s.awaitJoined(successor)
	s.startDeleting(old.owner)
	s.awaitDeletionAt(old, clusterv1.MachineDeletingWaitingForPreDrainHookReason)
	s.refresh(c.IronstackCluster)
	s.Expect(c.Status.APIServer).To(And(HaveField("Members", ConsistOf(old.Name)), HaveField("PendingMembers", ConsistOf(successor.Name))))
	s.Expect(s.proxy.Requests(memberAdds)).To(HaveLen(1))

	// By the time that the old machine may lose its etcd member, it gets no connections. A restart does not change that.
	mend := s.proxy.Always(memberDrops, faultproxy.Answer(http.StatusServiceUnavailable, ""))
	s.reportAPIServer(successor, metav1.ConditionTrue)
	s.awaitMore(s.proxy, memberDrops, 1)
	s.restartManager()
	s.awaitMore(s.proxy, memberDrops, 2)
	s.refresh(old.owner)
	s.Expect(old.owner.Annotations).To(HaveKey(v1alpha1.EndpointHookAnnotation))
	mend()
	s.awaitDeletionAt(old, clusterv1.MachineDeletingWaitingForPreTerminateHookReason)
	s.Expect(s.members(c)).To(ConsistOf(successor.address() + ":6443"))
	s.annotate(old.owner, etcdHook, "")
	s.awaitGone(old.owner)

	// A Node is proof enough where the control plane provider reports no more. One that falls silent is out until it is back.
	third := s.applyControlPlane("c")
	s.awaitJoined(third)
	both := []string{successor.address() + ":6443", third.address() + ":6443"}
	s.awaitMembers(c, both...)
	revive := kubelets.hang(third.Name)
	s.awaitMembers(c, both[0])
	revive()
	s.awaitMembers(c, both...)

	s.removeAll(c.owner)
}

func TestDeletionWithOVNLeavesNoMonitorPortOnAGivenSubnet(t *testing.T) {
	startEarly(t)
	s := start(t)
	other := s.nextDoor()
	c, neighbour := s.provisionedCluster(byOVN, existingNetwork), other.provisionedCluster(byOVN, existingNetwork)
	first, last := s.applyControlPlane("a"), other.applyControlPlane("a")
	s.awaitNodes(first)
	other.awaitNodes(last)

	s.remove(c.owner)
	s.Expect(s.cloud.Inventory()).To(ContainElement(monitorPort), "the neighbour's load balancer needs it")

	// The last member goes after its machine's port, so the provider would not look at the subnet again.
	other.remove(last.owner)
	other.awaitMembers(neighbour)
	s.Expect(s.cloud.Inventory()).To(ContainElement(monitorPort))
	other.removeAll(neighbour.owner)
}

func TestDeletionEndsThoughOVNHasLeftItsMonitorPort(t *testing.T) {
	startEarly(t)
	s := start(t)
	c := s.provisionedCluster(byOVN, ownNetwork)
	first := s.applyControlPlane("a")
	s.awaitNodes(first)
	s.remove(first.owner)
	s.awaitMembers(c)

	// This is how the first release left a cluster.
	s.killManager()
	s.Eventually(s.cloud.Balancers).WithPolling(time.Second).Should(ConsistOf(HaveField("ProvisioningStatus", "ACTIVE")))
	s.cloud.DeleteBalancer(c.Status.APIServer.LoadBalancer.ID)
	s.Eventually(s.cloud.Balancers).WithPolling(time.Second).Should(BeEmpty())
	s.Expect(s.cloud.Inventory()).To(ContainElement(monitorPort))
	s.startDeleting(c.IronstackCluster, c.owner)
	s.restartManager()
	s.awaitGone(c.owner)
	s.Expect(s.cloud.Inventory()).To(BeEmpty())
}

// With ovn, each of the requests that this rules out would cut the API off.
func TestEditOfAdditionalPortsDeletesNothingThatTheAPINeeds(t *testing.T) {
	startEarly(t)
	s := start(t)
	c := s.provisionedCluster(byOVN, ownNetwork)
	id, old := c.Status.APIServer.LoadBalancer.ID, s.applyControlPlane("a")
	s.awaitNodes(old)
	for _, ports := range [][]int32{{8132}, nil, {8132}, nil} {
		s.editCluster(c, func(spec *v1alpha1.IronstackClusterSpec) { spec.APIServer.ManagedLoadBalancer.AdditionalPorts = ports })
		s.awaitReady(c.IronstackCluster)
		s.Expect(s.cloud.Listeners(id)).To(And(HaveLen(1+len(ports)), HaveEach(HaveField("DefaultPoolID", Not(BeEmpty())))))
		s.awaitMembers(c, old.address()+":6443", old.address()+":8132")
	}
	s.Expect(s.proxy.Requests(faultproxy.Calls("DELETE", "/(pools|healthmonitors)/.*"))).To(BeEmpty())
	s.Expect(s.cloud.Pools(id)).To(HaveLen(2), "a port that comes back gets its pool again")

	successor := s.applyControlPlane("b")
	s.awaitNodes(successor)
	s.remove(old.owner)
	s.Eventually(s.cloud.Pools).WithArguments(id).WithPolling(time.Second).Should(HaveLen(1))
	s.Expect(s.members(c)).To(ConsistOf(successor.address() + ":6443"))
	s.removeAll(c.owner)
}

// A listener that goes while ovn reports on it stalls that provider for the whole cloud. A report follows the end of each probe.
func TestOVNHasTimeForItsHealthReportsBeforeAListenerGoes(t *testing.T) {
	const reportTime = 5 * time.Second
	startEarly(t)
	s := start(t)
	c := s.provisionedCluster("managedLoadBalancer: {provider: ovn, additionalPorts: [8132, 8133]}, enableFloatingIP: false", ownNetwork)
	s.awaitNodes(s.applyControlPlane("a"))
	s.editCluster(c, func(spec *v1alpha1.IronstackClusterSpec) { spec.APIServer.ManagedLoadBalancer.AdditionalPorts = nil })
	s.Eventually(s.cloud.Listeners).WithArguments(c.Status.APIServer.LoadBalancer.ID).WithPolling(time.Second).Should(HaveLen(1))
	listeners := s.proxy.Requests(faultproxy.Calls("DELETE", "/listeners/.*"))
	s.Expect(listeners[len(listeners)-1].At).To(BeTemporally(">=", listeners[0].At.Add(reportTime)))

	s.removeAll(c.owner)
	machinePort := s.proxy.Requests(faultproxy.Calls("DELETE", "/ports/.*"))[0]
	balancer := s.proxy.Requests(faultproxy.Calls("DELETE", "/loadbalancers/.*"))[0]
	s.Expect(balancer.At).To(BeTemporally(">=", machinePort.At.Add(reportTime)))
}
