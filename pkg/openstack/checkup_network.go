package openstack

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
)

// clusterNetwork is a cluster's network as far as it exists. One that the cluster will make has no ID.
type clusterNetwork struct {
	Resource
	subnets []Subnet
}

func (n clusterNetwork) overlap(cidr netip.Prefix) (netip.Prefix, bool) {
	for _, each := range n.subnets {
		if each.CIDR.Overlaps(cidr) {
			return each.CIDR, true
		}
	}
	return netip.Prefix{}, false
}

// networkAndSubnets looks up a network and subnets on it. It returns no network unless all are found.
func (c *Checkup) networkAndSubnets(ctx context.Context, f *findings, field string, network *v1alpha1.NetworkParam,
	subnets []v1alpha1.SubnetParam,
) (on Resource, subnetIDs []string) {
	var failure error
	if network != nil {
		on, failure = c.session.Network(ctx, *network)
		f.add(failure, "%s.network", field)
	}
	for at, param := range subnets {
		subnet, err := c.session.SubnetOn(ctx, param, &on)
		f.add(err, "%s.subnets[%d]", field, at)
		subnetIDs, failure = append(subnetIDs, subnet.ID), errors.Join(failure, err)
	}
	if failure != nil {
		return Resource{}, nil
	}
	return on, subnetIDs
}

// network checks that the nodes can resolve names, hold the endpoint's address and route their pods.
func (c *Checkup) network(ctx context.Context, f *findings, spec *v1alpha1.IronstackClusterSpec, podCIDRs []string) {
	cloud := spec.OpenStack
	found, chosen := c.networkAndSubnets(ctx, f, "openStack", cloud.Network, cloud.Subnets)
	on := clusterNetwork{Resource: found}
	for _, each := range cloud.ManagedSubnets {
		on.subnets = append(on.subnets, Subnet{CIDR: Prefix(string(each.CIDR)), DNSNameservers: asStrings(each.DNSNameservers)})
	}
	if on.ID != "" {
		all, err := c.session.SubnetsOf(ctx, on.ID)
		if err != nil {
			f.add(err, "openStack.subnets")
		}
		on.subnets = slices.DeleteFunc(all, func(each Subnet) bool { return len(chosen) > 0 && !slices.Contains(chosen, each.ID) })
	}
	if len(on.subnets) == 0 {
		return
	}
	if !slices.ContainsFunc(on.subnets, func(each Subnet) bool { return len(each.DNSNameservers) > 0 }) {
		f.warn("name servers", errors.New("no subnet names one, so the nodes can pull no image unless the cloud supplies a resolver"),
			"Set dnsNameservers on the subnet. The templates take OPENSTACK_DNS_NAMESERVERS.")
	}
	c.heldAddress(ctx, f, spec, on)
	if err := c.session.CheckManagedGroups(ctx, cloud, on.Resource); err != nil {
		f.addRefusal("openStack.managedSecurityGroups", err,
			"Use a network with port security, or remove this field for a cluster with no firewall.")
	} else if cloud.ManagedSecurityGroups != nil {
		c.podTraffic(ctx, f, cloud.ManagedSecurityGroups, on, podCIDRs)
	}
}

// podTraffic says nothing to those who list their CNI's ports, because they have chosen one.
func (c *Checkup) podTraffic(
	ctx context.Context, f *findings, groups *v1alpha1.ManagedSecurityGroups, on clusterNetwork, podCIDRs []string,
) {
	const subject, advice = "openStack.managedSecurityGroups.allowPodCIDRs", "Use a CNI that always tunnels between nodes."
	if !groups.AllowPodCIDRs {
		if groups.AllowAllInClusterTraffic && len(podCIDRs) > 0 {
			f.warn(subject, errors.New("is off, so Neutron drops the packets of a CNI that routes"), advice)
		}
		return
	}
	if err := c.podRouting(ctx, on, podCIDRs); transport.KindOf(err) == transport.Refused {
		f.warn(subject, fmt.Errorf("has no effect: %w", err), advice)
	} else if len(podCIDRs) > 0 {
		f.add(err, subject)
	}
}

func (c *Checkup) podRouting(ctx context.Context, on clusterNetwork, podCIDRs []string) error {
	for _, cidr := range podCIDRs {
		if subnet, overlaps := on.overlap(Prefix(cidr)); overlaps {
			return transport.Refused.Errorf("the pod CIDR %s overlaps the subnet %s", cidr, subnet)
		}
	}
	if on.ID == "" {
		return nil
	}
	return c.session.CheckPodRouting(ctx, on.Resource)
}

func (c *Checkup) heldAddress(ctx context.Context, f *findings, spec *v1alpha1.IronstackClusterSpec, on clusterNetwork) {
	server := spec.APIServer
	if server == nil || server.ManagedLoadBalancer.IsEnabled() || on.ID == "" || !c.session.IsForeign(on.Resource) {
		return
	}
	subject, address := "apiServer.fixedIP", string(server.FixedIP)
	if server.Keepalived != nil {
		subject = "apiServer.keepalived"
	} else if address == "" {
		return
	}
	if address == "" && spec.ControlPlaneEndpoint != nil && !ptr.Deref(server.EnableFloatingIP, true) &&
		Prefix(spec.ControlPlaneEndpoint.Host).IsValid() {
		address = spec.ControlPlaneEndpoint.Host
	}
	if _, onNetwork := on.overlap(Prefix(address)); address != "" && !onNetwork {
		return
	}
	const advice = "Use managedLoadBalancer, or a network of this project."
	err := c.session.CheckHeldAddress(ctx, spec, on.Resource, address)
	if transport.KindOf(err) == transport.Refused && server.Keepalived != nil && server.Keepalived.FromPool != nil {
		f.warn(subject, fmt.Errorf("if the pool's addresses are in the cluster's subnets, %w", err), advice)
	} else {
		f.addRefusal(subject, err, advice)
	}
}

// port looks up a port's references and, on another project's network, asks whether its settings are permitted.
func (c *Checkup) port(ctx context.Context, spec v1alpha1.Port, serverGroups []v1alpha1.SecurityGroupParam) error {
	plan := &PortPlan{spec: spec}
	if err := c.session.resolvePort(ctx, plan, nil); err != nil || plan.networkID == "" {
		return err
	}
	var needed []PortPermission
	if len(spec.AllowedAddressPairs) > 0 {
		needed = append(needed, AddressPairs)
	}
	if slices.ContainsFunc(spec.FixedIPs, func(ip v1alpha1.FixedIP) bool { return ip.IPAddress != "" || ip.FromPool != nil }) {
		needed = append(needed, ChosenFixedIPs)
	}
	on, err := c.session.Network(ctx, v1alpha1.NetworkParam{ID: v1alpha1.UUID(plan.networkID)})
	if err != nil || !c.session.IsForeign(on) {
		return err
	}
	if c.session.portSecurityToSend(spec.EnablePortSecurity, len(groupsOf(spec, serverGroups)) > 0, on) != nil {
		needed = append(needed, PortSecurity)
	}
	for _, permission := range needed {
		if err := c.session.CheckPortPermission(ctx, on.ID, permission); err != nil {
			return err
		}
	}
	return nil
}
