//go:build !e2e

package suites

import (
	"cmp"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/test/framework/project"
	"github.com/ironstack/ironstack/test/region"
	"github.com/ironstack/ironstack/test/sim"
)

// quickly suits a heartbeat every half second. Nova's times are whole seconds, so a sound host can look a second older than it is.
const quickly = `{staleAfter: 5s, pollInterval: 1s}`

// simulatedSite is a site with a region of its own, whose hosts it can crash.
type simulatedSite struct {
	*site
	region *region.Region
}

// startRegion fails the test if anything in the region is ever evacuated unsafely. By default it has four hosts in one zone.
func startRegion(t testing.TB, options sim.Options) (*region.Region, project.Cloud) {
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

// simulate makes a site in a new region, whose hosts are fenced by Redfish. The test is the scenario's own or a subtest of it.
func (s *scenario) simulate(t testing.TB, name string, options sim.Options) *simulatedSite {
	t.Helper()
	started, cloud := startRegion(t, options)
	return &simulatedSite{site: s.newSite(t, name, cloud, started.Fencing(region.Redfish)), region: started}
}

// protect creates a quick InstanceHA, and waits until it is ready.
func (at *simulatedSite) protect(fields ...string) {
	at.t.Helper()
	at.applyInstanceHA(append([]string{quickly}, fields...)...)
	at.awaitReady(at.ha)
}
