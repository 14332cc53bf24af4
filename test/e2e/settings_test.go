//go:build e2e

package e2e

import (
	"archive/tar"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/ironic/deploy"
	"github.com/ironstack/ironstack/pkg/keepalived"
)

const randomSpecs = 200

// testProgramsAcceptRenderedSettings gives what is rendered from random specs to the programs' own checks, in the release's images.
// Each check also gets one broken file, which it must name.
func testProgramsAcceptRenderedSettings(t *testing.T) {
	c := newUser(t).in("settings")
	c.apply(`{apiVersion: v1, kind: Pod, metadata: {name: check}, spec: {terminationGracePeriodSeconds: 0, containers: [
		{name: keepalived, image: "%s", command: [sleep, infinity], securityContext: {runAsUser: 0}},
		{name: ironic, image: "%s", command: [sleep, infinity]}]}}`, c.image("keepalived"), c.image("ironic"))
	c.kubectl("wait", "pod/check", "--for=condition=Ready", "--timeout=10m")

	routers := map[string][]byte{"gates/broken.conf": []byte("vrrp_instance a {\n interface eth0\n virtual_router_id 300\n}\n")}
	dhcp := map[string][]byte{"broken.conf": []byte("dhcp-range=10.0.0.5,nonsense,,,x\n")}
	ini := map[string][]byte{"broken.conf": []byte("[pxe]\nkernel_append_params = $$x\n"), "broken.conf.expected": []byte("$$x")}
	for seed := range uint64(randomSpecs) {
		random, name := rand.New(rand.NewPCG(seed, 0)), fmt.Sprintf("seed-%d.conf", seed)
		config := randomRouters(random)
		for _, router := range config.Routers {
			routers["gates/"+router.GateName()] = []byte(keepalived.GateOpen)
		}
		var err error
		routers["gates/"+name], err = config.Render()
		c.Expect(err).NotTo(HaveOccurred(), name)

		ironic := randomIronic(random)
		c.Expect(ironic.RenewKeys(nil, time.Now())).Error().NotTo(HaveOccurred(), name)
		rendered, err := ironic.Render("")
		c.Expect(err).NotTo(HaveOccurred(), name)
		dhcp[name], ini[name] = rendered.Configs[0].Data["dnsmasq.conf"], rendered.Configs[0].Data["ironic.conf"]
		ini[name+".expected"] = []byte(strings.TrimSpace("nofb nomodeset ipa-insecure=1 " + ironic.Spec.DeployRamdisk.ExtraKernelParams))
	}

	c.Expect(c.check("keepalived", routers,
		`for f in gates/*.conf; do keepalived --config-test -f "$PWD/$f" 2>/dev/null || echo $f; done`)).To(Equal("gates/broken.conf"))
	c.Expect(c.check("ironic", dhcp, `for f in *.conf; do dnsmasq --test -C $f 2>/dev/null || echo $f; done`)).To(Equal("broken.conf"))
	c.Expect(c.check("ironic", ini, `python3 -c '
import glob, pathlib
from oslo_config import cfg
for name in glob.glob("*.conf"):
    conf = cfg.ConfigOpts()
    conf.register_opt(cfg.StrOpt("kernel_append_params"), "pxe")
    conf(["--config-file", name])
    if conf.pxe.kernel_append_params != pathlib.Path(name + ".expected").read_text():
        print(name)'`)).To(Equal("broken.conf"))
}

// check runs a script among the given files, and returns what it prints.
func (t tenant) check(container string, files map[string][]byte, script string) string {
	var archive strings.Builder
	w := tar.NewWriter(&archive)
	for name, content := range files {
		t.Expect(content).NotTo(BeEmpty(), name)
		t.Expect(w.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(content))})).To(Succeed())
		t.Expect(w.Write(content)).Error().NotTo(HaveOccurred())
	}
	t.Expect(w.Close()).To(Succeed())
	return t.run(archive.String(), "kubectl", "-n", t.namespace, "exec", "-i", "check", "-c", container, "--",
		"sh", "-ec", "rm -rf /tmp/files; mkdir /tmp/files; cd /tmp/files; tar -xm; "+script)
}

