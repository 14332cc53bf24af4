package cluster

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"
	"time"

	"k8s.io/utils/ptr"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// endpoint is one try at a cluster's endpoint.
type endpoint struct {
	*reconciler
	spec *v1alpha1.APIServerSpec
	// given is the fixed address that the spec or a pool has chosen, if any.
	given  string
	status v1alpha1.APIServerStatus
	// portID is the port that has the fixed address, if Neutron knows one.
	portID   string
	balancer openstack.LoadBalancer
}

// reconcileEndpoint provides the endpoint, and then tells Cluster API its address.
func (r *reconciler) reconcileEndpoint(ctx context.Context, s *scope) reconcile.Outcome {
	spec := &s.cluster.Spec
	switch {
	case spec.APIServer == nil && spec.ControlPlaneEndpoint == nil && !s.owner.Spec.ControlPlaneEndpoint.IsValid():
		return reconcile.Waiting(v1alpha1.ReasonWaitingForEndpoint,
			"set spec.apiServer, or spec.controlPlaneEndpoint here or on Cluster %s", s.owner.Name)
	case spec.APIServer == nil:
		return reconcile.Done()
	case spec.OpenStack != nil && (!s.networkIsCurrent || !s.isInUse() && !s.network.gate.Last().IsDone()):
		// The network's own outcome says why. Until it is healthy, the endpoint must stay free to change.
		return reconcile.Stop()
	}
	e := &endpoint{reconciler: r, spec: spec.APIServer}
	outcome := reconcile.Steps(ctx, s, e.chooseAddress, e.checkHeldAddress, e.provide)
	if outcome.IsDone() || s.endpointFound != nil && s.isInUse() {
		// A setting that the cloud refuses must not hide an endpoint that works, or its members would stand still.
		outcome = outcome.Then(reconcile.Steps(ctx, s, e.checkHost, e.announce, e.publish))
	}
	return outcome
}

// chooseAddress takes the fixed address from the spec or from a pool.
func (e *endpoint) chooseAddress(ctx context.Context, s *scope) reconcile.Outcome {
	given := string(e.spec.FixedIP)
	if keepalived := e.spec.Keepalived; keepalived != nil && keepalived.FromPool != nil {
		var outcome reconcile.Outcome
		given, outcome = e.lease(ctx, s, *keepalived.FromPool)
		if !outcome.IsDone() {
			return outcome
		}
	} else if spec := &s.cluster.Spec; given == "" && keepalived != nil && spec.ControlPlaneEndpoint != nil && !wantsFloatingIP(spec) {
		given = spec.ControlPlaneEndpoint.Host
	}
	if address, err := netip.ParseAddr(given); err == nil {
		e.given = address.String()
	}
	return reconcile.Done()
}

// provide makes what the cloud has of the endpoint. A failure keeps what was known.
func (e *endpoint) provide(ctx context.Context, s *scope) reconcile.Outcome {
	e.status.FixedIP = e.given
	by := endpointKindOf(&s.cluster.Spec)
	if s.cluster.Spec.OpenStack == nil || by == byFixedIP {
		s.endpointFound = &e.status
		return reconcile.Done()
	}
	var steps []step
	switch by {
	case byLoadBalancer:
		steps = append(steps, e.reconcileBalancer, func(ctx context.Context, s *scope) reconcile.Outcome {
			outcome := e.reconcileListeners(ctx, s)
			if !outcome.IsBlocked() || !s.isInUse() {
				return outcome
			}
			s.tolerate(outcome)
			return reconcile.Done()
		})
	case byKeepalived:
		steps = append(steps, e.reserveAddress)
	}
	steps = append(steps, e.reconcileFloatingIP, func(context.Context, *scope) reconcile.Outcome {
		s.endpointFound = &e.status
		return reconcile.Done()
	})
	outcome := s.run(ctx, &s.endpoint,
		s.networkOf+e.given+fmt.Sprint(s.allowedCIDRs(), s.lacksAllowedAddresses(), s.disconnected), steps...)
	if outcome.Reason() != v1alpha1.ReasonLoadBalancerPending {
		s.pendingSince = time.Time{}
		return outcome
	}
	s.pendingSince = cmp.Or(s.pendingSince, s.Now())
	if s.Since(s.pendingSince) < changeTimeout &&
		s.seen.APIServer != nil && s.record.entry(balancerRole).ID == idOf(s.seen.APIServer.LoadBalancer) {
		// A load balancer goes on working while it changes.
		return outcome.KeepCondition()
	}
	return outcome
}

