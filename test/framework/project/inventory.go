package project

import (
	"slices"
	"strings"
)

func (p *Project) fixture(id string) string {
	p.fixtures.Store(id, true)
	return id
}

// Inventory names all that the project holds, in order, as "kind name". It leaves out what a test sets the stage with:
// the default security group, and what AddNetwork, AddRouter, AddFloatingIP, AddSecurityGroup and AddServerGroup made.
// A port of a router or a load balancer goes by its owner, and a floating IP by its address.
func (p *Project) Inventory() []string {
	names := []string{}
	add := func(kind, id, name string) {
		if _, staged := p.fixtures.Load(id); !staged {
			names = append(names, kind+" "+name)
		}
	}
	for _, each := range p.Instances() {
		add("instance", each.ID, each.Name)
	}
	for _, each := range p.Ports() {
		if strings.HasPrefix(each.DeviceOwner, "network:") || each.DeviceOwner == "Octavia" {
			each.Name = each.DeviceOwner
		}
		add("port", each.ID, each.Name)
	}
	for _, each := range p.Trunks() {
		add("trunk", each.ID, each.Name)
	}
	for _, each := range p.Volumes() {
		add("volume", each.ID, each.Name)
	}
	for _, each := range p.ServerGroups() {
		add("server group", each.ID, each.Name)
	}
	for _, each := range p.Networks() {
		add("network", each.ID, each.Name)
	}
	for _, each := range p.Subnets() {
		add("subnet", each.ID, each.Name)
	}
	for _, each := range p.SecurityGroups() {
		add("security group", each.ID, each.Name)
	}
	for _, each := range p.Routers() {
		add("router", each.ID, each.Name)
	}
	for _, each := range p.FloatingIPs() {
		add("floating IP", each.ID, each.FloatingIP)
	}
	for _, each := range p.Balancers() {
		add("load balancer", each.ID, each.Name)
	}
	slices.Sort(names)
	return names
}
