//go:build !e2e

package instanceha

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
	"github.com/ironstack/ironstack/test/region"
	"github.com/ironstack/ironstack/test/sim"
)

func byHand(at *suite.WatchedSite, name, host string) *v1alpha1.HostEvacuation {
	at.T.Helper()
	evacuation := &v1alpha1.HostEvacuation{ObjectMeta: at.Meta(at.Named(name)), Spec: v1alpha1.HostEvacuationSpec{
		InstanceHARef: v1alpha1.LocalReference{Name: v1alpha1.ObjectName(at.Name)}, Host: v1alpha1.ComputeHostName(host),
	}}
	at.Create(evacuation)
	return evacuation
}

func phasesOf(evacuation *v1alpha1.HostEvacuation) (phases []string) {
	for _, stay := range evacuation.Status.Record.Timeline {
		phases = append(phases, string(stay.Phase))
	}
	return phases
}

func TestEvacuation(t *testing.T) {
	suite.RunInRegions(t, map[string]suite.RegionCase{
		"tells its story, and is pruned":               {Name: "whole", Run: tellsItsStory},
		"keeps the host off until it is retried":       {Name: "retry", Run: isRetried},
		"waits for a request that lands late":          {Name: "late", Run: outlastsLostReplies},
		"moves shared disks within their aggregate":    {Name: "shared", Hosts: sharedAndSpare, Run: keepsToItsStorage},
		"takes hosts in turn, and shuns the dead ones": {Name: "turns", Hosts: region.Hosts(5), Run: takesTurns},
		"does not take an empty listing for an empty host": {Name: "cell", Run: func(at *suite.WatchedSite) {
			ids := []string{at.Host.AddInstance(sim.InstanceSpec{OnVolume: true}), at.Host.AddInstance(sim.InstanceSpec{OnVolume: true})}
			release := at.Region.HoldEvacuations()
			at.Host.Crash()
			at.Protect(`evacuation: {workers: 1}`)
			at.Eventually(at.Region.EvacuateCalls).ShouldNot(BeEmpty())
			mend := at.AdminTap.Always(faultproxy.Calls("GET", "/(servers/detail|os-migrations)"),
				faultproxy.Answer(http.StatusOK, `{"servers": [], "migrations": []}`))
			at.AwaitStuck(v1alpha1.EvacuationEvacuating, v1alpha1.ReasonListingFailed)
			mend()
			release()
			at.AwaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
			at.ExpectMovedOnce(ids...)
		}},
		"is not cancelled for a host that is no longer stale, but still silent": {Name: "silent", Run: func(at *suite.WatchedSite) {
			web := at.Host.AddInstance(sim.InstanceSpec{OnVolume: true})
			at.SetFencing(region.Fencing{"compute2": at.Region.Fencing(region.Redfish)["compute2"]})
			at.Host.Crash()
			at.Protect()
			evacuation, _ := at.AwaitStuck(v1alpha1.EvacuationFencing, v1alpha1.ReasonNoFenceDevice)
			// Half of this has passed since its last heartbeat, but not all.
			at.Edit(at.HA, func() {
				at.HA.Spec.StaleAfter = v1alpha1.Duration(fmt.Sprintf("%.0fs", 1.5*time.Since(at.Host.LastHeartbeat()).Seconds()))
			})
			at.AwaitReady(at.HA)
			at.SetFencing(at.Region.Fencing(region.Redfish))
			at.AwaitReady(evacuation)
			at.Expect(at.Evacuations()).To(HaveLen(1))
			at.ExpectMovedOnce(web)
		}},
		"made by hand takes over from one that declines, and does not stay armed": {Name: "order", Run: takesOver},
		"is made by hand for a host that is well": {Name: "manual", Run: func(at *suite.WatchedSite) {
			web := at.Host.AddInstance(sim.InstanceSpec{Name: "web", OnVolume: true})
			at.Protect(`leaveDisabled: true`)
			at.AwaitReady(byHand(at, "drill", "compute1"))
			at.ExpectMovedOnce(web)
			at.Expect(at.Evacuations()).To(HaveLen(1))
			at.Expect(at.Host.Service()).
				To(And(HaveField("ForcedDown", false), HaveField("Reason", HaveValue(HavePrefix("left disabled")))))
		}},
	})
}

