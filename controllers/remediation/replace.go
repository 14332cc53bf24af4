package remediation

import (
	"cmp"
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util"
	"sigs.k8s.io/cluster-api/util/annotations"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/moment"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// confirmGiveUp decides again on a Machine and a server that are read past the cache. A replacement cannot be undone,
// and the cache may not show yet that the Machine has started, that its Node is back, or that a person wants it left alone.
// Nor may it show the hand-back that is to be taken back.
func (r *reconciler) confirmGiveUp(ctx context.Context, s *scope) reconcile.Outcome {
	if !s.isGivingUp() && !s.isTakingBack() {
		return reconcile.Done()
	}
	return reconcile.Steps(ctx, s, r.findLiveMachine, r.decide)
}

func (f facts) giveUp(cause string) plan {
	if f.record.GiveUpTime.IsZero() {
		f.record.GiveUpTime, f.record.Cause = metav1.NewTime(f.now), cause
	}
	return f.replace()
}

// replace is the last rung. The power-off comes first, because the owner soon deletes the Node, and with it the chance to taint it.
func (f facts) replace() plan {
	p := plan{record: f.record, hold: f.wantsHold(), blame: f.hostFailure()}
	p.taint = f.mayTaint() && (p.hold && f.isConfirmedOff() || f.isFencedOff())
	until := f.record.GiveUpTime.Add(f.spec.PowerOffTimeout.Value())
	if p.hold && f.record.TaintedNode == "" && f.now.Before(until) && f.host.lost == "" && !f.isHandedBack() {
		p.outcome = f.await(until, v1alpha1.ReasonPoweringOff,
			"%s; it is powered off and its Node tainted, and by %s it is handed back", f.record.Cause, clock(until))
		return p
	}
	if f.mayStillRunPods(p.hold) {
		p.outcome = f.awaitPowerOff(f.record.Cause)
		return p
	}
	p.handBack, p.outcome = true, f.handedBack()
	if p.hold || !f.hasRun() || f.host.state == hostFailed || !f.isOff() {
		return p
	}
	// Nobody has replaced it, as when a control plane has lost its quorum, and its host is back with its disk.
	p.keepReboot = true
	switch due := moment.Later(f.record.GiveUpTime.Add(f.spec.BootTimeout.Value()), f.bootDeadline()); {
	case f.record.Reboots >= f.maxReboots() && !f.needsStart():
	case f.now.Before(due):
		p.outcome = p.outcome.RetryAfter(due.Sub(f.now))
	default:
		p.reboot, p.record = true, f.record.withReboot(f.now)
	}
	return p
}

func (f facts) handedBack() reconcile.Outcome {
	if !f.hasReplacer() {
		return reconcile.Blocked(v1alpha1.ReasonNoOwner,
			"%s; no MachineSet or control plane owns the Machine, so nothing replaces it: fix it, or delete it", f.record.Cause)
	}
	owner := metav1.GetControllerOf(f.machine)
	outcome := reconcile.Waiting(v1alpha1.ReasonHandedBack, "%s; %s %s is to replace it", f.record.Cause, owner.Kind, owner.Name)
	answer := f.condition(clusterv1.MachineOwnerRemediatedCondition)
	if f.isHandedBack() && answer.Reason != clusterv1.MachineOwnerRemediatedWaitingForRemediationReason {
		return outcome.Explained(", and says: " + answer.Message)
	}
	return outcome
}

// wantsHold spares a Node that can be drained, a server that will outlive its Machine, and a control plane's member,
// which its owner takes out of the quorum first.
func (f facts) wantsHold() bool {
	if !f.hasRun() || f.isServerGone() || f.isBound() || !f.hasReplacer() || util.IsControlPlaneMachine(f.machine) {
		return false
	}
	// A host that is not handed back yet must be confirmed off, whatever powerOffTimeout says.
	if !f.mayTaint() && (!f.isOnMetal() || f.isHandedBack() && !f.isHeld()) {
		return false
	}
	return f.isHeld() && !f.isNodeReady() || f.isNodeDown() && f.host.state != hostFailed
}

func (f facts) isHeld() bool {
	return f.server != nil && f.server.GetAnnotations()[v1alpha1.HoldOffAnnotation] == f.record.holdToken()
}

// isConfirmedOff is false around an evacuation, where the detach of the Node's volumes would race Nova.
func (f facts) isConfirmedOff() bool {
	return f.isHeld() && (f.server.GetServerStatus().HeldOff == f.record.holdToken() || f.confirmedOff) && f.host.state != hostFailed
}

func (f facts) mayTaint() bool { return f.spec.PowerOffTimeout.Value() > 0 }

// mayStillRunPods reports whether a bare-metal Machine must not be handed back yet. Any other that is silent, as of a control plane,
// keeps its Node and its place until the deletion of its server has powered the host off.
func (f facts) mayStillRunPods(held bool) bool {
	switch {
	case !f.isOnMetal() || !f.hasReplacer() || f.isHandedBack():
		return false
	case held:
		return !f.isConfirmedOff()
	}
	return f.isBound() && f.machine.Status.NodeRef.IsDefined() && f.isNodeUnknown() && !f.isOff() && !f.confirmedOff
}

func (f facts) awaitPowerOff(cause string) reconcile.Outcome {
	return reconcile.Blocked(v1alpha1.ReasonPowerOffUnconfirmed,
		"%s; it has no replacement until its host is confirmed off, as that may still run its pods (server %s: %s); "+
			"if you have made sure that the host is off, set the annotation %s=true on this object",
		cause, f.server.GetName(), cmp.Or(f.serverReadiness().Message, "it is on"), v1alpha1.ConfirmOffAnnotation)
}

func (f facts) isFencedOff() bool {
	return f.now.Before(f.host.offUntil) && f.machine.Status.NodeRef.IsDefined() && f.mayTaint() && (f.hasReplacer() || f.isDeleting())
}

// hostFailure is sure of a host only if its Node has worked and then fallen silent. Anything else may be the fault of the
// image or the cluster.
func (f facts) hostFailure() string {
	switch {
	case !f.hasRun() || f.isBound() || f.isNodeReady() && annotations.HasRemediateMachine(f.machine):
		return ""
	case f.server.GetAnnotations()[v1alpha1.HostFailedAnnotation] != "":
		// Our own power-off silences any Node.
		return f.server.GetAnnotations()[v1alpha1.HostFailedAnnotation]
	case f.isNodeSilent():
		return v1alpha1.HostFailedCertainly
	}
	return v1alpha1.HostFailedPerhaps
}

// planForDeletion starts nothing for a Machine that is being deleted, and keeps what its replacement needs.
func (f facts) planForDeletion() plan {
	p := plan{record: f.record, hold: f.isHeld(), outcome: reconcile.Waiting(v1alpha1.ReasonDeleting, "the Machine is being deleted")}
	leaving := f.server != nil && !f.server.GetDeletionTimestamp().IsZero()
	if leaving {
		p.outlast = f.confirmedOff
		p.outcome = p.outcome.Explained(
			", and has no replacement until server " + f.server.GetName() + " is: " + f.serverReadiness().Message)
	}
	if leaving && !p.outlast && f.isBMCFailing() {
		p.outcome = f.awaitPowerOff("the Machine is being deleted")
	}
	// A server that is deleted never runs again, so its Node can keep the taint.
	p.taint = f.mayTaint() && f.isConfirmedOff() || f.isFencedOff() || f.record.TaintedNode != "" && (leaving || f.server == nil)
	return p
}

func (f facts) isBMCFailing() bool {
	reason := f.serverReadiness().Reason
	return reason == v1alpha1.ReasonBMCUnreachable || reason == v1alpha1.ReasonBMCError || reason == v1alpha1.ReasonBMCAuthenticationFailed
}
