package cluster

import (
	"cmp"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// role is what a resource is to its cluster. It is in the record and in the resource's label, so it never changes.
type role string

const (
	networkRole  role = "network"
	routerRole   role = "router"
	balancerRole role = "load-balancer"
	// addressRole is the port that reserves keepalived's address.
	addressRole         role = "port/api-server"
	floatingRole        role = "floating-ip/api-server"
	bastionFloatingRole role = "floating-ip/bastion"
	// givenRouterRole is the user's router, while the subnets are attached to it. It is never deleted.
	givenRouterRole role = "given-router"
	// leaseRole is a claim on an IPAM pool, which its ID names.
	leaseRole role = "lease"
)

// The roles of which there are several start with one of these, and a slash.
const (
	subnetRoles        = "subnet"
	securityGroupRoles = "security-group"
	serverGroupRoles   = "server-group"
)

func (r role) kind() string {
	first, _, _ := strings.Cut(string(r), "/")
	return first
}

func (r role) isInCloud() bool { return r != leaseRole }

// comesAndGoes reports whether a resource is removed from a living cluster when it is no longer wanted.
func (r role) comesAndGoes() bool {
	return r == bastionFloatingRole || r == securityGroupRole(v1alpha1.ManagedGroupBastion) || r.kind() == serverGroupRoles
}

func subnetRole(spec v1alpha1.ManagedSubnet) role {
	if strings.Contains(string(spec.CIDR), ":") {
		return subnetRoles + "/ipv6"
	}
	return subnetRoles + "/ipv4"
}

func securityGroupRole(group v1alpha1.ManagedGroup) role {
	return securityGroupRoles + "/" + role(group)
}

// endpointKind is what leads to the control plane.
type endpointKind int

const (
	usersOwn endpointKind = iota
	byLoadBalancer
	byKeepalived
	byFloatingIP
	byFixedIP
)

func endpointKindOf(spec *v1alpha1.IronstackClusterSpec) endpointKind {
	switch api := spec.APIServer; {
	case api == nil:
		return usersOwn
	case api.ManagedLoadBalancer.IsEnabled():
		return byLoadBalancer
	case api.Keepalived != nil:
		return byKeepalived
	case api.FixedIP != "":
		return byFixedIP
	}
	return byFloatingIP
}

func wantsFloatingIP(spec *v1alpha1.IronstackClusterSpec) bool {
	by := endpointKindOf(spec)
	return spec.OpenStack != nil && by != usersOwn && by != byFixedIP && ptr.Deref(spec.APIServer.EnableFloatingIP, true)
}

func hasExternalNetwork(spec *v1alpha1.OpenStackClusterSpec) bool {
	return ptr.Deref(spec.EnableExternalNetwork, true)
}

const defaultPort = 6443

// port is the one that the API servers listen on.
func (s *scope) port() int32 {
	spec := &s.cluster.Spec
	if spec.APIServer == nil {
		return cmp.Or(s.owner.Spec.ClusterNetwork.APIServerPort, defaultPort)
	}
	return cmp.Or(spec.APIServer.Port, ptr.Deref(spec.ControlPlaneEndpoint, v1alpha1.APIEndpoint{}).Port, defaultPort)
}

// wantedGroups returns the security groups to make. Keepalived needs one for its adverts, even where the user brings the others.
func wantedGroups(spec *v1alpha1.IronstackClusterSpec) []v1alpha1.ManagedGroup {
	switch managed := spec.OpenStack.ManagedSecurityGroups != nil; {
	case managed && spec.OpenStack.Bastion.IsEnabled():
		return []v1alpha1.ManagedGroup{v1alpha1.ManagedGroupControlPlane, v1alpha1.ManagedGroupWorker, v1alpha1.ManagedGroupBastion}
	case managed:
		return []v1alpha1.ManagedGroup{v1alpha1.ManagedGroupControlPlane, v1alpha1.ManagedGroupWorker}
	case endpointKindOf(spec) == byKeepalived:
		return []v1alpha1.ManagedGroup{v1alpha1.ManagedGroupControlPlane}
	}
	return nil
}

// wantedRoles returns all that a spec may call for, but for the server groups of its machines.
func wantedRoles(spec *v1alpha1.IronstackClusterSpec) (roles []role) {
	want := func(wanted bool, each role) {
		if wanted {
			roles = append(roles, each)
		}
	}
	by := endpointKindOf(spec)
	want(by == byKeepalived && spec.APIServer.Keepalived.FromPool != nil, leaseRole)
	cloud := spec.OpenStack
	if cloud == nil {
		return roles
	}
	managed := len(cloud.ManagedSubnets) > 0
	want(managed, networkRole)
	want(managed && cloud.Router == nil && hasExternalNetwork(cloud), routerRole)
	want(managed && cloud.Router != nil, givenRouterRole)
	want(by == byLoadBalancer, balancerRole)
	want(by == byKeepalived, addressRole)
	want(wantsFloatingIP(spec), floatingRole)
	want(cloud.Bastion.IsEnabled() && hasExternalNetwork(cloud), bastionFloatingRole)
	for _, each := range cloud.ManagedSubnets {
		roles = append(roles, subnetRole(each))
	}
	for _, each := range wantedGroups(spec) {
		roles = append(roles, securityGroupRole(each))
	}
	return roles
}

// name returns a resource's name, which is for people only.
func (s *scope) name(suffix string) string {
	const longestStem = 200
	stem := s.cluster.Namespace + "-" + s.cluster.Name
	return strings.TrimSuffix(stem[:min(len(stem), longestStem)]+"-"+suffix, "-")
}

func (s *scope) tags() (tags []string) {
	for _, tag := range s.cluster.Spec.OpenStack.Tags {
		tags = append(tags, string(tag))
	}
	return tags
}
