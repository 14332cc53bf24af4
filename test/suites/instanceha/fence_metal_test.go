//go:build !e2e

package instanceha

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/suite"
	"github.com/ironstack/ironstack/test/sim"
	"github.com/ironstack/ironstack/test/sim/metal"
)

const throughIronic = "bareMetalHosts: [{computeHost: compute1, name: compute1}]"

// startMetalSite returns a region whose first compute host is a BareMetalHost that wants to be on.
func startMetalSite(t *testing.T) (*suite.DataCentre, *suite.WatchedSite, *v1alpha1.BareMetalHost) {
	t.Helper()
	d := suite.StartMetal(t)
	at := suite.Watch(d.Simulate(t, "metal", sim.Options{}), "")
	racked := d.Mount("compute1", `{externallyProvisioned: true, online: true, bootMACAddress: null}`)
	at.Host.Machine.SetLogin(suite.BmcLogin)
	d.Rack.Plug(d.BmcHost("elsewhere"), racked.Machine)
	d.Rack.Plug(d.BmcHost("compute1"), at.Host.Machine)
	d.Create(racked.Host)
	d.AwaitReady(racked.Host)
	return d, at, racked.Host
}

func TestBareMetalHostThatIsLeftForAnAdminStaysOff(t *testing.T) {
	d, at, host := startMetalSite(t)
	at.Host.Disable("ticket 7")
	at.Protect(throughIronic)
	before := len(at.Host.Machine.Journal())
	byHand(at, "repair", "compute1")
	_, message := at.AwaitStuck(v1alpha1.EvacuationRestoring, v1alpha1.ReasonWaitingForHost)
	at.Expect(message).To(ContainSubstring(v1alpha1.PowerHoldAnnotation))
	d.Refresh(host)
	at.Expect(host.Annotations).To(HaveKey(v1alpha1.PowerHoldAnnotation))
	at.Expect(at.Host.Machine.Journal()[before:].Of(metal.PoweredOn)).To(BeEmpty())

	d.Edit(host, func() { delete(host.Annotations, v1alpha1.PowerHoldAnnotation) })
	at.AwaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
}

func TestDedicatedPodGoesOnOnceTheNameOfAHostIsCorrected(t *testing.T) {
	_, at, _ := startMetalSite(t)
	web := at.Host.AddInstance(sim.InstanceSpec{Name: "web", OnVolume: true})
	at.ApplyInstanceHA(suite.QuickTimings, "dedicated: {}", "bareMetalHosts: [{computeHost: compute1, name: mistyped}]")
	runPod(at)
	at.AwaitReady(at.HA)
	at.Host.Crash()
	at.AwaitStuck(v1alpha1.EvacuationFencing, v1alpha1.ReasonFenceFailed)

	at.Expect(at.TryPatch(at.HA, throughIronic)).To(Succeed())
	at.AwaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
	at.ExpectMovedOnce(web)
}

func TestComputeHostThatIsABareMetalHostIsFencedThroughIronic(t *testing.T) {
	d, at, host := startMetalSite(t)
	web := at.Host.AddInstance(sim.InstanceSpec{Name: "web", OnVolume: true})
	before := len(at.Host.Machine.Journal())

	at.Protect(throughIronic)
	at.Host.Crash()
	at.AwaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
	at.ExpectMovedOnce(web)
	at.ExpectUntouched(at.Host)
	at.Expect(at.Host.Machine.Journal()[before:].Of(metal.PoweredOff, metal.PoweredOn).Kinds()).
		To(Equal([]metal.Kind{metal.PoweredOff, metal.PoweredOn}))
	d.Refresh(host)
	at.Expect(host.Annotations).NotTo(HaveKey(v1alpha1.PowerHoldAnnotation))
}

func TestBareMetalHostStaysOffWhenAnAdminTakesItsEvacuationOver(t *testing.T) {
	d, at, host := startMetalSite(t)
	at.Host.AddInstance(sim.InstanceSpec{Name: "web", OnVolume: true})
	defer at.Region.HoldEvacuations()()
	at.Protect(throughIronic)
	at.Host.Crash()
	at.Eventually(at.Region.EvacuateCalls).Should(HaveLen(1))

	at.Host.ForceDown(false)
	cancelled := at.AwaitEvacuation("compute1", v1alpha1.EvacuationCancelled)
	at.Expect(cancelled.Status.Record.Cancellation).To(ContainSubstring(v1alpha1.PowerHoldAnnotation))
	d.Refresh(host)
	at.Expect(host.Annotations).To(HaveKey(v1alpha1.PowerHoldAnnotation))
}
