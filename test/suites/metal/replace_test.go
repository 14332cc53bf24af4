//go:build !e2e

package metal

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
)

func TestReplaceDuringAServersFirstPassTakesNoSecondHost(t *testing.T) {
	d := suite.StartMetal(t)
	first, second := d.Mount("first"), d.Mount("second")
	d.Offer(first, second)
	server := d.MetalServer("db")
	d.Front.Once(faultproxy.Calls("PUT", "/states/provision"), faultproxy.DelayReply(d.Replacer(server)))
	d.Create(server)
	d.AwaitReady(server)
	d.Expect([]string{first.Disk(0).Image, second.Disk(0).Image}).To(ConsistOf(suite.Ubuntu.URL, ""))
	d.Expect(d.AllHosts()).To(ContainElement(HaveField("Status.State", v1alpha1.HostFree)))
	d.Remove(server)
	d.AwaitFree(first, second)
}

func TestReplaceDuringAHostsFirstPassLeavesNoNodeBehind(t *testing.T) {
	d := suite.StartMetal(t)
	machine := d.Mount("web")
	d.Front.Once(faultproxy.Calls("POST", "/nodes"), faultproxy.DelayReply(d.Replacer(machine.Host)))
	d.Offer(machine)
	d.Remove(machine.Host)
	d.Expect(d.Backend.Nodes()).To(BeEmpty())
}
