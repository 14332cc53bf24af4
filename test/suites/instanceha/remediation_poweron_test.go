//go:build !e2e

package instanceha

import (
	"fmt"
	"regexp"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/suite"
	"github.com/ironstack/ironstack/test/rack"
	"github.com/ironstack/ironstack/test/sim"
)

func TestHostStaysOffWhileItsNodesTaintCannotBeLifted(t *testing.T) {
	suite.StartEarly(t)
	suite.RunInRegions(t, map[string]suite.RegionCase{
		"until the lift works": {Name: "lifted", Run: func(at *suite.WatchedSite) {
			machine, _, mend := failLift(at)
			mend()
			at.Eventually(at.Host.Machine.On).Should(BeTrue())
			request := at.AwaitStep(machine, v1alpha1.ReasonHandedBack)
			at.Eventually(at.EventsOn).WithArguments(request).Should(ContainElement(HavePrefix("TaintLifted")))
		}},
		"until an admin goes on": {Name: "overruled", Run: func(at *suite.WatchedSite) {
			machine, evacuation, _ := failLift(at)
			at.Annotate(evacuation, v1alpha1.TaintedInstancesAnnotation, "")
			at.AwaitEvacuation(at.Host.Name, v1alpha1.EvacuationCompleted)
			at.Expect(at.Region.Guest(suite.InstanceOf(machine)).Runs).To(BeFalse())
		}},
		"but not for ever, and then resumes no such guest": {
			Name: "bounded", Hosts: firstHost(sim.HostSpec{ResumesGuests: true}), Run: func(at *suite.WatchedSite) {
				machine, evacuation, _ := failLift(at)
				longAgo := "PoweringOn " + time.Now().Add(-15*time.Minute).Format(time.RFC3339)
				at.Annotate(evacuation, v1alpha1.TimelineAnnotation,
					regexp.MustCompile(`PoweringOn \S+`).ReplaceAllString(evacuation.Annotations[v1alpha1.TimelineAnnotation], longAgo))
				at.AwaitEvacuation(at.Host.Name, v1alpha1.EvacuationCompleted)
				at.Eventually(at.EventsOn).WithArguments(evacuation).
					Should(ContainElement(HavePrefix(v1alpha1.ReasonNodesTainted + ": After 15m")))
				expectNotStarted(at, suite.InstanceOf(machine))
			},
		},
	})
}

// failLift crashes a Machine's host, and breaks the way to its cluster between the taint and its lift.
func failLift(at *suite.WatchedSite) (machine *clusterv1.Machine, evacuation *v1alpha1.HostEvacuation, mend func()) {
	at.ApplyInstanceHA(suite.QuickTimings, "evacuation: {replacementTimeout: 1h}")
	_, endAttraction := runCluster(at)
	machine = at.AwaitMachines(addWorkers(at, "disk", 1, nil))[0]
	endAttraction()
	at.HealthCheck()
	at.AwaitReady(at.HA)
	deferReplacement(at.Scenario, machine)
	at.Host.Crash()
	at.Eventually(func() bool { return isOutOfService(at.Scenario, machine) }).Should(BeTrue())

	kubeconfig := &corev1.Secret{ObjectMeta: at.Meta(at.Name + "-kubeconfig")}
	at.Edit(kubeconfig, func() { kubeconfig.Data["value"] = []byte("{}") })
	at.Edit(at.HA, func() { at.HA.Spec.Evacuation.ReplacementTimeout = "0s" })
	request := at.AwaitStep(machine, v1alpha1.ReasonNodeUnreachable)
	at.AwaitServicePolls(4)
	at.Expect(at.Region.BMC(at.Host.Name).Requests(rack.On)).To(BeEmpty())
	evacuation = at.AwaitEvacuation(at.Host.Name, v1alpha1.EvacuationPoweringOn)
	at.Expect(at.AwaitReason(evacuation, v1alpha1.ReasonNodesTainted).Message).
		To(suite.ContainsAll(machine.Name, v1alpha1.TaintedInstancesAnnotation))
	at.Expect(fmt.Sprint(request.Annotations, request.Status)).NotTo(ContainSubstring(at.Host.Name))
	return machine, evacuation, func() {
		at.Edit(kubeconfig, func() { kubeconfig.Data["value"] = at.Workload().Kubeconfig })
	}
}
