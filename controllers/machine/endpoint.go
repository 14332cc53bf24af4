package machine

import (
	"context"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util"
	"sigs.k8s.io/cluster-api/util/annotations"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/servers"
)

const (
	// leaveTimeout bounds a machine's wait to be taken out of an endpoint that has other members, or no successor.
	leaveTimeout = 2 * time.Minute
	// successorPoll is how soon a machine notices that the successor which it waits for has been deleted.
	successorPoll = 10 * time.Second
)

// managedEndpoint returns the spec of the endpoint, if the machine is of the control plane and our cluster controller keeps that.
func (s *scope) managedEndpoint() *v1alpha1.APIServerSpec {
	if s.owner == nil || !util.IsControlPlaneMachine(s.owner) || s.infrastructure == nil ||
		annotations.IsExternallyManaged(s.infrastructure) {
		return nil
	}
	return s.infrastructure.Spec.APIServer
}

// awaitMembership holds back a machine that the load balancer lacks, so that a rollout does not go on to delete the old one.
// A pending member goes ahead: it is added once it has a Node, and Cluster API finds that by the provider ID.
func (s *scope) awaitMembership() reconcile.Outcome {
	spec := s.managedEndpoint()
	if spec == nil || !spec.ManagedLoadBalancer.IsEnabled() {
		return reconcile.Done()
	}
	status := s.infrastructure.Status.APIServer
	if status != nil && slices.Contains(slices.Concat(status.Members, status.PendingMembers), s.machine.Name) {
		return reconcile.Done()
	}
	return s.awaitCluster(v1alpha1.ReadyCondition, "has not added this machine to its load balancer yet")
}

// awaitCluster repeats what the IronstackCluster says of its problem, if it has any.
func (s *scope) awaitCluster(condition, lack string) reconcile.Outcome {
	outcome := reconcile.Waiting(v1alpha1.ReasonWaitingForCluster, "IronstackCluster %s %s", s.infrastructure.Name, lack)
	for _, each := range s.infrastructure.Status.Conditions {
		if each.Type == condition && each.Message != "" {
			return outcome.Explained(": " + each.Message)
		}
	}
	return outcome
}

// handOver is how far the endpoint is from doing without a machine.
type handOver struct {
	// awaited is a Machine of the control plane that stays. It is empty if the endpoint no longer needs the machine, or can have no other.
	awaited string
	// succeeded says that the endpoint leads to one that stays.
	succeeded bool
}

// isExpendable reports whether nothing is gained by keeping the machine for its endpoint's sake.
func (s *scope) isExpendable() bool {
	if s.managedEndpoint() == nil || s.server == nil || s.machine.Spec.ProviderID == "" {
		return true
	}
	ready := servers.Health(s.server)
	return !s.infrastructure.DeletionTimestamp.IsZero() || !s.cluster.DeletionTimestamp.IsZero() ||
		!s.server.GetDeletionTimestamp().IsZero() ||
		ready != nil && ready.Status == metav1.ConditionFalse || reconcile.AnnotationIsTrue(s.machine, v1alpha1.AbandonAnnotation)
}

func (r *reconciler) observeHandOver(ctx context.Context, s *scope) (state handOver, _ error) {
	if s.isExpendable() {
		return state, nil
	}
	var members []string
	if status := s.infrastructure.Status.APIServer; status != nil {
		members = status.Members
	} else if s.managedEndpoint().ManagedLoadBalancer.IsEnabled() {
		// A status that is lost proves nothing.
		members = []string{s.machine.Name}
	}
	if !slices.Contains(members, s.machine.Name) {
		return state, nil
	}
	var peers clusterv1.MachineList
	if err := r.Client.List(ctx, &peers, client.InNamespace(s.machine.Namespace),
		client.MatchingLabels{clusterv1.ClusterNameLabel: s.cluster.Name},
		client.HasLabels{clusterv1.MachineControlPlaneLabel}); err != nil {
		return state, fmt.Errorf("listing the control plane: %w", err)
	}
	for _, peer := range peers.Items {
		if peer.Name != s.owner.Name && peer.DeletionTimestamp.IsZero() {
			state.awaited = max(state.awaited, peer.Name)
			state.succeeded = state.succeeded || slices.Contains(members, peer.Spec.InfrastructureRef.Name)
		}
	}
	return state, nil
}

// awaitHandOver keeps a running server for as long as the endpoint leads to it. It gives up on an endpoint that does not let go,
// unless that would leave none but a successor that is not there yet.
func (r *reconciler) awaitHandOver(ctx context.Context, s *scope) reconcile.Outcome {
	state, err := r.observeHandOver(ctx, s)
	switch left := s.Until(s.machine.DeletionTimestamp.Add(leaveTimeout)); {
	case err != nil:
		return reconcile.Failed(err)
	case state.awaited != "" && !state.succeeded:
		return reconcile.Waiting(v1alpha1.ReasonDeleting,
			"the endpoint leads to this machine alone, which stays until Machine %s takes over or is deleted",
			state.awaited).RetryAfter(successorPoll)
	case state.succeeded && left > 0:
		return reconcile.Waiting(v1alpha1.ReasonDeleting, "waiting until the load balancer has let go of this machine").RetryAfter(left)
	}
	return reconcile.Done()
}
