package v1alpha1

import (
	"crypto/sha256"
	"encoding/hex"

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
	// GetWantedPower returns spec.power.
	GetWantedPower() PowerState
	// GetPlacement is zero for a server that runs on no hypervisor.
	GetPlacement() Placement
	// isServer keeps other packages from implementing this, so that it can gain methods.
	isServer()
}

func (*OpenStackServer) isServer() {}

func (*BareMetalServer) isServer() {}

// Placement is where a server runs, as far as its tenant can see.
//
// +kubebuilder:object:generate=false
type Placement struct {
	Region, ProjectID, InstanceID, HostID string
}

// IsOn reports whether the server was last seen on a compute host. Nova shows a tenant only a hash of the host's name.
func (p Placement) IsOn(host string) bool {
	sum := sha256.Sum224([]byte(p.ProjectID + host))
	return p.HostID == hex.EncodeToString(sum[:])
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

	// reboot answers the annotation reboot.
	// +optional
	Reboot RebootStatus `json:"reboot,omitempty,omitzero"`

	// heldOff is the token of the annotation hold-off, while the server is confirmed to be off.
	// +optional
	HeldOff string `json:"heldOff,omitempty"`
}

// RebootStatus is what has come of a request for a reboot.
type RebootStatus struct {
	// token is that of the request.
	// +required
	Token string `json:"token"`

	// result is how far it has come.
	// +required
	Result RebootResult `json:"result"`

	// message says why it waits or has failed.
	// +optional
	Message string `json:"message,omitempty"`
}

// RebootResult is how far a reboot has come.
type RebootResult string

// The results.
const (
	// RebootPending has not been sent, and is withdrawn if the annotation is removed.
	RebootPending RebootResult = "Pending"
	// RebootUnconfirmed may have been sent, so it is not sent again.
	RebootUnconfirmed RebootResult = "Unconfirmed"
	RebootUnderWay    RebootResult = "UnderWay"
	// RebootDone has left the server powered on. Its system may still be booting.
	RebootDone   RebootResult = "Done"
	RebootFailed RebootResult = "Failed"
)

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
