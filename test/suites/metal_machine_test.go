//go:build !e2e

package suites

import (
	"testing"

	. "github.com/onsi/gomega"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/env"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/sim/metal"
)

func TestClusterOnMetalAloneFulfilsTheContract(t *testing.T) {
	d := startMetal(t)
	near, far := d.mount("a-near"), d.mount("b-far")
	near.host.Labels[v1alpha1.FailureDomainLabel], far.host.Labels[v1alpha1.FailureDomainLabel] = "r1", "r2"
	d.offer(near, far)
	b := d.blueprint()
	cluster, infrastructure := b.Cluster(), b.Infrastructure()
	infrastructure.Spec.OpenStack = nil
	owner, machine := b.ControlPlane()
	owner.Spec.FailureDomain, machine.Spec = "r2",
		v1alpha1.IronstackMachineSpec{BareMetal: b.MetalTemplate("node").Spec.Template.Spec.BareMetal}
	machine.Spec.BareMetal.NetworkData = new(decode[v1alpha1.NetworkData](d.scenario,
		"links: [{name: boot}], networks: [{link: boot, address: 192.0.2.9/24}]"))
	d.create(infrastructure, cluster, b.Bootstrap(), machine, owner)
	d.await(owner, func(g Gomega) {
		g.Expect(owner.Status.Initialization.InfrastructureProvisioned).To(HaveValue(BeTrue()))
	})

	drive := far.disk(0).ConfigDrive
	d.Expect(drive.UserData).To(BeEquivalentTo(b.Bootstrap().Data["value"]))
	d.Expect(owner.Spec.ProviderID).To(And(Equal("ironstack://"+d.namespace+"/"+machine.Name), Equal(drive.Meta("provider_id"))))
	d.Expect(owner.Status).To(
		And(HaveField("FailureDomain", "r2"), HaveField("Addresses", ContainElement(HaveField("Address", "192.0.2.9")))))

	d.remove(cluster)
	d.awaitFree(far)
	d.Expect(far.disk(0)).To(BeZero())
	d.Expect(near.news()).To(BeEmpty())
	d.Expect(d.proxy.Requests(faultproxy.All)).To(BeEmpty(), "no cloud is needed")
}

func TestHybridClusterRollsItsMetalWorkersOntoTheirOwnHosts(t *testing.T) {
	startEarly(t)
	d := startMetal(t)
	d.name = "hybrid"
	d.playWorkload(d.guests)
	own, spare := []*racked{d.mount("b").pinRoot(), d.mount("c").pinRoot()}, d.mount("a").pinRoot()
	spare.Refit(func(h *metal.Hardware) { h.CPUs /= 2 })
	d.register(own...)
	b := d.blueprint()
	cluster, _ := d.cluster()
	controlPlane, controlPlaneMachine := b.ControlPlane()
	for _, name := range []string{"first", "second"} {
		template := b.MetalTemplate(name)
		template.Spec.Template.Spec.BareMetal.ReuseHost, template.Spec.Template.Spec.BareMetal.AutomatedCleaningMode = true,
			v1alpha1.CleaningNone
		d.create(template)
	}
	workers := b.MetalWorkers("first", 2)
	workers.Spec.Rollout.Strategy = decode[clusterv1.MachineDeploymentRolloutStrategy](d.scenario,
		"type: RollingUpdate, rollingUpdate: {maxSurge: 0, maxUnavailable: 1}")
	d.create(controlPlaneMachine, controlPlane, workers)
	awaitWorkers := func(image string) {
		d.await(workers, func(g Gomega) {
			g.Expect(workers.Status).
				To(And(HaveField("ObservedGeneration", workers.Generation), HaveField("Replicas", HaveValue(BeEquivalentTo(2))),
					HaveField("UpToDateReplicas", HaveValue(BeEquivalentTo(2))),
					HaveField("AvailableReplicas", HaveValue(BeEquivalentTo(2)))))
			g.Expect([]string{own[0].disk(0).Image, own[1].disk(0).Image}).To(HaveEach(env.DiskImage(image).URL))
		})
	}
	awaitWorkers("first")
	d.Expect(d.cloud.Instances()).To(HaveLen(1))

	second := b.MetalTemplate("second")
	d.awaitCapacity(second, "cpu=16 ephemeral-storage=480Gi memory=64Gi")

	// The spare would be the best fit.
	d.offer(spare)
	d.awaitCapacity(second, "cpu=8 ephemeral-storage=480Gi memory=64Gi")
	d.Expect(second.Status.NodeInfo).To(Equal(v1alpha1.NodeInfo{Architecture: "amd64", OperatingSystem: "linux"}))
	own[0].store("ceph")
	own[1].store("ceph")
	d.edit(workers, func() { workers.Spec.Template.Spec.InfrastructureRef.Name = "second" })
	awaitWorkers("second")
	d.Expect(spare.news()).To(BeEmpty())

	d.removeAll(cluster)
	d.awaitFree(own...)
	d.Expect([]string{own[0].disk(1).Data, own[1].disk(1).Data}).To(HaveEach("ceph"))
}
