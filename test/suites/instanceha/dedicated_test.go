//go:build !e2e

package instanceha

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
	"github.com/ironstack/ironstack/test/framework/suite"
	"github.com/ironstack/ironstack/test/rack"
	"github.com/ironstack/ironstack/test/region"
	"github.com/ironstack/ironstack/test/sim"
)

func podMeta(at *suite.WatchedSite) metav1.ObjectMeta { return at.Meta("instanceha-" + at.Name) }

func awaitDeployment(at *suite.WatchedSite) *appsv1.Deployment {
	at.T.Helper()
	deployment := &appsv1.Deployment{ObjectMeta: podMeta(at)}
	at.Await(deployment, func(Gomega) {})
	return deployment
}

// runPod plays the kubelet: it runs the Deployment's command under its account. The scenario's end checks its log as it does the manager's.
func runPod(at *suite.WatchedSite) *env.Process {
	at.T.Helper()
	pod, dir := awaitDeployment(at).Spec.Template.Spec, suite.LogDir(at, "manager")
	account, err := at.Management.KubeconfigAs("system:serviceaccount:" + at.Namespace + ":" + pod.ServiceAccountName)
	at.Expect(err).NotTo(HaveOccurred())
	kubeconfig := filepath.Join(dir, "kubeconfig")
	at.Expect(os.WriteFile(kubeconfig, account, 0o600)).To(Succeed())
	process, err := env.StartProcess(filepath.Join(dir, "pod.log"), filepath.Join(suite.Programs, pod.Containers[0].Command[0]),
		slices.Concat(pod.Containers[0].Args, []string{"--kubeconfig", kubeconfig, "--health-addr=0", "--diagnostics-address=0"})...)
	at.Expect(err).NotTo(HaveOccurred())
	at.T.Cleanup(process.Kill)
	at.AddLog(process.Log)
	return process
}

// expectNobodyAtWork checks for two polls' time that Nova is not asked.
func expectNobodyAtWork(at *suite.WatchedSite) {
	at.T.Helper()
	at.AwaitReason(at.HA, v1alpha1.ReasonPodsNotReady)
	// A poll may have been on its way.
	calls := func() int { return len(at.AdminTap.Requests(faultproxy.All)) }
	at.Consistently(calls, "2500ms", "500ms").Should(BeNumerically("<=", calls()+1))
}

func TestDedicatedPod(t *testing.T) {
	// Behind the requests of all other scenarios, the renewal of a lease can come too late.
	suite.RunInRegionsOf(t, suite.PrepareAlone(t), map[string]suite.RegionCase{
		"takes over an evacuation, and hands it back":   {Name: "relay", Run: changeHands},
		"lets a dump postpone the fence, within limits": {Name: "kdump", Run: writeDumps},
		"sends nothing once its lease is taken":         {Name: "stale", Run: loseLeaseInMidFence},
		"is missed when it dies":                        {Name: "lost", Run: losePod},
		"stands back for an older one in the manager":   {Name: "twin", Run: standBack},
		"stands still when restored elsewhere":          {Name: "copy", Run: standBy},
	})
}

func changeHands(at *suite.WatchedSite) {
	instance := at.Host.AddInstance(sim.InstanceSpec{Name: "db", OnVolume: true})
	release := at.Region.HoldEvacuations()
	at.Protect()
	at.Host.Crash()
	at.Eventually(at.Region.EvacuateCalls).Should(HaveLen(1))

	at.Edit(at.HA, func() { at.HA.Spec.Dedicated = &v1alpha1.DedicatedPod{} })
	expectNobodyAtWork(at)
	fences := at.Region.BMC(at.Host.Name).Requests(rack.Off)
	pod := runPod(at)
	at.Eventually(at.Region.BMC(at.Host.Name).Requests).WithArguments(rack.Off).ShouldNot(Equal(fences), "the pod checks the fence again")

	// The manager waits for the pod to let go of the Lease.
	deployment := awaitDeployment(at)
	at.Edit(at.HA, func() { at.HA.Spec.Dedicated = nil })
	at.AwaitGone(deployment)
	expectNobodyAtWork(at)
	pod.Stop()
	at.AwaitGone(&coordinationv1.Lease{ObjectMeta: podMeta(at)}, &rbacv1.Role{ObjectMeta: podMeta(at)},
		&corev1.ServiceAccount{ObjectMeta: podMeta(at)})
	release()
	at.AwaitEvacuation(at.Host.Name, v1alpha1.EvacuationCompleted)
	at.Expect(at.Region.EvacuateCalls(instance)).To(HaveLen(1))
}

