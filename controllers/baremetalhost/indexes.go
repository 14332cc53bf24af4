package baremetalhost

import (
	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/baremetal"
)

const (
	// guestIndex finds, by their namespace, the hosts that use the Ironic of another.
	guestIndex = "guest"
	// identityIndex finds hosts by what they were accepted with.
	identityIndex = "identity"
	// unaccepted is the value in identityIndex of the hosts whose spec asks for something else.
	unaccepted = "unaccepted"
)

var indexes = map[string]func(*v1alpha1.BareMetalHost) []string{
	baremetal.IronicIndex: func(host *v1alpha1.BareMetalHost) []string { return []string{baremetal.IronicOf(host).String()} },
	baremetal.ClaimIndex: func(host *v1alpha1.BareMetalHost) []string {
		if claim := baremetal.ReadRecord(host).Claim; claim != "" {
			return []string{claim}
		}
		return nil
	},
	guestIndex: func(host *v1alpha1.BareMetalHost) []string {
		if baremetal.IronicOf(host).Namespace != host.Namespace {
			return []string{host.Namespace}
		}
		return nil
	},
	identityIndex: func(host *v1alpha1.BareMetalHost) []string {
		recorded := recordedIdentity(host)
		if wanted, _, err := wantedIdentity(host); err == nil && wanted != recorded {
			return append(recorded.keys(), unaccepted)
		}
		return recorded.keys()
	},
}
