package cluster

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/retry"
)

// periodicTask is a part of a cluster's upkeep that calls the cloud. However often the cluster is woken,
// it runs only when its inputs have changed or its time has come.
type periodicTask struct {
	inputs  string
	session *openstack.Session
	// gate holds the task back, and backs off after failures. poll only measures the delays while the cloud is at work.
	gate, poll reconcile.Gate
	// outages are the messages of the requests that have failed since the task was last done.
	outages []string
}

// fingerprint returns a text that changes when the inputs do.
func fingerprint[T any](inputs T) string {
	text, _ := json.Marshal(inputs)
	return string(text)
}

// pollBackoff paces the looks at what the cloud is still working on.
var pollBackoff = reconcile.Backoff{Initial: 500 * time.Millisecond, Max: 5 * time.Second}

// run does a task's steps if they are due, and else repeats what came of them.
func (s *scope) run(ctx context.Context, task *periodicTask, inputs string, steps ...step) reconcile.Outcome {
	if task.inputs != inputs || task.session != s.session {
		*task = periodicTask{inputs: inputs, session: s.session, gate: s.NewGate(), poll: s.NewGate()}
	}
	if outcome, closed := task.gate.Wait(); closed {
		return outcome
	}
	if outcome := s.connection.TakeSlot(false); !outcome.IsDone() {
		return outcome
	}
	s.tolerated, s.knownDelay = reconcile.Done(), 0
	outcome := reconcile.Steps(ctx, s, steps...).Then(s.tolerated)
	switch {
	case outcome.HasFailed():
		// The work queue backs off, so the gate only notes the outcome.
		task.gate.Delay(outcome, 0)
		return outcome
	case s.knownDelay > 0:
		return task.gate.Delay(outcome, s.knownDelay)
	}
	period := resurveyPeriod
	for _, lostAt := range s.sent {
		period = retry.RecheckAfter(s.Since(lostAt), period)
	}
	return task.schedule(outcome, period)
}

// schedule closes the gate until the next run. After a success that is for the given period.
func (t *periodicTask) schedule(outcome reconcile.Outcome, period time.Duration) reconcile.Outcome {
	if outcome.Reason() == v1alpha1.ReasonCloudUnavailable && !slices.Contains(t.outages, outcome.Message()) {
		// Another request has failed than before, so the task is making progress.
		t.outages = append(t.outages[max(0, len(t.outages)-mostOutages+1):], outcome.Message())
		t.gate.Reset()
	}
	switch {
	case outcome.IsDone():
		t.outages = nil
		t.poll.Reset()
		return t.gate.Poll(outcome, period)
	case !outcome.IsBlocked():
		t.poll.BackOff(outcome, pollBackoff)
		return t.gate.Delay(outcome, t.poll.Left())
	case outcome.Reason() == v1alpha1.ReasonLoadBalancerError:
		return t.gate.BackOff(outcome, retry.SlowBackoff)
	}
	return t.gate.BackOff(outcome, retry.BackoffAfter(outcome))
}

// tolerate notes a failure that the rest of a task does not depend on.
func (s *scope) tolerate(outcome reconcile.Outcome) { s.tolerated = s.tolerated.Then(outcome) }

// mostOutages covers the ways in which one outage is told: by the service, and by the circuit breaker that holds a request back.
const mostOutages = 4
