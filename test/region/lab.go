package region

import (
	"testing"
	"time"

	"github.com/onsi/gomega"

	"github.com/ironstack/ironstack/test/framework/project"
	"github.com/ironstack/ironstack/test/rack"
	"github.com/ironstack/ironstack/test/sim/metal"
)

// LabHost is a machine whose system is one of the lab's compute hosts.
type LabHost struct {
	*metal.Machine
	t testing.TB
}

// PlugLabHosts gives compute hosts of the lab their BMCs. When the test ends, even in failure, the hosts are back in service.
func (b *BMCs) PlugLabHosts(t testing.TB, names ...string) map[string]LabHost {
	t.Helper()
	g, admin, hosts := gomega.NewWithT(t), project.New(t, project.Lab), map[string]LabHost{}
	for _, name := range names {
		login := metal.Login{Username: "admin", Password: "canary-" + name}
		hosts[name] = LabHost{metal.New(metal.Spec{Name: name, Hardware: metal.Typical(name), Login: login, On: true}), t}
		g.Expect(b.Plug(t.Context(), name, hosts[name])).To(gomega.Succeed())
	}
	t.Cleanup(func() {
		const timeout = 10 * time.Minute
		b.Close()
		for name, host := range hosts {
			host.service("start")
			g.Eventually(admin.TryChangeService, timeout, time.Second).
				WithArguments(name, project.ServiceChange{ForcedDown: new(false), Status: "enabled"}).Should(gomega.Succeed())
			g.Eventually(admin.Service, timeout, time.Second).WithArguments(name).Should(gomega.HaveField("State", "up"))
		}
	})
	return hosts
}

func (h LabHost) service(verb string) {
	if _, err := project.OnCloudHost(h.t, "/lab/svc", verb, h.Name()); err != nil {
		h.t.Error(err)
	}
}

// Crash ends all that runs on the host, and leaves its power on.
func (h LabHost) Crash() { h.service("kill") }

// Power switches the host off, or starts it anew.
func (h LabHost) Power(on bool) {
	h.Crash()
	h.SetPower(on)
	if on {
		h.service("start")
	}
}

// Start implements rack.Machine.
func (h LabHost) Start(rack.Boot) { h.Power(true) }

// Stop implements rack.Machine.
func (h LabHost) Stop() { h.Power(false) }
