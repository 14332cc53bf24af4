package remediation

import (
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/moment"
)

// reportLag covers the time from an InstanceHA's poll to its status in our cache, and times that are rounded to a second.
const reportLag = 3 * time.Second

// hostState is what the InstanceHAs say of a server's hypervisor.
type hostState int

const (
	// hostFine is also that of a server that no InstanceHA watches.
	hostFine hostState = iota
	hostInDoubt
	// hostFailed has been silent, and the instance is still on it.
	hostFailed
)

// fence is the evacuation that keeps an instance's host off.
type fence struct {
	evacuation client.ObjectKey
	instanceID string
}

// verdict is what has become of a host. A tenant may learn all of it but the fence.
type verdict struct {
	state hostState
	// why explains any state but hostFine.
	why string
	// fenced says that the failed host has been powered off, and widespread that its InstanceHA suspects a fault that many hosts share.
	fenced, widespread bool
	// notice is how long after its death the InstanceHAs would have listed a host.
	notice time.Duration
	// lost says why the instance cannot come back with its disk, once the host is fenced.
	lost string
	// offUntil is the earliest power-on of a host that is confirmed off, for an instance that Nova will not move.
	offUntil time.Time
	fence    fence
	// restarted is when the instance was evacuated with its disk, or started on its host's return, if that bears on
	// the Machine's present problem.
	restarted time.Time
	// booting says that it has not had its time to boot since.
	booting bool
}

// assessHost finds what has become of a target's hypervisor.
func assessHost(p target, instanceHAs []instanceHA, bootTimeout time.Duration, now time.Time) (v verdict) {
	if p.server != nil && p.serverReadiness().Reason == v1alpha1.ReasonPowerHeld {
		return verdict{state: hostFailed, why: "its host is fenced", fenced: true}
	}
	if p.server == nil || p.server.GetPlacement() == (v1alpha1.Placement{}) {
		return v
	}
	place := p.server.GetPlacement()
	instanceHAs = slices.DeleteFunc(slices.Clone(instanceHAs), func(g instanceHA) bool { return !g.covers(place) })
	for _, g := range instanceHAs {
		v.notice = max(v.notice, g.Spec.StaleAfter.Value()/2+g.Spec.PollInterval.Value()+reportLag)
		if !g.sees(now) || place.HostID == "" {
			v.state, v.why = hostInDoubt, "its InstanceHA cannot tell how its host is"
		}
	}
	for _, g := range instanceHAs {
		if why := g.whyFailed(place); why != "" {
			v.state, v.why = hostFailed, why
			v.widespread = v.widespread || g.suspectsSharedFault(place)
		}
	}
	g, evacuation, instance := latestEvacuation(instanceHAs, place)
	if evacuation == nil || !bearsOn(p, evacuation, instance, bootTimeout, now) {
		return v
	}
	runs := p.server.GetServerStatus().Power == v1alpha1.PowerRunning
	// With its control plane down too, nobody has marked the Node of an instance that now runs again.
	if instance.Outcome != v1alpha1.InstanceLeft || !evacuation.Status.Phase.IsOver() || !p.isNodeReady() || !runs {
		v.follow(evacuation, instance, g.Spec.Evacuation.ReplacementTimeout.Value())
	}
	if !p.provesOwn(instance, evacuation.Namespace) {
		// A taint delays the host's power-on, and keeps the instance from being started.
		v.offUntil, v.fence = time.Time{}, fence{}
	}
	if evacuation.Status.Phase == v1alpha1.EvacuationCompleted && hasStayed(instance) && runs {
		v.restarted = ended(evacuation)
	}
	v.booting = !v.restarted.IsZero() && now.Before(v.restarted.Add(bootTimeout))
	return v
}

func latestEvacuation(
	instanceHAs []instanceHA, place v1alpha1.Placement,
) (of instanceHA, latest *v1alpha1.HostEvacuation, instance v1alpha1.EvacuatedInstance) {
	for _, g := range instanceHAs {
		for _, each := range g.evacuations {
			at := slices.IndexFunc(each.Status.Instances, func(i v1alpha1.EvacuatedInstance) bool {
				return i.ID == place.InstanceID && i.ProjectID == place.ProjectID
			})
			if at >= 0 && (latest == nil || began(each).After(began(latest))) {
				of, latest, instance = g, each, each.Status.Instances[at]
			}
		}
	}
	return of, latest, instance
}

// began prefers the timeline, which outlasts a restore.
func began(evacuation *v1alpha1.HostEvacuation) time.Time {
	if timeline := evacuation.Status.Record.Timeline; len(timeline) > 0 {
		return timeline[0].Start.Time
	}
	return evacuation.CreationTimestamp.Time
}

