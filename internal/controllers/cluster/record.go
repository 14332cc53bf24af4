package cluster

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/internal/controllers/vips"
	"github.com/ironstack/ironstack/internal/openstack"
	"github.com/ironstack/ironstack/internal/reconcile"
)

// record is who a cluster is and what it has made. It lives in the annotations.
type record v1alpha1.IronstackClusterRecord

// none stands for an empty field in a line of the record.
const none = "-"

// identify gives a cluster its identity, and reports whether that changed its annotations.
func identify(cluster *v1alpha1.IronstackCluster) bool {
	own := readRecord(cluster)
	if !own.belongsTo(cluster) {
		// Either `kubectl replace` has dropped the annotations, or they came along in a copy, which owns nothing.
		own = record(cluster.Status.Record)
	}
	if !own.belongsTo(cluster) {
		own = record{ID: uuid.NewString()}
		own.Mark = openstack.OwnerOf(own.ID, cluster.Namespace, cluster.Name)
	}
	return own.write(cluster)
}

func (r record) belongsTo(cluster *v1alpha1.IronstackCluster) bool {
	return openstack.IsOwn(cluster, r.ID, r.Mark)
}

func backUp(cluster *v1alpha1.IronstackCluster) {
	claims := vips.Report(vips.Recorded(cluster))
	cluster.Status.Record = v1alpha1.IronstackClusterRecord(readRecord(cluster))
	cluster.Status.Record.VIPs = claims
}

func readRecord(cluster *v1alpha1.IronstackCluster) record {
	annotations := cluster.Annotations
	read := record{
		ID: annotations[v1alpha1.IDAnnotation], Mark: annotations[v1alpha1.MarkAnnotation],
		ProjectID: annotations[v1alpha1.ProjectIDAnnotation], Region: annotations[v1alpha1.RegionAnnotation],
	}
	// What a broken line stood for is found again by its label.
	entries := map[string]v1alpha1.ClusterResource{}
	for line := range strings.Lines(annotations[v1alpha1.ResourcesAnnotation]) {
		if fields := append(strings.Fields(line), "", "", "", ""); fields[0] != "" {
			entry := v1alpha1.ClusterResource{Role: fields[0], Requests: reconcile.ParseCount(fields[1]), Address: fields[3]}
			if fields[2] != none {
				entry.ID = fields[2]
			}
			entries[entry.Role] = entry
		}
	}
	for _, of := range slices.Sorted(maps.Keys(entries)) {
		if entries[of] != (v1alpha1.ClusterResource{Role: of}) {
			read.Resources = append(read.Resources, entries[of])
		}
	}
	return read
}

func (r record) write(cluster *v1alpha1.IronstackCluster) bool {
	var lines []string
	for _, each := range r.Resources {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s %d %s %s", each.Role, each.Requests, cmp.Or(each.ID, none), each.Address)))
	}
	return reconcile.Annotate(cluster, map[string]string{
		v1alpha1.IDAnnotation:        r.ID,
		v1alpha1.MarkAnnotation:      r.Mark,
		v1alpha1.ProjectIDAnnotation: r.ProjectID,
		v1alpha1.RegionAnnotation:    r.Region,
		v1alpha1.ResourcesAnnotation: strings.Join(lines, "\n"),
	})
}

// entry returns what is recorded for a role, which may be nothing but the role.
func (r record) entry(of role) v1alpha1.ClusterResource {
	for _, each := range r.Resources {
		if each.Role == string(of) {
			return each
		}
	}
	return v1alpha1.ClusterResource{Role: string(of)}
}

func (r record) has(of role) bool { return r.entry(of) != v1alpha1.ClusterResource{Role: string(of)} }

func (r record) roles() (roles []role) {
	for _, each := range r.Resources {
		roles = append(roles, role(each.Role))
	}
	return roles
}

// with returns the record with an entry in place. One that has only its role is dropped.
func (r record) with(entry v1alpha1.ClusterResource) record {
	r.Resources = slices.DeleteFunc(slices.Clone(r.Resources), func(each v1alpha1.ClusterResource) bool { return each.Role == entry.Role })
	if entry != (v1alpha1.ClusterResource{Role: entry.Role}) {
		r.Resources = append(r.Resources, entry)
	}
	slices.SortFunc(r.Resources, func(a, b v1alpha1.ClusterResource) int { return cmp.Compare(a.Role, b.Role) })
	return r
}

// note saves an entry. The record names a project for as long as it has anything there.
func (s *scope) note(ctx context.Context, entry v1alpha1.ClusterResource) reconcile.Outcome {
	if s.record.entry(role(entry.Role)) == entry {
		return reconcile.Done()
	}
	next := s.record.with(entry)
	if !slices.ContainsFunc(next.roles(), role.isInCloud) {
		next.ProjectID, next.Region = "", ""
	} else if s.session != nil {
		next.ProjectID, next.Region = s.session.Place().ProjectID, s.session.Place().Region
	}
	next.write(s.cluster)
	if err := s.Save(ctx); err != nil {
		s.record.write(s.cluster)
		return reconcile.Failed(err)
	}
	s.record = next
	return reconcile.Done()
}

// strike removes a role from the record.
func (s *scope) strike(ctx context.Context, of role) reconcile.Outcome {
	return s.note(ctx, v1alpha1.ClusterResource{Role: string(of)})
}
