package sim

import (
	"net/http"
	"net/netip"
	"slices"
	"time"
)

// This file has what the provider ovn 8.0.0 does beyond Octavia's API.
const (
	ovn       = "ovn"
	online    = "ONLINE"
	noMonitor = "NO_MONITOR"
	// monitorPortPrefix and a subnet's ID name the port whose address all probes of that subnet come from.
	monitorPortPrefix = "ovn-lb-hm-"
)

// portMapping is an entry of a load balancer's ip_port_mappings, which all its pools share.
// A pool with a monitor sends nothing to an address that has none.
type portMapping struct {
	port     *port
	subnetID string
}

func (b *balancer) unsupported(what string) *reply {
	name := map[bool]string{true: "OVN", false: "Amphora"}[b.Provider == ovn]
	return octaviaFault(http.StatusNotImplemented,
		"Provider '%s' does not support a requested option: %s provider does not support %s", b.Provider, name, what)
}

func (m *member) subnetID() string {
	if m.SubnetID == "" {
		return m.balancer.SubnetID
	}
	return string(m.SubnetID)
}

// isProbed reports whether a load balancer is ovn's, and has a monitor on any pool.
func (c *Cloud) isProbed(b *balancer) bool {
	return b.Provider == ovn && slices.ContainsFunc(c.monitors, func(each *monitor) bool { return each.balancer == b })
}

func (c *Cloud) membersOf(p *pool) []*member {
	return where(c.members, func(each *member) bool { return each.pool == p })
}

func (c *Cloud) portOfMember(m *member) *port {
	return first(c.ports, func(p *port) bool { return slices.Contains(p.FixedIPs, fixedIP{m.subnetID(), m.Address.String()}) })
}

func (c *Cloud) monitorPort(subnetID string) *port {
	return first(c.ports, func(p *port) bool { return p.Name == monitorPortPrefix+subnetID })
}

// mapMember calls a member ONLINE before any probe, if only its address has a port.
func (c *Cloud) mapMember(m *member) {
	if !c.isProbed(m.balancer) {
		return
	}
	own := c.portOfMember(m)
	m.Operating = "ERROR"
	if own == nil {
		return
	}
	if name := monitorPortPrefix + m.subnetID(); c.monitorPort(m.subnetID()) == nil {
		made, refusal := c.addServicePort(own.ProjectID, own.NetworkID, "ovn-lb-hm:distributed", name, []fixedIP{{SubnetID: m.subnetID()}})
		if refusal != nil {
			return
		}
		made.Name = name
	}
	m.Operating, m.balancer.mappings[m.Address] = online, portMapping{own, m.subnetID()}
}

// unmapMember follows a member's removal. It takes the mapping from every pool, but leaves one whose port is gone.
func (c *Cloud) unmapMember(m *member) {
	if !c.isProbed(m.balancer) {
		return
	}
	if c.portOfMember(m) != nil {
		delete(m.balancer.mappings, m.Address)
	}
	if !slices.ContainsFunc(c.members, func(other *member) bool {
		return other.balancer == m.balancer && other.subnetID() == m.subnetID()
	}) {
		c.collectMonitorPort(m.subnetID())
	}
}

// unmapPool follows a monitor's removal. It spares the addresses that another pool has probed.
func (c *Cloud) unmapPool(p *pool) {
	if p.balancer.Provider != ovn {
		return
	}
	for _, m := range c.membersOf(p) {
		m.Operating = noMonitor
		if !slices.ContainsFunc(c.members, func(other *member) bool {
			return other.balancer == m.balancer && other.Address == m.Address && other.Operating != noMonitor
		}) {
			delete(m.balancer.mappings, m.Address)
		}
		c.collectMonitorPort(m.subnetID())
	}
}

// collectMonitorPort deletes a subnet's monitor port unless a load balancer of any project has a mapping there.
func (c *Cloud) collectMonitorPort(subnetID string) {
	for _, b := range where(c.balancers, c.isProbed) {
		for _, mapping := range b.mappings {
			if mapping.subnetID == subnetID {
				return
			}
		}
	}
	if unused := c.monitorPort(subnetID); unused != nil {
		c.removePort(unused)
	}
}

// targets returns the addresses that get a pool's new connections.
func (c *Cloud) targets(p *pool) (addresses []netip.Addr) {
	for _, m := range c.membersOf(p) {
		mapped := slices.Contains(c.ports, m.balancer.mappings[m.Address].port)
		if len(p.Listeners) > 0 && (p.MonitorID == "" || mapped && m.Operating == online) {
			addresses = append(addresses, m.Address)
		}
	}
	return addresses
}

// watchTargets makes a change, and records an outage of each pool that it has cut off from a member which the pool still has.
func (c *Cloud) watchTargets(b *balancer, change func()) {
	before := map[*pool][]netip.Addr{}
	for _, p := range where(c.pools, func(p *pool) bool { return p.balancer == b && b.Provider == ovn }) {
		before[p] = c.targets(p)
	}
	change()
	for p, had := range before {
		if len(had) > 0 && len(p.Listeners) > 0 && len(c.membersOf(p)) > 0 && len(c.targets(p)) == 0 {
			c.outages = append(c.outages, Outage{p.ProjectID, p.Name, had[0].String(), time.Now()})
		}
	}
}

// Targets returns the addresses to which a load balancer of the provider ovn passes new connections on a port.
func (c *Cloud) Targets(balancerID string, port int) (addresses []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, front := range where(c.listeners, func(l *listener) bool { return l.balancer.ID == balancerID && l.Port == port }) {
		for _, p := range where(c.pools, func(p *pool) bool { return p.ID == string(front.PoolID) }) {
			for _, address := range c.targets(p) {
				addresses = append(addresses, address.String())
			}
		}
	}
	return addresses
}

// DefaultToOVN makes ovn the provider of a project's load balancers that name none.
func (c *Cloud) DefaultToOVN(projectID string) {
	c.locked(func() { c.ovnByDefault = append(c.ovnByDefault, projectID) })
}
