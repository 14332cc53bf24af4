package remediation

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/node"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// taintState says whether this process has seen the taint in place.
type taintState struct{ inPlace bool }

// taint notes the Node only once its API server has answered, so that one which is out of reach leaves nothing to lift.
// No failure here holds the ladder up.
func (r *reconciler) taint(ctx context.Context, s *scope) reconcile.Outcome {
	key, machine := client.ObjectKeyFromObject(s.Object), s.target.machine
	if !s.plan.taint || reconcile.State[taintState](s.Memory).inPlace {
		return reconcile.Done()
	}
	name, saved := machine.Status.NodeRef.Name, reconcile.Done()
	if s.record.TaintedNode != "" {
		// A taint that stands must be awaited, whether or not its cluster answers now. The visit reports a failure.
		_ = r.delayPowerOn(ctx, s)
	}
	retry, err := r.workloads.visit(ctx, key, machine.Spec.ClusterName, func(cluster *node.Cluster) error {
		if err := cluster.Reach(ctx, name); err != nil {
			return err
		}
		next := s.record
		next.TaintedNode = name
		saved = s.updateRecord(ctx, next)
		if !saved.IsDone() {
			return nil
		}
		if err := r.delayPowerOn(ctx, s); err != nil {
			return err
		}
		return cluster.Taint(ctx, name, machine.Spec.ProviderID)
	})
	switch {
	case errors.Is(err, errBusy):
		return reconcile.Done().RetryAfter(retry)
	case err != nil:
		s.plan.outcome = s.plan.outcome.Explained(fmt.Sprintf("; Node %s is not tainted: %v", name, err))
		return reconcile.Done().RetryAfter(retry)
	case saved.IsDone():
		reconcile.State[taintState](s.Memory).inPlace = true
		s.Eventf("Tainted", "Node %s is out of service, as its server is confirmed off", name)
	}
	return saved
}

// liftTaint comes before the end of a hold, which powers the server on.
func (r *reconciler) liftTaint(ctx context.Context, s *scope) reconcile.Outcome {
	key, name, p := client.ObjectKeyFromObject(s.Object), s.record.TaintedNode, s.target
	if name == "" || s.plan.taint {
		return reconcile.Done()
	}
	reconcile.State[taintState](s.Memory).inPlace = false
	clusterName := reconcile.ClusterName(s.Object)
	if p.machine != nil {
		clusterName = p.machine.Spec.ClusterName
	}
	retry, err := r.workloads.visit(ctx, key, clusterName, func(cluster *node.Cluster) error { return cluster.Lift(ctx, name) })
	switch {
	case err == nil:
		s.Eventf("TaintLifted", "Node %s is not out of service any more", name)
	case errors.Is(err, errBusy):
		return reconcile.Waiting(v1alpha1.ReasonNodeUnreachable, "%v", err).KeepCondition().RetryAfter(retry)
	case p.server == nil || reconcile.AnnotationIsTrue(s.Object, v1alpha1.AbandonAnnotation):
		s.Warningf("Abandoned", "Node %s, if it exists, may keep the taint %s: %v", name, corev1.TaintNodeOutOfService, err)
	case s.plan.hold:
		return reconcile.Done().RetryAfter(retry)
	default:
		return reconcile.Blocked(v1alpha1.ReasonNodeUnreachable,
			"the server stays off until the taint of Node %s is lifted: %v", name, err).RetryAfter(retry)
	}
	next := s.record
	next.TaintedNode = ""
	return s.updateRecord(ctx, next)
}
