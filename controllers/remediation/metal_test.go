package remediation

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

func TestHostHasTimeToRestartWaitsItsTurnAndIsOffBeforeItsReplacement(t *testing.T) {
	const minute, done = time.Minute, v1alpha1.RebootDone
	type all = []change
	var (
		posting, spent = nodeIs(clusterv1.MachineNodeReadyUnknownReason, 9*minute), rebooted(30*minute, done)
		second         = func(f *facts) { f.turnHolder = "another" }
		vouched        = func(f *facts) { f.confirmedOff = true }
		noPowerOff     = func(f *facts) { f.spec.PowerOffTimeout = "0s" }
		bound          = noted(v1alpha1.CreatedByAnnotation, "")
		restarted      = func(f *facts) {
			server, _ := f.server.(*v1alpha1.BareMetalServer)
			server.Status.Conditions = []metav1.Condition{
				{Type: v1alpha1.ReadyCondition, Status: metav1.ConditionTrue, LastTransitionTime: ago(minute)},
			}
		}
	)
	for name, c := range map[string]struct {
		changes all
		want    string
	}{
		"silent for long":              {nil, "Rebooting reboot 1"},
		"silent for a POST":            {all{posting}, "WaitingForNode 0"},
		"the same, with no reboots":    {all{posting, func(f *facts) { f.spec.MaxReboots = new(int32(0)) }}, "WaitingForNode 0"},
		"restarted by a person":        {all{restarted}, "WaitingForNode 0"},
		"a Node that says it is ill":   {all{nodeIs(clusterv1.MachineNodeNotReadyReason, minute)}, "Rebooting reboot 1"},
		"off, which a start can mend":  {all{posting, stopped, second}, "Rebooting reboot 1"},
		"a POST and a boot":            {all{rebooted(19*minute, done)}, "Rebooting keep 1"},
		"no more than that":            {all{rebooted(21*minute, done)}, "PoweringOff hold 1"},
		"another's turn":               {all{second}, "WaitingForTurn 0"},
		"another's turn, to power off": {all{spent, second}, "WaitingForTurn 1"},
		"another's turn, to hand back": {all{spent, givenUp(time.Hour), confirmed, tainted, second}, "WaitingForTurn hold taint 1"},

		"confirmed off":                    {all{spent, givenUp(minute), confirmed, tainted}, "HandedBack handBack hold taint 1"},
		"never confirmed":                  {all{spent, givenUp(time.Hour), held}, "PowerOffUnconfirmed hold 1"},
		"an admin's word":                  {all{spent, givenUp(time.Hour), held, vouched}, "HandedBack handBack hold taint 1"},
		"an admin's word, during the POST": {all{posting, vouched}, "PoweringOff hold 0"},
		"no time for a power-off":          {all{spent, noPowerOff}, "PowerOffUnconfirmed hold 1"},
		"the same, once confirmed":         {all{spent, noPowerOff, givenUp(minute), confirmed}, "HandedBack handBack hold 1"},
		"handed back before the upgrade":   {all{spent, noPowerOff, givenUp(time.Hour), handedBack}, "HandedBack handBack 1"},
		"a member, whose deletion waits":   {all{spent, ofControlPlane}, "HandedBack handBack 1"},
		"a bound server":                   {all{spent, bound}, "PowerOffUnconfirmed 1"},
		"a bound server that is off":       {all{spent, bound, stopped}, "HandedBack handBack keep 1"},
	} {
		f := workerWith(append(all{onMetal}, c.changes...)...)
		s := &scope{record: f.record, target: f.target, plan: decide(f)}
		NewWithT(t).Expect(sumUp(s.plan)).To(Equal(c.want), name)
		NewWithT(t).Expect(s.requestsToServer()[v1alpha1.RepairedAnnotation] == "true").To(Equal(s.plan.handBack), name)
	}
}

func TestTurnLapsesUnlessItsMachineIsBeingDeleted(t *testing.T) {
	holds := func(since metav1.Time, changes ...change) bool {
		f := workerWith(changes...)
		request := &v1alpha1.InstanceHARemediation{Spec: f.spec}
		store.Write(request, remediationRecord{ID: "id", TurnTime: since})
		return holdsTurn(request, f.machine, now)
	}
	g := NewWithT(t)
	g.Expect(holds(ago(20 * time.Minute))).To(BeTrue())
	g.Expect(holds(ago(22 * time.Minute))).To(BeFalse())
	g.Expect(holds(ago(time.Hour), deleting)).To(BeTrue())
	g.Expect(holds(metav1.Time{}, deleting)).To(BeFalse())
}
