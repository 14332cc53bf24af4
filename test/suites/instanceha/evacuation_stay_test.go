//go:build !e2e

package instanceha

import (
	"fmt"
	"net/http"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/project"
	"github.com/ironstack/ironstack/test/framework/suite"
	"github.com/ironstack/ironstack/test/region"
	"github.com/ironstack/ironstack/test/sim"
)

var diagnoses = faultproxy.Calls(http.MethodGet, "/diagnostics")

func TestInstancesWithLocalDisksOutliveTheirHost(t *testing.T) {
	suite.RunInRegions(t, map[string]suite.RegionCase{
		"and those that ran are started": {Name: "stay", Run: keepsLocalDisks},
		"also before Nova has noticed they are off": {
			Name: "unsynced", Hosts: firstHost(sim.HostSpec{SyncsLate: true}), Run: keepsLocalDisks,
		},
		"and are not reset if Nova has resumed them": {
			Name: "resumed", Hosts: firstHost(sim.HostSpec{ResumesGuests: true}), Run: leavesResumedGuests,
		},
		"unless someone has chosen a rebuild":      {Name: "chosen", Run: rebuildsByChoice},
		"and stay off if a user says so meanwhile": {Name: "meanwhile", Run: respectsUsers},
		"also if an admin enables the host first":  {Name: "enabled", Run: startsAfterAdmin},
		"also where diagnostics are forbidden":     {Name: "policy", Run: startsWithoutDiagnostics},
		"also servers that forbid a rebuild":       {Name: "servers", Run: startsServers},
		"and never keep it out of service": {
			Name: "refused", Hosts: firstHost(sim.HostSpec{ResumesGuests: true}), Run: givesUpStarts,
		},
	})
}

// firstHost returns the default hosts, with these habits for the one that fails.
func firstHost(spec sim.HostSpec) []sim.HostSpec {
	hosts := region.Hosts(4)
	spec.Name, spec.Zone = hosts[0].Name, hosts[0].Zone
	return append([]sim.HostSpec{spec}, hosts[1:]...)
}

func rebuildMetadata(choice string) map[string]string {
	return map[string]string{v1alpha1.RebuildMetadata: choice}
}

func expectNotStarted(at *suite.WatchedSite, ids ...string) {
	at.T.Helper()
	for _, id := range ids {
		at.Expect(at.Region.Guest(id)).
			To(And(HaveField("Blank", false), HaveField("Host", at.Host.Name), HaveField("Runs", false), HaveField("Boots", 1)))
	}
}

func keepsLocalDisks(at *suite.WatchedSite) {
	add := at.Host.AddInstance
	ran := []string{
		add(sim.InstanceSpec{Name: "pet"}), add(sim.InstanceSpec{Name: "ephemeral", OnVolume: true, Flavor: "medium"}),
		add(sim.InstanceSpec{Name: "guarded", Metadata: rebuildMetadata("false")}), add(sim.InstanceSpec{Name: "skipped", OnVolume: true}),
	}
	stopped, onVolume := add(sim.InstanceSpec{Name: "stopped", Status: "SHUTOFF"}), add(sim.InstanceSpec{Name: "db", OnVolume: true})
	at.Host.Crash()
	at.Protect(`{skipInstanceNames: [skipped], evacuation: {workers: 2, replacementTimeout: 0s}}`)
	evacuation := at.AwaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
	at.ExpectStartedOnce(ran...)
	expectNotStarted(at, stopped)
	at.ExpectMovedOnce(onVolume)
	at.Expect(at.Host.InService()).To(BeTrue())
	at.Expect(evacuation.Status.Summary).To(Equal("1 Evacuated, 3 LeftOnHost, 1 LeftForReplacement, 1 Skipped"))
	at.Eventually(at.EventsOn).WithArguments(evacuation).
		Should(ContainElement(And(HavePrefix("InstancesStarted: "), ContainSubstring(ran[0]))))
	at.Expect(at.EventsOn(evacuation)).NotTo(ContainElement(HavePrefix("InstancesRebuilt: ")))
}

// startsServers has a standalone server and a Machine that no health check covers, which look alike to Nova.
func startsServers(at *suite.WatchedSite) {
	at.ApplyInstanceHA(suite.QuickTimings, "evacuation: {replacementTimeout: 0s}")
	_, endAttraction := runCluster(at)
	machine := at.AwaitMachines(addWorkers(at, "disk", 1, nil))[0]
	server := at.Server(at.Named("pet"), fmt.Sprintf("identityRef: {name: %s, cloudName: test}", at.Identity.Name),
		fmt.Sprintf(`serverMetadata: [{key: %q, value: "false"}]`, v1alpha1.RebuildMetadata))
	at.Create(server)
	at.AwaitReady(server)
	endAttraction()
	at.AwaitReady(at.HA)
	at.Host.Crash()
	at.AwaitEvacuation(at.Host.Name, v1alpha1.EvacuationCompleted)
	at.ExpectStartedOnce(suite.InstanceOf(machine), server.GetPlacement().InstanceID)
}

func leavesResumedGuests(at *suite.WatchedSite) {
	pet := at.Host.AddInstance(sim.InstanceSpec{})
	at.Host.Crash()
	at.Protect()
	at.AwaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
	at.ExpectStartedOnce(pet)
	at.Expect(at.AdminTap.Requests(faultproxy.Calls(http.MethodPost, "/action"))).To(BeEmpty())
}

