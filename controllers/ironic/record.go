package ironic

import (
	"context"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/record"
	"github.com/ironstack/ironstack/pkg/vips"
)

// store leaves out the claims of addresses, which have a record of their own.
var store = record.Store[*v1alpha1.Ironic, v1alpha1.IronicRecord]{
	Identity: func(r *v1alpha1.IronicRecord) (id, mark *string) { return &r.ID, &r.Mark },
	Backup:   func(ironic *v1alpha1.Ironic) *v1alpha1.IronicRecord { return &ironic.Status.Record },
	Fields: func(r *v1alpha1.IronicRecord) []record.Field {
		return []record.Field{
			record.Text(v1alpha1.ProjectIDAnnotation, &r.ProjectID),
			record.Text(v1alpha1.SchemaReleaseAnnotation, &r.SchemaRelease),
		}
	},
	// A copy may be given the same database.
	Inherit: func(copied v1alpha1.IronicRecord) v1alpha1.IronicRecord {
		return v1alpha1.IronicRecord{SchemaRelease: copied.SchemaRelease}
	},
}

// backUp repeats the annotations in status.
func backUp(ironic *v1alpha1.Ironic) {
	claims := vips.Report(vips.Recorded(ironic))
	store.BackUp(ironic)
	ironic.Status.Record.VIPs = claims
}

// updateRecord saves a change to the record, which the status then shows.
func (s *scope) updateRecord(ctx context.Context, change func(*v1alpha1.IronicRecord)) reconcile.Outcome {
	return store.Update(ctx, s.Pass, &v1alpha1.IronicRecord{}, change)
}
