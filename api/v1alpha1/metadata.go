package v1alpha1

// Finalizers.
const (
	// Finalizer holds an object until what it made has been cleaned up.
	Finalizer = Group + "/cleanup"
	// InUseFinalizer holds a credential Secret or an IPAddressClaim for as long as an object needs it.
	InUseFinalizer = Group + "/in-use"
)

// Labels on what is deployed.
const (
	// ManagedByLabel has the value ManagedBy on every object that the provider deploys.
	ManagedByLabel = "app.kubernetes.io/managed-by"
	ManagedBy      = "ironstack"
	// IronicLabel names the Ironic that an object belongs to.
	IronicLabel = Group + "/ironic"
	// KeepalivedGroupLabel names the KeepalivedGroup that an object belongs to.
	KeepalivedGroupLabel = Group + "/keepalived-group"
	// InstanceHALabel names the InstanceHA that an object belongs to.
	InstanceHALabel = Group + "/instanceha"
	// IronstackClusterLabel names the IronstackCluster that an object belongs to.
	IronstackClusterLabel = Group + "/ironstack-cluster"
	// ComponentLabel says which part of an Ironic or a group an object is.
	ComponentLabel = "app.kubernetes.io/component"
	// ConductorGroupLabel is the group of a conductor.
	ConductorGroupLabel = Group + "/conductor-group"
)

// FailureDomainLabel is the failure domain of a BareMetalHost.
const FailureDomainLabel = Group + "/failure-domain"

// GPUsLabel is the number of GPUs in a BareMetalHost. An admin sets it, because an inspection does not list them.
const GPUsLabel = Group + "/gpus"

// Annotations that users set.
const (
	// AbandonAnnotation, set to "true" on an object that is being deleted, gives up its clean-up.
	// An event lists what was left. On a HostEvacuation that has failed, it gives up the instances and brings the host back.
	AbandonAnnotation = Group + "/abandon"
	// EndpointHookAnnotation is a pre-drain hook on a control-plane Machine. The manager removes it once the cluster's endpoint
	// no longer leads to that Machine.
	EndpointHookAnnotation = "pre-drain.delete.hook.machine.cluster.x-k8s.io/ironstack-endpoint"
	// ConsentAnnotation, set to "true" on a host, gives up all that it holds: the metadata of its local disks is erased, and it can then be
	// deployed. It answers the reasons HostOccupied and ServerMissing. For DeployInterrupted it only repeats the deploy.
	// It is removed when it has been read, and does not count if it comes in a manifest.
	ConsentAnnotation = Group + "/consent-to-wipe"
	// ReplaceNodeAnnotation, on a host with the reason NodeTaken, is the UUID of the node of its name that it may take out of Ironic.
	// That leaves the machine as it is. The annotation is removed when it has been read.
	ReplaceNodeAnnotation = Group + "/replace-node"
	// SetAsideAnnotation is why a host is out of use. It is set when a host keeps failing; remove it to return the host.
	SetAsideAnnotation = Group + "/set-aside"
	// ConfirmOffAnnotation, set to "true" on a HostEvacuation or an InstanceHARemediation, is an admin's word that the host is off, where
	// its BMC cannot say.
	ConfirmOffAnnotation = Group + "/confirm-off"
	// RetryAnnotation, set to "true" on a HostEvacuation, tries again what has failed. It is removed when it has been read.
	RetryAnnotation = Group + "/retry"
)

// Annotations by which users and remediations ask something of a server, whatever its kind. A token is any text.
const (
	// RebootAnnotation asks for one hard reboot for each new token, or for a start if the server is off. status.reboot answers.
	RebootAnnotation = Group + "/reboot"
	// HoldOffAnnotation keeps a server off, whatever spec.power says, and status.heldOff repeats its token once that is confirmed.
	// When it is removed the server is started, unless spec.power is Stopped.
	HoldOffAnnotation = Group + "/hold-off"
	// HostFailedAnnotation has a BareMetalServer's host set aside when the server is deleted.
	HostFailedAnnotation = Group + "/host-failed"
	// OutlastMachineAnnotation, set to "true" on a server that is being deleted, lets its machine go first. The deletion goes on.
	OutlastMachineAnnotation = Group + "/outlast-machine"
)

// The values of HostFailedAnnotation.
const (
	HostFailedCertainly = "true"
	// HostFailedPerhaps counts only while fewer than three hosts are set aside for the server's namespace, and "true" while
	// fewer than half are.
	HostFailedPerhaps = "perhaps"
)

// Annotations that hold a server's answers to those.
const (
	// RebootTokenAnnotation is the last token that was taken up, and RebootResultAnnotation what came of it.
	RebootTokenAnnotation  = Group + "/reboot-token"
	RebootResultAnnotation = Group + "/reboot-result"
	// RepairsAnnotation lists, with commas, the ID and time of each remediation that has rebooted the server of late.
	RepairsAnnotation = Group + "/repairs"
	// StartOnlyAnnotation is "true" on a remediation that Ironstack has made to start a control-plane Machine.
	// It never replaces one, and ends by itself.
	StartOnlyAnnotation = Group + "/start-only"
	// WasHeldAnnotation is "true" from the start of a hold until the server runs again.
	WasHeldAnnotation = Group + "/was-held"
)

// Annotations that hold an InstanceHARemediation's record, beside its ID. RemediationRecord describes them.
const (
	WaitTimeAnnotation    = Group + "/wait-time"
	RebootsAnnotation     = Group + "/reboots"
	RebootTimeAnnotation  = Group + "/reboot-time"
	GiveUpTimeAnnotation  = Group + "/give-up-time"
	CauseAnnotation       = Group + "/cause"
	TaintedNodeAnnotation = Group + "/tainted-node"
)

