package project

import (
	"fmt"

	"github.com/gophercloud/gophercloud/v2/openstack/loadbalancer/v2/loadbalancers"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/extensions/layer3/floatingips"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/extensions/security/groups"
)

// Service is one in the namespace default of a workload cluster. What is made for it has the names and descriptions
// that cloud-provider-openstack 1.34 gives, where Cluster is its --cluster-name.
type Service struct {
	Cluster, Name string
}

// Tag is the name of the Service's own load balancer, and its tag on any that it uses.
func (s Service) Tag() string { return fmt.Sprintf("kube_service_%s_default_%s", s.Cluster, s.Name) }

// AddBalancer makes a load balancer with no listener.
func (p *Project) AddBalancer(name, subnetID string, tags ...string) loadbalancers.LoadBalancer {
	return *must(loadbalancers.Create(p.ctx(), p.Member.LoadBalancer,
		loadbalancers.CreateOpts{Name: name, VipSubnetID: subnetID, Tags: tags}).Extract())(p)
}

// AddServiceFloatingIP allocates a floating IP for a Service, on a port, and returns its address.
func (p *Project) AddServiceFloatingIP(s Service, portID string) string {
	return must(floatingips.Create(p.ctx(), p.Member.Network, floatingips.CreateOpts{
		FloatingNetworkID: p.PublicNetworkID(), PortID: portID,
		Description: fmt.Sprintf("Floating IP for Kubernetes external service default/%s from cluster %s", s.Name, s.Cluster),
	}).Extract())(p).FloatingIP
}

// AddServiceSecurityGroup makes the group that opens a Service's node ports, and returns its name.
func (p *Project) AddServiceSecurityGroup(s Service, uid string) string {
	return must(groups.Create(p.ctx(), p.Member.Network, groups.CreateOpts{
		Name:        fmt.Sprintf("lb-sg-%s-default-%s", uid, s.Name),
		Description: fmt.Sprintf("Security Group for default/%s Service LoadBalancer in cluster %s", s.Name, s.Cluster),
	}).Extract())(p).Name
}
