package helper

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"sync"
	"syscall"
	"time"
)

// Images serves boot scripts and images: those in a folder or, where conductors run apart, those that they serve.
type Images struct {
	// Listen may have an address that is not on this node yet.
	Listen string
	// Root is Ironic's http_root, and IPXE the folder to serve under /ipxe/.
	Root, IPXE string
	// Conductors, in place of Root, is a name with an address for each conductor, and their port.
	Conductors string
}

// Run serves until the context ends.
func (i *Images) Run(ctx context.Context) error {
	routes := http.NewServeMux()
	routes.Handle("GET /ipxe/", http.StripPrefix("/ipxe", files(i.IPXE)))
	if i.Conductors == "" {
		routes.Handle("GET /", files(i.Root))
	} else {
		routes.Handle("GET /", newRelay(i.lookUpConductors))
	}
	server := &http.Server{Handler: routes, ReadHeaderTimeout: 30 * time.Second, IdleTimeout: time.Minute}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	return every(ctx, nil, func() error {
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", i.Listen)
		if errors.Is(err, syscall.EADDRNOTAVAIL) {
			return nil
		} else if err != nil {
			return err
		}
		slog.Info("Serving images", "address", i.Listen)
		return server.Serve(listener)
	})
}

// files serves a folder's files. It lists nothing, because the name of a host's image is all that guards it.
// It follows links, because Ironic links to its cache.
func files(root string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		file, err := http.Dir(root).Open(request.URL.Path)
		if err != nil {
			http.NotFound(w, request)
			return
		}
		defer func() { _ = file.Close() }()
		info, err := file.Stat()
		if err != nil || !info.Mode().IsRegular() {
			http.NotFound(w, request)
			return
		}
		slog.Info("Serving", "method", request.Method, "path", request.URL.Path, "client", request.RemoteAddr)
		http.ServeContent(w, request, info.Name(), info.ModTime(), file)
	})
}

func (i *Images) lookUpConductors(ctx context.Context) ([]string, error) {
	name, port, err := net.SplitHostPort(i.Conductors)
	if err != nil {
		return nil, err
	}
	addresses, err := net.DefaultResolver.LookupHost(ctx, name)
	for at, address := range addresses {
		addresses[at] = net.JoinHostPort(address, port)
	}
	return addresses, err
}

// relay passes a request to the conductor that has the file. A host does not know which conductor manages it.
type relay struct {
	conductors func(context.Context) ([]string, error)
	transport  *http.Transport
}

func newRelay(conductors func(context.Context) ([]string, error)) relay {
	return relay{conductors, &http.Transport{IdleConnTimeout: 30 * time.Second, DisableCompression: true}}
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
		Rewrite:   func(passed *httputil.ProxyRequest) { passed.SetURL(&url.URL{Scheme: "http", Host: source}) },
	}
	proxy.ServeHTTP(w, request)
}

// newest asks all conductors, because one that has lost a host to another may still have its old files.
func (r relay) newest(ctx context.Context, conductors []string, path string) (source string) {
	const patience = 2 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	changed := make([]time.Time, len(conductors))
	var asking sync.WaitGroup
	for at, conductor := range conductors {
		asking.Go(func() { changed[at] = r.lastModified(ctx, url.URL{Scheme: "http", Host: conductor, Path: path}) })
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
