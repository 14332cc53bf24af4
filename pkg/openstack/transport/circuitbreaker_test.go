package transport

import (
	"context"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/pkg/openstack/config"
)

// These tests run on the clock of synctest.

const (
	novaRoot = "http://nova.invalid/"
	// swallows is the status of an endpoint that never answers.
	swallows = -1
)

// endpoint answers every request with one status, and counts them. All but those for its root take its latency.
type endpoint struct {
	status, requests atomic.Int32
	latency          time.Duration
	header           http.Header
	outage           outage
}

func answering(status int32) *endpoint {
	e := &endpoint{}
	e.status.Store(status)
	return e
}

func (e *endpoint) RoundTrip(request *http.Request) (*http.Response, error) {
	e.requests.Add(1)
	status := e.status.Load()
	if status == swallows {
		<-request.Context().Done()
		return nil, request.Context().Err()
	}
	if request.URL.String() != novaRoot {
		time.Sleep(e.latency)
	}
	return &http.Response{StatusCode: int(status), Header: e.header, Body: io.NopCloser(strings.NewReader(""))}, nil
}

func (e *endpoint) session() roundTripper {
	return newCircuitBreaker(config.Compute, e, &e.outage).at(novaRoot)
}

// ask returns the status of the answer, or zero.
func (f roundTripper) ask(ctx context.Context, method, path string) int {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	request, _ := http.NewRequestWithContext(ctx, method, novaRoot+path, nil)
	reply, err := f(request)
	if err != nil {
		return 0
	}
	_ = reply.Body.Close()
	return reply.StatusCode
}

// hammer has each session send a hundred requests a second, or as many as it may, and returns how many reached the endpoint.
func (e *endpoint) hammer(ctx context.Context, duration time.Duration, sessions ...roundTripper) int32 {
	before := e.requests.Load()
	var all sync.WaitGroup
	for _, p := range sessions {
		all.Go(func() {
			for end := time.Now().Add(duration); time.Now().Before(end); time.Sleep(10 * time.Millisecond) {
				p.ask(ctx, http.MethodGet, "servers")
			}
		})
	}
	all.Wait()
	return e.requests.Load() - before
}

func TestSickEndpointIsSparedAndAHealthyOneIsRateLimited(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, nova := NewWithT(t), answering(http.StatusServiceUnavailable)
		p := nova.session()
		g.Expect(nova.hammer(t.Context(), time.Minute, p)).To(BeNumerically("<=", 20))

		nova.status.Store(http.StatusOK)
		nova.hammer(t.Context(), maxBackoff+2*time.Second, p)
		g.Expect(nova.hammer(t.Context(), time.Minute, p)).To(BeNumerically("~", 60*requestsPerSecond, requestBurst))
	})
}

func TestProjectsShareOneRetryASecondButNotTheirFailures(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, nova := NewWithT(t), answering(http.StatusServiceUnavailable)
		sessions := make([]roundTripper, 20)
		for i := range sessions {
			sessions[i] = nova.session()
		}
		nova.hammer(t.Context(), time.Second, sessions...)
		g.Expect(nova.hammer(t.Context(), 30*time.Second, sessions...)).To(BeNumerically("~", 30, 1))

		nova.status.Store(http.StatusOK)
		g.Expect(nova.session().ask(t.Context(), http.MethodGet, "servers")).
			To(Equal(http.StatusOK), "a session that has not failed is not held back")
		time.Sleep(maxBackoff)
		for _, p := range sessions {
			g.Expect(p.ask(t.Context(), http.MethodGet, "servers")).To(Equal(http.StatusOK))
		}
	})
}

