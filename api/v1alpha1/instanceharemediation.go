package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// RepairedAnnotation is "true" on a BareMetalServer whose Machine a remediation has handed back for replacement.
// Nobody chose that deletion, so the server's release erases the root disk at most.
const RepairedAnnotation = Group + "/replaced-by-repair"

// ConfirmFailedAnnotation is a time in RFC 3339, on a Cluster. It is an admin's word that the Nodes which had fallen silent
// by then have really failed. They no longer count towards an outage, and so are repaired.
const ConfirmFailedAnnotation = Group + "/confirm-failed"

// TaintedInstancesAnnotation lists, with commas, each instance of a HostEvacuation whose Node may have the out-of-service taint:
// its ID, and the namespace and name of its remediation. The power-on waits while there is one. An admin can remove it.
const TaintedInstancesAnnotation = Group + "/tainted-instances"

// Further annotations of an InstanceHARemediation's record. RemediationRecord describes them.
const (
	SuspendedAnnotation  = Group + "/suspended"
	ResumeTimeAnnotation = Group + "/resume-time"
	TurnTimeAnnotation   = Group + "/turn-time"
)

// InstanceHARemediation asks for the repair of the Machine of the same name: by its host's evacuation, by a reboot, or else by
// its replacement. A MachineHealthCheck makes it, and deletes it when the Machine is healthy.
// While more than 40% of the cluster's Nodes, and at least two, are silent with no failed host to account for it, it only
// starts a server that is off.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=ironstack;cluster-api,shortName=isrem
// +kubebuilder:metadata:labels="cluster.x-k8s.io/v1beta2=v1alpha1"
// +kubebuilder:printcolumn:name="Cluster",type=string,JSONPath=`.metadata.labels['cluster\.x-k8s\.io/cluster-name']`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Reboots",type=integer,JSONPath=`.status.record.reboots`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type InstanceHARemediation struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec is what is wanted.
	// +optional
	// +kubebuilder:default={}
	Spec InstanceHARemediationSpec `json:"spec,omitempty,omitzero"`

	// status is what was last seen.
	// +optional
	Status InstanceHARemediationStatus `json:"status,omitempty,omitzero"`
}

// GetConditions returns the conditions.
func (r *InstanceHARemediation) GetConditions() []metav1.Condition { return r.Status.Conditions }

// SetConditions replaces the conditions.
func (r *InstanceHARemediation) SetConditions(conditions []metav1.Condition) {
	r.Status.Conditions = conditions
}

// InstanceHARemediationList is a list of InstanceHARemediations.
//
// +kubebuilder:object:root=true
type InstanceHARemediationList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []InstanceHARemediation `json:"items"`
}

// InstanceHARemediationSpec has the limits of each step. Any can change while the repair is under way.
type InstanceHARemediationSpec struct {
	// evacuationTimeout is the longest wait for a failed host's evacuation, or for an InstanceHA that cannot tell how the host is.
	// +optional
	// +kubebuilder:default="15m"
	EvacuationTimeout Duration `json:"evacuationTimeout,omitempty"`

	// silenceTimeout is how long a Node must have been silent before its Machine is rebooted or replaced, whatever the health check's
	// timeout. Nodes that lose their network together are marked some seconds apart, and this lets the others show.
	// +optional
	// +kubebuilder:default="1m"
	SilenceTimeout Duration `json:"silenceTimeout,omitempty"`

	// postTimeout is how long a bare-metal host may take for its power-on self-test and firmware updates. A silent host is left alone
	// for so long, as it may be restarting. After a power cycle it has this and bootTimeout.
	// +optional
	// +kubebuilder:default="10m"
	PostTimeout Duration `json:"postTimeout,omitempty"`

	// maxReboots is how often the server is started or rebooted before the Machine is handed back for replacement.
	// +optional
	// +kubebuilder:default=1
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=10
	MaxReboots *int32 `json:"maxReboots,omitempty"`

	// bootTimeout is how long the Machine has to become healthy after a reboot, an evacuation or the end of an outage.
	// +optional
	// +kubebuilder:default="10m"
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('1s')",message="must be at least 1s"
	BootTimeout Duration `json:"bootTimeout,omitempty"`

	// powerOffTimeout is how long a replacement waits for the server to be confirmed off and its Node tainted out-of-service.
	// With 0s no instance is powered off, and no Node tainted. A bare-metal host that goes with its Machine is always powered off, and
	// waited for without a limit.
	// +optional
	// +kubebuilder:default="2m"
	PowerOffTimeout Duration `json:"powerOffTimeout,omitempty"`

	// waitForBMC has no effect. A bare-metal Machine's replacement always waits until its BMC confirms the power-off,
	// or the remediation has the annotation ironstack.cluster.x-k8s.io/confirm-off=true.
	// +optional
	WaitForBMC bool `json:"waitForBMC,omitempty"`
}

// InstanceHARemediationStatus is how a repair stands.
type InstanceHARemediationStatus struct {
	// conditions are Ready and Paused. It is ready once the Machine is healthy or gone, and until then the reason names the step.
	// +optional
	// +listType=map
	// +listMapKey=type
	// +kubebuilder:validation:MaxItems=32
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// record repeats the annotations that the controller keeps, and restores them if all are dropped.
	// +optional
	Record RemediationRecord `json:"record,omitempty,omitzero"`
}

// RemediationRecord is what a remediation's annotations hold.
type RemediationRecord struct {
	// id is the remediation's random identity. The tokens that it gives the server start with it.
	// +optional
	ID string `json:"id,omitempty"`

	// waitTime is when the wait for the host began.
	// +optional
	WaitTime metav1.Time `json:"waitTime,omitempty,omitzero"`

	// reboots counts the starts and reboots that were asked for.
	// +optional
	Reboots int32 `json:"reboots,omitempty"`

	// rebootTime is when the last was asked for.
	// +optional
	RebootTime metav1.Time `json:"rebootTime,omitempty,omitzero"`

	// giveUpTime is when the Machine was found to need replacing.
	// +optional
	GiveUpTime metav1.Time `json:"giveUpTime,omitempty,omitzero"`

	// cause says why it does.
	// +optional
	Cause string `json:"cause,omitempty"`

	// suspended says that too many of the cluster's Nodes are silent.
	// +optional
	Suspended bool `json:"suspended,omitempty"`

	// resumeTime is when that last ended.
	// +optional
	ResumeTime metav1.Time `json:"resumeTime,omitempty,omitzero"`

	// turnTime is when the repair of a bare-metal host took its last step. The cluster's other hosts wait for it.
	// +optional
	TurnTime metav1.Time `json:"turnTime,omitempty,omitzero"`

	// taintedNode is the Node that may have the out-of-service taint.
	// +optional
	TaintedNode string `json:"taintedNode,omitempty"`
}
