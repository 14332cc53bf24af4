//go:build e2e

package e2e

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/ironstack/ironstack/pkg/keepalived"
	"github.com/ironstack/ironstack/pkg/keepalived/deploy"
)

// crowded is a segment whose gateway has the very router IDs that Ironstack would pick.
type crowded struct {
	tenant
	gateway gateway
}

const (
	crowdedVIP, crowdedVIP6, pinnedVIP, crowdedIronic = "10.84.0.100", "fd84::100", "10.84.0.101", "10.84.0.200"
	pinnedID                                          = 7
)

// firstChoice is the router ID that an address gets on an empty segment.
func firstChoice(address string) int32 {
	claim := keepalived.Claim{Address: netip.MustParseAddr(address)}
	_ = keepalived.NewSegment().Route(&claim, 0, "")
	return claim.RouterID
}

func testForeignRouters(t *testing.T) {
	u := newUser(t)
	c := crowded{u.in("crowded"), u.plugIn("gateway", cloudHost, "edge1", "10.84.0.250/24").startGateway(3, meek, map[string]int32{
		"10.84.0.251": firstChoice(crowdedVIP), "fd84::251": firstChoice(crowdedVIP6), "10.84.0.252": pinnedID,
		"10.84.0.253": firstChoice(crowdedIronic),
	})}
	// Under another segment's name, it does not learn what the group hears.
	c.declare("Ironic", "ironic", `networking: {interface: edge1, segment: alone, ipAddress: %[1]s/24, agentCIDRs: [%[1]s/32],
		keepalived: {}, apiPort: 36385, imageServerPort: 36180}`, crowdedIronic)
	u.step("a group's addresses avoid a gateway's router IDs", c.avoid)
	u.step("a pinned one is reported, and not used", c.pin)
	u.step("an address leaves its ID to a router that comes later", c.yield)
	u.step("Ironic's address avoids them too", c.avoidWithIronic)
	c.kubectl("delete", "keepalivedgroup/crowded", "--timeout=10m")
}

func (c crowded) avoid() {
	c.expose("web", "crowded", "", fmt.Sprintf(`externalIPs: [%s, "%s"]`, crowdedVIP, crowdedVIP6))
	c.declare("KeepalivedGroup", "crowded",
		`interface: edge1, segment: crowded, advertIntervalMilliseconds: 500, allowedCIDRs: [10.84.0.96/28, "fd84::100/120"],
		pinnedRouterIDs: [{address: %s, routerID: %d}]`, pinnedVIP, pinnedID)
	c.awaitSettledHolder("crowded", crowdedVIP)
	c.awaitSettledHolder("crowded", crowdedVIP6)
	c.gateway.expectUndisturbed()
	c.Expect(c.field("keepalivedgroup/crowded", ".status.heardRouterIDs")).To(MatchRegexp(`\b%d\b`, pinnedID))
}

func (c crowded) pin() {
	c.expose("pinned", "crowded", "", "externalIPs: ["+pinnedVIP+"]")
	c.Eventually(c.field).WithArguments("service/pinned", ".status.conditions[*].reason").Should(Equal("RouterIDInUse"))
	c.Eventually(c.field).WithArguments("keepalivedgroup/crowded", ".status.conditions[*].message").Should(
		ContainSubstring("router ID 7 is in use by the router at 10.84.0.250, which announces 10.84.0.252"))
	c.Expect(c.holders(pinnedVIP)).To(BeEmpty())
	c.patch("keepalivedgroup/crowded", "pinnedRouterIDs: null")
	c.awaitSettledHolder("crowded", pinnedVIP)
	c.gateway.expectUndisturbed()
}

func (c crowded) yield() {
	routerID := func() (id int32) {
		c.Expect(fmt.Sscan(c.field("keepalivedgroup/crowded", `.status.vips[?(@.address=="`+crowdedVIP+`")].routerID`), &id)).To(Equal(1))
		return id
	}
	before := routerID()
	late := c.plugIn("late-gateway", cloudHost, "edge1", "10.84.0.240/24").startGateway(3, owner, map[string]int32{"10.84.0.241": before})
	c.Eventually(routerID).ShouldNot(Equal(before))
	c.awaitSettledHolder("crowded", crowdedVIP)
	late.expectUndisturbed()
	c.gateway.expectUndisturbed()
}

func (c crowded) avoidWithIronic() {
	c.awaitReason("ironic/ironic", "Ready")
	c.awaitHolder(crowdedIronic)
	c.gateway.expectUndisturbed()
	c.Expect(c.kubectl("get", "events", "--field-selector=reason=RouterIDInUse,involvedObject.kind=Ironic")).
		To(ContainSubstring("which announces 10.84.0.253"))
}

// TestStaticPodLeavesAGatewayItsRouterID runs the pod's command in network namespaces of its own, and needs no lab.
func TestStaticPodLeavesAGatewayItsRouterID(t *testing.T) {
	t.Parallel()
	const endpoint, routerID = "10.85.0.100", 77
	for version, stands := range map[int]bool{3: false, 2: true} {
		t.Run(fmt.Sprint("VRRPv", version), func(t *testing.T) {
			u := newBareUser(t)
			wire := u.addNamespace(fmt.Sprint("wire", version))
			u.run("", "ip", "-n", wire, "link", "add", "lan", "up", "type", "bridge")
			theirs := u.plugIn(fmt.Sprint("router", version), wire, "lan", "10.85.0.250/24").
				startGateway(version, meek, map[string]int32{"10.85.0.251": routerID})

			node := u.plugIn(fmt.Sprint("master", version), wire, "lan", "10.85.0.1/24")
			log := node.startStaticPod(deploy.ControlPlane{
				Endpoint: netip.AddrPortFrom(netip.MustParseAddr(endpoint), 6443), RouterID: routerID,
			})
			u.Eventually(log).Should(Or(ContainSubstring("is in use"), ContainSubstring("Entering MASTER STATE")))
			if stands {
				u.Eventually(node.addresses).Should(ContainSubstring(endpoint), "the two versions ignore each other")
			} else {
				// An election takes about 2 s.
				u.Consistently(node.addresses, 4*time.Second, time.Second).ShouldNot(ContainSubstring(endpoint), theirs.log)
			}
			theirs.expectUndisturbed()
			u.Expect(log()).To(ContainSubstring("router ID 77 is in use by the router at 10.85.0.250, which announces 10.85.0.251"))
		})
	}
}

// startStaticPod runs it beside a stand-in for an API server that is ready.
func (b box) startStaticPod(plane deploy.ControlPlane) (log func() string) {
	listener, err := openIn(b.namespace, func() (net.Listener, error) {
		return new(net.ListenConfig).Listen(b.t.Context(), "tcp4", fmt.Sprint(":", plane.Endpoint.Port()))
	})
	b.Expect(err).NotTo(HaveOccurred())
	server := &httptest.Server{
		Listener: listener, Config: &http.Server{Handler: http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})},
	}
	server.StartTLS()
	b.t.Cleanup(server.Close)

	manifest, err := plane.StaticPod()
	b.Expect(err).NotTo(HaveOccurred())
	var pod corev1.Pod
	b.Expect(yaml.Unmarshal(manifest, &pod)).To(Succeed())
	return b.start(pod.Spec.Containers[0].Command...)
}
