package sim

import (
	"cmp"
	"net"
	"net/http"
	"net/netip"
	"slices"
)

type subnet struct {
	resource
	NetworkID   string         `json:"network_id"`
	CIDR        string         `json:"cidr"`
	IPVersion   int            `json:"ip_version"`
	Gateway     netip.Addr     `json:"gateway_ip"`
	DHCP        *bool          `json:"enable_dhcp"`
	AddressMode nullable       `json:"ipv6_address_mode"`
	RAMode      nullable       `json:"ipv6_ra_mode"`
	Pools       []addressRange `json:"allocation_pools"`
	DNS         []netip.Addr   `json:"dns_nameservers"`
	Routes      []struct{}     `json:"host_routes"`
	Services    []string       `json:"service_types"`
	prefix      netip.Prefix
	taken       map[netip.Addr]bool
}

type addressRange struct {
	Start netip.Addr `json:"start"`
	End   netip.Addr `json:"end"`
}

func (r addressRange) has(address netip.Addr) bool {
	return !address.Less(r.Start) && !r.End.Less(address)
}

func (c *Cloud) subnetsOf(networkID string) []*subnet {
	return where(c.subnets, func(s *subnet) bool { return s.NetworkID == networkID })
}

func (c *Cloud) subnet(id string) *subnet {
	return first(c.subnets, func(s *subnet) bool { return s.ID == id })
}

func (c *Cloud) addSubnet(owner *caller, made *subnet) *reply {
	parent := lookUp(owner, c.networks, made.NetworkID)
	prefix, err := netip.ParsePrefix(made.CIDR)
	switch {
	case parent == nil:
		return notFound("Network", made.NetworkID)
	case !owner.sees(parent.ProjectID):
		return disallowed("create_subnet")
	case err != nil:
		return neutronFault(http.StatusBadRequest, "HTTPBadRequest",
			"Invalid input for cidr. Reason: '%s' is not a valid IP subnet.", made.CIDR)
	case slices.ContainsFunc(c.subnetsOf(parent.ID), func(other *subnet) bool { return other.prefix.Overlaps(prefix) }):
		return invalidInput("Requested subnet with cidr: %s for network: %s overlaps with another subnet", made.CIDR, parent.ID)
	}
	made.prefix, made.public, made.DHCP = prefix.Masked(), parent.public, orTrue(made.DHCP)
	made.CIDR = made.prefix.String()
	if prefix.Addr().Is4() {
		made.Gateway = cmp.Or(made.Gateway, made.prefix.Addr().Next())
	} else {
		made.Gateway = cmp.Or(made.Gateway, made.prefix.Addr())
	}
	made.DNS, made.Routes, made.Services, made.taken = append([]netip.Addr{}, made.DNS...), []struct{}{}, []string{}, map[netip.Addr]bool{}
	if made.Pools == nil {
		usable := made.usable()
		made.Pools = slices.DeleteFunc([]addressRange{{usable.Start, made.Gateway.Prev()}, {made.Gateway.Next(), usable.End}},
			func(pool addressRange) bool { return pool.End.Less(pool.Start) })
	}
	if refusal := cmp.Or(made.check(), made.checkPools()); refusal != nil {
		return refusal
	}
	made.assign(owner)
	parent.Subnets = append(parent.Subnets, made.ID)
	c.subnets = append(c.subnets, made)
	return nil
}

// usable is the range of the addresses that a port may have.
func (s *subnet) usable() addressRange {
	bytes := s.prefix.Addr().AsSlice()
	for bit := s.prefix.Bits(); bit < 8*len(bytes); bit++ {
		bytes[bit/8] |= 0x80 >> (bit % 8)
	}
	last, _ := netip.AddrFromSlice(bytes)
	if last.Is4() {
		last = last.Prev()
	}
	return addressRange{s.prefix.Addr().Next(), last}
}

// automatic reports whether addresses follow from MACs.
func (s *subnet) automatic() bool {
	mode := cmp.Or(s.AddressMode, s.RAMode)
	return mode == "slaac" || mode == "dhcpv6-stateless"
}

func (s *subnet) check() *reply {
	hasMode := s.AddressMode != "" || s.RAMode != ""
	switch {
	case s.prefix.Addr().Is4() != (s.IPVersion == 4):
		return invalidInput("cidr '%s' does not match the ip_version '%d'", s.CIDR, s.IPVersion)
	case len(s.DNS) > 5:
		return neutronFault(http.StatusBadRequest, "DNSNameServersExhausted", "The number of DNS nameservers exceeds the limit 5.")
	case slices.ContainsFunc(s.DNS, func(server netip.Addr) bool { return server.Is4() != (s.IPVersion == 4) }):
		return invalidInput("a dns_nameserver of %v does not match the ip_version '%d'", s.DNS, s.IPVersion)
	case hasMode && s.IPVersion == 4:
		return invalidInput("ipv6_ra_mode is not valid when ip_version is 4")
	case hasMode && !*s.DHCP:
		return invalidInput("ipv6_ra_mode or ipv6_address_mode cannot be set when enable_dhcp is set to False")
	case cmp.Or(s.AddressMode, s.RAMode) != cmp.Or(s.RAMode, s.AddressMode):
		return invalidInput("ipv6_ra_mode set to '%s' with ipv6_address_mode set to '%s' is not valid", s.RAMode, s.AddressMode)
	case s.automatic() && s.prefix.Bits() != 64:
		return invalidInput(
			"Invalid CIDR %s for IPv6 address mode. OpenStack uses the EUI-64 address format, which requires the prefix to be /64", s.CIDR)
	}
	return nil
}

