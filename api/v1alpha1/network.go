package v1alpha1

// IPAddress is an IPv4 or IPv6 address.
//
// +kubebuilder:validation:MaxLength=45
// +kubebuilder:validation:XValidation:rule="isIP(self)",message="must be an IP address"
type IPAddress string

// CIDR is an IPv4 or IPv6 address with the length of its prefix.
//
// +kubebuilder:validation:MaxLength=49
// +kubebuilder:validation:XValidation:rule="isCIDR(self)",message="must be an address with a prefix length, such as 192.0.2.1/24"
type CIDR string

// IPv4Address is an IPv4 address.
//
// +kubebuilder:validation:MaxLength=15
// +kubebuilder:validation:XValidation:rule="isIP(self) && ip(self).family() == 4",message="must be an IPv4 address"
type IPv4Address string

// AddressRange is a run of addresses.
type AddressRange struct {
	// start is the first address.
	// +required
	Start IPAddress `json:"start"`

	// end is the last address.
	// +required
	End IPAddress `json:"end"`
}

// InterfaceName is the name of a network interface on a node.
//
// +kubebuilder:validation:MaxLength=15
// +kubebuilder:validation:Pattern=`^[A-Za-z0-9][A-Za-z0-9._-]*$`
type InterfaceName string

// Hostname is a name in DNS.
//
// +kubebuilder:validation:MaxLength=253
// +kubebuilder:validation:Pattern=`^[A-Za-z0-9]([-A-Za-z0-9.]*[A-Za-z0-9])?$`
type Hostname string

// SegmentName is your name for a layer 2 network. Within one, no two objects get the same router ID or address.
// Objects that name none share one segment, but for a control plane whose address is reserved in Neutron: it has its network's.
//
// +kubebuilder:validation:MaxLength=63
// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
type SegmentName string

// RouterID is the ID of a VRRP virtual router.
//
// +kubebuilder:validation:Minimum=1
// +kubebuilder:validation:Maximum=255
type RouterID int32

// ContainerImage names a container image.
//
// +kubebuilder:validation:MaxLength=512
// +kubebuilder:validation:Pattern=`^[A-Za-z0-9\[][A-Za-z0-9._:/@\[\]-]*$`
type ContainerImage string

// VRRPOptions are the settings that an Ironic's keepalived and a KeepalivedGroup share.
type VRRPOptions struct {
	// image is any image with keepalived 2.2 or later on its PATH. The default is the one of this release.
	// +optional
	Image ContainerImage `json:"image,omitempty"`

	// advertIntervalMilliseconds is the time between the holder's adverts. Another node takes over when three are missed.
	// The default is 100.
	// +optional
	// +kubebuilder:validation:Minimum=10
	// +kubebuilder:validation:Maximum=10000
	// +kubebuilder:validation:MultipleOf=10
	AdvertIntervalMilliseconds int32 `json:"advertIntervalMilliseconds,omitempty"`

	// blacklistRouterIDs are in use by other routers. Nothing on this segment is given one of them.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=255
	BlacklistRouterIDs []RouterID `json:"blacklistRouterIDs,omitempty"`
}

// VIP is an address that an object has claimed on its segment.
type VIP struct {
	// address is the address.
	// +required
	Address string `json:"address"`

	// routerID is the virtual router that announces it.
	// +optional
	RouterID RouterID `json:"routerID,omitempty"`

	// service is the namespace and name of the Service that a group announces it for.
	// +optional
	Service string `json:"service,omitempty"`

	// assigned is true if the group put the address in the Service's status.loadBalancer.
	// +optional
	Assigned bool `json:"assigned,omitempty"`

	// node is the node that holds a group's address now.
	// +optional
	Node string `json:"node,omitempty"`
}
