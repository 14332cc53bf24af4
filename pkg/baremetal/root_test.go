package baremetal

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/ironic"
)

func bySerial(serial v1alpha1.HardwareText) *v1alpha1.RootDeviceHints {
	return &v1alpha1.RootDeviceHints{DiskIdentity: v1alpha1.DiskIdentity{SerialNumber: serial}}
}

func disk(name v1alpha1.HardwareText, gibibytes int64) v1alpha1.Disk {
	return v1alpha1.Disk{Name: name, SizeBytes: gibibytes << 30, DiskIdentity: v1alpha1.DiskIdentity{SerialNumber: name, WWN: "0x" + name}}
}

func withDisks(disks ...v1alpha1.Disk) *v1alpha1.BareMetalHostSpec {
	return &v1alpha1.BareMetalHostSpec{Hardware: &v1alpha1.Hardware{Storage: disks}}
}

func TestInventoryPinsTheRootDiskOnlyIfItIsCertain(t *testing.T) {
	small, large, remote, volume := disk("a", 100), disk("b", 900), disk("c", 10), disk("d", 900)
	remote.Attachment, volume.SerialNumber = v1alpha1.DiskRemote, small.SerialNumber
	for name, c := range map[string]struct {
		before Record
		spec   *v1alpha1.BareMetalHostSpec
		pinned string
	}{
		"the smallest":                      {Record{}, withDisks(large, small), "serialNumber=a"},
		"none under 4 GiB":                  {Record{}, withDisks(disk("e", 3), large), "serialNumber=b"},
		"no remote one":                     {Record{}, withDisks(remote, large), "serialNumber=b"},
		"RAID volumes with one serial":      {Record{}, withDisks(small, volume), "wwn=0xa"},
		"two of one size":                   {Record{}, withDisks(large, volume), ""},
		"the smallest may have kept data":   {Record{DataKeptFor: owner}, withDisks(small, large), ""},
		"a pin outlasts a new smaller disk": {Record{RootDisk: "serialNumber=b"}, withDisks(small, large), "serialNumber=b"},
	} {
		c.before.PinByInventory(c.spec)
		NewWithT(t).Expect(c.before.RootDisk).To(Equal(c.pinned), name)
	}
}

func TestInspectionPinsTheDiskWithASystemOrElseABlankOne(t *testing.T) {
	const data ironic.Contents = "Data"
	for name, c := range map[string]struct {
		before       string
		hints        *v1alpha1.RootDeviceHints
		small, large ironic.Contents
		pinned       string
	}{
		"a system before a blank disk": {"", nil, ironic.Blank, ironic.System, "serialNumber=b"},
		"a blank disk before data":     {"", nil, data, ironic.Blank, "serialNumber=b"},
		"only data":                    {"", nil, data, data, ""},
		"two systems":                  {"", nil, ironic.System, ironic.System, ""},
		"a pin that holds":             {"serialNumber=b", nil, ironic.System, data, "serialNumber=b"},
		"a pinned disk that is gone":   {"serialNumber=z", nil, data, ironic.Blank, "serialNumber=b"},
		"new hints":                    {"serialNumber=b", bySerial("a"), ironic.Blank, ironic.System, "serialNumber=a"},
	} {
		r, spec := Record{RootDisk: c.before}, withDisks(disk("a", 100), disk("b", 900))
		spec.RootDeviceHints = c.hints
		r.PinAfterInspection(spec, ironic.Inspection{Contents: map[v1alpha1.HardwareText]ironic.Contents{"a": c.small, "b": c.large}})
		NewWithT(t).Expect(r.RootDisk).To(Equal(c.pinned), name)
	}
}

func TestDeployOverwritesNoMoreThanTheRecordExpects(t *testing.T) {
	for name, c := range map[string]struct {
		keptFor   string
		hints     *v1alpha1.RootDeviceHints
		overwrite ironic.Overwrite
	}{
		"a disk that should be blank":      {"", bySerial("a"), ironic.OverwriteNothing},
		"kept data, and no hint":           {owner, nil, ironic.OverwriteSystem},
		"kept data, and the disk's serial": {owner, bySerial("b"), ironic.OverwriteAnything},
	} {
		host, r := newHost(), Record{State: v1alpha1.HostFree, Claim: "owner/db", ClaimMark: "mark", DataKeptFor: c.keptFor}
		host.Spec.RootDeviceHints = c.hints
		for attempt := range int32(MostAttempts) {
			r.StartDeploy(host, attempt+1)
			NewWithT(t).Expect(r.RootForDeploy(host).Overwrite).To(Equal(c.overwrite), name)
		}
	}
}
