package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// HostEvacuation is one failure of one compute host: its fence, the moves of its instances, and its return.
// Creating one powers that host off. Deleting one stops the work, and leaves the host as it is.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=ironstack,shortName=isevac
// +kubebuilder:metadata:labels="clusterctl.cluster.x-k8s.io/move="
// +kubebuilder:printcolumn:name="Host",type=string,JSONPath=`.spec.host`
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Instances",type=string,JSONPath=`.status.summary`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="InstanceHA",type=string,JSONPath=`.spec.instanceHARef.name`,priority=1
// +kubebuilder:printcolumn:name="Trigger",type=string,JSONPath=`.spec.trigger`,priority=1
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type HostEvacuation struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec is what is wanted.
	// +required
	Spec HostEvacuationSpec `json:"spec"`

	// status is what was last seen.
	// +optional
	Status HostEvacuationStatus `json:"status,omitempty,omitzero"`
}

// GetConditions returns the conditions.
func (e *HostEvacuation) GetConditions() []metav1.Condition { return e.Status.Conditions }

// SetConditions replaces the conditions.
func (e *HostEvacuation) SetConditions(conditions []metav1.Condition) {
	e.Status.Conditions = conditions
}

// HostEvacuationList is a list of HostEvacuations.
//
// +kubebuilder:object:root=true
type HostEvacuationList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []HostEvacuation `json:"items"`
}

// HostEvacuationSpec names the host.
//
// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="is immutable: create another evacuation"
type HostEvacuationSpec struct {
	// instanceHARef is the InstanceHA whose credentials, BMCs and settings apply.
	// +required
	InstanceHARef LocalReference `json:"instanceHARef"`

	// host is the compute host's name, exactly as Nova has it.
	// +required
	Host ComputeHostName `json:"host"`

	// trigger Manual fences the host even if it is healthy or disabled, and however many others have failed.
	// It is cancelled if it has not fenced a host that is well within 10 minutes.
	// With Staleness it is fenced only while the InstanceHA holds it to be failed.
	// +optional
	// +kubebuilder:default=Manual
	Trigger EvacuationTrigger `json:"trigger,omitempty"`
}

// EvacuationTrigger says why a host is evacuated.
//
// +kubebuilder:validation:Enum=Manual;Staleness
type EvacuationTrigger string

// The triggers.
const (
	TriggerManual    EvacuationTrigger = "Manual"
	TriggerStaleness EvacuationTrigger = "Staleness"
)

// EvacuationPhase is how far an evacuation has come.
type EvacuationPhase string

// The phases, in their order.
const (
	// EvacuationPending has touched nothing.
	EvacuationPending EvacuationPhase = "Pending"
	// EvacuationWaitingForDump gives the host the time to write a crash dump.
	EvacuationWaitingForDump EvacuationPhase = "WaitingForDump"
	// EvacuationFencing powers the host off, and then forces it down and disables it in Nova.
	EvacuationFencing    EvacuationPhase = "Fencing"
	EvacuationEvacuating EvacuationPhase = "Evacuating"
	// EvacuationFailed has instances that could not be moved. The host stays off until an admin retries or abandons them.
	EvacuationFailed     EvacuationPhase = "Failed"
	EvacuationPoweringOn EvacuationPhase = "PoweringOn"
	// EvacuationRestoring waits for the host's heartbeat, starts the instances that stayed, and puts it back in service.
	EvacuationRestoring EvacuationPhase = "Restoring"
	EvacuationCompleted EvacuationPhase = "Completed"
	// EvacuationCancelled ended early, because the host came back or an admin took it over.
	EvacuationCancelled EvacuationPhase = "Cancelled"
)

// IsOver reports whether nothing more will be done.
func (p EvacuationPhase) IsOver() bool { return p == EvacuationCompleted || p == EvacuationCancelled }

// HoldsHostOff reports whether the host is fenced, and stays so for as long as the phase lasts.
func (p EvacuationPhase) HoldsHostOff() bool {
	return p == EvacuationEvacuating || p == EvacuationFailed
}

// FenceProof says how a host is known to be off.
type FenceProof string

// The proofs.
const (
	// FenceByBMC is the BMC's report, directly or through Ironic.
	FenceByBMC FenceProof = "BMC"
	// FenceByAdmin is the annotation confirm-off.
	FenceByAdmin FenceProof = "Admin"
	// FenceByNothing is the agent noop: the host may still run.
	FenceByNothing FenceProof = "None"
)

// HostEvacuationStatus is how an evacuation stands.
type HostEvacuationStatus struct {
	// conditions are Ready and Paused. It is ready once it is Completed.
	// +optional
	// +listType=map
	// +listMapKey=type
	// +kubebuilder:validation:MaxItems=32
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// phase is the last of the timeline.
	// +optional
	Phase EvacuationPhase `json:"phase,omitempty"`

	// summary counts the instances by outcome, as in "3 Evacuated, 1 Skipped".
	// +optional
	Summary string `json:"summary,omitempty"`

	// instances are those that the host held.
	// +optional
	// +listType=atomic
	Instances []EvacuatedInstance `json:"instances,omitempty"`

	// record repeats the annotations that the controller keeps, and restores them if all are dropped.
	// +optional
	Record HostEvacuationRecord `json:"record,omitempty,omitzero"`
}

// InstanceOutcome is what has become of an instance.
type InstanceOutcome string

