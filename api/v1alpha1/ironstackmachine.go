package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
)

// IronstackMachine is the infrastructure of a Cluster API Machine. It creates a server, or binds one, and mirrors its status.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=ironstack;cluster-api,shortName=ism
// +kubebuilder:metadata:labels="cluster.x-k8s.io/v1beta2=v1alpha1"
// +kubebuilder:printcolumn:name="Cluster",type=string,JSONPath=`.metadata.labels['cluster\.x-k8s\.io/cluster-name']`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Address",type=string,JSONPath=`.status.addresses[0].address`
// +kubebuilder:printcolumn:name="Zone",type=string,JSONPath=`.status.failureDomain`,priority=1
// +kubebuilder:printcolumn:name="ProviderID",type=string,JSONPath=`.spec.providerID`,priority=1
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type IronstackMachine struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec is what is wanted.
	// +required
	Spec IronstackMachineSpec `json:"spec"`

	// status is what was last seen.
	// +optional
	Status IronstackMachineStatus `json:"status,omitempty,omitzero"`
}

// GetConditions returns the conditions.
func (o *IronstackMachine) GetConditions() []metav1.Condition { return o.Status.Conditions }

// SetConditions replaces the conditions.
func (o *IronstackMachine) SetConditions(conditions []metav1.Condition) {
	o.Status.Conditions = conditions
}

// IronstackMachineList is a list of IronstackMachines.
//
// +kubebuilder:object:root=true
type IronstackMachineList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []IronstackMachine `json:"items"`
}

// IronstackMachineSpec says where a machine's server comes from.
//
// +kubebuilder:validation:XValidation:rule="[has(self.openStack), has(self.bareMetal), has(self.serverRef)].filter(set, set).size() == 1",message="set exactly one of openStack, bareMetal and serverRef"
// +kubebuilder:validation:XValidation:rule="has(self.bareMetal) ? has(oldSelf.bareMetal) && self.bareMetal == oldSelf.bareMetal : !has(oldSelf.bareMetal)",message="is immutable: replace the machine",fieldPath=".bareMetal"
// +kubebuilder:validation:XValidation:rule="has(self.openStack) ? has(oldSelf.openStack) && self.openStack == oldSelf.openStack : !has(oldSelf.openStack)",message="is immutable: replace the machine",fieldPath=".openStack"
// +kubebuilder:validation:XValidation:rule="has(self.serverRef) ? has(oldSelf.serverRef) && self.serverRef == oldSelf.serverRef : !has(oldSelf.serverRef)",message="is immutable: replace the machine",fieldPath=".serverRef"
// +kubebuilder:validation:XValidation:rule="!has(oldSelf.providerID) || has(self.providerID) && self.providerID == oldSelf.providerID",message="is immutable once set",fieldPath=".providerID"
type IronstackMachineSpec struct {
	// providerID is set by the controller when the server first runs.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=512
	ProviderID string `json:"providerID,omitempty"`

	// openStack describes an OpenStackServer, which gets the machine's name and is deleted with it.
	// +optional
	OpenStack *OpenStackMachineSpec `json:"openStack,omitempty"`

	// bareMetal describes a BareMetalServer, which gets the machine's name and is deleted with it.
	// +optional
	BareMetal *BareMetalMachineSpec `json:"bareMetal,omitempty"`

	// serverRef binds a standalone server that no other machine holds. The server keeps its own user data,
	// and is released, not deleted, when the machine goes.
	// +optional
	ServerRef *ServerReference `json:"serverRef,omitempty"`
}

