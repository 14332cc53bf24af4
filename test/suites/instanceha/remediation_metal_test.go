//go:build !e2e

package instanceha

import (
	"testing"

	. "github.com/onsi/gomega"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/baremetal"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/test/framework/suite"
	"github.com/ironstack/ironstack/test/sim/metal"
)

func TestMetalMachineIsPowerCycledAndItsHostThenSetAside(t *testing.T) {
	suite.StartEarly(t)
	d := suite.StartMetal(t)
	d.Name = "racked"
	nodes, b := d.PlayWorkload(d.Guests), d.Blueprint()
	faulty, spare, last := d.Mount("a"), d.Mount("b"), d.Mount("c")
	d.Register(faulty)
	d.Cluster()
	controlPlane, controlPlaneMachine := b.ControlPlane()
	workers := b.MetalWorkers("node", 1)
	d.Create(controlPlaneMachine, controlPlane, b.MetalTemplate("node"), workers)
	first := d.AwaitMachines(workers)[0]
	server := &v1alpha1.BareMetalServer{ObjectMeta: d.Meta(first.Name)}
	suite.Forget(faulty)
	d.Register(spare)

	// A fence wins over a reboot, and over the end of a hold.
	d.Annotate(server, v1alpha1.HoldOffAnnotation, "mine")
	d.Await(server, func(g Gomega) { g.Expect(server.Status.HeldOff).To(Equal("mine")) })
	fence := baremetal.NewFenceDevice(d.Kube, reconcile.RealClock(), client.ObjectKeyFromObject(faulty.Host), "a test")
	d.Eventually(fence.Ensure).WithArguments(d.Ctx, v1alpha1.PowerStopped).Should(BeTrue())
	d.AwaitReason(server, v1alpha1.ReasonPowerHeld)
	d.Annotate(server, v1alpha1.HoldOffAnnotation, "")
	d.Annotate(server, v1alpha1.RebootAnnotation, "fenced")
	d.AwaitReboot(server, "fenced", v1alpha1.RebootPending)
	d.Expect(faulty.News().Kinds()).To(HaveExactElements(metal.PoweredOff))
	d.Eventually(fence.Release).WithArguments(d.Ctx).Should(Succeed())
	d.AwaitReboot(server, "fenced", v1alpha1.RebootDone)
	d.Expect(faulty.News().Kinds()).To(HaveExactElements(metal.PoweredOn))

	nodes.Hang(first.Name)
	d.HealthCheckWithLimits("{powerOffTimeout: 1m}")
	request := d.AwaitStep(first, v1alpha1.ReasonRebooting)
	d.AwaitReboot(server, request.Status.Record.ID+".1", v1alpha1.RebootDone)
	hurry(d.Scenario, request)
	second := d.AwaitMachines(workers, first)[0]
	d.Expect(faulty.News().Kinds()).To(HaveExactElements(metal.Rebooted, metal.PoweredOff))
	d.Expect(d.EventsOn(request)).To(ContainElement(HavePrefix("Tainted")))
	d.AwaitMessage(faulty.Host, v1alpha1.ReasonSetAside, "it failed under BareMetalServer "+d.Namespace+"/"+first.Name)

	// The next host is cut off with its BMC. Nothing shows that it is off, so its Machine stays, even with no time for a power-off.
	d.Register(last)
	d.Remove(request)
	spare.SetReachable(false)
	nodes.Hang(second.Name)
	request = d.AwaitStep(second, v1alpha1.ReasonRebooting)
	d.Edit(request, func() { request.Spec.BootTimeout, request.Spec.PowerOffTimeout = "1s", "0s" })
	d.Await(request, func(g Gomega) {
		g.Expect(request.Status.Record.Cause).NotTo(BeEmpty())
		g.Expect(suite.Readiness(request)).NotTo(HavePrefix(v1alpha1.ReasonRebooting))
	})
	d.AwaitNodeListings()
	d.Expect(spare.On()).To(BeTrue())
	d.Refresh(second)
	d.Expect(second.DeletionTimestamp).To(BeNil(), "while its host runs")
	d.AwaitStep(second, v1alpha1.ReasonPowerOffUnconfirmed, v1alpha1.ConfirmOffAnnotation)
	d.Expect(isOutOfService(d.Scenario, second)).To(BeFalse())
	d.Expect(last.News().Of(metal.ImageWritten)).To(BeEmpty())

	// On an admin's word the Machine is replaced, and the server stays to power the host off.
	d.Annotate(request, v1alpha1.ConfirmOffAnnotation, "true")
	d.AwaitMachines(workers, second)
	server = &v1alpha1.BareMetalServer{ObjectMeta: d.Meta(second.Name)}
	d.Refresh(server)
	d.Expect(server.Annotations).To(HaveKeyWithValue(v1alpha1.RepairedAnnotation, "true"))
	spare.SetReachable(true)
	d.AwaitGone(server)
	d.Expect(spare.On()).To(BeFalse())
	d.AwaitReason(spare.Host, v1alpha1.ReasonSetAside)
}

