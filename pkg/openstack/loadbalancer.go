package openstack

import (
	"context"
	"slices"
	"strings"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/loadbalancer/v2/loadbalancers"

	"github.com/ironstack/ironstack/pkg/openstack/config"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
)

// LoadBalancer is what matters of an Octavia load balancer.
type LoadBalancer struct {
	Common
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
var LoadBalancers = Collection[LoadBalancer]{service: config.LoadBalancer, path: "lbaas/loadbalancers", Noun: "load balancer"}

// IsOVN reports whether the load balancer is a set of flows in OVN, and has no amphora.
func (l LoadBalancer) IsOVN() bool { return l.Provider == "ovn" }

// IsImmutable reports whether Octavia has refused a change because it is at work on another.
func IsImmutable(err error) bool {
	return transport.KindOf(err) == transport.Conflict && strings.Contains(err.Error(), "immutable")
}

// OfItsVersions returns the CIDRs of the IP versions that the load balancer has an address of. Octavia refuses others.
func (l LoadBalancer) OfItsVersions(cidrs []string) []string {
	own := append([]PortAddress{{Address: l.Address}}, l.More...)
	return slices.DeleteFunc(slices.Clone(cidrs), func(cidr string) bool {
		return !slices.ContainsFunc(own, func(at PortAddress) bool {
			return strings.Contains(at.Address, ":") == strings.Contains(cidr, ":")
		})
	})
}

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
	found, err := s.findOne(ctx, search{
		noun: "load balancer flavor", name: name, listing: listing{service: config.LoadBalancer, path: "lbaas/flavors", key: "flavors"},
	})
	return found.ID, err
}

// CreateLoadBalancer sends one create request.
func (s *Session) CreateLoadBalancer(ctx context.Context, plan LoadBalancerPlan, label OwnerDescription) (LoadBalancer, error) {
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
	doing := "creating load balancer " + plan.Name
	if plan.Address != "" {
		// Octavia answers a taken address with a 500 that does not say so.
		doing += " at " + plan.Address + ", which no port may have"
	}
	return LoadBalancers.exchange(ctx, s, doing, func(octavia *gophercloud.ServiceClient) gophercloud.Result {
		return loadbalancers.Create(ctx, octavia, options).Result
	})
}