// Annotations that the controllers keep. They hold what must outlive status, so backups must include them.
const (
	// IDAnnotation is the object's random identity.
	IDAnnotation = Group + "/id"
	// MarkAnnotation is the hash of the identity, the namespace and the name, which the object's cloud resources carry.
	MarkAnnotation = Group + "/mark"
	// ProjectIDAnnotation is the ID of the OpenStack project that holds a server's resources, or an Ironic's service user.
	ProjectIDAnnotation = Group + "/project-id"
	// RegionAnnotation is the OpenStack region that holds a server's resources.
	RegionAnnotation = Group + "/region"
	// AttemptAnnotation counts a server's attempts to create its instance, or a host's at an inspection, a deploy or a release.
	AttemptAnnotation = Group + "/attempt"
	// InstanceIDAnnotation is the ID of a server's instance.
	InstanceIDAnnotation = Group + "/instance-id"
	// PortIDsAnnotation lists, with commas, the IDs of the ports made for a server's instance.
	PortIDsAnnotation = Group + "/port-ids"
	// VolumeIDsAnnotation lists, with commas, the IDs of the volumes made for a server's instance.
	VolumeIDsAnnotation = Group + "/volume-ids"
	// PooledIPAnnotation is the floating IP that a server has from its pool, once that has been put on its port.
	PooledIPAnnotation = Group + "/pooled-floating-ip"
	// LooseAttemptsAnnotation and ReleasedIPsAnnotation are lists, with commas, that FloatingIPPoolRecord describes.
	LooseAttemptsAnnotation = Group + "/loose-attempts"
	ReleasedIPsAnnotation   = Group + "/released-ips"
	// ResourcesAnnotation has a line for each resource that a cluster has made: its role, the requests for it that may have
	// taken effect, its ID once that is known, and any address.
	ResourcesAnnotation = Group + "/resources"
	// KeptFloatingIPsAnnotation lists, with commas, the floating IPs that a cluster's Services named or asked to keep when its deletion
	// began. It is "none" if there were none.
	KeptFloatingIPsAnnotation = Group + "/kept-floating-ips"
	// BastionSpecAnnotation is a digest of the spec that a bastion's server was made from.
	BastionSpecAnnotation = Group + "/bastion-spec"
	// HostAnnotation names the host of a BareMetalServer.
	HostAnnotation = Group + "/host"
	// DeployedAnnotation is "true" on a BareMetalServer that has run.
	DeployedAnnotation = Group + "/deployed"
	// FailedHostsAnnotation lists, with commas, the hosts on which a BareMetalServer's deploy failed.
	FailedHostsAnnotation = Group + "/failed-hosts"
	// StateAnnotation says what a host holds.
	StateAnnotation = Group + "/state"
	// ClaimAnnotation is the namespace and name of the server that has a host, and ClaimMarkAnnotation its mark.
	ClaimAnnotation     = Group + "/claim"
	ClaimMarkAnnotation = Group + "/claim-mark"
	// BMCAnnotation and BootMACAnnotation are the BMC and the MAC address that a host was accepted with.
	BMCAnnotation     = Group + "/bmc"
	BootMACAnnotation = Group + "/boot-mac"
	// DataKeptForAnnotation is the namespace whose data is on a host's disks.
	DataKeptForAnnotation = Group + "/data-kept-for"
	// ReuseGroupAnnotation is the namespace and reuseGroup of a host's latest server.
	ReuseGroupAnnotation = Group + "/reuse-group"
	// PowerHoldAnnotation is on a host that is being fenced: the power, a token that is new with each request, and the holder.
	// While it stands, nothing else changes the host's power or its node.
	PowerHoldAnnotation = Group + "/power-hold"
	// VIPsAnnotation has a line for each address that an object has claimed: the address, its router ID and,
	// for a group, the Service and whether the group assigned it.
	VIPsAnnotation = Group + "/vips"
	// VIPNetworkAnnotation is the ID of the Neutron network in which the address of a cluster's keepalived is reserved.
	VIPNetworkAnnotation = Group + "/vip-network"
	// SchemaReleaseAnnotation is the release of Ironic that last upgraded an Ironic's database.
	SchemaReleaseAnnotation = Group + "/schema-release"
	// DuplicateOfAnnotation, on an InstanceHA, is the namespace and name of an older one that watches the same hosts.
	DuplicateOfAnnotation = Group + "/duplicate-of"
	// MachineAnnotation names the IronstackMachine that holds a server.
	MachineAnnotation = Group + "/machine"
	// CreatedByAnnotation is the kind and name of the object that made a server or an IPAddressClaim, and will delete it.
	// Unlike an owner reference, it outlasts a restore.
	CreatedByAnnotation = Group + "/created-by"
)

// Annotations that hold a HostEvacuation's record, beside its ID and mark. HostEvacuationRecord describes them.
const (
	// TimelineAnnotation has a line for each phase: its name and its start.
	TimelineAnnotation       = Group + "/timeline"
	FenceAnnotation          = Group + "/fence"
	ServiceIDAnnotation      = Group + "/service-id"
	LastHeartbeatAnnotation  = Group + "/last-heartbeat"
	DownTimeAnnotation       = Group + "/down-time"
	DisabledReasonAnnotation = Group + "/disabled-reason"
	ReservedHostAnnotation   = Group + "/reserved-host"
	CancellationAnnotation   = Group + "/cancellation"
	// RequestsAnnotation has a line for each instance: its ID, the attempt, the time, the migration before it or "-", and any refusal.
	RequestsAnnotation = Group + "/requests"
)

// UndecodableAnnotation names the fields of a spec that Go cannot decode. Ironstack's clients add it as they read the
// object, and never store it.
const UndecodableAnnotation = Group + "/undecodable"
