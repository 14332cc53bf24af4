// Package remediation reconciles InstanceHARemediations. It asks things of a server through annotations, and of a
// HostEvacuation only that its power-on wait for a taint's lift. Nothing that a tenant can read of it names a compute
// host or another tenant's instance.
package remediation

import (
	"context"
	"errors"
	"time"

	"k8s.io/utils/keymutex"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// ensure takes the step of the ladder that the Machine is on.
func (r *reconciler) ensure(ctx context.Context, pass *reconcile.Pass[*v1alpha1.InstanceHARemediation]) reconcile.Outcome {
	s := newScope(pass)
	carriedOut := reconcile.Steps(ctx, s,
		r.findCachedMachine,
		r.decide,
		r.confirmGiveUp,
		r.takeTurn,
		r.saveGiveUp,
		r.takeBack,
		r.liftTaint,
		r.askServer,
		r.handBack,
		r.saveRecord,
		r.taint,
		r.endRequest,
	)
	return carriedOut.Then(s.plan.outcome)
}

// finalize carries out the empty plan, which takes back all that was asked.
func (r *reconciler) finalize(ctx context.Context, pass *reconcile.Pass[*v1alpha1.InstanceHARemediation]) reconcile.Outcome {
	return reconcile.Steps(ctx, newScope(pass),
		// The cache may not show yet what the last pass has asked for, and no later one would take it back.
		r.findLiveMachine,
		r.takeBack,
		r.liftTaint,
		r.askServer,
	).WithAbandonHint()
}

// workers leaves room for the others while several workload clusters hang.
const workers = 32

type reconciler struct {
	reconcile.Shared
	workloads *workloads
	// started is when this process began to act. An InstanceHA's status may be from before.
	started time.Time
	// turns holds a namespace's lock from the look for a free turn until it is saved.
	turns keymutex.KeyMutex
}

// scope is what one pass knows of a request.
type scope struct {
	*reconcile.Pass[*v1alpha1.InstanceHARemediation]
	record  remediationRecord
	target  target
	cluster *clusterv1.Cluster
	plan    plan
	// fence is what the plan's taint rests on, unless that is a power-off of the server alone.
	fence fence
}

func newScope(pass *reconcile.Pass[*v1alpha1.InstanceHARemediation]) *scope {
	request := pass.Object
	known := store.Read(request)
	request.Status.Record = v1alpha1.RemediationRecord(known)
	return &scope{Pass: pass, record: known}
}

// +kubebuilder:rbac:groups=ironstack.cluster.x-k8s.io,resources=instanceharemediations,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=ironstack.cluster.x-k8s.io,resources=instanceharemediations/status,verbs=patch
// +kubebuilder:rbac:groups=ironstack.cluster.x-k8s.io,resources=instancehas;hostevacuations,verbs=get;list;watch
// +kubebuilder:rbac:groups=cluster.x-k8s.io,resources=machinehealthchecks,verbs=list;watch
// +kubebuilder:rbac:groups=cluster.x-k8s.io,resources=machines/status;machinehealthchecks/status,verbs=patch

// Setup adds the controllers to a manager. It needs Cluster API's kinds.
func Setup(ctx context.Context, manager ctrl.Manager, shared reconcile.Shared) error {
	r := &reconciler{Shared: shared, started: shared.Now(), turns: keymutex.NewHashed(1024)}
	r.workloads = newWorkloads(shared.Clock, r.openWorkload)
	loop := &reconcile.Loop[*v1alpha1.InstanceHARemediation]{
		Shared:   shared,
		Workers:  workers,
		Prepare:  store.Prepare,
		Ensure:   r.ensure,
		Finalize: r.finalize,
		Forget:   r.workloads.forget,
	}
	requests := &v1alpha1.InstanceHARemediationList{}
	watches := append(r.watches(requests, &clusterv1.MachineHealthCheck{}), r.OnNamespaceLabels(r.All(requests)))
	return errors.Join(loop.Register(ctx, manager, watches...), r.setupJoins(manager), r.setupPowerOns(manager))
}

// watches wake the objects of a kind when anything that bears on a Machine's health changes, or a neighbour of a further kind.
// They wake broadly, because requests and checks are few.
func (r *reconciler) watches(kind client.ObjectList, further ...client.Object) []source.Source {
	watches := []source.Source{
		r.On(&v1alpha1.InstanceHA{}, r.All(kind)),
		r.On(&v1alpha1.HostEvacuation{}, r.All(kind)),
		r.On(&clusterv1.Cluster{}, r.Neighbours(kind), clusterNews()),
	}
	for _, neighbour := range append(further, &clusterv1.Machine{}, &v1alpha1.OpenStackServer{}, &v1alpha1.BareMetalServer{}) {
		watches = append(watches, r.On(neighbour, r.Neighbours(kind)))
	}
	return watches
}
