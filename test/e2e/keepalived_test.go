//go:build e2e

package e2e

import (
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/env"
)

// twoGroups are a multicast group and a unicast one on the same nodes and segment, each with a tenant.
type twoGroups struct {
	red, blue, system tenant
}

const redVIP, blueVIP, blueVIP6 = "10.80.0.100", "10.80.0.200", "fd80::200"

func testKeepalivedGroups(t *testing.T) {
	u := newUser(t)
	g := twoGroups{u.in("red", "team: red"), u.in("blue", "team: blue"), tenant{u, env.Namespace}}
	u.step("two groups serve two namespaces", g.create)
	u.step("the other node takes over from a holder that is cut off", g.cutOffHolders)
	u.step("changes move no other address, and a bad one replaces nothing", g.change)
	u.step("a unicast holder keeps its addresses while its only peer comes and goes", g.replacePeer)
	u.step("an image without keepalived replaces one pod, and no more", g.rollBadImage)
	u.step("a Local Service's address follows its pod", g.followPod)
	u.step("addresses spread, and come home", g.spread)
	u.step("a killed keepalived leaves no address behind", g.kill)
	u.step("deletion takes the addresses away", g.delete)
}

// runBackend starts pods that answer GET /hostname. On the host's network that is the node's name.
func (t tenant) runBackend(port int, podSpec string) {
	t.apply(`{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}},
		template: {metadata: {labels: {app: web}}, spec: {%s, containers: [{name: web, image: "%s",
			args: [images, "--listen=:%d", --root=/etc, "--at=0.0.0.0/0,::/0", "--from=0.0.0.0/0,::/0"], ports: [{name: http, containerPort: %[3]d}]}]}}}}`, podSpec, t.image("keepalived"), port)
}

// expose makes a Service for the backend, which names a group.
func (t tenant) expose(name, group, annotations, spec string) {
	t.apply(`{apiVersion: v1, kind: Service, metadata: {name: %s, annotations: {%s: %s, %s}},
		spec: {selector: {app: web}, ports: [{port: 80, targetPort: http}], %s}}`,
		name, v1alpha1.KeepalivedGroupAnnotation, group, annotations, spec)
}

func (t tenant) awaitAnswer(url string, expected OmegaMatcher) {
	t.t.Helper()
	b := newBrowser()
	b.timeout /= 10
	t.Eventually(b.get).WithArguments(url + "/hostname").Should(expected)
}

func (t tenant) reportedHolder(group, address string) string {
	return t.field("keepalivedgroup/"+group, `.status.vips[?(@.address=="`+address+`")].node`)
}

func (t tenant) awaitReportedHolder(group, address, node string) {
	t.t.Helper()
	t.Eventually(t.reportedHolder).WithArguments(group, address).Should(Equal(node))
}

// awaitSettledHolder returns the one node that has an address, once the group's status names it too.
func (t tenant) awaitSettledHolder(group, address string) (node string) {
	t.t.Helper()
	t.Eventually(func(g Gomega) {
		node = t.reportedHolder(group, address)
		g.Expect(t.holders(address)).To(ConsistOf(node))
	}).Should(Succeed())
	return node
}

func (g twoGroups) member(group, node string) (found corev1.Pod) {
	g.system.Eventually(g.system.pods).WithArguments(client.MatchingLabels{v1alpha1.KeepalivedGroupLabel: group}).Should(
		ContainElement(HaveField("Spec.NodeName", node), &found))
	return found
}

