// Package instanceha reconciles InstanceHAs: it has a region watched, and makes a HostEvacuation for each host that fails.
package instanceha

import (
	"context"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/credentials"
	"github.com/ironstack/ironstack/pkg/evacuations"
	"github.com/ironstack/ironstack/pkg/instanceha"
	"github.com/ironstack/ironstack/pkg/instanceha/deploy"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// ensure answers what the latest poll has shown. It makes no call to the cloud.
func (r *reconciler) ensure(ctx context.Context, pass *reconcile.Pass[*v1alpha1.InstanceHA]) reconcile.Outcome {
	s := newScope(pass)
	if outcome := r.placement.place(ctx, s); !outcome.IsDone() {
		return outcome
	}
	outcome := reconcile.Steps(ctx, s,
		r.configure,
		r.observe,
		r.answerSilence,
		r.vouch,
	)
	s.reportActing(outcome)
	return outcome.Then(s.reportHeartbeat())
}

// finalize keeps the InstanceHA at work until the hosts that it has touched are back.
func (r *reconciler) finalize(ctx context.Context, pass *reconcile.Pass[*v1alpha1.InstanceHA]) reconcile.Outcome {
	listed, err := evacuations.Of(ctx, r.Client, client.ObjectKeyFromObject(pass.Object))
	if err != nil {
		return reconcile.Failed(err)
	}
	var hosts []string
	for i := range listed {
		if record := evacuations.ReadRecord(&listed[i]); record.HasBegun() {
			hosts = append(hosts, string(listed[i].Spec.Host))
		}
	}
	switch {
	case hosts == nil:
		return r.placement.retire(ctx, newScope(pass))
	case reconcile.AnnotationIsTrue(pass.Object, v1alpha1.AbandonAnnotation):
		outcome := r.placement.retire(ctx, newScope(pass))
		if outcome.IsDone() {
			pass.Warningf("Abandoned", "Left as they are, perhaps off or forced down: %s", strings.Join(hosts, ", "))
		}
		return outcome
	}
	waiting := reconcile.Blocked(v1alpha1.ReasonInUse, "these hosts are not back yet: %s", strings.Join(hosts, ", ")).WithAbandonHint()
	return waiting.Then(r.ensure(ctx, pass))
}

const workers = 4

type reconciler struct {
	reconcile.Shared
	connector *credentials.Connector
	monitors  *instanceha.Monitors
	placement placement
}

// scope is what one pass knows of an InstanceHA.
type scope struct {
	*reconcile.Pass[*v1alpha1.InstanceHA]
	key     client.ObjectKey
	monitor *instanceha.Monitor
	view    *instanceha.View
	// standing is why no evacuation is started at all, and declined has the stale hosts that nothing is done for.
	standing instanceha.Objection
	declined []v1alpha1.HostNote
}

func newScope(pass *reconcile.Pass[*v1alpha1.InstanceHA]) *scope {
	return &scope{Pass: pass, key: client.ObjectKeyFromObject(pass.Object)}
}

// +kubebuilder:rbac:groups=ironstack.cluster.x-k8s.io,resources=instancehas,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=ironstack.cluster.x-k8s.io,resources=instancehas/status,verbs=patch
// +kubebuilder:rbac:groups=ironstack.cluster.x-k8s.io,resources=hostevacuations,verbs=create

// register adds what the manager and a dedicated pod have in common.
func (r *reconciler) register(ctx context.Context, manager ctrl.Manager, where placement, watches ...source.Source) error {
	r.placement = where
	loop := &reconcile.Loop[*v1alpha1.InstanceHA]{
		Shared:       r.Shared,
		Workers:      workers,
		LateWatches:  r.OnLabelled(v1alpha1.InstanceHALabel, true, deploy.Kinds()...),
		Ensure:       r.ensure,
		Finalize:     r.finalize,
		Suspend:      func(key client.ObjectKey) { r.stop(key) },
		Halt:         r.halt,
		NeedsManager: true,
		// A host can fail at any time, and clusterctl would leave its new HostEvacuation behind.
		BlocksMove: func(context.Context, *v1alpha1.InstanceHA) bool { return true },
		Forget:     func(key client.ObjectKey) { r.stop(key) },
	}
	return loop.Register(ctx, manager, append(watches, r.On(&v1alpha1.HostEvacuation{}, ownerOf))...)
}

func ownerOf(_ context.Context, changed client.Object) []ctrl.Request {
	evacuation, _ := changed.(*v1alpha1.HostEvacuation)
	return []ctrl.Request{{NamespacedName: evacuations.OwnerOf(evacuation)}}
}

// halt is done when neither this process nor a pod can fence a host any more.
func (r *reconciler) halt(ctx context.Context, pass *reconcile.Pass[*v1alpha1.InstanceHA]) reconcile.Outcome {
	if idle := r.stop(client.ObjectKeyFromObject(pass.Object)); !idle {
		return reconcile.Waiting(v1alpha1.ReasonStopping, "an evacuation is ending its step").RetryAfter(handOverPoll)
	}
	// The gauges stay away: a copy that stands by is no cause for an alert.
	pass.SetCondition(v1alpha1.ActingCondition, metav1.ConditionFalse, reconcile.Ready(pass.Object).Reason,
		"no host is protected from this management cluster")
	meta.RemoveStatusCondition(&pass.Object.Status.Conditions, v1alpha1.FenceableCondition)
	return r.placement.retire(ctx, newScope(pass))
}

// stop ends the work for an InstanceHA in this process, and reports whether the last pass of its evacuations has ended too.
func (r *reconciler) stop(key client.ObjectKey) (idle bool) {
	gauges.forget(key)
	return r.monitors.Stop(key)
}
