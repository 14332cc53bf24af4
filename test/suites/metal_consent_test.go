//go:build !e2e

package suites

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/sim/metal"
)

var (
	oldSystem = metal.Content{Image: "legacy", ConfigDrive: metal.ConfigDrive{UserData: "an old join token"}}
	oldMirror = metal.Content{Image: "legacy", ConfigDrive: oldSystem.ConfigDrive, InArray: true}
)

// holding fills the machine's first disks.
func (r *racked) holding(contents ...metal.Content) *racked {
	r.Refit(func(h *metal.Hardware) {
		for i, content := range contents {
			h.Disks[i].Content = content
		}
	})
	return r
}

// attach adds a disk with data that is smaller than the machine's own.
func (r *racked) attach(transport metal.Transport) *racked {
	r.Refit(func(h *metal.Hardware) {
		at := len(h.Disks)
		h.Disks = append(h.Disks, metal.Disk{
			Name: fmt.Sprintf("/dev/sd%c", 'a'+at), SizeGiB: 32, Serial: string(transport) + "-" + r.Name(),
			HCTL: fmt.Sprint(at, ":0:0:0"), Transport: transport, Content: ceph,
		})
	})
	return r
}

func (r *racked) diskChanges() metal.Journal {
	return r.news().Of(metal.ImageWritten, metal.Erased, metal.FullyErased)
}

func TestUnknownHostThatIsOffIsOfferedOnlyIfItsDisksAreBlank(t *testing.T) {
	d := startMetal(t)
	system, data := d.mount("a-system").holding(oldSystem), d.mount("b-data").holding(metal.Content{}, ceph)
	stated, unseen := d.mount("c-stated", "hardware: {cpu: {count: 1}}").holding(oldSystem), d.mount("d-unseen", "inspection: None")
	held := []*racked{system, data, stated, unseen}
	server := d.ask("web")
	for _, machine := range held {
		d.create(machine.host)
	}
	for _, machine := range held {
		d.awaitReason(machine.host, v1alpha1.ReasonHostOccupied)
	}
	d.awaitMessage(server, v1alpha1.ReasonNoHostAvailable, "4 occupied")

	blank := d.mount("e-blank").attach(metal.FibreChannel)
	d.register(blank)
	d.awaitReady(server)
	d.Expect(blank.contents()).To(HaveExactElements(HaveField("Image", ubuntu.URL), BeZero(), ceph))
	for _, machine := range held {
		d.Expect(machine.diskChanges()).To(BeEmpty(), machine.Name())
		d.Expect(machine.On()).To(BeFalse(), machine.Name())
	}
}

func TestConsentBySelectorErasesTheLocalDisksOfARack(t *testing.T) {
	d := startMetal(t)
	mirrored := d.mount("mirrored").holding(oldMirror, oldMirror).attach(metal.FibreChannel).attach(metal.USB)
	running := d.mount("running").runLegacy()
	serving, elsewhere := d.mount("serving"), d.mount("elsewhere").runLegacy()
	for _, machine := range []*racked{mirrored, running, serving} {
		machine.host.Labels["rack"] = "r1"
	}
	d.register(mirrored, running, elsewhere)
	d.inService(serving)
	for _, machine := range []*racked{mirrored, running, elsewhere} {
		d.awaitReason(machine.host, v1alpha1.ReasonHostOccupied)
	}

	d.Expect(d.answering("y", "consent")).To(fails("name one host, or give a --selector"))
	d.Expect(d.answering("y", "consent", "-l", "rack=r2")).To(fails("none asks for consent"))
	d.Expect(d.answering("n", "consent", "-l", "rack=r1")).
		To(fails("/mirrored, at", "/running, at", "/serving asks for no consent", "not confirmed"))
	d.Expect(mirrored.diskChanges()).To(BeEmpty())
	d.Expect(d.answering("y", "consent", "-l", "rack=r1")).To(succeeds("/mirrored given-up", "/running given-up"))
	d.Expect(mirrored.contents()).To(HaveExactElements(BeZero(), BeZero(), ceph, ceph))
	d.Expect(running.contents()).To(HaveEach(BeZero()))
	d.awaitFree(mirrored, running)
	d.expectUntouched(serving, elsewhere)
}

