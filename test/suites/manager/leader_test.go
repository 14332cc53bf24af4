//go:build !e2e

package manager

import (
	"fmt"
	"net/http"
	"testing"

	. "github.com/onsi/gomega"
	coordinationv1 "k8s.io/api/coordination/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/env"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
	"github.com/ironstack/ironstack/test/sim"
	"github.com/ironstack/ironstack/test/sim/metal"
)

func TestLeaderDiesUnderLoadAndInMidEvacuation(t *testing.T) {
	const fleet, bootedAtDeath = 40, 10
	suite.StartEarly(t)
	s := suite.PrepareAlone(t)
	s.StartManager("--leader-elect")
	leader, at := s.Manager(), suite.Watch(s.Simulate(t, "site", sim.Options{}), "")
	var guests []string
	for range 4 {
		guests = append(guests, at.Host.AddInstance(sim.InstanceSpec{OnVolume: true}))
	}
	at.Protect(`evacuation: {workers: 2}`)
	health := s.FreeAddress()
	s.StartManager("--leader-elect", "--health-addr", health)
	awaitAnswer(s, "http://"+health+"/readyz", "", http.StatusOK)

	// Two instances are on their way, of which the leader knows only one, and two wait their turn.
	letMove := at.Region.HoldEvacuations()
	at.AdminTap.Once(suite.Evacuates, faultproxy.LoseReply())
	at.Host.Crash()
	at.Eventually(at.Region.EvacuateCalls).Should(HaveLen(2))

	// The tap calls a matcher under its lock.
	booted := 0
	s.Proxy.Once(func(r faultproxy.Request) bool {
		if suite.Boots(r) {
			booted++
		}
		return booted == bootedAtDeath
	}, faultproxy.LoseReply(leader.Kill, letMove))
	var servers []client.Object
	var inventory []string
	for i := range fleet {
		name := fmt.Sprint("web-", i)
		servers, inventory = append(servers, s.Apply(name)), append(inventory, "instance "+name, "port "+name+"-0")
	}
	s.Eventually(leader.Exited()).Should(BeClosed())

	at.AwaitEvacuation(at.Host.Name, v1alpha1.EvacuationCompleted)
	at.ExpectMovedOnce(guests...)
	at.Expect(at.Host.Machine.Journal().Kinds()).To(HaveExactElements(metal.PoweredOff, metal.PoweredOn))
	at.ExpectUntouched(at.Region.Hosts()[1:]...)
	for _, server := range servers {
		s.AwaitReady(server.(*v1alpha1.OpenStackServer))
	}
	s.Expect(s.Cloud.Inventory()).To(ConsistOf(inventory))
	s.RemoveAll(servers...)
}

// freezeAt stops the leader when a write has reached a tap, and returns a channel that then gives what wakes it.
func freezeAt(front *faultproxy.Proxy, write faultproxy.Matcher, leader *env.Process) <-chan func() {
	frozen := make(chan func(), 1)
	front.Once(write, faultproxy.DelayReply(func() { frozen <- leader.Freeze() }))
	return frozen
}

func TestLeaderThatWakesFromAFreezeSendsNothing(t *testing.T) {
	suite.StartEarly(t)
	s := suite.PrepareAlone(t)
	s.StartManager("--leader-elect")
	leader, at := s.Manager(), suite.Watch(s.Simulate(t, "site", sim.Options{}), "")
	var guests []string
	for range 15 {
		guests = append(guests, at.Host.AddInstance(sim.InstanceSpec{OnVolume: true}))
	}
	at.Protect(`evacuation: {workers: 16, timeout: 30s}`)
	warm := warmUp(s)
	s.StartManager("--leader-elect")

	// The leader has the port of a server, and is about to boot it, when it asks for the first of fifteen evacuations.
	portMade := make(chan struct{})
	s.Proxy.Once(faultproxy.Calls("POST", "/ports"), faultproxy.DelayReply(func() { <-portMade }))
	doomed := s.Apply("doomed")
	s.AwaitInventory("instance warm", "port warm-0", "port doomed-0")
	frozen := freezeAt(at.AdminTap, suite.Evacuates, leader)
	at.Host.Crash()
	var thaw func()
	s.Eventually(frozen).Should(Receive(&thaw))
	close(portMade)

	s.RemoveAll(doomed, warm)
	at.AwaitEvacuation(at.Host.Name, v1alpha1.EvacuationCompleted)
	sent := func() int {
		return len(s.Proxy.Requests(faultproxy.Writes)) + len(at.AdminTap.Requests(faultproxy.Writes))
	}
	before := sent()
	thaw()
	s.Eventually(leader.Exited()).Should(BeClosed())
	s.Expect(sent()).To(Equal(before))
	at.ExpectMovedOnce(guests...)
	at.Expect(at.Host.Machine.Journal().Kinds()).To(HaveExactElements(metal.PoweredOff, metal.PoweredOn))
}

func TestLeaderWhoseClocksStoodStillSendsNothing(t *testing.T) {
	s := suite.PrepareAlone(t)
	s.StartManager("--leader-elect")
	s.Proxy.Once(faultproxy.Calls("POST", "/ports"), faultproxy.DelayReply(s.TakeLease(suite.InProvider("ironstack"))))
	s.Apply("web")
	s.Eventually(s.Manager().Exited()).Should(BeClosed())
	s.Expect(s.Cloud.Inventory()).To(ConsistOf("port web-0"))
	lease := &coordinationv1.Lease{ObjectMeta: suite.InProvider("ironstack")}
	s.Refresh(lease)
	s.Expect(lease.Spec.HolderIdentity).To(HaveValue(Equal("standby")), "the old leader releases nothing")
}
