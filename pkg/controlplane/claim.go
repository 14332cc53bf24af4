package controlplane

import (
	"net/netip"

	"github.com/ironstack/ironstack/pkg/keepalived"
)

// verdict is what a cluster has on its segment.
type verdict struct {
	// claims has one entry, unless the cluster's first claim is refused.
	claims  []keepalived.Claim
	refusal *keepalived.Refusal
	// contested says that a group or an Ironic would have given up the router ID.
	contested bool
	// duplicated says that the cluster keeps an address that another has recorded too.
	duplicated bool
}

// recordedID is zero if the claim is on another address: it came along in a copy of the object, or no node was given it.
func recordedID(recorded []keepalived.Claim, address netip.Addr) int32 {
	if len(recorded) == 0 || recorded[0].Address != address {
		return 0
	}
	return recorded[0].RouterID
}

// decide never lets go of a router ID by itself, not even with a refusal: running nodes may have it, and cannot be told another.
func decide(segment *keepalived.Segment, recorded []keepalived.Claim, address netip.Addr, pin int32) (decided verdict) {
	const self = "this cluster"
	claim, ours := keepalived.Claim{Address: address, RouterID: recordedID(recorded, address)}, false
	if claim.RouterID != 0 {
		decided.contested = (pin == 0 || pin == claim.RouterID) && segment.Contests(claim.RouterID)
		hasOther := segment.Holder(address) != ""
		_, ours = segment.Keep(claim, self)
		decided.duplicated = ours && hasOther
	}
	if !ours {
		decided.refusal = segment.Take(address, self)
	}
	if decided.refusal == nil {
		decided.refusal = segment.Route(&claim, pin, self)
	}
	if claim.RouterID != 0 {
		decided.claims = []keepalived.Claim{claim}
	}
	return decided
}
