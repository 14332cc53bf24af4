package remediation

import (
	"fmt"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/record"
)

func confirmedAt(value string) *clusterv1.Cluster {
	cluster := &clusterv1.Cluster{}
	cluster.Annotations = map[string]string{v1alpha1.ConfirmFailedAnnotation: value}
	return cluster
}

func TestOutageNeedsManySilentNodesThatNothingAccountsFor(t *testing.T) {
	type all = []change
	on := func(host string, v verdict) all {
		return all{hostIs(v), func(f *facts) { f.instance().Status.HostID = host }}
	}
	var (
		mute, outOfSight = all{}, all{nodeIs(clusterv1.MachineNodeConnectionDownReason, time.Minute)}
		keptStopped      = all{func(f *facts) { f.instance().Spec.Power = v1alpha1.PowerStopped }}
		joining          = all{func(f *facts) { f.machine.Status.NodeRef.Name = "" }}
		silentHost       = verdict{state: hostFailed}
		fencedHost       = verdict{state: hostFailed, fenced: true}
		oneOfMany        = verdict{state: hostFailed, widespread: true}
	)
	for name, c := range map[string]struct {
		ready     int
		others    []all
		confirmed string
		want      string
	}{
		"one of two":                     {1, []all{mute}, "", "1/2 false"},
		"two of four":                    {2, []all{mute, mute}, "", "2/4 true"},
		"two of five":                    {3, []all{mute, mute}, "", "2/5 false"},
		"three of seven":                 {4, []all{mute, mute, mute}, "", "3/7 true"},
		"a cluster out of reach":         {0, []all{outOfSight, outOfSight}, "", "2/2 true"},
		"Nodes that say they are unwell": {0, []all{mute, {nodeIs(clusterv1.MachineNodeNotReadyReason, time.Hour)}}, "", "1/2 false"},
		"Machines that come and go":      {1, []all{mute, joining, {deleting}}, "", "1/2 false"},
		"one that is kept stopped":       {1, []all{mute, keptStopped}, "", "1/2 false"},
		"one that is merely off":         {1, []all{mute, {stopped}}, "", "2/3 true"},
		"a deleted instance":             {1, []all{mute, {serverSays(v1alpha1.ReasonInstanceGone)}}, "", "1/3 false"},

		"one silent host":            {1, []all{on("a", silentHost), on("a", silentHost)}, "", "0/3 false"},
		"two silent hosts":           {1, []all{on("a", silentHost), on("b", silentHost)}, "", "2/3 true"},
		"two fenced hosts":           {1, []all{on("a", fencedHost), on("b", fencedHost)}, "", "0/3 false"},
		"one of many silent hosts":   {1, []all{on("a", oneOfMany), on("a", oneOfMany)}, "", "2/3 true"},
		"an InstanceHA in doubt":     {1, []all{mute, on("a", verdict{state: hostInDoubt})}, "", "2/3 true"},
		"lost, and moved just now":   {1, []all{on("a", verdict{lost: "disk"}), on("b", verdict{booting: true})}, "", "0/3 false"},
		"a dead host, and two more":  {1, []all{on("a", fencedHost), mute, mute}, "", "2/4 true"},
		"an admin's word":            {1, []all{mute, mute}, record.FormatTime(ago(3 * time.Minute)), "0/3 false"},
		"a word on an older outage":  {1, []all{mute, mute}, record.FormatTime(ago(time.Hour)), "2/3 true"},
		"a word on the future":       {1, []all{mute, mute}, record.FormatTime(ago(-time.Hour)), "2/3 true"},
		"a word that is not of time": {1, []all{mute, mute}, "true", "2/3 true"},
	} {
		members, hosts := slices.Repeat([]target{sound().target}, c.ready), map[target]verdict{}
		for _, changes := range c.others {
			f := workerWith(changes...)
			members, hosts[f.target] = append(members, f.target), f.host
		}
		seen := countSilence(confirmedAt(c.confirmed), members, func(p target) verdict { return hosts[p] }, ago(0).Time)
		NewWithT(t).Expect(fmt.Sprintf("%d/%d %t", seen.silent, seen.nodes, seen.isOn())).To(Equal(c.want), name)
	}
	NewWithT(t).Expect(outage{cluster: confirmedAt("true")}.message()).To(ContainSubstring("no time in RFC 3339"))
}

