package openstackserver

import (
	"context"
	"slices"
	"time"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/retry"
)

const (
	instancePart = "the instance"
	// inFlightPollInterval is the delay between looks for something whose reply was lost.
	inFlightPollInterval = 3 * time.Second
)

var never time.Time

// part is one resource of an attempt.
type part struct {
	name string
	// find returns no ID and no error if the part does not exist.
	create, find func() (id string, err error)
	tags         []string
	tag          func(ctx context.Context, id string, tags []string) error
}

// ensurePart sends a part's create request once at most. If that is in doubt it looks for the part,
// and if the part never shows, the attempt ends.
func (s *scope) ensurePart(ctx context.Context, p part) (string, reconcile.Outcome) {
	attempt := s.attempt
	if attempt.made[p.name] == "" {
		id, outcome := s.obtain(ctx, p)
		if !outcome.IsDone() {
			return "", outcome
		}
		attempt.made[p.name] = id
		delete(attempt.sent, p.name)
	}
	id, tagged := attempt.made[p.name], p.name+" tags"
	if len(p.tags) > 0 && attempt.made[tagged] == "" {
		if err := p.tag(ctx, id, p.tags); err != nil {
			return "", s.refused(ctx, err)
		}
		attempt.made[tagged] = id
	}
	return id, reconcile.Done()
}

func (s *scope) obtain(ctx context.Context, p part) (string, reconcile.Outcome) {
	left, inFlight := s.attempt.inFlightLeft(s.Now())
	if inFlight {
		id, err := p.find()
		if err != nil {
			return "", s.fail(err)
		} else if id == "" {
			return "", s.awaitReply(ctx, p.name, left)
		}
		return id, reconcile.Done()
	}
	id, err := p.create()
	if transport.IsUncertain(err) {
		s.attempt.sent[p.name] = s.Now()
		s.attempt.lost = err.Error()
		return "", s.awaitReply(ctx, p.name, retry.SettleTime)
	} else if err != nil {
		return "", s.refused(ctx, err)
	}
	return id, reconcile.Done()
}

func (s *scope) awaitReply(ctx context.Context, name string, left time.Duration) reconcile.Outcome {
	cause := s.attempt.lost
	if cause == "" {
		cause = "the manager restarted while it was creating the server"
	}
	if left > 0 {
		return reconcile.Waiting(v1alpha1.ReasonWaitingForReply, "%s; waiting to see whether %s appears", cause, name).
			RetryAfter(min(left, inFlightPollInterval))
	}
	return s.rollBack(ctx, reconcile.Waiting(v1alpha1.ReasonWaitingForReply,
		"%s; %s did not appear, so the creation starts again", cause, name))
}

// refused handles a request that certainly had no effect.
func (s *scope) refused(ctx context.Context, err error) reconcile.Outcome {
	if kind := transport.KindOf(err); kind == transport.Unavailable || kind == transport.Unauthorized {
		return s.fail(err)
	}
	if transport.KindOf(err) != transport.OverQuota {
		s.session.ForgetLookups()
	}
	return s.rollBack(ctx, retry.Explain(err))
}

// rollBack ends the attempt, and deletes what it made, so that a server that waits holds no address and no quota.
func (s *scope) rollBack(ctx context.Context, cause reconcile.Outcome) reconcile.Outcome {
	costly := len(s.boot.VolumeIDs)+len(s.record.VolumeIDs) > 0
	if outcome := s.nextAttempt(ctx); !outcome.IsDone() {
		return outcome
	}
	s.cleanup.ended = &ending{cause, costly}
	return s.sweepEarlierAttempts(ctx)
}

