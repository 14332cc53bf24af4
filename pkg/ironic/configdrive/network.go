package configdrive

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// NetworkData is network_data.json.
type NetworkData struct {
	Links    []Link    `json:"links"`
	Networks []Network `json:"networks"`
	Services []Service `json:"services"`
}

// Network is one address of a link.
type Network struct {
	ID        string                 `json:"id"`
	NetworkID string                 `json:"network_id"`
	Type      string                 `json:"type"`
	Link      v1alpha1.InterfaceName `json:"link"`
	Address   netip.Addr             `json:"ip_address,omitzero"`
	Netmask   netip.Addr             `json:"netmask,omitzero"`
	Routes    []Route                `json:"routes,omitempty"`
}

// Route sends a network through a gateway.
type Route struct {
	Network netip.Addr `json:"network"`
	Netmask netip.Addr `json:"netmask"`
	Gateway netip.Addr `json:"gateway"`
}

// Service is a name server.
type Service struct {
	Type    string             `json:"type"`
	Address v1alpha1.IPAddress `json:"address"`
}

var automaticTypes = map[v1alpha1.AddressMethod]string{
	v1alpha1.AddressDHCPv4: "ipv4_dhcp",
	v1alpha1.AddressDHCPv6: "ipv6_dhcp",
	v1alpha1.AddressSLAAC:  "ipv6_slaac",
}

// Addresses lists the static and the leased addresses, in the order of the networks.
func Addresses(network *v1alpha1.NetworkData, leases map[int]Lease) []netip.Addr {
	if network == nil {
		return nil
	}
	var addresses []netip.Addr
	for i, spec := range network.Networks {
		if address, err := addressOf(spec, leases[i]); err == nil {
			addresses = append(addresses, address.Addr())
		}
	}
	return addresses
}

func addressOf(spec v1alpha1.LinkNetwork, lease Lease) (netip.Prefix, error) {
	if spec.FromPool == nil {
		return netip.ParsePrefix(string(spec.Address))
	}
	if !lease.Address.IsValid() {
		return netip.Prefix{}, fmt.Errorf("the pool %s has given no address", spec.FromPool.Name)
	}
	return lease.Address, nil
}

func networkData(in Input) (*NetworkData, error) {
	links, err := buildLinks(in.Network.Links, in.Host)
	if err != nil {
		return nil, err
	}
	data := &NetworkData{Links: links, Services: []Service{}}
	for i, spec := range withPoolGateways(in.Network.Networks, in.Leases) {
		network, err := buildNetwork("network"+strconv.Itoa(i), spec, in.Leases[i])
		if err == nil && !slices.ContainsFunc(links, func(link Link) bool { return link.ID == network.Link }) {
			err = fmt.Errorf("there is no link %q", network.Link)
		}
		if err != nil {
			return nil, fmt.Errorf("networkData.networks[%d]: %w", i, err)
		}
		data.Networks = append(data.Networks, network)
	}
	for _, server := range in.Network.DNS {
		data.Services = append(data.Services, Service{Type: "dns", Address: server})
	}
	return data, nil
}

// withPoolGateways gives a family that has no gateway that of its first pool with one. Taking every pool's would make
// default routes that compete.
func withPoolGateways(networks []v1alpha1.LinkNetwork, leases map[int]Lease) []v1alpha1.LinkNetwork {
	routed := map[int]bool{} // by the length of the family's addresses
	for _, network := range networks {
		if gateway, err := netip.ParseAddr(string(network.Gateway)); err == nil {
			routed[gateway.BitLen()] = true
		}
	}
	networks = slices.Clone(networks)
	for i := range networks {
		if gateway := leases[i].Gateway; gateway.IsValid() && networks[i].Gateway == "" && !routed[gateway.BitLen()] {
			networks[i].Gateway = v1alpha1.IPAddress(gateway.String())
			routed[gateway.BitLen()] = true
		}
	}
	return networks
}

func buildNetwork(id string, spec v1alpha1.LinkNetwork, lease Lease) (Network, error) {
	network := Network{ID: id, NetworkID: id, Link: spec.Link}
	if spec.Automatic != "" {
		network.Type = automaticTypes[spec.Automatic]
		return network, nil
	}
	address, err := addressOf(spec, lease)
	if err != nil {
		return Network{}, err
	}
	network.Address, network.Netmask = address.Addr(), netmask(address)
	everywhere := v1alpha1.CIDR("0.0.0.0/0")
	network.Type = "ipv4"
	if address.Addr().Is6() {
		network.Type, everywhere = "ipv6", "::/0"
	}
	routes := spec.Routes
	if spec.Gateway != "" {
		routes = append([]v1alpha1.Route{{To: everywhere, Via: spec.Gateway}}, routes...)
	}
	for _, route := range routes {
		to, toErr := netip.ParsePrefix(string(route.To))
		via, viaErr := netip.ParseAddr(string(route.Via))
		if err := errors.Join(toErr, viaErr); err != nil {
			return Network{}, err
		}
		if via.BitLen() != address.Addr().BitLen() {
			return Network{}, fmt.Errorf("the router %s is not of the family of the address %s", via, address)
		}
		network.Routes = append(network.Routes, Route{Network: to.Masked().Addr(), Netmask: netmask(to), Gateway: via})
	}
	return network, nil
}

func netmask(prefix netip.Prefix) netip.Addr {
	mask, _ := netip.AddrFromSlice(net.CIDRMask(prefix.Bits(), prefix.Addr().BitLen()))
	return mask
}
