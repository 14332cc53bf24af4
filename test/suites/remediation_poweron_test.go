//go:build !e2e

package suites

import (
	"fmt"
	"regexp"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/rack"
	"github.com/ironstack/ironstack/test/sim"
)

func TestHostStaysOffWhileItsNodesTaintCannotBeLifted(t *testing.T) {
	startEarly(t)
	tellSideBySide(t, map[string]testCase{
		"until the lift works": {name: "lifted", run: func(at *watchedSite) {
			machine, _, mend := at.failLift()
			mend()
			at.Eventually(at.host.Machine.On).Should(BeTrue())
			request := at.awaitStep(machine, v1alpha1.ReasonHandedBack)
			at.Eventually(at.eventsOn).WithArguments(request).Should(ContainElement(HavePrefix("TaintLifted")))
		}},
		"until an admin goes on": {name: "overruled", run: func(at *watchedSite) {
			machine, evacuation, _ := at.failLift()
			at.annotate(evacuation, v1alpha1.TaintedInstancesAnnotation, "")
			at.awaitEvacuation(at.host.Name, v1alpha1.EvacuationCompleted)
			at.Expect(at.region.Guest(instanceOf(machine)).Runs).To(BeFalse())
		}},
		"but not for ever, and then resumes no such guest": {
			name: "bounded", hosts: firstHost(sim.HostSpec{ResumesGuests: true}), run: func(at *watchedSite) {
				machine, evacuation, _ := at.failLift()
				longAgo := "PoweringOn " + time.Now().Add(-15*time.Minute).Format(time.RFC3339)
				at.annotate(evacuation, v1alpha1.TimelineAnnotation,
					regexp.MustCompile(`PoweringOn \S+`).ReplaceAllString(evacuation.Annotations[v1alpha1.TimelineAnnotation], longAgo))
				at.awaitEvacuation(at.host.Name, v1alpha1.EvacuationCompleted)
				at.Eventually(at.eventsOn).WithArguments(evacuation).
					Should(ContainElement(HavePrefix(v1alpha1.ReasonNodesTainted + ": After 15m")))
				at.expectNotStarted(instanceOf(machine))
			},
		},
	})
}

// failLift crashes a Machine's host, and breaks the way to its cluster between the taint and its lift.
func (at *watchedSite) failLift() (machine *clusterv1.Machine, evacuation *v1alpha1.HostEvacuation, mend func()) {
	at.applyInstanceHA(quickly, "evacuation: {replacementTimeout: 1h}")
	_, endAttraction := at.runCluster()
	machine = at.awaitMachines(at.addWorkers("disk", 1, nil))[0]
	endAttraction()
	at.healthCheck()
	at.awaitReady(at.ha)
	at.deferReplacement(machine)
	at.host.Crash()
	at.Eventually(at.isOutOfService).WithArguments(machine).Should(BeTrue())

	kubeconfig := &corev1.Secret{ObjectMeta: at.meta(at.name + "-kubeconfig")}
	at.edit(kubeconfig, func() { kubeconfig.Data["value"] = []byte("{}") })
	at.edit(at.ha, func() { at.ha.Spec.Evacuation.ReplacementTimeout = "0s" })
	request := at.awaitStep(machine, v1alpha1.ReasonNodeUnreachable)
	at.awaitServicePolls(4)
	at.Expect(at.region.BMC(at.host.Name).Requests(rack.On)).To(BeEmpty())
	evacuation = at.awaitEvacuation(at.host.Name, v1alpha1.EvacuationPoweringOn)
	at.Expect(at.awaitReason(evacuation, v1alpha1.ReasonNodesTainted).Message).
		To(containsAll(machine.Name, v1alpha1.TaintedInstancesAnnotation))
	at.Expect(fmt.Sprint(request.Annotations, request.Status)).NotTo(ContainSubstring(at.host.Name))
	return machine, evacuation, func() {
		at.edit(kubeconfig, func() { kubeconfig.Data["value"] = world.workload.Kubeconfig })
	}
}
