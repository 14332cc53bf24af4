package openstackserver

import (
	"context"
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// checkSecurityGroups reports the ports that lack the groups of the spec. It does not change them:
// a firewall might cut a running system off.
func (r *reconciler) checkSecurityGroups(ctx context.Context, s *scope) reconcile.Outcome {
	if s.server.Spec.Adopt != nil || !s.instance.Launched || s.instance.Gone() ||
		!openstack.HasSecurityGroups(s.server.Spec.OpenStackInstanceSpec) ||
		meta.IsStatusConditionTrue(s.server.Status.Conditions, v1alpha1.SecurityGroupsAppliedCondition) {
		return reconcile.Done()
	}
	state := reconcile.State[securityGroupState](s.Memory)
	if s.Since(state.checked) < portRecheck &&
		meta.IsStatusConditionFalse(s.server.Status.Conditions, v1alpha1.SecurityGroupsAppliedCondition) {
		return reconcile.Done().RetryAfter(portRecheck - s.Since(state.checked))
	}
	outcome := s.bestEffort(ctx, securityGroupCheck, func() error {
		ports, err := s.session.PortsOf(ctx, s.instance.ID)
		if err == nil {
			state.checked = s.Now()
			s.reportSecurityGroups(openstack.UnfilteredPorts(s.server, ports))
		}
		return err
	})
	return outcome.Then(reconcile.Done().RetryAfter(portRecheck))
}

// requireSecurityGroups comes last, so that its reason says that all else is healthy.
func (r *reconciler) requireSecurityGroups(_ context.Context, s *scope) reconcile.Outcome {
	applied := meta.FindStatusCondition(s.server.Status.Conditions, v1alpha1.SecurityGroupsAppliedCondition)
	if applied != nil && applied.Status == metav1.ConditionFalse {
		return reconcile.Blocked(applied.Reason, "%s", applied.Message)
	}
	return reconcile.Done()
}

type securityGroupState struct {
	// checked is when Neutron last showed the ports.
	checked time.Time
}

func (s *scope) reportSecurityGroups(unfiltered []openstack.Port) {
	if len(unfiltered) == 0 {
		s.SetCondition(v1alpha1.SecurityGroupsAppliedCondition, metav1.ConditionTrue, v1alpha1.ReasonReady, "")
		return
	}
	ids := make([]string, len(unfiltered))
	for i, port := range unfiltered {
		ids[i] = port.ID
	}
	message := fmt.Sprintf("port %s has port security off, so no security group applies: "+
		"replace the server, or run `openstack port set --enable-port-security --security-group GROUP PORT`", strings.Join(ids, ", "))
	s.SetCondition(v1alpha1.SecurityGroupsAppliedCondition, metav1.ConditionFalse, v1alpha1.ReasonPortSecurityOff, message)
}
