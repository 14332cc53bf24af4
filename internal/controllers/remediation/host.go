package remediation

import (
	"context"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	evacuationcontroller "github.com/ironstack/ironstack/internal/controllers/evacuation"
	"github.com/ironstack/ironstack/internal/moment"
	"github.com/ironstack/ironstack/internal/reconcile"
)

// reportLag covers the time from an InstanceHA's poll to its status in our cache, and times that are rounded to a second.
const reportLag = 3 * time.Second

// guardian is an InstanceHA that admits a namespace, with its evacuations. All are the cache's own, and must not be changed.
type guardian struct {
	*v1alpha1.InstanceHA
	evacuations []*v1alpha1.HostEvacuation
}

func (r *reconciler) guardiansOf(ctx context.Context, name string) (guardians []guardian, err error) {
	var all v1alpha1.InstanceHAList
	if err := r.Client.List(ctx, &all, client.UnsafeDisableDeepCopy); err != nil || len(all.Items) == 0 {
		return nil, err
	}
	namespace := reconcile.NamespaceMetadata()
	if err := r.Client.Get(ctx, client.ObjectKey{Name: name}, namespace); err != nil {
		return nil, fmt.Errorf("reading the namespace: %w", err)
	}
	for i := range all.Items {
		found := guardian{InstanceHA: &all.Items[i]}
		if !found.Admits(namespace) {
			continue
		}
		evacuations, err := evacuationcontroller.Of(ctx, r.Client, client.ObjectKeyFromObject(found))
		if err != nil {
			return nil, err
		}
		for j := range evacuations {
			found.evacuations = append(found.evacuations, &evacuations[j])
		}
		guardians = append(guardians, found)
	}
	return guardians, nil
}

// covers is true where either region is unknown. The hashes and IDs that are compared cannot match in another cloud.
func (g guardian) covers(place v1alpha1.Placement) bool {
	ready := reconcile.Ready(g)
	return (ready == nil || ready.Reason != v1alpha1.ReasonDuplicateInstanceHA) && (g.Status.Region == "" || place.Region == "" || g.Status.Region == place.Region)
}

func (g guardian) sees() bool {
	ready := reconcile.Ready(g)
	return ready != nil && ready.Status == metav1.ConditionTrue && ready.ObservedGeneration == g.Generation &&
		!meta.IsStatusConditionTrue(g.Status.Conditions, clusterv1.PausedCondition)
}

// hostState is what the InstanceHAs say of a server's hypervisor.
type hostState int

const (
	// hostFine is also that of a server that no InstanceHA watches.
	hostFine hostState = iota
	hostInDoubt
	// hostFailed has been silent, and the instance is still on it.
	hostFailed
)

// verdict is all that a tenant may learn of a host.
type verdict struct {
	state hostState
	// why explains any state but hostFine.
	why string
	// notice is how long after its death the InstanceHAs would have listed a host.
	notice time.Duration
	// lost says why the instance cannot come back with its disk, once the host is fenced.
	lost string
	// offUntil is the earliest power-on of a host that is confirmed off, for an instance that Nova will not move.
	offUntil time.Time
	// moved is when the instance was evacuated with its disk, if that bears on the Machine's present trouble.
	moved time.Time
}

// judgeHost finds what has become of a patient's hypervisor.
func judgeHost(p patient, guardians []guardian, bootTimeout time.Duration, now time.Time) (v verdict) {
	if p.server != nil && p.serverReadiness().Reason == v1alpha1.ReasonPowerHeld {
		return verdict{state: hostFailed, why: "its host is fenced"}
	}
	if p.server == nil || p.server.GetPlacement() == (v1alpha1.Placement{}) {
		return v
	}
	place := p.server.GetPlacement()
	guardians = slices.DeleteFunc(slices.Clone(guardians), func(g guardian) bool { return !g.covers(place) })
	for _, g := range guardians {
		v.notice = max(v.notice, g.Spec.StaleAfter.Value()/2+g.Spec.PollInterval.Value()+reportLag)
		if !g.sees() || place.HostID == "" {
			v.state, v.why = hostInDoubt, "its InstanceHA cannot tell how its host is"
		}
	}
	for _, g := range guardians {
		if why := g.whyFailed(place); why != "" {
			v.state, v.why = hostFailed, why
		}
	}
	g, evacuation, instance := latestEvacuation(guardians, place)
	if evacuation == nil || !bearsOn(p, evacuation, instance, bootTimeout, now) {
		return v
	}
	// With its control plane down too, nobody has marked the Node of an instance that now runs again.
	if instance.Outcome != v1alpha1.InstanceLeft || !evacuation.Status.Phase.IsOver() || !p.isNodeReady() || p.server.GetServerStatus().Power != v1alpha1.PowerRunning {
		v.follow(evacuation, instance, g.Spec.Evacuation.ReplacementTimeout.Value())
	}
	return v
}

