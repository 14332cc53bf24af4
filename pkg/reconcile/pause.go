package reconcile

import (
	"context"
	"errors"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// moveFinalizerTimeout is the time that clusterctl gets to remove the finalizers itself. It has to retry if the object is gone sooner.
const moveFinalizerTimeout = 5 * time.Second

// updateMoveAnnotations notes on an object where it is managed and whether it can be moved, and reports whether that changed it.
// A kind with nothing to finalize has nothing outside, or reaches it through another.
func (l *Loop[T]) updateMoveAnnotations(ctx context.Context, pass *Pass[T], c moveGuard) (changed bool) {
	object := pass.Object
	if l.Finalize == nil || l.NoExternalState || l.ManagementClusterID == "" || IsMoved(object) {
		return false
	}
	// Each save of the record says whether the work is still under way, so that needs no write of its own.
	pass.beforeSave = func() bool {
		return setBlock(object, c.blocksMove(object, l.BlocksMove != nil && l.BlocksMove(ctx, object)))
	}
	taken := c.take(object)
	return pass.beforeSave() || taken
}

// removeMoveAnnotations takes our notes off an object that has been handed to something else, which would never remove them.
func (l *Loop[T]) removeMoveAnnotations(ctx context.Context, object T) error {
	if object.GetAnnotations()[v1alpha1.ManagementClusterAnnotation] == "" || l.Ignores == nil || !l.Ignores(object) {
		return nil
	}
	return client.IgnoreNotFound(Edit(ctx, l.Client, object, func() {
		setBlock(object, false)
		Annotate(object, map[string]string{v1alpha1.ManagementClusterAnnotation: "", v1alpha1.AwaitsUnpauseAnnotation: ""})
	}))
}

// reconcilePaused is the pass of an object that this management cluster does not act on.
func (l *Loop[T]) reconcilePaused(ctx context.Context, pass *Pass[T], why pauseReason, changed bool) (outcome Outcome, err error) {
	object := pass.Object
	if l.ManagementClusterID == "" && (why.halts || IsMoved(object)) {
		// The manager reports, and is about to end this pod.
		return Outcome{}, nil
	}
	if deleted := object.GetDeletionTimestamp(); deleted != nil && IsMoved(object) {
		if left := moveFinalizerTimeout - l.Since(deleted.Time); left > 0 {
			return Done().RetryAfter(min(left, moveFinalizerTimeout)), nil
		}
		return Outcome{}, removeFinalizer(ctx, pass)
	} else if deleted != nil && IsCopy(object) && AnnotationIsTrue(object, v1alpha1.AbandonAnnotation) {
		pass.Warningf("Abandoned",
			"Only this copy is deleted: all that it stands for is left to the other management cluster. "+
				"Remove the finalizers of its IPAddressClaims yourself")
		return Outcome{}, removeFinalizer(ctx, pass)
	}
	if changed {
		if err := pass.Save(ctx); err != nil {
			return Outcome{}, client.IgnoreNotFound(err)
		}
	}

	if IsCopy(object) {
		pass.report(Waiting(why.reason, "%s", why.message).AsUnknown())
	} else if why.halts && l.Halt != nil || l.NeedsManager {
		pass.report(Waiting(why.reason, "%s", why.message))
	}
	if why.halts && l.Halt != nil {
		outcome = l.Halt(ctx, pass)
		if !outcome.IsDone() {
			why.reason, why.message = v1alpha1.ReasonStopping, outcome.message
		}
	}
	pass.SetCondition(clusterv1.PausedCondition, metav1.ConditionTrue, why.reason, why.message)
	return outcome, errors.Join(outcome.err, client.IgnoreNotFound(pass.SaveStatus(ctx)))
}

// clearPaused drops what rest has said of readiness, which a quiet outcome would leave standing.
func clearPaused[T Object](pass *Pass[T]) {
	pausedReasons := []string{
		v1alpha1.ReasonManagedElsewhere, v1alpha1.ReasonPausedForMove, clusterv1.PausedReason, v1alpha1.ReasonUndecodable,
	}
	if ready := Ready(pass.Object); ready != nil && slices.Contains(pausedReasons, ready.Reason) {
		if ready.Reason == v1alpha1.ReasonManagedElsewhere {
			pass.Eventf("TakenOver", "This management cluster acts on it from now on")
		}
		pass.report(Waiting(v1alpha1.ReasonConnecting, "it has just been resumed").AsUnknown())
	}
}

// removeFinalizer removes the finalizer.
func removeFinalizer[T Object](ctx context.Context, pass *Pass[T]) error {
	controllerutil.RemoveFinalizer(pass.Object, v1alpha1.Finalizer)
	return client.IgnoreNotFound(pass.Save(ctx))
}
