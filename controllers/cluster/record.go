package cluster

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/record"
	"github.com/ironstack/ironstack/pkg/vips"
)

// clusterRecord is who a cluster is and what it has made. It lives in the annotations.
type clusterRecord v1alpha1.IronstackClusterRecord

// none stands for an empty field in a line of the record.
const none = "-"

// store leaves out a line of resources that is broken. What it stood for is found again by its description.
var store = record.Store[*v1alpha1.IronstackCluster, clusterRecord]{
	Identity: func(r *clusterRecord) (id, mark *string) { return &r.ID, &r.Mark },
	Backup: func(cluster *v1alpha1.IronstackCluster) *clusterRecord {
		return (*clusterRecord)(&cluster.Status.Record)
	},
	Fields: func(r *clusterRecord) []record.Field {
		return []record.Field{
			record.Text(v1alpha1.ProjectIDAnnotation, &r.ProjectID),
			record.Text(v1alpha1.RegionAnnotation, &r.Region),
			record.Lines(v1alpha1.ResourcesAnnotation, &r.Resources, formatResource, parseResource),
		}
	},
	Normalize: (*clusterRecord).sortResources,
}

func formatResource(entry v1alpha1.ClusterResource) string {
	return fmt.Sprintf("%s %d %s %s", entry.Role, entry.Requests, cmp.Or(entry.ID, none), entry.Address)
}

func parseResource(line string) (entry v1alpha1.ClusterResource, valid bool) {
	fields := append(strings.Fields(line), "", "", "", "")
	entry = v1alpha1.ClusterResource{Role: fields[0], Requests: record.ParseCount(fields[1]), Address: fields[3]}
	if fields[2] != none {
		entry.ID = fields[2]
	}
	return entry, entry.Role != ""
}

// sortResources keeps the last entry of each role, unless that has nothing but its role.
func (r *clusterRecord) sortResources() {
	entries := map[string]v1alpha1.ClusterResource{}
	for _, entry := range r.Resources {
		entries[entry.Role] = entry
	}
	r.Resources = nil
	for _, of := range slices.Sorted(maps.Keys(entries)) {
		if entries[of] != (v1alpha1.ClusterResource{Role: of}) {
			r.Resources = append(r.Resources, entries[of])
		}
	}
}

func backUp(cluster *v1alpha1.IronstackCluster) {
	claims := vips.Report(vips.Recorded(cluster))
	store.BackUp(cluster)
	cluster.Status.Record.VIPs = claims
}

// entry returns what is recorded for a role, which may be nothing but the role.
func (r clusterRecord) entry(of role) v1alpha1.ClusterResource {
	for _, each := range r.Resources {
		if each.Role == string(of) {
			return each
		}
	}
	return v1alpha1.ClusterResource{Role: string(of)}
}

func (r clusterRecord) has(of role) bool {
	return r.entry(of) != v1alpha1.ClusterResource{Role: string(of)}
}

func (r clusterRecord) roles() (roles []role) {
	for _, each := range r.Resources {
		roles = append(roles, role(each.Role))
	}
	return roles
}

// with returns the record with an entry in place. One that has only its role is dropped.
func (r clusterRecord) with(entry v1alpha1.ClusterResource) clusterRecord {
	r.Resources = append(slices.Clone(r.Resources), entry)
	r.sortResources()
	return r
}

// setEntry saves an entry. The record names a project for as long as it has anything there.
func (s *scope) setEntry(ctx context.Context, entry v1alpha1.ClusterResource) reconcile.Outcome {
	if s.record.entry(role(entry.Role)) == entry {
		return reconcile.Done()
	}
	return store.Update(ctx, s.Pass, &s.record, func(r *clusterRecord) {
		*r = r.with(entry)
		if !slices.ContainsFunc(r.roles(), role.isInCloud) {
			r.ProjectID, r.Region = "", ""
		} else if s.session != nil {
			r.ProjectID, r.Region = s.session.ProjectScope().ProjectID, s.session.ProjectScope().Region
		}
	})
}

// removeEntry removes a role from the record.
func (s *scope) removeEntry(ctx context.Context, of role) reconcile.Outcome {
	return s.setEntry(ctx, v1alpha1.ClusterResource{Role: string(of)})
}
