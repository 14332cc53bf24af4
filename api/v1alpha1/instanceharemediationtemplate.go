package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
)

// InstanceHARemediationTemplate is what a MachineHealthCheck names in spec.remediation.templateRef.
// An edit applies to the remediations that are made afterwards.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=ironstack;cluster-api,shortName=isremt
// +kubebuilder:metadata:labels="cluster.x-k8s.io/v1beta2=v1alpha1"
// +kubebuilder:metadata:labels="clusterctl.cluster.x-k8s.io/move="
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Max reboots",type=integer,JSONPath=`.spec.template.spec.maxReboots`
// +kubebuilder:printcolumn:name="Boot timeout",type=string,JSONPath=`.spec.template.spec.bootTimeout`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type InstanceHARemediationTemplate struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec is what is wanted.
	// +required
	Spec InstanceHARemediationTemplateSpec `json:"spec"`

	// status is what was last seen.
	// +optional
	Status InstanceHARemediationTemplateStatus `json:"status,omitempty,omitzero"`
}

// GetConditions returns the conditions.
func (t *InstanceHARemediationTemplate) GetConditions() []metav1.Condition {
	return t.Status.Conditions
}

// SetConditions replaces the conditions.
func (t *InstanceHARemediationTemplate) SetConditions(conditions []metav1.Condition) {
	t.Status.Conditions = conditions
}

// InstanceHARemediationTemplateList is a list of InstanceHARemediationTemplates.
//
// +kubebuilder:object:root=true
type InstanceHARemediationTemplateList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []InstanceHARemediationTemplate `json:"items"`
}

// InstanceHARemediationTemplateSpec holds the template.
type InstanceHARemediationTemplateSpec struct {
	// template is copied for each unhealthy Machine.
	// +required
	Template InstanceHARemediationTemplateResource `json:"template"`
}

// InstanceHARemediationTemplateResource is the remediation to make.
type InstanceHARemediationTemplateResource struct {
	// metadata holds labels and annotations for each remediation.
	// +optional
	ObjectMeta clusterv1.ObjectMeta `json:"metadata,omitempty,omitzero"`

	// spec is each remediation's spec.
	// +optional
	// +kubebuilder:default={}
	Spec InstanceHARemediationSpec `json:"spec,omitempty,omitzero"`
}

// InstanceHARemediationTemplateStatus is a template's status.
type InstanceHARemediationTemplateStatus struct {
	// conditions are Ready and Paused.
	// +optional
	// +listType=map
	// +listMapKey=type
	// +kubebuilder:validation:MaxItems=32
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
