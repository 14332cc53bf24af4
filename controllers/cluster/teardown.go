package cluster

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// needsRecreate reports a resource that an edit has outdated, and that cannot change. If nothing relies on the cluster yet, it starts over.
func (s *scope) needsRecreate(format string, args ...any) reconcile.Outcome {
	// Once for each edit, or a cloud that answers otherwise than it was asked would drive a loop.
	if s.isInUse() || s.startedOver == s.cluster.Generation && !s.startingOver {
		return reconcile.Blocked(v1alpha1.ReasonInvalidSpec, format, args...)
	}
	s.startingOver, s.startedOver = true, s.cluster.Generation
	s.Wake()
	return reconcile.Waiting(v1alpha1.ReasonRetrying, format+"; starting over", args...)
}

// startOver removes all that a cluster has made, after an edit that it could not follow while it was being provisioned.
func (r *reconciler) startOver(ctx context.Context, s *scope) reconcile.Outcome {
	wanted := wantedRoles(&s.cluster.Spec)
	outdated := slices.ContainsFunc(s.record.roles(), func(each role) bool {
		return !each.comesAndGoes() && !slices.Contains(wanted, each)
	})
	s.startingOver = (s.startingOver || outdated) && !s.isInUse()
	if !s.startingOver {
		return reconcile.Done()
	}
	if outcome := r.tearDown(ctx, s); !outcome.IsDone() {
		return outcome
	}
	// The next claim has the same name, so the old one's address would pass for its answer.
	if s.record.has(leaseRole) {
		if outcome := r.claims.AwaitGone(ctx, s.claim(v1alpha1.PoolReference{})); !outcome.IsDone() {
			return outcome
		}
	}
	for _, each := range s.record.roles() {
		if outcome := s.removeEntry(ctx, each); !outcome.IsDone() {
			return outcome
		}
	}
	s.seen, s.startingOver, s.networkOf, s.endpointFound = v1alpha1.IronstackClusterStatus{}, false, "", nil
	s.network, s.endpoint, s.teardown = periodicTask{}, periodicTask{}, periodicTask{}
	clear(s.removed)
	return reconcile.Done()
}

// awaitMachines keeps the network and the endpoint for as long as a machine may use them.
func (r *reconciler) awaitMachines(_ context.Context, s *scope) reconcile.Outcome {
	if provides := len(s.record.Resources) > 0 || endpointKindOf(&s.cluster.Spec) == byKeepalived; provides && len(s.machines) > 0 {
		return reconcile.Waiting(v1alpha1.ReasonDeleting, "waiting for the deletion of the cluster's %d machines", len(s.machines))
	}
	return reconcile.Done()
}

func (r *reconciler) tearDown(ctx context.Context, s *scope) reconcile.Outcome {
	// The cache may not show a bastion that was made a moment ago.
	b := &bastion{reconciler: r}
	steps := []step{b.read(r.APIReader), b.deleteServer}
	if s.record.ProjectID != "" && s.cluster.Spec.OpenStack == nil {
		return reconcile.Blocked(v1alpha1.ReasonInvalidRecord,
			"the annotation %s names a project, but spec.openStack is not set", v1alpha1.ProjectIDAnnotation)
	} else if s.record.ProjectID != "" {
		steps = append(steps, r.connect, r.removeResources)
	}
	return reconcile.Steps(ctx, s, append(steps, func(ctx context.Context, s *scope) reconcile.Outcome {
		if !s.record.has(leaseRole) {
			return reconcile.Done()
		}
		return r.claims.Return(ctx, s.claim(v1alpha1.PoolReference{}))
	})...)
}

// removeResources also looks for what the spec calls for, because a record from a backup may lack it.
func (r *reconciler) removeResources(ctx context.Context, s *scope) reconcile.Outcome {
	roles := slices.Compact(slices.Sorted(slices.Values(append(s.record.roles(), wantedRoles(&s.cluster.Spec)...))))
	slices.SortStableFunc(roles, func(a, b role) int {
		return cmp.Compare(removalIndex(a), removalIndex(b))
	})
	return s.run(ctx, &s.teardown, fmt.Sprint(s.cluster.Generation), func(ctx context.Context, s *scope) reconcile.Outcome {
		for _, each := range slices.DeleteFunc(roles, func(each role) bool { return s.removed[each] }) {
			// A cloud may lack a service that the spec asks of it, or keep the user out of it.
			outcome := s.removeRole(ctx, each)
			closed := outcome.Reason() == v1alpha1.ReasonServiceNotFound || outcome.Reason() == v1alpha1.ReasonRequestRefused
			if !outcome.IsDone() && (s.record.has(each) || !closed) {
				return outcome
			}
			s.removed[each] = true
			s.teardown.poll.Reset()
		}
		return reconcile.Done()
	})
}

// release removes a role from a living cluster.
func (r *reconciler) release(of role) step {
	return func(ctx context.Context, s *scope) reconcile.Outcome {
		if outcome := s.removeRole(ctx, of); !outcome.IsDone() {
			return outcome
		}
		return s.removeEntry(ctx, of)
	}
}

// abandon gives up the clean-up, and says what stays.
func (r *reconciler) abandon(ctx context.Context, s *scope) reconcile.Outcome {
	b := &bastion{reconciler: r}
	if outcome := reconcile.Steps(ctx, s, b.read(r.APIReader), b.deleteServer); !outcome.IsDone() {
		return outcome
	}
	if _, outcome := r.claims.Retain(ctx, s.claim(v1alpha1.PoolReference{})); !outcome.IsDone() || len(s.record.Resources) == 0 {
		return outcome
	}
	left := []string{"whatever carries the mark " + s.record.Mark}
	for _, each := range s.record.Resources {
		if each.ID != "" && role(each.Role) != givenRouterRole && !s.removed[role(each.Role)] {
			left = append(left, each.Role+" "+each.ID)
		}
	}
	s.Warningf("Abandoned", "Left in project %s: %s", s.record.ProjectID, strings.Join(left, ", "))
	return reconcile.Done()
}
