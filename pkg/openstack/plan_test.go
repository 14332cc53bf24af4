package openstack

import (
	"encoding/json"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// Neutron keeps these for admins or for extensions, so the scenarios cannot send them.
func TestPrivilegedPortFieldsHaveNeutronsNames(t *testing.T) {
	g := NewWithT(t)
	plan := PortPlan{Name: "p", networkID: "n", spec: v1alpha1.Port{
		HostID: "host", VNICType: "direct", PropagateUplinkStatus: new(true),
		Profile:    &v1alpha1.BindingProfile{OVSHWOffload: new(true), TrustedVF: new(true)},
		ValueSpecs: []v1alpha1.ValueSpec{{Name: "qos", Key: "qos_policy_id", Value: "gold"}},
	}}
	body, err := plan.options(Mark{Owner: "o", Attempt: 1}).ToPortCreateMap()
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(json.Marshal(body)).To(MatchJSON(`{"port": {"name": "p", "network_id": "n", "description": "[ironstack-mark:o.1]",
		"binding:host_id": "host", "binding:vnic_type": "direct", "binding:profile": {"capabilities": ["switchdev"], "trusted": true},
		"propagate_uplink_status": true, "qos_policy_id": "gold"}}`))

	plan.spec.ValueSpecs[0].Key = "binding:host_id"
	g.Expect(plan.options(Mark{}).ToPortCreateMap()).Error().To(MatchError(ContainSubstring("valueSpecs sets binding:host_id")))
}

func TestVolumeCanFollowItsMachinesZone(t *testing.T) {
	plan := Plan{name: "web", spec: v1alpha1.OpenStackInstanceSpec{AvailabilityZone: "az2", RootVolume: &v1alpha1.RootVolume{
		SizeGiB:       1,
		VolumeOptions: v1alpha1.VolumeOptions{AvailabilityZone: &v1alpha1.VolumeAvailabilityZone{From: v1alpha1.VolumeZoneFromMachine}},
	}}}
	plan.planVolumes(false)
	NewWithT(t).Expect(plan.Volumes).To(ConsistOf(VolumePlan{Name: "web-root", sizeGiB: 1, zone: "az2"}))
}
