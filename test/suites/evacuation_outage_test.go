//go:build !e2e

package suites

import (
	"fmt"
	"net/http"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/rack"
	"github.com/ironstack/ironstack/test/sim"
)

func TestRestartAfterEachWriteEvacuatesNothingTwice(t *testing.T) {
	at := watch(start(t).simulate(t, "restarts", sim.Options{}), "")
	ids := []string{at.host.AddInstance(sim.InstanceSpec{OnVolume: true}), at.host.AddInstance(sim.InstanceSpec{OnVolume: true})}
	killed, bmc := make(chan struct{}, 1), at.region.BMC("compute1")
	stop := at.adminTap.Always(faultproxy.Writes, faultproxy.LoseReply(at.killManager, func() { killed <- struct{}{} }))
	at.host.Crash()
	at.protect(`evacuation: {workers: 1}`)
	var backup *v1alpha1.HostEvacuation
	// The writes are: force down, two evacuations, un-force and enable.
	for write := range 5 {
		at.Eventually(killed).Should(Receive())
		evacuation := &at.evacuations()[0]
		at.eraseStatus(evacuation)
		if write == 1 {
			backup = evacuation
		}
		asked := len(bmc.Requests(rack.Off))
		at.restartManager()
		if write < 3 {
			at.Eventually(func() int { return len(bmc.Requests(rack.Off)) }).Should(BeNumerically(">", asked), "the fence is checked again")
		}
	}
	stop()
	evacuation := at.awaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
	at.expectMovedOnce(ids...)
	at.await(evacuation, func(g Gomega) { g.Expect(evacuation.Status.Summary).To(Equal("2 Evacuated")) })
	at.Expect(at.host.InService()).To(BeTrue())

	// A backup from the middle of it leaves the host alone.
	at.remove(evacuation)
	asked := len(bmc.Requests(rack.Off))
	backup.ResourceVersion, backup.UID = "", ""
	at.create(backup)
	at.awaitEvacuation("compute1", v1alpha1.EvacuationCancelled)
	at.Expect(bmc.Requests(rack.Off)).To(HaveLen(asked))
}

func TestManagerThatIsCutOffFromKubernetesFencesNothing(t *testing.T) {
	s := startWithoutManager(t)
	kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
	line, err := s.management.DivertManager(s.ctx, kubeconfig)
	s.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(line.Close)
	metrics := s.startWithMetrics("--namespace", s.namespace, "--kubeconfig", kubeconfig)
	at := watch(s.simulate(t, "cut", sim.Options{}), metrics)
	web := at.host.AddInstance(sim.InstanceSpec{Name: "web", OnVolume: true})
	at.protect()

	mend := line.Cut()
	at.host.Crash()
	at.awaitMetric(fmt.Sprintf(`reason=%q} 1`, v1alpha1.ReasonKubernetesUnavailable))
	at.awaitServicePolls(2)
	at.expectUntouched(at.region.Hosts()...)
	mend()
	at.awaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
	at.expectMovedOnce(web)
}

func TestSecretThatKubernetesDoesNotServeStopsFencingAndSaysWhy(t *testing.T) {
	s := startWithoutManager(t)
	kubernetes, kubeconfig := s.tapKubernetes("kubernetes")
	at := watch(s.simulate(t, "unread", sim.Options{}), s.startWithMetrics("--namespace", s.namespace, "--kubeconfig", kubeconfig))
	web := at.host.AddInstance(sim.InstanceSpec{Name: "web", OnVolume: true})
	at.protect()

	// The manager reads a Secret only when it has changed.
	mend := kubernetes.Always(faultproxy.Calls(http.MethodGet, ".*/secrets/unread-ca"),
		faultproxy.Answer(http.StatusServiceUnavailable, ""))
	at.setSecret(at.named("ca"), map[string]string{"renamed.crt": rack.CA()})
	at.Expect(at.awaitCondition(v1alpha1.ActingCondition, v1alpha1.ReasonKubernetesUnavailable)).
		To(ContainSubstring("reading Secret unread-ca"))
	at.awaitMetric(fmt.Sprintf(`reason=%q} 1`, v1alpha1.ReasonKubernetesUnavailable))
	at.host.Crash()
	at.awaitServicePolls(2)
	at.expectUntouched(at.region.Hosts()...)
	mend()
	at.awaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
	at.expectMovedOnce(web)
}
