package baremetalserver

import (
	"context"
	"iter"
	"strconv"

	"github.com/ironstack/ironstack/pkg/ipam"
	"github.com/ironstack/ironstack/pkg/ironic/configdrive"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// addressClaims yields the claim of each network that has a pool, with its index. An adopted system has its addresses already.
func (s *scope) addressClaims() iter.Seq2[int, ipam.Claim] {
	return func(yield func(int, ipam.Claim) bool) {
		if s.server.Spec.NetworkData == nil || s.server.Spec.Adopt != nil {
			return
		}
		for index, network := range s.server.Spec.NetworkData.Networks {
			pool := network.FromPool
			if pool != nil && !yield(index, ipam.Claim{Owner: s.server, Mark: s.record.Mark, Suffix: strconv.Itoa(index), Pool: *pool}) {
				return
			}
		}
	}
}

// leaseAddresses claims an address from each pool. Once the system runs, a claim that is missing holds nothing up, and is not made again.
func (r *reconciler) leaseAddresses(ctx context.Context, s *scope) (outcome reconcile.Outcome) {
	leases, obtain := map[int]configdrive.Lease{}, r.addresses.Lease
	if s.record.Deployed {
		obtain = r.addresses.Hold
	}
	for index, claim := range s.addressClaims() {
		lease, found := obtain(ctx, claim)
		outcome = outcome.Then(found)
		if found.IsDone() {
			leases[index] = configdrive.Lease(lease)
		}
	}
	if outcome.IsDone() || len(s.server.Status.Addresses) == 0 {
		s.leases = leases
	}
	if s.record.Deployed && !outcome.HasFailed() {
		return reconcile.Done()
	}
	return outcome
}

// returnAddresses deletes the claims, or sets them free of the server if its system may still run.
func (r *reconciler) returnAddresses(ctx context.Context, s *scope) (outcome reconcile.Outcome) {
	for _, claim := range s.addressClaims() {
		if !s.record.Deployed && !s.leftOccupied {
			outcome = outcome.Then(r.addresses.Return(ctx, claim))
			continue
		}
		found, retained := r.addresses.Retain(ctx, claim)
		outcome = outcome.Then(retained)
		if found {
			s.Eventf("Retained", "IPAddressClaim %s stays, because the host may still use its address", claim.Key().Name)
		}
	}
	return outcome
}
