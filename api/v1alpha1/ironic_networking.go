package v1alpha1

// IronicNetworking puts Ironic on a provisioning network.
//
// +kubebuilder:validation:XValidation:rule="!has(self.interface) || !has(self.provisionNetwork)",message="set interface or provisionNetwork, not both",fieldPath=".provisionNetwork"
// +kubebuilder:validation:XValidation:rule="has(self.ipAddress) == (has(self.interface) || has(self.provisionNetwork))",message="goes with interface or provisionNetwork: set both, or neither",fieldPath=".ipAddress"
// +kubebuilder:validation:XValidation:rule="!has(self.keepalived) || has(self.ipAddress)",message="needs ipAddress",fieldPath=".keepalived"
// +kubebuilder:validation:XValidation:rule="!has(self.dhcp) || has(self.ipAddress) && (!isCIDR(self.ipAddress) || cidr(self.ipAddress).ip().family() == 4)",message="needs an IPv4 ipAddress",fieldPath=".dhcp"
// +kubebuilder:validation:XValidation:rule="self.?apiPort.orValue(6385) != self.?imageServerPort.orValue(6180)",message="must differ from apiPort",fieldPath=".imageServerPort"
type IronicNetworking struct {
	// interface is on the provisioning network, on every node where the API can run. Its pods use the host's network.
	// +optional
	Interface InterfaceName `json:"interface,omitempty"`

	// provisionNetwork is the provisioning network as a NetworkAttachmentDefinition of Multus, in place of interface.
	// +optional
	ProvisionNetwork NetworkAttachment `json:"provisionNetwork,omitempty"`

	// networkAttachments are further networks of Multus for the conductors, such as that of the BMCs.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=8
	NetworkAttachments []NetworkAttachment `json:"networkAttachments,omitempty"`

	// ipAddress is where hosts reach Ironic, with the length of the network's prefix. Without keepalived,
	// something else puts it on the interface: the node, your own container or, on provisionNetwork, Multus.
	// +optional
	IPAddress CIDR `json:"ipAddress,omitempty"`

	// keepalived holds ipAddress on the interface, in a pod whose Ironic is healthy.
	// +optional
	Keepalived *IronicKeepalived `json:"keepalived,omitempty"`

	// segment names the provisioning network.
	// +optional
	Segment SegmentName `json:"segment,omitempty"`

	// dhcp gives addresses and boot files to hosts, from the pod that has ipAddress.
	// +optional
	DHCP *IronicDHCP `json:"dhcp,omitempty"`

	// externalIP is where BMCs, and agents that they boot from virtual media, reach Ironic, if not at ipAddress.
	// It needs agentCIDRs or bmcCIDRs.
	// +optional
	ExternalIP IPAddress `json:"externalIP,omitempty"`

	// agentCIDRs are where hosts boot, beside the ranges of dhcp. The image server and the agent's routes, which have no login,
	// answer only these. Leave out the addresses of nodes and pods. ipAddress needs these or a range.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=64
	AgentCIDRs []CIDR `json:"agentCIDRs,omitempty"`

	// bmcCIDRs are where BMCs fetch virtual media from. The image server answers these too.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=64
	BMCCIDRs []CIDR `json:"bmcCIDRs,omitempty"`

	// apiPort is the API's port. The default is 6385.
	// +optional
	APIPort ListenPort `json:"apiPort,omitempty"`

	// imageServerPort is the port of the boot scripts and images. The default is 6180.
	// +optional
	ImageServerPort ListenPort `json:"imageServerPort,omitempty"`
}

// PortNumber is a TCP port.
//
// +kubebuilder:validation:Minimum=1
// +kubebuilder:validation:Maximum=65535
type PortNumber int32

// ListenPort is a TCP port that needs no privilege.
//
// +kubebuilder:validation:Minimum=1024
// +kubebuilder:validation:Maximum=65535
type ListenPort int32

// NetworkAttachment is the name of a NetworkAttachmentDefinition in the same namespace.
//
// +kubebuilder:validation:MaxLength=63
// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
type NetworkAttachment string

// IronicKeepalived holds the settings of the provisioning address's virtual router.
type IronicKeepalived struct {
	// routerID pins the router ID. The default is a free one.
	// +optional
	RouterID RouterID `json:"routerID,omitempty"`

	VRRPOptions `json:",inline"`
}

