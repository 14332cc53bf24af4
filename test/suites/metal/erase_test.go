//go:build !e2e

package metal

import (
	"fmt"
	"maps"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/suite"
	"github.com/ironstack/ironstack/test/sim/metal"
)

func remains(r *suite.Racked) (remains []metal.Content) {
	for _, disk := range r.Hardware().Disks {
		remains = append(remains, disk.Remains)
	}
	return remains
}

func swapDiskNames(r *suite.Racked) {
	r.Refit(func(h *metal.Hardware) { h.Disks[0].Name, h.Disks[1].Name = h.Disks[1].Name, h.Disks[0].Name })
}

// releaseAll deletes the servers side by side, and waits until their hosts are free.
func releaseAll(d *suite.DataCentre, machines []*suite.Racked, servers []*v1alpha1.BareMetalServer) {
	d.T.Helper()
	for _, server := range servers {
		d.StartDeleting(server)
	}
	for _, server := range servers {
		d.AwaitGone(server)
	}
	d.AwaitFree(machines...)
}

func TestReleaseErasesTheRootDiskUnlessMoreIsAskedFor(t *testing.T) {
	d := suite.StartMetal(t)
	plain := d.Mount("plain")
	metadata := d.Mount("metadata")
	full := d.Mount("full", "automatedCleaningMode: Full")
	repaired := d.Mount("repaired")
	machines := []*suite.Racked{plain, metadata, full, repaired}
	for _, machine := range machines {
		attach(attach(machine, metal.FibreChannel), metal.USB)
	}
	d.Register(machines...)
	servers := append(d.DeployOn([]*suite.Racked{plain, full}),
		d.DeployOn([]*suite.Racked{metadata, repaired}, "automatedCleaningMode: Metadata")...)
	d.Annotate(servers[3], v1alpha1.RepairedAnnotation, "true")
	for _, machine := range machines {
		machine.Store("ceph")
		swapDiskNames(machine)
	}
	releaseAll(d, machines, servers)

	for _, machine := range []*suite.Racked{plain, repaired} {
		d.Expect(machine.Contents()).To(HaveExactElements(BeZero(), suite.Ceph, suite.Ceph, suite.Ceph), machine.Name())
	}
	for _, machine := range []*suite.Racked{metadata, full} {
		d.Expect(machine.Contents()).To(HaveExactElements(BeZero(), BeZero(), suite.Ceph, suite.Ceph), machine.Name())
	}
	d.Expect(remains(metadata)).To(ContainElement(suite.Ceph))
	d.Expect(remains(full)).To(HaveEach(BeZero()))

	// The next server finds the same root disk, and the data.
	d.DeployOn([]*suite.Racked{plain})
	d.Expect(plain.Contents()).To(HaveExactElements(HaveField("Image", suite.Ubuntu.URL), suite.Ceph, suite.Ceph, suite.Ceph))
}

func TestRemoteDiskIsWrittenAndErasedOnlyIfAHintNamesIt(t *testing.T) {
	d := suite.StartMetal(t)
	named := attach(attach(d.Mount("named", "rootDeviceHints: {serialNumber: fc-named}"), metal.FibreChannel), metal.USB)
	described := attach(d.Mount("described", "rootDeviceHints: {rotational: false}"), metal.FibreChannel)
	machines := []*suite.Racked{named, described}
	for _, machine := range machines {
		// The volume comes first in the agent's list, and is blank.
		machine.Refit(func(h *metal.Hardware) {
			h.Disks[0], h.Disks[2] = h.Disks[2], h.Disks[0]
			h.Disks[0].Content = metal.Content{}
		})
	}
	d.Register(machines...)
	servers := d.DeployOn(machines, "automatedCleaningMode: Metadata")
	d.Expect(named.Contents()).To(HaveExactElements(HaveField("Image", suite.Ubuntu.URL), BeZero(), BeZero(), suite.Ceph))
	d.Expect(described.Contents()).To(HaveExactElements(BeZero(), BeZero(), HaveField("Image", suite.Ubuntu.URL)))

	holding(described, suite.Ceph)
	releaseAll(d, machines, servers)
	d.Expect(named.Contents()).To(HaveExactElements(BeZero(), BeZero(), BeZero(), suite.Ceph))
	d.Expect(described.Contents()).To(HaveExactElements(suite.Ceph, BeZero(), BeZero()))
}

