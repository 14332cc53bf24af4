//go:build !e2e

package suites

import (
	"fmt"
	"maps"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/sim/metal"
)

func (r *racked) remains() (remains []metal.Content) {
	for _, disk := range r.Hardware().Disks {
		remains = append(remains, disk.Remains)
	}
	return remains
}

func (r *racked) swapDiskNames() {
	r.Refit(func(h *metal.Hardware) { h.Disks[0].Name, h.Disks[1].Name = h.Disks[1].Name, h.Disks[0].Name })
}

// releaseAll deletes the servers side by side, and waits until their hosts are free.
func (d *dataCentre) releaseAll(machines []*racked, servers []*v1alpha1.BareMetalServer) {
	d.t.Helper()
	for _, server := range servers {
		d.startDeleting(server)
	}
	for _, server := range servers {
		d.awaitGone(server)
	}
	d.awaitFree(machines...)
}

func TestReleaseErasesTheRootDiskUnlessMoreIsAskedFor(t *testing.T) {
	d := startMetal(t)
	plain := d.mount("plain")
	metadata := d.mount("metadata")
	full := d.mount("full", "automatedCleaningMode: Full")
	repaired := d.mount("repaired")
	machines := []*racked{plain, metadata, full, repaired}
	for _, machine := range machines {
		machine.attach(metal.FibreChannel).attach(metal.USB)
	}
	d.register(machines...)
	servers := append(d.deployOn([]*racked{plain, full}), d.deployOn([]*racked{metadata, repaired}, "automatedCleaningMode: Metadata")...)
	d.annotate(servers[3], v1alpha1.RepairedAnnotation, "true")
	for _, machine := range machines {
		machine.store("ceph")
		machine.swapDiskNames()
	}
	d.releaseAll(machines, servers)

	for _, machine := range []*racked{plain, repaired} {
		d.Expect(machine.contents()).To(HaveExactElements(BeZero(), ceph, ceph, ceph), machine.Name())
	}
	for _, machine := range []*racked{metadata, full} {
		d.Expect(machine.contents()).To(HaveExactElements(BeZero(), BeZero(), ceph, ceph), machine.Name())
	}
	d.Expect(metadata.remains()).To(ContainElement(ceph))
	d.Expect(full.remains()).To(HaveEach(BeZero()))

	// The next server finds the same root disk, and the data.
	d.deployOn([]*racked{plain})
	d.Expect(plain.contents()).To(HaveExactElements(HaveField("Image", ubuntu.URL), ceph, ceph, ceph))
}

func TestRemoteDiskIsWrittenAndErasedOnlyIfAHintNamesIt(t *testing.T) {
	d := startMetal(t)
	named := d.mount("named", "rootDeviceHints: {serialNumber: fc-named}").attach(metal.FibreChannel).attach(metal.USB)
	described := d.mount("described", "rootDeviceHints: {rotational: false}").attach(metal.FibreChannel)
	machines := []*racked{named, described}
	for _, machine := range machines {
		// The volume comes first in the agent's list, and is blank.
		machine.Refit(func(h *metal.Hardware) {
			h.Disks[0], h.Disks[2] = h.Disks[2], h.Disks[0]
			h.Disks[0].Content = metal.Content{}
		})
	}
	d.register(machines...)
	servers := d.deployOn(machines, "automatedCleaningMode: Metadata")
	d.Expect(named.contents()).To(HaveExactElements(HaveField("Image", ubuntu.URL), BeZero(), BeZero(), ceph))
	d.Expect(described.contents()).To(HaveExactElements(BeZero(), BeZero(), HaveField("Image", ubuntu.URL)))

	described.holding(ceph)
	d.releaseAll(machines, servers)
	d.Expect(named.contents()).To(HaveExactElements(BeZero(), BeZero(), BeZero(), ceph))
	d.Expect(described.contents()).To(HaveExactElements(ceph, BeZero(), BeZero()))
}

