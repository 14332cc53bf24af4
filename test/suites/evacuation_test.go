//go:build !e2e

package suites

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/region"
	"github.com/ironstack/ironstack/test/sim"
)

// awaitStuck waits until the host's evacuation is in a phase for a reason, and returns it with its message.
func (at *watchedSite) awaitStuck(phase v1alpha1.EvacuationPhase, reason string) (*v1alpha1.HostEvacuation, string) {
	at.t.Helper()
	evacuation := at.awaitEvacuation(at.host.Name, phase)
	return evacuation, at.awaitReason(evacuation, reason).Message
}

func (at *watchedSite) byHand(name, host string) *v1alpha1.HostEvacuation {
	at.t.Helper()
	evacuation := &v1alpha1.HostEvacuation{ObjectMeta: at.meta(at.named(name)), Spec: v1alpha1.HostEvacuationSpec{
		InstanceHARef: v1alpha1.LocalReference{Name: v1alpha1.ObjectName(at.name)}, Host: v1alpha1.ComputeHostName(host),
	}}
	at.create(evacuation)
	return evacuation
}

func phasesOf(evacuation *v1alpha1.HostEvacuation) (phases []string) {
	for _, stay := range evacuation.Status.Record.Timeline {
		phases = append(phases, string(stay.Phase))
	}
	return phases
}

func TestEvacuation(t *testing.T) {
	tellSideBySide(t, map[string]testCase{
		"tells its story, and is pruned":               {name: "whole", run: tellsItsStory},
		"keeps the host off until it is retried":       {name: "retry", run: isRetried},
		"waits for a request that lands late":          {name: "late", run: outlastsLostReplies},
		"moves shared disks within their aggregate":    {name: "shared", hosts: sharedAndSpare, run: keepsToItsStorage},
		"takes hosts in turn, and shuns the dead ones": {name: "turns", hosts: region.Hosts(5), run: takesTurns},
		"does not take an empty listing for an empty host": {name: "cell", run: func(at *watchedSite) {
			ids := []string{at.host.AddInstance(sim.InstanceSpec{OnVolume: true}), at.host.AddInstance(sim.InstanceSpec{OnVolume: true})}
			release := at.region.HoldEvacuations()
			at.host.Crash()
			at.protect(`evacuation: {workers: 1}`)
			at.Eventually(at.region.EvacuateCalls).ShouldNot(BeEmpty())
			mend := at.adminTap.Always(faultproxy.Calls("GET", "/(servers/detail|os-migrations)"),
				faultproxy.Answer(http.StatusOK, `{"servers": [], "migrations": []}`))
			at.awaitStuck(v1alpha1.EvacuationEvacuating, v1alpha1.ReasonListingFailed)
			mend()
			release()
			at.awaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
			at.expectMovedOnce(ids...)
		}},
		"is not cancelled for a host that is no longer stale, but still silent": {name: "silent", run: func(at *watchedSite) {
			web := at.host.AddInstance(sim.InstanceSpec{OnVolume: true})
			at.setFencing(region.Fencing{"compute2": at.region.Fencing(region.Redfish)["compute2"]})
			at.host.Crash()
			at.protect()
			evacuation, _ := at.awaitStuck(v1alpha1.EvacuationFencing, v1alpha1.ReasonNoFenceDevice)
			// Half of this has passed since its last heartbeat, but not all.
			at.edit(at.ha, func() {
				at.ha.Spec.StaleAfter = v1alpha1.Duration(fmt.Sprintf("%.0fs", 1.5*time.Since(at.host.LastHeartbeat()).Seconds()))
			})
			at.awaitReady(at.ha)
			at.setFencing(at.region.Fencing(region.Redfish))
			at.awaitReady(evacuation)
			at.Expect(at.evacuations()).To(HaveLen(1))
			at.expectMovedOnce(web)
		}},
		"made by hand takes over from one that declines, and does not stay armed": {name: "order", run: takesOver},
		"is made by hand for a host that is well": {name: "manual", run: func(at *watchedSite) {
			web := at.host.AddInstance(sim.InstanceSpec{Name: "web", OnVolume: true})
			at.protect(`leaveDisabled: true`)
			at.awaitReady(at.byHand("drill", "compute1"))
			at.expectMovedOnce(web)
			at.Expect(at.evacuations()).To(HaveLen(1))
			at.Expect(at.host.Service()).
				To(And(HaveField("ForcedDown", false), HaveField("Reason", HaveValue(HavePrefix("left disabled")))))
		}},
	})
}

