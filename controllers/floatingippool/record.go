package floatingippool

import (
	"context"
	"strings"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/record"
)

type poolRecord = v1alpha1.FloatingIPPoolRecord

var store = record.Store[*v1alpha1.OpenStackFloatingIPPool, poolRecord]{
	Identity: func(r *poolRecord) (id, mark *string) { return &r.ID, &r.Mark },
	Backup:   func(pool *v1alpha1.OpenStackFloatingIPPool) *poolRecord { return &pool.Status.Record },
	Fields: func(r *poolRecord) []record.Field {
		return []record.Field{
			record.Text(v1alpha1.ProjectIDAnnotation, &r.ProjectID),
			record.Text(v1alpha1.RegionAnnotation, &r.Region),
			record.Count(v1alpha1.AttemptAnnotation, &r.Attempt),
			record.Converted(v1alpha1.LooseAttemptsAnnotation, &r.LooseAttempts, formatAttempts, parseAttempts),
			record.List(v1alpha1.ReleasedIPsAnnotation, &r.ReleasedIPs),
		}
	},
}

func formatAttempts(attempts []int32) string {
	texts := make([]string, len(attempts))
	for i, attempt := range attempts {
		texts[i] = record.FormatCount(attempt)
	}
	return strings.Join(texts, ",")
}

func parseAttempts(list string) (attempts []int32) {
	for _, text := range record.ParseList(list) {
		if attempt := record.ParseCount(text); attempt > 0 {
			attempts = append(attempts, attempt)
		}
	}
	return attempts
}

// updateRecord saves a change to the record.
func (s *scope) updateRecord(ctx context.Context, change func(*poolRecord)) reconcile.Outcome {
	return store.Update(ctx, s.Pass, &s.record, change)
}

// pin ties the record to the place that the session leads to.
func (s *scope) pin(record *v1alpha1.FloatingIPPoolRecord) {
	place := s.session.ProjectScope()
	record.ProjectID, record.Region = place.ProjectID, place.Region
}
