package ironic

import (
	"cmp"
	"context"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/baremetal/v1/nodes"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/ironic/bmc"
	"github.com/ironstack/ironstack/pkg/ironic/configdrive"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
)

// The deploy interfaces.
const writesDisk, bootsISO = "direct", "ramdisk"

// softPowerOffSeconds is how long a system has to shut down.
const softPowerOffSeconds = 180

// set returns the JSON Patch operation that gives a node's field a value, whether or not it has one.
func set[T string | bool | bmc.DriverInfo | instanceInfo](path string, value T) nodes.Patch {
	return nodes.UpdateOperation{Op: nodes.AddOp, Path: path, Value: value}
}

func (h *Handle) patch(ctx context.Context, client *gophercloud.ServiceClient, edits ...nodes.Patch) error {
	return nodes.Update(ctx, client, h.subscription.NodeID, edits).Err
}

// transition is a request for another provision state.
type transition = nodes.ProvisionStateOpts

// provision asks for a transition, after any edits. With a host, the node is first made ready to boot the agent.
func (h *Handle) provision(ctx context.Context, doing string, to transition, boots *v1alpha1.BareMetalHostSpec,
	edits ...nodes.Patch,
) error {
	asked := false
	err := h.change(ctx, doing, func(ctx context.Context, client *gophercloud.ServiceClient) error {
		if boots != nil {
			if err := h.ensurePort(ctx, client, bootMAC(boots)); err != nil {
				return err
			}
			edits = append(edits, bootEdits(boots)...)
		}
		if len(edits) > 0 {
			if err := h.patch(ctx, client, edits...); err != nil {
				return err
			}
		}
		asked = true
		return nodes.ChangeProvisionState(ctx, client, h.subscription.NodeID, to).Err
	})
	if transport.IsUncertain(err) && !asked {
		// Whatever became of the edits, the transition has not begun.
		return transport.KindOf(err).Errorf("%v", err)
	}
	return err
}

func bootEdits(host *v1alpha1.BareMetalHostSpec) []nodes.Patch {
	capabilities := "boot_mode:uefi"
	switch host.BootMode {
	case v1alpha1.BootModeLegacy:
		capabilities = "boot_mode:bios"
	case v1alpha1.BootModeSecureBoot:
		capabilities += ",secure_boot:true"
	}
	edits := []nodes.Patch{set("/properties/capabilities", capabilities)}
	if architecture := Architecture(host); architecture != "" {
		edits = append(edits, set("/properties/cpu_arch", architecture))
	}
	return edits
}

// Architecture is the one that a host states, or else the one that was found.
func Architecture(host *v1alpha1.BareMetalHostSpec) string {
	if host.Hardware == nil {
		return host.Architecture
	}
	return cmp.Or(host.Architecture, string(host.Hardware.CPU.Arch))
}

// Manage checks the BMC of a new node, and brings one that is available or has failed back to manageable.
func (h *Handle) Manage(ctx context.Context) error {
	return h.provision(ctx, "managing the node", transition{Target: nodes.TargetManage}, nil)
}

// EndMaintenance lifts the maintenance that a failed cleaning leaves.
func (h *Handle) EndMaintenance(ctx context.Context) error {
	return h.change(ctx, "ending the node's maintenance", func(ctx context.Context, client *gophercloud.ServiceClient) error {
		return nodes.UnsetMaintenance(ctx, client, h.subscription.NodeID).Err
	})
}

// Inspect finds the hardware of a manageable node.
func (h *Handle) Inspect(ctx context.Context, host *v1alpha1.BareMetalHostSpec, address bmc.Address) error {
	driver := "agent"
	if host.Inspection == v1alpha1.InspectionRedfish {
		driver = address.RedfishInspectInterface
	}
	return h.provision(ctx, "inspecting the host", transition{Target: nodes.TargetInspect}, host, set("/inspect_interface", driver))
}

// AskBMC has a manageable node's BMC describe its machine, which notices nothing.
func (h *Handle) AskBMC(ctx context.Context, address bmc.Address) error {
	return h.provision(ctx, "asking the BMC for its system", transition{Target: nodes.TargetInspect}, nil,
		set("/inspect_interface", address.RedfishInspectInterface))
}

// Provide makes a manageable node available, and touches no machine. Ironic's automated cleaning would erase every disk that it sees.
func (h *Handle) Provide(ctx context.Context) error {
	return h.provision(ctx, "making the node available", transition{Target: nodes.TargetProvide}, nil,
		set("/automated_clean", false), set(requestMarkPath, ""))
}

// Adopt makes a manageable node active, and leaves its machine running. Ironic would force a boot mode on it, if the node had one.
func (h *Handle) Adopt(ctx context.Context) error {
	return h.provision(ctx, "adopting the host", transition{Target: nodes.TargetAdopt}, nil,
		set("/properties/capabilities", ""), set("/deploy_interface", writesDisk), set("/instance_info", instanceInfo{}))
}

// TearDown powers a node off and makes it available, with its disks as they are.
func (h *Handle) TearDown(ctx context.Context, node Node) error {
	var edits []nodes.Patch
	// A node that waits for its agent takes no edit, and has had cleaning off since the deploy began.
	if node.State != DeployWait {
		edits = append(edits, set("/automated_clean", false))
	}
	return h.provision(ctx, "releasing the host", transition{Target: nodes.TargetDeleted}, nil, edits...)
}

// Deploy puts an image on a node that is available or whose deploy has failed. The drive may be nil.
func (h *Handle) Deploy(
	ctx context.Context, host *v1alpha1.BareMetalHostSpec, image v1alpha1.DiskImage, root Root, drive *configdrive.Drive,
) error {
	driver := writesDisk
	if image.Format == v1alpha1.ImageFormatLiveISO {
		driver = bootsISO
	}
	request := transition{Target: nodes.TargetActive}
	// A nil pointer would be sent as null.
	if drive != nil {
		request.ConfigDrive = drive
	}
	return h.provision(ctx, "deploying the host", request, host,
		set("/automated_clean", false), set("/deploy_interface", driver), set("/instance_info", describe(host, image, root)))
}

// Reboot powers the host off and on in one request, so that no crash of ours can leave it off.
func (h *Handle) Reboot(ctx context.Context) error {
	return h.setPower(ctx, "a reboot", nodes.PowerStateOpts{Target: nodes.Rebooting})
}

// Switch asks for a power state. Softly, it asks the system to shut down.
func (h *Handle) Switch(ctx context.Context, to v1alpha1.PowerState, softly bool) error {
	request := nodes.PowerStateOpts{Target: nodes.PowerOff}
	if to == v1alpha1.PowerRunning {
		request.Target = nodes.PowerOn
	} else if softly {
		request = nodes.PowerStateOpts{Target: nodes.SoftPowerOff, Timeout: softPowerOffSeconds}
	}
	return h.setPower(ctx, string(request.Target), request)
}

func (h *Handle) setPower(ctx context.Context, what string, request nodes.PowerStateOpts) error {
	return h.change(ctx, "asking for "+what, func(ctx context.Context, client *gophercloud.ServiceClient) error {
		return nodes.ChangePowerState(ctx, client, h.subscription.NodeID, request).Err
	})
}
