//go:build e2e && metal

package e2e

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/env"
	"github.com/ironstack/ironstack/test/rack"
)

const guestHost = "guest"

// emulatedRack is one QEMU guest, which runs the release's agent and then Debian.
type emulatedRack struct {
	tenant
	guest    *rack.Guest
	marker   string
	borrower tenant
}

func TestAMachineBootsOnAnEmulatedHost(t *testing.T) {
	u := newUser(t)
	u.SetDefaultEventuallyTimeout(20 * time.Minute)
	u.step("clusterctl init", u.install)
	e := &emulatedRack{tenant: u.in("emulated"), marker: "marker-" + rand.Text()}
	u.step("Ironic serves the rack's network", e.build)
	u.step("the agent boots from the network, and finds an old array", e.inspect)
	u.step("consent erases the array, and leaves the stick", e.consent)
	u.step("the agent refuses to write over a system that no record knows of", e.guard)
	u.step("the agent writes a Machine's image", e.deploy)
	u.step("cloud-init runs the Machine's bootstrap data", e.checkConsole)
	u.step("the cluster is deleted, and the agent erases the root disk alone", e.release)
	u.step("another namespace does not get the host while it holds the owner's data", e.refuseGuest)
	u.step("with consent it gets it, with nothing left to read", e.lend)
}

func (e *emulatedRack) build() {
	const tap = "guest0"
	e.run("", "ip", "-n", cloudHost, "tuntap", "add", tap, "mode", "tap")
	e.t.Cleanup(func() { e.run("", "ip", "-n", cloudHost, "link", "delete", tap) })
	e.run("", "ip", "-n", cloudHost, "link", "set", tap, "master", "rack0", "up")
	e.guest = rack.NewGuest(e.t, rack.GuestSpec{
		Name: guestHost, Login: bmcLogin, Tap: tap, Namespace: cloudHost, Console: filepath.Join(os.Getenv("IRONSTACK_LAB"), "console.log"),
	})
	e.guest.Root.WriteOldMirror(0)
	e.guest.Data.WriteOldMirror(1)
	e.guest.Stick.Write(0, e.marker)
	e.declare("Ironic", "ironic",
		`networking: {%s}, deployRamdisk: {extraKernelParams: "console=ttyS0 quiet mitigations=off"}`, rackNetworking)
	e.awaitReason("ironic/ironic", "Ready")
}

func (e *emulatedRack) inspect() {
	e.setLogin(guestHost, bmcLogin)
	e.declareHost(e.guest.Machine, "redfish://"+e.listen(e.newBMC(e.guest).ListenRedfish, hostIP)+rack.SystemPath,
		"allowedNamespaces: {names: [borrower]}")
	e.awaitReason("baremetalhost/"+guestHost, v1alpha1.ReasonHostOccupied)
	disk := func(file rack.DiskFile, attachment v1alpha1.DiskAttachment) OmegaMatcher {
		return And(HaveField("SizeBytes", file.Bytes), HaveField("Attachment", attachment))
	}
	e.Expect(e.host(guestHost)).To(HaveField("Status.Hardware", And(
		HaveField("SystemVendor.Manufacturer", BeEquivalentTo("QEMU")),
		HaveField("Storage", ConsistOf(disk(e.guest.Root, v1alpha1.DiskLocal), disk(e.guest.Data, v1alpha1.DiskLocal),
			disk(e.guest.Stick, v1alpha1.DiskRemovable))))))
	for _, member := range []rack.DiskFile{e.guest.Root, e.guest.Data} {
		e.Expect(member.Signatures()).To(ConsistOf(rack.PartitionTable, rack.ArraySuperblock, rack.OldConfigDrive))
	}
}

func (e *emulatedRack) ironstack(args ...string) {
	e.run("", filepath.Join(e.root, "dist", "cli", "linux-amd64", "ironstack"),
		append(args, "--namespace", e.namespace, "--yes", "--timeout=20m")...)
}

func (e *emulatedRack) consent() {
	e.kubectl("label", "baremetalhost", guestHost, "rack=r1")
	e.ironstack("consent", "--selector", "rack=r1")
	e.awaitState(guestHost, v1alpha1.HostFree)
	e.Expect(append(e.guest.Root.Signatures(), e.guest.Data.Signatures()...)).To(BeEmpty())
	e.Expect(e.guest.Stick.Holds(0, e.marker)).To(BeTrue())
	e.Expect(e.host(guestHost)).To(HaveField("Status.Record.RootDisk", "serialNumber="+e.guest.Root.Serial))
}

func (e *emulatedRack) guard() {
	e.guest.Root.WriteOldMirror(0)
	image, checksum := e.serveImage(os.Getenv("IRONSTACK_GUEST_IMAGE"))
	e.declare("BareMetalServer", "intruder", `image: {url: "%s", checksum: "%s"}`, image, checksum)
	e.awaitReason("baremetalhost/"+guestHost, v1alpha1.ReasonHostOccupied)
	e.kubectl("delete", "baremetalserver", "intruder")
	e.Expect(e.guest.Root.Signatures()).To(ConsistOf(rack.PartitionTable, rack.ArraySuperblock, rack.OldConfigDrive))
	e.ironstack("consent", guestHost)
	e.awaitState(guestHost, v1alpha1.HostFree)
}

