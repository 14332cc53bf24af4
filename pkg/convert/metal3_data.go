package convert

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// carryDataTemplate puts a Metal3DataTemplate into a machine. Several machines can take the same.
func carryDataTemplate(d *document, to place) {
	d.absorb()
	from := d.at("spec").enter()
	from.at("clusterName").drop()
	for _, item := range from.at("metaData.strings").items() {
		to.at("metaData").key(item.at("key").take()).setText(item.at("value").take())
	}
	// The config drive has these already.
	for _, item := range from.at("metaData.objectNames").enter().items() {
		isName := slices.Contains([]string{"name", "hostname", "local-hostname", "local_hostname"}, item.at("key").text())
		if isName && slices.Contains([]string{"machine", "metal3machine"}, strings.ToLower(item.at("object").text())) {
			item.drop()
		}
	}
	network, data := from.at("networkData").enter(), to.at("networkData")
	carryLinks(network.at("links"), data.at("links"))
	for family, networks := range network.at("networks").entries() {
		for _, each := range networks.items() {
			carryNetwork(family, each, data.at("networks"))
		}
	}
	data.at("dns").copy(network.at("services.dns"))
}

func carryLinks(from field, to place) {
	for _, kind := range []string{"ethernets", "bonds", "vlans"} {
		for _, each := range from.at(kind).items() {
			link := to.next()
			link.at("name").copy(each.at("id"))
			link.at("mtu").copy(each.at("mtu"))
			switch kind {
			case "ethernets":
				each.at("type").dropIf("phy")
				link.at("macAddress").copy(each.at("macAddress.string"))
				link.at("fromHostInterface").copy(each.at("macAddress.fromHostInterface"))
			case "bonds":
				link.at("bond.links").copy(each.at("bondLinks"))
				link.at("bond.mode").copy(each.at("bondMode"))
				link.at("bond.xmitHashPolicy").copy(each.at("bondXmitHashPolicy"))
			case "vlans":
				link.at("vlan.id").copy(each.at("vlanID"))
				link.at("vlan.link").copy(each.at("vlanLink"))
			}
			// A bond or a VLAN has the address of the NIC beneath.
			each.at("macAddress.fromHostInterface").drop()
		}
	}
}

var addressMethods = map[string]v1alpha1.AddressMethod{
	"ipv4DHCP": v1alpha1.AddressDHCPv4, "ipv6DHCP": v1alpha1.AddressDHCPv6, "ipv6SLAAC": v1alpha1.AddressSLAAC,
}

func carryNetwork(family string, from field, networks place) {
	to, method := networks.next(), addressMethods[family]
	if method == "" && family != "ipv4" && family != "ipv6" {
		return
	}
	from.at("id").drop()
	to.at("link").copy(from.at("link"))
	if method != "" {
		to.at("automatic").setText(string(method))
		return
	}
	pool := to.at("fromPool")
	pool.at("apiGroup").setText("ipam.metal3.io")
	pool.at("kind").setText("IPPool")
	pool.at("name").copy(from.at("ipAddressFromIPPool"))
	pool.carry(from.at("fromPoolRef"), nil)
	for _, route := range from.at("routes").enter().items() {
		target, length, via := route.at("network").text(), cmp.Or(route.at("prefix").text(), "0"), route.at("gateway.string")
		isDefault := (target == "0.0.0.0" || target == "::") && length == "0"
		switch fromPool := either(route, "gateway.fromPoolRef.name", "gateway.fromIPPool"); {
		case isDefault && via.exists():
			to.at("gateway").copy(via)
		case via.exists():
			added := to.at("routes").next()
			added.at("to").setText(target + "/" + length)
			added.at("via").copy(via)
		case isDefault && fromPool.text() == pool.at("name").text():
			// A pool's gateway gives the default route by itself.
			route.at("gateway").drop()
		default:
			continue
		}
		route.at("network").drop()
		route.at("prefix").drop()
	}
}
