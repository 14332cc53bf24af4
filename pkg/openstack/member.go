package openstack

import (
	"context"
	"net/url"
	"slices"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/loadbalancer/v2/pools"

	"github.com/ironstack/ironstack/pkg/openstack/config"
)

// Member is a member of a pool. It has no description, so its name is its label.
type Member struct {
	Common
	Address  string `json:"address"`
	SubnetID string `json:"subnet_id"`
	Health   string `json:"operating_status"`
}

// IsOnline reports whether the load balancer sends requests to the member. The provider ovn does so before any probe.
func (m Member) IsOnline() bool {
	return slices.Contains([]string{"ONLINE", "NO_MONITOR"}, m.Health)
}

func memberLabel(machine, owner string) string {
	const longestPurpose = 190
	return OwnerDescription{Purpose: machine[:min(len(machine), longestPurpose)], Owner: owner}.String()
}

// IsNamedAfter reports whether the member was added for a machine.
func (m Member) IsNamedAfter(machine string) bool { return m.Name == memberLabel(machine, m.Owner()) }

// Owner returns whose mark the member carries, if any.
func (m Member) Owner() string { return markIn(m.Name).Owner }

// Backend is a pool with its members.
type Backend struct {
	ID string
	// Port is that of its listener. A retired pool has none.
	Port    int32
	Members []Member
}

// IsRetired reports whether the pool has lost its listener.
func (b Backend) IsRetired() bool { return b.Port == 0 }

// Backends returns the pools behind an owner's listeners and, with ovn, the owner's retired pools.
func (s *Session) Backends(ctx context.Context, balancer LoadBalancer, owner string) (backends []Backend, err error) {
	b := &balancing{Session: s, Listening: Listening{Owner: owner}, balancer: balancer}
	if err := b.read(ctx); err != nil {
		return nil, err
	}
	for _, each := range b.listeners {
		replaced := slices.ContainsFunc(b.pools, func(behind pool) bool { return behind.ID == each.PoolID && behind.needsReplacing() })
		if each.Mark().Owner == owner && each.PoolID != "" && !replaced {
			backends = append(backends, Backend{ID: each.PoolID, Port: each.Port})
		}
	}
	if balancer.IsOVN() {
		for _, each := range b.unusedPools() {
			backends = append(backends, Backend{ID: each.ID})
		}
	}
	for i, each := range backends {
		backends[i].Members, err = membersOf(each).list(ctx, s, nil)
		if err != nil {
			return nil, err
		}
	}
	return backends, nil
}

func membersOf(pool Backend) Collection[Member] {
	return Collection[Member]{
		service: config.LoadBalancer, path: "lbaas/pools/" + url.PathEscape(pool.ID) + "/members", Noun: "member", labelIsName: true,
	}
}

// RemoveMember deletes a member. With ovn, its address then gets no traffic from any other pool of the load balancer either.
func (s *Session) RemoveMember(ctx context.Context, pool Backend, member Member) error {
	return membersOf(pool).Delete(ctx, s, member.ID)
}

// RemoveBackend deletes a pool. That does to each of its members what RemoveMember does.
func (s *Session) RemoveBackend(ctx context.Context, pool Backend) error {
	return poolsBehind.Delete(ctx, s, pool.ID)
}

// AddMember adds the named machine to a pool. Octavia refuses a second member of one address.
func (s *Session) AddMember(ctx context.Context, pool Backend, at PortAddress, machine, owner string) error {
	options := pools.CreateMemberOpts{
		Name: memberLabel(machine, owner), Address: at.Address, SubnetID: at.SubnetID, ProtocolPort: int(pool.Port),
	}
	return s.call(ctx, config.LoadBalancer, "adding "+machine+" to the load balancer", func(octavia *gophercloud.ServiceClient) error {
		return pools.CreateMember(ctx, octavia, pool.ID, options).Err
	})
}
