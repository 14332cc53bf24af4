package suites

import (
	"strings"
	"sync"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
)

// replacer returns a function that does what `kubectl replace` does with the manifest that made an object.
func (s *scenario) replacer(object client.Object) func() {
	var mu sync.Mutex
	target, _ := object.DeepCopyObject().(client.Object)
	return func() {
		mu.Lock()
		defer mu.Unlock()
		s.edit(target, func() {
			target.SetAnnotations(nil)
			target.SetFinalizers(nil)
		})
	}
}

// warmUp logs the manager in, so that the first pass of a later object goes straight on to the cloud, before it has a status.
func (s *scenario) warmUp() *v1alpha1.OpenStackServer { return s.running("warm") }

func TestReplaceAtEveryWriteOfAServerMakesOneOfEach(t *testing.T) {
	s := start(t)
	warm, server := s.warmUp(), s.server("web", "trunk: true")
	stop := s.proxy.Always(faultproxy.Writes, faultproxy.DelayReply(s.replacer(server)))
	s.create(server)
	s.awaitReady(server)
	stop()
	s.Expect(s.cloud.Inventory()).To(ConsistOf("instance warm", "port warm-0", "instance web", "port web-0", "trunk web-0"))
	s.removeAll(server, warm)
}

func TestReplaceAfterACrashInTheFirstPassMakesNoSecondInstance(t *testing.T) {
	s := start(t)
	warm, server, died := s.warmUp(), s.server("web"), make(chan struct{})
	s.proxy.Once(boots, faultproxy.LoseReply(s.killManager, s.replacer(server), func() { close(died) }))
	s.create(server)
	s.Eventually(died).Should(BeClosed())
	s.restartManager()
	s.awaitReady(server)
	s.Expect(s.cloud.Inventory()).To(ConsistOf("instance warm", "port warm-0", "instance web", "port web-0"))
	s.removeAll(server, warm)
}

func TestReplaceLosesNothingOfAClusterOrAPool(t *testing.T) {
	s := start(t)
	warm, pool := s.warmUp(), s.floatingIPPool()
	s.proxy.Once(floatingMakes, faultproxy.DelayReply(s.replacer(pool)))
	claim := s.claimFloatingIP("first")
	s.create(pool)
	s.awaitFloatingIPs(s.awaitAddress(claim).Spec.Address)

	s.proxy.Always(faultproxy.Calls("POST", "/(networks|subnets|routers)"),
		faultproxy.DelayReply(s.replacer(s.blueprint().Infrastructure())))
	c := s.provisionedCluster("fixedIP: 10.6.0.250", ownNetwork)
	s.Expect(s.cloud.Networks()).To(HaveLen(2), "the cluster's, and the project's own")
	s.removeAll(c.owner, claim, pool, warm)
}

func TestTagThatContainsAMarkDisownsNothing(t *testing.T) {
	s := start(t)
	server := s.running("web", `tags: ["a-ironstack-mark:`+strings.Repeat("0", 32)+`.1"]`)
	s.removeAll(server)
}
