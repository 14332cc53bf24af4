package suites

import (
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/test/framework/env"
)

func (s *scenario) blueprint() env.Blueprint {
	return env.Blueprint{Namespace: s.namespace, Name: s.name, Identity: s.identity, Network: "private", Flavor: "small", Image: "ubuntu"}
}

// cluster creates a cluster with no machines, and waits until it is ready.
func (s *scenario) cluster() (*clusterv1.Cluster, *v1alpha1.IronstackCluster) {
	b := s.blueprint()
	cluster, infrastructure := b.Cluster(), b.Infrastructure()
	s.create(infrastructure, cluster, b.Bootstrap())
	s.awaitReady(infrastructure)
	return cluster, infrastructure
}

// runningMachine creates the machine "node" in that cluster, and waits until it is ready.
func (s *scenario) runningMachine() (*clusterv1.Machine, *v1alpha1.IronstackMachine) {
	s.t.Helper()
	owner, machine := s.blueprint().Machine("node")
	s.create(machine, owner)
	s.awaitReady(machine)
	return owner, machine
}

func (s *scenario) awaitPaused(objects ...reconcile.Object) {
	s.t.Helper()
	for _, object := range objects {
		s.await(object, func(g Gomega) {
			g.Expect(meta.IsStatusConditionTrue(object.GetConditions(), clusterv1.PausedCondition)).To(BeTrue())
		})
	}
}

func (s *scenario) boundMachine(name, server string) (*clusterv1.Machine, *v1alpha1.IronstackMachine) {
	owner, machine := s.blueprint().Machine(name)
	machine.Spec = v1alpha1.IronstackMachineSpec{ServerRef: &v1alpha1.ServerReference{Name: v1alpha1.ObjectName(server)}}
	s.create(machine, owner)
	return owner, machine
}
