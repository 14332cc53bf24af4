package clusters

import (
	"net/http"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
)

// clusterLife tells what holds for any endpoint, around a story of the cluster's own. A cluster of the same name
// and spec stands in another namespace throughout, and a first try is deleted when it is half made.
func clusterLife(t *testing.T, apiServer string, story func(*suite.Scenario, suite.WholeCluster, suite.Node)) {
	suite.StartEarly(t)
	s := suite.Start(t)
	began := s.Cloud.Inventory()
	other := nextDoor(s)
	neighbour := other.ProvisionedCluster(apiServer, suite.OwnNetwork, suite.OwnGroups)
	other.AwaitNodes(other.ApplyControlPlane("a"))
	ofNeighbour, neighboursWrites := s.Cloud.Inventory(), other.Proxy.Requests(faultproxy.Writes)

	s.Cloud.SetQuota("floatingip", 1)
	half := s.ApplyCluster(apiServer, suite.OwnNetwork, suite.OwnGroups)
	s.Expect(s.AwaitReason(half.IronstackCluster, v1alpha1.ReasonQuotaExceeded).Message).To(HavePrefix("apiServer.floatingIP:"))
	s.Remove(half.Owner)
	s.Expect(s.Cloud.Inventory()).To(Equal(ofNeighbour))

	s.Cloud.SetQuota("floatingip", 2)
	c := s.ProvisionedCluster(apiServer, suite.OwnNetwork, suite.OwnGroups, "tags: [shop]")
	s.Expect(c.Owner.Spec.ControlPlaneEndpoint).
		To(And(HaveField("Host", c.Status.APIServer.FloatingIP), HaveField("Port", BeEquivalentTo(6443))))
	s.Expect(s.FloatingTargets()).To(HaveKeyWithValue(c.Status.APIServer.FloatingIP, c.Status.APIServer.FixedIP))
	s.Expect(s.Cloud.Networks()).
		To(ContainElement(And(HaveField("Network.ID", c.Status.OpenStack.Network.ID), HaveField("Network.Tags", ConsistOf("shop")))))
	first := s.ApplyControlPlane("a")
	s.AwaitNodes(first)
	s.Expect(portOf(s, first.Name).SecurityGroups).To(ConsistOf(c.GroupID(v1alpha1.ManagedGroupControlPlane)))
	story(s, c, first)

	s.Remove(c.Owner)
	s.Expect(s.Cloud.Inventory()).To(Equal(ofNeighbour))
	rules := other.Ingress(neighbour, v1alpha1.ManagedGroupControlPlane)
	s.Expect(rules).To(ContainElement("IPv4 tcp 6443-6443"))
	s.Expect(s.FloatingTargets()).To(Equal(map[string]string{neighbour.Status.APIServer.FloatingIP: neighbour.Status.APIServer.FixedIP}))
	s.Expect(other.Proxy.Requests(faultproxy.Writes)).To(Equal(neighboursWrites), "the neighbour has had nothing to mend")
	other.Remove(neighbour.Owner)
	s.Expect(s.Cloud.Inventory()).To(Equal(began))
}

