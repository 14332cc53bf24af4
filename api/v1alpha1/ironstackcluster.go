package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
)

// IronstackCluster is the infrastructure of a Cluster API Cluster, and holds the defaults of its machines.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=ironstack;cluster-api,shortName=isc
// +kubebuilder:metadata:labels="cluster.x-k8s.io/v1beta2=v1alpha1"
// +kubebuilder:printcolumn:name="Cluster",type=string,JSONPath=`.metadata.labels['cluster\.x-k8s\.io/cluster-name']`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Endpoint",type=string,JSONPath=`.spec.controlPlaneEndpoint.host`
// +kubebuilder:printcolumn:name="Network",type=string,JSONPath=`.status.openStack.network.name`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type IronstackCluster struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec is what is wanted.
	// +required
	Spec IronstackClusterSpec `json:"spec"`

	// status is what was last seen.
	// +optional
	Status IronstackClusterStatus `json:"status,omitempty,omitzero"`
}

// GetConditions returns the conditions.
func (o *IronstackCluster) GetConditions() []metav1.Condition { return o.Status.Conditions }

// SetConditions replaces the conditions.
func (o *IronstackCluster) SetConditions(conditions []metav1.Condition) {
	o.Status.Conditions = conditions
}

// IronstackClusterList is a list of IronstackClusters.
//
// +kubebuilder:object:root=true
type IronstackClusterList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []IronstackCluster `json:"items"`
}

// IronstackClusterSpec describes a cluster's infrastructure.
//
// +kubebuilder:validation:XValidation:rule="!has(oldSelf.controlPlaneEndpoint) || has(self.controlPlaneEndpoint) && self.controlPlaneEndpoint == oldSelf.controlPlaneEndpoint",message="is immutable once set, because Cluster API copies it once",fieldPath=".controlPlaneEndpoint"
// +kubebuilder:validation:XValidation:rule="!has(oldSelf.openStack) || has(self.openStack)",message="cannot be removed",fieldPath=".openStack"
// +kubebuilder:validation:XValidation:rule="size(self.?bareMetal.?controlPlaneFailureDomains.orValue([])) == 0 || size(self.?openStack.?controlPlaneAvailabilityZones.orValue([])) == 0",message="cannot be set with openStack.controlPlaneAvailabilityZones: a control plane is on hosts or in the cloud",fieldPath=".bareMetal.controlPlaneFailureDomains"
type IronstackClusterSpec struct {
	// controlPlaneEndpoint is where the workload cluster's API server answers. It may be set on the Cluster instead.
	// +optional
	ControlPlaneEndpoint *APIEndpoint `json:"controlPlaneEndpoint,omitempty"`

	// openStack is the cluster's place in a cloud. Without it, each machine in a cloud brings its own credentials and ports.
	// +optional
	OpenStack *OpenStackClusterSpec `json:"openStack,omitempty"`

	// bareMetal is the cluster's place among the hosts. Machines on hosts do not need it.
	// +optional
	BareMetal *BareMetalClusterSpec `json:"bareMetal,omitempty"`
}

// BareMetalClusterSpec is a cluster's place among the hosts.
type BareMetalClusterSpec struct {
	// controlPlaneFailureDomains spread a control plane on hosts over these values of the host label
	// ironstack.cluster.x-k8s.io/failure-domain. With any, no availability zone of Nova is offered to the control plane.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=100
	// +kubebuilder:validation:items:MaxLength=63
	// +kubebuilder:validation:items:Pattern=`^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$`
	ControlPlaneFailureDomains []string `json:"controlPlaneFailureDomains,omitempty"`
}

// APIEndpoint is the address of a Kubernetes API server.
type APIEndpoint struct {
	// host is a DNS name or an IP address.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-zA-Z0-9.:_-]+$`
	Host string `json:"host"`

	// port is the TCP port.
	// +optional
	// +kubebuilder:default=6443
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	Port int32 `json:"port,omitempty"`
}

// OpenStackClusterSpec is a cluster's place in a cloud. Changes to network, subnets and tags apply to later machines.
//
// +kubebuilder:validation:XValidation:rule="has(self.network) || (has(self.subnets) && size(self.subnets) > 0)",message="set network or subnets",fieldPath=".network",reason=FieldValueRequired
type OpenStackClusterSpec struct {
	// identityRef selects the credentials of the cluster, and of each machine that names none.
	// +required
	IdentityRef OpenStackIdentityReference `json:"identityRef"`

	// network is the existing network of the machines. It defaults to the network of subnets.
	// +optional
	Network *NetworkParam `json:"network,omitempty"`

	// subnets give each machine an address, one from each. Without them Neutron chooses.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=2
	Subnets []SubnetParam `json:"subnets,omitempty"`

	// tags are added to those of each machine.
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

// IronstackClusterStatus is what was last seen of a cluster's infrastructure.
type IronstackClusterStatus struct {
	// conditions are Ready and Paused.
	// +optional
	// +listType=map
	// +listMapKey=type
	// +kubebuilder:validation:MaxItems=32
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// initialization tells Cluster API that machines can be made.
	// +optional
	Initialization InitializationStatus `json:"initialization,omitempty,omitzero"`

	// failureDomains are bareMetal.controlPlaneFailureDomains and Nova's availability zones.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=100
	FailureDomains []clusterv1.FailureDomain `json:"failureDomains,omitempty"`

	// openStack is what spec.openStack resolved to.
	// +optional
	OpenStack *OpenStackClusterStatus `json:"openStack,omitempty"`
}

// OpenStackClusterStatus is what a cluster's references resolved to.
type OpenStackClusterStatus struct {
	// observedGeneration is the generation that was resolved. Until the spec changes, the cluster keeps to these IDs.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// network is the default network of the machines.
	// +required
	Network OpenStackResource `json:"network"`

	// subnets are those of spec.openStack.subnets.
	// +optional
	// +listType=atomic
	Subnets []OpenStackResource `json:"subnets,omitempty"`
}

// OpenStackResource identifies a resource of a cloud.
type OpenStackResource struct {
	// id is the resource's ID.
	// +required
	ID string `json:"id"`

	// name is the resource's name.
	// +optional
	Name string `json:"name,omitempty"`
}
