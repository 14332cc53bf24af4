// Package hostevacuation reconciles HostEvacuations: it fences a host, moves its instances, and brings it back.
package hostevacuation

import (
	"context"
	"errors"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/evacuations"
	"github.com/ironstack/ironstack/pkg/instanceha"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// ensure takes an evacuation as far as it can go now.
func (r *reconciler) ensure(ctx context.Context, pass *reconcile.Pass[*v1alpha1.HostEvacuation]) reconcile.Outcome {
	s := r.newScope(pass)
	defer s.close()
	return reconcile.Steps(ctx, s,
		r.findOwner,
		r.joinMonitor,
		r.restoreInstanceStatus,
		r.readRetry,
		r.findHost,
		r.advance,
		r.conclude,
	)
}

// advance runs phases until one has to wait. A phase that is done has entered the next.
func (r *reconciler) advance(ctx context.Context, s *scope) (outcome reconcile.Outcome) {
	for outcome.IsDone() && !s.record.Phase().IsOver() {
		switch s.record.Phase() {
		case v1alpha1.EvacuationWaitingForDump:
			outcome = s.within(ctx, r.justify, r.awaitDump)
		case v1alpha1.EvacuationFencing:
			outcome = s.within(ctx, r.fenceHost, r.takeDown)
		case v1alpha1.EvacuationEvacuating:
			outcome = s.within(ctx, r.ensureHostDisabled, r.checkFence, r.delay, r.moveInstances)
		case v1alpha1.EvacuationFailed:
			outcome = s.within(ctx, r.ensureHostDisabled, r.awaitAdmin)
		case v1alpha1.EvacuationPoweringOn:
			outcome = s.within(ctx, r.ensureHostDisabled, r.powerOn)
		case v1alpha1.EvacuationRestoring:
			outcome = s.within(ctx, r.ensureHostDisabled, r.awaitHeartbeat, r.restore)
		default:
			outcome = s.within(ctx, r.justify, r.claimHost, r.consider)
		}
	}
	return outcome
}

// workers leaves room for the others while several BMCs hang.
const workers = 64

type reconciler struct {
	reconcile.Shared
	monitors *instanceha.Monitors
}

// +kubebuilder:rbac:groups=ironstack.cluster.x-k8s.io,resources=hostevacuations,verbs=get;list;watch;patch;delete
// +kubebuilder:rbac:groups=ironstack.cluster.x-k8s.io,resources=hostevacuations/status,verbs=patch

// Setup adds the controller to a manager.
func Setup(ctx context.Context, manager ctrl.Manager, shared reconcile.Shared, monitors *instanceha.Monitors) error {
	r := &reconciler{Shared: shared, monitors: monitors}
	loop := &reconcile.Loop[*v1alpha1.HostEvacuation]{
		Shared:  shared,
		Workers: workers,
		Indexes: map[string]func(*v1alpha1.HostEvacuation) []string{
			evacuations.OwnerIndex: func(each *v1alpha1.HostEvacuation) []string { return []string{evacuations.OwnerOf(each).Name} },
		},
		Ignores: func(evacuation *v1alpha1.HostEvacuation) bool { return r.isElsewhere(ctx, evacuation) },
		Prepare: r.identify,
		BackUp:  evacuations.Store.BackUp,
		Ensure:  r.ensure,
	}
	return loop.Register(ctx, manager,
		r.On(&v1alpha1.InstanceHA{}, r.Referrers(&v1alpha1.HostEvacuationList{}, evacuations.OwnerIndex), reconcile.SpecChanged))
}

// isElsewhere reports whether another process has an evacuation. Even a write of its status would make that one's saves fail.
func (r *reconciler) isElsewhere(ctx context.Context, evacuation *v1alpha1.HostEvacuation) bool {
	owner := &v1alpha1.InstanceHA{}
	if r.Client.Get(ctx, evacuations.OwnerOf(evacuation), owner, client.UnsafeDisableDeepCopy) != nil {
		// The manager says what is missing.
		return r.monitors.Dedicated != ""
	}
	return !r.monitors.Serves(owner)
}

// conclude says how an evacuation has ended, and prunes it after the retention time.
// A manual one stays: its manifest may be in a repository that would create it, and so fence the host, again.
func (r *reconciler) conclude(ctx context.Context, s *scope) (ending reconcile.Outcome) {
	reconcile.Forget[state](s.Memory)
	if s.record.Phase() == v1alpha1.EvacuationCancelled {
		ending = reconcile.Waiting(v1alpha1.ReasonCancelled, "%s", s.record.Cancellation)
	}
	if s.owner == nil || s.isManual() {
		return ending
	}
	left := s.spec.Retention.Value() - s.Since(s.record.Since())
	if left <= 0 {
		return r.delete(ctx, s).Then(ending)
	}
	// With an owner any sooner, a cascading deletion of the InstanceHA would end the evacuation with its host off.
	if len(s.Object.OwnerReferences) == 0 {
		if err := errors.Join(controllerutil.SetOwnerReference(s.owner, s.Object, r.Client.Scheme()), s.Save(ctx)); err != nil {
			return reconcile.Failed(err)
		}
	}
	return ending.RetryAfter(left)
}

func (r *reconciler) delete(ctx context.Context, s *scope) reconcile.Outcome {
	if err := r.Client.Delete(ctx, s.Object, client.Preconditions{UID: &s.Object.UID}); client.IgnoreNotFound(err) != nil {
		return reconcile.Failedf("deleting this object: %w", err)
	}
	return reconcile.Done()
}
