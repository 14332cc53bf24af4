package baremetalhost

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/baremetal"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// applyRestraints applies the edits that hold something back, even while Ironic is down. Taking one back later wipes nothing.
func (r *reconciler) applyRestraints(ctx context.Context, s *scope) reconcile.Outcome {
	spec, served := s.host.Spec, s.record.Claim != "" && s.record.MayHoldSystem() && !s.record.IsBeingReleased()
	switch {
	case served:
	case spec.ExternallyProvisioned, spec.Detached && s.record.MayHoldSystem():
		return s.markOccupied(ctx)
	case spec.Detached:
		return s.updateRecord(ctx, func(record *baremetal.Record) {
			record.Unclaim()
			record.Enter(baremetal.Unseen)
		})
	case spec.AutomatedCleaningMode == v1alpha1.CleaningNone && s.record.State == v1alpha1.HostCleaning:
		return s.updateRecord(ctx, func(record *baremetal.Record) { record.StartRelease(v1alpha1.CleaningNone) })
	case spec.AutomatedCleaningMode == v1alpha1.CleaningNone && s.record.WasBorrowed(s.host) && s.record.DataKeptFor == "" &&
		s.record.AwaitsErase():
		return s.updateRecord(ctx, func(record *baremetal.Record) {
			record.DataKeptFor = record.UsedBy
			record.Enter(v1alpha1.HostFree)
		})
	}
	return reconcile.Done()
}

func (s *scope) markOccupied(ctx context.Context) reconcile.Outcome {
	return s.updateRecord(ctx, func(record *baremetal.Record) { record.LetGo(s.host) })
}

// findServer looks for the server of the claim. A missing one is only reported: it may be on its way in a restore.
func (r *reconciler) findServer(ctx context.Context, s *scope) reconcile.Outcome {
	s.serverMissing, s.serverLeaving = false, false
	if s.record.Claim == "" {
		return reconcile.Done()
	}
	for _, reader := range []client.Reader{r.Client, r.APIReader} {
		server := &v1alpha1.BareMetalServer{}
		err := reader.Get(ctx, s.record.Server(), server)
		if err != nil && !apierrors.IsNotFound(err) {
			return reconcile.Failedf("reading server %s: %w", s.record.Claim, err)
		}
		if err == nil && (server.Annotations[v1alpha1.MarkAnnotation] == s.record.ClaimMark ||
			server.Status.Record.Mark == s.record.ClaimMark) {
			s.serverLeaving = !server.DeletionTimestamp.IsZero()
			return reconcile.Done()
		}
	}
	s.serverMissing = true
	return reconcile.Done()
}

// isReleaseUnasked reports a release that no deletion waits for. Its record is then from a backup, and the host may
// have been deployed since.
func (s *scope) isReleaseUnasked() bool {
	return s.record.IsBeingReleased() && s.record.Claim != "" && !s.serverLeaving
}