// ended is the start of the last phase, or zero.
func ended(evacuation *v1alpha1.HostEvacuation) time.Time {
	if timeline := evacuation.Status.Record.Timeline; len(timeline) > 0 {
		return timeline[len(timeline)-1].Start.Time
	}
	return time.Time{}
}

// hasStayed reports whether an instance was not moved, and is not to be replaced for that.
func hasStayed(instance v1alpha1.EvacuatedInstance) bool {
	return instance.Outcome == v1alpha1.InstanceLeftOnHost || instance.Outcome == v1alpha1.InstanceSkipped ||
		instance.Outcome == v1alpha1.InstanceFailed
}

// fenced returns when the host was first known to be off, and when the last moves ended. Each is zero until then.
func fenced(evacuation *v1alpha1.HostEvacuation) (from, until time.Time) {
	moving := false
	for _, each := range evacuation.Status.Record.Timeline {
		if moving {
			until = each.Start.Time
		}
		moving = each.Phase == v1alpha1.EvacuationEvacuating
		if moving && from.IsZero() {
			from = each.Start.Time
		}
	}
	return from, until
}

// bearsOn tells an evacuation that explains a Machine's problem from one that the Machine has got over.
// A Node is slow to notice the death of its host, so its being ready proves nothing at first.
func bearsOn(
	p target, evacuation *v1alpha1.HostEvacuation, instance v1alpha1.EvacuatedInstance, bootTimeout time.Duration, now time.Time,
) bool {
	since := p.nodeChange()
	from, until := fenced(evacuation)
	if p.isNodeReady() {
		if !from.IsZero() && since.After(from) {
			return false
		}
		since = now
	}
	// The evacuation lasts until its host is repaired, which is nothing to an instance that has left.
	if instance.Outcome == v1alpha1.InstanceEvacuated && !until.IsZero() && evacuation.Status.Phase != v1alpha1.EvacuationEvacuating {
		return since.Before(until.Add(bootTimeout))
	}
	return isRecent(evacuation, bootTimeout, since)
}

// isRecent reports whether an evacuation's instances may still have been booting at some time.
func isRecent(evacuation *v1alpha1.HostEvacuation, bootTimeout time.Duration, at time.Time) bool {
	return !evacuation.Status.Phase.IsOver() || at.Before(ended(evacuation).Add(bootTimeout))
}

// follow adds what has become of the instance.
func (v *verdict) follow(evacuation *v1alpha1.HostEvacuation, instance v1alpha1.EvacuatedInstance, replacementTimeout time.Duration) {
	from, until := fenced(evacuation)
	underWay, outcome := !evacuation.Status.Phase.IsOver(), instance.Outcome
	moving := underWay && (outcome == v1alpha1.InstancePending || outcome == v1alpha1.InstanceEvacuating)
	switch {
	case outcome == v1alpha1.InstanceGone:
		return
	case outcome == v1alpha1.InstanceEvacuated && instance.KeepsDisk:
		v.restarted = moment.Later(from, until)
		for _, request := range evacuation.Status.Record.Requests {
			if request.InstanceID == instance.ID {
				v.restarted = moment.Later(v.restarted, request.Time.Time)
			}
		}
		return
	case from.IsZero():
	case outcome == v1alpha1.InstanceLeft:
		v.lost = "its host has failed, and its root disk was on that host"
		proof := evacuation.Status.Record.Fence
		if evacuation.Status.Phase.HoldsHostOff() && (proof == v1alpha1.FenceByBMC || proof == v1alpha1.FenceByAdmin) {
			v.offUntil, v.fence = from.Add(replacementTimeout), fence{client.ObjectKeyFromObject(evacuation), instance.ID}
		}
	case !instance.KeepsDisk && (moving || outcome == v1alpha1.InstanceEvacuated):
		v.lost = "its host has failed, and the evacuation rebuilds it from its image"
	}
	v.fenced = underWay && !from.IsZero()
	switch {
	case !underWay:
	case outcome == v1alpha1.InstanceFailed:
		v.state, v.why = hostFailed, "its host has failed, and Nova could not move it; the cloud's admin can try again"
	case outcome == v1alpha1.InstanceSkipped || outcome == v1alpha1.InstanceLeftOnHost:
		v.state, v.why = hostFailed, "its host has failed, and its InstanceHA leaves it there until the host is back"
	case from.IsZero():
		v.state, v.why = hostFailed, "its host has failed, and is not fenced yet"
	default:
		v.state, v.why = hostFailed, "its host has failed, and is being evacuated"
	}
}
