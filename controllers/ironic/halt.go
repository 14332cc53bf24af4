package ironic

import (
	"context"
	"errors"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/kinds"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// halt frees the provisioning address and the BMCs for the pods of another management cluster.
// It lets a Job end by itself, because MariaDB cannot take back half a change of schema.
func (r *reconciler) halt(ctx context.Context, pass *reconcile.Pass[*v1alpha1.Ironic]) reconcile.Outcome {
	if pass.Object.Spec.External != nil {
		return reconcile.Done()
	}
	s := &scope{Pass: pass, key: client.ObjectKeyFromObject(pass.Object), applier: r.ApplierOf(pass.Memory, v1alpha1.IronicLabel)}
	s.Object.Status.Drivers = nil
	s.SetCondition(v1alpha1.AvailableCondition, metav1.ConditionFalse, reconcile.Ready(s.Object).Reason,
		"its pods do not run in this management cluster")
	return reconcile.Steps(ctx, s, r.deleteWorkloads, r.findPods, r.awaitNoPods)
}

// deleteWorkloads reads past the cache, which may not show one that the last pass has made.
func (r *reconciler) deleteWorkloads(ctx context.Context, s *scope) reconcile.Outcome {
	ours := append(s.owned(), client.MatchingLabels{v1alpha1.ManagedByLabel: v1alpha1.ManagedBy})
	for _, kind := range []client.ObjectList{&appsv1.DeploymentList{}, &appsv1.StatefulSetList{}} {
		found, err := kinds.List(ctx, r.APIReader, kind, ours...)
		for _, each := range found {
			err = errors.Join(err, s.applier.Delete(ctx, each))
		}
		if err != nil {
			return reconcile.Failedf("stopping the pods: %w", err)
		}
	}
	return reconcile.Done()
}

// awaitNoPods waits for a pod on a silent node too: it may still hold the address, and reach the BMCs.
func (r *reconciler) awaitNoPods(_ context.Context, s *scope) reconcile.Outcome {
	at := slices.IndexFunc(s.pods, func(pod corev1.Pod) bool {
		return pod.Status.Phase != corev1.PodSucceeded && pod.Status.Phase != corev1.PodFailed
	})
	if at < 0 {
		return reconcile.Done()
	}
	pod := &s.pods[at]
	if job := pod.Labels[batchv1.JobNameLabel]; job != "" {
		return reconcile.Waiting(v1alpha1.ReasonStopping, "Job %s has not ended; delete it unless it is migrating the database", job)
	}
	return reconcile.Waiting(v1alpha1.ReasonStopping, "pod %s has not ended; if its node is dead, delete the Node", pod.Name)
}
