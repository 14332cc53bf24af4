package ironic

import (
	"cmp"
	"crypto/sha256"
	"strings"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// instanceInfo is a node's instance_info.
type instanceInfo struct {
	Source       string       `json:"image_source,omitempty"`
	Type         string       `json:"image_type,omitempty"`
	Format       string       `json:"image_disk_format,omitempty"`
	Algorithm    string       `json:"image_os_hash_algo,omitempty"`
	Hash         string       `json:"image_os_hash_value,omitempty"`
	ISO          string       `json:"boot_iso,omitempty"`
	RootDevice   rootDevice   `json:"root_device,omitzero"`
	Root         rootRequest  `json:"ironstack_root,omitzero"`
	Capabilities capabilities `json:"capabilities,omitzero"`
}

type capabilities struct {
	SecureBoot string `json:"secure_boot,omitempty"`
}

// describe takes an image whose checksum is no URL.
func describe(host *v1alpha1.BareMetalHostSpec, image v1alpha1.DiskImage, root Root) (info instanceInfo) {
	if host.BootMode == v1alpha1.BootModeSecureBoot {
		info.Capabilities.SecureBoot = "true"
	}
	if image.Format == v1alpha1.ImageFormatLiveISO {
		info.ISO = image.URL
		return info
	}
	info.Source, info.Type, info.Format = image.URL, "whole-disk", string(image.Format)
	// Any agent reads the first, and Ironstack's the second.
	info.RootDevice, info.Root = hint(cmp.Or(root.Pinned, root.Hints)), root.request()
	info.Algorithm, info.Hash = "sha512", strings.ToLower(image.Checksum)
	if len(image.Checksum) == 2*sha256.Size {
		info.Algorithm = "sha256"
	}
	return info
}
