//go:build !e2e

package suites

import (
	"net/http"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/tap"
)

// The lab's load balancers carry no traffic, so none of their members is ever online.
func TestOldMemberStaysUntilItsSuccessorIsOnline(t *testing.T) {
	startEarly(t)
	s := start(t)
	release := simulator.HoldBalancers(s.cloud.ID)
	c := s.applyCluster(byBalancer+", enableFloatingIP: false", existingNetwork)
	s.awaitReason(c.IronstackCluster, v1alpha1.ReasonLoadBalancerPending)
	release()
	s.awaitProvisioned(c)
	s.Expect(c.owner.Spec.ControlPlaneEndpoint.Host).To(Equal(s.cloud.Balancers()[0].VipAddress))
	old, successor := s.applyControlPlane("a"), s.applyControlPlane("b")
	s.awaitNodes(old, successor)
	simulator.SetMemberStatus(s.cloud.ID, old.address(), "ONLINE")

	// With every status lost, no member is taken for a stranger's.
	s.killManager()
	for _, n := range []node{old, successor} {
		s.eraseStatus(n.IronstackMachine)
		s.eraseStatus(&v1alpha1.OpenStackServer{ObjectMeta: s.meta(n.Name)})
	}
	s.eraseStatus(c.IronstackCluster)
	s.startDeleting(old.owner)
	s.restartManager()
	s.awaitNodes(successor)
	looks := tap.Calls("GET", "/members")
	enough := len(s.tap.Requests(looks)) + 2
	s.Eventually(func() int { return len(s.tap.Requests(looks)) }).Should(BeNumerically(">=", enough))
	s.Expect(s.tap.Requests(memberDrops)).To(BeEmpty())
	s.Expect(s.tap.Requests(instanceDrops)).To(BeEmpty())

	simulator.SetMemberStatus(s.cloud.ID, successor.address(), "ONLINE")
	s.awaitGone(old.owner)
	s.Expect(simulator.Outages(s.cloud.ID)).To(BeEmpty())

	// An Octavia that is gone for good does not keep the cluster.
	s.remove(successor.owner)
	s.tap.Always(tap.To("load-balancer"), tap.Answer(http.StatusServiceUnavailable, ""))
	s.startDeleting(c.owner)
	s.Eventually(func() string { return s.awaitReason(c.IronstackCluster, v1alpha1.ReasonCloudUnavailable).Message }).Should(ContainSubstring(v1alpha1.AbandonAnnotation))
	s.annotate(c.IronstackCluster, v1alpha1.AbandonAnnotation, "true")
	s.awaitGone(c.owner)
	s.Eventually(s.events).Should(ContainElement(And(HavePrefix("Abandoned:"), ContainSubstring("load-balancer "+s.cloud.Balancers()[0].ID))))
}