func randomAddress(random *rand.Rand, ipv4 bool, last int) netip.Addr {
	if ipv4 {
		return netip.AddrFrom4([4]byte{10, byte(random.IntN(256)), byte(random.IntN(256)), byte(last)})
	}
	return netip.MustParseAddr(fmt.Sprintf("fd00:%x::%x", random.IntN(1<<16), last))
}

// randomRouters returns one member's share of a random plan.
func randomRouters(random *rand.Rand) keepalived.Config {
	plan := keepalived.Plan{Unicast: random.IntN(2) == 0}
	for at := range 1 + random.IntN(1+random.IntN(keepalived.MaxPriority)) {
		plan.Members = append(plan.Members, keepalived.Member{
			Pod: fmt.Sprint("pod", at), Node: fmt.Sprint("node", at), Sources: keepalived.Sources{
				IPv4: randomAddress(random, true, at+1), IPv6: netip.MustParseAddr(fmt.Sprintf("fe80::%x", at+1)),
			},
		})
	}
	for at, id := range random.Perm(keepalived.MaxRouterID)[:1+random.IntN(12)] {
		plan.VIPs = append(plan.VIPs, keepalived.VIP{
			Address: randomAddress(random, random.IntN(2) == 0, at+1), RouterID: int32(id + 1), Service: "a/b\n}",
			Home: fmt.Sprint("node", random.IntN(3)),
		})
	}
	config := keepalived.Config{
		Interface: "eth0", Dir: "/tmp/files/gates", AdvertInterval: time.Duration(random.IntN(1001)) * 10 * time.Millisecond,
	}
	config.Routers, _ = plan.RoutersFor(fmt.Sprint("pod", random.IntN(min(3, len(plan.Members)))))
	return config
}

func randomIronic(random *rand.Rand) *deploy.Ironic {
	var ranges []v1alpha1.DHCPRange
	var own string
	for at := range 1 + random.IntN(5) {
		bits, first := 16+random.IntN(9), 3+random.IntN(100)
		host := func(last int) v1alpha1.IPv4Address { return v1alpha1.IPv4Address(fmt.Sprintf("10.%d.0.%d", at, last)) }
		each := v1alpha1.DHCPRange{
			NetworkCIDR: v1alpha1.CIDR(fmt.Sprintf("%s/%d", host(0), bits)), RangeBegin: host(first),
			RangeEnd: host(first + random.IntN(150)),
		}
		if at == 0 {
			own = fmt.Sprintf("%s/%d", host(2), bits)
		}
		if at > 0 || random.IntN(2) == 0 {
			each.GatewayAddress = host(1)
		}
		if random.IntN(2) == 0 {
			each.DNSAddress = v1alpha1.IPv4Address(randomAddress(random, true, 53).String())
		}
		ranges = append(ranges, each)
	}
	const awkward = `\\$$${}""''#;=:% []ab`
	params := make([]byte, random.IntN(12))
	for at := range params {
		params[at] = awkward[random.IntN(len(awkward))]
	}
	ironic := &v1alpha1.Ironic{Spec: v1alpha1.IronicSpec{
		DeployRamdisk: v1alpha1.DeployRamdisk{ExtraKernelParams: string(params)},
		Networking: v1alpha1.IronicNetworking{
			Interface: []v1alpha1.InterfaceName{"eth0", "bond0.100", "br-ex_1"}[random.IntN(3)], IPAddress: v1alpha1.CIDR(own),
			ImageServerPort: v1alpha1.ListenPort(1024 + random.IntN(60000)),
			DHCP:            &v1alpha1.IronicDHCP{DHCPRange: ranges[0], ExtraRanges: ranges[1:]},
		},
	}}
	ironic.Name, ironic.Namespace = "ironic", "default"
	return &deploy.Ironic{Ironic: ironic}
}
