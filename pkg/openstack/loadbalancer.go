package openstack

import (
	"context"
	"strings"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/loadbalancer/v2/loadbalancers"
)

// LoadBalancer is what matters of an Octavia load balancer.
type LoadBalancer struct {
	Common
	State     string        `json:"provisioning_status"`
	Address   string        `json:"vip_address"`
	PortID    string        `json:"vip_port_id"`
	SubnetID  string        `json:"vip_subnet_id"`
	NetworkID string        `json:"vip_network_id"`
	More      []PortAddress `json:"additional_vips"`
	Provider  string        `json:"provider"`
	FlavorID  string        `json:"flavor_id"`
	Zone      string        `json:"availability_zone"`
}

// LoadBalancers is the collection of load balancers.
var LoadBalancers = Collection[LoadBalancer]{service: loadBalancer, path: "lbaas/loadbalancers", Noun: "load balancer"}

// stateError is the provisioning status of a load balancer, or a part of one, that Octavia has given up on.
const stateError = "ERROR"

// IsBusy reports whether Octavia is at work on the load balancer, and so refuses any change.
func (l LoadBalancer) IsBusy() bool { return strings.HasPrefix(l.State, "PENDING_") }

// HasFailed reports whether Octavia has given up on the load balancer. It then takes only a deletion, or an admin's failover.
func (l LoadBalancer) HasFailed() bool { return l.State == stateError }

// LoadBalancerPlan is a load balancer to make. What is empty is left to Octavia.
type LoadBalancerPlan struct {
	Name, Provider, FlavorID, Zone string
	NetworkID, Address             string
	// SubnetIDs give it one address each. The first is its main one.
	SubnetIDs, Tags []string
}

// Fits reports whether a load balancer is one that the plan could have made.
func (p LoadBalancerPlan) Fits(has LoadBalancer) bool {
	agree := func(wanted, has string) bool { return wanted == "" || strings.EqualFold(wanted, has) }
	return agree(p.Provider, has.Provider) && agree(p.FlavorID, has.FlavorID) && agree(p.Zone, has.Zone) &&
		agree(p.NetworkID, has.NetworkID) && agree(p.Address, has.Address) && (len(p.SubnetIDs) == 0 || p.SubnetIDs[0] == has.SubnetID)
}

// LoadBalancerFlavorID resolves the name of one of Octavia's flavors.
func (s *Session) LoadBalancerFlavorID(ctx context.Context, name string) (string, error) {
	found, err := s.findOne(ctx, search{noun: "load balancer flavor", name: name, listing: listing{service: loadBalancer, path: "lbaas/flavors", key: "flavors"}})
	return found.ID, err
}

// CreateLoadBalancer sends one create request.
func (s *Session) CreateLoadBalancer(ctx context.Context, plan LoadBalancerPlan, label Label) (LoadBalancer, error) {
	options := loadbalancers.CreateOpts{
		Name: plan.Name, Description: label.String(), Tags: plan.Tags, VipNetworkID: plan.NetworkID, VipAddress: plan.Address,
		Provider: plan.Provider, FlavorID: plan.FlavorID, AvailabilityZone: plan.Zone,
	}
	for i, id := range plan.SubnetIDs {
		if i == 0 {
			options.VipSubnetID = id
		} else {
			options.AdditionalVips = append(options.AdditionalVips, loadbalancers.AdditionalVip{SubnetID: id})
		}
	}
	return LoadBalancers.exchange(ctx, s, "creating load balancer "+plan.Name, func(octavia *gophercloud.ServiceClient) gophercloud.Result {
		return loadbalancers.Create(ctx, octavia, options).Result
	})
}