func tellsItsStory(at *suite.WatchedSite) {
	add := at.Host.AddInstance
	priority := func(value string) map[string]string {
		return map[string]string{v1alpha1.RestartPriorityMetadata: value}
	}
	database := add(sim.InstanceSpec{Name: "db", OnVolume: true, Metadata: priority("900")})
	web := add(sim.InstanceSpec{Name: "web", OnVolume: true})
	stopped := add(sim.InstanceSpec{Name: "stopped", Status: "SHUTOFF", OnVolume: true, Metadata: priority("1")})
	add(sim.InstanceSpec{Name: "paused", Status: "PAUSED"})
	add(sim.InstanceSpec{Name: "node", Metadata: map[string]string{v1alpha1.RebuildMetadata: "false"}})
	release := at.Region.HoldEvacuations()
	at.Host.Crash()
	at.Protect(`evacuation: {restartPriority: true}`)
	at.Eventually(at.Region.EvacuateCalls).ShouldNot(BeEmpty())
	at.AwaitServicePolls(3)
	at.Expect(at.Region.EvacuateCalls()).To(HaveExactElements(HaveField("InstanceID", database)))
	release()
	at.AwaitStuck(v1alpha1.EvacuationEvacuating, v1alpha1.ReasonWaitingForReplacement)
	at.Edit(at.HA, func() { at.HA.Spec.Evacuation.ReplacementTimeout = "0s" })

	evacuation := at.AwaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
	at.Expect(at.Region.EvacuateCalls()).
		To(HaveExactElements(HaveField("InstanceID", database), HaveField("InstanceID", web), HaveField("InstanceID", stopped)))
	at.Expect(at.Region.Guest(stopped).Status).To(Equal("SHUTOFF"))
	at.Expect(at.Host.InService()).To(BeTrue())
	at.Expect(evacuation.Status.Summary).To(Equal("3 Evacuated, 1 LeftForReplacement, 1 Skipped"))
	moved := v1alpha1.EvacuatedInstance{
		ID: database, Name: "db", ProjectID: evacuation.Status.Instances[0].ProjectID, Outcome: v1alpha1.InstanceEvacuated,
		KeepsDisk: true, Destination: at.Region.Guest(database).Host,
	}
	at.Expect(evacuation.Status.Instances).To(ContainElement(moved))
	at.Expect(phasesOf(evacuation)).To(Equal([]string{"Pending", "Fencing", "Evacuating", "PoweringOn", "Restoring", "Completed"}))
	at.Eventually(at.EventsOn).WithArguments(evacuation).Should(ContainElements(
		HavePrefix("Fencing: "), HavePrefix("Evacuating: Host compute1: its BMC reports it off"), HavePrefix("InstanceEvacuated: "),
		HavePrefix("Completed: ")))
	at.AwaitMetric(`ironstack_evacuation_phase_duration_seconds_count{phase="Restoring"}`)
	at.AwaitMetric(`ironstack_evacuation_instances_total{outcome="Evacuated"}`)

	at.EraseStatus(evacuation)
	at.Await(evacuation, func(g Gomega) { g.Expect(evacuation.Status.Instances).To(ContainElement(moved)) })
	at.Edit(at.HA, func() { at.HA.Spec.Retention = "1s" })
	at.AwaitGone(evacuation)

	// A second failure is not taken for the first.
	at.Edit(at.HA, func() { at.HA.Spec.Retention = "1h" })
	at.Host.Crash()
	at.Expect(at.AwaitEvacuation("compute1", v1alpha1.EvacuationCompleted).Status.Summary).To(Equal("1 LeftForReplacement, 1 Skipped"))
}

func isRetried(at *suite.WatchedSite) {
	lucky, unlucky := at.Host.AddInstance(sim.InstanceSpec{OnVolume: true}), at.Host.AddInstance(sim.InstanceSpec{OnVolume: true})
	at.Region.FailEvacuations(lucky, sim.NoValidHost, sim.SpawnFails)
	at.Region.FailEvacuations(unlucky, sim.NoValidHost, sim.NoValidHost, sim.NoValidHost, sim.NoValidHost)
	at.Host.Crash()
	at.Protect(`evacuation: {retries: 1, timeout: 1m}`)
	evacuation, message := at.AwaitStuck(v1alpha1.EvacuationFailed, v1alpha1.ReasonEvacuationFailed)
	at.Expect(message).To(ContainSubstring("2 Failed"))
	at.Expect(evacuation.Status.Instances).To(ContainElement(HaveField("Message", ContainSubstring("No valid host"))))
	at.Expect(at.Region.EvacuateCalls()).To(HaveLen(4))

	at.Annotate(evacuation, v1alpha1.RetryAnnotation, "true")
	at.Await(evacuation, func(g Gomega) {
		g.Expect(reconcile.Ready(evacuation).Message).To(HavePrefix("1 Evacuated, 1 Failed; "))
	})
	at.Expect(at.Region.Guest(lucky).Runs).To(BeTrue())
	at.Expect(at.Host.Machine.On()).To(BeFalse())

	at.Annotate(evacuation, v1alpha1.AbandonAnnotation, "true")
	at.AwaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
	at.Expect(at.Region.EvacuateCalls(unlucky)).To(HaveLen(4))
	at.Expect(at.Region.Guest(unlucky)).To(And(HaveField("Host", "compute1"), HaveField("Runs", true)))
}

