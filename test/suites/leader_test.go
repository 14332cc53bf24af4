//go:build !e2e

package suites

import (
	"fmt"
	"net/http"
	"testing"

	. "github.com/onsi/gomega"
	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/env"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/sim"
	"github.com/ironstack/ironstack/test/sim/metal"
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
	at.adminTap.Once(evacuates, faultproxy.LoseReply())
	at.host.Crash()
	at.Eventually(at.region.EvacuateCalls).Should(HaveLen(2))

	// The tap calls a matcher under its lock.
	booted := 0
	s.proxy.Once(func(r faultproxy.Request) bool {
		if boots(r) {
			booted++
		}
		return booted == bootedAtDeath
	}, faultproxy.LoseReply(leader.Kill, letMove))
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

// freezeAt stops the leader when a write has reached a tap, and returns a channel that then gives what wakes it.
func freezeAt(front *faultproxy.Proxy, write faultproxy.Matcher, leader *env.Process) <-chan func() {
	frozen := make(chan func(), 1)
	front.Once(write, faultproxy.DelayReply(func() { frozen <- leader.Freeze() }))
	return frozen
}

func TestLeaderThatWakesFromAFreezeSendsNothing(t *testing.T) {
	startEarly(t)
	s := prepareAlone(t)
	s.startManager("--leader-elect")
	leader, at := s.manager, watch(s.simulate(t, "site", sim.Options{}), "")
	var guests []string
	for range 15 {
		guests = append(guests, at.host.AddInstance(sim.InstanceSpec{OnVolume: true}))
	}
	at.protect(`evacuation: {workers: 16, timeout: 30s}`)
	warm := s.warmUp()
	s.startManager("--leader-elect")

	// The leader has the port of a server, and is about to boot it, when it asks for the first of fifteen evacuations.
	portMade := make(chan struct{})
	s.proxy.Once(faultproxy.Calls("POST", "/ports"), faultproxy.DelayReply(func() { <-portMade }))
	doomed := s.apply("doomed")
	s.awaitInventory("instance warm", "port warm-0", "port doomed-0")
	frozen := freezeAt(at.adminTap, evacuates, leader)
	at.host.Crash()
	var thaw func()
	s.Eventually(frozen).Should(Receive(&thaw))
	close(portMade)

	s.removeAll(doomed, warm)
	at.awaitEvacuation(at.host.Name, v1alpha1.EvacuationCompleted)
	sent := func() int {
		return len(s.proxy.Requests(faultproxy.Writes)) + len(at.adminTap.Requests(faultproxy.Writes))
	}
	before := sent()
	thaw()
	s.Eventually(leader.Exited()).Should(BeClosed())
	s.Expect(sent()).To(Equal(before))
	at.expectMovedOnce(guests...)
	at.Expect(at.host.Machine.Journal().Kinds()).To(HaveExactElements(metal.PoweredOff, metal.PoweredOn))
}

// takeLease does what a standby does during a pause of the leader's VM, which none of the leader's clocks shows.
func (s *scenario) takeLease(meta metav1.ObjectMeta) func() {
	return func() {
		patch := client.RawPatch(types.MergePatchType, []byte(`{"spec": {"holderIdentity": "standby"}}`))
		if err := s.kube.Patch(s.ctx, &coordinationv1.Lease{ObjectMeta: meta}, patch); err != nil {
			s.t.Errorf("taking the lease: %v", err)
		}
	}
}

func TestLeaderWhoseClocksStoodStillSendsNothing(t *testing.T) {
	s := prepareAlone(t)
	s.startManager("--leader-elect")
	s.proxy.Once(faultproxy.Calls("POST", "/ports"), faultproxy.DelayReply(s.takeLease(inProvider("ironstack"))))
	s.apply("web")
	s.Eventually(s.manager.Exited()).Should(BeClosed())
	s.Expect(s.cloud.Inventory()).To(ConsistOf("port web-0"))
	lease := &coordinationv1.Lease{ObjectMeta: inProvider("ironstack")}
	s.refresh(lease)
	s.Expect(lease.Spec.HolderIdentity).To(HaveValue(Equal("standby")), "the old leader releases nothing")
}

func loseLeaseInMidFence(at *watchedSite) {
	at.host.AddInstance(sim.InstanceSpec{OnVolume: true})
	at.applyInstanceHA(quickly, "dedicated: {}")
	pod := at.runPod()
	at.awaitReady(at.ha)
	at.adminTap.Once(faultproxy.Writes, faultproxy.DelayReply(at.takeLease(at.podMeta())))
	at.host.Crash()
	at.Eventually(pod.Exited()).Should(BeClosed())
	at.Expect(at.adminTap.Requests(faultproxy.Writes)).To(HaveLen(1))
}
