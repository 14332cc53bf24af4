package v1alpha1

// OpenStackInstanceSpec describes a Nova instance with its ports and disks. It cannot change once it is applied.
type OpenStackInstanceSpec struct {
	// flavor is the flavor's name.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	Flavor string `json:"flavor,omitempty"`

	// flavorID is the flavor's ID. It wins over flavor.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	FlavorID string `json:"flavorID,omitempty"`

	// image is what the instance boots.
	// +optional
	Image *ImageParam `json:"image,omitempty"`

	// sshKeyName is a key pair of the credential's user.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	SSHKeyName string `json:"sshKeyName,omitempty"`

	// availabilityZone is the zone to run in. A Machine's failure domain wins over it.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	AvailabilityZone string `json:"availabilityZone,omitempty"`

	// ports are the instance's NICs, in order. A machine with none gets one on the cluster's network.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=32
	Ports []Port `json:"ports,omitempty"`

	// securityGroups are put on each port that names none, unless it sets enablePortSecurity to false.
	// With none at all, Neutron applies the project's default group.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=32
	SecurityGroups []SecurityGroupParam `json:"securityGroups,omitempty"`

	// floatingIPPoolRef is a pool to claim a floating IP from, which goes on the first IPv4 address of the first port.
	// +optional
	FloatingIPPoolRef *FloatingIPPoolReference `json:"floatingIPPoolRef,omitempty"`

	// trunk makes each port the parent of a trunk, unless the port says otherwise.
	// +optional
	Trunk *bool `json:"trunk,omitempty"`

	// rootVolume boots the instance from a volume instead of the flavor's local disk.
	// +optional
	RootVolume *RootVolume `json:"rootVolume,omitempty"`

	// additionalBlockDevices are further disks. They are deleted with the instance.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=32
	AdditionalBlockDevices []AdditionalBlockDevice `json:"additionalBlockDevices,omitempty"`

	// serverGroup is an existing server group to join.
	// +optional
	ServerGroup *ServerGroupParam `json:"serverGroup,omitempty"`

	// schedulerHintAdditionalProperties are further hints for Nova's scheduler.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=32
	SchedulerHintAdditionalProperties []SchedulerHint `json:"schedulerHintAdditionalProperties,omitempty"`

	// tags are put on the instance, its ports and its trunks. Nova allows 50, and the server's mark is one.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=49
	Tags []ServerTag `json:"tags,omitempty"`

	// serverMetadata is the instance's metadata.
	// +optional
	// +listType=map
	// +listMapKey=key
	// +kubebuilder:validation:MaxItems=127
	ServerMetadata []ServerMetadata `json:"serverMetadata,omitempty"`

	// configDrive gives the instance its metadata and user data on a disk too.
	// +optional
	ConfigDrive *bool `json:"configDrive,omitempty"`
}

// ServerTag is a tag on an instance: up to 60 characters, with no comma or slash.
//
// +kubebuilder:validation:MinLength=1
// +kubebuilder:validation:MaxLength=60
// +kubebuilder:validation:Pattern=`^[^,/]+$`
// +kubebuilder:validation:XValidation:rule="!self.startsWith('ironstack-mark')",message="tags that start with ironstack-mark are reserved"
type ServerTag string

// ServerMetadata is one item of an instance's metadata.
type ServerMetadata struct {
	// key holds letters, digits, spaces and the signs _ : . -
	// +required
	// +kubebuilder:validation:MaxLength=255
	// +kubebuilder:validation:Pattern=`^[a-zA-Z0-9_:. -]+$`
	// +kubebuilder:validation:XValidation:rule="self != 'ironstack-mark'",message="this key is reserved"
	Key string `json:"key"`

	// value is the item's value.
	// +required
	// +kubebuilder:validation:MaxLength=255
	Value string `json:"value"`
}

// SchedulerHint is one hint for Nova's scheduler.
type SchedulerHint struct {
	// name is the hint's name.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	Name string `json:"name"`

	// value is the hint's value.
	// +required
	Value SchedulerHintValue `json:"value"`
}

// SchedulerHintType is the JSON type of a hint.
//
// +kubebuilder:validation:Enum=Bool;String;Number
type SchedulerHintType string

// The types of hint.
const (
	SchedulerHintBool   SchedulerHintType = "Bool"
	SchedulerHintString SchedulerHintType = "String"
	SchedulerHintNumber SchedulerHintType = "Number"
)

// SchedulerHintValue holds the one field that its type names.
//
// +kubebuilder:validation:XValidation:rule="has(self.bool) == (self.type == 'Bool') && has(self.string) == (self.type == 'String') && has(self.number) == (self.type == 'Number')",message="set the one of bool, string and number that type names"
type SchedulerHintValue struct {
	// type says which field holds the value.
	// +required
	Type SchedulerHintType `json:"type"`

	// bool is the value of type Bool.
	// +optional
	Bool *bool `json:"bool,omitempty"`

	// string is the value of type String.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	String *string `json:"string,omitempty"`

	// number is the value of type Number.
	// +optional
	Number *int64 `json:"number,omitempty"`
}
