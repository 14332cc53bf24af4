package baremetalhost

import (
	"context"
	"strings"
	"time"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/baremetal"
	"github.com/ironstack/ironstack/pkg/ironic"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// advance takes steps until one has asked Ironic for something, or there is none.
func (r *reconciler) advance(ctx context.Context, s *scope) reconcile.Outcome {
	if s.isReleaseUnasked() {
		return reconcile.Blocked(v1alpha1.ReasonServerMissing,
			"the record has the host being released, but BareMetalServer %s is not being deleted, as after a restore: "+
				"to keep what it runs, set the annotation %s=%s; to give that up, set %s=true",
			s.record.Claim, v1alpha1.StateAnnotation, v1alpha1.HostDeployed, v1alpha1.ConsentAnnotation)
	}
	for {
		next := decide(facts{host: s.host, record: s.record, node: *s.node, beforeLoss: s.link.StateBeforeLoss()})
		outcome, noted := s.applyRecordStep(ctx, next)
		if !noted {
			return s.act(ctx, next)
		}
		if !outcome.IsDone() {
			return outcome
		}
	}
}

// applyRecordStep takes a step if it is one that only changes the record.
func (s *scope) applyRecordStep(ctx context.Context, next step) (outcome reconcile.Outcome, noted bool) {
	enter := func(state v1alpha1.HostState) reconcile.Outcome {
		return s.updateRecord(ctx, func(record *baremetal.Record) { record.Enter(state) })
	}
	switch next {
	case noteFree:
		return enter(v1alpha1.HostFree), true
	case noteChecking:
		return enter(v1alpha1.HostChecking), true
	case noteInspecting:
		return enter(v1alpha1.HostInspecting), true
	case noteDeployed:
		return enter(v1alpha1.HostDeployed), true
	case noteUnclaimed:
		return s.updateRecord(ctx, (*baremetal.Record).Unclaim), true
	case noteOccupied:
		return s.markOccupied(ctx), true
	case noteReleased:
		return s.finishRelease(ctx), true
	case saveHardware:
		return s.saveHardware(ctx), true
	case noteErasing:
		return s.updateRecord(ctx, (*baremetal.Record).StartErasing), true
	case noteErased:
		return s.noteErased(ctx), true
	case noteNotErased:
		return s.noteNotErased(ctx, "the agent is not Ironstack's, and would erase more than was asked for"), true
	case noteRefused:
		return s.noteRefused(ctx), true
	case noteStockAgent:
		return s.enterStage(ctx, baremetal.StageListDisks), true
	case readDisks:
		return s.readDisks(ctx), true
	}
	return reconcile.Done(), false
}

func (s *scope) act(ctx context.Context, next step) reconcile.Outcome {
	link, spec := s.link, &s.host.Spec
	var outcome reconcile.Outcome
	switch next {
	case rest:
		return reconcile.Done()
	case wait:
		return s.awaitNode()
	case stray:
		return reconcile.Blocked(v1alpha1.ReasonRequestRefused,
			"something else has put the node in the state %.30q: end that in Ironic", s.node.State)
	case interrupted:
		return reconcile.Blocked(v1alpha1.ReasonDeployInterrupted,
			"Ironic lost the node in a deploy whose end nobody saw, and the host is on: if it runs its image, set the annotation %s=%s; "+
				"to deploy again, set %s=true",
			v1alpha1.StateAnnotation, v1alpha1.HostDeployed, v1alpha1.ConsentAnnotation)
	case setAside:
		return s.setAside(ctx)
	case powerOff:
		outcome = link.EnsurePower(ctx, s.node, v1alpha1.PowerStopped, false)
	case manage:
		outcome = s.manage(ctx)
	case provide:
		outcome = link.Call(func() error { return link.Provide(ctx) })
	case adopt:
		outcome = link.Call(func() error { return link.Adopt(ctx) })
	case tearDown:
		outcome = s.tearDown(ctx)
	case inspect:
		outcome = s.boot(ctx, func() error { return link.Inspect(ctx, spec, s.enrolment.Address) })
	case listDisks, erase:
		outcome = s.askForErase(ctx)
	}
	return outcome.Then(s.underWay())
}

// awaitNode lets the pass go on if what Ironic is doing is a deploy, or only a change of power.
func (s *scope) awaitNode() reconcile.Outcome {
	switch state, node := s.record.State, s.node.State; {
	case state == v1alpha1.HostOccupied, state == v1alpha1.HostDeploying && node != ironic.Cleaning,
		state == v1alpha1.HostDeployed && node == ironic.Active, state == v1alpha1.HostFree && node == ironic.Available,
		s.record.SetAside != "" && s.record.Claim == "":
		return reconcile.Done()
	}
	return s.underWay()
}

func (s *scope) underWay() reconcile.Outcome {
	switch s.record.State {
	case v1alpha1.HostChecking:
		return reconcile.Waiting(v1alpha1.ReasonInspecting, "finding the hardware, and whether the disks are blank")
	case v1alpha1.HostErasing:
		return reconcile.Waiting(v1alpha1.ReasonErasing,
			"erasing all that another namespace may have left on the disks, which can take hours")
	case v1alpha1.HostInspecting:
		return reconcile.Waiting(v1alpha1.ReasonInspecting, "finding the hardware")
	case v1alpha1.HostDeployed:
		return reconcile.Waiting(v1alpha1.ReasonAdopting, "telling Ironic that the host is deployed")
	case v1alpha1.HostReleasing:
		return reconcile.Waiting(v1alpha1.ReasonReleasing, "powering the host off, with its disks as they are")
	case v1alpha1.HostCleaning:
		return reconcile.Waiting(v1alpha1.ReasonReleasing, "powering the host off and erasing %s", whatIsErased[s.record.EraseMode()])
	}
	return reconcile.Waiting(v1alpha1.ReasonRegistering, "preparing the node")
}

// delayAfterFailure reports the failure that the node shows, until it is time for the next attempt.
func (s *scope) delayAfterFailure() reconcile.Outcome {
	if left := s.link.DelayAfterFailure(s.record.Attempt); left > 0 {
		return reconcile.Blocked(v1alpha1.ReasonRetrying,
			"attempt %d of %d failed: %s", s.record.Attempt, baremetal.MostAttempts, s.node.Problem()).RetryAfter(left)
	}
	return reconcile.Done()
}

func (s *scope) manage(ctx context.Context) (outcome reconcile.Outcome) {
	switch s.node.State {
	case ironic.InspectFailed, ironic.CleanFailed:
		outcome = s.delayAfterFailure()
		if outcome.IsDone() {
			// A node that is manageable again must not count as erased.
			outcome = s.updateRecord(ctx, func(record *baremetal.Record) { record.EraseRequest = "" })
		}
	case ironic.Available:
		if s.record.IsBeingReleased() {
			// The attempts so far were at the tear-down.
			outcome = s.updateRecord(ctx, func(record *baremetal.Record) { record.Attempt = 0 })
		}
	case ironic.AdoptFailed:
		// An adoption reaches no machine, so it is tried for as long as it takes.
		if gate := s.Gate(adoption); gate.Left() > 0 {
			outcome = reconcile.Blocked(v1alpha1.ReasonAdopting, "%s", s.node.Problem()).RetryAfter(gate.Left())
		} else {
			gate.BackOff(outcome, reconcile.Backoff{Initial: baremetal.AttemptDelay, Max: time.Minute})
		}
	}
	if !outcome.IsDone() {
		return outcome
	}
	if s.node.Fault == ironic.CleanFailure {
		return s.link.Call(func() error { return s.link.EndMaintenance(ctx) })
	}
	return s.link.Call(func() error { return s.link.Manage(ctx) })
}

func (s *scope) tearDown(ctx context.Context) reconcile.Outcome {
	if s.node.State == ironic.DeleteFailed {
		if outcome := s.delayAfterFailure(); !outcome.IsDone() {
			return outcome
		}
	}
	return s.attempt(ctx, func() error { return s.link.TearDown(ctx, *s.node) })
}

// boot sends a request that takes a slot.
func (s *scope) boot(ctx context.Context, request func() error, changes ...func(*baremetal.Record)) reconcile.Outcome {
	if outcome := s.link.AwaitTurn(); !outcome.IsDone() {
		return outcome
	}
	return s.attempt(ctx, request, changes...)
}

// attempt saves the record, with any other changes, before the request, which also proves that the pass did not act on an old one.
func (s *scope) attempt(ctx context.Context, request func() error, changes ...func(*baremetal.Record)) reconcile.Outcome {
	add := func(count int32) func() reconcile.Outcome {
		return func() reconcile.Outcome {
			return s.updateRecord(ctx, func(record *baremetal.Record) {
				record.Attempt += count
				for _, change := range changes {
					change(record)
				}
			})
		}
	}
	return s.link.Attempt(add(1), add(-1), request)
}

func (s *scope) setAside(ctx context.Context) reconcile.Outcome {
	outcome := s.link.Retire(ctx, s.node, strings.ToLower(string(s.record.State)), func(why string) reconcile.Outcome {
		return s.updateRecord(ctx, func(record *baremetal.Record) {
			record.SetAside, record.Attempt, record.EraseRequest = why, 0, ""
			if record.State == v1alpha1.HostErasing {
				// The erase was for this server, which takes another host.
				record.Unclaim()
				record.Enter(v1alpha1.HostFree)
			}
		})
	})
	return outcome.Then(s.reportSetAside())
}

func (s *scope) reportSetAside() reconcile.Outcome {
	return reconcile.Blocked(v1alpha1.ReasonSetAside,
		"%s; to return the host, remove the annotation %s", s.record.SetAside, v1alpha1.SetAsideAnnotation)
}
