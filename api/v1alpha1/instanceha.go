package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// InstanceHA watches the compute hosts of one region, and makes a HostEvacuation for each that fails.
// It protects all instances, whether or not they are Machines.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:path=instancehas,categories=ironstack,shortName=isha
// +kubebuilder:metadata:labels="clusterctl.cluster.x-k8s.io/move="
// +kubebuilder:validation:XValidation:rule="size(self.metadata.name) <= 40 && !self.metadata.name.contains('.')",message="the name can have 40 characters and no dot"
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Hosts",type=integer,JSONPath=`.status.hosts`
// +kubebuilder:printcolumn:name="Fenceable",type=integer,JSONPath=`.status.fenceableHosts`
// +kubebuilder:printcolumn:name="Acting",type=string,JSONPath=`.status.conditions[?(@.type=="Acting")].reason`
// +kubebuilder:printcolumn:name="Heartbeat",type=date,JSONPath=`.status.heartbeatTime`
// +kubebuilder:printcolumn:name="Region",type=string,JSONPath=`.status.region`,priority=1
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type InstanceHA struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec is what is wanted.
	// +required
	Spec InstanceHASpec `json:"spec"`

	// status is what was last seen.
	// +optional
	Status InstanceHAStatus `json:"status,omitempty,omitzero"`
}

// GetConditions returns the conditions.
func (i *InstanceHA) GetConditions() []metav1.Condition { return i.Status.Conditions }

// SetConditions replaces the conditions.
func (i *InstanceHA) SetConditions(conditions []metav1.Condition) { i.Status.Conditions = conditions }

// Admits reports whether the remediations of a namespace may learn what becomes of their instances' hosts.
func (i *InstanceHA) Admits(namespace metav1.Object) bool {
	return namespace.GetName() == i.Namespace || i.Spec.AllowedNamespaces.include(namespace)
}

// Secrets returns the names of the Secrets that it reads.
func (i *InstanceHA) Secrets() (names []string) {
	for _, name := range []ObjectName{i.Spec.IdentityRef.Name, i.Spec.FencingSecret, i.Spec.CABundleSecretName} {
		if name != "" {
			names = append(names, string(name))
		}
	}
	return names
}

// InstanceHAList is a list of InstanceHAs.
//
// +kubebuilder:object:root=true
type InstanceHAList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []InstanceHA `json:"items"`
}

