package openstack

import (
	"context"
	"net/url"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/extensions/layer3/floatingips"

	"github.com/ironstack/ironstack/pkg/openstack/config"
)

// FloatingIP is what matters of a floating IP.
type FloatingIP struct {
	Common
	Address   string `json:"floating_ip_address"`
	NetworkID string `json:"floating_network_id"`
	// PortID and FixedIP are where it leads, if anywhere.
	PortID  string `json:"port_id"`
	FixedIP string `json:"fixed_ip_address"`
}

// FloatingIPs is the collection of floating IPs.
var FloatingIPs = Collection[FloatingIP]{service: config.Network, path: "floatingips", Noun: "floating IP"}

// FindFloatingIPs returns the project's floating IPs: that of an address, or with none all.
func (s *Session) FindFloatingIPs(ctx context.Context, address string) ([]FloatingIP, error) {
	query := url.Values{"project_id": {s.ProjectScope().ProjectID}}
	setIf(query, "floating_ip_address", address)
	return FloatingIPs.list(ctx, s, query)
}

// FloatingIPsOn returns the floating IPs that lead to a port.
func (s *Session) FloatingIPsOn(ctx context.Context, portID string) ([]FloatingIP, error) {
	return FloatingIPs.list(ctx, s, url.Values{"port_id": {portID}})
}

// CreateFloatingIP sends one request for a floating IP. Most clouds let only admins name its address.
func (s *Session) CreateFloatingIP(ctx context.Context, networkID, address string, label OwnerDescription) (FloatingIP, error) {
	return s.createFloatingIP(ctx, floatingips.CreateOpts{FloatingNetworkID: networkID, FloatingIP: address, Description: label.String()})
}

// CreatePooledFloatingIP sends one request for one of a pool's many floating IPs, which the attempt in the mark tells apart.
func (s *Session) CreatePooledFloatingIP(ctx context.Context, networkID string, mark Mark) (FloatingIP, error) {
	return s.createFloatingIP(ctx, floatingips.CreateOpts{FloatingNetworkID: networkID, Description: mark.describe("From a pool")})
}

func (s *Session) createFloatingIP(ctx context.Context, options floatingips.CreateOpts) (FloatingIP, error) {
	return FloatingIPs.exchange(ctx, s, "allocating a floating IP", func(neutron *gophercloud.ServiceClient) gophercloud.Result {
		return floatingips.Create(ctx, neutron, options).Result
	})
}

// PointFloatingIP makes a floating IP lead to an address of a port, or nowhere if there is no port. It can be repeated.
func (s *Session) PointFloatingIP(ctx context.Context, floating FloatingIP, portID, fixedIP string) error {
	if floating.PortID == portID && (fixedIP == "" || floating.FixedIP == fixedIP) {
		return nil
	}
	return s.call(ctx, config.Network, "associating floating IP "+floating.Address, func(neutron *gophercloud.ServiceClient) error {
		return floatingips.Update(ctx, neutron, floating.ID, floatingips.UpdateOpts{PortID: &portID, FixedIP: fixedIP}).Err
	})
}

// DisownFloatingIP clears a floating IP's description, and with that its mark.
func (s *Session) DisownFloatingIP(ctx context.Context, floating FloatingIP) error {
	return s.call(ctx, config.Network, "unmarking floating IP "+floating.Address, func(neutron *gophercloud.ServiceClient) error {
		return floatingips.Update(ctx, neutron, floating.ID, floatingips.UpdateOpts{Description: new("")}).Err
	})
}

// ExternalNetwork returns the only network that leads out of the cloud.
func (s *Session) ExternalNetwork(ctx context.Context) (Resource, error) {
	q := neutronSearch("network", "networks", "", nil)
	q.query.Set("router:external", "true")
	return s.findOne(ctx, q)
}
