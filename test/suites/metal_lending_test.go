//go:build !e2e

package suites

import (
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/sim/metal"
)

// startLending returns a rack, and a second namespace that its manager serves.
func startLending(t *testing.T) (d *dataCentre, guests string) {
	t.Helper()
	s, _ := startAcross(t)
	return addRack(s, smallPage), s.newNamespace()
}

func (d *dataCentre) lend(name, guests string) *racked {
	d.t.Helper()
	return d.mount(name, "allowedNamespaces: {names: ["+guests+"]}")
}

// borrow creates a server in another namespace than the hosts'.
func (d *dataCentre) borrow(guests, name string, fields ...string) *v1alpha1.BareMetalServer {
	d.t.Helper()
	server := d.metalServer(name, append(fields, "hostNamespace: "+d.namespace)...)
	server.Namespace = guests
	d.create(server)
	return server
}

func TestHostServesOnlyTheNamespacesItAllows(t *testing.T) {
	d, guests := startLending(t)
	shared, private := d.mount("shared"), d.mount("private")
	d.offer(shared, private)
	guest := d.borrow(guests, "guest")
	d.awaitReason(guest, v1alpha1.ReasonNoHostAvailable)
	d.edit(shared.host, func() {
		shared.host.Spec.AllowedNamespaces.Names = []v1alpha1.NamespaceName{v1alpha1.NamespaceName(guests)}
	})
	d.awaitReady(guest)
	d.Expect(shared.disk(0).ConfigDrive.Meta("provider_id")).To(Equal("ironstack://" + guests + "/guest"))

	pet := d.lend("pet", guests).runLegacy()
	d.register(pet)
	adopter := d.borrow(guests, "adopter", "hostName: pet", "adopt: {}")
	d.awaitMessage(adopter, v1alpha1.ReasonAdoptionRefused, v1alpha1.DataKeptForAnnotation)
	d.annotate(pet.host, v1alpha1.DataKeptForAnnotation, guests)
	d.awaitReady(adopter)
	d.Expect(append(private.news(), pet.news()...)).To(BeEmpty())
}

func TestNothingCanBeReadOnAHostThatGoesToAnotherNamespace(t *testing.T) {
	d, guests := startLending(t)
	shared := d.lend("shared", guests).attach(metal.FibreChannel)
	d.remove(d.inService(shared))
	d.Expect(shared.remains()[0].Image).To(Equal(ubuntu.URL))
	forget(shared)
	expectFresh := func(server *v1alpha1.BareMetalServer) {
		d.awaitReady(server)
		d.Expect(shared.diskChanges().Kinds()).To(HaveExactElements(metal.FullyErased, metal.FullyErased, metal.ImageWritten))
		d.Expect(shared.remains()).To(HaveEach(BeZero()))
		d.Expect(shared.contents()).To(HaveExactElements(HaveField("Image", ubuntu.URL), BeZero(), ceph))
	}

	finish := shared.Hold(metal.Cleaning)
	guest := d.borrow(guests, "guest", "automatedCleaningMode: None")
	d.awaitMessage(guest, v1alpha1.ReasonErasing, "hours")
	finish()
	expectFresh(guest)

	// The guest's None keeps nothing from the owner.
	shared.store("the guest's")
	d.remove(guest)
	expectFresh(d.ask("owner"))
}

func TestBorrowedHostWaitsForItsReuseGroupButNotForEver(t *testing.T) {
	d, guests := startLending(t)
	shared := d.lend("shared", guests)
	d.offer(shared)
	first := d.borrow(guests, "first", "reuseGroup: storage")
	d.awaitReady(first)
	shared.store("ceph")
	owner := d.ask("owner")
	d.remove(first)
	d.awaitMessage(owner, v1alpha1.ReasonNoHostAvailable, "reserved")
	second := d.borrow(guests, "second", "reuseGroup: storage")
	d.awaitReady(second)
	d.Expect(shared.disk(1)).To(Equal(ceph))

	d.remove(second)
	d.awaitFree(shared)
	d.Expect(time.Parse(time.RFC3339, shared.host.Status.Record.ReservedUntil)).
		To(BeTemporally("~", time.Now().Add(time.Hour), 10*time.Minute))
	d.annotate(shared.host, v1alpha1.ReservedUntilAnnotation, time.Now().Add(2*time.Second).Format(time.RFC3339))
	d.awaitReady(owner)
	d.Expect(shared.contents()).To(HaveExactElements(HaveField("Image", ubuntu.URL), BeZero()))
	d.Expect(shared.remains()).To(HaveEach(BeZero()))
}