func TestSilentHostsGetTimeForAPOSTAndAreRepairedOneAtATime(t *testing.T) {
	suite.StartEarly(t)
	d := suite.StartMetal(t)
	d.Name = "in-turn"
	nodes, b, racks := d.PlayWorkload(d.Guests), d.Blueprint(), d.MountMany(2)
	d.Register(racks...)
	d.Cluster()
	controlPlane, controlPlaneMachine := b.ControlPlane()
	workers := b.MetalWorkers("node", 2)
	d.Create(controlPlaneMachine, controlPlane, b.MetalTemplate("node"), workers)
	bystander := d.ApplyNode("a").Owner
	d.AwaitNodeReady(controlPlane, bystander, d.ApplyNode("b").Owner)
	machines := d.AwaitMachines(workers)
	deferReplacement(d.Scenario, machines[0])
	suite.Forget(racks...)
	cycles := func() int {
		return len(racks[0].Journal().Of(metal.Rebooted)) + len(racks[1].Journal().Of(metal.Rebooted))
	}
	before := cycles()

	// Two of five are no outage.
	d.Silence(nodes, machines...)
	d.HealthCheckWithLimits("{postTimeout: null}")
	requests := []*v1alpha1.InstanceHARemediation{d.RequestOf(machines[0]), d.RequestOf(machines[1])}
	for _, request := range requests {
		d.Await(request, func(g Gomega) { g.Expect(suite.Readiness(request)).NotTo(BeEmpty()) })
	}
	d.ExpectUntouched(racks...)
	for _, machine := range machines {
		d.Expect(d.AwaitStep(machine, v1alpha1.ReasonWaitingForNode, "may be restarting").Spec.PostTimeout).To(BeEquivalentTo("10m"))
	}

	// Both find the turn free when the manager starts.
	d.KillManager()
	for _, request := range requests {
		d.Edit(request, func() { request.Spec.PostTimeout = "0s" })
	}
	d.RestartManager()
	d.Eventually(cycles).Should(Equal(before + 1))
	first, second := machines[0], machines[1]
	d.Refresh(requests[0])
	if requests[0].Annotations[v1alpha1.TurnTimeAnnotation] == "" {
		first, second = second, first
	}
	d.AwaitStep(second, v1alpha1.ReasonWaitingForTurn, first.Name)
	hurry(d.Scenario, d.AwaitStep(first, v1alpha1.ReasonRebooting))
	handedBack := d.AwaitStep(first, v1alpha1.ReasonHandedBack)
	// Its turn would lapse with the hurry.
	d.Edit(handedBack, func() { handedBack.Spec.BootTimeout = "1h" })
	server := &v1alpha1.BareMetalServer{ObjectMeta: d.Meta(first.Name)}
	d.Refresh(server)
	d.Expect(server.Annotations).To(HaveKeyWithValue(v1alpha1.RepairedAnnotation, "true"))
	d.Expect([]bool{racks[0].On(), racks[1].On()}).To(ConsistOf(true, false))
	d.Expect(isOutOfService(d.Scenario, first)).To(BeTrue())

	// A third is an outage, which takes all that back.
	d.Silence(nodes, bystander)
	d.AwaitStep(first, v1alpha1.ReasonTooManySilentNodes)
	d.Refresh(first)
	d.Refresh(server)
	d.Expect(first.Status.Conditions).NotTo(ContainElement(HaveField("Type", clusterv1.MachineOwnerRemediatedCondition)))
	d.Expect(server.Annotations).NotTo(HaveKey(v1alpha1.RepairedAnnotation))
	d.Expect(isOutOfService(d.Scenario, first)).To(BeFalse())
	d.Eventually(func() bool { return racks[0].On() && racks[1].On() }).Should(BeTrue())
	d.Expect(cycles()).To(Equal(before + 1))
}

