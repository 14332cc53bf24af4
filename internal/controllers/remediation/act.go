package remediation

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/internal/reconcile"
)

// askServer writes under the lock, so a reboot is either withdrawn or sent, and the plan rested on the server's latest status.
func (r *reconciler) askServer(ctx context.Context, s *scope) reconcile.Outcome {
	server := s.patient.server
	if server == nil {
		return reconcile.Done()
	}
	if err := reconcile.Edit(ctx, r.Client, server, func() { reconcile.Annotate(server, s.requestsToServer()) }); client.IgnoreNotFound(err) != nil {
		return reconcile.Failed(err)
	}
	return reconcile.Done()
}

// requestsToServer returns the annotations that are to change. An empty one goes.
func (s *scope) requestsToServer() map[string]string {
	server, plan := s.patient.server, s.plan
	noted, wanted := server.GetAnnotations(), map[string]string{}
	if plan.reboot {
		wanted[v1alpha1.RebootAnnotation] = plan.record.rebootToken()
		at := plan.record.RebootTime
		wanted[v1alpha1.RepairsAnnotation] = strings.Join(append(earlierRepairs(server, s.record, at.Time), s.record.ID+" "+formatTime(at)), ",")
	} else if !plan.keepReboot && s.record.owns(noted[v1alpha1.RebootAnnotation]) {
		wanted[v1alpha1.RebootAnnotation] = ""
		if s.record.Reboots == 1 && s.record.isUntaken(server) {
			// A reboot that was never sent is no sign that another would not last.
			wanted[v1alpha1.RepairsAnnotation] = strings.Join(earlierRepairs(server, s.record, s.record.RebootTime.Time), ",")
		}
	}
	if plan.hold {
		wanted[v1alpha1.HoldOffAnnotation] = plan.record.holdToken()
	} else if s.record.owns(noted[v1alpha1.HoldOffAnnotation]) {
		wanted[v1alpha1.HoldOffAnnotation] = ""
	}
	if !s.patient.isDeleting() && (plan.blame != "" || !s.record.GiveUpTime.IsZero()) {
		wanted[v1alpha1.HostFailedAnnotation] = plan.blame
	}
	if plan.outlast {
		wanted[v1alpha1.OutlastMachineAnnotation] = "true"
	}
	return wanted
}

// handBack sets both conditions that an owner looks for. A MachineHealthCheck does not reach a Machine that has a request, nor any after it.
func (r *reconciler) handBack(ctx context.Context, s *scope) reconcile.Outcome {
	p := s.patient
	if p.machine == nil || p.isDeleting() {
		return reconcile.Done()
	}
	before, changed := p.machine.DeepCopy(), false
	fail := func(kind, reason, message string) {
		if p.condition(kind).Status != metav1.ConditionFalse {
			changed = true
			meta.SetStatusCondition(&p.machine.Status.Conditions, metav1.Condition{
				Type: kind, Status: metav1.ConditionFalse, Reason: reason, Message: message, ObservedGeneration: p.machine.Generation,
			})
		}
	}
	if s.plan.handBack {
		fail(clusterv1.MachineHealthCheckSucceededCondition, v1alpha1.ReasonHandedBack, "Health check failed: "+s.plan.record.Cause)
		fail(clusterv1.MachineOwnerRemediatedCondition, clusterv1.MachineOwnerRemediatedWaitingForRemediationReason, "Waiting for remediation")
	} else if !s.record.GiveUpTime.IsZero() {
		// The check would not correct our word on a healthy Machine that has no request.
		p.machine.Status.Conditions = slices.DeleteFunc(p.machine.Status.Conditions, func(each metav1.Condition) bool {
			return each.Status == metav1.ConditionFalse && (each.Type == clusterv1.MachineOwnerRemediatedCondition ||
				each.Type == clusterv1.MachineHealthCheckSucceededCondition && each.Reason == v1alpha1.ReasonHandedBack)
		})
		changed = len(p.machine.Status.Conditions) < len(before.Status.Conditions)
	}
	if !changed {
		return reconcile.Done()
	}
	if err := r.Client.Status().Patch(ctx, p.machine, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{})); client.IgnoreNotFound(err) != nil {
		return reconcile.Failed(fmt.Errorf("changing the Machine's conditions: %w", err))
	}
	if s.plan.handBack {
		s.Announce(v1alpha1.ReasonHandedBack, "Handed the Machine back for replacement")
	}
	return reconcile.Done()
}