// OpenStackMachineSpec describes a machine's instance. The cluster supplies what is left out.
//
// +kubebuilder:validation:XValidation:rule="has(self.flavor) || has(self.flavorID)",message="set flavor or flavorID",fieldPath=".flavor",reason=FieldValueRequired
// +kubebuilder:validation:XValidation:rule="has(self.image)",message="set an image",fieldPath=".image",reason=FieldValueRequired
// +kubebuilder:validation:XValidation:rule="!has(self.managedServerGroup) || !has(self.serverGroup)",message="cannot be set with serverGroup",fieldPath=".managedServerGroup"
// +kubebuilder:validation:XValidation:rule="!has(self.serverMetadata) || size(self.serverMetadata) <= 126",message="can have 126 items: Nova takes 128, and two are Ironstack's",fieldPath=".serverMetadata"
// +kubebuilder:validation:XValidation:rule="!has(self.serverGroup) && !has(self.managedServerGroup) || !has(self.schedulerHintAdditionalProperties) || self.schedulerHintAdditionalProperties.all(h, h.name != 'group')",message="cannot have the hint group beside a server group",fieldPath=".schedulerHintAdditionalProperties"
type OpenStackMachineSpec struct {
	// identityRef selects the credentials. It defaults to the cluster's, and then follows changes to them.
	// +optional
	IdentityRef *OpenStackIdentityReference `json:"identityRef,omitempty"`

	OpenStackInstanceSpec `json:",inline"`

	// managedServerGroup keeps the machines of one control plane or MachineDeployment on different compute hosts.
	// The IronstackCluster makes the group in its own project, and deletes it with the last of them.
	// +optional
	ManagedServerGroup *ManagedServerGroup `json:"managedServerGroup,omitempty"`
}

// ManagedServerGroup is a Nova server group that lasts as long as its machines.
type ManagedServerGroup struct {
	// policy is Nova's. With anti-affinity a machine waits for a host of its own, so a rollout and an evacuation each need a spare one.
	// +optional
	// +kubebuilder:default=soft-anti-affinity
	Policy ServerGroupPolicy `json:"policy,omitempty"`
}

// ServerGroupPolicy says how strictly the members of a group are kept apart.
//
// +kubebuilder:validation:Enum=anti-affinity;soft-anti-affinity
type ServerGroupPolicy string

// The policies of a managed server group.
const (
	ServerGroupAntiAffinity     ServerGroupPolicy = "anti-affinity"
	ServerGroupSoftAntiAffinity ServerGroupPolicy = "soft-anti-affinity"
)

// BareMetalMachineSpec describes a machine's deployment on a host.
//
// +kubebuilder:validation:XValidation:rule="has(self.image)",message="set an image",fieldPath=".image",reason=FieldValueRequired
type BareMetalMachineSpec struct {
	BareMetalInstanceSpec `json:",inline"`

	// reuseHost makes the machine prefer the hosts that its control plane or MachineDeployment has freed.
	// +optional
	ReuseHost bool `json:"reuseHost,omitempty"`
}

// ServerKind is a kind of server.
//
// +kubebuilder:validation:Enum=OpenStackServer;BareMetalServer
type ServerKind string

// The kinds of server.
const (
	ServerKindOpenStack ServerKind = "OpenStackServer"
	ServerKindBareMetal ServerKind = "BareMetalServer"
)

// ServerReference names a server in the same namespace.
type ServerReference struct {
	// kind is the server's kind.
	// +optional
	// +kubebuilder:default=OpenStackServer
	Kind ServerKind `json:"kind,omitempty"`

	// name is the server's name.
	// +required
	Name ObjectName `json:"name"`
}

// IronstackMachineStatus mirrors the status of the machine's server.
type IronstackMachineStatus struct {
	// conditions are Ready and Paused.
	// +optional
	// +listType=map
	// +listMapKey=type
	// +kubebuilder:validation:MaxItems=32
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// initialization tells Cluster API that the server has run.
	// +optional
	Initialization InitializationStatus `json:"initialization,omitempty,omitzero"`

	// addresses are the server's addresses, and its name as InternalDNS.
	// +optional
	// +listType=atomic
	Addresses []clusterv1.MachineAddress `json:"addresses,omitempty"`

	// failureDomain is where the server runs.
	// +optional
	FailureDomain string `json:"failureDomain,omitempty"`
}
