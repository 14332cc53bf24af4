package floatingippool

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ipamv1 "sigs.k8s.io/cluster-api/api/ipam/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// confirm gives claims and addresses back what a move or a restore has taken.
func (r *reconciler) confirm(ctx context.Context, s *scope) reconcile.Outcome {
	var err error
	for _, h := range s.holdings {
		switch {
		case h.claim == nil || h.paused || h.isOver():
		case h.address == nil:
			// `clusterctl move` deletes an address before its claim, so this is no call for another.
			err = errors.Join(err, r.setClaimCondition(ctx, h.claim, ipamv1.IPAddressClaimReadyAllocationFailedReason,
				"its IPAddress is gone: delete the claim"))
		default:
			err = errors.Join(err, r.bind(ctx, s, h))
		}
	}
	return failed(err)
}

// bind makes the IPAddress if it is new, and ties it to its claim as Cluster API's contract asks.
func (r *reconciler) bind(ctx context.Context, s *scope, h holding) error {
	if err := reconcile.Edit(ctx, r.Client, h.claim, func() { protect(h.claim) }); err != nil {
		return err
	}
	dress := func() {
		protect(h.address)
		pool := metav1.NewControllerRef(s.pool, v1alpha1.GroupVersion.WithKind(v1alpha1.FloatingIPPoolKind))
		pool.Controller = new(false)
		h.address.OwnerReferences = []metav1.OwnerReference{
			*metav1.NewControllerRef(h.claim, ipamv1.GroupVersion.WithKind("IPAddressClaim")), *pool,
		}
	}
	if h.address.ResourceVersion == "" {
		dress()
		if err := r.Client.Create(ctx, h.address); err != nil {
			return fmt.Errorf("creating IPAddress %s: %w", h.address.Name, err)
		}
	} else if s.pool.DeletionTimestamp.IsZero() && h.claim.DeletionTimestamp.IsZero() {
		// In a foreground deletion the garbage collector takes an owner off, and would do so again.
		if err := reconcile.Edit(ctx, r.Client, h.address, dress); err != nil {
			return err
		}
	}
	return r.report(ctx, h.claim, h.address.Name, metav1.Condition{Status: metav1.ConditionTrue, Reason: v1alpha1.ReasonReady})
}

func protect(object client.Object) {
	if object.GetDeletionTimestamp().IsZero() {
		controllerutil.AddFinalizer(object, v1alpha1.Finalizer)
	}
}

// give answers the oldest waiting claim.
func (r *reconciler) give(ctx context.Context, s *scope, address string) reconcile.Outcome {
	claim := s.waiting[0]
	h := holding{claim: claim, address: &ipamv1.IPAddress{
		ObjectMeta: metav1.ObjectMeta{Namespace: claim.Namespace, Name: claim.Name, Labels: clusterLabel(claim)},
		Spec: ipamv1.IPAddressSpec{
			ClaimRef: ipamv1.IPAddressClaimReference{Name: claim.Name}, PoolRef: claim.Spec.PoolRef, Address: address,
			Prefix: new(int32(32)),
		},
	}}
	if err := r.bind(ctx, s, h); err != nil {
		return reconcile.Failed(err)
	}
	s.waiting, s.holdings = s.waiting[1:], append(s.holdings, h)
	return reconcile.Done()
}

// release lets the claims go that are over. It needs no cloud: the record says what is to be deleted there.
func (r *reconciler) release(ctx context.Context, s *scope) reconcile.Outcome {
	if outcome := s.updateRecord(ctx, func(record *v1alpha1.FloatingIPPoolRecord) {
		for _, h := range s.holdings {
			// One that only another's finalizer keeps has been recorded before.
			recorded := h.address == nil ||
				!h.address.DeletionTimestamp.IsZero() && !controllerutil.ContainsFinalizer(h.address, v1alpha1.Finalizer)
			if h.isOver() && !recorded && s.pool.Spec.ReclaimPolicy == v1alpha1.DeletionPolicyDelete {
				record.ReleasedIPs = append(record.ReleasedIPs, h.address.Spec.Address)
			}
		}
		record.ReleasedIPs = slices.Compact(slices.Sorted(slices.Values(record.ReleasedIPs)))
	}); !outcome.IsDone() {
		return outcome
	}
	for _, h := range s.holdings {
		if !h.isOver() {
			continue
		}
		if err := r.end(ctx, h); err != nil {
			return reconcile.Failed(err)
		}
	}
	s.holdings = slices.DeleteFunc(s.holdings, holding.isOver)
	return reconcile.Done()
}

// end lets the claim go last, so that a crash leaves no IPAddress without one.
func (r *reconciler) end(ctx context.Context, h holding) error {
	if h.address != nil {
		if err := r.unprotect(ctx, h.address); err != nil {
			return err
		}
		if err := r.Client.Delete(ctx, h.address); client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("deleting IPAddress %s: %w", h.address.Name, err)
		}
	}
	if h.claim == nil {
		return nil
	}
	return r.unprotect(ctx, h.claim)
}

func (r *reconciler) unprotect(ctx context.Context, object client.Object) error {
	return client.IgnoreNotFound(reconcile.Edit(ctx, r.Client, object, func() {
		controllerutil.RemoveFinalizer(object, v1alpha1.Finalizer)
	}))
}

// tellWaiting says on each claim without an address what the pool waits for.
func (r *reconciler) tellWaiting(ctx context.Context, s *scope, cause reconcile.Outcome) reconcile.Outcome {
	reason, message := cause.Reason(), cause.Message()
	switch {
	case cause.KeepsCondition() || reason == v1alpha1.ReasonConnecting || cause.HasFailed():
		return reconcile.Done()
	case reason == v1alpha1.ReasonPoolExhausted:
		reason = ipamv1.IPAddressClaimReadyPoolExhaustedReason
	case s.surveyed:
		reason = ipamv1.IPAddressClaimReadyAllocationFailedReason
	default:
		reason = ipamv1.IPAddressClaimReadyPoolNotReadyReason
	}
	var err error
	for _, claim := range s.waiting {
		err = errors.Join(err, r.setClaimCondition(ctx, claim, reason, message))
	}
	return failed(err)
}

func (r *reconciler) setClaimCondition(ctx context.Context, claim *ipamv1.IPAddressClaim, reason, message string) error {
	return r.report(ctx, claim, claim.Status.AddressRef.Name,
		metav1.Condition{Status: metav1.ConditionFalse, Reason: reason, Message: message})
}

func (r *reconciler) report(ctx context.Context, claim *ipamv1.IPAddressClaim, address string, ready metav1.Condition) error {
	before := claim.DeepCopy()
	claim.Status.AddressRef.Name, ready.Type, ready.ObservedGeneration = address, ipamv1.IPAddressClaimReadyCondition, claim.Generation
	meta.SetStatusCondition(&claim.Status.Conditions, ready)
	if equality.Semantic.DeepEqual(before, claim) {
		return nil
	}
	err := r.Client.Status().Patch(ctx, claim, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
	if client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("answering IPAddressClaim %s: %w", claim.Name, err)
	}
	return nil
}

func failed(err error) reconcile.Outcome {
	return reconcile.Check(err)
}
