//go:build !e2e

package suites

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/sim"
	"github.com/ironstack/ironstack/test/sim/metal"
)

const throughIronic = "bareMetalHosts: [{computeHost: compute1, name: compute1}]"

// startMetalSite returns a region whose first compute host is a BareMetalHost that wants to be on.
func startMetalSite(t *testing.T) (*dataCentre, *watchedSite, *v1alpha1.BareMetalHost) {
	t.Helper()
	d := startMetal(t)
	at := watch(d.simulate(t, "metal", sim.Options{}), "")
	racked := d.mount("compute1", `{externallyProvisioned: true, online: true, bootMACAddress: null}`)
	at.host.Machine.SetLogin(bmcLogin)
	d.rack.Plug(d.bmcHost("elsewhere"), racked.Machine)
	d.rack.Plug(d.bmcHost("compute1"), at.host.Machine)
	d.create(racked.host)
	d.awaitReady(racked.host)
	return d, at, racked.host
}

func TestBareMetalHostThatIsLeftForAnAdminStaysOff(t *testing.T) {
	d, at, host := startMetalSite(t)
	at.host.Disable("ticket 7")
	at.protect(throughIronic)
	before := len(at.host.Machine.Journal())
	at.byHand("repair", "compute1")
	_, message := at.awaitStuck(v1alpha1.EvacuationRestoring, v1alpha1.ReasonWaitingForHost)
	at.Expect(message).To(ContainSubstring(v1alpha1.PowerHoldAnnotation))
	d.refresh(host)
	at.Expect(host.Annotations).To(HaveKey(v1alpha1.PowerHoldAnnotation))
	at.Expect(at.host.Machine.Journal()[before:].Of(metal.PoweredOn)).To(BeEmpty())

	d.edit(host, func() { delete(host.Annotations, v1alpha1.PowerHoldAnnotation) })
	at.awaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
}

func TestDedicatedPodGoesOnOnceTheNameOfAHostIsCorrected(t *testing.T) {
	_, at, _ := startMetalSite(t)
	web := at.host.AddInstance(sim.InstanceSpec{Name: "web", OnVolume: true})
	at.applyInstanceHA(quickly, "dedicated: {}", "bareMetalHosts: [{computeHost: compute1, name: mistyped}]")
	at.runPod()
	at.awaitReady(at.ha)
	at.host.Crash()
	at.awaitStuck(v1alpha1.EvacuationFencing, v1alpha1.ReasonFenceFailed)

	at.Expect(at.tryPatch(at.ha, throughIronic)).To(Succeed())
	at.awaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
	at.expectMovedOnce(web)
}

func TestComputeHostThatIsABareMetalHostIsFencedThroughIronic(t *testing.T) {
	d, at, host := startMetalSite(t)
	web := at.host.AddInstance(sim.InstanceSpec{Name: "web", OnVolume: true})
	before := len(at.host.Machine.Journal())

	at.protect(throughIronic)
	at.host.Crash()
	at.awaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
	at.expectMovedOnce(web)
	at.expectUntouched(at.host)
	at.Expect(at.host.Machine.Journal()[before:].Of(metal.PoweredOff, metal.PoweredOn).Kinds()).
		To(Equal([]metal.Kind{metal.PoweredOff, metal.PoweredOn}))
	d.refresh(host)
	at.Expect(host.Annotations).NotTo(HaveKey(v1alpha1.PowerHoldAnnotation))
}

func TestBareMetalHostStaysOffWhenAnAdminTakesItsEvacuationOver(t *testing.T) {
	d, at, host := startMetalSite(t)
	at.host.AddInstance(sim.InstanceSpec{Name: "web", OnVolume: true})
	defer at.region.HoldEvacuations()()
	at.protect(throughIronic)
	at.host.Crash()
	at.Eventually(at.region.EvacuateCalls).Should(HaveLen(1))

	at.host.ForceDown(false)
	cancelled := at.awaitEvacuation("compute1", v1alpha1.EvacuationCancelled)
	at.Expect(cancelled.Status.Record.Cancellation).To(ContainSubstring(v1alpha1.PowerHoldAnnotation))
	d.refresh(host)
	at.Expect(host.Annotations).To(HaveKey(v1alpha1.PowerHoldAnnotation))
}
