// Package retry says what a failed call to a back end means for an object, and when the call is tried again.
package retry

import (
	"time"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// Explain turns an error of a cloud into an outcome. The caller says when to retry.
func Explain(err error) reconcile.Outcome {
	switch transport.KindOf(err) {
	case transport.Connecting:
		return reconcile.Waiting(v1alpha1.ReasonConnecting, "%v", err)
	case transport.Unavailable:
		return reconcile.Blocked(v1alpha1.ReasonCloudUnavailable, "%v", err)
	case transport.Unauthorized:
		return reconcile.Blocked(v1alpha1.ReasonAuthenticationFailed, "%v", err)
	case transport.NoService:
		return reconcile.Blocked(v1alpha1.ReasonServiceNotFound, "%v", err)
	case transport.NotFound:
		return reconcile.Blocked(v1alpha1.ReasonReferenceNotFound, "%v", err)
	case transport.Ambiguous:
		return reconcile.Blocked(v1alpha1.ReasonReferenceAmbiguous, "%v", err)
	case transport.OverQuota:
		return reconcile.Blocked(v1alpha1.ReasonQuotaExceeded, "%v", err)
	case transport.Foreign:
		return reconcile.Blocked(v1alpha1.ReasonNameTaken, "%v", err)
	case transport.Conflict, transport.Refused:
		return reconcile.Blocked(v1alpha1.ReasonRequestRefused, "%v", err)
	}
	return reconcile.Failed(err)
}

// SlowBackoff is for a try that makes and deletes resources, and is unlikely to fare better than the last.
var SlowBackoff = reconcile.Backoff{Initial: 10 * time.Second, Max: 10 * time.Minute}

// SettleTime is how long a request whose reply was lost is given to show its effect, before it is sent again.
const SettleTime = 15 * time.Second

// BackoffAfter returns the backoff for an outcome of Explain.
func BackoffAfter(outcome reconcile.Outcome) reconcile.Backoff {
	switch outcome.Reason() {
	case v1alpha1.ReasonCloudUnavailable:
		return reconcile.Backoff{Initial: time.Second, Max: 30 * time.Second}
	case v1alpha1.ReasonRequestRefused, v1alpha1.ReasonVolumeFailed:
		return SlowBackoff
	default:
		return reconcile.Backoff{Initial: 5 * time.Second, Max: time.Minute}
	}
}

// OnError explains an error of a cloud, and closes a gate for the backoff that fits it.
func OnError(gate *reconcile.Gate, err error) reconcile.Outcome {
	failure := Explain(err)
	return gate.BackOff(failure, BackoffAfter(failure))
}

// QueueRecheckInterval bounds the wait for a slot, should the turn be missed.
const QueueRecheckInterval = 30 * time.Second

// RecheckAfter returns the delay before the next look for a duplicate, which a request that lost its reply so long ago may still make.
// Nothing bounds how late that lands, so each delay is as long as the time since, up to the usual period.
func RecheckAfter(sinceLost, period time.Duration) time.Duration {
	return min(max(sinceLost, SettleTime), period)
}
