package sim

import (
	"cmp"
	"net/http"
	"slices"
)

const (
	interfaceOwner = "network:router_interface"
	gatewayOwner   = "network:router_gateway"
)

type router struct {
	resource
	Up      *bool      `json:"admin_state_up"`
	Status  string     `json:"status"`
	Gateway *gateway   `json:"external_gateway_info"`
	Routes  []struct{} `json:"routes"`
}

type gateway struct {
	NetworkID string    `json:"network_id"`
	SNAT      *bool     `json:"enable_snat"`
	FixedIPs  []fixedIP `json:"external_fixed_ips"`
	port      *port
}

// routerInterface is the request, and the answer, of adding or removing one.
type routerInterface struct {
	RouterID string `json:"id"`
	SubnetID string `json:"subnet_id"`
	PortID   string `json:"port_id"`
}

func (c *Cloud) routeRouters() {
	routers := collection[router]{
		path: "routers", kind: "Router", items: &c.routers, add: c.addRouter, update: c.updateRouter, remove: c.removeRouter,
	}
	routeCollection(c, routers)
	for verb, act := range map[string]func(*caller, *router, *routerInterface) *reply{"add": c.addInterface, "remove": c.removeInterface} {
		c.route("PUT /network/v2.0/routers/{id}/"+verb+"_router_interface", withResource(routers, func(r request, found *router) reply {
			named := &routerInterface{RouterID: found.ID}
			if !r.decode(named) || named.SubnetID == "" && named.PortID == "" {
				return *badRequest("router", "Either subnet_id or port_id must be specified")
			}
			return *cmp.Or(act(r.caller, found, named), &reply{status: http.StatusOK, body: named})
		}))
	}
}

func (c *Cloud) addRouter(owner *caller, made *router) *reply {
	made.assign(owner)
	wanted := made.Gateway
	made.Up, made.Status, made.Gateway, made.Routes = orTrue(made.Up), "ACTIVE", nil, []struct{}{}
	if refusal := c.setGateway(owner, made, wanted); refusal != nil {
		return refusal
	}
	c.routers = append(c.routers, made)
	return nil
}

func (c *Cloud) updateRouter(r request, old *router) *reply {
	var change struct {
		labels
		Gateway optional[*gateway] `json:"external_gateway_info"`
	}
	if err := r.strictMember("router", &change); err != nil {
		return unrecognized(err)
	}
	if !change.Gateway.given {
		return nil
	}
	return c.setGateway(r.caller, old, change.Gateway.value)
}

// setGateway takes the gateway away if no network is wanted.
func (c *Cloud) setGateway(who *caller, r *router, wanted *gateway) *reply {
	wanted, current := cmp.Or(wanted, &gateway{}), cmp.Or(r.Gateway, &gateway{})
	switch external := lookUp(who, c.networks, wanted.NetworkID); {
	case !who.admin && (wanted.FixedIPs != nil || wanted.SNAT != nil):
		return disallowed("create_router:external_gateway_info:external_fixed_ips")
	case wanted.NetworkID != "" && external == nil:
		return notFound("Network", wanted.NetworkID)
	case external != nil && !external.External:
		return badRequest("router", "Network %s is not an external network", external.ID)
	case wanted.NetworkID == current.NetworkID && wanted.FixedIPs == nil:
		return nil
	case wanted.NetworkID != current.NetworkID &&
		slices.ContainsFunc(c.floatingIPs, func(f *floatingIP) bool { return string(f.RouterID) == r.ID }):
		return neutronFault(http.StatusConflict, "RouterExternalGatewayInUseByFloatingIp",
			"Gateway cannot be updated for router %s, since a gateway to external network %s is required by one or more floating IPs.",
			r.ID, current.NetworkID)
	}
	r.Gateway = nil
	if current.port != nil {
		c.removePort(current.port)
	}
	if wanted.NetworkID == "" {
		return nil
	}
	refusal := c.plugGateway(r, wanted)
	if refusal != nil && current.port != nil {
		c.plugGateway(r, current)
	}
	return refusal
}

// plugGateway makes a port that belongs to no project.
func (c *Cloud) plugGateway(r *router, g *gateway) *reply {
	made, refusal := c.addServicePort("", g.NetworkID, gatewayOwner, r.ID, g.FixedIPs)
	if refusal == nil {
		r.Gateway = &gateway{NetworkID: g.NetworkID, SNAT: orTrue(g.SNAT), FixedIPs: made.FixedIPs, port: made}
	}
	return refusal
}

func (c *Cloud) portsOf(r *router) []*port {
	return where(c.ports, func(p *port) bool { return p.DeviceID == r.ID })
}

func (c *Cloud) removeRouter(old *router) *reply {
	if attached := first(c.portsOf(old), func(p *port) bool { return p.DeviceOwner == interfaceOwner }); attached != nil {
		return neutronFault(http.StatusConflict, "RouterInUse", "Router %s has ports still attached: %s", old.ID, attached.ID)
	}
	return c.setGateway(&caller{}, old, nil)
}

func (c *Cloud) addInterface(who *caller, r *router, named *routerInterface) *reply {
	joined := lookUp(who, c.subnets, named.SubnetID)
	switch {
	case joined == nil:
		return notFound("Subnet", named.SubnetID)
	case !who.sees(joined.ProjectID):
		return badRequest("router",
			"Cannot add interface to router because subnet %s is not owned by project making the request", joined.ID)
	case joined.RAMode == "" && joined.AddressMode != "":
		return badRequest("router",
			"IPv6 subnet %s configured to receive RAs from an external router cannot be added to Neutron Router", joined.ID)
	}
	for _, attached := range c.portsOf(r) {
		for _, fixed := range attached.FixedIPs {
			if other := c.subnet(fixed.SubnetID); other.prefix.Overlaps(joined.prefix) {
				return badRequest("router",
					"Cidr %s of subnet %s overlaps with cidr %s of subnet %s", joined.CIDR, joined.ID, other.CIDR, other.ID)
			}
		}
	}
	made, refusal := c.addServicePort(r.ProjectID, joined.NetworkID, interfaceOwner, r.ID, []fixedIP{{joined.ID, joined.Gateway.String()}})
	named.PortID = made.ID
	return refusal
}

func (c *Cloud) removeInterface(who *caller, r *router, named *routerInterface) *reply {
	if named.PortID == "" && lookUp(who, c.subnets, named.SubnetID) == nil {
		return notFound("Subnet", named.SubnetID)
	}
	attached := first(c.portsOf(r), func(p *port) bool {
		return p.DeviceOwner == interfaceOwner && (p.ID == named.PortID || named.PortID == "" && p.on(c.subnet(named.SubnetID)))
	})
	switch {
	case attached == nil && named.PortID != "":
		return neutronFault(http.StatusNotFound, "RouterInterfaceNotFound",
			"Router %s does not have an interface with id %s", r.ID, named.PortID)
	case attached == nil:
		return neutronFault(http.StatusNotFound, "RouterInterfaceNotFoundForSubnet",
			"Router %s has no interface on subnet %s", r.ID, named.SubnetID)
	}
	named.PortID, named.SubnetID = attached.ID, attached.FixedIPs[0].SubnetID
	if slices.ContainsFunc(c.floatingIPs, func(f *floatingIP) bool { return string(f.RouterID) == r.ID && f.subnetID == named.SubnetID }) {
		return neutronFault(http.StatusConflict, "RouterInterfaceInUseByFloatingIP",
			"Router interface for subnet %s on router %s cannot be deleted, as it is required by one or more floating IPs.",
			named.SubnetID, r.ID)
	}
	return c.removePort(attached)
}
