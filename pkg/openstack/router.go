package openstack

import (
	"context"
	"slices"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/extensions/layer3/routers"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack/config"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
)

// Router is what matters of a router.
type Router struct {
	Common
	Gateway Gateway `json:"external_gateway_info"`
}

// Gateway is a router's way out. The zero value is none.
type Gateway struct {
	NetworkID string        `json:"network_id"`
	Addresses []PortAddress `json:"external_fixed_ips"`
}

// Routers is the collection of routers.
var Routers = Collection[Router]{service: config.Network, path: "routers", Noun: "router"}

// RouterID resolves a reference to a router.
func (s *Session) RouterID(ctx context.Context, param v1alpha1.RouterParam) (string, error) {
	found, err := s.findOne(ctx, neutronSearch("router", "routers", param.ID, param.Filter))
	return found.ID, err
}

func (g Gateway) options() *routers.GatewayInfo {
	info := &routers.GatewayInfo{NetworkID: g.NetworkID}
	for _, each := range g.Addresses {
		info.ExternalFixedIPs = append(info.ExternalFixedIPs, routers.ExternalFixedIP{SubnetID: each.SubnetID, IPAddress: each.Address})
	}
	return info
}

// meets reports whether a gateway has all that another asks for.
func (g Gateway) meets(wanted Gateway) bool {
	for _, want := range wanted.Addresses {
		if !slices.ContainsFunc(g.Addresses, func(has PortAddress) bool {
			return has.SubnetID == want.SubnetID && (want.Address == "" || has.Address == canonical([]string{want.Address})[0])
		}) {
			return false
		}
	}
	return g.NetworkID == wanted.NetworkID
}

// CreateRouter sends one create request.
func (s *Session) CreateRouter(ctx context.Context, name string, gateway Gateway, label OwnerDescription) (Router, error) {
	return Routers.exchange(ctx, s, "creating router "+name, func(neutron *gophercloud.ServiceClient) gophercloud.Result {
		return routers.Create(ctx, neutron,
			routers.CreateOpts{Name: name, Description: label.String(), GatewayInfo: gateway.options()}).Result
	})
}

// AdjustRouter gives a router the gateway, unless it has it.
func (s *Session) AdjustRouter(ctx context.Context, has Router, gateway Gateway) (Router, error) {
	if has.Gateway.meets(gateway) {
		return has, nil
	}
	return Routers.exchange(ctx, s, "setting the gateway of router "+has.Name, func(neutron *gophercloud.ServiceClient) gophercloud.Result {
		return routers.Update(ctx, neutron, has.ID, routers.UpdateOpts{GatewayInfo: gateway.options()}).Result
	})
}

// AttachSubnet makes a router the gateway of a subnet. Neutron refuses to do so twice.
func (s *Session) AttachSubnet(ctx context.Context, routerID, subnetID string) error {
	return s.call(ctx, config.Network, "attaching the subnet to router "+routerID, func(neutron *gophercloud.ServiceClient) error {
		return routers.AddInterface(ctx, neutron, routerID, routers.AddInterfaceOpts{SubnetID: subnetID}).Err
	})
}

// DetachSubnet undoes AttachSubnet.
func (s *Session) DetachSubnet(ctx context.Context, routerID, subnetID string) error {
	return transport.IgnoreNotFound(
		s.call(ctx, config.Network, "detaching the subnet from router "+routerID, func(neutron *gophercloud.ServiceClient) error {
			return routers.RemoveInterface(ctx, neutron, routerID, routers.RemoveInterfaceOpts{SubnetID: subnetID}).Err
		}))
}

// IsRouterInterface reports whether the port joins a subnet to its device, a router: a plain, a distributed or a redundant one.
func (p Port) IsRouterInterface() bool {
	return slices.Contains([]string{
		"network:router_interface", "network:router_interface_distributed", "network:ha_router_replicated_interface",
	}, p.DeviceOwner)
}
