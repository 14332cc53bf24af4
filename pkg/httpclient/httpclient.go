// Package httpclient has what the clients of clouds, BMCs and API servers share.
package httpclient

import (
	"context"
	"crypto/x509"
	"io"
	"net/http"
)

// MaxHeaderSize bounds the headers of a reply, for which Go would take 10 MiB.
const MaxHeaderSize = 64 << 10

// Bounded cuts off a reply that does not end.
type Bounded struct {
	Next http.RoundTripper
	// Limit is the most bytes of a body.
	Limit int64
}

// RoundTrip implements http.RoundTripper.
func (b Bounded) RoundTrip(request *http.Request) (*http.Response, error) {
	reply, err := b.Next.RoundTrip(request)
	if err == nil {
		reply.Body = http.MaxBytesReader(nil, reply.Body, b.Limit)
	}
	return reply, err
}

// Send sends a request under a context of its own, which it releases when the reply's body is closed, or there is no reply.
func Send(ctx context.Context, release func(), next http.RoundTripper, request *http.Request) (*http.Response, error) {
	reply, err := next.RoundTrip(request.WithContext(ctx))
	if err != nil {
		release()
		return nil, err
	}
	reply.Body = closing{reply.Body, release}
	return reply, nil
}

// closing runs a function when a body is closed.
type closing struct {
	io.ReadCloser
	then func()
}

func (c closing) Close() error {
	defer c.then()
	return c.ReadCloser.Close()
}

// Roots returns the system's CAs and those of a bundle, because the services behind one login may have certificates from both.
// With no bundle it is nil, which stands for the system's.
func Roots(bundle string) *x509.CertPool {
	if bundle == "" {
		return nil
	}
	roots, _ := x509.SystemCertPool()
	if roots == nil {
		roots = x509.NewCertPool()
	}
	roots.AppendCertsFromPEM([]byte(bundle))
	return roots
}
