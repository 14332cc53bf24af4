package sim

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

type securityGroup struct {
	resource
	Stateful *bool           `json:"stateful"`
	Rules    []*securityRule `json:"security_group_rules"`
}

type securityRule struct {
	resource
	GroupID     string   `json:"security_group_id"`
	Direction   string   `json:"direction"`
	EtherType   string   `json:"ethertype"`
	Protocol    protocol `json:"protocol"`
	Min         *int     `json:"port_range_min"`
	Max         *int     `json:"port_range_max"`
	RemoteGroup nullable `json:"remote_group_id"`
	Prefix      nullable `json:"remote_ip_prefix"`
}

// protocol is kept as it was written, as a name or a number.
type protocol struct{ nullable }

func (p *protocol) UnmarshalJSON(data []byte) error {
	var number json.Number
	if json.Unmarshal(data, &number) == nil {
		p.nullable = nullable(number)
		return nil
	}
	return json.Unmarshal(data, &p.nullable)
}

var protocolNumbers = map[nullable]int{
	"ah": 51, "dccp": 33, "egp": 8, "esp": 50, "gre": 47, "icmp": 1, "igmp": 2, "ipip": 4, "ipv6-encap": 41, "ipv6-frag": 44,
	"ipv6-icmp": 58, "icmpv6": 58,
	"ipv6-nonxt": 59, "ipv6-opts": 60, "ipv6-route": 43, "ospf": 89, "pgm": 113, "rsvp": 46, "sctp": 132, "tcp": 6, "udp": 17,
	"udplite": 136, "vrrp": 112,
}

// number is below zero for no protocol, or an unknown one.
func (p *protocol) number() int {
	if number, err := strconv.ParseUint(string(p.nullable), 10, 8); err == nil {
		return int(number)
	}
	return cmp.Or(protocolNumbers[p.nullable], -1)
}

func (c *Cloud) routeSecurityGroups() {
	routeCollection(c, collection[securityGroup]{
		path: "security-groups", kind: "SecurityGroup", items: &c.securityGroups, add: c.addSecurityGroup, remove: c.removeSecurityGroup,
	})
	routeCollection(c, collection[securityRule]{
		path: "security-group-rules", kind: "SecurityGroupRule", items: &c.rules, addAll: c.addRules, remove: c.removeRule,
		add: func(owner *caller, made *securityRule) *reply { return c.addRules(owner, []*securityRule{made}) },
		update: func(request, *securityRule) *reply {
			return badRequest("security_group_rule", "a rule cannot be changed")
		},
	})
}

func (c *Cloud) addSecurityGroup(owner *caller, made *securityGroup) *reply {
	made.assign(owner)
	made.Stateful, made.Rules = orTrue(made.Stateful), nil
	c.securityGroups = append(c.securityGroups, made)
	return c.addRules(owner,
		[]*securityRule{{GroupID: made.ID, Direction: "egress"}, {GroupID: made.ID, Direction: "egress", EtherType: "IPv6"}})
}

// defaultGroup makes a project's default group when it is first needed.
func (c *Cloud) defaultGroup(owner *caller) *securityGroup {
	group := first(c.securityGroups, func(each *securityGroup) bool { return each.Name == "default" && each.ProjectID == owner.projectID })
	if group == nil {
		group = &securityGroup{resource: resource{Name: "default"}}
		c.addSecurityGroup(owner, group)
		for _, version := range []string{"IPv4", "IPv6"} {
			c.addRules(owner, []*securityRule{
				{GroupID: group.ID, Direction: "ingress", EtherType: version, RemoteGroup: nullable(group.ID)},
			})
		}
	}
	return group
}

// removeSecurityGroup also removes the rules of other groups that name it.
func (c *Cloud) removeSecurityGroup(old *securityGroup) *reply {
	if slices.ContainsFunc(c.ports, func(p *port) bool { return slices.Contains(p.SecurityGroups, old.ID) }) {
		return neutronFault(http.StatusConflict, "SecurityGroupInUse", "Security Group %s in use.", old.ID)
	}
	for _, rule := range where(c.rules, func(each *securityRule) bool {
		return each.GroupID == old.ID || string(each.RemoteGroup) == old.ID
	}) {
		c.removeRule(rule)
	}
	return nil
}

func (c *Cloud) removeRule(old *securityRule) *reply {
	group := first(c.securityGroups, func(each *securityGroup) bool { return each.ID == old.GroupID })
	group.Rules, c.rules = without(group.Rules, old), without(c.rules, old)
	return nil
}

func (c *Cloud) addRules(owner *caller, all []*securityRule) *reply {
	if len(all) == 0 {
		return badRequest("body", "Resources required")
	}
	group := lookUp(owner, c.securityGroups, all[0].GroupID)
	for at, made := range all {
		made.normalize()
		if refusal := cmp.Or(made.check(), made.checkPorts()); refusal != nil {
			return refusal
		}
		switch {
		case made.GroupID != all[0].GroupID:
			return neutronFault(http.StatusBadRequest, "SecurityGroupNotSingleGroupRules",
				"Only allowed to update rules for one security profile at a time")
		case group == nil:
			return neutronFault(http.StatusNotFound, "SecurityGroupNotFound", "Security group %s does not exist", made.GroupID)
		case made.RemoteGroup != "" && lookUp(owner, c.securityGroups, string(made.RemoteGroup)) == nil:
			return neutronFault(http.StatusNotFound, "SecurityGroupNotFound", "Security group %s does not exist", made.RemoteGroup)
		case slices.ContainsFunc(all[:at], made.equals):
			return neutronFault(http.StatusConflict, "DuplicateSecurityGroupRuleInPost", "Duplicate Security Group Rule in POST.")
		}
		if twin := first(group.Rules, made.equals); twin != nil {
			return neutronFault(http.StatusConflict, "SecurityGroupRuleExists",
				"Security group rule already exists. Rule id is %s.", twin.ID)
		}
	}
	for _, made := range all {
		made.assign(owner)
	}
	group.Rules, c.rules = append(group.Rules, all...), append(c.rules, all...)
	return nil
}

