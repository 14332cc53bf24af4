//go:build !e2e

package suites

import (
	"net/http"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/baremetal"
	"github.com/ironstack/ironstack/pkg/fence"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/sim/metal"
)

// fencer is one holder's way to a host's power.
type fencer struct {
	*dataCentre
	fence.Device
}

func (d *dataCentre) fencer(machine *racked, holder string) fencer {
	return fencer{d, baremetal.NewFenceDevice(d.kube, reconcile.RealClock(), client.ObjectKeyFromObject(machine.host), holder)}
}

func (f fencer) bring(power v1alpha1.PowerState) {
	f.t.Helper()
	f.Eventually(f.Ensure).WithArguments(f.ctx, power).WithPolling(300 * time.Millisecond).Should(BeTrue())
}

// failToStop waits for a failure with the reason, and stops the test if the host is reported off meanwhile.
func (f fencer) failToStop(reason string) {
	f.t.Helper()
	f.Eventually(func() error {
		reached, err := f.Ensure(f.ctx, v1alpha1.PowerStopped)
		f.Expect(reached).To(BeFalse())
		return err
	}).WithPolling(300 * time.Millisecond).Should(And(HaveOccurred(), WithTransform(fence.ReasonOf, Equal(reason))))
}

func TestFencedHostStaysOffWhateverWantsItOn(t *testing.T) {
	d := startMetal(t)
	served, free := d.mount("served", "inspection: None"), d.mount("free", "inspection: None")
	external := d.mount("external", "externallyProvisioned: true", "online: true").runLegacy()
	d.register(external, free)
	server := d.inService(served, "power: Running")
	first, second := d.fencer(served, "evacuation one"), d.fencer(external, "evacuation two")
	d.Eventually(second.Check).WithArguments(d.ctx).Should(Succeed())

	// A free host is off, which says nothing of any compute host.
	d.awaitFree(free)
	d.fencer(free, "evacuation three").failToStop(v1alpha1.ReasonNoFenceDevice)

	first.bring(v1alpha1.PowerStopped)
	second.bring(v1alpha1.PowerStopped)
	d.Expect([]bool{served.On(), external.On()}).To(HaveEach(BeFalse()))
	d.Expect(d.awaitReason(server, v1alpha1.ReasonPowerHeld).Message).NotTo(ContainSubstring("evacuation"))
	rival := d.fencer(served, "evacuation three")
	rival.failToStop(v1alpha1.ReasonPowerHeld)
	d.Expect(rival.Release(d.ctx)).To(Succeed())

	// The hold outlives status, the manager, the holder's memory and Ironic's database.
	d.killManager()
	d.eraseStatus(served.host)
	d.backend.LoseDatabase()
	d.restartManager()
	first = d.fencer(served, "evacuation one")
	first.bring(v1alpha1.PowerStopped)

	first.bring(v1alpha1.PowerRunning)
	d.Expect(served.On()).To(BeTrue())
	d.Expect(external.On()).To(BeFalse())
	d.Expect(first.Release(d.ctx)).To(Succeed())
	d.Expect(second.Release(d.ctx)).To(Succeed())
	d.awaitReady(server, served.host, external.host)
	for _, machine := range []*racked{served, external} {
		d.Expect(machine.news().Kinds()).To(HaveExactElements(metal.PoweredOff, metal.PoweredOn), machine.Name())
	}
}

func TestWhatIronicRemembersIsNoFence(t *testing.T) {
	d := startMetal(t)
	machine := d.mount("compute", "externallyProvisioned: true")
	d.register(machine)
	d.awaitPower(machine, v1alpha1.PowerStopped)
	f := d.fencer(machine, "evacuation")

	machine.SetReachable(false)
	machine.SetPower(true)
	f.failToStop(v1alpha1.ReasonBMCUnreachable)
	machine.SetReachable(true)
	f.bring(v1alpha1.PowerStopped)
	d.Expect(machine.On()).To(BeFalse())

	mend := d.front.Always(faultproxy.All, faultproxy.Answer(http.StatusServiceUnavailable, "{}"))
	f.failToStop(v1alpha1.ReasonIronicUnavailable)
	mend()
	f.bring(v1alpha1.PowerStopped)

	// A backup from now is restored when the host has long been back in service.
	backup := d.backUp(machine.host)
	f.bring(v1alpha1.PowerRunning)
	d.killManager()
	d.lose(machine.host)
	d.create(backup...)
	before := d.front.Requests(faultproxy.Writes)
	d.restartManager()
	d.awaitReason(machine.host, v1alpha1.ReasonPowerHeld)
	d.Expect(d.front.Requests(faultproxy.Writes)).To(HaveLen(len(before)))
}
