package baremetalserver

import (
	"context"
	"slices"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/baremetal"
	"github.com/ironstack/ironstack/pkg/credentials"
	"github.com/ironstack/ironstack/pkg/ironic"
	"github.com/ironstack/ironstack/pkg/ironic/configdrive"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/scheduler"
)

// observe finds the node, and stops while it is in the hands of the host's controller.
func (r *reconciler) observe(ctx context.Context, s *scope) (outcome reconcile.Outcome) {
	switch {
	case s.host.Spec.Detached:
		return reconcile.Waiting(v1alpha1.ReasonDetached, "host %s is detached", s.host.Name)
	case baremetal.IsPaused(s.host):
		return reconcile.Waiting(v1alpha1.ReasonNoHostAvailable, "host %s is paused", s.host.Name)
	}
	s.link, outcome = r.linker.Connect(ctx, s.Memory, s.server, s.host, s.Wake)
	if !outcome.IsDone() {
		return outcome
	}
	node, outcome := s.link.Observe(s.server)
	if !outcome.IsDone() {
		return outcome
	}
	states := []ironic.State{ironic.Available, ironic.Deploying, ironic.DeployWait, ironic.DeployFailed, ironic.Active}
	if s.record.Deployed {
		states = []ironic.State{ironic.Active}
	}
	if node == nil || node.Maintenance || !slices.Contains(states, node.State) {
		return s.mirrorHost(v1alpha1.ReasonRegistering, "its node is being prepared")
	}
	s.node = node
	return reconcile.Done()
}

// deploy writes the image, once for each attempt that the host's record allows.
func (r *reconciler) deploy(ctx context.Context, s *scope) reconcile.Outcome {
	if s.record.Deployed {
		return reconcile.Done()
	}
	deploying := reconcile.Waiting(v1alpha1.ReasonDeploying, "deploying the image on host %s", s.host.Name)
	switch state := s.hostRecord.State; {
	case state == v1alpha1.HostFree && s.hostRecord.SetAside == "" && baremetal.NeedsErase(s.host, s.hostRecord, s.server.Namespace):
		return reconcile.Waiting(v1alpha1.ReasonErasing, "host %s is to be erased first", s.host.Name)
	case state != v1alpha1.HostFree && state != v1alpha1.HostDeploying || s.server.Spec.Image == nil:
		return s.mirrorHost(v1alpha1.ReasonRegistering, "it is not ready for a deploy")
	case s.node.State != ironic.Available && (s.node.State != ironic.DeployFailed || state == v1alpha1.HostFree):
		return deploying
	case s.node.Refusal() != "":
		// The host's controller takes the claim away.
		return deploying
	}
	return reconcile.Steps(ctx, s, r.checkAttempts, r.checkFit, r.startDeploy).Then(deploying)
}

func (r *reconciler) checkAttempts(ctx context.Context, s *scope) reconcile.Outcome {
	name, attempt := s.host.Name, s.hostRecord.Attempt
	if s.node.LacksImage() {
		if left := s.link.DelayForImage(); left > 0 {
			return reconcile.Blocked(v1alpha1.ReasonImageNotFound, "%s", s.node.Problem()).RetryAfter(left)
		}
		return reconcile.Done()
	}
	if attempt < baremetal.MostAttempts {
		if s.node.State != ironic.DeployFailed {
			return reconcile.Done()
		}
		if left := s.link.DelayAfterFailure(attempt); left > 0 {
			return reconcile.Blocked(v1alpha1.ReasonRetrying,
				"attempt %d of %d on host %s failed: %s", attempt, baremetal.MostAttempts, name, s.node.Problem()).RetryAfter(left)
		}
		return reconcile.Done()
	}
	// The cache may not show yet that the last attempt was taken back, or that this has been done.
	if outcome := r.readHost(ctx, s, name); !outcome.IsDone() || s.hostRecord.Attempt != attempt {
		return outcome.Then(reconcile.Waiting(v1alpha1.ReasonDeploying, "host %s has changed", name).RetryAfter(recountDelay))
	}
	if outcome := s.updateRecord(ctx, func(known *serverRecord) {
		known.FailedHosts = withLast(known.FailedHosts, name)
	}); !outcome.IsDone() {
		return outcome
	}
	outcome := s.link.Retire(ctx, s.node, "deploying", func(why string) reconcile.Outcome {
		moved, refusal := r.takeOutOfService(ctx, s, func() reconcile.Outcome { return r.moveOn(ctx, s, why) })
		if refusal != "" {
			return reconcile.Blocked(v1alpha1.ReasonDeployFailed,
				"the server keeps host %s until it is deleted, because %s: %s", name, refusal, why).RetryAfter(loanRecheck)
		}
		return moved
	})
	return outcome.Then(reconcile.Blocked(v1alpha1.ReasonSetAside, "host %s is set aside: %s", name, s.node.Problem()))
}

