package cli

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	ipamv1 "sigs.k8s.io/cluster-api/api/ipam/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// Resume takes back what Pause has done, and hands the copies from another management cluster to this one.
func (s Scope) Resume(ctx context.Context) error {
	known, err := s.listClusters(ctx)
	if err != nil {
		return err
	}
	kinds := allKinds()
	if s.Namespace == "" {
		kinds = append(kinds, &v1alpha1.KeepalivedGroupList{})
	}
	resumed, left := sets.New[string](), sets.New[string]()
	if err := s.settle(ctx, kinds, func(ctx context.Context, object reconcile.Object) (string, error) {
		name := nameOf(object)
		if why := whyLeft(object, known.of(object)); why == "" {
			return s.resume(ctx, object, resumed)
		} else if !left.Has(name) {
			left.Insert(name)
			s.note("%s stays passive: %s.", name, why)
		}
		return "", nil
	}); err != nil {
		return fmt.Errorf("%w\nWhat is resumed so far stays so", err)
	}
	if len(resumed)+len(left) == 0 {
		s.note("Nothing waits to be resumed in %s.", s)
	}
	return nil
}

// whyLeft says why an object is not to be resumed.
func whyLeft(object client.Object, cluster *clusterv1.Cluster) string {
	switch {
	case reconcile.IsMoved(object):
		return "clusterctl has moved it away"
	case !reconcile.IsCopy(object):
	case reconcile.IsDiscarded(object, cluster):
		return "it is a copy that is being deleted, and resuming it would delete what it stands for; its Ready message gives the ways on"
	case cluster != nil && ptr.Deref(cluster.Spec.Paused, false) && !reconcile.IsPausedForMove(object):
		return "it is handed over when Cluster " + cluster.Name + " is unpaused"
	}
	return ""
}

func (s Scope) resume(ctx context.Context, object reconcile.Object, resumed sets.Set[string]) (awaited string, err error) {
	values, what := map[string]string{}, Resumed
	if reconcile.IsPausedForMove(object) {
		values[clusterv1.PausedAnnotation] = ""
	}
	if reconcile.IsCopy(object) {
		values[v1alpha1.ManagementClusterAnnotation], what = "", HandedOver
	}
	if len(values) > 0 {
		if err := s.annotate(ctx, object, values); err != nil {
			return "", err
		}
		resumed.Insert(nameOf(object))
		s.done(object, what)
	}
	if _, isClaim := object.(*ipamv1.IPAddressClaim); isClaim || !resumed.Has(nameOf(object)) {
		return "", nil
	}
	// A pause by hand, or by its Cluster, goes on.
	if reason := answerOf(object).Reason; reason == clusterv1.NotPausedReason || reason == clusterv1.PausedReason {
		return "", nil
	}
	return unanswered, nil
}
