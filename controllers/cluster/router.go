package cluster

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// reconcileRouter makes or finds the router, and attaches the managed subnets to it.
func (v *survey) reconcileRouter(ctx context.Context, s *scope) reconcile.Outcome {
	spec := s.cluster.Spec.OpenStack
	managed, field, get := len(spec.ManagedSubnets) > 0, "openStack.router", v.findRouter
	switch {
	case spec.Router != nil:
	case managed && hasExternalNetwork(spec):
		field, get = "openStack.managedRouter", v.makeRouter
	case wantsFloatingIP(&s.cluster.Spec) &&
		len(ptr.Deref(s.cluster.Spec.APIServer.ManagedLoadBalancer, v1alpha1.ManagedLoadBalancer{}).AllowedCIDRs) > 0:
		// The nodes come to the floating IP from their router's address.
		field, get = "openStack.network", v.discoverRouter
	default:
		return reconcile.Done()
	}
	router, outcome := get(ctx, s, field)
	if !outcome.IsDone() || router.ID == "" {
		return outcome
	}
	v.gatewayNetworkID = router.Gateway.NetworkID
	v.status.Router = &v1alpha1.OpenStackRouter{OpenStackResource: v1alpha1.OpenStackResource{ID: router.ID, Name: router.Name}}
	for _, each := range router.Gateway.Addresses {
		v.status.Router.ExternalIPs = append(v.status.Router.ExternalIPs, each.Address)
	}
	if !managed {
		return reconcile.Done()
	}
	ports, err := s.session.PortsOf(ctx, router.ID)
	for _, each := range v.status.Subnets {
		if err == nil && !slices.ContainsFunc(ports, func(port openstack.Port) bool {
			return port.IsRouterInterface() && port.AddressIn(each.ID) != ""
		}) {
			err = s.session.AttachSubnet(ctx, router.ID, each.ID)
		}
	}
	return failed(field, err)
}

// discoverRouter returns the router that leads out of the network, if the project can read it.
func (v *survey) discoverRouter(ctx context.Context, s *scope, field string) (none openstack.Router, _ reconcile.Outcome) {
	ports, err := s.session.PortsOn(ctx, v.status.Network.ID)
	for _, port := range slices.DeleteFunc(ports, func(port openstack.Port) bool { return !port.IsRouterInterface() }) {
		switch router, err := openstack.Routers.Get(ctx, s.session, port.DeviceID); {
		case router.Gateway.NetworkID != "":
			return router, reconcile.Done()
		case err != nil && transport.KindOf(err) != transport.NotFound:
			return none, failed(field, err)
		}
	}
	return none, failed(field, err)
}

// findRouter records the user's router before anything is attached to it, so that a deletion need not resolve it.
func (v *survey) findRouter(ctx context.Context, s *scope, field string) (openstack.Router, reconcile.Outcome) {
	spec, entry := s.cluster.Spec.OpenStack, s.record.entry(givenRouterRole)
	id := ptr.Deref(v.known.Router, v1alpha1.OpenStackRouter{}).ID
	if s.isInUse() {
		id = cmp.Or(entry.ID, id)
	}
	var router openstack.Router
	var err error
	if id != "" {
		router, err = openstack.Routers.Get(ctx, s.session, id)
	}
	if id == "" || transport.KindOf(err) == transport.NotFound {
		id, err = s.session.RouterID(ctx, *spec.Router)
		if err == nil {
			router, err = openstack.Routers.Get(ctx, s.session, id)
		}
	}
	switch {
	case err != nil || len(spec.ManagedSubnets) == 0:
		return router, failed(field, err)
	case spec.IdentityRef.Type == v1alpha1.IdentityCluster && cmp.Or(router.Mark().Owner, s.record.Mark) != s.record.Mark:
		return router, reconcile.Blocked(v1alpha1.ReasonAdoptionRefused,
			"%s: router %s is another cluster's, and under a shared identity that may be another tenant's", field, router.ID)
	case entry.ID != "" && entry.ID != router.ID && !s.isInUse():
		return router, s.needsRecreate("%s: the subnets are attached to router %s", field, entry.ID)
	}
	entry.ID = router.ID
	return router, s.setEntry(ctx, entry)
}

func (v *survey) makeRouter(ctx context.Context, s *scope, field string) (openstack.Router, reconcile.Outcome) {
	var gateway openstack.Gateway
	router, outcome := resource[openstack.Router]{role: routerRole, in: openstack.Routers, field: field,
		prepare: func() (outcome reconcile.Outcome) {
			gateway, outcome = v.wantedGateway(ctx, s, "")
			return outcome
		},
		create: func(label openstack.OwnerDescription) (openstack.Router, error) {
			return s.session.CreateRouter(ctx, s.name(""), gateway, label)
		}}.obtain(ctx, s)
	if !outcome.IsDone() {
		return router, outcome
	}
	if has := router.Gateway.NetworkID; s.isInUse() && has != "" && has != cmp.Or(idOf(v.status.ExternalNetwork), has) {
		return router, reconcile.Blocked(v1alpha1.ReasonInvalidSpec,
			"openStack.externalNetwork: must be %s, where the cluster's router leads", has)
	}
	gateway, outcome = v.wantedGateway(ctx, s, router.Gateway.NetworkID)
	if outcome.IsDone() {
		adjusted, err := s.session.AdjustRouter(ctx, router, gateway)
		outcome = failed(field, err)
		if err == nil {
			router = adjusted
		}
	}
	s.tolerate(outcome)
	return router, reconcile.Done()
}

func (v *survey) wantedGateway(ctx context.Context, s *scope, present string) (gateway openstack.Gateway, outcome reconcile.Outcome) {
	gateway.NetworkID, outcome = externalNetworkID(ctx, s, &v.status, present)
	if !outcome.IsDone() {
		return gateway, outcome
	}
	for i, each := range ptr.Deref(s.cluster.Spec.OpenStack.ManagedRouter, v1alpha1.ManagedRouter{}).ExternalIPs {
		// A tenant often cannot read the subnets of an external network.
		id := string(each.Subnet.ID)
		if id == "" {
			found, err := s.session.SubnetOn(ctx, each.Subnet, &openstack.Resource{ID: gateway.NetworkID})
			id = found.ID
			if err != nil {
				return gateway, failed(fmt.Sprintf("openStack.managedRouter.externalIPs[%d].subnet", i), err)
			}
		}
		gateway.Addresses = append(gateway.Addresses, openstack.PortAddress{SubnetID: id, Address: string(each.FixedIP)})
	}
	return gateway, reconcile.Done()
}

// externalNetworkID returns the network that the spec names, or else the one that the router leads to, or else the only one.
func externalNetworkID(
	ctx context.Context, s *scope, status *v1alpha1.OpenStackClusterStatus, ofRouter string,
) (string, reconcile.Outcome) {
	if id := cmp.Or(ptr.Deref(status.ExternalNetwork, v1alpha1.OpenStackResource{}).ID, ofRouter); id != "" {
		return id, reconcile.Done()
	}
	found, err := s.session.ExternalNetwork(ctx)
	return found.ID, failed("openStack.externalNetwork is not set, and must be unless the cloud has exactly one", err)
}
