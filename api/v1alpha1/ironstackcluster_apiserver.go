package v1alpha1

// APIServerSpec says how a cluster's endpoint is provided: by a load balancer, by keepalived, or else by a floating IP
// that follows the control plane. With fixedIP alone, it is an address that you bring up yourself.
//
// +kubebuilder:validation:XValidation:rule="!has(self.keepalived) || !self.?managedLoadBalancer.?enabled.orValue(false)",message="cannot be set with managedLoadBalancer",fieldPath=".keepalived"
// +kubebuilder:validation:XValidation:rule="!has(self.floatingIP) || self.?enableFloatingIP.orValue(true)",message="cannot be set when enableFloatingIP is false",fieldPath=".floatingIP"
// +kubebuilder:validation:XValidation:rule="!has(self.fixedIP) || !self.?keepalived.?fromPool.hasValue()",message="cannot be set with keepalived.fromPool",fieldPath=".fixedIP"
// +kubebuilder:validation:XValidation:rule="self.?enableFloatingIP.orValue(true) || has(self.fixedIP) || has(self.keepalived) || self.?managedLoadBalancer.?enabled.orValue(false)",message="with enableFloatingIP false, set this, managedLoadBalancer or keepalived; for an endpoint of your own, leave out apiServer",fieldPath=".fixedIP",reason=FieldValueRequired
// +kubebuilder:validation:XValidation:rule="!has(self.floatingIP) && !self.?enableFloatingIP.orValue(false) || !has(self.fixedIP) || has(self.keepalived) || self.?managedLoadBalancer.?enabled.orValue(false)",message="can be set with a floating IP only for managedLoadBalancer or keepalived",fieldPath=".fixedIP"
type APIServerSpec struct {
	// port is the endpoint's port, and the one that the API servers listen on. The default is that of controlPlaneEndpoint, or else 6443.
	// +optional
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	Port int32 `json:"port,omitempty"`

	// fixedIP is the address of the load balancer, or the one that keepalived holds. Without it Neutron chooses.
	// Alone, it is an address that you bring up yourself, as with kube-vip: the ports of the control plane are allowed to use it.
	// +optional
	FixedIP IPAddress `json:"fixedIP,omitempty"`

	// floatingIP is a floating IP of the project, which outlasts the cluster. Without it one is allocated.
	// +optional
	FloatingIP IPv4Address `json:"floatingIP,omitempty"`

	// enableFloatingIP, if false, makes the fixed address the endpoint. In a cluster with openStack it defaults to
	// true, unless fixedIP stands alone.
	// +optional
	EnableFloatingIP *bool `json:"enableFloatingIP,omitempty"`

	// managedLoadBalancer puts an Octavia load balancer in front of the control plane.
	// +optional
	ManagedLoadBalancer *ManagedLoadBalancer `json:"managedLoadBalancer,omitempty"`

	// keepalived has the control plane's own nodes hold the address. One that lies in a subnet of the cluster is reserved in Neutron.
	// +optional
	Keepalived *ControlPlaneKeepalived `json:"keepalived,omitempty"`
}

// ManagedLoadBalancer is an Octavia load balancer. Its additionalPorts, allowedCIDRs and monitor can change at any time.
//
// +kubebuilder:validation:XValidation:rule="!(self.?enabled.orValue(true) && self.?provider.orValue('default') == 'ovn' && size(self.?allowedCIDRs.orValue([])) > 0) || oldSelf.hasValue() && oldSelf.value().?enabled.orValue(true) && oldSelf.value().?provider.orValue('default') == 'ovn' && size(oldSelf.value().?allowedCIDRs.orValue([])) > 0",optionalOldSelf=true,message="cannot be set with the provider ovn, which admits every client",fieldPath=".allowedCIDRs"
type ManagedLoadBalancer struct {
	// enabled, if false, is the same as no managedLoadBalancer.
	// +optional
	// +kubebuilder:default=true
	Enabled *bool `json:"enabled,omitempty"`

	// additionalPorts are further TCP ports to pass to the control plane.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:Minimum=1
	// +kubebuilder:validation:items:Maximum=65535
	AdditionalPorts []int32 `json:"additionalPorts,omitempty"`

	// allowedCIDRs are the only clients, beside the cluster's own subnets, its router, its bastion and its machines' floating IPs.
	// The management cluster must be among them, and so must a router that the project cannot read. It cannot be set with the provider ovn.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=100
	// +kubebuilder:validation:items:MaxLength=49
	// +kubebuilder:validation:items:XValidation:rule="isIP(self) || isCIDR(self)",message="must be an IP address or a CIDR"
	AllowedCIDRs []string `json:"allowedCIDRs,omitempty"`

	// provider is Octavia's provider, such as amphora or ovn. The default is the cloud's.
	// +optional
	// +kubebuilder:validation:MaxLength=64
	Provider string `json:"provider,omitempty"`

	// network is where the load balancer has its address. The default is the cluster's primary subnet.
	// +optional
	Network *NetworkParam `json:"network,omitempty"`

	// subnets give the load balancer its addresses, one from each. The first is that of the endpoint.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=2
	Subnets []SubnetParam `json:"subnets,omitempty"`

	// availabilityZone is one of Octavia's zones.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	AvailabilityZone string `json:"availabilityZone,omitempty"`

	// flavor is the name of one of Octavia's flavors.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	Flavor string `json:"flavor,omitempty"`

	// monitor tunes the TCP check of each member.
	// +optional
	Monitor *LoadBalancerMonitor `json:"monitor,omitempty"`
}

// IsEnabled reports whether there is to be a load balancer.
func (l *ManagedLoadBalancer) IsEnabled() bool { return l != nil && (l.Enabled == nil || *l.Enabled) }

// LoadBalancerMonitor is the check of a load balancer's members. A monitor that the first release made keeps the defaults 10, 5, 5 and 3.
type LoadBalancerMonitor struct {
	// delay is the seconds between checks. The default is 3.
	// +optional
	// +kubebuilder:validation:Minimum=1
	Delay int32 `json:"delay,omitempty"`

	// timeout is the seconds that a check may take. The default is 2.
	// +optional
	// +kubebuilder:validation:Minimum=1
	Timeout int32 `json:"timeout,omitempty"`

	// maxRetries is how many checks a member must pass to be online. The default is 2.
	// +optional
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=10
	MaxRetries int32 `json:"maxRetries,omitempty"`

	// maxRetriesDown is how many checks a member must fail to be taken out. The default is 3.
	// +optional
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=10
	MaxRetriesDown int32 `json:"maxRetriesDown,omitempty"`
}
