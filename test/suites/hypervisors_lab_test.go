//go:build e2e

package suites

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/internal/test/project"
	"github.com/ironstack/ironstack/internal/test/rack"
	"github.com/ironstack/ironstack/internal/test/region"
	"github.com/ironstack/ironstack/internal/test/sim/metal"
)

// labHost is a machine whose system is one of the lab's nova-computes.
type labHost struct {
	*metal.Machine
	t *testing.T
}

func (h labHost) service(verb string) {
	if _, err := inCloud(h.t, "/lab/svc", verb, h.Name()); err != nil {
		h.t.Error(err)
	}
}

func (h labHost) power(on bool) {
	h.service("kill")
	if h.SetPower(on); on {
		h.service("start")
	}
}

func (h labHost) Start(rack.Boot) { h.power(true) }

func (h labHost) Stop() { h.power(false) }

// takeHypervisors keeps its test from being parallel, so that no other scenario has an instance on a host that dies.
func takeHypervisors(t *testing.T) hypervisors {
	t.Helper()
	project.TakeLabHosts(t)
	g, admin, bmcs, hosts := NewWithT(t), project.New(t, world.cloud), &region.BMCs{}, map[string]labHost{}
	for _, name := range []string{"compute1", "compute2", "compute3"} {
		hosts[name] = labHost{metal.New(metal.Spec{Name: name, Hardware: metal.Typical(name), Login: metal.Login{Username: "admin", Password: "canary-" + name}, On: true}), t}
		g.Expect(bmcs.Plug(t.Context(), name, hosts[name])).To(Succeed())
	}
	// Even a test that has failed leaves the cloud whole.
	t.Cleanup(func() {
		bmcs.Close()
		for name, host := range hosts {
			host.service("start")
			g.Eventually(admin.TryChangeService, patience, time.Second).WithArguments(name, project.ServiceChange{ForcedDown: new(false), Status: "enabled"}).Should(Succeed())
			g.Eventually(admin.Service, patience, time.Second).WithArguments(name).Should(HaveField("State", "up"))
		}
	})
	return hypervisors{
		BMCs: bmcs, cloud: world.cloud, staleAfter: 10 * time.Second,
		crash: func(host string) { hosts[host].service("kill") },
		power: func(host string, on bool) { hosts[host].power(on) },
	}
}
