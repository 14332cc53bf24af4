package project

import (
	"slices"
	"strings"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack"
	"github.com/gophercloud/gophercloud/v2/openstack/identity/v3/endpoints"
	"github.com/gophercloud/gophercloud/v2/openstack/identity/v3/regions"
	"github.com/gophercloud/gophercloud/v2/openstack/identity/v3/services"
	"github.com/gophercloud/gophercloud/v2/openstack/identity/v3/users"
)

// AddRegion makes an empty region with the project's name.
func (p *Project) AddRegion() {
	p.check(regions.Create(p.ctx(), p.Admin.Identity, regions.CreateOpts{ID: p.Name}).Err)
}

// AddIronicService registers someone else's Ironic in that region.
func (p *Project) AddIronicService(url string) {
	service := must(services.Create(p.ctx(), p.Admin.Identity, services.CreateOpts{Type: "baremetal", Name: "ironic"}).Extract())(p)
	p.check(endpoints.Create(p.ctx(), p.Admin.Identity, endpoints.CreateOpts{
		ServiceID: service.ID, Region: p.Name, Availability: gophercloud.AvailabilityPublic, URL: url,
	}).Err)
}

// Endpoints returns "interface URL" for each endpoint in that region.
func (p *Project) Endpoints() (listed []string) {
	for _, endpoint := range list(p, endpoints.List(p.Admin.Identity, endpoints.ListOpts{RegionID: p.Name}), endpoints.ExtractEndpoints) {
		listed = append(listed, string(endpoint.Availability)+" "+endpoint.URL)
	}
	return listed
}

// Marked returns "service" or "user" for each one in Keystone whose description has a mark.
func (p *Project) Marked(mark string) (kinds []string) {
	for _, service := range list(p, services.List(p.Admin.Identity, nil), services.ExtractServices) {
		kinds = append(kinds, slices.Repeat([]string{"service"}, strings.Count(service.Description, mark))...)
	}
	for _, user := range list(p, users.List(p.Admin.Identity, nil), users.ExtractUsers) {
		kinds = append(kinds, slices.Repeat([]string{"user"}, strings.Count(user.Description, mark))...)
	}
	return kinds
}

// TryLogin logs in to a project of the default domain or, with none given, to the system.
func (p *Project) TryLogin(user, password, project string) error {
	options := gophercloud.AuthOptions{Username: user, Password: password, DomainID: "default", Scope: &gophercloud.AuthScope{System: true}}
	if project != "" {
		options.Scope = &gophercloud.AuthScope{ProjectName: project, DomainID: "default"}
	}
	return openstack.Authenticate(p.ctx(), must(openstack.NewClient(p.Admin.Identity.IdentityEndpoint))(p), options)
}
