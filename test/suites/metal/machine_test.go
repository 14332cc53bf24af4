//go:build !e2e

package metal

import (
	"testing"

	. "github.com/onsi/gomega"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/env"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
	"github.com/ironstack/ironstack/test/sim/metal"
)

func TestClusterOnMetalAloneFulfilsTheContract(t *testing.T) {
	d := suite.StartMetal(t)
	near, far := d.Mount("a-near"), d.Mount("b-far")
	near.Host.Labels[v1alpha1.FailureDomainLabel], far.Host.Labels[v1alpha1.FailureDomainLabel] = "r1", "r2"
	d.Offer(near, far)
	b := d.Blueprint()
	cluster, infrastructure := b.Cluster(), b.Infrastructure()
	infrastructure.Spec.OpenStack = nil
	owner, machine := b.ControlPlane()
	owner.Spec.FailureDomain, machine.Spec = "r2",
		v1alpha1.IronstackMachineSpec{BareMetal: b.MetalTemplate("node").Spec.Template.Spec.BareMetal}
	machine.Spec.BareMetal.NetworkData = new(suite.Decode[v1alpha1.NetworkData](d.Scenario,
		"links: [{name: boot}], networks: [{link: boot, address: 192.0.2.9/24}]"))
	d.Create(infrastructure, cluster, b.Bootstrap(), machine, owner)
	d.Await(owner, func(g Gomega) {
		g.Expect(owner.Status.Initialization.InfrastructureProvisioned).To(HaveValue(BeTrue()))
	})

	drive := far.Disk(0).ConfigDrive
	d.Expect(drive.UserData).To(BeEquivalentTo(b.Bootstrap().Data["value"]))
	d.Expect(owner.Spec.ProviderID).To(And(Equal("ironstack://"+d.Namespace+"/"+machine.Name), Equal(drive.Meta("provider_id"))))
	d.Expect(owner.Status).To(
		And(HaveField("FailureDomain", "r2"), HaveField("Addresses", ContainElement(HaveField("Address", "192.0.2.9")))))

	d.Remove(cluster)
	d.AwaitFree(far)
	d.Expect(far.Disk(0)).To(BeZero())
	d.Expect(near.News()).To(BeEmpty())
	d.Expect(d.Proxy.Requests(faultproxy.All)).To(BeEmpty(), "no cloud is needed")
}

func TestHybridClusterRollsItsMetalWorkersOntoTheirOwnHosts(t *testing.T) {
	suite.StartEarly(t)
	d := suite.StartMetal(t)
	d.Name = "hybrid"
	d.PlayWorkload(d.Guests)
	own, spare := []*suite.Racked{d.Mount("b").PinRoot(), d.Mount("c").PinRoot()}, d.Mount("a").PinRoot()
	spare.Refit(func(h *metal.Hardware) { h.CPUs /= 2 })
	d.Register(own...)
	b := d.Blueprint()
	cluster, _ := d.Cluster()
	controlPlane, controlPlaneMachine := b.ControlPlane()
	for _, name := range []string{"first", "second"} {
		template := b.MetalTemplate(name)
		template.Spec.Template.Spec.BareMetal.ReuseHost, template.Spec.Template.Spec.BareMetal.AutomatedCleaningMode = true,
			v1alpha1.CleaningNone
		d.Create(template)
	}
	workers := b.MetalWorkers("first", 2)
	workers.Spec.Rollout.Strategy = suite.Decode[clusterv1.MachineDeploymentRolloutStrategy](d.Scenario,
		"type: RollingUpdate, rollingUpdate: {maxSurge: 0, maxUnavailable: 1}")
	d.Create(controlPlaneMachine, controlPlane, workers)
	awaitWorkers := func(image string) {
		d.Await(workers, func(g Gomega) {
			g.Expect(workers.Status).
				To(And(HaveField("ObservedGeneration", workers.Generation), HaveField("Replicas", HaveValue(BeEquivalentTo(2))),
					HaveField("UpToDateReplicas", HaveValue(BeEquivalentTo(2))),
					HaveField("AvailableReplicas", HaveValue(BeEquivalentTo(2)))))
			g.Expect([]string{own[0].Disk(0).Image, own[1].Disk(0).Image}).To(HaveEach(env.DiskImage(image).URL))
		})
	}
	awaitWorkers("first")
	d.Expect(d.Cloud.Instances()).To(HaveLen(1))

	second := b.MetalTemplate("second")
	d.AwaitCapacity(second, "cpu=16 ephemeral-storage=480Gi memory=64Gi")

	// The spare would be the best fit.
	d.Offer(spare)
	d.AwaitCapacity(second, "cpu=8 ephemeral-storage=480Gi memory=64Gi")
	d.Expect(second.Status.NodeInfo).To(Equal(v1alpha1.NodeInfo{Architecture: "amd64", OperatingSystem: "linux"}))
	own[0].Store("ceph")
	own[1].Store("ceph")
	d.Edit(workers, func() { workers.Spec.Template.Spec.InfrastructureRef.Name = "second" })
	awaitWorkers("second")
	d.Expect(spare.News()).To(BeEmpty())

	d.RemoveAll(cluster)
	d.AwaitFree(own...)
	d.Expect([]string{own[0].Disk(1).Data, own[1].Disk(1).Data}).To(HaveEach("ceph"))
}
