package remediation

import (
	"cmp"
	"fmt"
	"time"

	"sigs.k8s.io/cluster-api/util/annotations"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/moment"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// bootTime is how long the Machine has to become healthy.
func (f facts) bootTime() time.Duration {
	if f.isOnMetal() {
		return metalBootTime(f.spec)
	}
	return f.spec.BootTimeout.Value()
}

func metalBootTime(spec v1alpha1.InstanceHARemediationSpec) time.Duration {
	return spec.PostTimeout.Value() + spec.BootTimeout.Value()
}

func (f facts) bootDeadline() time.Time { return f.record.RebootTime.Add(f.bootTime()) }

func (f facts) isBooting() bool {
	return f.now.Before(f.bootDeadline()) && f.rebootAnswer().Result != v1alpha1.RebootFailed
}

// reboot is the second rung.
func (f facts) reboot() plan {
	if f.needsStart() || f.outage.isOn() {
		return f.start()
	}
	risk, answer := quorumRisk(f.target, f.peers), f.rebootAnswer()
	switch {
	case f.isBooting() && (risk == "" || !f.isRebootPending()):
		return plan{record: f.record, keepReboot: true, outcome: f.rebooting(answer)}
	case answer.Result == v1alpha1.RebootDone && f.isNodeOutOfSight() && !annotations.HasRemediateMachine(f.machine):
		// A replacement could not join the cluster either.
		return f.waitWithoutActing(reconcile.Waiting(v1alpha1.ReasonWaitingForNode,
			"the workload cluster is out of reach, so nothing tells whether the reboot has helped"))
	case f.record.Reboots == 0 && len(earlierRepairs(f.server, f.record, f.now)) >= mostRepairs:
		return f.giveUp(fmt.Sprintf("it keeps failing, after %d reboots within an hour", mostRepairs))
	case f.isBooting(), f.record.Reboots < f.maxReboots():
	case f.record.Reboots == 0:
		return f.giveUp("it is unhealthy, and maxReboots is 0")
	case answer.Result == v1alpha1.RebootFailed:
		return f.giveUp("its reboot failed: " + answer.Message)
	case f.isRebootPending():
		return f.giveUp(fmt.Sprintf("its server could not be rebooted within %s: %s",
			f.bootTime(), cmp.Or(answer.Message, f.serverReadiness().Message, "it gave no answer")))
	default:
		return f.giveUp(fmt.Sprintf("it is still unhealthy %s after a reboot", f.bootTime()))
	}
	if risk == "" {
		f.record = f.record.withReboot(f.now)
		return plan{record: f.record, reboot: true, outcome: f.rebooting(v1alpha1.RebootStatus{})}
	}
	// The others may be about to recover.
	if until := moment.Later(f.created, f.bootDeadline()).Add(f.spec.BootTimeout.Value()); f.now.Before(until) {
		return f.waitWithoutActing(f.await(until, v1alpha1.ReasonQuorumAtRisk, "%s; at %s the Machine is handed back", risk, clock(until)))
	}
	return f.giveUp(risk)
}

func (f facts) rebooting(answer v1alpha1.RebootStatus) reconcile.Outcome {
	outcome := f.await(f.bootDeadline(), v1alpha1.ReasonRebooting,
		"reboot %d of %d: the Machine has until %s to become healthy", f.record.Reboots, f.maxReboots(), clock(f.bootDeadline()))
	return withAnswer(outcome, answer)
}

func withAnswer(outcome reconcile.Outcome, answer v1alpha1.RebootStatus) reconcile.Outcome {
	if answer.Message != "" {
		return outcome.Explained("; " + answer.Message)
	}
	return outcome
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
	return noted[v1alpha1.RebootAnnotation] == "" && noted[v1alpha1.RebootTokenAnnotation] != f.record.rebootToken() &&
		f.isRebootUnanswered()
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
