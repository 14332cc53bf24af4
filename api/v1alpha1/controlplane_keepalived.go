package v1alpha1

// ControlPlaneKeepalived has the nodes of a control plane hold its address. Their static pod is the key keepalived.yaml of the
// Secret that is named after the Cluster, with -keepalived. A node keeps the one that it booted with, so an edit reaches only new nodes.
type ControlPlaneKeepalived struct {
	// fromPool claims the address from a Cluster API IPAM pool, for the life of the cluster.
	// +optional
	FromPool *PoolReference `json:"fromPool,omitempty"`

	// interface carries the address and the adverts, on every node. The default is the one on the address's network.
	// +optional
	Interface InterfaceName `json:"interface,omitempty"`

	// segment names the network that the nodes are on. For an address that is reserved in Neutron, the default is the network's ID.
	// +optional
	Segment SegmentName `json:"segment,omitempty"`

	// routerID pins the router ID. The default is a free one. It never changes once the cluster is provisioned.
	// +optional
	RouterID RouterID `json:"routerID,omitempty"`

	// image is Ironstack's keepalived image, of any release, where the nodes can pull it. The default is the one of this release.
	// +optional
	Image ContainerImage `json:"image,omitempty"`

	// advertIntervalMilliseconds is the time between the holder's adverts. Another node takes over when three are missed.
	// The default is 500.
	// +optional
	// +kubebuilder:validation:Minimum=10
	// +kubebuilder:validation:Maximum=10000
	// +kubebuilder:validation:MultipleOf=10
	AdvertIntervalMilliseconds int32 `json:"advertIntervalMilliseconds,omitempty"`
}
