package openstack

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
)

// Security groups apply only to a port with port security. A Neutron without that extension reports no setting, and filters every port.

// LacksPortSecurity reports whether a network's ports have no port security unless they ask for it.
func (r Resource) LacksPortSecurity() bool { return !ptr.Deref(r.PortSecurity, true) }

// groupsOf returns the security groups that a spec gives one of its ports.
func groupsOf(port v1alpha1.Port, serverGroups []v1alpha1.SecurityGroupParam) []v1alpha1.SecurityGroupParam {
	if len(port.SecurityGroups) > 0 || !ptr.Deref(port.EnablePortSecurity, true) {
		return port.SecurityGroups
	}
	return serverGroups
}

// portSecurityToSend returns the setting for a port's create request, or nil to leave it to the network.
func (s *Session) portSecurityToSend(stated *bool, hasGroups bool, on Resource) *bool {
	switch {
	case stated == nil && hasGroups && on.LacksPortSecurity():
		return new(true)
	case ptr.Equal(stated, on.PortSecurity) && s.IsForeign(on):
		// Only the network's owner may send the setting, even one that changes nothing.
		return nil
	}
	return stated
}

// turnsOnPortSecurity reports whether the port gets port security only because its groups need it.
func (p PortPlan) turnsOnPortSecurity() bool {
	return p.spec.EnablePortSecurity == nil && p.portSecurity != nil
}

// explainPortSecurity says why a request has a setting that the spec lacks.
func (p PortPlan) explainPortSecurity(err error) error {
	if transport.KindOf(err) != transport.Refused || !p.turnsOnPortSecurity() {
		return err
	}
	return fmt.Errorf("%w; the port's security groups need port security, which network %s has off: "+
		"ask its owner to turn that on, or set enablePortSecurity to false for a port with no firewall", err, p.networkID)
}

// HasSecurityGroups reports whether a spec gives any port security groups.
func HasSecurityGroups(spec v1alpha1.OpenStackInstanceSpec) bool {
	return slices.ContainsFunc(spec.Ports, func(port v1alpha1.Port) bool { return len(groupsOf(port, spec.SecurityGroups)) > 0 })
}

// UnfilteredPorts returns those of the given ports that a server's spec gives security groups, and that have port security off.
func UnfilteredPorts(server *v1alpha1.OpenStackServer, ports []Port) (unfiltered []Port) {
	for _, port := range ports {
		if ptr.Deref(port.PortSecurity, true) || port.Mark().Owner != server.Annotations[v1alpha1.MarkAnnotation] {
			continue
		}
		for i, spec := range server.Spec.Ports {
			if port.Name == PortName(server.Name, i, spec) && len(groupsOf(spec, server.Spec.SecurityGroups)) > 0 {
				unfiltered = append(unfiltered, port)
			}
		}
	}
	return unfiltered
}

// CheckManagedGroups returns an error of the kind Refused if a cluster's managed security groups cannot apply on its network.
// A network that the cluster has yet to make has no ID.
func (s *Session) CheckManagedGroups(ctx context.Context, spec *v1alpha1.OpenStackClusterSpec, on Resource) error {
	switch {
	case spec.ManagedSecurityGroups == nil:
		return nil
	case spec.DisablesPortSecurity():
		return &transport.Error{Kind: transport.Refused, Message: "no group applies while managedNetwork.enablePortSecurity is false"}
	case !on.LacksPortSecurity():
		return nil
	}
	err := s.CheckPortPermission(ctx, on.ID, PortSecurity)
	if transport.KindOf(err) == transport.Refused {
		return fmt.Errorf("no group applies, because the network has port security off, and %w", err)
	}
	return err
}
