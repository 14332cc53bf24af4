package v1alpha1

// Hardware is what a host is made of.
type Hardware struct {
	// systemVendor names the machine.
	// +optional
	SystemVendor SystemVendor `json:"systemVendor,omitempty,omitzero"`

	// cpu describes the processors.
	// +optional
	CPU CPU `json:"cpu,omitempty,omitzero"`

	// ramMebibytes is the installed memory.
	// +optional
	// +kubebuilder:validation:Minimum=0
	RAMMebibytes int64 `json:"ramMebibytes,omitempty"`

	// nics are the network interfaces.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=256
	NICs []NIC `json:"nics,omitempty"`

	// storage are the disks.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=256
	Storage []Disk `json:"storage,omitempty"`
}

// HardwareText is a name or a number as a device reports it.
//
// +kubebuilder:validation:MinLength=1
// +kubebuilder:validation:MaxLength=255
type HardwareText string

// SystemVendor names a machine.
type SystemVendor struct {
	// manufacturer is the maker.
	// +optional
	Manufacturer HardwareText `json:"manufacturer,omitempty"`

	// productName is the model.
	// +optional
	ProductName HardwareText `json:"productName,omitempty"`

	// serialNumber is the machine's serial number.
	// +optional
	SerialNumber HardwareText `json:"serialNumber,omitempty"`
}

// CPU describes a machine's processors.
type CPU struct {
	// arch is the architecture, such as x86_64.
	// +optional
	Arch HardwareText `json:"arch,omitempty"`

	// model is the processor's name.
	// +optional
	Model HardwareText `json:"model,omitempty"`

	// count is the number of hardware threads.
	// +optional
	// +kubebuilder:validation:Minimum=0
	Count int32 `json:"count,omitempty"`
}

// NIC is a network interface.
type NIC struct {
	// name is what the agent or the BMC calls it.
	// +optional
	Name HardwareText `json:"name,omitempty"`

	// mac is its MAC address.
	// +required
	MAC MACAddress `json:"mac"`
}

// Disk is a disk, with what rootDeviceHints can ask for.
type Disk struct {
	// name is the device, such as /dev/sda. It can differ from one boot to the next.
	// +optional
	Name HardwareText `json:"name,omitempty"`

	// byPath is the device under /dev/disk/by-path.
	// +optional
	ByPath HardwareText `json:"byPath,omitempty"`

	// sizeBytes is the capacity.
	// +optional
	// +kubebuilder:validation:Minimum=0
	SizeBytes int64 `json:"sizeBytes,omitempty"`

	// rotational is true for a spinning disk.
	// +optional
	Rotational *bool `json:"rotational,omitempty"`

	// attachment is how the disk is connected. Only Ironstack's agent reports it; without it, byPath tells.
	// +optional
	Attachment DiskAttachment `json:"attachment,omitempty"`

	DiskIdentity `json:",inline"`
}

// DiskAttachment is how a disk is connected. Fibre Channel, iSCSI and NVMe over Fabrics are Remote, and USB and SD cards are Removable.
//
// +kubebuilder:validation:Enum=Local;Remote;Removable
type DiskAttachment string

// The attachments.
const (
	DiskLocal     DiskAttachment = "Local"
	DiskRemote    DiskAttachment = "Remote"
	DiskRemovable DiskAttachment = "Removable"
)

// DiskIdentity is what tells disks apart.
type DiskIdentity struct {
	// hctl is the SCSI address, such as 0:0:0:0.
	// +optional
	HCTL HardwareText `json:"hctl,omitempty"`

	// model is the disk's model. A hint matches any part of it.
	// +optional
	Model HardwareText `json:"model,omitempty"`

	// vendor is the disk's maker. A hint matches any part of it.
	// +optional
	Vendor HardwareText `json:"vendor,omitempty"`

	// serialNumber is the disk's serial number.
	// +optional
	SerialNumber HardwareText `json:"serialNumber,omitempty"`

	// wwn is the disk's World Wide Name.
	// +optional
	WWN HardwareText `json:"wwn,omitempty"`

	// wwnWithExtension is the World Wide Name with the vendor's extension.
	// +optional
	WWNWithExtension HardwareText `json:"wwnWithExtension,omitempty"`

	// wwnVendorExtension is the vendor's extension alone.
	// +optional
	WWNVendorExtension HardwareText `json:"wwnVendorExtension,omitempty"`
}

// RootDeviceHints pick a disk. It must match all that are set.
type RootDeviceHints struct {
	// deviceName is a device, such as /dev/sda, or a link under /dev/disk/by-path.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	// +kubebuilder:validation:Pattern=`^/dev/(disk/by-path/)?[^/ ]+$`
	DeviceName string `json:"deviceName,omitempty"`

	// minSizeGigabytes is the least size, in GiB.
	// +optional
	// +kubebuilder:validation:Minimum=0
	MinSizeGigabytes int32 `json:"minSizeGigabytes,omitempty"`

	// rotational asks for a spinning disk, or for one that is not.
	// +optional
	Rotational *bool `json:"rotational,omitempty"`

	DiskIdentity `json:",inline"`
}
