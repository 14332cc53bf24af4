package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

const balancerField = "apiServer.managedLoadBalancer"

func (e *endpoint) reconcileBalancer(ctx context.Context, s *scope) reconcile.Outcome {
	var plan openstack.LoadBalancerPlan
	resolve := func() (outcome reconcile.Outcome) {
		plan, outcome = e.planBalancer(ctx, s)
		return outcome
	}
	balancer, outcome := resource[openstack.LoadBalancer]{
		role: balancerRole, in: openstack.LoadBalancers, field: balancerField, prepare: resolve,
		address: func(made openstack.LoadBalancer) string {
			return cmp.Or(made.Address, s.record.entry(balancerRole).Address)
		},
		create: func(label openstack.OwnerDescription) (openstack.LoadBalancer, error) {
			return s.session.CreateLoadBalancer(ctx, plan, label)
		},
	}.obtain(ctx, s)
	switch {
	case !outcome.IsDone():
		return outcome
	case s.isInUse() || balancer.IsBusy():
	case balancer.HasFailed():
		// Nothing relies on it yet, and Octavia would never try again.
		if outcome := failed(balancerField, openstack.LoadBalancers.Delete(ctx, s.session, balancer.ID)); !outcome.IsDone() {
			return outcome
		}
		outcome = reconcile.Blocked(v1alpha1.ReasonLoadBalancerError,
			"%s: Octavia could not make load balancer %s; another is tried after a backoff", balancerField, balancer.ID)
		if on := s.topology.network; !balancer.IsOVN() && balancer.NetworkID == on.ID && on.LacksPortSecurity() {
			return outcome.Explained("; an amphora's security group needs port security, which the network has off")
		}
		return outcome
	default:
		if outcome := resolve(); !outcome.IsDone() {
			return outcome
		} else if !plan.Fits(balancer) {
			return s.needsRecreate("%s: load balancer %s was made with other settings", balancerField, balancer.ID)
		}
	}
	e.balancer, e.portID, e.status.FixedIP = balancer, balancer.PortID, balancer.Address
	e.status.LoadBalancer = &v1alpha1.OpenStackResource{ID: balancer.ID, Name: balancer.Name}
	return assess(balancer)
}

// assess is done if a load balancer takes changes.
func assess(balancer openstack.LoadBalancer) reconcile.Outcome {
	switch {
	case balancer.IsBusy():
		return reconcile.Waiting(v1alpha1.ReasonLoadBalancerPending, "load balancer %s is %s", balancer.ID, balancer.State)
	case balancer.HasFailed() && balancer.IsOVN():
		return reconcile.Blocked(v1alpha1.ReasonLoadBalancerError,
			"load balancer %s is in ERROR: delete it, and it is made again with its address", balancer.ID)
	case balancer.HasFailed():
		return reconcile.Blocked(v1alpha1.ReasonLoadBalancerError,
			"load balancer %s is in ERROR: have an admin fail it over, or delete it, and it is made again with its address", balancer.ID)
	}
	return reconcile.Done()
}

func (e *endpoint) planBalancer(ctx context.Context, s *scope) (plan openstack.LoadBalancerPlan, _ reconcile.Outcome) {
	spec := e.spec.ManagedLoadBalancer
	plan = openstack.LoadBalancerPlan{
		Name: s.name("api"), Provider: spec.Provider, Zone: spec.AvailabilityZone, Address: e.fixedAddress(s, balancerRole), Tags: s.tags(),
	}
	var network openstack.Resource
	var err error
	if spec.Flavor != "" {
		plan.FlavorID, err = s.session.LoadBalancerFlavorID(ctx, spec.Flavor)
		if err != nil {
			return plan, failed(balancerField+".flavor", err)
		}
	}
	if spec.Network != nil {
		network, err = s.session.Network(ctx, *spec.Network)
		if err != nil {
			return plan, failed(balancerField+".network", err)
		}
	}
	for i, param := range spec.Subnets {
		found, err := s.session.SubnetOn(ctx, param, &network)
		if err != nil {
			return plan, failed(fmt.Sprintf("%s.subnets[%d]", balancerField, i), err)
		}
		plan.SubnetIDs = append(plan.SubnetIDs, found.ID)
	}
	plan.NetworkID = network.ID
	if network.ID != "" {
		return plan, reconcile.Done()
	}
	on := s.topology.subnetOf(plan.Address)
	switch {
	case plan.Address != "" && on.id == "":
		return plan, reconcile.Blocked(v1alpha1.ReasonInvalidSpec,
			"apiServer.fixedIP: %s is in none of the cluster's subnets", plan.Address)
	case len(s.topology.subnets) == 0:
		return plan, reconcile.Blocked(v1alpha1.ReasonReferenceNotFound,
			"openStack.network: network %s has no subnet", s.seen.OpenStack.Network.ID)
	}
	plan.SubnetIDs = []string{cmp.Or(on.id, s.topology.subnets[0].id)}
	return plan, reconcile.Done()
}

