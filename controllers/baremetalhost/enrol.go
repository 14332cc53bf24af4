package baremetalhost

import (
	"context"
	"time"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/baremetal"
	"github.com/ironstack/ironstack/pkg/ironic"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

func (r *reconciler) readLogin(ctx context.Context, s *scope) (outcome reconcile.Outcome) {
	s.enrolment.Host, s.enrolment.Mark, s.enrolment.Key = s.host, s.record.Mark, s.record.ID
	s.enrolment.Login, outcome = r.connector.ReadBMC(ctx, s.host.Namespace, s.host.Spec.BMC.CredentialsName)
	return outcome
}

// enrol gives the host a node that has its BMC, login and port. Only a new node has its BMC checked at once, so most changes make one.
func (r *reconciler) enrol(ctx context.Context, s *scope) reconcile.Outcome {
	registering := reconcile.Waiting(v1alpha1.ReasonRegistering, "enrolling the host in Ironic %s", s.link.Ironic.Name)
	node, wanted := s.node, s.enrolment.Marks()
	switch {
	case node == nil:
		if other := s.link.Named(ironic.NodeName(s.host.Namespace, s.host.Name)); other != nil {
			return s.replaceNode(ctx, other).Then(registering)
		}
		s.retryBMCNow()
		return s.link.Call(func() error { return s.link.Enrol(ctx, s.enrolment) }).Then(registering)
	case node.Marks.Group != wanted.Group && !node.State.IsBusy():
		// This comes first, as Ironic does nothing else to a node whose group has no conductor.
		return s.link.Call(func() error { return s.link.Regroup(ctx, wanted.Group) }).Then(registering.KeepCondition())
	case node.IsLeaving() || node.Marks.Machine != wanted.Machine || node.Marks.Login != wanted.Login && node.Fault == ironic.PowerFailure:
		return s.link.Call(func() error { return s.link.Remove(ctx, node.ID) }).Then(registering)
	case node.Marks.Login != wanted.Login && !node.State.IsBusy():
		s.retryBMCNow()
		s.link.RetryPowerNow()
		if node.State != ironic.Enroll {
			registering = registering.KeepCondition()
		}
		return s.link.Call(func() error { return s.link.Complete(ctx, s.enrolment) }).Then(registering)
	}
	if s.host.Annotations[v1alpha1.ReplaceNodeAnnotation] == "" {
		return reconcile.Done()
	}
	return s.updateRecord(ctx, func(*baremetal.Record) { delete(s.host.Annotations, v1alpha1.ReplaceNodeAnnotation) })
}

// replaceNode takes out the node that an earlier object of this name, or another tool, has left. That needs an admin's word.
func (s *scope) replaceNode(ctx context.Context, other *ironic.Node) reconcile.Outcome {
	if s.host.Annotations[v1alpha1.ReplaceNodeAnnotation] != other.ID {
		return reconcile.Blocked(v1alpha1.ReasonNodeTaken,
			"Ironic has a node of this host's name that another object made; "+
				"if nothing else manages it any more, set the annotation %s=%.36s",
			v1alpha1.ReplaceNodeAnnotation, other.ID).RetryAfter(time.Minute)
	}
	// The old node may know of a system on a machine that is off.
	if other.State != ironic.Available && other.State != ironic.Enroll && !s.record.MayHoldSystem() {
		if outcome := s.updateRecord(ctx, func(record *baremetal.Record) { record.Enter(v1alpha1.HostOccupied) }); !outcome.IsDone() {
			return outcome
		}
	}
	return s.link.Call(func() error { return s.link.Remove(ctx, other.ID) })
}

// checkNode has Ironic try the BMC of a new node, and stops at what makes any other step pointless.
func (r *reconciler) checkNode(ctx context.Context, s *scope) reconcile.Outcome {
	node, verify, gate := s.node, reconcile.RetryState[verification](s.Memory), s.Gate(bmcCheck)
	checking := reconcile.Waiting(v1alpha1.ReasonRegistering, "Ironic is checking the BMC")
	ready := reconcile.Ready(s.host)
	if ready != nil && baremetal.IsBMCReason(ready.Reason) && ready.ObservedGeneration == s.host.Generation {
		checking = checking.KeepCondition()
	}
	switch {
	case node.Fault == ironic.PowerFailure:
		return s.bmcFailure()
	case node.Maintenance && node.Fault != ironic.CleanFailure:
		return reconcile.Blocked(v1alpha1.ReasonMaintenance, "the node was put in maintenance in Ironic: %s", node.Problem())
	case node.State == ironic.Verifying:
		return checking
	case node.State != ironic.Enroll:
		return reconcile.Done()
	case !verify.asked:
	case node.BMCReason() == v1alpha1.ReasonBMCAuthenticationFailed:
		// BMCs lock an account after a few wrong passwords.
		gate.BackOff(s.bmcFailure(), reconcile.Backoff{Initial: time.Minute, Max: 30 * time.Minute})
	default:
		gate.BackOff(s.bmcFailure(), reconcile.Backoff{Initial: 5 * time.Second, Max: 5 * time.Minute})
	}
	verify.asked = false
	if gate.Left() > 0 {
		return s.bmcFailure().RetryAfter(gate.Left())
	}
	outcome := s.link.Call(func() error { return s.link.Manage(ctx) })
	verify.asked = outcome.IsDone()
	return outcome.Then(checking)
}

func (s *scope) bmcFailure() reconcile.Outcome {
	way, reason, problem := s.host.Spec.BMC, s.node.BMCReason(), s.node.Problem()
	switch reason {
	case v1alpha1.ReasonBMCAuthenticationFailed:
		return reconcile.Blocked(reason, "%s refuses the username or password of Secret %s: %s", way.Address, way.CredentialsName, problem)
	case v1alpha1.ReasonBMCUnreachable:
		return reconcile.Blocked(reason, "%s is unreachable from Ironic: %s", way.Address, problem)
	}
	if s.enrolment.Address.RedfishInspectInterface == "" {
		return reconcile.Blocked(reason, "%s is unreachable from Ironic, or refuses the username or password of Secret %s: %s",
			way.Address, way.CredentialsName, problem)
	}
	return reconcile.Blocked(reason, "Ironic cannot use %s; check the system's path and the certificate: %s", way.Address, problem)
}

// The concerns that a host retries apart from its calls to Ironic.
const (
	// The backoff of bmcCheck starts when a failure is seen, as a check can take a minute.
	bmcCheck reconcile.Concern = "BMC"
	adoption reconcile.Concern = "adoption"
)

// verification says whether Ironic has been asked to check the BMC.
type verification struct{ asked bool }

// retryBMCNow forgets how the BMC has fared with an earlier node or login.
func (s *scope) retryBMCNow() {
	s.Gate(bmcCheck).Reset()
	*reconcile.RetryState[verification](s.Memory) = verification{}
	*reconcile.RetryState[holdRequest](s.Memory) = holdRequest{}
}
