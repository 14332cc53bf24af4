package cluster

import (
	"context"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// obtainFloatingIP returns the cluster's own floating IP in a role, or else the project's one of the wanted address, or else a new one.
func (r *reconciler) obtainFloatingIP(
	ctx context.Context, s *scope, of role, field, wanted string,
) (none openstack.FloatingIP, _ reconcile.Outcome) {
	var networkID string
	own := resource[openstack.FloatingIP]{role: of, in: openstack.FloatingIPs, field: field,
		address: func(floating openstack.FloatingIP) string { return floating.Address },
		prepare: func() (outcome reconcile.Outcome) {
			networkID, outcome = externalNetworkID(ctx, s, new(ptr.Deref(s.seen.OpenStack, v1alpha1.OpenStackClusterStatus{})),
				s.topology.gatewayNetworkID)
			return outcome
		},
		create: func(label openstack.OwnerDescription) (openstack.FloatingIP, error) {
			return s.session.CreateFloatingIP(ctx, networkID, wanted, label)
		}}
	if found, outcome := own.find(ctx, s); found != nil || !outcome.IsDone() {
		return ptr.Deref(found, none), outcome
	}
	if wanted == "" {
		return own.make(ctx, s)
	}
	given, err := s.session.FindFloatingIPs(ctx, wanted)
	switch {
	case err != nil:
		return none, failed(field, err)
	case len(given) == 0:
		made, outcome := own.make(ctx, s)
		if outcome.Reason() == v1alpha1.ReasonRequestRefused {
			outcome = outcome.Explained("; the project has no floating IP " + wanted)
		}
		return made, outcome
	case given[0].Mark().Owner != "":
		return none, reconcile.Blocked(v1alpha1.ReasonAddressInUse, "%s: %s belongs to another cluster, bastion or pool", field, wanted)
	}
	return given[0], r.connector.MayAdopt(ctx, s.cluster.Spec.OpenStack.IdentityRef)
}

// spareNamedAddress takes the mark off a floating IP that the cluster has allocated and its spec names, so that it stays.
func (s *scope) spareNamedAddress(ctx context.Context, of role) reconcile.Outcome {
	named := ptr.Deref(s.cluster.Spec.APIServer, v1alpha1.APIServerSpec{}).FloatingIP
	if of == bastionFloatingRole {
		named = ptr.Deref(s.cluster.Spec.OpenStack.Bastion, v1alpha1.Bastion{}).FloatingIP
	}
	if named == "" {
		return reconcile.Done()
	}
	held, err := look(ctx, s, of, openstack.FloatingIPs)
	if err == nil && held.own != nil && held.own.Address == string(named) {
		err = s.session.DisownFloatingIP(ctx, *held.own)
	}
	return failed("floatingIP", err)
}

// point makes a floating IP lead to a port. One that the user has given is never taken from another port.
func (s *scope) point(ctx context.Context, field string, floating openstack.FloatingIP, portID, address string) reconcile.Outcome {
	if floating.Mark().Owner != s.record.Mark && floating.PortID != "" && floating.PortID != portID {
		return reconcile.Blocked(v1alpha1.ReasonAddressInUse, "%s: %s is in use by port %s", field, floating.Address, floating.PortID)
	}
	return failed(field, s.session.PointFloatingIP(ctx, floating, portID, address))
}

// reachablePort returns an instance's port and IPv4 address for a floating IP: on the cluster's network, if it has one there.
func (s *scope) reachablePort(ctx context.Context, field, instanceID string) (portID, address string, _ reconcile.Outcome) {
	ports, err := s.session.PortsOf(ctx, instanceID)
	if err != nil {
		return "", "", failed(field, err)
	}
	for _, port := range ports {
		for _, each := range port.Addresses {
			onCluster := s.seen.OpenStack != nil && port.NetworkID == s.seen.OpenStack.Network.ID
			switch {
			case etherTypeOf(each.Address) == ipv6:
			case onCluster:
				return port.ID, each.Address, reconcile.Done()
			case portID == "":
				portID, address = port.ID, each.Address
			}
		}
	}
	if portID == "" {
		return "", "", reconcile.Blocked(v1alpha1.ReasonNoAddress,
			"%s: instance %s has no IPv4 address for it to lead to", field, instanceID)
	}
	return portID, address, reconcile.Done()
}

// moveFloatingIP keeps the endpoint's floating IP on one machine of the control plane.
func (r *reconciler) moveFloatingIP(ctx context.Context, s *scope) reconcile.Outcome {
	floating, outcome := r.floatingIP(ctx, s)
	if !outcome.IsDone() {
		return outcome
	}
	machines := slices.DeleteFunc(s.controlPlane(), func(m machine) bool { return m.instanceID() == "" })
	holder := -1
	if floating.PortID != "" {
		port, err := openstack.Ports.Get(ctx, s.session, floating.PortID)
		if err != nil {
			return failed(floatingField, err)
		}
		holder = slices.IndexFunc(machines, func(m machine) bool { return m.instanceID() == port.DeviceID })
	}
	next := nextHolder(machines, holder)
	if next < 0 {
		s.seen.APIServer.Members = nil
		return reconcile.Done()
	}
	if next != holder {
		portID, address, outcome := s.reachablePort(ctx, floatingField, machines[next].instanceID())
		if outcome.IsDone() && holder >= 0 {
			outcome = failed(floatingField, s.session.PointFloatingIP(ctx, floating, portID, address))
		} else if outcome.IsDone() {
			outcome = s.point(ctx, floatingField, floating, portID, address)
		}
		if !outcome.IsDone() {
			return outcome
		}
		s.Eventf("Moved", "The floating IP %s now leads to %s", floating.Address, machines[next].name)
	}
	s.seen.APIServer.Members = []string{machines[next].name}
	return reconcile.Done()
}

// nextHolder moves the address only from a machine that is leaving or down, and only to one that has joined.
// With no holder the oldest machine will do: the first needs the address before it can have a Node.
func nextHolder(machines []machine, holder int) int {
	fit := func(m machine) bool { return !m.leaving && !m.down }
	if holder >= 0 && fit(machines[holder]) {
		return holder
	}
	if joined := slices.IndexFunc(machines, func(m machine) bool { return !m.leaving && m.isAlive() }); joined >= 0 {
		return joined
	} else if holder >= 0 {
		return holder
	}
	return slices.IndexFunc(machines, fit)
}
