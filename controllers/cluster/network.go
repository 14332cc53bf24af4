package cluster

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// topology is what the endpoint needs to know of the network, beyond its status.
type topology struct {
	network openstack.Resource
	// subnets are those that machines may have addresses in, the primary one first.
	subnets []subnet
	// gatewayNetworkID is where the router leads.
	gatewayNetworkID string
	// groupsRefused is why the managed security groups cannot apply, if they cannot.
	groupsRefused string
}

type subnet struct {
	id     string
	prefix netip.Prefix
}

// subnetOf returns the subnet that holds an address. It has no ID if none does.
func (t topology) subnetOf(address string) subnet {
	parsed, _ := netip.ParseAddr(address)
	for _, each := range t.subnets {
		if each.prefix.Contains(parsed) {
			return each
		}
	}
	return subnet{}
}

// subnetsBeside returns the subnet of an address, if the cluster has it, and then the first of the other IP version.
func (t topology) subnetsBeside(address string) []string {
	own := t.subnetOf(address)
	if own.id == "" {
		return nil
	}
	if at := slices.IndexFunc(t.subnets, func(each subnet) bool { return each.prefix.Addr().Is4() != own.prefix.Addr().Is4() }); at >= 0 {
		return []string{own.id, t.subnets[at].id}
	}
	return []string{own.id}
}

// survey is one run of the network's task. Its result counts once it is whole.
type survey struct {
	status v1alpha1.OpenStackClusterStatus
	topology
	// known is the last result, if that was for the same spec. A new resource of the same name then changes nothing.
	known  *v1alpha1.OpenStackClusterStatus
	groups []openstack.SecurityGroup
}

// reconcileNetwork makes or resolves the network, its router and the security groups. A failure keeps what was known.
func (r *reconciler) reconcileNetwork(ctx context.Context, s *scope) reconcile.Outcome {
	spec := s.cluster.Spec
	if spec.OpenStack == nil {
		s.seen.FailureDomains = failureDomains(&spec, nil)
		return reconcile.Done()
	}
	spec.ControlPlaneEndpoint = &v1alpha1.APIEndpoint{Port: s.port()}
	inputs := fingerprint(spec) + fingerprint(s.podCIDRs()) + s.record.entry(securityGroupRole(bastions)).ID
	v := &survey{known: &v1alpha1.OpenStackClusterStatus{}}
	if last := s.seen.OpenStack; last != nil && last.ObservedGeneration == s.cluster.Generation {
		v.known = last
	}
	network := v.resolveNetwork
	if len(spec.OpenStack.ManagedSubnets) > 0 {
		network = v.makeNetwork
	}
	r.noticeReplacedServers(ctx, s)
	outcome := s.run(ctx, &s.network, inputs,
		v.resolveExternalNetwork,
		network,
		v.checkManagedGroups,
		v.chooseSubnets,
		v.coverAddress,
		v.reconcileRouter,
		v.choosePodCIDRs,
		v.makeGroups,
		func(context.Context, *scope) reconcile.Outcome {
			s.seen.OpenStack, s.topology, s.networkOf = &v.status, v.topology, inputs
			s.tolerate(surveyZones(ctx, s))
			return reconcile.Done()
		},
		r.findUnfilteredServers,
		v.reconcileRules,
	)
	s.networkIsCurrent = s.networkOf == inputs
	return outcome
}

// pinnedNetwork resolves a reference to what it meant before, for as long as that exists.
func pinnedNetwork(ctx context.Context, s *scope, knownID string, param v1alpha1.NetworkParam) (openstack.Resource, error) {
	if knownID != "" {
		found, err := s.session.Network(ctx, v1alpha1.NetworkParam{ID: v1alpha1.UUID(knownID)})
		if transport.KindOf(err) != transport.NotFound {
			return found, err
		}
	}
	return s.session.Network(ctx, param)
}

func (v *survey) resolveExternalNetwork(ctx context.Context, s *scope) reconcile.Outcome {
	param := s.cluster.Spec.OpenStack.ExternalNetwork
	if param == nil {
		return reconcile.Done()
	}
	known := v.known
	if s.isInUse() {
		// The field can no longer change, so the edit of another is no reason to look again.
		known = cmp.Or(s.seen.OpenStack, known)
	}
	found, err := pinnedNetwork(ctx, s, idOf(known.ExternalNetwork), *param)
	if err == nil && !found.External {
		return reconcile.Blocked(v1alpha1.ReasonReferenceNotFound, "openStack.externalNetwork: network %s is not external", found.ID)
	}
	v.status.ExternalNetwork = &v1alpha1.OpenStackResource{ID: found.ID, Name: found.Name}
	return failed("openStack.externalNetwork", err)
}

