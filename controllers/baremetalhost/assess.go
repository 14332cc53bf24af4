package baremetalhost

import (
	"context"
	"time"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/baremetal"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// ensurePower applies online, but never to a system that is its server's or nobody's.
func (r *reconciler) ensurePower(ctx context.Context, s *scope) reconcile.Outcome {
	spec := s.host.Spec
	if spec.Online == nil || s.record.Claim != "" || s.record.SetAside != "" || s.node.State.IsBusy() ||
		!spec.ExternallyProvisioned && s.record.State != v1alpha1.HostFree {
		return reconcile.Done()
	}
	if *spec.Online {
		return s.link.EnsurePower(ctx, s.node, v1alpha1.PowerRunning, false)
	}
	return s.link.EnsurePower(ctx, s.node, v1alpha1.PowerStopped, spec.ExternallyProvisioned)
}

// assess says what keeps a host whose node is at rest from being used.
func (r *reconciler) assess(_ context.Context, s *scope) reconcile.Outcome {
	switch record := s.record; {
	case s.serverMissing && record.Claim != "":
		return reconcile.Blocked(v1alpha1.ReasonServerMissing,
			"BareMetalServer %s has this host, but is gone: "+
				"restore it, create one of that name with adopt, or have its disks erased with the annotation %s=true",
			record.Claim, v1alpha1.ConsentAnnotation)
	case record.Claim != "":
	case record.SetAside != "":
		return s.reportSetAside()
	case s.host.Spec.ExternallyProvisioned:
	case record.MayHoldSystem():
		return reconcile.Blocked(v1alpha1.ReasonHostOccupied,
			"the host may hold a system or data that no server accounts for: "+
				"take it over with a BareMetalServer that has adopt, or have its disks erased with the annotation %s=true",
			v1alpha1.ConsentAnnotation)
	case s.host.Spec.Maintenance:
		return reconcile.Waiting(v1alpha1.ReasonMaintenance, "spec.maintenance keeps the host from being claimed")
	}
	return reconcile.Done()
}

// endReservation offers a borrowed host to the other namespaces once its reuse group has not come back for it.
func (r *reconciler) endReservation(ctx context.Context, s *scope) reconcile.Outcome {
	if s.record.ReservedUntil == "" {
		return reconcile.Done()
	}
	if until, err := time.Parse(time.RFC3339, s.record.ReservedUntil); err == nil && s.Until(until) > 0 {
		return reconcile.Done().RetryAfter(s.Until(until))
	}
	return s.updateRecord(ctx, func(record *baremetal.Record) { record.ReservedUntil = "" })
}
