package host

import (
	"context"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/internal/ironic"
	"github.com/ironstack/ironstack/internal/reconcile"
)

// readConsent uses the consent up, whether or not anything asked for it: it must not lie in wait for a later system.
func (r *reconciler) readConsent(ctx context.Context, s *scope) reconcile.Outcome {
	consent, given := s.host.Annotations[v1alpha1.ConsentAnnotation]
	if !given {
		return reconcile.Done()
	}
	next := s.consentedState()
	if consent != "true" {
		next = ""
	}
	outcome := s.amend(ctx, func(record *Record) {
		delete(s.host.Annotations, v1alpha1.ConsentAnnotation)
		if next != "" {
			record.Enter(next)
		}
		if next == v1alpha1.HostReleasing {
			record.Unclaim()
		}
	})
	switch {
	case !outcome.IsDone():
	case next == "":
		s.Warn("ConsentIgnored", `Removed %s: it must be "true", and counts only on a host that asks for it`, v1alpha1.ConsentAnnotation)
	default:
		s.serverMissing = false
		s.Announce("Consented", "What the host runs is given up")
	}
	return outcome
}

// consentedState is what a consent would lead to now, or nothing.
func (s *scope) consentedState() v1alpha1.HostState {
	switch record := s.record; {
	case s.host.Spec.ExternallyProvisioned, s.host.Spec.Detached:
	case s.serverMissing, s.isReleaseUnasked(), record.Claim == "" && !record.IsBeingReleased() && (record.State == unseen || record.MayHoldSystem()):
		return v1alpha1.HostReleasing
	case record.State == v1alpha1.HostDeploying && s.node != nil && s.node.State == ironic.Manageable:
		// With no attempt on record, the deploy starts anew.
		return v1alpha1.HostDeploying
	}
	return ""
}
