package openstack

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/extensions/portsecurity"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/ports"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack/config"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
)

// PortPermission is a setting of a port that Neutron's default policy keeps for the network's owner and for admins.
type PortPermission string

// The permissions that an endpoint or a machine may need.
const (
	AddressPairs   PortPermission = "allowed address pairs"
	ChosenFixedIPs PortPermission = "a chosen fixed IP"
	PortSecurity   PortPermission = "port security"
)

const (
	// noSuchSubnet and unusedAddress fill a request that must not succeed.
	noSuchSubnet  = "00000000-0000-4000-8000-000000000000"
	unusedAddress = "192.0.2.1"
)

// IsForeign reports whether a network is another project's.
func (s *Session) IsForeign(network Resource) bool {
	return network.ProjectID != s.ProjectScope().ProjectID
}

// CheckPortPermission returns an error of the kind Refused if the credentials may not give a port on a network that setting.
//
// Neutron has no call that tells, but it applies its policy before it looks for a port's subnet. So this asks for a port
// in a subnet that does not exist, which makes nothing, and reads which of the two refusals comes back.
func (s *Session) CheckPortPermission(ctx context.Context, networkID string, wanted PortPermission) error {
	address := PortAddress{SubnetID: noSuchSubnet}
	options := ports.CreateOpts{NetworkID: networkID, Description: "Ironstack asks whether it may set " + string(wanted)}
	var portSecurity *bool
	switch wanted {
	case AddressPairs:
		options.AllowedAddressPairs = []ports.AddressPair{{IPAddress: unusedAddress}}
	case ChosenFixedIPs:
		address.Address = unusedAddress
	case PortSecurity:
		portSecurity = new(true)
	}
	options.FixedIPs = []PortAddress{address}

	var refusal error
	err := s.call(ctx, config.Network, "asking for the permission to set "+string(wanted), func(neutron *gophercloud.ServiceClient) error {
		made, err := ports.Create(ctx, neutron,
			portsecurity.PortCreateOptsExt{CreateOptsBuilder: options, PortSecurityEnabled: portSecurity}).Extract()
		if err == nil {
			return ports.Delete(ctx, neutron, made.ID).Err
		}
		reply, _ := errors.AsType[gophercloud.ErrUnexpectedResponseCode](err)
		// A Neutron without the extension does not know the attribute.
		if reply.Actual == http.StatusForbidden || bytes.Contains(reply.Body, []byte("Unrecognized attribute")) {
			refusal = transport.Refused.Errorf("Neutron does not let these credentials give a port %s on network %s", wanted, networkID)
		} else if reply.Actual != http.StatusBadRequest {
			return err
		}
		return nil
	})
	if transport.IgnoreNotFound(err) != nil {
		return err
	}
	return refusal
}

// CheckHeldAddress returns an error of the kind Refused if a control plane cannot hold its endpoint's address on another project's network.
// The address is one of that network, or empty if Neutron is to choose it.
func (s *Session) CheckHeldAddress(ctx context.Context, spec *v1alpha1.IronstackClusterSpec, network Resource, address string) (err error) {
	onHosts := spec.BareMetal != nil && len(spec.BareMetal.ControlPlaneFailureDomains) > 0
	if !network.LacksPortSecurity() && !onHosts {
		err = s.CheckPortPermission(ctx, network.ID, AddressPairs)
	}
	if err == nil && spec.APIServer.Keepalived != nil && address != "" {
		err = s.CheckPortPermission(ctx, network.ID, ChosenFixedIPs)
	}
	if transport.KindOf(err) == transport.Refused {
		return fmt.Errorf("the control plane cannot hold the endpoint's address on another project's network: %w", err)
	}
	return err
}

// CheckPodRouting returns an error of the kind Refused if the nodes on a network cannot be allowed to send from the pods' addresses.
func (s *Session) CheckPodRouting(ctx context.Context, network Resource) error {
	if s.IsForeign(network) {
		// Even an admin's cluster does without: its groups would let in the pods of the other clusters there.
		return transport.Refused.Errorf("network %s is another project's", network.ID)
	}
	return s.CheckPortPermission(ctx, network.ID, AddressPairs)
}
