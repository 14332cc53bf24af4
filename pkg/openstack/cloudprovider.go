package openstack

import (
	"context"
	"fmt"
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

// Format keeps secrets out of logs, whatever the verb.
func (l Login) Format(to fmt.State, _ rune) { _, _ = fmt.Fprint(to, "login at ", l.AuthURL) }

// Login returns the session's own. It is whole once Health has returned nil.
func (s *Session) Login() Login { return loginAt(s.credentials, s.ProjectScope()) }

func loginAt(c config.Credentials, scope ProjectScope) Login {
	auth := transport.AuthOptions(c.Login)
	if auth.Scope.ProjectID == "" && auth.Scope.ProjectName == "" {
		scope.ProjectID = ""
	}
	return Login{
		AuthURL: strings.TrimSuffix(c.AuthURL, "/"), Region: scope.Region, Interface: c.Endpoints[config.Compute].Visibility,
		CACert: c.CACert, Insecure: c.Insecure,
		UserID: auth.UserID, UserName: auth.Username, UserDomainID: auth.DomainID, UserDomainName: auth.DomainName,
		Password: auth.Password, ProjectID: scope.ProjectID, TrustID: auth.Scope.TrustID,
		ApplicationCredentialID: auth.ApplicationCredentialID, ApplicationCredentialName: auth.ApplicationCredentialName,
		ApplicationCredentialSecret: auth.ApplicationCredentialSecret,
	}
}

// OptionalServices says which of the services that a cloud may lack are in its catalog.
type OptionalServices struct {
	Octavia, Cinder bool
}

// ServicesAt reads the catalog as a program does that knows one interface and no overrides. Without Nova or Neutron it returns an error.
func (s *Session) ServicesAt(ctx context.Context, visibility string) (OptionalServices, error) {
	catalog, err := s.client.Catalog(ctx)
	if err != nil {
		return OptionalServices{}, err
	}
	find := func(which config.ServiceKind) error {
		_, _, err := catalog.Find(which, config.EndpointChoice{Visibility: visibility}, s.ProjectScope().Region)
		return err
	}
	for _, needed := range []config.ServiceKind{config.Compute, config.Network} {
		if err := find(needed); err != nil {
			s.client.ExpireCatalog()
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

var providerListing = listing{service: config.LoadBalancer, path: "lbaas/providers", key: "providers"}

// LoadBalancerProviders returns the names of Octavia's providers. Octavia does not say which is its default.
func (s *Session) LoadBalancerProviders(ctx context.Context) (names []string, err error) {
	listed, err := list[config.Ref](ctx, s, providerListing)
	for _, each := range listed {
		names = append(names, each.Name)
	}
	return names, err
}

// InProject returns all of the project's resources. An admin would otherwise see those of every project.
func (c Collection[T]) InProject(ctx context.Context, s *Session) ([]T, error) {
	return c.list(ctx, s, url.Values{"project_id": {s.ProjectScope().ProjectID}})
}
