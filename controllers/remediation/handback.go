package remediation

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// handBack sets both conditions that an owner looks for. A MachineHealthCheck does not reach a Machine that has a request,
// nor any after it.
func (r *reconciler) handBack(ctx context.Context, s *scope) reconcile.Outcome {
	if !s.plan.handBack {
		return reconcile.Done()
	}
	p := s.target
	before, changed := p.machine.DeepCopy(), false
	fail := func(kind, reason, message string) {
		if p.condition(kind).Status != metav1.ConditionFalse {
			changed = true
			meta.SetStatusCondition(&p.machine.Status.Conditions, metav1.Condition{
				Type: kind, Status: metav1.ConditionFalse, Reason: reason, Message: message, ObservedGeneration: p.machine.Generation,
			})
		}
	}
	fail(clusterv1.MachineHealthCheckSucceededCondition, v1alpha1.ReasonHandedBack, "Health check failed: "+s.plan.record.Cause)
	fail(clusterv1.MachineOwnerRemediatedCondition, clusterv1.MachineOwnerRemediatedWaitingForRemediationReason, "Waiting for remediation")
	if !changed {
		return reconcile.Done()
	}
	if err := r.saveConditions(ctx, p.machine, before); err != nil {
		return reconcile.Failed(err)
	}
	s.Eventf(v1alpha1.ReasonHandedBack, "Handed the Machine back for replacement")
	return reconcile.Done()
}

// takeBack does not wait for the taint's lift, which fails in just such an outage as calls for it.
// The server keeps its mark until the Machine's owner can no longer delete it.
func (r *reconciler) takeBack(ctx context.Context, s *scope) reconcile.Outcome {
	p := s.target
	if p.machine == nil || p.isDeleting() || s.plan.handBack || s.record.GiveUpTime.IsZero() {
		return reconcile.Done()
	}
	before := p.machine.DeepCopy()
	// The check would not correct our word on a healthy Machine that has no request.
	p.machine.Status.Conditions = slices.DeleteFunc(p.machine.Status.Conditions, func(each metav1.Condition) bool {
		return each.Status == metav1.ConditionFalse && (each.Type == clusterv1.MachineOwnerRemediatedCondition ||
			each.Type == clusterv1.MachineHealthCheckSucceededCondition && each.Reason == v1alpha1.ReasonHandedBack)
	})
	var err error
	if len(p.machine.Status.Conditions) < len(before.Status.Conditions) {
		err = r.saveConditions(ctx, p.machine, before)
	}
	if err == nil && p.server != nil {
		err = reconcile.Edit(ctx, r.Client, p.server, func() { delete(p.server.GetAnnotations(), v1alpha1.RepairedAnnotation) })
	}
	if client.IgnoreNotFound(err) != nil {
		return reconcile.Failed(err)
	}
	return reconcile.Done()
}

func (r *reconciler) saveConditions(ctx context.Context, machine, before *clusterv1.Machine) error {
	err := r.Client.Status().Patch(ctx, machine, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
	if client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("changing the Machine's conditions: %w", err)
	}
	return nil
}