func TestConsentInAManifestErasesNothing(t *testing.T) {
	d := startMetal(t)
	created, applied := d.mount("created").runLegacy(), d.mount("applied").runLegacy()
	created.host.Annotations = map[string]string{v1alpha1.ConsentAnnotation: v1alpha1.ConsentToSystem}
	d.register(created, applied)
	d.awaitReason(applied.host, v1alpha1.ReasonHostOccupied)
	d.kubectlApply(fmt.Sprintf("{apiVersion: %s, kind: BareMetalHost, metadata: {name: applied, annotations: {%s: 'true'}}}",
		v1alpha1.GroupVersion, v1alpha1.ConsentAnnotation))
	for _, machine := range []*racked{created, applied} {
		d.await(machine.host, func(g Gomega) { g.Expect(machine.host.Annotations).NotTo(HaveKey(v1alpha1.ConsentAnnotation)) })
		d.awaitReason(machine.host, v1alpha1.ReasonHostOccupied)
	}
	d.Eventually(d.events).Should(ContainElement(MatchRegexp("^ConsentIgnored: .*in a manifest")))
	d.expectUntouched(created, applied)

	d.consent(created, applied)
	d.awaitFree(created, applied)
	d.Expect(append(created.contents(), applied.contents()...)).To(HaveEach(BeZero()))
}

// A restored backup has such a host as free, and so has the record of one that was registered while it was off.
func TestFreeHostThatTurnsOutToHoldSomethingIsNotOverwritten(t *testing.T) {
	d := startMetal(t)
	system, beside := d.mount("a-system"), d.mount("b-beside")
	d.offer(system, beside)
	system.holding(oldSystem)
	beside.holding(metal.Content{}, oldSystem)
	server := d.ask("web")
	for _, machine := range []*racked{system, beside} {
		d.awaitReason(machine.host, v1alpha1.ReasonHostOccupied)
		d.awaitNode(machine, "manageable")
		d.Expect(machine.diskChanges()).To(BeEmpty(), machine.Name())
		d.Expect(machine.host.Annotations).NotTo(HaveKey(v1alpha1.DataKeptForAnnotation), "the server's namespace has no right to it")
	}
	d.awaitReason(server, v1alpha1.ReasonNoHostAvailable)
	d.Eventually(d.events).Should(ContainElements(
		MatchRegexp("^NotOverwritten: .*/dev/sda.*holds a system"), MatchRegexp("^NotOverwritten: .*/dev/sdb.*config drive")))

	d.awaitReady(d.ask("heir", "hostName: a-system", "adopt: {}", "power: Running"))
	d.consent(beside)
	d.awaitReady(server)
	d.Expect(system.contents()).To(HaveExactElements(oldSystem, BeZero()))
	d.Expect(beside.contents()).To(HaveExactElements(HaveField("Image", ubuntu.URL), BeZero()))
}

func TestUnknownSystemOutlastsADeployThatNeverLookedAtIt(t *testing.T) {
	d := startMetal(t)
	retried, abandoned := d.mount("retried"), d.mount("abandoned")
	machines := []*racked{retried, abandoned}
	d.offer(machines...)
	var servers []*v1alpha1.BareMetalServer
	var finishes []func()
	for _, machine := range machines {
		finishes = append(finishes, machine.holding(oldSystem).Hold(metal.Deploy))
		servers = append(servers, d.ask(machine.Name(), "hostName: "+machine.Name()))
		d.awaitNode(machine, "wait call-back")
	}
	d.remove(servers[1])
	d.awaitNodeListings()
	d.backend.LoseDatabase()
	for _, finish := range finishes {
		finish()
	}
	for _, machine := range machines {
		d.awaitReason(machine.host, v1alpha1.ReasonHostOccupied)
		d.Expect(machine.diskChanges()).To(BeEmpty(), machine.Name())
	}
}
