package remediation

import (
	"context"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/evacuations"
	"github.com/ironstack/ironstack/pkg/instanceha"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// instanceHA is an InstanceHA that admits a namespace, with its evacuations. All are the cache's own, and must not be changed.
type instanceHA struct {
	*v1alpha1.InstanceHA
	evacuations []*v1alpha1.HostEvacuation
}

func (r *reconciler) instanceHAsOf(ctx context.Context, name string) (instanceHAs []instanceHA, err error) {
	var all v1alpha1.InstanceHAList
	if err := r.Client.List(ctx, &all, client.UnsafeDisableDeepCopy); err != nil || len(all.Items) == 0 {
		return nil, err
	}
	namespace := reconcile.NamespaceMetadata()
	if err := r.Client.Get(ctx, client.ObjectKey{Name: name}, namespace); err != nil {
		return nil, fmt.Errorf("reading the namespace: %w", err)
	}
	for i := range all.Items {
		found := instanceHA{InstanceHA: &all.Items[i]}
		if !found.Admits(namespace) {
			continue
		}
		evacuations, err := evacuations.Of(ctx, r.Client, client.ObjectKeyFromObject(found))
		if err != nil {
			return nil, err
		}
		for j := range evacuations {
			found.evacuations = append(found.evacuations, &evacuations[j])
		}
		instanceHAs = append(instanceHAs, found)
	}
	return instanceHAs, nil
}

// covers is true where either region is unknown. The hashes and IDs that are compared cannot match in another cloud.
func (g instanceHA) covers(place v1alpha1.Placement) bool {
	ready := reconcile.Ready(g)
	return (ready == nil || ready.Reason != v1alpha1.ReasonDuplicateInstanceHA) &&
		(g.Status.Region == "" || place.Region == "" || g.Status.Region == place.Region)
}

func (g instanceHA) sees(now time.Time) bool {
	ready := reconcile.Ready(g)
	return ready != nil && ready.Status == metav1.ConditionTrue && ready.ObservedGeneration == g.Generation &&
		instanceha.NotRunning(g.InstanceHA, now) == nil && !meta.IsStatusConditionTrue(g.Status.Conditions, clusterv1.PausedCondition)
}

// whyFailed quotes only a reason, because a message may name hosts.
func (g instanceHA) whyFailed(place v1alpha1.Placement) string {
	for _, each := range g.evacuations {
		// A host that was installed anew has only the name of the one that failed.
		ready := reconcile.Ready(each)
		isSameHost := ready == nil || ready.Reason != v1alpha1.ReasonHostNotFound
		if isSameHost && !each.Status.Phase.IsOver() && place.IsOn(string(each.Spec.Host)) {
			return "its host has failed, and is being evacuated"
		}
	}
	for _, silent := range g.Status.SilentHosts {
		switch {
		case !place.IsOn(silent.Host):
		case silent.Reason == v1alpha1.ReasonLate || silent.Reason == v1alpha1.ReasonEvacuating:
			return "its host has fallen silent"
		default:
			return "its host has fallen silent, and its InstanceHA does not evacuate it (" + silent.Reason + ")"
		}
	}
	return ""
}

func (g instanceHA) suspectsSharedFault(place v1alpha1.Placement) bool {
	shared := []string{v1alpha1.ReasonTooManyFailures, v1alpha1.ReasonSchedulersDown, v1alpha1.ReasonConductorsDown}
	return slices.ContainsFunc(g.Status.SilentHosts, func(silent v1alpha1.HostNote) bool {
		return slices.Contains(shared, silent.Reason) && place.IsOn(silent.Host)
	})
}
