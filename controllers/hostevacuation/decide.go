package hostevacuation

import (
	"cmp"
	"time"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/fence"
	"github.com/ironstack/ironstack/pkg/instanceha"
)

const (
	// proofLifetime is how long after a host was seen off a later pass may rely on that.
	proofLifetime = time.Second
	// viewLifetime is how old the view of Nova may be on which a host is powered off.
	viewLifetime = 2 * time.Second
	// orderLifetime ends an order to fence a host that is healthy. Later, as from a backup, nobody expects it.
	orderLifetime = 10 * time.Minute
)

// fencePurpose is why an evacuation needs its host to be off.
type fencePurpose int

const (
	// firstFence comes before Nova is told that the host is down.
	firstFence fencePurpose = iota
	// keepFenced comes before each look at the migrations.
	keepFenced
	// beforeEvacuating comes before each request to evacuate an instance.
	beforeEvacuating
)

// fenceState is what this process knows of the host's power, by one fence method.
type fenceState struct {
	method instanceha.FenceMethod
	// switchingSince is the start of a change of power that is under way, and deviceFailed says that the last got no answer.
	switchingSince time.Time
	deviceFailed   bool
	// offAt is when the host was last known to be off, and fencedAt when it first was.
	offAt, fencedAt time.Time
	proof           v1alpha1.FenceProof
}

// fenceFacts is all that the fence goes by.
type fenceFacts struct {
	fenceState
	fenceProgress
	purpose fencePurpose
	now     time.Time
	// methodChanged says that the host's entry has been edited since the state was begun.
	methodChanged bool
	// manual says that an admin has ordered the evacuation, and confirmedOff that one states that the host is off.
	manual, confirmedOff bool

	// host is the compute service as Nova showed it viewAge ago. marked says that it has our mark, and alive that it has
	// sent a heartbeat since.
	host                instanceha.Host
	marked, alive       bool
	viewAge, staleAfter time.Duration
	// novaBackingOff and bmcBackingOff say that no call is due.
	novaBackingOff, bmcBackingOff bool
}

// fenceProgress is what this pass has done.
type fenceProgress struct {
	justified, hasSlot, objectIsCurrent bool
	// askedDevice says that the BMC has been called, and seenOff that there is proof.
	askedDevice, seenOff bool
}

// fenceAction is the next thing to do for a fence.
type fenceAction string

// These are done, and then the fence is decided again.
const (
	followMethod       fenceAction = "start afresh with the edited method"
	forgetProof        fenceAction = "forget that the host was off"
	justify            fenceAction = "check that there is still reason to fence"
	takeSlot           fenceAction = "take one of maxConcurrentHosts"
	rereadObject       fenceAction = "read the object past the cache"
	revokeConfirmation fenceAction = "remove the admin's statement"
	probeDevice        fenceAction = "see whether the BMC is back"
	powerOff           fenceAction = "power the host off, and read its power"
	acceptWithoutBMC   fenceAction = "take the host for off"
)

// These end the fence's part of the pass. Only the last two let the evacuation go on.
const (
	cancelFence    fenceAction = "cancel: the host counts as off, but sends heartbeats"
	refuseNoDevice fenceAction = "stop: nothing can switch the host"
	refuseLiveHost fenceAction = "stop: the host has been heard from"
	awaitBMC       fenceAction = "wait for the BMC"
	awaitNova      fenceAction = "wait for Nova"
	refreshView    fenceAction = "wait for a newer view"
	recordProof    fenceAction = "record the proof, and go on"
	proceed        fenceAction = "go on"
)

// decideFence never lets an evacuation go on without proof that the host is off.
func decideFence(f fenceFacts) fenceAction {
	switch f.purpose {
	case firstFence:
		return cmp.Or(f.precondition(), f.proofNeeded(), proceed)
	case keepFenced:
		return f.keepFenced()
	}
	return cmp.Or(f.proofNeeded(), proceed)
}

