package host

import (
	"context"
	"net"
	"slices"
	"strings"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/internal/ironic"
	"github.com/ironstack/ironstack/internal/reconcile"
)

// rememberMachine notes what a BMC must show, before the record's changes. Serial numbers prove nothing: the nodes of
// one chassis can share one, and many boards have a placeholder.
func (r *Record) rememberMachine(spec *v1alpha1.BareMetalHostSpec) {
	if r.PreviousBMC != "" || r.BMC == "" || !r.MayHoldSystem() {
		return
	}
	macs := strings.Fields(r.BootMAC)
	// Hardware that lacks the recorded boot NIC has come with the same edit.
	if spec.Hardware != nil && slices.ContainsFunc(spec.Hardware.NICs, func(nic v1alpha1.NIC) bool { return strings.EqualFold(string(nic.MAC), r.BootMAC) }) {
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

func (r *Record) trustBMC() { r.PreviousBMC, r.PreviousMACs = "", "" }

// confirmBMC comes before all that could switch a machine, and ends the pass until a new BMC is known to be that of the same machine.
func (r *reconciler) confirmBMC(ctx context.Context, s *scope) reconcile.Outcome {
	if outcome := s.readConfirmation(ctx); !outcome.IsDone() || s.record.PreviousBMC == "" {
		return outcome
	}
	if outcome := r.checkNode(ctx, s); !outcome.IsDone() {
		return outcome
	}
	asking := reconcile.Waiting(v1alpha1.ReasonBMCUnconfirmed, "asking the new BMC whether it is that of the same machine")
	switch node := s.node; {
	case s.enrolment.Address.RedfishInspectInterface == "":
		return s.unconfirmed("IPMI cannot show which machine it switches")
	case s.record.PreviousMACs == "":
		return s.unconfirmed("no MAC address of the machine is known")
	case node.State.IsBusy():
		return asking
	case node.State != ironic.Manageable:
		return s.unconfirmed("it does not describe its system: " + node.Problem())
	case node.InspectedAt == "":
		return s.link.Call(func() error { return s.link.AskBMC(ctx, s.enrolment.Address) }).Then(asking)
	}
	found, outcome := s.readInspection(ctx)
	if !outcome.IsDone() {
		return outcome
	}
	known := strings.Split(s.record.PreviousMACs, ",")
	if !slices.ContainsFunc(found.Hardware.NICs, func(nic v1alpha1.NIC) bool { return slices.Contains(known, string(nic.MAC)) }) {
		return s.unconfirmed("it shows none of the machine's MAC addresses")
	}
	if outcome = s.amend(ctx, (*Record).trustBMC); outcome.IsDone() {
		s.Announce("BMCConfirmed", "The new BMC shows a MAC address of the same machine")
	}
	return outcome
}

// readConfirmation uses an admin's word up. It names the address, so it cannot vouch for a later one.
func (s *scope) readConfirmation(ctx context.Context) reconcile.Outcome {
	confirmed, given := s.host.Annotations[v1alpha1.ConfirmBMCAnnotation]
	if !given {
		return reconcile.Done()
	}
	counts := confirmed == s.host.Spec.BMC.Address
	outcome := s.amend(ctx, func(record *Record) {
		delete(s.host.Annotations, v1alpha1.ConfirmBMCAnnotation)
		if counts {
			record.trustBMC()
		}
	})
	if outcome.IsDone() && !counts {
		s.Warn("ConfirmationIgnored", "Removed %s: it must repeat bmc.address", v1alpha1.ConfirmBMCAnnotation)
	}
	return outcome
}

func (s *scope) unconfirmed(why string) reconcile.Outcome {
	return reconcile.Blocked(v1alpha1.ReasonBMCUnconfirmed,
		"nothing is switched or fenced through the new BMC, because %s: go back to %s or, if this is the same machine, set the annotation %s=%s",
		why, s.record.PreviousBMC, v1alpha1.ConfirmBMCAnnotation, s.host.Spec.BMC.Address)
}
