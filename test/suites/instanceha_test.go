//go:build !e2e

package suites

import (
	"net/http"
	"testing"

	. "github.com/onsi/gomega"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/region"
	"github.com/ironstack/ironstack/test/sim"
)

func TestInstanceHADeclines(t *testing.T) {
	tellSideBySide(t, map[string]testCase{
		"for a host in maintenance": {name: "maintenance", run: func(at *watchedSite) {
			at.host.AddInstance(sim.InstanceSpec{Name: "web", OnVolume: true})
			at.host.Disable("")
			at.host.Crash()
			at.protect()
			at.awaitDeclining(v1alpha1.ReasonHostDisabled)
			at.Expect(at.evacuations()).To(BeEmpty())
			at.Expect(at.adminTap.Requests(faultproxy.To("compute"))).To(HaveEach(Satisfy(servicePolls)), "a poll is one request")
		}},
		"when too many hosts fall silent, and until those that are well have been heard": {name: "partition", run: func(at *watchedSite) {
			at.protect(`staleAfter: 8s`)
			var mend []func()
			for _, host := range at.region.Hosts()[:3] {
				host.AddInstance(sim.InstanceSpec{Name: "web", OnVolume: true})
				mend = append(mend, host.StopCompute())
			}
			at.awaitSilent("compute3", v1alpha1.ReasonTooManyFailures)
			at.awaitDeclining(v1alpha1.ReasonTooManyFailures)
			mend[0]()
			at.awaitSilent("compute3", v1alpha1.ReasonSettling)
			mend[1]()
			at.awaitEvacuation("compute3", v1alpha1.EvacuationCompleted)
			at.expectUntouched(at.region.Hosts()[:2]...)
		}},
		"while it is cut off from Nova": {name: "isolated", run: func(at *watchedSite) {
			at.protect()
			mend := at.adminTap.Always(faultproxy.To("compute"), faultproxy.Answer(http.StatusInternalServerError, ""))
			revive := at.host.StopCompute()
			at.awaitDeclining(v1alpha1.ReasonCloudUnavailable)
			at.awaitServicePolls(5)
			revive()
			mend()
			at.awaitCondition(v1alpha1.ActingCondition, v1alpha1.ReasonActing)
			at.expectUntouched(at.region.Hosts()...)
		}},
		"while no scheduler is up": {name: "schedulers", run: func(at *watchedSite) {
			at.protect()
			mend := at.region.StopSchedulers()
			at.host.Crash()
			at.awaitSilent("compute1", v1alpha1.ReasonSchedulersDown)
			at.awaitDeclining(v1alpha1.ReasonSchedulersDown)
			mend()
			at.awaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
		}},
		"while it is paused": {name: "paused", run: func(at *watchedSite) {
			web := at.host.AddInstance(sim.InstanceSpec{Name: "web", OnVolume: true})
			at.protect()
			at.annotate(at.ha, clusterv1.PausedAnnotation, "true")
			at.awaitPaused(at.ha)
			at.host.Crash()
			// There are no polls to count, so this waits for twice staleAfter.
			at.Consistently(at.evacuations, "10s", "500ms").Should(BeEmpty())
			at.expectUntouched(at.region.Hosts()...)
			at.annotate(at.ha, clusterv1.PausedAnnotation, "")
			at.awaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
			at.expectMovedOnce(web)
		}},
		"in a dry run, and beside an older one": {name: "dry", run: func(at *watchedSite) {
			at.host.Crash()
			at.protect(`dryRun: true`)
			at.awaitSilent("compute1", v1alpha1.ReasonDryRun)
			at.awaitDeclining(v1alpha1.ReasonDryRun)
			at.Expect(at.evacuations()).To(BeEmpty())

			twin := &v1alpha1.InstanceHA{ObjectMeta: at.meta("dry-twin"), Spec: at.ha.Spec}
			at.create(twin)
			at.awaitReady(twin)
			at.edit(at.ha, func() { at.ha.Spec.DryRun = false })
			at.edit(twin, func() { twin.Spec.DryRun = false })
			at.Expect(at.awaitReason(twin, v1alpha1.ReasonDuplicateInstanceHA).Message).To(ContainSubstring("/dry watches the same hosts"))
			at.awaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
			at.remove(twin)
		}},
		"while a filter's listing fails": {name: "listing", run: func(at *watchedSite) {
			at.region.SetFlavor("safe", map[string]string{"evacuable": "true"})
			at.region.SetFlavor("unsafe", map[string]string{"non-evacuable": "true"})
			at.region.AddImage("tagged", nil, "evacuable")
			at.region.AddImage("mistagged", nil, "non-evacuable")
			add := at.host.AddInstance
			moved := []string{
				add(sim.InstanceSpec{Flavor: "safe"}), add(sim.InstanceSpec{Image: "tagged"}),
				add(sim.InstanceSpec{Image: "tagged", OnVolume: true}),
			}
			add(sim.InstanceSpec{Flavor: "unsafe", Image: "mistagged"})
			add(sim.InstanceSpec{Flavor: "safe", Name: "by-name"})
			mend := at.adminTap.Always(faultproxy.To("image"), faultproxy.Answer(http.StatusInternalServerError, ""))
			at.host.Crash()
			at.protect(`{evacuable: {flavors: true, images: true}, skipInstanceNames: [by-name], evacuation: {rebuild: true}}`)
			at.awaitDeclining(v1alpha1.ReasonListingFailed)
			mend()
			at.Expect(at.awaitEvacuation("compute1", v1alpha1.EvacuationCompleted).Status.Summary).To(Equal("3 Evacuated, 2 Skipped"))
			at.expectMovedOnce(moved...)
		}},
		"for a host outside the tagged aggregates": {name: "aggregates", run: func(at *watchedSite) {
			at.region.AddAggregate("cattle", map[string]string{"non-evacuable": "true"}, "compute1")
			at.region.AddAggregate("pets", map[string]string{"evacuable": "true"}, "compute2")
			at.host.AddInstance(sim.InstanceSpec{Name: "web", OnVolume: true})
			revive := at.host.StopCompute()
			at.protect(`evacuable: {aggregates: true}`)
			at.awaitDeclining(v1alpha1.ReasonNotEvacuable)
			revive()
			at.awaitEvacuation("compute1", v1alpha1.EvacuationCancelled)
			at.region.Host("compute2").Crash()
			at.awaitEvacuation("compute2", v1alpha1.EvacuationCompleted)
			at.expectUntouched(at.host)
		}},
		"to guess which of two hosts a short name means": {name: "names", hosts: []sim.HostSpec{
			{Name: "node.a.example", Zone: "az1"}, {Name: "node.b.example", Zone: "az1"}, {Name: "other.a.example", Zone: "az1"},
		}, run: func(at *watchedSite) {
			full := at.region.Fencing(region.Redfish)
			at.setFencing(region.Fencing{"node": full["node.b.example"], "other": full["other.a.example"]})
			at.host.Crash()
			at.protect()
			at.awaitUnfenceable(map[string]string{
				"node.a.example": v1alpha1.ReasonNoFenceDevice, "node.b.example": v1alpha1.ReasonNoFenceDevice,
			})
			at.awaitDeclining(v1alpha1.ReasonNoFenceDevice)
			at.setFencing(full)
			at.awaitEvacuation("node.a.example", v1alpha1.EvacuationCompleted)
			at.expectUntouched(at.region.Hosts()[1:]...)
		}},
		"with Secrets that are unfit, until they are edited": {name: "secrets", run: followsItsSecrets},
	})
}

