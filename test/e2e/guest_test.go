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
	"github.com/ironstack/ironstack/internal/test/env"
	"github.com/ironstack/ironstack/internal/test/rack"
)

const guestHost = "guest"

// emulatedRack is one QEMU guest, which runs the release's agent and then Debian.
type emulatedRack struct {
	tenant
	guest  *rack.Guest
	marker string
}

func TestAMachineBootsOnAnEmulatedHost(t *testing.T) {
	u := newUser(t)
	u.SetDefaultEventuallyTimeout(20 * time.Minute)
	u.step("clusterctl init", u.install)
	e := &emulatedRack{tenant: u.in("emulated"), marker: "marker-" + rand.Text()}
	u.step("Ironic serves the rack's network", e.build)
	u.step("the agent boots from the network, and inspects the guest", e.inspect)
	u.step("the agent writes a Machine's image", e.deploy)
	u.step("cloud-init runs the Machine's bootstrap data", e.checkConsole)
	u.step("the cluster is deleted, and the agent cleans the disk", e.release)
}

func (e *emulatedRack) build() {
	const tap = "guest0"
	e.run("", "ip", "-n", cloudHost, "tuntap", "add", tap, "mode", "tap")
	e.t.Cleanup(func() { e.run("", "ip", "-n", cloudHost, "link", "delete", tap) })
	e.run("", "ip", "-n", cloudHost, "link", "set", tap, "master", "rack0", "up")
	e.guest = rack.NewGuest(e.t, rack.GuestSpec{
		Name: guestHost, Login: bmcLogin, Tap: tap, Namespace: cloudHost, Console: filepath.Join(os.Getenv("IRONSTACK_LAB"), "console.log"),
	})
	e.declare("Ironic", "ironic", `networking: {%s}, deployRamdisk: {extraKernelParams: "console=ttyS0 quiet mitigations=off"}`, rackNetworking)
	e.awaitReason("ironic/ironic", "Ready")
}

func (e *emulatedRack) inspect() {
	e.setLogin(guestHost, bmcLogin)
	e.declareHost(e.guest.Machine, "redfish://"+e.listen(e.newBMC(e.guest).ListenRedfish, hostIP)+rack.SystemPath, "")
	e.awaitState(guestHost, v1alpha1.HostFree)
	e.Expect(e.host(guestHost)).To(HaveField("Status.Hardware", And(
		HaveField("SystemVendor.Manufacturer", BeEquivalentTo("QEMU")),
		HaveField("Storage", ConsistOf(HaveField("SizeBytes", e.guest.Hardware().Disks[0].Bytes()))))))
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
    - echo `+e.marker+` $(hostname) $(grep -o 'ironstack://[[:alnum:]/._-]*' /run/kubeadm/kubeadm.yaml) mtu $(cat /sys/class/net/e*/mtu) end >/dev/ttyS0
`, "      bareMetal:\n", `      bareMetal:
        networkData: {links: [{name: boot, mtu: 1400}], networks: [{link: boot, automatic: DHCPv4}]}
`).Replace(manifest))
	e.awaitState(guestHost, v1alpha1.HostDeployed)
	e.Expect(e.guest.Partitioned()).To(BeTrue())
}

func (e *emulatedRack) checkConsole() {
	report := regexp.MustCompile(e.marker + " .* end")
	e.Eventually(e.guest.Console).Should(MatchRegexp(report.String()))
	console, err := e.guest.Console()
	e.Expect(err).NotTo(HaveOccurred())
	e.t.Log("the serial console says:", report.FindString(console))

	name, providerID := e.field("machines", ".items[0].metadata.name"), e.field("machines", ".items[0].spec.providerID")
	e.Expect(providerID).To(HavePrefix("ironstack://"))
	e.Expect(strings.Fields(report.FindString(console))).To(HaveExactElements(e.marker, name, providerID, "mtu", "1400", "end"))
}

func (e *emulatedRack) release() {
	e.kubectl("delete", "cluster", cluster, "--timeout=20m")
	e.awaitState(guestHost, v1alpha1.HostFree)
	e.Expect(e.guest.Partitioned()).To(BeFalse())
	e.Expect(e.guest.On()).To(BeFalse())
}
