package openstack

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/identity/v3/endpoints"
	catalogServices "github.com/gophercloud/gophercloud/v2/openstack/identity/v3/services"
	"github.com/gophercloud/gophercloud/v2/openstack/identity/v3/users"

	"github.com/ironstack/ironstack/pkg/budget"
	"github.com/ironstack/ironstack/pkg/openstack/config"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
)

// ServiceDomain is the ID of the domain that holds the service project and its users.
const ServiceDomain = "default"

// Registry puts an Ironic in a cloud's Keystone, and takes it out. It changes only what carries its mark.
type Registry struct {
	session *Session
	mark    Mark
}

// Registration is what Keystone is to know of an Ironic.
type Registration struct {
	User, Password, ProjectID string
	// URLs are the endpoints, by their interfaces.
	URLs map[string]string
}

// NewRegistry returns the registry that an admin's credentials lead to, for one owner. It makes no call.
func NewRegistry(admin config.Credentials, owner string) Registry {
	return Registry{newSession(admin, newCloudLimits(), budget.ForAdmin()), Mark{Owner: owner, Attempt: 1}}
}

// Close drops the idle connections.
func (r Registry) Close() { r.session.client.Close() }

func (r Registry) call(ctx context.Context, doing string, send func(*gophercloud.ServiceClient) error) error {
	return r.session.client.Call(ctx, config.Identity, doing, send)
}

// listIdentity reads one of Keystone's collections.
func listIdentity[T any](ctx context.Context, r Registry, what string, query url.Values) ([]T, error) {
	return list[T](ctx, r.session, listing{service: config.Identity, path: what, key: what, query: query})
}

// ProjectID returns the ID of a project in the service domain.
func (r Registry) ProjectID(ctx context.Context, name string) (string, error) {
	found, err := listIdentity[config.Ref](ctx, r, "projects", url.Values{"name": {name}, "domain_id": {ServiceDomain}})
	if err != nil {
		return "", err
	} else if len(found) == 0 {
		return "", transport.NotFound.Errorf("Keystone has no project %q in the default domain", name)
	}
	return found[0].ID, nil
}

// Register makes the user, the service and its endpoints, or repairs them. It reads before each step, so it can be repeated
// after any failure. It calls announce once nothing stands in its way, before it changes anything.
func (r Registry) Register(ctx context.Context, wanted Registration, announce func() error) error {
	region, err := r.region(ctx)
	if err != nil {
		return err
	}
	ours, err := r.services(ctx)
	if err != nil {
		return err
	}
	inRegion := url.Values{}
	setIf(inRegion, "region_id", region)
	listed, err := listIdentity[endpoints.Endpoint](ctx, r, "endpoints", inRegion)
	if err != nil {
		return err
	}
	for _, endpoint := range listed {
		if isOurs, isIronic := ours[endpoint.ServiceID]; isIronic && !isOurs {
			return transport.Foreign.Errorf("region %s has another baremetal service, at %s", region, endpoint.URL)
		}
	}
	user, err := r.user(ctx, wanted.User)
	if err != nil {
		return err
	} else if user != nil && markIn(user.Description) != r.mark {
		return transport.Foreign.Errorf("Keystone has a user %q that this Ironic did not make: delete it, or name another serviceUser",
			wanted.User)
	}
	if err := announce(); err != nil {
		return err
	}
	if err := r.ensureUser(ctx, user, wanted); err != nil {
		return err
	}
	id, err := r.ensureService(ctx, ours)
	if err != nil {
		return err
	}
	listed = slices.DeleteFunc(listed, func(endpoint endpoints.Endpoint) bool { return endpoint.ServiceID != id })
	return r.ensureEndpoints(ctx, newEndpoint{ServiceID: id, RegionID: region}, wanted.URLs, listed)
}

// Unregister deletes the service with its endpoints, and the user.
func (r Registry) Unregister(ctx context.Context, user string) error {
	ours, err := r.services(ctx)
	if err != nil {
		return err
	}
	for id, isOurs := range ours {
		if isOurs {
			err = errors.Join(err, r.deleteService(ctx, id))
		}
	}
	found, failure := r.user(ctx, user)
	if failure != nil || found == nil || markIn(found.Description) != r.mark {
		return errors.Join(err, failure)
	}
	return errors.Join(err, r.call(ctx, "deleting user "+user, func(client *gophercloud.ServiceClient) error {
		return users.Delete(ctx, client, found.ID).Err
	}))
}

// region is that of the credentials, or else the only one that has a Keystone.
func (r Registry) region(ctx context.Context) (string, error) {
	if r.session.credentials.Region != "" {
		return r.session.credentials.Region, nil
	}
	catalog, err := r.session.client.Catalog(ctx)
	if err != nil {
		return "", err
	}
	_, region, err := catalog.Find(config.Identity, r.session.credentials.Endpoints[config.Identity], "")
	return region, err
}

// services tells, of each baremetal service, whether it is ours.
func (r Registry) services(ctx context.Context) (map[string]bool, error) {
	found, err := listIdentity[Common](ctx, r, "services", url.Values{"type": config.Services[config.BareMetal].Types})
	ours := map[string]bool{}
	for _, each := range found {
		ours[each.ID] = markIn(each.Description) == r.mark
	}
	return ours, err
}

func (r Registry) deleteService(ctx context.Context, id string) error {
	return r.call(ctx, "deleting service "+id, func(client *gophercloud.ServiceClient) error {
		return catalogServices.Delete(ctx, client, id).Err
	})
}

