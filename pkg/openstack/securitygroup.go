package openstack

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/extensions/security/groups"
	"k8s.io/utils/ptr"

	"github.com/ironstack/ironstack/pkg/openstack/config"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
)

// SecurityGroup is what matters of a security group.
type SecurityGroup struct {
	Common
	Rules []Rule `json:"security_group_rules"`
}

// Rule is a rule of a security group. Unlike gophercloud's, it can tell ICMP's type 0 from none.
type Rule struct {
	ID            string `json:"id,omitempty"`
	GroupID       string `json:"security_group_id"`
	Description   string `json:"description,omitempty"`
	Direction     string `json:"direction"`
	EtherType     string `json:"ethertype"`
	Protocol      string `json:"protocol,omitempty"`
	PortMin       *int32 `json:"port_range_min,omitempty"`
	PortMax       *int32 `json:"port_range_max,omitempty"`
	RemoteGroupID string `json:"remote_group_id,omitempty"`
	RemotePrefix  string `json:"remote_ip_prefix,omitempty"`
	// RemoteAddressGroupID is only ever on the rules of others.
	RemoteAddressGroupID string `json:"remote_address_group_id,omitempty"`
}

// SecurityGroups is the collection of security groups.
var SecurityGroups = Collection[SecurityGroup]{service: config.Network, path: "security-groups", Noun: "security group"}

var securityRules = Collection[Common]{service: config.Network, path: "security-group-rules", Noun: "security group rule"}

// CreateSecurityGroup sends one create request. Neutron gives the group the cloud's default rules, which usually let everything out.
func (s *Session) CreateSecurityGroup(ctx context.Context, name string, label OwnerDescription) (SecurityGroup, error) {
	return SecurityGroups.exchange(ctx, s, "creating security group "+name, func(neutron *gophercloud.ServiceClient) gophercloud.Result {
		return groups.Create(ctx, neutron, groups.CreateOpts{Name: name, Description: label.String()}).Result
	})
}

// effect is what a rule does. Neutron takes rules of one effect for duplicates, however they are written.
type effect struct {
	direction, etherType, protocol string
	portMin, portMax               int32
	remote                         string
}

const (
	icmp, icmpV6 = "1", "58"
	noPort       = -1
)

// protocolNumbers has the names that Neutron knows.
var protocolNumbers = map[string]string{
	"any": "", "ip": "", "0": "", "icmp": icmp, "igmp": "2", "ipip": "4", "tcp": "6", "egp": "8", "udp": "17",
	"dccp": "33", "ipv6-encap": "41",
	"ipv6-route": "43", "ipv6-frag": "44", "rsvp": "46", "gre": "47", "esp": "50", "ah": "51", "ipv6-icmp": icmpV6, "icmpv6": icmpV6,
	"ipv6-nonxt": "59", "ipv6-opts": "60", "ospf": "89", "vrrp": "112", "pgm": "113", "sctp": "132", "udplite": "136",
}

func protocolNumber(name string) string {
	if number, known := protocolNumbers[strings.ToLower(name)]; known {
		return number
	}
	return strings.ToLower(name)
}

func (r Rule) effect() effect {
	e := effect{
		r.Direction, r.EtherType, protocolNumber(r.Protocol), ptr.Deref(r.PortMin, noPort), ptr.Deref(r.PortMax, noPort),
		r.RemoteGroupID + r.RemoteAddressGroupID,
	}
	if e.protocol == icmp && e.etherType == "IPv6" {
		e.protocol = icmpV6
	}
	if e.portMin == 1 && e.portMax == 65535 {
		e.portMin, e.portMax = noPort, noPort
	}
	if prefix := Prefix(r.RemotePrefix); prefix.Bits() > 0 {
		e.remote = prefix.String()
	}
	return e
}

// Prefix reads an address or a CIDR as the network that it stands for. Anything else gives a prefix that is not valid.
func Prefix(text string) netip.Prefix {
	if address, err := netip.ParseAddr(text); err == nil {
		return netip.PrefixFrom(address, address.BitLen())
	}
	prefix, _ := netip.ParsePrefix(text)
	return prefix.Masked()
}

// complete returns a rule as Neutron wants it.
func (r Rule) complete(groupID, owner string) Rule {
	r.GroupID, r.Description = groupID, OwnerDescription{Purpose: r.Description, Owner: owner}.String()
	r.Protocol = strings.ToLower(r.Protocol)
	switch protocolNumber(r.Protocol) {
	case "":
		r.Protocol = ""
	case icmp, icmpV6:
	default:
		r.PortMax = cmp.Or(r.PortMax, r.PortMin)
	}
	if r.RemotePrefix != "" {
		r.RemotePrefix = Prefix(r.RemotePrefix).String()
	}
	return r
}

// ruleChanges returns the wanted rules whose effect the group lacks, and the owner's rules whose effect is no longer wanted.
func ruleChanges(group SecurityGroup, wanted []Rule, owner string) (add, remove []Rule) {
	has, wants := map[effect]bool{}, map[effect]bool{}
	for _, rule := range group.Rules {
		has[rule.effect()] = true
	}
	for _, rule := range wanted {
		rule = rule.complete(group.ID, owner)
		if does := rule.effect(); !wants[does] {
			wants[does] = true
			if !has[does] {
				add = append(add, rule)
			}
		}
	}
	return add, slices.DeleteFunc(slices.Clone(group.Rules), func(rule Rule) bool {
		return wants[rule.effect()] || markIn(rule.Description).Owner != owner
	})
}

// KeepRules makes the owner's rules in a group the wanted ones. It adds before it removes, so an edit drops no traffic in between,
// and it leaves the rules of others. Neutron refuses duplicates, so it can be repeated.
func (s *Session) KeepRules(ctx context.Context, group SecurityGroup, wanted []Rule, owner string) error {
	add, remove := ruleChanges(group, wanted, owner)
	if err := s.addRules(ctx, group.Name, add); err != nil {
		return err
	}
	for _, rule := range remove {
		if err := securityRules.Delete(ctx, s, rule.ID); err != nil {
			return err
		}
	}
	return nil
}

// addRules tries all in one request. If Neutron refuses that, one by one tells which rule is at fault, and lets the others in.
func (s *Session) addRules(ctx context.Context, group string, rules []Rule) (refusal error) {
	if len(rules) == 0 {
		return nil
	}
	doing := "adding rules to " + group
	if len(rules) == 1 {
		purpose, _, _ := strings.Cut(rules[0].Description, " ["+markKey)
		doing = fmt.Sprintf("adding the rule %q to %s", purpose, group)
	}
	err := s.call(ctx, config.Network, doing, func(neutron *gophercloud.ServiceClient) error {
		body := map[string][]Rule{securityRules.plural(): rules}
		_, err := neutron.Post(ctx, neutron.ServiceURL(securityRules.path), body, nil, nil) //nolint:bodyclose // gophercloud closes it.
		return err
	})
	switch kind := transport.KindOf(err); {
	case len(rules) == 1 && kind == transport.Conflict && strings.Contains(err.Error(), "already exists"):
		return nil
	case len(rules) == 1 || kind != transport.Conflict && kind != transport.Refused && kind != transport.NotFound:
		return err
	}
	for _, rule := range rules {
		refusal = cmp.Or(refusal, s.addRules(ctx, group, []Rule{rule}))
	}
	return refusal
}
