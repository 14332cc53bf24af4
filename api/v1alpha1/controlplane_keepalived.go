package v1alpha1

// ControlPlaneKeepalived has the nodes of a control plane hold its address, with a static pod on each.
type ControlPlaneKeepalived struct {
	// fromPool claims the address from a Cluster API IPAM pool, for the life of the cluster.
	// +optional
	FromPool *PoolReference `json:"fromPool,omitempty"`

	// segment is the layer 2 network of the control plane.
	// +optional
	Segment SegmentName `json:"segment,omitempty"`

	// routerID pins the router ID. The default is a free one.
	// +optional
	RouterID RouterID `json:"routerID,omitempty"`

	VRRPOptions `json:",inline"`
}