func (s *subnet) checkPools() *reply {
	for at, pool := range s.Pools {
		switch {
		case pool.End.Less(pool.Start) || pool.Start.Is4() != (s.IPVersion == 4):
			return neutronFault(http.StatusBadRequest, "InvalidAllocationPool",
				"The allocation pool %s-%s is not valid.", pool.Start, pool.End)
		case !s.usable().has(pool.Start) || !s.usable().has(pool.End):
			return neutronFault(http.StatusBadRequest, "OutOfBoundsAllocationPool",
				"The allocation pool %s-%s spans beyond the subnet cidr %s.", pool.Start, pool.End, s.CIDR)
		case slices.ContainsFunc(s.Pools[:at], func(other addressRange) bool { return other.has(pool.Start) || pool.has(other.Start) }):
			return neutronFault(http.StatusConflict, "OverlappingAllocationPools",
				"Found overlapping allocation pools for subnet %s.", s.CIDR)
		case pool.has(s.Gateway):
			return neutronFault(http.StatusConflict, "GatewayConflictWithAllocationPools",
				"Gateway ip %s conflicts with allocation pool %s-%s.", s.Gateway, pool.Start, pool.End)
		}
	}
	return nil
}

func (c *Cloud) updateSubnet(r request, old *subnet) *reply {
	var change struct {
		labels
		DNS   optional[[]netip.Addr]   `json:"dns_nameservers"`
		Pools optional[[]addressRange] `json:"allocation_pools"`
	}
	if err := r.strictMember("subnet", &change); err != nil {
		return unrecognized(err)
	}
	changed := *old
	changed.DNS, changed.Pools = append([]netip.Addr{}, change.DNS.or(old.DNS)...), append([]addressRange{}, change.Pools.or(old.Pools)...)
	if refusal := cmp.Or(changed.check(), changed.checkPools()); refusal != nil {
		return refusal
	}
	*old = changed
	return nil
}

func (c *Cloud) removeSubnet(old *subnet) *reply {
	if len(old.taken) > 0 {
		return neutronFault(http.StatusConflict, "SubnetInUse",
			"Unable to complete operation on subnet %s: One or more ports have an IP allocation from this subnet.", old.ID)
	}
	parent := first(c.networks, func(each *network) bool { return each.ID == old.NetworkID })
	parent.Subnets = slices.DeleteFunc(parent.Subnets, func(id string) bool { return id == old.ID })
	return nil
}

// next returns the address that a port gets if it names none. It is not valid if none is left.
func (s *subnet) next(p *port) netip.Addr {
	if mac, err := net.ParseMAC(p.MAC); err == nil && s.automatic() {
		address := s.prefix.Addr().As16()
		copy(address[8:], []byte{mac[0] ^ 2, mac[1], mac[2], 0xff, 0xfe, mac[3], mac[4], mac[5]})
		return netip.AddrFrom16(address)
	}
	for _, pool := range s.Pools {
		for address := pool.Start; pool.has(address); address = address.Next() {
			if !s.taken[address] {
				return address
			}
		}
	}
	return netip.Addr{}
}

func (s *subnet) fits(wanted fixedIP) bool {
	address, _ := netip.ParseAddr(wanted.IP)
	return cmp.Or(wanted.SubnetID, s.ID) == s.ID && (wanted.IP == "" || s.usable().has(address) || address == s.Gateway)
}

// allocate gives a port the addresses that it asks for, or else one of each IP version. Those that follow from its MAC come unasked.
func (c *Cloud) allocate(made *port) *reply {
	subnets, wanted := c.subnetsOf(made.NetworkID), made.FixedIPs
	made.FixedIPs = []fixedIP{}
	if wanted == nil {
		for _, version := range []int{4, 6} {
			if found := first(subnets, func(s *subnet) bool { return s.IPVersion == version && !s.automatic() }); found != nil {
				wanted = append(wanted, fixedIP{SubnetID: found.ID})
			}
		}
	}
	for _, found := range where(subnets, (*subnet).automatic) {
		if !made.ofService() && !slices.ContainsFunc(wanted, found.fits) {
			wanted = append(wanted, fixedIP{SubnetID: found.ID})
		}
	}
	for _, fixed := range wanted {
		address, _ := netip.ParseAddr(fixed.IP)
		from := first(subnets, func(s *subnet) bool { return s.fits(fixed) })
		if fixed.SubnetID != "" && !slices.ContainsFunc(c.subnets, func(s *subnet) bool { return s.ID == fixed.SubnetID }) {
			return notFound("Subnet", fixed.SubnetID)
		} else if from == nil {
			return neutronFault(http.StatusBadRequest, "InvalidIpForNetwork",
				"IP address %s is not a valid IP for any of the subnets on the specified network.", fixed.IP)
		}
		address = cmp.Or(address, from.next(made))
		switch {
		case !address.IsValid():
			return neutronFault(http.StatusConflict, "IpAddressGenerationFailure",
				"No more IP addresses available on network %s.", made.NetworkID)
		case from.automatic() && !made.ofService() && address != from.next(made):
			return invalidInput("IPv6 address %s cannot be directly assigned to a port on subnet %s as the subnet is configured for "+
				"automatic addresses", address, from.ID)
		case from.taken[address]:
			return neutronFault(http.StatusConflict, "IpAddressAlreadyAllocated",
				"IP address %s already allocated in subnet %s", address, from.ID)
		}
		from.taken[address] = true
		made.FixedIPs = append(made.FixedIPs, fixedIP{from.ID, address.String()})
	}
	return nil
}

func (c *Cloud) releaseAddresses(old *port) {
	for _, fixed := range old.FixedIPs {
		delete(c.subnet(fixed.SubnetID).taken, netip.MustParseAddr(fixed.IP))
	}
	old.FixedIPs = nil
}