// A check with no template has the MachineSet replace the Machine at once.
func TestRepairUnderAnyHealthCheckAwaitsThePowerOffAndSparesTheDataDisk(t *testing.T) {
	d := suite.StartMetal(t)
	d.Name = "plain-check"
	nodes, b, only := d.PlayWorkload(d.Guests), d.Blueprint(), d.Mount("a")
	d.Register(only)
	d.Cluster()
	controlPlane, controlPlaneMachine := b.ControlPlane()
	workers := b.MetalWorkers("node", 1)
	template := b.MetalTemplate("node")
	template.Spec.Template.Spec.BareMetal.AutomatedCleaningMode = v1alpha1.CleaningMetadata
	d.Create(controlPlaneMachine, controlPlane, template, workers)
	machine := d.AwaitMachines(workers)[0]
	only.Store("ceph")
	stored := only.Disk(1)
	only.SetReachable(false)
	d.Silence(nodes, machine)
	d.HealthCheck(func(check *clusterv1.MachineHealthCheck) {
		check.Spec.Remediation = clusterv1.MachineHealthCheckRemediation{}
	})
	server := &v1alpha1.BareMetalServer{ObjectMeta: d.Meta(machine.Name)}
	d.Await(server, func(g Gomega) { g.Expect(server.DeletionTimestamp).NotTo(BeNil()) })
	d.Expect(server.Annotations).To(HaveKeyWithValue(v1alpha1.RepairedAnnotation, "true"))

	// As for a control plane's, it is the deletion that waits for the power-off.
	ensureRequest(d.Scenario, machine)
	d.AwaitStep(machine, v1alpha1.ReasonPowerOffUnconfirmed, "is being deleted")
	d.AwaitNodeListings()
	d.Expect(isOutOfService(d.Scenario, machine)).To(BeFalse(), "it has its Node")
	d.Expect(d.AllServers()).To(HaveLen(1))
	only.SetReachable(true)
	d.AwaitGone(machine)
	d.Expect(only.Disk(1)).To(Equal(stored))
}

func TestControlPlaneOnAHostThatHasLostItsPowerIsStarted(t *testing.T) {
	d := suite.StartMetal(t)
	d.Name = "blackout"
	d.PlayWorkload(d.Guests)
	b, only := d.Blueprint(), d.Mount("a")
	d.Register(only)
	d.Cluster()
	owner, machine := b.ControlPlane()
	machine.Spec = v1alpha1.IronstackMachineSpec{BareMetal: b.MetalTemplate("node").Spec.Template.Spec.BareMetal}
	d.Create(machine, owner)
	d.AwaitNodeReady(owner)
	// With nobody to write it, a Node's status stays as it was, and so the check sees no fault.
	d.HealthCheck(func(check *clusterv1.MachineHealthCheck) {
		check.Spec.Checks.UnhealthyNodeConditions[0].TimeoutSeconds = new(int32(3600))
	})
	suite.Forget(only)
	only.SetPower(false)
	d.Eventually(only.On).Should(BeTrue())
	d.AwaitReady(machine)
	d.AwaitGone(d.RequestOf(owner))
	d.Expect(only.News().Kinds()).To(HaveExactElements(metal.PoweredOff, metal.PoweredOn))
}
