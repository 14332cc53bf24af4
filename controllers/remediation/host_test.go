package remediation

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/record"
)

func watching(changes ...func(*instanceHA)) instanceHA {
	g := instanceHA{InstanceHA: &v1alpha1.InstanceHA{Spec: v1alpha1.InstanceHASpec{StaleAfter: "30s", PollInterval: "10s"}}}
	g.Status.HeartbeatTime = new(ago(0))
	g.Status.Region, g.Status.Conditions = "north", []metav1.Condition{{Type: v1alpha1.ReadyCondition, Status: metav1.ConditionTrue}}
	for _, change := range changes {
		change(&g)
	}
	return g
}

func silent(host, reason string) func(*instanceHA) {
	return func(g *instanceHA) {
		g.Status.SilentHosts = append(g.Status.SilentHosts, v1alpha1.HostNote{Host: host, Reason: reason, Message: host})
	}
}

// evacuating adds an evacuation of compute1 that began some time ago, and has gone to the next phase each second.
func evacuating(age time.Duration, phase v1alpha1.EvacuationPhase, outcome v1alpha1.InstanceOutcome, keepsDisk bool) func(*instanceHA) {
	return func(g *instanceHA) {
		e := &v1alpha1.HostEvacuation{Spec: v1alpha1.HostEvacuationSpec{Host: "compute1"}}
		e.Status.Phase, e.Status.Record.Fence = phase, v1alpha1.FenceByBMC
		phases := []v1alpha1.EvacuationPhase{v1alpha1.EvacuationPending, v1alpha1.EvacuationFencing, v1alpha1.EvacuationEvacuating, phase}
		if phase == v1alpha1.EvacuationCancelled {
			phases[2] = phase
		}
		for i, each := range phases {
			start := metav1.NewMicroTime(now.Add(time.Duration(i)*time.Second - age))
			e.Status.Record.Timeline = append(e.Status.Record.Timeline, v1alpha1.PhaseTime{Phase: each, Start: start})
			if each == phase {
				break
			}
		}
		e.Status.Instances = []v1alpha1.EvacuatedInstance{
			{ID: "instance", ProjectID: "project", Outcome: outcome, KeepsDisk: keepsDisk, Message: "compute1"},
		}
		g.evacuations = append(g.evacuations, e)
	}
}

func (v verdict) sumUp() string {
	text := map[hostState]string{hostFine: "fine", hostInDoubt: "in doubt", hostFailed: "failed"}[v.state]
	if v.lost != "" {
		text += ", lost"
	}
	if !v.offUntil.IsZero() {
		text += ", off"
	}
	if !v.restarted.IsZero() {
		text += ", restarted"
	}
	return text
}