// normalize makes the changes after which a rule no longer reads as it was sent.
func (r *securityRule) normalize() {
	r.EtherType = cmp.Or(map[string]string{"": "IPv4", "ipv4": "IPv4", "ipv6": "IPv6"}[strings.ToLower(r.EtherType)], r.EtherType)
	name := nullable(strings.ToLower(string(r.Protocol.nullable)))
	if r.EtherType == "IPv6" {
		name = cmp.Or(map[nullable]nullable{"icmp": "ipv6-icmp", "icmpv6": "ipv6-icmp", "1": "58"}[name], name)
	}
	r.Protocol.nullable = name
	if name == "any" {
		r.Protocol.nullable = ""
	}
	if r.Min != nil && r.Max != nil && *r.Min == 1 && *r.Max == 65535 {
		r.Min, r.Max = nil, nil
	}
	if address, err := netip.ParseAddr(string(r.Prefix)); err == nil {
		r.Prefix = nullable(netip.PrefixFrom(address, address.BitLen()).String())
	} else if prefix, err := netip.ParsePrefix(string(r.Prefix)); err == nil {
		r.Prefix = nullable(prefix.String())
	}
}

func invalidRule(kind, format string, args ...any) *reply {
	return neutronFault(http.StatusBadRequest, "SecurityGroup"+kind, format, args...)
}

func (r *securityRule) check() *reply {
	prefix, err := netip.ParsePrefix(string(r.Prefix))
	switch {
	case r.Name != "":
		return neutronFault(http.StatusBadRequest, "HTTPBadRequest", "Unrecognized attribute(s) 'name'")
	case r.Direction != "ingress" && r.Direction != "egress":
		return neutronFault(http.StatusBadRequest, "HTTPBadRequest",
			"Invalid input for direction. Reason: %s is not in valid_values.", r.Direction)
	case r.EtherType != "IPv4" && r.EtherType != "IPv6":
		return invalidRule("RuleInvalidEtherType", "Security group rule for ethertype '%s' not supported.", r.EtherType)
	case r.Protocol.nullable != "" && r.Protocol.number() < 0:
		return invalidRule("RuleInvalidProtocol", "Security group rule protocol %s not supported.", r.Protocol.nullable)
	case r.EtherType == "IPv4" && slices.Contains([]int{41, 43, 44, 58, 59, 60}, r.Protocol.number()):
		return invalidRule("EthertypeConflictWithProtocol", "Invalid ethertype IPv4 for protocol %s.", r.Protocol.nullable)
	case r.Prefix == "":
		return nil
	case err != nil:
		return neutronFault(http.StatusBadRequest, "InvalidCIDR", "Invalid CIDR %s given as IP prefix.", r.Prefix)
	case prefix.Addr().Is4() != (r.EtherType == "IPv4"):
		return invalidRule("RuleParameterConflict", "Conflicting value ethertype %s for CIDR %s", r.EtherType, r.Prefix)
	case r.RemoteGroup != "":
		return invalidRule("MultipleRemoteEntites",
			"Only one of remote_ip_prefix or remote_group_id or remote_address_group_id may be provided.")
	}
	return nil
}

func (r *securityRule) checkPorts() *reply {
	switch number := r.Protocol.number(); {
	case r.Min == nil && r.Max == nil:
	case number < 0:
		return invalidRule("ProtocolRequiredWithPorts", "Must also specify protocol if port range is given.")
	case number == 1 || number == 58:
		if r.Min == nil || max(*r.Min, *cmp.Or(r.Max, r.Min)) > 255 {
			return invalidRule("InvalidIcmpValue", "Invalid value for ICMP type or code. It must be 0 to 255.")
		}
	case !slices.Contains([]int{6, 17, 33, 132, 136}, number):
		return invalidRule("InvalidProtocolForPort", "Ports cannot be specified for protocol %d.", number)
	case r.Min == nil || r.Max == nil || *r.Min > *r.Max:
		return invalidRule("InvalidPortRange", "For TCP/UDP protocols, port_range_min must be <= port_range_max")
	case *r.Min < 1 || *r.Max > 65535:
		return invalidRule("InvalidPortValue", "Invalid value for port")
	}
	return nil
}

// equals ignores the description, the spelling of the protocol, and a prefix that admits everyone.
func (r *securityRule) equals(other *securityRule) bool { return r.key() == other.key() }

func (r *securityRule) key() string {
	prefix := r.Prefix
	if prefix == "0.0.0.0/0" || prefix == "::/0" {
		prefix = ""
	}
	return fmt.Sprintln(r.Direction, r.EtherType, r.Protocol.number(), *cmp.Or(r.Min, new(-1)), *cmp.Or(r.Max, new(-1)),
		r.RemoteGroup, prefix)
}
