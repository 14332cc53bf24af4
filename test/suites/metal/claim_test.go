//go:build !e2e

package metal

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
	"github.com/ironstack/ironstack/test/framework/suite"
	"github.com/ironstack/ironstack/test/sim/metal"
)

func TestServerTakesTheSmallestHostThatFitsOrSaysWhyNoneDoes(t *testing.T) {
	d := suite.StartMetal(t)
	sized := func(name string, cpus int, domain string) *suite.Racked {
		machine := d.Mount(name)
		machine.Refit(func(h *metal.Hardware) { h.CPUs, h.MemoryMiB = cpus, cpus<<12 })
		machine.Host.Labels[v1alpha1.FailureDomainLabel] = domain
		return machine
	}
	large := sized("a-large", 64, "r1")
	medium := sized("b-medium", 32, "r1")
	small := sized("c-small", 8, "r1")
	far := sized("d-far", 128, "r2")
	serviced := sized("e-serviced", 32, "r1")
	far.Host.Labels["gpu"] = "yes"
	d.Offer(large, medium, small, far, serviced)
	d.Edit(serviced.Host, func() { serviced.Host.Spec.Maintenance = true })
	d.AwaitReason(serviced.Host, v1alpha1.ReasonMaintenance)

	const big = "requirements: {minCPUs: 16, minMemoryGiB: 128}"
	expectHost := func(server *v1alpha1.BareMetalServer, machine *suite.Racked) {
		d.T.Helper()
		d.AwaitReady(server)
		d.Expect(server.Status).To(
			And(HaveField("HostName", machine.Name()), HaveField("FailureDomain", machine.Host.Labels[v1alpha1.FailureDomainLabel])))
		d.Expect(machine.Disk(0).ConfigDrive.Meta("name")).To(Equal(server.Name))
	}
	first := d.Ask("first", big)
	expectHost(first, medium)
	expectHost(d.Ask("second", big, "failureDomain: r1"), large)
	bound := d.Ask("bound", big, "failureDomain: r1")
	d.AwaitReason(bound, v1alpha1.ReasonNoHostAvailable)
	expectHost(d.Ask("picky", "hostSelector: {matchLabels: {gpu: \"yes\"}}"), far)
	unbound := d.Ask("unbound", big)
	d.AwaitMessage(unbound, v1alpha1.ReasonNoHostAvailable, "5 hosts: ", "3 in use", "1 too small", "1 in maintenance")
	d.AwaitReason(d.Ask("arm", "requirements: {architecture: aarch64}"), v1alpha1.ReasonNoHostAvailable)
	d.AwaitReason(d.Ask("named", "hostName: absent"), v1alpha1.ReasonNoHostAvailable)
	d.Expect(slices.Concat(small.News(), serviced.News())).To(BeEmpty())

	d.Remove(unbound, first)
	expectHost(bound, medium)
	late := d.Ask("late", big)
	d.AwaitReason(late, v1alpha1.ReasonNoHostAvailable)
	d.Edit(serviced.Host, func() { serviced.Host.Spec.Maintenance = false })
	expectHost(late, serviced)
}

func TestFiftyServersRaceForTwentyHosts(t *testing.T) {
	suite.StartEarly(t)
	d := suite.StartMetal(t)
	machines := d.MountMany(20, "inspection: None")
	d.Offer(machines...)
	d.KillManager()
	for i := range 50 {
		d.Ask(fmt.Sprint("web-", i))
	}
	d.RestartManager()
	// A second start falls into the race, with some claims half made.
	d.Eventually(d.AllServers).WithPolling(20 * time.Millisecond).
		Should(ContainElement(HaveField("Annotations", HaveKey(v1alpha1.HostAnnotation))))
	d.RestartManager()

	holders := map[string]string{}
	d.Eventually(func(g Gomega) {
		reasons := map[string]int{}
		for _, server := range d.AllServers() {
			reason, _, _ := strings.Cut(suite.Readiness(&server), ":")
			reasons[reason]++
			if reason == v1alpha1.ReasonReady {
				holders[server.Status.HostName] = server.Name
			}
		}
		g.Expect(reasons).To(Equal(map[string]int{v1alpha1.ReasonReady: 20, v1alpha1.ReasonNoHostAvailable: 30}))
	}).WithPolling(time.Second).Should(Succeed())
	d.Expect(holders).To(HaveLen(20))
	for _, machine := range machines {
		d.Refresh(machine.Host)
		d.Expect(machine.Host.Annotations).To(HaveKeyWithValue(v1alpha1.ClaimAnnotation, d.Namespace+"/"+holders[machine.Name()]))
		d.Expect(machine.Disk(0).ConfigDrive.Meta("name")).To(Equal(holders[machine.Name()]))
		d.Expect(machine.News().Of(metal.ImageWritten, metal.Erased).Kinds()).To(HaveExactElements(metal.ImageWritten))
	}

	rest := time.Now()
	d.ExpectUntouched(machines...)
	d.Expect(d.Front.Requests(func(r faultproxy.Request) bool { return r.At.After(rest) })).To(
		HaveEach(And(HaveField("Method", http.MethodGet), HaveField("Path", BeElementOf("/v1/nodes", "/v1/drivers")))),
		"at rest no host costs a request of its own")
}

