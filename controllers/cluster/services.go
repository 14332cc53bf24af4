package cluster

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/cloudprovider"
	"github.com/ironstack/ironstack/pkg/node"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

const (
	servicesField = "openStack.serviceLoadBalancers"
	// noneKept records a listing in which no Service asked for its address.
	noneKept = "none"
	// serviceListing is the call to the workload cluster.
	serviceListing reconcile.Concern = "services"
)

// servicesState is what this process remembers while it deletes the load balancers of a cluster's Services.
type servicesState struct {
	// warned says that a failed listing has had its event.
	warned  bool
	cleanup periodicTask
}

// noteKeptFloatingIPs records which addresses the Services name or ask to keep. It does so when the Cluster's deletion has begun:
// an earlier listing could be out of date, and when the load balancers are deleted there is no API server left to ask.
func (r *reconciler) noteKeptFloatingIPs(ctx context.Context, s *scope) reconcile.Outcome {
	owner, err := r.ClusterOf(ctx, s.cluster)
	switch {
	case err != nil:
		return reconcile.Failedf("reading the Cluster: %w", err)
	case owner == nil:
		return reconcile.Done()
	case owner.DeletionTimestamp.IsZero():
		// It may have come along in a copy of a cluster that was being deleted.
		return s.saveKept(ctx, "")
	case !s.cluster.Spec.DeletesServiceLoadBalancers() ||
		s.cluster.Annotations[v1alpha1.KeptFloatingIPsAnnotation] != "" || len(s.machines) == 0:
		return reconcile.Done()
	}
	gate := s.Gate(serviceListing)
	if outcome, closed := gate.Wait(); closed {
		return outcome
	}
	kept, err := r.listKept(ctx, client.ObjectKeyFromObject(owner))
	if err == nil {
		return s.saveKept(ctx, cmp.Or(strings.Join(kept, ","), noneKept))
	}
	if !s.services.warned {
		s.services.warned = true
		s.Warningf("ServicesUnknown", "Could not read which floating IPs the workload cluster's Services keep: %v", err)
	}
	return gate.BackOff(reconcile.Done(), reconcile.Backoff{Initial: time.Second, Max: 10 * time.Second})
}

func (r *reconciler) listKept(ctx context.Context, owner client.ObjectKey) (kept []string, _ error) {
	workload, err := node.OpenSecret(ctx, r.APIReader, client.ObjectKey{Namespace: owner.Namespace, Name: owner.Name + "-kubeconfig"})
	if err != nil {
		return nil, err
	}
	err = workload.EachService(ctx, func(service *corev1.Service) error {
		// They are saved in an annotation, which has room for few more.
		const mostKept = 10_000
		kept = append(kept, cloudprovider.KeptAddresses(service)...)
		if len(kept) > mostKept {
			return fmt.Errorf("the Services keep more than %d floating IPs, which is the limit", mostKept)
		}
		return nil
	})
	return slices.Compact(slices.Sorted(slices.Values(kept))), err
}

func (s *scope) saveKept(ctx context.Context, kept string) reconcile.Outcome {
	return s.SaveAnnotations(ctx, map[string]string{v1alpha1.KeptFloatingIPsAnnotation: kept})
}

// deleteServiceLoadBalancers waits for the machines, because a cloud provider that still runs would make them again.
func (r *reconciler) deleteServiceLoadBalancers(ctx context.Context, s *scope) reconcile.Outcome {
	// A cluster that never came about has none, and its credentials may never have worked.
	cameAbout := s.record.ProjectID != "" || s.isInUse() || s.cluster.Annotations[v1alpha1.KeptFloatingIPsAnnotation] != ""
	switch {
	case !s.cluster.Spec.DeletesServiceLoadBalancers() || !cameAbout:
		return reconcile.Done()
	case len(s.machines) > 0:
		return reconcile.Waiting(v1alpha1.ReasonDeleting, "waiting for the deletion of the cluster's %d machines", len(s.machines))
	}
	c := &serviceCleanup{reconciler: r, names: []cloudprovider.ClusterName{s.providerClusterName()}}
	// The bastion goes first, or it would pass for another cluster's instance.
	b := &bastion{reconciler: r}
	return reconcile.Steps(ctx, s, b.read(r.APIReader), b.deleteServer, r.connect, func(ctx context.Context, s *scope) reconcile.Outcome {
		inputs := fmt.Sprint(s.cluster.Generation, s.cluster.Annotations[v1alpha1.KeptFloatingIPsAnnotation])
		outcome := s.run(ctx, &s.services.cleanup, inputs, c.findSubnets, c.admitGivenName, c.deleteBalancers, c.deleteGroups)
		if len(c.left) > 0 {
			// Kubernetes would merge several events of one reason, and keep the text of only one.
			s.Warningf("ServiceResourcesLeft", "Left in the project: %s", strings.Join(c.left, "; "))
		}
		return outcome
	})
}

// serviceCleanup is one try at deleting what a cloud provider has made for a cluster's Services.
type serviceCleanup struct {
	*reconciler
	// names are those that the cluster's cloud provider may have had.
	names     []cloudprovider.ClusterName
	networkID string
	subnetIDs []string
	// left describes what stays, and has had no event yet.
	left []string
}

func (c *serviceCleanup) leave(s *scope, format string, args ...any) {
	if what := fmt.Sprintf(format, args...); !s.reported[what] {
		s.reported[what], c.left = true, append(c.left, what)
	}
}

