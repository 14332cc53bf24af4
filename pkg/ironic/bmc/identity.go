package bmc

import (
	"net/url"
	"path"
	"strings"
)

// Identity is host[:port][/system], and is the same for every spelling of one BMC. It leaves out the scheme and its default
// port, because one controller answers IPMI and Redfish at one address.
func (a Address) Identity() string {
	if a.system == "" {
		return a.authority()
	}
	return a.authority() + (&url.URL{Path: comparablePath(a.system)}).EscapedPath()
}

// Endpoint is an identity without its system. Identities of one machine have one endpoint.
func Endpoint(identity string) string {
	endpoint, _, _ := strings.Cut(identity, "/")
	return endpoint
}

// SameMachine reports whether two identities may drive one machine. One without a system may mean any system of its endpoint.
func SameMachine(identityA, identityB string) bool {
	return identityA == identityB || identityA == Endpoint(identityB) || identityB == Endpoint(identityA)
}

// comparablePath ignores case, as some BMCs do.
func comparablePath(system string) string {
	return path.Clean(strings.ToLower(system))
}
