package baremetalhost

import (
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/baremetal"
	"github.com/ironstack/ironstack/pkg/ironic/bmc"
)

// identity is what no two hosts may share. Sites with an Ironic each may well use the same private addresses.
type identity struct {
	namespace string
	ironic    client.ObjectKey
	bmc, mac  string
}

func recordedIdentity(host *v1alpha1.BareMetalHost) identity {
	record := baremetal.ReadRecord(host)
	return identity{host.Namespace, baremetal.IronicOf(host), record.BMC, record.BootMAC}
}

func wantedIdentity(host *v1alpha1.BareMetalHost) (identity, bmc.Address, error) {
	address, err := bmc.Parse(host.Spec.BMC.Address)
	return identity{
		host.Namespace, baremetal.IronicOf(host), address.Identity(), strings.ToLower(string(host.Spec.BootMACAddress)),
	}, address, err
}

// keys are such that two identities that clash have one in common.
func (i identity) keys() (keys []string) {
	if i.bmc != "" {
		keys = append(keys, "bmc "+bmc.Endpoint(i.bmc))
	}
	if i.mac != "" {
		keys = append(keys, "mac "+i.mac)
	}
	return keys
}

// clash names what two identities share, if anything.
func (i identity) clash(other identity) string {
	switch {
	case i.ironic == other.ironic && other.bmc != "" && bmc.SameMachine(i.bmc, other.bmc):
		return "the BMC " + i.bmc
	case i.mac != "" && i.mac == other.mac && (i.ironic == other.ironic || i.namespace == other.namespace):
		return "the boot MAC address " + i.mac
	}
	return ""
}
