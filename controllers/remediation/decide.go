package remediation

import (
	"context"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/moment"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// checkLag is how long a MachineHealthCheck is given to notice that a Node is back. It looks every 15 s at most.
const checkLag = time.Minute

// facts are all that a decision rests on.
type facts struct {
	target
	spec   v1alpha1.InstanceHARemediationSpec
	record remediationRecord
	host   verdict
	peers  []peer
	outage outage
	// turnHolder is the Machine of the cluster whose bare-metal host is under repair, if that is another.
	turnHolder string
	// confirmedOff is an admin's word that the server's bare-metal host is off.
	confirmedOff bool
	// cluster is the Machine's, if that exists.
	cluster *clusterv1.Cluster
	// startOnly says that Ironstack made the request for a Machine that no check has failed.
	startOnly bool
	// cloned says that a MachineHealthCheck made the request, and not a person. watched says that one would delete it now.
	cloned, watched bool
	// created is the request's creation, and started this process's start.
	now, created, started time.Time
}

// plan is all that should stand after a pass. What it lacks is taken back.
type plan struct {
	record remediationRecord
	// reboot gives the server the record's token now, and keepReboot lets an earlier one stand.
	reboot, keepReboot    bool
	hold, taint, handBack bool
	// outlast lets the Machine go before its server.
	outlast bool
	// takeTurn says that the plan begins a step on a bare-metal host, of which a cluster has one at a time.
	takeTurn bool
	// end deletes the request.
	end bool
	// blame is the value of the annotation host-failed.
	blame   string
	outcome reconcile.Outcome
}

func (r *reconciler) decide(ctx context.Context, s *scope) reconcile.Outcome {
	f := facts{
		target: s.target, spec: s.Object.Spec, record: s.record, now: s.Now(), created: s.Object.CreationTimestamp.Time, started: r.started,
	}
	f.cluster, f.startOnly = s.cluster, reconcile.AnnotationIsTrue(s.Object, v1alpha1.StartOnlyAnnotation)
	_, f.cloned = s.Object.Annotations[clusterv1.TemplateClonedFromNameAnnotation]
	f.confirmedOff = f.isOnMetal() && reconcile.AnnotationIsTrue(s.Object, v1alpha1.ConfirmOffAnnotation) && !f.isNodeReady()
	if f.machine != nil {
		if err := r.observe(ctx, &f); err != nil {
			return reconcile.Failed(err)
		}
	}
	s.plan, s.fence = decide(f), fence{}
	if s.plan.taint && f.isFencedOff() {
		s.fence = f.host.fence
		return reconcile.Done().RetryAfter(f.host.offUntil.Sub(f.now))
	}
	return reconcile.Done()
}

// observe adds what the cache has of the Machine's host and cluster.
func (r *reconciler) observe(ctx context.Context, f *facts) error {
	instanceHAs, err := r.instanceHAsOf(ctx, f.machine.Namespace)
	if err != nil {
		return err
	}
	judge := func(p target) verdict { return assessHost(p, instanceHAs, f.spec.BootTimeout.Value(), f.now) }
	f.host = judge(f.target)
	f.peers, err = r.peersOf(ctx, f.machine, judge)
	if err != nil {
		return err
	}
	checks, err := r.checksOf(ctx, f.machine)
	if err != nil {
		return err
	}
	f.watched = isWatched(f.machine, checks)
	f.outage, err = r.outageOf(ctx, f.cluster, judge)
	if err != nil {
		return err
	}
	f.outage.lastEnd, f.outage.stillReported = reportedOutage(checks)
	if f.isOnMetal() {
		f.turnHolder, err = r.turnHolder(ctx, r.Client, f.machine, f.now)
	}
	return err
}

func decide(f facts) plan {
	switch {
	case f.machine == nil:
		return plan{record: f.record}
	case f.startOnly && (!f.needsStart() || !f.watched):
		return plan{record: f.record, end: true}
	case f.isDeleting():
		return f.planForDeletion()
	case f.isRebootWithdrawn():
		f.record = f.record.withoutLastReboot()
	}
	f.record = f.noteOutage()
	return f.restrain(f.climb())
}

// climb returns the step of the ladder that the Machine is on.
func (f facts) climb() plan {
	if why := f.whyLeftAlone(f.record); why != "" {
		return f.standDown(reconcile.Blocked(v1alpha1.ReasonLeftAlone, "%s, so it is neither rebooted nor replaced", why))
	}
	switch back := f.nodeChange(); {
	case f.host.lost != "" && !f.startOnly && !f.outage.isOn():
		return f.giveUp(f.host.lost)
	case f.needsStart() && f.record.GiveUpTime.IsZero():
		// What the Machine says of its Node and its check is from before its cluster went down.
		return f.awaitHost()
	case f.hasPassedCheck():
		return f.standDown(reconcile.Done())
	case f.isNodeReady() && f.now.Before(back.Add(checkLag)):
		return f.standDown(f.await(back.Add(checkLag), v1alpha1.ReasonWaitingForNode,
			"the Node is ready again, and the MachineHealthCheck has yet to say so"))
	case f.cloned && !f.watched && f.isNodeReady():
		return f.standDown(reconcile.Waiting(v1alpha1.ReasonWaitingForNode,
			"the Node is ready, and no MachineHealthCheck is at work to say whether that is enough"))
	case f.cloned && !f.showsIllHealth():
		return f.waitWithoutActing(reconcile.Waiting(v1alpha1.ReasonWaitingForNode,
			"the Machine's status shows no problem, as after a move: if this lasts, delete the request"))
	case f.outage.isOn():
		return f.suspend()
	case !f.record.GiveUpTime.IsZero():
		return f.replace()
	case f.confirmedOff:
		return f.giveUp("an admin has stated that its host is off")
	case !f.hasRun():
		return f.giveUp("it has no server that has run")
	case f.isServerGone():
		return f.giveUp("its server's instance was deleted")
	case f.serverReadiness().Reason == v1alpha1.ReasonPortGone:
		return f.giveUp("its instance has lost a port, which no reboot brings back")
	}
	return f.awaitHost()
}

// hasPassedCheck distrusts a pass that is older than the request: a MachineHealthCheck makes that first, and may never note the failure.
func (f facts) hasPassedCheck() bool {
	check := f.condition(clusterv1.MachineHealthCheckSucceededCondition)
	return check.Status == metav1.ConditionTrue && (f.isNodeReady() || check.LastTransitionTime.After(f.created))
}

func (f facts) maxReboots() int32 { return ptr.Deref(f.spec.MaxReboots, 1) }

func (f facts) await(until time.Time, reason, format string, args ...any) reconcile.Outcome {
	return reconcile.Waiting(reason, format, args...).RetryAfter(until.Sub(f.now))
}

func (f facts) standDown(outcome reconcile.Outcome) plan {
	f.record = f.record.withoutGiveUp()
	f.record.TurnTime = metav1.Time{}
	return f.waitWithoutActing(outcome)
}

// waitWithoutActing withdraws a reboot that the server has not sent, which then does not count.
func (f facts) waitWithoutActing(outcome reconcile.Outcome) plan {
	if f.isRebootPending() {
		f.record = f.record.withoutLastReboot()
	}
	return plan{record: f.record, outcome: outcome}
}

// awaitHost is the first rung. A reboot that is sent to a dead host waits in its queue, and can stand in the way of the evacuation.
func (f facts) awaitHost() plan {
	booted := moment.Later(f.host.restarted, f.created).Add(f.spec.BootTimeout.Value())
	if !f.host.restarted.IsZero() && f.now.Before(booted) {
		f.record.WaitTime = metav1.Time{}
		return f.waitWithoutActing(f.await(booted, v1alpha1.ReasonWaitingForNode,
			"the instance was moved off its failed host with its disk, or started on that host's return, and has until %s to boot",
			clock(booted)))
	}
	if f.host.state == hostFine {
		f.record.WaitTime = metav1.Time{}
		// A host that has only just died is not silent yet.
		unhealthy := f.created
		if f.isNodeDown() && f.nodeChange().Before(unhealthy) {
			unhealthy = f.nodeChange()
		}
		if sure := moment.Later(unhealthy, f.started).Add(f.host.notice); f.host.notice > 0 && f.now.Before(sure) && !f.isBooting() {
			return f.waitWithoutActing(f.await(sure, v1alpha1.ReasonCheckingHost, "waiting to see whether its host is alive"))
		}
		return f.reboot()
	}
	if f.record.WaitTime.IsZero() {
		f.record.WaitTime = metav1.NewTime(f.now)
	}
	switch until := f.record.WaitTime.Add(f.spec.EvacuationTimeout.Value()); {
	case f.now.Before(until) && f.host.state == hostInDoubt:
		return f.waitWithoutActing(f.await(until, v1alpha1.ReasonCheckingHost,
			"%s; at %s the host is taken to be alive", f.host.why, clock(until)))
	case f.now.Before(until):
		return f.waitWithoutActing(f.await(until, v1alpha1.ReasonWaitingForEvacuation,
			"%s; at %s the Machine is handed back", f.host.why, clock(until)))
	case f.host.state == hostInDoubt:
		return f.reboot()
	}
	return f.giveUp(fmt.Sprintf("it has waited %s, and %s", f.spec.EvacuationTimeout, f.host.why))
}

func clock(at time.Time) string { return at.UTC().Format(time.TimeOnly) + " UTC" }
