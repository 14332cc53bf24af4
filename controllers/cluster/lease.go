package cluster

import (
	"context"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/ipam"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

func (s *scope) claim(pool v1alpha1.PoolReference) ipam.Claim {
	return ipam.Claim{Owner: s.cluster, Mark: s.record.Mark, Suffix: "api-server", Pool: pool}
}

// lease claims keepalived's address from a pool. Once that is recorded, a claim that is missing holds nothing up.
func (r *reconciler) lease(ctx context.Context, s *scope, pool v1alpha1.PoolReference) (string, reconcile.Outcome) {
	entry, name := s.record.entry(leaseRole), string(pool.APIGroup)+"/"+pool.Kind+"/"+string(pool.Name)
	switch {
	case entry.ID != "" && entry.ID != name:
		return "", s.needsRecreate("apiServer.keepalived.fromPool: the address is claimed from %s", entry.ID)
	case entry.Address != "":
		if _, outcome := r.claims.Hold(ctx, s.claim(pool)); outcome.HasFailed() {
			return "", outcome
		}
		return entry.Address, reconcile.Done()
	}
	entry.ID = name
	if outcome := s.setEntry(ctx, entry); !outcome.IsDone() {
		return "", outcome
	}
	lease, outcome := r.claims.Lease(ctx, s.claim(pool))
	if !outcome.IsDone() {
		return "", outcome
	}
	entry.Address = lease.Address.Addr().String()
	return entry.Address, s.setEntry(ctx, entry)
}
