package baremetalhost

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/baremetal"
	"github.com/ironstack/ironstack/pkg/ironic"
	"github.com/ironstack/ironstack/pkg/reconcile"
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
	default:
		// The pods of an Ironic whose namespace is being deleted do not come back.
		removed := s.removeNode(ctx)
		if !removed.IsDone() && (removed.Reason() != v1alpha1.ReasonIronicUnavailable || !takesNodesAlong(s.link.Ironic)) {
			return removed
		}
	}
	baremetal.Disconnect(s.Memory)
	r.disown(key)
	return s.updateRecord(ctx, func(record *baremetal.Record) {
		// A detached host may come back with another address.
		record.RememberMachine(&s.host.Spec)
		record.BMC, record.BootMAC = "", ""
	})
}

// removeNode asks whatever the listing says. That may be older than an enrolment, and a repeated removal does no harm.
func (s *scope) removeNode(ctx context.Context) reconcile.Outcome {
	if _, outcome := s.link.Observe(s.host); !outcome.IsDone() {
		s.powerHolds = outcome.KeepsCondition()
		return outcome
	}
	return s.link.Call(func() error { return s.link.Remove(ctx, ironic.NodeID(s.record.Mark)) })
}

// takesNodesAlong reports whether an Ironic is being deleted together with its database.
func takesNodesAlong(ironic *v1alpha1.Ironic) bool {
	return !ironic.DeletionTimestamp.IsZero() && ironic.Spec.External == nil && ironic.Spec.Database == nil
}

func reportDetached(context.Context, *scope) reconcile.Outcome {
	return reconcile.Waiting(v1alpha1.ReasonDetached, "the host is not in Ironic, and nothing is done to the machine")
}
