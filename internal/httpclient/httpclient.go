// Package httpclient has what the clients of clouds, BMCs and workload clusters share.
package httpclient

import (
	"crypto/x509"
	"net/http"
)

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
