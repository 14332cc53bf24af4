package ironic

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// Contents is what Ironstack's agent has found on a disk. Any other agent leaves it empty.
type Contents string

// What a disk can hold. Anything else that is not blank is data.
const (
	Blank Contents = "Blank"
	// System is a disk with a config drive or a boot partition.
	System Contents = "System"
)

// Overwrite is what Ironstack's agent may find on a disk that it is to write or erase. It refuses if there is more.
type Overwrite string

// The levels, from the most careful.
const (
	OverwriteNothing  Overwrite = "nothing"
	OverwriteSystem   Overwrite = "system"
	OverwriteAnything Overwrite = "anything"
)

// Root tells the agent how to find the root disk.
type Root struct {
	// Pinned names one disk by its identity, and may be nil. Hints count only without it, or if that disk is gone.
	Pinned, Hints *v1alpha1.RootDeviceHints
	Overwrite     Overwrite
	// Mark, if set, is left on the disk before an image is written. A disk that has it may be overwritten whatever it holds.
	Mark string
}

// rootRequest is a Root as Ironstack's agent reads it.
type rootRequest struct {
	Pinned    rootDevice `json:"pinned,omitzero"`
	Hints     rootDevice `json:"hints,omitzero"`
	Overwrite Overwrite  `json:"overwrite"`
	Mark      string     `json:"mark,omitempty"`
}

func (r Root) request() rootRequest {
	return rootRequest{hint(r.Pinned), hint(r.Hints), r.Overwrite, r.Mark}
}

var (
	remotePath    = regexp.MustCompile(`(^|[/-])(fc|iscsi)-`)
	removablePath = regexp.MustCompile(`-usb(v\d)?-|mmc|sdhci`)
)

// AttachmentOf returns how a disk is connected, or nothing if the inventory does not show it.
func AttachmentOf(disk v1alpha1.Disk) v1alpha1.DiskAttachment {
	switch path := string(disk.ByPath); {
	case disk.Attachment != "":
		return disk.Attachment
	case remotePath.MatchString(path):
		return v1alpha1.DiskRemote
	case removablePath.MatchString(path), strings.HasPrefix(string(disk.Name), "/dev/mmcblk"):
		return v1alpha1.DiskRemovable
	case path != "":
		return v1alpha1.DiskLocal
	}
	return ""
}

// HasIdentity reports whether hints mean the same disk at every boot. Device names and SCSI addresses change.
func HasIdentity(hints *v1alpha1.RootDeviceHints) bool {
	return hints != nil && (hints.SerialNumber != "" || hints.WWN != "" || hints.WWNWithExtension != "" ||
		strings.HasPrefix(hints.DeviceName, byPathFolder))
}

// RootCandidates returns the disks of a host's inventory that can be its root disk, in the order in which the agent prefers blank ones.
func RootCandidates(host *v1alpha1.BareMetalHostSpec) (candidates []v1alpha1.Disk) {
	if host.Hardware == nil {
		return nil
	}
	hints := cmp.Or(host.RootDeviceHints, &v1alpha1.RootDeviceHints{})
	hasHints, namesDisk := hint(hints) != rootDevice{}, HasIdentity(hints) || hints.DeviceName != "" || hints.HCTL != ""
	if !hasHints {
		hints = &v1alpha1.RootDeviceHints{MinSizeGigabytes: smallestRootGiB}
	}
	for _, disk := range host.Hardware.Storage {
		// Other agents list a software RAID beside its members.
		isLocal := cmp.Or(AttachmentOf(disk), v1alpha1.DiskLocal) == v1alpha1.DiskLocal && !strings.HasPrefix(string(disk.Name), "/dev/md")
		if Matches(hints, disk) && (isLocal || namesDisk) {
			candidates = append(candidates, disk)
		}
	}
	if !hasHints {
		slices.SortStableFunc(candidates, func(a, b v1alpha1.Disk) int {
			return cmp.Or(cmp.Compare(a.SizeBytes, b.SizeBytes), cmp.Compare(a.Name, b.Name))
		})
	}
	return candidates
}

// GuessedRoot returns the disk that another agent writes when it has no hint: the smallest of any kind, if only one has that size.
func GuessedRoot(hardware *v1alpha1.Hardware) (v1alpha1.Disk, bool) {
	if hardware == nil {
		return v1alpha1.Disk{}, false
	}
	disks := slices.DeleteFunc(slices.Clone(hardware.Storage), func(disk v1alpha1.Disk) bool {
		return disk.SizeBytes < smallestRootGiB<<30
	})
	slices.SortFunc(disks, func(a, b v1alpha1.Disk) int { return cmp.Compare(a.SizeBytes, b.SizeBytes) })
	if len(disks) == 0 || len(disks) > 1 && disks[0].SizeBytes == disks[1].SizeBytes {
		return v1alpha1.Disk{}, false
	}
	return disks[0], true
}

// Matches reports whether a disk fits all hints.
func Matches(hints *v1alpha1.RootDeviceHints, disk v1alpha1.Disk) bool {
	is := func(hint, value v1alpha1.HardwareText) bool {
		return hint == "" || strings.EqualFold(string(hint), string(value))
	}
	has := func(hint, value v1alpha1.HardwareText) bool {
		return strings.Contains(strings.ToLower(string(value)), strings.ToLower(string(hint)))
	}
	name := v1alpha1.HardwareText(hints.DeviceName)
	return (is(name, disk.Name) || is(name, disk.ByPath)) && disk.SizeBytes >= int64(hints.MinSizeGigabytes)<<30 &&
		(hints.Rotational == nil || disk.Rotational == nil || *hints.Rotational == *disk.Rotational) &&
		is(hints.HCTL, disk.HCTL) && has(hints.Model, disk.Model) && has(hints.Vendor, disk.Vendor) &&
		is(hints.SerialNumber, disk.SerialNumber) &&
		is(hints.WWN, disk.WWN) && is(hints.WWNWithExtension, disk.WWNWithExtension) &&
		is(hints.WWNVendorExtension, disk.WWNVendorExtension)
}

const (
	byPathFolder    = "/dev/disk/by-path/"
	smallestRootGiB = 4
)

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
	if name := with(equals, v1alpha1.HardwareText(hints.DeviceName)); strings.HasPrefix(hints.DeviceName, byPathFolder) {
		device.ByPath = name
	} else {
		device.Name = name
	}
	if hints.MinSizeGigabytes > 0 {
		device.Size = fmt.Sprintf(">= %d", hints.MinSizeGigabytes)
	}
	return device
}
