package openstack

import (
	"context"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/servergroups"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack/config"
)

// ServerGroup is what matters of a Nova server group.
type ServerGroup struct {
	Common
	Members []string `json:"members"`
}

// ServerGroups is the collection of server groups.
var ServerGroups = Collection[ServerGroup]{
	service: config.Compute, path: "os-server-groups", members: "server_groups", Noun: "server group", labelIsName: true,
}

// CreateServerGroup sends one create request.
func (s *Session) CreateServerGroup(ctx context.Context, policy v1alpha1.ServerGroupPolicy, label OwnerDescription) (ServerGroup, error) {
	return ServerGroups.exchange(ctx, s, "creating a server group", func(nova *gophercloud.ServiceClient) gophercloud.Result {
		return servergroups.Create(ctx, nova, servergroups.CreateOpts{Name: label.String(), Policies: []string{string(policy)}}).Result
	})
}
