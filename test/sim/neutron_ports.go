package sim

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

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
	PortID   string     `json:"port_id"`
	Up       *bool      `json:"admin_state_up"`
	SubPorts []struct{} `json:"sub_ports"`
	parent   *port
}

func (c *Cloud) addPort(owner *caller, made *port) *reply {
	made.network = lookUp(owner, c.networks, made.NetworkID)
	switch {
	case made.network == nil:
		return notFound("Network", made.NetworkID)
	case !owner.admin && (made.HostID != "" || made.Profile != nil ||
		made.network.ProjectID != owner.projectID && !made.network.isSharedWith(owner)):
		return disallowed("create_port")
	case len(made.AddressPairs) > 0 && !owner.sees(made.network.ProjectID):
		return disallowed("create_port:allowed_address_pairs")
	case made.PortSecurity != nil && !owner.sees(made.network.ProjectID):
		return disallowed("create_port:port_security_enabled")
	case slices.ContainsFunc(made.FixedIPs, func(fixed fixedIP) bool { return fixed.IP != "" }) && !owner.sees(made.network.ProjectID):
		return disallowed("create_port:fixed_ips:ip_address")
	}
	if refusal := checkQuota(c, owner, "port", c.ports, 1); refusal != nil {
		return refusal
	}
	random := uuid.New()
	made.MAC = cmp.Or(made.MAC, fmt.Sprintf("fa:16:3e:%02x:%02x:%02x", random[0], random[1], random[2]))
	if refusal := c.secure(owner, made); refusal != nil {
		return refusal
	}
	if refusal := c.allocate(made); refusal != nil {
		c.releaseAddresses(made)
		return refusal
	}
	made.assign(owner)
	made.Up, made.Status, made.VNICType = orTrue(made.Up), "DOWN", cmp.Or(made.VNICType, "normal")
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
	for i := range made.AddressPairs {
		made.AddressPairs[i].MAC = cmp.Or(made.AddressPairs[i].MAC, made.MAC)
	}
	return nil
}

// addServicePort makes a port of Neutron's own, which has no port security.
func (c *Cloud) addServicePort(projectID, networkID, owner, deviceID string, addresses []fixedIP) (*port, *reply) {
	made := &port{NetworkID: networkID, DeviceOwner: owner, DeviceID: deviceID, FixedIPs: addresses, PortSecurity: new(false)}
	return made, c.addPort(&caller{projectID: projectID, admin: true}, made)
}

func (p *port) ofService() bool { return strings.HasPrefix(p.DeviceOwner, "network:") }

func (p *port) on(s *subnet) bool {
	return slices.ContainsFunc(p.FixedIPs, func(fixed fixedIP) bool { return fixed.SubnetID == s.ID })
}

// matches applies the filters that look into a list.
func (p *port) matches(key string, values []string) (verdict, known bool) {
	switch key {
	case "security_groups":
		return slices.ContainsFunc(values, func(id string) bool { return slices.Contains(p.SecurityGroups, id) }), true
	case "fixed_ips":
		wanted := url.Values{}
		for _, value := range values {
			name, text, _ := strings.Cut(value, "=")
			wanted.Add(name, text)
		}
		fits := func(name, text string) bool { return !wanted.Has(name) || slices.Contains(wanted[name], text) }
		return slices.ContainsFunc(p.FixedIPs, func(fixed fixedIP) bool {
			return fits("subnet_id", fixed.SubnetID) && fits("ip_address", fixed.IP)
		}), true
	}
	return false, false
}

func (c *Cloud) updatePort(r request, old *port) *reply {
	var change struct {
		labels
		SecurityGroups optional[[]string]      `json:"security_groups"`
		AddressPairs   optional[[]addressPair] `json:"allowed_address_pairs"`
		PortSecurity   *bool                   `json:"port_security_enabled"`
		Up             *bool                   `json:"admin_state_up"`
	}
	if err := r.strictMember("port", &change); err != nil {
		return unrecognized(err)
	}
	if change.AddressPairs.given && !r.sees(old.network.ProjectID) {
		return disallowed("update_port:allowed_address_pairs")
	}
	changed := *old
	changed.SecurityGroups, changed.AddressPairs = append([]string{}, change.SecurityGroups.or(old.SecurityGroups)...),
		change.AddressPairs.or(old.AddressPairs)
	changed.PortSecurity, changed.Up = cmp.Or(change.PortSecurity, old.PortSecurity), cmp.Or(change.Up, old.Up)
	if refusal := c.secure(r.caller, &changed); refusal != nil {
		return refusal
	}
	*old = changed
	return nil
}

func (c *Cloud) removeUsersPort(old *port) *reply {
	if old.ofService() {
		return neutronFault(http.StatusConflict, "ServicePortInUse",
			"Port %s cannot be deleted directly via the port API: has device owner %s.", old.ID, old.DeviceOwner)
	}
	return c.removePort(old)
}

func (c *Cloud) removePort(old *port) *reply {
	if old.Trunk != nil {
		return neutronFault(http.StatusConflict, "PortInUseAsTrunkParent",
			"Port %s is currently a parent port for trunk %s.", old.ID, old.Trunk.ID)
	}
	c.releaseAddresses(old)
	for _, floating := range c.floatingIPsOf(old) {
		floating.association = association{}
	}
	old.DeviceID = ""
	c.ports = without(c.ports, old)
	return nil
}

func (c *Cloud) addTrunk(owner *caller, made *trunk) *reply {
	made.parent = lookUp(owner, c.ports, made.PortID)
	if made.parent == nil {
		return neutronFault(http.StatusNotFound, "PortNotFound", "Port %s could not be found.", made.PortID)
	}
	if slices.ContainsFunc(c.trunks, func(other *trunk) bool { return other.parent == made.parent }) {
		return neutronFault(http.StatusConflict, "ParentPortInUse",
			"Port %s is currently in use and is not eligible for use as a parent port.", made.PortID)
	}
	made.assign(owner)
	made.Up, made.SubPorts = orTrue(made.Up), []struct{}{}
	made.parent.Trunk = &trunkDetails{made.ID}
	c.trunks = append(c.trunks, made)
	return nil
}

func (c *Cloud) removeTrunk(old *trunk) *reply {
	old.parent.Trunk = nil
	return nil
}
