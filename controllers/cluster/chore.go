package cluster

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/credentials"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// periodicTask is a part of a cluster's upkeep that calls the cloud. However often the cluster is woken,
// it runs only when its inputs have changed or its time has come.
type periodicTask struct {
	inputs  string
	session *openstack.Session
	outcome reconcile.Outcome
	due     time.Time
	// poll paces the looks at what is under way, and retry those at what has failed.
	poll, retry reconcile.Backoff
	// outages are the messages of the requests that have failed since the chore was last done.
	outages []string
}

// fingerprint returns a text that changes when the inputs do.
func fingerprint[T any](inputs T) string {
	text, _ := json.Marshal(inputs)
	return string(text)
}

// run does a chore's steps if they are due, and else repeats what came of them.
func (s *scope) run(ctx context.Context, c *periodicTask, inputs string, steps ...step) reconcile.Outcome {
	if c.inputs != inputs || c.session != s.session {
		*c = periodicTask{inputs: inputs, session: s.session}
	}
	if left := time.Until(c.due); left > 0 {
		return c.outcome.RetryAfter(left)
	}
	if s.leave == nil {
		s.leave, _ = s.session.Enter(s.holder)
		if s.leave == nil {
			return reconcile.Waiting(v1alpha1.ReasonQueued, "waiting for other requests to this cloud").RetryAfter(credentials.QueueRecheckInterval)
		}
	}
	s.tolerated, s.knownPause = reconcile.Done(), 0
	c.outcome = reconcile.Steps(ctx, s, steps...).Then(s.tolerated)
	if c.outcome.Reason() == v1alpha1.ReasonInternalError {
		return c.outcome
	}
	pause := s.knownPause
	if pause == 0 {
		pause = c.pause()
	}
	if c.outcome.IsDone() {
		for _, lostAt := range s.sent {
			pause = credentials.RecheckAfter(lostAt, pause)
		}
	}
	c.due = time.Now().Add(pause)
	return c.outcome.RetryAfter(pause)
}

func (c *periodicTask) pause() time.Duration {
	if _, _, message := c.outcome.Condition(""); c.outcome.Reason() == v1alpha1.ReasonCloudUnavailable && !slices.Contains(c.outages, message) {
		// Another request has failed than before, so the chore is getting on.
		c.outages, c.retry = append(c.outages[max(0, len(c.outages)-mostOutages+1):], message), reconcile.Backoff{}
	}
	switch {
	case c.outcome.IsDone():
		c.poll, c.retry, c.outages = reconcile.Backoff{}, reconcile.Backoff{}, nil
		return resurveyPeriod
	case !c.outcome.IsBlocked():
		return c.poll.Fail(firstPoll, longestPoll)
	case c.outcome.Reason() == v1alpha1.ReasonLoadBalancerError:
		return c.retry.Fail(credentials.FirstLongPause, credentials.LongestPause)
	}
	return c.retry.Fail(credentials.Pause(c.outcome))
}

// tolerate notes trouble that the rest of a chore does not depend on.
func (s *scope) tolerate(outcome reconcile.Outcome) { s.tolerated = s.tolerated.Then(outcome) }

// mostOutages covers the ways in which one outage is told: by the service, and by the pacer that holds a request back.
const mostOutages = 4
