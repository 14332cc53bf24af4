//go:build !e2e

package suites

import (
	"bytes"
	"net/http"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/sim/metal"
)

const (
	tries, hostsTried = 3, 3
	always            = 1000
)

func TestFailingDeployIsBoundedAndTheServerMoves(t *testing.T) {
	d := startMetal(t)
	broken, flaky := d.mount("broken"), d.mount("flaky")
	broken.FailNext(metal.Deploy, always)
	flaky.FailNext(metal.Deploy, tries-1)
	flaky.Refit(func(h *metal.Hardware) { h.CPUs *= 2 })
	d.offer(broken, flaky)

	server := d.ask("web")
	// The count must outlast the manager and every status.
	d.Eventually(func() metal.Journal { return broken.Journal().Of(metal.Failed) }).ShouldNot(BeEmpty())
	d.killManager()
	d.eraseStatus(broken.host)
	d.eraseStatus(server)
	d.restartManager()
	d.awaitReady(server)
	d.Expect(server.Status.HostName).To(Equal("flaky"))
	d.awaitMessage(broken.host, v1alpha1.ReasonSetAside, metal.ErrInjected.Error())
	d.Expect(broken.news().Of(metal.Failed)).To(HaveLen(tries))

	next := d.ask("next")
	d.awaitMessage(next, v1alpha1.ReasonNoHostAvailable, "1 set aside")
	broken.FailNext(metal.Deploy, 0)
	d.annotate(broken.host, v1alpha1.SetAsideAnnotation, "")
	d.awaitReady(next)
	d.Expect(broken.disk(0).ConfigDrive.Meta("name")).To(Equal("next"))
}

func TestBadImageDoesNotUseUpTheRack(t *testing.T) {
	startEarly(t)
	d := startMetal(t)
	machines := d.mountMany(hostsTried+2, "inspection: None")
	for _, machine := range machines {
		machine.FailNext(metal.Deploy, always)
	}
	d.offer(machines...)
	server := d.ask("web")
	d.awaitMessage(server, v1alpha1.ReasonDeployFailed, metal.ErrInjected.Error())
	d.Expect(d.front.Requests(deploys)).To(HaveLen(tries * hostsTried))

	// A returned host earns the server one more, even if it cannot have that one.
	d.edit(machines[0].host, func() {
		machines[0].host.Spec.Maintenance = true
		delete(machines[0].host.Annotations, v1alpha1.SetAsideAnnotation)
	})
	d.awaitReason(machines[hostsTried].host, v1alpha1.ReasonSetAside)
	d.awaitReason(server, v1alpha1.ReasonDeployFailed)
	d.Expect(machines[hostsTried+1].news()).To(BeEmpty())
	d.remove(server)
}

func TestMissingImageIsAwaitedAndSetsNoHostAside(t *testing.T) {
	startEarly(t)
	d := startMetal(t)
	machine := d.mount("web", "inspection: None")
	d.backend.SetImageMissing(ubuntu.URL, true)
	d.register(machine)
	server := d.ask("web")
	d.awaitMessage(server, v1alpha1.ReasonImageNotFound, ubuntu.URL, "404")
	d.Eventually(d.front.Requests).WithArguments(faultproxy.Matcher(deploys)).Should(HaveLen(tries))
	d.awaitNode(machine, "deploy failed")
	d.Expect(machine.news()).To(BeEmpty())

	d.backend.SetImageMissing(ubuntu.URL, false)
	d.awaitReady(server)
}

func deploys(r faultproxy.Request) bool {
	return strings.HasSuffix(r.Path, "/states/provision") && bytes.Contains(r.Body, []byte(`"target":"active"`))
}

func TestFailingInspectionOrCleaningSetsTheHostAside(t *testing.T) {
	d := startMetal(t)
	blind, dirty := d.mount("blind"), d.mount("dirty")
	blind.FailNext(metal.Inspection, always)
	dirty.FailNext(metal.Cleaning, always)
	d.register(blind)
	server := d.inService(dirty, "automatedCleaningMode: Metadata")
	dirty.store("the last tenant's")
	d.startDeleting(server)
	for _, machine := range []*racked{blind, dirty} {
		d.awaitMessage(machine.host, v1alpha1.ReasonSetAside, metal.ErrInjected.Error())
		d.Expect(machine.news().Of(metal.Failed)).To(HaveLen(tries), machine.Name())
	}
	d.await(dirty.host, func(g Gomega) {
		g.Expect(dirty.host.Annotations).To(HaveKeyWithValue(v1alpha1.DataKeptForAnnotation, d.namespace))
	})
	next := d.ask("next", "hostName: dirty")
	d.awaitReason(next, v1alpha1.ReasonNoHostAvailable)

	blind.FailNext(metal.Inspection, 0)
	dirty.FailNext(metal.Cleaning, 0)
	d.annotate(blind.host, v1alpha1.SetAsideAnnotation, "")
	d.annotate(dirty.host, v1alpha1.SetAsideAnnotation, "")
	d.awaitFree(blind)
	d.awaitGone(server)
	d.awaitReady(next)
	d.Expect(dirty.news().Of(metal.Erased, metal.ImageWritten).Kinds()).
		To(HaveExactElements(metal.Erased, metal.Erased, metal.ImageWritten))
	d.refresh(dirty.host)
	d.Expect(dirty.host.Annotations).NotTo(HaveKey(v1alpha1.DataKeptForAnnotation))
}

