//go:build !e2e

package suites

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/internal/test/sim/metal"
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
	d.Expect(time.Parse(time.RFC3339, shared.host.Status.Record.ReservedUntil)).To(BeTemporally("~", time.Now().Add(time.Hour), 10*time.Minute))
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
	broken, mapped, sound := d.lend("a-broken", guests), d.lend("b-mapped", guests).attach(metal.FibreChannel), d.lend("c-sound", guests)
	machines := []*racked{broken, mapped, sound}
	d.register(machines...)
	d.releaseAll(machines, d.deployOn(machines))
	forget(machines...)
	d.backend.SetAgent(metal.StockAgent)
	broken.FailNext(metal.Cleaning, always)

	guest := d.borrow(guests, "guest")
	d.awaitReady(guest)
	d.Expect(guest.Status.HostName).To(Equal(sound.Name()))
	d.Expect(sound.remains()).To(HaveEach(BeZero()))
	d.awaitReason(broken.host, v1alpha1.ReasonSetAside)
	d.Expect(append(broken.diskChanges(), mapped.diskChanges()...)).To(BeEmpty())
}
