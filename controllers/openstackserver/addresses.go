package openstackserver

import (
	"context"
	"fmt"
	"slices"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/ipam"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// fixedClaim is the claim for ports[port].fixedIPs[index].
type fixedClaim struct {
	ipam.Claim
	port, index int
}

// fixedClaims returns the claims of the ports. An adopted instance has its addresses already.
func (s *scope) fixedClaims() (claims []fixedClaim) {
	for i, port := range s.server.Spec.Ports {
		for j, fixed := range port.FixedIPs {
			if fixed.FromPool != nil && s.server.Spec.Adopt == nil {
				claims = append(claims, fixedClaim{s.addressClaim(fmt.Sprintf("%d-%d", i, j), *fixed.FromPool), i, j})
			}
		}
	}
	return claims
}

func (s *scope) floatingClaim() (claim ipam.Claim, wanted bool) {
	pool := s.server.Spec.FloatingIPPoolRef
	if pool == nil || s.server.Spec.Adopt != nil {
		return claim, false
	}
	return s.addressClaim("floating", v1alpha1.PoolReference(*pool)), true
}

func (s *scope) addressClaim(suffix string, pool v1alpha1.PoolReference) ipam.Claim {
	return ipam.Claim{Owner: s.server, Mark: s.record.Mark, Suffix: suffix, Pool: pool}
}

func (s *scope) addressClaims() (claims []ipam.Claim) {
	for _, fixed := range s.fixedClaims() {
		claims = append(claims, fixed.Claim)
	}
	if floating, wanted := s.floatingClaim(); wanted {
		claims = append(claims, floating)
	}
	return claims
}

// leaseAddresses claims all addresses at once, so that nothing is made for a server whose pool is empty. They serve every attempt.
func (r *reconciler) leaseAddresses(ctx context.Context, s *scope) (outcome reconcile.Outcome) {
	for _, fixed := range s.fixedClaims() {
		lease, leased := r.addresses.Lease(ctx, fixed.Claim)
		outcome = outcome.Then(leased)
		if leased.IsDone() {
			s.plan.Ports[fixed.port].SetAddress(fixed.index, lease.Address.Addr())
			s.leased = append(s.leased, lease.Address.Addr())
		}
	}
	if floating, wanted := s.floatingClaim(); wanted {
		_, leased := r.leaseFloatingIP(ctx, s, floating)
		outcome = outcome.Then(leased)
	}
	return outcome
}

// followLeases ends an attempt whose ports have an address that has gone back to its pool.
func (r *reconciler) followLeases(ctx context.Context, s *scope) reconcile.Outcome {
	if l := s.attempt; l.leased != nil && !slices.Equal(l.leased, s.leased) {
		return s.rollBack(ctx, reconcile.Waiting(v1alpha1.ReasonRetrying, "a pool has given another address, so the creation starts again"))
	}
	s.attempt.leased = s.leased
	return reconcile.Done()
}

// holdAddresses keeps the claims that exist, and needs no cloud. One that is missing or unanswered, as after a move, holds nothing up.
func (r *reconciler) holdAddresses(ctx context.Context, s *scope) reconcile.Outcome {
	for _, claim := range s.addressClaims() {
		if _, held := r.addresses.Hold(ctx, claim); held.HasFailed() {
			return held
		}
	}
	return reconcile.Done()
}

// returnAddresses deletes the claims, or sets them free of the server if its ports stay in the cloud.
func (r *reconciler) returnAddresses(ctx context.Context, s *scope) (outcome reconcile.Outcome) {
	for _, claim := range s.addressClaims() {
		if !s.portsStay {
			outcome = outcome.Then(r.addresses.Return(ctx, claim))
			continue
		}
		found, retained := r.addresses.Retain(ctx, claim)
		outcome = outcome.Then(retained)
		if found {
			s.Eventf("Retained", "IPAddressClaim %s stays, because a port may still use its address", claim.Key().Name)
		}
	}
	return outcome
}
