//go:build e2e

package suites

import (
	"errors"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/gophercloud/gophercloud/v2/openstack/identity/v3/applicationcredentials"
	"github.com/gophercloud/gophercloud/v2/openstack/identity/v3/roles"
	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"

	"github.com/ironstack/ironstack/test/framework/project"
)

// eventuallyTimeout bounds each wait. It is no target: a passing test never uses it up.
const eventuallyTimeout = 10 * time.Minute

const quirkyPath = "/v2.1"

func openCloud() (project.Cloud, error) {
	if os.Getenv("IRONSTACK_LAB") == "" {
		return project.Cloud{}, errors.New("the real cloud is only reached inside the lab: use make e2e")
	}
	return project.Lab, nil
}

// failBalancer writes to Octavia's database what its worker would after a failure, which the empty drivers never have.
func (s *scenario) failBalancer(id string) (mend func()) {
	set := func(from, to string) {
		query := fmt.Sprintf("update octavia.load_balancer set provisioning_status = '%s' where provisioning_status = '%s' and id = "+
			"'%s'; select row_count()", to, from, id)
		s.Eventually(func() (string, error) {
			return project.OnCloudHost(s.t, "mariadb", "--no-defaults", "-S", "/run/mysql.sock", "-Ne", query)
		}).Should(Equal("1"))
	}
	set("ACTIVE", "ERROR")
	return func() { set("ERROR", "ACTIVE") }
}

// An application credential gets the roles of its maker's token, and is refused if Keystone takes another caller's for it.
func TestLabKeepsSimultaneousCallersApart(t *testing.T) {
	cloud := project.New(t, world.cloud)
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