func TestSessionThatLosesEachTryGetsOneAMinuteAtTheOthersCost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const minutes = 4
		g, nova := NewWithT(t), answering(http.StatusServiceUnavailable)
		greedy := []roundTripper{nova.session(), nova.session(), nova.session(), nova.session(), nova.session()}
		var all sync.WaitGroup
		tries := make([]int, 30)
		for i := range tries {
			all.Go(func() {
				time.Sleep(time.Duration(i)*2*time.Second + 5*time.Millisecond)
				for p, end := nova.session(), time.Now().Add((minutes-1)*time.Minute); time.Now().Before(end); time.Sleep(5 * time.Second) {
					if p.ask(t.Context(), http.MethodGet, "servers") != 0 {
						tries[i]++
					}
				}
			})
		}
		// The first request of each session is never held back.
		g.Expect(nova.hammer(t.Context(), minutes*time.Minute, greedy...)).To(BeNumerically("<=", minutes*60+len(tries)+len(greedy)))
		all.Wait()
		g.Expect(tries).To(HaveEach(BeNumerically(">=", minutes-1)))
	})
}

func TestOnlyReadsAndLoginsAreSentAgainWhenAnOutageEnds(t *testing.T) {
	for name, each := range map[string]struct {
		method, path string
		repeated     bool
	}{
		"read": {http.MethodGet, "servers", true}, "login": {http.MethodPost, "auth/tokens", true},
		"boot": {http.MethodPost, "servers", false},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				const lasts = 41 * time.Second
				g, nova, begun := NewWithT(t), answering(swallows), time.Now()
				time.AfterFunc(lasts, func() { nova.status.Store(http.StatusOK) })
				status := nova.session().ask(t.Context(), each.method, each.path)
				if !each.repeated {
					g.Expect(status).To(BeZero())
					g.Expect(nova.requests.Load()).To(BeEquivalentTo(1))
					return
				}
				g.Expect(status).To(Equal(http.StatusOK))
				g.Expect(time.Since(begun)).To(BeNumerically("<", lasts+probeInterval+time.Second))
			})
		})
	}
}

func TestSlowEndpointGetsOneProbeAndNoSecondRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, nova := NewWithT(t), answering(http.StatusOK)
		nova.latency = time.Minute
		g.Expect(nova.session().ask(t.Context(), http.MethodGet, "servers")).To(Equal(http.StatusOK))
		g.Expect(nova.requests.Load()).To(BeEquivalentTo(2))
	})
}

func TestReadThatIsLostAtTheEndOfAnOutageIsSentAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, nova := NewWithT(t), answering(swallows)
		go nova.session().ask(t.Context(), http.MethodGet, "servers")
		time.Sleep(30 * time.Second)
		begun := time.Now()
		time.AfterFunc(time.Second, func() { nova.status.Store(http.StatusOK) })
		g.Expect(nova.session().ask(t.Context(), http.MethodGet, "servers")).To(Equal(http.StatusOK))
		g.Expect(time.Since(begun)).To(Equal(probeAfter))
	})
}

func TestHungReadsShareTheirProbes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const reads = 50
		nova := answering(swallows)
		for range reads {
			go nova.session().ask(t.Context(), http.MethodGet, "servers")
			time.Sleep(100 * time.Millisecond)
		}
		time.Sleep(2 * requestTimeout)
		NewWithT(t).Expect(nova.requests.Load()).To(BeNumerically("<=", reads+requestTimeout/probeInterval))
	})
}

func TestRetryAfterHoldsBackOnlyTheClientThatGotIt(t *testing.T) {
	for value, wait := range map[string]time.Duration{
		"20": 20 * time.Second, "Tue, 01 Jun 2027 10:00:30 GMT": 30 * time.Second, "86400": maxRetryAfter, "soon": 0, "-1": 0, "": 0,
	} {
		synctest.Test(t, func(t *testing.T) {
			g, nova, begun := NewWithT(t), answering(http.StatusTooManyRequests), time.Now()
			nova.header = http.Header{"Retry-After": {value}, "Date": {"Tue, 01 Jun 2027 10:00:00 GMT"}}
			throttled := nova.session()
			throttled.ask(t.Context(), http.MethodGet, "servers")
			nova.status.Store(http.StatusOK)
			g.Expect(nova.session().ask(t.Context(), http.MethodGet, "servers")).To(Equal(http.StatusOK))
			for throttled.ask(t.Context(), http.MethodGet, "servers") != http.StatusOK {
				time.Sleep(time.Second)
			}
			g.Expect(time.Since(begun)).To(Equal(wait), value)
		})
	}
}