func rebuildsByChoice(at *suite.WatchedSite) {
	expectRebuilt := func(host string, ids ...string) {
		evacuation := at.AwaitEvacuation(host, v1alpha1.EvacuationCompleted)
		for _, id := range ids {
			at.Expect(at.Region.Guest(id)).To(And(HaveField("Blank", true), HaveField("Runs", true)))
			at.Eventually(at.EventsOn).WithArguments(evacuation).
				Should(ContainElement(And(HavePrefix("InstancesRebuilt: "), ContainSubstring(id))))
		}
	}
	byOwner, pet := at.Host.AddInstance(sim.InstanceSpec{Metadata: rebuildMetadata("true")}), at.Host.AddInstance(sim.InstanceSpec{})
	at.Host.Crash()
	at.Protect()
	expectRebuilt("compute1", byOwner)
	at.ExpectStartedOnce(pet)

	guarded := at.Host.AddInstance(sim.InstanceSpec{Metadata: rebuildMetadata("no")})
	ephemeral := at.Host.AddInstance(sim.InstanceSpec{OnVolume: true, Flavor: "medium"})
	at.Remove(&at.Evacuations()[0])
	at.Edit(at.HA, func() { at.HA.Spec.Evacuation.Rebuild = true })
	at.Host.Crash()
	expectRebuilt("compute1", pet, ephemeral)
	at.ExpectStartedOnce(guarded)
}

// awaitRepair leaves the host off in Restoring, for the story to power on.
func awaitRepair(at *suite.WatchedSite) *v1alpha1.HostEvacuation {
	at.T.Helper()
	at.Host.Machine.SetPower(false)
	at.SetFencing(region.Fencing{at.Host.Name: {Agent: "noop"}})
	at.Protect(`allowNoopFencing: true`)
	evacuation, _ := at.AwaitStuck(v1alpha1.EvacuationRestoring, v1alpha1.ReasonWaitingForHost)
	return evacuation
}

func respectsUsers(at *suite.WatchedSite) {
	stop := at.Host.Attract()
	kept, stopped, deleted := at.Cloud.Boot("kept"), at.Cloud.Boot("stopped"), at.Cloud.Boot("deleted")
	for _, id := range []string{kept, stopped, deleted} {
		at.AwaitActiveInCloud(id)
	}
	stop()
	evacuation := awaitRepair(at)
	at.Cloud.Stop(stopped)
	at.Cloud.Delete(deleted)
	at.EraseStatus(evacuation)
	at.Host.Machine.SetPower(true)
	at.AwaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
	at.ExpectStartedOnce(kept)
	expectNotStarted(at, stopped, deleted)
}

func startsAfterAdmin(at *suite.WatchedSite) {
	pet := at.Host.AddInstance(sim.InstanceSpec{})
	awaitRepair(at)
	mend := at.AdminTap.Always(faultproxy.Writes, faultproxy.Answer(http.StatusServiceUnavailable, ""))
	at.Host.Machine.SetPower(true)
	at.Eventually(at.Region.Guest).WithArguments(pet).Should(HaveField("Status", "SHUTOFF"))
	at.Expect(at.Cloud.TryChangeService("compute1", project.ServiceChange{ForcedDown: new(false), Status: "enabled"})).To(Succeed())
	mend()
	at.AwaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
	at.ExpectStartedOnce(pet)
}

func startsWithoutDiagnostics(at *suite.WatchedSite) {
	pet := at.Host.AddInstance(sim.InstanceSpec{})
	at.AdminTap.Always(diagnoses, faultproxy.Answer(http.StatusForbidden, ""))
	at.Host.Crash()
	at.Protect(`evacuation: {timeout: 1h}`)
	at.AwaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
	at.ExpectStartedOnce(pet)
}

func givesUpStarts(at *suite.WatchedSite) {
	pet := at.Host.AddInstance(sim.InstanceSpec{})
	at.AdminTap.Always(diagnoses, faultproxy.Answer(http.StatusForbidden, ""))
	at.Host.Crash()
	at.Protect(`evacuation: {timeout: 3s}`)
	evacuation := at.AwaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
	at.ExpectStartedOnce(pet)
	at.Expect(at.Host.InService()).To(BeTrue())
	at.Eventually(at.EventsOn).WithArguments(evacuation).
		Should(ContainElement(And(HavePrefix("StartTimedOut: "), ContainSubstring("403"), ContainSubstring(pet))))
}

// Nova takes a second hard reboot, so only the record and Nova's log keep it from being sent.
func TestRestartsAndLateRequestsStartNothingTwice(t *testing.T) {
	at := suite.Watch(suite.Start(t).Simulate(t, "starts", sim.Options{Hosts: firstHost(sim.HostSpec{SyncsLate: true})}), "")
	ids := []string{at.Host.AddInstance(sim.InstanceSpec{}), at.Host.AddInstance(sim.InstanceSpec{})}
	restart := func() {
		at.EraseStatus(&at.Evacuations()[0])
		at.RestartManager()
	}
	killed, late := make(chan struct{}), make(chan func() int, 1)
	at.AdminTap.Once(suite.AsksTo("reboot"), faultproxy.LoseReply(at.KillManager, func() { close(killed) }))
	at.AdminTap.Once(suite.AsksTo("reboot"), faultproxy.Delay(late))
	at.Host.Crash()
	at.Protect(`evacuation: {workers: 1}`)
	at.Eventually(killed).Should(BeClosed())
	restart()

	var land func() int
	at.Eventually(late).Should(Receive(&land))
	at.KillManager()
	restart()
	at.AwaitMore(at.AdminTap, diagnoses, 3)
	at.Expect(land()).To(Equal(http.StatusAccepted))
	at.AwaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
	at.ExpectStartedOnce(ids...)
	at.Expect(at.AdminTap.Requests(suite.AsksTo("reboot"))).To(HaveLen(2))
}
