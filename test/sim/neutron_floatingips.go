package sim

import (
	"net/http"
	"slices"
	"strings"
)

// A floatingIP stays DOWN, as it does where no agent carries its traffic.
type floatingIP struct {
	resource
	association
	NetworkID string `json:"floating_network_id"`
	SubnetID  string `json:"subnet_id,omitempty"`
	Address   string `json:"floating_ip_address"`
	Status    string `json:"status"`
	external  *port
}

type association struct {
	PortID   nullable `json:"port_id"`
	FixedIP  nullable `json:"fixed_ip_address"`
	RouterID nullable `json:"router_id"`
	subnetID string
}

func (c *Cloud) routeFloatingIPs() {
	routeCollection(c, collection[floatingIP]{
		path: "floatingips", kind: "FloatingIP", items: &c.floatingIPs, add: c.addFloatingIP, update: c.updateFloatingIP,
		remove: func(old *floatingIP) *reply { return c.removePort(old.external) },
	})
}

func (c *Cloud) floatingIPsOf(p *port) []*floatingIP {
	return where(c.floatingIPs, func(f *floatingIP) bool { return string(f.PortID) == p.ID })
}

func (c *Cloud) addFloatingIP(owner *caller, made *floatingIP) *reply {
	switch external := lookUp(owner, c.networks, made.NetworkID); {
	case made.Name != "":
		return neutronFault(http.StatusBadRequest, "HTTPBadRequest", "Unrecognized attribute(s) 'name'")
	case made.Address != "" && !owner.admin:
		return disallowed("create_floatingip and rule:create_floatingip:floating_ip_address")
	case external == nil:
		return notFound("Network", made.NetworkID)
	case !external.External:
		return badRequest("floatingip", "Network %s is not a valid external network", made.NetworkID)
	}
	made.assign(owner)
	wanted := made.association
	made.association = association{}
	if refusal := c.associate(owner, made, wanted); refusal != nil {
		return refusal
	}
	external, refusal := c.addServicePort("", made.NetworkID, "network:floatingip", made.ID, []fixedIP{{made.SubnetID, made.Address}})
	if refusal != nil {
		return refusal
	}
	made.external, made.Address, made.SubnetID, made.Status = external, external.FixedIPs[0].IP, "", "DOWN"
	c.floatingIPs = append(c.floatingIPs, made)
	return nil
}

// updateFloatingIP takes the address from whichever port has it.
func (c *Cloud) updateFloatingIP(r request, old *floatingIP) *reply {
	var change struct {
		Description string             `json:"description"`
		PortID      optional[nullable] `json:"port_id"`
		FixedIP     nullable           `json:"fixed_ip_address"`
	}
	if err := r.strictMember("floatingip", &change); err != nil {
		return unrecognized(err)
	}
	if !change.PortID.given && change.FixedIP == "" {
		return nil
	}
	return c.associate(r.caller, old, association{PortID: change.PortID.value, FixedIP: change.FixedIP})
}

func (c *Cloud) associate(who *caller, f *floatingIP, wanted association) *reply {
	target := lookUp(who, c.ports, string(wanted.PortID))
	switch {
	case wanted.PortID == "" && wanted.FixedIP != "":
		return badRequest("floatingip", "fixed_ip_address cannot be specified without a port_id")
	case wanted.PortID == "":
		f.association = association{}
		return nil
	case target == nil:
		return notFound("Port", string(wanted.PortID))
	}
	candidates := slices.DeleteFunc(slices.Clone(target.FixedIPs), func(fixed fixedIP) bool {
		return strings.Contains(fixed.IP, ":") || wanted.FixedIP != "" && fixed.IP != string(wanted.FixedIP)
	})
	switch {
	case len(candidates) == 0:
		return badRequest("floatingip", "Port %s does not have fixed ip %s", target.ID, wanted.FixedIP)
	case len(candidates) > 1:
		return badRequest("floatingip",
			"Port %s has multiple fixed IPv4 addresses.  Must provide a specific IPv4 address when assigning a floating IP", target.ID)
	}
	inner := c.subnet(candidates[0].SubnetID)
	way := first(c.routers, func(r *router) bool {
		return r.Gateway != nil && r.Gateway.NetworkID == f.NetworkID &&
			slices.ContainsFunc(c.portsOf(r), func(p *port) bool { return p.on(inner) })
	})
	if way == nil {
		return neutronFault(http.StatusNotFound, "ExternalGatewayForFloatingIPNotFound",
			"External network %s is not reachable from subnet %s.  Therefore, cannot associate Port %s with a Floating IP.",
			f.NetworkID, inner.ID, target.ID)
	}
	wanted.FixedIP, wanted.RouterID, wanted.subnetID = nullable(candidates[0].IP), nullable(way.ID), inner.ID
	if slices.ContainsFunc(c.floatingIPs, func(other *floatingIP) bool {
		return other != f && other.NetworkID == f.NetworkID && other.association == wanted
	}) {
		return neutronFault(http.StatusConflict, "FloatingIPPortAlreadyAssociated",
			"Cannot associate floating IP %s (%s) with port %s using fixed IP %s, "+
				"as that fixed IP already has a floating IP on external network %s.",
			f.Address, f.ID, target.ID, wanted.FixedIP, f.NetworkID)
	}
	f.association = wanted
	return nil
}
