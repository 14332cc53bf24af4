// Package defaults fills the spec of an instance with what its cluster supplies, for machines and the bastion alike.
package defaults

import (
	"slices"
	"strings"

	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// ServerGroupOf names the Machines that share a managed server group with this one. It outlasts a rollout.
func ServerGroupOf(owner *clusterv1.Machine) string {
	switch deployment, set := owner.Labels[clusterv1.MachineDeploymentNameLabel], owner.Labels[clusterv1.MachineSetNameLabel]; {
	case util.IsControlPlaneMachine(owner):
		return "control-plane"
	case deployment != "":
		return "deployment/" + deployment
	case set != "":
		return "set/" + set
	}
	return "machines"
}

// NeedsNetwork reports whether an instance has a port for the cluster to place.
func NeedsNetwork(spec *v1alpha1.OpenStackInstanceSpec) bool {
	return len(spec.Ports) == 0 || slices.ContainsFunc(spec.Ports, isUnplaced)
}

func isUnplaced(port v1alpha1.Port) bool {
	return port.Network == nil && !slices.ContainsFunc(port.FixedIPs, func(ip v1alpha1.FixedIP) bool { return ip.Subnet != nil })
}

// Apply gives an instance the cluster's tags, network and security group. A node also gets the use of the pods' addresses
// and, in the control plane, of the endpoint's.
func Apply(
	spec *v1alpha1.OpenStackInstanceSpec, cluster *v1alpha1.OpenStackClusterSpec, status *v1alpha1.IronstackClusterStatus,
	role v1alpha1.ManagedGroup,
) {
	for _, tag := range cluster.Tags {
		if !slices.Contains(spec.Tags, tag) {
			spec.Tags = append(spec.Tags, tag)
		}
	}
	network := status.OpenStack
	if network == nil {
		return
	}
	if len(spec.Ports) == 0 {
		spec.Ports = []v1alpha1.Port{{}}
	}
	api, at := ptr.Deref(status.APIServer, v1alpha1.APIServerStatus{}), slices.IndexFunc(spec.Ports, isUnplaced)
	if at < 0 && len(api.SubnetIDs) > 0 {
		at = slices.IndexFunc(spec.Ports, func(port v1alpha1.Port) bool { return isOn(port, network) })
	}
	primary := &spec.Ports[max(0, at)]
	for i := range spec.Ports {
		if isUnplaced(spec.Ports[i]) {
			place(&spec.Ports[i], network)
		}
	}
	if cluster.ManagedSecurityGroups == nil {
		joinKeepalived(spec, primary, network, role)
	} else {
		join(spec, cluster, network, role)
	}
	if role != v1alpha1.ManagedGroupBastion {
		allowPods(spec, network)
	}
	if role == v1alpha1.ManagedGroupControlPlane && api.FixedIP != "" && api.LoadBalancer == nil {
		allow(spec, primary, api.FixedIP, network)
		if at >= 0 && len(primary.FixedIPs) == 0 {
			// Neutron might choose a subnet in which the node could not hold the address.
			for _, id := range api.SubnetIDs {
				primary.FixedIPs = append(primary.FixedIPs, v1alpha1.FixedIP{Subnet: &v1alpha1.SubnetParam{ID: v1alpha1.UUID(id)}})
			}
		}
	}
}

// isOn reports whether a port names the cluster's network or one of its subnets, by ID or by name.
func isOn(port v1alpha1.Port, cluster *v1alpha1.OpenStackClusterStatus) bool {
	is := func(known v1alpha1.OpenStackResource, id v1alpha1.UUID, name string) bool {
		return strings.EqualFold(string(id), known.ID) || name != "" && name == known.Name
	}
	if port.Network != nil {
		return is(cluster.Network, port.Network.ID, ptr.Deref(port.Network.Filter, v1alpha1.NeutronFilter{}).Name)
	}
	return slices.ContainsFunc(port.FixedIPs, func(ip v1alpha1.FixedIP) bool {
		return ip.Subnet != nil && slices.ContainsFunc(cluster.Subnets, func(known v1alpha1.OpenStackSubnet) bool {
			return is(known.OpenStackResource, ip.Subnet.ID, ptr.Deref(ip.Subnet.Filter, v1alpha1.SubnetFilter{}).Name)
		})
	})
}

func place(port *v1alpha1.Port, network *v1alpha1.OpenStackClusterStatus) {
	port.Network = &v1alpha1.NetworkParam{ID: v1alpha1.UUID(network.Network.ID)}
	if len(port.FixedIPs) == 0 {
		for _, subnet := range network.Subnets {
			port.FixedIPs = append(port.FixedIPs, v1alpha1.FixedIP{Subnet: &v1alpha1.SubnetParam{ID: v1alpha1.UUID(subnet.ID)}})
		}
	}
}

func groupOf(role v1alpha1.ManagedGroup, network *v1alpha1.OpenStackClusterStatus) (group v1alpha1.SecurityGroupParam, found bool) {
	at := slices.IndexFunc(network.SecurityGroups, func(group v1alpha1.SecurityGroupStatus) bool { return group.Role == role })
	if at < 0 {
		return group, false
	}
	return v1alpha1.SecurityGroupParam{ID: v1alpha1.UUID(network.SecurityGroups[at].ID)}, true
}

// join gives an instance the managed group of its role.
func join(
	spec *v1alpha1.OpenStackInstanceSpec, cluster *v1alpha1.OpenStackClusterSpec, network *v1alpha1.OpenStackClusterStatus,
	role v1alpha1.ManagedGroup,
) {
	if managed, found := groupOf(role, network); found {
		spec.SecurityGroups = append(spec.SecurityGroups, managed)
	}
	// An earlier release has provisioned such clusters. Their old and new machines must go on reaching each other.
	for i, port := range spec.Ports {
		if cluster.DisablesPortSecurity() && isOn(port, network) && port.EnablePortSecurity == nil &&
			len(port.SecurityGroups)+len(port.AllowedAddressPairs) == 0 {
			spec.Ports[i].EnablePortSecurity = new(false)
		}
	}
}

// joinKeepalived adds keepalived's group to whatever a port has, which with no other is Neutron's default.
// Nobody has asked for that group, so it never brings a firewall to a port that would have none.
func joinKeepalived(
	spec *v1alpha1.OpenStackInstanceSpec, primary *v1alpha1.Port, network *v1alpha1.OpenStackClusterStatus, role v1alpha1.ManagedGroup,
) {
	managed, found := groupOf(role, network)
	if !found {
		return
	}
	if len(spec.SecurityGroups) > 0 {
		spec.SecurityGroups = append(spec.SecurityGroups, managed)
	} else if len(primary.SecurityGroups) == 0 && isFiltered(spec, primary, network) {
		primary.SecurityGroups = []v1alpha1.SecurityGroupParam{{Filter: &v1alpha1.NeutronFilter{Name: "default"}}}
	}
	for i, port := range spec.Ports {
		if len(port.SecurityGroups) > 0 {
			spec.Ports[i].SecurityGroups = append(spec.Ports[i].SecurityGroups, managed)
		}
	}
}

// isFiltered reports whether a port on the cluster's network will have port security.
func isFiltered(spec *v1alpha1.OpenStackInstanceSpec, port *v1alpha1.Port, network *v1alpha1.OpenStackClusterStatus) bool {
	hasGroups := len(spec.SecurityGroups)+len(port.SecurityGroups) > 0
	return ptr.Deref(port.EnablePortSecurity, hasGroups || ptr.Deref(network.PortSecurity, true))
}

// allowPods leaves out a port with groups of its own: it lacks the managed group's rule, and the pairs would widen the user's groups.
func allowPods(spec *v1alpha1.OpenStackInstanceSpec, network *v1alpha1.OpenStackClusterStatus) {
	for i, port := range spec.Ports {
		if isOn(port, network) && len(port.SecurityGroups) == 0 {
			for _, cidr := range network.PodCIDRs {
				allow(spec, &spec.Ports[i], string(cidr), network)
			}
		}
	}
}

// allow lets a port send from an address. Without port security it may anyway, and Neutron would refuse the pair.
func allow(spec *v1alpha1.OpenStackInstanceSpec, port *v1alpha1.Port, address string, network *v1alpha1.OpenStackClusterStatus) {
	has := slices.ContainsFunc(port.AllowedAddressPairs, func(pair v1alpha1.AddressPair) bool { return pair.IPAddress == address }) ||
		slices.ContainsFunc(port.FixedIPs, func(ip v1alpha1.FixedIP) bool { return string(ip.IPAddress) == address })
	if !has && isFiltered(spec, port, network) {
		port.AllowedAddressPairs = append(port.AllowedAddressPairs, v1alpha1.AddressPair{IPAddress: address})
	}
}
