//go:build !e2e

package suites

import (
	"bytes"
	"net/http"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/sim/metal"
	"github.com/ironstack/ironstack/test/tap"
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
	d := startMetal(t)
	machines := d.mountMany(hostsTried+1, "inspection: None")
	d.offer(machines...)
	d.backend.RemoveImage(ubuntu.URL)
	server := d.ask("web")
	d.await(server, func(g Gomega) { g.Expect(server.Status.Record.FailedHosts).To(HaveLen(hostsTried)) })
	d.awaitMessage(server, v1alpha1.ReasonDeployFailed, "404")
	d.expectUntouched(slices.DeleteFunc(machines, func(machine *racked) bool { return slices.Contains(server.Status.Record.FailedHosts, machine.Name()) })...)
	d.Expect(d.front.Requests(deploys)).To(HaveLen(tries * hostsTried))
	d.remove(server)
}

func deploys(r tap.Request) bool {
	return strings.HasSuffix(r.Path, "/states/provision") && bytes.Contains(r.Body, []byte(`"target":"active"`))
}

func TestFailingInspectionOrCleaningSetsTheHostAside(t *testing.T) {
	d := startMetal(t)
	blind, dirty := d.mount("blind"), d.mount("dirty")
	blind.FailNext(metal.Inspection, always)
	dirty.FailNext(metal.Cleaning, always)
	d.register(blind)
	server := d.inService(dirty)
	dirty.store("the last tenant's")
	d.startDeleting(server)
	for _, machine := range []*racked{blind, dirty} {
		d.awaitMessage(machine.host, v1alpha1.ReasonSetAside, metal.ErrInjected.Error())
		d.Expect(machine.news().Of(metal.Failed)).To(HaveLen(tries), machine.Name())
	}
	next := d.ask("next", "hostName: dirty")
	d.awaitReason(next, v1alpha1.ReasonNoHostAvailable)

	blind.FailNext(metal.Inspection, 0)
	dirty.FailNext(metal.Cleaning, 0)
	d.annotate(blind.host, v1alpha1.SetAsideAnnotation, "")
	d.annotate(dirty.host, v1alpha1.SetAsideAnnotation, "")
	d.awaitFree(blind)
	d.awaitGone(server)
	d.awaitReady(next)
	d.Expect(dirty.news().Of(metal.Erased, metal.ImageWritten).Kinds()).To(HaveExactElements(metal.Erased, metal.ImageWritten))
}

func TestEveryLostReplyOfIronicIsSurvived(t *testing.T) {
	d := startMetal(t)
	seen := map[string]bool{}
	// Only the first of each kind of write loses its reply. The tap calls a matcher under its lock.
	d.front.Always(func(r tap.Request) bool {
		kind := r.Method + r.Path + string(r.Body)
		isNew := !seen[kind]
		seen[kind] = true
		return isNew && r.Method != http.MethodGet
	}, tap.LoseReply())
	machine := d.mount("web")
	d.remove(d.inService(machine))
	d.remove(machine.host)
	d.Expect(machine.Journal().Of(metal.Inspected, metal.ImageWritten, metal.Erased).Kinds()).To(HaveExactElements(metal.Inspected, metal.ImageWritten, metal.Erased))
	d.Expect(d.backend.Nodes()).To(BeEmpty())
}

func TestServerIsDeletedWhileItDeploys(t *testing.T) {
	d := startMetal(t)
	machine := d.mount("web")
	d.offer(machine)
	machine.Hold(metal.Deploy)
	server := d.ask("web")
	d.awaitNode(machine, "wait call-back")
	d.remove(server)
	d.awaitFree(machine)
	d.Expect(machine.news().Of(metal.ImageWritten, metal.Erased).Kinds()).To(HaveExactElements(metal.Erased))
}
