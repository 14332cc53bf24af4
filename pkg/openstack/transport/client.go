// Package transport sends requests to OpenStack's services. It logs in, finds endpoints in the catalog, applies the rate limit,
// the timeouts and the circuit breaker, and turns each failure into an Error that is safe to show.
package transport

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/gophercloud/gophercloud/v2"
	"golang.org/x/time/rate"

	"github.com/ironstack/ironstack/pkg/budget"
	"github.com/ironstack/ironstack/pkg/leader"
	"github.com/ironstack/ironstack/pkg/openstack/config"
)

// Client calls the services of one region with one set of credentials. It is safe for concurrent use.
type Client struct {
	credentials config.Credentials
	connections leader.Transport
	// keystone is nil for an Ironic that has none.
	keystone *keystone
	breakers [config.ServiceCount]*circuitBreaker

	mu    sync.Mutex
	scope ProjectScope
}

// ProjectScope is where a client's resources live.
type ProjectScope struct {
	ProjectID, Region string
}

// Options are a Client's surroundings. The zero value is that of an admin's client, which shares nothing.
type Options struct {
	// Outages is shared by the clients of one cloud.
	Outages *Outages
	// Budget pays for the replies while they are read, and Cache, which is one of its accounts, for the catalog. Set both or neither.
	Budget *budget.Budget
	Cache  *budget.Account
	// Dial applies to all but the login.
	Dial DialOverride
}

// NewClient makes no call.
func NewClient(credentials config.Credentials, o Options) *Client {
	if o.Outages == nil {
		o.Outages = &Outages{}
	}
	if o.Budget == nil {
		o.Budget = budget.ForAdmin()
		o.Cache = o.Budget.Open()
	}
	c := &Client{credentials: credentials, connections: newConnections(credentials, o.Dial)}
	for service := range config.ServiceCount {
		c.breakers[service] = newCircuitBreaker(service, o.Budget.Meter(c.connections), &o.Outages[service])
	}
	if credentials.AuthURL != "" {
		logins := c.connections
		if o.Dial != (DialOverride{}) {
			// Logins are too rare to keep a connection for.
			logins = newConnections(credentials, DialOverride{})
			logins.DisableKeepAlives = true
		}
		breaker := newCircuitBreaker(config.Identity, o.Budget.Meter(logins), &o.Outages[config.Identity])
		c.keystone = newKeystone(credentials, breaker, o.Cache)
	}
	return c
}

// SetRateLimit replaces a service's default rate limit. Call it before the first request.
func (c *Client) SetRateLimit(service config.ServiceKind, perSecond rate.Limit, burst int) {
	c.breakers[service].limiter = rate.NewLimiter(perSecond, burst)
}

// Close drops the idle connections.
func (c *Client) Close() { c.connections.CloseIdleConnections() }

// IsProjectScoped reports whether the calls carry a project's token.
func (c *Client) IsProjectScoped() bool { return c.keystone != nil && !c.credentials.Login.System }

// Call runs requests against a service. Its error is an Error, whose message starts with what it was doing.
func (c *Client) Call(ctx context.Context, service config.ServiceKind, doing string, send func(*gophercloud.ServiceClient) error) error {
	root, err := c.root(ctx, service)
	if err != nil {
		return err
	}
	var sent atomic.Bool
	client := newServiceClient(root, roundTripper(func(request *http.Request) (*http.Response, error) {
		sent.Store(true)
		if c.keystone == nil {
			return sendWithPassword(c.credentials.Login, c.breakers[service].at(root), request)
		}
		return sendWithToken(c.keystone, c.breakers[service].at(root), request)
	}))
	client.Type, client.Microversion = config.Services[service].Types[0], config.Services[service].Microversion
	err = send(client)
	return explain(config.Services[service].Name, doing, err, sent.Load())
}

// root returns the URL of a service's API, by the latest catalog.
func (c *Client) root(ctx context.Context, service config.ServiceKind) (string, error) {
	choice := c.credentials.Endpoints[service]
	if service == config.Identity {
		return c.credentials.AuthURL, nil
	}
	if service == config.BareMetal && choice.Override != "" {
		return versioned(service, choice.Override, "")
	}
	if c.keystone == nil {
		return "", NoService.Errorf("the credentials have no Keystone to find %s in", config.Services[service].Name)
	}
	current, err := c.keystone.token(ctx)
	if err != nil {
		return "", err
	}
	address, scope := choice.Override, ProjectScope{current.projectID, c.credentials.Region}
	// An Ironic needs neither a project nor a Nova.
	if service != config.BareMetal {
		scope, err = c.pinScope(current)
	}
	if err == nil && address == "" {
		address, _, err = current.catalog.Find(service, choice, scope.Region)
	}
	if err == nil {
		address, err = versioned(service, address, scope.ProjectID)
	}
	if err != nil {
		c.keystone.invalidate(current, minCatalogAge)
	}
	return address, err
}

// Catalog returns that of the cached token, and logs in if there is none.
func (c *Client) Catalog(ctx context.Context) (Catalog, error) {
	current, err := c.keystone.token(ctx)
	if err != nil {
		return nil, err
	}
	return current.catalog, nil
}

// ExpireCatalog has the next call fetch the catalog again, unless it is less than a minute old.
func (c *Client) ExpireCatalog() { c.keystone.invalidate(nil, minCatalogAge) }

// LogIn returns where the credentials lead.
func (c *Client) LogIn(ctx context.Context) (ProjectScope, error) {
	current, err := c.keystone.token(ctx)
	if err != nil {
		return ProjectScope{}, err
	}
	return c.pinScope(current)
}

// ProjectScope is zero before the first login. It makes no call.
func (c *Client) ProjectScope() ProjectScope {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.scope
}

// pinScope fixes the project and the region at the first login. Without a region in the credentials, it is that of the only Nova.
func (c *Client) pinScope(current *token) (ProjectScope, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.scope.ProjectID == current.projectID {
		return c.scope, nil
	}
	if c.scope.ProjectID != "" {
		return ProjectScope{}, Unauthorized.Errorf("the credentials led to project %s and now lead to %s: set project_id",
			c.scope.ProjectID, current.projectID)
	}
	region := c.credentials.Region
	if region == "" {
		var err error
		nova := c.credentials.Endpoints[config.Compute]
		_, region, err = current.catalog.Find(config.Compute, nova, "")
		if err != nil && nova.Override == "" {
			return ProjectScope{}, err
		}
	}
	c.scope = ProjectScope{ProjectID: current.projectID, Region: region}
	return c.scope, nil
}
