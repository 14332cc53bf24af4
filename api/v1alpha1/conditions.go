package v1alpha1

// ReadyCondition is on every kind. When it is not true, its reason and message say what is awaited.
const ReadyCondition = "Ready"

// Conditions of one kind.
const (
	// AvailableCondition says whether an Ironic's API lists a driver, whatever becomes of the latest change.
	AvailableCondition = "Available"
	// SyncedCondition says whether a cluster's infrastructure is as its spec asks. Once the cluster is provisioned its Ready stays true,
	// because Cluster API remediates no Machine while it is not, and only repeats the reason and the message of this one.
	SyncedCondition = "Synced"
	// BastionReadyCondition is on a cluster with a bastion. Its Ready does not depend on it.
	BastionReadyCondition = "BastionReady"
	// ServerGroupsReadyCondition is on a cluster whose machines ask for managed server groups.
	ServerGroupsReadyCondition = "ServerGroupsReady"
	// CloudProviderAppliedCondition says whether Cluster API has applied a cluster's cloudProvider to the workload cluster.
	CloudProviderAppliedCondition = "CloudProviderApplied"
	// ServicesAcceptedCondition says whether a group announces all that its Services ask for.
	ServicesAcceptedCondition = "ServicesAccepted"
	// AcceptedCondition says the same on each of those Services.
	AcceptedCondition = Group + "/Accepted"
	// ActingCondition is false while an InstanceHA declines to act on a failed host, or would.
	ActingCondition = "Acting"
	// FenceableCondition says whether an InstanceHA could fence every host.
	FenceableCondition = "Fenceable"
	// SecurityGroupsAppliedCondition is on an OpenStackServer whose spec gives a port security groups.
	// It is False while such a port has port security off, and so no firewall.
	SecurityGroupsAppliedCondition = "SecurityGroupsApplied"
	// RemediationSuspendedCondition is on a MachineHealthCheck that names an InstanceHARemediationTemplate, from its cluster's first outage
	// on. It is True while so many Nodes are silent that nothing is rebooted or replaced.
	RemediationSuspendedCondition = "RemediationSuspended"
	// CapacityKnownCondition says whether a machine template's capacity is current.
	CapacityKnownCondition = "CapacityKnown"
)

// Reasons of the Ready condition, on any kind.
const (
	ReasonReady         = "Ready"
	ReasonDeleting      = "Deleting"
	ReasonInternalError = "InternalError"
	ReasonInvalidSpec   = "InvalidSpec"
	ReasonNameTaken     = "NameTaken"
	ReasonUndecodable   = "Undecodable"
	ReasonInvalidRecord = "InvalidRecord"
)

// Reasons that concern a cloud and the way to it.
const (
	ReasonCredentialsNotFound  = "CredentialsNotFound"
	ReasonInvalidCredentials   = "InvalidCredentials"
	ReasonAuthenticationFailed = "AuthenticationFailed"
	ReasonWrongProject         = "WrongProject"
	ReasonConnecting           = "Connecting"
	ReasonQueued               = "Queued"
	ReasonCloudUnavailable     = "CloudUnavailable"
	ReasonServiceNotFound      = "ServiceNotFound"
	ReasonReferenceNotFound    = "ReferenceNotFound"
	ReasonReferenceAmbiguous   = "ReferenceAmbiguous"
	ReasonQuotaExceeded        = "QuotaExceeded"
	ReasonPortSecurityOff      = "PortSecurityOff"
	ReasonRequestRefused       = "RequestRefused"
)

// Reasons of a server, which its machine repeats.
const (
	ReasonUserDataNotFound   = "UserDataNotFound"
	ReasonUserDataTooLarge   = "UserDataTooLarge"
	ReasonWaitingForReply    = "WaitingForReply"
	ReasonRetrying           = "Retrying"
	ReasonWaitingForVolumes  = "WaitingForVolumes"
	ReasonVolumeFailed       = "VolumeFailed"
	ReasonNoValidHost        = "NoValidHost"
	ReasonAdoptionRefused    = "AdoptionRefused"
	ReasonInstanceBuilding   = "InstanceBuilding"
	ReasonInstanceStopped    = "InstanceStopped"
	ReasonInstanceMigrating  = "InstanceMigrating"
	ReasonInstanceError      = "InstanceError"
	ReasonInstanceNotRunning = "InstanceNotRunning"
	ReasonInstanceGone       = "InstanceGone"
	ReasonPortGone           = "PortGone"
	ReasonInstanceNotOwned   = "InstanceNotOwned"
	ReasonPowerChangePending = "PowerChangePending"
	ReasonHeldOff            = "HeldOff"
)

