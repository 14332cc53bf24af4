package cluster

import (
	"context"
	"fmt"
	"net/netip"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// Neutron drops what a port sends from an address that is not its own. The pods and the endpoint's holder
// need allowed address pairs for that, and this file finds out whether they can have them.

// podCIDRs returns the Cluster's, if the spec asks to allow them.
func (s *scope) podCIDRs() (cidrs []netip.Prefix) {
	if groups := s.cluster.Spec.OpenStack.ManagedSecurityGroups; groups == nil || !groups.AllowPodCIDRs {
		return nil
	}
	for _, block := range s.owner.Spec.ClusterNetwork.Pods.CIDRBlocks {
		if cidr := openstack.Prefix(block); cidr.IsValid() && !slices.Contains(cidrs, cidr) {
			cidrs = append(cidrs, cidr)
		}
	}
	return cidrs
}

// choosePodCIDRs does without those that cannot be allowed, because a CNI that tunnels works all the same.
func (v *survey) choosePodCIDRs(ctx context.Context, s *scope) reconcile.Outcome {
	var cidrs []v1alpha1.CIDR
	for _, cidr := range s.podCIDRs() {
		if own := v.overlap(cidr); own != "" {
			v.warnOfTunnel(s, fmt.Sprintf("the pod CIDR %s overlaps %s, so its rule would let in others than pods", cidr, own))
		} else {
			cidrs = append(cidrs, v1alpha1.CIDR(cidr.String()))
		}
	}
	last := s.seen.OpenStack
	if granted := last != nil && last.Network.ID == v.status.Network.ID && len(last.PodCIDRs) > 0; len(cidrs) > 0 && !granted {
		if err := s.session.CheckPodRouting(ctx, v.network); transport.KindOf(err) == transport.Refused {
			v.warnOfTunnel(s, err.Error())
			return reconcile.Done()
		} else if err != nil {
			return failed(groupsField+".allowPodCIDRs", err)
		}
	}
	v.status.PodCIDRs = cidrs
	return reconcile.Done()
}

// overlap names a subnet or a router's address of the cluster that lies in a range.
func (v *survey) overlap(cidr netip.Prefix) string {
	for _, each := range v.subnets {
		if each.prefix.Overlaps(cidr) {
			return "the subnet " + each.prefix.String()
		}
	}
	for _, address := range ptr.Deref(v.status.Router, v1alpha1.OpenStackRouter{}).ExternalIPs {
		if openstack.Prefix(address).Overlaps(cidr) {
			return "the external network, where the router has " + address
		}
	}
	return ""
}

func (v *survey) warnOfTunnel(s *scope, cause string) {
	if v.groupsRefused == "" {
		s.warnOnce("PodCIDRNotAllowed", "Use a CNI that always tunnels between nodes: "+cause)
	}
}

// warnOnce gives an event that each later survey would repeat.
func (s *scope) warnOnce(reason, message string) {
	if !s.reported[message] {
		s.reported[message] = true
		s.Warningf(reason, "%s", message)
	}
}

// checkHeldAddress refuses an address that no node could hold, while the endpoint can still change.
func (e *endpoint) checkHeldAddress(ctx context.Context, s *scope) reconcile.Outcome {
	spec := &s.cluster.Spec
	field, isHeld := map[endpointKind]string{byKeepalived: "apiServer.keepalived", byFixedIP: "apiServer.fixedIP"}[endpointKindOf(spec)]
	onNetwork := e.given == "" || s.topology.subnetOf(e.given).id != ""
	if !isHeld || spec.OpenStack == nil || s.isInUse() || !onNetwork || !s.session.IsForeign(s.topology.network) {
		return reconcile.Done()
	}
	return s.run(ctx, &s.permission, s.networkOf+e.given, func(ctx context.Context, s *scope) reconcile.Outcome {
		err := s.session.CheckHeldAddress(ctx, spec, s.topology.network, e.given)
		if transport.KindOf(err) == transport.Refused {
			return reconcile.Blocked(v1alpha1.ReasonInvalidSpec,
				"%s: %v; use managedLoadBalancer, or a network of this project", field, err)
		}
		return failed(field, err)
	})
}