func TestAnotherAgentErasesLessAndNeverMore(t *testing.T) {
	d := startMetal(t)
	d.backend.SetAgent(metal.StockAgent)
	plain, metadata, mapped := d.mount("plain"), d.mount("metadata").holding(oldSystem, ceph), d.mount("mapped")
	machines := []*racked{plain, metadata, mapped}
	d.register(machines...)
	// It cannot show that disks are blank.
	d.consent(machines...)
	d.awaitFree(machines...)
	d.Expect(metadata.contents()).To(HaveEach(BeZero()))
	servers := append(d.deployOn(machines[:1]), d.deployOn(machines[1:], "automatedCleaningMode: Metadata")...)
	mapped.attach(metal.FibreChannel)
	for _, machine := range machines {
		machine.store("ceph")
	}
	d.releaseAll(machines, servers)

	d.Expect(metadata.contents()).To(HaveEach(BeZero()))
	for _, machine := range []*racked{plain, mapped} {
		d.Expect(machine.diskChanges()).To(BeEmpty(), machine.Name())
		d.Expect(machine.host.Annotations).To(HaveKeyWithValue(v1alpha1.DataKeptForAnnotation, d.namespace))
	}
	d.Eventually(d.events).Should(ContainElements(MatchRegexp("^NotErased: .*root disk"), MatchRegexp("^NotErased: .*remote")))

	// By itself it would now take the volume, which is the smallest disk.
	d.deployOn([]*racked{mapped})
	d.Expect(mapped.contents()).To(HaveExactElements(HaveField("Image", ubuntu.URL), ceph, ceph))
}

func TestAdoptedHostIsUsedAgainWithNoEditAndKeepsItsData(t *testing.T) {
	d := startMetal(t)
	// This one is as an import leaves it. The other's system is on its larger disk, and nothing says so.
	imported := d.mount("imported", "rootDeviceHints: {deviceName: /dev/sda}").runLegacy()
	unhinted := d.mount("unhinted").runLegacy().holding(ceph, oldSystem)
	disks := imported.Hardware().Disks
	imported.host.Spec.Hardware = new(decode[v1alpha1.Hardware](d.scenario,
		"storage: [{name: /dev/sda, serialNumber: %s, sizeBytes: %d}, {name: /dev/sdb, serialNumber: %s, sizeBytes: %d}]",
		disks[0].Serial, disks[0].Bytes(), disks[1].Serial, disks[1].Bytes()))
	machines := []*racked{imported, unhinted}
	d.register(machines...)
	adopters := d.deployOn(machines, "adopt: {}", "deletionPolicy: Delete")
	d.await(imported.host, func(g Gomega) {
		g.Expect(imported.host.Status.Record.RootDisk).To(Equal("serialNumber=" + disks[0].Serial))
	})
	imported.swapDiskNames()
	d.releaseAll(machines, adopters)
	d.Expect(append(imported.diskChanges(), unhinted.diskChanges()...)).To(BeEmpty())

	servers := d.deployOn(machines)
	d.Expect(imported.contents()).To(HaveExactElements(HaveField("Image", ubuntu.URL), ceph))
	d.Expect(unhinted.contents()).To(HaveExactElements(ceph, HaveField("Image", ubuntu.URL)))
	d.releaseAll(machines, servers)
	d.Expect(imported.contents()).To(HaveExactElements(BeZero(), ceph))
	d.Expect(unhinted.contents()).To(HaveExactElements(ceph, BeZero()))
}

func TestRootDiskIsPickedAnewWhenItIsReplacedOrTheHintsChange(t *testing.T) {
	d := startMetal(t)
	replaced, edited := d.mount("replaced"), d.mount("edited")
	machines := []*racked{replaced, edited}
	d.register(machines...)
	servers := d.deployOn(machines)
	replaced.store("ceph")
	d.edit(edited.host, func() { edited.host.Spec.RootDeviceHints = &v1alpha1.RootDeviceHints{Rotational: new(true)} })
	d.releaseAll(machines, servers)
	d.Expect(edited.diskChanges()).To(ConsistOf(HaveField("Disk", "/dev/sda")), "the release finds the disk that was written")

	replaced.Refit(func(h *metal.Hardware) { h.Disks[0].Serial, h.Disks[0].SizeGiB = "a-spare", 8000 })
	d.deployOn(machines)
	d.Expect(replaced.contents()).To(HaveExactElements(HaveField("Image", ubuntu.URL), ceph))
	d.Expect(edited.contents()).To(HaveExactElements(BeZero(), HaveField("Image", ubuntu.URL)))
}

