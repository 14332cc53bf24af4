package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// OpenStackServer is one Nova instance with its ports and volumes. It works with or without Cluster API.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=ironstack,shortName=isos
// +kubebuilder:metadata:labels="clusterctl.cluster.x-k8s.io/move-hierarchy="
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="State",type=string,JSONPath=`.status.instanceState`
// +kubebuilder:printcolumn:name="Address",type=string,JSONPath=`.status.addresses[0].address`
// +kubebuilder:printcolumn:name="Zone",type=string,JSONPath=`.status.failureDomain`,priority=1
// +kubebuilder:printcolumn:name="Instance",type=string,JSONPath=`.status.instanceID`,priority=1
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type OpenStackServer struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec is what is wanted.
	// +required
	Spec OpenStackServerSpec `json:"spec"`

	// status is what was last seen.
	// +optional
	Status OpenStackServerStatus `json:"status,omitempty,omitzero"`
}

// GetConditions returns the conditions.
func (o *OpenStackServer) GetConditions() []metav1.Condition { return o.Status.Conditions }

// SetConditions replaces the conditions.
func (o *OpenStackServer) SetConditions(conditions []metav1.Condition) {
	o.Status.Conditions = conditions
}

// OpenStackServerList is a list of OpenStackServers.
//
// +kubebuilder:object:root=true
type OpenStackServerList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []OpenStackServer `json:"items"`
}

// GetServerStatus returns the part of the status that all servers share.
func (o *OpenStackServer) GetServerStatus() *ServerStatus { return &o.Status.ServerStatus }

// GetWantedPower returns spec.power.
func (o *OpenStackServer) GetWantedPower() PowerState { return o.Spec.Power }

// GetPlacement returns where the instance was last seen.
func (o *OpenStackServer) GetPlacement() Placement {
	return Placement{
		Region: o.Annotations[RegionAnnotation], ProjectID: o.Annotations[ProjectIDAnnotation], InstanceID: o.Status.InstanceID,
		HostID: o.Status.HostID,
	}
}

