//go:build !e2e

package instanceha

import (
	"net/http"
	"regexp"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
	"github.com/ironstack/ironstack/test/rack"
	"github.com/ironstack/ironstack/test/region"
	"github.com/ironstack/ironstack/test/sim"
)

func TestFence(t *testing.T) {
	suite.RunInRegions(t, map[string]suite.RegionCase{
		"is the power that the BMC reports, not the one that was asked for": {Name: "stubborn", Run: func(at *suite.WatchedSite) {
			web, bmc := at.Host.AddInstance(sim.InstanceSpec{Name: "web", OnVolume: true}), at.Region.BMC("compute1")
			bmc.SetQuirks(rack.Quirks{StaysOn: true})
			at.Host.Crash()
			at.Protect(`fencingTimeout: 2s`)
			evacuation, _ := at.AwaitStuck(v1alpha1.EvacuationFencing, v1alpha1.ReasonFenceFailed)
			at.Annotate(evacuation, v1alpha1.ConfirmOffAnnotation, "true")
			asked := len(bmc.Requests(rack.Off))
			at.Eventually(func() int { return len(bmc.Requests(rack.Off)) }).Should(BeNumerically(">=", asked+2))
			at.Expect(at.AdminTap.Requests(faultproxy.Writes)).To(BeEmpty())

			at.Annotate(evacuation, v1alpha1.ConfirmOffAnnotation, "")
			bmc.SetQuirks(rack.Quirks{OffTakes: time.Second, RestAfterOff: 3 * time.Second})
			at.AwaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
			at.ExpectMovedOnce(web)
		}},
		"holds for a host that is off already": {Name: "off", Run: func(at *suite.WatchedSite) {
			web := at.Host.AddInstance(sim.InstanceSpec{Name: "web", OnVolume: true})
			at.Region.BMC("compute1").SetQuirks(rack.Quirks{RefuseRepeat: http.StatusConflict})
			at.Host.Machine.SetPower(false)
			at.Protect()
			at.AwaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
			at.ExpectMovedOnce(web)
		}},
		"is not skipped for a host that an admin has forced down": {Name: "forced", Run: func(at *suite.WatchedSite) {
			web := at.Host.AddInstance(sim.InstanceSpec{Name: "web", OnVolume: true})
			at.SetFencing(at.Region.Fencing(region.IPMI))
			at.Host.ForceDown(true)
			at.Protect()
			awaitSilent(at, "compute1", v1alpha1.ReasonHostForcedDown)
			at.AwaitServicePolls(7)
			at.ExpectUntouched(at.Region.Hosts()...)
			at.Host.StopCompute()
			at.AwaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
			at.ExpectMovedOnce(web)
		}},
		"is an admin's word where the BMC died with the host": {Name: "unplugged", Run: func(at *suite.WatchedSite) {
			web := at.Host.AddInstance(sim.InstanceSpec{Name: "web", OnVolume: true})
			at.Host.Machine.SetReachable(false)
			at.Host.Machine.SetPower(false)
			at.Protect(`fencingTimeout: 2s`)
			evacuation, message := at.AwaitStuck(v1alpha1.EvacuationFencing, v1alpha1.ReasonFenceFailed)
			at.Expect(message).To(ContainSubstring(v1alpha1.ConfirmOffAnnotation))
			at.Expect(at.AdminTap.Requests(faultproxy.Writes)).To(BeEmpty())

			at.Annotate(evacuation, v1alpha1.ConfirmOffAnnotation, "true")
			at.AwaitStuck(v1alpha1.EvacuationRestoring, v1alpha1.ReasonWaitingForHost)
			at.ExpectMovedOnce(web)
			at.Host.Disable("ticket 7")
			at.Await(evacuation, func(g Gomega) { g.Expect(evacuation.Status.Record.DisabledReason).To(Equal("ticket 7")) })
			at.Host.Machine.SetPower(true)
			at.Expect(at.AwaitEvacuation("compute1", v1alpha1.EvacuationCompleted).Status.Record.Fence).To(Equal(v1alpha1.FenceByAdmin))
			at.Expect(at.Host.Service()).To(And(HaveField("ForcedDown", false), HaveField("Reason", HaveValue(Equal("ticket 7")))))
		}},
		"of another machine evacuates nothing": {Name: "miswired", Run: func(at *suite.WatchedSite) {
			at.Host.AddInstance(sim.InstanceSpec{Name: "web", OnVolume: true})
			at.SetFencing(region.Fencing{"compute1": at.Region.Fencing(region.Redfish)["compute2"]})
			at.Region.Host("compute2").Disable("spare parts")
			at.Protect()
			evacuation := byHand(at, "first", "compute1")
			at.AwaitEvacuation("compute1", v1alpha1.EvacuationFencing)
			at.Expect(at.AwaitReason(byHand(at, "second", "compute1"), v1alpha1.ReasonCancelled).Message).
				To(ContainSubstring("miswired-first has it"))
			at.AwaitReason(byHand(at, "typo", "compute9"), v1alpha1.ReasonHostNotFound)
			at.Expect(at.AwaitReason(evacuation, v1alpha1.ReasonCancelled).Message).To(ContainSubstring("another machine"))
			at.Expect(at.AdminTap.Requests(faultproxy.Writes)).To(BeEmpty())
		}},
		"that Nova was never told of is no reason for the next": {Name: "untold", Run: func(at *suite.WatchedSite) {
			at.AdminTap.Always(faultproxy.Writes, faultproxy.Answer(http.StatusInternalServerError, ""))
			at.Host.Crash()
			at.Protect()
			evacuation, _ := at.AwaitStuck(v1alpha1.EvacuationFencing, v1alpha1.ReasonCloudUnavailable)
			at.StartDeleting(at.HA)
			at.Expect(at.AwaitReason(at.HA, v1alpha1.ReasonInUse).Message).To(ContainSubstring("compute1"))
			at.Expect(evacuation.OwnerReferences).To(BeEmpty(), "the collector must not end it")
			at.Eventually(func(g Gomega) {
				at.Host.Machine.SetPower(true)
				g.Expect(at.Evacuations()).To(HaveExactElements(HaveField("Status.Phase", v1alpha1.EvacuationCancelled)))
			}).Should(Succeed())
			at.AwaitGone(at.HA)
		}},
		"is put back when someone powers the host on too soon": {Name: "early", Run: func(at *suite.WatchedSite) {
			first, second := at.Host.AddInstance(sim.InstanceSpec{OnVolume: true}), at.Host.AddInstance(sim.InstanceSpec{OnVolume: true})
			at.Host.Crash()
			at.Protect(`evacuation: {delay: 1h}`)
			evacuation, _ := at.AwaitStuck(v1alpha1.EvacuationEvacuating, v1alpha1.ReasonEvacuating)
			at.Host.Machine.SetPower(true)
			at.AwaitReason(evacuation, v1alpha1.ReasonHostAlive)
			at.Edit(at.HA, func() { at.HA.Spec.Evacuation.Delay = "" })
			at.AwaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
			at.ExpectMovedOnce(first, second)
		}},
		"is none with noop, once that is allowed": {Name: "noop", Run: func(at *suite.WatchedSite) {
			web := at.Host.AddInstance(sim.InstanceSpec{Name: "web", OnVolume: true})
			at.SetFencing(region.Fencing{"compute1": {Agent: "noop"}})
			at.Host.Crash()
			at.Protect()
			at.AwaitStuck(v1alpha1.EvacuationFencing, v1alpha1.ReasonNoFenceDevice)
			at.Edit(at.HA, func() { at.HA.Spec.AllowNoopFencing = true })
			at.Expect(at.AwaitEvacuation("compute1", v1alpha1.EvacuationRestoring).Status.Record.Fence).To(Equal(v1alpha1.FenceByNothing))
			at.ExpectMovedOnce(web)
			at.Expect(at.Region.TakeViolations()).To(HaveLen(1), "the simulator tells an evacuation from a host that is on")
		}},
	})
}

