package cluster

import (
	"context"
	"fmt"
	"slices"
	"strings"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// checkManagedGroups stops a new cluster whose machines could have no firewall. A provisioned one goes on, and reportPortSecurity tells.
func (v *survey) checkManagedGroups(ctx context.Context, s *scope) reconcile.Outcome {
	err := s.session.CheckManagedGroups(ctx, s.cluster.Spec.OpenStack, v.network)
	if transport.KindOf(err) != transport.Refused {
		return failed(groupsField, err)
	}
	v.groupsRefused = fmt.Sprintf("%s: %v", groupsField, err)
	if s.isInUse() {
		return reconcile.Done()
	}
	return reconcile.Blocked(v1alpha1.ReasonPortSecurityOff,
		"%s; use a network with port security, or remove this field for a cluster with no firewall", v.groupsRefused)
}

// findUnfilteredServers looks for servers that an earlier release made without their managed group.
// It asks Neutron, because a status that a move has dropped must not close the rule that they need.
func (r *reconciler) findUnfilteredServers(ctx context.Context, s *scope) reconcile.Outcome {
	if s.cluster.Spec.OpenStack.ManagedSecurityGroups == nil {
		return reconcile.Done()
	}
	servers, err := r.listServers(ctx, s)
	if err != nil {
		return reconcile.Failed(err)
	}
	var ports []openstack.Port
	if len(servers) > 0 {
		ports, err = s.session.PortsOn(ctx, s.topology.network.ID)
		if err != nil {
			return failed(groupsField, err)
		}
	}
	s.unfiltered = nil
	for i := range servers {
		if len(openstack.UnfilteredPorts(&servers[i], ports)) > 0 {
			s.unfiltered = append(s.unfiltered, servers[i].Name)
		}
	}
	slices.Sort(s.unfiltered)
	return reconcile.Done()
}

// listServers returns the servers that the cluster and its machines have made.
func (r *reconciler) listServers(ctx context.Context, s *scope) ([]v1alpha1.OpenStackServer, error) {
	var servers v1alpha1.OpenStackServerList
	err := r.Client.List(ctx, &servers, client.InNamespace(s.cluster.Namespace),
		client.MatchingLabels{clusterv1.ClusterNameLabel: s.owner.Name}, client.UnsafeDisableDeepCopy)
	if err != nil {
		return nil, fmt.Errorf("listing the servers: %w", err)
	}
	return slices.DeleteFunc(servers.Items, func(server v1alpha1.OpenStackServer) bool {
		return server.Annotations[v1alpha1.CreatedByAnnotation] == ""
	}), nil
}

// noticeReplacedServers brings the next survey forward when an unfiltered server has gone, so that the last one's rule goes at once.
func (r *reconciler) noticeReplacedServers(ctx context.Context, s *scope) {
	if len(s.unfiltered) == 0 || !s.network.gate.Last().IsDone() {
		return
	}
	servers, err := r.listServers(ctx, s)
	isGone := func(name string) bool {
		return !slices.ContainsFunc(servers, func(server v1alpha1.OpenStackServer) bool { return server.Name == name })
	}
	if err == nil && slices.ContainsFunc(s.unfiltered, isGone) {
		s.network.gate.Open()
	}
}

// reportPortSecurity says where the managed groups of a provisioned cluster do not apply. That holds nothing up.
func (s *scope) reportPortSecurity() reconcile.Outcome {
	const mostNamed = 5
	cloud := s.cluster.Spec.OpenStack
	switch {
	case cloud == nil || cloud.ManagedSecurityGroups == nil:
		return reconcile.Done()
	case cloud.DisablesPortSecurity() && s.topology.groupsRefused != "":
		return reconcile.Blocked(v1alpha1.ReasonPortSecurityOff,
			"%s; remove managedSecurityGroups to go on with no firewall", s.topology.groupsRefused)
	case len(s.unfiltered) > 0 && s.topology.groupsRefused != "":
		return reconcile.Blocked(v1alpha1.ReasonPortSecurityOff,
			"%s; ask the network's owner to turn it on, "+
				"or set enablePortSecurity to false on the machines' ports to go on with no firewall", s.topology.groupsRefused)
	case len(s.unfiltered) > 0:
		return reconcile.Blocked(v1alpha1.ReasonPortSecurityOff,
			"%s: servers with port security off, and so with no firewall: %d, such as %s; replace them, as by a rollout; "+
				"until then the groups admit all of the cluster's subnets",
			groupsField, len(s.unfiltered), strings.Join(s.unfiltered[:min(len(s.unfiltered), mostNamed)], ", "))
	}
	return reconcile.Done()
}