func idOf(resource *v1alpha1.OpenStackResource) string {
	return ptr.Deref(resource, v1alpha1.OpenStackResource{}).ID
}

// fixedAddress returns the address that a part of the endpoint is to have: the one that it had, if anything may rely on that.
func (e *endpoint) fixedAddress(s *scope, of role) string {
	if s.isInUse() {
		return cmp.Or(s.record.entry(of).Address, e.given)
	}
	return e.given
}

// reserveAddress keeps keepalived's address from other ports. One that is in no subnet of the cluster is on the hosts' network.
func (e *endpoint) reserveAddress(ctx context.Context, s *scope) reconcile.Outcome {
	at := openstack.PortAddress{Address: e.fixedAddress(s, addressRole)}
	at.SubnetID = s.topology.subnetOf(at.Address).id
	if at.Address == "" && len(s.topology.subnets) > 0 {
		at.SubnetID = s.topology.subnets[0].id
	}
	switch recorded := s.record.has(addressRole); {
	case at.SubnetID == "" && recorded && !s.isInUse():
		// The record may count only a request that made no port, and Neutron would refuse another for good.
		return s.needsRecreate("apiServer.fixedIP: the cluster has asked for a port with another address")
	case at.SubnetID != "" || recorded:
	case at.Address == "":
		return reconcile.Blocked(v1alpha1.ReasonReferenceNotFound,
			"openStack.network: network %s has no subnet", s.seen.OpenStack.Network.ID)
	case wantsFloatingIP(&s.cluster.Spec):
		return reconcile.Blocked(v1alpha1.ReasonInvalidSpec,
			"apiServer: the address %s is in none of the cluster's subnets; "+
				"for a control plane on hosts, set enableFloatingIP to false", at.Address)
	default:
		return reconcile.Done()
	}
	var groupIDs []string
	if ptr.Deref(s.seen.OpenStack.PortSecurity, true) {
		groupIDs = []string{s.record.entry(securityGroupRole(controlPlane)).ID}
	}
	// A subnet that assigns by SLAAC adds an address of its own.
	addressOf := func(port openstack.Port) string {
		return cmp.Or(port.AddressIn(at.SubnetID), s.record.entry(addressRole).Address)
	}
	port, outcome := resource[openstack.Port]{role: addressRole, in: openstack.Ports, field: "apiServer.fixedIP", address: addressOf,
		create: func(label openstack.OwnerDescription) (openstack.Port, error) {
			return s.session.ReserveAddress(ctx, s.name("api"), s.seen.OpenStack.Network.ID, at, groupIDs, label)
		}}.obtain(ctx, s)
	if has := port.AddressIn(at.SubnetID); outcome.IsDone() && !s.isInUse() && (has == "" || has != cmp.Or(at.Address, has)) {
		return s.needsRecreate("apiServer.fixedIP: port %s has another address", port.ID)
	}
	e.portID, e.status.FixedIP = port.ID, addressOf(port)
	return outcome
}

func (e *endpoint) reconcileFloatingIP(ctx context.Context, s *scope) reconcile.Outcome {
	if !wantsFloatingIP(&s.cluster.Spec) {
		return reconcile.Done()
	}
	if etherTypeOf(e.status.FixedIP) == ipv6 {
		return reconcile.Blocked(v1alpha1.ReasonInvalidSpec,
			"apiServer.enableFloatingIP: must be false, because no floating IP can lead to the IPv6 address %s", e.status.FixedIP)
	}
	floating, outcome := e.floatingIP(ctx, s)
	e.status.FloatingIP = floating.Address
	if !outcome.IsDone() || e.portID == "" {
		return outcome
	}
	return s.point(ctx, floatingField, floating, e.portID, e.status.FixedIP)
}

