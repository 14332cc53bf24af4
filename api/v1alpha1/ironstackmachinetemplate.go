package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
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
// +kubebuilder:metadata:labels="clusterctl.cluster.x-k8s.io/move="
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Flavor",type=string,JSONPath=`.spec.template.spec.openStack.flavor`
// +kubebuilder:printcolumn:name="Image",type=string,JSONPath=`.spec.template.spec.openStack.image.filter.name`
// +kubebuilder:printcolumn:name="CPU",type=string,JSONPath=`.status.capacity.cpu`
// +kubebuilder:printcolumn:name="Memory",type=string,JSONPath=`.status.capacity.memory`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="CapacityKnown")].message`,priority=1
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

	// gpu says how GPUs are counted in status.capacity. It changes no machine, and can be edited.
	// +optional
	GPU GPUCounting `json:"gpu,omitempty,omitzero"`
}

// GPUCounting says what neither Nova nor a host tells of GPUs.
type GPUCounting struct {
	// resourceName is what the nodes' device plugin calls a GPU.
	// The default is nvidia.com/gpu, or amd.com/gpu for a PCI alias that is named after AMD's.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([a-z0-9.-]*[a-z0-9])?/[A-Za-z0-9]([A-Za-z0-9_.-]{0,61}[A-Za-z0-9])?$`
	ResourceName string `json:"resourceName,omitempty"`

	// pciAliases are the names in the flavor's pci_passthrough:alias that stand for GPUs.
	// The default is each that has the word gpu, or that of a known maker or model, such as a100.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=255
	PCIAliases []string `json:"pciAliases,omitempty"`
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
	// conditions are Ready, CapacityKnown and Paused.
	// +optional
	// +listType=map
	// +listMapKey=type
	// +kubebuilder:validation:MaxItems=32
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// capacity is the least that a machine will have, for an autoscaler that has no node to look at.
	// +optional
	Capacity corev1.ResourceList `json:"capacity,omitempty"`

	// nodeInfo is what a machine will run.
	// +optional
	NodeInfo NodeInfo `json:"nodeInfo,omitempty,omitzero"`
}

// NodeInfo describes a node in the terms of its labels kubernetes.io/arch and kubernetes.io/os.
//
// +kubebuilder:validation:MinProperties=1
type NodeInfo struct {
	// architecture is left out if the image does not state it, or the hosts differ.
	// +optional
	// +kubebuilder:validation:Enum=amd64;arm64;s390x;ppc64le
	Architecture string `json:"architecture,omitempty"`

	// operatingSystem is linux, unless the image's os_type is windows.
	// +optional
	// +kubebuilder:validation:Enum=linux;windows
	OperatingSystem string `json:"operatingSystem,omitempty"`
}
