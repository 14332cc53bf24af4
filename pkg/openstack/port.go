package openstack

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/extensions/attributestags"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/extensions/portsbinding"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/extensions/portsecurity"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/ports"
	"k8s.io/utils/ptr"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack/config"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
)

// Port is what matters of a Neutron port.
type Port struct {
	Common
	NetworkID   string        `json:"network_id"`
	Addresses   []PortAddress `json:"fixed_ips"`
	DeviceID    string        `json:"device_id"`
	DeviceOwner string        `json:"device_owner"`
	// PortSecurity is set where Neutron has that extension.
	PortSecurity *bool `json:"port_security_enabled"`
	Trunk        struct {
		ID string `json:"trunk_id"`
	} `json:"trunk_details"`
}

// PortAddress is an address in a subnet.
type PortAddress struct {
	SubnetID string `json:"subnet_id,omitempty"`
	Address  string `json:"ip_address,omitempty"`
}

// OnInstance reports whether the port's device is an instance.
func (p Port) OnInstance() bool {
	return p.DeviceID != "" && (strings.HasPrefix(p.DeviceOwner, "compute:") || strings.HasPrefix(p.DeviceOwner, "baremetal:"))
}

// PortName returns the name of a server's port.
func PortName(server string, index int, port v1alpha1.Port) string {
	if port.NameSuffix != "" {
		return childName(server, port.NameSuffix)
	}
	return childName(server, fmt.Sprint(index))
}

// childName joins a server's name and a suffix within the 255 characters that a name may have.
func childName(server, suffix string) string {
	return server[:min(len(server), max(0, 254-len(suffix)))] + "-" + suffix
}

// CreatePort sends one create request, and returns the port's ID.
func (s *Session) CreatePort(ctx context.Context, plan PortPlan, mark Mark) (string, error) {
	id, err := s.create(ctx, config.Network, "port", "port "+plan.Name, func(neutron *gophercloud.ServiceClient) gophercloud.Result {
		return ports.Create(ctx, neutron, plan.options(mark)).Result
	})
	return id, plan.explainPortSecurity(err)
}

func (p PortPlan) options(mark Mark) ports.CreateOptsBuilder {
	options := ports.CreateOpts{
		Name:                  p.Name,
		Description:           mark.describe(p.spec.Description),
		NetworkID:             p.networkID,
		AdminStateUp:          p.spec.AdminStateUp,
		MACAddress:            string(p.spec.MACAddress),
		PropagateUplinkStatus: p.spec.PropagateUplinkStatus,
	}
	if len(p.fixedIPs) > 0 {
		options.FixedIPs = p.fixedIPs
	}
	if len(p.securityGroupIDs) > 0 {
		options.SecurityGroups = &p.securityGroupIDs
	}
	for _, pair := range p.spec.AllowedAddressPairs {
		options.AllowedAddressPairs = append(options.AllowedAddressPairs,
			ports.AddressPair{IPAddress: pair.IPAddress, MACAddress: string(pair.MACAddress)})
	}
	secured := portsecurity.PortCreateOptsExt{CreateOptsBuilder: options, PortSecurityEnabled: p.portSecurity}
	bound := portsbinding.CreateOptsExt{CreateOptsBuilder: secured, HostID: p.spec.HostID, VNICType: p.spec.VNICType, Profile: p.profile()}
	return portRequest{bound, p.spec.ValueSpecs}
}

// profile is nil unless it asks for something, because most clouds let only admins send one.
func (p PortPlan) profile() map[string]any {
	wanted := ptr.Deref(p.spec.Profile, v1alpha1.BindingProfile{})
	profile := map[string]any{}
	if ptr.Deref(wanted.OVSHWOffload, false) {
		profile["capabilities"] = []string{"switchdev"}
	}
	if ptr.Deref(wanted.TrustedVF, false) {
		profile["trusted"] = true
	}
	if len(profile) == 0 {
		return nil
	}
	return profile
}

// portRequest adds the value specs. None replaces a field that the spec has set.
type portRequest struct {
	ports.CreateOptsBuilder
	valueSpecs []v1alpha1.ValueSpec
}

func (r portRequest) ToPortCreateMap() (map[string]any, error) {
	body, err := r.CreateOptsBuilder.ToPortCreateMap()
	port, _ := body["port"].(map[string]any)
	for _, extra := range r.valueSpecs {
		if _, set := port[extra.Key]; set {
			return nil, transport.Refused.Errorf("valueSpecs sets %s, which the port sets already", extra.Key)
		} else if port != nil {
			port[extra.Key] = extra.Value
		}
	}
	return body, err
}

// TagPort sets a port's tags. Neutron does not keep those of a create request.
func (s *Session) TagPort(ctx context.Context, id string, tags []string) error {
	return s.setTags(ctx, "ports", id, tags)
}

func (s *Session) setTags(ctx context.Context, collection, id string, tags []string) error {
	return s.call(ctx, config.Network, "tagging "+collection, func(neutron *gophercloud.ServiceClient) error {
		return attributestags.ReplaceAll(ctx, neutron, collection, id, attributestags.ReplaceAllOpts{Tags: tags}).Err
	})
}