// sweepEarlierAttempts frees their addresses and quota, and deletes the ports that a late request could still boot on.
func (s *scope) sweepEarlierAttempts(ctx context.Context) reconcile.Outcome {
	if !s.cleanup.due {
		return reconcile.Done()
	}
	result, err := s.sweep(ctx, s.earlier())
	switch {
	case err != nil:
		return s.fail(err)
	case result.awaited != "" && s.cleanup.ended != nil:
		return s.cleanup.ended.cause.RetryAfter(cleanupRecheckInterval)
	case result.awaited != "":
		return reconcile.Waiting(v1alpha1.ReasonRetrying, "an earlier attempt failed; waiting for the deletion of %s", result.awaited).
			RetryAfter(cleanupRecheckInterval)
	}
	ended := s.cleanup.ended
	s.cleanup.due, s.cleanup.ended = false, nil
	if ended == nil {
		return reconcile.Done()
	}
	backoff := retry.BackoffAfter(ended.cause)
	if ended.costly {
		backoff = retry.SlowBackoff
	}
	return s.Gate(cloudCalls).BackOff(ended.cause, backoff)
}

// nextAttempt turns all that exists so far into the resources of earlier attempts, which are deleted.
func (s *scope) nextAttempt(ctx context.Context) reconcile.Outcome {
	outcome := s.updateRecord(ctx, func(record *serverRecord) {
		record.Attempt++
		record.InstanceID, record.PortIDs, record.VolumeIDs = "", nil, nil
	})
	if outcome.IsDone() {
		s.openAttempt()
	}
	return outcome
}

// recoverInstance records an instance that has the server's mark but no record: its reply was lost, the manager died,
// or the object comes from an older backup. It needs no image, flavor or user data.
func (r *reconciler) recoverInstance(ctx context.Context, s *scope) reconcile.Outcome {
	if s.record.InstanceID != "" || s.server.Spec.Adopt != nil {
		return reconcile.Done()
	}
	if _, inFlight := s.attempt.inFlightLeft(s.Now()); inFlight {
		if outcome := s.enter(); !outcome.IsDone() {
			return outcome
		}
		if err := s.session.SeekInstances(ctx, s.mark()); err != nil {
			return s.fail(err)
		}
	}
	instance, found := recoverable(s.session.KnownInstances(s.record.Mark), s.record.Attempt)
	if id := s.attempt.made[instancePart]; id != "" {
		instance, found = openstack.Instance{ID: id, Mark: s.mark()}, true
	}
	if !found {
		return reconcile.Done()
	}
	if outcome := s.enter(); !outcome.IsDone() {
		return outcome
	}
	ports, volumes, err := s.survey(ctx)
	if err != nil {
		return s.fail(err)
	}
	return s.recordInstance(ctx, instance.ID, instance.Mark.Attempt,
		idsOf(ports, instance.Mark, func(p openstack.Port) string { return p.ID }),
		idsOf(volumes, instance.Mark, func(v openstack.Volume) string { return v.ID }))
}

// recoverable picks, from instances that are sorted oldest first, the first of the latest attempt, unless that is over.
func recoverable(instances []openstack.Instance, attempt int32) (best openstack.Instance, found bool) {
	for _, instance := range instances {
		if !instance.Gone() && instance.Mark.Attempt >= attempt && (!found || instance.Mark.Attempt > best.Mark.Attempt) {
			best, found = instance, true
		}
	}
	return best, found
}

func idsOf[T interface{ Mark() openstack.Mark }](resources []T, mark openstack.Mark, id func(T) string) (ids []string) {
	for _, resource := range resources {
		if resource.Mark() == mark {
			ids = append(ids, id(resource))
		}
	}
	slices.Sort(ids)
	return ids
}

func (s *scope) recordInstance(ctx context.Context, id string, attempt int32, portIDs, volumeIDs []string) reconcile.Outcome {
	outcome := s.updateRecord(ctx, func(record *serverRecord) {
		record.InstanceID, record.Attempt, record.PortIDs, record.VolumeIDs = id, attempt, portIDs, volumeIDs
	})
	if outcome.IsDone() {
		s.openAttempt()
		s.cleanup.due = false
	}
	return outcome
}
