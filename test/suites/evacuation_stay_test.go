//go:build !e2e

package suites

import (
	"fmt"
	"net/http"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/project"
	"github.com/ironstack/ironstack/test/region"
	"github.com/ironstack/ironstack/test/sim"
)

var diagnoses = faultproxy.Calls(http.MethodGet, "/diagnostics")

func TestInstancesWithLocalDisksOutliveTheirHost(t *testing.T) {
	tellSideBySide(t, map[string]testCase{
		"and those that ran are started": {name: "stay", run: keepsLocalDisks},
		"also before Nova has noticed they are off": {
			name: "unsynced", hosts: firstHost(sim.HostSpec{SyncsLate: true}), run: keepsLocalDisks,
		},
		"and are not reset if Nova has resumed them": {
			name: "resumed", hosts: firstHost(sim.HostSpec{ResumesGuests: true}), run: leavesResumedGuests,
		},
		"unless someone has chosen a rebuild":      {name: "chosen", run: rebuildsByChoice},
		"and stay off if a user says so meanwhile": {name: "meanwhile", run: respectsUsers},
		"also if an admin enables the host first":  {name: "enabled", run: startsAfterAdmin},
		"also where diagnostics are forbidden":     {name: "policy", run: startsWithoutDiagnostics},
		"also servers that forbid a rebuild":       {name: "servers", run: startsServers},
		"and never keep it out of service": {
			name: "refused", hosts: firstHost(sim.HostSpec{ResumesGuests: true}), run: givesUpStarts,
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

// expectStartedOnce checks that instances run on their host with their disks, after one boot more than their first.
func (at *watchedSite) expectStartedOnce(ids ...string) {
	at.t.Helper()
	for _, id := range ids {
		at.Expect(at.region.Guest(id)).
			To(And(HaveField("Blank", false), HaveField("Host", at.host.Name), HaveField("Runs", true), HaveField("Boots", 2)))
	}
}

func (at *watchedSite) expectNotStarted(ids ...string) {
	at.t.Helper()
	for _, id := range ids {
		at.Expect(at.region.Guest(id)).
			To(And(HaveField("Blank", false), HaveField("Host", at.host.Name), HaveField("Runs", false), HaveField("Boots", 1)))
	}
}

func keepsLocalDisks(at *watchedSite) {
	add := at.host.AddInstance
	ran := []string{
		add(sim.InstanceSpec{Name: "pet"}), add(sim.InstanceSpec{Name: "ephemeral", OnVolume: true, Flavor: "medium"}),
		add(sim.InstanceSpec{Name: "guarded", Metadata: rebuildMetadata("false")}), add(sim.InstanceSpec{Name: "skipped", OnVolume: true}),
	}
	stopped, onVolume := add(sim.InstanceSpec{Name: "stopped", Status: "SHUTOFF"}), add(sim.InstanceSpec{Name: "db", OnVolume: true})
	at.host.Crash()
	at.protect(`{skipInstanceNames: [skipped], evacuation: {workers: 2, replacementTimeout: 0s}}`)
	evacuation := at.awaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
	at.expectStartedOnce(ran...)
	at.expectNotStarted(stopped)
	at.expectMovedOnce(onVolume)
	at.Expect(at.host.InService()).To(BeTrue())
	at.Expect(evacuation.Status.Summary).To(Equal("1 Evacuated, 3 LeftOnHost, 1 LeftForReplacement, 1 Skipped"))
	at.Eventually(at.eventsOn).WithArguments(evacuation).
		Should(ContainElement(And(HavePrefix("InstancesStarted: "), ContainSubstring(ran[0]))))
	at.Expect(at.eventsOn(evacuation)).NotTo(ContainElement(HavePrefix("InstancesRebuilt: ")))
}

// startsServers has a standalone server and a Machine that no health check covers, which look alike to Nova.
func startsServers(at *watchedSite) {
	at.applyInstanceHA(quickly, "evacuation: {replacementTimeout: 0s}")
	_, endAttraction := at.runCluster()
	machine := at.awaitMachines(at.addWorkers("disk", 1, nil))[0]
	server := at.server(at.named("pet"), fmt.Sprintf("identityRef: {name: %s, cloudName: test}", at.identity.Name),
		fmt.Sprintf(`serverMetadata: [{key: %q, value: "false"}]`, v1alpha1.RebuildMetadata))
	at.create(server)
	at.awaitReady(server)
	endAttraction()
	at.awaitReady(at.ha)
	at.host.Crash()
	at.awaitEvacuation(at.host.Name, v1alpha1.EvacuationCompleted)
	at.expectStartedOnce(instanceOf(machine), server.GetPlacement().InstanceID)
}

func leavesResumedGuests(at *watchedSite) {
	pet := at.host.AddInstance(sim.InstanceSpec{})
	at.host.Crash()
	at.protect()
	at.awaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
	at.expectStartedOnce(pet)
	at.Expect(at.adminTap.Requests(faultproxy.Calls(http.MethodPost, "/action"))).To(BeEmpty())
}

func rebuildsByChoice(at *watchedSite) {
	expectRebuilt := func(host string, ids ...string) {
		evacuation := at.awaitEvacuation(host, v1alpha1.EvacuationCompleted)
		for _, id := range ids {
			at.Expect(at.region.Guest(id)).To(And(HaveField("Blank", true), HaveField("Runs", true)))
			at.Eventually(at.eventsOn).WithArguments(evacuation).
				Should(ContainElement(And(HavePrefix("InstancesRebuilt: "), ContainSubstring(id))))
		}
	}
	byOwner, pet := at.host.AddInstance(sim.InstanceSpec{Metadata: rebuildMetadata("true")}), at.host.AddInstance(sim.InstanceSpec{})
	at.host.Crash()
	at.protect()
	expectRebuilt("compute1", byOwner)
	at.expectStartedOnce(pet)

	guarded := at.host.AddInstance(sim.InstanceSpec{Metadata: rebuildMetadata("no")})
	ephemeral := at.host.AddInstance(sim.InstanceSpec{OnVolume: true, Flavor: "medium"})
	at.remove(&at.evacuations()[0])
	at.edit(at.ha, func() { at.ha.Spec.Evacuation.Rebuild = true })
	at.host.Crash()
	expectRebuilt("compute1", pet, ephemeral)
	at.expectStartedOnce(guarded)
}

// awaitRepair leaves the host off in Restoring, for the story to power on.
func (at *watchedSite) awaitRepair() *v1alpha1.HostEvacuation {
	at.t.Helper()
	at.host.Machine.SetPower(false)
	at.setFencing(region.Fencing{at.host.Name: {Agent: "noop"}})
	at.protect(`allowNoopFencing: true`)
	evacuation, _ := at.awaitStuck(v1alpha1.EvacuationRestoring, v1alpha1.ReasonWaitingForHost)
	return evacuation
}

func respectsUsers(at *watchedSite) {
	stop := at.host.Attract()
	kept, stopped, deleted := at.cloud.Boot("kept"), at.cloud.Boot("stopped"), at.cloud.Boot("deleted")
	for _, id := range []string{kept, stopped, deleted} {
		at.awaitActiveInCloud(id)
	}
	stop()
	evacuation := at.awaitRepair()
	at.cloud.Stop(stopped)
	at.cloud.Delete(deleted)
	at.eraseStatus(evacuation)
	at.host.Machine.SetPower(true)
	at.awaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
	at.expectStartedOnce(kept)
	at.expectNotStarted(stopped, deleted)
}

func startsAfterAdmin(at *watchedSite) {
	pet := at.host.AddInstance(sim.InstanceSpec{})
	at.awaitRepair()
	mend := at.adminTap.Always(faultproxy.Writes, faultproxy.Answer(http.StatusServiceUnavailable, ""))
	at.host.Machine.SetPower(true)
	at.Eventually(at.region.Guest).WithArguments(pet).Should(HaveField("Status", "SHUTOFF"))
	at.Expect(at.cloud.TryChangeService("compute1", project.ServiceChange{ForcedDown: new(false), Status: "enabled"})).To(Succeed())
	mend()
	at.awaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
	at.expectStartedOnce(pet)
}

func startsWithoutDiagnostics(at *watchedSite) {
	pet := at.host.AddInstance(sim.InstanceSpec{})
	at.adminTap.Always(diagnoses, faultproxy.Answer(http.StatusForbidden, ""))
	at.host.Crash()
	at.protect(`evacuation: {timeout: 1h}`)
	at.awaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
	at.expectStartedOnce(pet)
}

func givesUpStarts(at *watchedSite) {
	pet := at.host.AddInstance(sim.InstanceSpec{})
	at.adminTap.Always(diagnoses, faultproxy.Answer(http.StatusForbidden, ""))
	at.host.Crash()
	at.protect(`evacuation: {timeout: 3s}`)
	evacuation := at.awaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
	at.expectStartedOnce(pet)
	at.Expect(at.host.InService()).To(BeTrue())
	at.Eventually(at.eventsOn).WithArguments(evacuation).
		Should(ContainElement(And(HavePrefix("StartTimedOut: "), ContainSubstring("403"), ContainSubstring(pet))))
}

// Nova takes a second hard reboot, so only the record and Nova's log keep it from being sent.
func TestRestartsAndLateRequestsStartNothingTwice(t *testing.T) {
	at := watch(start(t).simulate(t, "starts", sim.Options{Hosts: firstHost(sim.HostSpec{SyncsLate: true})}), "")
	ids := []string{at.host.AddInstance(sim.InstanceSpec{}), at.host.AddInstance(sim.InstanceSpec{})}
	restart := func() {
		at.eraseStatus(&at.evacuations()[0])
		at.restartManager()
	}
	killed, late := make(chan struct{}), make(chan func() int, 1)
	at.adminTap.Once(asksTo("reboot"), faultproxy.LoseReply(at.killManager, func() { close(killed) }))
	at.adminTap.Once(asksTo("reboot"), faultproxy.Delay(late))
	at.host.Crash()
	at.protect(`evacuation: {workers: 1}`)
	at.Eventually(killed).Should(BeClosed())
	restart()

	var land func() int
	at.Eventually(late).Should(Receive(&land))
	at.killManager()
	restart()
	at.awaitMore(at.adminTap, diagnoses, 3)
	at.Expect(land()).To(Equal(http.StatusAccepted))
	at.awaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
	at.expectStartedOnce(ids...)
	at.Expect(at.adminTap.Requests(asksTo("reboot"))).To(HaveLen(2))
}
