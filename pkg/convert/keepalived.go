package convert

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

const keepalivedPrefix = "keepalived-operator.redhat-cop.io/"

func convertKeepalivedGroup(d *document) {
	from, group := d.at("spec"), d.become("KeepalivedGroup")
	group.at("metadata").remove("namespace")
	if from.at("interfaceFromIP").text() != "" {
		from.at("interface").leaveOut("interfaceFromIP finds the interface")
	}
	if image := from.at("image"); strings.Contains(image.text(), "ose-keepalived-ipfailover") {
		image.leaveOut("it is the operator's default, and Ironstack has its own")
	}
	if auth := from.at("passwordAuth"); auth.at("secretRef.name").text() != "" {
		auth.lose("VRRPv3, which Ironstack speaks, has no passwords")
	} else {
		auth.at("secretKey").drop()
	}
	to := group.at("spec")
	to.carry(from, nil)

	allowed := d.run.AllowedCIDRs
	if len(allowed) == 0 {
		allowed = d.servedAddresses()
		if len(allowed) == 0 {
			from.refuse("a group needs allowedCIDRs: give them with --allowed-cidrs, or import its Services along with it")
		}
		from.warn("allowedCIDRs has only the addresses of the Services in the input: widen it for others")
	}
	if !d.borrowSize(len(allowed), 0) {
		return
	}
	for _, each := range allowed {
		to.at("allowedCIDRs").next().setText(each.String())
	}
	d.run.steps.stop(d)
}

func (d *document) servedAddresses() []netip.Prefix {
	if d.run.served == nil {
		d.run.indexServices()
	}
	return d.run.served[[2]string{d.namespace, d.name}]
}

// indexServices also files each address under no namespace, where a group that names none finds it.
func (r *run) indexServices() {
	r.served = map[[2]string][]netip.Prefix{}
	for _, service := range r.documents {
		if service.kind != serviceKind {
			continue
		}
		namespace, name, _ := strings.Cut(service.at("metadata.annotations").key(keepalivedPrefix+"keepalivedgroup").text(), "/")
		addresses := append(service.at("spec.externalIPs").items(), service.at("spec.loadBalancerIP"))
		for _, ingress := range service.at("status.loadBalancer.ingress").items() {
			addresses = append(addresses, ingress.at("ip"))
		}
		var served []netip.Prefix
		for _, each := range addresses {
			if address, err := netip.ParseAddr(each.text()); err == nil {
				served = append(served, netip.PrefixFrom(address, address.BitLen()))
			}
		}
		for _, group := range [][2]string{{namespace, name}, {"", name}} {
			r.served[group] = append(r.served[group], served...)
		}
	}
	for group, served := range r.served {
		slices.SortFunc(served, netip.Prefix.Compare)
		r.served[group] = slices.Compact(served)
	}
}

func (d *document) rewriteServiceAnnotations() {
	annotations := d.at("metadata.annotations")
	lost := map[string]bool{}
	for key, value := range annotations.entries() {
		switch name, isPeers := strings.CutPrefix(key, keepalivedPrefix); {
		case !isPeers:
		case name == "keepalivedgroup" && strings.Contains(value.text(), "/"):
			value.rewrite(value.text()[strings.Index(value.text(), "/")+1:])
			annotations.rename(key, v1alpha1.KeepalivedGroupAnnotation)
		case name == "keepalivedgroup":
			value.refuse("must be <namespace>/<name>")
		case name == "spreadvips":
			annotations.rename(key, v1alpha1.SpreadVIPsAnnotation)
		default:
			value.lose("has no counterpart")
			lost[key] = true
		}
	}
	removeKeys(annotations.node, func(key string) bool { return lost[key] })
}