// sendKdump sends from the host's address, as its crash kernel would, until the context ends.
func sendKdump(ctx context.Context, at *suite.WatchedSite, port string) {
	dialer := net.Dialer{LocalAddr: &net.UDPAddr{IP: at.Host.Address.AsSlice()}}
	connection, err := dialer.DialContext(ctx, "udp", net.JoinHostPort("127.0.0.1", port))
	at.Expect(err).NotTo(HaveOccurred())
	go func() {
		wait.UntilWithContext(ctx, func(context.Context) {
			_, _ = connection.Write([]byte{0x40, 0x2a, 0x30, 0x1b, 1, 0, 0, 0})
		}, 200*time.Millisecond)
		_ = connection.Close()
	}()
}

func freeUDPPort(at *suite.WatchedSite) string {
	port, err := env.FreePort(at.Ctx)
	at.Expect(err).NotTo(HaveOccurred())
	return strconv.Itoa(port)
}

func writeDumps(at *suite.WatchedSite) {
	const maxWait = 10 * time.Second
	port, silent := freeUDPPort(at), at.Region.Hosts()[1]
	instance := at.Host.AddInstance(sim.InstanceSpec{Name: "db", OnVolume: true})
	at.SetSecret(at.Named("fencing"), map[string]string{"fencing.yaml": "nonsense"})
	at.ApplyInstanceHA(suite.QuickTimings, "dedicated: {kdump: {port: "+port+", timeout: 3s, maxWait: "+maxWait.String()+"}}")
	pod := runPod(at)

	// Nothing is polled meanwhile, so only a watch of the Secret can tell the pod.
	at.AwaitReason(at.HA, v1alpha1.ReasonInvalidSecret)
	at.SetFencing(at.Region.Fencing(region.IPMI))
	at.AwaitReady(at.HA)

	waited := func(host *sim.Host) time.Duration {
		timeline := at.AwaitEvacuation(host.Name, v1alpha1.EvacuationCompleted).Status.Record.Timeline
		begun := timeline[slices.IndexFunc(timeline, func(each v1alpha1.PhaseTime) bool {
			return each.Phase == v1alpha1.EvacuationWaitingForDump
		})].Start
		return at.Region.BMC(host.Name).Requests(rack.Off)[0].At.Sub(begun.Time)
	}
	silent.Crash()
	at.Expect(waited(silent)).To(And(BeNumerically(">", 2*time.Second), BeNumerically("<", maxWait)))

	at.Host.Crash()
	sendKdump(at.Ctx, at, port)
	at.AwaitEvacuation(at.Host.Name, v1alpha1.EvacuationWaitingForDump)
	at.Eventually(at.Region.EvacuateCalls).WithArguments(instance).Should(HaveLen(1))
	// A deletion waits for the host, so the pod goes on.
	at.StartDeleting(at.HA)
	at.Expect(waited(at.Host)).To(BeNumerically(">=", maxWait-time.Millisecond))

	at.AwaitGone(&appsv1.Deployment{ObjectMeta: podMeta(at)})
	pod.Stop()
	at.AwaitGone(at.HA, &rbacv1.RoleBinding{ObjectMeta: podMeta(at)})
}

