package remediation

import (
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

func TestStoppedMemberIsStartedWhileItsClusterIsDownAndNeverReplacedForThat(t *testing.T) {
	const minute, ended = time.Minute, "Ready end 0"
	type all = []change
	var (
		// The Node and the check were well when they were last seen.
		lone = all{ofControlPlane, stopped, serverSays(v1alpha1.ReasonInstanceStopped),
			nodeIs(clusterv1.MachineNodeReadyReason, time.Hour), passed,
			func(f *facts) { f.cluster, f.startOnly = &clusterv1.Cluster{}, true }}
		byCheck    = func(f *facts) { f.startOnly = false }
		outOfSight = nodeIs(clusterv1.MachineNodeConnectionDownReason, minute)
		outOfReach = func(f *facts) {
			f.cluster.Status.Conditions = []metav1.Condition{
				{Type: clusterv1.ClusterRemoteConnectionProbeCondition, Status: metav1.ConditionFalse},
			}
		}
		beside = func(peers ...peer) change { return func(f *facts) { f.peers = peers } }
	)
	for name, c := range map[string]struct {
		changes all
		want    string
	}{
		"one of one":                        {nil, "Rebooting reboot 1"},
		"one of two":                        {all{beside(sound())}, "Rebooting reboot 1"},
		"two of three":                      {all{beside(sound(), sound(stopped))}, "Rebooting reboot 1"},
		"one of three, which the check has": {all{beside(sound(), sound())}, ended},
		"one of three, out of reach":        {all{beside(sound(), sound()), outOfReach}, "Rebooting reboot 1"},
		"a Node that is long out of sight":  {all{outOfSight}, "Rebooting reboot 1"},
		"a worker":                          {all{outOfReach, func(f *facts) { f.machine.Labels = nil }}, ended},

		"a start that is under way":     {all{rebooted(minute, v1alpha1.RebootUnderWay)}, "Rebooting keep 1"},
		"a start that has worked":       {all{rebooted(minute, v1alpha1.RebootDone), serverSays(v1alpha1.ReasonReady)}, "Ready end 1"},
		"a start that has failed":       {all{rebooted(minute, v1alpha1.RebootFailed)}, "Rebooting keep 1"},
		"a start that failed long ago":  {all{rebooted(11*minute, v1alpha1.RebootFailed)}, "Rebooting reboot 2"},
		"starts that do not last":       {all{repaired(9*minute, 6*minute, 3*minute)}, "Rebooting keep 0"},
		"the same, after a pause":       {all{repaired(19*minute, 16*minute, 13*minute)}, "Rebooting reboot 1"},
		"a check's request that is old": {all{byCheck, outOfSight, rebooted(11*minute, v1alpha1.RebootDone)}, "Rebooting reboot 2"},
		"one that was handed back": {
			all{
				byCheck, nodeIs(clusterv1.MachineNodeReadyUnknownReason, time.Hour),
				rebooted(30*minute, v1alpha1.RebootDone), givenUp(11 * minute),
			},
			"HandedBack handBack reboot 2",
		},

		"a host that may just have died": {all{hostIs(verdict{notice: 28 * time.Second}), requested(0)}, "CheckingHost 0"},
		"an InstanceHA in doubt":         {all{hostIs(verdict{state: hostInDoubt})}, "CheckingHost 0"},
		"a failed host":                  {all{hostIs(verdict{state: hostFailed})}, ended},
		"a host that is back":            {all{hostIs(verdict{lost: "disk"})}, "Rebooting reboot 1"},
		"a resize":                       {all{serverSays(v1alpha1.ReasonInstanceMigrating)}, ended},
		"a shelved instance":             {all{serverSays(v1alpha1.ReasonInstanceNotRunning)}, ended},

		"an opt-out":     {all{marked(clusterv1.MachineSkipRemediationAnnotation)}, ended},
		"a pause":        {all{marked(clusterv1.PausedAnnotation)}, ended},
		"power: Stopped": {all{func(f *facts) { f.instance().Spec.Power = v1alpha1.PowerStopped }}, ended},
		"a hold":         {all{noted(v1alpha1.HoldOffAnnotation, "mine")}, ended},
		"no reboots":     {all{func(f *facts) { f.spec.MaxReboots = new(int32(0)) }}, ended},
		"no check":       {all{func(f *facts) { f.watched = false }}, ended},
		"a deletion":     {all{deleting}, ended},
	} {
		NewWithT(t).Expect(sumUp(decide(workerWith(slices.Concat(lone, c.changes)...)))).To(Equal(c.want), name)
	}
}
