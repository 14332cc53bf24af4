package openstack

import (
	"context"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/internal/controllers/server/power"
	"github.com/ironstack/ironstack/internal/openstack"
	"github.com/ironstack/ironstack/internal/reconcile"
)

// identify gives a server its identity, and reports whether that changed its annotations.
func identify(server *v1alpha1.OpenStackServer) bool {
	record, origin := readRecord(server), power.Annotated
	if !belongsTo(record, server) {
		// Either `kubectl replace` has dropped the annotations, or they came along in a copy, which owns nothing.
		record, origin = server.Status.Record, power.Restored
	}
	if !belongsTo(record, server) {
		record, origin = v1alpha1.OpenStackServerRecord{ID: uuid.NewString()}, power.New
		record.Mark = openstack.OwnerOf(record.ID, server.Namespace, server.Name)
	}
	changed := writeRecord(server, record)
	return power.Prepare(server, origin) || changed
}

func belongsTo(record v1alpha1.OpenStackServerRecord, server *v1alpha1.OpenStackServer) bool {
	return openstack.IsOwn(server, record.ID, record.Mark)
}

// isBusy picks a server that may yet make an instance, or whose claims the pools of two management clusters would answer.
func isBusy(_ context.Context, server *v1alpha1.OpenStackServer) bool {
	return heldInstance(server) == nil || server.Spec.FloatingIPPoolRef != nil || slices.ContainsFunc(server.Spec.Ports, func(port v1alpha1.Port) bool {
		return slices.ContainsFunc(port.FixedIPs, func(address v1alpha1.FixedIP) bool { return address.FromPool != nil })
	})
}

func backUp(server *v1alpha1.OpenStackServer) {
	server.Status.Record = readRecord(server)
	power.BackUp(server)
}

func readRecord(server *v1alpha1.OpenStackServer) v1alpha1.OpenStackServerRecord {
	annotations := server.Annotations
	// An attempt that cannot be read counts as none, and the instance is then found by its mark.
	return v1alpha1.OpenStackServerRecord{
		ID:         annotations[v1alpha1.IDAnnotation],
		Mark:       annotations[v1alpha1.MarkAnnotation],
		ProjectID:  annotations[v1alpha1.ProjectIDAnnotation],
		Region:     annotations[v1alpha1.RegionAnnotation],
		Attempt:    reconcile.ParseCount(annotations[v1alpha1.AttemptAnnotation]),
		InstanceID: annotations[v1alpha1.InstanceIDAnnotation],
		PortIDs:    reconcile.ParseList(annotations[v1alpha1.PortIDsAnnotation]),
		VolumeIDs:  reconcile.ParseList(annotations[v1alpha1.VolumeIDsAnnotation]),
		FloatingIP: annotations[v1alpha1.PooledIPAnnotation],
	}
}

func writeRecord(server *v1alpha1.OpenStackServer, record v1alpha1.OpenStackServerRecord) bool {
	return reconcile.Annotate(server, map[string]string{
		v1alpha1.IDAnnotation:         record.ID,
		v1alpha1.MarkAnnotation:       record.Mark,
		v1alpha1.ProjectIDAnnotation:  record.ProjectID,
		v1alpha1.RegionAnnotation:     record.Region,
		v1alpha1.AttemptAnnotation:    reconcile.FormatCount(record.Attempt),
		v1alpha1.InstanceIDAnnotation: record.InstanceID,
		v1alpha1.PortIDsAnnotation:    strings.Join(record.PortIDs, ","),
		v1alpha1.VolumeIDsAnnotation:  strings.Join(record.VolumeIDs, ","),
		v1alpha1.PooledIPAnnotation:   record.FloatingIP,
	})
}

// amend saves a change to the record, together with the place that the session leads to.
func (s *scope) amend(ctx context.Context, change func(*v1alpha1.OpenStackServerRecord)) reconcile.Outcome {
	record, place := s.record, s.session.Place()
	record.ProjectID, record.Region = place.ProjectID, place.Region
	change(&record)
	writeRecord(s.server, record)
	if err := s.Save(ctx); err != nil {
		writeRecord(s.server, s.record)
		return reconcile.Failed(err)
	}
	s.record, s.server.Status.Record = record, record
	s.watch()
	return reconcile.Done()
}
