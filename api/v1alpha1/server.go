package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Server is one running instance with its ports and disks, whatever provides it.
//
// +kubebuilder:object:generate=false
type Server interface {
	metav1.Object
	runtime.Object
	GetConditions() []metav1.Condition
	GetServerStatus() *ServerStatus
}

// PowerState says whether a server runs.
type PowerState string

// The power states. Only status can be Unknown.
const (
	PowerRunning PowerState = "Running"
	PowerStopped PowerState = "Stopped"
	PowerUnknown PowerState = "Unknown"
)

// DeletionPolicy says what becomes of an instance when its object is deleted.
//
// +kubebuilder:validation:Enum=Delete;Retain
type DeletionPolicy string

// The deletion policies.
const (
	DeletionPolicyDelete DeletionPolicy = "Delete"
	DeletionPolicyRetain DeletionPolicy = "Retain"
)

// ServerStatus is what every kind of server reports.
type ServerStatus struct {
	// conditions are Ready and Paused.
	// +optional
	// +listType=map
	// +listMapKey=type
	// +kubebuilder:validation:MaxItems=32
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// providerID is what the Node of this server must have in its spec.
	// +optional
	ProviderID string `json:"providerID,omitempty"`

	// addresses are the server's addresses, those of its first port first.
	// +optional
	// +listType=atomic
	Addresses []corev1.NodeAddress `json:"addresses,omitempty"`

	// power is the power state that was last seen.
	// +optional
	// +kubebuilder:validation:Enum=Running;Stopped;Unknown
	Power PowerState `json:"power,omitempty"`

	// failureDomain is where the server runs. On OpenStack that is its availability zone, and on metal a label of its host.
	// +optional
	FailureDomain string `json:"failureDomain,omitempty"`
}

// LocalReference names an object in the same namespace.
type LocalReference struct {
	// name is the object's name.
	// +required
	Name ObjectName `json:"name"`
}

// ObjectName is the name of a Kubernetes object.
//
// +kubebuilder:validation:MinLength=1
// +kubebuilder:validation:MaxLength=253
// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
type ObjectName string

// NamespaceName is the name of a namespace.
//
// +kubebuilder:validation:MaxLength=63
// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
type NamespaceName string

// InitializationStatus tells Cluster API how far the first provisioning has come.
type InitializationStatus struct {
	// provisioned is true from the time the infrastructure was first ready.
	// +optional
	Provisioned *bool `json:"provisioned,omitempty"`
}
