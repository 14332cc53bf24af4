package openstack

import (
	"crypto/x509"
	"strings"

	"golang.org/x/time/rate"

	"github.com/ironstack/ironstack/internal/yamlfile"
)

// An evacuation is urgent, and several can run at once.
const adminRequestsPerSecond, adminRequestBurst = 50, 100

// Admin is the way to the compute hosts of a region, and to the instances of all its projects. It has no poller.
type Admin struct {
	session *Session
}

// NewAdmin makes no call.
func NewAdmin(c Credentials) *Admin {
	session := newSession(c, &commons{})
	session.pacers[compute].limiter = rate.NewLimiter(adminRequestsPerSecond, adminRequestBurst)
	return &Admin{session}
}

// Region is known once a call has succeeded, unless Nova is reached through an override.
func (a *Admin) Region() string { return a.session.Place().Region }

// Close drops the idle connections.
func (a *Admin) Close() { a.session.transport.CloseIdleConnections() }

// Trusting returns the credentials with more certificates to trust, in PEM.
func (c Credentials) Trusting(certificates string) Credentials {
	c.caCert = strings.TrimSpace(c.caCert + "\n" + certificates)
	return c
}

// ReadCertificates returns the text of a file if it holds a certificate in PEM, and else nothing.
func ReadCertificates(file []byte) string {
	if text, err := yamlfile.DecodeText(file, len(file)); err == nil && x509.NewCertPool().AppendCertsFromPEM(text) {
		return string(text)
	}
	return ""
}
