package remediation

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/record"
)

// sumUp gives a plan's reason, its acts and the reboots that it counts.
func sumUp(p plan) string {
	_, reason, _ := p.outcome.Condition(v1alpha1.ReasonReady)
	var acts []string
	for name, planned := range map[string]bool{
		"reboot": p.reboot, "keep": p.keepReboot && !p.reboot, "hold": p.hold, "taint": p.taint, "handBack": p.handBack,
		"outlast": p.outlast, "end": p.end,
	} {
		if planned {
			acts = append(acts, name)
		}
	}
	slices.Sort(acts)
	return strings.Join(slices.Concat([]string{reason}, acts, []string{fmt.Sprint(p.record.Reboots)}), " ")
}

func TestLadder(t *testing.T) {
	const minute, done, pending = time.Minute, v1alpha1.RebootDone, v1alpha1.RebootPending
	type all = []change
	var (
		alive, failed, inDoubt = hostIs(verdict{notice: 28 * time.Second}), hostIs(verdict{state: hostFailed}),
			hostIs(verdict{state: hostInDoubt})
		lost, lostAndOff = hostIs(verdict{state: hostFailed, lost: "disk"}),
			hostIs(verdict{state: hostFailed, lost: "disk", offUntil: now.Add(minute)})
		moved, lostAndBack = hostIs(verdict{restarted: ago(11 * minute).Time}), hostIs(verdict{lost: "disk"})
		ready, back        = nodeIs(clusterv1.MachineNodeReadyReason, time.Hour),
			nodeIs(clusterv1.MachineNodeReadyReason, 5*time.Second)
		spent         = rebooted(11*minute, done)
		noPowerOff    = func(f *facts) { f.spec.PowerOffTimeout = "0s" }
		keptStopped   = func(f *facts) { f.instance().Spec.Power = v1alpha1.PowerStopped }
		leaving       = func(f *facts) { f.server.SetDeletionTimestamp(new(ago(0))) }
		blamed, noBMC = noted(v1alpha1.HostFailedAnnotation, v1alpha1.HostFailedCertainly),
			serverSays(v1alpha1.ReasonBMCUnreachable)
		taken     = func(f *facts) { noted(v1alpha1.RebootTokenAnnotation, f.record.rebootToken())(f) }
		withdrawn = noted(v1alpha1.RebootAnnotation, "")
		twoSound  = func(f *facts) { f.peers = []peer{sound(), sound()} }
	)
	for name, c := range map[string]struct {
		changes all
		want    string
	}{
		"no InstanceHA":        {nil, "Rebooting reboot 1"},
		"a host that is alive": {all{alive}, "Rebooting reboot 1"},
		"a host that may just have died": {
			all{alive, requested(0), nodeIs(clusterv1.MachineNodeReadyUnknownReason, time.Second)}, "CheckingHost 0",
		},
		"a status from before our start":         {all{alive, func(f *facts) { f.started = now }}, "CheckingHost 0"},
		"a failed host":                          {all{failed}, "WaitingForEvacuation 0"},
		"a failed host, for too long":            {all{failed, waited(16 * minute)}, "HandedBack handBack 0"},
		"an InstanceHA in doubt":                 {all{inDoubt}, "CheckingHost 0"},
		"an InstanceHA in doubt, for too long":   {all{inDoubt, waited(16 * minute)}, "Rebooting reboot 1"},
		"a host that fails before the reboot":    {all{rebooted(minute, pending), failed}, "WaitingForEvacuation 0"},
		"a host that fails as it is sent":        {all{rebooted(minute, pending), taken, failed}, "WaitingForEvacuation 1"},
		"a host that fails after it":             {all{spent, failed}, "WaitingForEvacuation 1"},
		"a late request after an evacuation":     {all{moved}, "WaitingForNode 0"},
		"a guest that the move did not cure":     {all{moved, requested(11 * minute)}, "Rebooting reboot 1"},
		"a lost disk, which the Node has missed": {all{lostAndOff, ready, passed}, "HandedBack handBack taint 0"},
		"a lost disk, with no proof of off":      {all{lost}, "HandedBack handBack 0"},
		"a lost disk, just before the power-on": {
			all{tainted, hostIs(verdict{state: hostFailed, lost: "disk", offUntil: now})}, "HandedBack handBack 0",
		},
		"a lost disk, and no owner":              {all{lostAndOff, orphaned}, "NoOwner handBack 0"},
		"a lost disk, with taints turned off":    {all{lostAndOff, noPowerOff}, "HandedBack handBack 0"},
		"a lost disk, as the host is powered on": {all{givenUp(minute), tainted, lost}, "HandedBack handBack 0"},
		"a lost disk, once the host is back":     {all{lostAndBack, stopped}, "HandedBack handBack hold 0"},
		"a member that nobody has replaced yet": {
			all{lostAndBack, stopped, ofControlPlane, givenUp(minute)}, "HandedBack handBack keep 0",
		},
		"a member that nobody replaces": {
			all{lostAndBack, stopped, ofControlPlane, givenUp(11 * minute)}, "HandedBack handBack reboot 1",
		},

		"a boot":                              {all{rebooted(minute, done)}, "Rebooting keep 1"},
		"a reboot that may be lost":           {all{rebooted(minute, v1alpha1.RebootUnconfirmed)}, "Rebooting keep 1"},
		"a reboot that has failed":            {all{rebooted(minute, v1alpha1.RebootFailed)}, "PoweringOff hold 1"},
		"a reboot that is never sent":         {all{rebooted(11*minute, pending)}, "PoweringOff hold 1"},
		"a withdrawal that was not saved":     {all{rebooted(11*minute, pending), withdrawn}, "Rebooting reboot 1"},
		"the same, on a failed host":          {all{rebooted(minute, pending), withdrawn, failed}, "WaitingForEvacuation 0"},
		"a withdrawal that came too late":     {all{rebooted(minute, pending), taken, withdrawn}, "Rebooting keep 1"},
		"a withdrawal on giving up":           {all{rebooted(11*minute, pending), withdrawn, givenUp(minute)}, "PoweringOff hold 1"},
		"a server whose annotations are lost": {all{spent, withdrawn}, "PoweringOff hold 1"},
		"a person's reboot in place of ours": {
			all{rebooted(minute, pending), noted(v1alpha1.RebootAnnotation, "mine")}, "Rebooting keep 1",
		},
		"a second reboot":                         {all{spent, func(f *facts) { f.spec.MaxReboots = new(int32(2)) }}, "Rebooting reboot 2"},
		"no reboots":                              {all{func(f *facts) { f.spec.MaxReboots = new(int32(0)) }}, "PoweringOff hold 0"},
		"a Node that is just back":                {all{spent, back}, "WaitingForNode 1"},
		"a Node that was back before the request": {all{requested(0), back}, "WaitingForNode 0"},
		"a check that has passed":                 {all{spent, ready, passed}, "Ready 1"},
		"a check that lags":                       {all{passed}, "Rebooting reboot 1"},
		"a Machine whose status is erased":        {all{spent, func(f *facts) { f.machine.Status.Conditions = nil }}, "WaitingForNode 1"},
		"a person's request": {
			all{func(f *facts) { f.cloned, f.machine.Status.Conditions = false, nil }}, "Rebooting reboot 1",
		},
		"a cure that no check looks at":  {all{spent, ready, func(f *facts) { f.watched = false }}, "WaitingForNode 1"},
		"a cluster out of reach, before": {all{nodeIs(clusterv1.MachineNodeConnectionDownReason, minute)}, "Rebooting reboot 1"},
		"cures that do not last":         {all{repaired(50*minute, 30*minute, 10*minute)}, "PoweringOff hold 0"},
		"cures that do":                  {all{repaired(70*minute, 30*minute, 10*minute)}, "Rebooting reboot 1"},
		"no server yet":                  {all{func(f *facts) { f.server = nil }}, "HandedBack handBack 0"},
		"a deleted port":                 {all{serverSays(v1alpha1.ReasonPortGone)}, "PoweringOff hold 0"},
		"a deleted instance":             {all{serverSays(v1alpha1.ReasonInstanceGone)}, "HandedBack handBack 0"},

		"a member with a majority beside it": {all{ofControlPlane, twoSound}, "Rebooting reboot 1"},
		"a member without":                   {all{ofControlPlane}, "QuorumAtRisk 0"},
		"a member without, for too long":     {all{ofControlPlane, requested(11 * minute)}, "HandedBack handBack 0"},
		"a majority that goes in time":       {all{ofControlPlane, rebooted(minute, pending)}, "QuorumAtRisk 0"},
		"a member that is not cured":         {all{ofControlPlane, twoSound, spent}, "HandedBack handBack 1"},

		"a hold that is not confirmed":       {all{spent, givenUp(minute), held, stopped}, "PoweringOff hold 1"},
		"a hold that never is":               {all{spent, givenUp(3 * minute), held}, "HandedBack handBack hold 1"},
		"a hold that is":                     {all{spent, givenUp(minute), confirmed}, "PoweringOff hold taint 1"},
		"the confirmation of an older hold":  {all{spent, givenUp(time.Hour), confirmed, givenUp(minute), held}, "PoweringOff hold 1"},
		"a taint":                            {all{spent, givenUp(minute), confirmed, tainted}, "HandedBack handBack hold taint 1"},
		"a taint that cannot be set":         {all{spent, givenUp(3 * minute), confirmed}, "HandedBack handBack hold taint 1"},
		"a host that fails under a taint":    {all{spent, givenUp(minute), confirmed, tainted, failed}, "HandedBack handBack hold 1"},
		"a Node that can be drained":         {all{spent, ready}, "HandedBack handBack 1"},
		"a cluster that is out of reach":     {all{spent, nodeIs(clusterv1.MachineNodeConnectionDownReason, minute)}, "WaitingForNode 1"},
		"a bound server":                     {all{spent, noted(v1alpha1.CreatedByAnnotation, "")}, "HandedBack handBack 1"},
		"no owner":                           {all{spent, orphaned}, "NoOwner handBack 1"},
		"no power-off":                       {all{spent, noPowerOff}, "HandedBack handBack 1"},
		"a recovery before the power is cut": {all{spent, givenUp(minute), held, back}, "WaitingForNode 1"},

		"an opt-out in mid-repair": {
			all{spent, givenUp(minute), confirmed, tainted, marked(clusterv1.MachineSkipRemediationAnnotation)}, "LeftAlone 1",
		},
		"a server that is kept stopped": {all{stopped, keptStopped, lostAndOff}, "LeftAlone 0"},
		"a hold of someone else's":      {all{noted(v1alpha1.HoldOffAnnotation, "mine")}, "LeftAlone 0"},
		"a deletion":                    {all{deleting}, "Deleting 0"},
		"a deletion after a taint":      {all{givenUp(minute), confirmed, tainted, deleting}, "Deleting hold taint 0"},
		"a deletion that a drain slows": {all{tainted, lost, deleting}, "Deleting 0"},
		"a deletion of the server":      {all{tainted, lost, deleting, leaving}, "Deleting taint 0"},
		"a host that died with its BMC": {all{onMetal, deleting, leaving, blamed, noBMC}, "PowerOffUnconfirmed 0"},
		"a host that an admin says is off": {
			all{onMetal, deleting, leaving, noBMC, func(f *facts) { f.confirmedOff = true }}, "Deleting outlast 0",
		},
		"a dead BMC, and a live Node":   {all{onMetal, deleting, leaving, blamed, noBMC, ready}, "PowerOffUnconfirmed 0"},
		"a host that is being released": {all{deleting, leaving, blamed}, "Deleting 0"},
		"a Machine that is gone":        {all{tainted, func(f *facts) { f.target = target{} }}, "Ready 0"},
	} {
		NewWithT(t).Expect(sumUp(decide(workerWith(c.changes...)))).To(Equal(c.want), name)
	}
}