func tellsItsStory(at *watchedSite) {
	add := at.host.AddInstance
	priority := func(value string) map[string]string {
		return map[string]string{v1alpha1.RestartPriorityMetadata: value}
	}
	database := add(sim.InstanceSpec{Name: "db", OnVolume: true, Metadata: priority("900")})
	web := add(sim.InstanceSpec{Name: "web", OnVolume: true})
	stopped := add(sim.InstanceSpec{Name: "stopped", Status: "SHUTOFF", OnVolume: true, Metadata: priority("1")})
	add(sim.InstanceSpec{Name: "paused", Status: "PAUSED"})
	add(sim.InstanceSpec{Name: "node", Metadata: map[string]string{v1alpha1.RebuildMetadata: "false"}})
	release := at.region.HoldEvacuations()
	at.host.Crash()
	at.protect(`evacuation: {restartPriority: true}`)
	at.Eventually(at.region.EvacuateCalls).ShouldNot(BeEmpty())
	at.awaitServicePolls(3)
	at.Expect(at.region.EvacuateCalls()).To(HaveExactElements(HaveField("InstanceID", database)))
	release()
	at.awaitStuck(v1alpha1.EvacuationEvacuating, v1alpha1.ReasonWaitingForReplacement)
	at.edit(at.ha, func() { at.ha.Spec.Evacuation.ReplacementTimeout = "0s" })

	evacuation := at.awaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
	at.Expect(at.region.EvacuateCalls()).
		To(HaveExactElements(HaveField("InstanceID", database), HaveField("InstanceID", web), HaveField("InstanceID", stopped)))
	at.Expect(at.region.Guest(stopped).Status).To(Equal("SHUTOFF"))
	at.Expect(at.host.InService()).To(BeTrue())
	at.Expect(evacuation.Status.Summary).To(Equal("3 Evacuated, 1 LeftForReplacement, 1 Skipped"))
	moved := v1alpha1.EvacuatedInstance{
		ID: database, Name: "db", ProjectID: evacuation.Status.Instances[0].ProjectID, Outcome: v1alpha1.InstanceEvacuated,
		KeepsDisk: true, Destination: at.region.Guest(database).Host,
	}
	at.Expect(evacuation.Status.Instances).To(ContainElement(moved))
	at.Expect(phasesOf(evacuation)).To(Equal([]string{"Pending", "Fencing", "Evacuating", "PoweringOn", "Restoring", "Completed"}))
	at.Eventually(at.eventsOn).WithArguments(evacuation).Should(ContainElements(
		HavePrefix("Fencing: "), HavePrefix("Evacuating: Host compute1: its BMC reports it off"), HavePrefix("InstanceEvacuated: "),
		HavePrefix("Completed: ")))
	at.awaitMetric(`ironstack_evacuation_phase_duration_seconds_count{phase="Restoring"}`)
	at.awaitMetric(`ironstack_evacuation_instances_total{outcome="Evacuated"}`)

	at.eraseStatus(evacuation)
	at.await(evacuation, func(g Gomega) { g.Expect(evacuation.Status.Instances).To(ContainElement(moved)) })
	at.edit(at.ha, func() { at.ha.Spec.Retention = "1s" })
	at.awaitGone(evacuation)

	// A second failure is not taken for the first.
	at.edit(at.ha, func() { at.ha.Spec.Retention = "1h" })
	at.host.Crash()
	at.Expect(at.awaitEvacuation("compute1", v1alpha1.EvacuationCompleted).Status.Summary).To(Equal("1 LeftForReplacement, 1 Skipped"))
}

func isRetried(at *watchedSite) {
	lucky, unlucky := at.host.AddInstance(sim.InstanceSpec{OnVolume: true}), at.host.AddInstance(sim.InstanceSpec{OnVolume: true})
	at.region.FailEvacuations(lucky, sim.NoValidHost, sim.SpawnFails)
	at.region.FailEvacuations(unlucky, sim.NoValidHost, sim.NoValidHost, sim.NoValidHost, sim.NoValidHost)
	at.host.Crash()
	at.protect(`evacuation: {retries: 1, timeout: 1m}`)
	evacuation, message := at.awaitStuck(v1alpha1.EvacuationFailed, v1alpha1.ReasonEvacuationFailed)
	at.Expect(message).To(ContainSubstring("2 Failed"))
	at.Expect(evacuation.Status.Instances).To(ContainElement(HaveField("Message", ContainSubstring("No valid host"))))
	at.Expect(at.region.EvacuateCalls()).To(HaveLen(4))

	at.annotate(evacuation, v1alpha1.RetryAnnotation, "true")
	at.await(evacuation, func(g Gomega) {
		g.Expect(reconcile.Ready(evacuation).Message).To(HavePrefix("1 Evacuated, 1 Failed; "))
	})
	at.Expect(at.region.Guest(lucky).Runs).To(BeTrue())
	at.Expect(at.host.Machine.On()).To(BeFalse())

	at.annotate(evacuation, v1alpha1.AbandonAnnotation, "true")
	at.awaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
	at.Expect(at.region.EvacuateCalls(unlucky)).To(HaveLen(4))
	at.Expect(at.region.Guest(unlucky)).To(And(HaveField("Host", "compute1"), HaveField("Runs", true)))
}