// InstanceHASpec says how failures are found and answered. Any field can change, and applies to evacuations under way too.
//
// +kubebuilder:validation:XValidation:rule="has(self.fencingSecret) || (has(self.bareMetalHosts) && size(self.bareMetalHosts) > 0)",message="set fencingSecret, bareMetalHosts or both: no host is evacuated without a fence",fieldPath=".fencingSecret",reason=FieldValueRequired
// +kubebuilder:validation:XValidation:rule="duration(self.pollInterval) + duration(self.pollInterval) <= duration(self.staleAfter)",message="can be half of staleAfter at most",fieldPath=".pollInterval"
type InstanceHASpec struct {
	// identityRef selects an admin's credentials, and the region.
	// +required
	// +kubebuilder:validation:XValidation:rule="self.type == 'Secret'",message="must be Secret: an admin's credentials are not lent to other namespaces",fieldPath=".type"
	IdentityRef OpenStackIdentityReference `json:"identityRef"`

	// fencingSecret is a Secret whose key fencing.yaml gives each compute host's BMC.
	// +optional
	FencingSecret ObjectName `json:"fencingSecret,omitempty"`

	// bareMetalHosts are compute hosts to fence through Ironic. An entry here takes the place of one in fencing.yaml.
	// +optional
	// +listType=map
	// +listMapKey=computeHost
	// +kubebuilder:validation:MaxItems=5000
	BareMetalHosts []ComputeBareMetalHost `json:"bareMetalHosts,omitempty"`

	// caBundleSecretName is a Secret whose keys hold certificates, in PEM, to trust for the BMCs and the cloud.
	// +optional
	CABundleSecretName ObjectName `json:"caBundleSecretName,omitempty"`

	// disableCertificateVerification accepts any certificate from a BMC.
	// +optional
	DisableCertificateVerification bool `json:"disableCertificateVerification,omitempty"`

	// allowNoopFencing lets a host with the agent noop be evacuated with no fence. If it still runs, its instances' disks are corrupted.
	// +optional
	AllowNoopFencing bool `json:"allowNoopFencing,omitempty"`

	// fencingTimeout is how long a BMC may take to report a host off, unless its entry has a timeout.
	// After that the fence has failed, and is tried again.
	// +optional
	// +kubebuilder:default="30s"
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('1s')",message="must be at least 1s"
	FencingTimeout Duration `json:"fencingTimeout,omitempty"`

	// bmcCheckInterval is how often each BMC is asked for its power, to find a broken one ahead of need.
	// +optional
	// +kubebuilder:default="1h"
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('1s')",message="must be at least 1s"
	BMCCheckInterval Duration `json:"bmcCheckInterval,omitempty"`

	// staleAfter is how long a host must have sent no heartbeat to count as failed. Make it at least three times Nova's report_interval.
	// +optional
	// +kubebuilder:default="30s"
	StaleAfter Duration `json:"staleAfter,omitempty"`

	// pollInterval is the time between two listings of Nova's services. One more is made at the moment that a host would become stale.
	// +optional
	// +kubebuilder:default="10s"
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('500ms')",message="must be at least 500ms"
	PollInterval Duration `json:"pollInterval,omitempty"`

	// thresholdPercent is the share of the hosts in service that may be failed at once. Above it, no more are fenced.
	// +optional
	// +kubebuilder:default=50
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=100
	ThresholdPercent int32 `json:"thresholdPercent,omitempty"`

	// maxConcurrentHosts is how many hosts are fenced and evacuated at a time.
	// +optional
	// +kubebuilder:default=10
	// +kubebuilder:validation:Minimum=1
	MaxConcurrentHosts int32 `json:"maxConcurrentHosts,omitempty"`

	// evacuable narrows what is protected. Without it, all hosts and instances are.
	// +optional
	Evacuable *Evacuable `json:"evacuable,omitempty"`

	// skipInstanceNames are the exact names of instances that are never evacuated.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=1000
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=255
	SkipInstanceNames []string `json:"skipInstanceNames,omitempty"`

	// sharedStorage says where the local disks of instances outlive their host. The default is nowhere.
	// +optional
	SharedStorage *SharedStorage `json:"sharedStorage,omitempty"`

	// evacuation says how the instances of one host are moved.
	// +optional
	// +kubebuilder:default={}
	Evacuation EvacuationSettings `json:"evacuation,omitempty,omitzero"`

	// reservedHosts enables one spare host of the same zone for each that is evacuated.
	// A spare is a disabled host whose reason has the word "reserved".
	// +optional
	ReservedHosts bool `json:"reservedHosts,omitempty"`

	// leaveDisabled keeps a host disabled in Nova once it is back, until an admin enables it.
	// +optional
	LeaveDisabled bool `json:"leaveDisabled,omitempty"`

	// dryRun reports what would be done, and starts no evacuation. One whose host is off already goes on.
	// +optional
	DryRun bool `json:"dryRun,omitempty"`

	// retention is how long an automatic HostEvacuation is kept once it is Completed or Cancelled. A manual one stays until you delete it.
	// +optional
	// +kubebuilder:default="168h"
	Retention Duration `json:"retention,omitempty"`

	// allowedNamespaces are those, beside its own, whose remediations wait for its evacuations. The default is none.
	// +optional
	AllowedNamespaces AllowedNamespaces `json:"allowedNamespaces,omitempty,omitzero"`

	// dedicated does this object's work in a pod of its own, in its namespace, instead of in the manager.
	// +optional
	Dedicated *DedicatedPod `json:"dedicated,omitempty"`
}

