package suites

import (
	"bytes"
	"net/http"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
)

const (
	routedPods   = "managedSecurityGroups: {allowAllInClusterTraffic: true, allowPodCIDRs: true}"
	innerAddress = "enableFloatingIP: false"
)

// foreignNetwork returns the part of a spec that names a new network of another project.
func (s *scenario) foreignNetwork() string {
	return "network: {id: " + s.cloud.AddForeignNetwork("foreign", "10.9.0.0/24") + "}"
}

func (s *scenario) setPodCIDRs(c wholeCluster, cidrs ...string) {
	s.t.Helper()
	s.edit(c.owner, func() { c.owner.Spec.ClusterNetwork.Pods.CIDRBlocks = cidrs })
}

func (s *scenario) pairsOf(n node) (addresses []string) {
	for _, pair := range s.portOf(n.Name).AllowedAddressPairs {
		addresses = append(addresses, pair.IPAddress)
	}
	return addresses
}

func TestNodesMaySendAndReceiveAsTheirPodsOnceTheSpecAsks(t *testing.T) {
	s := start(t)
	const pods, rule = "192.168.0.0/16", "IPv4  0-0 from 192.168.0.0/16"
	c := s.provisionedCluster(byKeepalived+", "+innerAddress, existingNetwork, "managedSecurityGroups: {allowAllInClusterTraffic: true}")
	s.setPodCIDRs(c, pods, "10.0.0.0/8")
	earlier := s.applyNode("earlier")
	s.awaitNodes(earlier)
	s.Expect(s.ingress(c, v1alpha1.ManagedGroupWorker)).NotTo(ContainElement(rule))

	s.editCluster(c, func(spec *v1alpha1.IronstackClusterSpec) { spec.OpenStack.ManagedSecurityGroups.AllowPodCIDRs = true })
	s.awaitReady(c.IronstackCluster)
	s.Expect(c.Status.OpenStack.PodCIDRs).To(ConsistOf(BeEquivalentTo(pods)))
	s.Eventually(s.events).Should(ContainElement(containsAll("PodCIDRNotAllowed", "10.0.0.0/8 overlaps the subnet 10.1.0.0/16")))
	for _, group := range []v1alpha1.ManagedGroup{v1alpha1.ManagedGroupControlPlane, v1alpha1.ManagedGroupWorker} {
		s.Expect(s.ingress(c, group)).To(And(ContainElement(rule), Not(ContainElement(ContainSubstring("10.0.0.0/8")))))
	}
	worker, holder := s.applyNode("worker"), s.applyControlPlane("holder")
	s.awaitNodes(worker, holder)
	s.Expect(s.pairsOf(earlier)).To(BeEmpty())
	s.Expect(s.pairsOf(worker)).To(ConsistOf(pods))
	s.Expect(s.pairsOf(holder)).To(ConsistOf(pods, c.Status.APIServer.FixedIP))

	s.Expect(s.tryEdit(c.IronstackCluster, func() { c.Spec.OpenStack.ManagedSecurityGroups.AllowAllInClusterTraffic = false })).To(
		MatchError(ContainSubstring("needs allowAllInClusterTraffic")))
	s.editCluster(c, func(spec *v1alpha1.IronstackClusterSpec) { spec.OpenStack.ManagedSecurityGroups.AllowPodCIDRs = false })
	s.awaitReady(c.IronstackCluster)
	s.Expect(s.ingress(c, v1alpha1.ManagedGroupWorker)).NotTo(ContainElement(rule))
	s.removeAll(c.owner)
}

func TestAddressOnAnotherProjectsNetworkIsRefusedWhileTheEndpointCanChange(t *testing.T) {
	s := start(t)
	c := s.applyCluster(byKeepalived+", "+innerAddress, s.foreignNetwork(), routedPods)
	s.setPodCIDRs(c, "192.168.0.0/16")
	expectRefusal := func(field string) {
		s.t.Helper()
		s.Expect(s.awaitReason(c.IronstackCluster, v1alpha1.ReasonInvalidSpec).Message).To(
			containsAll(field, "another project's network", "allowed address pairs", "use managedLoadBalancer"))
		s.Expect(c.Spec.ControlPlaneEndpoint).To(BeNil())
		s.Expect(s.cloud.Ports()).To(BeEmpty())
	}
	expectRefusal("apiServer.keepalived")
	s.editCluster(c, func(spec *v1alpha1.IronstackClusterSpec) {
		spec.APIServer = &v1alpha1.APIServerSpec{FixedIP: "10.9.0.9"}
	})
	expectRefusal("apiServer.fixedIP")

	// With an endpoint that needs no address pair the machines start, though their pods must tunnel.
	s.editCluster(c, func(spec *v1alpha1.IronstackClusterSpec) {
		spec.APIServer, spec.ControlPlaneEndpoint = nil, &v1alpha1.APIEndpoint{Host: "api.invalid", Port: 6443}
	})
	s.awaitProvisioned(c)
	s.Eventually(s.events).Should(ContainElement(containsAll("PodCIDRNotAllowed", "is another project's")))
	worker := s.applyNode("worker")
	s.awaitNodes(worker)
	s.Expect(s.pairsOf(worker)).To(BeEmpty())
	s.removeAll(c.owner)
}

func TestPodsDoWithoutAddressPairsWhereNeutronRefusesThemToAll(t *testing.T) {
	s := start(t)
	s.proxy.Always(func(r faultproxy.Request) bool {
		return bytes.Contains(r.Body, []byte("allowed_address_pairs"))
	}, faultproxy.Answer(http.StatusForbidden,
		`{"NeutronError": {"type": "PolicyNotAuthorized", "message": "(rule:create_port:allowed_address_pairs) is disallowed by policy"}}`))
	c := s.provisionedCluster("", ownNetwork, routedPods)
	s.setPodCIDRs(c, "192.168.0.0/16")
	s.Eventually(s.events).Should(
		ContainElements(containsAll("PodCIDRNotAllowed", "does not let these credentials"), HavePrefix("NoNameServers")))
	s.awaitNodes(s.applyNode("worker"))
	s.removeAll(c.owner)
}

func TestAdminsControlPlaneHoldsItsAddressOnAnotherProjectsNetwork(t *testing.T) {
	s := startWithoutManager(t)
	s.cloud.Promote()
	s.startManager("--namespace", s.namespace)
	c := s.provisionedCluster(byKeepalived+", fixedIP: 10.9.0.9, "+innerAddress, s.foreignNetwork(), ownGroups)
	holder := s.applyControlPlane("holder")
	s.awaitNodes(holder)
	s.Expect(s.pairsOf(holder)).To(ConsistOf("10.9.0.9"))
	s.removeAll(c.owner)
}
