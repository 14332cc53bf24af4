//go:build !e2e

package clusters

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
)

// Octavia's API shows nothing of a lost port mapping, so only the simulator can tell that it is back.
func TestBalancerThatTheFirstReleaseBrokeIsMendedOnce(t *testing.T) {
	suite.StartEarly(t)
	s := suite.Start(t)
	c := s.ProvisionedCluster("managedLoadBalancer: {provider: ovn, additionalPorts: [8132]}, enableFloatingIP: false", suite.OwnNetwork)
	id, first := c.Status.APIServer.LoadBalancer.ID, s.ApplyControlPlane("a")
	s.AwaitNodes(first)
	awaitMembers(s, c, first.Address()+":6443", first.Address()+":8132")
	s.KillManager()

	// That release's monitors have no mark, and it deleted a port's pool with its listener.
	d := suite.Dialogue{T: t, Client: s.Cloud.Member.LoadBalancer, IDs: map[string]string{"balancer": id}}
	listeners := s.Cloud.Listeners(id)
	for _, call := range []string{
		`PUT lbaas/healthmonitors/` + s.Cloud.Monitors()[0].ID +
			` {healthmonitor: {name: unmarked, delay: 10, timeout: 5, max_retries: 5}}`,
		`DELETE lbaas/listeners/` + listeners[1].ID,
		`DELETE lbaas/pools/` + listeners[1].DefaultPoolID,
	} {
		d.Settles()
		d.Does(call)
	}
	d.Settles()
	s.Expect(suite.Simulator.Targets(id, 6443)).To(BeEmpty())
	s.Expect(suite.Simulator.Outages(s.Cloud.ID)).To(HaveLen(1))
	s.EditCluster(c, func(spec *v1alpha1.IronstackClusterSpec) { spec.APIServer.ManagedLoadBalancer.AdditionalPorts = nil })

	// No API server plays this cluster, so Cluster API cannot reach it, before or after.
	s.RestartManager()
	s.Eventually(s.Cloud.Monitors).Should(ConsistOf(HaveField("Delay", 3)))
	s.Eventually(suite.Simulator.Targets).WithArguments(id, 6443).Should(ConsistOf(first.Address()))
	s.EditCluster(c, func(spec *v1alpha1.IronstackClusterSpec) { spec.OpenStack.Tags = []v1alpha1.ServerTag{"again"} })
	s.AwaitReady(c.IronstackCluster)
	s.Expect(s.Proxy.Requests(faultproxy.Calls("DELETE", "/healthmonitors/.*"))).To(HaveLen(1))
	s.Expect(s.Proxy.Requests(faultproxy.Calls("PUT", "/healthmonitors/.*"))).To(BeEmpty(), "an upgrade leaves a monitor its settings")
}

func TestAllowedCIDRsAreAnInvalidSpecWhereOVNIsTheDefault(t *testing.T) {
	s := suite.Start(t)
	suite.Simulator.DefaultToOVN(s.Cloud.ID)
	c := s.ApplyCluster("managedLoadBalancer: {allowedCIDRs: [192.0.2.7]}", suite.OwnNetwork)
	s.Expect(s.AwaitReason(c.IronstackCluster, v1alpha1.ReasonInvalidSpec).Message).
		To(HavePrefix("apiServer.managedLoadBalancer.allowedCIDRs: the provider ovn"))
	id := s.Cloud.Balancers()[0].ID
	s.Expect(s.Cloud.Listeners(id)).To(BeEmpty(), "the API is not opened")
	s.Expect(s.TryPatch(c.IronstackCluster, "apiServer: {managedLoadBalancer: {provider: ovn}}")).
		To(MatchError(ContainSubstring("allowedCIDRs")))

	s.Expect(s.TryPatch(c.IronstackCluster, "apiServer: {managedLoadBalancer: {allowedCIDRs: null}}")).To(Succeed())
	s.AwaitProvisioned(c)
	s.Expect(s.TryPatch(c.IronstackCluster, "apiServer: {managedLoadBalancer: {allowedCIDRs: [192.0.2.7]}}")).To(Succeed())
	s.Eventually(s.Events).Should(
		ContainElement(And(HavePrefix("InvalidSpec:"), ContainSubstring("admits everyone"), ContainSubstring("setting the allowed CIDRs"))))

	// The manager ends first: if it died between the condition and the event, the next would have no news to tell.
	s.KillManager()
	failBalancer(s, id)
	s.StartManager(s.Args...)
	s.ApplyControlPlane("a")
	s.Eventually(s.Events).Should(ContainElement(And(HavePrefix("LoadBalancerError:"), Not(ContainSubstring("fail it over")))))
}
