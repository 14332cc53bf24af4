//go:build !e2e

package metal

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/suite"
	"github.com/ironstack/ironstack/test/sim/metal"
)

var (
	oldSystem = metal.Content{Image: "legacy", ConfigDrive: metal.ConfigDrive{UserData: "an old join token"}}
	oldMirror = metal.Content{Image: "legacy", ConfigDrive: oldSystem.ConfigDrive, InArray: true}
)

// holding fills the machine's first disks.
func holding(r *suite.Racked, contents ...metal.Content) *suite.Racked {
	r.Refit(func(h *metal.Hardware) {
		for i, content := range contents {
			h.Disks[i].Content = content
		}
	})
	return r
}

// attach adds a disk with data that is smaller than the machine's own.
func attach(r *suite.Racked, transport metal.Transport) *suite.Racked {
	r.Refit(func(h *metal.Hardware) {
		at := len(h.Disks)
		h.Disks = append(h.Disks, metal.Disk{
			Name: fmt.Sprintf("/dev/sd%c", 'a'+at), SizeGiB: 32, Serial: string(transport) + "-" + r.Name(),
			HCTL: fmt.Sprint(at, ":0:0:0"), Transport: transport, Content: suite.Ceph,
		})
	})
	return r
}

func diskChanges(r *suite.Racked) metal.Journal {
	return r.News().Of(metal.ImageWritten, metal.Erased, metal.FullyErased)
}

func TestUnknownHostThatIsOffIsOfferedOnlyIfItsDisksAreBlank(t *testing.T) {
	d := suite.StartMetal(t)
	system, data := holding(d.Mount("a-system"), oldSystem), holding(d.Mount("b-data"), metal.Content{}, suite.Ceph)
	stated, unseen := holding(d.Mount("c-stated", "hardware: {cpu: {count: 1}}"), oldSystem), d.Mount("d-unseen", "inspection: None")
	held := []*suite.Racked{system, data, stated, unseen}
	server := d.Ask("web")
	for _, machine := range held {
		d.Create(machine.Host)
	}
	for _, machine := range held {
		d.AwaitReason(machine.Host, v1alpha1.ReasonHostOccupied)
	}
	d.AwaitMessage(server, v1alpha1.ReasonNoHostAvailable, "4 occupied")

	blank := attach(d.Mount("e-blank"), metal.FibreChannel)
	d.Register(blank)
	d.AwaitReady(server)
	d.Expect(blank.Contents()).To(HaveExactElements(HaveField("Image", suite.Ubuntu.URL), BeZero(), suite.Ceph))
	for _, machine := range held {
		d.Expect(diskChanges(machine)).To(BeEmpty(), machine.Name())
		d.Expect(machine.On()).To(BeFalse(), machine.Name())
	}
}

func TestConsentBySelectorErasesTheLocalDisksOfARack(t *testing.T) {
	d := suite.StartMetal(t)
	mirrored := attach(attach(holding(d.Mount("mirrored"), oldMirror, oldMirror), metal.FibreChannel), metal.USB)
	running := d.Mount("running").RunLegacy()
	serving, elsewhere := d.Mount("serving"), d.Mount("elsewhere").RunLegacy()
	for _, machine := range []*suite.Racked{mirrored, running, serving} {
		machine.Host.Labels["rack"] = "r1"
	}
	d.Register(mirrored, running, elsewhere)
	d.InService(serving)
	for _, machine := range []*suite.Racked{mirrored, running, elsewhere} {
		d.AwaitReason(machine.Host, v1alpha1.ReasonHostOccupied)
	}

	d.Expect(d.Answering("y", "consent")).To(suite.Fails("name one host, or give a --selector"))
	d.Expect(d.Answering("y", "consent", "-l", "rack=r2")).To(suite.Fails("none asks for consent"))
	d.Expect(d.Answering("n", "consent", "-l", "rack=r1")).
		To(suite.Fails("/mirrored, at", "/running, at", "/serving asks for no consent", "not confirmed"))
	d.Expect(diskChanges(mirrored)).To(BeEmpty())
	d.Expect(d.Answering("y", "consent", "-l", "rack=r1")).To(suite.Succeeds("/mirrored given-up", "/running given-up"))
	d.Expect(mirrored.Contents()).To(HaveExactElements(BeZero(), BeZero(), suite.Ceph, suite.Ceph))
	d.Expect(running.Contents()).To(HaveEach(BeZero()))
	d.AwaitFree(mirrored, running)
	d.ExpectUntouched(serving, elsewhere)
}

