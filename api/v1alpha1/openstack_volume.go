package v1alpha1

// RootVolume is a Cinder volume, made from the image, that the instance boots from.
type RootVolume struct {
	// sizeGiB is the volume's size.
	// +required
	// +kubebuilder:validation:Minimum=1
	SizeGiB int32 `json:"sizeGiB"`

	VolumeOptions `json:",inline"`
}

// VolumeOptions say where Cinder puts a volume.
type VolumeOptions struct {
	// type is the volume type. Without it Cinder uses its default.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	Type string `json:"type,omitempty"`

	// availabilityZone is the volume's zone. Without it Cinder uses its default; if Nova then refuses
	// to attach across zones, the volume is made again in the server's zone.
	// +optional
	AvailabilityZone *VolumeAvailabilityZone `json:"availabilityZone,omitempty"`
}

// VolumeZoneSource says where a volume's availability zone is taken from.
//
// +kubebuilder:validation:Enum=Name;Machine
type VolumeZoneSource string

// The sources of a volume's zone.
const (
	VolumeZoneFromName    VolumeZoneSource = "Name"
	VolumeZoneFromMachine VolumeZoneSource = "Machine"
)

// VolumeAvailabilityZone chooses a volume's zone.
//
// +kubebuilder:validation:XValidation:rule="self.?from.orValue('Name') != 'Name' || has(self.name)",message="name is required when from is Name",fieldPath=".name"
type VolumeAvailabilityZone struct {
	// from is Name for the zone in name, or Machine for the zone that the server asks for.
	// +optional
	// +kubebuilder:default=Name
	From VolumeZoneSource `json:"from,omitempty"`

	// name is a zone of Cinder.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	Name string `json:"name,omitempty"`
}

// AdditionalBlockDevice is a further, blank disk.
type AdditionalBlockDevice struct {
	// name is the disk's tag in the instance's metadata. A volume is named after the server and this.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=60
	// +kubebuilder:validation:Pattern=`^[^,/]+$`
	// +kubebuilder:validation:XValidation:rule="self != 'root'",message="the name root is kept for the root volume"
	Name string `json:"name"`

	// sizeGiB is the disk's size.
	// +required
	// +kubebuilder:validation:Minimum=1
	SizeGiB int32 `json:"sizeGiB"`

	// storage says what backs the disk.
	// +required
	Storage BlockDeviceStorage `json:"storage"`
}

// BlockDeviceType says what backs a disk.
//
// +kubebuilder:validation:Enum=Local;Volume
type BlockDeviceType string

// The types of disk.
const (
	BlockDeviceLocal  BlockDeviceType = "Local"
	BlockDeviceVolume BlockDeviceType = "Volume"
)

// BlockDeviceStorage is the storage behind a disk.
//
// +kubebuilder:validation:XValidation:rule="self.type == 'Volume' || !has(self.volume)",message="volume needs type Volume",fieldPath=".volume"
type BlockDeviceStorage struct {
	// type is Local for a part of the flavor's ephemeral disk, or Volume for a Cinder volume.
	// +required
	Type BlockDeviceType `json:"type"`

	// volume holds the options of a Cinder volume.
	// +optional
	Volume *VolumeOptions `json:"volume,omitempty"`
}