func TestAnotherAgentErasesLessAndNeverMore(t *testing.T) {
	d := suite.StartMetal(t)
	d.Backend.SetAgent(metal.StockAgent)
	plain, metadata, mapped := d.Mount("plain"), holding(d.Mount("metadata"), oldSystem, suite.Ceph), d.Mount("mapped")
	machines := []*suite.Racked{plain, metadata, mapped}
	d.Register(machines...)
	// It cannot show that disks are blank.
	d.Consent(machines...)
	d.AwaitFree(machines...)
	d.Expect(metadata.Contents()).To(HaveEach(BeZero()))
	servers := append(d.DeployOn(machines[:1]), d.DeployOn(machines[1:], "automatedCleaningMode: Metadata")...)
	attach(mapped, metal.FibreChannel)
	for _, machine := range machines {
		machine.Store("ceph")
	}
	releaseAll(d, machines, servers)

	d.Expect(metadata.Contents()).To(HaveEach(BeZero()))
	for _, machine := range []*suite.Racked{plain, mapped} {
		d.Expect(diskChanges(machine)).To(BeEmpty(), machine.Name())
		d.Expect(machine.Host.Annotations).To(HaveKeyWithValue(v1alpha1.DataKeptForAnnotation, d.Namespace))
	}
	d.Eventually(d.Events).Should(ContainElements(MatchRegexp("^NotErased: .*root disk"), MatchRegexp("^NotErased: .*remote")))

	// By itself it would now take the volume, which is the smallest disk.
	d.DeployOn([]*suite.Racked{mapped})
	d.Expect(mapped.Contents()).To(HaveExactElements(HaveField("Image", suite.Ubuntu.URL), suite.Ceph, suite.Ceph))
}

func TestAdoptedHostIsUsedAgainWithNoEditAndKeepsItsData(t *testing.T) {
	d := suite.StartMetal(t)
	// This one is as an import leaves it. The other's system is on its larger disk, and nothing says so.
	imported := d.Mount("imported", "rootDeviceHints: {deviceName: /dev/sda}").RunLegacy()
	unhinted := holding(d.Mount("unhinted").RunLegacy(), suite.Ceph, oldSystem)
	disks := imported.Hardware().Disks
	imported.Host.Spec.Hardware = new(suite.Decode[v1alpha1.Hardware](d.Scenario,
		"storage: [{name: /dev/sda, serialNumber: %s, sizeBytes: %d}, {name: /dev/sdb, serialNumber: %s, sizeBytes: %d}]",
		disks[0].Serial, disks[0].Bytes(), disks[1].Serial, disks[1].Bytes()))
	machines := []*suite.Racked{imported, unhinted}
	d.Register(machines...)
	adopters := d.DeployOn(machines, "adopt: {}", "deletionPolicy: Delete")
	d.Await(imported.Host, func(g Gomega) {
		g.Expect(imported.Host.Status.Record.RootDisk).To(Equal("serialNumber=" + disks[0].Serial))
	})
	swapDiskNames(imported)
	releaseAll(d, machines, adopters)
	d.Expect(append(diskChanges(imported), diskChanges(unhinted)...)).To(BeEmpty())

	servers := d.DeployOn(machines)
	d.Expect(imported.Contents()).To(HaveExactElements(HaveField("Image", suite.Ubuntu.URL), suite.Ceph))
	d.Expect(unhinted.Contents()).To(HaveExactElements(suite.Ceph, HaveField("Image", suite.Ubuntu.URL)))
	releaseAll(d, machines, servers)
	d.Expect(imported.Contents()).To(HaveExactElements(BeZero(), suite.Ceph))
	d.Expect(unhinted.Contents()).To(HaveExactElements(suite.Ceph, BeZero()))
}

func TestRootDiskIsPickedAnewWhenItIsReplacedOrTheHintsChange(t *testing.T) {
	d := suite.StartMetal(t)
	replaced, edited := d.Mount("replaced"), d.Mount("edited")
	machines := []*suite.Racked{replaced, edited}
	d.Register(machines...)
	servers := d.DeployOn(machines)
	replaced.Store("ceph")
	d.Edit(edited.Host, func() { edited.Host.Spec.RootDeviceHints = &v1alpha1.RootDeviceHints{Rotational: new(true)} })
	releaseAll(d, machines, servers)
	d.Expect(diskChanges(edited)).To(ConsistOf(HaveField("Disk", "/dev/sda")), "the release finds the disk that was written")

	replaced.Refit(func(h *metal.Hardware) { h.Disks[0].Serial, h.Disks[0].SizeGiB = "a-spare", 8000 })
	d.DeployOn(machines)
	d.Expect(replaced.Contents()).To(HaveExactElements(HaveField("Image", suite.Ubuntu.URL), suite.Ceph))
	d.Expect(edited.Contents()).To(HaveExactElements(BeZero(), HaveField("Image", suite.Ubuntu.URL)))
}