func TestDataDiskIsNotTakenForARootDiskThatHasDied(t *testing.T) {
	d := startMetal(t)
	machine := d.mount("web")
	server := d.inService(machine)
	bootable := metal.Content{Image: "a backup of some other system"}
	machine.holding(metal.Content{}, bootable).Refit(func(h *metal.Hardware) { h.Disks[0].Serial = "a-spare" })
	d.releaseAll([]*racked{machine}, []*v1alpha1.BareMetalServer{server})
	d.Eventually(d.events).Should(ContainElement(MatchRegexp("^NotErased: .*is missing")))
	d.deployOn([]*racked{machine})
	d.Expect(machine.contents()).To(HaveExactElements(HaveField("Image", ubuntu.URL), bootable))
}

// The records of the first release have none of the annotations that tell of disks, and its inventories no attachments.
func TestHostsOfTheFirstReleaseOpenUntouchedAndKeepTheirData(t *testing.T) {
	d, guests := startLending(t)
	deployed, free, kept, cleaning := d.mount("deployed"), d.mount("free"), d.lend("kept", guests), d.mount("cleaning")
	machines := []*racked{deployed, free, kept, cleaning}
	d.offer(machines...)
	server := d.deployOn(machines[:1])[0]
	d.killManager()
	// The agent of that release has taken the smallest disk, which is a card.
	deployed.Refit(func(h *metal.Hardware) { h.Disks[0].Transport = metal.USB })
	d.edit(deployed.host, func() {
		deployed.host.Spec.Hardware.Storage[0].ByPath = v1alpha1.HardwareText(deployed.Hardware().Disks[0].ByPath())
	})
	for machine, more := range map[*racked]map[string]string{
		deployed: nil, free: nil, kept: {v1alpha1.DataKeptForAnnotation: guests},
		cleaning: {
			v1alpha1.StateAnnotation: string(v1alpha1.HostCleaning), v1alpha1.DataKeptForAnnotation: d.namespace,
			v1alpha1.SetAsideAnnotation: "it failed",
		},
	} {
		machine.store("ceph")
		d.eraseStatus(machine.host)
		d.edit(machine.host, func() {
			noted := map[string]string{}
			for _, key := range []string{"id", "mark", "bmc", "boot-mac", "state", "claim", "claim-mark"} {
				if value, found := machine.host.Annotations[fmt.Sprint(v1alpha1.Group, "/", key)]; found {
					noted[fmt.Sprint(v1alpha1.Group, "/", key)] = value
				}
			}
			maps.Copy(noted, more)
			machine.host.Annotations = noted
			for i := range machine.host.Spec.Hardware.Storage {
				machine.host.Spec.Hardware.Storage[i].Attachment = ""
			}
		})
	}
	cleaning.holding(oldSystem)
	waiting := d.ask("waiting", "hostName: kept")
	d.restartManager()
	d.awaitFree(free, kept)
	d.awaitReady(server, deployed.host)
	d.awaitMessage(waiting, v1alpha1.ReasonNoHostAvailable, "another namespace has kept")
	d.expectUntouched(machines...)

	d.annotate(cleaning.host, v1alpha1.SetAsideAnnotation, "")
	d.releaseAll([]*racked{deployed, cleaning}, []*v1alpha1.BareMetalServer{server})
	for _, machine := range []*racked{deployed, cleaning} {
		d.Expect(machine.contents()).To(HaveExactElements(BeZero(), ceph), machine.Name())
	}

	d.Expect(d.answering("y", "consent", "kept")).To(succeeds("/kept given-up"))
	d.awaitReady(waiting)
	d.Expect(kept.remains()).To(HaveEach(BeZero()), "the guest's data cannot be read")
}
