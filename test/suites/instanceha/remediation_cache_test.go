//go:build !e2e

package instanceha

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
)

func TestStaleCacheGetsNoMachineReplaced(t *testing.T) {
	s := suite.StartWithoutManager(t)
	kubernetes, kubeconfig := s.TapKubernetes("kubernetes")
	s.StartManager("--namespace", s.Namespace, "--kubeconfig", kubeconfig)
	// From the creation of its instance on, the manager's cache has a Machine that never ran.
	s.Proxy.Once(suite.Boots, faultproxy.DelayReply(func() { t.Cleanup(kubernetes.Lag(faultproxy.Watches("/machines"))) }))
	b := s.Blueprint()
	owner, machine := b.Machine("node")
	s.Create(b.Infrastructure(), b.Cluster(), b.Bootstrap(), machine, owner)
	s.Await(owner, func(g Gomega) { g.Expect(owner.Spec.ProviderID).NotTo(BeEmpty()) })

	s.Create(s.RequestOf(owner))
	request := s.AwaitStep(owner, v1alpha1.ReasonRebooting)
	s.Eventually(s.Actions).WithArguments(suite.InstanceOf(owner)).Should(HaveExactElements("reboot"))
	s.Expect(request.Status.Record.GiveUpTime.IsZero()).To(BeTrue())
}