func TestDataDiskIsNotTakenForARootDiskThatHasDied(t *testing.T) {
	d := suite.StartMetal(t)
	machine := d.Mount("web")
	server := d.InService(machine)
	bootable := metal.Content{Image: "a backup of some other system"}
	holding(machine, metal.Content{}, bootable).Refit(func(h *metal.Hardware) { h.Disks[0].Serial = "a-spare" })
	releaseAll(d, []*suite.Racked{machine}, []*v1alpha1.BareMetalServer{server})
	d.Eventually(d.Events).Should(ContainElement(MatchRegexp("^NotErased: .*is missing")))
	d.DeployOn([]*suite.Racked{machine})
	d.Expect(machine.Contents()).To(HaveExactElements(HaveField("Image", suite.Ubuntu.URL), bootable))
}

// The records of the first release have none of the annotations that tell of disks, and its inventories no attachments.
func TestHostsOfTheFirstReleaseOpenUntouchedAndKeepTheirData(t *testing.T) {
	d, guests := suite.StartLending(t)
	deployed, free, kept, cleaning := d.Mount("deployed"), d.Mount("free"), lend(d, "kept", guests), d.Mount("cleaning")
	machines := []*suite.Racked{deployed, free, kept, cleaning}
	d.Offer(machines...)
	server := d.DeployOn(machines[:1])[0]
	d.KillManager()
	// The agent of that release has taken the smallest disk, which is a card.
	deployed.Refit(func(h *metal.Hardware) { h.Disks[0].Transport = metal.USB })
	d.Edit(deployed.Host, func() {
		deployed.Host.Spec.Hardware.Storage[0].ByPath = v1alpha1.HardwareText(deployed.Hardware().Disks[0].ByPath())
	})
	for machine, more := range map[*suite.Racked]map[string]string{
		deployed: nil, free: nil, kept: {v1alpha1.DataKeptForAnnotation: guests},
		cleaning: {
			v1alpha1.StateAnnotation: string(v1alpha1.HostCleaning), v1alpha1.DataKeptForAnnotation: d.Namespace,
			v1alpha1.SetAsideAnnotation: "it failed",
		},
	} {
		machine.Store("ceph")
		d.EraseStatus(machine.Host)
		d.Edit(machine.Host, func() {
			noted := map[string]string{}
			for _, key := range []string{"id", "mark", "bmc", "boot-mac", "state", "claim", "claim-mark"} {
				if value, found := machine.Host.Annotations[fmt.Sprint(v1alpha1.Group, "/", key)]; found {
					noted[fmt.Sprint(v1alpha1.Group, "/", key)] = value
				}
			}
			maps.Copy(noted, more)
			machine.Host.Annotations = noted
			for i := range machine.Host.Spec.Hardware.Storage {
				machine.Host.Spec.Hardware.Storage[i].Attachment = ""
			}
		})
	}
	holding(cleaning, oldSystem)
	waiting := d.Ask("waiting", "hostName: kept")
	d.RestartManager()
	d.AwaitFree(free, kept)
	d.AwaitReady(server, deployed.Host)
	d.AwaitMessage(waiting, v1alpha1.ReasonNoHostAvailable, "another namespace has kept")
	d.ExpectUntouched(machines...)

	d.Annotate(cleaning.Host, v1alpha1.SetAsideAnnotation, "")
	releaseAll(d, []*suite.Racked{deployed, cleaning}, []*v1alpha1.BareMetalServer{server})
	for _, machine := range []*suite.Racked{deployed, cleaning} {
		d.Expect(machine.Contents()).To(HaveExactElements(BeZero(), suite.Ceph), machine.Name())
	}

	d.Expect(d.Answering("y", "consent", "kept")).To(suite.Succeeds("/kept given-up"))
	d.AwaitReady(waiting)
	d.Expect(remains(kept)).To(HaveEach(BeZero()), "the guest's data cannot be read")
}
