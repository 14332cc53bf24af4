package defaults

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

func TestEndpointsAddressGoesToThePortThatCanHoldIt(t *testing.T) {
	on := func(network string) v1alpha1.Port {
		return v1alpha1.Port{Network: &v1alpha1.NetworkParam{Filter: &v1alpha1.NeutronFilter{Name: network}}}
	}
	apply := func(subnetIDs ...string) []v1alpha1.Port {
		spec := &v1alpha1.OpenStackInstanceSpec{Ports: []v1alpha1.Port{on("provider"), on("own")}}
		Apply(spec, &v1alpha1.OpenStackClusterSpec{}, &v1alpha1.IronstackClusterStatus{
			OpenStack: &v1alpha1.OpenStackClusterStatus{Network: v1alpha1.OpenStackResource{ID: "id", Name: "own"}},
			APIServer: &v1alpha1.APIServerStatus{FixedIP: "192.0.2.9", SubnetIDs: subnetIDs},
		}, v1alpha1.ManagedGroupControlPlane)
		return spec.Ports
	}
	g, allowed := NewWithT(t), HaveField("AllowedAddressPairs", ConsistOf(HaveField("IPAddress", "192.0.2.9")))

	g.Expect(apply("four", "six")).To(HaveExactElements(Equal(on("provider")), And(allowed, HaveField("FixedIPs",
		HaveExactElements(HaveField("Subnet.ID", BeEquivalentTo("four")), HaveField("Subnet.ID", BeEquivalentTo("six")))))))
	g.Expect(apply()).To(HaveExactElements(And(allowed, HaveField("FixedIPs", BeEmpty())), Equal(on("own"))),
		"it is not on the cluster's network")
}

func TestPodCIDRsGoOnlyToNodesPortsInTheManagedGroupOnTheClustersNetwork(t *testing.T) {
	pairsOf := func(role v1alpha1.ManagedGroup, port v1alpha1.Port) []v1alpha1.AddressPair {
		spec := &v1alpha1.OpenStackInstanceSpec{Ports: []v1alpha1.Port{port}}
		Apply(spec, &v1alpha1.OpenStackClusterSpec{}, &v1alpha1.IronstackClusterStatus{
			OpenStack: &v1alpha1.OpenStackClusterStatus{
				Network: v1alpha1.OpenStackResource{ID: "own"}, PodCIDRs: []v1alpha1.CIDR{"192.168.0.0/16"},
			},
		}, role)
		return spec.Ports[0].AllowedAddressPairs
	}
	g, pods := NewWithT(t), []v1alpha1.AddressPair{{IPAddress: "192.168.0.0/16"}}

	g.Expect(pairsOf(v1alpha1.ManagedGroupWorker, v1alpha1.Port{})).To(Equal(pods))
	g.Expect(pairsOf(v1alpha1.ManagedGroupWorker, v1alpha1.Port{AllowedAddressPairs: pods})).
		To(Equal(pods), "Neutron refuses a pair that is there twice")
	g.Expect(pairsOf(v1alpha1.ManagedGroupBastion, v1alpha1.Port{})).To(BeEmpty())
	for _, port := range []v1alpha1.Port{
		{Network: &v1alpha1.NetworkParam{ID: "storage"}},
		{SecurityGroups: []v1alpha1.SecurityGroupParam{{ID: "theirs"}}},
		{EnablePortSecurity: new(false)},
	} {
		g.Expect(pairsOf(v1alpha1.ManagedGroupWorker, port)).To(BeEmpty())
	}
}

func TestClusterThatHasTurnedPortSecurityOffKeepsItsMachinesAlike(t *testing.T) {
	spec := &v1alpha1.OpenStackInstanceSpec{}
	Apply(spec, &v1alpha1.OpenStackClusterSpec{
		ManagedSecurityGroups: &v1alpha1.ManagedSecurityGroups{}, ManagedNetwork: &v1alpha1.ManagedNetwork{EnablePortSecurity: new(false)},
	}, &v1alpha1.IronstackClusterStatus{OpenStack: &v1alpha1.OpenStackClusterStatus{
		Network: v1alpha1.OpenStackResource{ID: "own"}, PortSecurity: new(false), PodCIDRs: []v1alpha1.CIDR{"192.168.0.0/16"},
		SecurityGroups: []v1alpha1.SecurityGroupStatus{{Role: v1alpha1.ManagedGroupWorker}},
	}}, v1alpha1.ManagedGroupWorker)
	NewWithT(t).Expect(spec.Ports).
		To(ConsistOf(And(HaveField("EnablePortSecurity", HaveValue(BeFalse())), HaveField("AllowedAddressPairs", BeEmpty()))))
}
