package v1alpha1

// OpenStackClusterSpec is a cluster's place in a cloud. Changes to network and subnets apply to later machines.
//
// +kubebuilder:validation:XValidation:rule="has(self.managedSubnets) || has(self.network) || (has(self.subnets) && size(self.subnets) > 0)",message="set managedSubnets, network or subnets",fieldPath=".network",reason=FieldValueRequired
// +kubebuilder:validation:XValidation:rule="!has(self.managedSubnets) || !has(self.network) && (!has(self.subnets) || size(self.subnets) == 0)",message="cannot be set with network or subnets: managed subnets are on a network of their own",fieldPath=".managedSubnets"
// +kubebuilder:validation:XValidation:rule="!has(self.managedNetwork) || has(self.managedSubnets)",message="needs managedSubnets",fieldPath=".managedNetwork"
// +kubebuilder:validation:XValidation:rule="!has(self.managedRouter) || has(self.managedSubnets) && !has(self.router) && self.?enableExternalNetwork.orValue(true)",message="needs managedSubnets and an external network, and cannot be set with router",fieldPath=".managedRouter"
// +kubebuilder:validation:XValidation:rule="!has(self.externalNetwork) || self.?enableExternalNetwork.orValue(true)",message="cannot be set when enableExternalNetwork is false",fieldPath=".externalNetwork"
// +kubebuilder:validation:XValidation:rule="!self.?bastion.?floatingIP.hasValue() || self.?enableExternalNetwork.orValue(true)",message="cannot be set when enableExternalNetwork is false",fieldPath=".bastion.floatingIP"
// +kubebuilder:validation:XValidation:rule="!self.?serviceLoadBalancers.?clusterName.hasValue() || has(self.managedSubnets)",message="needs managedSubnets: on a shared network, another cluster's load balancers may have the same name",fieldPath=".serviceLoadBalancers.clusterName"
type OpenStackClusterSpec struct {
	// identityRef selects the credentials of the cluster, and of each machine that names none.
	// Once the cluster has made something, it may change only to others of the same project and region.
	// +required
	IdentityRef OpenStackIdentityReference `json:"identityRef"`

	// managedSubnets are made on a new network, and deleted with the cluster. There is at most one of each IP version,
	// and the second can be added later.
	// +optional
	// +listType=map
	// +listMapKey=cidr
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=2
	// +kubebuilder:validation:XValidation:rule="size(self) == 1 || self[0].cidr.contains(':') != self[1].cidr.contains(':')",message="one must be IPv4 and the other IPv6"
	ManagedSubnets []ManagedSubnet `json:"managedSubnets,omitempty"`

	// managedNetwork has the settings of the network of managedSubnets.
	// +optional
	ManagedNetwork *ManagedNetwork `json:"managedNetwork,omitempty"`

	// managedRouter has the settings of the router that leads from managedSubnets to the external network.
	// +optional
	ManagedRouter *ManagedRouter `json:"managedRouter,omitempty"`

	// network is the existing network of the machines. It defaults to the network of subnets.
	// +optional
	Network *NetworkParam `json:"network,omitempty"`

	// subnets are existing ones that give each machine an address, one from each. Without them Neutron chooses.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=2
	Subnets []SubnetParam `json:"subnets,omitempty"`

	// primarySubnet is the one of the cluster's subnets that the endpoint and its members use.
	// The default is that of apiServer.fixedIP, or else the first IPv4 subnet.
	// +optional
	PrimarySubnet *SubnetParam `json:"primarySubnet,omitempty"`

	// router is an existing router. Managed subnets are attached to it, and no router is made.
	// +optional
	Router *RouterParam `json:"router,omitempty"`

	// externalNetwork is where the router leads and floating IPs come from. The default is that of the router, or else the only one.
	// +optional
	ExternalNetwork *NetworkParam `json:"externalNetwork,omitempty"`

	// enableExternalNetwork, if false, leaves the cluster with no managed router and no floating IP.
	// +optional
	EnableExternalNetwork *bool `json:"enableExternalNetwork,omitempty"`

	// managedSecurityGroups makes a group each for the control plane, the workers and the bastion.
	// They let in what Kubernetes itself needs. A CNI needs rules of its own, or allowAllInClusterTraffic.
	// +optional
	ManagedSecurityGroups *ManagedSecurityGroups `json:"managedSecurityGroups,omitempty"`

	// bastion is an instance on the cluster's network from which SSH reaches the machines.
	// +optional
	Bastion *Bastion `json:"bastion,omitempty"`

	// cloudProvider installs cloud-provider-openstack and Cinder CSI in the workload cluster, with a cloud.conf for this network.
	// +optional
	CloudProvider *CloudProvider `json:"cloudProvider,omitempty"`

	// serviceLoadBalancers says whether the load balancers of the workload cluster's Services are deleted with it.
	// +optional
	ServiceLoadBalancers *ServiceLoadBalancers `json:"serviceLoadBalancers,omitempty"`

	// tags are put on what the cluster makes, and added to those of each later machine.
	// A tag that is removed here stays on the resources that have it.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=49
	Tags []ServerTag `json:"tags,omitempty"`

	// controlPlaneAvailabilityZones are the zones that the control plane is spread over. The default is all.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=100
	// +kubebuilder:validation:items:MaxLength=255
	ControlPlaneAvailabilityZones []string `json:"controlPlaneAvailabilityZones,omitempty"`

	// controlPlaneOmitAvailabilityZone leaves the zones of the control plane to Nova.
	// +optional
	ControlPlaneOmitAvailabilityZone *bool `json:"controlPlaneOmitAvailabilityZone,omitempty"`
}

