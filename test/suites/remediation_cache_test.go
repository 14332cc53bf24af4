//go:build !e2e

package suites

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
)

func TestStaleCacheGetsNoMachineReplaced(t *testing.T) {
	s := startWithoutManager(t)
	kubernetes, kubeconfig := s.tapKubernetes("kubernetes")
	s.startManager("--namespace", s.namespace, "--kubeconfig", kubeconfig)
	// From the creation of its instance on, the manager's cache has a Machine that never ran.
	s.proxy.Once(boots, faultproxy.DelayReply(func() { t.Cleanup(kubernetes.Lag(faultproxy.Watches("/machines"))) }))
	b := s.blueprint()
	owner, machine := b.Machine("node")
	s.create(b.Infrastructure(), b.Cluster(), b.Bootstrap(), machine, owner)
	s.await(owner, func(g Gomega) { g.Expect(owner.Spec.ProviderID).NotTo(BeEmpty()) })

	s.create(s.requestOf(owner))
	request := s.awaitStep(owner, v1alpha1.ReasonRebooting)
	s.Eventually(s.actions).WithArguments(instanceOf(owner)).Should(HaveExactElements("reboot"))
	s.Expect(request.Status.Record.GiveUpTime.IsZero()).To(BeTrue())
}
