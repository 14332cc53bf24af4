package faultproxy

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
)

// Matcher selects requests.
type Matcher func(Request) bool

// All selects every request.
func All(Request) bool { return true }

// Writes selects the requests that change a cloud. A login does not.
func Writes(r Request) bool { return r.Method != http.MethodGet && r.Service != "identity" }

// To selects the requests to a service.
func To(service string) Matcher { return func(r Request) bool { return r.Service == service } }

// Calls selects the requests with a method whose path ends with a regular expression.
func Calls(method, path string) Matcher {
	pattern := regexp.MustCompile(path + "$")
	return func(r Request) bool { return r.Method == method && pattern.MatchString(r.Path) }
}

// Call is a request that a fault has in its hands.
type Call struct {
	http.ResponseWriter
	Request Request
	// Forward sends the request to the cloud, and writes the reply.
	Forward func(http.ResponseWriter)
	// Closing is closed when the tap stops.
	Closing <-chan struct{}
}

// Fault decides what becomes of a request.
type Fault func(Call)

type rule struct {
	selects Matcher
	fault   Fault
	// times counts down to zero, or from below zero without end.
	times int
}

// Once applies a fault to the next request that the matcher selects.
func (t *Proxy) Once(selects Matcher, fault Fault) { t.add(&rule{selects, fault, 1}) }

// Always applies a fault until the returned function is called.
func (t *Proxy) Always(selects Matcher, fault Fault) (stop func()) {
	return t.add(&rule{selects, fault, -1})
}

func (t *Proxy) add(added *rule) (remove func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.rules = append(t.rules, added)
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.rules = slices.DeleteFunc(t.rules, func(each *rule) bool { return each == added })
	}
}

// Answer replies in the cloud's place.
func Answer(status int, body string) Fault {
	return func(call Call) {
		call.Header().Set("Content-Type", "application/json")
		call.WriteHeader(status)
		_, _ = call.Write([]byte(body))
	}
}

// LoseReply lets the cloud act, runs the given functions, and then breaks the connection.
func LoseReply(then ...func()) Fault {
	return func(call Call) {
		call.Forward(httptest.NewRecorder())
		for _, act := range then {
			act()
		}
		panic(http.ErrAbortHandler)
	}
}

// DelayReply lets the cloud act, and runs a function before it replies.
func DelayReply(meanwhile func()) Fault {
	return func(call Call) {
		reply := httptest.NewRecorder()
		call.Forward(reply)
		meanwhile()
		maps.Copy(call.Header(), reply.Header())
		call.WriteHeader(reply.Code)
		_, _ = reply.Body.WriteTo(call)
	}
}

// Delay answers as a proxy that has timed out, and hands over a function that makes the request land after all.
func Delay(land chan<- func() (status int)) Fault {
	return func(call Call) {
		land <- func() int {
			reply := httptest.NewRecorder()
			call.Forward(reply)
			return reply.Code
		}
		call.WriteHeader(http.StatusGatewayTimeout)
	}
}

// Hang holds a request until the channel is closed, and then forwards it.
func Hang(until <-chan struct{}) Fault {
	return func(call Call) {
		select {
		case <-until:
			call.Forward(call)
		case <-call.Closing:
		}
	}
}
