package hostevacuation

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/fence"
	"github.com/ironstack/ironstack/pkg/instanceha"
)

var (
	now = time.Date(2026, time.January, 1, 12, 0, 0, 0, time.UTC)

	byRedfish = instanceha.FenceMethod{Entry: fence.Entry{Agent: fence.AgentRedfish}}
	byNoop    = instanceha.FenceMethod{Entry: fence.Entry{Agent: fence.AgentNoop}}
	noDevice  = instanceha.FenceMethod{Entry: fence.Entry{Problem: fence.Error{Reason: v1alpha1.ReasonNoFenceDevice}}}
)

type edit = func(*fenceFacts)

func by(method instanceha.FenceMethod) edit { return func(f *fenceFacts) { f.method = method } }

func offSince(age time.Duration) edit {
	return func(f *fenceFacts) { f.offAt, f.fencedAt, f.proof = now.Add(-age), now.Add(-age), v1alpha1.FenceByBMC }
}

func justified(f *fenceFacts)      { f.justified = true }
func inSlot(f *fenceFacts)         { f.justified, f.hasSlot = true, true }
func cleared(f *fenceFacts)        { f.justified, f.hasSlot, f.objectIsCurrent = true, true, true }
func seenOff(f *fenceFacts)        { f.seenOff, f.offAt, f.fencedAt = true, now, now }
func switchingOff(f *fenceFacts)   { f.switchingSince = now.Add(-time.Second) }
func confirmed(f *fenceFacts)      { f.confirmedOff = true }
func silentBMC(f *fenceFacts)      { f.deviceFailed = true }
func probed(f *fenceFacts)         { f.askedDevice = true }
func manual(f *fenceFacts)         { f.manual = true }
func healthy(f *fenceFacts)        { f.host = instanceha.Host{} }
func alive(f *fenceFacts)          { f.host, f.alive = instanceha.Host{}, true }
func marked(f *fenceFacts)         { f.marked = true }
func edited(f *fenceFacts)         { f.methodChanged = true }
func oldView(f *fenceFacts)        { f.viewAge = viewLifetime + time.Millisecond }
func bmcBackingOff(f *fenceFacts)  { f.bmcBackingOff = true }
func novaBackingOff(f *fenceFacts) { f.novaBackingOff = true }

// staleHost is a host with a working BMC that has been silent for staleAfter, after the edits.
func staleHost(purpose fencePurpose, edits ...edit) fenceFacts {
	f := fenceFacts{
		fenceState: fenceState{method: byRedfish}, purpose: purpose, now: now,
		host: instanceha.Host{Late: true, Stale: true}, staleAfter: 30 * time.Second, marked: purpose != firstFence,
	}
	for _, each := range edits {
		each(&f)
	}
	return f
}

type fenceCases map[string]struct {
	edits []edit
	want  fenceAction
}

func (cases fenceCases) check(t *testing.T, purpose fencePurpose) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) { NewWithT(t).Expect(decideFence(staleHost(purpose, c.edits...))).To(Equal(c.want)) })
	}
}

func TestFirstFence(t *testing.T) {
	fenceCases{
		"the reason is checked first":          {nil, justify},
		"then a slot is taken":                 {[]edit{justified}, takeSlot},
		"then the object is read":              {[]edit{inSlot}, rereadObject},
		"then the host is powered off":         {[]edit{cleared}, powerOff},
		"and then Nova may be told":            {[]edit{cleared, seenOff}, proceed},
		"an old view is no evidence":           {[]edit{inSlot, oldView}, refreshView},
		"a slow API server starves no fence":   {[]edit{cleared, oldView}, powerOff},
		"an edited entry comes before all":     {[]edit{cleared, edited}, followMethod},
		"no device takes no slot":              {[]edit{justified, by(noDevice)}, refuseNoDevice},
		"nor does a BMC that has just failed":  {[]edit{justified, bmcBackingOff}, awaitBMC},
		"nothing is switched while Nova fails": {[]edit{justified, novaBackingOff}, awaitNova},
		"a switch under way is followed":       {[]edit{switchingOff, healthy}, powerOff},
		"at the pace of its poll":              {[]edit{switchingOff, bmcBackingOff}, awaitBMC},
		"noop asks nothing":                    {[]edit{cleared, by(byNoop)}, acceptWithoutBMC},
		"an admin stands in for no device":     {[]edit{cleared, confirmed, by(noDevice)}, acceptWithoutBMC},
		"but is no reason to fence":            {[]edit{confirmed, by(noDevice)}, justify},
		"a BMC that answers comes first":       {[]edit{cleared, confirmed}, powerOff},
		"a silent one is tried once more":      {[]edit{cleared, confirmed, silentBMC, bmcBackingOff}, probeDevice},
		"and then the admin is believed":       {[]edit{cleared, confirmed, silentBMC, bmcBackingOff, probed}, acceptWithoutBMC},
		"silence alone is no proof":            {[]edit{cleared, silentBMC, probed}, powerOff},
		"a proof of this second counts":        {[]edit{offSince(proofLifetime / 2)}, proceed},
		"an older one is renewed":              {[]edit{offSince(proofLifetime)}, powerOff},
		"but not while heartbeats are to end":  {[]edit{offSince(10 * time.Second), manual, healthy}, proceed},
		"heartbeats that go on end an order":   {[]edit{offSince(61 * time.Second), manual, healthy}, cancelFence},
		"a proof that Nova never got expires":  {[]edit{offSince(61 * time.Second)}, forgetProof},
		"a restart after the mark asks again":  {[]edit{marked}, powerOff},
	}.check(t, firstFence)
}

