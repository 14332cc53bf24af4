package floatingippool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	ipamv1 "sigs.k8s.io/cluster-api/api/ipam/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// installRecheckInterval is the time between looks for Cluster API.
const installRecheckInterval = 10 * time.Second

// holding is a claim with its IPAddress, which alone says who has an address: a claim's status does not outlast a move.
// One of the two may be missing.
type holding struct {
	claim   *ipamv1.IPAddressClaim
	address *ipamv1.IPAddress
	// paused says that neither may be changed.
	paused bool
}

// isOver reports whether the address is given back. A claim that was deleted under its server is not over yet.
func (h holding) isOver() bool {
	switch {
	case h.paused:
		return false
	case h.claim == nil:
		return !h.address.DeletionTimestamp.IsZero()
	}
	return !h.claim.DeletionTimestamp.IsZero() && !controllerutil.ContainsFinalizer(h.claim, v1alpha1.InUseFinalizer)
}

// readClaims reads past the cache, which could make an address that has just been given out seem free.
func (r *reconciler) readClaims(ctx context.Context, s *scope) reconcile.Outcome {
	var claims ipamv1.IPAddressClaimList
	var addresses ipamv1.IPAddressList
	here, ours := client.InNamespace(s.pool.Namespace), referenceTo(s.pool.Name)
	err := errors.Join(r.APIReader.List(ctx, &claims, here), r.APIReader.List(ctx, &addresses, here))
	switch {
	case meta.IsNoMatchError(err) && !s.pool.DeletionTimestamp.IsZero():
		return reconcile.Done()
	case meta.IsNoMatchError(err):
		return reconcile.Blocked(v1alpha1.ReasonWaitingForCluster, "a pool needs Cluster API, which is not installed").
			RetryAfter(installRecheckInterval)
	case err != nil:
		return reconcile.Failedf("listing the claims: %w", err)
	}
	slices.SortFunc(claims.Items, func(a, b ipamv1.IPAddressClaim) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
	})
	byName := map[string]*ipamv1.IPAddress{}
	for i, address := range addresses.Items {
		byName[address.Name] = &addresses.Items[i]
	}
	for i, claim := range claims.Items {
		if claim.Spec.PoolRef != ours {
			continue
		}
		if err := r.sortClaim(ctx, s, &claims.Items[i], byName[claim.Name]); err != nil {
			return reconcile.Failed(err)
		}
		delete(byName, claim.Name)
	}
	for i, address := range addresses.Items {
		if address.Spec.PoolRef == ours && byName[address.Name] != nil {
			s.holdings = append(s.holdings, holding{address: &addresses.Items[i], paused: reconcile.IsPassive(&address)})
		}
	}
	return reconcile.Check(s.StartLateWatches())
}

// sortClaim files a claim as holding or waiting. Its namesake is the IPAddress of its name, if there is one.
func (r *reconciler) sortClaim(ctx context.Context, s *scope, claim *ipamv1.IPAddressClaim, namesake *ipamv1.IPAddress) error {
	member := &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Namespace: claim.Namespace, Labels: clusterLabel(claim)}}
	cluster, err := r.ClusterOf(ctx, member)
	if err != nil {
		return fmt.Errorf("reading the Cluster of IPAddressClaim %s: %w", claim.Name, err)
	}
	h := holding{claim: claim, paused: reconcile.IsPassive(claim) || cluster != nil && ptr.Deref(cluster.Spec.Paused, false)}
	if namesake != nil && namesake.Spec.PoolRef == claim.Spec.PoolRef {
		h.address, h.paused = namesake, h.paused || reconcile.IsPassive(namesake)
	}
	switch {
	case h.address != nil || claim.Status.AddressRef.Name != "":
		s.holdings = append(s.holdings, h)
	case !claim.DeletionTimestamp.IsZero() || h.paused:
		if controllerutil.ContainsFinalizer(claim, v1alpha1.Finalizer) {
			s.holdings = append(s.holdings, h)
		}
	case namesake != nil:
		return r.setClaimCondition(ctx, claim, ipamv1.IPAddressClaimReadyAllocationFailedReason,
			"another pool has an IPAddress of this name")
	default:
		s.waiting = append(s.waiting, claim)
	}
	return nil
}

func clusterLabel(claim *ipamv1.IPAddressClaim) map[string]string {
	if name := cmp.Or(claim.Spec.ClusterName, reconcile.ClusterName(claim)); name != "" {
		return map[string]string{clusterv1.ClusterNameLabel: name}
	}
	return nil
}
