package cluster

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/ironstack/ironstack/pkg/reconcile"
)

// connectTimeout covers the time after a move, when Cluster API's probe counts as failed because it has not run yet.
const connectTimeout = 30 * time.Second

// probeFailedSince is zero unless Cluster API says that it cannot reach a Cluster.
func probeFailedSince(object client.Object) time.Time {
	cluster, _ := object.(*clusterv1.Cluster)
	probe := meta.FindStatusCondition(cluster.Status.Conditions, clusterv1.ClusterRemoteConnectionProbeCondition)
	if probe == nil || probe.Status != metav1.ConditionFalse {
		return time.Time{}
	}
	return probe.LastTransitionTime.Time
}

// checkConnection finds out whether a load balancer's cluster is disconnected.
func checkConnection(_ context.Context, s *scope) reconcile.Outcome {
	since := probeFailedSince(s.owner)
	if since.IsZero() || endpointKindOf(&s.cluster.Spec) != byLoadBalancer {
		return reconcile.Done()
	}
	if left := s.Until(since.Add(connectTimeout)); left > 0 {
		return reconcile.Done().RetryAfter(left)
	}
	s.disconnected = true
	return reconcile.Done()
}

// connectionNews passes the updates of a Cluster that Cluster API has lost, or has reached again.
func connectionNews() predicate.Predicate {
	return reconcile.Changed(func(old, updated client.Object) bool {
		return !probeFailedSince(old).Equal(probeFailedSince(updated))
	})
}
