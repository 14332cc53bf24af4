package remediation

import (
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/cluster-api/util/annotations"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrlreconcile "sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/evacuations"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// errNoDelay is all that a tenant is told, because an evacuation's name has that of its host.
var errNoDelay = errors.New("its host could be powered on before the taint is lifted")

// delayPowerOn comes before a taint that rests on a fence. It writes under the lock, so the evacuation either waits or has let go already.
func (r *reconciler) delayPowerOn(ctx context.Context, s *scope) error {
	if s.fence == (fence{}) {
		return nil
	}
	request := client.ObjectKeyFromObject(s.Object)
	err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
		evacuation := &v1alpha1.HostEvacuation{}
		if err := r.APIReader.Get(ctx, s.fence.evacuation, evacuation); err != nil {
			return err
		}
		known, taints := evacuations.ReadRecord(evacuation), evacuations.ReadTaints(evacuation)
		if holder, noted := taints[s.fence.instanceID]; !known.Phase().HoldsHostOff() || noted && holder != request {
			return errNoDelay
		}
		taints[s.fence.instanceID] = request
		return reconcile.Edit(ctx, r.Client, evacuation, func() { taints.WriteTo(evacuation) })
	})
	if err == nil {
		return nil
	}
	if !errors.Is(err, errNoDelay) && !apierrors.IsConflict(err) {
		ctrl.LoggerFrom(ctx).Error(err, "Could not note a taint on its HostEvacuation")
	}
	return errNoDelay
}

func (r *reconciler) setupPowerOns(manager ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(manager).
		Named("hostevacuation-taints").
		For(&v1alpha1.HostEvacuation{}).
		WatchesRawSource(r.On(&v1alpha1.InstanceHARemediation{}, r.All(&v1alpha1.HostEvacuationList{}))).
		Complete(ctrlreconcile.AsReconciler(r.Client, powerOnReleaser{r}))
}

// powerOnReleaser takes the taints that are lifted off an evacuation, also those whose request has gone.
type powerOnReleaser struct{ *reconciler }

// Reconcile implements controller-runtime's ObjectReconciler. It waits for the end of the moves, so that no tenant can keep the
// evacuation's saves in conflict.
func (p powerOnReleaser) Reconcile(ctx context.Context, evacuation *v1alpha1.HostEvacuation) (ctrl.Result, error) {
	known, taints := evacuations.ReadRecord(evacuation), evacuations.ReadTaints(evacuation)
	if len(taints) == 0 || known.Phase().HoldsHostOff() || annotations.HasPaused(evacuation) {
		return ctrl.Result{}, nil
	}
	for id, key := range taints {
		// The cache may not show the taint yet.
		request := &v1alpha1.InstanceHARemediation{}
		if err := p.APIReader.Get(ctx, key, request); client.IgnoreNotFound(err) != nil {
			return ctrl.Result{}, fmt.Errorf("reading remediation %s: %w", key, err)
		}
		if store.Read(request).TaintedNode == "" {
			delete(taints, id)
		}
	}
	err := reconcile.Edit(ctx, p.Client, evacuation, func() { taints.WriteTo(evacuation) })
	if apierrors.IsConflict(err) {
		// Whatever has changed the evacuation wakes us again.
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, client.IgnoreNotFound(err)
}
