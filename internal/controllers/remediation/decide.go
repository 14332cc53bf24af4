package remediation

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/annotations"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/internal/moment"
	"github.com/ironstack/ironstack/internal/reconcile"
)

// checkLag is how long a MachineHealthCheck is given to notice that a Node is back. It looks every 15 s at most.
const checkLag = time.Minute

// facts are all that a decision rests on.
type facts struct {
	patient
	spec   v1alpha1.InstanceHARemediationSpec
	record record
	host   verdict
	peers  []peer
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
	record record
	// reboot gives the server the record's token now, and keepReboot lets an earlier one stand.
	reboot, keepReboot    bool
	hold, taint, handBack bool
	// outlast lets the Machine go before its server.
	outlast bool
	// end deletes the request.
	end bool
	// blame is the value of the annotation host-failed.
	blame   string
	outcome reconcile.Outcome
}

func (r *reconciler) decide(ctx context.Context, s *scope) reconcile.Outcome {
	f := facts{patient: s.patient, spec: s.Object.Spec, record: s.record, now: time.Now(), created: s.Object.CreationTimestamp.Time, started: r.started}
	f.cluster, f.startOnly = s.cluster, reconcile.Says(s.Object, v1alpha1.StartOnlyAnnotation)
	if f.machine != nil {
		guardians, err := r.guardiansOf(ctx, s.Object.Namespace)
		if err == nil {
			f.peers, err = r.peersOf(ctx, f.machine, func(p patient) verdict { return judgeHost(p, guardians, f.spec.BootTimeout.Value(), f.now) })
		}
		if _, f.cloned = s.Object.Annotations[clusterv1.TemplateClonedFromNameAnnotation]; err == nil {
			f.watched, err = r.isWatched(ctx, f.machine)
		}
		if err != nil {
			return reconcile.Failed(err)
		}
		f.host = judgeHost(f.patient, guardians, f.spec.BootTimeout.Value(), f.now)
	}
	if s.plan = decide(f); s.plan.taint && f.isFencedOff() {
		return reconcile.Done().RetryAfter(f.liftTime().Sub(f.now))
	}
	return reconcile.Done()
}

