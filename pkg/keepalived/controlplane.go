package keepalived

import "net/netip"

// ControlPlaneNode decides how a node stands for its cluster's endpoint. The nodes of one cluster may be of different releases,
// so the meaning of a priority never changes.
type ControlPlaneNode struct {
	// Own is its address on the interface.
	Own netip.Addr
	// First says that nobody had the endpoint's address when it started. That ends when its API server is ready, or it loses the address.
	First bool

	ready, holds bool
}

// Observe notes whether the node's API server is ready, and whether the node has the address.
func (n *ControlPlaneNode) Observe(ready, holds bool) {
	if lost := n.holds && !holds; ready || lost {
		n.First = false
	}
	n.ready, n.holds = ready, holds
}

// Stands reports whether the node may hold the address.
func (n *ControlPlaneNode) Stands() bool { return n.ready || n.First }

// Priority lets any ready node take the address from one that wrongly took itself for the first, and none from a ready holder.
func (n *ControlPlaneNode) Priority() int32 {
	switch {
	case !n.ready:
		return MinPriority
	case n.holds:
		return MaxPriority
	}
	return min(max(PriorityOf(n.Own), MinPriority+1), MaxPriority-1)
}