func TestRestoredServerDoesNotTakeBackAHostThatAnotherHolds(t *testing.T) {
	d := suite.StartMetal(t)
	machine, spare := d.Mount("wanted"), d.Mount("spare")
	d.Offer(machine)
	old := d.Ask("old")
	d.AwaitReady(old)
	backup := &v1alpha1.BareMetalServer{ObjectMeta: d.Watched("old"), Spec: *old.Spec.DeepCopy()}
	backup.Annotations = maps.Clone(old.Annotations)
	d.Remove(old)
	holder := d.DeployOn([]*suite.Racked{machine})[0]
	d.Offer(spare)

	d.Create(backup)
	d.AwaitReason(backup, v1alpha1.ReasonHostLost)
	d.Remove(backup)
	d.ExpectUntouched(machine, spare)
	d.AwaitReady(holder)
}

func TestClaimOutlivesItsServerUntilAnAdminConsents(t *testing.T) {
	d := suite.StartMetal(t)
	machine := d.Mount("web").PinRoot()
	server := d.InService(machine)
	d.KillManager()
	d.Lose(server)
	namesake := d.Ask("web")
	d.RestartManager()
	d.AwaitMessage(machine.Host, v1alpha1.ReasonServerMissing, v1alpha1.ConsentAnnotation)
	d.AwaitReason(namesake, v1alpha1.ReasonNoHostAvailable)
	d.ExpectUntouched(machine)

	d.Annotate(machine.Host, v1alpha1.ConsentAnnotation, "true")
	d.AwaitReady(namesake)
	d.Refresh(machine.Host)
	d.Expect(machine.Host.Annotations).NotTo(HaveKey(v1alpha1.ConsentAnnotation))
	d.Expect(machine.News().Of(metal.ImageWritten, metal.Erased).Kinds()).
		To(HaveExactElements(metal.Erased, metal.Erased, metal.ImageWritten))
}

func TestWorkInFlightIsBounded(t *testing.T) {
	d := suite.StartMetal(t)
	const limit = 2
	d.Edit(d.Service, func() { d.Service.Spec.ProvisioningLimit = limit })
	d.AwaitReady(d.Service)
	machines := d.MountMany(5)
	d.Offer(machines...)

	release := map[*suite.Racked]func(){}
	var servers []client.Object
	for _, machine := range machines {
		release[machine] = machine.Hold(metal.Deploy)
		servers = append(servers, d.Ask(machine.Name()))
	}
	started := func() []*suite.Racked {
		return slices.DeleteFunc(slices.Clone(machines), func(machine *suite.Racked) bool { return !machine.On() })
	}
	d.Eventually(started).Should(HaveLen(limit))
	d.RestartManager()
	d.AwaitNodeListings()
	d.Expect(started()).To(HaveLen(limit))
	release[started()[0]]()
	d.Eventually(started).Should(HaveLen(limit + 1))

	for _, let := range release {
		let()
	}
	d.Eventually(started).Should(HaveLen(len(machines)))
	d.Remove(servers...)
	d.AwaitFree(machines...)
	d.Expect(d.Backend.MostInFlight()).To(Equal(limit))
}