func decide(f facts) plan {
	switch {
	case f.machine == nil:
		return plan{record: f.record}
	case f.startOnly && (!f.needsStart() || !f.watched):
		return plan{record: f.record, end: true}
	case f.isDeleting():
		return f.seeOut()
	case f.isRebootWithdrawn():
		f.record = f.record.withoutLastReboot()
	}
	if why := f.whyLeftAlone(f.record); why != "" {
		return f.standDown(reconcile.Blocked(v1alpha1.ReasonLeftAlone, "%s, so it is neither rebooted nor replaced", why))
	}
	switch back := f.nodeChange(); {
	case f.host.lost != "" && !f.startOnly:
		return f.giveUp(f.host.lost)
	case f.needsStart() && f.record.GiveUpTime.IsZero():
		// What the Machine says of its Node and its check is from before its cluster went down.
		return f.awaitHost()
	case f.hasPassedCheck():
		return f.standDown(reconcile.Done())
	case f.isNodeReady() && f.now.Before(back.Add(checkLag)):
		return f.standDown(f.await(back.Add(checkLag), v1alpha1.ReasonWaitingForNode, "the Node is ready again, and the MachineHealthCheck has yet to say so"))
	case f.cloned && !f.watched && f.isNodeReady():
		return f.standDown(reconcile.Waiting(v1alpha1.ReasonWaitingForNode, "the Node is ready, and no MachineHealthCheck is at work to say whether that is enough"))
	case f.cloned && !f.showsIllHealth():
		return f.pause(reconcile.Waiting(v1alpha1.ReasonWaitingForNode, "the Machine's status shows no trouble, as after a move: if this lasts, delete the request"))
	case !f.record.GiveUpTime.IsZero():
		return f.replace()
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

func (f facts) isServerGone() bool { return f.serverReadiness().Reason == v1alpha1.ReasonInstanceGone }

func (f facts) maxReboots() int32 { return ptr.Deref(f.spec.MaxReboots, 1) }

func (f facts) await(until time.Time, reason, format string, args ...any) reconcile.Outcome {
	return reconcile.Waiting(reason, format, args...).RetryAfter(until.Sub(f.now))
}

func (f facts) standDown(outcome reconcile.Outcome) plan {
	f.record.GiveUpTime, f.record.Cause = metav1.Time{}, ""
	return f.pause(outcome)
}

// pause withdraws a reboot that the server has not sent, which then does not count.
func (f facts) pause(outcome reconcile.Outcome) plan {
	if f.isRebootPending() {
		f.record = f.record.withoutLastReboot()
	}
	return plan{record: f.record, outcome: outcome}
}

func (f facts) isRebootPending() bool {
	return f.server != nil && f.record.isUntaken(f.server) && f.isRebootUnanswered()
}

// isRebootWithdrawn reports whether the record counts a reboot that the server has neither before nor behind it,
// as when the save after a withdrawal has failed. Waiting for that boot would end in a replacement.
func (f facts) isRebootWithdrawn() bool {
	if f.server == nil || f.record.RebootTime.IsZero() || !f.record.GiveUpTime.IsZero() {
		return false
	}
	noted := f.server.GetAnnotations()
	return noted[v1alpha1.RebootAnnotation] == "" && noted[v1alpha1.RebootTokenAnnotation] != f.record.rebootToken() && f.isRebootUnanswered()
}

func (f facts) isRebootUnanswered() bool {
	return cmp.Or(f.rebootAnswer().Result, v1alpha1.RebootPending) == v1alpha1.RebootPending
}

func (f facts) rebootAnswer() v1alpha1.RebootStatus {
	if answer := f.server.GetServerStatus().Reboot; answer.Token == f.record.rebootToken() {
		return answer
	}
	return v1alpha1.RebootStatus{}
}

// awaitHost is the first rung. A reboot that is sent to a dead host waits in its queue, and can stand in the way of the evacuation.
func (f facts) awaitHost() plan {
	if booted := moment.Later(f.host.moved, f.created).Add(f.spec.BootTimeout.Value()); !f.host.moved.IsZero() && f.now.Before(booted) {
		f.record.WaitTime = metav1.Time{}
		return f.pause(f.await(booted, v1alpha1.ReasonWaitingForNode, "the instance was moved off its failed host with its disk, and has until %s to boot", clock(booted)))
	}
	if f.host.state == hostFine {
		f.record.WaitTime = metav1.Time{}
		// A host that has only just died is not silent yet.
		unhealthy := f.created
		if f.isNodeDown() && f.nodeChange().Before(unhealthy) {
			unhealthy = f.nodeChange()
		}
		if sure := moment.Later(unhealthy, f.started).Add(f.host.notice); f.host.notice > 0 && f.now.Before(sure) && !f.isBooting() {
			return f.pause(f.await(sure, v1alpha1.ReasonCheckingHost, "waiting to see whether its host is alive"))
		}
		return f.reboot()
	}
	if f.record.WaitTime.IsZero() {
		f.record.WaitTime = metav1.NewTime(f.now)
	}
	switch until := f.record.WaitTime.Add(f.spec.EvacuationTimeout.Value()); {
	case f.now.Before(until) && f.host.state == hostInDoubt:
		return f.pause(f.await(until, v1alpha1.ReasonCheckingHost, "%s; at %s the host is taken to be alive", f.host.why, clock(until)))
	case f.now.Before(until):
		return f.pause(f.await(until, v1alpha1.ReasonWaitingForEvacuation, "%s; at %s the Machine is handed back", f.host.why, clock(until)))
	case f.host.state == hostInDoubt:
		return f.reboot()
	}
	return f.giveUp(fmt.Sprintf("it has waited %s, and %s", f.spec.EvacuationTimeout, f.host.why))
}

func (f facts) bootDeadline() time.Time { return f.record.RebootTime.Add(f.spec.BootTimeout.Value()) }

func (f facts) isBooting() bool {
	return f.now.Before(f.bootDeadline()) && f.rebootAnswer().Result != v1alpha1.RebootFailed
}

// reboot is the second rung.
func (f facts) reboot() plan {
	if f.needsStart() {
		return f.start()
	}
	risk, answer := quorumRisk(f.patient, f.peers), f.rebootAnswer()
	switch {
	case f.isBooting() && (risk == "" || !f.isRebootPending()):
		return plan{record: f.record, keepReboot: true, outcome: f.rebooting(answer)}
	case answer.Result == v1alpha1.RebootDone && f.isNodeOutOfSight() && !annotations.HasRemediateMachine(f.machine):
		// A replacement could not join the cluster either.
		return f.pause(reconcile.Waiting(v1alpha1.ReasonWaitingForNode, "the workload cluster is out of reach, so nothing tells whether the reboot has helped"))
	case f.record.Reboots == 0 && len(earlierRepairs(f.server, f.record, f.now)) >= mostRepairs:
		return f.giveUp(fmt.Sprintf("it keeps failing, after %d reboots within an hour", mostRepairs))
	case f.isBooting(), f.record.Reboots < f.maxReboots():
	case f.record.Reboots == 0:
		return f.giveUp("it is unhealthy, and maxReboots is 0")
	case answer.Result == v1alpha1.RebootFailed:
		return f.giveUp("its reboot failed: " + answer.Message)
	case f.isRebootPending():
		return f.giveUp(fmt.Sprintf("its server could not be rebooted within %s: %s", f.spec.BootTimeout, cmp.Or(answer.Message, f.serverReadiness().Message, "it gave no answer")))
	default:
		return f.giveUp(fmt.Sprintf("it is still unhealthy %s after a reboot", f.spec.BootTimeout))
	}
	if risk == "" {
		f.record = f.record.withReboot(f.now)
		return plan{record: f.record, reboot: true, outcome: f.rebooting(v1alpha1.RebootStatus{})}
	}
	// The others may be about to recover.
	if until := moment.Later(f.created, f.bootDeadline()).Add(f.spec.BootTimeout.Value()); f.now.Before(until) {
		return f.pause(f.await(until, v1alpha1.ReasonQuorumAtRisk, "%s; at %s the Machine is handed back", risk, clock(until)))
	}
	return f.giveUp(risk)
}

func (f facts) rebooting(answer v1alpha1.RebootStatus) reconcile.Outcome {
	outcome := f.await(f.bootDeadline(), v1alpha1.ReasonRebooting, "reboot %d of %d: the Machine has until %s to become healthy", f.record.Reboots, f.maxReboots(), clock(f.bootDeadline()))
	return withAnswer(outcome, answer)
}

func withAnswer(outcome reconcile.Outcome, answer v1alpha1.RebootStatus) reconcile.Outcome {
	if answer.Message != "" {
		return outcome.Explained("; " + answer.Message)
	}
	return outcome
}

func clock(at time.Time) string { return at.UTC().Format(time.TimeOnly) + " UTC" }

// isWatched reports whether a check that is not paused covers a Machine. Without one, the Machine's failed check stays for good.
func (r *reconciler) isWatched(ctx context.Context, machine *clusterv1.Machine) (bool, error) {
	var checks clusterv1.MachineHealthCheckList
	if err := r.Client.List(ctx, &checks, client.InNamespace(machine.Namespace)); err != nil {
		return false, fmt.Errorf("listing the MachineHealthChecks: %w", err)
	}
	return slices.ContainsFunc(checks.Items, func(check clusterv1.MachineHealthCheck) bool {
		selector, err := metav1.LabelSelectorAsSelector(&check.Spec.Selector)
		return err == nil && selector.Matches(labels.Set(machine.Labels)) && check.Spec.ClusterName == machine.Spec.ClusterName &&
			usesLadder(&check) && !annotations.HasPaused(&check)
	}), nil
}
