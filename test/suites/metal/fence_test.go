//go:build !e2e

package metal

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
	"github.com/ironstack/ironstack/test/framework/suite"
	"github.com/ironstack/ironstack/test/sim/metal"
)

// fencer is one holder's way to a host's power.
type fencer struct {
	*suite.DataCentre
	fence.Device
}

func newFencer(d *suite.DataCentre, machine *suite.Racked, holder string) fencer {
	return fencer{d, baremetal.NewFenceDevice(d.Kube, reconcile.RealClock(), client.ObjectKeyFromObject(machine.Host), holder)}
}

func (f fencer) bring(power v1alpha1.PowerState) {
	f.T.Helper()
	f.Eventually(f.Ensure).WithArguments(f.Ctx, power).WithPolling(300 * time.Millisecond).Should(BeTrue())
}

// failToStop waits for a failure with the reason, and stops the test if the host is reported off meanwhile.
func (f fencer) failToStop(reason string) {
	f.T.Helper()
	f.Eventually(func() error {
		reached, err := f.Ensure(f.Ctx, v1alpha1.PowerStopped)
		f.Expect(reached).To(BeFalse())
		return err
	}).WithPolling(300 * time.Millisecond).Should(And(HaveOccurred(), WithTransform(fence.ReasonOf, Equal(reason))))
}

func TestFencedHostStaysOffWhateverWantsItOn(t *testing.T) {
	d := suite.StartMetal(t)
	served, free := d.Mount("served", "inspection: None"), d.Mount("free", "inspection: None")
	external := d.Mount("external", "externallyProvisioned: true", "online: true").RunLegacy()
	d.Register(external, free)
	server := d.InService(served, "power: Running")
	first, second := newFencer(d, served, "evacuation one"), newFencer(d, external, "evacuation two")
	d.Eventually(second.Check).WithArguments(d.Ctx).Should(Succeed())

	// A free host is off, which says nothing of any compute host.
	d.AwaitFree(free)
	newFencer(d, free, "evacuation three").failToStop(v1alpha1.ReasonNoFenceDevice)

	first.bring(v1alpha1.PowerStopped)
	second.bring(v1alpha1.PowerStopped)
	d.Expect([]bool{served.On(), external.On()}).To(HaveEach(BeFalse()))
	d.Expect(d.AwaitReason(server, v1alpha1.ReasonPowerHeld).Message).NotTo(ContainSubstring("evacuation"))
	rival := newFencer(d, served, "evacuation three")
	rival.failToStop(v1alpha1.ReasonPowerHeld)
	d.Expect(rival.Release(d.Ctx)).To(Succeed())

	// The hold outlives status, the manager, the holder's memory and Ironic's database.
	d.KillManager()
	d.EraseStatus(served.Host)
	d.Backend.LoseDatabase()
	d.RestartManager()
	first = newFencer(d, served, "evacuation one")
	first.bring(v1alpha1.PowerStopped)

	first.bring(v1alpha1.PowerRunning)
	d.Expect(served.On()).To(BeTrue())
	d.Expect(external.On()).To(BeFalse())
	d.Expect(first.Release(d.Ctx)).To(Succeed())
	d.Expect(second.Release(d.Ctx)).To(Succeed())
	d.AwaitReady(server, served.Host, external.Host)
	for _, machine := range []*suite.Racked{served, external} {
		d.Expect(machine.News().Kinds()).To(HaveExactElements(metal.PoweredOff, metal.PoweredOn), machine.Name())
	}
}

func TestWhatIronicRemembersIsNoFence(t *testing.T) {
	d := suite.StartMetal(t)
	machine := d.Mount("compute", "externallyProvisioned: true")
	d.Register(machine)
	awaitPower(d, machine, v1alpha1.PowerStopped)
	f := newFencer(d, machine, "evacuation")

	machine.SetReachable(false)
	machine.SetPower(true)
	f.failToStop(v1alpha1.ReasonBMCUnreachable)
	machine.SetReachable(true)
	f.bring(v1alpha1.PowerStopped)
	d.Expect(machine.On()).To(BeFalse())

	mend := d.Front.Always(faultproxy.All, faultproxy.Answer(http.StatusServiceUnavailable, "{}"))
	f.failToStop(v1alpha1.ReasonIronicUnavailable)
	mend()
	f.bring(v1alpha1.PowerStopped)

	// A backup from now is restored when the host has long been back in service.
	backup := backUp(d, machine.Host)
	f.bring(v1alpha1.PowerRunning)
	d.KillManager()
	d.Lose(machine.Host)
	d.Create(backup...)
	before := d.Front.Requests(faultproxy.Writes)
	d.RestartManager()
	d.AwaitReason(machine.Host, v1alpha1.ReasonPowerHeld)
	d.Expect(d.Front.Requests(faultproxy.Writes)).To(HaveLen(len(before)))
}
