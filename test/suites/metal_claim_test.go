//go:build !e2e

package suites

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/sim/metal"
)

func TestServerTakesTheSmallestHostThatFitsOrSaysWhyNoneDoes(t *testing.T) {
	d := startMetal(t)
	sized := func(name string, cpus int, domain string) *racked {
		machine := d.mount(name)
		machine.Refit(func(h *metal.Hardware) { h.CPUs, h.MemoryMiB = cpus, cpus<<12 })
		machine.host.Labels[v1alpha1.FailureDomainLabel] = domain
		return machine
	}
	large := sized("a-large", 64, "r1")
	medium := sized("b-medium", 32, "r1")
	small := sized("c-small", 8, "r1")
	far := sized("d-far", 128, "r2")
	serviced := sized("e-serviced", 32, "r1")
	far.host.Labels["gpu"] = "yes"
	d.offer(large, medium, small, far, serviced)
	d.edit(serviced.host, func() { serviced.host.Spec.Maintenance = true })
	d.awaitReason(serviced.host, v1alpha1.ReasonMaintenance)

	const big = "requirements: {minCPUs: 16, minMemoryGiB: 128}"
	expectHost := func(server *v1alpha1.BareMetalServer, machine *racked) {
		d.t.Helper()
		d.awaitReady(server)
		d.Expect(server.Status).To(
			And(HaveField("HostName", machine.Name()), HaveField("FailureDomain", machine.host.Labels[v1alpha1.FailureDomainLabel])))
		d.Expect(machine.disk(0).ConfigDrive.Meta("name")).To(Equal(server.Name))
	}
	first := d.ask("first", big)
	expectHost(first, medium)
	expectHost(d.ask("second", big, "failureDomain: r1"), large)
	bound := d.ask("bound", big, "failureDomain: r1")
	d.awaitReason(bound, v1alpha1.ReasonNoHostAvailable)
	expectHost(d.ask("picky", "hostSelector: {matchLabels: {gpu: \"yes\"}}"), far)
	unbound := d.ask("unbound", big)
	d.awaitMessage(unbound, v1alpha1.ReasonNoHostAvailable, "5 hosts: ", "3 in use", "1 too small", "1 in maintenance")
	d.awaitReason(d.ask("arm", "requirements: {architecture: aarch64}"), v1alpha1.ReasonNoHostAvailable)
	d.awaitReason(d.ask("named", "hostName: absent"), v1alpha1.ReasonNoHostAvailable)
	d.Expect(slices.Concat(small.news(), serviced.news())).To(BeEmpty())

	d.remove(unbound, first)
	expectHost(bound, medium)
	late := d.ask("late", big)
	d.awaitReason(late, v1alpha1.ReasonNoHostAvailable)
	d.edit(serviced.host, func() { serviced.host.Spec.Maintenance = false })
	expectHost(late, serviced)
}

func TestFiftyServersRaceForTwentyHosts(t *testing.T) {
	startEarly(t)
	d := startMetal(t)
	machines := d.mountMany(20, "inspection: None")
	d.offer(machines...)
	d.killManager()
	for i := range 50 {
		d.ask(fmt.Sprint("web-", i))
	}
	d.restartManager()
	// A second start falls into the race, with some claims half made.
	d.Eventually(d.allServers).WithPolling(20 * time.Millisecond).
		Should(ContainElement(HaveField("Annotations", HaveKey(v1alpha1.HostAnnotation))))
	d.restartManager()

	holders := map[string]string{}
	d.Eventually(func(g Gomega) {
		reasons := map[string]int{}
		for _, server := range d.allServers() {
			reason, _, _ := strings.Cut(readiness(&server), ":")
			reasons[reason]++
			if reason == v1alpha1.ReasonReady {
				holders[server.Status.HostName] = server.Name
			}
		}
		g.Expect(reasons).To(Equal(map[string]int{v1alpha1.ReasonReady: 20, v1alpha1.ReasonNoHostAvailable: 30}))
	}).WithPolling(time.Second).Should(Succeed())
	d.Expect(holders).To(HaveLen(20))
	for _, machine := range machines {
		d.refresh(machine.host)
		d.Expect(machine.host.Annotations).To(HaveKeyWithValue(v1alpha1.ClaimAnnotation, d.namespace+"/"+holders[machine.Name()]))
		d.Expect(machine.disk(0).ConfigDrive.Meta("name")).To(Equal(holders[machine.Name()]))
		d.Expect(machine.news().Of(metal.ImageWritten, metal.Erased).Kinds()).To(HaveExactElements(metal.ImageWritten))
	}

	rest := time.Now()
	d.expectUntouched(machines...)
	d.Expect(d.front.Requests(func(r faultproxy.Request) bool { return r.At.After(rest) })).To(
		HaveEach(And(HaveField("Method", http.MethodGet), HaveField("Path", BeElementOf("/v1/nodes", "/v1/drivers")))),
		"at rest no host costs a request of its own")
}

