package suite

import (
	"fmt"
	"strings"

	. "github.com/onsi/gomega"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/env"
)

// AwaitCapacity waits for exactly the given "name=amount" words.
func (s *Scenario) AwaitCapacity(template *v1alpha1.IronstackMachineTemplate, expected string) {
	s.T.Helper()
	s.Await(template, func(g Gomega) {
		var words []string
		for name, amount := range template.Status.Capacity {
			words = append(words, fmt.Sprint(name, "=", &amount))
		}
		g.Expect(words).To(ConsistOf(strings.Fields(expected)), "%+v", template.Status.Conditions)
	})
}

func (s *Scenario) Blueprint() env.Blueprint {
	return env.Blueprint{Namespace: s.Namespace, Name: s.Name, Identity: s.Identity, Network: "private", Flavor: "small", Image: "ubuntu"}
}

// Cluster creates a cluster with no machines, and waits until it is ready.
func (s *Scenario) Cluster() (*clusterv1.Cluster, *v1alpha1.IronstackCluster) {
	b := s.Blueprint()
	cluster, infrastructure := b.Cluster(), b.Infrastructure()
	s.Create(infrastructure, cluster, b.Bootstrap())
	s.AwaitReady(infrastructure)
	return cluster, infrastructure
}

// RunningMachine creates the machine "node" in that cluster, and waits until it is ready.
func (s *Scenario) RunningMachine() (*clusterv1.Machine, *v1alpha1.IronstackMachine) {
	s.T.Helper()
	owner, machine := s.Blueprint().Machine("node")
	s.Create(machine, owner)
	s.AwaitReady(machine)
	return owner, machine
}

func (s *Scenario) BoundMachine(name, server string) (*clusterv1.Machine, *v1alpha1.IronstackMachine) {
	owner, machine := s.Blueprint().Machine(name)
	machine.Spec = v1alpha1.IronstackMachineSpec{ServerRef: &v1alpha1.ServerReference{Name: v1alpha1.ObjectName(server)}}
	s.Create(machine, owner)
	return owner, machine
}
