package cluster

import (
	"context"
	"slices"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/retry"
)

// A request that lands after the settleTime makes a duplicate, which is deleted because the record counts more than one request.
const settleTime = retry.SettleTime

// resource is the one thing that a cluster has in a role.
type resource[T openstack.Collected] struct {
	role role
	in   openstack.Collection[T]
	// field is the part of the spec that messages start with.
	field string
	// prepare, if set, resolves what only a creation needs.
	prepare func() reconcile.Outcome
	create  func(openstack.OwnerDescription) (T, error)
	// address, if set, returns what to record beside the ID.
	address func(T) string
}

// holding is what the cloud has for a role.
type holding[T openstack.Collected] struct {
	// own is the recorded resource, or else the oldest with the label.
	own *T
	// disowned is the recorded resource, if someone has taken the mark off it.
	disowned *T
	// duplicates are the others with the label.
	duplicates []T
}

func (s *scope) label(of role) openstack.OwnerDescription {
	return openstack.OwnerDescription{Purpose: string(of), Owner: s.record.Mark}
}

// look finds what has a role's label. A recorded resource that the listing lacks is asked for by its ID.
func look[T openstack.Collected](ctx context.Context, s *scope, of role, in openstack.Collection[T]) (held holding[T], err error) {
	held.duplicates, err = in.Labelled(ctx, s.session, s.label(of))
	if err != nil {
		return held, err
	}
	id := s.record.entry(of).ID
	if at := slices.IndexFunc(held.duplicates, func(each T) bool { return id == "" || each.Shared().ID == id }); at >= 0 {
		held.own = new(held.duplicates[at])
		held.duplicates = slices.Delete(held.duplicates, at, at+1)
		return held, nil
	} else if id == "" {
		return held, nil
	}
	switch recorded, err := in.Get(ctx, s.session, id); {
	case transport.KindOf(err) == transport.NotFound:
	case err != nil:
		return held, err
	case in.IsOf(recorded, s.record.Mark):
		held.own = &recorded
	default:
		held.disowned = &recorded
	}
	return held, nil
}

// find returns the resource of a role, or nil if there is none.
func (r resource[T]) find(ctx context.Context, s *scope) (*T, reconcile.Outcome) {
	held, err := look(ctx, s, r.role, r.in)
	entry := s.record.entry(r.role)
	switch {
	case err != nil:
		return nil, failed(r.field, err)
	case held.disowned != nil:
		return nil, reconcile.Blocked(v1alpha1.ReasonResourceNotOwned,
			"%s: %s %s has lost the cluster's mark: make its description %q again",
			r.field, r.in.Noun, entry.ID, s.label(r.role))
	case held.own == nil && entry.ID != "":
		s.Warningf("Lost", "The %s %s no longer exists", r.in.Noun, entry.ID)
		entry.ID, entry.Requests = "", max(0, entry.Requests-1)
		if outcome := s.setEntry(ctx, entry); !outcome.IsDone() {
			return nil, outcome
		}
		if len(held.duplicates) > 0 {
			held.own, held.duplicates = &held.duplicates[0], held.duplicates[1:]
		}
	}
	if held.own == nil {
		return nil, reconcile.Done()
	}
	outcome := r.keep(ctx, s, *held.own)
	if outcome.IsDone() {
		s.tolerate(deleteDuplicates(ctx, s, r.role, r.in, held.duplicates))
	}
	return held.own, outcome
}

// obtain returns the resource of a role, and makes it if there is none.
func (r resource[T]) obtain(ctx context.Context, s *scope) (own T, outcome reconcile.Outcome) {
	found, outcome := r.find(ctx, s)
	switch {
	case !outcome.IsDone():
		return own, outcome
	case found != nil:
		return *found, outcome
	}
	return r.make(ctx, s)
}

// make counts a request in the record before it sends it, so that no crash can hide one.
func (r resource[T]) make(ctx context.Context, s *scope) (made T, outcome reconcile.Outcome) {
	outcome = s.awaitReply(r.role, r.in.Noun)
	if outcome.IsDone() && r.prepare != nil {
		outcome = r.prepare()
	}
	before := s.record.entry(r.role)
	counted := before
	counted.Requests++
	if outcome.IsDone() {
		outcome = s.setEntry(ctx, counted)
	}
	if !outcome.IsDone() {
		return made, outcome
	}
	made, err := r.create(s.label(r.role))
	switch {
	case transport.IsUncertain(err):
		s.sent[r.role] = s.Now()
		return made, failed(r.field, err)
	case err != nil:
		s.session.ForgetLookups()
		return made, s.setEntry(ctx, before).Then(failed(r.field, err))
	}
	s.Eventf("Created", "Created %s %s", r.in.Noun, made.Shared().ID)
	return made, r.keep(ctx, s, made)
}

