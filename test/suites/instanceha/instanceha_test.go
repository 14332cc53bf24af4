//go:build !e2e

package instanceha

import (
	"net/http"
	"testing"

	. "github.com/onsi/gomega"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
	"github.com/ironstack/ironstack/test/region"
	"github.com/ironstack/ironstack/test/sim"
)

func TestInstanceHADeclines(t *testing.T) {
	suite.RunInRegions(t, map[string]suite.RegionCase{
		"for a host in maintenance": {Name: "maintenance", Run: func(at *suite.WatchedSite) {
			at.Host.AddInstance(sim.InstanceSpec{Name: "web", OnVolume: true})
			at.Host.Disable("")
			at.Host.Crash()
			at.Protect()
			awaitDeclining(at, v1alpha1.ReasonHostDisabled)
			at.Expect(at.Evacuations()).To(BeEmpty())
			at.Expect(at.AdminTap.Requests(faultproxy.To("compute"))).To(HaveEach(Satisfy(suite.ServicePolls)), "a poll is one request")
		}},
		"when too many hosts fall silent, and until those that are well have been heard": {
			Name: "partition", Run: func(at *suite.WatchedSite) {
				at.Protect(`staleAfter: 8s`)
				var mend []func()
				for _, host := range at.Region.Hosts()[:3] {
					host.AddInstance(sim.InstanceSpec{Name: "web", OnVolume: true})
					mend = append(mend, host.StopCompute())
				}
				awaitSilent(at, "compute3", v1alpha1.ReasonTooManyFailures)
				awaitDeclining(at, v1alpha1.ReasonTooManyFailures)
				mend[0]()
				awaitSilent(at, "compute3", v1alpha1.ReasonSettling)
				mend[1]()
				at.AwaitEvacuation("compute3", v1alpha1.EvacuationCompleted)
				at.ExpectUntouched(at.Region.Hosts()[:2]...)
			},
		},
		"while it is cut off from Nova": {Name: "isolated", Run: func(at *suite.WatchedSite) {
			at.Protect()
			mend := at.AdminTap.Always(faultproxy.To("compute"), faultproxy.Answer(http.StatusInternalServerError, ""))
			revive := at.Host.StopCompute()
			awaitDeclining(at, v1alpha1.ReasonCloudUnavailable)
			at.AwaitServicePolls(5)
			revive()
			mend()
			awaitCondition(at, v1alpha1.ActingCondition, v1alpha1.ReasonActing)
			at.ExpectUntouched(at.Region.Hosts()...)
		}},
		"while no scheduler is up": {Name: "schedulers", Run: func(at *suite.WatchedSite) {
			at.Protect()
			mend := at.Region.StopSchedulers()
			at.Host.Crash()
			awaitSilent(at, "compute1", v1alpha1.ReasonSchedulersDown)
			awaitDeclining(at, v1alpha1.ReasonSchedulersDown)
			mend()
			at.AwaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
		}},
		"while it is paused": {Name: "paused", Run: func(at *suite.WatchedSite) {
			web := at.Host.AddInstance(sim.InstanceSpec{Name: "web", OnVolume: true})
			at.Protect()
			at.Annotate(at.HA, clusterv1.PausedAnnotation, "true")
			at.AwaitPaused(at.HA)
			at.Host.Crash()
			// There are no polls to count, so this waits for twice staleAfter.
			at.Consistently(at.Evacuations, "10s", "500ms").Should(BeEmpty())
			at.ExpectUntouched(at.Region.Hosts()...)
			at.Annotate(at.HA, clusterv1.PausedAnnotation, "")
			at.AwaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
			at.ExpectMovedOnce(web)
		}},
		"in a dry run, and beside an older one": {Name: "dry", Run: func(at *suite.WatchedSite) {
			at.Host.Crash()
			at.Protect(`dryRun: true`)
			awaitSilent(at, "compute1", v1alpha1.ReasonDryRun)
			awaitDeclining(at, v1alpha1.ReasonDryRun)
			at.Expect(at.Evacuations()).To(BeEmpty())

			twin := &v1alpha1.InstanceHA{ObjectMeta: at.Meta("dry-twin"), Spec: at.HA.Spec}
			at.Create(twin)
			at.AwaitReady(twin)
			at.Edit(at.HA, func() { at.HA.Spec.DryRun = false })
			at.Edit(twin, func() { twin.Spec.DryRun = false })
			at.Expect(at.AwaitReason(twin, v1alpha1.ReasonDuplicateInstanceHA).Message).To(ContainSubstring("/dry watches the same hosts"))
			at.AwaitEvacuation("compute1", v1alpha1.EvacuationCompleted)
			at.Remove(twin)
		}},
		"while a filter's listing fails": {Name: "listing", Run: func(at *suite.WatchedSite) {
			at.Region.SetFlavor("safe", map[string]string{"evacuable": "true"})
			at.Region.SetFlavor("unsafe", map[string]string{"non-evacuable": "true"})
			at.Region.AddImage("tagged", nil, "evacuable")
			at.Region.AddImage("mistagged", nil, "non-evacuable")
			add := at.Host.AddInstance
			moved := []string{
				add(sim.InstanceSpec{Flavor: "safe"}), add(sim.InstanceSpec{Image: "tagged"}),
				add(sim.InstanceSpec{Image: "tagged", OnVolume: true}),
			}
			add(sim.InstanceSpec{Flavor: "unsafe", Image: "mistagged"})
			add(sim.InstanceSpec{Flavor: "safe", Name: "by-name"})
			mend := at.AdminTap.Always(faultproxy.To("image"), faultproxy.Answer(http.StatusInternalServerError, ""))
			at.Host.Crash()
			at.Protect(`{evacuable: {flavors: true, images: true}, skipInstanceNames: [by-name], evacuation: {rebuild: true}}`)
			awaitDeclining(at, v1alpha1.ReasonListingFailed)
			mend()
			at.Expect(at.AwaitEvacuation("compute1", v1alpha1.EvacuationCompleted).Status.Summary).To(Equal("3 Evacuated, 2 Skipped"))
			at.ExpectMovedOnce(moved...)
		}},
		"for a host outside the tagged aggregates": {Name: "aggregates", Run: func(at *suite.WatchedSite) {
			at.Region.AddAggregate("cattle", map[string]string{"non-evacuable": "true"}, "compute1")
			at.Region.AddAggregate("pets", map[string]string{"evacuable": "true"}, "compute2")
			at.Host.AddInstance(sim.InstanceSpec{Name: "web", OnVolume: true})
			revive := at.Host.StopCompute()
			at.Protect(`evacuable: {aggregates: true}`)
			awaitDeclining(at, v1alpha1.ReasonNotEvacuable)
			revive()
			at.AwaitEvacuation("compute1", v1alpha1.EvacuationCancelled)
			at.Region.Host("compute2").Crash()
			at.AwaitEvacuation("compute2", v1alpha1.EvacuationCompleted)
			at.ExpectUntouched(at.Host)
		}},
		"to guess which of two hosts a short name means": {Name: "names", Hosts: []sim.HostSpec{
			{Name: "node.a.example", Zone: "az1"}, {Name: "node.b.example", Zone: "az1"}, {Name: "other.a.example", Zone: "az1"},
		}, Run: func(at *suite.WatchedSite) {
			full := at.Region.Fencing(region.Redfish)
			at.SetFencing(region.Fencing{"node": full["node.b.example"], "other": full["other.a.example"]})
			at.Host.Crash()
			at.Protect()
			awaitUnfenceable(at, map[string]string{
				"node.a.example": v1alpha1.ReasonNoFenceDevice, "node.b.example": v1alpha1.ReasonNoFenceDevice,
			})
			awaitDeclining(at, v1alpha1.ReasonNoFenceDevice)
			at.SetFencing(full)
			at.AwaitEvacuation("node.a.example", v1alpha1.EvacuationCompleted)
			at.ExpectUntouched(at.Region.Hosts()[1:]...)
		}},
		"with Secrets that are unfit, until they are edited": {Name: "secrets", Run: followsItsSecrets},
	})
}