func withLast(names []string, name string) []string {
	return append(slices.DeleteFunc(slices.Clone(names), func(each string) bool { return each == name }), name)
}

// checkFit gives up a host that an edit has withheld, or made unfit, since the claim.
func (r *reconciler) checkFit(ctx context.Context, s *scope) reconcile.Outcome {
	name, why := s.host.Name, scheduler.Demand{Server: s.server}.WhyUnfit(s.host)
	withheld := scheduler.WhyWithheld(s.host)
	if withheld != "" && (s.hostRecord.State == v1alpha1.HostFree || withheld == scheduler.SetAside) {
		why = withheld
	}
	switch {
	case why == "":
		return reconcile.Done()
	case s.hostRecord.State == v1alpha1.HostFree || why == scheduler.SetAside:
		return r.moveOn(ctx, s, s.hostRecord.SetAside).
			Then(reconcile.Waiting(v1alpha1.ReasonNoHostAvailable, "host %s is now %s", name, why))
	}
	return reconcile.Blocked(v1alpha1.ReasonInvalidSpec, "host %s is now %s", name, why)
}

// moveOn leaves a host on which the server has never run, without waiting for its release.
func (r *reconciler) moveOn(ctx context.Context, s *scope, setAside string) reconcile.Outcome {
	mode := scheduler.CleaningMode(s.server, s.host)
	return r.updateHost(ctx, s, s.host, func(held *baremetal.Record) {
		held.SetAside = setAside
		if held.MayHoldSystem() {
			held.StartRelease(mode)
		}
		held.Unclaim()
	})
}

func (r *reconciler) startDeploy(ctx context.Context, s *scope) reconcile.Outcome {
	// An edit of the BMC or the boot MAC may not have reached the node yet.
	ready := reconcile.Ready(s.host)
	if ready == nil || ready.ObservedGeneration != s.host.Generation || !isTrue(ready) && ready.Reason != v1alpha1.ReasonInUse {
		return s.mirrorHost(v1alpha1.ReasonRegistering, "it has not reported yet")
	}
	if outcome := s.link.AwaitTurn(); !outcome.IsDone() {
		return outcome
	}
	drive, outcome := r.buildDrive(ctx, s)
	if !outcome.IsDone() {
		return outcome
	}
	image, outcome := r.resolveImage(ctx, s)
	if !outcome.IsDone() {
		return outcome
	}
	before, attempt := s.hostRecord, s.hostRecord.Attempt+1
	if s.node.LacksImage() {
		attempt = max(1, before.Attempt)
	}
	return s.link.Attempt(
		func() reconcile.Outcome {
			return r.updateHostForRequest(ctx, s, func(held *baremetal.Record) { held.StartDeploy(s.host, attempt) })
		},
		func() reconcile.Outcome { return r.takeBack(ctx, s, before) },
		func() error {
			return s.link.Deploy(ctx, &s.host.Spec, image, s.hostRecord.RootForDeploy(s.host), drive)
		})
}

// takeBack reads the host anew, because its own controller has answered the attempt with a status by now.
func (r *reconciler) takeBack(ctx context.Context, s *scope, before baremetal.Record) reconcile.Outcome {
	counted := s.hostRecord
	if outcome := r.readHost(ctx, s, s.host.Name); !outcome.IsDone() || s.hostRecord != counted {
		return outcome
	}
	return r.updateHost(ctx, s, s.host, func(held *baremetal.Record) { *held = before })
}

func (r *reconciler) buildDrive(ctx context.Context, s *scope) (*configdrive.Drive, reconcile.Outcome) {
	spec := s.server.Spec
	if !scheduler.NeedsDrive(spec) {
		return nil, reconcile.Done()
	}
	userData, outcome := r.readUserData(ctx, s)
	if !outcome.IsDone() {
		return nil, outcome
	}
	drive, err := configdrive.Build(configdrive.Input{
		UUID: s.record.ID, Name: s.server.Name, ProviderID: s.providerID(), MetaData: spec.MetaData, UserData: userData,
		Network: spec.NetworkData, Host: &s.host.Spec, Leases: s.leases,
	})
	if err != nil {
		return nil, reconcile.Blocked(v1alpha1.ReasonInvalidSpec, "%v", err)
	}
	return &drive, reconcile.Done()
}

func (r *reconciler) readUserData(ctx context.Context, s *scope) ([]byte, reconcile.Outcome) {
	ref := s.server.Spec.UserDataRef
	data, outcome := credentials.ReadUserData(ctx, r.APIReader, s.server.Namespace, ref)
	if err := configdrive.CheckUserData(data); err != nil {
		return nil, reconcile.Blocked(v1alpha1.ReasonInvalidUserData, "userDataRef: Secret %s: %v", ref.Name, err)
	}
	return data, outcome
}
