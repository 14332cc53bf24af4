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
	State   string `json:"provisioning_status"`
	Health  string `json:"operating_status"`
}

// IsOnline reports whether the load balancer sends requests to the member.
func (m Member) IsOnline() bool {
	return slices.Contains([]string{"ONLINE", "NO_MONITOR"}, m.Health)
}

// HasFailed reports whether Octavia could not set the member up.
func (m Member) HasFailed() bool { return m.State == stateError }

// Owner returns whose mark the member carries, if any.
func (m Member) Owner() string { return markIn(m.Name).Owner }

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
	const longestPurpose = 190
	label := Label{Purpose: machine[:min(len(machine), longestPurpose)], Owner: owner}
	options := pools.CreateMemberOpts{Name: label.String(), Address: at.Address, SubnetID: at.SubnetID, ProtocolPort: int(pool.Port)}
	return s.call(ctx, loadBalancer, "adding "+machine+" to the load balancer", func(octavia *gophercloud.ServiceClient) error {
		return pools.CreateMember(ctx, octavia, pool.ID, options).Err
	})
}
