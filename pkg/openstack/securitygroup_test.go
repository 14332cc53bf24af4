package openstack

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/pkg/record"
)

func TestRuleIsComparedByItsEffect(t *testing.T) {
	owner := record.MarkOf("id", "shop", "demo")
	ports := func(rule Rule, first, last int32) Rule {
		rule.PortMin, rule.PortMax = &first, &last
		return rule
	}
	for why, c := range map[string]struct {
		wanted, stored Rule
		same           bool
	}{
		"a protocol's number":  {Rule{Protocol: "6"}, Rule{Protocol: "tcp"}, true},
		"any protocol":         {Rule{Protocol: "Any"}, Rule{}, true},
		"ICMP over IPv6":       {Rule{Protocol: "icmp", EtherType: "IPv6"}, Rule{Protocol: "ipv6-icmp", EtherType: "IPv6"}, true},
		"all ports":            {ports(Rule{Protocol: "udp"}, 1, 65535), Rule{Protocol: "udp"}, true},
		"one port":             {Rule{Protocol: "tcp", PortMin: new(int32(22))}, ports(Rule{Protocol: "tcp"}, 22, 22), true},
		"anywhere":             {Rule{RemotePrefix: "0.0.0.0/0"}, Rule{}, true},
		"host bits":            {Rule{RemotePrefix: "10.6.0.9/24"}, Rule{RemotePrefix: "10.6.0.0/24"}, true},
		"a bare address":       {Rule{RemotePrefix: "FD06:0::1"}, Rule{RemotePrefix: "fd06::1/128"}, true},
		"ICMP's type 0":        {Rule{Protocol: "icmp", PortMin: new(int32(0))}, Rule{Protocol: "icmp"}, false},
		"an ICMP type's codes": {Rule{Protocol: "icmp", PortMin: new(int32(3))}, ports(Rule{Protocol: "icmp"}, 3, 3), false},
		"an address group":     {Rule{}, Rule{RemoteAddressGroupID: "some"}, false},
	} {
		g, changes := NewWithT(t), map[bool]int{false: 1}[c.same]
		add, remove := ruleChanges(SecurityGroup{Rules: []Rule{c.stored}}, []Rule{c.wanted, c.wanted}, owner)
		g.Expect(add).To(HaveLen(changes), why)
		g.Expect(remove).To(BeEmpty(), "a user's rule stays: %s", why)

		c.stored.Description = OwnerDescription{Purpose: "ours", Owner: owner}.String()
		_, remove = ruleChanges(SecurityGroup{Rules: []Rule{c.stored}}, []Rule{c.wanted}, owner)
		g.Expect(remove).To(HaveLen(changes), why)
	}
}
