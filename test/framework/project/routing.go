package project

import (
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/extensions/layer3/floatingips"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/extensions/layer3/routers"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/networks"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/subnets"
)

// PublicNetworkID returns the ID of the cloud's external network.
func (p *Project) PublicNetworkID() string {
	return list(p, networks.List(p.Member.Network, networks.ListOpts{Name: "public"}), networks.ExtractNetworks)[0].ID
}

// AddRouter makes a router between the network public and each subnet of the given networks, and returns its ID.
func (p *Project) AddRouter(name string, networkIDs ...string) string {
	options := routers.CreateOpts{Name: name, GatewayInfo: &routers.GatewayInfo{NetworkID: p.PublicNetworkID()}}
	id := p.fixture(must(routers.Create(p.ctx(), p.Member.Network, options).Extract())(p).ID)
	for _, networkID := range networkIDs {
		for _, subnet := range list(p, subnets.List(p.Member.Network, subnets.ListOpts{NetworkID: networkID}), subnets.ExtractSubnets) {
			p.fixture(must(routers.AddInterface(p.ctx(), p.Member.Network, id, routers.AddInterfaceOpts{SubnetID: subnet.ID}).Extract())(
				p).PortID)
		}
	}
	return id
}

// Routers returns the project's routers.
func (p *Project) Routers() []routers.Router {
	return list(p, routers.List(p.Admin.Network, routers.ListOpts{ProjectID: p.ID}), routers.ExtractRouters)
}

// AddFloatingIP takes an address of the network public.
func (p *Project) AddFloatingIP() floatingips.FloatingIP {
	made := must(floatingips.Create(p.ctx(), p.Member.Network, floatingips.CreateOpts{FloatingNetworkID: p.PublicNetworkID()}).Extract())(p)
	p.fixture(made.ID)
	return *made
}

// FloatingIPs returns the project's floating IPs.
func (p *Project) FloatingIPs() []floatingips.FloatingIP {
	return list(p, floatingips.List(p.Admin.Network, floatingips.ListOpts{ProjectID: p.ID}), floatingips.ExtractFloatingIPs)
}

// Associate gives a floating IP to a port or, with no port, takes it from the one that has it.
func (p *Project) Associate(id, portID string) {
	p.check(floatingips.Update(p.ctx(), p.Member.Network, id, floatingips.UpdateOpts{PortID: &portID}).Err)
}

// DeleteFloatingIP gives an address back.
func (p *Project) DeleteFloatingIP(id string) {
	p.check(floatingips.Delete(p.ctx(), p.Admin.Network, id).Err)
}

// freePublicAddresses gives back the one thing that projects compete for. It acts as the admin, because a test may have
// locked the member out.
func (p *Project) freePublicAddresses() {
	for _, each := range p.FloatingIPs() {
		p.DeleteFloatingIP(each.ID)
	}
	for _, each := range p.Routers() {
		p.check(routers.Update(p.ctx(), p.Admin.Network, each.ID, routers.UpdateOpts{GatewayInfo: &routers.GatewayInfo{}}).Err)
	}
}
