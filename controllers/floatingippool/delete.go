package floatingippool

import (
	"context"
	"errors"
	"slices"
	"strings"

	ipamv1 "sigs.k8s.io/cluster-api/api/ipam/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// dismissWaiting leaves the claims without an address free to go. One has the finalizer if its IPAddress could not be made.
func (r *reconciler) dismissWaiting(ctx context.Context, s *scope) reconcile.Outcome {
	var err error
	for _, claim := range s.waiting {
		err = errors.Join(err, r.unprotect(ctx, claim),
			r.setClaimCondition(ctx, claim, ipamv1.IPAddressClaimReadyPoolNotReadyReason, "the pool was deleted"))
	}
	return failed(err)
}

// dissolve deletes what the pool has allocated, once nothing holds an address. One that has allocated nothing needs no cloud.
func (r *reconciler) dissolve(ctx context.Context, s *scope) reconcile.Outcome {
	switch {
	case reconcile.AnnotationIsTrue(s.pool, v1alpha1.AbandonAnnotation):
		return r.abandon(ctx, s)
	case len(s.holdings) > 0:
		var names []string
		for _, h := range s.holdings[:min(len(s.holdings), mostNamed)] {
			if h.claim != nil {
				names = append(names, "IPAddressClaim "+h.claim.Name)
			} else {
				names = append(names, "IPAddress "+h.address.Name)
			}
		}
		return reconcile.Blocked(v1alpha1.ReasonInUse, "addresses in use: %d, by %s", len(s.holdings), strings.Join(names, ", "))
	case s.record.Attempt == 0:
		return reconcile.Done()
	}
	return reconcile.Steps(ctx, s, r.connect, r.survey, r.awaitReply, r.deleteAllocated)
}

func (r *reconciler) deleteAllocated(ctx context.Context, s *scope) reconcile.Outcome {
	free := slices.DeleteFunc(s.facts().allocated(), func(ip openstack.FloatingIP) bool { return ip.PortID != "" })
	if outcome := s.deleteAll(ctx, free); !outcome.IsDone() {
		return outcome
	}
	for _, ip := range s.facts().allocated() {
		s.Warningf("Left", "Floating IP %s is on port %s, and stays", ip.Address, ip.PortID)
	}
	return reconcile.Done()
}

// abandon leaves the claims their addresses, and takes off the finalizers that nobody would remove later.
func (r *reconciler) abandon(ctx context.Context, s *scope) reconcile.Outcome {
	var err error
	for _, h := range s.holdings {
		if h.address != nil {
			err = errors.Join(err, r.unprotect(ctx, h.address))
		}
		if h.claim != nil {
			err = errors.Join(err, r.unprotect(ctx, h.claim))
		}
	}
	if err == nil && s.record.Attempt > 0 {
		known := slices.Concat(s.facts().claimed, s.pool.Status.AvailableIPs, s.pool.Status.ClaimedIPs, s.record.ReleasedIPs)
		left := slices.Compact(slices.Sorted(slices.Values(slices.DeleteFunc(known, s.facts().isPreAllocated))))
		s.Warningf("Abandoned", "Left in project %s: the floating IPs with the mark %s, last known as %v",
			s.record.ProjectID, s.record.Mark, left)
	}
	return failed(err)
}
