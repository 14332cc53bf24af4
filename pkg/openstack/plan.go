package openstack

import (
	"context"
	"fmt"
	"net/netip"
	"slices"

	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/ports"
	"k8s.io/utils/ptr"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
)

// Plan is a spec whose references are all resolved, so that nothing is made for an instance that cannot be.
type Plan struct {
	Ports   []PortPlan
	Volumes []VolumePlan

	name                   string
	spec                   v1alpha1.OpenStackInstanceSpec
	flavor                 Resource
	imageID, serverGroupID string
}

// PortPlan is a port to make.
type PortPlan struct {
	Name  string
	Tags  []string
	Trunk bool

	spec             v1alpha1.Port
	networkID        string
	fixedIPs         []ports.IP
	securityGroupIDs []string
	// portSecurity is nil where the network's default will do.
	portSecurity *bool
}

// SetAddress fills in one of the port's fixedIPs, whose address comes from a pool.
func (p *PortPlan) SetAddress(index int, address netip.Addr) {
	p.fixedIPs[index].IPAddress = address.String()
}

// VolumePlan is a volume to make.
type VolumePlan struct {
	Name string

	sizeGiB                   int32
	imageID, volumeType, zone string
	// zoneIsForced says that the zone is the server's only because Nova takes no other.
	zoneIsForced bool
}

// Plan resolves the spec of the named server. An error starts with the field that caused it.
func (s *Session) Plan(ctx context.Context, name string, spec v1alpha1.OpenStackInstanceSpec) (*Plan, error) {
	plan := &Plan{name: name, spec: spec}
	var err error
	plan.flavor, err = s.flavor(ctx, spec)
	if err != nil {
		return nil, fmt.Errorf("flavor: %w", err)
	}
	plan.imageID, err = s.imageID(ctx, *spec.Image)
	if err != nil {
		return nil, fmt.Errorf("image: %w", err)
	}
	if spec.ServerGroup != nil {
		plan.serverGroupID, err = s.serverGroupID(ctx, *spec.ServerGroup)
		if err != nil {
			return nil, fmt.Errorf("serverGroup: %w", err)
		}
	}
	for i, port := range spec.Ports {
		planned := PortPlan{
			Name:  PortName(name, i, port),
			Tags:  slices.Compact(slices.Sorted(slices.Values(append(asStrings(spec.Tags), asStrings(port.Tags)...)))),
			Trunk: ptr.Deref(port.Trunk, ptr.Deref(spec.Trunk, false)),
			spec:  port,
		}
		if slices.ContainsFunc(plan.Ports, func(other PortPlan) bool { return other.Name == planned.Name }) {
			return nil, fmt.Errorf("ports[%d].nameSuffix: %w",
				i, transport.Ambiguous.Errorf("another port is named %s", planned.Name))
		}
		if err := s.resolvePort(ctx, &planned, spec.SecurityGroups); err != nil {
			return nil, fmt.Errorf("ports[%d].%w", i, err)
		}
		plan.Ports = append(plan.Ports, planned)
	}
	plan.planVolumes(s.refusesCrossZone())
	return plan, nil
}

func (s *Session) resolvePort(ctx context.Context, port *PortPlan, serverGroups []v1alpha1.SecurityGroupParam) (err error) {
	var on Resource
	if port.spec.Network != nil {
		on, err = s.Network(ctx, *port.spec.Network)
		if err != nil {
			return fmt.Errorf("network: %w", err)
		}
	}
	for i, fixed := range port.spec.FixedIPs {
		address := ports.IP{IPAddress: string(fixed.IPAddress)}
		if fixed.Subnet != nil {
			subnet, err := s.SubnetOn(ctx, *fixed.Subnet, &on)
			if err != nil {
				return fmt.Errorf("fixedIPs[%d].subnet: %w", i, err)
			}
			address.SubnetID = subnet.ID
		}
		port.fixedIPs = append(port.fixedIPs, address)
	}
	port.networkID = on.ID

	groups := groupsOf(port.spec, serverGroups)
	port.portSecurity = s.portSecurityToSend(port.spec.EnablePortSecurity, len(groups) > 0, on)
	port.securityGroupIDs, err = s.securityGroupIDs(ctx, groups)
	if err != nil {
		return fmt.Errorf("securityGroups: %w", err)
	}
	return nil
}

// NetworkOf returns the ID of the network that a port of a spec is on.
func (s *Session) NetworkOf(ctx context.Context, port v1alpha1.Port) (string, error) {
	planned := PortPlan{spec: v1alpha1.Port{Network: port.Network, FixedIPs: port.FixedIPs}}
	err := s.resolvePort(ctx, &planned, nil)
	return planned.networkID, err
}

func (p *Plan) planVolumes(sameZoneOnly bool) {
	add := func(suffix string, size int32, imageID string, options v1alpha1.VolumeOptions) {
		volume := VolumePlan{Name: childName(p.name, suffix), sizeGiB: size, imageID: imageID, volumeType: options.Type}
		volume.zone = volumeZone(options, p.spec.AvailabilityZone)
		if options.AvailabilityZone == nil && sameZoneOnly {
			volume.zone = zoneName(p.spec.AvailabilityZone)
			volume.zoneIsForced = volume.zone != ""
		}
		p.Volumes = append(p.Volumes, volume)
	}
	if root := p.spec.RootVolume; root != nil {
		add("root", root.SizeGiB, p.imageID, root.VolumeOptions)
	}
	for _, disk := range p.spec.AdditionalBlockDevices {
		if disk.Storage.Type == v1alpha1.BlockDeviceVolume {
			add(disk.Name, disk.SizeGiB, "", ptr.Deref(disk.Storage.Volume, v1alpha1.VolumeOptions{}))
		}
	}
}

// HasVolumes reports whether a spec needs Cinder, which not every cloud has.
func HasVolumes(spec v1alpha1.OpenStackInstanceSpec) bool {
	return spec.RootVolume != nil || slices.ContainsFunc(spec.AdditionalBlockDevices, func(disk v1alpha1.AdditionalBlockDevice) bool {
		return disk.Storage.Type == v1alpha1.BlockDeviceVolume
	})
}
