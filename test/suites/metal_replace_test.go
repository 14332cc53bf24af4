//go:build !e2e

package suites

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
)

func TestReplaceDuringAServersFirstPassTakesNoSecondHost(t *testing.T) {
	d := startMetal(t)
	first, second := d.mount("first"), d.mount("second")
	d.offer(first, second)
	server := d.metalServer("db")
	d.front.Once(faultproxy.Calls("PUT", "/states/provision"), faultproxy.DelayReply(d.replacer(server)))
	d.create(server)
	d.awaitReady(server)
	d.Expect([]string{first.disk(0).Image, second.disk(0).Image}).To(ConsistOf(ubuntu.URL, ""))
	d.Expect(d.allHosts()).To(ContainElement(HaveField("Status.State", v1alpha1.HostFree)))
	d.remove(server)
	d.awaitFree(first, second)
}

func TestReplaceDuringAHostsFirstPassLeavesNoNodeBehind(t *testing.T) {
	d := startMetal(t)
	machine := d.mount("web")
	d.front.Once(faultproxy.Calls("POST", "/nodes"), faultproxy.DelayReply(d.replacer(machine.host)))
	d.offer(machine)
	d.remove(machine.host)
	d.Expect(d.backend.Nodes()).To(BeEmpty())
}
