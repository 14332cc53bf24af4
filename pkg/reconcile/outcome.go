// Package reconcile is the skeleton that all controllers share: pause, moves, finalizer, steps, conditions, events and the status patch.
package reconcile

import (
	"cmp"
	"context"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// Outcome is what a step found. Any outcome but Done ends the pass and becomes the Ready condition.
type Outcome struct {
	stops           bool
	status          metav1.ConditionStatus
	reason, message string
	warns           bool
	after           time.Duration
	err             error
}

// Done lets the next step run. When the last step is done, the object is ready, or its finalizer goes.
func Done() Outcome { return Outcome{} }

// Waiting says that something is on its way. The caller sees to it that the object is woken.
func Waiting(reason, format string, args ...any) Outcome {
	return Outcome{stops: true, status: metav1.ConditionFalse, reason: reason, message: fmt.Sprintf(format, args...)}
}

// Blocked is Waiting for something that needs a person, so it also gives a warning event.
func Blocked(reason, format string, args ...any) Outcome {
	outcome := Waiting(reason, format, args...)
	outcome.warns = true
	return outcome
}

// Stop ends the pass with nothing to say, as when the Ready condition is another process's to write.
func Stop() Outcome { return Outcome{stops: true} }

// Failed is an error of the Kubernetes API or of our own. It is logged, and retried with a backoff.
func Failed(err error) Outcome {
	outcome := Waiting(v1alpha1.ReasonInternalError, "%v", err).AsUnknown()
	outcome.err = err
	return outcome
}

// Failedf is Failed with an error that fmt.Errorf makes.
func Failedf(format string, args ...any) Outcome { return Failed(fmt.Errorf(format, args...)) }

// Check is Done for a nil error, and otherwise Failed.
func Check(err error) Outcome {
	if err != nil {
		return Failed(err)
	}
	return Done()
}

// AsUnknown makes Ready Unknown instead of False: the object may be healthy, but nobody can see.
func (o Outcome) AsUnknown() Outcome {
	o.status = metav1.ConditionUnknown
	return o
}

// KeepCondition ends the pass and leaves the Ready condition as it is.
func (o Outcome) KeepCondition() Outcome {
	o.status = ""
	return o
}

// NonBlocking is for the outcome of something that Ready does not depend on. It is done, and keeps only the retry and the error.
func (o Outcome) NonBlocking() Outcome { return Outcome{after: o.after, err: o.err} }

// RetryAfter asks for another pass after the given time, if nothing causes one sooner.
func (o Outcome) RetryAfter(pause time.Duration) Outcome {
	o.after = max(pause, time.Millisecond)
	return o
}

// IsDone reports whether the next step may run.
func (o Outcome) IsDone() bool { return !o.stops }

// KeepsCondition reports whether the Ready condition stays as it is.
func (o Outcome) KeepsCondition() bool { return o.stops && o.status == "" }

// IsBlocked reports whether a person is needed.
func (o Outcome) IsBlocked() bool { return o.warns }

// Explained adds text to the end of the message.
func (o Outcome) Explained(more string) Outcome {
	o.message += more
	return o
}

// Reason returns the reason for the Ready condition.
func (o Outcome) Reason() string { return o.reason }

// Message returns the message for the Ready condition.
func (o Outcome) Message() string { return o.message }

// HasFailed reports whether the step ended with an error of the Kubernetes API or of our own.
func (o Outcome) HasFailed() bool { return o.reason == v1alpha1.ReasonInternalError }

// Err returns the error of an outcome that has failed, or nil.
func (o Outcome) Err() error { return o.err }

// Condition returns the outcome as a condition that is true, for the given reason, when it is done.
func (o Outcome) Condition(reasonIfDone string) (status metav1.ConditionStatus, reason, message string) {
	if o.IsDone() {
		return metav1.ConditionTrue, reasonIfDone, ""
	}
	return o.status, o.reason, o.message
}

// WithAbandonHint adds to a deletion that is stuck how to end it.
func (o Outcome) WithAbandonHint() Outcome {
	if !o.warns {
		return o
	}
	return o.Explained("; to give up the clean-up, set the annotation " + v1alpha1.AbandonAnnotation + "=true")
}

// Then returns the first of two outcomes that is not done. Of the retries that they ask for, the earliest counts, and an error
// of either is kept.
func (o Outcome) Then(next Outcome) Outcome {
	if !o.stops {
		o, next = next, o
	}
	if next.after > 0 && (o.after == 0 || next.after < o.after) {
		o.after = next.after
	}
	o.err = cmp.Or(o.err, next.err)
	return o
}

// Steps runs steps in order until one is not done.
func Steps[S any](ctx context.Context, scope S, steps ...func(context.Context, S) Outcome) Outcome {
	var outcome Outcome
	for _, step := range steps {
		outcome = outcome.Then(step(ctx, scope))
		if outcome.stops {
			break
		}
	}
	return outcome
}