func followsItsSecrets(at *suite.WatchedSite) {
	fencing := at.Region.Fencing(region.Redfish)
	fencing["compute2"], fencing["compute3"] = region.Entry{Agent: "bmh"}, region.Entry{Agent: "noop"}
	editEntry(at, fencing, "compute1", func(entry *region.Entry) { entry.Password = "canary-old" })
	at.Protect()
	awaitUnfenceable(at, map[string]string{
		"compute1": v1alpha1.ReasonBMCAuthenticationFailed, "compute2": v1alpha1.ReasonNoFenceDevice,
		"compute3": v1alpha1.ReasonNoFenceDevice,
	})
	at.Expect(at.HA.Status.UnfenceableHosts[1:]).To(HaveExactElements(
		HaveField("Message", ContainSubstring("bareMetalHosts")), HaveField("Message", ContainSubstring("allowNoopFencing"))))

	at.SetSecret(at.Named("fencing"), map[string]string{"fencing.yaml": "FencingConfig: [canary"})
	at.AwaitReason(at.HA, v1alpha1.ReasonInvalidSecret)
	at.SetFencing(at.Region.Fencing(region.Redfish))
	awaitCondition(at, v1alpha1.FenceableCondition, v1alpha1.ReasonFenceable)

	other := at.NewProxy(faultproxy.Options{TLS: true})
	at.SetSecret(at.Named("ca"), map[string]string{"tls-ca-bundle.pem": string(other.CA())})
	at.Expect(awaitCondition(at, v1alpha1.FenceableCondition, v1alpha1.ReasonUnfenceableHosts)).To(ContainSubstring("certificate"))

	// The bundle is trusted for the cloud too.
	at.SetSecret(at.Named("admin"), map[string]string{"clouds.yaml": at.Cloud.CloudsYAML(other.AuthURL())})
	at.Expect(at.AwaitReason(at.HA, v1alpha1.ReasonRequestRefused).Message).To(ContainSubstring("needs an admin's credentials"))
}
