//go:build !e2e

package servers

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
)

func TestLongBuildIsAwaitedAtAFallingPace(t *testing.T) {
	suite.StartEarly(t)
	s := suite.Start(t)
	release := suite.Simulator.HoldBuilds(s.Cloud.ID)
	server := s.Apply("metal", `ports: [{network: {filter: {name: private}}, vnicType: baremetal}]`)
	s.AwaitReason(server, v1alpha1.ReasonInstanceBuilding)
	s.Eventually(func() float64 {
		seen := s.Proxy.Requests(suite.Polls)
		return seen[len(seen)-1].At.Sub(seen[max(0, len(seen)-2)].At).Seconds()
	}).Should(BeNumerically(">=", 9))

	s.RestartManager()
	s.AwaitPolls(2)
	release()
	s.AwaitReady(server)
	s.Expect(s.Proxy.Requests(faultproxy.Writes)).To(HaveLen(2), "one port and one instance")
}

func TestInstanceDeletedBeforeItIsScheduledIsReported(t *testing.T) {
	s := suite.Start(t)
	t.Cleanup(suite.Simulator.HoldBuilds(s.Cloud.ID))
	server := s.Apply("web")
	s.AwaitReason(server, v1alpha1.ReasonInstanceBuilding)
	s.Cloud.Delete(server.Status.InstanceID)
	s.AwaitReason(server, v1alpha1.ReasonInstanceGone)
	s.RemoveAll(server)
}

func TestDeletionOutlivesItsComputeHost(t *testing.T) {
	s := suite.Start(t)
	server := s.Running("web")
	notice := suite.Simulator.LoseHost(server.Status.InstanceID)
	s.StartDeleting(server)
	s.AwaitReason(server, v1alpha1.ReasonDeleting)
	notice()
	s.AwaitGone(server)
	s.Expect(s.Cloud.Inventory()).To(BeEmpty())
	s.Expect(s.Proxy.Requests(faultproxy.Calls("DELETE", "/servers/.*"))).To(HaveLen(2))
}

func TestQueuedBuildsAreWatchedInBulk(t *testing.T) {
	s := suite.Start(t)
	release := suite.Simulator.QueueBuilds(s.Cloud.ID)
	first, second := s.Apply("first"), s.Apply("second")
	s.AwaitState(first, "BUILD")
	s.AwaitState(second, "BUILD")
	s.AwaitPolls(6)
	s.Expect(s.Proxy.Requests(suite.ReadsByID)).To(BeEmpty())
	release()
	s.AwaitReady(first, second)
}
