package project

import (
	"slices"
	"strings"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/extensions/attributestags"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/extensions/mtu"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/extensions/portsbinding"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/extensions/portsecurity"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/extensions/rbacpolicies"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/extensions/security/groups"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/extensions/security/rules"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/extensions/trunks"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/networks"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/ports"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/subnets"
)

// Port is a port with the extensions that a spec can set.
type Port struct {
	ports.Port
	portsbinding.PortsBindingExt
	portsecurity.PortSecurityExt
}

// Network is a network with the extensions that a spec can set.
type Network struct {
	networks.Network
	mtu.NetworkMTUExt
	portsecurity.PortSecurityExt
}

// AddNetwork makes a network with a subnet for each range, and returns its ID.
func (p *Project) AddNetwork(name string, cidrs ...string) string {
	id := p.fixture(must(networks.Create(p.ctx(), p.Member.Network, networks.CreateOpts{Name: name}).Extract())(p).ID)
	for _, cidr := range cidrs {
		p.AddSubnet(id, name+" "+cidr, cidr)
	}
	return id
}

// AddForeignNetwork has the admin make a network with one subnet, and share it with this project alone. It returns its ID.
func (p *Project) AddForeignNetwork(name, cidr string) string {
	id := must(networks.Create(p.ctx(), p.Admin.Network, networks.CreateOpts{Name: name}).Extract())(p).ID
	p.check(subnets.Create(p.ctx(), p.Admin.Network,
		subnets.CreateOpts{NetworkID: id, CIDR: cidr, IPVersion: gophercloud.IPv4, EnableDHCP: new(false)}).Err)
	p.check(rbacpolicies.Create(p.ctx(), p.Admin.Network, rbacpolicies.CreateOpts{
		Action: rbacpolicies.ActionAccessShared, ObjectType: "network", ObjectID: id, TargetTenant: p.ID,
	}).Err)
	return p.fixture(id)
}

// AddSubnet makes a subnet with no DHCP, and returns its ID.
func (p *Project) AddSubnet(networkID, name, cidr string) string {
	options := subnets.CreateOpts{NetworkID: networkID, Name: name, CIDR: cidr, IPVersion: gophercloud.IPv4, EnableDHCP: new(false)}
	if strings.Contains(cidr, ":") {
		options.IPVersion = gophercloud.IPv6
	}
	return p.fixture(must(subnets.Create(p.ctx(), p.Member.Network, options).Extract())(p).ID)
}

// Networks returns the project's own networks.
func (p *Project) Networks() (all []Network) {
	p.check(networks.ExtractNetworksInto(
		must(networks.List(p.Member.Network, networks.ListOpts{ProjectID: p.ID}).AllPages(p.ctx()))(p), &all))
	return all
}

// Subnets returns the project's own subnets.
func (p *Project) Subnets() []subnets.Subnet {
	return list(p, subnets.List(p.Member.Network, subnets.ListOpts{ProjectID: p.ID}), subnets.ExtractSubnets)
}

// TagNetwork sets a network's tags.
func (p *Project) TagNetwork(id string, tags ...string) {
	p.check(attributestags.ReplaceAll(p.ctx(), p.Member.Network, "networks", id, attributestags.ReplaceAllOpts{Tags: tags}).Err)
}

// DeleteNetwork deletes a network.
func (p *Project) DeleteNetwork(id string) {
	p.check(networks.Delete(p.ctx(), p.Member.Network, id).Err)
}

// AddSecurityGroup makes a group with only the default rules, and returns its ID.
func (p *Project) AddSecurityGroup(name string) string {
	return p.fixture(must(groups.Create(p.ctx(), p.Member.Network, groups.CreateOpts{Name: name}).Extract())(p).ID)
}

// SecurityGroups returns the project's groups with their rules, but for the default one.
func (p *Project) SecurityGroups() []groups.SecGroup {
	all := list(p, groups.List(p.Member.Network, groups.ListOpts{ProjectID: p.ID}), groups.ExtractGroups)
	return slices.DeleteFunc(all, func(each groups.SecGroup) bool { return each.Name == "default" })
}

// AddRule lets everyone reach a TCP port of a group, and returns the rule's ID.
func (p *Project) AddRule(groupID string, port int) string {
	return must(rules.Create(p.ctx(), p.Member.Network, rules.CreateOpts{
		SecGroupID: groupID, Direction: rules.DirIngress, EtherType: rules.EtherType4, Protocol: rules.ProtocolTCP,
		PortRangeMin: port, PortRangeMax: port,
	}).Extract())(p).ID
}

// Ports returns the project's ports, by name.
func (p *Project) Ports() (all []Port) {
	p.check(ports.ExtractPortsInto(must(ports.List(p.Member.Network, ports.ListOpts{ProjectID: p.ID}).AllPages(p.ctx()))(p), &all))
	slices.SortFunc(all, func(a, b Port) int { return strings.Compare(a.Name, b.Name) })
	return all
}

// AddPort makes a port on the network private, and returns its ID.
func (p *Project) AddPort(name string) string {
	return must(ports.Create(p.ctx(), p.Member.Network, ports.CreateOpts{Name: name, NetworkID: p.NetworkID}).Extract())(p).ID
}

// RenamePort gives a port another name.
func (p *Project) RenamePort(id, name string) {
	p.check(ports.Update(p.ctx(), p.Member.Network, id, ports.UpdateOpts{Name: &name}).Err)
}

// DeletePort deletes a port.
func (p *Project) DeletePort(id string) { p.check(ports.Delete(p.ctx(), p.Member.Network, id).Err) }

// Trunks returns the project's trunks.
func (p *Project) Trunks() []trunks.Trunk {
	return list(p, trunks.List(p.Member.Network, trunks.ListOpts{ProjectID: p.ID}), trunks.ExtractTrunks)
}