// reconcileListeners makes one change a run, because each makes the load balancer busy.
func (e *endpoint) reconcileListeners(ctx context.Context, s *scope) reconcile.Outcome {
	spec := e.spec.ManagedLoadBalancer
	wanted := openstack.Listening{
		Ports: []int32{s.port()}, Tags: s.tags(), Owner: s.record.Mark, AllowedCIDRs: e.balancer.OfItsVersions(s.allowedCIDRs()),
		Monitor: ptr.Deref(spec.Monitor, v1alpha1.LoadBalancerMonitor{}), KeepAddresses: s.lacksAllowedAddresses(),
		Disconnected:  s.disconnected && s.hasMachinesThatRan(),
		BeforeRemoval: func(listenerID string) error { return s.checkHealthReports(e.balancer, listenerID) },
	}
	if len(spec.AllowedCIDRs) > 0 && len(wanted.AllowedCIDRs) == 0 {
		// No list at all would let everybody in.
		return reconcile.Blocked(v1alpha1.ReasonInvalidSpec,
			"%s.allowedCIDRs: none is of the IP version of %s", balancerField, e.balancer.Address)
	}
	for _, port := range spec.AdditionalPorts {
		if port != s.port() {
			wanted.Ports = append(wanted.Ports, port)
		}
	}
	change, err := s.session.NextListeningChange(ctx, e.balancer, wanted)
	if change == nil {
		return failed(balancerField, err)
	}
	s.members = periodicTask{}
	return s.change(ctx, &s.endpoint, e.balancer, change)
}

// change sends a request to Octavia, and has the task look again soon.
func (s *scope) change(ctx context.Context, c *periodicTask, balancer openstack.LoadBalancer, change openstack.Change) reconcile.Outcome {
	err := change(ctx)
	switch {
	case err == nil:
		c.poll.Reset()
	case openstack.RefusesAllowedCIDRs(err):
		return reconcile.Blocked(v1alpha1.ReasonInvalidSpec,
			"%s.allowedCIDRs: the provider %s cannot restrict clients, so a port that is open admits everyone, and no other is opened: "+
				"remove the field (%v)",
			balancerField, balancer.Provider, err)
	case !openstack.IsImmutable(err) && !errors.Is(err, errHealthReportDue):
		return failed(balancerField, err)
	}
	return reconcile.Waiting(v1alpha1.ReasonLoadBalancerPending, "load balancer %s is PENDING_UPDATE", balancer.ID)
}

// allowedCIDRs adds to those of the spec the addresses that the cluster itself comes from. With none, all may come.
func (s *scope) allowedCIDRs() (cidrs []string) {
	spec := s.cluster.Spec.APIServer.ManagedLoadBalancer
	if !spec.IsEnabled() || len(spec.AllowedCIDRs) == 0 {
		return nil
	}
	all := slices.Clone(spec.AllowedCIDRs)
	for _, each := range s.topology.subnets {
		all = append(all, each.prefix.String())
	}
	if router := s.seen.OpenStack.Router; router != nil {
		all = append(all, router.ExternalIPs...)
	}
	if bastion := s.seen.Bastion; bastion != nil && bastion.FloatingIP != "" {
		all = append(all, bastion.FloatingIP)
	}
	for _, each := range s.machines {
		all = append(all, each.floatingIPs...)
	}
	for _, text := range all {
		cidrs = append(cidrs, openstack.Prefix(text).String())
	}
	return slices.Compact(slices.Sorted(slices.Values(cidrs)))
}

// lacksAllowedAddresses reports whether a machine has lost its status, as in a move. Its floating IP must stay allowed meanwhile.
func (s *scope) lacksAllowedAddresses() bool {
	return len(s.allowedCIDRs()) > 0 &&
		slices.ContainsFunc(s.machines, func(m machine) bool { return m.instanceID() != "" && len(m.addresses) == 0 })
}
