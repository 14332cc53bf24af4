package openstack

import (
	"cmp"
	"context"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/extensions/mtu"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/extensions/portsecurity"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/networks"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/ports"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/subnets"
	"k8s.io/utils/ptr"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack/config"
)

// Network is what matters of a network that a cluster has made.
type Network struct {
	Common
	MTU          int32 `json:"mtu"`
	PortSecurity *bool `json:"port_security_enabled"`
}

// Subnet is what matters of a subnet.
type Subnet struct {
	Common
	NetworkID       string                   `json:"network_id"`
	CIDR            netip.Prefix             `json:"cidr"`
	DNSNameservers  []string                 `json:"dns_nameservers"`
	AllocationPools []subnets.AllocationPool `json:"allocation_pools"`
	IPv6AddressMode string                   `json:"ipv6_address_mode"`
}

// The collections of a network's parts.
var (
	Networks = Collection[Network]{service: config.Network, path: "networks", Noun: "network"}
	Subnets  = Collection[Subnet]{service: config.Network, path: "subnets", Noun: "subnet"}
	Ports    = Collection[Port]{service: config.Network, path: "ports", Noun: "port"}
)

// CreateNetwork sends one create request.
func (s *Session) CreateNetwork(ctx context.Context, name string, spec v1alpha1.ManagedNetwork, label OwnerDescription) (Network, error) {
	options := mtu.CreateOptsExt{MTU: int(spec.MTU), CreateOptsBuilder: portsecurity.NetworkCreateOptsExt{
		PortSecurityEnabled: spec.EnablePortSecurity, CreateOptsBuilder: networks.CreateOpts{Name: name, Description: label.String()},
	}}
	return Networks.exchange(ctx, s, "creating network "+name, func(neutron *gophercloud.ServiceClient) gophercloud.Result {
		return networks.Create(ctx, neutron, options).Result
	})
}

// AdjustNetwork changes those settings of a network that the spec states otherwise.
func (s *Session) AdjustNetwork(ctx context.Context, has Network, spec v1alpha1.ManagedNetwork) (Network, error) {
	secured, sized := portsecurity.NetworkUpdateOptsExt{UpdateOptsBuilder: networks.UpdateOpts{}}, mtu.UpdateOptsExt{}
	if spec.EnablePortSecurity != nil && !ptr.Equal(spec.EnablePortSecurity, has.PortSecurity) {
		secured.PortSecurityEnabled = spec.EnablePortSecurity
	}
	if spec.MTU != has.MTU {
		sized.MTU = int(spec.MTU)
	}
	sized.UpdateOptsBuilder = secured
	if sized.MTU == 0 && secured.PortSecurityEnabled == nil {
		return has, nil
	}
	return Networks.exchange(ctx, s, "changing network "+has.Name, func(neutron *gophercloud.ServiceClient) gophercloud.Result {
		return networks.Update(ctx, neutron, has.ID, sized).Result
	})
}

// IPv6Mode returns how a subnet is to assign addresses. It is empty for IPv4.
func IPv6Mode(spec v1alpha1.ManagedSubnet) string {
	if !strings.Contains(string(spec.CIDR), ":") {
		return ""
	}
	return cmp.Or(spec.IPv6AddressMode, "dhcpv6-stateful")
}

// HasNameServers reports whether any of a network's subnets names one. Otherwise the machines have only what the cloud may supply.
func HasNameServers(specs []v1alpha1.ManagedSubnet) bool {
	return slices.ContainsFunc(specs, func(spec v1alpha1.ManagedSubnet) bool { return len(spec.DNSNameservers) > 0 })
}

// CreateSubnet sends one create request.
func (s *Session) CreateSubnet(
	ctx context.Context, name, networkID string, spec v1alpha1.ManagedSubnet, label OwnerDescription,
) (Subnet, error) {
	options := subnets.CreateOpts{
		Name: name, Description: label.String(), NetworkID: networkID, CIDR: string(spec.CIDR), IPVersion: gophercloud.IPv4,
		DNSNameservers: canonical(asStrings(spec.DNSNameservers)), AllocationPools: poolsOf(spec),
	}
	if mode := IPv6Mode(spec); mode != "" {
		options.IPVersion, options.IPv6AddressMode, options.IPv6RAMode = gophercloud.IPv6, mode, mode
	}
	return Subnets.exchange(ctx, s, "creating subnet "+string(spec.CIDR), func(neutron *gophercloud.ServiceClient) gophercloud.Result {
		return subnets.Create(ctx, neutron, options).Result
	})
}