// The outcomes.
const (
	InstancePending    InstanceOutcome = "Pending"
	InstanceEvacuating InstanceOutcome = "Evacuating"
	InstanceEvacuated  InstanceOutcome = "Evacuated"
	InstanceFailed     InstanceOutcome = "Failed"
	// InstanceSkipped stays on the host, because of the InstanceHA's settings or of its own state.
	InstanceSkipped InstanceOutcome = "Skipped"
	// InstanceLeftOnHost waits for the host to return, because it has a disk there.
	InstanceLeftOnHost InstanceOutcome = "LeftOnHost"
	// InstanceLeft stays on the host, because its root disk is there and its metadata forbids a rebuild. Its owner may replace it.
	InstanceLeft InstanceOutcome = "LeftForReplacement"
	// InstanceGone was deleted, or has left the host by other means.
	InstanceGone InstanceOutcome = "Gone"
)

// The metadata items by which an instance's owner steers its evacuation.
const (
	// RebuildMetadata, set to "true", lets an instance be evacuated although that loses a disk. Any other value forbids it,
	// whatever spec.evacuation.rebuild of the InstanceHA says. Machines have "false".
	RebuildMetadata = "instanceha:rebuild"
	// RestartPriorityMetadata is a number. See spec.evacuation.restartPriority of InstanceHA.
	RestartPriorityMetadata = "instanceha:restart_priority"
)

// PendingStartsAnnotation has a line for each instance that is to be started when its host is back: its ID, and the time of any request.
const PendingStartsAnnotation = Group + "/pending-starts"

// EvacuatedInstance is one instance of a failed host.
type EvacuatedInstance struct {
	// id is its ID in Nova.
	// +required
	ID string `json:"id"`

	// name is its name in Nova.
	// +optional
	Name string `json:"name,omitempty"`

	// projectID is the project that owns it.
	// +optional
	ProjectID string `json:"projectID,omitempty"`

	// mark is that of the OpenStackServer that made it, if one did.
	// +optional
	Mark string `json:"mark,omitempty"`

	// outcome is what has become of it.
	// +required
	Outcome InstanceOutcome `json:"outcome"`

	// keepsDisk says that its root disk is a volume or on shared storage. An evacuation rebuilds any other instance from its image.
	// +optional
	KeepsDisk bool `json:"keepsDisk,omitempty"`

	// localEphemeralDisk says that its flavor has an ephemeral disk, which is not on shared storage.
	// An evacuation replaces that with a blank one.
	// +optional
	LocalEphemeralDisk bool `json:"localEphemeralDisk,omitempty"`

	// destination is its new host.
	// +optional
	Destination string `json:"destination,omitempty"`

	// message says why it stays, waits or has failed.
	// +optional
	Message string `json:"message,omitempty"`
}

// HasDiskOnHost reports whether an evacuation costs the instance a disk.
func (i EvacuatedInstance) HasDiskOnHost() bool { return !i.KeepsDisk || i.LocalEphemeralDisk }

// HostEvacuationRecord is what an evacuation's annotations hold.
type HostEvacuationRecord struct {
	// id is the evacuation's random identity.
	// +optional
	ID string `json:"id,omitempty"`

	// mark is in the reason with which the host is disabled in Nova.
	// +optional
	Mark string `json:"mark,omitempty"`

	// timeline has each phase with its start.
	// +optional
	// +listType=atomic
	Timeline []PhaseTime `json:"timeline,omitempty"`

	// fence says how the host is known to be off.
	// +optional
	Fence FenceProof `json:"fence,omitempty"`

	// serviceID is the host's service in Nova.
	// +optional
	ServiceID string `json:"serviceID,omitempty"`

	// lastHeartbeat is the host's last before the fence, by Nova's clock.
	// +optional
	LastHeartbeat *metav1.Time `json:"lastHeartbeat,omitempty"`

	// downTime is when its service was last changed while the host was off, by Nova's clock. A later change is a sign of life.
	// +optional
	DownTime *metav1.Time `json:"downTime,omitempty"`

	// disabledReason is why an admin had disabled the host. It is left so.
	// +optional
	DisabledReason string `json:"disabledReason,omitempty"`

	// reservedHost is the spare host that was enabled.
	// +optional
	ReservedHost string `json:"reservedHost,omitempty"`

	// cancellation is why it was cancelled.
	// +optional
	Cancellation string `json:"cancellation,omitempty"`

	// requests has the latest evacuate request for each instance. It is saved before the request is sent.
	// +optional
	// +listType=atomic
	Requests []EvacuateRequest `json:"requests,omitempty"`

	// pendingStarts are the instances that ran, stay on the host, and are yet to be started when it is back.
	// +optional
	// +listType=atomic
	PendingStarts []PendingStart `json:"pendingStarts,omitempty"`
}

// PendingStart is an instance that is to be started on its host.
type PendingStart struct {
	// instanceID is the instance.
	// +required
	InstanceID string `json:"instanceID"`

	// requestTime is when its start was about to be sent. It is saved before that.
	// +optional
	RequestTime metav1.MicroTime `json:"requestTime,omitempty,omitzero"`
}

// PhaseTime is one stay in a phase.
type PhaseTime struct {
	// phase is the phase.
	// +required
	Phase EvacuationPhase `json:"phase"`

	// start is when it began.
	// +required
	Start metav1.MicroTime `json:"start"`

	// took is how long it lasted, once the next has begun.
	// +optional
	Took string `json:"took,omitempty"`
}

// EvacuateRequest is the latest request to move an instance.
type EvacuateRequest struct {
	// instanceID is the instance.
	// +required
	InstanceID string `json:"instanceID"`

	// attempt counts the requests since the evacuation began or was retried.
	// +optional
	Attempt int32 `json:"attempt,omitempty"`

	// time is when it was about to be sent.
	// +required
	Time metav1.MicroTime `json:"time"`

	// after is the instance's latest migration before it. Any later one is Nova's answer.
	// +optional
	After string `json:"after,omitempty"`

	// refusal is Nova's word, if it turned the request down.
	// +optional
	Refusal string `json:"refusal,omitempty"`
}
