package instanceha

import (
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
	"github.com/ironstack/ironstack/test/rack"
	"github.com/ironstack/ironstack/test/region"
)

// The two hosts of a zone die in turn, under a cluster with the real MachineHealthCheck.
func TestDeadHostCostsOnlyTheMachinesThatCannotBeSaved(t *testing.T) {
	suite.StartEarly(t)
	c := startDoomedCluster(t)

	t.Log("A Redfish BMC, and the default settings")
	var pet, stopped string
	c.gatherOn("compute1", "compute2", func() { pet, stopped = c.boot("pet", "1"), c.boot("stopped", "1") })
	c.Cloud.Stop(stopped)
	c.Eventually(c.Cloud.Status).WithArguments(stopped).Should(Equal("SHUTOFF"))
	c.Expect(c.loseHost()).To(
		And(HaveKeyWithValue(pet, v1alpha1.InstanceLeftOnHost), HaveKeyWithValue(stopped, v1alpha1.InstanceLeftOnHost)))
	c.expectStartedInPlace(pet)
	c.Expect(c.AdminTap.Requests(faultproxy.Calls("POST", stopped+"/action"))).To(BeEmpty())
	c.Expect(c.Cloud.Instance(stopped)).To(And(HaveField("Status", "SHUTOFF"), HaveField("Host", c.doomed)))
	c.Cloud.Delete(pet)
	c.Cloud.Delete(stopped)

	t.Log("An IPMI BMC, and only what is tagged")
	c.SetFencing(c.hosts.Fencing(region.IPMI))
	c.Cloud.AddAggregate("evacuable", "compute1", "compute2")
	c.configure(func(spec *v1alpha1.InstanceHASpec) {
		spec.Evacuable = &v1alpha1.Evacuable{Flavors: true, Images: true, Aggregates: true}
	})
	var untagged string
	c.gatherOn("compute2", "compute1", func() { untagged = c.boot("untagged", "1") })
	c.Expect(c.loseHost()).To(HaveKeyWithValue(untagged, v1alpha1.InstanceSkipped))
	c.expectStartedInPlace(untagged)
	c.Cloud.Delete(untagged)

	t.Log("The manager dies after Nova has taken a request, and before it hears of that")
	c.SetFencing(c.hosts.Fencing(region.Redfish))
	c.configure(func(spec *v1alpha1.InstanceHASpec) { spec.Evacuable = nil })
	c.gatherOn("compute1", "compute2")
	killed := make(chan struct{})
	c.AdminTap.Once(suite.Evacuates, faultproxy.LoseReply(c.KillManager, func() { close(killed) }))
	c.loseHost(func() {
		c.Eventually(killed).Should(BeClosed())
		c.RestartManager()
	})

	c.Expect(c.Proxy.Requests(suite.AsksTo("reboot"))).To(BeEmpty())
	c.Cloud.Delete(c.plain)
	c.Remove(c.Blueprint().Cluster())
}

// loseHost crashes the host that holds the workers and the plain instance, and checks all that must follow.
// It returns each instance's outcome.
func (c *doomedCluster) loseHost(meanwhile ...func()) map[string]v1alpha1.InstanceOutcome {
	c.T.Helper()
	saved, local := c.machines(onVolume), c.machines(onLocalDisk)[0]
	moved := map[string]int{c.plain: len(c.Cloud.Evacuations(c.plain))}
	for _, machine := range saved {
		moved[suite.InstanceOf(machine)] = len(c.Cloud.Evacuations(suite.InstanceOf(machine)))
	}
	identities, crashed := c.identities(saved), time.Now()
	c.guests.halt(c.doomed)
	c.hosts.crash(c.doomed)
	for _, act := range meanwhile {
		act()
	}
	evacuation := c.AwaitEvacuation(c.doomed, v1alpha1.EvacuationCompleted)
	c.awaitHealth()

	outcomes := map[string]v1alpha1.InstanceOutcome{}
	for _, instance := range evacuation.Status.Instances {
		outcomes[instance.ID] = instance.Outcome
	}
	for id, earlier := range moved {
		c.Expect(outcomes).To(HaveKeyWithValue(id, v1alpha1.InstanceEvacuated))
		c.Expect(c.Cloud.Instance(id)).To(And(HaveField("Status", "ACTIVE"), HaveField("Host", c.spare)))
		c.Expect(c.Cloud.Evacuations(id)).To(And(HaveLen(earlier+1), HaveEach("completed")), "one record more")
	}
	c.Expect(c.identities(saved)).To(Equal(identities))
	c.Expect(outcomes).To(HaveKeyWithValue(suite.InstanceOf(local), v1alpha1.InstanceLeft))
	c.Expect(c.machines(onLocalDisk)).To(ConsistOf(HaveField("Name", Not(Equal(local.Name)))))
	c.Expect(c.AdminTap.Requests(faultproxy.Calls("POST", suite.InstanceOf(local)+"/action"))).To(BeEmpty())
	c.Expect(c.Cloud.Status(suite.InstanceOf(local))).To(Equal("unknown to Nova"))
	c.Expect(c.Cloud.Service(c.doomed)).To(And(HaveField("State", "up"), HaveField("Status", "enabled"), HaveField("ForcedDown", false)))

	calls := c.AdminTap.Requests(func(r faultproxy.Request) bool { return r.At.After(crashed) && suite.Evacuates(r) })
	for id := range moved {
		c.Expect(slices.DeleteFunc(slices.Clone(calls), func(r faultproxy.Request) bool { return !strings.Contains(r.Path, id) })).
			To(HaveLen(1), "one request")
	}
	bmc := c.hosts.BMC(c.doomed)
	asked := suite.FirstAfter(crashed, bmc.Requests(rack.Off))
	confirmed := suite.FirstAfter(asked, bmc.Requests(rack.Read))
	c.Expect(asked).NotTo(BeZero(), "the BMC was asked to power it off")
	c.Expect(confirmed).NotTo(BeZero(), "the BMC was asked whether it is off")
	c.Expect(calls[0].At).To(BeTemporally(">", confirmed))
	c.Expect(suite.FirstAfter(asked, bmc.Requests(rack.On))).To(BeTemporally(">", calls[len(calls)-1].At))
	c.T.Logf(
		"from stale to the fence request %.2f s, from confirmed off to the first evacuate call %.2f s, from the crash to health %.0f s",
		asked.Sub(evacuation.Status.Record.LastHeartbeat.Add(c.hosts.staleAfter)).Seconds(), calls[0].At.Sub(confirmed).Seconds(),
		time.Since(crashed).Seconds())
	c.Remove(evacuation)
	return outcomes
}

// expectStartedInPlace checks that an instance was never evacuated, and runs again after one request.
func (c *doomedCluster) expectStartedInPlace(id string) {
	c.T.Helper()
	c.Expect(c.Cloud.Evacuations(id)).To(BeEmpty())
	c.Expect(c.Cloud.Instance(id)).To(And(HaveField("Status", "ACTIVE"), HaveField("Host", c.doomed)))
	c.Expect(c.Cloud.Runs(id)).To(BeTrue())
	c.Expect(c.AdminTap.Requests(faultproxy.Calls("POST", id+"/action"))).To(HaveLen(1))
}