func (v *survey) resolveNetwork(ctx context.Context, s *scope) reconcile.Outcome {
	if v.known.Network.ID != "" {
		pinned := &v1alpha1.OpenStackClusterSpec{Network: &v1alpha1.NetworkParam{ID: v1alpha1.UUID(v.known.Network.ID)}}
		for _, each := range v.known.Subnets {
			pinned.Subnets = append(pinned.Subnets, v1alpha1.SubnetParam{ID: v1alpha1.UUID(each.ID)})
		}
		if outcome := v.resolve(ctx, s, pinned); outcome.Reason() != v1alpha1.ReasonReferenceNotFound {
			return outcome
		}
	}
	return v.resolve(ctx, s, s.cluster.Spec.OpenStack)
}

func (v *survey) resolve(ctx context.Context, s *scope, spec *v1alpha1.OpenStackClusterSpec) reconcile.Outcome {
	var network openstack.Resource
	var err error
	if spec.Network != nil {
		network, err = s.session.Network(ctx, *spec.Network)
		if err != nil {
			return failed("openStack.network", err)
		}
	}
	v.status.Subnets = nil
	for i, param := range spec.Subnets {
		found, err := s.session.SubnetOn(ctx, param, &network)
		if err != nil {
			return failed(fmt.Sprintf("openStack.subnets[%d]", i), err)
		}
		v.addSubnet(found.ID, found.Name, found.CIDR)
	}
	v.status.Network, v.status.PortSecurity = v1alpha1.OpenStackResource{ID: network.ID, Name: network.Name}, network.PortSecurity
	v.network = network
	return reconcile.Done()
}

func (v *survey) addSubnet(id, name, cidr string) {
	v.status.Subnets = append(v.status.Subnets,
		v1alpha1.OpenStackSubnet{OpenStackResource: v1alpha1.OpenStackResource{ID: id, Name: name}, CIDR: v1alpha1.CIDR(cidr)})
}

func (v *survey) makeNetwork(ctx context.Context, s *scope) reconcile.Outcome {
	const field = "openStack.managedNetwork"
	settings := ptr.Deref(s.cluster.Spec.OpenStack.ManagedNetwork, v1alpha1.ManagedNetwork{})
	network, outcome := resource[openstack.Network]{role: networkRole, in: openstack.Networks, field: field,
		create: func(label openstack.OwnerDescription) (openstack.Network, error) {
			return s.session.CreateNetwork(ctx, s.name(""), settings, label)
		}}.obtain(ctx, s)
	if !outcome.IsDone() {
		return outcome
	}
	if s.cluster.Spec.OpenStack.ManagedSecurityGroups != nil && !s.isInUse() && !ptr.Deref(network.PortSecurity, true) {
		// The cloud's default is off. The machines' ports could do without this, but not those of Octavia's amphorae.
		settings.EnablePortSecurity = cmp.Or(settings.EnablePortSecurity, new(true))
	}
	adjusted, err := s.session.AdjustNetwork(ctx, network, settings)
	s.tolerate(failed(field, err))
	if err == nil {
		network = adjusted
	}
	v.status.Network, v.status.PortSecurity = v1alpha1.OpenStackResource{ID: network.ID, Name: network.Name}, network.PortSecurity
	v.network = openstack.Resource{ID: network.ID, ProjectID: network.ProjectID, PortSecurity: network.PortSecurity}
	if !s.isInUse() && !openstack.HasNameServers(s.cluster.Spec.OpenStack.ManagedSubnets) {
		s.warnOnce("NoNameServers",
			"openStack.managedSubnets have no dnsNameservers. Unless the cloud supplies a resolver, the nodes can pull no image")
	}
	for i, spec := range s.cluster.Spec.OpenStack.ManagedSubnets {
		if outcome := v.makeSubnet(ctx, s, fmt.Sprintf("openStack.managedSubnets[%d]", i), spec); !outcome.IsDone() {
			return outcome
		}
	}
	return reconcile.Done()
}