// whyFailed quotes only a reason, because a message may name hosts.
func (g guardian) whyFailed(place v1alpha1.Placement) string {
	for _, each := range g.evacuations {
		// A host that was installed anew has only the name of the one that failed.
		ready := reconcile.Ready(each)
		if isSameHost := ready == nil || ready.Reason != v1alpha1.ReasonHostNotFound; isSameHost && !each.Status.Phase.IsOver() && place.IsOn(string(each.Spec.Host)) {
			return "its host has failed, and is being evacuated"
		}
	}
	for _, silent := range g.Status.SilentHosts {
		switch {
		case !place.IsOn(silent.Host):
		case silent.Reason == v1alpha1.ReasonLate || silent.Reason == v1alpha1.ReasonEvacuating:
			return "its host has fallen silent"
		default:
			return "its host has fallen silent, and its InstanceHA does not evacuate it (" + silent.Reason + ")"
		}
	}
	return ""
}

func latestEvacuation(guardians []guardian, place v1alpha1.Placement) (of guardian, latest *v1alpha1.HostEvacuation, instance v1alpha1.EvacuatedInstance) {
	for _, g := range guardians {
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

// fenced returns when the host was first known to be off, and when the last moves ended. Each is zero until then.
func fenced(evacuation *v1alpha1.HostEvacuation) (from, until time.Time) {
	moving := false
	for _, each := range evacuation.Status.Record.Timeline {
		if moving {
			until = each.Start.Time
		}
		if moving = each.Phase == v1alpha1.EvacuationEvacuating; moving && from.IsZero() {
			from = each.Start.Time
		}
	}
	return from, until
}

// bearsOn tells an evacuation that explains a Machine's trouble from one that the Machine has got over.
// A Node is slow to notice the death of its host, so its being ready proves nothing at first.
func bearsOn(p patient, evacuation *v1alpha1.HostEvacuation, instance v1alpha1.EvacuatedInstance, bootTimeout time.Duration, now time.Time) bool {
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
	timeline := evacuation.Status.Record.Timeline
	return !evacuation.Status.Phase.IsOver() || len(timeline) > 0 && at.Before(timeline[len(timeline)-1].Start.Add(bootTimeout))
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
		v.moved = moment.Later(from, until)
		for _, request := range evacuation.Status.Record.Requests {
			if request.InstanceID == instance.ID {
				v.moved = moment.Later(v.moved, request.Time.Time)
			}
		}
		return
	case from.IsZero():
	case outcome == v1alpha1.InstanceLeft:
		v.lost = "its host has failed, and its root disk was on that host"
		if proof := evacuation.Status.Record.Fence; evacuation.Status.Phase.HoldsHostOff() && (proof == v1alpha1.FenceByBMC || proof == v1alpha1.FenceByAdmin) {
			v.offUntil = from.Add(replacementTimeout)
		}
	case !instance.KeepsDisk && (moving || outcome == v1alpha1.InstanceEvacuated):
		v.lost = "its host has failed, and the evacuation rebuilds it from its image"
	}
	switch {
	case !underWay:
	case outcome == v1alpha1.InstanceFailed:
		v.state, v.why = hostFailed, "its host has failed, and Nova could not move it; the cloud's admin can try again"
	case outcome == v1alpha1.InstanceSkipped:
		v.state, v.why = hostFailed, "its host has failed, and its InstanceHA leaves it there until the host is back"
	case from.IsZero():
		v.state, v.why = hostFailed, "its host has failed, and is not fenced yet"
	default:
		v.state, v.why = hostFailed, "its host has failed, and is being evacuated"
	}
}
