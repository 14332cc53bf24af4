package floatingippool

import (
	"context"
	"strings"

	"github.com/google/uuid"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/internal/openstack"
	"github.com/ironstack/ironstack/internal/reconcile"
)

// identify gives a pool its identity, and reports whether that changed its annotations.
func identify(pool *v1alpha1.OpenStackFloatingIPPool) bool {
	// Either `kubectl replace` has dropped annotations that do not fit, or they came along in a copy, which owns nothing.
	for _, record := range []v1alpha1.FloatingIPPoolRecord{readRecord(pool), pool.Status.Record} {
		if openstack.IsOwn(pool, record.ID, record.Mark) {
			return writeRecord(pool, record)
		}
	}
	id := uuid.NewString()
	return writeRecord(pool, v1alpha1.FloatingIPPoolRecord{ID: id, Mark: openstack.OwnerOf(id, pool.Namespace, pool.Name)})
}

func backUp(pool *v1alpha1.OpenStackFloatingIPPool) { pool.Status.Record = readRecord(pool) }

func readRecord(pool *v1alpha1.OpenStackFloatingIPPool) v1alpha1.FloatingIPPoolRecord {
	annotations := pool.Annotations
	record := v1alpha1.FloatingIPPoolRecord{
		ID:          annotations[v1alpha1.IDAnnotation],
		Mark:        annotations[v1alpha1.MarkAnnotation],
		ProjectID:   annotations[v1alpha1.ProjectIDAnnotation],
		Region:      annotations[v1alpha1.RegionAnnotation],
		Attempt:     reconcile.ParseCount(annotations[v1alpha1.AttemptAnnotation]),
		ReleasedIPs: reconcile.ParseList(annotations[v1alpha1.ReleasedIPsAnnotation]),
	}
	for _, text := range reconcile.ParseList(annotations[v1alpha1.LooseAttemptsAnnotation]) {
		if attempt := reconcile.ParseCount(text); attempt > 0 {
			record.LooseAttempts = append(record.LooseAttempts, attempt)
		}
	}
	return record
}

func writeRecord(pool *v1alpha1.OpenStackFloatingIPPool, record v1alpha1.FloatingIPPoolRecord) bool {
	loose := make([]string, len(record.LooseAttempts))
	for i, attempt := range record.LooseAttempts {
		loose[i] = reconcile.FormatCount(attempt)
	}
	return reconcile.Annotate(pool, map[string]string{
		v1alpha1.IDAnnotation:            record.ID,
		v1alpha1.MarkAnnotation:          record.Mark,
		v1alpha1.ProjectIDAnnotation:     record.ProjectID,
		v1alpha1.RegionAnnotation:        record.Region,
		v1alpha1.AttemptAnnotation:       reconcile.FormatCount(record.Attempt),
		v1alpha1.LooseAttemptsAnnotation: strings.Join(loose, ","),
		v1alpha1.ReleasedIPsAnnotation:   strings.Join(record.ReleasedIPs, ","),
	})
}

// amend saves a change to the record.
func (s *scope) amend(ctx context.Context, change func(*v1alpha1.FloatingIPPoolRecord)) reconcile.Outcome {
	record := *s.record.DeepCopy()
	if change(&record); !writeRecord(s.pool, record) {
		return reconcile.Done()
	}
	if err := s.Save(ctx); err != nil {
		writeRecord(s.pool, s.record)
		return reconcile.Failed(err)
	}
	s.record, s.pool.Status.Record = record, record
	return reconcile.Done()
}

// pin ties the record to the place that the session leads to.
func (s *scope) pin(record *v1alpha1.FloatingIPPoolRecord) {
	place := s.session.Place()
	record.ProjectID, record.Region = place.ProjectID, place.Region
}
