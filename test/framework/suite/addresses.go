package suite

import (
	"slices"
	"strings"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ipamv1 "sigs.k8s.io/cluster-api/api/ipam/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
)

var Associations = faultproxy.Calls("PUT", "/floatingips/.*")

// FloatingIPPool returns the pool "public", which the fields of the YAML add to or replace.
func (s *Scenario) FloatingIPPool(fields ...string) *v1alpha1.OpenStackFloatingIPPool {
	return &v1alpha1.OpenStackFloatingIPPool{ObjectMeta: s.Meta("public"),
		Spec: Overlay[v1alpha1.OpenStackFloatingIPPoolSpec](s, "identityRef: {name: cloud, cloudName: test}", fields)}
}

// ClaimFloatingIP asks that pool for an address, as any consumer of Cluster API's IPAM may.
func (s *Scenario) ClaimFloatingIP(name string) *ipamv1.IPAddressClaim {
	claim := &ipamv1.IPAddressClaim{ObjectMeta: s.Meta(name), Spec: ipamv1.IPAddressClaimSpec{
		PoolRef: ipamv1.IPPoolReference{APIGroup: v1alpha1.Group, Kind: v1alpha1.FloatingIPPoolKind, Name: "public"},
	}}
	s.Create(claim)
	return claim
}

// AwaitAddress returns the answer to a claim.
func (s *Scenario) AwaitAddress(claim *ipamv1.IPAddressClaim) *ipamv1.IPAddress {
	s.T.Helper()
	s.AwaitReady(claim)
	address := &ipamv1.IPAddress{ObjectMeta: metav1.ObjectMeta{Namespace: claim.Namespace, Name: claim.Status.AddressRef.Name}}
	s.Refresh(address)
	return address
}

// AwaitClaim returns a server's claim on a kind of pool.
func (s *Scenario) AwaitClaim(server client.Object, kind string) *ipamv1.IPAddressClaim {
	s.T.Helper()
	var claims ipamv1.IPAddressClaimList
	s.Eventually(func(g Gomega) {
		g.Expect(s.Kube.List(s.Ctx, &claims, client.InNamespace(server.GetNamespace()))).To(Succeed())
		claims.Items = slices.DeleteFunc(claims.Items, func(claim ipamv1.IPAddressClaim) bool {
			return !strings.HasSuffix(claim.Annotations[v1alpha1.CreatedByAnnotation], "/"+server.GetName()) ||
				claim.Spec.PoolRef.Kind != kind
		})
		g.Expect(claims.Items).To(HaveLen(1))
	}).Should(Succeed())
	return &claims.Items[0]
}

// PlayPool answers a server's claim on an InClusterIPPool, as that provider would.
func (s *Scenario) PlayPool(server client.Object, address, gateway string) *ipamv1.IPAddressClaim {
	s.T.Helper()
	claim := s.AwaitClaim(server, "InClusterIPPool")
	name := "for-" + server.GetName()
	s.Create(&ipamv1.IPAddress{ObjectMeta: metav1.ObjectMeta{Namespace: claim.Namespace, Name: name}, Spec: ipamv1.IPAddressSpec{
		ClaimRef: ipamv1.IPAddressClaimReference{Name: claim.Name}, PoolRef: claim.Spec.PoolRef, Address: address,
		Prefix: new(int32(24)), Gateway: gateway,
	}})
	s.Refresh(claim)
	before := claim.DeepCopy()
	claim.Status.AddressRef.Name = name
	s.Expect(s.Kube.Status().Patch(s.Ctx, claim, client.MergeFrom(before))).To(Succeed())
	return claim
}

func (s *Scenario) AwaitFloatingIPs(expected ...string) {
	s.T.Helper()
	s.Eventually(func() (addresses []string) {
		for _, each := range s.Cloud.FloatingIPs() {
			addresses = append(addresses, each.FloatingIP)
		}
		return addresses
	}).WithPolling(time.Second).Should(ConsistOf(expected))
}

const InClusterPool = "{apiGroup: ipam.cluster.x-k8s.io, kind: InClusterIPPool, name: nodes}"