func TestHostThatIsDetachedInAStuckReleaseKeepsItsAddress(t *testing.T) {
	d := startMetal(t)
	machine := d.mount("web")
	d.offer(machine)
	server := d.ask("web",
		"networkData: {links: [{name: boot}], networks: [{link: boot, fromPool: {apiGroup: ipam.cluster.x-k8s.io, kind: "+
			"InClusterIPPool, name: nodes}}]}")
	claim := d.playPool(server, "192.0.2.20", "192.0.2.1")
	d.awaitReady(server)
	forget(machine)
	d.front.Always(faultproxy.All, faultproxy.Answer(http.StatusServiceUnavailable, ""))
	d.startDeleting(server)
	d.await(server, func(g Gomega) { g.Expect(readiness(server)).To(ContainSubstring(v1alpha1.AbandonAnnotation)) })

	d.edit(machine.host, func() { machine.host.Spec.Detached = true })
	d.awaitGone(server)
	d.refresh(claim)
	d.Expect(claim.ObjectMeta).
		To(And(HaveField("DeletionTimestamp", BeNil()), HaveField("OwnerReferences", BeEmpty()), HaveField("Finalizers", BeEmpty())))
	d.Expect(machine.news()).To(BeEmpty())
}

func TestEveryLostReplyOfIronicIsSurvived(t *testing.T) {
	startEarly(t)
	d := startMetal(t)
	seen := map[string]bool{}
	// Only the first of each kind of write loses its reply. The tap calls a matcher under its lock.
	d.front.Always(func(r faultproxy.Request) bool {
		kind := r.Method + r.Path + string(r.Body)
		isNew := !seen[kind]
		seen[kind] = true
		return isNew && r.Method != http.MethodGet
	}, faultproxy.LoseReply())
	machine := d.mount("web")
	d.remove(d.inService(machine))
	d.remove(machine.host)
	d.Expect(machine.Journal().Of(metal.Inspected, metal.ImageWritten, metal.Erased).Kinds()).
		To(HaveExactElements(metal.Inspected, metal.ImageWritten, metal.Erased))
	d.Expect(d.backend.Nodes()).To(BeEmpty())
}

func TestDeployOutlastsAReplacedHostButNotItsServer(t *testing.T) {
	d := startMetal(t)
	machine, spare := d.mount("a"), d.mount("b")
	d.offer(machine, spare)
	machine.Hold(metal.Deploy)
	server := d.ask("web")
	d.awaitNode(machine, "wait call-back")
	d.await(machine.host, func(g Gomega) { g.Expect(machine.host.Status.State).To(Equal(v1alpha1.HostDeploying)) })
	// As kubectl replace does.
	d.edit(machine.host, func() { machine.host.Annotations, machine.host.Spec.Hardware = nil, nil })
	d.await(machine.host, func(g Gomega) { g.Expect(machine.host.Annotations).To(HaveKey(v1alpha1.ClaimAnnotation)) })
	d.expectUntouched(spare)

	d.remove(server)
	d.awaitFree(machine)
	d.Expect(machine.news().Of(metal.ImageWritten, metal.Erased).Kinds()).To(HaveExactElements(metal.Erased))
}

func TestCleaningThatHasNotBegunCanBeCalledOff(t *testing.T) {
	d := startMetal(t)
	byServer, byHost, moved, blocker := d.mount("by-server").pinRoot(), d.mount("by-host").pinRoot(), d.mount("moved"), d.mount("blocker")
	leaving, bystander := []*racked{byServer, byHost, moved}, d.mount("bystander").runLegacy()
	d.register(byServer, byHost, moved, blocker)
	servers := d.deployOn(leaving, "automatedCleaningMode: Metadata")
	d.edit(d.service, func() { d.service.Spec.ProvisioningLimit = 1 })
	freeSlot := blocker.Hold(metal.Deploy)
	d.ask("blocker")
	d.awaitNode(blocker, "wait call-back")
	for i, machine := range leaving {
		machine.store("ceph")
		d.startDeleting(servers[i])
	}
	for _, machine := range leaving {
		d.awaitReason(machine.host, v1alpha1.ReasonQueued)
	}

	d.edit(servers[0], func() { servers[0].Spec.AutomatedCleaningMode = v1alpha1.CleaningNone })
	d.edit(byHost.host, func() { byHost.host.Spec.AutomatedCleaningMode = v1alpha1.CleaningNone })
	d.edit(moved.host, func() { moved.host.Spec.BMC = bystander.host.Spec.BMC })
	d.awaitGone(servers[0], servers[1], servers[2])
	freeSlot()
	d.awaitFree(byServer, byHost)
	d.awaitMessage(moved.host, v1alpha1.ReasonBMCUnconfirmed, v1alpha1.ConfirmBMCAnnotation)
	d.awaitNode(blocker, "active")
	d.Expect(bystander.news().Kinds()).To(HaveExactElements(metal.Inspected), "a mistyped address leads to another machine")
	for _, machine := range leaving {
		d.Expect(machine.disk(1).Data).To(Equal("ceph"), machine.Name())
		d.Expect(machine.host.Annotations).To(HaveKeyWithValue(v1alpha1.DataKeptForAnnotation, d.namespace))
	}
}
