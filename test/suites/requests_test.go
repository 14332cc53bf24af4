package suites

import (
	"bytes"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/test/framework/faultproxy"
)

var (
	polls         = faultproxy.Calls("GET", "/servers/detail")
	readsByID     = faultproxy.Calls("GET", "/servers/[0-9a-f-]{36}")
	probes        = faultproxy.Calls("GET", "/v[0-9.]+/")
	boots         = faultproxy.Calls("POST", "/servers")
	portCreates   = faultproxy.Calls("POST", "/ports")
	floatingMakes = faultproxy.Calls("POST", "/floatingips")
	evacuates     = asksTo("evacuate")
)

func asksTo(name string) faultproxy.Matcher {
	return func(r faultproxy.Request) bool {
		return r.Service == "compute" && bytes.HasPrefix(r.Body, []byte(`{"`+name+`":`))
	}
}

// awaitMore waits until a tap has had that many more of some requests.
func (s *scenario) awaitMore(at *faultproxy.Proxy, selects faultproxy.Matcher, more int) {
	s.t.Helper()
	count := func() int { return len(at.Requests(selects)) }
	s.Eventually(count).Should(BeNumerically(">=", count()+more))
}

// awaitRequestAfter returns at a tap's first request after a moment.
func (s *scenario) awaitRequestAfter(at *faultproxy.Proxy, moment time.Time) {
	s.t.Helper()
	s.Eventually(at.Requests).WithArguments(func(r faultproxy.Request) bool { return r.At.After(moment) }).ShouldNot(BeEmpty())
}

// awaitPolls waits for more polls. That gives the manager the time, and the news, to do what it should not.
func (s *scenario) awaitPolls(more int) {
	s.t.Helper()
	s.awaitMore(s.proxy, polls, more)
}