func (g twoGroups) create() {
	changes := g.system.watchAddresses()
	g.red.runBackend(8080, "hostNetwork: false")
	g.blue.runBackend(8081, "hostNetwork: true")
	// With three missed adverts in a second and a half, a machine that the other stories keep busy moves nothing by itself.
	g.system.declare("KeepalivedGroup", "red",
		`interface: edge0, advertIntervalMilliseconds: 500, namespaceSelector: {matchLabels: {team: red}},
		allowedCIDRs: [10.80.0.0/25], addressPool: [{start: %s, end: 10.80.0.120}]`, redVIP)
	g.system.declare("KeepalivedGroup", "blue",
		`interfaceFromIP: 10.80.0.1, unicastEnabled: true, namespaceSelector: {matchLabels: {team: blue}},
		allowedCIDRs: [10.80.0.192/26, "fd80::200/120"]`)
	g.red.expose("web", "red", "", "type: LoadBalancer")
	g.blue.expose("web", "blue", "", "externalIPs: ["+blueVIP+"], externalTrafficPolicy: Local")
	g.blue.expose("six", "blue", "", `externalIPs: ["`+blueVIP6+`"]`)
	g.red.expose("greedy", "red", "", "externalIPs: [10.80.0.2]")
	for _, group := range []string{"red", "blue"} {
		g.system.awaitReason("keepalivedgroup/"+group, "Ready")
	}

	g.red.Expect(g.red.field("service/web", ".status.loadBalancer.ingress[*].ip")).To(Equal(redVIP))
	g.red.awaitAnswer("http://"+redVIP, HavePrefix("web-"))
	g.blue.awaitAnswer("http://"+blueVIP, HavePrefix("node"))
	// The lab's Services have no IPv6, so the pod itself answers there.
	g.blue.awaitAnswer("http://["+blueVIP6+"]:8081", HavePrefix("node"))
	g.system.awaitSettledHolder("red", redVIP)
	g.red.Eventually(g.red.field).WithArguments("service/greedy", ".status.conditions[*].message").
		Should(ContainSubstring("address of one of the group's nodes"))
	g.red.Expect(changes()).To(And(ContainSubstring(redVIP+"/32"), Not(ContainSubstring("10.80.0.2/32"))), "not even for a moment")
	g.red.kubectl("delete", "service/greedy")

	status := g.system.kubectl("exec", g.member("red", "node1").Name, "-c", "keepalived", "--", "cat", "/proc/1/status")
	g.red.Expect(status).To(ContainSubstring("CapEff:\t0000000000003000"), "NET_ADMIN and NET_RAW alone")
}

func (g twoGroups) cutOffHolders() {
	all := []struct{ group, address, url, answer string }{
		{"red", redVIP, "http://" + redVIP, "web-"}, {"blue", blueVIP, "http://" + blueVIP, ""},
		{"blue", blueVIP6, "http://[" + blueVIP6 + "]:8081", ""},
	}
	for _, each := range all {
		holder := g.system.awaitSettledHolder(each.group, each.address)
		if each.answer == "" {
			each.answer = otherNode(holder)
		}
		mend := g.system.cutOff("edge0", holder)
		g.system.awaitAnswer(each.url, HavePrefix(each.answer))
		g.system.awaitReportedHolder(each.group, each.address, otherNode(holder))
		// A cut splits every address of the segment, each at its group's pace. None may still be on its way after this round.
		for _, split := range all {
			g.system.Eventually(g.system.holders).WithArguments(split.address).Should(ConsistOf(nodes))
		}
		mend()
		for _, split := range all {
			g.system.awaitSettledHolder(split.group, split.address)
		}
	}
}

func (g twoGroups) change() {
	const second = "10.80.0.101"
	changes, members := g.system.watchAddresses(), g.system.field("keepalivedgroup/red", ".status.readyNodes")
	g.red.expose("second", "red", "", "type: LoadBalancer")
	g.red.awaitAnswer("http://"+second, HavePrefix("web-"))
	g.system.kubectl("patch", "keepalivedgroup/red", "--subresource=status", "--type=merge", "-p", `{"status": null}`)

	g.system.patch("keepalivedgroup/red", "interface: absent0")
	g.red.Expect(g.system.awaitReason("keepalivedgroup/red", "ConfigRefused")).To(ContainSubstring("absent0"))
	g.red.awaitAnswer("http://"+redVIP, HavePrefix("web-"))
	g.system.awaitSettledHolder("red", redVIP)
	g.system.patch("keepalivedgroup/red", "interface: edge0, pinnedRouterIDs: [{address: %s, routerID: 7}]", second)
	g.system.awaitReason("keepalivedgroup/red", "Ready")

	g.red.kubectl("delete", "service/second")
	g.red.Eventually(g.red.holders).WithArguments(second).Should(BeEmpty())
	g.red.Expect(changes()).To(And(ContainSubstring(second+"/"), Not(ContainSubstring(redVIP+"/"))))
	g.red.Expect(g.system.field("keepalivedgroup/red", ".status.readyNodes")).To(Equal(members))
}

