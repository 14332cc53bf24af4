package baremetalserver

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/baremetal"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/scheduler"
)

// release asks the host's controller to end the system, and waits until it has dropped the claim.
func (r *reconciler) release(ctx context.Context, s *scope) reconcile.Outcome {
	switch {
	case s.host == nil:
		return reconcile.Done()
	case !s.hostRecord.MayHoldSystem():
		return r.updateHost(ctx, s, s.host, (*baremetal.Record).Unclaim)
	case reconcile.AnnotationIsTrue(s.server, v1alpha1.AbandonAnnotation) || s.leavesRunning() && !s.hostRecord.IsBeingReleased():
		return r.leaveIfAllowed(ctx, s)
	case baremetal.IsPaused(s.host):
		return reconcile.Blocked(v1alpha1.ReasonDeleting, "host %s is paused", s.host.Name)
	}
	// An edit can still have less erased, but not more.
	mode, underWay := scheduler.CleaningMode(s.server, s.host), s.hostRecord.EraseMode()
	if !s.hostRecord.IsBeingReleased() || baremetal.Gentler(mode, underWay) != underWay {
		if outcome := r.startRelease(ctx, s, mode); !outcome.IsDone() {
			return outcome
		}
	}
	// The system is going, so its addresses can follow it.
	if outcome := s.updateRecord(ctx, func(known *serverRecord) { known.Deployed = false }); !outcome.IsDone() {
		return outcome
	}
	if ready := reconcile.Ready(s.host); scheduler.IsStuck(s.host) {
		return reconcile.Blocked(ready.Reason, "host %s: %s", s.host.Name, ready.Message)
	}
	return reconcile.Waiting(v1alpha1.ReasonDeleting, "host %s is being released", s.host.Name)
}

// startRelease sets a host that has failed aside, as far as its owner allows.
func (r *reconciler) startRelease(ctx context.Context, s *scope, mode v1alpha1.CleaningMode) reconcile.Outcome {
	start := func(setAside string) reconcile.Outcome {
		return r.updateHost(ctx, s, s.host, func(held *baremetal.Record) {
			held.StartRelease(mode)
			held.SetAside = cmp.Or(held.SetAside, setAside)
		})
	}
	blame, err := r.hostFailure(ctx, s)
	if err != nil {
		return reconcile.Failed(err)
	} else if blame == "" {
		return start("")
	}
	outcome, refusal := r.takeOutOfService(ctx, s, func() reconcile.Outcome { return start(blame) })
	if refusal == "" {
		return outcome
	}
	s.Warningf(v1alpha1.ReasonQuotaExceeded, "Host %s has failed, but is not set aside: %s", s.host.Name, refusal)
	return start("")
}

func (r *reconciler) hostFailure(ctx context.Context, s *scope) (string, error) {
	if s.server.Annotations[v1alpha1.HostFailedAnnotation] == "" {
		return "", nil
	}
	var hosts v1alpha1.BareMetalHostList
	if err := r.Client.List(ctx, &hosts, client.InNamespace(s.host.Namespace), client.UnsafeDisableDeepCopy); err != nil {
		return "", fmt.Errorf("listing the hosts: %w", err)
	}
	others := make([]string, len(hosts.Items))
	for i := range hosts.Items {
		others[i] = baremetal.ReadRecord(&hosts.Items[i]).SetAside
	}
	return whySetAside(s.server, others), nil
}

// whySetAside returns the reason for a server's host, if any, given those of the others. One bad image or tenant must not use up a rack.
func whySetAside(server *v1alpha1.BareMetalServer, others []string) string {
	aside, failure := 0, scheduler.FailedUnder(server.Namespace)
	for _, why := range others {
		if strings.Contains(why, failure) {
			aside++
		}
	}
	switch blame := server.Annotations[v1alpha1.HostFailedAnnotation]; {
	case blame == v1alpha1.HostFailedCertainly && aside < max(mostFailedHosts, len(others)/2):
		return "it " + failure + server.Name
	case blame == v1alpha1.HostFailedPerhaps && aside < mostFailedHosts:
		return "it, or its image, " + failure + server.Name
	}
	return ""
}

// leavesRunning reports whether the deletion is to leave the machine alone. A host that its admin has let go of is not ours to wipe.
func (s *scope) leavesRunning() bool {
	spec := s.server.Spec
	return spec.DeletionPolicy == v1alpha1.DeletionPolicyRetain || spec.DeletionPolicy == "" && spec.Adopt != nil ||
		s.host.Spec.Detached || s.host.Spec.ExternallyProvisioned
}

// leaveIfAllowed has a guest wait that may leave no more hosts Occupied. Nobody has chosen to erase its system, so that stays.
func (r *reconciler) leaveIfAllowed(ctx context.Context, s *scope) reconcile.Outcome {
	// The owner has chosen these. An adopter is no exception, or a guest could adopt each host that it retains, and then leave all.
	if s.host.Spec.Detached || s.host.Spec.ExternallyProvisioned || s.hostRecord.IsBeingReleased() {
		return r.leave(ctx, s)
	}
	outcome, refusal := r.takeOutOfService(ctx, s, func() reconcile.Outcome { return r.leave(ctx, s) })
	if refusal == "" {
		return outcome
	}
	return reconcile.Waiting(v1alpha1.ReasonQuotaExceeded,
		"host %s cannot be left as it is, because %s: "+
			"ask its owner or, to give up its system, set deletionPolicy to Delete and remove any annotation %s",
		s.host.Name, refusal, v1alpha1.AbandonAnnotation).RetryAfter(loanRecheck)
}

// leave drops the claim of a host that may go on running, and so using its addresses.
func (r *reconciler) leave(ctx context.Context, s *scope) reconcile.Outcome {
	name, underWay := s.host.Name, s.hostRecord.IsBeingReleased()
	if outcome := s.updateRecord(ctx, func(known *serverRecord) { known.Deployed = true }); !outcome.IsDone() {
		return outcome
	}
	outcome := r.updateHost(ctx, s, s.host, func(held *baremetal.Record) {
		if underWay {
			held.Unclaim()
		} else {
			held.LetGo(s.host)
		}
	})
	switch {
	case !outcome.IsDone():
	case underWay:
		s.Warningf("Abandoned", "Host %s may still run; its release goes on when it can", name)
	case reconcile.AnnotationIsTrue(s.server, v1alpha1.AbandonAnnotation):
		s.Warningf("Abandoned", "Host %s is left as it is, Occupied", name)
	default:
		s.Eventf("Retained", "Host %s is left as it is, Occupied", name)
	}
	return outcome
}
