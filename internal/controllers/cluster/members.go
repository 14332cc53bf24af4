package cluster

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/internal/openstack"
	"github.com/ironstack/ironstack/internal/reconcile"
)

// keepMembers makes the endpoint follow the control plane. It needs only the record and an endpoint, so a rollout outlasts trouble with the rest.
func (r *reconciler) keepMembers(ctx context.Context, s *scope) reconcile.Outcome {
	follow := map[endpointKind]step{byLoadBalancer: keepPools, byFloatingIP: r.moveFloatingIP}[endpointKindOf(&s.cluster.Spec)]
	if follow == nil || s.seen.APIServer == nil {
		return reconcile.Done()
	}
	outcome := s.run(ctx, &s.members, fmt.Sprint(s.controlPlane()), follow)
	if outcome.IsBlocked() {
		return outcome
	}
	return outcome.Aside()
}

func (s *scope) controlPlane() []machine {
	return slices.DeleteFunc(slices.Clone(s.machines), func(each machine) bool { return !each.controlPlane })
}

// keepPools makes one change a run. It adds to every pool before it removes from any.
func keepPools(ctx context.Context, s *scope) reconcile.Outcome {
	balancer, outcome := s.recordedBalancer(ctx)
	if !outcome.IsDone() {
		return outcome
	}
	backends, err := s.session.Backends(ctx, balancer, s.record.Mark)
	if err != nil {
		return failed(balancerField, err)
	}
	var add, drop openstack.Change
	for _, backend := range backends {
		members, err := s.session.Members(ctx, backend)
		if err != nil {
			return failed(balancerField, err)
		}
		next := decideMembers(members, s.controlPlane(), s.record.Mark)
		if backend.Port == s.port() {
			s.seen.APIServer.Members = next.members
		}
		if next.add != nil && add == nil {
			at := memberAddress(*next.add, s.topology, balancer.Address)
			add = func(ctx context.Context) error {
				return s.session.AddMember(ctx, backend, at, next.add.name, s.record.Mark)
			}
		}
		if next.remove != nil && drop == nil {
			drop = func(ctx context.Context) error {
				return openstack.MembersOf(backend).Delete(ctx, s.session, next.remove.ID)
			}
		}
		outcome = outcome.Then(next.outcome)
	}
	if add == nil && drop == nil {
		return outcome
	} else if add == nil {
		add = drop
	}
	if sent := s.change(ctx, &s.members, balancer, add); sent.IsBlocked() || !outcome.IsBlocked() {
		return sent
	}
	return outcome
}

// recordedBalancer returns the load balancer if it takes changes. One that is gone is the endpoint's to make again.
func (s *scope) recordedBalancer(ctx context.Context) (balancer openstack.LoadBalancer, _ reconcile.Outcome) {
	if id := s.record.entry(balancerRole).ID; id != "" {
		var err error
		if balancer, err = openstack.LoadBalancers.Get(ctx, s.session, id); openstack.KindOf(err) == openstack.NotFound {
			s.endpoint, s.seen.APIServer.Members = chore{}, nil
		} else if err != nil {
			return balancer, failed(balancerField, err)
		}
	}
	if !openstack.LoadBalancers.IsOf(balancer, s.record.Mark) {
		return balancer, reconcile.Waiting(v1alpha1.ReasonLoadBalancerPending, "the cluster has no load balancer")
	}
	return balancer, assess(balancer)
}

// membership is the state of one pool, and what to do next.
type membership struct {
	// members are the machines that have a member.
	members []string
	add     *machine
	remove  *openstack.Member
	// outcome is not done while a member waits for its successor, or has failed.
	outcome reconcile.Outcome
}

// serves reports whether a member is a machine's. A machine whose status is lost is known by its name.
func serves(member openstack.Member, m machine) bool {
	if len(m.addresses) == 0 {
		return member.IsNamedAfter(m.name)
	}
	return slices.ContainsFunc(m.addresses, func(address string) bool { return openstack.Prefix(address) == openstack.Prefix(member.Address) })
}

// decideMembers never takes the last member from a control plane that still has a machine,
// nor the last one that is online while it runs. It leaves the members of others.
func decideMembers(members []openstack.Member, machines []machine, owner string) (next membership) {
	var succeeded, succeededOnline bool
	for _, m := range machines {
		at := slices.IndexFunc(members, func(member openstack.Member) bool { return serves(member, m) })
		switch {
		case at < 0 && !m.leaving && len(m.addresses) > 0 && next.add == nil:
			next.add = &m
		case at < 0:
		case members[at].HasFailed() && members[at].Owner() == owner && !members[at].IsOnline():
			next.remove = &members[at]
			next.outcome = reconcile.Blocked(v1alpha1.ReasonLoadBalancerError, "Octavia could not add %s to the load balancer; that is tried again after a pause", m.name)
		default:
			next.members = append(next.members, m.name)
			succeeded, succeededOnline = succeeded || !m.leaving, succeededOnline || !m.leaving && members[at].IsOnline()
		}
	}
	slices.Sort(next.members)
	for _, member := range members {
		at := slices.IndexFunc(machines, func(m machine) bool { return serves(member, m) })
		switch gone := at < 0; {
		case member.Owner() != owner || !gone && !machines[at].leaving:
		case len(machines) == 0 || succeeded && (gone || succeededOnline || !member.IsOnline()):
			next.remove = cmp.Or(next.remove, &member)
		case succeeded:
			next.outcome = next.outcome.Then(reconcile.Waiting(v1alpha1.ReasonLoadBalancerPending, "%s stays a member until another is online", machines[at].name))
		}
	}
	return next
}

// memberAddress prefers the IP version of the load balancer, and then the cluster's subnets in their order.
func memberAddress(m machine, t topology, balancerAddress string) openstack.PortAddress {
	rank := func(address string) (rank int) {
		if rank = slices.Index(t.subnets, t.subnetOf(address)); rank < 0 {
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
