//go:build !e2e

package suites

import (
	"testing"

	. "github.com/onsi/gomega"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/internal/controllers/host"
	"github.com/ironstack/ironstack/internal/test/sim/metal"
)

func TestMetalMachineIsPowerCycledAndItsHostThenSetAside(t *testing.T) {
	startEarly(t)
	d := startMetal(t)
	d.name = "racked"
	nodes, b := d.playWorkload(d.guests), d.blueprint()
	faulty, spare, last := d.mount("a"), d.mount("b"), d.mount("c")
	d.register(faulty)
	d.cluster()
	controlPlane, controlPlaneMachine := b.ControlPlane()
	workers := b.MetalWorkers("node", 1)
	d.create(controlPlaneMachine, controlPlane, b.MetalTemplate("node"), workers)
	first := d.awaitMachines(workers)[0]
	server := &v1alpha1.BareMetalServer{ObjectMeta: d.meta(first.Name)}
	forget(faulty)
	d.register(spare)

	// A fence wins over a reboot, and over the end of a hold.
	d.annotate(server, v1alpha1.HoldOffAnnotation, "mine")
	d.await(server, func(g Gomega) { g.Expect(server.Status.HeldOff).To(Equal("mine")) })
	fence := host.NewFenceDevice(d.kube, client.ObjectKeyFromObject(faulty.host), "a test")
	d.Eventually(fence.Ensure).WithArguments(d.ctx, v1alpha1.PowerStopped).Should(BeTrue())
	d.awaitReason(server, v1alpha1.ReasonPowerHeld)
	d.annotate(server, v1alpha1.HoldOffAnnotation, "")
	d.annotate(server, v1alpha1.RebootAnnotation, "fenced")
	d.awaitReboot(server, "fenced", v1alpha1.RebootPending)
	d.Expect(faulty.news().Kinds()).To(HaveExactElements(metal.PoweredOff))
	d.Eventually(fence.Release).WithArguments(d.ctx).Should(Succeed())
	d.awaitReboot(server, "fenced", v1alpha1.RebootDone)
	d.Expect(faulty.news().Kinds()).To(HaveExactElements(metal.PoweredOn))

	nodes.hang(first.Name)
	d.healthCheckWithLimits("{powerOffTimeout: 1m}")
	request := d.awaitStep(first, v1alpha1.ReasonRebooting)
	d.awaitReboot(server, request.Status.Record.ID+".1", v1alpha1.RebootDone)
	d.hurry(request)
	second := d.awaitMachines(workers, first)[0]
	d.Expect(faulty.news().Kinds()).To(HaveExactElements(metal.Rebooted, metal.PoweredOff))
	d.Expect(d.eventsOn(request)).To(ContainElement(HavePrefix("Tainted")))
	d.awaitMessage(faulty.host, v1alpha1.ReasonSetAside, "it failed under BareMetalServer "+d.namespace+"/"+first.Name)

	// The next host is cut off with its BMC. Nothing shows that it is off, so its Node is not tainted.
	d.register(last)
	d.remove(request)
	spare.SetReachable(false)
	nodes.hang(second.Name)
	request = d.awaitStep(second, v1alpha1.ReasonRebooting)
	d.edit(request, func() {
		request.Spec.BootTimeout, request.Spec.PowerOffTimeout, request.Spec.WaitForBMC = "1s", "1s", true
	})
	d.awaitStep(second, v1alpha1.ReasonDeleting, "has no replacement until", v1alpha1.AbandonAnnotation)
	d.Expect(d.isOutOfService(second)).To(BeFalse())

	// By default the replacement does not wait, and the server stays to power the host off.
	d.edit(request, func() { request.Spec.WaitForBMC = false })
	d.awaitMachines(workers, second)
	server = &v1alpha1.BareMetalServer{ObjectMeta: d.meta(second.Name)}
	d.refresh(server)
	spare.SetReachable(true)
	d.awaitGone(server)
	d.Expect(spare.On()).To(BeFalse())
	d.awaitReason(spare.host, v1alpha1.ReasonSetAside)
}

func TestControlPlaneOnAHostThatHasLostItsPowerIsStarted(t *testing.T) {
	d := startMetal(t)
	d.name = "blackout"
	d.playWorkload(d.guests)
	b, only := d.blueprint(), d.mount("a")
	d.register(only)
	d.cluster()
	owner, machine := b.ControlPlane()
	machine.Spec = v1alpha1.IronstackMachineSpec{BareMetal: b.MetalTemplate("node").Spec.Template.Spec.BareMetal}
	d.create(machine, owner)
	d.awaitNodeReady(owner)
	// With nobody to write it, a Node's status stays as it was, and so the check sees no fault.
	d.healthCheck(func(check *clusterv1.MachineHealthCheck) {
		check.Spec.Checks.UnhealthyNodeConditions[0].TimeoutSeconds = new(int32(3600))
	})
	forget(only)
	only.SetPower(false)
	d.Eventually(only.On).Should(BeTrue())
	d.awaitReady(machine)
	d.awaitGone(d.requestOf(owner))
	d.Expect(only.news().Kinds()).To(HaveExactElements(metal.PoweredOff, metal.PoweredOn))
}
