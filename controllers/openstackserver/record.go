package openstackserver

import (
	"context"
	"slices"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/record"
	"github.com/ironstack/ironstack/pkg/servers/power"
)

type serverRecord = v1alpha1.OpenStackServerRecord

// store reads an attempt that is no number as none, and the instance is then found by its mark.
var store = record.Store[*v1alpha1.OpenStackServer, serverRecord]{
	Identity: func(r *serverRecord) (id, mark *string) { return &r.ID, &r.Mark },
	Backup:   func(server *v1alpha1.OpenStackServer) *serverRecord { return &server.Status.Record },
	Fields: func(r *serverRecord) []record.Field {
		return []record.Field{
			record.Text(v1alpha1.ProjectIDAnnotation, &r.ProjectID),
			record.Text(v1alpha1.RegionAnnotation, &r.Region),
			record.Count(v1alpha1.AttemptAnnotation, &r.Attempt),
			record.Text(v1alpha1.InstanceIDAnnotation, &r.InstanceID),
			record.List(v1alpha1.PortIDsAnnotation, &r.PortIDs),
			record.List(v1alpha1.VolumeIDsAnnotation, &r.VolumeIDs),
			record.Text(v1alpha1.PooledIPAnnotation, &r.FloatingIP),
		}
	},
}

var identify, backUp = power.Hooks(store)

// isBusy picks a server that may yet make an instance, or whose claims the pools of two management clusters would answer.
func isBusy(_ context.Context, server *v1alpha1.OpenStackServer) bool {
	return heldInstance(server) == nil || server.Spec.FloatingIPPoolRef != nil ||
		slices.ContainsFunc(server.Spec.Ports, func(port v1alpha1.Port) bool {
			return slices.ContainsFunc(port.FixedIPs, func(address v1alpha1.FixedIP) bool { return address.FromPool != nil })
		})
}

// updateRecord saves a change to the record, together with the place that the session leads to.
func (s *scope) updateRecord(ctx context.Context, change func(*serverRecord)) reconcile.Outcome {
	outcome := store.Update(ctx, s.Pass, &s.record, func(r *serverRecord) {
		project := s.session.ProjectScope()
		r.ProjectID, r.Region = project.ProjectID, project.Region
		change(r)
	})
	s.watch()
	return outcome
}