func followsItsSecrets(at *watchedSite) {
	fencing := at.region.Fencing(region.Redfish)
	fencing["compute2"], fencing["compute3"] = region.Entry{Agent: "bmh"}, region.Entry{Agent: "noop"}
	at.editEntry(fencing, "compute1", func(entry *region.Entry) { entry.Password = "canary-old" })
	at.protect()
	at.awaitUnfenceable(map[string]string{
		"compute1": v1alpha1.ReasonBMCAuthenticationFailed, "compute2": v1alpha1.ReasonNoFenceDevice,
		"compute3": v1alpha1.ReasonNoFenceDevice,
	})
	at.Expect(at.ha.Status.UnfenceableHosts[1:]).To(HaveExactElements(
		HaveField("Message", ContainSubstring("bareMetalHosts")), HaveField("Message", ContainSubstring("allowNoopFencing"))))

	at.setSecret(at.named("fencing"), map[string]string{"fencing.yaml": "FencingConfig: [canary"})
	at.awaitReason(at.ha, v1alpha1.ReasonInvalidSecret)
	at.setFencing(at.region.Fencing(region.Redfish))
	at.awaitCondition(v1alpha1.FenceableCondition, v1alpha1.ReasonFenceable)

	other := at.newProxy(faultproxy.Options{TLS: true})
	at.setSecret(at.named("ca"), map[string]string{"tls-ca-bundle.pem": string(other.CA())})
	at.Expect(at.awaitCondition(v1alpha1.FenceableCondition, v1alpha1.ReasonUnfenceableHosts)).To(ContainSubstring("certificate"))

	// The bundle is trusted for the cloud too.
	at.setSecret(at.named("admin"), map[string]string{"clouds.yaml": at.cloud.CloudsYAML(other.AuthURL())})
	at.Expect(at.awaitReason(at.ha, v1alpha1.ReasonRequestRefused).Message).To(ContainSubstring("needs an admin's credentials"))
}
