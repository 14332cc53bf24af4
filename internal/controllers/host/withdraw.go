package host

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/internal/ironic"
	"github.com/ironstack/ironstack/internal/reconcile"
)

// withdraw takes the host's node out of Ironic, and then gives up its BMC and MAC.
func (r *reconciler) withdraw(ctx context.Context, s *scope) reconcile.Outcome {
	key := client.ObjectKeyFromObject(s.host)
	if s.record.BMC == "" {
		return reconcile.Done()
	}
	switch outcome := r.connect(ctx, s); {
	case outcome.IsBlocked():
		// The Ironic is gone, or no longer ours to change.
	case !outcome.IsDone():
		return outcome
	case takesNodesAlong(s.link.ironic):
	default:
		// A listing may be older than an enrolment, but a repeated removal does no harm.
		if _, outcome := s.link.Observe(s.host); !outcome.IsDone() {
			s.powerHolds = outcome.IsQuiet()
			return outcome
		}
		if outcome := s.link.Call(func() error { return s.link.Remove(ctx, ironic.NodeID(s.record.Mark)) }); !outcome.IsDone() {
			return outcome
		}
	}
	r.linker.Forget(key)
	r.disown(key)
	return s.amend(ctx, func(record *Record) { record.BMC, record.BootMAC = "", "" })
}

// takesNodesAlong reports whether an Ironic is being deleted together with its database.
func takesNodesAlong(ironic *v1alpha1.Ironic) bool {
	return !ironic.DeletionTimestamp.IsZero() && ironic.Spec.External == nil && ironic.Spec.Database == nil
}

func reportDetached(context.Context, *scope) reconcile.Outcome {
	return reconcile.Waiting(v1alpha1.ReasonDetached, "the host is not in Ironic, and nothing is done to the machine")
}
