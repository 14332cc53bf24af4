package openstack

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/ironstack/ironstack/pkg/openstack/config"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
)

// Login is the least that another program needs to act as a session does. Of each ID and name, only one is set,
// because gophercloud refuses both.
type Login struct {
	AuthURL, Region, Interface, CACert string
	Insecure                           bool

	UserID, UserName, UserDomainID, UserDomainName string
	// A password comes with a project or a trust. An application credential has its project built in.
	Password, ProjectID, TrustID                                                    string
	ApplicationCredentialID, ApplicationCredentialName, ApplicationCredentialSecret string
}

// String keeps secrets out of logs.
func (l Login) String() string { return "login at " + l.AuthURL }

// Login returns the session's own. It is whole once Health has returned nil.
func (s *Session) Login() Login { return loginAt(s.credentials, s.ProjectScope()) }

func loginAt(c config.Credentials, place ProjectScope) Login {
	auth := newLoginRequest(c.Login).Auth
	password, application := auth.Identity.Password, auth.Identity.Application
	user, projectID := password.User, place.ProjectID
	if application.Secret != "" {
		user = application.User
	}
	if auth.Scope.Project == (subject{}) {
		projectID = ""
	}
	return Login{
		AuthURL: strings.TrimSuffix(c.AuthURL, "/"), Region: place.Region, Interface: c.Endpoints[config.Compute].Visibility, CACert: c.CACert, Insecure: c.Insecure,
		UserID: user.ID, UserName: user.Name, UserDomainID: user.Domain.ID, UserDomainName: user.Domain.Name,
		Password: user.Password, ProjectID: projectID, TrustID: auth.Scope.Trust.ID,
		ApplicationCredentialID: application.ID, ApplicationCredentialName: application.Name, ApplicationCredentialSecret: application.Secret,
	}
}

// OptionalServices says which of the services that a cloud may lack are in its catalog.
type OptionalServices struct {
	Octavia, Cinder bool
}

// ServicesAt reads the catalog as a program does that knows one interface and no overrides. Without Nova or Neutron it returns an error.
func (s *Session) ServicesAt(ctx context.Context, visibility string) (OptionalServices, error) {
	current, err := s.keystone.token(ctx)
	if err != nil {
		return OptionalServices{}, err
	}
	find := func(which config.ServiceKind) error {
		_, _, err := current.catalog.find(which, config.EndpointChoice{Visibility: visibility}, s.ProjectScope().Region)
		return err
	}
	for _, needed := range []config.ServiceKind{config.Compute, config.Network} {
		if err := find(needed); err != nil {
			s.keystone.reject(current, youngCatalog)
			return OptionalServices{}, err
		}
	}
	return OptionalServices{Octavia: find(config.LoadBalancer) == nil, Cinder: find(config.BlockStorage) == nil}, nil
}

// CinderHasNovasZones reports whether the two have a zone in common. If either lists none, or refuses to, they are taken to agree.
func (s *Session) CinderHasNovasZones(ctx context.Context) (bool, error) {
	var zones [2][]string
	for i, which := range []config.ServiceKind{config.Compute, config.BlockStorage} {
		var err error
		zones[i], err = s.zonesOf(ctx, which)
		if transport.KindOf(err) == transport.Refused || err == nil && len(zones[i]) == 0 {
			return true, nil
		} else if err != nil {
			return false, err
		}
	}
	return slices.ContainsFunc(zones[0], func(name string) bool { return slices.Contains(zones[1], name) }), nil
}

// LoadBalancerProviders returns the names of Octavia's providers. Octavia does not say which is its default.
func (s *Session) LoadBalancerProviders(ctx context.Context) (names []string, err error) {
	listed, err := list[config.Ref](ctx, s, listing{service: config.LoadBalancer, path: "lbaas/providers", key: "providers"})
	for _, each := range listed {
		names = append(names, each.Name)
	}
	return names, err
}

// InProject returns all of the project's resources. An admin would otherwise see those of every project.
func (c Collection[T]) InProject(ctx context.Context, s *Session) ([]T, error) {
	return c.list(ctx, s, url.Values{"project_id": {s.ProjectScope().ProjectID}})
}