// OpenStackServerSpec describes an instance. Only identityRef, power and deletionPolicy can change.
//
// +kubebuilder:validation:XValidation:rule="has(self.adopt) || has(self.flavor) || has(self.flavorID)",message="set flavor or flavorID",fieldPath=".flavor",reason=FieldValueRequired
// +kubebuilder:validation:XValidation:rule="has(self.adopt) || has(self.image)",message="set an image",fieldPath=".image",reason=FieldValueRequired
// +kubebuilder:validation:XValidation:rule="has(self.adopt) || (has(self.ports) && size(self.ports) > 0)",message="set at least one port",fieldPath=".ports",reason=FieldValueRequired
// +kubebuilder:validation:XValidation:rule="!has(self.ports) || self.ports.all(p, has(p.network) || (has(p.fixedIPs) && p.fixedIPs.exists(ip, has(ip.subnet))))",message="each port needs a network, or a subnet in fixedIPs",fieldPath=".ports"
// +kubebuilder:validation:XValidation:rule="has(self.flavor) ? has(oldSelf.flavor) && self.flavor == oldSelf.flavor : !has(oldSelf.flavor)",message="is immutable: create another server",fieldPath=".flavor"
// +kubebuilder:validation:XValidation:rule="has(self.flavorID) ? has(oldSelf.flavorID) && self.flavorID == oldSelf.flavorID : !has(oldSelf.flavorID)",message="is immutable: create another server",fieldPath=".flavorID"
// +kubebuilder:validation:XValidation:rule="has(self.image) ? has(oldSelf.image) && self.image == oldSelf.image : !has(oldSelf.image)",message="is immutable: create another server",fieldPath=".image"
// +kubebuilder:validation:XValidation:rule="has(self.sshKeyName) && has(oldSelf.sshKeyName) ? self.sshKeyName == oldSelf.sshKeyName : (has(self.sshKeyName) ? size(self.sshKeyName) : 0) + (has(oldSelf.sshKeyName) ? size(oldSelf.sshKeyName) : 0) == 0",message="is immutable: create another server",fieldPath=".sshKeyName"
// +kubebuilder:validation:XValidation:rule="has(self.availabilityZone) && has(oldSelf.availabilityZone) ? self.availabilityZone == oldSelf.availabilityZone : (has(self.availabilityZone) ? size(self.availabilityZone) : 0) + (has(oldSelf.availabilityZone) ? size(oldSelf.availabilityZone) : 0) == 0",message="is immutable: create another server",fieldPath=".availabilityZone"
// +kubebuilder:validation:XValidation:rule="has(self.ports) && has(oldSelf.ports) ? self.ports == oldSelf.ports : (has(self.ports) ? size(self.ports) : 0) + (has(oldSelf.ports) ? size(oldSelf.ports) : 0) == 0",message="is immutable: create another server",fieldPath=".ports"
// +kubebuilder:validation:XValidation:rule="has(self.securityGroups) && has(oldSelf.securityGroups) ? self.securityGroups == oldSelf.securityGroups : (has(self.securityGroups) ? size(self.securityGroups) : 0) + (has(oldSelf.securityGroups) ? size(oldSelf.securityGroups) : 0) == 0",message="is immutable: create another server",fieldPath=".securityGroups"
// +kubebuilder:validation:XValidation:rule="has(self.floatingIPPoolRef) ? has(oldSelf.floatingIPPoolRef) && self.floatingIPPoolRef == oldSelf.floatingIPPoolRef : !has(oldSelf.floatingIPPoolRef)",message="is immutable: create another server",fieldPath=".floatingIPPoolRef"
// +kubebuilder:validation:XValidation:rule="self.?trunk.orValue(false) == oldSelf.?trunk.orValue(false)",message="is immutable: create another server",fieldPath=".trunk"
// +kubebuilder:validation:XValidation:rule="has(self.rootVolume) ? has(oldSelf.rootVolume) && self.rootVolume == oldSelf.rootVolume : !has(oldSelf.rootVolume)",message="is immutable: create another server",fieldPath=".rootVolume"
// +kubebuilder:validation:XValidation:rule="has(self.additionalBlockDevices) && has(oldSelf.additionalBlockDevices) ? self.additionalBlockDevices == oldSelf.additionalBlockDevices : (has(self.additionalBlockDevices) ? size(self.additionalBlockDevices) : 0) + (has(oldSelf.additionalBlockDevices) ? size(oldSelf.additionalBlockDevices) : 0) == 0",message="is immutable: create another server",fieldPath=".additionalBlockDevices"
// +kubebuilder:validation:XValidation:rule="has(self.serverGroup) ? has(oldSelf.serverGroup) && self.serverGroup == oldSelf.serverGroup : !has(oldSelf.serverGroup)",message="is immutable: create another server",fieldPath=".serverGroup"
// +kubebuilder:validation:XValidation:rule="has(self.schedulerHintAdditionalProperties) && has(oldSelf.schedulerHintAdditionalProperties) ? self.schedulerHintAdditionalProperties == oldSelf.schedulerHintAdditionalProperties : (has(self.schedulerHintAdditionalProperties) ? size(self.schedulerHintAdditionalProperties) : 0) + (has(oldSelf.schedulerHintAdditionalProperties) ? size(oldSelf.schedulerHintAdditionalProperties) : 0) == 0",message="is immutable: create another server",fieldPath=".schedulerHintAdditionalProperties"
// +kubebuilder:validation:XValidation:rule="has(self.tags) && has(oldSelf.tags) ? self.tags == oldSelf.tags : (has(self.tags) ? size(self.tags) : 0) + (has(oldSelf.tags) ? size(oldSelf.tags) : 0) == 0",message="is immutable: create another server",fieldPath=".tags"
// +kubebuilder:validation:XValidation:rule="has(self.serverMetadata) && has(oldSelf.serverMetadata) ? self.serverMetadata == oldSelf.serverMetadata : (has(self.serverMetadata) ? size(self.serverMetadata) : 0) + (has(oldSelf.serverMetadata) ? size(oldSelf.serverMetadata) : 0) == 0",message="is immutable: create another server",fieldPath=".serverMetadata"
// +kubebuilder:validation:XValidation:rule="self.?configDrive.orValue(false) == oldSelf.?configDrive.orValue(false)",message="is immutable: create another server",fieldPath=".configDrive"
// +kubebuilder:validation:XValidation:rule="has(self.userDataRef) ? has(oldSelf.userDataRef) && self.userDataRef == oldSelf.userDataRef : !has(oldSelf.userDataRef)",message="is immutable: create another server",fieldPath=".userDataRef"
// +kubebuilder:validation:XValidation:rule="has(self.adopt) ? has(oldSelf.adopt) && self.adopt == oldSelf.adopt : !has(oldSelf.adopt)",message="is immutable: create another server",fieldPath=".adopt"
// +kubebuilder:validation:XValidation:rule="!has(self.serverGroup) || !has(self.schedulerHintAdditionalProperties) || self.schedulerHintAdditionalProperties.all(h, h.name != 'group')",message="cannot have the hint group beside a server group",fieldPath=".schedulerHintAdditionalProperties"
type OpenStackServerSpec struct {
	// identityRef selects the credentials. It may change to others of the same project and region.
	// +required
	IdentityRef OpenStackIdentityReference `json:"identityRef"`

	OpenStackInstanceSpec `json:",inline"`

	// userDataRef is a Secret whose key "value" holds the user data, up to 49,149 bytes. The server waits for it,
	// and reads it only to create the instance.
	// +optional
	UserDataRef *LocalReference `json:"userDataRef,omitempty"`

	// power is the power state to keep the instance in. Unset, power is reported and never changed.
	// +optional
	// +kubebuilder:validation:Enum=Running;Stopped
	Power PowerState `json:"power,omitempty"`

	// deletionPolicy says whether deleting this object deletes the instance. The default is Delete,
	// and Retain for an adopted instance. A retained instance loses its mark, so it can be adopted.
	// +optional
	DeletionPolicy DeletionPolicy `json:"deletionPolicy,omitempty"`

	// adopt takes over an existing instance without touching it. The fields that describe an instance are then ignored.
	// +optional
	Adopt *OpenStackAdoption `json:"adopt,omitempty"`
}

