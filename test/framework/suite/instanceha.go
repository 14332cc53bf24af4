package suite

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/env"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/rack"
	"github.com/ironstack/ironstack/test/sim"
)

// ExpectStartedOnce checks that instances run on their host with their disks, after one boot more than their first.
func (at *WatchedSite) ExpectStartedOnce(ids ...string) {
	at.T.Helper()
	for _, id := range ids {
		at.Expect(at.Region.Guest(id)).
			To(And(HaveField("Blank", false), HaveField("Host", at.Host.Name), HaveField("Runs", true), HaveField("Boots", 2)))
	}
}

// AwaitStuck waits until the host's evacuation is in a phase for a reason, and returns it with its message.
func (at *WatchedSite) AwaitStuck(phase v1alpha1.EvacuationPhase, reason string) (*v1alpha1.HostEvacuation, string) {
	at.T.Helper()
	evacuation := at.AwaitEvacuation(at.Host.Name, phase)
	return evacuation, at.AwaitReason(evacuation, reason).Message
}

// WatchedSite is a region with the InstanceHA of one case. Its host compute1 is the one to fail.
type WatchedSite struct {
	*SimulatedSite
	Host    *sim.Host
	Metrics string
}

// Watch takes the URL of the manager's metrics, if it serves them.
func Watch(at *SimulatedSite, metrics string) *WatchedSite {
	return &WatchedSite{SimulatedSite: at, Host: at.Region.Hosts()[0], Metrics: metrics}
}

// RegionCase is one region's, which has the default hosts unless it names others.
type RegionCase struct {
	Name  string
	Run   func(*WatchedSite)
	Hosts []sim.HostSpec
}

// RunInRegions gives each case a region and an InstanceHA of its own, all under one manager.
func RunInRegions(t *testing.T, cases map[string]RegionCase) {
	t.Helper()
	RunInRegionsOf(t, StartWithoutManager(t), cases)
}

func RunInRegionsOf(t *testing.T, s *Scenario, cases map[string]RegionCase) {
	t.Helper()
	metrics := s.StartWithMetrics("--namespace", s.Namespace)
	releaseSlot(t)
	env.SideBySide(t, cases, func(t *testing.T, each RegionCase) {
		each.Run(Watch(s.Simulate(t, each.Name, sim.Options{Hosts: each.Hosts}), metrics))
	})
}

var ServicePolls = faultproxy.Calls("GET", "/os-services")

func (at *WatchedSite) AwaitServicePolls(more int) {
	at.T.Helper()
	at.AwaitMore(at.AdminTap, ServicePolls, more)
}

func (at *WatchedSite) AwaitMetric(series string) {
	at.T.Helper()
	at.Eventually(func() string {
		_, text := at.Get(at.Metrics, "")
		return text
	}).Should(ContainSubstring(series))
}

func (at *WatchedSite) ExpectUntouched(hosts ...*sim.Host) {
	at.T.Helper()
	for _, host := range hosts {
		at.Expect(at.Region.BMC(host.Name).Requests(rack.Off, rack.On)).To(BeEmpty(), host.Name)
	}
	if len(hosts) == len(at.Region.Hosts()) {
		at.Expect(at.AdminTap.Requests(faultproxy.Writes)).To(BeEmpty())
	}
}

// ExpectMovedOnce checks that these instances, and no others, were each asked for once, and have left the host.
func (at *WatchedSite) ExpectMovedOnce(ids ...string) {
	at.T.Helper()
	at.Expect(at.Region.EvacuateCalls()).To(HaveLen(len(ids)))
	for _, id := range ids {
		at.Expect(at.Region.EvacuateCalls(id)).To(HaveLen(1))
		at.Expect(at.Region.Guest(id).Host).NotTo(Equal(at.Host.Name))
	}
}
