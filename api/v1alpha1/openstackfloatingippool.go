package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// FloatingIPPoolKind is the kind that an IPAddressClaim names to get a floating IP.
const FloatingIPPoolKind = "OpenStackFloatingIPPool"

// OpenStackFloatingIPPool is a Cluster API IPAM pool that answers the IPAddressClaims of its namespace with floating IPs.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:metadata:labels="clusterctl.cluster.x-k8s.io/move-hierarchy="
// +kubebuilder:resource:categories=ironstack,shortName=isfp
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Network",type=string,JSONPath=`.status.floatingIPNetwork.name`
// +kubebuilder:printcolumn:name="Max",type=integer,JSONPath=`.spec.maxIPs`
// +kubebuilder:printcolumn:name="Claimed",type=string,JSONPath=`.status.claimedIPs`,priority=1
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type OpenStackFloatingIPPool struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec is what is wanted.
	// +required
	Spec OpenStackFloatingIPPoolSpec `json:"spec"`

	// status is what was last seen.
	// +optional
	Status OpenStackFloatingIPPoolStatus `json:"status,omitempty,omitzero"`
}

// GetConditions returns the conditions.
func (o *OpenStackFloatingIPPool) GetConditions() []metav1.Condition { return o.Status.Conditions }

// SetConditions replaces the conditions.
func (o *OpenStackFloatingIPPool) SetConditions(conditions []metav1.Condition) {
	o.Status.Conditions = conditions
}

// OpenStackFloatingIPPoolList is a list of OpenStackFloatingIPPools.
//
// +kubebuilder:object:root=true
type OpenStackFloatingIPPoolList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []OpenStackFloatingIPPool `json:"items"`
}

// OpenStackFloatingIPPoolSpec says where floating IPs come from. No change takes an address from its claim.
//
// +kubebuilder:validation:XValidation:rule="has(self.floatingIPNetwork) ? has(oldSelf.floatingIPNetwork) && self.floatingIPNetwork == oldSelf.floatingIPNetwork : !has(oldSelf.floatingIPNetwork)",message="is immutable: create another pool",fieldPath=".floatingIPNetwork"
type OpenStackFloatingIPPoolSpec struct {
	// identityRef selects the credentials, which must lead to the project of the pool's servers.
	// It may change to others of the same project and region.
	// +required
	IdentityRef OpenStackIdentityReference `json:"identityRef"`

	// floatingIPNetwork is the external network to allocate from. The default is the only one that the project sees.
	// +optional
	FloatingIPNetwork *NetworkParam `json:"floatingIPNetwork,omitempty"`

	// preAllocatedFloatingIPs exist in the project. They are given out first, in this order, and never deleted.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=1024
	PreAllocatedFloatingIPs []IPv4Address `json:"preAllocatedFloatingIPs,omitempty"`

	// maxIPs is the most addresses that the pool has, the pre-allocated ones included. The default is no limit.
	// +optional
	// +kubebuilder:validation:Minimum=0
	MaxIPs *int32 `json:"maxIPs,omitempty"`

	// reclaimPolicy says what becomes of an address that the pool has allocated, when its claim is deleted.
	// Retain keeps it for the next claim, until the pool is deleted.
	// +optional
	// +kubebuilder:default=Retain
	ReclaimPolicy DeletionPolicy `json:"reclaimPolicy,omitempty"`
}

// OpenStackFloatingIPPoolStatus is what was last seen of a pool.
type OpenStackFloatingIPPoolStatus struct {
	// conditions are Ready and Paused.
	// +optional
	// +listType=map
	// +listMapKey=type
	// +kubebuilder:validation:MaxItems=32
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// floatingIPNetwork is the network that the pool allocates from.
	// +optional
	FloatingIPNetwork *OpenStackResource `json:"floatingIPNetwork,omitempty"`

	// claimedIPs are those of the pool's IPAddresses.
	// +optional
	// +listType=atomic
	ClaimedIPs []string `json:"claimedIPs,omitempty"`

	// availableIPs go to the next claims, in this order.
	// +optional
	// +listType=atomic
	AvailableIPs []string `json:"availableIPs,omitempty"`

	// failedIPs cannot be given out: they are gone, are another's, or are on a port and have no claim.
	// +optional
	// +listType=atomic
	FailedIPs []string `json:"failedIPs,omitempty"`

	// record repeats the pool's annotations. If an edit drops them, they are put back from here.
	// +optional
	Record FloatingIPPoolRecord `json:"record,omitempty,omitzero"`
}

// FloatingIPPoolRecord is who a pool is and what it has asked for.
type FloatingIPPoolRecord struct {
	// id is the pool's random identity.
	// +optional
	ID string `json:"id,omitempty"`

	// mark is on every floating IP that the pool has allocated.
	// +optional
	Mark string `json:"mark,omitempty"`

	// projectID is the project that holds the floating IPs.
	// +optional
	ProjectID string `json:"projectID,omitempty"`

	// region is the region that holds the floating IPs.
	// +optional
	Region string `json:"region,omitempty"`

	// attempt numbers the latest request for a floating IP. Each has the number of its request in its mark.
	// +optional
	Attempt int32 `json:"attempt,omitempty"`

	// looseAttempts are the requests whose floating IP, if there is one, has gone to no claim yet.
	// +optional
	// +listType=atomic
	LooseAttempts []int32 `json:"looseAttempts,omitempty"`

	// releasedIPs have been given back by their claims, and are yet to be deleted.
	// +optional
	// +listType=atomic
	ReleasedIPs []string `json:"releasedIPs,omitempty"`
}

// FloatingIPPoolReference names a Cluster API IPAM pool in the same namespace, whose addresses are floating IPs.
type FloatingIPPoolReference struct {
	// apiGroup is the pool's group.
	// +optional
	// +kubebuilder:default=ironstack.cluster.x-k8s.io
	APIGroup ObjectName `json:"apiGroup,omitempty"`

	// kind is the pool's kind.
	// +optional
	// +kubebuilder:default=OpenStackFloatingIPPool
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-zA-Z]([-a-zA-Z0-9]*[a-zA-Z0-9])?$`
	Kind string `json:"kind,omitempty"`

	// name is the pool's name.
	// +required
	Name ObjectName `json:"name"`
}