// ReasonNoNamespaces is that of an OpenStackClusterIdentity without a selector.
const ReasonNoNamespaces = "NoNamespaces"

// Reasons of a BareMetalServer. It also repeats those of its host.
const (
	ReasonNoHostAvailable     = "NoHostAvailable"
	ReasonInvalidUserData     = "InvalidUserData"
	ReasonImageNotFound       = "ImageNotFound"
	ReasonChecksumUnavailable = "ChecksumUnavailable"
	ReasonDeploying           = "Deploying"
	ReasonDeployFailed        = "DeployFailed"
	ReasonDeployInterrupted   = "DeployInterrupted"
	ReasonHostLost            = "HostLost"
)

// Reasons of a BareMetalHost.
const (
	ReasonIronicNotFound          = "IronicNotFound"
	ReasonIronicUnavailable       = "IronicUnavailable"
	ReasonDuplicateHost           = "DuplicateHost"
	ReasonNodeTaken               = "NodeTaken"
	ReasonRegistering             = "Registering"
	ReasonBMCAuthenticationFailed = "BMCAuthenticationFailed"
	ReasonBMCUnreachable          = "BMCUnreachable"
	ReasonBMCError                = "BMCError"
	ReasonBMCUnconfirmed          = "BMCUnconfirmed"
	ReasonErasing                 = "Erasing"
	ReasonInspecting              = "Inspecting"
	ReasonAdopting                = "Adopting"
	ReasonReleasing               = "Releasing"
	ReasonHostOccupied            = "HostOccupied"
	ReasonServerMissing           = "ServerMissing"
	ReasonSetAside                = "SetAside"
	ReasonMaintenance             = "Maintenance"
	ReasonDetached                = "Detached"
	ReasonPowerHeld               = "PowerHeld"
	ReasonInUse                   = "InUse"
)

// Reasons of a machine or a cluster.
const (
	ReasonWaitingForMachine       = "WaitingForMachine"
	ReasonWaitingForCluster       = "WaitingForCluster"
	ReasonWaitingForBootstrapData = "WaitingForBootstrapData"
	ReasonWaitingForEndpoint      = "WaitingForEndpoint"
	ReasonWaitingForServer        = "WaitingForServer"
	ReasonIncompleteSpec          = "IncompleteSpec"
	ReasonServerTaken             = "ServerTaken"
	ReasonServerGone              = "ServerGone"
	ReasonLoadBalancerPending     = "LoadBalancerPending"
	ReasonLoadBalancerError       = "LoadBalancerError"
	ReasonResourceNotOwned        = "ResourceNotOwned"
	ReasonEndpointLost            = "EndpointLost"
)

// Reasons of a cluster's cloudProvider.
const (
	ReasonCredentialsLent       = "CredentialsLent"
	ReasonClusterLabelMissing   = "ClusterLabelMissing"
	ReasonWaitingForResourceSet = "WaitingForResourceSet"
)

// Reasons of a machine template's CapacityKnown. Those of a cloud and of a machine are used too.
const (
	ReasonCapacityKnown       = "CapacityKnown"
	ReasonClusterClassPattern = "ClusterClassPattern"
	ReasonNoMatchingHost      = "NoMatchingHost"
)

// Reasons of an InstanceHARemediation, which names its step.
const (
	ReasonCheckingHost         = "CheckingHost"
	ReasonWaitingForEvacuation = "WaitingForEvacuation"
	ReasonWaitingForNode       = "WaitingForNode"
	ReasonRebooting            = "Rebooting"
	ReasonTooManySilentNodes   = "TooManySilentNodes"
	ReasonOutageOver           = "OutageOver"
	ReasonWaitingForTurn       = "WaitingForTurn"
	ReasonPowerOffUnconfirmed  = "PowerOffUnconfirmed"
	ReasonQuorumAtRisk         = "QuorumAtRisk"
	ReasonPoweringOff          = "PoweringOff"
	ReasonHandedBack           = "HandedBack"
	ReasonNoOwner              = "NoOwner"
	ReasonLeftAlone            = "LeftAlone"
	ReasonNodeUnreachable      = "NodeUnreachable"
)

