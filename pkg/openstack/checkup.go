package openstack

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/gophercloud/gophercloud/v2"
	"k8s.io/utils/ptr"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/budget"
	"github.com/ironstack/ironstack/pkg/openstack/config"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
)

// Checkup asks a cloud whether specs can work. It changes nothing, and has no poller.
type Checkup struct {
	session *Session
}

// Finding is the answer to one question of a Checkup.
type Finding struct {
	// Subject is a service, or the path of a field.
	Subject string
	// Err is nil if all is healthy.
	Err error
	// NeededFor is set for a service that not every spec needs.
	NeededFor string
	// IsWarning says that the spec may work in spite of Err.
	IsWarning bool
	// Advice says what to do, where the kind of Err does not.
	Advice string
}

// NewCheckup makes no call.
func NewCheckup(c config.Credentials) *Checkup {
	return &Checkup{newSession(c, newCloudLimits(), budget.ForAdmin())}
}

// Close drops the idle connections.
func (c *Checkup) Close() { c.session.client.Close() }

// Login returns where the credentials lead.
func (c *Checkup) Login(ctx context.Context) (ProjectScope, error) {
	return c.session.client.LogIn(ctx)
}

// get tells a 404 by its status alone, which Glance gives as plain text.
func (c *Checkup) get(ctx context.Context, which config.ServiceKind, path, missing string) error {
	return c.session.call(ctx, which, "reading "+strings.Split(path, "?")[0], func(client *gophercloud.ServiceClient) error {
		_, err := client.Get(ctx, client.ServiceURL(path), &struct{}{}, nil) //nolint:bodyclose // gophercloud closes it.
		if missing != "" && gophercloud.ResponseCodeIs(err, http.StatusNotFound) {
			return transport.NotFound.Errorf("%s", missing)
		}
		return err
	})
}

// probe sends a request with the microversion that Ironstack speaks, which an older service refuses.
func (c *Checkup) probe(ctx context.Context, which config.ServiceKind) error {
	path := map[config.ServiceKind]string{
		config.Compute: "flavors", config.Network: "networks", config.Image: "images", config.BlockStorage: "volumes",
		config.LoadBalancer: "lbaas/loadbalancers",
	}[which]
	_, err := cached(c.session, "probe "+path, lookupLifetime, func() (struct{}, error) {
		return struct{}{}, c.get(ctx, which, path+"?limit=1", "")
	})
	return err
}

// Services tries each service that servers and clusters use.
func (c *Checkup) Services(ctx context.Context) (found []Finding) {
	for _, which := range []config.ServiceKind{config.Compute, config.Network, config.Image, config.BlockStorage, config.LoadBalancer} {
		found = append(found, Finding{
			Subject: strings.TrimSpace(config.Services[which].Name + " " + config.Services[which].Microversion), Err: c.probe(ctx, which),
			NeededFor: map[config.ServiceKind]string{config.BlockStorage: "volumes", config.LoadBalancer: "managedLoadBalancer"}[which],
		})
	}
	return found
}

type findings []Finding

func (f *findings) add(err error, format string, args ...any) {
	*f = append(*f, Finding{Subject: fmt.Sprintf(format, args...), Err: err})
}

func (f *findings) warn(subject string, err error, advice string) {
	*f = append(*f, Finding{Subject: subject, Err: err, IsWarning: true, Advice: advice})
}

// addRefusal is add with advice for an error of the kind Refused.
func (f *findings) addRefusal(subject string, err error, advice string) {
	if transport.KindOf(err) != transport.Refused {
		advice = ""
	}
	*f = append(*f, Finding{Subject: subject, Err: err, Advice: advice})
}

func errorOf[T any](_ T, err error) error { return err }

// Instance looks up all that an instance refers to. Unlike a Plan it goes on after a failure.
// The failure domains are those that Cluster API may give it. With none, or an empty one, the spec's own zone holds.
func (c *Checkup) Instance(ctx context.Context, spec v1alpha1.OpenStackInstanceSpec, failureDomains ...string) []Finding {
	var f findings
	s := c.session
	c.flavor(ctx, &f, spec)
	if id := spec.Image.ID; id != "" {
		f.add(c.get(ctx, config.Image, "images/"+string(id), fmt.Sprintf("no image has id %q", id)), "image")
	} else {
		f.add(errorOf(s.imageID(ctx, *spec.Image)), "image")
	}
	if name := spec.SSHKeyName; name != "" {
		f.add(c.get(ctx, config.Compute, "os-keypairs/"+url.PathEscape(name),
			fmt.Sprintf("the user has no key pair %q", name)), "sshKeyName")
	}
	zones := c.instanceZones(ctx, &f, spec.AvailabilityZone, failureDomains)
	if spec.ServerGroup != nil && spec.ServerGroup.Filter == nil {
		f.add(c.get(ctx, config.Compute, "os-server-groups/"+string(spec.ServerGroup.ID),
			fmt.Sprintf("no server group has id %q", spec.ServerGroup.ID)), "serverGroup")
	} else if spec.ServerGroup != nil {
		f.add(errorOf(s.serverGroupID(ctx, *spec.ServerGroup)), "serverGroup")
	}
	for at := range spec.SecurityGroups {
		f.add(errorOf(s.securityGroupIDs(ctx, spec.SecurityGroups[at:at+1])), "securityGroups[%d]", at)
	}
	for at, port := range spec.Ports {
		f.add(c.port(ctx, port, spec.SecurityGroups), "ports[%d]", at)
	}
	c.volumes(ctx, &f, spec, zones)
	return f
}

