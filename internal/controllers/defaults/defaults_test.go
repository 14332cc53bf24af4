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
	g.Expect(apply()).To(HaveExactElements(And(allowed, HaveField("FixedIPs", BeEmpty())), Equal(on("own"))), "it is not on the cluster's network")
}
