//go:build e2e

package e2e

import (
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	certutil "k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// fakeHardware lets nodes be enrolled that have no BMC.
const fakeHardware = `"[DEFAULT]\nenabled_hardware_types = fake-hardware,redfish\nenabled_power_interfaces = fake,redfish\n` +
	`enabled_management_interfaces = fake,redfish\nenabled_boot_interfaces = fake,ipxe\nenabled_deploy_interfaces = fake,direct\n"`

// onePod is an Ironic on a segment where the nodes have no address.
type onePod struct {
	tenant
	// plain has an Ironic with an empty spec.
	plain     tenant
	downloads atomic.Int32
}

const (
	onePodVIP    = "10.81.0.200"
	onePodAPI    = "https://" + onePodVIP + ":6385"
	onePodImages = "http://" + onePodVIP + ":6180"
	onePodHost   = "10.81.0.150"
)

func testIronicInOnePod(t *testing.T) {
	u := newUser(t)
	o := &onePod{tenant: u.in("metal"), plain: u.in("plain", "pod-security.kubernetes.io/enforce: restricted")}
	u.addHostAddress("prov0", onePodHost)
	o.plain.declare("Ironic", "ironic", "")
	o.declare("Ironic", "ironic", `networking: {interface: prov0, ipAddress: %s/24, keepalived: {},
		dhcp: {rangeBegin: 10.81.0.100, rangeEnd: 10.81.0.150}}`, onePodVIP)

	u.step("an empty spec is Ready, without any privilege", func() { o.plain.awaitReason("ironic/ironic", "Ready") })
	u.step("it answers through the VIP over TLS, and only to a login", o.checkAPI)
	u.step("what has no login is served only where hosts are", o.checkWhoIsServed)
	u.step("each firmware gets a lease and its boot file", o.checkNetworkBoot)
	u.step("the VIP leaves an Ironic that hangs", o.hang)
	u.step("a change rolls the pod, and the VIP moves with it", o.change)
	u.step("a listed BMC and an agent are served at externalIP", o.checkExternalIP)
	u.step("an own login, certificate and address manager take over", o.bringOwn)
}

func (t tenant) ironicPods(component string) []corev1.Pod {
	return t.pods(client.MatchingLabels{v1alpha1.IronicLabel: "ironic", v1alpha1.ComponentLabel: component})
}

// ironicBrowser trusts only what the Ironic has published.
func (t tenant) ironicBrowser() browser {
	b, trusted := newBrowser(), x509.NewCertPool()
	t.Expect(trusted.AppendCertsFromPEM(t.secret("ironic-clouds")["cacert"])).To(BeTrue())
	b.transport.TLSClientConfig = &tls.Config{RootCAs: trusted}
	b.headers.Set("X-OpenStack-Ironic-API-Version", "1.83")
	b.headers.Set("Content-Type", "application/json")
	return b
}

// baremetal runs the real client with an entry of the published clouds.yaml.
func (t tenant) baremetal(cloud string, args ...string) string {
	t.t.Helper()
	t.Expect(os.MkdirAll(cloudFile(t.namespace), 0o700)).To(Succeed())
	for name, content := range t.secret("ironic-clouds") {
		t.Expect(os.WriteFile(filepath.Join(cloudFile(t.namespace), name), content, 0o600)).To(Succeed())
	}
	dir := "/state/" + t.namespace
	return t.lab(append([]string{
		"cloud", "env", "OS_CLIENT_CONFIG_FILE=" + dir + "/clouds.yaml", "OS_CLOUD=" + cloud, "OS_CACERT=" + dir + "/cacert",
		"openstack", "baremetal",
	}, args...)...)
}

func (o *onePod) checkAPI() {
	o.awaitReason("ironic/ironic", "Ready")
	pod := o.ironicPods("api")[0]
	o.Expect(o.awaitHolder(onePodVIP)).To(Equal(pod.Spec.NodeName))
	o.Expect(o.baremetal("ironic-provisioning", "driver", "list", "-f", "value")).
		To(And(ContainSubstring("redfish"), ContainSubstring("ipmi")))

	stranger := o.ironicBrowser()
	o.Expect(stranger.get(onePodAPI + "/v1/nodes")).Error().To(MatchError(HavePrefix("401")))
	stranger.username, stranger.password = "ironic", "guess"
	o.Expect(stranger.get(onePodAPI + "/v1/nodes")).Error().To(MatchError(HavePrefix("401")))
	o.Expect(newBrowser().get("http://"+nodeAddress(pod.Spec.NodeName)+":6180/boot.ipxe")).Error().To(
		MatchError(ContainSubstring("refused")), "the image server is on the provisioning network alone")
	o.Expect(o.kubectl("exec", pod.Name, "-c", "ironic", "--", "mdir", "-b", "-i", "/var/lib/ironic/loader/esp.img", "::EFI/BOOT")).
		To(ContainSubstring("grub"))
	o.Expect(o.kubectl("exec", pod.Name, "-c", "ironic", "--", "head", "-c", "1024", "/var/lib/ramdisk/kernel")).
		To(ContainSubstring("HdrS"), "a Linux kernel")
}

func (o *onePod) checkNetworkBoot() {
	images, host := onePodImages, newBrowser().from(onePodHost)
	bios := o.awaitLease("prov0", asBIOS)
	o.Expect(bios).To(And(HaveField("Address", MatchRegexp(`^10\.81\.0\.1[0-5]\d$`)), HaveField("Router", ""),
		HaveField("NextServer", onePodVIP), HaveField("BootFile", "undionly.kpxe")))
	o.Expect(o.fetchByTFTP(bios.NextServer, bios.BootFile)).To(ContainSubstring("PXE"))
	uefi := o.awaitLease("prov0", asUEFI)
	o.Expect(o.fetchByTFTP(uefi.NextServer, uefi.BootFile)).To(HavePrefix("MZ"))
	o.Expect(o.awaitLease("prov0", asHTTPBoot).BootFile).To(Equal(images + "/ipxe/snponly.efi"))
	o.Expect(host.get(images + "/ipxe/snponly.efi")).To(HavePrefix("MZ"))
	o.Expect(o.awaitLease("prov0", asIPXE).BootFile).To(Equal(images + "/boot.ipxe"))
	o.Expect(host.get(images + "/boot.ipxe")).To(HavePrefix("#!ipxe"))
}

func (o *onePod) hang() {
	pod := o.ironicPods("api")[0]
	o.signal(pod, "ironic", "SIGSTOP")
	o.Eventually(o.holders).WithArguments(onePodVIP).Should(BeEmpty())
	o.Eventually(o.field).WithArguments("ironic/ironic", `.status.conditions[?(@.type=="Available")].status`).Should(Equal("False"))
	o.signal(pod, "ironic", "SIGCONT")
	o.awaitHolder(onePodVIP)
	o.awaitReason("ironic/ironic", "Ready")
}

// serveRamdisk serves files that hold their own names, and fails its first request.
func (o *onePod) serveRamdisk() (download func(name string) string) {
	server := o.serve(hostIP, func(w http.ResponseWriter, request *http.Request) {
		if o.downloads.Add(1) == 1 {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		_, _ = fmt.Fprint(w, request.URL.Path[1:])
	})
	return func(name string) string {
		return fmt.Sprintf(`{url: "%s/%s", checksum: "%x"}`, server, name, sha256.Sum256([]byte(name)))
	}
}

func (o *onePod) change() {
	before, download := o.ironicPods("api")[0], o.serveRamdisk()
	node := otherNode(before.Spec.NodeName)
	// An earlier run on this lab has left its database and its ramdisk.
	o.onNode(node, "rm", "-rf", "/var/lib/sqlite", "/var/lib/ramdisks")
	o.onNode(node, "install", "-d", "-m", "777", "/var/lib/sqlite")
	o.patch("ironic/ironic",
		`customServiceConfig: %s, nodeSelector: {kubernetes.io/hostname: %s}, networking: {externalIP: %s, bmcCIDRs: [%s/32]},
		deployRamdisk: {kernel: %s, initramfs: %s, cacheHostPath: /var/lib/ramdisks},
		overrides: {containers: [{name: ironic, env: [{name: GREETING, value: hello}]}], labels: {team: metal},
			volumes: [{name: sqlite, hostPath: {path: /var/lib/sqlite}}]}`, fakeHardware, node, nodeAddress(node), outsider,
		download("$(HOME)-kernel"), download("initramfs"))
	o.awaitReason("ironic/ironic", "Ready")

	after := o.ironicPods("api")
	o.Expect(after).To(ConsistOf(And(HaveField("Spec.NodeName", node), HaveField("Labels", HaveKeyWithValue("team", "metal")))))
	o.Expect(o.kubectl("exec", after[0].Name, "-c", "ironic", "--", "sh", "-c", "echo $GREETING; cat /var/lib/ramdisk/kernel")).
		To(Equal("hello\n$(HOME)-kernel"))
	o.Expect(o.field("ironic/ironic", ".status.drivers")).To(ContainSubstring("fake-hardware"))
	o.Expect(o.awaitHolder(onePodVIP)).To(Equal(node))
	o.baremetal("ironic-provisioning", "node", "create", "--driver", "fake-hardware", "--name", "kept")
}

func (o *onePod) bringOwn() {
	const password = `canary: "$ü' #`
	certificate, key, err := certutil.GenerateSelfSignedCertKey("ironic.example", []net.IP{net.ParseIP(onePodVIP)}, nil)
	o.Expect(err).NotTo(HaveOccurred())
	o.setSecret("own-tls", map[string]string{"tls.crt": string(certificate), "tls.key": string(key), "ca.crt": string(certificate)})
	o.setSecret("own-login", map[string]string{"username": "operator\n", "password": password + "\n"})
	downloads := o.downloads.Load()
	o.kubectl("patch", "ironic/ironic", "--type=json", "-p",
		fmt.Sprintf(`[{op: add, path: /spec/overrides/containers/-, value: {name: address, image: "%s",
		command: [sh, -c, "trap 'ip address del %[2]s; exit' TERM; ip address replace %[2]s; sleep infinity & wait"],
		securityContext: {runAsUser: 0, capabilities: {add: [NET_ADMIN]}}}},
		{op: remove, path: /spec/networking/keepalived}, {op: add, path: /spec/tls, value: {certificateName: own-tls}},
		{op: add, path: /spec/apiCredentialsName, value: own-login}]`, o.image("keepalived"), onePodVIP+"/24 dev prov0"))
	o.awaitReason("ironic/ironic", "Ready")

	o.Expect(o.ironicPods("api")[0].Spec.Containers).NotTo(ContainElement(HaveField("Name", "keepalived")))
	o.Expect(o.awaitLease("prov0", asBIOS).Server).To(Equal(onePodVIP))
	operator := o.ironicBrowser()
	operator.username, operator.password = "operator", password
	o.Expect(operator.send(http.MethodPatch, onePodAPI+"/v1/nodes/kept", `[{"op": "add", "path": "/description", "value": "x"}]`)).To(
		ContainSubstring(`"parent_node": null`), "the database outlived the pod, and a PATCH makes no node its own parent")
	o.Expect(o.baremetal("ironic-provisioning", "node", "list", "-f", "value")).To(ContainSubstring("kept"))
	o.Expect(o.downloads.Load()).To(Equal(downloads), "the ramdisk came from the cache")
}