func TestWaitForAHostInDoubtEndsOnce(t *testing.T) {
	g := NewWithT(t)
	f := workerWith(hostIs(verdict{state: hostInDoubt}), waited(16*time.Minute))
	f.record = decide(f).record
	noted(v1alpha1.RebootAnnotation, f.record.rebootToken())(&f)
	g.Expect(sumUp(decide(f))).To(Equal("Rebooting keep 1"), "the next pass lets the reboot stand")

	hostIs(verdict{})(&f)
	g.Expect(decide(f).record.WaitTime).To(BeZero(), "a later failure gets a whole wait")
}

func TestOnlyARebootThatWasSentCountsAsARepair(t *testing.T) {
	g := NewWithT(t)
	f := workerWith(rebooted(time.Minute, v1alpha1.RebootPending), repaired(10*time.Minute))
	earlier := f.server.GetAnnotations()[v1alpha1.RepairsAnnotation]
	noted(v1alpha1.RepairsAnnotation, earlier+","+f.record.ID+" "+record.FormatTime(f.record.RebootTime))(&f)
	s := &scope{record: f.record, target: f.target}
	g.Expect(s.requestsToServer()).To(Equal(map[string]string{v1alpha1.RebootAnnotation: "", v1alpha1.RepairsAnnotation: earlier}))

	noted(v1alpha1.RebootTokenAnnotation, f.record.rebootToken())(&f)
	g.Expect(s.requestsToServer()).To(Equal(map[string]string{v1alpha1.RebootAnnotation: ""}))
}

