package v1alpha1

// HostState says what a host holds, or what is being done to it.
type HostState string

// The states of a host's record. A host with none has not been seen yet.
const (
	// HostOccupied may run a system that no server accounts for. It is left alone until it is adopted or an admin consents.
	HostOccupied HostState = "Occupied"
	// HostChecking is new and off, and boots the agent to show whether its disks are blank.
	HostChecking   HostState = "Checking"
	HostInspecting HostState = "Inspecting"
	HostFree       HostState = "Free"
	// HostErasing has been claimed by another namespace than its last, and is fully erased before the deploy.
	HostErasing   HostState = "Erasing"
	HostDeploying HostState = "Deploying"
	HostDeployed  HostState = "Deployed"
	// HostReleasing is on its way to Free with its disks as they are.
	HostReleasing HostState = "Releasing"
	// HostCleaning is on its way to Free, by way of the erase that its record names.
	HostCleaning HostState = "Cleaning"
)

// The states that only status has.
const (
	HostRegistering           HostState = "Registering"
	HostClaimed               HostState = "Claimed"
	HostExternallyProvisioned HostState = "ExternallyProvisioned"
	HostDetached              HostState = "Detached"
)

// BareMetalHostRecord is what a host's annotations hold.
type BareMetalHostRecord struct {
	// id is the host's random identity.
	// +optional
	ID string `json:"id,omitempty"`

	// mark is on the host's node in Ironic.
	// +optional
	Mark string `json:"mark,omitempty"`

	// bmc is the BMC that the host was accepted with. No other host can have it.
	// +optional
	BMC string `json:"bmc,omitempty"`

	// bootMAC is the MAC address that the host was accepted with. No other host can have it.
	// +optional
	BootMAC string `json:"bootMAC,omitempty"`

	// state says what the host holds.
	// +optional
	State HostState `json:"state,omitempty"`

	// claim is the namespace and name of the server that has the host.
	// +optional
	Claim string `json:"claim,omitempty"`

	// claimMark is that server's mark, which tells it from a later one of its name.
	// +optional
	ClaimMark string `json:"claimMark,omitempty"`

	// attempt counts the tries of the inspection, deploy or release that is under way.
	// +optional
	Attempt int32 `json:"attempt,omitempty"`

	// setAside is why the host is out of use.
	// +optional
	SetAside string `json:"setAside,omitempty"`

	// dataKeptFor is the namespace whose data is kept on the disks. No server of another gets the host without consent.
	// +optional
	DataKeptFor string `json:"dataKeptFor,omitempty"`

	// reuseGroup is the namespace and reuseGroup of the latest server.
	// +optional
	ReuseGroup string `json:"reuseGroup,omitempty"`

	// usedBy is the namespace whose data may still be read from the disks, "(none)" after a full erase, or "(several)".
	// The default is the host's own.
	// +optional
	UsedBy string `json:"usedBy,omitempty"`

	// reservedUntil is the time, in RFC 3339, until which the host waits for the reuseGroup of a namespace that has borrowed it.
	// +optional
	ReservedUntil string `json:"reservedUntil,omitempty"`

	// rootDisk is the root disk's identity as a hint, such as serialNumber=S3EV. It is "unknown" until an inspection has looked for it.
	// +optional
	RootDisk string `json:"rootDisk,omitempty"`

	// rootDiskHints is a digest of the rootDeviceHints that picked it.
	// +optional
	RootDiskHints string `json:"rootDiskHints,omitempty"`

	// deployMark is set from the start of a deploy onto a root disk that should be blank, until that has succeeded or been released.
	// The agent leaves it on the disk, and overwrites no other contents.
	// +optional
	DeployMark string `json:"deployMark,omitempty"`

	// lastErase is the cleaning mode that the latest release has carried out.
	// +optional
	LastErase string `json:"lastErase,omitempty"`

	// erase is the cleaning mode of the erase that is under way.
	// +optional
	Erase string `json:"erase,omitempty"`

	// eraseStage is how far that has come.
	// +optional
	EraseStage string `json:"eraseStage,omitempty"`

	// eraseRequest is the ID of its latest request to Ironic, which the node repeats.
	// +optional
	EraseRequest string `json:"eraseRequest,omitempty"`

	// consentedUID is the UID that the host had when an admin consented to that erase. A restored host has another.
	// +optional
	ConsentedUID string `json:"consentedUID,omitempty"`

	// previousBMC is the last BMC that is known to be this machine's, while the one in the spec is not.
	// +optional
	PreviousBMC string `json:"previousBMC,omitempty"`

	// previousMACs lists, with commas, the MAC addresses that the machine had then.
	// +optional
	PreviousMACs string `json:"previousMACs,omitempty"`
}

// Annotations that hold more of a host's record. BareMetalHostRecord describes them.
const (
	UsedByAnnotation        = Group + "/used-by"
	ReservedUntilAnnotation = Group + "/reserved-until"
	RootDiskAnnotation      = Group + "/root-disk"
	RootDiskHintsAnnotation = Group + "/root-disk-hints"
	DeployMarkAnnotation    = Group + "/deploy-mark"
	LastEraseAnnotation     = Group + "/last-erase"
	EraseAnnotation         = Group + "/erase"
	EraseStageAnnotation    = Group + "/erase-stage"
	EraseRequestAnnotation  = Group + "/erase-request"
	ConsentedUIDAnnotation  = Group + "/consented-uid"
	PreviousBMCAnnotation   = Group + "/previous-bmc"
	PreviousMACsAnnotation  = Group + "/previous-macs"
)

// ConfirmBMCAnnotation repeats a host's bmc.address, as an admin's word that this new address leads to the same machine.
// It is removed when it has been read. On an InstanceHA it lists HOST=ADDRESS with commas, for entries of fencing.yaml, and stays.
const ConfirmBMCAnnotation = Group + "/confirm-bmc"

// The values of ConsentAnnotation.
const (
	// ConsentToSystem gives up what a host holds that asks for consent.
	ConsentToSystem = "true"
	// ConsentToKeptData gives up the data that a free host has kept.
	ConsentToKeptData = "kept-data"
)
