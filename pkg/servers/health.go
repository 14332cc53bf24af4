package servers

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// Health is a server's Ready condition as its owner is to take it, or nil. A server that lacks only its firewall counts as
// ready: Cluster API deletes all unavailable Machines at the start of a rollout, and a load balancer would drop them.
func Health(server v1alpha1.Server) *metav1.Condition {
	ready := reconcile.Ready(server)
	if ready != nil && ready.Reason == v1alpha1.ReasonPortSecurityOff {
		return &metav1.Condition{Type: v1alpha1.ReadyCondition, Status: metav1.ConditionTrue, Reason: v1alpha1.ReasonReady}
	}
	return ready
}

// Readiness repeats a server's Health as an outcome of its owner.
func Readiness(server v1alpha1.Server) reconcile.Outcome {
	switch ready := Health(server); {
	case ready == nil:
		return unreported(server)
	case ready.Status == metav1.ConditionTrue:
		return reconcile.Done()
	case ready.Status == metav1.ConditionFalse:
		return reconcile.Waiting(ready.Reason, "%s", ready.Message)
	default:
		return reconcile.Waiting(ready.Reason, "%s", ready.Message).AsUnknown()
	}
}

func unreported(server v1alpha1.Server) reconcile.Outcome {
	return reconcile.Waiting(v1alpha1.ReasonWaitingForServer, "server %s has not reported yet", server.GetName())
}
