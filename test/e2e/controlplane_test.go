//go:build e2e

package e2e

import (
	"net/netip"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/pkg/keepalived/deploy"
	"github.com/ironstack/ironstack/test/framework/env"
)

var controlPlaneEndpoint = netip.MustParseAddrPort("10.77.0.100:6443")

// controlPlane is two machines with the rendered static pod. By its address, the second has the higher priority.
type controlPlane struct {
	*user
	first, second kubeadmMachine
}

// newBareUser returns one who needs neither the management cluster nor a project.
func newBareUser(t *testing.T) *user {
	u := &user{WithT: NewWithT(t), t: t, environment: []string{"KUBECACHEDIR=" + t.TempDir()}}
	var err error
	u.root, err = env.Root()
	u.Expect(err).NotTo(HaveOccurred())
	u.SetDefaultEventuallyTimeout(10 * time.Minute)
	u.SetDefaultEventuallyPollingInterval(500 * time.Millisecond)
	return u
}

func TestKubeadmBuildsAControlPlaneBehindTheStaticPod(t *testing.T) {
	t.Parallel()
	c := &controlPlane{user: newBareUser(t)}
	c.step("two machines boot with the same static pod", c.boot)
	c.step("the first holds the address before it has an API server, and kubeadm init ends", c.initFirst)
	c.step("the second joins through the address, and never takes it", c.joinSecond)
	c.step("the address leaves a node whose API server stops", c.stopAPIServer)
	c.step("the address leaves a node whose API server hangs", c.hangAPIServer)
	c.step("a ready node takes it from one that took itself for the first", c.oustFalseFirst)
}

func (c *controlPlane) boot() {
	c.first, c.second = c.bootBlank("node3"), c.bootBlank("node4")
	manifest, err := deploy.ControlPlane{Endpoint: controlPlaneEndpoint, RouterID: 77, Image: c.first.image}.StaticPod()
	c.Expect(err).NotTo(HaveOccurred())
	c.first.write(manifests+deploy.StaticPodKey, string(manifest))
	c.second.write(manifests+deploy.StaticPodKey, string(manifest))
}

func (c *controlPlane) holders() []string {
	return c.holdersAmong(controlPlaneEndpoint.Addr().String(), c.first.name, c.second.name)
}

// ask goes through the endpoint, from a third host.
func (c *controlPlane) ask(args ...string) (string, error) {
	return c.try("", "kubectl",
		append([]string{"--kubeconfig", c.first.file("/etc/kubernetes/admin.conf"), "--request-timeout=2s"}, args...)...)
}

func (c *controlPlane) awaitServiceBy(holder kubeadmMachine) {
	c.t.Helper()
	c.Eventually(c.holders).Should(ConsistOf(holder.name))
	c.Eventually(c.ask).WithArguments("get", "--raw=/readyz").Should(Equal("ok"))
}

func (c *controlPlane) initFirst() {
	release := c.first.delay("kube-apiserver")
	await := c.first.kubeadm("init", initConfiguration, "--upload-certs")
	c.Eventually(c.holders).Should(ConsistOf(c.first.name))
	changes := c.watchAddressesOf(c.first.name)
	release()
	await()
	c.awaitServiceBy(c.first)
	c.Expect(changes()).NotTo(ContainSubstring(controlPlaneEndpoint.Addr().String()))
}

func (c *controlPlane) joinSecond() {
	changes, release := c.watchAddressesOf(c.first.name, c.second.name), c.second.delay("kube-apiserver")
	// Deaf to the holder's adverts, a node that stood for the address would take it.
	c.onNode(c.second.name, "iptables", "--append", "INPUT", "--protocol", "112", "--jump", "DROP")
	await := c.second.kubeadm("join", joinConfiguration)
	c.Eventually(c.second.keepalivedLog).Should(ContainSubstring("entering FAULT state"))
	c.Consistently(c.holders, 3*time.Second, time.Second).Should(ConsistOf(c.first.name))
	c.onNode(c.second.name, "iptables", "--delete", "INPUT", "--protocol", "112", "--jump", "DROP")
	release()
	await()

	c.Eventually(c.second.keepalivedLog).Should(ContainSubstring("Entering BACKUP STATE"))
	c.Consistently(c.holders, 3*time.Second, time.Second).Should(ConsistOf(c.first.name))
	c.Expect(changes()).NotTo(ContainSubstring(controlPlaneEndpoint.Addr().String()))
	c.Eventually(c.ask).WithPolling(2*time.Second).WithArguments("-n", "kube-system", "get", "pods", "-l", "component=keepalived", "-o",
		"jsonpath={.items[*].spec.nodeName} {.items[*].status.containerStatuses[*]['ready', 'restartCount']}").
		Should(Equal("node3 node4 true true 0 0"))
}

func (c *controlPlane) stopAPIServer() {
	c.onNode(c.first.name, "rm", manifests+"kube-apiserver.yaml")
	c.awaitServiceBy(c.second)
}

func (c *controlPlane) hangAPIServer() {
	c.second.signal("kube-apiserver", "SIGSTOP")
	c.Eventually(c.holders).Should(BeEmpty())
}

func (c *controlPlane) oustFalseFirst() {
	c.first.signal("keepalived", "SIGKILL")
	c.Eventually(c.holders).Should(ConsistOf(c.first.name))
	c.second.signal("kube-apiserver", "SIGCONT")
	c.awaitServiceBy(c.second)
}
