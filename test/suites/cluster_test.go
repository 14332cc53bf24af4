package suites

import (
	"net/http"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
)

// clusterLife tells what holds for any endpoint, around a story of the cluster's own. A cluster of the same name
// and spec stands in another namespace throughout, and a first try is deleted when it is half made.
func clusterLife(t *testing.T, apiServer string, story func(*scenario, wholeCluster, node)) {
	startEarly(t)
	s := start(t)
	began := s.cloud.Inventory()
	other := s.nextDoor()
	neighbour := other.provisionedCluster(apiServer, ownNetwork, ownGroups)
	other.awaitNodes(other.applyControlPlane("a"))
	ofNeighbour, neighboursWrites := s.cloud.Inventory(), other.proxy.Requests(faultproxy.Writes)

	s.cloud.SetQuota("floatingip", 1)
	half := s.applyCluster(apiServer, ownNetwork, ownGroups)
	s.Expect(s.awaitReason(half.IronstackCluster, v1alpha1.ReasonQuotaExceeded).Message).To(HavePrefix("apiServer.floatingIP:"))
	s.remove(half.owner)
	s.Expect(s.cloud.Inventory()).To(Equal(ofNeighbour))

	s.cloud.SetQuota("floatingip", 2)
	c := s.provisionedCluster(apiServer, ownNetwork, ownGroups, "tags: [shop]")
	s.Expect(c.owner.Spec.ControlPlaneEndpoint).
		To(And(HaveField("Host", c.Status.APIServer.FloatingIP), HaveField("Port", BeEquivalentTo(6443))))
	s.Expect(s.floatingTargets()).To(HaveKeyWithValue(c.Status.APIServer.FloatingIP, c.Status.APIServer.FixedIP))
	s.Expect(s.cloud.Networks()).
		To(ContainElement(And(HaveField("Network.ID", c.Status.OpenStack.Network.ID), HaveField("Network.Tags", ConsistOf("shop")))))
	first := s.applyControlPlane("a")
	s.awaitNodes(first)
	s.Expect(s.portOf(first.Name).SecurityGroups).To(ConsistOf(c.groupID(v1alpha1.ManagedGroupControlPlane)))
	story(s, c, first)

	s.remove(c.owner)
	s.Expect(s.cloud.Inventory()).To(Equal(ofNeighbour))
	rules := other.ingress(neighbour, v1alpha1.ManagedGroupControlPlane)
	s.Expect(rules).To(ContainElement("IPv4 tcp 6443-6443"))
	s.Expect(s.floatingTargets()).To(Equal(map[string]string{neighbour.Status.APIServer.FloatingIP: neighbour.Status.APIServer.FixedIP}))
	s.Expect(other.proxy.Requests(faultproxy.Writes)).To(Equal(neighboursWrites), "the neighbour has had nothing to mend")
	other.remove(neighbour.owner)
	s.Expect(s.cloud.Inventory()).To(Equal(began))
}

