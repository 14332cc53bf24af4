//go:build !e2e

package suites

import (
	"net/http"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	. "github.com/onsi/gomega"
	ipamv1 "sigs.k8s.io/cluster-api/api/ipam/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
)

func TestPoolServesBesideAnAddressThatWillNotGoAndLeaksNoneAfterARestore(t *testing.T) {
	s := start(t)
	pool := s.floatingIPPool("reclaimPolicy: Delete")
	s.create(pool)
	s.awaitReady(pool)
	backup := pool.DeepCopy()
	first := s.claimFloatingIP("first")
	doomed := s.awaitAddress(first).Spec.Address
	mend := s.proxy.Always(faultproxy.Calls("DELETE", "/floatingips/.*"), faultproxy.Answer(http.StatusForbidden, ""))
	s.remove(first)
	s.awaitReason(pool, v1alpha1.ReasonRequestRefused)
	second := s.claimFloatingIP("second")
	s.Expect(s.awaitAddress(second).Spec.Address).NotTo(Equal(doomed), "a deletion that has failed may yet take effect")
	mend()

	s.killManager()
	s.edit(pool, func() { pool.Annotations, pool.Spec.ReclaimPolicy = backup.Annotations, v1alpha1.DeletionPolicyRetain })
	s.eraseStatus(pool)
	s.restartManager()
	s.awaitReady(pool)
	s.remove(second, pool)
	s.Expect(s.cloud.FloatingIPs()).To(BeEmpty())
}

func TestServerWithoutAnInstanceClaimsAgainWhenItsClaimIsDeleted(t *testing.T) {
	s := start(t)
	// The missing pool of floating IPs keeps the server from making anything.
	web := s.apply("web", "floatingIPPoolRef: {name: public}",
		"ports: [{network: {filter: {name: private}}, fixedIPs: [{fromPool: "+inClusterPool+"}]}]")
	claim := s.playPool(web, "10.1.7.7", "")
	answered := claim.UID
	s.startDeleting(claim)
	s.remove(&ipamv1.IPAddress{ObjectMeta: s.meta(claim.Status.AddressRef.Name)})
	s.await(claim, func(g Gomega) { g.Expect(claim.UID).NotTo(Equal(answered)) })
}

func TestInstanceNeverBootsOnAnAddressThatItsPoolHasTakenBack(t *testing.T) {
	s := start(t)
	letBoot := s.proxy.Always(boots, faultproxy.Answer(http.StatusTooManyRequests, ""))
	web := s.apply("web", "ports: [{network: {filter: {name: private}}, fixedIPs: [{fromPool: "+inClusterPool+"}]}]")
	claim := s.playPool(web, "10.1.7.7", "")
	s.awaitReason(web, v1alpha1.ReasonCloudUnavailable)
	first := claim.UID
	s.startDeleting(claim)
	s.remove(&ipamv1.IPAddress{ObjectMeta: s.meta(claim.Status.AddressRef.Name)})
	s.await(claim, func(g Gomega) { g.Expect(claim.UID).NotTo(Equal(first)) })

	s.playPool(web, "10.1.7.8", "")
	letBoot()
	s.awaitReady(web)
	s.Expect(s.cloud.Ports()).To(ConsistOf(HaveField("Port.FixedIPs", ConsistOf(HaveField("IPAddress", "10.1.7.8")))))
}

func TestClusterThatChangesItsPoolDoesNotKeepTheOldAddress(t *testing.T) {
	const poolsFinalizer = "ipam.cluster.x-k8s.io/ReleaseAddress"
	s := start(t)
	b := s.blueprint()
	c := wholeCluster{b.Infrastructure(), b.Cluster()}
	c.Spec = overlay[v1alpha1.IronstackClusterSpec](s, "apiServer: {keepalived: {fromPool: "+inClusterPool+"}}", nil)
	s.create(c.IronstackCluster, c.owner)
	// Keepalived cannot announce this, so nothing comes to rely on the cluster.
	old := s.playPool(c.IronstackCluster, "224.0.0.77", "")
	s.awaitReason(c.IronstackCluster, v1alpha1.ReasonInvalidSpec)
	s.edit(old, func() { controllerutil.AddFinalizer(old, poolsFinalizer) })

	s.editCluster(c, func(spec *v1alpha1.IronstackClusterSpec) {
		spec.APIServer.Keepalived.FromPool.Kind = "GlobalInClusterIPPool"
	})
	s.await(c.IronstackCluster, func(g Gomega) { g.Expect(readiness(c.IronstackCluster)).To(ContainSubstring("to let IPAddressClaim")) })

	s.edit(old, func() { controllerutil.RemoveFinalizer(old, poolsFinalizer) })
	s.awaitClaim(c.IronstackCluster, "GlobalInClusterIPPool")
	s.refresh(c.IronstackCluster)
	s.Expect(c.Annotations[v1alpha1.ResourcesAnnotation]).NotTo(ContainSubstring("224.0.0.77"))
}
