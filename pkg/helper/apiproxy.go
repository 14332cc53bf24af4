package helper

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"path"
	"regexp"
	"time"
)

// APIProxy serves Ironic's API over TLS, and keeps the agent's routes for agents.
type APIProxy struct {
	// Socket is where Ironic listens.
	Listen, Socket string
	Cert, Key      string
	Guard          Guard
}

// agentRoutes are all that Ironic serves with no login, but for its list of versions. It takes them with suffixes, and without /v1.
var agentRoutes = regexp.MustCompile(`^(/v1)?/(lookup|heartbeat|continue_inspection)`)

// Run serves until the context ends, and then lets the requests in flight end.
func (p *APIProxy) Run(ctx context.Context) error {
	network := "tcp"
	if hostOf(p.Listen).Is4() {
		// Otherwise 0.0.0.0 would open the node's IPv6 addresses too.
		network = "tcp4"
	}
	listener, err := new(net.ListenConfig).Listen(ctx, network, p.Listen)
	if err != nil {
		return err
	}
	server, ended := newServer(p.handler()), make(chan error, 1)
	go func() { ended <- server.ServeTLS(listener, p.Cert, p.Key) }()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
	}
	const drainTimeout = 25 * time.Second
	drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTimeout)
	defer cancel()
	if err := server.Shutdown(drain); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return nil
}

func newServer(handler http.Handler) *http.Server {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 30 * time.Second, IdleTimeout: time.Minute, Protocols: new(http.Protocols)}
	server.Protocols.SetHTTP1(true)
	return server
}

func (p *APIProxy) handler() http.Handler {
	// Ironic works on 100 requests at a time, and its socket turns away those beyond a short queue.
	const mostRequests = 100
	ironic := &httputil.ReverseProxy{
		Transport: &http.Transport{
			DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
				return new(net.Dialer).DialContext(ctx, "unix", p.Socket)
			},
			// A connection that Ironic has just closed would fail a request that cannot be repeated.
			DisableKeepAlives: true, DisableCompression: true, MaxConnsPerHost: mostRequests,
		},
		Rewrite: func(passed *httputil.ProxyRequest) {
			// Ironic gets the very path that was judged, however the client wrote it.
			passed.Out.URL = &url.URL{Scheme: "http", Host: "ironic", Path: passed.In.URL.Path, RawQuery: passed.In.URL.RawQuery}
			passed.Out.Header.Del("X-Forwarded-Prefix")
			passed.SetXForwarded()
		},
		ErrorHandler: func(w http.ResponseWriter, request *http.Request, err error) {
			slog.Info("Ironic did not answer", "path", request.URL.Path, "error", err)
			http.Error(w, "Ironic does not answer.", http.StatusBadGateway)
		},
	}
	forAgents := p.Guard.protect(ironic)
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if agentRoutes.MatchString(path.Clean("/" + request.URL.Path)) {
			forAgents.ServeHTTP(w, request)
		} else {
			ironic.ServeHTTP(w, request)
		}
	})
}
