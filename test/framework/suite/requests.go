package suite

import (
	"bytes"
	"strings"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/rack"
)

func (s *Scenario) RequestsSince(since time.Time) []faultproxy.Request {
	return s.Proxy.Requests(func(r faultproxy.Request) bool { return r.At.After(since) })
}

// MinuteAtRest returns the requests that reach a tap in the coming minute.
func (s *Scenario) MinuteAtRest(at *faultproxy.Proxy) []faultproxy.Request {
	begun := time.Now()
	end := begun.Add(time.Minute)
	s.AwaitRequestAfter(at, end)
	return at.Requests(func(r faultproxy.Request) bool { return r.At.After(begun) && r.At.Before(end) })
}

// FirstAfter returns the time of the first request after a moment, or zero.
func FirstAfter(moment time.Time, requests []rack.Request) time.Time {
	for _, request := range requests {
		if request.At.After(moment) {
			return request.At
		}
	}
	return time.Time{}
}

var (
	Creates = map[string]faultproxy.Matcher{
		"volume": faultproxy.Calls("POST", "/volumes"), "port": PortCreates,
		"trunk": faultproxy.Calls("POST", "/trunks"), "instance": Boots,
	}
	OneOfEachInventory = []string{"instance web", "port web-0", "trunk web-0", "volume web-root"}
)

const (
	// Tries is how often a deploy is tried on one host, and HostsTried on how many hosts.
	Tries      = 3
	HostsTried = 3
	// Always is more failures than any test waits for.
	Always = 1000
)

func Deploys(r faultproxy.Request) bool {
	return strings.HasSuffix(r.Path, "/states/provision") && bytes.Contains(r.Body, []byte(`"target":"active"`))
}

var (
	Polls         = faultproxy.Calls("GET", "/servers/detail")
	ReadsByID     = faultproxy.Calls("GET", "/servers/[0-9a-f-]{36}")
	Probes        = faultproxy.Calls("GET", "/v[0-9.]+/")
	Boots         = faultproxy.Calls("POST", "/servers")
	PortCreates   = faultproxy.Calls("POST", "/ports")
	FloatingMakes = faultproxy.Calls("POST", "/floatingips")
	Evacuates     = AsksTo("evacuate")
)

func AsksTo(name string) faultproxy.Matcher {
	return func(r faultproxy.Request) bool {
		return r.Service == "compute" && bytes.HasPrefix(r.Body, []byte(`{"`+name+`":`))
	}
}

// AwaitMore waits until a tap has had that many more of some requests.
func (s *Scenario) AwaitMore(at *faultproxy.Proxy, selects faultproxy.Matcher, more int) {
	s.T.Helper()
	count := func() int { return len(at.Requests(selects)) }
	s.Eventually(count).Should(BeNumerically(">=", count()+more))
}

// AwaitRequestAfter returns at a tap's first request after a moment.
func (s *Scenario) AwaitRequestAfter(at *faultproxy.Proxy, moment time.Time) {
	s.T.Helper()
	s.Eventually(at.Requests).WithArguments(func(r faultproxy.Request) bool { return r.At.After(moment) }).ShouldNot(BeEmpty())
}

// AwaitPolls waits for more polls. That gives the manager the time, and the news, to do what it should not.
func (s *Scenario) AwaitPolls(more int) {
	s.T.Helper()
	s.AwaitMore(s.Proxy, Polls, more)
}
