package remediation

import (
	"context"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/annotations"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/moment"
)

func usesLadder(check *clusterv1.MachineHealthCheck) bool {
	return check.Spec.Remediation.TemplateRef.GroupVersionKind().GroupKind() == v1alpha1.GroupVersion.WithKind(templateKind).GroupKind()
}

// checksOf returns the MachineHealthChecks of a Machine's cluster that name our template, and are not paused.
func (r *reconciler) checksOf(ctx context.Context, machine *clusterv1.Machine) ([]clusterv1.MachineHealthCheck, error) {
	var checks clusterv1.MachineHealthCheckList
	if err := r.Client.List(ctx, &checks, client.InNamespace(machine.Namespace)); err != nil {
		return nil, fmt.Errorf("listing the MachineHealthChecks: %w", err)
	}
	return slices.DeleteFunc(checks.Items, func(check clusterv1.MachineHealthCheck) bool {
		return check.Spec.ClusterName != machine.Spec.ClusterName || !usesLadder(&check) || annotations.HasPaused(&check)
	}), nil
}

// isWatched reports whether a check covers a Machine. Without one, the Machine's failed check stays for good.
func isWatched(machine *clusterv1.Machine, checks []clusterv1.MachineHealthCheck) bool {
	return slices.ContainsFunc(checks, func(check clusterv1.MachineHealthCheck) bool {
		selector, err := metav1.LabelSelectorAsSelector(&check.Spec.Selector)
		return err == nil && selector.Matches(labels.Set(machine.Labels))
	})
}

// reportedOutage returns when the checks last saw an outage end, and whether one has yet to.
func reportedOutage(checks []clusterv1.MachineHealthCheck) (lastEnd time.Time, stillReported bool) {
	for _, check := range checks {
		switch reported := meta.FindStatusCondition(check.Status.Conditions, v1alpha1.RemediationSuspendedCondition); {
		case reported == nil:
		case reported.Status == metav1.ConditionTrue:
			stillReported = true
		default:
			lastEnd = moment.Later(lastEnd, reported.LastTransitionTime.Time)
		}
	}
	return lastEnd, stillReported
}

// outagePoll is the delay between two counts while many Nodes are silent. An evacuated instance's time to boot ends with no event.
const outagePoll = 30 * time.Second

// reportOutage keeps a check's condition, and says when to look again. A check that refuses to remediate makes no request which could tell.
func (j joiner) reportOutage(ctx context.Context, c coverage) (next time.Duration, err error) {
	seen, err := j.outageOf(ctx, c.cluster, c.assess)
	if err != nil {
		return 0, err
	}
	if seen.suspected {
		next = outagePoll
	}
	condition := metav1.Condition{
		Type: v1alpha1.RemediationSuspendedCondition, Status: metav1.ConditionFalse, Reason: v1alpha1.ReasonOutageOver,
	}
	if seen.isOn() {
		condition.Status, condition.Reason, condition.Message = metav1.ConditionTrue, v1alpha1.ReasonTooManySilentNodes, seen.message()
	} else if meta.FindStatusCondition(c.check.Status.Conditions, condition.Type) == nil {
		return next, nil
	}
	reported := c.check.DeepCopy()
	changed := meta.SetStatusCondition(&reported.Status.Conditions, condition)
	if !changed {
		return next, nil
	}
	err = j.Client.Status().Patch(ctx, reported, client.MergeFromWithOptions(c.check, client.MergeFromWithOptimisticLock{}))
	// Whatever has changed the check wakes us again.
	if client.IgnoreNotFound(err) != nil && !apierrors.IsConflict(err) {
		return 0, fmt.Errorf("changing the MachineHealthCheck's conditions: %w", err)
	}
	return next, nil
}
