package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
)

// IronstackClusterTemplate is what a ClusterClass makes its IronstackClusters from.
// Its spec.template.spec is immutable: to change clusters, refer the class to a new template.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=ironstack;cluster-api,shortName=isct
// +kubebuilder:metadata:labels="cluster.x-k8s.io/v1beta2=v1alpha1"
// +kubebuilder:metadata:labels="clusterctl.cluster.x-k8s.io/move="
// +kubebuilder:printcolumn:name="ClusterClass",type=string,JSONPath=`.metadata.ownerReferences[?(@.kind=="ClusterClass")].name`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type IronstackClusterTemplate struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec is what is wanted.
	// +required
	Spec IronstackClusterTemplateSpec `json:"spec"`

	// status is what was last seen.
	// +optional
	Status IronstackClusterTemplateStatus `json:"status,omitempty,omitzero"`
}

// GetConditions returns the conditions.
func (o *IronstackClusterTemplate) GetConditions() []metav1.Condition { return o.Status.Conditions }

// SetConditions replaces the conditions.
func (o *IronstackClusterTemplate) SetConditions(conditions []metav1.Condition) {
	o.Status.Conditions = conditions
}

// IronstackClusterTemplateList is a list of IronstackClusterTemplates.
//
// +kubebuilder:object:root=true
type IronstackClusterTemplateList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []IronstackClusterTemplate `json:"items"`
}

// IronstackClusterTemplateSpec holds the template.
type IronstackClusterTemplateSpec struct {
	// template is copied for each cluster.
	// +required
	Template IronstackClusterTemplateResource `json:"template"`
}

// IronstackClusterTemplateResource is the cluster to make.
type IronstackClusterTemplateResource struct {
	// metadata holds labels and annotations for each cluster.
	// +optional
	ObjectMeta clusterv1.ObjectMeta `json:"metadata,omitempty,omitzero"`

	// spec is each cluster's spec, before the patches of the class. It must be valid by itself, and may be empty.
	// +required
	Spec IronstackClusterSpec `json:"spec"`
}

// IronstackClusterTemplateStatus is a template's status.
type IronstackClusterTemplateStatus struct {
	// conditions are Ready and Paused.
	// +optional
	// +listType=map
	// +listMapKey=type
	// +kubebuilder:validation:MaxItems=32
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