func inOutage(f *facts) { f.outage = outage{cluster: &clusterv1.Cluster{}, nodes: 4, silent: 3} }

func TestOutageSuspendsEveryStepButAStartAndItsEndRestartsTheTimeouts(t *testing.T) {
	const minute, done = time.Minute, v1alpha1.RebootDone
	type all = []change
	var (
		spent, off = rebooted(time.Hour, done), all{stopped, serverSays(v1alpha1.ReasonInstanceStopped)}
		justOver   = func(f *facts) { f.record.Suspended = true }
		overFor    = func(age time.Duration) change { return func(f *facts) { f.record.ResumeTime = ago(age) } }
		vouched    = func(f *facts) { f.cluster = confirmedAt(record.FormatTime(ago(0))) }
		lost       = hostIs(verdict{state: hostFailed, lost: "disk"})
	)
	for name, c := range map[string]struct {
		changes all
		want    string
	}{
		"the first to fall silent":  {all{nodeIs(clusterv1.MachineNodeReadyUnknownReason, 20*time.Second)}, "WaitingForNode 0"},
		"a new request":             {all{inOutage}, "TooManySilentNodes 0"},
		"a Node that is not ready":  {all{inOutage, nodeIs(clusterv1.MachineNodeNotReadyReason, time.Hour)}, "TooManySilentNodes 0"},
		"a reboot that is not sent": {all{inOutage, rebooted(minute, v1alpha1.RebootPending)}, "TooManySilentNodes 0"},
		"a boot that has timed out": {all{inOutage, spent}, "TooManySilentNodes 1"},
		"a hand-back":               {all{inOutage, spent, givenUp(minute), confirmed, tainted, handedBack}, "TooManySilentNodes 1"},
		"a lost disk":               {all{inOutage, lost}, "TooManySilentNodes 0"},
		"a deletion":                {all{inOutage, givenUp(minute), confirmed, tainted, deleting}, "Deleting hold taint 0"},
		"a worker that is off":      {append(all{inOutage}, off...), "Rebooting reboot 1"},
		"a start that has failed":   {append(all{inOutage, rebooted(minute, v1alpha1.RebootFailed)}, off...), "Rebooting keep 1"},
		"a member that is off": {
			append(all{inOutage, ofControlPlane, givenUp(minute), func(f *facts) { f.cluster = &clusterv1.Cluster{} }}, off...),
			"Rebooting reboot 1",
		},

		"the end":                       {all{justOver}, "WaitingForNode 0"},
		"the end, after a reboot":       {all{justOver, spent}, "WaitingForNode 1"},
		"the end, after a hand-back":    {all{justOver, spent, givenUp(time.Hour), handedBack}, "WaitingForNode 1"},
		"the end, for a lost disk":      {all{justOver, lost}, "HandedBack handBack 0"},
		"the end, on an admin's word":   {all{justOver, vouched}, "Rebooting reboot 1"},
		"an end before the request":     {all{func(f *facts) { f.outage.lastEnd = ago(minute).Time }}, "WaitingForNode 0"},
		"an end that the check has not": {all{func(f *facts) { f.outage.stillReported = true }}, "WaitingForNode 0"},
		"a check that never notes an end": {
			all{overFor(11 * minute), func(f *facts) { f.outage.stillReported = true }}, "Rebooting reboot 1",
		},
		"long after the end": {all{overFor(11 * minute), spent}, "PoweringOff hold 1"},
	} {
		NewWithT(t).Expect(sumUp(decide(workerWith(c.changes...)))).To(Equal(c.want), name)
	}
	waiting := decide(workerWith(inOutage, hostIs(verdict{state: hostFailed}), waited(time.Hour)))
	NewWithT(t).Expect(waiting.record.WaitTime).To(BeZero(), "the wait for a host begins anew")
}
