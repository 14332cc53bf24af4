package ironic

import (
	"crypto/sha256"
	"fmt"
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
	Capabilities capabilities `json:"capabilities,omitzero"`
}

type capabilities struct {
	SecureBoot string `json:"secure_boot,omitempty"`
}

type rootDevice struct {
	Name               string `json:"name,omitempty"`
	ByPath             string `json:"by_path,omitempty"`
	HCTL               string `json:"hctl,omitempty"`
	Model              string `json:"model,omitempty"`
	Vendor             string `json:"vendor,omitempty"`
	Serial             string `json:"serial,omitempty"`
	WWN                string `json:"wwn,omitempty"`
	WWNWithExtension   string `json:"wwn_with_extension,omitempty"`
	WWNVendorExtension string `json:"wwn_vendor_extension,omitempty"`
	Size               string `json:"size,omitempty"`
	Rotational         *bool  `json:"rotational,omitempty"`
}

// describe takes an image whose checksum is no URL.
func describe(host *v1alpha1.BareMetalHostSpec, image v1alpha1.DiskImage) (info instanceInfo) {
	if host.BootMode == v1alpha1.BootModeSecureBoot {
		info.Capabilities.SecureBoot = "true"
	}
	if image.Format == v1alpha1.ImageFormatLiveISO {
		info.ISO = image.URL
		return info
	}
	info.Source, info.Type, info.Format, info.RootDevice = image.URL, "whole-disk", string(image.Format), hint(host.RootDeviceHints)
	info.Algorithm, info.Hash = "sha512", strings.ToLower(image.Checksum)
	if len(image.Checksum) == 2*sha256.Size {
		info.Algorithm = "sha256"
	}
	return info
}

// hint puts an operator before each value, so that none is read as one.
func hint(hints *v1alpha1.RootDeviceHints) rootDevice {
	if hints == nil {
		return rootDevice{}
	}
	with := func(operator string, value v1alpha1.HardwareText) string {
		if value == "" {
			return ""
		}
		return operator + " " + string(value)
	}
	const equals, contains = "s==", "<in>"
	device := rootDevice{
		HCTL: with(equals, hints.HCTL), Model: with(contains, hints.Model), Vendor: with(contains, hints.Vendor),
		Serial: with(equals, hints.SerialNumber), WWN: with(equals, hints.WWN), WWNWithExtension: with(equals, hints.WWNWithExtension),
		WWNVendorExtension: with(equals, hints.WWNVendorExtension), Rotational: hints.Rotational,
	}
	if name := with(equals, v1alpha1.HardwareText(hints.DeviceName)); strings.HasPrefix(hints.DeviceName, "/dev/disk/by-path/") {
		device.ByPath = name
	} else {
		device.Name = name
	}
	if hints.MinSizeGigabytes > 0 {
		device.Size = fmt.Sprintf(">= %d", hints.MinSizeGigabytes)
	}
	return device
}
