// Package faultproxy is a proxy in front of a cloud, real or simulated, or of another server, that counts requests and injects faults.
package faultproxy

import (
	"bytes"
	"encoding/json"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"
)

// Request is a call that reached the tap.
type Request struct {
	// Service is a type of the catalog, such as identity or compute.
	Service, Method, Path, Query string
	// Agent and Accept are headers.
	Agent, Accept string
	Body          []byte
	At            time.Time
}

func (r Request) String() string { return r.Method + " " + r.Service + r.Path + "?" + r.Query }

// Proxy stands for every service of one cloud: it rewrites the catalog, so that all calls come through it.
type Proxy struct {
	server   *httptest.Server
	authPath string
	upstream *http.Transport
	closing  chan struct{}

	mu       sync.Mutex
	hosts    map[string]string
	requests []Request
	rules    []*rule
	lags     []lag
}

// Options say how a tap listens.
type Options struct {
	TLS bool
}

// Start serves a tap on loopback for the cloud whose Keystone has the given plain HTTP address.
func Start(authURL string, options Options) (*Proxy, error) {
	return StartFor("identity", authURL, options)
}

// StartFor serves a tap for one service that is in no catalog, such as a standalone Ironic.
func StartFor(service, address string, options Options) (*Proxy, error) {
	upstream, err := url.Parse(address)
	if err != nil {
		return nil, err
	}
	t := &Proxy{
		authPath: upstream.Path, hosts: map[string]string{service: upstream.Host},
		// A connection that the cloud closes while it is idle would look like a fault.
		upstream: &http.Transport{DisableKeepAlives: true}, closing: make(chan struct{}),
	}
	t.server = httptest.NewUnstartedServer(http.HandlerFunc(t.serve))
	if options.TLS {
		t.server.StartTLS()
	} else {
		t.server.Start()
	}
	return t, nil
}

// Close stops the tap.
func (t *Proxy) Close() {
	close(t.closing)
	t.server.CloseClientConnections()
	t.server.Close()
}

// AuthURL is Keystone's address through the tap.
func (t *Proxy) AuthURL() string { return t.URL("identity", t.authPath) }

// URL returns the address of a service's path through the tap.
func (t *Proxy) URL(service, path string) string { return t.server.URL + "/" + service + path }

// CA returns the certificate of a tap with TLS.
func (t *Proxy) CA() []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: t.server.Certificate().Raw})
}

// Requests returns the calls so far that the matcher selects.
func (t *Proxy) Requests(selects Matcher) []Request {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(t.requests), func(r Request) bool { return !selects(r) })
}

func (t *Proxy) serve(w http.ResponseWriter, incoming *http.Request) {
	service, path, _ := strings.Cut(strings.TrimPrefix(incoming.URL.EscapedPath(), "/"), "/")
	t.intercept(w, incoming, service, "/"+path, func(w http.ResponseWriter, request Request) { t.forward(w, request, incoming.Header) })
}

func (t *Proxy) intercept(w http.ResponseWriter, incoming *http.Request, service, path string, forward func(http.ResponseWriter, Request)) {
	body, err := io.ReadAll(incoming.Body)
	if err != nil {
		return
	}
	request := Request{
		Service: service, Method: incoming.Method, Path: path, Query: incoming.URL.RawQuery,
		Agent: incoming.UserAgent(), Accept: incoming.Header.Get("Accept"), Body: body, At: time.Now(),
	}
	t.note(request)(Call{
		ResponseWriter: w, Request: request, Closing: t.closing, Forward: func(w http.ResponseWriter) { forward(w, request) },
	})
}

func (t *Proxy) note(request Request) Fault {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.requests = append(t.requests, request)
	for _, each := range t.rules {
		if each.times != 0 && each.selects(request) {
			each.times--
			return each.fault
		}
	}
	return func(call Call) { call.Forward(call.ResponseWriter) }
}

// forward finishes the request even if its sender has gone, as a cloud would.
func (t *Proxy) forward(w http.ResponseWriter, request Request, header http.Header) {
	t.mu.Lock()
	host := t.hosts[request.Service]
	t.mu.Unlock()
	if host == "" {
		http.Error(w, "no such service", http.StatusNotFound)
		return
	}
	outgoing, err := http.NewRequest(request.Method, "http://"+host+request.Path+"?"+request.Query, bytes.NewReader(request.Body)) //nolint:noctx // See above.
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	outgoing.Header = header.Clone()
	outgoing.Header.Del("Accept-Encoding")
	reply, err := t.upstream.RoundTrip(outgoing)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer func() { _ = reply.Body.Close() }()
	body, _ := io.ReadAll(reply.Body)
	if reply.Header.Get("X-Subject-Token") != "" {
		body = t.rewriteCatalog(body)
	}
	for _, name := range []string{"Content-Type", "Date", "X-Subject-Token", "X-Openstack-Ironic-Api-Maximum-Version"} {
		w.Header()[name] = reply.Header[name]
	}
	w.WriteHeader(reply.StatusCode)
	_, _ = w.Write(body)
}

func (t *Proxy) rewriteCatalog(body []byte) []byte {
	var answer struct {
		Token map[string]json.RawMessage `json:"token"`
	}
	var catalog []struct {
		Type      string              `json:"type"`
		Name      string              `json:"name"`
		Endpoints []map[string]string `json:"endpoints"`
	}
	if json.Unmarshal(body, &answer) != nil || json.Unmarshal(answer.Token["catalog"], &catalog) != nil {
		return body
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, service := range catalog {
		for _, endpoint := range service.Endpoints {
			if address, err := url.Parse(endpoint["url"]); err == nil {
				t.hosts[service.Type], endpoint["url"] = address.Host, t.URL(service.Type, address.Path)
			}
		}
	}
	answer.Token["catalog"], _ = json.Marshal(catalog)
	body, _ = json.Marshal(answer)
	return body
}
