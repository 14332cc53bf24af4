//go:build !e2e

package suites

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	clusterctlv1 "sigs.k8s.io/cluster-api/cmd/clusterctl/api/v1alpha3"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/env"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/rack"
	"github.com/ironstack/ironstack/test/region"
	"github.com/ironstack/ironstack/test/sim"
)

func (at *watchedSite) podMeta() metav1.ObjectMeta { return at.meta("instanceha-" + at.name) }

func (at *watchedSite) awaitDeployment() *appsv1.Deployment {
	at.t.Helper()
	deployment := &appsv1.Deployment{ObjectMeta: at.podMeta()}
	at.await(deployment, func(Gomega) {})
	return deployment
}

// runPod plays the kubelet: it runs the Deployment's command under its account. The scenario's end checks its log as it does the manager's.
func (at *watchedSite) runPod() *env.Process {
	at.t.Helper()
	pod, dir := at.awaitDeployment().Spec.Template.Spec, logDir(at, "manager")
	account, err := at.management.KubeconfigFor("system:serviceaccount:" + at.namespace + ":" + pod.ServiceAccountName)
	at.Expect(err).NotTo(HaveOccurred())
	kubeconfig := filepath.Join(dir, "kubeconfig")
	at.Expect(os.WriteFile(kubeconfig, account, 0o600)).To(Succeed())
	process, err := env.StartProcess(filepath.Join(dir, "pod.log"), filepath.Join(world.programs, pod.Containers[0].Command[0]),
		slices.Concat(pod.Containers[0].Args, []string{"--kubeconfig", kubeconfig, "--health-addr=0", "--diagnostics-address=0"})...)
	at.Expect(err).NotTo(HaveOccurred())
	at.t.Cleanup(process.Kill)
	at.mu.Lock()
	defer at.mu.Unlock()
	at.log = append(at.log, process.Log)
	return process
}

// expectNobodyAtWork checks for two polls' time that Nova is not asked.
func (at *watchedSite) expectNobodyAtWork() {
	at.t.Helper()
	at.awaitReason(at.ha, v1alpha1.ReasonPodsNotReady)
	// A poll may have been on its way.
	calls := func() int { return len(at.adminTap.Requests(faultproxy.All)) }
	at.Consistently(calls, "2500ms", "500ms").Should(BeNumerically("<=", calls()+1))
}

func TestDedicatedPod(t *testing.T) {
	// Behind the requests of all other scenarios, the renewal of a lease can come too late.
	tellIn(t, prepareAlone(t), map[string]testCase{
		"takes over an evacuation, and hands it back":   {name: "relay", run: changeHands},
		"lets a dump postpone the fence, within limits": {name: "kdump", run: writeDumps},
		"sends nothing once its lease is taken":         {name: "stale", run: loseLeaseInMidFence},
		"is missed when it dies":                        {name: "lost", run: losePod},
		"stands back for an older one in the manager":   {name: "twin", run: standBack},
		"stands still when restored elsewhere":          {name: "copy", run: standBy},
	})
}

func changeHands(at *watchedSite) {
	instance := at.host.AddInstance(sim.InstanceSpec{Name: "db", OnVolume: true})
	release := at.region.HoldEvacuations()
	at.protect()
	at.host.Crash()
	at.Eventually(at.region.EvacuateCalls).Should(HaveLen(1))

	at.edit(at.ha, func() { at.ha.Spec.Dedicated = &v1alpha1.DedicatedPod{} })
	at.expectNobodyAtWork()
	fences := at.region.BMC(at.host.Name).Requests(rack.Off)
	pod := at.runPod()
	at.Eventually(at.region.BMC(at.host.Name).Requests).WithArguments(rack.Off).ShouldNot(Equal(fences), "the pod checks the fence again")

	// The manager waits for the pod to let go of the Lease.
	deployment := at.awaitDeployment()
	at.edit(at.ha, func() { at.ha.Spec.Dedicated = nil })
	at.awaitGone(deployment)
	at.expectNobodyAtWork()
	pod.Stop()
	at.awaitGone(&coordinationv1.Lease{ObjectMeta: at.podMeta()}, &rbacv1.Role{ObjectMeta: at.podMeta()},
		&corev1.ServiceAccount{ObjectMeta: at.podMeta()})
	release()
	at.awaitEvacuation(at.host.Name, v1alpha1.EvacuationCompleted)
	at.Expect(at.region.EvacuateCalls(instance)).To(HaveLen(1))
}

// sendKdump sends from the host's address, as its crash kernel would, until the context ends.
func (at *watchedSite) sendKdump(ctx context.Context, port string) {
	dialer := net.Dialer{LocalAddr: &net.UDPAddr{IP: at.host.Address.AsSlice()}}
	connection, err := dialer.DialContext(ctx, "udp", net.JoinHostPort("127.0.0.1", port))
	at.Expect(err).NotTo(HaveOccurred())
	go func() {
		wait.UntilWithContext(ctx, func(context.Context) {
			_, _ = connection.Write([]byte{0x40, 0x2a, 0x30, 0x1b, 1, 0, 0, 0})
		}, 200*time.Millisecond)
		_ = connection.Close()
	}()
}

func (at *watchedSite) freeUDPPort() string {
	port, err := env.FreePort(at.ctx)
	at.Expect(err).NotTo(HaveOccurred())
	return strconv.Itoa(port)
}

