//go:build !e2e

package servers

import (
	"net/http"
	"testing"

	. "github.com/onsi/gomega"
	ipamv1 "sigs.k8s.io/cluster-api/api/ipam/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
)

func TestPoolServesBesideAnAddressThatWillNotGoAndLeaksNoneAfterARestore(t *testing.T) {
	s := suite.Start(t)
	pool := s.FloatingIPPool("reclaimPolicy: Delete")
	s.Create(pool)
	s.AwaitReady(pool)
	backup := pool.DeepCopy()
	first := s.ClaimFloatingIP("first")
	doomed := s.AwaitAddress(first).Spec.Address
	mend := s.Proxy.Always(faultproxy.Calls("DELETE", "/floatingips/.*"), faultproxy.Answer(http.StatusForbidden, ""))
	s.Remove(first)
	s.AwaitReason(pool, v1alpha1.ReasonRequestRefused)
	second := s.ClaimFloatingIP("second")
	s.Expect(s.AwaitAddress(second).Spec.Address).NotTo(Equal(doomed), "a deletion that has failed may yet take effect")
	mend()

	s.KillManager()
	s.Edit(pool, func() { pool.Annotations, pool.Spec.ReclaimPolicy = backup.Annotations, v1alpha1.DeletionPolicyRetain })
	s.EraseStatus(pool)
	s.RestartManager()
	s.AwaitReady(pool)
	s.Remove(second, pool)
	s.Expect(s.Cloud.FloatingIPs()).To(BeEmpty())
}

func TestServerWithoutAnInstanceClaimsAgainWhenItsClaimIsDeleted(t *testing.T) {
	s := suite.Start(t)
	// The missing pool of floating IPs keeps the server from making anything.
	web := s.Apply("web", "floatingIPPoolRef: {name: public}",
		"ports: [{network: {filter: {name: private}}, fixedIPs: [{fromPool: "+suite.InClusterPool+"}]}]")
	claim := s.PlayPool(web, "10.1.7.7", "")
	answered := claim.UID
	s.StartDeleting(claim)
	s.Remove(&ipamv1.IPAddress{ObjectMeta: s.Meta(claim.Status.AddressRef.Name)})
	s.Await(claim, func(g Gomega) { g.Expect(claim.UID).NotTo(Equal(answered)) })
}

func TestInstanceNeverBootsOnAnAddressThatItsPoolHasTakenBack(t *testing.T) {
	s := suite.Start(t)
	letBoot := s.Proxy.Always(suite.Boots, faultproxy.Answer(http.StatusTooManyRequests, ""))
	web := s.Apply("web", "ports: [{network: {filter: {name: private}}, fixedIPs: [{fromPool: "+suite.InClusterPool+"}]}]")
	claim := s.PlayPool(web, "10.1.7.7", "")
	s.AwaitReason(web, v1alpha1.ReasonCloudUnavailable)
	first := claim.UID
	s.StartDeleting(claim)
	s.Remove(&ipamv1.IPAddress{ObjectMeta: s.Meta(claim.Status.AddressRef.Name)})
	s.Await(claim, func(g Gomega) { g.Expect(claim.UID).NotTo(Equal(first)) })

	s.PlayPool(web, "10.1.7.8", "")
	letBoot()
	s.AwaitReady(web)
	s.Expect(s.Cloud.Ports()).To(ConsistOf(HaveField("Port.FixedIPs", ConsistOf(HaveField("IPAddress", "10.1.7.8")))))
}

func TestClusterThatChangesItsPoolDoesNotKeepTheOldAddress(t *testing.T) {
	const poolsFinalizer = "ipam.cluster.x-k8s.io/ReleaseAddress"
	s := suite.Start(t)
	b := s.Blueprint()
	c := suite.WholeCluster{IronstackCluster: b.Infrastructure(), Owner: b.Cluster()}
	c.Spec = suite.Overlay[v1alpha1.IronstackClusterSpec](s, "apiServer: {keepalived: {fromPool: "+suite.InClusterPool+"}}", nil)
	s.Create(c.IronstackCluster, c.Owner)
	// Keepalived cannot announce this, so nothing comes to rely on the cluster.
	old := s.PlayPool(c.IronstackCluster, "224.0.0.77", "")
	s.AwaitReason(c.IronstackCluster, v1alpha1.ReasonInvalidSpec)
	s.Edit(old, func() { controllerutil.AddFinalizer(old, poolsFinalizer) })

	s.EditCluster(c, func(spec *v1alpha1.IronstackClusterSpec) {
		spec.APIServer.Keepalived.FromPool.Kind = "GlobalInClusterIPPool"
	})
	s.Await(c.IronstackCluster, func(g Gomega) {
		g.Expect(suite.Readiness(c.IronstackCluster)).To(ContainSubstring("to let IPAddressClaim"))
	})

	s.Edit(old, func() { controllerutil.RemoveFinalizer(old, poolsFinalizer) })
	s.AwaitClaim(c.IronstackCluster, "GlobalInClusterIPPool")
	s.Refresh(c.IronstackCluster)
	s.Expect(c.Annotations[v1alpha1.ResourcesAnnotation]).NotTo(ContainSubstring("224.0.0.77"))
}
