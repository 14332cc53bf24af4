//go:build !e2e

package clusters

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/vips"
	"github.com/ironstack/ironstack/test/framework/suite"
)

func TestControlPlanesShareASegmentAndKeepWhatTheirNodesWereGiven(t *testing.T) {
	s := suite.Start(t)
	shop := s.KeepalivedCluster("shop", "192.0.2.10", "routerID: 7")
	s.AwaitReady(shop)
	given := s.AwaitStaticPod("shop", And(ContainSubstring("--endpoint=192.0.2.10:8443\n"), ContainSubstring("--router-id=7\n")))
	s.Expect(s.TryPatch(shop, "apiServer: {keepalived: {routerID: 8}}")).
		To(MatchError(ContainSubstring("spec.apiServer.keepalived.routerID:")))
	s.Expect(s.TryPatch(shop, "apiServer: {keepalived: {routerID: null}}")).To(Succeed())

	sameAddress := s.KeepalivedCluster("same-address", "192.0.2.10", "")
	sameID := s.KeepalivedCluster("same-id", "192.0.2.11", "routerID: 7")
	s.Expect(s.AwaitReason(sameAddress, v1alpha1.ReasonAddressInUse).Message).To(HaveSuffix("is in use"), "another tenant is not named")
	s.AwaitReason(sameID, v1alpha1.ReasonRouterIDInUse)
	s.Expect(sameID.Spec.ControlPlaneEndpoint).To(BeNil())
	s.Expect(s.TryPatch(sameID, "apiServer: {keepalived: {routerID: 8}}")).To(Succeed())
	s.AwaitReady(sameID)
	ironic := s.Ironic("ironic",
		"networking: {interface: eno1, ipAddress: 192.0.2.10/24, agentCIDRs: [192.0.2.128/25], keepalived: {blacklistRouterIDs: [7]}}")
	s.Expect(s.AwaitReason(ironic, v1alpha1.ReasonAddressInUse).Message).To(HaveSuffix("/shop-infra"))

	// Without the pin, only the Secret now knows the ID. The pin that then slips through is not followed.
	s.KillManager()
	s.Annotate(shop, v1alpha1.VIPsAnnotation, "")
	s.EraseStatus(shop)
	s.EraseStatus(sameID)
	s.Expect(s.TryPatch(sameID, "apiServer: {keepalived: {routerID: 9}}")).To(Succeed())
	s.StartManager(s.Args...)
	s.AwaitReady(shop)
	s.Expect(vips.Recorded(shop)).To(ConsistOf(HaveField("RouterID", int32(7))))
	s.Eventually(s.Events).Should(ContainElement(ContainSubstring("Router ID 7 is on a blacklist")))
	s.Expect(s.AwaitReason(sameID, v1alpha1.ReasonInvalidSpec).Message).To(ContainSubstring("routerID must stay 8"))

	s.StartDeleting(&corev1.Secret{ObjectMeta: s.Meta("shop-keepalived")})
	s.AwaitStaticPod("shop", Equal(given))
	s.Expect(s.TryPatch(shop, "apiServer: {keepalived: {image: mirror.example/keepalived, interface: bond0}}")).To(Succeed())
	s.AwaitStaticPod("shop", And(ContainSubstring("image: mirror.example/keepalived\n"), ContainSubstring("--interface=bond0\n"),
		ContainSubstring("--router-id=7\n")))

	s.Remove(ironic)
	s.Remove(shop)
	s.AwaitReady(sameAddress)

	// Each Neutron network is a segment of its own.
	for _, name := range []string{"red", "blue"} {
		s.AwaitReady(s.ClusterNamed(name, `openStack: {identityRef: {name: cloud, cloudName: test}, managedSubnets: [{cidr: 10.6.0.0/24}]},
			apiServer: {fixedIP: 10.6.0.9, enableFloatingIP: false, keepalived: {routerID: 7}}`))
	}
}

func TestControlPlaneOnHostsKeepsItsAddressThroughEdits(t *testing.T) {
	s := suite.Start(t)
	const cloud = "openStack: {identityRef: {name: cloud, cloudName: test}, " + suite.ExistingNetwork + "}"
	depot := s.ClusterNamed("depot", "controlPlaneEndpoint: {host: 192.0.2.10}, apiServer: {keepalived: {segment: %s}}", s.Namespace)
	s.AwaitReady(depot)
	given := s.AwaitStaticPod("depot", ContainSubstring("--endpoint=192.0.2.10:6443\n"))
	s.Expect(s.TryPatch(depot, cloud)).To(MatchError(ContainSubstring("set it to false as you add openStack")))
	s.Expect(s.TryPatch(depot, cloud+", apiServer: {enableFloatingIP: false}")).To(Succeed())
	s.AwaitReady(depot)
	s.Expect(s.Cloud.Ports()).To(BeEmpty())

	s.KillManager()
	s.EraseStatus(depot)
	s.Expect(s.TryPatch(depot, "apiServer: {fixedIP: 192.0.2.11}")).To(Succeed())
	s.RestartManager()
	s.Expect(s.AwaitReason(depot, v1alpha1.ReasonInvalidSpec).Message).To(ContainSubstring("fixedIP must stay 192.0.2.10"))
	s.AwaitStaticPod("depot", Equal(given))
}
