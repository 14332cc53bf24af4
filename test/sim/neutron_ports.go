package sim

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/netip"
	"slices"

	"github.com/google/uuid"
)

type port struct {
	resource
	NetworkID      string          `json:"network_id"`
	FixedIPs       []fixedIP       `json:"fixed_ips"`
	MAC            string          `json:"mac_address"`
	Up             *bool           `json:"admin_state_up"`
	Status         string          `json:"status"`
	DeviceID       string          `json:"device_id"`
	DeviceOwner    string          `json:"device_owner"`
	SecurityGroups []string        `json:"security_groups"`
	PortSecurity   *bool           `json:"port_security_enabled"`
	AddressPairs   []addressPair   `json:"allowed_address_pairs"`
	VNICType       string          `json:"binding:vnic_type"`
	HostID         string          `json:"binding:host_id,omitempty"`
	Profile        json.RawMessage `json:"binding:profile,omitempty"`
	Uplink         *bool           `json:"propagate_uplink_status,omitempty"`
	Trunk          *trunkDetails   `json:"trunk_details,omitempty"`
	network        *network
}

type fixedIP struct {
	SubnetID string `json:"subnet_id"`
	IP       string `json:"ip_address"`
}

type addressPair struct {
	IP  string `json:"ip_address"`
	MAC string `json:"mac_address"`
}

type trunkDetails struct {
	ID string `json:"trunk_id"`
}

type trunk struct {
	resource
	PortID string `json:"port_id"`
	parent *port
}

func (c *Cloud) addPort(owner *caller, made *port) *reply {
	made.network = lookUp(owner, c.networks, made.NetworkID)
	owned := where(c.ports, func(p *port) bool { return p.ProjectID == owner.projectID })
	switch limit := c.limit(owner.projectID, "port"); {
	case made.network == nil:
		return neutronFault(http.StatusNotFound, "NetworkNotFound", "Network %s could not be found.", made.NetworkID)
	case !owner.admin && (made.HostID != "" || made.Profile != nil || made.network.ProjectID != owner.projectID && !made.network.Shared):
		return neutronFault(http.StatusForbidden, "PolicyNotAuthorized", "(rule:create_port) is disallowed by policy")
	case limit >= 0 && len(owned) >= limit:
		return neutronFault(http.StatusConflict, "OverQuota", "Quota exceeded for resources: ['port'].")
	case len([]rune(made.Description)) > 255 || len([]rune(made.Name)) > 255:
		return neutronFault(http.StatusBadRequest, "HTTPBadRequest", "Invalid input: it exceeds maximum length of 255.")
	}
	if refusal := c.secure(owner, made); refusal != nil {
		return refusal
	}
	if refusal := c.allocate(made); refusal != nil {
		c.releaseAddresses(made)
		return refusal
	}
	made.assign(owner)
	random := uuid.New()
	made.MAC = cmp.Or(made.MAC, fmt.Sprintf("fa:16:3e:%02x:%02x:%02x", random[0], random[1], random[2]))
	made.Up, made.Status, made.VNICType = orTrue(made.Up), "DOWN", cmp.Or(made.VNICType, "normal")
	for i := range made.AddressPairs {
		made.AddressPairs[i].MAC = cmp.Or(made.AddressPairs[i].MAC, made.MAC)
	}
	c.ports = append(c.ports, made)
	return nil
}

func (c *Cloud) secure(owner *caller, made *port) *reply {
	made.PortSecurity = cmp.Or(made.PortSecurity, made.network.PortSecurity)
	if !*made.PortSecurity && len(made.SecurityGroups)+len(made.AddressPairs) > 0 {
		return neutronFault(http.StatusBadRequest, "PortSecurityAndIPRequiredForSecurityGroups",
			"Port security must be enabled and port must have an IP address in order to use security groups.")
	}
	for _, id := range made.SecurityGroups {
		if lookUp(owner, c.securityGroups, id) == nil {
			return neutronFault(http.StatusNotFound, "SecurityGroupNotFound", "Security group %s does not exist", id)
		}
	}
	if *made.PortSecurity && made.SecurityGroups == nil {
		made.SecurityGroups = []string{c.defaultGroup(owner).ID}
	}
	return nil
}

// allocate gives a port the addresses that it asks for, or else one of each IP version.
func (c *Cloud) allocate(made *port) *reply {
	subnets := where(c.subnets, func(s *subnet) bool { return s.NetworkID == made.NetworkID })
	wanted := made.FixedIPs
	made.FixedIPs = []fixedIP{}
	if wanted == nil {
		for _, version := range []int{4, 6} {
			if found := first(subnets, func(s *subnet) bool { return s.IPVersion == version }); found != nil {
				wanted = append(wanted, fixedIP{SubnetID: found.ID})
			}
		}
	}
	for _, fixed := range wanted {
		address, _ := netip.ParseAddr(fixed.IP)
		from := first(subnets, func(s *subnet) bool {
			return cmp.Or(fixed.SubnetID, s.ID) == s.ID && (fixed.IP == "" || s.prefix.Contains(address))
		})
		if from == nil {
			return neutronFault(http.StatusBadRequest, "InvalidIpForNetwork", "IP address %s is not a valid IP for any of the subnets on the specified network.", fixed.IP)
		}
		if fixed.IP == "" {
			for address = from.prefix.Addr().Next(); from.taken[address]; {
				address = address.Next()
			}
		}
		if from.taken[address] {
			return neutronFault(http.StatusConflict, "IpAddressAlreadyAllocated", "IP address %s already allocated in subnet %s", address, from.ID)
		} else if !from.prefix.Contains(address.Next()) {
			return neutronFault(http.StatusConflict, "IpAddressGenerationFailure", "No more IP addresses available on network %s.", made.NetworkID)
		}
		from.taken[address] = true
		made.FixedIPs = append(made.FixedIPs, fixedIP{from.ID, address.String()})
	}
	return nil
}

func (c *Cloud) releaseAddresses(old *port) {
	for _, fixed := range old.FixedIPs {
		delete(first(c.subnets, func(s *subnet) bool { return s.ID == fixed.SubnetID }).taken, netip.MustParseAddr(fixed.IP))
	}
	old.FixedIPs = nil
}

func (c *Cloud) removePort(old *port) *reply {
	if old.Trunk != nil {
		return neutronFault(http.StatusConflict, "PortInUseAsTrunkParent", "Port %s is currently a parent port for trunk %s.", old.ID, old.Trunk.ID)
	}
	c.releaseAddresses(old)
	old.DeviceID = ""
	c.ports = without(c.ports, old)
	return nil
}

func (c *Cloud) addTrunk(owner *caller, made *trunk) *reply {
	if made.parent = lookUp(owner, c.ports, made.PortID); made.parent == nil {
		return neutronFault(http.StatusNotFound, "PortNotFound", "Port %s could not be found.", made.PortID)
	}
	if slices.ContainsFunc(c.trunks, func(other *trunk) bool { return other.parent == made.parent }) {
		return neutronFault(http.StatusConflict, "ParentPortInUse", "Port %s is currently in use and is not eligible for use as a parent port.", made.PortID)
	}
	made.assign(owner)
	made.parent.Trunk = &trunkDetails{made.ID}
	c.trunks = append(c.trunks, made)
	return nil
}

func (c *Cloud) removeTrunk(old *trunk) *reply {
	old.parent.Trunk = nil
	return nil
}