func TestLifeOfAClusterBehindALoadBalancer(t *testing.T) {
	clusterLife(t, suite.ByBalancer, func(s *suite.Scenario, c suite.WholeCluster, old suite.Node) {
		s.Expect(s.Members(c)).To(ConsistOf(old.Address()+":6443"), "a machine is ready only once it is a member")
		balancerID := c.Status.APIServer.LoadBalancer.ID

		s.EditCluster(c, func(spec *v1alpha1.IronstackClusterSpec) {
			spec.APIServer.ManagedLoadBalancer = &v1alpha1.ManagedLoadBalancer{
				AdditionalPorts: []int32{8132}, AllowedCIDRs: []string{"192.0.2.7", "2001:db8::/32"},
				Monitor: &v1alpha1.LoadBalancerMonitor{Delay: 7},
			}
		})
		s.AwaitReady(c.IronstackCluster)
		s.Expect(s.Cloud.Listeners(balancerID)).To(And(HaveLen(2), HaveEach(HaveField("AllowedCIDRs",
			ConsistOf("192.0.2.7/32", "10.6.0.0/24", c.Status.OpenStack.Router.ExternalIPs[0]+"/32")))))
		s.Expect(s.Cloud.Monitors()).To(ConsistOf(HaveField("Delay", 7), HaveField("Delay", 7), HaveField("Delay", 3)))
		s.Expect(s.Ingress(c, v1alpha1.ManagedGroupControlPlane)).To(ContainElement("IPv4 tcp 8132-8132"))
		s.Eventually(s.Members).WithArguments(c).WithPolling(time.Second).Should(ConsistOf(old.Address()+":6443", old.Address()+":8132"))

		s.EditCluster(c, func(spec *v1alpha1.IronstackClusterSpec) {
			spec.APIServer.ManagedLoadBalancer = &v1alpha1.ManagedLoadBalancer{}
		})
		s.AwaitReady(c.IronstackCluster)
		s.Expect(s.Cloud.Listeners(balancerID)).To(ConsistOf(HaveField("AllowedCIDRs", BeEmpty())))
		s.Expect(s.Members(c)).To(ConsistOf(old.Address() + ":6443"))

		// The worst rollout deletes the old machine while the new one cannot join the pool.
		mend := s.Proxy.Always(suite.MemberAdds, faultproxy.Answer(http.StatusServiceUnavailable, ""))
		successor := s.ApplyControlPlane("b")
		s.Eventually(func() string {
			return s.AwaitReason(successor.IronstackMachine, v1alpha1.ReasonWaitingForCluster).Message
		}).
			Should(And(ContainSubstring("has not added this machine to its load balancer"), ContainSubstring("503")))
		s.Expect(successor.Spec.ProviderID).To(BeEmpty())
		s.StartDeleting(old.Owner)
		s.Expect(s.AwaitReason(old.IronstackMachine, v1alpha1.ReasonDeleting).Message).
			To(ContainSubstring("until Machine " + successor.Name + " takes over"))
		s.Expect(s.Members(c)).To(ConsistOf(old.Address() + ":6443"))
		mend()
		s.AwaitNodes(successor)
		s.AwaitGone(old.Owner)
		s.Expect(s.Members(c)).To(ConsistOf(successor.Address() + ":6443"))
		adds := s.Proxy.Requests(suite.MemberAdds)
		drops := s.Proxy.Requests(suite.MemberDrops)
		deletions := s.Proxy.Requests(suite.InstanceDrops)
		s.Expect(drops[0].At).To(And(BeTemporally(">", adds[len(adds)-1].At), BeTemporally("<", deletions[0].At)))
	})
}

