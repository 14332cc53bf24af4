package ironic

import (
	"context"

	"github.com/google/uuid"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/internal/controllers/vips"
	"github.com/ironstack/ironstack/internal/openstack"
	"github.com/ironstack/ironstack/internal/reconcile"
)

// fieldsOf returns the annotation of each field of a record. The claims have a record of their own.
func fieldsOf(record *v1alpha1.IronicRecord) map[string]*string {
	return map[string]*string{
		v1alpha1.IDAnnotation: &record.ID, v1alpha1.MarkAnnotation: &record.Mark,
		v1alpha1.ProjectIDAnnotation: &record.ProjectID, v1alpha1.SchemaReleaseAnnotation: &record.SchemaRelease,
	}
}

func readRecord(ironic *v1alpha1.Ironic) (record v1alpha1.IronicRecord) {
	for key, field := range fieldsOf(&record) {
		*field = ironic.Annotations[key]
	}
	return record
}

// identify gives an Ironic its identity, and reports whether that changed its annotations.
func identify(ironic *v1alpha1.Ironic) bool {
	isOwn := func(record v1alpha1.IronicRecord) bool {
		return openstack.IsOwn(ironic, record.ID, record.Mark)
	}
	record := readRecord(ironic)
	if !isOwn(record) {
		// Either `kubectl replace` has dropped the annotations, or they came along in a copy, which owns nothing.
		record = ironic.Status.Record
	}
	if !isOwn(record) {
		record = v1alpha1.IronicRecord{ID: uuid.NewString(), SchemaRelease: ironic.Annotations[v1alpha1.SchemaReleaseAnnotation]}
		record.Mark = openstack.OwnerOf(record.ID, ironic.Namespace, ironic.Name)
	}
	values := map[string]string{}
	for key, field := range fieldsOf(&record) {
		values[key] = *field
	}
	return reconcile.Annotate(ironic, values)
}

// backUp repeats the annotations in status.
func backUp(ironic *v1alpha1.Ironic) {
	claims := vips.Report(vips.Recorded(ironic))
	ironic.Status.Record = readRecord(ironic)
	ironic.Status.Record.VIPs = claims
}

// amend saves one annotation of the record.
func (s *scope) amend(ctx context.Context, key, value string) error {
	if s.Object.Annotations[key] == value {
		return nil
	}
	s.Object.Annotations[key] = value
	if err := s.Save(ctx); err != nil {
		return err
	}
	backUp(s.Object)
	return nil
}
