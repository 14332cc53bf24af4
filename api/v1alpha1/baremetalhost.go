package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// BareMetalHost is one physical machine that BareMetalServers can claim. No edit of its spec erases a disk.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=ironstack,shortName=ishost
// +kubebuilder:metadata:labels="clusterctl.cluster.x-k8s.io/move="
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="State",type=string,JSONPath=`.status.state`
// +kubebuilder:printcolumn:name="Server",type=string,JSONPath=`.status.record.claim`
// +kubebuilder:printcolumn:name="Power",type=string,JSONPath=`.status.power`
// +kubebuilder:printcolumn:name="CPUs",type=integer,JSONPath=`.status.hardware.cpu.count`
// +kubebuilder:printcolumn:name="Memory-MiB",type=integer,JSONPath=`.status.hardware.ramMebibytes`
// +kubebuilder:printcolumn:name="Disks",type=string,JSONPath=`.status.disks`
// +kubebuilder:printcolumn:name="Model",type=string,JSONPath=`.status.hardware.systemVendor.productName`,priority=1
// +kubebuilder:printcolumn:name="BMC",type=string,JSONPath=`.spec.bmc.address`,priority=1
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type BareMetalHost struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec is what is wanted.
	// +required
	Spec BareMetalHostSpec `json:"spec"`

	// status is what was last seen.
	// +optional
	Status BareMetalHostStatus `json:"status,omitempty,omitzero"`
}

// GetConditions returns the conditions.
func (h *BareMetalHost) GetConditions() []metav1.Condition { return h.Status.Conditions }

// SetConditions replaces the conditions.
func (h *BareMetalHost) SetConditions(conditions []metav1.Condition) {
	h.Status.Conditions = conditions
}

// Admits reports whether servers of a namespace may claim this host.
func (h *BareMetalHost) Admits(namespace metav1.Object) bool {
	return namespace.GetName() == h.Namespace || h.Spec.AllowedNamespaces.include(namespace)
}

// BareMetalHostList is a list of BareMetalHosts.
//
// +kubebuilder:object:root=true
type BareMetalHostList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []BareMetalHost `json:"items"`
}