func TestLifeOfAClusterWithKeepalived(t *testing.T) {
	clusterLife(t, suite.ByKeepalived, func(s *suite.Scenario, c suite.WholeCluster, old suite.Node) {
		vip, files := c.Status.APIServer.FixedIP, &corev1.Secret{ObjectMeta: s.Meta(s.Name + "-keepalived")}
		s.Refresh(files)
		pod := string(files.Data["keepalived.yaml"])
		s.Expect(pod).To(ContainSubstring(vip + ":6443"))
		s.Expect(portOf(s, old.Name).AllowedAddressPairs).To(ConsistOf(HaveField("IPAddress", vip)))
		s.Expect(s.Ingress(c, v1alpha1.ManagedGroupControlPlane)).To(ConsistOf("IPv4 tcp 6443-6443", "IPv4 112 0-0 from controlplane",
			"IPv4 tcp 2379-2380 from controlplane", "IPv4 tcp 10250-10250 from controlplane", "IPv4 tcp 10250-10250 from worker"))

		workers := c.GroupID(v1alpha1.ManagedGroupWorker)
		s.Cloud.AddRule(workers, 8080)
		s.EditCluster(c, func(spec *v1alpha1.IronstackClusterSpec) {
			spec.OpenStack.ManagedNetwork = &v1alpha1.ManagedNetwork{MTU: 1400}
			spec.OpenStack.ManagedSubnets = []v1alpha1.ManagedSubnet{{
				CIDR: "10.6.0.0/24", DNSNameservers: []v1alpha1.IPAddress{"192.0.2.53"},
				AllocationPools: []v1alpha1.AddressRange{{Start: "10.6.0.2", End: "10.6.0.200"}},
			}, {CIDR: "FD06:0::/64"}}
			spec.OpenStack.ManagedSecurityGroups = new(suite.Overlay[v1alpha1.ManagedSecurityGroups](s, `{workerNodesSecurityGroupRules: [
				{name: bgp, direction: ingress, protocol: TCP, portRangeMin: 179, remoteManagedGroups: [controlplane]},
				{name: as the user has it, direction: ingress, protocol: "6", portRangeMin: 8080, portRangeMax: 8080},
				{name: everything, direction: ingress, protocol: udp, portRangeMin: 1, portRangeMax: 65535, remoteIPPrefix: 192.0.2.9}]}`, nil))
		})
		s.AwaitReady(c.IronstackCluster)
		s.Expect(s.Cloud.Networks()).To(ContainElement(HaveField("NetworkMTUExt.MTU", 1400)))
		s.Expect(s.Cloud.Subnets()).To(ContainElement(And(HaveField("DNSNameservers", ConsistOf("192.0.2.53")),
			HaveField("AllocationPools", ConsistOf(HaveField("End", "10.6.0.200"))))))
		stated := []string{"IPv4 tcp 179-179 from controlplane", "IPv6 tcp 179-179 from controlplane", "IPv4 udp 0-0 from 192.0.2.9/32"}
		s.Expect(s.Ingress(c, v1alpha1.ManagedGroupWorker)).To(ContainElements(append(stated, "IPv6 tcp 30000-32767 from fd06::/64")))

		// A manager that knows nothing but the record finds all as it should be.
		writes := len(s.Proxy.Requests(faultproxy.Writes))
		s.KillManager()
		s.EraseStatus(c.IronstackCluster)
		s.RestartManager()
		s.AwaitReady(c.IronstackCluster)
		s.Expect(s.Proxy.Requests(faultproxy.Writes)).To(HaveLen(writes))

		s.EditCluster(c, func(spec *v1alpha1.IronstackClusterSpec) {
			spec.OpenStack.ManagedSecurityGroups = &v1alpha1.ManagedSecurityGroups{}
		})
		s.AwaitReady(c.IronstackCluster)
		s.Expect(s.Ingress(c, v1alpha1.ManagedGroupWorker)).
			To(And(ContainElement("IPv4 tcp 8080-8080"), Not(ContainElement(BeElementOf(stated)))))

		successor := s.ApplyControlPlane("b")
		s.AwaitNodes(successor)
		s.Remove(old.Owner)
		s.Expect(portOf(s, successor.Name).Port).To(And(HaveField("AllowedAddressPairs", ConsistOf(HaveField("IPAddress", vip))),
			HaveField("FixedIPs", ConsistOf(HaveField("IPAddress", HavePrefix("10.6.0.")), HaveField("IPAddress", HavePrefix("fd06:"))))))
		s.Refresh(files)
		s.Expect(string(files.Data["keepalived.yaml"])).To(Equal(pod), "old and new nodes have the same")
	})
}

func TestFloatingIPFollowsTheControlPlaneOnAnExistingNetwork(t *testing.T) {
	suite.StartEarly(t)
	s := suite.Start(t)
	s.Name = "floating"
	s.Cloud.AddRouter("given", s.Cloud.NetworkID)
	given, began := s.Cloud.AddFloatingIP().FloatingIP, s.Cloud.Inventory()
	s.PlayWorkload(s.Cloud.Guests)
	c := s.ProvisionedCluster("floatingIP: "+given, suite.ExistingNetwork)
	s.Expect(c.Owner.Spec.ControlPlaneEndpoint.Host).To(Equal(given))

	apart := func(n suite.Node) {
		n.Spec.OpenStack.ManagedServerGroup = &v1alpha1.ManagedServerGroup{Policy: v1alpha1.ServerGroupAntiAffinity}
	}
	old := s.ApplyControlPlane("a", apart)
	s.AwaitNodes(old)
	s.Eventually(s.FloatingTargets).WithPolling(time.Second).Should(Equal(map[string]string{given: old.Address()}))
	successor := s.ApplyControlPlane("b", apart)
	worker := s.ApplyNode("w", func(n suite.Node) { n.Spec.OpenStack.ManagedServerGroup = &v1alpha1.ManagedServerGroup{} })
	s.AwaitNodes(successor, worker)
	s.Expect(s.Cloud.ServerGroups()).To(ConsistOf(
		And(HaveField("Policies", ConsistOf("anti-affinity")), HaveField("Members", HaveLen(2))),
		And(HaveField("Policies", ConsistOf("soft-anti-affinity")), HaveField("Members", HaveLen(1)))))

	s.Remove(old.Owner, worker.Owner)
	s.Expect(s.FloatingTargets()).To(Equal(map[string]string{given: successor.Address()}))
	moves := s.Proxy.Requests(faultproxy.Calls("PUT", "/floatingips/.*"))
	s.Expect(moves).To(HaveLen(2))
	s.Expect(s.Proxy.Requests(suite.InstanceDrops)).To(ContainElement(And(
		HaveField("Path", HaveSuffix(old.Spec.ProviderID[len("openstack://"):])), HaveField("At", BeTemporally(">", moves[1].At)))))
	s.Eventually(s.Cloud.ServerGroups).WithPolling(time.Second).Should(HaveLen(1))

	s.Remove(c.Owner)
	s.Expect(s.Cloud.Inventory()).To(Equal(began))
	s.Expect(s.FloatingTargets()).To(Equal(map[string]string{given: ""}), "the user's address stays")
}