// OpenStackAdoption names an instance to take over.
type OpenStackAdoption struct {
	// id is an instance of the credential's project that no other server holds.
	// +required
	ID UUID `json:"id"`
}

// OpenStackServerStatus is what was last seen of an instance.
type OpenStackServerStatus struct {
	ServerStatus `json:",inline"`

	// instanceID is the instance's ID in Nova.
	// +optional
	InstanceID string `json:"instanceID,omitempty"`

	// instanceState is Nova's status, such as BUILD, ACTIVE, SHUTOFF, MIGRATING, ERROR or DELETED.
	// +optional
	InstanceState string `json:"instanceState,omitempty"`

	// hostID is Nova's hash of the project and the compute host. Instances of one project have the same if they share a host.
	// +optional
	HostID string `json:"hostID,omitempty"`

	// record repeats the server's annotations. If an edit drops them, they are put back from here.
	// +optional
	Record OpenStackServerRecord `json:"record,omitempty,omitzero"`
}

// OpenStackServerRecord is who a server is and what it has made.
type OpenStackServerRecord struct {
	// id is the server's random identity.
	// +optional
	ID string `json:"id,omitempty"`

	// mark is on every resource that the server made.
	// +optional
	Mark string `json:"mark,omitempty"`

	// projectID is the project that holds the resources.
	// +optional
	ProjectID string `json:"projectID,omitempty"`

	// region is the region that holds the resources.
	// +optional
	Region string `json:"region,omitempty"`

	// attempt numbers the attempt to create the instance that is under way or succeeded.
	// +optional
	Attempt int32 `json:"attempt,omitempty"`

	// instanceID is the instance that was created or adopted.
	// +optional
	InstanceID string `json:"instanceID,omitempty"`

	// portIDs are the ports made for the instance.
	// +optional
	// +listType=atomic
	PortIDs []string `json:"portIDs,omitempty"`

	// volumeIDs are the volumes made for the instance.
	// +optional
	// +listType=atomic
	VolumeIDs []string `json:"volumeIDs,omitempty"`

	// floatingIP is the address from floatingIPPoolRef, once it has been put on the instance's port.
	// +optional
	FloatingIP string `json:"floatingIP,omitempty"`
}
