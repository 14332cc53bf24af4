package openstack

import (
	"context"
	"net/url"
	"slices"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/loadbalancer/v2/pools"
)

// Member is a member of a pool. It has no description, so its name is its label.
type Member struct {
	Common
	Address string `json:"address"`
	Health  string `json:"operating_status"`
}

// IsOnline reports whether the load balancer sends requests to the member.
func (m Member) IsOnline() bool {
	return slices.Contains([]string{"ONLINE", "NO_MONITOR"}, m.Health)
}

func memberLabel(machine, owner string) string {
	const longestPurpose = 190
	return Label{Purpose: machine[:min(len(machine), longestPurpose)], Owner: owner}.String()
}

// IsNamedAfter reports whether the member was added for a machine.
func (m Member) IsNamedAfter(machine string) bool { return m.Name == memberLabel(machine, m.Owner()) }

// Owner returns whose mark the member carries, if any.
func (m Member) Owner() string { return markIn(m.Name).Owner }

// Backend is the pool behind one port.
type Backend struct {
	ID   string
	Port int32
}

// Backends returns the pools behind an owner's listeners.
func (s *Session) Backends(ctx context.Context, balancer LoadBalancer, owner string) (backends []Backend, err error) {
	all, err := listenersOf.list(ctx, s, url.Values{"loadbalancer_id": {balancer.ID}})
	for _, each := range all {
		if each.Mark().Owner == owner && each.PoolID != "" {
			backends = append(backends, Backend{ID: each.PoolID, Port: each.Port})
		}
	}
	return backends, err
}

// MembersOf returns the collection of a pool's members.
func MembersOf(pool Backend) Collection[Member] {
	return Collection[Member]{service: loadBalancer, path: "lbaas/pools/" + url.PathEscape(pool.ID) + "/members", Noun: "member", labelIsName: true}
}

// Members returns all members of a pool.
func (s *Session) Members(ctx context.Context, pool Backend) ([]Member, error) {
	return MembersOf(pool).list(ctx, s, nil)
}

// AddMember adds the named machine to a pool. Octavia refuses a second member of one address.
func (s *Session) AddMember(ctx context.Context, pool Backend, at PortAddress, machine, owner string) error {
	options := pools.CreateMemberOpts{Name: memberLabel(machine, owner), Address: at.Address, SubnetID: at.SubnetID, ProtocolPort: int(pool.Port)}
	return s.call(ctx, loadBalancer, "adding "+machine+" to the load balancer", func(octavia *gophercloud.ServiceClient) error {
		return pools.CreateMember(ctx, octavia, pool.ID, options).Err
	})
}
