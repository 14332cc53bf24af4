package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
)

// IronstackMachineTemplate is what a control plane or a MachineDeployment makes its machines from.
// Its spec.template.spec is immutable: to change machines, refer to a new template.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=ironstack;cluster-api,shortName=ismt
// +kubebuilder:metadata:labels="cluster.x-k8s.io/v1beta2=v1alpha1"
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Flavor",type=string,JSONPath=`.spec.template.spec.openStack.flavor`
// +kubebuilder:printcolumn:name="Image",type=string,JSONPath=`.spec.template.spec.openStack.image.filter.name`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type IronstackMachineTemplate struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec is what is wanted.
	// +required
	Spec IronstackMachineTemplateSpec `json:"spec"`

	// status is what was last seen.
	// +optional
	Status IronstackMachineTemplateStatus `json:"status,omitempty,omitzero"`
}

// GetConditions returns the conditions.
func (o *IronstackMachineTemplate) GetConditions() []metav1.Condition { return o.Status.Conditions }

// SetConditions replaces the conditions.
func (o *IronstackMachineTemplate) SetConditions(conditions []metav1.Condition) {
	o.Status.Conditions = conditions
}

// IronstackMachineTemplateList is a list of IronstackMachineTemplates.
//
// +kubebuilder:object:root=true
type IronstackMachineTemplateList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []IronstackMachineTemplate `json:"items"`
}

// IronstackMachineTemplateSpec holds the template.
type IronstackMachineTemplateSpec struct {
	// template is copied for each machine.
	// +required
	Template IronstackMachineTemplateResource `json:"template"`
}

// IronstackMachineTemplateResource is the machine to make.
type IronstackMachineTemplateResource struct {
	// metadata holds labels and annotations for each machine.
	// +optional
	ObjectMeta clusterv1.ObjectMeta `json:"metadata,omitempty,omitzero"`

	// spec is each machine's spec.
	// +required
	Spec IronstackMachineTemplateMachineSpec `json:"spec"`
}

// IronstackMachineTemplateMachineSpec is the part of a machine's spec that many machines can share.
//
// +kubebuilder:validation:XValidation:rule="has(self.openStack) != has(self.bareMetal)",message="set exactly one of openStack and bareMetal"
// +kubebuilder:validation:XValidation:rule="!self.?bareMetal.?networkData.hasValue() || self.bareMetal.networkData.networks.all(n, !has(n.address))",message="every machine would get the same static address: use fromPool",fieldPath=".bareMetal.networkData.networks"
type IronstackMachineTemplateMachineSpec struct {
	// openStack describes each machine's instance.
	// +optional
	OpenStack *OpenStackMachineSpec `json:"openStack,omitempty"`

	// bareMetal describes each machine's deployment on a host.
	// +optional
	BareMetal *BareMetalMachineSpec `json:"bareMetal,omitempty"`
}

// IronstackMachineTemplateStatus is a template's status.
type IronstackMachineTemplateStatus struct {
	// conditions are Ready and Paused.
	// +optional
	// +listType=map
	// +listMapKey=type
	// +kubebuilder:validation:MaxItems=32
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
