//go:build !e2e

package metal

import (
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/suite"
	"github.com/ironstack/ironstack/test/sim/metal"
)

func lend(d *suite.DataCentre, name, guests string) *suite.Racked {
	d.T.Helper()
	return d.Mount(name, "allowedNamespaces: {names: ["+guests+"]}")
}

// borrow creates a server in another namespace than the hosts'.
func borrow(d *suite.DataCentre, guests, name string, fields ...string) *v1alpha1.BareMetalServer {
	d.T.Helper()
	server := d.MetalServer(name, append(fields, "hostNamespace: "+d.Namespace)...)
	server.Namespace = guests
	d.Create(server)
	return server
}

func TestHostServesOnlyTheNamespacesItAllows(t *testing.T) {
	d, guests := suite.StartLending(t)
	shared, private := d.Mount("shared"), d.Mount("private")
	d.Offer(shared, private)
	guest := borrow(d, guests, "guest")
	d.AwaitReason(guest, v1alpha1.ReasonNoHostAvailable)
	d.Edit(shared.Host, func() {
		shared.Host.Spec.AllowedNamespaces.Names = []v1alpha1.NamespaceName{v1alpha1.NamespaceName(guests)}
	})
	d.AwaitReady(guest)
	d.Expect(shared.Disk(0).ConfigDrive.Meta("provider_id")).To(Equal("ironstack://" + guests + "/guest"))

	pet := lend(d, "pet", guests).RunLegacy()
	d.Register(pet)
	adopter := borrow(d, guests, "adopter", "hostName: pet", "adopt: {}")
	d.AwaitMessage(adopter, v1alpha1.ReasonAdoptionRefused, v1alpha1.DataKeptForAnnotation)
	d.Annotate(pet.Host, v1alpha1.DataKeptForAnnotation, guests)
	d.AwaitReady(adopter)
	d.Expect(append(private.News(), pet.News()...)).To(BeEmpty())
}

func TestNothingCanBeReadOnAHostThatGoesToAnotherNamespace(t *testing.T) {
	d, guests := suite.StartLending(t)
	shared := attach(lend(d, "shared", guests), metal.FibreChannel)
	d.Remove(d.InService(shared))
	d.Expect(remains(shared)[0].Image).To(Equal(suite.Ubuntu.URL))
	suite.Forget(shared)
	expectFresh := func(server *v1alpha1.BareMetalServer) {
		d.AwaitReady(server)
		d.Expect(diskChanges(shared).Kinds()).To(HaveExactElements(metal.FullyErased, metal.FullyErased, metal.ImageWritten))
		d.Expect(remains(shared)).To(HaveEach(BeZero()))
		d.Expect(shared.Contents()).To(HaveExactElements(HaveField("Image", suite.Ubuntu.URL), BeZero(), suite.Ceph))
	}

	finish := shared.Hold(metal.Cleaning)
	guest := borrow(d, guests, "guest", "automatedCleaningMode: None")
	d.AwaitMessage(guest, v1alpha1.ReasonErasing, "hours")
	finish()
	expectFresh(guest)

	// The guest's None keeps nothing from the owner.
	shared.Store("the guest's")
	d.Remove(guest)
	expectFresh(d.Ask("owner"))
}

func TestBorrowedHostWaitsForItsReuseGroupButNotForEver(t *testing.T) {
	d, guests := suite.StartLending(t)
	shared := lend(d, "shared", guests)
	d.Offer(shared)
	first := borrow(d, guests, "first", "reuseGroup: storage")
	d.AwaitReady(first)
	shared.Store("ceph")
	owner := d.Ask("owner")
	d.Remove(first)
	d.AwaitMessage(owner, v1alpha1.ReasonNoHostAvailable, "reserved")
	second := borrow(d, guests, "second", "reuseGroup: storage")
	d.AwaitReady(second)
	d.Expect(shared.Disk(1)).To(Equal(suite.Ceph))

	d.Remove(second)
	d.AwaitFree(shared)
	d.Expect(time.Parse(time.RFC3339, shared.Host.Status.Record.ReservedUntil)).
		To(BeTemporally("~", time.Now().Add(time.Hour), 10*time.Minute))
	d.Annotate(shared.Host, v1alpha1.ReservedUntilAnnotation, time.Now().Add(2*time.Second).Format(time.RFC3339))
	d.AwaitReady(owner)
	d.Expect(shared.Contents()).To(HaveExactElements(HaveField("Image", suite.Ubuntu.URL), BeZero()))
	d.Expect(remains(shared)).To(HaveEach(BeZero()))
}