func losePod(at *suite.WatchedSite) {
	at.ApplyInstanceHA(suite.QuickTimings, "dedicated: {}", "bareMetalHosts: [{computeHost: compute1, name: absent}]")
	pod := runPod(at)
	at.AwaitReady(at.HA)
	at.Expect(awaitCondition(at, v1alpha1.FenceableCondition, v1alpha1.ReasonUnfenceableHosts)).
		To(ContainSubstring("BareMetalHost absent: it does not exist"))
	pod.Kill()
	awaitCondition(at, v1alpha1.ActingCondition, v1alpha1.ReasonPodsNotReady)

	namespace, template := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: at.Namespace}}, awaitDeployment(at).Spec.Template
	at.Edit(namespace, func() { namespace.Labels["pod-security.kubernetes.io/enforce"] = "restricted" })
	next := &corev1.Pod{ObjectMeta: podMeta(at), Spec: template.Spec}
	next.Labels = template.Labels
	at.Create(next)
	next.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodScheduled, Reason: corev1.PodReasonUnschedulable, Message: "0/3 nodes"}}
	at.Expect(at.Kube.Status().Update(at.Ctx, next)).To(Succeed())
	at.Expect(at.AwaitReason(at.HA, v1alpha1.ReasonPodsFailing).Message).To(ContainSubstring("fits no node: 0/3 nodes"))

	// The dead pod never lets go of the Lease.
	at.Edit(at.HA, func() { at.HA.Spec.Dedicated = nil })
	at.AwaitReady(at.HA)
}

func standBack(at *suite.WatchedSite) {
	older := &v1alpha1.InstanceHA{ObjectMeta: at.Meta("older"), Spec: v1alpha1.InstanceHASpec{
		IdentityRef: v1alpha1.OpenStackIdentityReference{Name: "twin-admin", CloudName: "test"}, FencingSecret: "twin-fencing",
	}}
	at.Create(older)
	at.ApplyInstanceHA(suite.QuickTimings, `dedicated: {}`)
	runPod(at)
	at.AwaitReason(at.HA, v1alpha1.ReasonDuplicateInstanceHA)
	at.Remove(older)
	at.AwaitReady(at.HA)
}

func standBy(at *suite.WatchedSite) {
	instance := at.Host.AddInstance(sim.InstanceSpec{Name: "db", OnVolume: true})
	at.ApplyInstanceHA(suite.QuickTimings, "dedicated: {}")
	pod, deployment := runPod(at), awaitDeployment(at)
	at.AwaitReady(at.HA)

	// The pod of a restored Deployment stands still even before it is stopped.
	at.RestoreFromElsewhere(at.HA)
	at.AwaitGone(deployment)
	_, series := at.Get(at.Metrics, "")
	at.Expect(series).To(And(ContainSubstring("ironstack_"), Not(MatchRegexp(`instanceha_declining.*ManagedElsewhere`))),
		"a copy raises no alert")
	at.Host.Crash()
	calls := func() int { return len(at.AdminTap.Requests(faultproxy.All)) }
	at.Consistently(calls, "2500ms", "500ms").Should(BeNumerically("<=", calls()+1))
	pod.Stop()

	at.Edit(at.HA, func() {
		at.HA.Spec.Dedicated = nil
		delete(at.HA.Annotations, v1alpha1.ManagementClusterAnnotation)
	})
	at.Await(at.HA, func(g Gomega) { g.Expect(at.HA.Annotations).To(HaveKey(clusterctlv1.BlockMoveAnnotation)) })
	at.AwaitEvacuation(at.Host.Name, v1alpha1.EvacuationCompleted)
	at.Expect(at.Region.EvacuateCalls(instance)).To(HaveLen(1))
}
func loseLeaseInMidFence(at *suite.WatchedSite) {
	at.Host.AddInstance(sim.InstanceSpec{OnVolume: true})
	at.ApplyInstanceHA(suite.QuickTimings, "dedicated: {}")
	pod := runPod(at)
	at.AwaitReady(at.HA)
	at.AdminTap.Once(faultproxy.Writes, faultproxy.DelayReply(at.TakeLease(podMeta(at))))
	at.Host.Crash()
	at.Eventually(pod.Exited()).Should(BeClosed())
	at.Expect(at.AdminTap.Requests(faultproxy.Writes)).To(HaveLen(1))
}
