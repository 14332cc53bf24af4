package project

import (
	"slices"
	"strings"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/extensions/attributestags"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/extensions/portsbinding"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/extensions/portsecurity"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/extensions/security/groups"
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

// AddNetwork makes a network with a subnet for each range, and returns its ID.
func (p *Project) AddNetwork(name string, cidrs ...string) string {
	id := must(networks.Create(p.ctx(), p.Member.Network, networks.CreateOpts{Name: name}).Extract())(p).ID
	for _, cidr := range cidrs {
		options := subnets.CreateOpts{NetworkID: id, Name: name + " " + cidr, CIDR: cidr, IPVersion: gophercloud.IPv4, EnableDHCP: new(false)}
		if strings.Contains(cidr, ":") {
			options.IPVersion = gophercloud.IPv6
		}
		p.check(subnets.Create(p.ctx(), p.Member.Network, options).Err)
	}
	return id
}

// TagNetwork sets a network's tags.
func (p *Project) TagNetwork(id string, tags ...string) {
	p.check(attributestags.ReplaceAll(p.ctx(), p.Member.Network, "networks", id, attributestags.ReplaceAllOpts{Tags: tags}).Err)
}

// DeleteNetwork deletes a network.
func (p *Project) DeleteNetwork(id string) {
	p.check(networks.Delete(p.ctx(), p.Member.Network, id).Err)
}

// AddSecurityGroup makes an empty group, and returns its ID.
func (p *Project) AddSecurityGroup(name string) string {
	return must(groups.Create(p.ctx(), p.Member.Network, groups.CreateOpts{Name: name}).Extract())(p).ID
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
	return must(trunks.ExtractTrunks(must(trunks.List(p.Member.Network, nil).AllPages(p.ctx()))(p)))(p)
}

// Inventory names every instance, port, trunk and volume of the project, in order.
func (p *Project) Inventory() []string {
	names := []string{}
	for _, each := range p.Instances() {
		names = append(names, "instance "+each.Name)
	}
	for _, each := range p.Ports() {
		names = append(names, "port "+each.Name)
	}
	for _, each := range p.Trunks() {
		names = append(names, "trunk "+each.Name)
	}
	for _, each := range p.Volumes() {
		names = append(names, "volume "+each.Name)
	}
	slices.Sort(names)
	return names
}
