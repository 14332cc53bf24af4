package remediation

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/moment"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// restrain holds back a plan that begins to reboot or to replace a Machine, while its Node may yet come back, or it is another host's turn.
func (f facts) restrain(p plan) plan {
	if !f.hasRun() {
		return p
	}
	cuts := p.reboot && !f.isOff() || f.record.GiveUpTime.IsZero() && !p.record.GiveUpTime.IsZero()
	handsBack := p.handBack && !f.isHandedBack()
	f.record.WaitTime = p.record.WaitTime
	if wait := f.awaitRecovery(); cuts && !wait.IsDone() {
		return f.waitWithoutActing(wait)
	}
	switch {
	case !f.isOnMetal() || !cuts && !handsBack:
	case p.handBack && !f.hasReplacer():
		p.record.TurnTime = metav1.Time{}
	case f.turnHolder == "":
		p.takeTurn, p.record.TurnTime = true, metav1.NewTime(f.now)
	case cuts:
		return f.waitWithoutActing(awaitTurn(f.turnHolder))
	default:
		p.handBack, p.outcome = false, awaitTurn(f.turnHolder)
	}
	return p
}

// awaitRecovery is done once the Node has had its time to come back by itself, or is known not to.
func (f facts) awaitRecovery() reconcile.Outcome {
	if f.host.lost != "" || f.host.state == hostFailed || f.isServerGone() || f.confirmedOff {
		return reconcile.Done()
	}
	var until time.Time
	var why string
	await := func(end time.Time, because string) {
		if end.After(until) {
			until, why = end, because
		}
	}
	if !isConfirmedFailed(f.cluster, f.target, f.now) {
		await(f.record.ResumeTime.Add(f.bootTime()), "an outage of its cluster has just ended")
		if f.isNodeUnknown() && f.machine.Status.NodeRef.IsDefined() {
			await(f.nodeChange().Add(f.spec.SilenceTimeout.Value()), "other Nodes may be about to fall silent too")
		}
	}
	if f.isOnMetal() && f.isNodeUnknown() && f.record.Reboots == 0 {
		await(f.restartTime().Add(f.spec.PostTimeout.Value()), "its host may be restarting")
	}
	if !f.now.Before(until) {
		return reconcile.Done()
	}
	return f.await(until, v1alpha1.ReasonWaitingForNode, "%s, so the Machine is left alone until %s", why, clock(until))
}

// restartTime is the latest at which a silent host may have begun to boot. A server becomes ready anew when a person starts or reboots it.
func (f facts) restartTime() time.Time {
	if ready := f.serverReadiness(); ready.Status == metav1.ConditionTrue {
		return moment.Later(f.nodeChange(), ready.LastTransitionTime.Time)
	}
	return f.nodeChange()
}