func TestLifeOfAClusterBehindALoadBalancer(t *testing.T) {
	clusterLife(t, byBalancer, func(s *scenario, c wholeCluster, old node) {
		s.Expect(s.members(c)).To(ConsistOf(old.address()+":6443"), "a machine is ready only once it is a member")
		balancerID := c.Status.APIServer.LoadBalancer.ID

		s.editCluster(c, func(spec *v1alpha1.IronstackClusterSpec) {
			spec.APIServer.ManagedLoadBalancer = &v1alpha1.ManagedLoadBalancer{
				AdditionalPorts: []int32{8132}, AllowedCIDRs: []string{"192.0.2.7", "2001:db8::/32"},
				Monitor: &v1alpha1.LoadBalancerMonitor{Delay: 7},
			}
		})
		s.awaitReady(c.IronstackCluster)
		s.Expect(s.cloud.Listeners(balancerID)).To(And(HaveLen(2), HaveEach(HaveField("AllowedCIDRs",
			ConsistOf("192.0.2.7/32", "10.6.0.0/24", c.Status.OpenStack.Router.ExternalIPs[0]+"/32")))))
		s.Expect(s.cloud.Monitors()).To(ConsistOf(HaveField("Delay", 7), HaveField("Delay", 7), HaveField("Delay", 3)))
		s.Expect(s.ingress(c, v1alpha1.ManagedGroupControlPlane)).To(ContainElement("IPv4 tcp 8132-8132"))
		s.Eventually(s.members).WithArguments(c).WithPolling(time.Second).Should(ConsistOf(old.address()+":6443", old.address()+":8132"))

		s.editCluster(c, func(spec *v1alpha1.IronstackClusterSpec) {
			spec.APIServer.ManagedLoadBalancer = &v1alpha1.ManagedLoadBalancer{}
		})
		s.awaitReady(c.IronstackCluster)
		s.Expect(s.cloud.Listeners(balancerID)).To(ConsistOf(HaveField("AllowedCIDRs", BeEmpty())))
		s.Expect(s.members(c)).To(ConsistOf(old.address() + ":6443"))

		// The worst rollout deletes the old machine while the new one cannot join the pool.
		mend := s.proxy.Always(memberAdds, faultproxy.Answer(http.StatusServiceUnavailable, ""))
		successor := s.applyControlPlane("b")
		s.Eventually(func() string {
			return s.awaitReason(successor.IronstackMachine, v1alpha1.ReasonWaitingForCluster).Message
		}).
			Should(And(ContainSubstring("has not added this machine to its load balancer"), ContainSubstring("503")))
		s.Expect(successor.Spec.ProviderID).To(BeEmpty())
		s.startDeleting(old.owner)
		s.Expect(s.awaitReason(old.IronstackMachine, v1alpha1.ReasonDeleting).Message).
			To(ContainSubstring("until Machine " + successor.Name + " takes over"))
		s.Expect(s.members(c)).To(ConsistOf(old.address() + ":6443"))
		mend()
		s.awaitNodes(successor)
		s.awaitGone(old.owner)
		s.Expect(s.members(c)).To(ConsistOf(successor.address() + ":6443"))
		adds, drops, deletions := s.proxy.Requests(memberAdds), s.proxy.Requests(memberDrops), s.proxy.Requests(instanceDrops)
		s.Expect(drops[0].At).To(And(BeTemporally(">", adds[len(adds)-1].At), BeTemporally("<", deletions[0].At)))
	})
}