func TestBastionComesAndGoesAndHoldsNothingUp(t *testing.T) {
	suite.StartEarly(t)
	s := suite.Start(t)
	router, began := s.Cloud.AddRouter("given"), s.Cloud.Inventory()
	c := s.ProvisionedCluster("fixedIP: 10.6.0.250", suite.OwnNetwork, suite.OwnGroups, "router: {filter: {name: given}}",
		"bastion: {spec: {flavor: none, image: {filter: {name: ubuntu}}}}")
	s.Expect(c.Status.OpenStack.Router.ID).To(Equal(router))
	s.Expect(c.Owner.Spec.ControlPlaneEndpoint.Host).To(Equal("10.6.0.250"))
	s.Expect(s.AwaitBastion(c, v1alpha1.ReasonReferenceNotFound).Message).To(HavePrefix("flavor:"))

	use := func(flavor string) v1alpha1.BastionStatus {
		s.EditCluster(c, func(spec *v1alpha1.IronstackClusterSpec) { spec.OpenStack.Bastion.Spec.Flavor = flavor })
		s.AwaitBastion(c, v1alpha1.ReasonReady)
		s.Expect(s.Cloud.Flavors(s.Name + "-bastion")).To(ConsistOf(flavor))
		s.Expect(s.FloatingTargets()).To(Equal(map[string]string{c.Status.Bastion.FloatingIP: c.Status.Bastion.FixedIP}))
		return *c.Status.Bastion
	}
	before := use("small")
	s.Expect(portOf(s, s.Name+"-bastion").SecurityGroups).To(ConsistOf(c.GroupID(v1alpha1.ManagedGroupBastion)))
	s.Expect(s.Ingress(c, v1alpha1.ManagedGroupBastion)).To(ConsistOf("IPv4 tcp 22-22"))
	s.Expect(s.Ingress(c, v1alpha1.ManagedGroupWorker)).To(ContainElement("IPv4 tcp 22-22 from bastion"))
	s.EditCluster(c, func(spec *v1alpha1.IronstackClusterSpec) {
		spec.OpenStack.Tags = []v1alpha1.ServerTag{"replaces-nothing"}
	})
	s.AwaitBastion(c, v1alpha1.ReasonReady)
	s.Expect(use("medium").FloatingIP).To(Equal(before.FloatingIP))
	s.Expect(s.Proxy.Requests(suite.Boots)).To(HaveLen(2))

	s.EditCluster(c, func(spec *v1alpha1.IronstackClusterSpec) { spec.OpenStack.Bastion.Enabled = new(false) })
	s.Await(c.IronstackCluster, func(g Gomega) {
		g.Expect(meta.FindStatusCondition(c.Status.Conditions, v1alpha1.BastionReadyCondition)).To(BeNil())
	})
	s.Expect(s.Cloud.Inventory()).NotTo(ContainElement(Or(ContainSubstring("bastion"), HavePrefix("floating IP"))))

	s.EditCluster(c, func(spec *v1alpha1.IronstackClusterSpec) { spec.OpenStack.Bastion.Enabled = nil })
	s.AwaitBastion(c, v1alpha1.ReasonReady)
	named := c.Status.Bastion.FloatingIP
	s.EditCluster(c, func(spec *v1alpha1.IronstackClusterSpec) {
		spec.OpenStack.Bastion.FloatingIP = v1alpha1.IPv4Address(named)
	})
	s.Remove(c.Owner)
	s.Expect(s.Cloud.FloatingIPs()).To(ConsistOf(And(HaveField("FloatingIP", named), HaveField("Description", ""))),
		"an address that the spec names stays")
	s.Cloud.DeleteFloatingIP(s.Cloud.FloatingIPs()[0].ID)
	s.Expect(s.Cloud.Inventory()).To(Equal(began))
	s.Expect(s.Cloud.Routers()).To(ConsistOf(HaveField("ID", router)))
}

