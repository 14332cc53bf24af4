package v1alpha1

// OpenStackIdentityReference selects an entry of a clouds.yaml.
type OpenStackIdentityReference struct {
	// type is the kind of object that holds the credentials.
	// +optional
	// +kubebuilder:default=Secret
	Type IdentityType `json:"type,omitempty"`

	// name is a Secret in the same namespace, with the key clouds.yaml and, if needed, secure.yaml and cacert.
	// With the type ClusterIdentity, it is an OpenStackClusterIdentity that selects this namespace.
	// +required
	Name ObjectName `json:"name"`

	// cloudName is the entry of clouds.yaml to use.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=256
	CloudName string `json:"cloudName"`

	// region takes the place of the entry's own region.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	Region string `json:"region,omitempty"`
}

// IdentityType is a kind of object that holds credentials.
//
// +kubebuilder:validation:Enum=Secret;ClusterIdentity
type IdentityType string

// The types of identity.
const (
	IdentitySecret  IdentityType = "Secret"
	IdentityCluster IdentityType = "ClusterIdentity"
)

// UUID is the ID of an OpenStack resource.
//
// +kubebuilder:validation:MaxLength=36
// +kubebuilder:validation:Pattern=`^[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}$`
type UUID string

// NeutronTag is a tag on a Neutron resource. It cannot hold a comma.
//
// +kubebuilder:validation:MinLength=1
// +kubebuilder:validation:MaxLength=255
// +kubebuilder:validation:Pattern=`^[^,]+$`
type NeutronTag string

// NeutronFilter finds a Neutron resource. Every field that is set must match.
//
// +kubebuilder:validation:MinProperties=1
type NeutronFilter struct {
	// name is the exact name.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	Name string `json:"name,omitempty"`

	// description is the exact description.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	Description string `json:"description,omitempty"`

	// projectID is the project that owns the resource.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=64
	ProjectID string `json:"projectID,omitempty"`

	// tags must all be on the resource.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=50
	Tags []NeutronTag `json:"tags,omitempty"`

	// tagsAny needs one of these tags on the resource.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=50
	TagsAny []NeutronTag `json:"tagsAny,omitempty"`

	// notTags leaves out resources that have all of these tags.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=50
	NotTags []NeutronTag `json:"notTags,omitempty"`

	// notTagsAny leaves out resources that have any of these tags.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=50
	NotTagsAny []NeutronTag `json:"notTagsAny,omitempty"`
}

// NetworkParam refers to one network.
//
// +kubebuilder:validation:XValidation:rule="has(self.id) != has(self.filter)",message="set exactly one of id and filter"
type NetworkParam struct {
	// id is the network's ID.
	// +optional
	ID UUID `json:"id,omitempty"`

	// filter must match exactly one network.
	// +optional
	Filter *NeutronFilter `json:"filter,omitempty"`
}

// SecurityGroupParam refers to security groups.
//
// +kubebuilder:validation:XValidation:rule="has(self.id) != has(self.filter)",message="set exactly one of id and filter"
type SecurityGroupParam struct {
	// id is the group's ID.
	// +optional
	ID UUID `json:"id,omitempty"`

	// filter looks in the credential's project, unless it names another. With a name it must match exactly one group;
	// without, every group that matches is used.
	// +optional
	Filter *NeutronFilter `json:"filter,omitempty"`
}

// SubnetParam refers to one subnet.
//
// +kubebuilder:validation:XValidation:rule="has(self.id) != has(self.filter)",message="set exactly one of id and filter"
type SubnetParam struct {
	// id is the subnet's ID.
	// +optional
	ID UUID `json:"id,omitempty"`

	// filter must match exactly one subnet. Where a network is given, only its subnets count.
	// +optional
	Filter *SubnetFilter `json:"filter,omitempty"`
}

// SubnetFilter finds a subnet. Every field that is set must match.
//
// +kubebuilder:validation:MinProperties=1
type SubnetFilter struct {
	NeutronFilter `json:",inline"`

	// ipVersion is 4 or 6.
	// +optional
	// +kubebuilder:validation:Enum=4;6
	IPVersion int32 `json:"ipVersion,omitempty"`

	// gatewayIP is the gateway's address.
	// +optional
	GatewayIP IPAddress `json:"gatewayIP,omitempty"`

	// cidr is the subnet's range.
	// +optional
	// +kubebuilder:validation:MaxLength=49
	// +kubebuilder:validation:Format=cidr
	CIDR string `json:"cidr,omitempty"`

	// ipv6AddressMode is how IPv6 addresses are assigned.
	// +optional
	// +kubebuilder:validation:Enum=slaac;dhcpv6-stateful;dhcpv6-stateless
	IPv6AddressMode string `json:"ipv6AddressMode,omitempty"`

	// ipv6RAMode is how IPv6 routers advertise.
	// +optional
	// +kubebuilder:validation:Enum=slaac;dhcpv6-stateful;dhcpv6-stateless
	IPv6RAMode string `json:"ipv6RAMode,omitempty"`
}

// ImageParam refers to one image.
//
// +kubebuilder:validation:XValidation:rule="!has(self.imageRef)",message="imageRef needs the OpenStack Resource Controller, which Ironstack does not use: set id or filter",fieldPath=".imageRef"
// +kubebuilder:validation:XValidation:rule="has(self.imageRef) || has(self.id) != has(self.filter)",message="set exactly one of id and filter"
type ImageParam struct {
	// id is the image's ID.
	// +optional
	ID UUID `json:"id,omitempty"`

	// filter must match exactly one image.
	// +optional
	Filter *ImageFilter `json:"filter,omitempty"`

	// imageRef is always refused. It is in the schema so that a CAPO manifest that uses it is told why.
	// +optional
	ImageRef *LocalReference `json:"imageRef,omitempty"`
}

// ImageFilter finds an image. Every field that is set must match.
//
// +kubebuilder:validation:XValidation:rule="has(self.name) || (has(self.tags) && size(self.tags) > 0)",message="set name or tags"
type ImageFilter struct {
	// name is the exact name.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	Name string `json:"name,omitempty"`

	// tags must all be on the image.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=50
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=255
	Tags []string `json:"tags,omitempty"`
}

// ServerGroupParam refers to one server group.
//
// +kubebuilder:validation:XValidation:rule="has(self.id) != has(self.filter)",message="set exactly one of id and filter"
type ServerGroupParam struct {
	// id is the group's ID.
	// +optional
	ID UUID `json:"id,omitempty"`

	// filter must match exactly one group.
	// +optional
	Filter *ServerGroupFilter `json:"filter,omitempty"`
}

// ServerGroupFilter finds a server group.
type ServerGroupFilter struct {
	// name is the exact name.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	Name string `json:"name"`
}
