package openstack

import (
	"context"
	"net"
	"net/http"

	"github.com/gophercloud/gophercloud/v2"

	"github.com/ironstack/ironstack/pkg/budget"
	"github.com/ironstack/ironstack/pkg/leader"
	"github.com/ironstack/ironstack/pkg/openstack/config"
)

// ServiceClient is the way to one service. Unlike a Session it has no poller, and needs no Nova.
type ServiceClient struct {
	credentials config.Credentials
	which       config.ServiceKind
	transport   leader.Transport
	keystone    *keystone
	breaker     *circuitBreaker
	budget      *budget.Budget
}

// DialOverride sends the requests for an Ironic in the cluster straight to its Service: past DNS, and past any proxy.
type DialOverride struct {
	// Address is the IP address and port to dial, and ServerName a name in the certificate that answers there.
	Address, ServerName string
}

func newServiceClient(c config.Credentials, which config.ServiceKind, override DialOverride) *ServiceClient {
	d := &ServiceClient{credentials: c, which: which, transport: newTransport(c), budget: budget.ForAdmin()}
	if c.AuthURL != "" {
		// The login takes no detour, and is too rare to keep a connection for.
		toKeystone := newTransport(c)
		toKeystone.DisableKeepAlives = true
		d.keystone = d.newKeystone(c, toKeystone)
	}
	if dial := d.transport.DialContext; override != (DialOverride{}) {
		d.transport.Proxy, d.transport.TLSClientConfig.ServerName = nil, override.ServerName
		d.transport.DialContext = func(ctx context.Context, network, _ string) (net.Conn, error) {
			return dial(ctx, network, override.Address)
		}
	}
	d.breaker = newCircuitBreaker(which, d.budget.Meter(d.transport), &outage{})
	return d
}

func (d *ServiceClient) newKeystone(c config.Credentials, transport http.RoundTripper) *keystone {
	// One catalog at a time is bounded by the size of a reply.
	return newKeystone(c, d.budget.Meter(transport), &outage{}, budget.ForAdmin().Open())
}

// NewIronic returns the way to the Ironic of ParseIronicCredentials. It makes no call.
func NewIronic(c config.Credentials, override DialOverride) *ServiceClient {
	return newServiceClient(c, config.BareMetal, override)
}

// IsProjectScoped reports whether the calls carry a project's token, to which Ironic shows only that project's hosts, and no driver.
func (d *ServiceClient) IsProjectScoped() bool {
	return d.keystone != nil && !d.credentials.Login.System
}

// Close drops the idle connections.
func (d *ServiceClient) Close() { d.transport.CloseIdleConnections() }

// Call runs a request against the service, and explains its failure in terms of what it was doing.
func (d *ServiceClient) Call(ctx context.Context, doing string, request func(*gophercloud.ServiceClient) error) error {
	root, err := d.root(ctx)
	if err != nil {
		return err
	}
	var transport http.RoundTripper = bearer{d.keystone, paced{d.breaker, root}}
	if d.keystone == nil {
		transport = basic{d.credentials.Login, paced{d.breaker, root}}
	}
	client := newClient(root, transport)
	client.Type, client.Microversion = config.Services[d.which].Types[0], config.Services[d.which].Microversion
	return explain(config.Services[d.which].Name, doing, request(client))
}

func (d *ServiceClient) root(ctx context.Context) (string, error) {
	choice := d.credentials.Endpoints[d.which]
	if d.which == config.Identity {
		return d.credentials.AuthURL, nil
	}
	if choice.Override != "" {
		return versioned(d.which, choice.Override, "")
	}
	current, err := d.keystone.token(ctx)
	if err != nil {
		return "", err
	}
	address, _, err := current.catalog.find(d.which, choice, d.credentials.Region)
	if err != nil {
		d.keystone.reject(current, youngCatalog)
		return "", err
	}
	return versioned(d.which, address, current.projectID)
}

// basic adds the login of an Ironic that has no Keystone, if it needs one.
type basic struct {
	login config.Login
	next  http.RoundTripper
}

func (b basic) RoundTrip(request *http.Request) (*http.Response, error) {
	if b.login != (config.Login{}) {
		request = request.Clone(request.Context())
		request.SetBasicAuth(b.login.User.Name, b.login.Password)
	}
	return b.next.RoundTrip(request)
}
