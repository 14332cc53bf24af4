package hostevacuation

import (
	"context"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/evacuations"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// identify gives an evacuation its identity and its first phase, and reports whether that changed the object.
func (r *reconciler) identify(evacuation *v1alpha1.HostEvacuation) bool {
	changed := evacuations.Store.Prepare(evacuation)
	own := evacuations.ReadRecord(evacuation)
	if len(own.Timeline) > 0 {
		return changed
	}
	own.Enter(v1alpha1.EvacuationPending, r.Now())
	return evacuations.Store.Write(evacuation, own)
}

// updateRecord changes the record and saves it. The same write removes the given annotations.
func (s *scope) updateRecord(ctx context.Context, change func(*evacuations.Record), remove ...string) reconcile.Outcome {
	return evacuations.Store.Update(ctx, s.Pass, &s.record, func(record *evacuations.Record) {
		change(record)
		for _, key := range remove {
			delete(s.Object.Annotations, key)
		}
	})
}