// FindPorts returns the ports with an owner's mark. It looks by name, and by ID for those that were renamed.
func (s *Session) FindPorts(ctx context.Context, owner string, names, ids []string) ([]Port, error) {
	var found []Port
	seek := func(field string, values []string) error {
		// A few at a time keep the URL short.
		for some := range slices.Chunk(values, 8) {
			listed, err := list[Port](ctx, s, listing{service: config.Network, path: "ports", key: "ports", query: url.Values{field: some}})
			if err != nil {
				return err
			}
			found = append(found, listed...)
		}
		return nil
	}
	if err := seek("name", slices.Compact(slices.Sorted(slices.Values(names)))); err != nil {
		return nil, err
	}
	missing := slices.DeleteFunc(slices.Clone(ids), func(id string) bool {
		return slices.ContainsFunc(found, func(p Port) bool { return p.ID == id })
	})
	if err := seek("id", missing); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(found, func(p Port) bool { return p.Mark().Owner != owner }), nil
}

// DeletePort deletes a port, and first its trunk if that has the same owner. A trunk's subports stay.
func (s *Session) DeletePort(ctx context.Context, port Port) error {
	if port.Trunk.ID != "" {
		if err := s.deleteTrunkOf(ctx, port); err != nil {
			return err
		}
	}
	return transport.IgnoreNotFound(s.call(ctx, config.Network, "deleting port "+port.Name, func(neutron *gophercloud.ServiceClient) error {
		return ports.Delete(ctx, neutron, port.ID).Err
	}))
}

// Security groups apply only to a port with port security. A Neutron without that extension reports no setting, and filters every port.

// LacksPortSecurity reports whether a network's ports have no port security unless they ask for it.
func (r Resource) LacksPortSecurity() bool { return !ptr.Deref(r.PortSecurity, true) }

// groupsOf returns the security groups that a spec gives one of its ports.
func groupsOf(port v1alpha1.Port, serverGroups []v1alpha1.SecurityGroupParam) []v1alpha1.SecurityGroupParam {
	if len(port.SecurityGroups) > 0 || !ptr.Deref(port.EnablePortSecurity, true) {
		return port.SecurityGroups
	}
	return serverGroups
}

// portSecurityToSend returns the setting for a port's create request, or nil to leave it to the network.
func (s *Session) portSecurityToSend(stated *bool, hasGroups bool, on Resource) *bool {
	switch {
	case stated == nil && hasGroups && on.LacksPortSecurity():
		return new(true)
	case ptr.Equal(stated, on.PortSecurity) && s.IsForeign(on):
		// Only the network's owner may send the setting, even one that changes nothing.
		return nil
	}
	return stated
}

// turnsOnPortSecurity reports whether the port gets port security only because its groups need it.
func (p PortPlan) turnsOnPortSecurity() bool {
	return p.spec.EnablePortSecurity == nil && p.portSecurity != nil
}

// explainPortSecurity says why a request has a setting that the spec lacks.
func (p PortPlan) explainPortSecurity(err error) error {
	if transport.KindOf(err) != transport.Refused || !p.turnsOnPortSecurity() {
		return err
	}
	return fmt.Errorf("%w; the port's security groups need port security, which network %s has off: "+
		"ask its owner to turn that on, or set enablePortSecurity to false for a port with no firewall", err, p.networkID)
}

// HasSecurityGroups reports whether a spec gives any port security groups.
func HasSecurityGroups(spec v1alpha1.OpenStackInstanceSpec) bool {
	return slices.ContainsFunc(spec.Ports, func(port v1alpha1.Port) bool { return len(groupsOf(port, spec.SecurityGroups)) > 0 })
}

// UnfilteredPorts returns those of the given ports that a server's spec gives security groups, and that have port security off.
func UnfilteredPorts(server *v1alpha1.OpenStackServer, ports []Port) (unfiltered []Port) {
	for _, port := range ports {
		if ptr.Deref(port.PortSecurity, true) || port.Mark().Owner != server.Annotations[v1alpha1.MarkAnnotation] {
			continue
		}
		for i, spec := range server.Spec.Ports {
			if port.Name == PortName(server.Name, i, spec) && len(groupsOf(spec, server.Spec.SecurityGroups)) > 0 {
				unfiltered = append(unfiltered, port)
			}
		}
	}
	return unfiltered
}

// CheckManagedGroups returns an error of the kind Refused if a cluster's managed security groups cannot apply on its network.
// A network that the cluster has yet to make has no ID.
func (s *Session) CheckManagedGroups(ctx context.Context, spec *v1alpha1.OpenStackClusterSpec, on Resource) error {
	switch {
	case spec.ManagedSecurityGroups == nil:
		return nil
	case spec.DisablesPortSecurity():
		return transport.Refused.Errorf("no group applies while managedNetwork.enablePortSecurity is false")
	case !on.LacksPortSecurity():
		return nil
	}
	err := s.CheckPortPermission(ctx, on.ID, PortSecurity)
	if transport.KindOf(err) == transport.Refused {
		return fmt.Errorf("no group applies, because the network has port security off, and %w", err)
	}
	return err
}
