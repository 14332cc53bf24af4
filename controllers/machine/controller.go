// Package machine reconciles IronstackMachines: it gives each a server, and mirrors that server's status.
package machine

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/servers"
)

func (r *reconciler) ensure(ctx context.Context, pass *reconcile.Pass[*v1alpha1.IronstackMachine]) reconcile.Outcome {
	s := &scope{Pass: pass, machine: pass.Object}
	outcome := r.findOwners(ctx, s)
	if outcome.IsDone() {
		outcome = reconcile.Steps(ctx, s,
			r.findServer,
			r.createServer,
			r.holdServer,
			r.mirrorStatus,
		)
		outcome = outcome.Then(r.reconcileHook(ctx, s).NonBlocking())
	}
	if s.machine.Spec.ProviderID != "" {
		s.machine.Status.Initialization.Provisioned = new(true)
	}
	return outcome
}

// finalize needs neither the Machine nor the Cluster.
func (r *reconciler) finalize(ctx context.Context, pass *reconcile.Pass[*v1alpha1.IronstackMachine]) reconcile.Outcome {
	return reconcile.Steps(ctx, &scope{Pass: pass, machine: pass.Object}, r.findOwners, r.removeHook, r.releaseServer)
}

const (
	kind        = "IronstackMachine"
	serverIndex = "server"
	workers     = 10
)

type reconciler struct {
	reconcile.Shared
}

// scope is what one pass knows of a machine. Any of its relatives may be missing.
type scope struct {
	*reconcile.Pass[*v1alpha1.IronstackMachine]
	machine        *v1alpha1.IronstackMachine
	owner          *clusterv1.Machine
	cluster        *clusterv1.Cluster
	infrastructure *v1alpha1.IronstackCluster
	server         v1alpha1.Server
}

// +kubebuilder:rbac:groups=ironstack.cluster.x-k8s.io,resources=ironstackmachines,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=ironstack.cluster.x-k8s.io,resources=ironstackmachines/status,verbs=patch
// +kubebuilder:rbac:groups=ironstack.cluster.x-k8s.io,resources=openstackservers;baremetalservers,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=cluster.x-k8s.io,resources=clusters;machines,verbs=get;list;watch
// +kubebuilder:rbac:groups=cluster.x-k8s.io,resources=machines,verbs=patch

// Setup adds the controller to a manager. It needs Cluster API's kinds.
func Setup(ctx context.Context, manager ctrl.Manager, shared reconcile.Shared) error {
	r, machines := &reconciler{shared}, &v1alpha1.IronstackMachineList{}
	loop := &reconcile.Loop[*v1alpha1.IronstackMachine]{
		Shared:  shared,
		Workers: workers,
		Indexes: map[string]func(*v1alpha1.IronstackMachine) []string{
			serverIndex: func(machine *v1alpha1.IronstackMachine) []string { return []string{servers.NameOf(machine)} },
		},
		Ensure:   r.ensure,
		Finalize: r.finalize,
	}
	return loop.Register(ctx, manager,
		r.On(&v1alpha1.OpenStackServer{}, r.Referrers(machines, serverIndex)),
		r.On(&v1alpha1.BareMetalServer{}, r.Referrers(machines, serverIndex)),
		r.On(&v1alpha1.IronstackCluster{}, r.Members(machines, reconcile.ClusterName)),
		r.On(&clusterv1.Machine{}, util.MachineToInfrastructureMapFunc(v1alpha1.GroupVersion.WithKind(kind)), reconcile.SpecChanged))
}

var ironstackCluster = schema.GroupKind{Group: v1alpha1.Group, Kind: "IronstackCluster"}

func (r *reconciler) findOwners(ctx context.Context, s *scope) reconcile.Outcome {
	var err error
	s.owner, err = util.GetOwnerMachine(ctx, r.Client, s.machine.ObjectMeta)
	if client.IgnoreNotFound(err) != nil {
		return reconcile.Failedf("reading the Machine: %w", err)
	}
	s.cluster, err = r.ClusterOf(ctx, s.machine)
	if err != nil {
		return reconcile.Failedf("reading the Cluster: %w", err)
	}
	if s.cluster == nil || s.cluster.Spec.InfrastructureRef.GroupKind() != ironstackCluster {
		return reconcile.Done()
	}
	s.infrastructure = &v1alpha1.IronstackCluster{}
	key := client.ObjectKey{Namespace: s.machine.Namespace, Name: s.cluster.Spec.InfrastructureRef.Name}
	if err := r.Client.Get(ctx, key, s.infrastructure); apierrors.IsNotFound(err) {
		s.infrastructure = nil
	} else if err != nil {
		return reconcile.Failedf("reading the IronstackCluster: %w", err)
	}
	return reconcile.Done()
}
