package openstack

import (
	"context"
	"net/url"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/extensions/trunks"

	"github.com/ironstack/ironstack/pkg/openstack/config"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
)

// CreateTrunk sends one request to make a port the parent of a trunk, and returns the trunk's ID.
func (s *Session) CreateTrunk(ctx context.Context, plan PortPlan, portID string, mark Mark) (string, error) {
	return s.create(ctx, config.Network, "trunk", "trunk "+plan.Name, func(neutron *gophercloud.ServiceClient) gophercloud.Result {
		return trunks.Create(ctx, neutron, trunks.CreateOpts{Name: plan.Name, PortID: portID, Description: mark.describe("")}).Result
	})
}

// TagTrunk sets a trunk's tags.
func (s *Session) TagTrunk(ctx context.Context, id string, tags []string) error {
	return s.setTags(ctx, "trunks", id, tags)
}

// FindTrunk returns the ID of a port's trunk, or none if it has no trunk with the owner's mark.
func (s *Session) FindTrunk(ctx context.Context, portID, owner string) (string, error) {
	listed, err := list[struct {
		ID          string `json:"id"`
		PortID      string `json:"port_id"`
		Description string `json:"description"`
	}](ctx, s, listing{service: config.Network, path: "trunks", key: "trunks", query: url.Values{"port_id": {portID}}})
	for _, trunk := range listed {
		if trunk.PortID == portID && markIn(trunk.Description).Owner == owner {
			return trunk.ID, nil
		}
	}
	return "", err
}

func (s *Session) deleteTrunkOf(ctx context.Context, port Port) error {
	id, err := s.FindTrunk(ctx, port.ID, port.Mark().Owner)
	if id == "" {
		return err
	}
	return transport.IgnoreNotFound(
		s.call(ctx, config.Network, "deleting trunk "+port.Name, func(neutron *gophercloud.ServiceClient) error {
			return trunks.Delete(ctx, neutron, id).Err
		}))
}
