// Package project gives a test a new project in a cloud, real or simulated, and acts in it as a person would.
// Its clients are gophercloud's own, not the provider's, so that it can judge it.
package project

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/google/uuid"
	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack"
	"github.com/gophercloud/gophercloud/v2/openstack/identity/v3/applicationcredentials"
	"github.com/gophercloud/gophercloud/v2/openstack/identity/v3/projects"
	"github.com/gophercloud/gophercloud/v2/openstack/identity/v3/roles"
	"github.com/gophercloud/gophercloud/v2/openstack/identity/v3/users"
	"github.com/gophercloud/gophercloud/v2/pagination"
	"github.com/onsi/gomega"
)

// Cloud is an admin's way into a cloud. The admin's project has the admin's name.
type Cloud struct {
	AuthURL, Admin, Password string
}

// Clients are one user's clients.
type Clients struct {
	Identity, Compute, Network, Image, Volume, LoadBalancer *gophercloud.ServiceClient
}

// Project is a project with one member, who has its name, and a network named private.
type Project struct {
	ID, Name, UserID, Password string
	RoleID, NetworkID          string
	// Member acts in the project, and Admin on it.
	Member, Admin Clients

	t testing.TB
	g gomega.Gomega
	// fixtures holds the IDs that Inventory leaves out.
	fixtures sync.Map
	seen     sighting
}

// New makes a project.
func New(t testing.TB, cloud Cloud) *Project {
	t.Helper()
	p := &Project{Name: "test-" + uuid.NewString()[:13], Password: "canary-" + uuid.NewString(), t: t, g: gomega.NewWithT(t)}
	p.Admin = p.logIn(cloud.AuthURL, cloud.Admin, cloud.Password)
	keystone := p.Admin.Identity
	p.ID = must(projects.Create(p.ctx(), keystone, projects.CreateOpts{Name: p.Name, DomainID: "default"}).Extract())(p).ID
	p.UserID = must(
		users.Create(p.ctx(), keystone, users.CreateOpts{Name: p.Name, DomainID: "default", Password: p.Password}).Extract())(p).ID
	p.grant("member")
	p.Member = p.logIn(cloud.AuthURL, p.Name, p.Password)
	p.NetworkID = p.AddNetwork("private", "10.1.0.0/16")
	t.Cleanup(p.freePublicAddresses)
	return p
}

func (p *Project) grant(role string) {
	p.RoleID = list(p, roles.List(p.Admin.Identity, roles.ListOpts{Name: role}), roles.ExtractRoles)[0].ID
	p.check(roles.Assign(p.ctx(), p.Admin.Identity, p.RoleID, roles.AssignOpts{UserID: p.UserID, ProjectID: p.ID}).Err)
}

// Promote makes the member an admin of the cloud, from the next login on.
func (p *Project) Promote() { p.grant("admin") }

// ctx outlasts the test's body, for its clean-up.
func (p *Project) ctx() context.Context { return context.WithoutCancel(p.t.Context()) }

func (p *Project) check(err error) {
	p.t.Helper()
	p.g.Expect(err).NotTo(gomega.HaveOccurred())
}

func must[T any](value T, err error) func(*Project) T {
	return func(p *Project) T {
		p.t.Helper()
		p.check(err)
		return value
	}
}

// list reads all pages of a listing.
func list[T any](p *Project, pager pagination.Pager, extract func(pagination.Page) ([]T, error)) []T {
	p.t.Helper()
	return must(extract(must(pager.AllPages(p.ctx()))(p)))(p)
}

func (p *Project) logIn(authURL, name, password string) Clients {
	provider := must(openstack.NewClient(authURL))(p)
	provider.HTTPClient.Transport = &http.Transport{DisableKeepAlives: true}
	p.check(openstack.Authenticate(p.ctx(), provider, gophercloud.AuthOptions{
		Username: name, Password: password, DomainID: "default", TenantName: name, AllowReauth: true,
	}))
	client := func(
		build func(*gophercloud.ProviderClient, gophercloud.EndpointOpts) (*gophercloud.ServiceClient, error),
	) *gophercloud.ServiceClient {
		return must(build(provider, gophercloud.EndpointOpts{}))(p)
	}
	clients := Clients{
		Identity: client(openstack.NewIdentityV3), Compute: client(openstack.NewComputeV2), Network: client(openstack.NewNetworkV2),
		Image: client(openstack.NewImageV2), Volume: client(openstack.NewBlockStorageV3), LoadBalancer: client(openstack.NewLoadBalancerV2),
	}
	clients.Compute.Microversion = "2.60"
	return clients
}

// CloudsYAML returns a file with the one cloud "test". The extra lines are settings of that cloud.
func (p *Project) CloudsYAML(authURL string, extra ...string) string {
	return fmt.Sprintf(`clouds:
  test:
    auth:
      auth_url: %s
      username: %s
      password: %s
      project_name: %[2]s
      user_domain_name: Default
      project_domain_name: Default
    region_name: RegionOne
    %[4]s
`, authURL, p.Name, p.Password, strings.Join(extra, "\n    "))
}

// AddApplicationCredential returns the ID and the secret of a new application credential.
func (p *Project) AddApplicationCredential(name string) (id, secret string) {
	made := must(
		applicationcredentials.Create(p.ctx(), p.Member.Identity, p.UserID, applicationcredentials.CreateOpts{Name: name}).Extract())(p)
	return made.ID, made.Secret
}

// SetPassword changes the member's password, which revokes the member's tokens. Member no longer works afterwards.
func (p *Project) SetPassword(password string) {
	p.Password = password
	p.check(users.Update(p.ctx(), p.Admin.Identity, p.UserID, users.UpdateOpts{Password: password}).Err)
}

// SetQuota sets a limit, named as its service names it: instances, volumes, port, floatingip, load_balancer and so on.
// Below zero there is none.
func (p *Project) SetQuota(what string, limit int) {
	client, path, key := p.Admin.Compute, "os-quota-sets", "quota_set"
	switch what {
	case "load_balancer", "listener", "pool", "member", "health_monitor":
		client, path, key = p.Admin.LoadBalancer, "lbaas/quotas", "quota"
	case "port", "network", "subnet", "router", "floatingip", "security_group", "security_group_rule":
		client, path, key = p.Admin.Network, "quotas", "quota"
	case "volumes":
		client = p.Admin.Volume
	}
	_, err := client.Put(p.ctx(), client.ServiceURL(path, p.ID), map[string]map[string]int{key: {what: limit}}, nil, //nolint:bodyclose // gophercloud closes it.
		&gophercloud.RequestOpts{OkCodes: []int{http.StatusOK, http.StatusAccepted}})
	p.check(err)
}