func writeDumps(at *watchedSite) {
	const maxWait = 10 * time.Second
	port, silent := at.freeUDPPort(), at.region.Hosts()[1]
	instance := at.host.AddInstance(sim.InstanceSpec{Name: "db", OnVolume: true})
	at.setSecret(at.named("fencing"), map[string]string{"fencing.yaml": "nonsense"})
	at.applyInstanceHA(quickly, "dedicated: {kdump: {port: "+port+", timeout: 3s, maxWait: "+maxWait.String()+"}}")
	pod := at.runPod()

	// Nothing is polled meanwhile, so only a watch of the Secret can tell the pod.
	at.awaitReason(at.ha, v1alpha1.ReasonInvalidSecret)
	at.setFencing(at.region.Fencing(region.IPMI))
	at.awaitReady(at.ha)

	waited := func(host *sim.Host) time.Duration {
		timeline := at.awaitEvacuation(host.Name, v1alpha1.EvacuationCompleted).Status.Record.Timeline
		begun := timeline[slices.IndexFunc(timeline, func(each v1alpha1.PhaseTime) bool {
			return each.Phase == v1alpha1.EvacuationWaitingForDump
		})].Start
		return at.region.BMC(host.Name).Requests(rack.Off)[0].At.Sub(begun.Time)
	}
	silent.Crash()
	at.Expect(waited(silent)).To(And(BeNumerically(">", 2*time.Second), BeNumerically("<", maxWait)))

	at.host.Crash()
	at.sendKdump(at.ctx, port)
	at.awaitEvacuation(at.host.Name, v1alpha1.EvacuationWaitingForDump)
	at.Eventually(at.region.EvacuateCalls).WithArguments(instance).Should(HaveLen(1))
	// A deletion waits for the host, so the pod goes on.
	at.startDeleting(at.ha)
	at.Expect(waited(at.host)).To(BeNumerically(">=", maxWait-time.Millisecond))

	at.awaitGone(&appsv1.Deployment{ObjectMeta: at.podMeta()})
	pod.Stop()
	at.awaitGone(at.ha, &rbacv1.RoleBinding{ObjectMeta: at.podMeta()})
}

func losePod(at *watchedSite) {
	at.applyInstanceHA(quickly, "dedicated: {}", "bareMetalHosts: [{computeHost: compute1, name: absent}]")
	pod := at.runPod()
	at.awaitReady(at.ha)
	at.Expect(at.awaitCondition(v1alpha1.FenceableCondition, v1alpha1.ReasonUnfenceableHosts)).
		To(ContainSubstring("BareMetalHost absent: it does not exist"))
	pod.Kill()
	at.awaitCondition(v1alpha1.ActingCondition, v1alpha1.ReasonPodsNotReady)

	namespace, template := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: at.namespace}}, at.awaitDeployment().Spec.Template
	at.edit(namespace, func() { namespace.Labels["pod-security.kubernetes.io/enforce"] = "restricted" })
	next := &corev1.Pod{ObjectMeta: at.podMeta(), Spec: template.Spec}
	next.Labels = template.Labels
	at.create(next)
	next.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodScheduled, Reason: corev1.PodReasonUnschedulable, Message: "0/3 nodes"}}
	at.Expect(at.kube.Status().Update(at.ctx, next)).To(Succeed())
	at.Expect(at.awaitReason(at.ha, v1alpha1.ReasonPodsFailing).Message).To(ContainSubstring("fits no node: 0/3 nodes"))

	// The dead pod never lets go of the Lease.
	at.edit(at.ha, func() { at.ha.Spec.Dedicated = nil })
	at.awaitReady(at.ha)
}

func standBack(at *watchedSite) {
	older := &v1alpha1.InstanceHA{ObjectMeta: at.meta("older"), Spec: v1alpha1.InstanceHASpec{
		IdentityRef: v1alpha1.OpenStackIdentityReference{Name: "twin-admin", CloudName: "test"}, FencingSecret: "twin-fencing",
	}}
	at.create(older)
	at.applyInstanceHA(quickly, `dedicated: {}`)
	at.runPod()
	at.awaitReason(at.ha, v1alpha1.ReasonDuplicateInstanceHA)
	at.remove(older)
	at.awaitReady(at.ha)
}

func standBy(at *watchedSite) {
	instance := at.host.AddInstance(sim.InstanceSpec{Name: "db", OnVolume: true})
	at.applyInstanceHA(quickly, "dedicated: {}")
	pod, deployment := at.runPod(), at.awaitDeployment()
	at.awaitReady(at.ha)

	// The pod of a restored Deployment stands still even before it is stopped.
	at.restoreFromElsewhere(at.ha)
	at.awaitGone(deployment)
	_, series := at.get(at.metrics, "")
	at.Expect(series).To(And(ContainSubstring("ironstack_"), Not(MatchRegexp(`instanceha_declining.*ManagedElsewhere`))),
		"a copy raises no alert")
	at.host.Crash()
	calls := func() int { return len(at.adminTap.Requests(faultproxy.All)) }
	at.Consistently(calls, "2500ms", "500ms").Should(BeNumerically("<=", calls()+1))
	pod.Stop()

	at.edit(at.ha, func() {
		at.ha.Spec.Dedicated = nil
		delete(at.ha.Annotations, v1alpha1.ManagementClusterAnnotation)
	})
	at.await(at.ha, func(g Gomega) { g.Expect(at.ha.Annotations).To(HaveKey(clusterctlv1.BlockMoveAnnotation)) })
	at.awaitEvacuation(at.host.Name, v1alpha1.EvacuationCompleted)
	at.Expect(at.region.EvacuateCalls(instance)).To(HaveLen(1))
}
