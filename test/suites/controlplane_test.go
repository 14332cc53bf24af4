//go:build !e2e

package suites

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/keepalived/deploy"
	"github.com/ironstack/ironstack/pkg/vips"
)

// keepalivedCluster creates a cluster on hosts, on the scenario's own segment.
func (s *scenario) keepalivedCluster(name, address, options string) *v1alpha1.IronstackCluster {
	return s.clusterNamed(name, "apiServer: {fixedIP: %s, port: 8443, keepalived: {segment: %s, %s}}", address, s.namespace, options)
}

// clusterNamed gives the IronstackCluster another name than the Cluster, as a ClusterClass does.
func (s *scenario) clusterNamed(name, spec string, args ...any) *v1alpha1.IronstackCluster {
	b := s.blueprint()
	b.Name = name + "-infra"
	cluster, infrastructure := b.Cluster(), b.Infrastructure()
	cluster.Name = name
	infrastructure.Spec = decode[v1alpha1.IronstackClusterSpec](s, spec, args...)
	s.create(infrastructure, cluster)
	return infrastructure
}

func (s *scenario) awaitStaticPod(cluster string, expected OmegaMatcher) (manifest string) {
	s.t.Helper()
	secret := &corev1.Secret{ObjectMeta: s.meta(cluster + "-keepalived")}
	s.await(secret, func(g Gomega) {
		manifest = string(secret.Data[deploy.StaticPodKey])
		g.Expect(manifest).To(expected)
	})
	return manifest
}

func TestControlPlanesShareASegmentAndKeepWhatTheirNodesWereGiven(t *testing.T) {
	s := start(t)
	shop := s.keepalivedCluster("shop", "192.0.2.10", "routerID: 7")
	s.awaitReady(shop)
	given := s.awaitStaticPod("shop", And(ContainSubstring("--endpoint=192.0.2.10:8443\n"), ContainSubstring("--router-id=7\n")))
	s.Expect(s.tryPatch(shop, "apiServer: {keepalived: {routerID: 8}}")).
		To(MatchError(ContainSubstring("spec.apiServer.keepalived.routerID:")))
	s.Expect(s.tryPatch(shop, "apiServer: {keepalived: {routerID: null}}")).To(Succeed())

	sameAddress := s.keepalivedCluster("same-address", "192.0.2.10", "")
	sameID := s.keepalivedCluster("same-id", "192.0.2.11", "routerID: 7")
	s.Expect(s.awaitReason(sameAddress, v1alpha1.ReasonAddressInUse).Message).To(HaveSuffix("is in use"), "another tenant is not named")
	s.awaitReason(sameID, v1alpha1.ReasonRouterIDInUse)
	s.Expect(sameID.Spec.ControlPlaneEndpoint).To(BeNil())
	s.Expect(s.tryPatch(sameID, "apiServer: {keepalived: {routerID: 8}}")).To(Succeed())
	s.awaitReady(sameID)
	ironic := s.ironic("ironic",
		"networking: {interface: eno1, ipAddress: 192.0.2.10/24, agentCIDRs: [192.0.2.128/25], keepalived: {blacklistRouterIDs: [7]}}")
	s.Expect(s.awaitReason(ironic, v1alpha1.ReasonAddressInUse).Message).To(HaveSuffix("/shop-infra"))

	// Without the pin, only the Secret now knows the ID. The pin that then slips through is not followed.
	s.killManager()
	s.annotate(shop, v1alpha1.VIPsAnnotation, "")
	s.eraseStatus(shop)
	s.eraseStatus(sameID)
	s.Expect(s.tryPatch(sameID, "apiServer: {keepalived: {routerID: 9}}")).To(Succeed())
	s.startManager(s.args...)
	s.awaitReady(shop)
	s.Expect(vips.Recorded(shop)).To(ConsistOf(HaveField("RouterID", int32(7))))
	s.Eventually(s.events).Should(ContainElement(ContainSubstring("Router ID 7 is on a blacklist")))
	s.Expect(s.awaitReason(sameID, v1alpha1.ReasonInvalidSpec).Message).To(ContainSubstring("routerID must stay 8"))

	s.startDeleting(&corev1.Secret{ObjectMeta: s.meta("shop-keepalived")})
	s.awaitStaticPod("shop", Equal(given))
	s.Expect(s.tryPatch(shop, "apiServer: {keepalived: {image: mirror.example/keepalived, interface: bond0}}")).To(Succeed())
	s.awaitStaticPod("shop", And(ContainSubstring("image: mirror.example/keepalived\n"), ContainSubstring("--interface=bond0\n"),
		ContainSubstring("--router-id=7\n")))

	s.remove(ironic)
	s.remove(shop)
	s.awaitReady(sameAddress)

	// Each Neutron network is a segment of its own.
	for _, name := range []string{"red", "blue"} {
		s.awaitReady(s.clusterNamed(name, `openStack: {identityRef: {name: cloud, cloudName: test}, managedSubnets: [{cidr: 10.6.0.0/24}]},
			apiServer: {fixedIP: 10.6.0.9, enableFloatingIP: false, keepalived: {routerID: 7}}`))
	}
}

func TestControlPlaneOnHostsKeepsItsAddressThroughEdits(t *testing.T) {
	s := start(t)
	const cloud = "openStack: {identityRef: {name: cloud, cloudName: test}, " + existingNetwork + "}"
	depot := s.clusterNamed("depot", "controlPlaneEndpoint: {host: 192.0.2.10}, apiServer: {keepalived: {segment: %s}}", s.namespace)
	s.awaitReady(depot)
	given := s.awaitStaticPod("depot", ContainSubstring("--endpoint=192.0.2.10:6443\n"))
	s.Expect(s.tryPatch(depot, cloud)).To(MatchError(ContainSubstring("set it to false as you add openStack")))
	s.Expect(s.tryPatch(depot, cloud+", apiServer: {enableFloatingIP: false}")).To(Succeed())
	s.awaitReady(depot)
	s.Expect(s.cloud.Ports()).To(BeEmpty())

	s.killManager()
	s.eraseStatus(depot)
	s.Expect(s.tryPatch(depot, "apiServer: {fixedIP: 192.0.2.11}")).To(Succeed())
	s.restartManager()
	s.Expect(s.awaitReason(depot, v1alpha1.ReasonInvalidSpec).Message).To(ContainSubstring("fixedIP must stay 192.0.2.10"))
	s.awaitStaticPod("depot", Equal(given))
}
