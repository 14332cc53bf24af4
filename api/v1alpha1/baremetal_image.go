package v1alpha1

// DiskImage is a whole-disk image or a live ISO.
//
// +kubebuilder:validation:XValidation:rule="has(self.checksum) != (self.?format.orValue('raw') == 'live-iso')",message="is needed for a disk image, and cannot be checked for a live-iso",fieldPath=".checksum"
// +kubebuilder:validation:XValidation:rule="!has(self.checksum) || !has(self.checksumType) || self.checksumType == 'auto' || self.checksum.startsWith('http') || size(self.checksum) == (self.checksumType == 'sha256' ? 64 : 128)",message="does not fit the length of checksum",fieldPath=".checksumType"
type DiskImage struct {
	// url is where the host and Ironic fetch the image.
	// +required
	// +kubebuilder:validation:MaxLength=2048
	// +kubebuilder:validation:XValidation:rule="self.matches('^https?://[^/@[:space:]]+/[^[:space:]]+$')",message="must be an http or https URL, with no login and no space"
	URL string `json:"url"`

	// checksum is the image's SHA-256 or SHA-512, or the https URL of a file that lists it, such as SHA256SUMS.
	// The manager fetches that file before each deploy, and verifies the server's certificate. With a plain http URL nothing is deployed.
	// +optional
	// +kubebuilder:validation:MaxLength=2048
	// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9a-fA-F]{64}|[0-9a-fA-F]{128}|https?://[^/@[:space:]]+/[^[:space:]]+)$')",message="must be a SHA-256 or SHA-512 in hexadecimal, or an https URL"
	Checksum string `json:"checksum,omitempty"`

	// checksumCASecretName is a Secret whose keys hold certificates, in PEM, to trust for the checksum's URL beside the public CAs.
	// +optional
	ChecksumCASecretName ObjectName `json:"checksumCASecretName,omitempty"`

	// checksumType is never needed: the checksum's length tells it.
	// +optional
	// +kubebuilder:validation:Enum=auto;sha256;sha512
	ChecksumType string `json:"checksumType,omitempty"`

	// format raw streams the image to the disk, so it need not fit in memory. A live-iso is booted, and writes no disk.
	// The default is found from the image.
	// +optional
	Format ImageFormat `json:"format,omitempty"`
}

// ImageFormat is the format of an image.
//
// +kubebuilder:validation:Enum=raw;qcow2;live-iso
type ImageFormat string

// ImageFormatLiveISO is booted, not written.
const ImageFormatLiveISO ImageFormat = "live-iso"