func TestOwnersDataIsErasedForAGuestOnlyWithConsent(t *testing.T) {
	d, guests := startLending(t)
	byDefault, byChoice := d.lend("by-default", guests), d.lend("by-choice", guests)
	machines := []*racked{byDefault, byChoice}
	d.register(machines...)
	servers := append(d.deployOn(machines[:1]), d.deployOn(machines[1:], "automatedCleaningMode: None")...)
	byDefault.store("ceph")
	byChoice.store("ceph")
	d.releaseAll(machines, servers)
	forget(machines...)

	guest := d.borrow(guests, "guest")
	d.awaitMessage(guest, v1alpha1.ReasonNoHostAvailable, "2 holding data that another namespace has kept")
	d.awaitFree(machines...)
	d.annotate(byChoice.host, v1alpha1.ConsentAnnotation, v1alpha1.ConsentToSystem)
	d.Eventually(d.events).Should(ContainElements(HavePrefix("ConsentIgnored: "), MatchRegexp("^NotErased: .*/dev/sdb.*holds data")))
	for _, machine := range machines {
		d.Expect(machine.diskChanges()).To(BeEmpty(), machine.Name())
	}

	d.Expect(d.answering("y", "consent", "by-default")).To(succeeds("/by-default given-up"))
	d.awaitReady(guest)
	d.Expect(byDefault.remains()).To(HaveEach(BeZero()))
	d.Expect(byChoice.disk(1)).To(Equal(ceph))
}

func TestHostThatCannotBeErasedGoesToNoOtherNamespace(t *testing.T) {
	d, guests := startLending(t)
	broken, mapped, sound := d.lend("a-broken", guests), d.lend("b-mapped", guests).attach(metal.FibreChannel), d.lend("d-sound", guests)
	withData := d.lend("c-data", guests)
	machines := []*racked{broken, mapped, sound, withData}
	d.register(machines...)
	servers := append(d.deployOn(machines[:3], "automatedCleaningMode: Metadata"), d.deployOn(machines[3:])...)
	withData.store("ceph")
	d.releaseAll(machines, servers)
	forget(machines...)
	d.backend.SetAgent(metal.StockAgent)
	broken.FailNext(metal.Cleaning, always)

	guest := d.borrow(guests, "guest")
	d.awaitReady(guest)
	d.Expect(guest.Status.HostName).To(Equal(sound.Name()))
	d.Expect(sound.remains()).To(HaveEach(BeZero()))
	d.awaitReason(broken.host, v1alpha1.ReasonSetAside)
	d.Expect(slices.Concat(broken.diskChanges(), mapped.diskChanges(), withData.diskChanges())).To(BeEmpty())
}

func TestGuestStopsAfterThreeHostsThatCannotBeErased(t *testing.T) {
	d, guests := startLending(t)
	machines := d.mountMany(hostsTried+1, "allowedNamespaces: {names: ["+guests+"]}")
	d.offer(machines...)
	for _, machine := range machines {
		machine.FailNext(metal.Cleaning, always)
	}
	d.awaitReason(d.borrow(guests, "guest"), v1alpha1.ReasonDeployFailed)
	d.expectUntouched(machines[hostsTried])
}

func TestDiskThatCannotBeWrittenKeepsAHostInItsNamespace(t *testing.T) {
	d, guests := startLending(t)
	worn, kept := d.lend("worn", guests), d.lend("kept", guests)
	machines := []*racked{worn, kept}
	d.offer(machines...)
	servers := []*v1alpha1.BareMetalServer{d.borrow(guests, "first"), d.borrow(guests, "second")}
	d.awaitReady(servers[0], servers[1])
	worn.store("ceph")
	kept.store("ceph")
	d.releaseAll(machines, servers)
	forget(machines...)
	worn.Refit(func(h *metal.Hardware) { h.Disks[1].ReadOnly = true })
	// So does its owner's word, even after the release.
	d.edit(kept.host, func() { kept.host.Spec.AutomatedCleaningMode = v1alpha1.CleaningNone })
	d.awaitFree(kept)

	d.awaitMessage(d.ask("owner"), v1alpha1.ReasonNoHostAvailable, "2 holding data that another namespace has kept")
	d.Expect(append(worn.diskChanges(), kept.diskChanges()...)).To(BeEmpty())
}

func TestSystemThatRanUnknownIsErasedFullyBeforeALoan(t *testing.T) {
	d, guests := startLending(t)
	shared := d.lend("shared", guests)
	d.remove(d.inService(shared, "automatedCleaningMode: Full"))
	d.edit(shared.host, func() { shared.host.Spec.ExternallyProvisioned = true })
	d.await(shared.host, func(g Gomega) { g.Expect(shared.host.Status.State).To(Equal(v1alpha1.HostExternallyProvisioned)) })
	shared.runLegacy()
	d.edit(shared.host, func() { shared.host.Spec.ExternallyProvisioned = false })
	d.consent(shared)
	d.awaitReady(d.borrow(guests, "guest"))
	d.Expect(shared.remains()).To(HaveEach(BeZero()))
}