// Reasons of what is deployed: an Ironic or a KeepalivedGroup.
const (
	ReasonPodsNotReady = "PodsNotReady"
	ReasonPodsFailing  = "PodsFailing"
)

// Reasons of an Ironic.
const (
	ReasonAvailable         = "Available"
	ReasonSecretNotFound    = "SecretNotFound"
	ReasonInvalidSecret     = "InvalidSecret"
	ReasonWaitingForAddress = "WaitingForAddress"
	ReasonMigratingDatabase = "MigratingDatabase"
	ReasonMigrationFailed   = "MigrationFailed"
	ReasonDowngradeRefused  = "DowngradeRefused"
	ReasonNoDrivers         = "NoDrivers"
)

// Reasons that concern an address, on an Ironic, a group or a Service.
const (
	ReasonAccepted             = "Accepted"
	ReasonGroupNotFound        = "GroupNotFound"
	ReasonNamespaceNotAdmitted = "NamespaceNotAdmitted"
	ReasonNoAddress            = "NoAddress"
	ReasonInvalidAddress       = "InvalidAddress"
	ReasonAddressNotAllowed    = "AddressNotAllowed"
	ReasonAddressInUse         = "AddressInUse"
	ReasonPoolExhausted        = "PoolExhausted"
	ReasonRouterIDInUse        = "RouterIDInUse"
	ReasonNoFreeRouterID       = "NoFreeRouterID"
)

// Reasons of a KeepalivedGroup.
const (
	ReasonNoNodes       = "NoNodes"
	ReasonConfigRefused = "ConfigRefused"
)

// Reasons for which an InstanceHA declines to act, on itself, on a silent host or on a HostEvacuation. Those of a cloud are used too.
const (
	ReasonSchedulersDown        = "SchedulersDown"
	ReasonConductorsDown        = "ConductorsDown"
	ReasonTooManyFailures       = "TooManyFailures"
	ReasonSettling              = "Settling"
	ReasonDuplicateInstanceHA   = "DuplicateInstanceHA"
	ReasonNotRunning            = "NotRunning"
	ReasonDryRun                = "DryRun"
	ReasonHostDisabled          = "HostDisabled"
	ReasonHostForcedDown        = "HostForcedDown"
	ReasonNotEvacuable          = "NotEvacuable"
	ReasonListingFailed         = "ListingFailed"
	ReasonKubernetesUnavailable = "KubernetesUnavailable"
)

// Other reasons of an InstanceHA and its hosts.
const (
	ReasonActing           = "Acting"
	ReasonLate             = "Late"
	ReasonEvacuating       = "Evacuating"
	ReasonFenceable        = "Fenceable"
	ReasonChecking         = "Checking"
	ReasonUnfenceableHosts = "UnfenceableHosts"
	ReasonNoFenceDevice    = "NoFenceDevice"
)

// Reasons of a HostEvacuation.
const (
	ReasonInstanceHANotFound    = "InstanceHANotFound"
	ReasonHostNotFound          = "HostNotFound"
	ReasonHostTaken             = "HostTaken"
	ReasonWaitingForDump        = "WaitingForDump"
	ReasonFencing               = "Fencing"
	ReasonFenceFailed           = "FenceFailed"
	ReasonHostAlive             = "HostAlive"
	ReasonWaitingForReplacement = "WaitingForReplacement"
	ReasonEvacuationFailed      = "EvacuationFailed"
	ReasonNodesTainted          = "NodesTainted"
	ReasonPoweringOn            = "PoweringOn"
	ReasonPowerOnFailed         = "PowerOnFailed"
	ReasonCancelled             = "Cancelled"
	ReasonWaitingForHost        = "WaitingForHost"
	ReasonStartingInstances     = "StartingInstances"
)