func TestFenceIsNotSentToANewAddressUntilThatShowsTheSameSystem(t *testing.T) {
	at := suite.Watch(suite.Start(t).Simulate(t, "retyped", sim.Options{}), "")
	web := at.Host.AddInstance(sim.InstanceSpec{Name: "web", OnVolume: true})
	at.SetFencing(region.Fencing{"compute1": at.Region.Fencing(region.Redfish)["compute1"]})
	at.Protect()
	at.Await(at.HA, func(g Gomega) { g.Expect(at.HA.Status.KnownBMCs).To(HaveLen(1)) })
	at.KillManager()
	at.SetFencing(region.Fencing{"compute1": at.Region.Fencing(region.Redfish)["compute2"]})
	at.RestartManager()
	at.Await(at.HA, func(g Gomega) {
		g.Expect(at.HA.Status.UnfenceableHosts).To(ContainElement(HaveField("Reason", v1alpha1.ReasonBMCUnconfirmed)))
	})
	at.Host.Crash()
	_, message := at.AwaitStuck(v1alpha1.EvacuationFencing, v1alpha1.ReasonNoFenceDevice)
	at.Expect(message).To(ContainSubstring(v1alpha1.ConfirmBMCAnnotation))
	at.ExpectUntouched(at.Region.Host("compute2"))

	at.SetFencing(at.Region.Fencing(region.IPMI))
	at.AwaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
	at.ExpectMovedOnce(web)
	at.Expect(at.Region.BMC("compute2").Requests(rack.Off)).To(BeEmpty())
}

func TestAnAdminsWordMakesANewBMCKnown(t *testing.T) {
	at := suite.Watch(suite.Start(t).Simulate(t, "vouched", sim.Options{}), "")
	at.SetFencing(region.Fencing{"compute1": at.Region.Fencing(region.Redfish)["compute2"]})
	at.Protect()
	at.Await(at.HA, func(g Gomega) { g.Expect(at.HA.Status.KnownBMCs).To(HaveLen(1)) })
	at.SetFencing(region.Fencing{"compute1": at.Region.Fencing(region.Redfish)["compute1"]})
	var refusal v1alpha1.HostNote
	at.Await(at.HA, func(g Gomega) {
		g.Expect(at.HA.Status.UnfenceableHosts).To(ContainElement(HaveField("Reason", v1alpha1.ReasonBMCUnconfirmed), &refusal))
	})
	at.Annotate(at.HA, v1alpha1.ConfirmBMCAnnotation, regexp.MustCompile(`compute1=\S+`).FindString(refusal.Message))
	at.Await(at.HA, func(g Gomega) {
		g.Expect(at.HA.Status.KnownBMCs).To(ConsistOf(HaveField("SystemUUID", at.Region.BMC("compute1").SystemUUID().String())))
	})
	at.Annotate(at.HA, v1alpha1.ConfirmBMCAnnotation, "")
	at.Host.AddInstance(sim.InstanceSpec{OnVolume: true})
	at.Host.Crash()
	at.AwaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
}