// ComputeHostName is the host of a nova-compute service.
//
// +kubebuilder:validation:MinLength=1
// +kubebuilder:validation:MaxLength=255
// +kubebuilder:validation:Pattern=`^[^\s]+$`
type ComputeHostName string

// ComputeBareMetalHost says which machine a compute host is.
type ComputeBareMetalHost struct {
	// computeHost is the host's name in Nova, or its short name if no other host has that.
	// +required
	ComputeHost ComputeHostName `json:"computeHost"`

	// name is a BareMetalHost in the same namespace.
	// +required
	Name ObjectName `json:"name"`
}

// Evacuable selects by a tag. Flavors, images and aggregates have it if they have a property of that name, with or without
// a prefix that ends in a colon, whose value is true. An image also has it as one of its tags.
//
// +kubebuilder:validation:XValidation:rule="self.?flavors.orValue(false) || self.?images.orValue(false) || self.?aggregates.orValue(false)",message="set flavors, images or aggregates, or leave evacuable out to protect everything"
type Evacuable struct {
	// tag is matched whole.
	// +optional
	// +kubebuilder:default=evacuable
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	Tag string `json:"tag,omitempty"`

	// flavors evacuates the instances whose flavor has the tag. With images too, either is enough.
	// +optional
	Flavors bool `json:"flavors,omitempty"`

	// images evacuates the instances whose image has the tag, or whose volume was made from one that has.
	// +optional
	Images bool `json:"images,omitempty"`

	// aggregates protects only the hosts of aggregates that have the tag.
	// +optional
	Aggregates bool `json:"aggregates,omitempty"`
}

// SharedStorage says which hosts keep their instances' disks on storage that they share, such as Ceph or NFS.
//
// +kubebuilder:validation:XValidation:rule="self.?allHosts.orValue(false) != has(self.aggregates)",message="set exactly one of allHosts and aggregates"
type SharedStorage struct {
	// allHosts says that every host of the region shares one store.
	// +optional
	AllHosts bool `json:"allHosts,omitempty"`

	// aggregates are the names of aggregates whose hosts share a store. An instance with a local disk is moved within its aggregate.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=255
	Aggregates []string `json:"aggregates,omitempty"`
}

// EvacuationSettings say how the instances of one host are moved.
type EvacuationSettings struct {
	// rebuild also evacuates the instances that have a root or an ephemeral disk on the failed host. Those disks are lost for good.
	// Without it such instances stay, and those that ran are started when the host is back.
	// An instance's own metadata item instanceha:rebuild, true or false, takes the place of this.
	// +optional
	Rebuild bool `json:"rebuild,omitempty"`

	// workers is how many are on their way, or being started, at a time.
	// +optional
	// +kubebuilder:default=8
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=100
	Workers int32 `json:"workers,omitempty"`

	// delay passes between the fence and the first request, for storage that must drop the host's locks first.
	// +optional
	Delay Duration `json:"delay,omitempty"`

	// retries is how often an instance is tried again after Nova has refused or failed it.
	// +optional
	// +kubebuilder:default=5
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	Retries *int32 `json:"retries,omitempty"`

	// timeout is how long Nova may work on one instance before that counts as failed. It is not asked again while it still works.
	// A request that got no reply counts as lost once a third of this has passed with no trace of it.
	// It also bounds the wait for instances to start on a host that is back.
	// +optional
	// +kubebuilder:default="5m"
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('3s')",message="must be at least 3s"
	Timeout Duration `json:"timeout,omitempty"`

	// replacementTimeout is how long after its fence a host stays off for instances that are LeftForReplacement to be deleted.
	// While it is off, their Machines' pods and volumes can move at once.
	// +optional
	// +kubebuilder:default="2m"
	ReplacementTimeout Duration `json:"replacementTimeout,omitempty"`

	// restartPriority moves instances in the order of their metadata item instanceha:restart_priority, high first.
	// Each priority waits for the higher ones. An instance without one has 500.
	// +optional
	RestartPriority bool `json:"restartPriority,omitempty"`
}