func TestClusterOnGivenSubnetsKeepsItsEndpointWhereItWasTold(t *testing.T) {
	s := suite.Start(t)
	const twoSubnets = "network: {filter: {name: two}}"
	s.Cloud.AddRouter("given", s.Cloud.AddNetwork("two", "10.7.0.0/24", "10.8.0.0/24"))
	s.Cloud.AddNetwork("alike", "10.8.0.0/24")
	began := s.Cloud.Inventory()

	c := s.ProvisionedCluster(suite.ByKeepalived+", enableFloatingIP: false", twoSubnets, "primarySubnet: {filter: {cidr: 10.8.0.0/24}}")
	s.Expect(c.Owner.Spec.ControlPlaneEndpoint.Host).To(HavePrefix("10.8.0."))
	first := s.ApplyControlPlane("a", func(n suite.Node) {
		n.Spec.OpenStack.Ports = suite.Overlay[v1alpha1.OpenStackInstanceSpec](s,
			"ports: [{"+suite.ExistingNetwork+"}, {"+twoSubnets+"}]", nil).Ports
	})
	s.AwaitNodes(first)
	s.Expect(s.Cloud.Ports()).
		To(ContainElement(HaveField("Port", And(HaveField("FixedIPs", ConsistOf(HaveField("IPAddress", HavePrefix("10.8.0.")))),
			HaveField("AllowedAddressPairs", ConsistOf(HaveField("IPAddress", c.Status.APIServer.FixedIP)))))),
			"the port on the cluster's network can hold the address")
	s.EditCluster(c, func(spec *v1alpha1.IronstackClusterSpec) { spec.OpenStack.Network.Filter.Name = "alike" })
	s.Expect(s.AwaitReason(c.IronstackCluster, v1alpha1.ReasonInvalidSpec).Message).
		To(ContainSubstring("must keep the subnet of keepalived's address"))
	s.Remove(c.Owner)

	c = s.ApplyCluster("keepalived: {fromPool: "+suite.InClusterPool+"}, enableFloatingIP: false", twoSubnets)
	s.AwaitReason(c.IronstackCluster, v1alpha1.ReasonWaitingForAddress)
	claim := s.PlayPool(c.IronstackCluster, "10.8.0.77", "")
	s.AwaitProvisioned(c)
	s.Expect(c.Owner.Spec.ControlPlaneEndpoint.Host).To(Equal("10.8.0.77"))
	s.Expect(s.Cloud.Ports()).To(ContainElement(HaveField("Port.FixedIPs", ConsistOf(HaveField("IPAddress", "10.8.0.77")))))
	s.Remove(c.Owner)
	s.AwaitGone(claim)

	c = s.ProvisionedCluster("managedLoadBalancer: {subnets: [{filter: {cidr: 10.7.0.0/24}}], allowedCIDRs: [192.0.2.7]}", twoSubnets)
	s.Expect(c.Status.APIServer.FixedIP).To(HavePrefix("10.7.0."))
	s.Expect(s.Cloud.Listeners(c.Status.APIServer.LoadBalancer.ID)).To(ConsistOf(HaveField("AllowedCIDRs",
		ContainElement(s.Cloud.Routers()[0].GatewayInfo.ExternalFixedIPs[0].IPAddress+"/32"))),
		"the nodes come by a router that the spec does not name")
	s.Remove(c.Owner)
	s.Expect(s.Cloud.Inventory()).To(Equal(began))
}
