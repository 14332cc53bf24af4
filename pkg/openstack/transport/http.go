package transport

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"time"

	"github.com/gophercloud/gophercloud/v2"
	"k8s.io/klog/v2"

	"github.com/ironstack/ironstack/pkg/httpclient"
	"github.com/ironstack/ironstack/pkg/leader"
	"github.com/ironstack/ironstack/pkg/openstack/config"
)

const (
	requestTimeout  = 90 * time.Second
	dialTimeout     = 10 * time.Second
	idleConnections = 8
	userAgent       = "ironstack"
)

// DialOverride sends the requests for an Ironic in the cluster straight to its Service: past DNS, and past any proxy.
type DialOverride struct {
	// Address is the IP address and port to dial, and ServerName a name in the certificate that answers there.
	Address, ServerName string
}

func newConnections(c config.Credentials, override DialOverride) leader.Transport {
	dialer := &net.Dialer{Timeout: dialTimeout}
	connections := &http.Transport{
		Proxy:       http.ProxyFromEnvironment,
		DialContext: dialer.DialContext,
		TLSClientConfig: &tls.Config{
			MinVersion: tls.VersionTLS12, RootCAs: httpclient.Roots(c.CACert), ServerName: override.ServerName,
			InsecureSkipVerify: c.Insecure, //nolint:gosec // The user asked for it.
		},
		TLSHandshakeTimeout: dialTimeout,
		MaxIdleConnsPerHost: idleConnections,
		// Below Apache's five seconds, or a create could be sent on a connection that is being closed.
		IdleConnTimeout:        4 * time.Second,
		MaxResponseHeaderBytes: httpclient.MaxHeaderSize,
	}
	if override != (DialOverride{}) {
		connections.Proxy = nil
		connections.DialContext = func(ctx context.Context, network, _ string) (net.Conn, error) {
			return dialer.DialContext(ctx, network, override.Address)
		}
	}
	return leader.Guard(connections)
}

func newServiceClient(root string, next http.RoundTripper) *gophercloud.ServiceClient {
	provider := &gophercloud.ProviderClient{HTTPClient: http.Client{
		Transport: next,
		Timeout:   requestTimeout,
		// A redirect could carry a token or a password to another host.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	provider.UserAgent.Prepend(userAgent)
	return &gophercloud.ServiceClient{ProviderClient: provider, Endpoint: root}
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

// logged logs each request at -v=2. It leaves out the query, the headers and the bodies, which may hold secrets.
func logged(service string, next http.RoundTripper) roundTripper {
	return func(request *http.Request) (*http.Response, error) {
		sent := time.Now()
		reply, err := next.RoundTrip(request)
		if logger := klog.FromContext(request.Context()).V(2); logger.Enabled() {
			logger = logger.WithValues("service", service, "method", request.Method, "path", request.URL.Path, "duration", time.Since(sent))
			if err != nil {
				logger.Info("Request failed", "err", networkProblem(err))
			} else {
				logger.Info("Request", "status", reply.StatusCode, "requestID", Brief(reply.Header.Get("X-Openstack-Request-Id")))
			}
		}
		return reply, err
	}
}

// sendWithToken renews a token that is refused. A 401 comes before the service does anything, so that request is safe to send again.
func sendWithToken(tokens *keystone, next http.RoundTripper, request *http.Request) (*http.Response, error) {
	for isRetry := false; ; isRetry = true {
		current, err := tokens.token(request.Context())
		if err != nil {
			return nil, err
		}
		signed, err := rewound(request)
		if err != nil {
			return nil, err
		}
		signed.Header.Set("X-Auth-Token", current.value.Reveal())
		reply, err := next.RoundTrip(signed)
		if err != nil || reply.StatusCode != http.StatusUnauthorized || isRetry {
			return reply, err
		}
		if renewable := tokens.invalidate(current, minTokenAge); !renewable {
			return reply, nil
		}
		_ = reply.Body.Close()
	}
}

// sendWithPassword is for an Ironic that has no Keystone. It may need no login either.
func sendWithPassword(login config.Login, next http.RoundTripper, request *http.Request) (*http.Response, error) {
	if login != (config.Login{}) {
		request = request.Clone(request.Context())
		request.SetBasicAuth(login.User.Name, login.Password.Reveal())
	}
	return next.RoundTrip(request)
}

// rewound returns a copy of a request whose body is yet to be read.
func rewound(request *http.Request) (copied *http.Request, err error) {
	copied = request.Clone(request.Context())
	if request.GetBody != nil {
		copied.Body, err = request.GetBody()
	}
	return copied, err
}
