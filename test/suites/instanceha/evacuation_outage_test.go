//go:build !e2e

package instanceha

import (
	"fmt"
	"net/http"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
	"github.com/ironstack/ironstack/test/rack"
	"github.com/ironstack/ironstack/test/sim"
)

func TestRestartAfterEachWriteEvacuatesNothingTwice(t *testing.T) {
	at := suite.Watch(suite.Start(t).Simulate(t, "restarts", sim.Options{}), "")
	ids := []string{at.Host.AddInstance(sim.InstanceSpec{OnVolume: true}), at.Host.AddInstance(sim.InstanceSpec{OnVolume: true})}
	killed, bmc := make(chan struct{}, 1), at.Region.BMC("compute1")
	stop := at.AdminTap.Always(faultproxy.Writes, faultproxy.LoseReply(at.KillManager, func() { killed <- struct{}{} }))
	at.Host.Crash()
	at.Protect(`evacuation: {workers: 1}`)
	var backup *v1alpha1.HostEvacuation
	// The writes are: force down, two evacuations, un-force and enable.
	for write := range 5 {
		at.Eventually(killed).Should(Receive())
		evacuation := &at.Evacuations()[0]
		at.EraseStatus(evacuation)
		if write == 1 {
			backup = evacuation
		}
		asked := len(bmc.Requests(rack.Off))
		at.RestartManager()
		if write < 3 {
			at.Eventually(func() int { return len(bmc.Requests(rack.Off)) }).Should(BeNumerically(">", asked), "the fence is checked again")
		}
	}
	stop()
	evacuation := at.AwaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
	at.ExpectMovedOnce(ids...)
	at.Await(evacuation, func(g Gomega) { g.Expect(evacuation.Status.Summary).To(Equal("2 Evacuated")) })
	at.Expect(at.Host.InService()).To(BeTrue())

	// A backup from the middle of it leaves the host alone.
	at.Remove(evacuation)
	asked := len(bmc.Requests(rack.Off))
	backup.ResourceVersion, backup.UID = "", ""
	at.Create(backup)
	at.AwaitEvacuation("compute1", v1alpha1.EvacuationCancelled)
	at.Expect(bmc.Requests(rack.Off)).To(HaveLen(asked))
}

func TestManagerThatIsCutOffFromKubernetesFencesNothing(t *testing.T) {
	s := suite.StartWithoutManager(t)
	kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
	line, err := s.Management.DivertManager(s.Ctx, kubeconfig)
	s.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(line.Close)
	metrics := s.StartWithMetrics("--namespace", s.Namespace, "--kubeconfig", kubeconfig)
	at := suite.Watch(s.Simulate(t, "cut", sim.Options{}), metrics)
	web := at.Host.AddInstance(sim.InstanceSpec{Name: "web", OnVolume: true})
	at.Protect()

	mend := line.Cut()
	at.Host.Crash()
	at.AwaitMetric(fmt.Sprintf(`reason=%q} 1`, v1alpha1.ReasonKubernetesUnavailable))
	at.AwaitServicePolls(2)
	at.ExpectUntouched(at.Region.Hosts()...)
	mend()
	at.AwaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
	at.ExpectMovedOnce(web)
}

func TestSecretThatKubernetesDoesNotServeStopsFencingAndSaysWhy(t *testing.T) {
	s := suite.StartWithoutManager(t)
	kubernetes, kubeconfig := s.TapKubernetes("kubernetes")
	at := suite.Watch(s.Simulate(t, "unread", sim.Options{}), s.StartWithMetrics("--namespace", s.Namespace, "--kubeconfig", kubeconfig))
	web := at.Host.AddInstance(sim.InstanceSpec{Name: "web", OnVolume: true})
	at.Protect()

	// The manager reads a Secret only when it has changed.
	mend := kubernetes.Always(faultproxy.Calls(http.MethodGet, ".*/secrets/unread-ca"),
		faultproxy.Answer(http.StatusServiceUnavailable, ""))
	at.SetSecret(at.Named("ca"), map[string]string{"renamed.crt": rack.CA()})
	at.Expect(awaitCondition(at, v1alpha1.ActingCondition, v1alpha1.ReasonKubernetesUnavailable)).
		To(ContainSubstring("reading Secret unread-ca"))
	at.AwaitMetric(fmt.Sprintf(`reason=%q} 1`, v1alpha1.ReasonKubernetesUnavailable))
	at.Host.Crash()
	at.AwaitServicePolls(2)
	at.ExpectUntouched(at.Region.Hosts()...)
	mend()
	at.AwaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
	at.ExpectMovedOnce(web)
}
