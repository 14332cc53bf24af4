package deploy

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/workload"
)

// This file says where hosts are. The agent's routes and the image server have no login, so they answer only there.

func prefixesOf(cidrs []v1alpha1.CIDR) (prefixes []netip.Prefix) {
	for _, cidr := range cidrs {
		prefix, _ := netip.ParsePrefix(string(cidr))
		prefixes = append(prefixes, prefix.Masked())
	}
	return prefixes
}

// prefixes returns the fewest prefixes that hold exactly the range.
func (r dhcpRange) prefixes() (all []netip.Prefix) {
	for next := r.begin; r.contains(next); {
		bits := next.BitLen()
		for ; bits > 0; bits-- {
			wider := netip.PrefixFrom(next, bits-1)
			if wider.Masked().Addr() != next || !r.contains(lastOf(wider)) {
				break
			}
		}
		prefix := netip.PrefixFrom(next, bits)
		all, next = append(all, prefix), lastOf(prefix).Next()
	}
	return all
}

// agentNetworks are those that the spec names, by agentCIDRs or as a range to lease.
func (i *Ironic) agentNetworks() []netip.Prefix {
	networks := prefixesOf(i.Spec.Networking.AgentCIDRs)
	ranges, _ := i.dhcpRanges() // Check reports the error.
	for _, each := range ranges {
		networks = append(networks, each.prefixes()...)
	}
	return networks
}

func (i *Ironic) imageNetworks() []netip.Prefix {
	return append(i.agentNetworks(), prefixesOf(i.Spec.Networking.BMCCIDRs)...)
}

// ServesImagesTo reports whether the image server answers an address.
func (i *Ironic) ServesImagesTo(client netip.Addr) bool {
	return slices.ContainsFunc(i.imageNetworks(), func(network netip.Prefix) bool { return network.Contains(client) })
}

// IsOpenToHosts reports whether hosts can reach Ironic by more than the cluster's Service.
func (i *Ironic) IsOpenToHosts() bool { return i.bootHost() != i.serviceHost() }

// GuardsHostRoutes reports whether the API's pods of a template answer only hosts where there is no login.
func GuardsHostRoutes(pod *corev1.PodSpec) bool { return findContainer(pod, proxyContainer) != nil }

func (i *Ironic) listsNetworks() bool {
	return len(i.Spec.Networking.AgentCIDRs)+len(i.Spec.Networking.BMCCIDRs) > 0
}

// servesHosts reports whether a load balancer is the hosts' way in.
func (i *Ironic) servesHosts(endpoint v1alpha1.ExternalEndpoint) bool {
	external := i.Spec.Networking.ExternalIP
	isOnlyWay := !i.Address().IsValid() && external == ""
	return endpoint.Endpoint == v1alpha1.EndpointInternal && i.listsNetworks() &&
		(isOnlyWay || slices.Contains(endpoint.LoadBalancerIPs, external))
}

func (i *Ironic) checkHostNetworks() error {
	switch network := i.Spec.Networking; {
	case network.ExternalIP != "" && !i.listsNetworks():
		return errors.New("networking.externalIP: list the networks that come by it in networking.bmcCIDRs and networking.agentCIDRs")
	case i.Address().IsValid() && len(i.agentNetworks()) == 0:
		// The network of ipAddress will not do: nodes may be in it, and they masquerade their pods.
		return errors.New("networking.ipAddress: no host would be served: " +
			"list the addresses that hosts boot with in networking.agentCIDRs, or give networking.dhcp a range")
	case slices.ContainsFunc(i.Spec.ExternalEndpoints, func(each v1alpha1.ExternalEndpoint) bool {
		return each.SharedIP && i.servesHosts(each)
	}):
		return errors.New("externalEndpoints: hosts come by the internal one, and sharedIP would hide their addresses")
	}
	return nil
}

// admit tells a server whom to answer where there is no login, and which fields to name when it refuses.
func (i *Ironic) admit(container *corev1.Container, networks []netip.Prefix, fields string) {
	flag := func(name string, value any) {
		container.Command = append(container.Command, fmt.Sprint("--", name, "=", value))
	}
	container.Env = append(container.Env, workload.FieldEnv("POD_IPS", "status.podIPs"))
	external := i.Spec.Networking.ExternalIP
	if i.Address().IsValid() {
		flag("at", i.provisioningHost())
	}
	if external != "" {
		flag("at", external)
	}
	// A Service or a NAT brings hosts to the pod's own address.
	if i.listsNetworks() && (external != "" || !i.Address().IsValid()) {
		flag("at", "$(POD_IPS)")
	}
	for _, network := range networks {
		flag("from", network)
	}
	flag("advice", "a host's network belongs in spec.networking."+fields)
}
