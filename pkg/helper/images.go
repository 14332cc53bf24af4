package helper

import (
	"context"
	"crypto/subtle"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"os"
	"syscall"
)

// Images serves boot scripts and images: those in a folder or, where conductors run apart, those that they serve.
type Images struct {
	// Listen may have an address that is not on this node yet.
	Listen string
	// Root is Ironic's http_root, and IPXE the folder to serve under /ipxe/.
	Root, IPXE string
	// Conductors, in place of Root, is a name with an address for each conductor, and their port.
	Conductors string
	Guard      Guard

	// Between the pods, files go over TLS and for a token. A conductor's server has the files Cert, Key and Token, and needs no Guard.
	// One that relays has the files CA and Token.
	Cert, Key, CA, Token string
}

// Run serves until the context ends.
func (i *Images) Run(ctx context.Context) error {
	handler, err := i.handler()
	if err != nil {
		return err
	}
	server := newServer(handler)
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	return every(ctx, nil, func() error {
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", i.Listen)
		if errors.Is(err, syscall.EADDRNOTAVAIL) {
			return nil
		} else if err != nil {
			return err
		}
		slog.Info("Serving images", "address", i.Listen)
		if i.Cert != "" {
			return server.ServeTLS(listener, i.Cert, i.Key)
		}
		return server.Serve(listener)
	})
}

func (i *Images) handler() (http.Handler, error) {
	content := files(i.Root)
	if i.Cert != "" {
		login, err := i.readLogin()
		return requireLogin(login, content), err
	}
	if i.Conductors != "" {
		var err error
		content, err = i.newRelay()
		if err != nil {
			return nil, err
		}
	}
	routes := http.NewServeMux()
	routes.Handle("GET /ipxe/", http.StripPrefix("/ipxe", files(i.IPXE)))
	routes.Handle("GET /", content)
	return i.Guard.protect(routes), nil
}

const loginHeader = "Authorization"

// readLogin returns the value of loginHeader.
func (i *Images) readLogin() (string, error) {
	token, err := os.ReadFile(i.Token)
	return "Bearer " + string(token), err
}

func requireLogin(login string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if subtle.ConstantTimeCompare([]byte(request.Header.Get(loginHeader)), []byte(login)) == 0 {
			slog.Warn("Refused a request", "client", hostOf(request.RemoteAddr), "path", request.URL.Path, "why",
				"not from a pod of the API")
			http.Error(w, "This is served only to the API's pods.", http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, request)
	})
}

// files serves a folder's files. It lists nothing, because the name of a host's image is all that guards it from other hosts.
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