func TestOwnersDataIsErasedForAGuestOnlyWithConsent(t *testing.T) {
	d, guests := suite.StartLending(t)
	byDefault, byChoice := lend(d, "by-default", guests), lend(d, "by-choice", guests)
	machines := []*suite.Racked{byDefault, byChoice}
	d.Register(machines...)
	servers := append(d.DeployOn(machines[:1]), d.DeployOn(machines[1:], "automatedCleaningMode: None")...)
	byDefault.Store("ceph")
	byChoice.Store("ceph")
	releaseAll(d, machines, servers)
	suite.Forget(machines...)

	guest := borrow(d, guests, "guest")
	d.AwaitMessage(guest, v1alpha1.ReasonNoHostAvailable, "2 holding data that another namespace has kept")
	d.AwaitFree(machines...)
	d.Annotate(byChoice.Host, v1alpha1.ConsentAnnotation, v1alpha1.ConsentToSystem)
	d.Eventually(d.Events).Should(ContainElements(HavePrefix("ConsentIgnored: "), MatchRegexp("^NotErased: .*/dev/sdb.*holds data")))
	for _, machine := range machines {
		d.Expect(diskChanges(machine)).To(BeEmpty(), machine.Name())
	}

	d.Expect(d.Answering("y", "consent", "by-default")).To(suite.Succeeds("/by-default given-up"))
	d.AwaitReady(guest)
	d.Expect(remains(byDefault)).To(HaveEach(BeZero()))
	d.Expect(byChoice.Disk(1)).To(Equal(suite.Ceph))
}

func TestHostThatCannotBeErasedGoesToNoOtherNamespace(t *testing.T) {
	d, guests := suite.StartLending(t)
	broken := lend(d, "a-broken", guests)
	mapped := attach(lend(d, "b-mapped", guests), metal.FibreChannel)
	sound := lend(d, "d-sound", guests)
	withData := lend(d, "c-data", guests)
	machines := []*suite.Racked{broken, mapped, sound, withData}
	d.Register(machines...)
	servers := append(d.DeployOn(machines[:3], "automatedCleaningMode: Metadata"), d.DeployOn(machines[3:])...)
	withData.Store("ceph")
	releaseAll(d, machines, servers)
	suite.Forget(machines...)
	d.Backend.SetAgent(metal.StockAgent)
	broken.FailNext(metal.Cleaning, suite.Always)

	guest := borrow(d, guests, "guest")
	d.AwaitReady(guest)
	d.Expect(guest.Status.HostName).To(Equal(sound.Name()))
	d.Expect(remains(sound)).To(HaveEach(BeZero()))
	d.AwaitReason(broken.Host, v1alpha1.ReasonSetAside)
	d.Expect(slices.Concat(diskChanges(broken), diskChanges(mapped), diskChanges(withData))).To(BeEmpty())
}

func TestGuestStopsAfterThreeHostsThatCannotBeErased(t *testing.T) {
	d, guests := suite.StartLending(t)
	machines := d.MountMany(suite.HostsTried+1, "allowedNamespaces: {names: ["+guests+"]}")
	d.Offer(machines...)
	for _, machine := range machines {
		machine.FailNext(metal.Cleaning, suite.Always)
	}
	d.AwaitReason(borrow(d, guests, "guest"), v1alpha1.ReasonDeployFailed)
	d.ExpectUntouched(machines[suite.HostsTried])
}

func TestDiskThatCannotBeWrittenKeepsAHostInItsNamespace(t *testing.T) {
	d, guests := suite.StartLending(t)
	worn, kept := lend(d, "worn", guests), lend(d, "kept", guests)
	machines := []*suite.Racked{worn, kept}
	d.Offer(machines...)
	servers := []*v1alpha1.BareMetalServer{borrow(d, guests, "first"), borrow(d, guests, "second")}
	d.AwaitReady(servers[0], servers[1])
	worn.Store("ceph")
	kept.Store("ceph")
	releaseAll(d, machines, servers)
	suite.Forget(machines...)
	worn.Refit(func(h *metal.Hardware) { h.Disks[1].ReadOnly = true })
	// So does its owner's word, even after the release.
	d.Edit(kept.Host, func() { kept.Host.Spec.AutomatedCleaningMode = v1alpha1.CleaningNone })
	d.AwaitFree(kept)

	d.AwaitMessage(d.Ask("owner"), v1alpha1.ReasonNoHostAvailable, "2 holding data that another namespace has kept")
	d.Expect(append(diskChanges(worn), diskChanges(kept)...)).To(BeEmpty())
}

func TestSystemThatRanUnknownIsErasedFullyBeforeALoan(t *testing.T) {
	d, guests := suite.StartLending(t)
	shared := lend(d, "shared", guests)
	d.Remove(d.InService(shared, "automatedCleaningMode: Full"))
	d.Edit(shared.Host, func() { shared.Host.Spec.ExternallyProvisioned = true })
	d.Await(shared.Host, func(g Gomega) { g.Expect(shared.Host.Status.State).To(Equal(v1alpha1.HostExternallyProvisioned)) })
	shared.RunLegacy()
	d.Edit(shared.Host, func() { shared.Host.Spec.ExternallyProvisioned = false })
	d.Consent(shared)
	d.AwaitReady(borrow(d, guests, "guest"))
	d.Expect(remains(shared)).To(HaveEach(BeZero()))
}
