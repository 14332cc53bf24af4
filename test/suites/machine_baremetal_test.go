//go:build !e2e

package suites

import (
	"testing"

	. "github.com/onsi/gomega"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/env"
)

func TestClusterWithoutACloudSpreadsItsControlPlaneOverRacks(t *testing.T) {
	s := start(t)
	b := s.blueprint()
	cluster, infrastructure := b.Cluster(), b.Infrastructure()
	infrastructure.Spec.OpenStack, infrastructure.Spec.BareMetal = nil,
		&v1alpha1.BareMetalClusterSpec{ControlPlaneFailureDomains: []string{"r1", "r2"}}
	owner, machine := b.ControlPlane()
	owner.Labels[clusterv1.MachineControlPlaneNameLabel], owner.Spec.FailureDomain = "brains", "r2"
	machine.Spec = v1alpha1.IronstackMachineSpec{BareMetal: &v1alpha1.BareMetalMachineSpec{
		BareMetalInstanceSpec: v1alpha1.BareMetalInstanceSpec{Image: env.DiskImage("node"), FailureDomain: "r1"}, ReuseHost: true,
	}}
	s.create(infrastructure, cluster, b.Bootstrap(), machine, owner)
	s.await(cluster, func(g Gomega) {
		g.Expect(cluster.Status.FailureDomains).To(ConsistOf(
			clusterv1.FailureDomain{Name: "r1", ControlPlane: new(true)}, clusterv1.FailureDomain{Name: "r2", ControlPlane: new(true)}))
	})
	server := &v1alpha1.BareMetalServer{ObjectMeta: s.meta(machine.Name)}
	s.await(server, func(g Gomega) {
		g.Expect(server.Spec).To(And(HaveField("FailureDomain", "r2"), HaveField("ReuseGroup", "demo/ControlPlane/brains"),
			HaveField("UserDataRef.Name", BeEquivalentTo(b.Bootstrap().Name))))
	})

	s.edit(infrastructure, func() { infrastructure.Spec.BareMetal = nil })
	s.await(infrastructure, func(g Gomega) { g.Expect(infrastructure.Status.FailureDomains).To(BeEmpty()) })
	s.remove(owner)
	s.awaitGone(server)
}

func TestMachineBindsOnlyTheServerOfItsKind(t *testing.T) {
	s := start(t)
	s.cluster()
	namesake := s.running("pet")
	owner, machine := s.blueprint().Machine("node")
	machine.Spec = v1alpha1.IronstackMachineSpec{ServerRef: &v1alpha1.ServerReference{Kind: v1alpha1.ServerKindBareMetal, Name: "pet"}}
	s.create(machine, owner)
	s.Expect(s.awaitReason(machine, v1alpha1.ReasonWaitingForServer).Message).To(ContainSubstring("does not exist"))

	server := &v1alpha1.BareMetalServer{ObjectMeta: s.meta("pet")}
	server.Spec.Image = env.DiskImage("pet")
	s.create(server)
	s.await(server, func(g Gomega) { g.Expect(server.Annotations).To(HaveKeyWithValue(v1alpha1.MachineAnnotation, "node")) })
	s.refresh(namesake)
	s.Expect(namesake.Annotations).NotTo(HaveKey(v1alpha1.MachineAnnotation))

	s.remove(owner)
	s.refresh(server)
	s.Expect(server).To(And(HaveField("DeletionTimestamp", BeNil()), HaveField("Annotations", Not(HaveKey(v1alpha1.MachineAnnotation)))))
}