func outlastsLostReplies(at *suite.WatchedSite) {
	ids := []string{at.Host.AddInstance(sim.InstanceSpec{OnVolume: true}), at.Host.AddInstance(sim.InstanceSpec{OnVolume: true})}
	late := make(chan func() int, 1)
	at.AdminTap.Once(faultproxy.Calls("PUT", "/os-services/.*"), faultproxy.LoseReply())
	at.AdminTap.Once(suite.Evacuates, faultproxy.LoseReply())
	at.AdminTap.Once(suite.Evacuates, faultproxy.Delay(late))
	at.Host.Crash()
	at.Protect()
	var land func() int
	at.Eventually(late).Should(Receive(&land))
	at.AwaitServicePolls(4)
	at.Expect(land()).To(Equal(http.StatusOK))
	at.AwaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
	at.ExpectMovedOnce(ids...)
}

var sharedAndSpare = []sim.HostSpec{
	{Name: "compute1", Zone: "az1", Store: "ceph"}, {Name: "compute2", Zone: "az1"}, {Name: "compute3", Zone: "az1"},
	{Name: "spare", Zone: "az1", Store: "ceph"},
}

func keepsToItsStorage(at *suite.WatchedSite) {
	node := at.Host.AddInstance(sim.InstanceSpec{Metadata: map[string]string{v1alpha1.RebuildMetadata: "false"}})
	at.Region.AddAggregate("ceph", nil, "compute1", "spare")
	at.Region.Host("spare").Disable("reserved")
	at.Host.Crash()
	at.Protect(`{sharedStorage: {aggregates: [ceph]}, reservedHosts: true}`)
	at.Expect(at.AwaitEvacuation("compute1", v1alpha1.EvacuationCompleted).Status.Record.ReservedHost).To(Equal("spare"))
	at.ExpectMovedOnce(node)
	at.Expect(at.Region.Guest(node)).To(And(HaveField("Host", "spare"), HaveField("Blank", false)))
}

func takesTurns(at *suite.WatchedSite) {
	var ids []string
	dead := at.Region.Hosts()[:2]
	for _, host := range dead {
		for range 4 {
			ids = append(ids, host.AddInstance(sim.InstanceSpec{OnVolume: true}))
		}
		host.Crash()
	}
	release := at.Region.HoldEvacuations()
	at.Protect(`{maxConcurrentHosts: 1, evacuation: {workers: 3}}`)
	at.Eventually(at.Region.EvacuateCalls).Should(HaveLen(3))
	at.Eventually(at.Evacuations).
		Should(ContainElement(HaveField("Status.Conditions", ContainElement(HaveField("Reason", v1alpha1.ReasonQueued)))))
	at.AwaitServicePolls(2)
	at.Expect(at.Region.EvacuateCalls()).To(HaveLen(3))
	at.Expect(dead[0].Machine.On()).NotTo(Equal(dead[1].Machine.On()))
	release()
	for _, host := range dead {
		at.AwaitEvacuation(host.Name, v1alpha1.EvacuationCompleted)
	}
	at.Expect(at.Region.EvacuateCalls()).To(HaveLen(len(ids)))
}

func takesOver(at *suite.WatchedSite) {
	web := at.Host.AddInstance(sim.InstanceSpec{Name: "web", OnVolume: true})
	at.SetFencing(region.Fencing{"compute2": at.Region.Fencing(region.Redfish)["compute2"]})
	at.Host.Crash()
	at.Protect()
	automatic, _ := at.AwaitStuck(v1alpha1.EvacuationFencing, v1alpha1.ReasonNoFenceDevice)
	at.Edit(at.HA, func() { at.HA.Spec.ThresholdPercent = 10 })
	at.AwaitReason(automatic, v1alpha1.ReasonTooManyFailures)
	at.SetFencing(at.Region.Fencing(region.Redfish))
	at.AwaitReady(byHand(at, "anyway", "compute1"))
	at.Expect(at.AwaitReason(automatic, v1alpha1.ReasonCancelled).Message).To(ContainSubstring("takes over"))
	at.ExpectMovedOnce(web)

	at.Edit(at.HA, func() { at.HA.Spec.DryRun = true })
	awaitCondition(at, v1alpha1.ActingCondition, v1alpha1.ReasonDryRun)
	old := byHand(at, "old", "compute2")
	at.AwaitReason(old, v1alpha1.ReasonDryRun)
	at.Annotate(old, v1alpha1.TimelineAnnotation, "Pending "+time.Now().Add(-time.Hour).Format(time.RFC3339))
	at.AwaitReason(old, v1alpha1.ReasonCancelled)
	at.ExpectUntouched(at.Region.Host("compute2"))
}
