//go:build !e2e

package suites

import (
	"testing"

	. "github.com/onsi/gomega"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/baremetal"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/test/sim/metal"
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
	fence := baremetal.NewFenceDevice(d.kube, reconcile.RealClock(), client.ObjectKeyFromObject(faulty.host), "a test")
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

	// The next host is cut off with its BMC. Nothing shows that it is off, so its Machine stays, even with no time for a power-off.
	d.register(last)
	d.remove(request)
	spare.SetReachable(false)
	nodes.hang(second.Name)
	request = d.awaitStep(second, v1alpha1.ReasonRebooting)
	d.edit(request, func() { request.Spec.BootTimeout, request.Spec.PowerOffTimeout = "1s", "0s" })
	d.await(request, func(g Gomega) {
		g.Expect(request.Status.Record.Cause).NotTo(BeEmpty())
		g.Expect(readiness(request)).NotTo(HavePrefix(v1alpha1.ReasonRebooting))
	})
	d.awaitNodeListings()
	d.Expect(spare.On()).To(BeTrue())
	d.refresh(second)
	d.Expect(second.DeletionTimestamp).To(BeNil(), "while its host runs")
	d.awaitStep(second, v1alpha1.ReasonPowerOffUnconfirmed, v1alpha1.ConfirmOffAnnotation)
	d.Expect(d.isOutOfService(second)).To(BeFalse())
	d.Expect(last.news().Of(metal.ImageWritten)).To(BeEmpty())

	// On an admin's word the Machine is replaced, and the server stays to power the host off.
	d.annotate(request, v1alpha1.ConfirmOffAnnotation, "true")
	d.awaitMachines(workers, second)
	server = &v1alpha1.BareMetalServer{ObjectMeta: d.meta(second.Name)}
	d.refresh(server)
	d.Expect(server.Annotations).To(HaveKeyWithValue(v1alpha1.RepairedAnnotation, "true"))
	spare.SetReachable(true)
	d.awaitGone(server)
	d.Expect(spare.On()).To(BeFalse())
	d.awaitReason(spare.host, v1alpha1.ReasonSetAside)
}

func TestSilentHostsGetTimeForAPOSTAndAreRepairedOneAtATime(t *testing.T) {
	startEarly(t)
	d := startMetal(t)
	d.name = "in-turn"
	nodes, b, racks := d.playWorkload(d.guests), d.blueprint(), d.mountMany(2)
	d.register(racks...)
	d.cluster()
	controlPlane, controlPlaneMachine := b.ControlPlane()
	workers := b.MetalWorkers("node", 2)
	d.create(controlPlaneMachine, controlPlane, b.MetalTemplate("node"), workers)
	bystander := d.applyNode("a").owner
	d.awaitNodeReady(controlPlane, bystander, d.applyNode("b").owner)
	machines := d.awaitMachines(workers)
	d.deferReplacement(machines[0])
	forget(racks...)
	cycles := func() int {
		return len(racks[0].Journal().Of(metal.Rebooted)) + len(racks[1].Journal().Of(metal.Rebooted))
	}
	before := cycles()

	// Two of five are no outage.
	d.silence(nodes, machines...)
	d.healthCheckWithLimits("{postTimeout: null}")
	requests := []*v1alpha1.InstanceHARemediation{d.requestOf(machines[0]), d.requestOf(machines[1])}
	for _, request := range requests {
		d.await(request, func(g Gomega) { g.Expect(readiness(request)).NotTo(BeEmpty()) })
	}
	d.expectUntouched(racks...)
	for _, machine := range machines {
		d.Expect(d.awaitStep(machine, v1alpha1.ReasonWaitingForNode, "may be restarting").Spec.PostTimeout).To(BeEquivalentTo("10m"))
	}

	// Both find the turn free when the manager starts.
	d.killManager()
	for _, request := range requests {
		d.edit(request, func() { request.Spec.PostTimeout = "0s" })
	}
	d.restartManager()
	d.Eventually(cycles).Should(Equal(before + 1))
	first, second := machines[0], machines[1]
	d.refresh(requests[0])
	if requests[0].Annotations[v1alpha1.TurnTimeAnnotation] == "" {
		first, second = second, first
	}
	d.awaitStep(second, v1alpha1.ReasonWaitingForTurn, first.Name)
	d.hurry(d.awaitStep(first, v1alpha1.ReasonRebooting))
	handedBack := d.awaitStep(first, v1alpha1.ReasonHandedBack)
	// Its turn would lapse with the hurry.
	d.edit(handedBack, func() { handedBack.Spec.BootTimeout = "1h" })
	server := &v1alpha1.BareMetalServer{ObjectMeta: d.meta(first.Name)}
	d.refresh(server)
	d.Expect(server.Annotations).To(HaveKeyWithValue(v1alpha1.RepairedAnnotation, "true"))
	d.Expect([]bool{racks[0].On(), racks[1].On()}).To(ConsistOf(true, false))
	d.Expect(d.isOutOfService(first)).To(BeTrue())

	// A third is an outage, which takes all that back.
	d.silence(nodes, bystander)
	d.awaitStep(first, v1alpha1.ReasonTooManySilentNodes)
	d.refresh(first)
	d.refresh(server)
	d.Expect(first.Status.Conditions).NotTo(ContainElement(HaveField("Type", clusterv1.MachineOwnerRemediatedCondition)))
	d.Expect(server.Annotations).NotTo(HaveKey(v1alpha1.RepairedAnnotation))
	d.Expect(d.isOutOfService(first)).To(BeFalse())
	d.Eventually(func() bool { return racks[0].On() && racks[1].On() }).Should(BeTrue())
	d.Expect(cycles()).To(Equal(before + 1))
}

// A check with no template has the MachineSet replace the Machine at once.
func TestRepairUnderAnyHealthCheckAwaitsThePowerOffAndSparesTheDataDisk(t *testing.T) {
	d := startMetal(t)
	d.name = "plain-check"
	nodes, b, only := d.playWorkload(d.guests), d.blueprint(), d.mount("a")
	d.register(only)
	d.cluster()
	controlPlane, controlPlaneMachine := b.ControlPlane()
	workers := b.MetalWorkers("node", 1)
	template := b.MetalTemplate("node")
	template.Spec.Template.Spec.BareMetal.AutomatedCleaningMode = v1alpha1.CleaningMetadata
	d.create(controlPlaneMachine, controlPlane, template, workers)
	machine := d.awaitMachines(workers)[0]
	only.store("ceph")
	stored := only.disk(1)
	only.SetReachable(false)
	d.silence(nodes, machine)
	d.healthCheck(func(check *clusterv1.MachineHealthCheck) {
		check.Spec.Remediation = clusterv1.MachineHealthCheckRemediation{}
	})
	server := &v1alpha1.BareMetalServer{ObjectMeta: d.meta(machine.Name)}
	d.await(server, func(g Gomega) { g.Expect(server.DeletionTimestamp).NotTo(BeNil()) })
	d.Expect(server.Annotations).To(HaveKeyWithValue(v1alpha1.RepairedAnnotation, "true"))

	// As for a control plane's, it is the deletion that waits for the power-off.
	d.ensureRequest(machine)
	d.awaitStep(machine, v1alpha1.ReasonPowerOffUnconfirmed, "is being deleted")
	d.awaitNodeListings()
	d.Expect(d.isOutOfService(machine)).To(BeFalse(), "it has its Node")
	d.Expect(d.allServers()).To(HaveLen(1))
	only.SetReachable(true)
	d.awaitGone(machine)
	d.Expect(only.disk(1)).To(Equal(stored))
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
