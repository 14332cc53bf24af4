package baremetalhost

import (
	"context"
	"slices"
	"strings"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/baremetal"
	"github.com/ironstack/ironstack/pkg/ironic"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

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
	outcome = s.updateRecord(ctx, (*baremetal.Record).TrustBMC)
	if outcome.IsDone() {
		s.Eventf("BMCConfirmed", "The new BMC shows a MAC address of the same machine")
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
	outcome := s.updateRecord(ctx, func(record *baremetal.Record) {
		delete(s.host.Annotations, v1alpha1.ConfirmBMCAnnotation)
		if counts {
			record.TrustBMC()
		}
	})
	if outcome.IsDone() && !counts {
		s.Warningf("ConfirmationIgnored", "Removed %s: it must repeat bmc.address", v1alpha1.ConfirmBMCAnnotation)
	}
	return outcome
}

func (s *scope) unconfirmed(why string) reconcile.Outcome {
	return reconcile.Blocked(v1alpha1.ReasonBMCUnconfirmed,
		"nothing is switched or fenced through the new BMC, because %s: "+
			"go back to %s or, if this is the same machine, set the annotation %s=%s",
		why, s.record.PreviousBMC, v1alpha1.ConfirmBMCAnnotation, s.host.Spec.BMC.Address)
}
