//go:build !e2e

package suites

import (
	"net/http"
	"testing"

	. "github.com/onsi/gomega"
	ipamv1 "sigs.k8s.io/cluster-api/api/ipam/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/internal/test/tap"
)

func TestPoolServesBesideAnAddressThatWillNotGoAndLeaksNoneAfterARestore(t *testing.T) {
	s := start(t)
	pool := s.floatingIPPool("reclaimPolicy: Delete")
	s.create(pool)
	s.awaitReady(pool)
	backup := pool.DeepCopy()
	first := s.claimFloatingIP("first")
	doomed := s.awaitAddress(first).Spec.Address
	mend := s.tap.Always(tap.Calls("DELETE", "/floatingips/.*"), tap.Answer(http.StatusForbidden, ""))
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
	web := s.apply("web", "floatingIPPoolRef: {name: public}", "ports: [{network: {filter: {name: private}}, fixedIPs: [{fromPool: "+inClusterPool+"}]}]")
	claim := s.playPool(web, "10.1.7.7", "")
	answered := claim.UID
	s.startDeleting(claim)
	s.remove(&ipamv1.IPAddress{ObjectMeta: s.meta(claim.Status.AddressRef.Name)})
	s.await(claim, func(g Gomega) { g.Expect(claim.UID).NotTo(Equal(answered)) })
}
