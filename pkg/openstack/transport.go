package openstack

import (
	"crypto/tls"
	"net"
	"net/http"
	"time"

	"github.com/gophercloud/gophercloud/v2"

	"github.com/ironstack/ironstack/pkg/httpclient"
	"github.com/ironstack/ironstack/pkg/leader"
	"github.com/ironstack/ironstack/pkg/openstack/config"
)

const (
	requestTimeout = 90 * time.Second
	dialTimeout    = 10 * time.Second
	userAgent      = "ironstack"
)

func newTransport(c config.Credentials) leader.Transport {
	config := &tls.Config{MinVersion: tls.VersionTLS12, RootCAs: httpclient.Roots(c.CACert), InsecureSkipVerify: c.Insecure} //nolint:gosec // The user asked for it.
	return leader.Guard(&http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: dialTimeout}).DialContext,
		TLSClientConfig:     config,
		TLSHandshakeTimeout: dialTimeout,
		MaxIdleConnsPerHost: slotsPerCloud,
		// Below Apache's five seconds, or a create could be sent on a connection that is being closed.
		IdleConnTimeout:        4 * time.Second,
		MaxResponseHeaderBytes: httpclient.MaxHeaderSize,
	})
}

func newClient(root string, transport http.RoundTripper) *gophercloud.ServiceClient {
	provider := &gophercloud.ProviderClient{HTTPClient: http.Client{
		Transport: transport,
		Timeout:   requestTimeout,
		// A redirect could carry a token or a password to another host.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	provider.UserAgent.Prepend(userAgent)
	return &gophercloud.ServiceClient{ProviderClient: provider, Endpoint: root}
}

// bearer adds the token. A 401 comes before the service does anything, so that request is safe to send again.
type bearer struct {
	keystone *keystone
	next     http.RoundTripper
}

func (b bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	reply, used, err := b.send(request)
	if err != nil || reply.StatusCode != http.StatusUnauthorized || !b.keystone.reject(used, youngToken) {
		return reply, err
	}
	_ = reply.Body.Close()
	reply, _, err = b.send(request)
	return reply, err
}

func (b bearer) send(request *http.Request) (*http.Response, *token, error) {
	current, err := b.keystone.token(request.Context())
	if err != nil {
		return nil, nil, err
	}
	signed, err := rewound(request)
	if err != nil {
		return nil, nil, err
	}
	signed.Header.Set("X-Auth-Token", current.value)
	reply, err := b.next.RoundTrip(signed)
	return reply, current, err
}

// rewound returns a copy of a request whose body is yet to be read.
func rewound(request *http.Request) (copied *http.Request, err error) {
	copied = request.Clone(request.Context())
	if request.GetBody != nil {
		copied.Body, err = request.GetBody()
	}
	return copied, err
}