func TestHostStaysFenced(t *testing.T) {
	fenceCases{
		"a silent host is not asked about": {[]edit{offSince(time.Hour)}, proceed},
		"whatever happens to its entry":    {[]edit{offSince(time.Hour), edited}, proceed},
		"a restart asks again":             {nil, powerOff},
		"and records the answer":           {[]edit{seenOff}, recordProof},
		"a heartbeat has it powered off":   {[]edit{offSince(time.Minute), alive}, powerOff},
		"and stops the evacuation":         {[]edit{seenOff, alive}, refuseLiveHost},
		"and voids an admin's word":        {[]edit{offSince(time.Minute), alive, confirmed}, revokeConfirmation},
		"a switch under way is followed":   {[]edit{offSince(time.Minute), switchingOff}, powerOff},
		"without a device nothing goes on": {[]edit{by(noDevice)}, refuseNoDevice},
	}.check(t, keepFenced)
}

func TestEachRequestToEvacuateNeedsFreshProof(t *testing.T) {
	fenceCases{
		"one of this pass":          {[]edit{seenOff}, proceed},
		"an old one":                {[]edit{offSince(proofLifetime)}, powerOff},
		"one by another method":     {[]edit{offSince(proofLifetime), edited}, followMethod},
		"a BMC that fails":          {[]edit{offSince(proofLifetime), bmcBackingOff}, awaitBMC},
		"a host that seems healthy": {[]edit{offSince(proofLifetime), healthy}, powerOff},
	}.check(t, beforeEvacuating)
}

// Every combination of facts keeps the safety rules.
func TestNoFenceNoEvacuation(t *testing.T) {
	edits := []edit{
		by(byNoop), by(noDevice), offSince(proofLifetime), offSince(time.Hour), justified, cleared, switchingOff,
		confirmed, silentBMC, probed,
		manual, healthy, alive, marked, edited, oldView, bmcBackingOff, novaBackingOff,
	}
	for chosen := range 1 << len(edits) {
		for _, purpose := range []fencePurpose{firstFence, keepFenced, beforeEvacuating} {
			f := staleHost(purpose)
			for i, each := range edits {
				if chosen>>i&1 == 1 {
					each(&f)
				}
			}
			if broken := brokenRule(f, decideFence(f)); broken != "" {
				t.Fatalf("%s: %+v", broken, f)
			}
		}
	}
}

// brokenRule is for facts without a fresh proof.
func brokenRule(f fenceFacts, action fenceAction) string {
	goesOn := action == proceed || action == recordProof
	isFirstAct := f.purpose == firstFence && !f.marked && f.switchingSince.IsZero() && f.fencedAt.IsZero()
	switch {
	case goesOn && f.offAt.IsZero():
		return "it goes on with a host that was never off"
	case goesOn && f.purpose == beforeEvacuating:
		return "an instance is evacuated on an old proof"
	case goesOn && f.purpose == keepFenced && f.alive:
		return "it goes on beside a host that sends heartbeats"
	case goesOn && f.purpose == firstFence && (f.marked || f.isSilent(f.host)):
		return "Nova is told on an old proof"
	case (action == powerOff || action == acceptWithoutBMC) && (isFirstAct && !f.objectIsCurrent || f.methodChanged):
		return "a host is fenced before the checks"
	case action == acceptWithoutBMC && f.method != byNoop && (!f.confirmedOff || f.method == byRedfish && !f.deviceFailed):
		return "a host counts as off on nobody's word, or against that of its BMC"
	}
	return ""
}

func TestReasonToFence(t *testing.T) {
	stale, late := instanceha.Host{Late: true, Stale: true}, instanceha.Host{Late: true}
	disabled := stale
	disabled.Disabled = true
	objection := func(reason string) instanceha.Objection { return instanceha.Objection{Reason: reason, Message: reason} }
	for name, c := range map[string]struct {
		facts                   reasonFacts
		cancellation, objection string
	}{
		"a stale host is fenced":             {reasonFacts{host: stale}, "", ""},
		"one that is only late waits":        {reasonFacts{host: late}, "", v1alpha1.ReasonLate},
		"one that is back is left":           {reasonFacts{}, "heard from again", ""},
		"so is an admin's":                   {reasonFacts{host: disabled, toHost: objection("Disabled")}, "because Disabled", ""},
		"an order takes over":                {reasonFacts{host: stale, manualRival: "other"}, "other takes over", ""},
		"an objection to all comes first":    {reasonFacts{host: stale, general: objection("All"), toHost: objection("Host")}, "", "All"},
		"one to the host counts":             {reasonFacts{host: stale, toHost: objection("Host")}, "", "Host"},
		"but not against an order":           {reasonFacts{manual: true, toHost: objection("Host")}, "", ""},
		"which needs a scheduler":            {reasonFacts{manual: true, toScheduling: objection("Down")}, "", "Down"},
		"an old order spares a healthy host": {reasonFacts{manual: true, age: orderLifetime + time.Second}, "within 10 minutes", ""},
		"but not a stale one":                {reasonFacts{manual: true, host: stale, age: time.Hour}, "", ""},
	} {
		g := NewWithT(t)
		cancellation, objection := decideReason(c.facts)
		g.Expect(cancellation == "").To(Equal(c.cancellation == ""), name)
		g.Expect(cancellation).To(ContainSubstring(c.cancellation), name)
		g.Expect(objection.Reason).To(Equal(c.objection), name)
	}
}
