package manager

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
)

// warmUp logs the manager in, so that the first pass of a later object goes straight on to the cloud, before it has a status.
func warmUp(s *suite.Scenario) *v1alpha1.OpenStackServer { return s.Running("warm") }

func TestReplaceAtEveryWriteOfAServerMakesOneOfEach(t *testing.T) {
	s := suite.Start(t)
	warm, server := warmUp(s), s.Server("web", "trunk: true")
	stop := s.Proxy.Always(faultproxy.Writes, faultproxy.DelayReply(s.Replacer(server)))
	s.Create(server)
	s.AwaitReady(server)
	stop()
	s.Expect(s.Cloud.Inventory()).To(ConsistOf("instance warm", "port warm-0", "instance web", "port web-0", "trunk web-0"))
	s.RemoveAll(server, warm)
}

func TestReplaceAfterACrashInTheFirstPassMakesNoSecondInstance(t *testing.T) {
	s := suite.Start(t)
	warm, server, died := warmUp(s), s.Server("web"), make(chan struct{})
	s.Proxy.Once(suite.Boots, faultproxy.LoseReply(s.KillManager, s.Replacer(server), func() { close(died) }))
	s.Create(server)
	s.Eventually(died).Should(BeClosed())
	s.RestartManager()
	s.AwaitReady(server)
	s.Expect(s.Cloud.Inventory()).To(ConsistOf("instance warm", "port warm-0", "instance web", "port web-0"))
	s.RemoveAll(server, warm)
}

func TestReplaceLosesNothingOfAClusterOrAPool(t *testing.T) {
	s := suite.Start(t)
	warm, pool := warmUp(s), s.FloatingIPPool()
	s.Proxy.Once(suite.FloatingMakes, faultproxy.DelayReply(s.Replacer(pool)))
	claim := s.ClaimFloatingIP("first")
	s.Create(pool)
	s.AwaitFloatingIPs(s.AwaitAddress(claim).Spec.Address)

	s.Proxy.Always(faultproxy.Calls("POST", "/(networks|subnets|routers)"),
		faultproxy.DelayReply(s.Replacer(s.Blueprint().Infrastructure())))
	c := s.ProvisionedCluster("fixedIP: 10.6.0.250", suite.OwnNetwork)
	s.Expect(s.Cloud.Networks()).To(HaveLen(2), "the cluster's, and the project's own")
	s.RemoveAll(c.Owner, claim, pool, warm)
}

func TestTagThatContainsAMarkDisownsNothing(t *testing.T) {
	s := suite.Start(t)
	server := s.Running("web", `tags: ["a-ironstack-mark:`+strings.Repeat("0", 32)+`.1"]`)
	s.RemoveAll(server)
}
