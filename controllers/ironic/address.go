package ironic

import (
	"context"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/ironic/deploy"
	"github.com/ironstack/ironstack/pkg/keepalived"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/vips"
	"github.com/ironstack/ironstack/pkg/workload"
)

// claimAddress takes the provisioning address and a router ID on the segment.
func (r *reconciler) claimAddress(ctx context.Context, s *scope) reconcile.Outcome {
	var refusal *keepalived.Refusal
	recorded := vips.Recorded(s.Object)
	conflict := s.findConflict(recorded)
	claims, err := r.registry.Settle(ctx, vips.Claimant{Object: s.Object}, func(segment *keepalived.Segment) (claims []keepalived.Claim) {
		claims, refusal = claim(segment, &s.ironic, recorded, conflict)
		return claims
	}, s.Save)
	if err != nil {
		return reconcile.Failed(err)
	}
	backUp(s.Object)
	if len(claims) > 0 {
		s.ironic.RouterID = claims[0].RouterID
	}
	if conflict.routerID != 0 && s.ironic.RouterID != 0 && s.ironic.RouterID != conflict.routerID {
		s.Warningf(v1alpha1.ReasonRouterIDInUse,
			"%s now has router ID %d, because %s", s.ironic.Address().Addr(), s.ironic.RouterID, conflict.message)
	}
	return vips.Explain(refusal).Explained(refusal.Detail())
}

// claim returns the Ironic's claim. After a refusal that is the old one, which its pods still use.
func claim(
	segment *keepalived.Segment, ironic *deploy.Ironic, recorded []keepalived.Claim, conflict routerConflict,
) (claims []keepalived.Claim, refusal *keepalived.Refusal) {
	const self = "this Ironic"
	if !ironic.Address().IsValid() {
		return nil, nil
	}
	wanted, options := keepalived.Claim{Address: ironic.Address().Addr()}, ironic.Spec.Networking.Keepalived
	for _, old := range recorded[:min(len(recorded), 1)] {
		if kept, ours := segment.Keep(old, self); ours {
			// The router ID goes along to a new address, so that a pin stays valid.
			claims, wanted.RouterID = []keepalived.Claim{kept}, kept.RouterID
		}
	}
	if len(claims) == 0 || claims[0].Address != wanted.Address {
		refusal = segment.Take(wanted.Address, self)
	}
	for _, id := range conflict.heard {
		segment.Reserve(id)
	}
	if options == nil || options.RouterID == 0 && wanted.RouterID == conflict.routerID {
		wanted.RouterID = 0
	}
	if options != nil && refusal == nil {
		refusal = segment.Route(&wanted, int32(options.RouterID), self)
	}
	if refusal != nil {
		return claims, refusal
	}
	return []keepalived.Claim{wanted}, nil
}

// routerConflict is what a pod's keepalived has said as it ended. It is zero if there is none.
type routerConflict struct {
	routerID int32
	heard    []int32
	message  string
}

// findConflict returns the word of a pod that has found the claimed router ID in use, and has not recovered.
func (s *scope) findConflict(claims []keepalived.Claim) routerConflict {
	for _, pod := range s.podsOf(deploy.ComponentAPI) {
		for _, status := range pod.Status.ContainerStatuses {
			ended := workload.LastEnd(status)
			if ended == nil || status.Ready {
				continue
			}
			if id, heard := keepalived.ReadConflict(ended.Message); id != 0 && len(claims) > 0 && id == claims[0].RouterID {
				return routerConflict{id, heard, ended.Message}
			}
		}
	}
	return routerConflict{}
}