func TestLifeOfAClusterWithKeepalived(t *testing.T) {
	clusterLife(t, byKeepalived, func(s *scenario, c wholeCluster, old node) {
		vip, files := c.Status.APIServer.FixedIP, &corev1.Secret{ObjectMeta: s.meta(s.name + "-keepalived")}
		s.refresh(files)
		pod := string(files.Data["keepalived.yaml"])
		s.Expect(pod).To(ContainSubstring(vip + ":6443"))
		s.Expect(s.portOf(old.Name).AllowedAddressPairs).To(ConsistOf(HaveField("IPAddress", vip)))
		s.Expect(s.ingress(c, v1alpha1.ManagedGroupControlPlane)).To(ConsistOf("IPv4 tcp 6443-6443", "IPv4 112 0-0 from controlplane",
			"IPv4 tcp 2379-2380 from controlplane", "IPv4 tcp 10250-10250 from controlplane", "IPv4 tcp 10250-10250 from worker"))

		workers := c.groupID(v1alpha1.ManagedGroupWorker)
		s.cloud.AddRule(workers, 8080)
		s.editCluster(c, func(spec *v1alpha1.IronstackClusterSpec) {
			spec.OpenStack.ManagedNetwork = &v1alpha1.ManagedNetwork{MTU: 1400}
			spec.OpenStack.ManagedSubnets = []v1alpha1.ManagedSubnet{{
				CIDR: "10.6.0.0/24", DNSNameservers: []v1alpha1.IPAddress{"192.0.2.53"},
				AllocationPools: []v1alpha1.AddressRange{{Start: "10.6.0.2", End: "10.6.0.200"}},
			}, {CIDR: "FD06:0::/64"}}
			spec.OpenStack.ManagedSecurityGroups = new(overlay[v1alpha1.ManagedSecurityGroups](s, `{workerNodesSecurityGroupRules: [
				{name: bgp, direction: ingress, protocol: TCP, portRangeMin: 179, remoteManagedGroups: [controlplane]},
				{name: as the user has it, direction: ingress, protocol: "6", portRangeMin: 8080, portRangeMax: 8080},
				{name: everything, direction: ingress, protocol: udp, portRangeMin: 1, portRangeMax: 65535, remoteIPPrefix: 192.0.2.9}]}`, nil))
		})
		s.awaitReady(c.IronstackCluster)
		s.Expect(s.cloud.Networks()).To(ContainElement(HaveField("NetworkMTUExt.MTU", 1400)))
		s.Expect(s.cloud.Subnets()).To(ContainElement(And(HaveField("DNSNameservers", ConsistOf("192.0.2.53")),
			HaveField("AllocationPools", ConsistOf(HaveField("End", "10.6.0.200"))))))
		stated := []string{"IPv4 tcp 179-179 from controlplane", "IPv6 tcp 179-179 from controlplane", "IPv4 udp 0-0 from 192.0.2.9/32"}
		s.Expect(s.ingress(c, v1alpha1.ManagedGroupWorker)).To(ContainElements(append(stated, "IPv6 tcp 30000-32767 from fd06::/64")))

		// A manager that knows nothing but the record finds all as it should be.
		writes := len(s.proxy.Requests(faultproxy.Writes))
		s.killManager()
		s.eraseStatus(c.IronstackCluster)
		s.restartManager()
		s.awaitReady(c.IronstackCluster)
		s.Expect(s.proxy.Requests(faultproxy.Writes)).To(HaveLen(writes))

		s.editCluster(c, func(spec *v1alpha1.IronstackClusterSpec) {
			spec.OpenStack.ManagedSecurityGroups = &v1alpha1.ManagedSecurityGroups{}
		})
		s.awaitReady(c.IronstackCluster)
		s.Expect(s.ingress(c, v1alpha1.ManagedGroupWorker)).
			To(And(ContainElement("IPv4 tcp 8080-8080"), Not(ContainElement(BeElementOf(stated)))))

		successor := s.applyControlPlane("b")
		s.awaitNodes(successor)
		s.remove(old.owner)
		s.Expect(s.portOf(successor.Name).Port).To(And(HaveField("AllowedAddressPairs", ConsistOf(HaveField("IPAddress", vip))),
			HaveField("FixedIPs", ConsistOf(HaveField("IPAddress", HavePrefix("10.6.0.")), HaveField("IPAddress", HavePrefix("fd06:"))))))
		s.refresh(files)
		s.Expect(string(files.Data["keepalived.yaml"])).To(Equal(pod), "old and new nodes have the same")
	})
}

func TestFloatingIPFollowsTheControlPlaneOnAnExistingNetwork(t *testing.T) {
	startEarly(t)
	s := start(t)
	s.name = "floating"
	s.cloud.AddRouter("given", s.cloud.NetworkID)
	given, began := s.cloud.AddFloatingIP().FloatingIP, s.cloud.Inventory()
	s.playWorkload(s.cloud.Guests)
	c := s.provisionedCluster("floatingIP: "+given, existingNetwork)
	s.Expect(c.owner.Spec.ControlPlaneEndpoint.Host).To(Equal(given))

	apart := func(n node) {
		n.Spec.OpenStack.ManagedServerGroup = &v1alpha1.ManagedServerGroup{Policy: v1alpha1.ServerGroupAntiAffinity}
	}
	old := s.applyControlPlane("a", apart)
	s.awaitNodes(old)
	s.Eventually(s.floatingTargets).WithPolling(time.Second).Should(Equal(map[string]string{given: old.address()}))
	successor := s.applyControlPlane("b", apart)
	worker := s.applyNode("w", func(n node) { n.Spec.OpenStack.ManagedServerGroup = &v1alpha1.ManagedServerGroup{} })
	s.awaitNodes(successor, worker)
	s.Expect(s.cloud.ServerGroups()).To(ConsistOf(
		And(HaveField("Policies", ConsistOf("anti-affinity")), HaveField("Members", HaveLen(2))),
		And(HaveField("Policies", ConsistOf("soft-anti-affinity")), HaveField("Members", HaveLen(1)))))

	s.remove(old.owner, worker.owner)
	s.Expect(s.floatingTargets()).To(Equal(map[string]string{given: successor.address()}))
	moves := s.proxy.Requests(faultproxy.Calls("PUT", "/floatingips/.*"))
	s.Expect(moves).To(HaveLen(2))
	s.Expect(s.proxy.Requests(instanceDrops)).To(ContainElement(And(
		HaveField("Path", HaveSuffix(old.Spec.ProviderID[len("openstack://"):])), HaveField("At", BeTemporally(">", moves[1].At)))))
	s.Eventually(s.cloud.ServerGroups).WithPolling(time.Second).Should(HaveLen(1))

	s.remove(c.owner)
	s.Expect(s.cloud.Inventory()).To(Equal(began))
	s.Expect(s.floatingTargets()).To(Equal(map[string]string{given: ""}), "the user's address stays")
}