func TestVerdictOnTheHost(t *testing.T) {
	const minute, left, moved = time.Minute, v1alpha1.InstanceLeft, v1alpha1.InstanceEvacuated
	const fencing, moving, completed = v1alpha1.EvacuationFencing, v1alpha1.EvacuationEvacuating, v1alpha1.EvacuationCompleted
	type says = []func(*instanceHA)
	onAnotherHost := func(f *facts) { f.instance().Status.HostID = "another" }
	markedFor := func(namespace string) func(*instanceHA) {
		return func(g *instanceHA) { g.evacuations[0].Status.Instances[0].Mark = record.MarkOf("id", namespace, "") }
	}
	inNamespace := func(namespace string) change {
		return func(f *facts) {
			f.instance().Namespace, f.instance().Annotations[v1alpha1.IDAnnotation] = namespace, "id"
		}
	}
	blind := func(g *instanceHA) { g.Status.Conditions[0].Status = metav1.ConditionFalse }
	for name, c := range map[string]struct {
		says    says
		machine change
		want    string
	}{
		"all is well":        {want: "fine"},
		"another host fails": {says: says{silent("compute10", v1alpha1.ReasonLate)}, want: "fine"},
		"late":               {says: says{silent("compute1", v1alpha1.ReasonLate)}, want: "failed"},
		"a dry run":          {says: says{silent("compute1", v1alpha1.ReasonDryRun)}, want: "failed"},
		"not ready":          {says: says{blind}, want: "in doubt"},
		"not ready, silent":  {says: says{blind, silent("compute1", v1alpha1.ReasonTooManyFailures)}, want: "failed"},
		"not running":        {says: says{func(g *instanceHA) { g.Status.HeartbeatTime = new(ago(time.Minute)) }}, want: "in doubt"},
		"just edited":        {says: says{func(g *instanceHA) { g.Generation++ }}, want: "in doubt"},
		"paused": {says: says{func(g *instanceHA) {
			g.Status.Conditions = append(g.Status.Conditions,
				metav1.Condition{Type: clusterv1.PausedCondition, Status: metav1.ConditionTrue})
		}}, want: "in doubt"},
		"of another region": {says: says{blind, func(g *instanceHA) { g.Status.Region = "south" }}, want: "fine"},
		"a duplicate": {
			says: says{blind, func(g *instanceHA) { g.Status.Conditions[0].Reason = v1alpha1.ReasonDuplicateInstanceHA }}, want: "fine",
		},
		"a host unknown": {machine: func(f *facts) { f.instance().Status.HostID = "" }, want: "in doubt"},
		"metal":          {says: says{blind}, machine: func(f *facts) { f.server = &v1alpha1.BareMetalServer{} }, want: "fine"},
		"fenced metal":   {machine: serverSays(v1alpha1.ReasonPowerHeld), want: "failed"},

		"left, before the fence":     {says: says{evacuating(minute, fencing, left, false)}, want: "failed"},
		"left, but the host is back": {says: says{evacuating(minute, v1alpha1.EvacuationCancelled, left, false)}, want: "fine"},
		"left, and fenced":           {says: says{evacuating(minute, moving, left, false)}, want: "failed, lost, off"},
		"left, and marked for another namespace's server": {
			says: says{evacuating(minute, moving, left, false), markedFor("shop")}, machine: inNamespace("shop"),
			want: "failed, lost, off"},
		"left, and only claimed by another namespace's server": {
			says: says{evacuating(minute, moving, left, false), markedFor("shop")}, machine: inNamespace("forger"), want: "failed, lost"},
		"left, with no proof": {says: says{evacuating(minute, moving, left, false), func(g *instanceHA) {
			g.evacuations[0].Status.Record.Fence = v1alpha1.FenceByNothing
		}}, want: "failed, lost"},
		"left, and powered on": {says: says{evacuating(minute, v1alpha1.EvacuationPoweringOn, left, false)}, want: "failed, lost"},
		"left, and over":       {says: says{evacuating(minute, completed, left, false)}, want: "fine, lost"},
		"left, which the Node has missed": {
			says: says{evacuating(minute, moving, left, false)}, machine: nodeIs(clusterv1.MachineNodeReadyReason, time.Hour),
			want: "failed, lost, off"},
		"left, and back before the Node was marked": {
			says:    says{evacuating(minute, completed, left, false)},
			machine: nodeIs(clusterv1.MachineNodeReadyReason, time.Hour), want: "fine"},
		"left, and running again": {
			says:    says{evacuating(minute, completed, left, false)},
			machine: nodeIs(clusterv1.MachineNodeReadyReason, time.Second), want: "fine"},
		"left, long before this trouble": {says: says{evacuating(time.Hour, completed, left, false)}, want: "fine"},
		"left, and down ever since": {
			says:    says{evacuating(time.Hour, completed, left, false)},
			machine: nodeIs(clusterv1.MachineNodeReadyUnknownReason, time.Hour), want: "fine, lost"},
		"another project's": {
			says: says{evacuating(minute, completed, left, false)}, machine: noted(v1alpha1.ProjectIDAnnotation, "other"), want: "fine",
		},

		"about to be rebuilt": {says: says{evacuating(minute, moving, v1alpha1.InstancePending, false)}, want: "failed, lost"},
		"rebuilt":             {says: says{evacuating(minute, completed, moved, false)}, want: "fine, lost"},
		"on its way":          {says: says{evacuating(minute, moving, v1alpha1.InstanceEvacuating, true)}, want: "failed"},
		"moved":               {says: says{evacuating(minute, completed, moved, true)}, want: "fine, restarted"},
		"moved, and moving on": {
			says: says{evacuating(minute, moving, v1alpha1.InstancePending, true), evacuating(2*minute, completed, moved, true)},
			want: "failed",
		},
		"moved long ago, off a host that is still broken": {
			says: says{evacuating(time.Hour, v1alpha1.EvacuationRestoring, moved, true)}, machine: onAnotherHost, want: "fine"},
		"on a host that was installed anew": {
			says: says{evacuating(time.Hour, v1alpha1.EvacuationRestoring, moved, true), func(g *instanceHA) {
				g.evacuations[0].Status.Instances = nil
				g.evacuations[0].Status.Conditions = []metav1.Condition{
					{Type: v1alpha1.ReadyCondition, Reason: v1alpha1.ReasonHostNotFound},
				}
			}}, want: "fine",
		},
		"not movable": {says: says{evacuating(minute, v1alpha1.EvacuationFailed, v1alpha1.InstanceFailed, true)}, want: "failed"},
		"skipped":     {says: says{evacuating(minute, moving, v1alpha1.InstanceSkipped, false)}, want: "failed"},
		"skipped, and started on the host's return": {
			says: says{evacuating(minute, completed, v1alpha1.InstanceSkipped, false)}, want: "fine, restarted",
		},
		"left on the host, and off after its return": {
			says: says{evacuating(minute, completed, v1alpha1.InstanceLeftOnHost, true)}, want: "fine",
			machine: func(f *facts) { f.instance().Status.Power = v1alpha1.PowerStopped }},
		"with its status erased": {says: says{evacuating(minute, moving, left, false), func(g *instanceHA) {
			g.evacuations[0].Status = v1alpha1.HostEvacuationStatus{}
		}}, want: "failed"},
	} {
		f := worker()
		if c.machine != nil {
			c.machine(&f)
		}
		v := assessHost(f.target, []instanceHA{watching(c.says...)}, 10*time.Minute, now)
		NewWithT(t).Expect(v.sumUp()).To(Equal(c.want), name)
		NewWithT(t).Expect(fmt.Sprint(v)).NotTo(ContainSubstring("compute"), name)
	}
}