// precondition is what must come before the first power-off: the evidence must be fresh, and the object current.
func (f fenceFacts) precondition() fenceAction {
	// Nova has not been told in all this time, so what was seen of the host says nothing about it now.
	proofIsOld := !f.fencedAt.IsZero() && f.now.Sub(f.fencedAt) > 2*f.staleAfter
	isUnderWay := !f.switchingSince.IsZero() || !f.fencedAt.IsZero()
	needsBMC := f.proofWithoutBMC() == ""
	switch {
	case f.methodChanged:
		return followMethod
	case f.marked, f.seenOff, f.objectIsCurrent:
		return ""
	case proofIsOld && f.manual && !f.isSilent(f.host):
		return cancelFence
	case proofIsOld:
		return forgetProof
	case isUnderWay && f.novaBackingOff:
		return awaitNova
	case isUnderWay:
		return ""
	case !f.justified:
		return justify
	case needsBMC && !f.method.IsUsable():
		return refuseNoDevice
	case needsBMC && f.bmcBackingOff:
		return awaitBMC
	case f.novaBackingOff:
		return awaitNova
	case !f.hasSlot:
		return takeSlot
	case f.viewAge > viewLifetime:
		return refreshView
	}
	return rereadObject
}

// keepFenced asks the BMC again after a restart, and powers a host off again that has come back too soon.
func (f fenceFacts) keepFenced() fenceAction {
	switch {
	case f.alive && f.confirmedOff:
		return revokeConfirmation
	case !f.alive && !f.seenOff && !f.offAt.IsZero() && f.switchingSince.IsZero():
		return proceed
	case f.alive:
		return cmp.Or(f.proofNeeded(), refuseLiveHost)
	}
	return cmp.Or(f.proofNeeded(), recordProof)
}

// proofNeeded is empty if the host is known to be off now.
func (f fenceFacts) proofNeeded() fenceAction {
	// A host that was healthy has been powered off, and is not yet missed by Nova.
	awaitsSilence := f.purpose == firstFence && !f.fencedAt.IsZero() && !f.marked && !f.isSilent(f.host)
	switch {
	case f.seenOff, f.now.Sub(f.offAt) < proofLifetime, awaitsSilence:
		return ""
	case f.methodChanged:
		return followMethod
	case f.confirmedOff && f.deviceFailed && f.method.IsUsable() && !f.askedDevice:
		// If its rack has power again, the host may be starting.
		return probeDevice
	case f.proofWithoutBMC() != "":
		return acceptWithoutBMC
	case !f.method.IsUsable():
		return refuseNoDevice
	case f.bmcBackingOff:
		return awaitBMC
	}
	return powerOff
}

// proofWithoutBMC is empty unless no BMC can be asked. One that answers is believed before an admin.
func (f fenceFacts) proofWithoutBMC() v1alpha1.FenceProof {
	switch isNoop := f.method.Agent == fence.AgentNoop; {
	case f.confirmedOff && (!f.method.IsUsable() || f.deviceFailed || isNoop):
		return v1alpha1.FenceByAdmin
	case f.method.IsUsable() && isNoop:
		return v1alpha1.FenceByNothing
	}
	return ""
}

// isSilent reports whether Nova agrees that the host is off. Where no BMC says so, that takes longer.
func (s fenceState) isSilent(host instanceha.Host) bool {
	return host.Stale || host.Late && s.proof == v1alpha1.FenceByBMC
}

// reasonFacts is all that decides whether a host is to be fenced.
type reasonFacts struct {
	manual bool
	// age is the time since the evacuation was ordered.
	age  time.Duration
	host instanceha.Host
	// manualRival names another evacuation of the host, which an admin has ordered.
	manualRival string
	// These are the objections to any evacuation, to one of this host, and to one while no instance can be scheduled.
	general, toHost, toScheduling instanceha.Objection
}

// decideReason returns why an evacuation ends, or else why its host is not fenced now. Both are zero if it is to be fenced.
func decideReason(f reasonFacts) (cancellation string, objection instanceha.Objection) {
	switch {
	case f.manual && !f.host.Stale && f.age > orderLifetime:
		return "it was not fenced within 10 minutes, and is healthy", objection
	case f.manual:
		return "", cmp.Or(f.general, f.toScheduling)
	case f.host.IsTaken():
		return "it is left alone, because " + f.toHost.Message, objection
	case !f.host.Late:
		return "it has been heard from again", objection
	case f.manualRival != "":
		return "HostEvacuation " + f.manualRival + " takes over", objection
	case !f.host.Stale:
		// A new process dates the same heartbeat a little later than the last one did, and the host may be off already.
		return "", cmp.Or(f.general, f.toHost,
			instanceha.Objection{Reason: v1alpha1.ReasonLate, Message: "it has not been silent for all of staleAfter"})
	}
	return "", cmp.Or(f.general, f.toHost)
}
