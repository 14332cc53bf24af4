package helper

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"sync"
	"time"
)

// relay passes a request to the conductor that has the file. A host does not know which conductor manages it.
type relay struct {
	conductors func(context.Context) ([]string, error)
	transport  *http.Transport
	login      string
}

func (i *Images) newRelay() (relay, error) {
	name, port, badName := net.SplitHostPort(i.Conductors)
	ca, noCA := os.ReadFile(i.CA)
	login, noLogin := i.readLogin()
	// The conductors share one certificate, for every name in their domain.
	trust := &tls.Config{RootCAs: x509.NewCertPool(), ServerName: "any." + name}
	trust.RootCAs.AppendCertsFromPEM(ca)
	lookUp := func(ctx context.Context) ([]string, error) {
		addresses, err := net.DefaultResolver.LookupHost(ctx, name)
		for at, address := range addresses {
			addresses[at] = net.JoinHostPort(address, port)
		}
		return addresses, err
	}
	transport := &http.Transport{TLSClientConfig: trust, IdleConnTimeout: 30 * time.Second, DisableCompression: true}
	return relay{lookUp, transport, login}, errors.Join(badName, noCA, noLogin)
}

func (r relay) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	conductors, err := r.conductors(request.Context())
	if err != nil {
		slog.Error("The conductors could not be found", "error", err)
		http.Error(w, "no conductor can be found", http.StatusBadGateway)
		return
	}
	source := r.newest(request.Context(), conductors, request.URL.Path)
	if source == "" {
		http.NotFound(w, request)
		return
	}
	proxy := httputil.ReverseProxy{
		Transport: r.transport,
		Rewrite: func(passed *httputil.ProxyRequest) {
			passed.SetURL(&url.URL{Scheme: "https", Host: source})
			passed.Out.Header.Set(loginHeader, r.login)
		},
	}
	proxy.ServeHTTP(w, request)
}

// newest asks all conductors, because one that has lost a host to another may still have its old files.
func (r relay) newest(ctx context.Context, conductors []string, path string) (source string) {
	const timeout = 2 * time.Second
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	changed := make([]time.Time, len(conductors))
	var asking sync.WaitGroup
	for at, conductor := range conductors {
		asking.Go(func() { changed[at] = r.lastModified(ctx, url.URL{Scheme: "https", Host: conductor, Path: path}) })
	}
	asking.Wait()
	var latest time.Time
	for at, each := range changed {
		if each.After(latest) {
			latest, source = each, conductors[at]
		}
	}
	return source
}

// lastModified returns zero for a file that a conductor does not have, or does not give.
func (r relay) lastModified(ctx context.Context, file url.URL) (changed time.Time) {
	request, err := http.NewRequestWithContext(ctx, http.MethodHead, file.String(), nil)
	if err != nil {
		return changed
	}
	request.Header.Set(loginHeader, r.login)
	reply, err := r.transport.RoundTrip(request)
	if err != nil {
		return changed
	}
	_, _ = io.Copy(io.Discard, reply.Body)
	if reply.Body.Close() == nil && reply.StatusCode == http.StatusOK {
		changed, _ = http.ParseTime(reply.Header.Get("Last-Modified"))
	}
	return changed
}
