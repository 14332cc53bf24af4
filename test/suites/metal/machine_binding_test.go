//go:build !e2e

package metal

import (
	"testing"

	. "github.com/onsi/gomega"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/env"
	"github.com/ironstack/ironstack/test/framework/suite"
)

func TestClusterWithoutACloudSpreadsItsControlPlaneOverRacks(t *testing.T) {
	s := suite.Start(t)
	b := s.Blueprint()
	cluster, infrastructure := b.Cluster(), b.Infrastructure()
	infrastructure.Spec.OpenStack, infrastructure.Spec.BareMetal = nil,
		&v1alpha1.BareMetalClusterSpec{ControlPlaneFailureDomains: []string{"r1", "r2"}}
	owner, machine := b.ControlPlane()
	owner.Labels[clusterv1.MachineControlPlaneNameLabel], owner.Spec.FailureDomain = "brains", "r2"
	machine.Spec = v1alpha1.IronstackMachineSpec{BareMetal: &v1alpha1.BareMetalMachineSpec{
		BareMetalInstanceSpec: v1alpha1.BareMetalInstanceSpec{Image: env.DiskImage("node"), FailureDomain: "r1"}, ReuseHost: true,
	}}
	s.Create(infrastructure, cluster, b.Bootstrap(), machine, owner)
	s.Await(cluster, func(g Gomega) {
		g.Expect(cluster.Status.FailureDomains).To(ConsistOf(
			clusterv1.FailureDomain{Name: "r1", ControlPlane: new(true)}, clusterv1.FailureDomain{Name: "r2", ControlPlane: new(true)}))
	})
	server := &v1alpha1.BareMetalServer{ObjectMeta: s.Meta(machine.Name)}
	s.Await(server, func(g Gomega) {
		g.Expect(server.Spec).To(And(HaveField("FailureDomain", "r2"), HaveField("ReuseGroup", "demo/ControlPlane/brains"),
			HaveField("UserDataRef.Name", BeEquivalentTo(b.Bootstrap().Name))))
	})

	s.Edit(infrastructure, func() { infrastructure.Spec.BareMetal = nil })
	s.Await(infrastructure, func(g Gomega) { g.Expect(infrastructure.Status.FailureDomains).To(BeEmpty()) })
	s.Remove(owner)
	s.AwaitGone(server)
}

func TestMachineBindsOnlyTheServerOfItsKind(t *testing.T) {
	s := suite.Start(t)
	s.Cluster()
	namesake := s.Running("pet")
	owner, machine := s.Blueprint().Machine("node")
	machine.Spec = v1alpha1.IronstackMachineSpec{ServerRef: &v1alpha1.ServerReference{Kind: v1alpha1.ServerKindBareMetal, Name: "pet"}}
	s.Create(machine, owner)
	s.Expect(s.AwaitReason(machine, v1alpha1.ReasonWaitingForServer).Message).To(ContainSubstring("does not exist"))

	server := &v1alpha1.BareMetalServer{ObjectMeta: s.Meta("pet")}
	server.Spec.Image = env.DiskImage("pet")
	s.Create(server)
	s.Await(server, func(g Gomega) { g.Expect(server.Annotations).To(HaveKeyWithValue(v1alpha1.MachineAnnotation, "node")) })
	s.Refresh(namesake)
	s.Expect(namesake.Annotations).NotTo(HaveKey(v1alpha1.MachineAnnotation))

	s.Remove(owner)
	s.Refresh(server)
	s.Expect(server).To(And(HaveField("DeletionTimestamp", BeNil()), HaveField("Annotations", Not(HaveKey(v1alpha1.MachineAnnotation)))))
}
