package ironic

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/google/uuid"
	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/baremetal/v1/nodes"
	"github.com/gophercloud/gophercloud/v2/openstack/baremetal/v1/ports"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/ironic/bmc"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
)

// NodeID returns the UUID of the node of a host with this mark. So a create can be repeated, and no duplicate is ever made.
func NodeID(mark string) string { return uuid.NewSHA1(uuid.NameSpaceOID, []byte(mark)).String() }

// NodeName returns the name of a host's node.
func NodeName(namespace, name string) string {
	const longest, digestSize = 255, 8
	whole := namespace + "~" + name
	if len(whole) <= longest {
		return whole
	}
	sum := sha256.Sum256([]byte(whole))
	return whole[:longest-2*digestSize] + hex.EncodeToString(sum[:digestSize])
}

// Enrolment is all that a node is made from.
type Enrolment struct {
	Host    *v1alpha1.BareMetalHost
	Address bmc.Address
	Login   bmc.Login
	Mark    string
	// Key is a secret that Ironic never sees, so that a reader of the marks cannot test passwords against them.
	Key string
}

// Marks returns the marks of a node that is up to date.
func (e Enrolment) Marks() Marks {
	digest := func(parts ...string) string {
		sum := hmac.New(sha256.New, []byte(e.Key))
		_, _ = fmt.Fprintf(sum, "%q", parts)
		return hex.EncodeToString(sum.Sum(nil)[:8])
	}
	spec := e.Host.Spec
	return Marks{
		Owner:   e.Mark,
		Machine: digest(e.Address.Identity(), e.Address.Driver, e.Address.BootInterface, bootMAC(&spec)),
		// Ironic keeps groups in lower case, but looks a new node's up as it is written.
		Group: strings.ToLower(spec.ConductorGroup),
		Login: digest(spec.BMC.Address, e.Login.Username, e.Login.Password, fmt.Sprint(spec.BMC.DisableCertificateVerification)),
	}
}

func (e Enrolment) driverInfo() bmc.DriverInfo {
	return e.Address.DriverInfo(e.Login, e.Host.Spec.BMC.DisableCertificateVerification)
}

func bootMAC(host *v1alpha1.BareMetalHostSpec) string {
	return strings.ToLower(string(host.BootMACAddress))
}

// Enrol makes the node and its port. The node has no boot mode: an adoption would force that on the running machine.
func (h *Handle) Enrol(ctx context.Context, e Enrolment) error {
	marks := e.Marks()
	marks.Login = ""
	return h.change(ctx, "enrolling the host", func(ctx context.Context, client *gophercloud.ServiceClient) error {
		driverInfo, badInfo := gophercloud.BuildRequestBody(e.driverInfo(), "")
		extra, badMarks := gophercloud.BuildRequestBody(marks, "")
		if err := errors.Join(badInfo, badMarks); err != nil {
			return err
		}
		if err := nodes.Create(ctx, client, nodes.CreateOpts{
			UUID: h.subscription.NodeID, Name: NodeName(e.Host.Namespace, e.Host.Name), ConductorGroup: marks.Group, Extra: extra,
			Driver: e.Address.Driver, DriverInfo: driverInfo, BootInterface: e.Address.BootInterface, DeployInterface: writesDisk,
			AutomatedClean: new(false),
		}).Err; err != nil {
			return err
		}
		return h.complete(ctx, client, e)
	})
}

// Complete gives the node its login and, if an Enrol got only half way, its port.
func (h *Handle) Complete(ctx context.Context, e Enrolment) error {
	return h.change(ctx, "updating the node", func(ctx context.Context, client *gophercloud.ServiceClient) error {
		return h.complete(ctx, client, e)
	})
}

// Regroup hands the node to other conductors. Ironic sends this to the new group, so it works when the old one is gone.
func (h *Handle) Regroup(ctx context.Context, group string) error {
	return h.change(ctx, "changing the node's conductor group", func(ctx context.Context, client *gophercloud.ServiceClient) error {
		return h.patch(ctx, client, set("/conductor_group", group), set("/extra/ironstack-conductor-group", group))
	})
}

func (h *Handle) complete(ctx context.Context, client *gophercloud.ServiceClient, e Enrolment) error {
	if err := h.ensurePort(ctx, client, bootMAC(&e.Host.Spec)); err != nil {
		return err
	}
	return h.patch(ctx, client, set("/driver_info", e.driverInfo()), set("/extra/ironstack-login", e.Marks().Login))
}

func (h *Handle) ensurePort(ctx context.Context, client *gophercloud.ServiceClient, mac string) error {
	if mac == "" {
		return nil
	}
	var found struct {
		Ports []ports.Port `json:"ports"`
	}
	query := url.Values{"address": {mac}, "fields": {"address,node_uuid"}}
	switch err := get(ctx, client, client.ServiceURL("ports")+"?"+query.Encode(), &found); {
	case err != nil:
		return err
	case len(found.Ports) == 0:
		return ports.Create(ctx, client, ports.CreateOpts{Address: mac, NodeUUID: h.subscription.NodeID}).Err
	case found.Ports[0].NodeUUID != h.subscription.NodeID:
		message := fmt.Sprintf("in Ironic, %s is a port of the node %.36s", mac, found.Ports[0].NodeUUID)
		return transport.Foreign.Errorf("%s", message)
	}
	return nil
}

// Remove takes a node out of Ironic, which tells the machine nothing. Only maintenance lets a node go in any state.
func (h *Handle) Remove(ctx context.Context, nodeID string) error {
	err := h.change(ctx, "removing the node", func(ctx context.Context, client *gophercloud.ServiceClient) error {
		id := url.PathEscape(nodeID)
		if err := nodes.SetMaintenance(ctx, client, id, nodes.MaintenanceOpts{Reason: leaving}).Err; err != nil {
			return err
		}
		return nodes.Delete(ctx, client, id).Err
	})
	return transport.IgnoreNotFound(err)
}
