package transport

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"
	"golang.org/x/time/rate"

	"github.com/ironstack/ironstack/pkg/httpmetrics"
	"github.com/ironstack/ironstack/pkg/leader"
	"github.com/ironstack/ironstack/pkg/openstack/config"
	"github.com/ironstack/ironstack/pkg/poll"
)

const (
	requestsPerSecond, requestBurst = 20, 40

	// After this many failures in a row the circuit breaker opens: it lets one request through after each backoff, until one succeeds.
	failuresToOpen = 3
	// The longest is below a poller's interval in an outage, so that no poll of a lone client is withheld.
	firstBackoff, maxBackoff = time.Second, 4 * time.Second
	// maxRetryAfter bounds what a 429 can ask for, so that one reply cannot stop a client for long.
	maxRetryAfter = time.Minute

	// sharedRetryInterval lies between the requests that all failing clients together send to one endpoint.
	sharedRetryInterval = time.Second
	// A client that has had none of those for overdueAfter gets one in any case, so that no tenant can take them all.
	// The others then wait longer, up to maxSharedRetryInterval.
	overdueAfter, maxSharedRetryInterval = time.Minute, 5 * time.Second
)

// circuitBreaker limits the rate of one client's requests to one endpoint, and withholds most of them while it fails.
type circuitBreaker struct {
	service string
	next    http.RoundTripper
	limiter *rate.Limiter
	outage  *outage

	mu       sync.Mutex
	failures int
	last     failure
	// A success ends the backoff that lasts until retryAt, but not the wait that a 429 has asked for.
	retryAt, throttledUntil time.Time
	admittedAt              time.Time
}

// failure is why a request failed. The zero value is a success.
type failure struct {
	text string
	// private says that the cause is one tenant's own, such as its rate limit or its CA.
	private    bool
	retryAfter time.Duration
}

func newCircuitBreaker(service config.ServiceKind, next http.RoundTripper, shared *outage) *circuitBreaker {
	name := config.Services[service].Name
	return &circuitBreaker{
		service: name, next: httpmetrics.Counted(name, logged(name, next)), outage: shared,
		limiter: rate.NewLimiter(requestsPerSecond, requestBurst),
	}
}

// at returns the way through the breaker to the endpoint with this root, which the catalog can change.
func (b *circuitBreaker) at(root string) roundTripper {
	return func(request *http.Request) (*http.Response, error) {
		ctx := request.Context()
		if problem, admitted := b.admit(); !admitted {
			httpmetrics.Withhold(b.service)
			return nil, Unavailable.Errorf("%s is unavailable: %s", b.service, problem)
		}
		if err := b.limiter.Wait(ctx); err != nil {
			httpmetrics.Withhold(b.service)
			return nil, Unavailable.Errorf("too many requests wait for %s", b.service)
		}
		reply, err := b.sendWatched(root, request)
		if errors.Is(err, leader.ErrNotLeader) {
			return nil, err
		}
		// A request that its sender has canceled says nothing of the endpoint.
		if deadline, limited := ctx.Deadline(); ctx.Err() == nil || limited && !time.Now().Before(deadline) {
			b.record(failureOf(reply, err))
		}
		return reply, err
	}
}

func failureOf(reply *http.Response, err error) failure {
	if err != nil {
		_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
		return failure{text: networkProblem(err), private: untrusted}
	}
	switch reply.StatusCode {
	case http.StatusTooManyRequests:
		return failure{text: answersWith(reply.StatusCode), private: true, retryAfter: retryAfter(reply.Header)}
	case http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return failure{text: answersWith(reply.StatusCode)}
	}
	// A 500 is often about one resource, and must not block the requests for others.
	return failure{}
}

func answersWith(status int) string {
	return fmt.Sprintf("it answers %d: %s", status, http.StatusText(status))
}

// retryAfter reads a number of seconds, or a date by the service's own clock. It is zero if there is neither.
func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseInt(value, 10, 32); err == nil {
		return min(max(time.Duration(seconds)*time.Second, 0), maxRetryAfter)
	}
	until, _ := http.ParseTime(value)
	now, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	return min(max(until.Sub(now), 0), maxRetryAfter)
}

// admit withholds a client's requests only once it has failed itself, so that no tenant's failures block another.
func (b *circuitBreaker) admit() (problem string, admitted bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	now := time.Now()
	if now.Before(b.throttledUntil) {
		return answersWith(http.StatusTooManyRequests), false
	}
	if now.Before(b.retryAt) {
		return b.last.text, false
	}
	if b.failures > 0 && !b.last.private {
		isOverdue := now.Sub(b.admittedAt) >= overdueAfter
		if taken := b.outage.takeRetry(isOverdue); !taken {
			return b.last.text, false
		}
	}
	b.admittedAt = now
	b.backOff()
	return "", true
}

func (b *circuitBreaker) record(result failure) {
	if !result.private {
		b.outage.record(result.text != "")
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.last = result
	if result.text == "" {
		b.failures, b.retryAt = 0, time.Time{}
		return
	}
	if until := time.Now().Add(result.retryAfter); until.After(b.throttledUntil) {
		b.throttledUntil = until
	}
	b.failures++
	b.backOff()
}

func (b *circuitBreaker) backOff() {
	if b.failures >= failuresToOpen {
		b.retryAt = time.Now().Add(poll.Backoff(firstBackoff, maxBackoff, b.failures-failuresToOpen+1))
	}
}

// Outages is what the clients of one cloud know of the failures of its services. The zero value knows of none.
type Outages [config.ServiceCount]outage

type outage struct {
	probes singleflight.Group
	// downAt is when a probe last failed. Only the running probe uses it.
	downAt time.Time

	mu sync.Mutex
	// failures counts those in a row, of any client.
	failures  int
	nextRetry time.Time
}

// takeRetry never refuses a retry that is overdue, but has the others wait longer for it.
func (o *outage) takeRetry(isOverdue bool) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	var left time.Duration
	if o.failures >= failuresToOpen {
		left = max(time.Until(o.nextRetry), 0)
	}
	if left > 0 && !isOverdue {
		return false
	}
	o.nextRetry = time.Now().Add(min(left+sharedRetryInterval, maxSharedRetryInterval))
	return true
}

func (o *outage) record(failed bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.failures++
	if !failed {
		o.failures = 0
	}
}
