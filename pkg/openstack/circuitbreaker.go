package openstack

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/ironstack/ironstack/pkg/httpclient"
	"github.com/ironstack/ironstack/pkg/httpmetrics"
	"github.com/ironstack/ironstack/pkg/leader"
	"github.com/ironstack/ironstack/pkg/openstack/config"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
)

const (
	requestsPerSecond, requestBurst = 20, 40

	// After this many failures in a row an endpoint gets one request for each pause, until one succeeds.
	failuresToTrip = 3
	// The longest is below outagePoll, so that no poll of a lone session is held back.
	firstTrippedPause, longestTrippedPause = time.Second, 4 * time.Second

	// longestTryWait keeps the sessions of a tenant that goes on failing from taking all the shared tries.
	longestTryWait = time.Minute

	// silence is how long a request waits before it is asked whether the endpoint lives.
	silence = 8 * time.Second
)

var errReturned = errors.New("the endpoint is back from an outage")

// circuitBreaker limits the rate of one session's requests to one endpoint, and spares the endpoint while it fails.
type circuitBreaker struct {
	which   config.ServiceKind
	next    http.RoundTripper
	limiter *rate.Limiter
	outage  *outage

	mu       sync.Mutex
	failures int
	problem  failure
	retryAt  time.Time
	// triedAt is when its last request was admitted.
	triedAt time.Time
}

// failure is why a request failed. The zero value is a success.
type failure struct {
	text string
	// private says that the cause is one tenant's own, such as its rate limit or its CA.
	private bool
}

func newCircuitBreaker(which config.ServiceKind, next http.RoundTripper, shared *outage) *circuitBreaker {
	return &circuitBreaker{
		which: which, next: httpmetrics.Counted(config.Services[which].Name, next), outage: shared,
		limiter: rate.NewLimiter(requestsPerSecond, requestBurst),
	}
}

// paced is a pacer with the root of its endpoint, which the catalog can change.
type paced struct {
	*circuitBreaker
	root string
}

func (p paced) RoundTrip(request *http.Request) (*http.Response, error) {
	name := config.Services[p.which].Name
	if problem, admitted := p.admit(); !admitted {
		httpmetrics.Withhold(name)
		return nil, &transport.Error{Kind: transport.Unavailable, Message: name + " is unavailable: " + problem}
	}
	if err := p.limiter.Wait(request.Context()); err != nil {
		httpmetrics.Withhold(name)
		return nil, &transport.Error{Kind: transport.Unavailable, Message: "too many requests wait for " + name}
	}
	reply, err := p.send(request)
	if errors.Is(err, leader.ErrNotLeader) {
		return nil, err
	}
	// A request that its sender has called off says nothing of the endpoint.
	if deadline, limited := request.Context().Deadline(); request.Context().Err() == nil || limited && !time.Now().Before(deadline) {
		p.note(failureOf(reply, err))
	}
	return reply, err
}

// send repeats a read or a login that an outage has swallowed, as soon as that is over. It would else wait for its timeout.
func (p paced) send(request *http.Request) (*http.Response, error) {
	if request.Method != http.MethodGet && !isLogin(request) {
		return p.next.RoundTrip(request)
	}
	ctx, callOff := context.WithCancelCause(request.Context())
	waiting, answered := context.WithCancel(ctx)
	sent := time.Now()
	watchdog := time.AfterFunc(silence, func() {
		if p.outage.awaitEnd(waiting, sent, p.lives) {
			callOff(errReturned)
		}
	})
	reply, err := httpclient.Send(ctx, func() { callOff(nil) }, p.next, request)
	watchdog.Stop()
	answered()
	if err == nil || !errors.Is(context.Cause(ctx), errReturned) {
		return reply, err
	}
	again, err := rewound(request)
	if err != nil {
		return nil, err
	}
	return p.next.RoundTrip(again)
}

// lives asks for the endpoint's root, with no token. Any answer of the service itself will do.
func (p paced) lives(ctx context.Context) bool {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, p.root, nil)
	if err != nil {
		return false
	}
	request.Header.Set("User-Agent", userAgent)
	reply, err := p.next.RoundTrip(request)
	if err == nil {
		_ = reply.Body.Close()
	}
	problem := failureOf(reply, err)
	return problem.text == "" || problem.private
}

func failureOf(reply *http.Response, err error) failure {
	if err != nil {
		_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
		return failure{text: networkProblem(err), private: untrusted}
	}
	switch status := reply.StatusCode; status {
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return failure{text: fmt.Sprintf("it answers %d: %s", status, http.StatusText(status)), private: status == http.StatusTooManyRequests}
	}
	// A 500 is often about one resource, and must not bar the way to the others.
	return failure{}
}

// admit holds a session back only once it has failed itself, so no tenant's trouble bars the way of another.
func (p *circuitBreaker) admit() (problem string, admitted bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	isOverdue := time.Since(p.triedAt) >= longestTryWait
	if p.failures > 0 && (time.Now().Before(p.retryAt) || !p.problem.private && !p.outage.admit(isOverdue)) {
		return p.problem.text, false
	}
	p.triedAt = time.Now()
	p.rest()
	return "", true
}

func (p *circuitBreaker) note(problem failure) {
	if !problem.private {
		p.outage.note(problem.text != "")
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.problem = problem
	if problem.text == "" {
		p.failures, p.retryAt = 0, time.Time{}
		return
	}
	p.failures++
	p.rest()
}

func (p *circuitBreaker) rest() {
	if p.failures >= failuresToTrip {
		p.retryAt = time.Now().Add(min(firstTrippedPause<<min(p.failures-failuresToTrip, 8), longestTrippedPause))
	}
}
