package instanceha

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/test/framework/project"
	"github.com/ironstack/ironstack/test/framework/suite"
)

// No Ironstack takes part: this holds the simulator to the habits of the real Nova that an evacuation has to know.
func TestNovaKeepsItsHabitsAroundADeadHost(t *testing.T) {
	hosts := takeHypervisors(t)
	g, cloud := NewWithT(t), project.New(t, hosts.cloud)
	g.SetDefaultEventuallyTimeout(suite.EventuallyTimeout)
	g.SetDefaultEventuallyPollingInterval(500 * time.Millisecond)
	awaitRecords := func(id string, statuses ...string) {
		t.Helper()
		g.Eventually(cloud.Evacuations).WithArguments(id).Should(Equal(statuses))
	}
	on := func(host, status string) OmegaMatcher {
		return And(HaveField("Host", host), HaveField("Status", status))
	}
	enable := cloud.Disable("compute2")
	web, stopped, left := cloud.BootIn("az1", "web", "1"), cloud.BootIn("az1", "stopped", "1"), cloud.BootIn("az1", "left", "1")
	for _, id := range []string{web, stopped, left} {
		g.Eventually(cloud.Instance).WithArguments(id).Should(on("compute1", "ACTIVE"))
	}
	enable()
	cloud.Stop(stopped)
	g.Eventually(cloud.Status).WithArguments(stopped).Should(Equal("SHUTOFF"))

	hosts.power("compute1", false)
	g.Expect(cloud.TryEvacuate(web, "")).To(MatchError(ContainSubstring("is still in use")))
	cloud.HardReboot(web)
	cloud.HardReboot(web)
	g.Expect(cloud.Status(web)).To(Equal("HARD_REBOOT"), "the request waits for the dead host")
	fenced := project.ServiceChange{ForcedDown: new(true), Status: "disabled", Reason: "fenced"}
	g.Expect(cloud.TryChangeService("compute1", fenced)).To(Succeed())
	down := cloud.Service("compute1")
	g.Expect(down.State).To(Equal("down"))

	g.Expect(cloud.TryEvacuate(stopped, "")).To(Succeed())
	g.Expect(cloud.TryEvacuate(web, "compute1")).To(MatchError(ContainSubstring("can't be the same one")))
	g.Expect(cloud.TryEvacuate(web, "compute3")).To(Succeed(), "though it has a task, and that host is outside its zone")
	awaitRecords(web, "error")
	g.Eventually(cloud.Instance).WithArguments(web).Should(on("compute1", "ERROR"))
	g.Expect(cloud.TryEvacuate(web, "compute2")).To(Succeed())
	awaitRecords(web, "done", "error")
	awaitRecords(stopped, "done")
	g.Expect(cloud.Instance(web)).To(on("compute2", "ACTIVE"))
	g.Expect(cloud.Instance(stopped)).To(on("compute2", "SHUTOFF"))

	g.Expect(cloud.TryChangeService("compute1", fenced)).To(Succeed())
	g.Expect(cloud.Service("compute1").UpdatedAt).To(Equal(down.UpdatedAt), "a request that changes nothing leaves no trace")
	g.Expect(cloud.TryChangeService("compute1", project.ServiceChange{ForcedDown: new(false)})).
		To(MatchError(ContainSubstring("Unable to force up")))
	cloud.Delete(stopped)
	awaitRecords(stopped)
	cloud.Stop(left)
	g.Expect(cloud.Status(left)).To(Equal("ACTIVE"), "a stop is taken, and waits for the host")

	hosts.power("compute1", true)
	awaitRecords(web, "completed", "error")
	g.Eventually(cloud.Service).WithArguments("compute1").
		Should(And(HaveField("UpdatedAt", BeTemporally(">", down.UpdatedAt)), HaveField("State", "down")))
	g.Expect(cloud.Instance(web)).To(on("compute2", "ACTIVE"), "the reboots that waited come to nothing")
	// The stop's result cannot be checked here: the lab's fake hypervisor has forgotten its guests, and fails it.
	cloud.Delete(web)
	cloud.Delete(left)
}
