package cluster

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/retry"
)

// removal says how the resources of one kind of role are deleted.
type removal struct {
	kind   string
	remove remover
}

type remover func(context.Context, *scope, role) reconcile.Outcome

// removals has every kind of role, each before what it stands on.
var removals = []removal{
	{leaseRole.kind(), leave},
	{floatingRole.kind(), removeFloatingIP},
	{balancerRole.kind(), removeFrom(openstack.LoadBalancers, (*scope).releaseBalancer)},
	{addressRole.kind(), removeFrom(openstack.Ports, nil)},
	{serverGroupRoles, removeFrom(openstack.ServerGroups, nil)},
	{subnetRoles, removeFrom(openstack.Subnets, (*scope).vacate)},
	{routerRole.kind(), removeFrom(openstack.Routers, nil)},
	{networkRole.kind(), removeFrom(openstack.Networks, (*scope).awaitSubnets)},
	{securityGroupRoles, removeFrom(openstack.SecurityGroups, nil)},
	{givenRouterRole.kind(), leave},
}

// removalIndex is negative for a role that no release has, which only an edit of the record can give.
func removalIndex(of role) int {
	return slices.IndexFunc(removals, func(each removal) bool { return each.kind == of.kind() })
}

func (s *scope) removeRole(ctx context.Context, of role) reconcile.Outcome {
	if at := removalIndex(of); at >= 0 {
		return removals[at].remove(ctx, s, of)
	}
	return reconcile.Done()
}

// leave is for what is not the cluster's to delete in the cloud.
func leave(context.Context, *scope, role) reconcile.Outcome { return reconcile.Done() }

// removeFrom deletes each resource once prepare, if there is one, is done with it.
func removeFrom[T openstack.Collected](in openstack.Collection[T], prepare func(*scope, context.Context, T) reconcile.Outcome) remover {
	return func(ctx context.Context, s *scope, of role) reconcile.Outcome {
		if prepare == nil {
			return remove(ctx, s, of, in, nil)
		}
		return remove(ctx, s, of, in, func(found T) reconcile.Outcome { return prepare(s, ctx, found) })
	}
}

func removeFloatingIP(ctx context.Context, s *scope, of role) reconcile.Outcome {
	if outcome := s.spareNamedAddress(ctx, of); !outcome.IsDone() {
		return outcome
	}
	return remove(ctx, s, of, openstack.FloatingIPs, nil)
}

func (s *scope) releaseBalancer(ctx context.Context, balancer openstack.LoadBalancer) reconcile.Outcome {
	if outcome := s.awaitLastHealthReports(balancer); !outcome.IsDone() {
		return outcome
	}
	return s.releaseMonitorPorts(ctx, balancer)
}

// vacate detaches a subnet from the cluster's router, but not while that would cut off something of the user's.
func (s *scope) vacate(ctx context.Context, subnet openstack.Subnet) reconcile.Outcome {
	const mostNamed = 5
	ports, err := s.session.PortsOn(ctx, subnet.NetworkID)
	if err != nil {
		return retry.Explain(err)
	}
	var routers, monitorPorts, others []string
	for _, port := range ports {
		switch attached := port.IsRouterInterface() && port.AddressIn(subnet.ID) != ""; {
		case attached && s.isOwnRouter(ctx, port.DeviceID):
			routers = append(routers, port.DeviceID)
		case port.IsMonitorPort():
			monitorPorts = append(monitorPorts, port.ID)
		case attached || !port.IsNeutronsOwn():
			others = append(others, strings.TrimSpace(fmt.Sprintf("%s %q %s", port.ID, port.Name, port.DeviceOwner)))
		}
	}
	slices.Sort(others)
	if len(others) > 0 {
		return reconcile.Blocked(v1alpha1.ReasonInUse,
			"network %s still has %d ports that the cluster did not make, "+
				"such as those of Services' load balancers (see openStack.serviceLoadBalancers): %s",
			subnet.NetworkID, len(others), strings.Join(others[:min(len(others), mostNamed)], ", "))
	}
	// The provider ovn may leave these behind. With no other port on the network, there is nothing left to probe.
	for _, id := range monitorPorts {
		if err := openstack.Ports.Delete(ctx, s.session, id); err != nil {
			return retry.Explain(err)
		}
	}
	for _, id := range routers {
		if err := s.session.DetachSubnet(ctx, id, subnet.ID); err != nil {
			return retry.Explain(err)
		}
	}
	return reconcile.Done()
}

// awaitSubnets keeps a network that has subnets of the user's, because Neutron would delete them with it.
func (s *scope) awaitSubnets(ctx context.Context, network openstack.Network) reconcile.Outcome {
	subnets, err := s.session.SubnetsOf(ctx, network.ID)
	switch {
	case err != nil:
		return retry.Explain(err)
	case len(subnets) > 0:
		return reconcile.Blocked(v1alpha1.ReasonInUse,
			"network %s still has subnet %s, which is not the cluster's: delete that, or take the mark out of the network's description",
			network.ID, subnets[0].ID)
	}
	return reconcile.Done()
}

func (s *scope) isOwnRouter(ctx context.Context, id string) bool {
	if id == s.record.entry(routerRole).ID || id == s.record.entry(givenRouterRole).ID {
		return true
	}
	router, err := openstack.Routers.Get(ctx, s.session, id)
	return err == nil && openstack.Routers.IsOf(router, s.record.Mark)
}
