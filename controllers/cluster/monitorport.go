package cluster

import (
	"context"
	"slices"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// releaseMonitorPorts prepares the deletion of a load balancer of the provider ovn, which probes from one port in each subnet.
// Load balancers of any project share that port, so only the provider knows whether it is still needed, and it checks
// only the subnets in which the deleted load balancer has a member. A subnet that has the port and no member gets a placeholder.
func (s *scope) releaseMonitorPorts(ctx context.Context, balancer openstack.LoadBalancer) reconcile.Outcome {
	if !balancer.IsOVN() || !assess(balancer).IsDone() {
		return reconcile.Done()
	}
	outcome := s.addPlaceholder(ctx, balancer)
	if outcome.IsBlocked() && outcome.Reason() != v1alpha1.ReasonCloudUnavailable {
		cause := outcome.Message()
		s.Warningf("Left", "The monitor port of load balancer %s may stay: %s", balancer.ID, cause)
		return reconcile.Done()
	}
	return outcome
}

func (s *scope) addPlaceholder(ctx context.Context, balancer openstack.LoadBalancer) reconcile.Outcome {
	pools, err := s.session.Backends(ctx, balancer, s.record.Mark)
	if err != nil || len(pools) == 0 {
		return failed(balancerField, err)
	}
	subnetIDs := []string{balancer.SubnetID}
	for _, each := range s.topology.subnets {
		subnetIDs = append(subnetIDs, each.id)
	}
	for _, id := range slices.Compact(subnetIDs) {
		if slices.ContainsFunc(pools, func(pool openstack.Backend) bool {
			return slices.ContainsFunc(pool.Members, func(member openstack.Member) bool { return member.SubnetID == id })
		}) {
			continue
		}
		ports, err := s.session.MonitorPorts(ctx, id)
		if err != nil {
			return failed(balancerField, err)
		}
		if len(ports) > 0 {
			// The port's own address leads to nobody's server.
			at := openstack.PortAddress{SubnetID: id, Address: ports[0].AddressIn(id)}
			return s.change(ctx, &s.teardown, balancer, func(ctx context.Context) error {
				return s.session.AddMember(ctx, pools[0], at, "placeholder", s.record.Mark)
			})
		}
	}
	return reconcile.Done()
}
