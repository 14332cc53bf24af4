package cluster

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

func serverGroupRole(group v1alpha1.ServerGroupStatus) role {
	return role(fmt.Sprintf("%s/%s/%s", serverGroupRoles, group.For, group.Policy))
}

// reconcileServerGroups makes the groups that machines ask for, and deletes those whose last machine is gone.
func (r *reconciler) reconcileServerGroups(ctx context.Context, s *scope) reconcile.Outcome {
	wanted := map[role]v1alpha1.ServerGroupStatus{}
	for _, m := range s.machines {
		if group := (v1alpha1.ServerGroupStatus{For: m.group, Policy: m.policy}); m.group != "" && m.policy != "" {
			wanted[serverGroupRole(group)] = group
		}
	}
	roles := slices.Sorted(maps.Keys(wanted))
	unwanted := slices.DeleteFunc(s.record.roles(), func(each role) bool {
		return each.kind() != serverGroupRoles || slices.Contains(roles, each)
	})
	if s.session == nil || !s.isInUse() || len(roles)+len(unwanted) == 0 {
		s.seen.ServerGroups, s.serverGroups = nil, periodicTask{}
		return s.aside(v1alpha1.ServerGroupsReadyCondition, false, reconcile.Done())
	}
	outcome := s.run(ctx, &s.serverGroups, fingerprint(roles), func(ctx context.Context, s *scope) reconcile.Outcome {
		s.seen.ServerGroups = slices.DeleteFunc(s.seen.ServerGroups, func(group v1alpha1.ServerGroupStatus) bool {
			return !slices.Contains(roles, serverGroupRole(group))
		})
		for _, each := range roles {
			s.tolerate(s.makeServerGroup(ctx, wanted[each]))
		}
		for _, each := range unwanted {
			s.tolerate(s.dropServerGroup(ctx, each))
		}
		return reconcile.Done()
	})
	return s.aside(v1alpha1.ServerGroupsReadyCondition, len(roles) > 0, outcome)
}

func (s *scope) makeServerGroup(ctx context.Context, wanted v1alpha1.ServerGroupStatus) reconcile.Outcome {
	of := serverGroupRole(wanted)
	group, outcome := resource[openstack.ServerGroup]{role: of, in: openstack.ServerGroups, field: "managedServerGroup of " + wanted.For,
		create: func(label openstack.OwnerDescription) (openstack.ServerGroup, error) {
			return s.session.CreateServerGroup(ctx, wanted.Policy, label)
		}}.obtain(ctx, s)
	if !outcome.IsDone() {
		return outcome
	}
	wanted.OpenStackResource = v1alpha1.OpenStackResource{ID: group.ID, Name: group.Name}
	at := slices.IndexFunc(s.seen.ServerGroups, func(each v1alpha1.ServerGroupStatus) bool { return serverGroupRole(each) == of })
	if at >= 0 {
		s.seen.ServerGroups[at] = wanted
	} else {
		s.seen.ServerGroups = append(s.seen.ServerGroups, wanted)
	}
	return outcome
}

// dropServerGroup leaves a group that still has instances, because Nova would not, and none can join another.
func (s *scope) dropServerGroup(ctx context.Context, of role) reconcile.Outcome {
	outcome := remove(ctx, s, of, openstack.ServerGroups, func(group openstack.ServerGroup) reconcile.Outcome {
		if len(group.Members) > 0 {
			return reconcile.Blocked(v1alpha1.ReasonInUse,
				"server group %s has no machine any more, but %d instances", group.ID, len(group.Members))
		}
		return reconcile.Done()
	})
	if !outcome.IsDone() {
		return outcome
	}
	return s.removeEntry(ctx, of)
}