func TestRestoredServerDoesNotTakeBackAHostThatAnotherHolds(t *testing.T) {
	d := startMetal(t)
	machine, spare := d.mount("wanted"), d.mount("spare")
	d.offer(machine)
	old := d.ask("old")
	d.awaitReady(old)
	backup := &v1alpha1.BareMetalServer{ObjectMeta: d.watched("old"), Spec: *old.Spec.DeepCopy()}
	backup.Annotations = maps.Clone(old.Annotations)
	d.remove(old)
	holder := d.deployOn([]*racked{machine})[0]
	d.offer(spare)

	d.create(backup)
	d.awaitReason(backup, v1alpha1.ReasonHostLost)
	d.remove(backup)
	d.expectUntouched(machine, spare)
	d.awaitReady(holder)
}

func TestClaimOutlivesItsServerUntilAnAdminConsents(t *testing.T) {
	d := startMetal(t)
	machine := d.mount("web").pinRoot()
	server := d.inService(machine)
	d.killManager()
	d.lose(server)
	namesake := d.ask("web")
	d.restartManager()
	d.awaitMessage(machine.host, v1alpha1.ReasonServerMissing, v1alpha1.ConsentAnnotation)
	d.awaitReason(namesake, v1alpha1.ReasonNoHostAvailable)
	d.expectUntouched(machine)

	d.annotate(machine.host, v1alpha1.ConsentAnnotation, "true")
	d.awaitReady(namesake)
	d.refresh(machine.host)
	d.Expect(machine.host.Annotations).NotTo(HaveKey(v1alpha1.ConsentAnnotation))
	d.Expect(machine.news().Of(metal.ImageWritten, metal.Erased).Kinds()).
		To(HaveExactElements(metal.Erased, metal.Erased, metal.ImageWritten))
}

func TestWorkInFlightIsBounded(t *testing.T) {
	d := startMetal(t)
	const limit = 2
	d.edit(d.service, func() { d.service.Spec.ProvisioningLimit = limit })
	d.awaitReady(d.service)
	machines := d.mountMany(5)
	d.offer(machines...)

	release := map[*racked]func(){}
	var servers []client.Object
	for _, machine := range machines {
		release[machine] = machine.Hold(metal.Deploy)
		servers = append(servers, d.ask(machine.Name()))
	}
	started := func() []*racked {
		return slices.DeleteFunc(slices.Clone(machines), func(machine *racked) bool { return !machine.On() })
	}
	d.Eventually(started).Should(HaveLen(limit))
	d.restartManager()
	d.awaitNodeListings()
	d.Expect(started()).To(HaveLen(limit))
	release[started()[0]]()
	d.Eventually(started).Should(HaveLen(limit + 1))

	for _, let := range release {
		let()
	}
	d.Eventually(started).Should(HaveLen(len(machines)))
	d.remove(servers...)
	d.awaitFree(machines...)
	d.Expect(d.backend.MostInFlight()).To(Equal(limit))
}
