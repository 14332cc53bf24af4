package cluster

import (
	"cmp"
	"slices"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// roster decides who is in a load balancer's pools. It leaves the members of others.
type roster struct {
	// machines are those of the control plane.
	machines []machine
	owner    string
	// ovn says that the pools share one port mapping for each address, which the deletion of any member takes from all.
	ovn          bool
	disconnected bool
}

// poolChange adds a machine to a pool, or removes a member, or else deletes the pool.
type poolChange struct {
	pool   openstack.Backend
	add    *machine
	remove *openstack.Member
}

// membership is the state of the API's pool, and what to do next in any.
type membership struct {
	// members are the machines that have a member, and pending those that get one when they serve.
	members, pending []string
	change           *poolChange
	// outcome is not done while a member waits for its successor, or has failed.
	outcome reconcile.Outcome
}

// seat is a machine with its member in the API's pool.
type seat struct {
	machine
	member openstack.Member
}

// decide adds to every pool before it removes from any. The API's pool leads, and the others follow it.
func (r roster) decide(api openstack.Backend, others []openstack.Backend) (next membership) {
	var seats []seat
	var absent []machine
	var removal *poolChange
	for _, m := range r.machines {
		switch member := memberOf(api, m); {
		case member == nil && !m.leaving && len(m.addresses) > 0:
			absent = append(absent, m)
		case member == nil:
		case r.hasFailed(*member):
			removal, next.outcome = &poolChange{pool: api, remove: member}, couldNotAdd(m, api)
		default:
			seats, next.members = append(seats, seat{m, *member}), append(next.members, m.name)
		}
	}
	var addition *poolChange
	for _, m := range absent {
		if !m.isServing() && r.hasWorkingMember(seats, absent) {
			next.pending = append(next.pending, m.name)
		} else {
			addition = cmp.Or(addition, &poolChange{pool: api, add: &m})
		}
	}
	for _, member := range api.Members {
		goes, outcome := r.mayRemove(member, seats)
		next.outcome = next.outcome.Then(outcome)
		if goes {
			removal = cmp.Or(removal, &poolChange{pool: api, remove: &member})
		}
	}
	for _, pool := range others {
		remove, outcome := r.nextRemoval(pool, api, seats)
		addition, removal, next.outcome = cmp.Or(addition, nextAddition(pool, seats)), cmp.Or(removal, remove), next.outcome.Then(outcome)
	}
	slices.Sort(next.members)
	slices.Sort(next.pending)
	next.change = cmp.Or(r.staleMember(api, others), addition, removal)
	return next
}

// serves reports whether a member is a machine's. A machine whose status is lost is known by its name.
func serves(member openstack.Member, m machine) bool {
	if len(m.addresses) == 0 {
		return member.IsNamedAfter(m.name)
	}
	return slices.ContainsFunc(m.addresses, func(address string) bool {
		return openstack.Prefix(address) == openstack.Prefix(member.Address)
	})
}

func memberOf(pool openstack.Backend, m machine) *openstack.Member {
	if at := slices.IndexFunc(pool.Members, func(member openstack.Member) bool { return serves(member, m) }); at >= 0 {
		return &pool.Members[at]
	}
	return nil
}

func (r roster) hasFailed(member openstack.Member) bool {
	return member.HasFailed() && member.Owner() == r.owner && !member.IsOnline()
}

func couldNotAdd(m machine, pool openstack.Backend) reconcile.Outcome {
	return reconcile.Blocked(v1alpha1.ReasonLoadBalancerError,
		"Octavia could not add %s to the load balancer's pool for port %d", m.name, pool.Port)
}

// hasWorkingMember reports whether a machine can wait outside until it serves, which spares clients its refusals:
// ovn sends traffic to a member before any probe. Otherwise the machine may be the only way in, and its Node needs
// the endpoint to register.
func (r roster) hasWorkingMember(seats []seat, absent []machine) bool {
	return !r.disconnected && (slices.ContainsFunc(seats, seat.isAlive) || slices.ContainsFunc(absent, machine.isServing))
}

// mayRemove lets the member of a machine that is gone, leaving or dead go once it has a successor.
// OVN probes a member from the member's own hypervisor, so it would never notice that one has crashed.
func (r roster) mayRemove(member openstack.Member, seats []seat) (bool, reconcile.Outcome) {
	if member.Owner() != r.owner {
		return false, reconcile.Done()
	}
	successors := slices.DeleteFunc(slices.Clone(seats), func(each seat) bool { return each.leaving })
	at := slices.IndexFunc(r.machines, func(m machine) bool { return serves(member, m) })
	if at < 0 {
		return len(r.machines) == 0 || len(successors) > 0, reconcile.Done()
	}
	m := r.machines[at]
	if !m.leaving && (!m.isDead() || r.disconnected) {
		return false, reconcile.Done()
	}
	// One that works, or may come back, makes way only for one that is known to serve.
	if m.isAlive() || !m.leaving {
		successors = slices.DeleteFunc(successors, func(each seat) bool { return !each.isServing() })
	}
	if len(successors) > 0 && member.IsOnline() &&
		!slices.ContainsFunc(successors, func(each seat) bool { return each.member.IsOnline() }) {
		return false, reconcile.Waiting(v1alpha1.ReasonLoadBalancerPending, "%s stays a member until another is online", m.name)
	}
	return len(successors) > 0, reconcile.Done()
}

// nextAddition is for a pool that follows the API's.
func nextAddition(pool openstack.Backend, seats []seat) *poolChange {
	for _, each := range seats {
		if !pool.IsRetired() && !each.leaving && len(each.addresses) > 0 && memberOf(pool, each.machine) == nil {
			return &poolChange{pool: pool, add: &each.machine}
		}
	}
	return nil
}

// nextRemoval is for a pool that follows the API's. With ovn it never touches an address that the API's pool has,
// so a retired pool stays until the last of its machines has left.
func (r roster) nextRemoval(pool, api openstack.Backend, seats []seat) (removal *poolChange, outcome reconcile.Outcome) {
	shared := func(member openstack.Member) bool {
		return slices.ContainsFunc(api.Members, func(other openstack.Member) bool { return other.Address == member.Address })
	}
	if pool.IsRetired() && !slices.ContainsFunc(pool.Members, shared) {
		return &poolChange{pool: pool}, outcome
	}
	for _, member := range pool.Members {
		at := slices.IndexFunc(seats, func(each seat) bool { return serves(member, each.machine) })
		failed := at >= 0 && !pool.IsRetired() && r.hasFailed(member)
		if failed {
			outcome = couldNotAdd(seats[at].machine, pool)
		}
		if member.Owner() == r.owner && (at < 0 && !shared(member) || failed && !r.ovn) {
			removal = cmp.Or(removal, &poolChange{pool: pool, remove: &member})
		}
	}
	return removal, outcome
}

// staleMember finds a member of an earlier machine at the address of a new one. With ovn it leads to the port that is gone.
// It must leave every pool before the new machine joins any, or it would take the new mapping along.
func (r roster) staleMember(api openstack.Backend, others []openstack.Backend) *poolChange {
	for _, m := range r.machines {
		stale := func(member openstack.Member) bool {
			return r.ovn && member.Owner() == r.owner && serves(member, m) && !member.IsNamedAfter(m.name)
		}
		if own := memberOf(api, m); m.leaving || own != nil && !stale(*own) {
			continue
		}
		for _, pool := range append([]openstack.Backend{api}, others...) {
			at := slices.IndexFunc(pool.Members, stale)
			if at >= 0 && !slices.ContainsFunc(r.machines, func(other machine) bool { return pool.Members[at].IsNamedAfter(other.name) }) {
				return &poolChange{pool: pool, remove: &pool.Members[at]}
			}
		}
	}
	return nil
}
