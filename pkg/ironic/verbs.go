package ironic

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"

	"github.com/gophercloud/gophercloud/v2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/ironic/bmc"
	"github.com/ironstack/ironstack/pkg/ironic/configdrive"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
)

// The deploy interfaces.
const writesDisk, bootsISO = "direct", "ramdisk"

// softPowerOffSeconds is how long a system has to shut down.
const softPowerOffSeconds = 180

type edit struct {
	Op    string          `json:"op"`
	Path  string          `json:"path"`
	Value json.RawMessage `json:"value"`
}

func set[T string | bool | bmc.DriverInfo | instanceInfo](path string, value T) edit {
	// None of these types can fail to encode.
	text, _ := json.Marshal(value)
	return edit{"add", path, text}
}

func (h *Handle) patch(ctx context.Context, client *gophercloud.ServiceClient, edits ...edit) error {
	return send(ctx, client, http.MethodPatch, edits, "nodes", h.interest.NodeID)
}

// transition is a request for another provision state.
type transition struct {
	Target string             `json:"target"`
	Drive  *configdrive.Drive `json:"configdrive,omitempty"`
	Steps  []cleanStep        `json:"clean_steps,omitempty"`
}

// move asks for a transition, after any edits. With a host, the node is first made ready to boot the agent.
func (h *Handle) move(ctx context.Context, doing string, to transition, boots *v1alpha1.BareMetalHostSpec, edits ...edit) error {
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
		return send(ctx, client, http.MethodPut, to, "nodes", h.interest.NodeID, "states", "provision")
	})
	if transport.IsUncertain(err) && !asked {
		// Whatever became of the edits, the transition has not begun.
		return &transport.Error{Kind: transport.KindOf(err), Message: err.Error()}
	}
	return err
}

func bootEdits(host *v1alpha1.BareMetalHostSpec) []edit {
	capabilities := "boot_mode:uefi"
	switch host.BootMode {
	case v1alpha1.BootModeLegacy:
		capabilities = "boot_mode:bios"
	case v1alpha1.BootModeSecureBoot:
		capabilities += ",secure_boot:true"
	}
	edits := []edit{set("/properties/capabilities", capabilities)}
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
	return h.move(ctx, "managing the node", transition{Target: "manage"}, nil)
}

// EndMaintenance lifts the maintenance that a failed cleaning leaves.
func (h *Handle) EndMaintenance(ctx context.Context) error {
	return h.change(ctx, "ending the node's maintenance", func(ctx context.Context, client *gophercloud.ServiceClient) error {
		return remove(ctx, client, "nodes", h.interest.NodeID, "maintenance")
	})
}

// Inspect finds the hardware of a manageable node.
func (h *Handle) Inspect(ctx context.Context, host *v1alpha1.BareMetalHostSpec, address bmc.Address) error {
	way := "agent"
	if host.Inspection == v1alpha1.InspectionRedfish {
		way = address.RedfishInspectInterface
	}
	return h.move(ctx, "inspecting the host", transition{Target: "inspect"}, host, set("/inspect_interface", way))
}

// AskBMC has a manageable node's BMC describe its machine, which notices nothing.
func (h *Handle) AskBMC(ctx context.Context, address bmc.Address) error {
	return h.move(ctx, "asking the BMC for its system", transition{Target: "inspect"}, nil, set("/inspect_interface", address.RedfishInspectInterface))
}

// Provide makes a manageable node available, and touches no machine. Ironic's automated cleaning would erase every disk that it sees.
func (h *Handle) Provide(ctx context.Context) error {
	return h.move(ctx, "making the node available", transition{Target: "provide"}, nil, set("/automated_clean", false), set(requestMarkPath, ""))
}

// Adopt makes a manageable node active, and leaves its machine running. Ironic would force a boot mode on it, if the node had one.
func (h *Handle) Adopt(ctx context.Context) error {
	return h.move(ctx, "adopting the host", transition{Target: "adopt"}, nil,
		set("/properties/capabilities", ""), set("/deploy_interface", writesDisk), set("/instance_info", instanceInfo{}))
}

// TearDown powers a node off and makes it available, with its disks as they are.
func (h *Handle) TearDown(ctx context.Context, node Node) error {
	var edits []edit
	// A node that waits for its agent takes no edit, and has had cleaning off since the deploy began.
	if node.State != DeployWait {
		edits = append(edits, set("/automated_clean", false))
	}
	return h.move(ctx, "releasing the host", transition{Target: "deleted"}, nil, edits...)
}

// Deploy puts an image on a node that is available or whose deploy has failed. The drive may be nil.
func (h *Handle) Deploy(ctx context.Context, host *v1alpha1.BareMetalHostSpec, image v1alpha1.DiskImage, root Root, drive *configdrive.Drive) error {
	way := writesDisk
	if image.Format == v1alpha1.ImageFormatLiveISO {
		way = bootsISO
	}
	return h.move(ctx, "deploying the host", transition{Target: "active", Drive: drive}, host,
		set("/automated_clean", false), set("/deploy_interface", way), set("/instance_info", describe(host, image, root)))
}

// Reboot powers the host off and on in one request, so that no crash of ours can leave it off.
func (h *Handle) Reboot(ctx context.Context) error {
	return h.change(ctx, "asking for a reboot", func(ctx context.Context, client *gophercloud.ServiceClient) error {
		return send(ctx, client, http.MethodPut, transition{Target: "rebooting"}, "nodes", h.interest.NodeID, "states", "power")
	})
}

// Switch asks for a power state. Softly, it asks the system to shut down.
func (h *Handle) Switch(ctx context.Context, to v1alpha1.PowerState, softly bool) error {
	var request struct {
		Target  string `json:"target"`
		Timeout int    `json:"timeout,omitempty"`
	}
	switch {
	case to == v1alpha1.PowerRunning:
		request.Target = powerOn
	case softly:
		request.Target, request.Timeout = softPowerOff, softPowerOffSeconds
	default:
		request.Target = powerOff
	}
	return h.change(ctx, "asking for "+request.Target, func(ctx context.Context, client *gophercloud.ServiceClient) error {
		return send(ctx, client, http.MethodPut, request, "nodes", h.interest.NodeID, "states", "power")
	})
}