// findSubnets finds managed subnets by their marks. Without a status, the user's are resolved again.
func (c *serviceCleanup) findSubnets(ctx context.Context, s *scope) reconcile.Outcome {
	spec := s.cluster.Spec.OpenStack
	for _, each := range spec.ManagedSubnets {
		held, err := look(ctx, s, subnetRole(each), openstack.Subnets)
		if err != nil {
			return failed(servicesField, err)
		} else if held.own != nil {
			c.networkID, c.subnetIDs = held.own.NetworkID, append(c.subnetIDs, held.own.ID)
		}
	}
	if len(spec.ManagedSubnets) > 0 {
		return reconcile.Done()
	}
	known := s.seen.OpenStack
	if known == nil {
		v := &survey{}
		if outcome := v.resolve(ctx, s, spec); outcome.Reason() == v1alpha1.ReasonReferenceNotFound {
			return reconcile.Done()
		} else if !outcome.IsDone() {
			return outcome
		}
		known = &v.status
	}
	c.networkID = known.Network.ID
	for _, each := range known.Subnets {
		c.subnetIDs = append(c.subnetIDs, each.ID)
	}
	return reconcile.Done()
}

// admitGivenName trusts a name that other clusters may have too, where none of them has an instance on the cluster's own network.
func (c *serviceCleanup) admitGivenName(ctx context.Context, s *scope) reconcile.Outcome {
	spec := s.cluster.Spec.OpenStack
	if spec.ServiceLoadBalancers.ClusterName == "" || c.networkID == "" {
		return reconcile.Done()
	}
	if outcome := c.connector.MayAdopt(ctx, spec.IdentityRef); !outcome.IsDone() {
		return outcome.Explained(", which " + servicesField + ".clusterName needs")
	}
	ports, err := s.session.PortsOn(ctx, c.networkID)
	if err != nil {
		return failed(servicesField, err)
	}
	if at := slices.IndexFunc(ports, openstack.Port.OnInstance); at >= 0 {
		return reconcile.Blocked(v1alpha1.ReasonInUse,
			"%s.clusterName: instance %s is still on network %s, so its load balancers may be another cluster's",
			servicesField, ports[at].DeviceID, c.networkID)
	}
	c.names = append(c.names, cloudprovider.ClusterName(spec.ServiceLoadBalancers.ClusterName))
	return reconcile.Done()
}

func (c *serviceCleanup) isOnOwnSubnet(balancer openstack.LoadBalancer) bool {
	return balancer.NetworkID == c.networkID && (len(c.subnetIDs) == 0 || slices.Contains(c.subnetIDs, balancer.SubnetID))
}

func (c *serviceCleanup) deleteBalancers(ctx context.Context, s *scope) reconcile.Outcome {
	balancers, err := openstack.LoadBalancers.InProject(ctx, s.session)
	switch kind := transport.KindOf(err); {
	case err == nil, kind == transport.NoService:
	case kind == transport.Refused:
		c.leave(s, "any load balancers of Services (%v)", err)
	default:
		return failed(servicesField, err)
	}
	var outcome reconcile.Outcome
	for _, each := range balancers {
		switch at := slices.IndexFunc(c.names, func(name cloudprovider.ClusterName) bool { return name.Made(each) }); {
		case at < 0:
		case !c.isOnOwnSubnet(each):
			if c.names[at] == s.providerClusterName() {
				c.leave(s, "load balancer %s, which is not on the cluster's subnets", each.ID)
			}
		case c.names[at].Shares(each):
			c.leave(s, "load balancer %s, which also serves another cluster", each.ID)
		default:
			outcome = outcome.Then(c.deleteBalancer(ctx, s, each))
		}
	}
	return outcome
}

// deleteBalancer releases the floating IPs first, because only their port ties them to a load balancer.
func (c *serviceCleanup) deleteBalancer(ctx context.Context, s *scope, balancer openstack.LoadBalancer) reconcile.Outcome {
	if outcome := s.awaitLastHealthReports(balancer); !outcome.IsDone() {
		return outcome
	}
	if !balancer.IsBusy() && balancer.PortID != "" {
		attached, err := s.session.FloatingIPsOn(ctx, balancer.PortID)
		if err != nil {
			return failed(servicesField, err)
		}
		for _, each := range attached {
			if outcome := c.releaseFloatingIP(ctx, s, each); !outcome.IsDone() {
				return outcome
			}
		}
	}
	return discard(ctx, s, openstack.LoadBalancers, balancer)
}

// releaseFloatingIP keeps an address in doubt, because one that is released cannot be had back.
func (c *serviceCleanup) releaseFloatingIP(ctx context.Context, s *scope, floating openstack.FloatingIP) reconcile.Outcome {
	kept := s.cluster.Annotations[v1alpha1.KeptFloatingIPsAnnotation]
	switch {
	case !slices.ContainsFunc(c.names, func(name cloudprovider.ClusterName) bool { return name.Allocated(floating) }):
	case slices.Contains(strings.Split(kept, ","), floating.Address):
	case kept == "":
		c.leave(s, "floating IP %s, whose Service could not be read", floating.Address)
	default:
		return discard(ctx, s, openstack.FloatingIPs, floating)
	}
	return reconcile.Done()
}

// deleteGroups goes by the unique name alone, since a security group is on no subnet. Neutron refuses one that a port still has.
func (c *serviceCleanup) deleteGroups(ctx context.Context, s *scope) reconcile.Outcome {
	groups, err := openstack.SecurityGroups.InProject(ctx, s.session)
	if err != nil {
		return failed(servicesField, err)
	}
	for _, each := range groups {
		if !s.providerClusterName().MadeGroup(each) {
			continue
		}
		switch err := openstack.SecurityGroups.Delete(ctx, s.session, each.ID); {
		case err == nil:
			s.Eventf("Deleted", "Deleted security group %s", each.ID)
		case transport.KindOf(err) == transport.Conflict:
			c.leave(s, "security group %s, which is still in use", each.ID)
		default:
			return failed(servicesField, err)
		}
	}
	return reconcile.Done()
}
