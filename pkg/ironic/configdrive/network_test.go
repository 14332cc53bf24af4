package configdrive

import (
	"encoding/json"
	"fmt"
	"net/netip"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

const pool = "fromPool: {apiGroup: ipam.cluster.x-k8s.io, kind: InClusterIPPool, name: nodes}"

var inspected = &v1alpha1.BareMetalHostSpec{BootMACAddress: "00:00:5E:00:53:01", Hardware: &v1alpha1.Hardware{NICs: []v1alpha1.NIC{
	{Name: "eno1", MAC: "00:00:5e:00:53:01"}, {Name: "eno2", MAC: "00:00:5e:00:53:02"}, {Name: "eno3", MAC: "00:00:5e:00:53:03"},
}}}

func networkOf(t *testing.T, fields string) *v1alpha1.NetworkData {
	t.Helper()
	network := &v1alpha1.NetworkData{}
	NewWithT(t).Expect(yaml.UnmarshalStrict([]byte("{"+strings.ReplaceAll(fields, "\t", " ")+"}"), network)).To(Succeed())
	return network
}

func lease(address, gateway string) Lease {
	router, _ := netip.ParseAddr(gateway)
	return Lease{Address: netip.MustParsePrefix(address), Gateway: router}
}

func TestNetworkIsWrittenInOpenStacksFormat(t *testing.T) {
	g := NewWithT(t)
	in := Input{Host: inspected, Leases: map[int]Lease{2: lease("2001:db8::10/64", "2001:db8::1")}, Network: networkOf(t, `
		links: [
			{name: data, vlan: {link: uplink, id: 100}, mtu: 1500},
			{name: uplink, bond: {links: [second, third], mode: 802.3ad, xmitHashPolicy: layer3+4}, mtu: 9000},
			{name: boot}, {name: second, fromHostInterface: eno2}, {name: third, macAddress: "00:00:5E:00:53:03"}],
		networks: [
			{link: boot, automatic: DHCPv4},
			{link: data, address: 192.0.2.10/25, gateway: 192.0.2.1, routes: [{to: 198.51.100.7/24, via: 192.0.2.2}]},
			{link: data, `+pool+`},
			{link: boot, automatic: DHCPv6}, {link: uplink, automatic: SLAAC}],
		dns: [192.0.2.53]`)}
	drive, err := Build(in)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(json.Marshal(drive.NetworkData)).To(MatchJSON(`{
		"links": [
			{"id": "boot", "type": "phy", "ethernet_mac_address": "00:00:5e:00:53:01"},
			{"id": "second", "type": "phy", "ethernet_mac_address": "00:00:5e:00:53:02"},
			{"id": "third", "type": "phy", "ethernet_mac_address": "00:00:5e:00:53:03"},
			{"id": "uplink", "type": "bond", "ethernet_mac_address": "00:00:5e:00:53:02", "mtu": 9000,
				"bond_links": ["second", "third"], "bond_mode": "802.3ad", "bond_miimon": 100, "bond_xmit_hash_policy": "layer3+4"},
			{"id": "data", "type": "vlan", "mtu": 1500, "vlan_id": 100, "vlan_link": "uplink", "vlan_mac_address": "00:00:5e:00:53:02"}],
		"networks": [
			{"id": "network0", "network_id": "network0", "link": "boot", "type": "ipv4_dhcp"},
			{"id": "network1", "network_id": "network1", "link": "data", "type": "ipv4", "ip_address": "192.0.2.10", "netmask": "255.255.255.128", "routes": [
				{"network": "0.0.0.0", "netmask": "0.0.0.0", "gateway": "192.0.2.1"},
				{"network": "198.51.100.0", "netmask": "255.255.255.0", "gateway": "192.0.2.2"}]},
			{"id": "network2", "network_id": "network2", "link": "data", "type": "ipv6", "ip_address": "2001:db8::10", "netmask": "ffff:ffff:ffff:ffff::", "routes": [
				{"network": "::", "netmask": "::", "gateway": "2001:db8::1"}]},
			{"id": "network3", "network_id": "network3", "link": "boot", "type": "ipv6_dhcp"},
			{"id": "network4", "network_id": "network4", "link": "uplink", "type": "ipv6_slaac"}],
		"services": [{"type": "dns", "address": "192.0.2.53"}]}`))
	g.Expect(fmt.Sprint(Addresses(in.Network, in.Leases))).To(Equal("[192.0.2.10 2001:db8::10]"))
	g.Expect(fmt.Sprint(Addresses(in.Network, nil))).To(Equal("[192.0.2.10]"))
	g.Expect(Addresses(nil, nil)).To(BeEmpty())
}

func TestPoolGivesTheDefaultRouteOnlyWhereNothingElseDoes(t *testing.T) {
	const leased = "{link: a, " + pool + "}, "
	leases := map[int]Lease{
		0: lease("192.0.2.10/24", ""), 1: lease("198.51.100.10/24", "198.51.100.1"), 2: lease("203.0.113.10/24", "203.0.113.1"),
	}
	for networks, expected := range map[string][]string{
		leased + leased + leased: {"198.51.100.1"},
		leased + leased + "{link: a, " + pool + ", gateway: 203.0.113.2}":                     {"203.0.113.2"},
		leased + leased + leased + `{link: a, address: "2001:db8::2/64", gateway: "fe80::1"}`: {"198.51.100.1", "fe80::1"},
	} {
		g, network := NewWithT(t), networkOf(t, "links: [{name: a}], networks: ["+networks+"]")
		before := network.DeepCopy()
		drive, err := Build(Input{Host: inspected, Network: network, Leases: leases})
		g.Expect(err).NotTo(HaveOccurred())
		var gateways []string
		for _, built := range drive.NetworkData.Networks {
			for _, route := range built.Routes {
				gateways = append(gateways, route.Gateway.String())
			}
		}
		g.Expect(gateways).To(Equal(expected), networks)
		g.Expect(network).To(Equal(before))
	}
}

func TestNetworkThatCannotWorkIsNamed(t *testing.T) {
	leases := map[int]Lease{0: lease("192.0.2.10/24", "")}
	for fields, cause := range map[string]string{
		"links: [{name: a, fromHostInterface: eno9}]": "no NIC for the link a",
		"links: [{name: a}], networks: [{link: a, " + pool + "}, {link: a, " + pool +
			"}]": "networks[1]: the pool nodes has given no address",
		"links: [{name: a}], networks: [{link: a, " + pool + `, gateway: "2001:db8::1"}]`:             "2001:db8::1 is not of the family",
		"links: [{name: a}], networks: [{link: a, " + pool + `, routes: [{to: "::/0", via: "::2"}]}]`: "::2 is not of the family",
	} {
		NewWithT(t).Expect(Build(Input{Host: inspected, Network: networkOf(t, fields), Leases: leases})).Error().
			To(MatchError(ContainSubstring(cause)))
	}
}

func TestHostMustHaveANICForEachLink(t *testing.T) {
	g, uninspected := NewWithT(t), &v1alpha1.BareMetalHostSpec{BootMACAddress: inspected.BootMACAddress}
	for _, c := range []struct {
		host           *v1alpha1.BareMetalHostSpec
		links, missing string
	}{
		{inspected, "{name: a}, {name: b, fromHostInterface: eno2}, {name: v, vlan: {link: a, id: 1}}", ""},
		{inspected, "{name: a}, {name: b, fromHostInterface: eno9}", "b"},
		{inspected, "{name: a}, {name: b, fromHostInterface: eno1}", "b"},
		{inspected, `{name: a, macAddress: "00:00:5e:00:53:09"}`, "a"},
		{uninspected, `{name: a}, {name: b, macAddress: "00:00:5e:00:53:09"}`, ""},
		{uninspected, "{name: a, fromHostInterface: eno1}", "a"},
		{&v1alpha1.BareMetalHostSpec{}, "{name: a}", "a"},
	} {
		g.Expect(MissingNIC(networkOf(t, "links: ["+c.links+"]"), c.host)).To(Equal(c.missing), c.links)
	}
	g.Expect(MissingNIC(nil, inspected)).To(BeEmpty())
}
