package openstack

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/gophercloud/gophercloud/v2"
	"k8s.io/utils/ptr"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// Checkup asks a cloud whether specs can work. It logs in and reads, and has no poller.
type Checkup struct {
	session *Session
}

// Finding is the answer to one question of a Checkup.
type Finding struct {
	// Subject is a service, or the path of a field.
	Subject string
	// Err is nil if all is well.
	Err error
	// NeededFor is set for a service that not every spec needs.
	NeededFor string
}

// NewCheckup makes no call.
func NewCheckup(c Credentials) *Checkup { return &Checkup{newSession(c, &commons{})} }

// Close drops the idle connections.
func (c *Checkup) Close() { c.session.transport.CloseIdleConnections() }

// Login returns where the credentials lead.
func (c *Checkup) Login(ctx context.Context) (Place, error) {
	current, err := c.session.keystone.token(ctx)
	if err != nil {
		return Place{}, err
	}
	return c.session.locate(current)
}

// get tells a 404 by its status alone, which Glance gives as plain text.
func (c *Checkup) get(ctx context.Context, which service, path, missing string) error {
	return c.session.call(ctx, which, "reading "+strings.Split(path, "?")[0], func(client *gophercloud.ServiceClient) error {
		_, err := client.Get(ctx, client.ServiceURL(path), &struct{}{}, nil) //nolint:bodyclose // gophercloud closes it.
		if missing != "" && gophercloud.ResponseCodeIs(err, http.StatusNotFound) {
			return &Error{Kind: NotFound, Message: missing}
		}
		return err
	})
}

// probe sends a request with the microversion that Ironstack speaks, which an older service refuses.
func (c *Checkup) probe(ctx context.Context, which service) error {
	path := map[service]string{compute: "flavors", network: "networks", image: "images", blockStorage: "volumes", loadBalancer: "lbaas/loadbalancers"}[which]
	_, err := cached(c.session, "probe "+path, lookupLifetime, func() (struct{}, error) { return struct{}{}, c.get(ctx, which, path+"?limit=1", "") })
	return err
}

// Services tries each service that servers and clusters use.
func (c *Checkup) Services(ctx context.Context) (found []Finding) {
	for _, which := range []service{compute, network, image, blockStorage, loadBalancer} {
		found = append(found, Finding{
			Subject: strings.TrimSpace(services[which].name + " " + services[which].microversion), Err: c.probe(ctx, which),
			NeededFor: map[service]string{blockStorage: "volumes", loadBalancer: "managedLoadBalancer"}[which],
		})
	}
	return found
}

type findings []Finding

func (f *findings) add(err error, format string, args ...any) {
	*f = append(*f, Finding{Subject: fmt.Sprintf(format, args...), Err: err})
}

func errorOf[T any](_ T, err error) error { return err }

// Instance looks up all that an instance refers to. Unlike a Plan it goes on after a failure.
func (c *Checkup) Instance(ctx context.Context, spec v1alpha1.OpenStackInstanceSpec) []Finding {
	var f findings
	s := c.session
	f.add(errorOf(s.flavor(ctx, spec)), "flavor")
	if id := spec.Image.ID; id != "" {
		f.add(c.get(ctx, image, "images/"+string(id), fmt.Sprintf("no image has id %q", id)), "image")
	} else {
		f.add(errorOf(s.imageID(ctx, *spec.Image)), "image")
	}
	if name := spec.SSHKeyName; name != "" {
		f.add(c.get(ctx, compute, "os-keypairs/"+url.PathEscape(name), fmt.Sprintf("the user has no key pair %q", name)), "sshKeyName")
	}
	if spec.AvailabilityZone != "" {
		f.add(c.zone(ctx, spec.AvailabilityZone), "availabilityZone")
	}
	if spec.ServerGroup != nil && spec.ServerGroup.Filter == nil {
		f.add(c.get(ctx, compute, "os-server-groups/"+string(spec.ServerGroup.ID), fmt.Sprintf("no server group has id %q", spec.ServerGroup.ID)), "serverGroup")
	} else if spec.ServerGroup != nil {
		f.add(errorOf(s.serverGroupID(ctx, *spec.ServerGroup)), "serverGroup")
	}
	for at := range spec.SecurityGroups {
		f.add(errorOf(s.securityGroupIDs(ctx, spec.SecurityGroups[at:at+1])), "securityGroups[%d]", at)
	}
	for at, port := range spec.Ports {
		f.add(s.resolvePort(ctx, &PortPlan{spec: port}, nil), "ports[%d]", at)
	}
	if root := spec.RootVolume; root != nil {
		f.add(c.volumeType(ctx, root.Type), "rootVolume")
	}
	for at, disk := range spec.AdditionalBlockDevices {
		if disk.Storage.Type == v1alpha1.BlockDeviceVolume {
			f.add(c.volumeType(ctx, ptr.Deref(disk.Storage.Volume, v1alpha1.VolumeOptions{}).Type), "additionalBlockDevices[%d]", at)
		}
	}
	return f
}

