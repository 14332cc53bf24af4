package openstack

import (
	"context"
	"net"
	"net/http"

	"github.com/gophercloud/gophercloud/v2"

	"github.com/ironstack/ironstack/internal/budget"
	"github.com/ironstack/ironstack/internal/leader"
)

// Direct is the way to one service. Unlike a Session it has no poller, and needs no Nova.
type Direct struct {
	credentials Credentials
	which       service
	transport   leader.Transport
	keystone    *keystone
	pacer       *pacer
	budget      *budget.Budget
}

// Detour sends the requests for an Ironic in the cluster straight to its Service: past DNS, and past any proxy.
type Detour struct {
	// Address is the IP address and port to dial, and ServerName a name in the certificate that answers there.
	Address, ServerName string
}

func newDirect(c Credentials, which service, detour Detour) *Direct {
	d := &Direct{credentials: c, which: which, transport: newTransport(c), budget: budget.ForAdmin()}
	if c.authURL != "" {
		// The login takes no detour, and is too rare to keep a connection for.
		toKeystone := newTransport(c)
		toKeystone.DisableKeepAlives = true
		d.keystone = d.newKeystone(c, toKeystone)
	}
	if dial := d.transport.DialContext; detour != (Detour{}) {
		d.transport.Proxy, d.transport.TLSClientConfig.ServerName = nil, detour.ServerName
		d.transport.DialContext = func(ctx context.Context, network, _ string) (net.Conn, error) {
			return dial(ctx, network, detour.Address)
		}
	}
	d.pacer = newPacer(which, d.budget.Meter(d.transport), &outage{})
	return d
}

func (d *Direct) newKeystone(c Credentials, transport http.RoundTripper) *keystone {
	// One catalog at a time is bounded by the size of a reply.
	return newKeystone(c, d.budget.Meter(transport), &outage{}, budget.ForAdmin().Open())
}

// NewIronic returns the way to the Ironic of ParseIronicCredentials. It makes no call.
func NewIronic(c Credentials, detour Detour) *Direct { return newDirect(c, bareMetal, detour) }

// IsProjectScoped reports whether the calls carry a project's token, to which Ironic shows only that project's hosts, and no driver.
func (d *Direct) IsProjectScoped() bool { return d.keystone != nil && !d.credentials.login.system }

// Close drops the idle connections.
func (d *Direct) Close() { d.transport.CloseIdleConnections() }

// Call runs a request against the service, and explains its failure in terms of what it was doing.
func (d *Direct) Call(ctx context.Context, doing string, request func(*gophercloud.ServiceClient) error) error {
	root, err := d.root(ctx)
	if err != nil {
		return err
	}
	var transport http.RoundTripper = bearer{d.keystone, paced{d.pacer, root}}
	if d.keystone == nil {
		transport = basic{d.credentials.login, paced{d.pacer, root}}
	}
	client := newClient(root, transport)
	client.Type, client.Microversion = services[d.which].types[0], services[d.which].microversion
	return explain(services[d.which].name, doing, request(client))
}

func (d *Direct) root(ctx context.Context) (string, error) {
	choice := d.credentials.endpoints[d.which]
	if d.which == identity {
		return d.credentials.authURL, nil
	}
	if choice.override != "" {
		return versioned(d.which, choice.override, "")
	}
	current, err := d.keystone.token(ctx)
	if err != nil {
		return "", err
	}
	address, _, err := current.catalog.find(d.which, choice, d.credentials.region)
	if err != nil {
		d.keystone.reject(current, youngCatalog)
		return "", err
	}
	return versioned(d.which, address, current.projectID)
}

// basic adds the login of an Ironic that has no Keystone, if it needs one.
type basic struct {
	login login
	next  http.RoundTripper
}

func (b basic) RoundTrip(request *http.Request) (*http.Response, error) {
	if b.login != (login{}) {
		request = request.Clone(request.Context())
		request.SetBasicAuth(b.login.user.Name, b.login.password)
	}
	return b.next.RoundTrip(request)
}