// ManagedSubnet is a subnet that the cluster makes.
//
// +kubebuilder:validation:XValidation:rule="!isCIDR(self.cidr) || cidr(self.cidr) == cidr(self.cidr).masked()",message="must start at the network's first address, such as 10.6.0.0/24",fieldPath=".cidr"
// +kubebuilder:validation:XValidation:rule="!has(self.ipv6AddressMode) || self.cidr.contains(':')",message="is for an IPv6 subnet",fieldPath=".ipv6AddressMode"
// +kubebuilder:validation:XValidation:rule="!has(self.allocationPools) || !isCIDR(self.cidr) || self.allocationPools.all(r, !isIP(r.start) || !isIP(r.end) || cidr(self.cidr).containsIP(r.start) && cidr(self.cidr).containsIP(r.end))",message="each range must lie within cidr",fieldPath=".allocationPools"
type ManagedSubnet struct {
	// cidr is the subnet's range.
	// +required
	CIDR CIDR `json:"cidr"`

	// dnsNameservers are offered to the machines, in this order.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=16
	DNSNameservers []IPAddress `json:"dnsNameservers,omitempty"`

	// allocationPools are the ranges that Neutron takes addresses from. A new subnet with none has the whole range but its gateway.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=32
	AllocationPools []AddressRange `json:"allocationPools,omitempty"`

	// ipv6AddressMode is how an IPv6 subnet assigns addresses. The default is dhcpv6-stateful. Neutron cannot change it later.
	// +optional
	// +kubebuilder:validation:Enum=slaac;dhcpv6-stateful;dhcpv6-stateless
	IPv6AddressMode string `json:"ipv6AddressMode,omitempty"`
}

// ManagedNetwork has the settings of a network that the cluster makes. One that is unset is left to Neutron.
type ManagedNetwork struct {
	// mtu is the network's MTU. A running machine learns of a change at its next hard reboot.
	// +optional
	// +kubebuilder:validation:Minimum=68
	// +kubebuilder:validation:Maximum=65535
	MTU int32 `json:"mtu,omitempty"`

	// enablePortSecurity is the default of the ports. Without port security no security group applies, so false rules out
	// managedSecurityGroups. With those it defaults to true, whatever the cloud's default is.
	// +optional
	EnablePortSecurity *bool `json:"enablePortSecurity,omitempty"`
}

// ManagedRouter has the settings of a router that the cluster makes.
type ManagedRouter struct {
	// externalIPs are the router's addresses on the external network. Most clouds let only admins choose them.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=8
	ExternalIPs []RouterExternalIP `json:"externalIPs,omitempty"`
}

// RouterExternalIP is one address of a router on the external network.
type RouterExternalIP struct {
	// subnet is a subnet of the external network.
	// +required
	Subnet SubnetParam `json:"subnet"`

	// fixedIP is the address. Without it Neutron chooses.
	// +optional
	FixedIP IPAddress `json:"fixedIP,omitempty"`
}

// RouterParam refers to one router.
//
// +kubebuilder:validation:XValidation:rule="has(self.id) != has(self.filter)",message="set exactly one of id and filter"
type RouterParam struct {
	// id is the router's ID.
	// +optional
	ID UUID `json:"id,omitempty"`

	// filter must match exactly one router.
	// +optional
	Filter *NeutronFilter `json:"filter,omitempty"`
}

// Bastion describes the OpenStackServer that is named after the IronstackCluster, with -bastion.
// Any change here replaces it. The cluster never waits for it.
//
// +kubebuilder:validation:XValidation:rule="has(self.spec) || !self.?enabled.orValue(true)",message="is needed unless enabled is false",fieldPath=".spec",reason=FieldValueRequired
type Bastion struct {
	// enabled, if false, deletes the bastion and keeps its description.
	// +optional
	Enabled *bool `json:"enabled,omitempty"`

	// spec describes the instance. The cluster supplies what is left out, as for a machine.
	// +optional
	Spec *BastionInstanceSpec `json:"spec,omitempty"`

	// availabilityZone wins over that of spec.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	AvailabilityZone string `json:"availabilityZone,omitempty"`

	// floatingIP is a floating IP of the project, which outlasts the cluster. Without it one is allocated, and kept when
	// the bastion is replaced.
	// +optional
	FloatingIP IPv4Address `json:"floatingIP,omitempty"`
}

// BastionInstanceSpec describes a bastion's instance. It is made with the cluster's credentials.
//
// +kubebuilder:validation:XValidation:rule="has(self.flavor) || has(self.flavorID)",message="set flavor or flavorID",fieldPath=".flavor",reason=FieldValueRequired
// +kubebuilder:validation:XValidation:rule="has(self.image)",message="set an image",fieldPath=".image",reason=FieldValueRequired
type BastionInstanceSpec struct {
	OpenStackInstanceSpec `json:",inline"`

	// userDataRef is a Secret whose key "value" holds the user data.
	// +optional
	UserDataRef *LocalReference `json:"userDataRef,omitempty"`
}

// IsEnabled reports whether there is to be a bastion.
func (b *Bastion) IsEnabled() bool { return b != nil && (b.Enabled == nil || *b.Enabled) }