func TestBastionComesAndGoesAndHoldsNothingUp(t *testing.T) {
	startEarly(t)
	s := start(t)
	router, began := s.cloud.AddRouter("given"), s.cloud.Inventory()
	c := s.provisionedCluster("fixedIP: 10.6.0.250", ownNetwork, ownGroups, "router: {filter: {name: given}}",
		"bastion: {spec: {flavor: none, image: {filter: {name: ubuntu}}}}")
	s.Expect(c.Status.OpenStack.Router.ID).To(Equal(router))
	s.Expect(c.owner.Spec.ControlPlaneEndpoint.Host).To(Equal("10.6.0.250"))
	s.Expect(s.awaitBastion(c, v1alpha1.ReasonReferenceNotFound).Message).To(HavePrefix("flavor:"))

	use := func(flavor string) v1alpha1.BastionStatus {
		s.editCluster(c, func(spec *v1alpha1.IronstackClusterSpec) { spec.OpenStack.Bastion.Spec.Flavor = flavor })
		s.awaitBastion(c, v1alpha1.ReasonReady)
		s.Expect(s.cloud.Flavors(s.name + "-bastion")).To(ConsistOf(flavor))
		s.Expect(s.floatingTargets()).To(Equal(map[string]string{c.Status.Bastion.FloatingIP: c.Status.Bastion.FixedIP}))
		return *c.Status.Bastion
	}
	before := use("small")
	s.Expect(s.portOf(s.name + "-bastion").SecurityGroups).To(ConsistOf(c.groupID(v1alpha1.ManagedGroupBastion)))
	s.Expect(s.ingress(c, v1alpha1.ManagedGroupBastion)).To(ConsistOf("IPv4 tcp 22-22"))
	s.Expect(s.ingress(c, v1alpha1.ManagedGroupWorker)).To(ContainElement("IPv4 tcp 22-22 from bastion"))
	s.editCluster(c, func(spec *v1alpha1.IronstackClusterSpec) {
		spec.OpenStack.Tags = []v1alpha1.ServerTag{"replaces-nothing"}
	})
	s.awaitBastion(c, v1alpha1.ReasonReady)
	s.Expect(use("medium").FloatingIP).To(Equal(before.FloatingIP))
	s.Expect(s.proxy.Requests(boots)).To(HaveLen(2))

	s.editCluster(c, func(spec *v1alpha1.IronstackClusterSpec) { spec.OpenStack.Bastion.Enabled = new(false) })
	s.await(c.IronstackCluster, func(g Gomega) {
		g.Expect(meta.FindStatusCondition(c.Status.Conditions, v1alpha1.BastionReadyCondition)).To(BeNil())
	})
	s.Expect(s.cloud.Inventory()).NotTo(ContainElement(Or(ContainSubstring("bastion"), HavePrefix("floating IP"))))

	s.editCluster(c, func(spec *v1alpha1.IronstackClusterSpec) { spec.OpenStack.Bastion.Enabled = nil })
	s.awaitBastion(c, v1alpha1.ReasonReady)
	named := c.Status.Bastion.FloatingIP
	s.editCluster(c, func(spec *v1alpha1.IronstackClusterSpec) {
		spec.OpenStack.Bastion.FloatingIP = v1alpha1.IPv4Address(named)
	})
	s.remove(c.owner)
	s.Expect(s.cloud.FloatingIPs()).To(ConsistOf(And(HaveField("FloatingIP", named), HaveField("Description", ""))),
		"an address that the spec names stays")
	s.cloud.DeleteFloatingIP(s.cloud.FloatingIPs()[0].ID)
	s.Expect(s.cloud.Inventory()).To(Equal(began))
	s.Expect(s.cloud.Routers()).To(ConsistOf(HaveField("ID", router)))
}