func (v *survey) makeSubnet(ctx context.Context, s *scope, field string, spec v1alpha1.ManagedSubnet) reconcile.Outcome {
	made, outcome := resource[openstack.Subnet]{role: subnetRole(spec), in: openstack.Subnets, field: field,
		create: func(label openstack.OwnerDescription) (openstack.Subnet, error) {
			return s.session.CreateSubnet(ctx, s.name(""), v.status.Network.ID, spec, label)
		}}.obtain(ctx, s)
	// Only an ID shows that the subnet was made. A refused request stays counted if a crash or a conflict came before
	// the refusal was saved.
	switch added := s.hasUsedNetwork() && len(s.cluster.Spec.OpenStack.ManagedSubnets) > 1 && s.record.entry(subnetRole(spec)).ID == ""; {
	case added && outcome.IsBlocked() && outcome.Reason() != v1alpha1.ReasonCloudUnavailable:
		s.tolerate(outcome)
		return reconcile.Done()
	case !outcome.IsDone():
		return outcome
	case made.CIDR != openstack.Prefix(string(spec.CIDR)) || made.NetworkID != v.status.Network.ID:
		return s.needsRecreate("%s.cidr: subnet %s was made as %s, and Neutron cannot change that", field, made.ID, made.CIDR)
	case made.IPv6AddressMode != openstack.IPv6Mode(spec):
		s.tolerate(s.needsRecreate("%s.ipv6AddressMode: subnet %s was made as %s, and Neutron cannot change that",
			field, made.ID, made.IPv6AddressMode))
	}
	s.tolerate(failed(field, s.session.AdjustSubnet(ctx, made, spec)))
	v.addSubnet(made.ID, made.Name, made.CIDR.String())
	return reconcile.Done()
}

// hasUsedNetwork is not implied by isInUse: a cluster on hosts can gain openStack.
func (s *scope) hasUsedNetwork() bool {
	return s.isInUse() && s.seen.OpenStack != nil ||
		slices.ContainsFunc(s.machines, func(each machine) bool { return each.instanceID() != "" })
}

// chooseSubnets lists the subnets that machines may be in, and puts the primary one first.
func (v *survey) chooseSubnets(ctx context.Context, s *scope) reconcile.Outcome {
	spec := &s.cluster.Spec
	for _, each := range v.status.Subnets {
		v.subnets = append(v.subnets, subnet{id: each.ID, prefix: openstack.Prefix(string(each.CIDR))})
	}
	if len(v.subnets) == 0 && (spec.APIServer != nil || spec.OpenStack.ManagedSecurityGroups != nil) {
		all, err := s.session.SubnetsOf(ctx, v.status.Network.ID)
		if err != nil {
			return failed("openStack.network", err)
		}
		for _, each := range all {
			v.subnets = append(v.subnets, subnet{id: each.ID, prefix: each.CIDR})
		}
	}
	primary := slices.IndexFunc(v.subnets, func(each subnet) bool { return each.prefix.Addr().Is4() })
	if param := spec.OpenStack.PrimarySubnet; param != nil {
		found, err := s.session.SubnetOn(ctx, *param, &openstack.Resource{ID: v.status.Network.ID})
		if err != nil {
			return failed("openStack.primarySubnet", err)
		}
		primary = slices.IndexFunc(v.subnets, func(each subnet) bool { return each.id == found.ID })
		if primary < 0 && len(v.subnets) > 0 {
			return reconcile.Blocked(v1alpha1.ReasonReferenceNotFound,
				"openStack.primarySubnet: subnet %s is not one of openStack.subnets", found.ID)
		}
	}
	if primary > 0 {
		v.subnets[0], v.subnets[primary] = v.subnets[primary], v.subnets[0]
	}
	return reconcile.Done()
}

// coverAddress refuses a network on which later machines could not hold keepalived's address.
func (v *survey) coverAddress(ctx context.Context, s *scope) reconcile.Outcome {
	reserved := s.record.entry(addressRole)
	if reserved.ID == "" || !s.isInUse() || len(s.cluster.Spec.OpenStack.ManagedSubnets) > 0 {
		return reconcile.Done()
	}
	home := v.subnetOf(reserved.Address).id
	port, err := openstack.Ports.Get(ctx, s.session, reserved.ID)
	switch gone := transport.KindOf(err) == transport.NotFound; {
	case err != nil && !gone:
		return failed("apiServer.keepalived", err)
	case home == "" || !gone && port.AddressIn(home) == "":
		return reconcile.Blocked(v1alpha1.ReasonInvalidSpec,
			"openStack.network and openStack.subnets must keep the subnet of keepalived's address %s", reserved.Address)
	}
	return reconcile.Done()
}
