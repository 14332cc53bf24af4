package clusters

import (
	"bytes"
	"net/http"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
)

const (
	routedPods   = "managedSecurityGroups: {allowAllInClusterTraffic: true, allowPodCIDRs: true}"
	innerAddress = "enableFloatingIP: false"
)

func setPodCIDRs(s *suite.Scenario, c suite.WholeCluster, cidrs ...string) {
	s.T.Helper()
	s.Edit(c.Owner, func() { c.Owner.Spec.ClusterNetwork.Pods.CIDRBlocks = cidrs })
}

func pairsOf(s *suite.Scenario, n suite.Node) (addresses []string) {
	for _, pair := range portOf(s, n.Name).AllowedAddressPairs {
		addresses = append(addresses, pair.IPAddress)
	}
	return addresses
}

func TestNodesMaySendAndReceiveAsTheirPodsOnceTheSpecAsks(t *testing.T) {
	s := suite.Start(t)
	const pods, rule = "192.168.0.0/16", "IPv4  0-0 from 192.168.0.0/16"
	c := s.ProvisionedCluster(suite.ByKeepalived+", "+innerAddress, suite.ExistingNetwork,
		"managedSecurityGroups: {allowAllInClusterTraffic: true}")
	setPodCIDRs(s, c, pods, "10.0.0.0/8")
	earlier := s.ApplyNode("earlier")
	s.AwaitNodes(earlier)
	s.Expect(s.Ingress(c, v1alpha1.ManagedGroupWorker)).NotTo(ContainElement(rule))

	s.EditCluster(c, func(spec *v1alpha1.IronstackClusterSpec) { spec.OpenStack.ManagedSecurityGroups.AllowPodCIDRs = true })
	s.AwaitReady(c.IronstackCluster)
	s.Expect(c.Status.OpenStack.PodCIDRs).To(ConsistOf(BeEquivalentTo(pods)))
	s.Eventually(s.Events).Should(ContainElement(suite.ContainsAll("PodCIDRNotAllowed", "10.0.0.0/8 overlaps the subnet 10.1.0.0/16")))
	for _, group := range []v1alpha1.ManagedGroup{v1alpha1.ManagedGroupControlPlane, v1alpha1.ManagedGroupWorker} {
		s.Expect(s.Ingress(c, group)).To(And(ContainElement(rule), Not(ContainElement(ContainSubstring("10.0.0.0/8")))))
	}
	worker, holder := s.ApplyNode("worker"), s.ApplyControlPlane("holder")
	s.AwaitNodes(worker, holder)
	s.Expect(pairsOf(s, earlier)).To(BeEmpty())
	s.Expect(pairsOf(s, worker)).To(ConsistOf(pods))
	s.Expect(pairsOf(s, holder)).To(ConsistOf(pods, c.Status.APIServer.FixedIP))

	s.Expect(s.TryEdit(c.IronstackCluster, func() { c.Spec.OpenStack.ManagedSecurityGroups.AllowAllInClusterTraffic = false })).To(
		MatchError(ContainSubstring("needs allowAllInClusterTraffic")))
	s.EditCluster(c, func(spec *v1alpha1.IronstackClusterSpec) { spec.OpenStack.ManagedSecurityGroups.AllowPodCIDRs = false })
	s.AwaitReady(c.IronstackCluster)
	s.Expect(s.Ingress(c, v1alpha1.ManagedGroupWorker)).NotTo(ContainElement(rule))
	s.RemoveAll(c.Owner)
}

func TestAddressOnAnotherProjectsNetworkIsRefusedWhileTheEndpointCanChange(t *testing.T) {
	s := suite.Start(t)
	c := s.ApplyCluster(suite.ByKeepalived+", "+innerAddress, s.ForeignNetwork(), routedPods)
	setPodCIDRs(s, c, "192.168.0.0/16")
	expectRefusal := func(field string) {
		s.T.Helper()
		s.Expect(s.AwaitReason(c.IronstackCluster, v1alpha1.ReasonInvalidSpec).Message).To(
			suite.ContainsAll(field, "another project's network", "allowed address pairs", "use managedLoadBalancer"))
		s.Expect(c.Spec.ControlPlaneEndpoint).To(BeNil())
		s.Expect(s.Cloud.Ports()).To(BeEmpty())
	}
	expectRefusal("apiServer.keepalived")
	s.EditCluster(c, func(spec *v1alpha1.IronstackClusterSpec) {
		spec.APIServer = &v1alpha1.APIServerSpec{FixedIP: "10.9.0.9"}
	})
	expectRefusal("apiServer.fixedIP")

	// With an endpoint that needs no address pair the machines start, though their pods must tunnel.
	s.EditCluster(c, func(spec *v1alpha1.IronstackClusterSpec) {
		spec.APIServer, spec.ControlPlaneEndpoint = nil, &v1alpha1.APIEndpoint{Host: "api.invalid", Port: 6443}
	})
	s.AwaitProvisioned(c)
	s.Eventually(s.Events).Should(ContainElement(suite.ContainsAll("PodCIDRNotAllowed", "is another project's")))
	worker := s.ApplyNode("worker")
	s.AwaitNodes(worker)
	s.Expect(pairsOf(s, worker)).To(BeEmpty())
	s.RemoveAll(c.Owner)
}

func TestPodsDoWithoutAddressPairsWhereNeutronRefusesThemToAll(t *testing.T) {
	s := suite.Start(t)
	s.Proxy.Always(func(r faultproxy.Request) bool {
		return bytes.Contains(r.Body, []byte("allowed_address_pairs"))
	}, faultproxy.Answer(http.StatusForbidden,
		`{"NeutronError": {"type": "PolicyNotAuthorized", "message": "(rule:create_port:allowed_address_pairs) is disallowed by policy"}}`))
	c := s.ProvisionedCluster("", suite.OwnNetwork, routedPods)
	setPodCIDRs(s, c, "192.168.0.0/16")
	s.Eventually(s.Events).Should(
		ContainElements(suite.ContainsAll("PodCIDRNotAllowed", "does not let these credentials"), HavePrefix("NoNameServers")))
	s.AwaitNodes(s.ApplyNode("worker"))
	s.RemoveAll(c.Owner)
}

func TestAdminsControlPlaneHoldsItsAddressOnAnotherProjectsNetwork(t *testing.T) {
	s := suite.StartWithoutManager(t)
	s.Cloud.Promote()
	s.StartManager("--namespace", s.Namespace)
	c := s.ProvisionedCluster(suite.ByKeepalived+", fixedIP: 10.9.0.9, "+innerAddress, s.ForeignNetwork(), suite.OwnGroups)
	holder := s.ApplyControlPlane("holder")
	s.AwaitNodes(holder)
	s.Expect(pairsOf(s, holder)).To(ConsistOf("10.9.0.9"))
	s.RemoveAll(c.Owner)
}
