package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// BareMetalServer is one deployment of an image on one BareMetalHost. It works with or without Cluster API.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=ironstack,shortName=isbms
// +kubebuilder:metadata:labels="clusterctl.cluster.x-k8s.io/move-hierarchy="
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Host",type=string,JSONPath=`.status.hostName`
// +kubebuilder:printcolumn:name="Power",type=string,JSONPath=`.status.power`
// +kubebuilder:printcolumn:name="Address",type=string,JSONPath=`.status.addresses[0].address`
// +kubebuilder:printcolumn:name="Zone",type=string,JSONPath=`.status.failureDomain`,priority=1
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type BareMetalServer struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec is what is wanted.
	// +required
	Spec BareMetalServerSpec `json:"spec"`

	// status is what was last seen.
	// +optional
	Status BareMetalServerStatus `json:"status,omitempty,omitzero"`
}

// GetConditions returns the conditions.
func (b *BareMetalServer) GetConditions() []metav1.Condition { return b.Status.Conditions }

// SetConditions replaces the conditions.
func (b *BareMetalServer) SetConditions(conditions []metav1.Condition) {
	b.Status.Conditions = conditions
}

// GetServerStatus returns the part of the status that all servers share.
func (b *BareMetalServer) GetServerStatus() *ServerStatus { return &b.Status.ServerStatus }

// GetWantedPower returns spec.power.
func (b *BareMetalServer) GetWantedPower() PowerState { return b.Spec.Power }

// GetPlacement returns none.
func (b *BareMetalServer) GetPlacement() Placement { return Placement{} }

// BareMetalServerList is a list of BareMetalServers.
//
// +kubebuilder:object:root=true
type BareMetalServerList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []BareMetalServer `json:"items"`
}

// BareMetalServerSpec describes a deployment. Only power, deletionPolicy and automatedCleaningMode can change.
//
// +kubebuilder:validation:XValidation:rule="has(self.adopt) || has(self.image)",message="set an image",fieldPath=".image",reason=FieldValueRequired
// +kubebuilder:validation:XValidation:rule="!has(self.adopt) || has(self.hostName)",message="name the host to adopt",fieldPath=".hostName",reason=FieldValueRequired
// +kubebuilder:validation:XValidation:rule="has(self.hostName) ? has(oldSelf.hostName) && self.hostName == oldSelf.hostName : !has(oldSelf.hostName)",message="is immutable: create another server",fieldPath=".hostName"
// +kubebuilder:validation:XValidation:rule="has(self.hostNamespace) ? has(oldSelf.hostNamespace) && self.hostNamespace == oldSelf.hostNamespace : !has(oldSelf.hostNamespace)",message="is immutable: create another server",fieldPath=".hostNamespace"
// +kubebuilder:validation:XValidation:rule="has(self.hostSelector) ? has(oldSelf.hostSelector) && self.hostSelector == oldSelf.hostSelector : !has(oldSelf.hostSelector)",message="is immutable: create another server",fieldPath=".hostSelector"
// +kubebuilder:validation:XValidation:rule="has(self.requirements) ? has(oldSelf.requirements) && self.requirements == oldSelf.requirements : !has(oldSelf.requirements)",message="is immutable: create another server",fieldPath=".requirements"
// +kubebuilder:validation:XValidation:rule="has(self.failureDomain) ? has(oldSelf.failureDomain) && self.failureDomain == oldSelf.failureDomain : !has(oldSelf.failureDomain)",message="is immutable: create another server",fieldPath=".failureDomain"
// +kubebuilder:validation:XValidation:rule="has(self.reuseGroup) ? has(oldSelf.reuseGroup) && self.reuseGroup == oldSelf.reuseGroup : !has(oldSelf.reuseGroup)",message="is immutable: create another server",fieldPath=".reuseGroup"
// +kubebuilder:validation:XValidation:rule="has(self.image) ? has(oldSelf.image) && self.image == oldSelf.image : !has(oldSelf.image)",message="is immutable: create another server",fieldPath=".image"
// +kubebuilder:validation:XValidation:rule="has(self.userDataRef) ? has(oldSelf.userDataRef) && self.userDataRef == oldSelf.userDataRef : !has(oldSelf.userDataRef)",message="is immutable: create another server",fieldPath=".userDataRef"
// +kubebuilder:validation:XValidation:rule="has(self.metaData) ? has(oldSelf.metaData) && self.metaData == oldSelf.metaData : !has(oldSelf.metaData)",message="is immutable: create another server",fieldPath=".metaData"
// +kubebuilder:validation:XValidation:rule="has(self.networkData) ? has(oldSelf.networkData) && self.networkData == oldSelf.networkData : !has(oldSelf.networkData)",message="is immutable: create another server",fieldPath=".networkData"
// +kubebuilder:validation:XValidation:rule="has(self.adopt) ? has(oldSelf.adopt) && self.adopt == oldSelf.adopt : !has(oldSelf.adopt)",message="is immutable: create another server",fieldPath=".adopt"
type BareMetalServerSpec struct {
	// hostName asks for one host. With neither it nor hostSelector, any free host will do.
	// +optional
	HostName ObjectName `json:"hostName,omitempty"`

	BareMetalInstanceSpec `json:",inline"`

	// reuseGroup makes the server prefer the hosts that earlier servers of this group had, and wait for one that is being released.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=512
	ReuseGroup string `json:"reuseGroup,omitempty"`

	// userDataRef is a Secret whose key value holds text for cloud-init or Ignition. It is read for each deploy.
	// +optional
	UserDataRef *LocalReference `json:"userDataRef,omitempty"`

	// power is the state to keep the host in. Unset, it is observed and never enforced.
	// +optional
	// +kubebuilder:validation:Enum=Running;Stopped
	Power PowerState `json:"power,omitempty"`

	// deletionPolicy Retain leaves the host running and Occupied. The default is Delete, or Retain with adopt.
	// +optional
	DeletionPolicy DeletionPolicy `json:"deletionPolicy,omitempty"`

	// adopt takes over the Occupied host of hostName without touching it.
	// +optional
	Adopt *BareMetalAdoption `json:"adopt,omitempty"`
}

