package machine

import (
	"context"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// successorTimeout bounds the hook of a machine that the endpoint leads to alone. It is long, because the API is down once
// the hook gives up.
const successorTimeout = time.Hour

// reconcileHook holds a control-plane Machine's deletion until the endpoint no longer leads to it.
// The IronstackMachine's finalizer comes too late for that: KubeadmControlPlane removes the etcd member first, and the API server then
// accepts connections that it never answers. The hook is a pre-drain one, which comes before that with every version of Kubernetes, and
// which Cluster API itself skips for a Machine without a Node, for the last one, and when the Cluster or its control plane is deleted.
func (r *reconciler) reconcileHook(ctx context.Context, s *scope) reconcile.Outcome {
	if s.owner == nil {
		return reconcile.Done()
	}
	value, hooked := s.owner.Annotations[v1alpha1.EndpointHookAnnotation]
	switch deleting := !s.owner.DeletionTimestamp.IsZero(); {
	case !s.endpointHasMembers():
		return r.removeHook(ctx, s)
	case !deleting && !hooked && s.machine.Spec.ProviderID != "":
		return r.setHook(ctx, s, v1alpha1.ManagedBy)
	case !deleting || !hooked:
		return reconcile.Done()
	}
	state, err := r.observeHandOver(ctx, s)
	if err != nil {
		return reconcile.Failed(err)
	}
	if state.awaited == "" || reconcile.HasUnreachableNode(s.owner) ||
		reconcile.AnnotationIsTrue(s.infrastructure, v1alpha1.AbandonAnnotation) {
		return r.removeHook(ctx, s)
	}
	// From when there is a successor, the hook's value is the time at which it gives up. So that outlasts a restart and a move.
	deadline, err := time.Parse(time.RFC3339, value)
	switch {
	case err != nil && state.succeeded:
		return r.setHook(ctx, s, s.Now().Add(leaveTimeout).UTC().Format(time.RFC3339)).RetryAfter(successorPoll)
	case err != nil || !state.succeeded:
		deadline = s.owner.DeletionTimestamp.Add(successorTimeout)
	}
	if left := s.Until(deadline); left > 0 {
		return reconcile.Done().RetryAfter(min(left, successorPoll))
	}
	s.Warningf("HookTimedOut", "The endpoint still leads to this machine; the deletion of Machine %s goes on", s.owner.Name)
	return r.removeHook(ctx, s)
}

// endpointHasMembers reports whether our cluster controller chooses the machines that the endpoint leads to.
func (s *scope) endpointHasMembers() bool {
	spec := s.managedEndpoint()
	return spec != nil && (spec.ManagedLoadBalancer.IsEnabled() || spec.Keepalived == nil && spec.FixedIP == "")
}

func (r *reconciler) removeHook(ctx context.Context, s *scope) reconcile.Outcome {
	if s.owner == nil {
		return reconcile.Done()
	}
	return r.setHook(ctx, s, "")
}

// setHook removes the hook if the value is empty.
func (r *reconciler) setHook(ctx context.Context, s *scope, value string) reconcile.Outcome {
	if err := reconcile.Edit(ctx, r.Client, s.owner, func() {
		reconcile.Annotate(s.owner, map[string]string{v1alpha1.EndpointHookAnnotation: value})
	}); client.IgnoreNotFound(err) != nil {
		return reconcile.Failed(err)
	}
	return reconcile.Done()
}
