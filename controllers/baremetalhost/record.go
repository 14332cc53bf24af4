package baremetalhost

import (
	"context"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/baremetal"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/record"
)

// identify gives a host its identity, and reports whether that changed the object.
func identify(host *v1alpha1.BareMetalHost) bool {
	origin, changed := baremetal.Store.Identify(host)
	if origin == record.Restored && host.Spec.Hardware == nil {
		host.Spec.Hardware = host.Status.Hardware.DeepCopy()
	}
	return changed
}

// updateRecord saves a change to the record, and whatever else the change does to the object.
func (s *scope) updateRecord(ctx context.Context, change func(*baremetal.Record)) reconcile.Outcome {
	return baremetal.Store.Update(ctx, s.Pass, &s.record, change)
}