func (c *Checkup) zone(ctx context.Context, wanted string) error {
	// An admin may add a host after a colon.
	wanted, _, _ = strings.Cut(wanted, ":")
	zones, err := c.session.AvailabilityZones(ctx)
	if err == nil && wanted != "" && !slices.Contains(zones, wanted) {
		return &Error{Kind: NotFound, Message: fmt.Sprintf("Nova has no working zone %q; it has %s", wanted, listOf(zones))}
	}
	return err
}

func (c *Checkup) volumeType(ctx context.Context, wanted string) error {
	if wanted == "" {
		return c.probe(ctx, blockStorage)
	}
	var names []string
	types, err := list[named](ctx, c.session, listing{service: blockStorage, path: "types", key: "volume_types", query: url.Values{"is_public": {"None"}}})
	for _, each := range types {
		if names = append(names, each.Name); each.Name == wanted || each.ID == wanted {
			return nil
		}
	}
	if err == nil {
		err = &Error{Kind: NotFound, Message: fmt.Sprintf("Cinder has no volume type %q; it has %s", wanted, listOf(names))}
	}
	return err
}

// Adoption checks that an instance exists, in the project of the credentials.
func (c *Checkup) Adoption(ctx context.Context, id v1alpha1.UUID) error {
	instance, err := c.session.fetchInstance(ctx, string(id))
	if err == nil && (instance.Gone() || instance.ProjectID != c.session.Place().ProjectID) {
		return &Error{Kind: NotFound, Message: fmt.Sprintf("the project has no instance %s", id)}
	}
	return err
}

// Cluster looks up all that a cluster with openStack refers to, but for its bastion's instance.
func (c *Checkup) Cluster(ctx context.Context, spec v1alpha1.IronstackClusterSpec) []Finding {
	var f findings
	s, cloud, server := c.session, spec.OpenStack, ptr.Deref(spec.APIServer, v1alpha1.APIServerSpec{})
	c.place(ctx, &f, "openStack", cloud.Network, cloud.Subnets)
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
		f.add(c.probe(ctx, loadBalancer), "apiServer.managedLoadBalancer")
		c.place(ctx, &f, "apiServer.managedLoadBalancer", balancer.Network, balancer.Subnets)
		if balancer.Flavor != "" {
			f.add(errorOf(s.LoadBalancerFlavorID(ctx, balancer.Flavor)), "apiServer.managedLoadBalancer.flavor")
		}
	}
	return f
}

func (c *Checkup) place(ctx context.Context, f *findings, field string, network *v1alpha1.NetworkParam, subnets []v1alpha1.SubnetParam) {
	var on Resource
	if network != nil {
		var err error
		on, err = c.session.Network(ctx, *network)
		f.add(err, "%s.network", field)
	}
	for at, subnet := range subnets {
		f.add(errorOf(c.session.SubnetOn(ctx, subnet, &on)), "%s.subnets[%d]", field, at)
	}
}

// ExternalNetwork checks the given network, or else that there is only one.
func (c *Checkup) ExternalNetwork(ctx context.Context, param *v1alpha1.NetworkParam) error {
	if param == nil {
		return errorOf(c.session.ExternalNetwork(ctx))
	}
	found, err := c.session.Network(ctx, *param)
	if err == nil && !found.External {
		return &Error{Kind: NotFound, Message: fmt.Sprintf("the network %q is not external", found.Name)}
	}
	return err
}

// FloatingIP checks that the project has an address.
func (c *Checkup) FloatingIP(ctx context.Context, address v1alpha1.IPv4Address) error {
	found, err := c.session.FindFloatingIPs(ctx, string(address))
	if err == nil && len(found) == 0 {
		return &Error{Kind: NotFound, Message: fmt.Sprintf("the project has no floating IP %s", address)}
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