func (e *emulatedRack) deploy() {
	image, checksum := e.serveImage(os.Getenv("IRONSTACK_GUEST_IMAGE"))
	e.environment = append(e.environment, "IMAGE_URL="+image, "IMAGE_CHECKSUM="+checksum, "CONTROL_PLANE_ENDPOINT_HOST="+rackIP)
	manifest := e.clusterctl("generate", "cluster", cluster, "--flavor", "baremetal", "--target-namespace", e.namespace,
		"--kubernetes-version", env.KubernetesVersion, "--control-plane-machine-count=1", "--worker-machine-count=0")
	// The image has no kubeadm, so the guest prints what kubeadm would be told, and the link that the network data made.
	e.user.apply(strings.NewReplacer(
		"  kubeadmConfigSpec:\n", `  kubeadmConfigSpec:
    preKubeadmCommands:
    - echo `+e.marker+
			` $(hostname) $(grep -o 'ironstack://[[:alnum:]/._-]*' /run/kubeadm/kubeadm.yaml) mtu $(cat /sys/class/net/e*/mtu) end >/dev/ttyS0
`, "      bareMetal:\n", `      bareMetal:
        networkData: {links: [{name: boot, mtu: 1400}], networks: [{link: boot, automatic: DHCPv4}]}
`).Replace(manifest))
	e.awaitState(guestHost, v1alpha1.HostDeployed)
	e.Expect(e.guest.Root.Signatures()).To(ConsistOf(rack.PartitionTable))
	e.Expect(e.guest.Data.Signatures()).To(BeEmpty())
}

func (e *emulatedRack) checkConsole() {
	report := regexp.MustCompile(e.marker + " .* end")
	e.Eventually(e.guest.Console).Should(MatchRegexp(report.String()))
	console, err := e.guest.Console()
	e.Expect(err).NotTo(HaveOccurred())
	e.t.Log("the serial console says:", report.FindString(console))
	e.Expect(regexp.MustCompile(`'configdrive': '.{5}`).FindAllString(console, -1)).
		To(HaveEach(HaveSuffix("<...>")), "the agent's log hides the config drive")

	name, providerID := e.field("machines", ".items[0].metadata.name"), e.field("machines", ".items[0].spec.providerID")
	e.Expect(providerID).To(HavePrefix("ironstack://"))
	e.Expect(strings.Fields(report.FindString(console))).To(HaveExactElements(e.marker, name, providerID, "mtu", "1400", "end"))
}

// middle is where no erase of metadata reaches.
const middle = 3 << 30

func (e *emulatedRack) release() {
	e.guest.Data.Write(0, e.marker)
	e.guest.Data.Write(middle, e.marker)
	e.guest.Root.Write(middle, e.marker)
	e.kubectl("delete", "cluster", cluster, "--timeout=20m")
	e.awaitState(guestHost, v1alpha1.HostFree)
	e.Expect(e.guest.Root.Signatures()).To(BeEmpty())
	e.Expect([]bool{e.guest.Data.Holds(0, e.marker), e.guest.Stick.Holds(0, e.marker)}).To(HaveEach(BeTrue()))
	e.Expect(e.guest.On()).To(BeFalse())
}

func (e *emulatedRack) refuseGuest() {
	e.borrower = e.in("borrower")
	image, checksum := e.serveImage(os.Getenv("IRONSTACK_GUEST_IMAGE"))
	e.borrower.declare("BareMetalServer", "web",
		`hostNamespace: %s, image: {url: "%s", checksum: "%s"}, automatedCleaningMode: None`, e.namespace, image, checksum)
	e.Eventually(e.host).WithArguments(guestHost).Should(HaveField("Status.Record.DataKeptFor", e.namespace))
	e.awaitState(guestHost, v1alpha1.HostFree)
	e.Expect([]bool{e.guest.Data.Holds(0, e.marker), e.guest.Root.Holds(middle, e.marker)}).To(HaveEach(BeTrue()))
}

func (e *emulatedRack) lend() {
	e.ironstack("consent", guestHost)
	e.borrower.awaitReason("baremetalserver/web", "Ready")
	e.Expect([]bool{e.guest.Data.Holds(middle, e.marker), e.guest.Root.Holds(middle, e.marker)}).To(HaveEach(BeFalse()))
	e.Expect(e.guest.Stick.Holds(0, e.marker)).To(BeTrue())
	e.Expect(e.guest.Console()).
		To(And(MatchRegexp(`/dev/nvme0n1 .* has erased itself`), MatchRegexp(`/dev/vda .* is overwritten with zeros`)))
}
