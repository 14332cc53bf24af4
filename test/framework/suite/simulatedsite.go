package suite

import (
	"cmp"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/test/framework/project"
	"github.com/ironstack/ironstack/test/region"
	"github.com/ironstack/ironstack/test/sim"
)

// QuickTimings suits a heartbeat every half second. Nova's times are whole seconds, so a sound host can look a second older than it is.
const QuickTimings = `{staleAfter: 5s, pollInterval: 1s}`

// SimulatedSite is a site with a region of its own, whose hosts it can crash.
type SimulatedSite struct {
	*Site
	Region *region.Region
}

// StartRegion fails the test if anything in the region is ever evacuated unsafely. By default it has four hosts in one zone.
func StartRegion(t testing.TB, options sim.Options) (*region.Region, project.Cloud) {
	t.Helper()
	options.Step, options.ReportInterval = cmp.Or(options.Step, 300*time.Millisecond), cmp.Or(options.ReportInterval, 500*time.Millisecond)
	if options.Hosts == nil {
		options.Hosts = region.Hosts(4)
	}
	g := NewWithT(t)
	started, err := region.Start(t.Context(), options)
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() {
		g.Expect(started.Close()).To(Succeed())
		g.Expect(started.TakeViolations()).To(BeEmpty())
	})
	return started, project.Cloud{AuthURL: started.AuthURL(), Admin: sim.Admin, Password: sim.Admin}
}

// Simulate makes a site in a new region, whose hosts are fenced by Redfish. The test is the scenario's own or a subtest of it.
func (s *Scenario) Simulate(t testing.TB, name string, options sim.Options) *SimulatedSite {
	t.Helper()
	started, cloud := StartRegion(t, options)
	return &SimulatedSite{Site: s.NewSite(t, name, cloud, started.Fencing(region.Redfish)), Region: started}
}

// Protect creates a quick InstanceHA, and waits until it is ready.
func (at *SimulatedSite) Protect(fields ...string) {
	at.T.Helper()
	at.ApplyInstanceHA(append([]string{QuickTimings}, fields...)...)
	at.AwaitReady(at.HA)
}