const floatingField = "apiServer.floatingIP"

// floatingIP returns the endpoint's floating IP. Once that is in use, no other address will do.
func (r *reconciler) floatingIP(ctx context.Context, s *scope) (openstack.FloatingIP, reconcile.Outcome) {
	wanted, had := string(s.cluster.Spec.APIServer.FloatingIP), s.record.entry(floatingRole).Address
	if had == "" || !s.isInUse() {
		floating, outcome := r.obtainFloatingIP(ctx, s, floatingRole, floatingField, wanted)
		external := idOf(ptr.Deref(s.seen.OpenStack, v1alpha1.OpenStackClusterStatus{}).ExternalNetwork)
		if outcome.IsDone() && s.record.has(floatingRole) && !s.isInUse() &&
			(floating.Address != cmp.Or(wanted, floating.Address) || floating.NetworkID != cmp.Or(external, floating.NetworkID)) {
			return floating, s.needsRecreate("%s: the cluster has allocated %s", floatingField, floating.Address)
		}
		return floating, outcome
	}
	floating, outcome := r.obtainFloatingIP(ctx, s, floatingRole, floatingField, had)
	if outcome.Reason() == v1alpha1.ReasonRequestRefused {
		cause := outcome.Message()
		return floating, reconcile.Blocked(v1alpha1.ReasonEndpointLost,
			"the endpoint's floating IP %s was deleted: have an admin allocate it to this project again (%s)", had, cause)
	}
	return floating, outcome
}

// checkHost refuses an endpoint in the cluster's own subnets that nothing would answer at.
func (e *endpoint) checkHost(_ context.Context, s *scope) reconcile.Outcome {
	host := ptr.Deref(s.cluster.Spec.ControlPlaneEndpoint, v1alpha1.APIEndpoint{}).Host
	fixed := s.endpointFound.FixedIP
	if !s.isInUse() && fixed != "" && s.topology.subnetOf(host).id != "" && openstack.Prefix(host) != openstack.Prefix(fixed) {
		return reconcile.Blocked(v1alpha1.ReasonInvalidSpec,
			"apiServer.fixedIP: must be %s, the host of controlPlaneEndpoint, and not %s", host, fixed)
	}
	return reconcile.Done()
}

// announce renders what the control plane's nodes need to hold the address.
func (e *endpoint) announce(ctx context.Context, s *scope) reconcile.Outcome {
	if e.spec.Keepalived == nil {
		return reconcile.Done()
	}
	networkID := ""
	if s.record.has(addressRole) {
		networkID = s.seen.OpenStack.Network.ID
	}
	address, _ := netip.ParseAddr(s.endpointFound.FixedIP)
	return e.keepalived.Ensure(ctx, s.Pass, s.owner.Name, netip.AddrPortFrom(address, uint16(s.port())), networkID) //nolint:gosec // The API server has checked the range.
}

// publish makes the address final.
func (e *endpoint) publish(ctx context.Context, s *scope) reconcile.Outcome {
	found, spec := s.endpointFound.DeepCopy(), &s.cluster.Spec
	if spec.ControlPlaneEndpoint == nil {
		endpoint := &v1alpha1.APIEndpoint{Host: cmp.Or(found.FloatingIP, found.FixedIP), Port: s.port()}
		if outcome := s.Update(ctx, func() { spec.ControlPlaneEndpoint = endpoint }); !outcome.IsDone() {
			return outcome
		}
	}
	if s.seen.APIServer != nil {
		found.Members, found.PendingMembers = s.seen.APIServer.Members, s.seen.APIServer.PendingMembers
	}
	if found.LoadBalancer == nil {
		found.SubnetIDs = s.topology.subnetsBeside(found.FixedIP)
	}
	s.seen.APIServer = found
	return reconcile.Done()
}