// BareMetalHostSpec describes a machine. All but ironicRef can change.
//
// +kubebuilder:validation:XValidation:rule="self.ironicRef == oldSelf.ironicRef",message="is immutable: create another host",fieldPath=".ironicRef"
// +kubebuilder:validation:XValidation:rule="has(self.bootMACAddress) || self.?externallyProvisioned.orValue(false)",message="is needed unless the host is externallyProvisioned",fieldPath=".bootMACAddress",reason=FieldValueRequired
// +kubebuilder:validation:XValidation:rule="self.bootMode != 'UEFISecureBoot' || self.bmc.address.matches('^(redfish|idrac|ilo5)[a-z+-]*://')",message="UEFISecureBoot needs a Redfish BMC",fieldPath=".bootMode"
// +kubebuilder:validation:XValidation:rule="self.bootMode != 'legacy' || !self.bmc.address.matches('^redfish-uefihttp[+:]')",message="cannot be legacy with redfish-uefihttp",fieldPath=".bootMode"
// +kubebuilder:validation:XValidation:rule="self.inspection != 'Redfish' || self.bmc.address.matches('^(redfish|idrac|ilo5)[a-z+-]*://')",message="Redfish needs a Redfish BMC",fieldPath=".inspection"
type BareMetalHostSpec struct {
	// ironicRef is the Ironic that drives this host.
	// +required
	IronicRef IronicReference `json:"ironicRef"`

	// conductorGroup picks the conductors of that Ironic that drive this host. Unset, it is the default group.
	// A change leaves the machine as it is, and waits for the end of a job in hand.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9_.-]+$`
	ConductorGroup string `json:"conductorGroup,omitempty"`

	// bmc is the way to the host's management controller.
	// +required
	BMC BMC `json:"bmc"`

	// bootMACAddress is that of the NIC on the provisioning network.
	// +optional
	BootMACAddress MACAddress `json:"bootMACAddress,omitempty"`

	// bootMode is how the host boots. A change applies from the next deploy.
	// +optional
	// +kubebuilder:default=UEFI
	BootMode BootMode `json:"bootMode,omitempty"`

	// architecture picks the agent that the host boots. The default is what inspection found.
	// +optional
	// +kubebuilder:validation:Enum=x86_64;aarch64
	Architecture string `json:"architecture,omitempty"`

	// inspection says how the hardware is found: InBand boots the agent, Redfish asks the BMC, and None finds nothing.
	// Only the agent can show that a new host's disks are blank, so with the other two the host waits for consent.
	// +optional
	// +kubebuilder:default=InBand
	Inspection InspectionMode `json:"inspection,omitempty"`

	// hardware is set by inspection, and kept here so that it outlasts a restore and Ironic's database.
	// Remove it to have the host inspected when it is next free, or state it yourself.
	// +optional
	Hardware *Hardware `json:"hardware,omitempty"`

	// rootDeviceHints pick the disk that an image is written to. Without them it is the smallest local disk of at least 4 GiB.
	// The disk is pinned by its identity when it is first picked, and picked anew for the next server when the hints change.
	// A remote or removable disk is picked only by its name, address, serial number or WWN.
	// +optional
	RootDeviceHints *RootDeviceHints `json:"rootDeviceHints,omitempty"`

	// automatedCleaningMode None keeps this host's disks on every release, whatever its server says, and on a consent.
	// Any other mode is the default for servers that name none, unless the host has kept data.
	// +optional
	AutomatedCleaningMode CleaningMode `json:"automatedCleaningMode,omitempty"`

	// online is the power state to keep a host in that is free or externallyProvisioned. Unset, it is never enforced.
	// A claimed host follows its server's power.
	// +optional
	Online *bool `json:"online,omitempty"`

	// maintenance keeps the host from being claimed or inspected. A server that has it goes on.
	// +optional
	Maintenance bool `json:"maintenance,omitempty"`

	// externallyProvisioned gives power control only. It takes effect once no server has the host.
	// When it is turned off again, the host is Occupied.
	// +optional
	ExternallyProvisioned bool `json:"externallyProvisioned,omitempty"`

	// detached takes the host out of Ironic and leaves the machine as it is. Its server keeps its claim.
	// +optional
	Detached bool `json:"detached,omitempty"`

	// allowedNamespaces are those, beside its own, whose servers may claim this host. The default is none.
	// +optional
	AllowedNamespaces AllowedNamespaces `json:"allowedNamespaces,omitempty,omitzero"`

	// guestLimits bound what each of those other namespaces can take.
	// +optional
	GuestLimits GuestLimits `json:"guestLimits,omitempty,omitzero"`
}

// GuestLimits count, for one guest namespace, all the hosts of this host's namespace. Give those the same limits.
type GuestLimits struct {
	// maxHosts is how many a guest can have at a time, those that it has left out of service included. The default is all that admit it.
	// +optional
	// +kubebuilder:validation:Minimum=1
	MaxHosts int32 `json:"maxHosts,omitempty"`

	// maxOutOfService is how many a guest can leave Occupied, set aside or reserved. It then gets no further host.
	// The default is a third of those that admit it, and at least 2.
	// +optional
	// +kubebuilder:validation:Minimum=1
	MaxOutOfService int32 `json:"maxOutOfService,omitempty"`
}

// IronicReference names an Ironic.
type IronicReference struct {
	// name is the Ironic's name.
	// +required
	Name ObjectName `json:"name"`

	// namespace defaults to the host's. An Ironic of another must have the host's in its allowedNamespaces.
	// +optional
	Namespace NamespaceName `json:"namespace,omitempty"`
}

