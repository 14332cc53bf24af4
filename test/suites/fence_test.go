//go:build !e2e

package suites

import (
	"net/http"
	"regexp"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/rack"
	"github.com/ironstack/ironstack/test/region"
	"github.com/ironstack/ironstack/test/sim"
)

func TestFence(t *testing.T) {
	tellSideBySide(t, map[string]testCase{
		"is the power that the BMC reports, not the one that was asked for": {name: "stubborn", run: func(at *watchedSite) {
			web, bmc := at.host.AddInstance(sim.InstanceSpec{Name: "web", OnVolume: true}), at.region.BMC("compute1")
			bmc.SetQuirks(rack.Quirks{StaysOn: true})
			at.host.Crash()
			at.protect(`fencingTimeout: 2s`)
			evacuation, _ := at.awaitStuck(v1alpha1.EvacuationFencing, v1alpha1.ReasonFenceFailed)
			at.annotate(evacuation, v1alpha1.ConfirmOffAnnotation, "true")
			asked := len(bmc.Requests(rack.Off))
			at.Eventually(func() int { return len(bmc.Requests(rack.Off)) }).Should(BeNumerically(">=", asked+2))
			at.Expect(at.adminTap.Requests(faultproxy.Writes)).To(BeEmpty())

			at.annotate(evacuation, v1alpha1.ConfirmOffAnnotation, "")
			bmc.SetQuirks(rack.Quirks{OffTakes: time.Second, RestAfterOff: 3 * time.Second})
			at.awaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
			at.expectMovedOnce(web)
		}},
		"holds for a host that is off already": {name: "off", run: func(at *watchedSite) {
			web := at.host.AddInstance(sim.InstanceSpec{Name: "web", OnVolume: true})
			at.region.BMC("compute1").SetQuirks(rack.Quirks{RefuseRepeat: http.StatusConflict})
			at.host.Machine.SetPower(false)
			at.protect()
			at.awaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
			at.expectMovedOnce(web)
		}},
		"is not skipped for a host that an admin has forced down": {name: "forced", run: func(at *watchedSite) {
			web := at.host.AddInstance(sim.InstanceSpec{Name: "web", OnVolume: true})
			at.setFencing(at.region.Fencing(region.IPMI))
			at.host.ForceDown(true)
			at.protect()
			at.awaitSilent("compute1", v1alpha1.ReasonHostForcedDown)
			at.awaitServicePolls(7)
			at.expectUntouched(at.region.Hosts()...)
			at.host.StopCompute()
			at.awaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
			at.expectMovedOnce(web)
		}},
		"is an admin's word where the BMC died with the host": {name: "unplugged", run: func(at *watchedSite) {
			web := at.host.AddInstance(sim.InstanceSpec{Name: "web", OnVolume: true})
			at.host.Machine.SetReachable(false)
			at.host.Machine.SetPower(false)
			at.protect(`fencingTimeout: 2s`)
			evacuation, message := at.awaitStuck(v1alpha1.EvacuationFencing, v1alpha1.ReasonFenceFailed)
			at.Expect(message).To(ContainSubstring(v1alpha1.ConfirmOffAnnotation))
			at.Expect(at.adminTap.Requests(faultproxy.Writes)).To(BeEmpty())

			at.annotate(evacuation, v1alpha1.ConfirmOffAnnotation, "true")
			at.awaitStuck(v1alpha1.EvacuationRestoring, v1alpha1.ReasonWaitingForHost)
			at.expectMovedOnce(web)
			at.host.Disable("ticket 7")
			at.await(evacuation, func(g Gomega) { g.Expect(evacuation.Status.Record.DisabledReason).To(Equal("ticket 7")) })
			at.host.Machine.SetPower(true)
			at.Expect(at.awaitEvacuation("compute1", v1alpha1.EvacuationCompleted).Status.Record.Fence).To(Equal(v1alpha1.FenceByAdmin))
			at.Expect(at.host.Service()).To(And(HaveField("ForcedDown", false), HaveField("Reason", HaveValue(Equal("ticket 7")))))
		}},
		"of another machine evacuates nothing": {name: "miswired", run: func(at *watchedSite) {
			at.host.AddInstance(sim.InstanceSpec{Name: "web", OnVolume: true})
			at.setFencing(region.Fencing{"compute1": at.region.Fencing(region.Redfish)["compute2"]})
			at.region.Host("compute2").Disable("spare parts")
			at.protect()
			evacuation := at.byHand("first", "compute1")
			at.awaitEvacuation("compute1", v1alpha1.EvacuationFencing)
			at.Expect(at.awaitReason(at.byHand("second", "compute1"), v1alpha1.ReasonCancelled).Message).
				To(ContainSubstring("miswired-first has it"))
			at.awaitReason(at.byHand("typo", "compute9"), v1alpha1.ReasonHostNotFound)
			at.Expect(at.awaitReason(evacuation, v1alpha1.ReasonCancelled).Message).To(ContainSubstring("another machine"))
			at.Expect(at.adminTap.Requests(faultproxy.Writes)).To(BeEmpty())
		}},
		"that Nova was never told of is no reason for the next": {name: "untold", run: func(at *watchedSite) {
			at.adminTap.Always(faultproxy.Writes, faultproxy.Answer(http.StatusInternalServerError, ""))
			at.host.Crash()
			at.protect()
			evacuation, _ := at.awaitStuck(v1alpha1.EvacuationFencing, v1alpha1.ReasonCloudUnavailable)
			at.startDeleting(at.ha)
			at.Expect(at.awaitReason(at.ha, v1alpha1.ReasonInUse).Message).To(ContainSubstring("compute1"))
			at.Expect(evacuation.OwnerReferences).To(BeEmpty(), "the collector must not end it")
			at.Eventually(func(g Gomega) {
				at.host.Machine.SetPower(true)
				g.Expect(at.evacuations()).To(HaveExactElements(HaveField("Status.Phase", v1alpha1.EvacuationCancelled)))
			}).Should(Succeed())
			at.awaitGone(at.ha)
		}},
		"is put back when someone powers the host on too soon": {name: "early", run: func(at *watchedSite) {
			first, second := at.host.AddInstance(sim.InstanceSpec{OnVolume: true}), at.host.AddInstance(sim.InstanceSpec{OnVolume: true})
			at.host.Crash()
			at.protect(`evacuation: {delay: 1h}`)
			evacuation, _ := at.awaitStuck(v1alpha1.EvacuationEvacuating, v1alpha1.ReasonEvacuating)
			at.host.Machine.SetPower(true)
			at.awaitReason(evacuation, v1alpha1.ReasonHostAlive)
			at.edit(at.ha, func() { at.ha.Spec.Evacuation.Delay = "" })
			at.awaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
			at.expectMovedOnce(first, second)
		}},
		"is none with noop, once that is allowed": {name: "noop", run: func(at *watchedSite) {
			web := at.host.AddInstance(sim.InstanceSpec{Name: "web", OnVolume: true})
			at.setFencing(region.Fencing{"compute1": {Agent: "noop"}})
			at.host.Crash()
			at.protect()
			at.awaitStuck(v1alpha1.EvacuationFencing, v1alpha1.ReasonNoFenceDevice)
			at.edit(at.ha, func() { at.ha.Spec.AllowNoopFencing = true })
			at.Expect(at.awaitEvacuation("compute1", v1alpha1.EvacuationRestoring).Status.Record.Fence).To(Equal(v1alpha1.FenceByNothing))
			at.expectMovedOnce(web)
			at.Expect(at.region.TakeViolations()).To(HaveLen(1), "the simulator tells an evacuation from a host that is on")
		}},
	})
}

