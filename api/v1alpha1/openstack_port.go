package v1alpha1

// Port is a Neutron port that is made for an instance and deleted with it.
//
// +kubebuilder:validation:XValidation:rule="self.?enablePortSecurity.orValue(true) || !has(self.securityGroups) || size(self.securityGroups) == 0",message="security groups need port security",fieldPath=".securityGroups"
// +kubebuilder:validation:XValidation:rule="self.?enablePortSecurity.orValue(true) || !has(self.allowedAddressPairs) || size(self.allowedAddressPairs) == 0",message="allowed address pairs need port security",fieldPath=".allowedAddressPairs"
type Port struct {
	// network is where the port is made. It defaults to the network of the subnets in fixedIPs, and then,
	// on a machine, to the cluster's network.
	// +optional
	Network *NetworkParam `json:"network,omitempty"`

	// fixedIPs choose the port's subnets and addresses. Without them Neutron chooses.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=16
	FixedIPs []FixedIP `json:"fixedIPs,omitempty"`

	// nameSuffix follows the server's name and a dash in the port's name. It defaults to the port's index.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	NameSuffix string `json:"nameSuffix,omitempty"`

	// description is the port's description. The server's mark is added after it.
	// +optional
	// +kubebuilder:validation:MaxLength=190
	Description string `json:"description,omitempty"`

	// securityGroups take the place of the server's on this port.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=32
	SecurityGroups []SecurityGroupParam `json:"securityGroups,omitempty"`

	// tags are put on the port and its trunk, beside the server's.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=50
	Tags []NeutronTag `json:"tags,omitempty"`

	// trunk makes the port the parent of a trunk. It defaults to the server's trunk field.
	// +optional
	Trunk *bool `json:"trunk,omitempty"`

	// adminStateUp is the port's administrative state. Neutron's default is up.
	// +optional
	AdminStateUp *bool `json:"adminStateUp,omitempty"`

	// macAddress is the port's MAC address. Without it Neutron chooses.
	// +optional
	MACAddress MACAddress `json:"macAddress,omitempty"`

	// allowedAddressPairs are further addresses that the instance may send from.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=64
	AllowedAddressPairs []AddressPair `json:"allowedAddressPairs,omitempty"`

	// hostID is the host to bind the port to. Most clouds allow it to admins only.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	HostID string `json:"hostID,omitempty"`

	// vnicType is the kind of NIC, such as normal, direct, or baremetal for a flavor that Ironic backs.
	// +optional
	// +kubebuilder:validation:MaxLength=64
	VNICType string `json:"vnicType,omitempty"`

	// profile is the port's binding profile. Most clouds allow it to admins only.
	// +optional
	Profile *BindingProfile `json:"profile,omitempty"`

	// enablePortSecurity defaults to true for a port that gets security groups, and else to the network's setting.
	// With false the port has no firewall, whatever groups its server or its cluster has.
	// +optional
	EnablePortSecurity *bool `json:"enablePortSecurity,omitempty"`

	// propagateUplinkStatus makes a virtual function's link follow that of its physical function.
	// +optional
	PropagateUplinkStatus *bool `json:"propagateUplinkStatus,omitempty"`

	// valueSpecs are further attributes of the create request, for Neutron extensions.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=32
	ValueSpecs []ValueSpec `json:"valueSpecs,omitempty"`
}

// FixedIP is one address of a port.
//
// +kubebuilder:validation:MinProperties=1
// +kubebuilder:validation:XValidation:rule="!has(self.ipAddress) || !has(self.fromPool)",message="set only one of ipAddress and fromPool",fieldPath=".fromPool"
type FixedIP struct {
	// subnet is where the address comes from.
	// +optional
	Subnet *SubnetParam `json:"subnet,omitempty"`

	// ipAddress is the address. Without it or fromPool, Neutron chooses.
	// +optional
	IPAddress IPAddress `json:"ipAddress,omitempty"`

	// fromPool is a Cluster API IPAM pool to claim the address from. Keep its range out of the subnet's allocation pools.
	// +optional
	FromPool *PoolReference `json:"fromPool,omitempty"`
}

// MACAddress is six pairs of hexadecimal digits, with colons.
//
// +kubebuilder:validation:MaxLength=17
// +kubebuilder:validation:Pattern=`^([0-9a-fA-F]{2}:){5}[0-9a-fA-F]{2}$`
type MACAddress string

// AddressPair is an address or a range that a port may send from.
type AddressPair struct {
	// ipAddress is an address or a CIDR.
	// +required
	// +kubebuilder:validation:MaxLength=49
	// +kubebuilder:validation:XValidation:rule="isIP(self) || isCIDR(self)",message="must be an IP address or a CIDR"
	IPAddress string `json:"ipAddress"`

	// macAddress defaults to the port's own.
	// +optional
	MACAddress MACAddress `json:"macAddress,omitempty"`
}

// BindingProfile tells the host how to plug a port.
type BindingProfile struct {
	// ovsHWOffload asks for Open vSwitch hardware offload.
	// +optional
	OVSHWOffload *bool `json:"ovsHWOffload,omitempty"`

	// trustedVF asks for a trusted SR-IOV virtual function.
	// +optional
	TrustedVF *bool `json:"trustedVF,omitempty"`
}

// ValueSpec is one further attribute of a port.
type ValueSpec struct {
	// name identifies this entry. It is not sent.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	Name string `json:"name"`

	// key is the attribute. It cannot be one that identifies the port or its owner.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	// +kubebuilder:validation:XValidation:rule="!(self in ['id', 'name', 'description', 'network_id', 'device_id', 'device_owner', 'project_id', 'tenant_id', 'shared'])",message="this attribute cannot be set through valueSpecs"
	Key string `json:"key"`

	// value is sent as a string.
	// +required
	// +kubebuilder:validation:MaxLength=1024
	Value string `json:"value"`
}