func (g twoGroups) replacePeer() {
	g.system.patch("keepalivedgroup/blue", "advertIntervalMilliseconds: 500")
	g.system.awaitReason("keepalivedgroup/blue", "Ready")
	replace := func() {
		g.system.kubectl("delete", "pod", g.member("blue", "node2").Name)
		g.system.awaitReportedHolder("blue", blueVIP6, "node1")
		g.system.awaitReportedHolder("blue", blueVIP, "node1")
		g.member("blue", "node2")
	}
	replace()
	changes := g.system.watchAddresses()
	replace()
	g.blue.expose("witness", "blue", "", "externalIPs: [10.80.0.201]")
	g.blue.awaitHolder("10.80.0.201")
	g.blue.Expect(changes()).
		To(And(ContainSubstring("10.80.0.201/"), Not(ContainSubstring(blueVIP+"/")), Not(ContainSubstring(blueVIP6+"/"))))
}

func (g twoGroups) rollBadImage() {
	g.system.patch("keepalivedgroup/blue", `image: "%s"`, g.system.image("ironic"))
	g.blue.Expect(g.system.awaitReason("keepalivedgroup/blue", "ConfigRefused")).To(ContainSubstring("executable file not found"))
	// A pod that counted as ready would let the rollout go on within this time.
	g.blue.Consistently(g.system.field).WithTimeout(8*time.Second).WithPolling(time.Second).
		WithArguments("daemonset/keepalived-blue", ".status['updatedNumberScheduled', 'numberReady']").Should(Equal("1 1"))
	g.blue.awaitAnswer("http://"+blueVIP, HavePrefix("node"))
	g.system.patch("keepalivedgroup/blue", "image: null")
	g.system.awaitReason("keepalivedgroup/blue", "Ready")
}

func (g twoGroups) followPod() {
	for _, node := range nodes {
		g.blue.runBackend(8081, "hostNetwork: true, nodeSelector: {kubernetes.io/hostname: "+node+"}")
		g.blue.Eventually(g.blue.holders).WithArguments(blueVIP).Should(ConsistOf(node))
		g.blue.awaitAnswer("http://"+blueVIP, Equal(node))
	}
}

func (g twoGroups) spread() {
	addresses := []string{"10.80.0.50", "10.80.0.51"}
	holders := func() []string { return append(g.red.holders(addresses[0]), g.red.holders(addresses[1])...) }
	g.red.expose("spread", "red", v1alpha1.SpreadVIPsAnnotation+`: "true"`, "externalIPs: ["+strings.Join(addresses, ",")+"]")
	g.red.Eventually(holders).Should(ConsistOf(nodes))

	g.system.patch("keepalivedgroup/red", "nodeSelector: {kubernetes.io/hostname: node1}")
	g.red.Eventually(holders).Should(ConsistOf("node1", "node1"))
	g.system.patch("keepalivedgroup/red", "nodeSelector: null")
	g.system.awaitReason("keepalivedgroup/red", "Ready")
	g.red.Eventually(holders).Should(ConsistOf(nodes))
}

func (g twoGroups) kill() {
	holder := g.system.awaitHolder(redVIP)
	g.system.signal(g.member("red", holder), "keepalived", "SIGKILL")
	g.system.Eventually(g.system.field).WithArguments("pod/"+g.member("red", holder).Name,
		".status.containerStatuses[0].restartCount").Should(Equal("1"))
	g.system.awaitSettledHolder("red", redVIP)
	g.red.awaitAnswer("http://"+redVIP, HavePrefix("web-"))
}

func (g twoGroups) delete() {
	g.system.kubectl("delete", "keepalivedgroups", "red", "blue", "--timeout=10m")
	for _, address := range []string{redVIP, blueVIP, blueVIP6} {
		g.system.Expect(g.system.holders(address)).To(BeEmpty())
	}
	g.red.Expect(g.red.field("service/web", ".status.loadBalancer.ingress")).To(BeEmpty())
	g.red.Eventually(g.red.field).WithArguments("service/web", ".status.conditions[*].reason").Should(Equal("GroupNotFound"))
	g.system.Eventually(g.system.kubectl).WithArguments("get", "daemonsets,configmaps,serviceaccounts,roles,rolebindings",
		"-l", v1alpha1.KeepalivedGroupLabel+" in (red, blue)", "-o", "name").Should(BeEmpty())
}
