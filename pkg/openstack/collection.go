package openstack

import (
	"cmp"
	"context"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/gophercloud/gophercloud/v2"

	"github.com/ironstack/ironstack/pkg/openstack/config"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
)

// Common is what the resources of Neutron and Octavia, and Nova's server groups, have in common.
type Common struct {
	ID          string   `json:"id"`
	Name        string   `json:"name"`
	Description string   `json:"description"`
	ProjectID   string   `json:"project_id"`
	Tags        []string `json:"tags"`
	Created     string   `json:"created_at"`
	// State is set by Octavia alone.
	State string `json:"provisioning_status"`
}

// IsBusy reports whether Octavia is at work on the resource, and so refuses any change.
func (c Common) IsBusy() bool { return strings.HasPrefix(c.State, "PENDING_") }

// HasFailed reports whether Octavia has given up on the resource.
func (c Common) HasFailed() bool { return c.State == "ERROR" }

// Shared returns these fields of any resource.
func (c Common) Shared() Common { return c }

// Mark returns the mark in the resource's description.
func (c Common) Mark() Mark { return markIn(c.Description) }

// Collected is a resource of a Collection.
type Collected interface{ Shared() Common }

// OwnerDescription is the text by which an owner finds what it has made for one purpose. Services filter by whole texts only,
// so it is the same in every attempt.
type OwnerDescription struct{ Purpose, Owner string }

func (l OwnerDescription) String() string {
	return Mark{Owner: l.Owner, Attempt: 1}.describe(l.Purpose)
}

// Collection is one kind of resource, which carries an OwnerDescription as its description.
type Collection[T Collected] struct {
	service config.ServiceKind
	path    string
	// Noun is what a person calls one.
	Noun string
	// members and member are the keys of many and of one in a body, where the path does not tell.
	members, member string
	// labelIsName is for a kind that has no description, and cannot be filtered.
	labelIsName bool
}

func (c Collection[T]) plural() string {
	return cmp.Or(c.members, strings.ReplaceAll(path.Base(c.path), "-", "_"))
}

func (c Collection[T]) singular() string {
	return cmp.Or(c.member, strings.TrimSuffix(c.plural(), "s"))
}

func (c Collection[T]) list(ctx context.Context, s *Session, query url.Values) ([]T, error) {
	return list[T](ctx, s, listing{service: c.service, path: c.path, key: c.plural(), query: query, byOffset: c.service == config.Compute})
}

// Labelled returns the project's resources that have a label, oldest first. Another project could copy the text.
func (c Collection[T]) Labelled(ctx context.Context, s *Session, label OwnerDescription) ([]T, error) {
	project, text := s.ProjectScope().ProjectID, label.String()
	query := url.Values{"description": {text}, "project_id": {project}}
	if c.labelIsName {
		query = nil
	}
	found, err := c.list(ctx, s, query)
	found = slices.DeleteFunc(found, func(each T) bool {
		has := each.Shared()
		return has.ProjectID != project || c.labelIsName && has.Name != text || !c.labelIsName && has.Description != text
	})
	slices.SortFunc(found, func(a, b T) int {
		return cmp.Or(cmp.Compare(a.Shared().Created, b.Shared().Created), cmp.Compare(a.Shared().ID, b.Shared().ID))
	})
	return found, err
}

// IsOf reports whether a resource carries an owner's mark, whatever has become of the rest of its label.
func (c Collection[T]) IsOf(resource T, owner string) bool {
	if c.labelIsName {
		return markIn(resource.Shared().Name).Owner == owner
	}
	return resource.Shared().Mark().Owner == owner
}

// Get reads one resource. Only an error of the kind NotFound proves that it is gone.
func (c Collection[T]) Get(ctx context.Context, s *Session, id string) (T, error) {
	return c.exchange(ctx, s, "reading "+c.Noun+" "+id, get(ctx, c.path+"/"+url.PathEscape(id)))
}

// Delete deletes one resource, if it is still there. A load balancer takes its parts along.
func (c Collection[T]) Delete(ctx context.Context, s *Session, id string) error {
	return transport.IgnoreNotFound(s.call(ctx, c.service, "deleting "+c.Noun+" "+id, func(client *gophercloud.ServiceClient) error {
		address := client.ServiceURL(c.path, url.PathEscape(id))
		if c.path == LoadBalancers.path {
			address += "?cascade=true"
		}
		_, err := client.Delete(ctx, address, nil) //nolint:bodyclose // gophercloud closes it.
		return err
	}))
}

// AddTags gives a resource of Neutron the tags that it lacks, and keeps those of others.
func (c Collection[T]) AddTags(ctx context.Context, s *Session, resource T, tags []string) error {
	if all, grown := withTags(resource.Shared().Tags, tags); grown && c.service == config.Network {
		return s.setTags(ctx, c.path, resource.Shared().ID, all)
	}
	return nil
}

func withTags(has, wanted []string) (all []string, grown bool) {
	all = slices.Compact(slices.Sorted(slices.Values(slices.Concat(has, wanted))))
	return all, len(all) > len(has)
}

// exchange sends one request whose reply is a resource. A reply without an ID counts as lost.
func (c Collection[T]) exchange(ctx context.Context, s *Session, doing string, send request) (T, error) {
	return readReply[T](ctx, s, c.service, doing, c.singular(), send)
}