func TestConsentInAManifestErasesNothing(t *testing.T) {
	d := suite.StartMetal(t)
	created, applied := d.Mount("created").RunLegacy(), d.Mount("applied").RunLegacy()
	created.Host.Annotations = map[string]string{v1alpha1.ConsentAnnotation: v1alpha1.ConsentToSystem}
	d.Register(created, applied)
	d.AwaitReason(applied.Host, v1alpha1.ReasonHostOccupied)
	d.KubectlApply(fmt.Sprintf("{apiVersion: %s, kind: BareMetalHost, metadata: {name: applied, annotations: {%s: 'true'}}}",
		v1alpha1.GroupVersion, v1alpha1.ConsentAnnotation))
	for _, machine := range []*suite.Racked{created, applied} {
		d.Await(machine.Host, func(g Gomega) { g.Expect(machine.Host.Annotations).NotTo(HaveKey(v1alpha1.ConsentAnnotation)) })
		d.AwaitReason(machine.Host, v1alpha1.ReasonHostOccupied)
	}
	d.Eventually(d.Events).Should(ContainElement(MatchRegexp("^ConsentIgnored: .*in a manifest")))
	d.ExpectUntouched(created, applied)

	d.Consent(created, applied)
	d.AwaitFree(created, applied)
	d.Expect(append(created.Contents(), applied.Contents()...)).To(HaveEach(BeZero()))
}

// A restored backup has such a host as free, and so has the record of one that was registered while it was off.
func TestFreeHostThatTurnsOutToHoldSomethingIsNotOverwritten(t *testing.T) {
	d := suite.StartMetal(t)
	system, beside := d.Mount("a-system"), d.Mount("b-beside")
	d.Offer(system, beside)
	holding(system, oldSystem)
	holding(beside, metal.Content{}, oldSystem)
	server := d.Ask("web")
	for _, machine := range []*suite.Racked{system, beside} {
		d.AwaitReason(machine.Host, v1alpha1.ReasonHostOccupied)
		d.AwaitNode(machine, "manageable")
		d.Expect(diskChanges(machine)).To(BeEmpty(), machine.Name())
		d.Expect(machine.Host.Annotations).NotTo(HaveKey(v1alpha1.DataKeptForAnnotation), "the server's namespace has no right to it")
	}
	d.AwaitReason(server, v1alpha1.ReasonNoHostAvailable)
	d.Eventually(d.Events).Should(ContainElements(
		MatchRegexp("^NotOverwritten: .*/dev/sda.*holds a system"), MatchRegexp("^NotOverwritten: .*/dev/sdb.*config drive")))

	d.AwaitReady(d.Ask("heir", "hostName: a-system", "adopt: {}", "power: Running"))
	d.Consent(beside)
	d.AwaitReady(server)
	d.Expect(system.Contents()).To(HaveExactElements(oldSystem, BeZero()))
	d.Expect(beside.Contents()).To(HaveExactElements(HaveField("Image", suite.Ubuntu.URL), BeZero()))
}

func TestUnknownSystemOutlastsADeployThatNeverLookedAtIt(t *testing.T) {
	d := suite.StartMetal(t)
	retried, abandoned := d.Mount("retried"), d.Mount("abandoned")
	machines := []*suite.Racked{retried, abandoned}
	d.Offer(machines...)
	var servers []*v1alpha1.BareMetalServer
	var finishes []func()
	for _, machine := range machines {
		finishes = append(finishes, holding(machine, oldSystem).Hold(metal.Deploy))
		servers = append(servers, d.Ask(machine.Name(), "hostName: "+machine.Name()))
		d.AwaitNode(machine, "wait call-back")
	}
	d.Remove(servers[1])
	d.AwaitNodeListings()
	d.Backend.LoseDatabase()
	for _, finish := range finishes {
		finish()
	}
	for _, machine := range machines {
		d.AwaitReason(machine.Host, v1alpha1.ReasonHostOccupied)
		d.Expect(diskChanges(machine)).To(BeEmpty(), machine.Name())
	}
}
