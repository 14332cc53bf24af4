//go:build !e2e

package suites

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
)

// Octavia's API shows nothing of a lost port mapping, so only the simulator can tell that it is back.
func TestBalancerThatTheFirstReleaseBrokeIsMendedOnce(t *testing.T) {
	startEarly(t)
	s := start(t)
	c := s.provisionedCluster("managedLoadBalancer: {provider: ovn, additionalPorts: [8132]}, enableFloatingIP: false", ownNetwork)
	id, first := c.Status.APIServer.LoadBalancer.ID, s.applyControlPlane("a")
	s.awaitNodes(first)
	s.awaitMembers(c, first.address()+":6443", first.address()+":8132")
	s.killManager()

	// That release's monitors have no mark, and it deleted a port's pool with its listener.
	d := dialogue{t, s.cloud.Member.LoadBalancer, map[string]string{"balancer": id}}
	listeners := s.cloud.Listeners(id)
	for _, call := range []string{
		`PUT lbaas/healthmonitors/` + s.cloud.Monitors()[0].ID +
			` {healthmonitor: {name: unmarked, delay: 10, timeout: 5, max_retries: 5}}`,
		`DELETE lbaas/listeners/` + listeners[1].ID,
		`DELETE lbaas/pools/` + listeners[1].DefaultPoolID,
	} {
		d.settles()
		d.does(call)
	}
	d.settles()
	s.Expect(simulator.Targets(id, 6443)).To(BeEmpty())
	s.Expect(simulator.Outages(s.cloud.ID)).To(HaveLen(1))
	s.editCluster(c, func(spec *v1alpha1.IronstackClusterSpec) { spec.APIServer.ManagedLoadBalancer.AdditionalPorts = nil })

	// No API server plays this cluster, so Cluster API cannot reach it, before or after.
	s.restartManager()
	s.Eventually(s.cloud.Monitors).Should(ConsistOf(HaveField("Delay", 3)))
	s.Eventually(simulator.Targets).WithArguments(id, 6443).Should(ConsistOf(first.address()))
	s.editCluster(c, func(spec *v1alpha1.IronstackClusterSpec) { spec.OpenStack.Tags = []v1alpha1.ServerTag{"again"} })
	s.awaitReady(c.IronstackCluster)
	s.Expect(s.proxy.Requests(faultproxy.Calls("DELETE", "/healthmonitors/.*"))).To(HaveLen(1))
	s.Expect(s.proxy.Requests(faultproxy.Calls("PUT", "/healthmonitors/.*"))).To(BeEmpty(), "an upgrade leaves a monitor its settings")
}

func TestAllowedCIDRsAreAnInvalidSpecWhereOVNIsTheDefault(t *testing.T) {
	s := start(t)
	simulator.DefaultToOVN(s.cloud.ID)
	c := s.applyCluster("managedLoadBalancer: {allowedCIDRs: [192.0.2.7]}", ownNetwork)
	s.Expect(s.awaitReason(c.IronstackCluster, v1alpha1.ReasonInvalidSpec).Message).
		To(HavePrefix("apiServer.managedLoadBalancer.allowedCIDRs: the provider ovn"))
	id := s.cloud.Balancers()[0].ID
	s.Expect(s.cloud.Listeners(id)).To(BeEmpty(), "the API is not opened")
	s.Expect(s.tryPatch(c.IronstackCluster, "apiServer: {managedLoadBalancer: {provider: ovn}}")).
		To(MatchError(ContainSubstring("allowedCIDRs")))

	s.Expect(s.tryPatch(c.IronstackCluster, "apiServer: {managedLoadBalancer: {allowedCIDRs: null}}")).To(Succeed())
	s.awaitProvisioned(c)
	s.Expect(s.tryPatch(c.IronstackCluster, "apiServer: {managedLoadBalancer: {allowedCIDRs: [192.0.2.7]}}")).To(Succeed())
	s.Eventually(s.events).Should(
		ContainElement(And(HavePrefix("InvalidSpec:"), ContainSubstring("admits everyone"), ContainSubstring("setting the allowed CIDRs"))))

	// The manager ends first: if it died between the condition and the event, the next would have no news to tell.
	s.killManager()
	s.failBalancer(id)
	s.startManager(s.args...)
	s.applyControlPlane("a")
	s.Eventually(s.events).Should(ContainElement(And(HavePrefix("LoadBalancerError:"), Not(ContainSubstring("fail it over")))))
}
