//go:build !e2e

package metal

import (
	"net/http"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
	"github.com/ironstack/ironstack/test/sim/metal"
)

func TestFailingDeployIsBoundedAndTheServerMoves(t *testing.T) {
	d := suite.StartMetal(t)
	broken, flaky := d.Mount("broken"), d.Mount("flaky")
	broken.FailNext(metal.Deploy, suite.Always)
	flaky.FailNext(metal.Deploy, suite.Tries-1)
	flaky.Refit(func(h *metal.Hardware) { h.CPUs *= 2 })
	d.Offer(broken, flaky)

	server := d.Ask("web")
	// The count must outlast the manager and every status.
	d.Eventually(func() metal.Journal { return broken.Journal().Of(metal.Failed) }).ShouldNot(BeEmpty())
	d.KillManager()
	d.EraseStatus(broken.Host)
	d.EraseStatus(server)
	d.RestartManager()
	d.AwaitReady(server)
	d.Expect(server.Status.HostName).To(Equal("flaky"))
	d.AwaitMessage(broken.Host, v1alpha1.ReasonSetAside, metal.ErrInjected.Error())
	d.Expect(broken.News().Of(metal.Failed)).To(HaveLen(suite.Tries))

	next := d.Ask("next")
	d.AwaitMessage(next, v1alpha1.ReasonNoHostAvailable, "1 set aside")
	broken.FailNext(metal.Deploy, 0)
	d.Annotate(broken.Host, v1alpha1.SetAsideAnnotation, "")
	d.AwaitReady(next)
	d.Expect(broken.Disk(0).ConfigDrive.Meta("name")).To(Equal("next"))
}

func TestBadImageDoesNotUseUpTheRack(t *testing.T) {
	suite.StartEarly(t)
	d := suite.StartMetal(t)
	machines := d.MountMany(suite.HostsTried+2, "inspection: None")
	for _, machine := range machines {
		machine.FailNext(metal.Deploy, suite.Always)
	}
	d.Offer(machines...)
	server := d.Ask("web")
	d.AwaitMessage(server, v1alpha1.ReasonDeployFailed, metal.ErrInjected.Error())
	d.Expect(d.Front.Requests(suite.Deploys)).To(HaveLen(suite.Tries * suite.HostsTried))

	// A returned host earns the server one more, even if it cannot have that one.
	d.Edit(machines[0].Host, func() {
		machines[0].Host.Spec.Maintenance = true
		delete(machines[0].Host.Annotations, v1alpha1.SetAsideAnnotation)
	})
	d.AwaitReason(machines[suite.HostsTried].Host, v1alpha1.ReasonSetAside)
	d.AwaitReason(server, v1alpha1.ReasonDeployFailed)
	d.Expect(machines[suite.HostsTried+1].News()).To(BeEmpty())
	d.Remove(server)
}

func TestMissingImageIsAwaitedAndSetsNoHostAside(t *testing.T) {
	suite.StartEarly(t)
	d := suite.StartMetal(t)
	machine := d.Mount("web", "inspection: None")
	d.Backend.SetImageMissing(suite.Ubuntu.URL, true)
	d.Register(machine)
	server := d.Ask("web")
	d.AwaitMessage(server, v1alpha1.ReasonImageNotFound, suite.Ubuntu.URL, "404")
	d.Eventually(d.Front.Requests).WithArguments(faultproxy.Matcher(suite.Deploys)).Should(HaveLen(suite.Tries))
	d.AwaitNode(machine, "deploy failed")
	d.Expect(machine.News()).To(BeEmpty())

	d.Backend.SetImageMissing(suite.Ubuntu.URL, false)
	d.AwaitReady(server)
}

func TestFailingInspectionOrCleaningSetsTheHostAside(t *testing.T) {
	d := suite.StartMetal(t)
	blind, dirty := d.Mount("blind"), d.Mount("dirty")
	blind.FailNext(metal.Inspection, suite.Always)
	dirty.FailNext(metal.Cleaning, suite.Always)
	d.Register(blind)
	server := d.InService(dirty, "automatedCleaningMode: Metadata")
	dirty.Store("the last tenant's")
	d.StartDeleting(server)
	for _, machine := range []*suite.Racked{blind, dirty} {
		d.AwaitMessage(machine.Host, v1alpha1.ReasonSetAside, metal.ErrInjected.Error())
		d.Expect(machine.News().Of(metal.Failed)).To(HaveLen(suite.Tries), machine.Name())
	}
	d.Await(dirty.Host, func(g Gomega) {
		g.Expect(dirty.Host.Annotations).To(HaveKeyWithValue(v1alpha1.DataKeptForAnnotation, d.Namespace))
	})
	next := d.Ask("next", "hostName: dirty")
	d.AwaitReason(next, v1alpha1.ReasonNoHostAvailable)

	blind.FailNext(metal.Inspection, 0)
	dirty.FailNext(metal.Cleaning, 0)
	d.Annotate(blind.Host, v1alpha1.SetAsideAnnotation, "")
	d.Annotate(dirty.Host, v1alpha1.SetAsideAnnotation, "")
	d.AwaitFree(blind)
	d.AwaitGone(server)
	d.AwaitReady(next)
	d.Expect(dirty.News().Of(metal.Erased, metal.ImageWritten).Kinds()).
		To(HaveExactElements(metal.Erased, metal.Erased, metal.ImageWritten))
	d.Refresh(dirty.Host)
	d.Expect(dirty.Host.Annotations).NotTo(HaveKey(v1alpha1.DataKeptForAnnotation))
}

