package v1alpha1

// ReadyCondition is on every kind. When it is not true, its reason and message say what is awaited.
const ReadyCondition = "Ready"

// Reasons of the Ready condition, on any kind.
const (
	ReasonReady         = "Ready"
	ReasonDeleting      = "Deleting"
	ReasonInternalError = "InternalError"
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
	ReasonRequestRefused       = "RequestRefused"
)

// Reasons of a server, which its machine repeats.
const (
	ReasonUserDataNotFound   = "UserDataNotFound"
	ReasonUserDataTooLarge   = "UserDataTooLarge"
	ReasonAwaitingReply      = "AwaitingReply"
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
	ReasonInstanceNotOwned   = "InstanceNotOwned"
	ReasonPowerChangePending = "PowerChangePending"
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
)