func TestClusterOnGivenSubnetsKeepsItsEndpointWhereItWasTold(t *testing.T) {
	s := start(t)
	const twoSubnets = "network: {filter: {name: two}}"
	s.cloud.AddRouter("given", s.cloud.AddNetwork("two", "10.7.0.0/24", "10.8.0.0/24"))
	s.cloud.AddNetwork("alike", "10.8.0.0/24")
	began := s.cloud.Inventory()

	c := s.provisionedCluster(byKeepalived+", enableFloatingIP: false", twoSubnets, "primarySubnet: {filter: {cidr: 10.8.0.0/24}}")
	s.Expect(c.owner.Spec.ControlPlaneEndpoint.Host).To(HavePrefix("10.8.0."))
	first := s.applyControlPlane("a", func(n node) {
		n.Spec.OpenStack.Ports = overlay[v1alpha1.OpenStackInstanceSpec](s, "ports: [{"+existingNetwork+"}, {"+twoSubnets+"}]", nil).Ports
	})
	s.awaitNodes(first)
	s.Expect(s.cloud.Ports()).
		To(ContainElement(HaveField("Port", And(HaveField("FixedIPs", ConsistOf(HaveField("IPAddress", HavePrefix("10.8.0.")))),
			HaveField("AllowedAddressPairs", ConsistOf(HaveField("IPAddress", c.Status.APIServer.FixedIP)))))),
			"the port on the cluster's network can hold the address")
	s.editCluster(c, func(spec *v1alpha1.IronstackClusterSpec) { spec.OpenStack.Network.Filter.Name = "alike" })
	s.Expect(s.awaitReason(c.IronstackCluster, v1alpha1.ReasonInvalidSpec).Message).
		To(ContainSubstring("must keep the subnet of keepalived's address"))
	s.remove(c.owner)

	c = s.applyCluster("keepalived: {fromPool: "+inClusterPool+"}, enableFloatingIP: false", twoSubnets)
	s.awaitReason(c.IronstackCluster, v1alpha1.ReasonWaitingForAddress)
	claim := s.playPool(c.IronstackCluster, "10.8.0.77", "")
	s.awaitProvisioned(c)
	s.Expect(c.owner.Spec.ControlPlaneEndpoint.Host).To(Equal("10.8.0.77"))
	s.Expect(s.cloud.Ports()).To(ContainElement(HaveField("Port.FixedIPs", ConsistOf(HaveField("IPAddress", "10.8.0.77")))))
	s.remove(c.owner)
	s.awaitGone(claim)

	c = s.provisionedCluster("managedLoadBalancer: {subnets: [{filter: {cidr: 10.7.0.0/24}}], allowedCIDRs: [192.0.2.7]}", twoSubnets)
	s.Expect(c.Status.APIServer.FixedIP).To(HavePrefix("10.7.0."))
	s.Expect(s.cloud.Listeners(c.Status.APIServer.LoadBalancer.ID)).To(ConsistOf(HaveField("AllowedCIDRs",
		ContainElement(s.cloud.Routers()[0].GatewayInfo.ExternalFixedIPs[0].IPAddress+"/32"))),
		"the nodes come by a router that the spec does not name")
	s.remove(c.owner)
	s.Expect(s.cloud.Inventory()).To(Equal(began))
}