func outlastsLostReplies(at *watchedSite) {
	ids := []string{at.host.AddInstance(sim.InstanceSpec{OnVolume: true}), at.host.AddInstance(sim.InstanceSpec{OnVolume: true})}
	late := make(chan func() int, 1)
	at.adminTap.Once(faultproxy.Calls("PUT", "/os-services/.*"), faultproxy.LoseReply())
	at.adminTap.Once(evacuates, faultproxy.LoseReply())
	at.adminTap.Once(evacuates, faultproxy.Delay(late))
	at.host.Crash()
	at.protect()
	var land func() int
	at.Eventually(late).Should(Receive(&land))
	at.awaitServicePolls(4)
	at.Expect(land()).To(Equal(http.StatusOK))
	at.awaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
	at.expectMovedOnce(ids...)
}

var sharedAndSpare = []sim.HostSpec{
	{Name: "compute1", Zone: "az1", Store: "ceph"}, {Name: "compute2", Zone: "az1"}, {Name: "compute3", Zone: "az1"},
	{Name: "spare", Zone: "az1", Store: "ceph"},
}

func keepsToItsStorage(at *watchedSite) {
	node := at.host.AddInstance(sim.InstanceSpec{Metadata: map[string]string{v1alpha1.RebuildMetadata: "false"}})
	at.region.AddAggregate("ceph", nil, "compute1", "spare")
	at.region.Host("spare").Disable("reserved")
	at.host.Crash()
	at.protect(`{sharedStorage: {aggregates: [ceph]}, reservedHosts: true}`)
	at.Expect(at.awaitEvacuation("compute1", v1alpha1.EvacuationCompleted).Status.Record.ReservedHost).To(Equal("spare"))
	at.expectMovedOnce(node)
	at.Expect(at.region.Guest(node)).To(And(HaveField("Host", "spare"), HaveField("Blank", false)))
}

func takesTurns(at *watchedSite) {
	var ids []string
	dead := at.region.Hosts()[:2]
	for _, host := range dead {
		for range 4 {
			ids = append(ids, host.AddInstance(sim.InstanceSpec{OnVolume: true}))
		}
		host.Crash()
	}
	release := at.region.HoldEvacuations()
	at.protect(`{maxConcurrentHosts: 1, evacuation: {workers: 3}}`)
	at.Eventually(at.region.EvacuateCalls).Should(HaveLen(3))
	at.Eventually(at.evacuations).
		Should(ContainElement(HaveField("Status.Conditions", ContainElement(HaveField("Reason", v1alpha1.ReasonQueued)))))
	at.awaitServicePolls(2)
	at.Expect(at.region.EvacuateCalls()).To(HaveLen(3))
	at.Expect(dead[0].Machine.On()).NotTo(Equal(dead[1].Machine.On()))
	release()
	for _, host := range dead {
		at.awaitEvacuation(host.Name, v1alpha1.EvacuationCompleted)
	}
	at.Expect(at.region.EvacuateCalls()).To(HaveLen(len(ids)))
}

func takesOver(at *watchedSite) {
	web := at.host.AddInstance(sim.InstanceSpec{Name: "web", OnVolume: true})
	at.setFencing(region.Fencing{"compute2": at.region.Fencing(region.Redfish)["compute2"]})
	at.host.Crash()
	at.protect()
	automatic, _ := at.awaitStuck(v1alpha1.EvacuationFencing, v1alpha1.ReasonNoFenceDevice)
	at.edit(at.ha, func() { at.ha.Spec.ThresholdPercent = 10 })
	at.awaitReason(automatic, v1alpha1.ReasonTooManyFailures)
	at.setFencing(at.region.Fencing(region.Redfish))
	at.awaitReady(at.byHand("anyway", "compute1"))
	at.Expect(at.awaitReason(automatic, v1alpha1.ReasonCancelled).Message).To(ContainSubstring("takes over"))
	at.expectMovedOnce(web)

	at.edit(at.ha, func() { at.ha.Spec.DryRun = true })
	at.awaitCondition(v1alpha1.ActingCondition, v1alpha1.ReasonDryRun)
	old := at.byHand("old", "compute2")
	at.awaitReason(old, v1alpha1.ReasonDryRun)
	at.annotate(old, v1alpha1.TimelineAnnotation, "Pending "+time.Now().Add(-time.Hour).Format(time.RFC3339))
	at.awaitReason(old, v1alpha1.ReasonCancelled)
	at.expectUntouched(at.region.Host("compute2"))
}