func TestLostMachinesAreRequestedOnlyWithinTheChecksLimit(t *testing.T) {
	unaware := nodeIs(clusterv1.MachineNodeReadyReason, time.Hour)
	counted, uncounted, onVolume := worker().target, workerWith(unaware).target, workerWith(unaware).target
	judge := func(p target) verdict {
		if p == onVolume {
			return verdict{state: hostFailed}
		}
		return verdict{state: hostFailed, lost: "disk"}
	}
	for name, c := range map[string]struct {
		targets, want []target
		allowed       metav1.ConditionStatus
		room          int32
	}{
		"room for all":      {[]target{counted, uncounted, onVolume}, []target{counted, uncounted}, metav1.ConditionTrue, 2},
		"no room for all":   {[]target{counted, uncounted, onVolume}, nil, metav1.ConditionTrue, 1},
		"just at the limit": {[]target{counted}, []target{counted}, metav1.ConditionTrue, 0},
		"beyond it":         {[]target{counted}, nil, metav1.ConditionFalse, 0},
		"some that are not ours to ask for": {[]target{
			workerWith(marked(clusterv1.PausedAnnotation)).target, workerWith(marked(clusterv1.MachineSkipRemediationAnnotation)).target,
			workerWith(deleting).target, workerWith(noted(v1alpha1.HoldOffAnnotation, "mine")).target,
		}, nil, metav1.ConditionTrue, 9},
	} {
		check := &clusterv1.MachineHealthCheck{Status: clusterv1.MachineHealthCheckStatus{
			RemediationsAllowed: &c.room,
			Conditions:          []metav1.Condition{{Type: clusterv1.MachineHealthCheckRemediationAllowedCondition, Status: c.allowed}},
		}}
		NewWithT(t).Expect(lostAmong(c.targets, check, judge)).To(Equal(c.want), name)
	}
}