// IronicDHCP is the range of the provisioning network, and those of networks behind DHCP relays.
//
// +kubebuilder:validation:XValidation:rule="has(self.rangeBegin) || has(self.extraRanges)",message="set rangeBegin and rangeEnd, or extraRanges"
type IronicDHCP struct {
	DHCPRange `json:",inline"`

	// extraRanges are further ranges, on the provisioning network or behind a relay.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:XValidation:rule="self.all(r, has(r.rangeBegin))",message="each needs rangeBegin and rangeEnd"
	ExtraRanges []DHCPRange `json:"extraRanges,omitempty"`
}

// DHCPRange is a run of addresses to lease.
//
// +kubebuilder:validation:XValidation:rule="has(self.rangeBegin) == has(self.rangeEnd)",message="set both rangeBegin and rangeEnd"
// +kubebuilder:validation:XValidation:rule="!has(self.networkCIDR) || !self.networkCIDR.contains(':')",message="must be IPv4",fieldPath=".networkCIDR"
type DHCPRange struct {
	// networkCIDR is the range's subnet. The default is that of ipAddress.
	// +optional
	NetworkCIDR CIDR `json:"networkCIDR,omitempty"`

	// rangeBegin is the first address.
	// +optional
	RangeBegin IPv4Address `json:"rangeBegin,omitempty"`

	// rangeEnd is the last address.
	// +optional
	RangeEnd IPv4Address `json:"rangeEnd,omitempty"`

	// gatewayAddress is the hosts' default route. A subnet behind a relay needs one.
	// +optional
	GatewayAddress IPv4Address `json:"gatewayAddress,omitempty"`

	// dnsAddress is the hosts' name server.
	// +optional
	DNSAddress IPv4Address `json:"dnsAddress,omitempty"`
}

// EndpointInterface is an interface of Keystone's catalog.
//
// +kubebuilder:validation:Enum=internal;public
type EndpointInterface string

// The interfaces of an Ironic.
const (
	EndpointInternal EndpointInterface = "internal"
	EndpointPublic   EndpointInterface = "public"
)

// ExternalEndpoint is a LoadBalancer Service in front of the API.
//
// +kubebuilder:validation:XValidation:rule="!has(self.keepalivedGroup) || !(has(self.ipAddressPool) || has(self.sharedIPKey) || self.?sharedIP.orValue(false))",message="ipAddressPool, sharedIP and sharedIPKey are for MetalLB, not for a keepalivedGroup"
// +kubebuilder:validation:XValidation:rule="!self.?sharedIP.orValue(false) || has(self.sharedIPKey) || has(self.ipAddressPool)",message="sharedIP needs sharedIPKey or ipAddressPool"
// +kubebuilder:validation:XValidation:rule="!has(self.sharedIPKey) || self.?sharedIP.orValue(false)",message="has no use without sharedIP",fieldPath=".sharedIPKey"
type ExternalEndpoint struct {
	// endpoint says whom it is for. The internal one also serves the hosts of agentCIDRs and bmcCIDRs,
	// if there is no ipAddress or externalIP, or externalIP is one of its loadBalancerIPs.
	// +required
	Endpoint EndpointInterface `json:"endpoint"`

	// keepalivedGroup announces the Service. Without it, MetalLB or the cluster's own load balancer does.
	// +optional
	KeepalivedGroup ObjectName `json:"keepalivedGroup,omitempty"`

	// loadBalancerIPs are the addresses to ask for, one of each family at most.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=2
	// +kubebuilder:validation:XValidation:rule="size(self) < 2 || self[0].contains(':') != self[1].contains(':')",message="takes one address of each family"
	LoadBalancerIPs []IPAddress `json:"loadBalancerIPs,omitempty"`

	// ipAddressPool is MetalLB's pool.
	// +optional
	IPAddressPool ObjectName `json:"ipAddressPool,omitempty"`

	// sharedIP lets MetalLB give the address to other Services with the same key.
	// +optional
	SharedIP bool `json:"sharedIP,omitempty"`

	// sharedIPKey is that key. The default is the name of the pool.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	SharedIPKey string `json:"sharedIPKey,omitempty"`

	// hostname is your name for the address. It goes into the certificate, the catalog and the clouds.yaml.
	// +optional
	Hostname Hostname `json:"hostname,omitempty"`
}
