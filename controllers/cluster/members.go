package cluster

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// reconcileMembers makes the endpoint follow the control plane. It needs only the record and an endpoint, so a rollout
// outlasts a failure with the rest.
func (r *reconciler) reconcileMembers(ctx context.Context, s *scope) reconcile.Outcome {
	follow := map[endpointKind]step{byLoadBalancer: reconcilePools, byFloatingIP: r.moveFloatingIP}[endpointKindOf(&s.cluster.Spec)]
	if follow == nil || s.seen.APIServer == nil {
		return reconcile.Done()
	}
	outcome := s.run(ctx, &s.members, fmt.Sprint(s.controlPlane(), s.disconnected), follow)
	if outcome.IsBlocked() {
		return outcome
	}
	return outcome.NonBlocking()
}

func (s *scope) controlPlane() []machine {
	return slices.DeleteFunc(slices.Clone(s.machines), func(each machine) bool { return !each.controlPlane })
}

// reconcilePools makes one change a run.
func reconcilePools(ctx context.Context, s *scope) reconcile.Outcome {
	machines, status := s.controlPlane(), s.seen.APIServer
	if len(machines) == 0 && !s.owner.DeletionTimestamp.IsZero() {
		// The last members go with the load balancer, which is when the provider ovn deletes its monitor port.
		status.Members, status.PendingMembers = nil, nil
		return reconcile.Done()
	}
	balancer, outcome := s.recordedBalancer(ctx)
	if !outcome.IsDone() {
		return outcome
	}
	pools, err := s.session.Backends(ctx, balancer, s.record.Mark)
	at := slices.IndexFunc(pools, func(pool openstack.Backend) bool { return pool.Port == s.port() })
	if at < 0 {
		return failed(balancerField, err)
	}
	api := pools[at]
	next := roster{machines: machines, owner: s.record.Mark, ovn: balancer.IsOVN(), disconnected: s.disconnected}.decide(api,
		slices.Delete(pools, at, at+1))
	status.Members, status.PendingMembers = next.members, next.pending
	if next.change == nil {
		return next.outcome
	}
	sent := s.change(ctx, &s.members, balancer, func(ctx context.Context) error {
		switch change := next.change; {
		case change.add != nil:
			return s.session.AddMember(ctx, change.pool, memberAddress(*change.add, s.topology, balancer.Address),
				change.add.name, s.record.Mark)
		case change.remove != nil:
			return s.session.RemoveMember(ctx, change.pool, *change.remove)
		default:
			return s.session.RemoveBackend(ctx, change.pool)
		}
	})
	if sent.IsBlocked() || !next.outcome.IsBlocked() {
		return sent
	}
	return next.outcome
}

// recordedBalancer returns the load balancer if it takes changes. One that is gone is the endpoint's to make again.
func (s *scope) recordedBalancer(ctx context.Context) (balancer openstack.LoadBalancer, _ reconcile.Outcome) {
	if id := s.record.entry(balancerRole).ID; id != "" {
		var err error
		balancer, err = openstack.LoadBalancers.Get(ctx, s.session, id)
		if transport.KindOf(err) == transport.NotFound {
			s.endpoint, s.seen.APIServer.Members, s.seen.APIServer.PendingMembers = periodicTask{}, nil, nil
		} else if err != nil {
			return balancer, failed(balancerField, err)
		}
	}
	if !openstack.LoadBalancers.IsOf(balancer, s.record.Mark) {
		return balancer, reconcile.Waiting(v1alpha1.ReasonLoadBalancerPending, "the cluster has no load balancer")
	}
	return balancer, assess(balancer)
}

// memberAddress prefers the IP version of the load balancer, and then the cluster's subnets in their order.
func memberAddress(m machine, t topology, balancerAddress string) openstack.PortAddress {
	rank := func(address string) (rank int) {
		rank = slices.Index(t.subnets, t.subnetOf(address))
		if rank < 0 {
			rank = len(t.subnets)
		}
		if etherTypeOf(address) != etherTypeOf(balancerAddress) {
			rank += len(t.subnets) + 1
		}
		return rank
	}
	best := slices.MinFunc(m.addresses, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	return openstack.PortAddress{Address: best, SubnetID: t.subnetOf(best).id}
}