// AdjustSubnet gives a subnet the name servers of its spec, and the pools if the spec has any.
func (s *Session) AdjustSubnet(ctx context.Context, has Subnet, spec v1alpha1.ManagedSubnet) error {
	var options subnets.UpdateOpts
	if servers := canonical(asStrings(spec.DNSNameservers)); !slices.Equal(servers, canonical(has.DNSNameservers)) {
		options.DNSNameservers = &servers
	}
	if pools := poolsOf(spec); !sameItems(pools, has.AllocationPools) {
		options.AllocationPools = pools
	}
	if options.DNSNameservers == nil && options.AllocationPools == nil {
		return nil
	}
	return s.call(ctx, config.Network, "changing subnet "+string(spec.CIDR), func(neutron *gophercloud.ServiceClient) error {
		return subnets.Update(ctx, neutron, has.ID, options).Err
	})
}

func poolsOf(spec v1alpha1.ManagedSubnet) (pools []subnets.AllocationPool) {
	for _, pool := range spec.AllocationPools {
		ends := canonical([]string{string(pool.Start), string(pool.End)})
		pools = append(pools, subnets.AllocationPool{Start: ends[0], End: ends[1]})
	}
	return pools
}

// canonical writes addresses as Neutron does. It is never nil, because an empty list is how a request clears one.
func canonical(addresses []string) []string {
	written := append([]string{}, addresses...)
	for i, text := range written {
		if address, err := netip.ParseAddr(text); err == nil {
			written[i] = address.String()
		}
	}
	return written
}

func sameItems[T comparable](a, b []T) bool {
	lacks := func(items []T) func(T) bool { return func(item T) bool { return !slices.Contains(items, item) } }
	return !slices.ContainsFunc(a, lacks(b)) && !slices.ContainsFunc(b, lacks(a))
}

// SubnetsOf returns all subnets of a network, oldest first.
func (s *Session) SubnetsOf(ctx context.Context, networkID string) ([]Subnet, error) {
	found, err := Subnets.list(ctx, s, url.Values{"network_id": {networkID}})
	slices.SortFunc(found, func(a, b Subnet) int { return cmp.Or(cmp.Compare(a.Created, b.Created), cmp.Compare(a.ID, b.ID)) })
	return found, err
}

// PortsOn returns the ports of a network.
func (s *Session) PortsOn(ctx context.Context, networkID string) ([]Port, error) {
	return Ports.list(ctx, s, url.Values{"network_id": {networkID}})
}

// PortsOf returns the ports of an instance or a router.
func (s *Session) PortsOf(ctx context.Context, deviceID string) ([]Port, error) {
	if deviceID == "" {
		return nil, nil
	}
	return Ports.list(ctx, s, url.Values{"device_id": {deviceID}})
}

// ReserveAddress sends one request for a port that only keeps an address from others. Without an address Neutron chooses.
func (s *Session) ReserveAddress(
	ctx context.Context, name, networkID string, at PortAddress, groupIDs []string, label OwnerDescription,
) (Port, error) {
	// The port stays enabled: OVN passes a floating IP's traffic to a virtual port only then.
	options := ports.CreateOpts{Name: name, Description: label.String(), NetworkID: networkID, FixedIPs: []PortAddress{at}}
	if len(groupIDs) > 0 {
		options.SecurityGroups = &groupIDs
	}
	return Ports.exchange(ctx, s, "reserving the endpoint's address", func(neutron *gophercloud.ServiceClient) gophercloud.Result {
		return ports.Create(ctx, neutron, options).Result
	})
}

// IsNeutronsOwn reports whether Neutron has made the port for itself, as for DHCP or a router.
func (p Port) IsNeutronsOwn() bool { return strings.HasPrefix(p.DeviceOwner, "network:") }

// IsMonitorPort reports whether Octavia's provider ovn has made the port, to probe the members in a subnet from its address.
func (p Port) IsMonitorPort() bool { return p.DeviceOwner == "ovn-lb-hm:distributed" }

// MonitorPorts returns those of a subnet, as far as the project can see them.
func (s *Session) MonitorPorts(ctx context.Context, subnetID string) ([]Port, error) {
	found, err := s.PortsOf(ctx, "ovn-lb-hm-"+subnetID)
	return slices.DeleteFunc(found, func(each Port) bool { return !each.IsMonitorPort() || each.AddressIn(subnetID) == "" }), err
}

// AddressIn returns the port's address in a subnet, or none.
func (p Port) AddressIn(subnetID string) string {
	for _, each := range p.Addresses {
		if each.SubnetID == subnetID {
			return each.Address
		}
	}
	return ""
}
