//go:build !e2e

package suites

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
)

// These scenarios slow or kill compute hosts, which on the real cloud all others share.

func TestLongBuildIsAwaitedAtAFallingPace(t *testing.T) {
	startEarly(t)
	s := start(t)
	release := simulator.HoldBuilds(s.cloud.ID)
	server := s.apply("metal", `ports: [{network: {filter: {name: private}}, vnicType: baremetal}]`)
	s.awaitReason(server, v1alpha1.ReasonInstanceBuilding)
	s.Eventually(func() float64 {
		seen := s.proxy.Requests(polls)
		return seen[len(seen)-1].At.Sub(seen[max(0, len(seen)-2)].At).Seconds()
	}).Should(BeNumerically(">=", 9))

	s.restartManager()
	s.awaitPolls(2)
	release()
	s.awaitReady(server)
	s.Expect(s.proxy.Requests(faultproxy.Writes)).To(HaveLen(2), "one port and one instance")
}

func TestInstanceDeletedBeforeItIsScheduledIsReported(t *testing.T) {
	s := start(t)
	t.Cleanup(simulator.HoldBuilds(s.cloud.ID))
	server := s.apply("web")
	s.awaitReason(server, v1alpha1.ReasonInstanceBuilding)
	s.cloud.Delete(server.Status.InstanceID)
	s.awaitReason(server, v1alpha1.ReasonInstanceGone)
	s.removeAll(server)
}

func TestDeletionOutlivesItsComputeHost(t *testing.T) {
	s := start(t)
	server := s.running("web")
	notice := simulator.LoseHost(server.Status.InstanceID)
	s.startDeleting(server)
	s.awaitReason(server, v1alpha1.ReasonDeleting)
	notice()
	s.awaitGone(server)
	s.Expect(s.cloud.Inventory()).To(BeEmpty())
	s.Expect(s.proxy.Requests(faultproxy.Calls("DELETE", "/servers/.*"))).To(HaveLen(2))
}

func TestQueuedBuildsAreWatchedInBulk(t *testing.T) {
	s := start(t)
	release := simulator.QueueBuilds(s.cloud.ID)
	first, second := s.apply("first"), s.apply("second")
	s.awaitState(first, "BUILD")
	s.awaitState(second, "BUILD")
	s.awaitPolls(6)
	s.Expect(s.proxy.Requests(readsByID)).To(BeEmpty())
	release()
	s.awaitReady(first, second)
}
