package faultproxy

import (
	"bytes"
	"context"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// StartBefore serves a tap with TLS that stands for one whole server, such as a BMC. Its paths are the server's own.
func StartBefore(service, address string, upstream http.RoundTripper) (*Proxy, error) {
	target, err := url.Parse(address)
	if err != nil {
		return nil, err
	}
	t, quiet := &Proxy{closing: make(chan struct{})}, log.New(io.Discard, "", 0)
	proxy := &httputil.ReverseProxy{
		Transport: upstream, FlushInterval: -1, ErrorLog: quiet, Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(target) },
	}
	t.server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, incoming *http.Request) {
		t.intercept(w, incoming, service, incoming.URL.EscapedPath(), func(w http.ResponseWriter, request Request) {
			t.stream(w, proxy, request, incoming)
		})
	}))
	t.server.EnableHTTP2, t.server.Config.ErrorLog = true, quiet
	t.server.StartTLS()
	return t, nil
}

// StartKubernetes serves a tap that calls an API server as the user of a kubeconfig, and returns a kubeconfig that leads through it.
func StartKubernetes(service string, kubeconfig []byte) (_ *Proxy, diverted []byte, err error) {
	config, err := clientcmd.RESTConfigFromKubeConfig(kubeconfig)
	if err != nil {
		return nil, nil, err
	}
	upstream, err := rest.TransportFor(config)
	if err != nil {
		return nil, nil, err
	}
	t, err := StartBefore(service, config.Host, upstream)
	if err != nil {
		return nil, nil, err
	}
	diverted, err = clientcmd.Write(clientcmdapi.Config{
		CurrentContext: service,
		Contexts:       map[string]*clientcmdapi.Context{service: {Cluster: service, AuthInfo: service}},
		Clusters:       map[string]*clientcmdapi.Cluster{service: {Server: t.server.URL, CertificateAuthorityData: t.CA()}},
		// The API server takes the tap's certificate, and never looks at this.
		AuthInfos: map[string]*clientcmdapi.AuthInfo{service: {Token: "unused"}},
	})
	return t, diverted, err
}

// Address returns the host and port on which the tap listens.
func (t *Proxy) Address() string { return t.server.Listener.Addr().String() }

// stream finishes a write even if its sender has gone, and ends a read with its sender.
func (t *Proxy) stream(w http.ResponseWriter, proxy http.Handler, request Request, incoming *http.Request) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	if request.Method == http.MethodGet {
		go func() {
			defer cancel()
			select {
			case <-incoming.Context().Done():
			case <-t.closing:
			}
		}()
		w = lagging{ResponseWriter: w, tap: t, request: request}
	}
	outgoing := incoming.Clone(ctx)
	outgoing.Body = io.NopCloser(bytes.NewReader(request.Body))
	proxy.ServeHTTP(w, outgoing)
}

// Watches selects the watches of the Kubernetes resources whose name ends with the given text.
func Watches(resource string) Matcher {
	return func(r Request) bool {
		return strings.HasSuffix(r.Path, resource) && strings.Contains(r.Query, "watch=true")
	}
}

type lag struct {
	selects Matcher
	over    chan struct{}
}

// Lag holds back what the selected reads have yet to deliver, those under way too, until the returned function is called.
func (t *Proxy) Lag(selects Matcher) (catchUp func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	added := lag{selects, make(chan struct{})}
	t.lags = append(t.lags, added)
	return func() { close(added.over) }
}

type lagging struct {
	http.ResponseWriter
	tap     *Proxy
	request Request
}

func (l lagging) Unwrap() http.ResponseWriter { return l.ResponseWriter }

func (l lagging) Write(data []byte) (int, error) {
	l.tap.mu.Lock()
	lags := slices.Clone(l.tap.lags)
	l.tap.mu.Unlock()
	for _, each := range lags {
		if each.selects(l.request) {
			select {
			case <-each.over:
			case <-l.tap.closing:
			}
		}
	}
	return l.ResponseWriter.Write(data)
}
