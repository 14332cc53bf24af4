package host

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/internal/reconcile"
)

// standBack applies the edits that hold something back, even while Ironic is down. Taking one back later wipes nothing.
func (r *reconciler) standBack(ctx context.Context, s *scope) reconcile.Outcome {
	spec, served := s.host.Spec, s.record.Claim != "" && s.record.MayHoldSystem() && !s.record.IsBeingReleased()
	switch {
	case served:
	case spec.ExternallyProvisioned, spec.Detached && s.record.MayHoldSystem():
		return s.letGo(ctx)
	case spec.Detached:
		return s.amend(ctx, func(record *Record) {
			record.Unclaim()
			record.Enter(unseen)
		})
	case spec.AutomatedCleaningMode == v1alpha1.CleaningNone && s.record.State == v1alpha1.HostCleaning:
		return s.amend(ctx, func(record *Record) { record.StartRelease(v1alpha1.CleaningNone) })
	case spec.AutomatedCleaningMode == v1alpha1.CleaningNone && s.record.wasBorrowed(s.host) && s.record.DataKeptFor == "" && s.record.awaitsErase():
		return s.amend(ctx, func(record *Record) {
			record.DataKeptFor = record.UsedBy
			record.Enter(v1alpha1.HostFree)
		})
	}
	return reconcile.Done()
}

// awaitsErase reports whether the host is free, or its erase for another namespace has not begun.
func (r Record) awaitsErase() bool {
	return r.State == v1alpha1.HostFree || r.State == v1alpha1.HostErasing && r.Attempt == 0 && !r.isEraseOver()
}

func (s *scope) letGo(ctx context.Context) reconcile.Outcome {
	return s.amend(ctx, func(record *Record) { record.LetGo(s.host) })
}

// findServer looks for the server of the claim. A missing one is only reported: it may be on its way in a restore.
func (r *reconciler) findServer(ctx context.Context, s *scope) reconcile.Outcome {
	if s.serverMissing, s.serverLeaving = false, false; s.record.Claim == "" {
		return reconcile.Done()
	}
	for _, reader := range []client.Reader{r.Client, r.Live} {
		server := &v1alpha1.BareMetalServer{}
		err := reader.Get(ctx, s.record.Server(), server)
		if err != nil && !apierrors.IsNotFound(err) {
			return reconcile.Failed(fmt.Errorf("reading server %s: %w", s.record.Claim, err))
		}
		if err == nil && (server.Annotations[v1alpha1.MarkAnnotation] == s.record.ClaimMark || server.Status.Record.Mark == s.record.ClaimMark) {
			s.serverLeaving = !server.DeletionTimestamp.IsZero()
			return reconcile.Done()
		}
	}
	s.serverMissing = true
	return reconcile.Done()
}

// isReleaseUnasked reports a release that no deletion waits for. Its record is then from a backup, and the host may have been deployed since.
func (s *scope) isReleaseUnasked() bool {
	return s.record.IsBeingReleased() && s.record.Claim != "" && !s.serverLeaving
}