// BareMetalInstanceSpec is what a server and a machine both say of a deployment.
type BareMetalInstanceSpec struct {
	// hostNamespace is where the hosts are. The default is the server's own. Hosts of another must have it in their allowedNamespaces.
	// +optional
	HostNamespace NamespaceName `json:"hostNamespace,omitempty"`

	// hostSelector picks hosts by their labels.
	// +optional
	HostSelector *metav1.LabelSelector `json:"hostSelector,omitempty"`

	// requirements pick hosts by their hardware. Of those that fit, the smallest is taken.
	// +optional
	Requirements *HostRequirements `json:"requirements,omitempty"`

	// failureDomain admits only hosts with this value of the label ironstack.cluster.x-k8s.io/failure-domain.
	// A Machine's own failureDomain takes its place.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=256
	FailureDomain string `json:"failureDomain,omitempty"`

	// image is what the host runs.
	// +optional
	Image *DiskImage `json:"image,omitempty"`

	// metaData is added to the config drive's metadata, which has uuid, name, hostname and provider_id.
	// +optional
	// +kubebuilder:validation:MinProperties=1
	// +kubebuilder:validation:MaxProperties=128
	// +kubebuilder:validation:XValidation:rule="!('uuid' in self || 'provider_id' in self)",message="uuid and provider_id are set by the provider"
	MetaData map[string]MetaDataValue `json:"metaData,omitempty"`

	// networkData configures the host's network through the config drive. Without it the image decides.
	// +optional
	NetworkData *NetworkData `json:"networkData,omitempty"`

	// automatedCleaningMode says what the release does to the disks. The default is the host's mode, or else RootDisk.
	// It is None for a server that was adopted. A release that a remediation has caused erases no more than RootDisk.
	// +optional
	AutomatedCleaningMode CleaningMode `json:"automatedCleaningMode,omitempty"`
}

// MetaDataValue is a value in a config drive's metadata.
//
// +kubebuilder:validation:MaxLength=4096
type MetaDataValue string

// HostRequirements are the least that a host must have. A host whose hardware is not known meets none.
type HostRequirements struct {
	// minCPUs is the least number of hardware threads.
	// +optional
	// +kubebuilder:validation:Minimum=1
	MinCPUs int32 `json:"minCPUs,omitempty"`

	// minMemoryGiB is the least memory.
	// +optional
	// +kubebuilder:validation:Minimum=1
	MinMemoryGiB int32 `json:"minMemoryGiB,omitempty"`

	// architecture is that of the image.
	// +optional
	// +kubebuilder:validation:Enum=x86_64;aarch64
	Architecture string `json:"architecture,omitempty"`
}

// BareMetalAdoption describes a system that a host runs already.
type BareMetalAdoption struct {
	// providerID is the one that its Node has. The default is ironstack://<namespace>/<name>.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=512
	ProviderID string `json:"providerID,omitempty"`
}

// BareMetalServerStatus is what was last seen of a server.
type BareMetalServerStatus struct {
	ServerStatus `json:",inline"`

	// hostName is the host that the server has claimed.
	// +optional
	HostName string `json:"hostName,omitempty"`

	// record repeats the annotations that the controller keeps, and restores them if all are dropped.
	// +optional
	Record BareMetalServerRecord `json:"record,omitempty,omitzero"`
}

// BareMetalServerRecord is what a server's annotations hold.
type BareMetalServerRecord struct {
	// id is the server's random identity.
	// +optional
	ID string `json:"id,omitempty"`

	// mark is on the server's host.
	// +optional
	Mark string `json:"mark,omitempty"`

	// host is the one host that the server may hold. It is saved before the claim.
	// +optional
	Host string `json:"host,omitempty"`

	// deployed is true once the server has run. From then on it never deploys again, nor takes another host.
	// +optional
	Deployed bool `json:"deployed,omitempty"`

	// failedHosts are the hosts that were set aside because this server's deploy failed on them.
	// +optional
	// +listType=atomic
	FailedHosts []string `json:"failedHosts,omitempty"`
}
