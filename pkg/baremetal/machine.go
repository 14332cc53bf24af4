package baremetal

import (
	"net"
	"slices"
	"strings"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// RememberMachine notes what a BMC must show, before the record's changes. Serial numbers prove nothing: the nodes of
// one chassis can share one, and many boards have a placeholder.
func (r *Record) RememberMachine(spec *v1alpha1.BareMetalHostSpec) {
	if r.PreviousBMC != "" || r.BMC == "" || !r.MayHoldSystem() {
		return
	}
	macs := strings.Fields(r.BootMAC)
	// Hardware that lacks the recorded boot NIC has come with the same edit.
	if spec.Hardware != nil &&
		slices.ContainsFunc(spec.Hardware.NICs, func(nic v1alpha1.NIC) bool { return strings.EqualFold(string(nic.MAC), r.BootMAC) }) {
		for _, nic := range spec.Hardware.NICs {
			if mac := strings.ToLower(string(nic.MAC)); isUniversal(mac) && !slices.Contains(macs, mac) {
				macs = append(macs, mac)
			}
		}
	}
	r.PreviousBMC, r.PreviousMACs = r.BMC, strings.Join(macs, ",")
}

// isUniversal is false for the USB NIC that a BMC gives its host, which has the same address in every machine of some vendors.
func isUniversal(mac string) bool {
	const locallyAdministered = 0x02
	parsed, err := net.ParseMAC(mac)
	return err == nil && parsed[0]&locallyAdministered == 0
}

// TrustBMC ends the doubt whether a new BMC is that of the same machine.
func (r *Record) TrustBMC() { r.PreviousBMC, r.PreviousMACs = "", "" }
