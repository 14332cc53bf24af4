package baremetal

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/ironic"
)

// RootUnknown stands in for the root disk of a host whose next inspection is to look for it.
const RootUnknown = "unknown"

// Pinned returns the hint that names the pinned root disk, or nil.
func (r Record) Pinned() *v1alpha1.RootDeviceHints {
	hints := &v1alpha1.RootDeviceHints{}
	switch kind, value, _ := strings.Cut(r.RootDisk, "="); kind {
	case "serialNumber":
		hints.SerialNumber = v1alpha1.HardwareText(value)
	case "wwnWithExtension":
		hints.WWNWithExtension = v1alpha1.HardwareText(value)
	case "wwn":
		hints.WWN = v1alpha1.HardwareText(value)
	case "deviceName":
		hints.DeviceName = value
	}
	if !ironic.HasIdentity(hints) {
		return nil
	}
	return hints
}

// pin records the first identity that no other disk shares, if there is one. A RAID controller gives all its volumes one serial number.
func (r *Record) pin(spec *v1alpha1.BareMetalHostSpec, disk v1alpha1.Disk) {
	for _, identity := range []v1alpha1.HardwareText{
		"serialNumber=" + disk.SerialNumber, "wwnWithExtension=" + disk.WWNWithExtension, "wwn=" + disk.WWN, "deviceName=" + disk.ByPath,
	} {
		if tried := (Record{RootDisk: string(identity)}); tried.countPinned(spec) == 1 {
			r.RootDisk, r.RootDiskHints = tried.RootDisk, DigestOf(spec.RootDeviceHints)
			return
		}
	}
}

// Unpin forgets the root disk.
func (r *Record) Unpin() { r.RootDisk, r.RootDiskHints = "", "" }

// countPinned counts the disks of the inventory that have the pinned identity.
func (r Record) countPinned(spec *v1alpha1.BareMetalHostSpec) (count int) {
	pinned := r.Pinned()
	if pinned == nil || spec.Hardware == nil {
		return 0
	}
	for _, disk := range spec.Hardware.Storage {
		if ironic.Matches(pinned, disk) {
			count++
		}
	}
	return count
}

// DigestOf lets a record tell whether the hints have changed since its root disk was pinned.
func DigestOf(hints *v1alpha1.RootDeviceHints) string {
	if hints == nil {
		return ""
	}
	// Hints cannot fail to encode.
	text, _ := json.Marshal(hints)
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:8])
}

// PinByInventory pins the disk that every agent would pick by the hints and the inventory alone, if that is certain.
// The smallest disk of a host that came with data is no such disk: it may be the one with the data.
func (r *Record) PinByInventory(spec *v1alpha1.BareMetalHostSpec) {
	switch candidates := ironic.RootCandidates(spec); {
	case r.Pinned() != nil, len(candidates) == 0:
	case len(candidates) == 1, spec.RootDeviceHints == nil && r.DataKeptFor == "" && candidates[0].SizeBytes < candidates[1].SizeBytes:
		r.pin(spec, candidates[0])
	}
}

// PinGuessed is for a deploy whose record names no user, and which therefore left the choice to the agent.
// That may have taken a card or a SAN's volume.
func (r *Record) PinGuessed(spec *v1alpha1.BareMetalHostSpec) {
	if disk, certain := ironic.GuessedRoot(spec.Hardware); certain && r.Pinned() == nil {
		r.pin(spec, disk)
	}
}

// PinAfterInspection pins the one disk that holds a system or, if none does, the first that is blank.
func (r *Record) PinAfterInspection(spec *v1alpha1.BareMetalHostSpec, found ironic.Inspection) {
	if r.countPinned(spec) == 1 && r.RootDiskHints == DigestOf(spec.RootDeviceHints) {
		return
	}
	r.Unpin()
	holding := func(contents ironic.Contents) []v1alpha1.Disk {
		return slices.DeleteFunc(ironic.RootCandidates(spec), func(disk v1alpha1.Disk) bool {
			return found.Contents[disk.Name] != contents
		})
	}
	switch systems, blank := holding(ironic.System), holding(ironic.Blank); {
	case len(systems) == 1:
		r.pin(spec, systems[0])
	case len(systems) == 0 && len(blank) > 0:
		r.pin(spec, blank[0])
	}
}

// PinAfterRelease settles the root disk before the next server comes, or has the agent look for it.
func (r *Record) PinAfterRelease(host *v1alpha1.BareMetalHost, allBlank bool) {
	spec := &host.Spec
	r.PinByInventory(spec)
	switch candidates := ironic.RootCandidates(spec); {
	case r.Pinned() != nil:
	case allBlank && len(candidates) > 0:
		r.pin(spec, candidates[0])
	case r.DataKeptFor != "" && !HasCertainRoot(spec, *r) && spec.Inspection == v1alpha1.InspectionInBand:
		r.RootDisk = RootUnknown
	}
}

// HasCertainRoot reports whether every agent will write to the same disk at every deploy.
func HasCertainRoot(spec *v1alpha1.BareMetalHostSpec, record Record) bool {
	return record.Pinned() != nil || ironic.HasIdentity(spec.RootDeviceHints) || spec.Hardware != nil && len(spec.Hardware.Storage) == 1
}

// Root tells the agent which disk is the root, and what it may overwrite there.
func (r Record) Root(host *v1alpha1.BareMetalHost, overwrite ironic.Overwrite) ironic.Root {
	return ironic.Root{Pinned: r.Pinned(), Hints: host.Spec.RootDeviceHints, Overwrite: overwrite, Mark: r.DeployMark}
}

// StartDeploy counts an attempt at a deploy for the server that has the claim.
func (r *Record) StartDeploy(host *v1alpha1.BareMetalHost, attempt int32) {
	// Anything on such a root disk is newer than the record, as after a restore, or older than it.
	if r.State == v1alpha1.HostFree && r.DataKeptFor == "" && !r.WasBorrowed(host) {
		r.DeployMark = r.ClaimMark
	}
	r.State, r.Attempt, r.UsedBy = v1alpha1.HostDeploying, attempt, r.Server().Namespace
}

// RootForDeploy tells the agent which disk to write, and what it may find there.
func (r Record) RootForDeploy(host *v1alpha1.BareMetalHost) ironic.Root {
	switch {
	case r.DeployMark != "":
		return r.Root(host, ironic.OverwriteNothing)
	case ironic.HasIdentity(host.Spec.RootDeviceHints):
		return r.Root(host, ironic.OverwriteAnything)
	}
	return r.Root(host, ironic.OverwriteSystem)
}
