package baremetal

import (
	"context"
	"fmt"
	"net/netip"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"
	ipamv1 "sigs.k8s.io/cluster-api/api/ipam/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/ironic/configdrive"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// pools returns the pool of each network that has one, by its index. An adopted system has its addresses already.
func (s *scope) pools() []*v1alpha1.PoolReference {
	if s.server.Spec.NetworkData == nil || s.server.Spec.Adopt != nil {
		return nil
	}
	var pools []*v1alpha1.PoolReference
	for _, network := range s.server.Spec.NetworkData.Networks {
		pools = append(pools, network.FromPool)
	}
	return pools
}

// claimKey has a part of the mark, so a later server of this name never gets the address of a system that was retained.
func (s *scope) claimKey(index int) client.ObjectKey {
	suffix, name := fmt.Sprintf("-%.8s-%d", s.record.Mark, index), s.server.Name
	name = strings.TrimRight(name[:min(len(name), validation.DNS1123SubdomainMaxLength-len(suffix))], ".")
	return client.ObjectKey{Namespace: s.server.Namespace, Name: name + suffix}
}

// leaseAddresses claims an address from each pool. Once the system runs, a claim that is missing holds nothing up, and is not made again.
func (r *reconciler) leaseAddresses(ctx context.Context, s *scope) (outcome reconcile.Outcome) {
	leases := map[int]configdrive.Lease{}
	for index, pool := range s.pools() {
		if pool == nil {
			continue
		}
		lease, found := r.lease(ctx, s, s.claimKey(index), *pool)
		if outcome = outcome.Then(found); found.IsDone() {
			leases[index] = lease
		}
	}
	if outcome.IsDone() || len(s.server.Status.Addresses) == 0 {
		s.leases = leases
	}
	if s.record.Deployed && outcome.Reason() != v1alpha1.ReasonInternalError {
		return reconcile.Done()
	}
	return outcome
}

func (r *reconciler) lease(ctx context.Context, s *scope, key client.ObjectKey, pool v1alpha1.PoolReference) (configdrive.Lease, reconcile.Outcome) {
	claim := &ipamv1.IPAddressClaim{}
	err := r.Client.Get(ctx, key, claim)
	if meta.IsNoMatchError(err) {
		return configdrive.Lease{}, reconcile.Blocked(v1alpha1.ReasonWaitingForAddress, "fromPool needs Cluster API, which is not installed").RetryAfter(10 * recountPause)
	}
	if outcome := r.ipamWatches.Start(); !outcome.IsDone() {
		return configdrive.Lease{}, outcome
	}
	switch {
	case err == nil:
		err = r.editClaim(ctx, claim, s.own)
	case !apierrors.IsNotFound(err):
	case s.record.Deployed:
		err = nil
	default:
		claim.ObjectMeta = metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name, Labels: s.server.Labels}
		claim.Spec = ipamv1.IPAddressClaimSpec{
			ClusterName: reconcile.ClusterName(s.server),
			PoolRef:     ipamv1.IPPoolReference{APIGroup: string(pool.APIGroup), Kind: pool.Kind, Name: string(pool.Name)},
		}
		s.own(claim)
		err = client.IgnoreAlreadyExists(r.Client.Create(ctx, claim.DeepCopy()))
	}
	if err != nil {
		return configdrive.Lease{}, reconcile.Failed(fmt.Errorf("keeping IPAddressClaim %s: %w", key.Name, err))
	}
	if claim.Status.AddressRef.Name != "" {
		return r.readAddress(ctx, client.ObjectKey{Namespace: key.Namespace, Name: claim.Status.AddressRef.Name})
	}
	waiting := reconcile.Waiting(v1alpha1.ReasonWaitingForAddress, "%s %s has given IPAddressClaim %s no address yet", pool.Kind, pool.Name, key.Name)
	if ready := reconcile.Ready(claim); ready != nil && ready.Message != "" {
		waiting = waiting.Explained(": " + ready.Message)
	}
	return configdrive.Lease{}, waiting
}

// own lets `clusterctl move` take a claim along, and keeps the garbage collector from freeing an address that is in use.
func (s *scope) own(claim *ipamv1.IPAddressClaim) {
	if !metav1.IsControlledBy(claim, s.server) {
		claim.OwnerReferences = []metav1.OwnerReference{{
			APIVersion: v1alpha1.GroupVersion.String(), Kind: kind, Name: s.server.Name, UID: s.server.UID, Controller: new(true),
		}}
	}
	if claim.DeletionTimestamp.IsZero() {
		controllerutil.AddFinalizer(claim, v1alpha1.InUseFinalizer)
	}
}

func (r *reconciler) editClaim(ctx context.Context, claim *ipamv1.IPAddressClaim, change func(*ipamv1.IPAddressClaim)) error {
	before := claim.DeepCopy()
	if change(claim); equality.Semantic.DeepEqual(before, claim) {
		return nil
	}
	return r.Client.Patch(ctx, claim, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
}

func (r *reconciler) readAddress(ctx context.Context, key client.ObjectKey) (lease configdrive.Lease, outcome reconcile.Outcome) {
	given := &ipamv1.IPAddress{}
	err := r.Client.Get(ctx, key, given)
	if apierrors.IsNotFound(err) {
		return lease, reconcile.Waiting(v1alpha1.ReasonWaitingForAddress, "IPAddress %s does not exist", key.Name).RetryAfter(recountPause)
	} else if err != nil {
		return lease, reconcile.Failed(fmt.Errorf("reading IPAddress %s: %w", key.Name, err))
	}
	if lease.Address, err = netip.ParsePrefix(fmt.Sprintf("%s/%d", given.Spec.Address, ptr.Deref(given.Spec.Prefix, -1))); err == nil && given.Spec.Gateway != "" {
		lease.Gateway, err = netip.ParseAddr(given.Spec.Gateway)
	}
	if err != nil {
		return lease, reconcile.Blocked(v1alpha1.ReasonInvalidAddress, "IPAddress %s: %v", key.Name, err)
	}
	return lease, reconcile.Done()
}

// returnAddresses deletes the claims, or sets them free of the server if its system may still run.
func (r *reconciler) returnAddresses(ctx context.Context, s *scope) reconcile.Outcome {
	for index, pool := range s.pools() {
		if pool == nil {
			continue
		}
		claim := &ipamv1.IPAddressClaim{}
		err := r.Live.Get(ctx, s.claimKey(index), claim)
		if err == nil {
			err = r.editClaim(ctx, claim, func(*ipamv1.IPAddressClaim) {
				controllerutil.RemoveFinalizer(claim, v1alpha1.InUseFinalizer)
				claim.OwnerReferences = nil
			})
		}
		if err == nil && (s.record.Deployed || s.leftOccupied) {
			s.Announce("Retained", "IPAddressClaim %s stays, because the host may still use its address", claim.Name)
		} else if err == nil {
			err = r.Client.Delete(ctx, claim)
		}
		if client.IgnoreNotFound(err) != nil && !meta.IsNoMatchError(err) {
			return reconcile.Failed(fmt.Errorf("giving up IPAddressClaim %s: %w", s.claimKey(index).Name, err))
		}
	}
	return reconcile.Done()
}