func (r resource[T]) keep(ctx context.Context, s *scope, own T) reconcile.Outcome {
	entry := s.record.entry(r.role)
	entry.ID, entry.Requests = own.Shared().ID, max(1, entry.Requests)
	if r.address != nil {
		entry.Address = r.address(own)
	}
	outcome := s.setEntry(ctx, entry)
	if outcome.IsDone() {
		s.tolerate(failed("openStack.tags", r.in.AddTags(ctx, s.session, own, s.tags())))
	}
	return outcome
}

// awaitReply holds a role back while a request for it may be on its way, from this process or from the one before.
func (s *scope) awaitReply(of role, noun string) reconcile.Outcome {
	sent, known := s.sent[of]
	entry := s.record.entry(of)
	if !known && entry.ID == "" {
		sent = s.FirstSeen
	}
	if unanswered := entry.Requests > 1 || entry.Requests == 1 && entry.ID == ""; unanswered && s.Since(sent) < settleTime {
		return reconcile.Waiting(v1alpha1.ReasonWaitingForReply, "a request had no reply; waiting to see whether the %s appears", noun)
	}
	return reconcile.Done()
}

// deleteDuplicates deletes as many duplicates as our own retries can have made, and reports the others.
func deleteDuplicates[T openstack.Collected](
	ctx context.Context, s *scope, of role, in openstack.Collection[T], duplicates []T,
) reconcile.Outcome {
	for _, duplicate := range duplicates {
		id, entry := duplicate.Shared().ID, s.record.entry(of)
		if entry.Requests <= 1 {
			if !s.reported[id] {
				s.reported[id] = true
				s.Warningf("TwinFound", "The %s %s carries this cluster's mark, but was not made by this object, and is left", in.Noun, id)
			}
			continue
		}
		if outcome := discard(ctx, s, in, duplicate); !outcome.IsDone() {
			return outcome
		}
		entry.Requests--
		if outcome := s.setEntry(ctx, entry); !outcome.IsDone() {
			return outcome
		}
	}
	return reconcile.Done()
}

// discard deletes a resource. A load balancer takes its time, and counts as gone only once a later look misses it.
func discard[T openstack.Collected](ctx context.Context, s *scope, in openstack.Collection[T], resource T) reconcile.Outcome {
	id := resource.Shared().ID
	if !resource.Shared().IsBusy() {
		if err := in.Delete(ctx, s.session, id); err != nil {
			return retry.Explain(err)
		}
		s.Eventf("Deleted", "Deleted %s %s", in.Noun, id)
	}
	if resource.Shared().State != "" {
		return reconcile.Waiting(v1alpha1.ReasonDeleting, "waiting for the deletion of %s %s", in.Noun, id)
	}
	return reconcile.Done()
}

// remove deletes what the cluster has in a role, after a step that may prepare for that or refuse it.
func remove[T openstack.Collected](
	ctx context.Context, s *scope, of role, in openstack.Collection[T], first func(T) reconcile.Outcome,
) reconcile.Outcome {
	held, err := look(ctx, s, of, in)
	switch {
	case err != nil:
		return retry.Explain(err)
	case held.disowned != nil:
		s.Warningf("Left", "The %s %s does not carry this cluster's mark, and stays", in.Noun, (*held.disowned).Shared().ID)
	case held.own != nil:
		entry := s.record.entry(of)
		entry.ID, entry.Requests = (*held.own).Shared().ID, max(1, entry.Requests)
		outcome := s.setEntry(ctx, entry)
		if outcome.IsDone() && first != nil {
			outcome = first(*held.own)
		}
		if outcome.IsDone() {
			outcome = discard(ctx, s, in, *held.own)
		}
		if !outcome.IsDone() {
			return outcome
		}
	}
	return deleteDuplicates(ctx, s, of, in, held.duplicates).Then(s.awaitReply(of, in.Noun))
}