// ensureService returns our service, and deletes a duplicate that a late request has made.
func (r Registry) ensureService(ctx context.Context, ours map[string]bool) (id string, err error) {
	for _, each := range slices.Sorted(maps.Keys(ours)) {
		if ours[each] && id == "" {
			id = each
		} else if ours[each] {
			err = errors.Join(err, r.deleteService(ctx, each))
		}
	}
	if id != "" {
		return id, err
	}
	err = r.call(ctx, "creating the service", func(client *gophercloud.ServiceClient) error {
		made, err := catalogServices.Create(ctx, client, catalogServices.CreateOpts{
			Type: config.Services[config.BareMetal].Types[0], Name: "ironic", Description: r.mark.describe("Bare metal"),
		}).Extract()
		if err == nil {
			id = made.ID
		}
		return err
	})
	return id, err
}

// newEndpoint names its region by region_id. Given gophercloud's region, Keystone would create one that is mistyped.
type newEndpoint struct {
	ServiceID    string                   `json:"service_id"`
	RegionID     string                   `json:"region_id"`
	Availability gophercloud.Availability `json:"interface"`
	URL          string                   `json:"url"`
}

func (e newEndpoint) ToEndpointCreateMap() (map[string]any, error) {
	return gophercloud.BuildRequestBody(e, "endpoint")
}

// ensureEndpoints adds what is missing before it deletes what is outdated, so the catalog is never without an endpoint.
func (r Registry) ensureEndpoints(ctx context.Context, create newEndpoint, urls map[string]string, listed []endpoints.Endpoint) error {
	for _, visibility := range slices.Sorted(maps.Keys(urls)) {
		create.Availability, create.URL = gophercloud.Availability(visibility), urls[visibility]
		if at := slices.IndexFunc(listed, func(each endpoints.Endpoint) bool {
			return each.Availability == create.Availability && each.URL == create.URL
		}); at >= 0 {
			listed = slices.Delete(listed, at, at+1)
		} else if err := r.call(ctx, "creating the "+visibility+" endpoint", func(client *gophercloud.ServiceClient) error {
			return endpoints.Create(ctx, client, create).Err
		}); err != nil {
			return err
		}
	}
	for _, outdated := range listed {
		if urls[string(outdated.Availability)] == "" {
			continue
		}
		if err := r.call(ctx, "deleting an endpoint", func(client *gophercloud.ServiceClient) error {
			return endpoints.Delete(ctx, client, outdated.ID).Err
		}); err != nil {
			return err
		}
	}
	return nil
}

func (r Registry) user(ctx context.Context, name string) (*users.User, error) {
	found, err := listIdentity[users.User](ctx, r, "users", url.Values{"name": {name}, "domain_id": {ServiceDomain}})
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], nil
}

func (r Registry) ensureUser(ctx context.Context, user *users.User, wanted Registration) (err error) {
	if user == nil {
		err = r.call(ctx, "creating user "+wanted.User, func(client *gophercloud.ServiceClient) error {
			user, err = users.Create(ctx, client, users.CreateOpts{
				Name: wanted.User, DomainID: ServiceDomain, Password: wanted.Password,
				Description: r.mark.describe("Ironic's service user"),
				// The rules for people's passwords would lock Ironic out.
				Options: map[users.Option]any{
					users.IgnorePasswordExpiry: true, users.IgnoreChangePasswordUponFirstUse: true,
					users.IgnoreLockoutFailureAttempts: true,
				},
			}).Extract()
			return err
		})
	}
	if err != nil {
		return err
	}
	// With the first role it checks tokens. Ironic shows its drivers, and deletes hosts, only for the second.
	if err := errors.Join(
		r.grant(ctx, "service", "projects", wanted.ProjectID, "users", user.ID),
		r.grant(ctx, "admin", "system", "users", user.ID),
	); err != nil {
		return err
	}
	// A new password revokes the user's tokens, so it is set only when the old one fails.
	service := r.session.credentials
	service.Login = config.Login{User: config.Ref{ID: user.ID}, Password: config.NewSecret(wanted.Password), System: true}
	asService := transport.NewClient(service, transport.Options{})
	defer asService.Close()
	if _, err := asService.Catalog(ctx); transport.KindOf(err) != transport.Unauthorized {
		return err
	}
	return r.call(ctx, "setting the password of user "+wanted.User, func(client *gophercloud.ServiceClient) error {
		return users.Update(ctx, client, user.ID, users.UpdateOpts{Password: wanted.Password}).Err
	})
}

// grant gives a role to the user at a path, unless the user has it.
func (r Registry) grant(ctx context.Context, role string, path ...string) error {
	found, err := listIdentity[config.Ref](ctx, r, "roles", url.Values{"name": {role}})
	if err != nil {
		return err
	} else if len(found) == 0 {
		return transport.NotFound.Errorf("Keystone has no role %q", role)
	}
	return r.call(ctx, "granting the role "+role, func(client *gophercloud.ServiceClient) error {
		address := client.ServiceURL(append(path, "roles", found[0].ID)...)
		done := &gophercloud.RequestOpts{OkCodes: []int{http.StatusNoContent}}
		_, err := client.Head(ctx, address, done) //nolint:bodyclose // gophercloud closes it.
		if gophercloud.ResponseCodeIs(err, http.StatusNotFound) {
			_, err = client.Put(ctx, address, nil, nil, done) //nolint:bodyclose // gophercloud closes it.
		}
		return err
	})
}