// DedicatedPod describes the pod of one InstanceHA.
type DedicatedPod struct {
	// networkAttachments are further networks for the pod, such as those of the BMCs and of kdump.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=16
	NetworkAttachments []NetworkAttachment `json:"networkAttachments,omitempty"`

	// nodeSelector picks the nodes that the pod can run on.
	// +optional
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`

	// tolerations are the pod's.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=32
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`

	// kdump postpones the fence of a host that is writing a crash dump.
	// +optional
	Kdump *Kdump `json:"kdump,omitempty"`
}

// Kdump listens for fence_kdump_send. Anyone can forge its packets, so they delay a fence and never replace it.
//
// +kubebuilder:validation:XValidation:rule="duration(self.maxWait) >= duration(self.timeout)",message="must be at least timeout",fieldPath=".maxWait"
type Kdump struct {
	// port is the UDP port.
	// +optional
	// +kubebuilder:default=7410
	// +kubebuilder:validation:Minimum=1024
	// +kubebuilder:validation:Maximum=65535
	Port int32 `json:"port,omitempty"`

	// timeout is how long a failed host is given to send its first packet, and each next one. Every fence comes this much later.
	// +optional
	// +kubebuilder:default="30s"
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('1s')",message="must be at least 1s"
	Timeout Duration `json:"timeout,omitempty"`

	// maxWait is the longest that packets can postpone a fence.
	// +optional
	// +kubebuilder:default="10m"
	MaxWait Duration `json:"maxWait,omitempty"`
}

// InstanceHAStatus is what was last seen of a region.
type InstanceHAStatus struct {
	// conditions are Ready, Acting, Fenceable and Paused. While Ready is true, silentHosts is current.
	// +optional
	// +listType=map
	// +listMapKey=type
	// +kubebuilder:validation:MaxItems=32
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// heartbeatTime is when a manager or a dedicated pod last ran this InstanceHA, to within 15 s.
	// If it is older than a minute, nobody does, and the rest of the status is outdated.
	// +optional
	HeartbeatTime *metav1.Time `json:"heartbeatTime,omitempty"`

	// region is the one that is watched.
	// +optional
	Region string `json:"region,omitempty"`

	// fingerprints stand for a few of the hosts. Two InstanceHAs with one in common watch the same region.
	// +optional
	// +listType=atomic
	Fingerprints []string `json:"fingerprints,omitempty"`

	// hosts counts the compute hosts.
	// +optional
	Hosts int32 `json:"hosts,omitempty"`

	// fenceableHosts counts those whose BMC answered its last check.
	// +optional
	FenceableHosts int32 `json:"fenceableHosts,omitempty"`

	// unfenceableHosts could not be fenced if they failed. The first 100 are listed.
	// +optional
	// +listType=atomic
	UnfenceableHosts []HostNote `json:"unfenceableHosts,omitempty"`

	// knownBMCs has the BMC in fencing.yaml that has last answered for each host. One at another address must show the same system.
	// +optional
	// +listType=atomic
	KnownBMCs []KnownBMC `json:"knownBMCs,omitempty"`

	// silentHosts have sent no heartbeat for half of staleAfter, or are forced down. Each says what is done about it.
	// +optional
	// +listType=atomic
	SilentHosts []HostNote `json:"silentHosts,omitempty"`
}

// KnownBMC is the BMC of one compute host.
type KnownBMC struct {
	// host is its name in Nova.
	// +required
	Host string `json:"host"`

	// address is the BMC's, with its port if that is not the usual one, and with Redfish its system's name.
	// +required
	Address string `json:"address"`

	// systemUUID is the machine's, if the BMC tells it.
	// +optional
	SystemUUID string `json:"systemUUID,omitempty"`
}

// HostNote says something of one compute host.
type HostNote struct {
	// host is its name in Nova.
	// +required
	Host string `json:"host"`

	// reason is a stable word.
	// +required
	Reason string `json:"reason"`

	// message tells more.
	// +optional
	Message string `json:"message,omitempty"`
}
