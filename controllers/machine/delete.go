package machine

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/servers"
)

// releaseServer deletes a server that the machine made, unless the deletion orphans it, and frees one that it bound.
func (r *reconciler) releaseServer(ctx context.Context, s *scope) reconcile.Outcome {
	var err error
	// The cache may not show a server that was made or bound a moment ago.
	s.server, err = servers.OfIronstackMachine(ctx, r.APIReader, s.machine)
	if err != nil {
		return reconcile.Failed(err)
	}
	switch {
	case s.server == nil:
		return reconcile.Done()
	case r.hasCreated(s) && reconcile.IsOrphaned(s.server, s.machine):
		outcome := r.freeServer(ctx, s)
		if outcome.IsDone() {
			s.Eventf("Orphaned", "Server %s stays, with its instance or host, until it is deleted itself", s.server.GetName())
		}
		return outcome
	case r.hasCreated(s):
		return r.deleteServer(ctx, s)
	case s.machine.Spec.ServerRef != nil && s.server.GetAnnotations()[v1alpha1.MachineAnnotation] == s.machine.Name:
		return r.freeServer(ctx, s)
	}
	return reconcile.Done()
}

// freeServer leaves the name of the server's creator, so that a new machine of that name takes an orphan back.
func (r *reconciler) freeServer(ctx context.Context, s *scope) reconcile.Outcome {
	return r.patchServer(ctx, s, func() {
		reconcile.Disown(s.server, s.machine)
		delete(s.server.GetAnnotations(), v1alpha1.MachineAnnotation)
		// Its deletion is now a person's choice again.
		delete(s.server.GetAnnotations(), v1alpha1.RepairedAnnotation)
		delete(s.server.GetLabels(), clusterv1.ClusterNameLabel)
	})
}

func (r *reconciler) deleteServer(ctx context.Context, s *scope) reconcile.Outcome {
	if outcome := reconcile.Steps(ctx, s, r.awaitHandOver, awaitServiceListing); !outcome.IsDone() {
		return outcome
	}
	if outcome := r.patchServer(ctx, s, func() {
		// New credentials on the cluster may be what a stuck deletion needs.
		followCredentials(s.server, s.machine, s.infrastructure)
		if s.isReplacedByRepair() {
			s.server.GetAnnotations()[v1alpha1.RepairedAnnotation] = "true"
		}
		r.ownerOf(s).PassOnAbandon(s.server)
	}); !outcome.IsDone() {
		return outcome
	}
	if s.server.GetDeletionTimestamp() != nil && reconcile.AnnotationIsTrue(s.server, v1alpha1.OutlastMachineAnnotation) {
		s.Warningf("Left", "Server %s may still run; its deletion goes on when it can", s.server.GetName())
		return reconcile.Done()
	}
	return r.ownerOf(s).Delete(ctx, s.server)
}

// isReplacedByRepair also knows the repairs that did not mark the server: those of a health check with no remediation template,
// and a hand-back that the Machine's owner took up just as it was taken back.
func (s *scope) isReplacedByRepair() bool {
	return servers.IsOnBareMetal(s.machine) && s.owner != nil &&
		meta.IsStatusConditionFalse(s.owner.Status.Conditions, clusterv1.MachineOwnerRemediatedCondition)
}

// serviceListingTimeout bounds the wait for a workload cluster that does not answer.
const serviceListingTimeout = 30 * time.Second

// awaitServiceListing keeps the API server of a cluster that is being deleted until the cluster's controller has read the Services.
// Only they say which floating IPs must stay.
func awaitServiceListing(_ context.Context, s *scope) reconcile.Outcome {
	if s.infrastructure == nil || s.cluster.DeletionTimestamp.IsZero() || !s.infrastructure.Spec.DeletesServiceLoadBalancers() ||
		s.owner == nil || !util.IsControlPlaneMachine(s.owner) || !s.owner.Status.NodeRef.IsDefined() {
		return reconcile.Done()
	}
	left := serviceListingTimeout - s.Since(s.machine.DeletionTimestamp.Time)
	if left <= 0 || s.infrastructure.Annotations[v1alpha1.KeptFloatingIPsAnnotation] != "" {
		return reconcile.Done()
	}
	return reconcile.Waiting(v1alpha1.ReasonDeleting,
		"waiting until IronstackCluster %s has read the workload cluster's Services", s.infrastructure.Name).RetryAfter(left)
}