func TestFenceIsNotSentToANewAddressUntilThatShowsTheSameSystem(t *testing.T) {
	at := watch(start(t).simulate(t, "retyped", sim.Options{}), "")
	web := at.host.AddInstance(sim.InstanceSpec{Name: "web", OnVolume: true})
	at.setFencing(region.Fencing{"compute1": at.region.Fencing(region.Redfish)["compute1"]})
	at.protect()
	at.await(at.ha, func(g Gomega) { g.Expect(at.ha.Status.KnownBMCs).To(HaveLen(1)) })
	at.killManager()
	at.setFencing(region.Fencing{"compute1": at.region.Fencing(region.Redfish)["compute2"]})
	at.restartManager()
	at.await(at.ha, func(g Gomega) {
		g.Expect(at.ha.Status.UnfenceableHosts).To(ContainElement(HaveField("Reason", v1alpha1.ReasonBMCUnconfirmed)))
	})
	at.host.Crash()
	_, message := at.awaitStuck(v1alpha1.EvacuationFencing, v1alpha1.ReasonNoFenceDevice)
	at.Expect(message).To(ContainSubstring(v1alpha1.ConfirmBMCAnnotation))
	at.expectUntouched(at.region.Host("compute2"))

	at.setFencing(at.region.Fencing(region.IPMI))
	at.awaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
	at.expectMovedOnce(web)
	at.Expect(at.region.BMC("compute2").Requests(rack.Off)).To(BeEmpty())
}

func TestAnAdminsWordMakesANewBMCKnown(t *testing.T) {
	at := watch(start(t).simulate(t, "vouched", sim.Options{}), "")
	at.setFencing(region.Fencing{"compute1": at.region.Fencing(region.Redfish)["compute2"]})
	at.protect()
	at.await(at.ha, func(g Gomega) { g.Expect(at.ha.Status.KnownBMCs).To(HaveLen(1)) })
	at.setFencing(region.Fencing{"compute1": at.region.Fencing(region.Redfish)["compute1"]})
	var refusal v1alpha1.HostNote
	at.await(at.ha, func(g Gomega) {
		g.Expect(at.ha.Status.UnfenceableHosts).To(ContainElement(HaveField("Reason", v1alpha1.ReasonBMCUnconfirmed), &refusal))
	})
	at.annotate(at.ha, v1alpha1.ConfirmBMCAnnotation, regexp.MustCompile(`compute1=\S+`).FindString(refusal.Message))
	at.await(at.ha, func(g Gomega) {
		g.Expect(at.ha.Status.KnownBMCs).To(ConsistOf(HaveField("SystemUUID", at.region.BMC("compute1").SystemUUID().String())))
	})
	at.annotate(at.ha, v1alpha1.ConfirmBMCAnnotation, "")
	at.host.AddInstance(sim.InstanceSpec{OnVolume: true})
	at.host.Crash()
	at.awaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
}
