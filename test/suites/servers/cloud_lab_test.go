//go:build e2e

package servers

import (
	"fmt"
	"testing"

	"github.com/gophercloud/gophercloud/v2/openstack/identity/v3/applicationcredentials"
	"github.com/gophercloud/gophercloud/v2/openstack/identity/v3/roles"
	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"

	"github.com/ironstack/ironstack/test/framework/project"
	"github.com/ironstack/ironstack/test/framework/suite"
)

const quirkyPath = "/v2.1"

// An application credential gets the roles of its maker's token, and is refused if Keystone takes another caller's for it.
func TestLabKeepsSimultaneousCallersApart(t *testing.T) {
	cloud := project.New(t, suite.Cloud)
	var calls errgroup.Group
	calls.SetLimit(8)
	for i := range 40 {
		// A grant empties Keystone's cache of roles, which makes the check of a token slow enough to overlap another.
		calls.Go(func() error {
			return roles.Assign(t.Context(), cloud.Admin.Identity, cloud.RoleID,
				roles.AssignOpts{UserID: cloud.UserID, ProjectID: cloud.ID}).Err
		})
		calls.Go(func() error {
			return applicationcredentials.Create(t.Context(), cloud.Member.Identity, cloud.UserID,
				applicationcredentials.CreateOpts{Name: fmt.Sprint(i)}).Err
		})
	}
	NewWithT(t).Expect(calls.Wait()).To(Succeed())
}
