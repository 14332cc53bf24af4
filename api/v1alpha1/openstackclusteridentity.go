package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// OpenStackClusterIdentity lends one Secret's credentials to the namespaces that it selects, which cannot read them.
// Whoever may write one can use the clouds.yaml of any namespace.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:metadata:labels="clusterctl.cluster.x-k8s.io/move="
// +kubebuilder:resource:scope=Cluster,categories=ironstack,shortName=isci
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Secret",type=string,JSONPath=`.spec.secretRef.name`
// +kubebuilder:printcolumn:name="Adoption",type=boolean,JSONPath=`.spec.allowAdoption`,priority=1
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type OpenStackClusterIdentity struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec is what is wanted.
	// +required
	Spec OpenStackClusterIdentitySpec `json:"spec"`

	// status is what was last seen.
	// +optional
	Status OpenStackClusterIdentityStatus `json:"status,omitempty,omitzero"`
}

// GetConditions returns the conditions.
func (o *OpenStackClusterIdentity) GetConditions() []metav1.Condition { return o.Status.Conditions }

// SetConditions replaces the conditions.
func (o *OpenStackClusterIdentity) SetConditions(conditions []metav1.Condition) {
	o.Status.Conditions = conditions
}

// Admits reports whether the objects of a namespace may use the credentials.
func (o *OpenStackClusterIdentity) Admits(namespace metav1.Object) bool {
	return AllowedNamespaces{Selector: o.Spec.NamespaceSelector}.include(namespace)
}

// OpenStackClusterIdentityList is a list of OpenStackClusterIdentities.
//
// +kubebuilder:object:root=true
type OpenStackClusterIdentityList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []OpenStackClusterIdentity `json:"items"`
}

// OpenStackClusterIdentitySpec says which credentials are lent, and to whom. A change applies at once, to existing objects too.
type OpenStackClusterIdentitySpec struct {
	// secretRef is a Secret like that of an identityRef. Every entry of its clouds.yaml is lent.
	// +required
	SecretRef SecretReference `json:"secretRef"`

	// namespaceSelector picks the namespaces that may use the credentials. The default is none, and an empty one matches all.
	// +optional
	NamespaceSelector *metav1.LabelSelector `json:"namespaceSelector,omitempty"`

	// allowAdoption lets those namespaces take over instances and floating IPs of the project that Ironstack has not made.
	// Any of them can then stop or delete any such instance.
	// +optional
	AllowAdoption bool `json:"allowAdoption,omitempty"`
}

// SecretReference names a Secret in any namespace.
type SecretReference struct {
	// name is the Secret's name.
	// +required
	Name ObjectName `json:"name"`

	// namespace is the Secret's namespace.
	// +required
	Namespace NamespaceName `json:"namespace"`
}

// OpenStackClusterIdentityStatus is what was last seen of an identity.
type OpenStackClusterIdentityStatus struct {
	// conditions are Ready and Paused. Ready does not say that the cloud accepts the credentials: their users report that.
	// +optional
	// +listType=map
	// +listMapKey=type
	// +kubebuilder:validation:MaxItems=32
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
