package convert

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"
)

// hostsIronic returns the Ironic that hosts are given to, and its document if the input has it.
func (r *run) hostsIronic() (namespace, name string, found *document) {
	if r.Ironic == "" && len(r.ironics) == 1 {
		return r.ironics[0].namespace, r.ironics[0].name, r.ironics[0]
	}
	namespace, name, isWhole := strings.Cut(cmp.Or(r.Ironic, "ironic"), "/")
	if !isWhole {
		return "", namespace, nil
	}
	return namespace, name, cmp.Or(r.named[identity{standaloneIronic, namespace, name}],
		r.named[identity{openStackIronic, namespace, name}])
}

func (d *document) referToIronic(to place) {
	if d.run.Ironic == "" && len(d.run.ironics) > 1 {
		d.run.refuse("", "the input has several Ironics: name that of the hosts with --ironic")
	}
	namespace, name, _ := d.run.hostsIronic()
	to.at("name").setText(name)
	if namespace != "" && namespace != d.namespace {
		to.at("namespace").setText(namespace)
	}
}

// admitHosts lets the hosts of other namespaces use the Ironic that came with them.
func (r *run) admitHosts() {
	_, _, ironic := r.hostsIronic()
	if ironic == nil || len(ironic.objects) == 0 || ironic.namespace == "" {
		return
	}
	admitted := map[string]bool{ironic.namespace: true}
	for _, d := range r.documents {
		if (d.isRow || d.kind.Kind == "BareMetalHost" && d.replaced) && !admitted[d.namespace] {
			admitted[d.namespace] = true
			if d.namespace == "" {
				ironic.warn("some hosts name no namespace: unless they go to this one, add theirs to spec.allowedNamespaces")
			} else {
				place{object: ironic.objects[0]}.at("spec.allowedNamespaces.names").next().setText(d.namespace)
			}
		}
	}
}

func convertStandaloneIronic(d *document) {
	from, to := d.at("spec"), d.become("Ironic").at("spec").open()
	network := from.at("networking")
	for _, unused := range []field{from.at("highAvailability"), network.at("bindInterface"), network.at("dhcp.serveDNS")} {
		unused.dropIf("false")
	}
	network.at("imageServerTLSPort").dropIf("6183")
	network.at("rpcPort").dropIf("6189", "8089")
	for _, part := range []field{from.at("tls"), from.at("database"), from.at("deployRamdisk"), network.at("dhcp")} {
		if part.isEmpty() {
			part.drop()
		}
	}
	if !from.at("tls.certificateName").exists() && !from.at("tls").isEmpty() {
		from.at("tls").lose("has no counterpart")
	}
	loseForeignContainers(from.at("overrides"))
	to.carry(from, rules{
		{from: "networking.ipAddress"}, {from: "networking.keepalived"}, {from: "overrides.containers"}, {from: "overrides.initContainers"},
	})
	for _, list := range []string{"overrides.containers", "overrides.initContainers"} {
		for _, container := range from.at(list).enter().items() {
			if !container.isUsed() {
				to.at(list).next().copy(container)
			}
		}
	}

	keepalived, manager := network.at("keepalived"), network.at("ipAddressManager")
	manager.dropIf("keepalived")
	if keepalived.isMapping() && keepalived.at("enabled").decide(true) ||
		!keepalived.isMapping() && keepalived.decide(false) || manager.isUsed() {
		to.at("networking.keepalived").open()
	}
	carryAddress(network.at("ipAddress"), network.at("dhcp.networkCIDR"), to.at("networking"))
	carryExtraConfig(from.at("extraConfig"), to.at("customServiceConfig"))
	if downloader := from.at("deployRamdisk.disableDownloader"); downloader.is(true) {
		downloader.warn("your overrides must now put the files kernel and initramfs in the volume ramdisk")
	}
	if from.at("database.host").exists() {
		from.at("database").warn("name an empty database: hosts are enrolled anew, and the old nodes would stand in their way")
		if from.at("database.tlsCertificateName").text() == "" {
			to.at("database.disableTLS").set(boolean(true))
			from.at("database").warn(
				"disableTLS is set, as the operator uses no TLS here: BMC passwords cross the network in the clear until you remove it")
		}
	}
	warnOfHostNetworks(network, to)
	if login := from.at("apiCredentialsName"); d.isLive() && login.exists() {
		login.warn("if the operator made this Secret, it goes with its Ironic: import it along, or remove the field")
	}
	d.run.steps.stop(d)
}

// warnOfHostNetworks names what the peers have no field for: they serve boot files and the agent's routes to anyone.
func warnOfHostNetworks(from field, to place) {
	if to.at("networking.dhcp").exists() {
		from.warn("only the hosts that boot by its DHCP are served: " +
			"list other hosts in networking.agentCIDRs, and BMCs that fetch virtual media in networking.bmcCIDRs")
	} else {
		from.warn("say whom it serves: " +
			"list the hosts' networks in networking.agentCIDRs, and BMCs that fetch virtual media in networking.bmcCIDRs")
	}
}

// loseForeignContainers finds the changes to containers that only the operator's pod has.
func loseForeignContainers(overrides field) {
	for _, container := range append(overrides.at("containers").items(), overrides.at("initContainers").items()...) {
		name := container.at("name").text()
		if !container.at("image").exists() && !slices.Contains([]string{"ironic", "dnsmasq", "keepalived"}, name) {
			container.lose("Ironstack's pod has no container %s", name)
		}
	}
}

// carryAddress adds the length of the prefix, which DHCP depends on.
func carryAddress(address, subnet field, to place) {
	given := address.document.run.IronicAddress
	_, length, _ := strings.Cut(subnet.text(), "/")
	switch parsed, err := netip.ParseAddr(address.take()); {
	case address.text() == "":
		supplyAddress(address, to)
	case err == nil && given.Addr() == parsed:
		to.at("ipAddress").setText(given.String())
	case length != "":
		to.at("ipAddress").setText(address.text() + "/" + length)
	case err == nil && !subnet.exists():
		to.at("ipAddress").setText(netip.PrefixFrom(parsed, parsed.BitLen()).String())
	default:
		to.at("ipAddress").copy(address)
		address.warn("must now have the length of its prefix, as in 192.0.2.2/24")
	}
}

// supplyAddress sees to an Ironic that is on a provisioning network, and whose address the input does not tell.
func supplyAddress(lacking field, network place) {
	switch given := lacking.document.run.IronicAddress; {
	case !network.at("interface").exists() && !network.at("provisionNetwork").exists():
	case given.IsValid():
		network.at("ipAddress").setText(given.String())
	default:
		lacking.refuse("Ironstack needs the address at which hosts reach Ironic: give it with --ironic-address")
	}
}

func carryExtraConfig(from field, to place) {
	var ini strings.Builder
	section := ""
	for _, option := range from.items() {
		group, name, value := cmp.Or(option.at("group").take(), "DEFAULT"), option.at("name").take(), option.at("value").take()
		if strings.ContainsAny(group+name, "[]=:#;\r\n") || name == "" || strings.ContainsAny(value, "\r\n") {
			option.refuse("is not one line of an INI file")
		}
		if group != section {
			section = group
			fmt.Fprintf(&ini, "[%s]\n", group)
		}
		fmt.Fprintf(&ini, "%s = %s\n", name, value)
	}
	if ini.Len() > 0 {
		to.setText(ini.String())
	}
}
