package openstack

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/gophercloud/gophercloud/v2"
	"golang.org/x/time/rate"
)

const (
	requestTimeout = 90 * time.Second
	dialTimeout    = 10 * time.Second
	maxReplySize   = 64 << 20

	requestsPerSecond, requestBurst = 20, 40

	// After this many failures in a row an endpoint gets one request for each pause, until one succeeds.
	failuresToTrip                         = 3
	firstTrippedPause, longestTrippedPause = time.Second, 8 * time.Second
)

func newTransport(c Credentials) *http.Transport {
	config := &tls.Config{MinVersion: tls.VersionTLS12, InsecureSkipVerify: c.insecure} //nolint:gosec // The user asked for it.
	if c.caCert != "" {
		// A cloud's services may have certificates from both a private and a public CA.
		if config.RootCAs, _ = x509.SystemCertPool(); config.RootCAs == nil {
			config.RootCAs = x509.NewCertPool()
		}
		config.RootCAs.AppendCertsFromPEM([]byte(c.caCert))
	}
	return &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: dialTimeout}).DialContext,
		TLSClientConfig:     config,
		TLSHandshakeTimeout: dialTimeout,
		MaxIdleConnsPerHost: slotsPerCloud,
		// Below Apache's five seconds, or a create could be sent on a connection that is being closed.
		IdleConnTimeout: 4 * time.Second,
	}
}

func newClient(root string, transport http.RoundTripper) *gophercloud.ServiceClient {
	provider := &gophercloud.ProviderClient{HTTPClient: http.Client{
		Transport: transport,
		Timeout:   requestTimeout,
		// A redirect could carry a token or a password to another host.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	provider.UserAgent.Prepend("ironstack")
	return &gophercloud.ServiceClient{ProviderClient: provider, Endpoint: root}
}

// pacer limits the rate of requests to one endpoint, and spares it while it fails.
type pacer struct {
	name    string
	next    http.RoundTripper
	limiter *rate.Limiter

	mu       sync.Mutex
	failures int
	problem  string
	retryAt  time.Time
}

func newPacer(name string, next http.RoundTripper) *pacer {
	return &pacer{name: name, next: next, limiter: rate.NewLimiter(requestsPerSecond, requestBurst)}
}

func (p *pacer) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := p.admit(); err != nil {
		return nil, err
	}
	if err := p.limiter.Wait(request.Context()); err != nil {
		return nil, &Error{Kind: Unavailable, Message: "too many requests wait for " + p.name}
	}
	reply, err := p.next.RoundTrip(request)
	if err != nil {
		p.note(networkProblem(err))
		return nil, err
	}
	switch reply.StatusCode {
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		p.note(fmt.Sprintf("it answers %d: %s", reply.StatusCode, http.StatusText(reply.StatusCode)))
	default:
		// A 500 is often about one resource, and must not bar the way to the others.
		p.note("")
	}
	reply.Body = struct {
		io.Reader
		io.Closer
	}{io.LimitReader(reply.Body, maxReplySize), reply.Body}
	return reply, nil
}

func (p *pacer) admit() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.failures < failuresToTrip {
		return nil
	}
	if time.Now().Before(p.retryAt) {
		return &Error{Kind: Unavailable, Message: p.name + " is unavailable: " + p.problem}
	}
	p.retryAt = time.Now().Add(p.pause())
	return nil
}

func (p *pacer) pause() time.Duration {
	return min(firstTrippedPause<<min(p.failures-failuresToTrip, 8), longestTrippedPause)
}

func (p *pacer) note(problem string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.problem = problem; problem == "" {
		p.failures = 0
	} else if p.failures++; p.failures >= failuresToTrip {
		p.retryAt = time.Now().Add(p.pause())
	}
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
	signed := request.Clone(request.Context())
	signed.Header.Set("X-Auth-Token", current.value)
	if request.GetBody != nil {
		if signed.Body, err = request.GetBody(); err != nil {
			return nil, nil, err
		}
	}
	reply, err := b.next.RoundTrip(signed)
	return reply, current, err
}