func TestOnlyASilentNodeBlamesItsHostForSure(t *testing.T) {
	for name, c := range map[string]struct {
		changes []change
		want    string
	}{
		"silent":               {nil, v1alpha1.HostFailedCertainly},
		"not ready":            {[]change{nodeIs(clusterv1.MachineNodeNotReadyReason, time.Hour)}, v1alpha1.HostFailedPerhaps},
		"never there":          {[]change{nodeIs(clusterv1.MachineNodeDoesNotExistReason, time.Hour)}, v1alpha1.HostFailedPerhaps},
		"silenced by our hold": {[]change{noted(v1alpha1.HostFailedAnnotation, v1alpha1.HostFailedPerhaps)}, v1alpha1.HostFailedPerhaps},
		"replaced on request": {
			[]change{nodeIs(clusterv1.MachineNodeReadyReason, time.Hour), marked(clusterv1.RemediateMachineAnnotation)}, "",
		},
		"never deployed": {[]change{func(f *facts) { f.machine.Spec.ProviderID = "" }}, ""},
	} {
		f := workerWith(append(c.changes, rebooted(time.Hour, v1alpha1.RebootDone))...)
		NewWithT(t).Expect(decide(f).blame).To(Equal(c.want), name)
	}
}

func TestRebootNeedsAMajorityOfOtherSoundMembers(t *testing.T) {
	with := func(kind string, status metav1.ConditionStatus) peer {
		p := sound()
		p.set(kind, status, "", 0)
		return p
	}
	well, down, asked, leaving := sound(), with(clusterv1.MachineNodeReadyCondition, metav1.ConditionUnknown), sound(), sound()
	asked.requested, leaving.machine.DeletionTimestamp = true, new(ago(0))
	for name, c := range map[string]struct {
		peers    []peer
		off, may bool
	}{
		"one of one":                         {},
		"one of one, which is off":           {off: true, may: true},
		"one of two":                         {peers: []peer{well}},
		"one of three":                       {peers: []peer{well, well}, may: true},
		"one of three, with sound members":   {peers: []peer{well, with(etcdCondition, metav1.ConditionTrue)}, may: true},
		"another is down":                    {peers: []peer{well, down}},
		"another is down, and this is off":   {peers: []peer{well, down}, off: true, may: true},
		"two requests at once, among three":  {peers: []peer{well, asked}},
		"two requests at once, among five":   {peers: []peer{well, well, well, asked}, may: true},
		"three requests at once, among five": {peers: []peer{well, well, asked, asked}},
		"another's host has just died":       {peers: []peer{well, {target: well.target, host: hostFailed}}},
		"another has just stopped":           {peers: []peer{well, sound(stopped)}},
		"another is about to be rebooted":    {peers: []peer{well, sound(noted(v1alpha1.RebootAnnotation, "mine"))}},
		"another is about to be held off":    {peers: []peer{well, sound(held)}},
		"another is leaving":                 {peers: []peer{well, leaving}},
		"a fourth is joining":                {peers: []peer{well, well, {target: target{machine: &clusterv1.Machine{}}}}},
		"another's member is in doubt":       {peers: []peer{well, with(etcdCondition, metav1.ConditionUnknown)}},
		"another's server is rebooting": {
			peers: []peer{well, with(clusterv1.MachineInfrastructureReadyCondition, metav1.ConditionFalse)},
		},
		"another has failed its check": {
			peers: []peer{well, with(clusterv1.MachineHealthCheckSucceededCondition, metav1.ConditionFalse)},
		},
	} {
		f := workerWith(ofControlPlane)
		if c.off {
			stopped(&f)
		}
		NewWithT(t).Expect(quorumRisk(f.target, c.peers) == "").To(Equal(c.may), name)
	}
}