func TestHostThatIsDetachedInAStuckReleaseKeepsItsAddress(t *testing.T) {
	d := suite.StartMetal(t)
	machine := d.Mount("web")
	d.Offer(machine)
	server := d.Ask("web",
		"networkData: {links: [{name: boot}], networks: [{link: boot, fromPool: {apiGroup: ipam.cluster.x-k8s.io, kind: "+
			"InClusterIPPool, name: nodes}}]}")
	claim := d.PlayPool(server, "192.0.2.20", "192.0.2.1")
	d.AwaitReady(server)
	suite.Forget(machine)
	d.Front.Always(faultproxy.All, faultproxy.Answer(http.StatusServiceUnavailable, ""))
	d.StartDeleting(server)
	d.Await(server, func(g Gomega) { g.Expect(suite.Readiness(server)).To(ContainSubstring(v1alpha1.AbandonAnnotation)) })

	d.Edit(machine.Host, func() { machine.Host.Spec.Detached = true })
	d.AwaitGone(server)
	d.Refresh(claim)
	d.Expect(claim.ObjectMeta).
		To(And(HaveField("DeletionTimestamp", BeNil()), HaveField("OwnerReferences", BeEmpty()), HaveField("Finalizers", BeEmpty())))
	d.Expect(machine.News()).To(BeEmpty())
}

func TestEveryLostReplyOfIronicIsSurvived(t *testing.T) {
	suite.StartEarly(t)
	d := suite.StartMetal(t)
	seen := map[string]bool{}
	// Only the first of each kind of write loses its reply. The tap calls a matcher under its lock.
	d.Front.Always(func(r faultproxy.Request) bool {
		kind := r.Method + r.Path + string(r.Body)
		isNew := !seen[kind]
		seen[kind] = true
		return isNew && r.Method != http.MethodGet
	}, faultproxy.LoseReply())
	machine := d.Mount("web")
	d.Remove(d.InService(machine))
	d.Remove(machine.Host)
	d.Expect(machine.Journal().Of(metal.Inspected, metal.ImageWritten, metal.Erased).Kinds()).
		To(HaveExactElements(metal.Inspected, metal.ImageWritten, metal.Erased))
	d.Expect(d.Backend.Nodes()).To(BeEmpty())
}

func TestDeployOutlastsAReplacedHostButNotItsServer(t *testing.T) {
	d := suite.StartMetal(t)
	machine, spare := d.Mount("a"), d.Mount("b")
	d.Offer(machine, spare)
	machine.Hold(metal.Deploy)
	server := d.Ask("web")
	d.AwaitNode(machine, "wait call-back")
	d.Await(machine.Host, func(g Gomega) { g.Expect(machine.Host.Status.State).To(Equal(v1alpha1.HostDeploying)) })
	// As kubectl replace does.
	d.Edit(machine.Host, func() { machine.Host.Annotations, machine.Host.Spec.Hardware = nil, nil })
	d.Await(machine.Host, func(g Gomega) { g.Expect(machine.Host.Annotations).To(HaveKey(v1alpha1.ClaimAnnotation)) })
	d.ExpectUntouched(spare)

	d.Remove(server)
	d.AwaitFree(machine)
	d.Expect(machine.News().Of(metal.ImageWritten, metal.Erased).Kinds()).To(HaveExactElements(metal.Erased))
}

func TestCleaningThatHasNotBegunCanBeCalledOff(t *testing.T) {
	d := suite.StartMetal(t)
	byServer, byHost, moved, blocker := d.Mount("by-server").PinRoot(), d.Mount("by-host").PinRoot(), d.Mount("moved"), d.Mount("blocker")
	leaving, bystander := []*suite.Racked{byServer, byHost, moved}, d.Mount("bystander").RunLegacy()
	d.Register(byServer, byHost, moved, blocker)
	servers := d.DeployOn(leaving, "automatedCleaningMode: Metadata")
	d.Edit(d.Service, func() { d.Service.Spec.ProvisioningLimit = 1 })
	freeSlot := blocker.Hold(metal.Deploy)
	d.Ask("blocker")
	d.AwaitNode(blocker, "wait call-back")
	for i, machine := range leaving {
		machine.Store("ceph")
		d.StartDeleting(servers[i])
	}
	for _, machine := range leaving {
		d.AwaitReason(machine.Host, v1alpha1.ReasonQueued)
	}

	d.Edit(servers[0], func() { servers[0].Spec.AutomatedCleaningMode = v1alpha1.CleaningNone })
	d.Edit(byHost.Host, func() { byHost.Host.Spec.AutomatedCleaningMode = v1alpha1.CleaningNone })
	d.Edit(moved.Host, func() { moved.Host.Spec.BMC = bystander.Host.Spec.BMC })
	d.AwaitGone(servers[0], servers[1], servers[2])
	freeSlot()
	d.AwaitFree(byServer, byHost)
	d.AwaitMessage(moved.Host, v1alpha1.ReasonBMCUnconfirmed, v1alpha1.ConfirmBMCAnnotation)
	d.AwaitNode(blocker, "active")
	d.Expect(bystander.News().Kinds()).To(HaveExactElements(metal.Inspected), "a mistyped address leads to another machine")
	for _, machine := range leaving {
		d.Expect(machine.Disk(1).Data).To(Equal("ceph"), machine.Name())
		d.Expect(machine.Host.Annotations).To(HaveKeyWithValue(v1alpha1.DataKeptForAnnotation, d.Namespace))
	}
}
