//go:build !e2e

package suites

import (
	"fmt"
	"net/http"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/internal/test/sim"
	"github.com/ironstack/ironstack/internal/test/sim/metal"
	"github.com/ironstack/ironstack/internal/test/tap"
)

func TestLeaderDiesUnderLoadAndInMidEvacuation(t *testing.T) {
	const fleet, bootedAtDeath = 40, 10
	startEarly(t)
	s := prepareAlone(t)
	s.startManager("--leader-elect")
	leader, at := s.manager, watch(s.simulate(t, "site", sim.Options{}), "")
	var guests []string
	for range 4 {
		guests = append(guests, at.host.AddInstance(sim.InstanceSpec{OnVolume: true}))
	}
	at.protect(`evacuation: {workers: 2}`)
	health := s.freeAddress()
	s.startManager("--leader-elect", "--health-addr", health)
	s.awaitAnswer("http://"+health+"/readyz", "", http.StatusOK)

	// Two instances are on their way, of which the leader knows only one, and two wait their turn.
	letMove := at.region.HoldEvacuations()
	at.adminTap.Once(evacuates, tap.LoseReply())
	at.host.Crash()
	at.Eventually(at.region.EvacuateCalls).Should(HaveLen(2))

	// The tap calls a matcher under its lock.
	booted := 0
	s.tap.Once(func(r tap.Request) bool {
		if boots(r) {
			booted++
		}
		return booted == bootedAtDeath
	}, tap.LoseReply(leader.Kill, letMove))
	var servers []client.Object
	var inventory []string
	for i := range fleet {
		name := fmt.Sprint("web-", i)
		servers, inventory = append(servers, s.apply(name)), append(inventory, "instance "+name, "port "+name+"-0")
	}
	s.Eventually(leader.Exited()).Should(BeClosed())

	at.awaitEvacuation(at.host.Name, v1alpha1.EvacuationCompleted)
	at.expectMovedOnce(guests...)
	at.Expect(at.host.Machine.Journal().Kinds()).To(HaveExactElements(metal.PoweredOff, metal.PoweredOn))
	at.expectUntouched(at.region.Hosts()[1:]...)
	for _, server := range servers {
		s.awaitReady(server.(*v1alpha1.OpenStackServer))
	}
	s.Expect(s.cloud.Inventory()).To(ConsistOf(inventory))
	s.removeAll(servers...)
}