// instanceZones checks and returns the zones that an instance may be in.
func (c *Checkup) instanceZones(ctx context.Context, f *findings, own string, failureDomains []string) (zones []string) {
	if own != "" {
		f.add(c.zone(ctx, own), "availabilityZone")
	}
	if len(failureDomains) == 0 {
		return []string{own}
	}
	for _, domain := range slices.Compact(slices.Sorted(slices.Values(failureDomains))) {
		zones = append(zones, cmp.Or(domain, own))
		if domain != "" {
			f.add(c.zone(ctx, domain), "failure domain %s", domain)
		}
	}
	return zones
}

// ControlPlaneZones returns the failure domains of a cluster's control plane. What keeps it from knowing shows in other findings.
func (c *Checkup) ControlPlaneZones(ctx context.Context, spec *v1alpha1.OpenStackClusterSpec) []string {
	zones, _ := c.session.AvailabilityZones(ctx)
	return slices.DeleteFunc(slices.Clone(zones), func(zone string) bool { return !TakesControlPlane(spec, zone) })
}

func (c *Checkup) zone(ctx context.Context, wanted string) error {
	wanted = zoneName(wanted)
	zones, err := c.session.AvailabilityZones(ctx)
	if err == nil && wanted != "" && !slices.Contains(zones, wanted) {
		return transport.NotFound.Errorf("Nova has no working zone %q; it has %s", wanted, config.JoinNames(zones))
	}
	return err
}

// Adoption checks that an instance exists, in the project of the credentials.
func (c *Checkup) Adoption(ctx context.Context, id v1alpha1.UUID) error {
	instance, err := c.session.fetchInstance(ctx, string(id))
	if err == nil && (instance.Gone() || instance.ProjectID != c.session.ProjectScope().ProjectID) {
		return transport.NotFound.Errorf("the project has no instance %s", id)
	}
	return err
}

// Cluster looks up all that a cluster with openStack refers to, but for its bastion's instance.
func (c *Checkup) Cluster(ctx context.Context, spec v1alpha1.IronstackClusterSpec, podCIDRs []string) []Finding {
	var f findings
	s, cloud, server := c.session, spec.OpenStack, ptr.Deref(spec.APIServer, v1alpha1.APIServerSpec{})
	c.network(ctx, &f, &spec, podCIDRs)
	if cloud.Router != nil {
		f.add(errorOf(s.RouterID(ctx, *cloud.Router)), "openStack.router")
	}
	makesRouter := len(cloud.ManagedSubnets) > 0 && cloud.Router == nil && ptr.Deref(cloud.EnableExternalNetwork, true)
	if cloud.ExternalNetwork != nil || makesRouter {
		f.add(c.ExternalNetwork(ctx, cloud.ExternalNetwork), "openStack.externalNetwork")
	}
	for at, zone := range cloud.ControlPlaneAvailabilityZones {
		f.add(c.zone(ctx, zone), "openStack.controlPlaneAvailabilityZones[%d]", at)
	}
	if cloud.Bastion.IsEnabled() && cloud.Bastion.FloatingIP != "" {
		f.add(c.FloatingIP(ctx, cloud.Bastion.FloatingIP), "openStack.bastion.floatingIP")
	}
	if server.FloatingIP != "" {
		f.add(c.FloatingIP(ctx, server.FloatingIP), "apiServer.floatingIP")
	}
	if balancer := server.ManagedLoadBalancer; balancer.IsEnabled() {
		f.add(c.probe(ctx, config.LoadBalancer), "apiServer.managedLoadBalancer")
		c.networkAndSubnets(ctx, &f, "apiServer.managedLoadBalancer", balancer.Network, balancer.Subnets)
		if balancer.Provider != "" {
			f.add(c.offers(ctx, providerListing, "provider", balancer.Provider), "apiServer.managedLoadBalancer.provider")
		}
		if balancer.Flavor != "" {
			f.add(errorOf(s.LoadBalancerFlavorID(ctx, balancer.Flavor)), "apiServer.managedLoadBalancer.flavor")
		}
	}
	return f
}

// offers checks that a listing has an item with a name or an ID, and otherwise says what it has.
func (c *Checkup) offers(ctx context.Context, what listing, noun, wanted string) error {
	var names []string
	items, err := list[config.Ref](ctx, c.session, what)
	for _, each := range items {
		names = append(names, each.Name)
		if each.Name == wanted || each.ID == wanted {
			return nil
		}
	}
	if err == nil {
		err = transport.NotFound.Errorf("%s has no %s %q; it has %s",
			config.Services[what.service].Name, noun, wanted, config.JoinNames(names))
	}
	return err
}

// ExternalNetwork checks the given network, or else that there is only one.
func (c *Checkup) ExternalNetwork(ctx context.Context, param *v1alpha1.NetworkParam) error {
	if param == nil {
		return errorOf(c.session.ExternalNetwork(ctx))
	}
	found, err := c.session.Network(ctx, *param)
	if err == nil && !found.External {
		return transport.NotFound.Errorf("the network %q is not external", found.Name)
	}
	return err
}

// FloatingIP checks that the project has an address.
func (c *Checkup) FloatingIP(ctx context.Context, address v1alpha1.IPv4Address) error {
	found, err := c.session.FindFloatingIPs(ctx, string(address))
	if err == nil && len(found) == 0 {
		return transport.NotFound.Errorf("the project has no floating IP %s", address)
	}
	return err
}

// ComputeHosts returns the hosts that an InstanceHA would watch. It takes an admin.
func (c *Checkup) ComputeHosts(ctx context.Context) (hosts []string, err error) {
	listed, _, err := (&Admin{c.session}).Services(ctx)
	for _, each := range listed {
		if each.Binary == BinaryCompute {
			hosts = append(hosts, each.Host)
		}
	}
	return hosts, err
}
