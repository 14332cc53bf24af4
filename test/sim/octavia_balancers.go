package sim

import (
	"cmp"
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

type balancer struct {
	part
	Description string    `json:"description"`
	Provider    string    `json:"provider"`
	FlavorID    nullable  `json:"flavor_id"`
	Zone        nullable  `json:"availability_zone"`
	Address     string    `json:"vip_address"`
	PortID      string    `json:"vip_port_id"`
	SubnetID    string    `json:"vip_subnet_id"`
	NetworkID   string    `json:"vip_network_id"`
	Additional  []fixedIP `json:"additional_vips"`
	Listeners   []partID  `json:"listeners"`
	Pools       []partID  `json:"pools"`
	port        *port
	failed      bool
	mappings    map[netip.Addr]portMapping
}

type listener struct {
	part
	Description string   `json:"description"`
	BalancerID  string   `json:"loadbalancer_id,omitempty"`
	Balancers   []partID `json:"loadbalancers"`
	Protocol    string   `json:"protocol"`
	Port        int      `json:"protocol_port"`
	PoolID      nullable `json:"default_pool_id"`
	Allowed     []string `json:"allowed_cidrs"`
	timeouts
}

type timeouts struct {
	ClientData *int `json:"timeout_client_data"`
	MemberData *int `json:"timeout_member_data"`
}

func (t timeouts) or(current timeouts) timeouts {
	return timeouts{cmp.Or(t.ClientData, current.ClientData), cmp.Or(t.MemberData, current.MemberData)}
}

func withoutID(ids []partID, id string) []partID {
	return slices.DeleteFunc(ids, func(each partID) bool { return each.ID == id })
}

func (c *Cloud) balancerParts() parts[balancer] {
	return parts[balancer]{
		path: "loadbalancers", kind: "Load Balancer", quota: "load_balancer", items: &c.balancers, check: c.checkBalancer,
		remove:  c.removeBalancer,
		filters: []string{"description", "provider", "vip_address", "vip_port_id", "vip_subnet_id", "vip_network_id"},
		update: func(r request, old *balancer) (func(), *reply) {
			var change struct {
				partChange
				Description optional[string] `json:"description"`
			}
			refusal := decodePart(r, "loadbalancer", &change)
			return func() {
				change.apply(&old.part)
				old.Description = change.Description.or(old.Description)
			}, refusal
		},
		removing: func(r request, old *balancer) *reply {
			if len(old.Listeners)+len(old.Pools) > 0 && !strings.EqualFold(r.param("cascade"), "true") {
				return failedValidation("Cannot delete Load Balancer %s - it has children", old.ID)
			}
			return nil
		},
	}
}

func (c *Cloud) checkBalancer(r request, made *balancer) *reply {
	if made.Provider == "" && slices.Contains(c.ovnByDefault, r.projectID) {
		made.Provider = ovn
	}
	made.balancer, made.ProjectID, made.Provider = made, r.projectID, cmp.Or(made.Provider, "amphora")
	made.mappings = map[netip.Addr]portMapping{}
	switch {
	case made.PortID != "" || len(made.Listeners)+len(made.Pools) > 0:
		return octaviaFault(http.StatusNotImplemented, "The simulator takes neither a port nor children with a new load balancer.")
	case made.FlavorID != "" && string(made.FlavorID) != c.balancerFlavor.ID:
		return failedValidation("Invalid flavor_id.")
	case made.Zone != "":
		return failedValidation("Invalid availability zone.")
	case !slices.Contains([]string{"amphora", "octavia", ovn}, made.Provider):
		return octaviaFault(http.StatusBadRequest, "Provider '%s' is not enabled.", made.Provider)
	}
	if refusal := c.findVIPSubnets(r.caller, made); refusal != nil {
		return refusal
	}
	made.port = &port{
		resource: resource{Name: "octavia-lb-" + made.ID}, NetworkID: made.NetworkID, DeviceID: "lb-" + made.ID,
		DeviceOwner: "Octavia", Up: new(false),
		FixedIPs: append([]fixedIP{{made.SubnetID, made.Address}}, made.Additional...),
	}
	if made.Provider == ovn {
		made.port.Name, made.port.DeviceID, made.port.DeviceOwner = "ovn-lb-vip-"+made.ID, "", ""
	}
	// Whatever Neutron objects to, the caller sees a failure of the server, without the reason.
	if refusal := c.addPort(&caller{projectID: r.projectID, admin: true}, made.port); refusal != nil {
		return octaviaFault(http.StatusInternalServerError, "Provider '%s' reports error: %sException: %d", made.Provider,
			strings.ReplaceAll(http.StatusText(refusal.status), " ", ""), refusal.status)
	}
	on := func(subnetID string) fixedIP {
		return made.port.FixedIPs[slices.IndexFunc(made.port.FixedIPs, func(fixed fixedIP) bool { return fixed.SubnetID == subnetID })]
	}
	made.PortID, made.Address, made.Additional = made.port.ID, on(made.SubnetID).IP, append([]fixedIP{}, made.Additional...)
	for at, vip := range made.Additional {
		made.Additional[at] = on(vip.SubnetID)
	}
	made.Listeners, made.Pools = []partID{}, []partID{}
	return nil
}

func (c *Cloud) findVIPSubnets(who *caller, made *balancer) *reply {
	if made.SubnetID == "" && made.NetworkID == "" {
		return failedValidation("VIP must contain one of: vip_port_id, vip_network_id, vip_subnet_id.")
	}
	if made.SubnetID == "" {
		address, _ := netip.ParseAddr(made.Address)
		fitting := where(c.subnetsOf(made.NetworkID), func(s *subnet) bool { return made.Address == "" || s.prefix.Contains(address) })
		if len(fitting) == 0 {
			return failedValidation("Supplied network does not contain a subnet.")
		}
		made.SubnetID = slices.MinFunc(fitting, func(a, b *subnet) int { return a.IPVersion - b.IPVersion }).ID
	}
	var seen []*subnet
	for _, vip := range append([]fixedIP{{SubnetID: made.SubnetID}}, made.Additional...) {
		found := lookUp(who, c.subnets, vip.SubnetID)
		switch {
		case found == nil:
			return octaviaFault(http.StatusBadRequest, "Subnet %s not found.", vip.SubnetID)
		case slices.Contains(seen, found):
			return failedValidation("Duplicate VIP subnet(s) specified. Only one IP can be bound per subnet.")
		case found.NetworkID != cmp.Or(made.NetworkID, found.NetworkID):
			return failedValidation("All VIP subnets must belong to the same network.")
		}
		made.NetworkID, seen = found.NetworkID, append(seen, found)
	}
	return nil
}

// removeBalancer leaves a floating IP behind, with no port.
func (c *Cloud) removeBalancer(old *balancer) {
	c.removePort(old.port)
	c.listeners = where(c.listeners, func(each *listener) bool { return each.balancer != old })
	probed, members := c.isProbed(old), where(c.members, func(each *member) bool { return each.balancer == old })
	for _, own := range where(c.pools, func(each *pool) bool { return each.balancer == old }) {
		c.dropPool(own)
	}
	for _, each := range members {
		if probed {
			c.collectMonitorPort(each.subnetID())
		}
	}
}

func (c *Cloud) listenerParts() parts[listener] {
	return parts[listener]{
		path: "listeners", kind: "Listener", quota: "listener", items: &c.listeners, check: c.checkListener, update: c.updateListener,
		filters: []string{"description", "loadbalancer_id", "load_balancer_id", "protocol", "protocol_port", "default_pool_id"},
		add: func(made *listener) {
			made.Balancers, made.BalancerID, made.timeouts = []partID{{made.BalancerID}}, "", made.or(timeouts{new(50000), new(50000)})
			made.balancer.Listeners = append(made.balancer.Listeners, partID{made.ID})
			if found := first(c.pools, func(p *pool) bool { return p.ID == string(made.PoolID) }); found != nil {
				found.Listeners = append(found.Listeners, partID{made.ID})
			}
		},
		// A listener's pool outlives it.
		remove: func(old *listener) {
			old.balancer.Listeners = withoutID(old.balancer.Listeners, old.ID)
			for _, each := range c.pools {
				each.Listeners = withoutID(each.Listeners, old.ID)
			}
		},
	}
}

func checkPort(number int) *reply {
	if number < 1 || number > 65535 {
		return octaviaFault(http.StatusBadRequest, "Invalid input for field/attribute protocol_port. Value: '%d'.", number)
	}
	return nil
}

func (c *Cloud) checkListener(r request, made *listener) (refusal *reply) {
	made.balancer, refusal = findPart(r.caller, "Load Balancer", c.balancers, made.BalancerID)
	if refusal != nil {
		return refusal
	}
	made.Allowed, refusal = made.balancer.checkCIDRs(made.Allowed)
	refusal = cmp.Or(checkPort(made.Port), made.balancer.checkActive(), refusal)
	if refusal == nil && made.PoolID != "" {
		_, refusal = findPart(r.caller, "Pool", c.pools, string(made.PoolID))
	}
	if refusal == nil && slices.ContainsFunc(c.listeners, func(other *listener) bool {
		return other.balancer == made.balancer && other.Port == made.Port && other.Protocol == made.Protocol
	}) {
		return octaviaFault(http.StatusConflict,
			"Another Listener on this Load Balancer is already using protocol %s and protocol_port %d", made.Protocol, made.Port)
	}
	return refusal
}

// checkCIDRs returns the ranges as Octavia keeps them.
func (b *balancer) checkCIDRs(cidrs []string) (kept []string, refusal *reply) {
	for _, cidr := range cidrs {
		prefix, err := netip.ParsePrefix(cidr)
		if address, notOne := netip.ParseAddr(cidr); notOne == nil {
			prefix, err = netip.PrefixFrom(address, address.BitLen()), nil
		}
		if err != nil {
			return nil, octaviaFault(http.StatusBadRequest,
				"Invalid input for field/attribute allowed_cidrs. Value should be IPv4 or IPv6 CIDR format")
		}
		sameVersion := func(vip fixedIP) bool { return strings.Contains(vip.IP, ":") == prefix.Addr().Is6() }
		if !sameVersion(fixedIP{IP: b.Address}) && !slices.ContainsFunc(b.Additional, sameVersion) {
			return nil, failedValidation("CIDR %s IP version incompatible with all VIPs IP version.", cidr)
		}
		kept = append(kept, prefix.Masked().String())
	}
	if len(kept) > 0 && b.Provider == ovn {
		return nil, b.unsupported("allowed_cidrs option")
	}
	slices.Sort(kept)
	return slices.Compact(kept), nil
}

func (c *Cloud) updateListener(r request, old *listener) (func(), *reply) {
	var change struct {
		partChange
		timeouts
		Description optional[string]   `json:"description"`
		Allowed     optional[[]string] `json:"allowed_cidrs"`
	}
	undecoded := decodePart(r, "listener", &change)
	allowed, refusal := old.balancer.checkCIDRs(change.Allowed.or(old.Allowed))
	return func() {
		change.apply(&old.part)
		old.Description, old.Allowed, old.timeouts = change.Description.or(old.Description), allowed, change.or(old.timeouts)
	}, cmp.Or(undecoded, refusal)
}

// HoldBalancers keeps a project's load balancers in whichever pending state they enter, until the returned function is called.
func (c *Cloud) HoldBalancers(projectID string) (release func()) {
	return c.hold(&c.heldBalancers, projectID)
}

// FailBalancer puts a load balancer in ERROR, after its pending change if it has one. The returned function is an
// admin's failover, which mends it.
func (c *Cloud) FailBalancer(id string) (mend func()) {
	set := func(failed bool, from, to string) {
		c.mu.Lock()
		defer c.mu.Unlock()
		for _, found := range where(c.balancers, func(b *balancer) bool { return b.ID == id }) {
			found.failed = failed
			if found.Provisioning == from {
				found.Provisioning = to
			}
		}
	}
	set(true, active, "ERROR")
	return func() { set(false, "ERROR", active) }
}