// BMC is the way to a baseboard management controller.
type BMC struct {
	// address is scheme://host[:port][/path of the system]. On a host that may hold a system, a new one must show the same machine.
	// The schemes are ipmi (or none), redfish, redfish-virtualmedia,
	// redfish-uefihttp, idrac-redfish, idrac-virtualmedia, ilo5-redfish and ilo5-virtualmedia. All but ipmi take +http or +https.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:XValidation:rule="!self.contains('://') || self.matches('^(ipmi|(redfish(-virtualmedia|-uefihttp)?|(idrac|ilo5)-(redfish|virtualmedia))([+]https?)?)://')",message="the scheme must be ipmi, redfish, redfish-virtualmedia, redfish-uefihttp, idrac-redfish, idrac-virtualmedia, ilo5-redfish or ilo5-virtualmedia"
	// +kubebuilder:validation:XValidation:rule="!self.contains('@')",message="must hold no login: that goes in the Secret"
	Address string `json:"address"`

	// credentialsName is a Secret with the keys username and password.
	// +required
	CredentialsName ObjectName `json:"credentialsName"`

	// disableCertificateVerification accepts any certificate from the BMC.
	// +optional
	DisableCertificateVerification bool `json:"disableCertificateVerification,omitempty"`
}

// BootMode is the firmware interface that a host boots by.
//
// +kubebuilder:validation:Enum=UEFI;UEFISecureBoot;legacy
type BootMode string

// The boot modes.
const (
	BootModeUEFI       BootMode = "UEFI"
	BootModeSecureBoot BootMode = "UEFISecureBoot"
	BootModeLegacy     BootMode = "legacy"
)

// InspectionMode says how a host's hardware is found.
//
// +kubebuilder:validation:Enum=InBand;Redfish;None
type InspectionMode string

// The inspection modes.
const (
	InspectionInBand  InspectionMode = "InBand"
	InspectionRedfish InspectionMode = "Redfish"
	InspectionNone    InspectionMode = "None"
)

// CleaningMode says what a release does to a host's disks. RootDisk erases the partition table and signatures of the root disk,
// and Metadata those of all local disks. Full erases all data on the local disks, which can take hours.
//
// +kubebuilder:validation:Enum=RootDisk;Metadata;Full;None
type CleaningMode string

// The cleaning modes.
const (
	CleaningRootDisk CleaningMode = "RootDisk"
	CleaningMetadata CleaningMode = "Metadata"
	CleaningFull     CleaningMode = "Full"
	CleaningNone     CleaningMode = "None"
)

// BareMetalHostStatus is what was last seen of a host.
type BareMetalHostStatus struct {
	// conditions are Ready and Paused. A ready host can be claimed, does what its server asks, or is under power control.
	// +optional
	// +listType=map
	// +listMapKey=type
	// +kubebuilder:validation:MaxItems=32
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// state is that of the record, or Registering, Claimed, ExternallyProvisioned or Detached.
	// +optional
	State HostState `json:"state,omitempty"`

	// power is what the BMC last reported to Ironic. It is Unknown when either does not answer.
	// +optional
	// +kubebuilder:validation:Enum=Running;Stopped;Unknown
	Power PowerState `json:"power,omitempty"`

	// powerTime is when power got its value.
	// +optional
	PowerTime *metav1.Time `json:"powerTime,omitempty"`

	// powerHold answers the annotation power-hold, by which an InstanceHA fences the host.
	// +optional
	PowerHold *PowerHold `json:"powerHold,omitempty"`

	// hardware repeats spec.hardware.
	// +optional
	Hardware *Hardware `json:"hardware,omitempty"`

	// disks sums up the disks, as in "1x480GB,4x8TB".
	// +optional
	Disks string `json:"disks,omitempty"`

	// nodeID is the UUID of the host's node in Ironic.
	// +optional
	NodeID string `json:"nodeID,omitempty"`

	// record repeats the annotations that the controllers keep, and restores them if all are dropped.
	// +optional
	Record BareMetalHostRecord `json:"record,omitempty,omitzero"`
}

// PowerHold is what has come of one request to switch a host and keep it so.
type PowerHold struct {
	// token is that of the request.
	// +required
	Token string `json:"token"`

	// reached says that the BMC has reported the power, after the request.
	// +optional
	Reached bool `json:"reached,omitempty"`

	// reason is why the last try failed. There will be another.
	// +optional
	Reason string `json:"reason,omitempty"`

	// message tells more.
	// +optional
	Message string `json:"message,omitempty"`
}
