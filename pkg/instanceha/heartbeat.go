package instanceha

import (
	"cmp"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

const (
	// HeartbeatPeriod is how often the process that runs an InstanceHA says so in its status.
	HeartbeatPeriod = 15 * time.Second
	// heartbeatTimeout outlasts a change of leader.
	heartbeatTimeout = time.Minute
)

// NotRunning returns the condition that takes the place of Ready if nobody has run an InstanceHA of late, and otherwise nil.
// A process that has died cannot say that, so each reader works it out. An InstanceHA that says why it is not ready is believed.
func NotRunning(object *v1alpha1.InstanceHA, now time.Time) *metav1.Condition {
	ready, last := meta.FindStatusCondition(object.Status.Conditions, v1alpha1.ReadyCondition), &object.CreationTimestamp
	if ready != nil {
		last = &ready.LastTransitionTime
	}
	last = cmp.Or(object.Status.HeartbeatTime, last)
	if ready != nil && ready.Status != metav1.ConditionTrue || now.Sub(last.Time) < heartbeatTimeout {
		return nil
	}
	return &metav1.Condition{
		Type: v1alpha1.ReadyCondition, Status: metav1.ConditionUnknown, Reason: v1alpha1.ReasonNotRunning,
		Message: "no manager or dedicated pod has run it since " + last.UTC().Format(time.DateTime) + " UTC, so no host is protected: " +
			"check that one runs, and that its --namespace and --watch-filter cover this",
	}
}
