package sim

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/ironstack/ironstack/test/sim/metal"
)

const (
	stateEnroll, stateVerifying, stateManageable, stateAvailable = "enroll", "verifying", "manageable", "available"
	stateInspecting, stateInspectWait, stateInspectFailed        = "inspecting", "inspect wait", "inspect failed"
	stateCleaning, stateCleanWait, stateCleanFailed              = "cleaning", "clean wait", "clean failed"
	stateDeploying, stateDeployWait, stateDeployFailed           = "deploying", "wait call-back", "deploy failed"
	stateAdopting, stateAdoptFailed                              = "adopting", "adopt failed"
	stateActive, stateDeleting, stateError                       = "active", "deleting", "error"

	powerOn, powerOff = "power on", "power off"
)

// verbs lists the states in which each verb is allowed.
var verbs = map[string][]string{
	"manage":  {stateEnroll, stateAvailable, stateInspectFailed, stateCleanFailed, stateAdoptFailed},
	"inspect": {stateManageable, stateInspectFailed},
	"provide": {stateManageable},
	"clean":   {stateManageable},
	"adopt":   {stateManageable, stateAdoptFailed},
	"active":  {stateAvailable, stateDeployFailed},
	"deleted": {stateActive, stateDeployWait, stateDeployFailed, stateError},
	"abort":   {stateInspectWait, stateCleanWait},
}

func (i *Ironic) routeStates() {
	i.routeNode("PUT", "/states/provision", i.provision)
	i.routeNode("PUT", "/states/power", i.changePower)
}

func wrongState(verb string, n *Node) reply {
	return invalid(`The requested action "%s" can not be performed on node "%s" while it is in state "%s".`, verb, n.UUID, n.ProvisionState)
}

// configDrive is the form from which Ironic builds a drive itself.
type configDrive struct {
	MetaData    map[string]any `json:"meta_data"`
	NetworkData map[string]any `json:"network_data"`
	VendorData  map[string]any `json:"vendor_data"`
	UserData    any            `json:"user_data"`
}

func (d *configDrive) build(n *Node) (drive metal.ConfigDrive) {
	if d == nil {
		return drive
	}
	encode := func(value any) string {
		encoded, _ := json.Marshal(value)
		return string(encoded)
	}
	metaData := document{"uuid": n.UUID, "name": n.Name}
	maps.Copy(metaData, d.MetaData)
	drive.MetaData = encode(metaData)
	if len(d.NetworkData) > 0 {
		drive.NetworkData = encode(d.NetworkData)
	}
	if plain, isText := d.UserData.(string); isText || d.UserData == nil {
		drive.UserData = plain
	} else {
		drive.UserData = encode(d.UserData)
	}
	return drive
}

func (i *Ironic) provision(r request, n *Node) reply {
	var wanted struct {
		Target      string       `json:"target"`
		ConfigDrive *configDrive `json:"configdrive"`
		CleanSteps  []cleanStep  `json:"clean_steps"`
	}
	switch err := decodeStrictly(r.body, &wanted); {
	case err != nil:
		return invalid("Invalid input: %v", err)
	case wanted.Target == "active" && n.Maintenance:
		return invalid("The provisioning operation can't be performed on node %s because it's in maintenance mode.", n.UUID)
	case n.Reservation != "":
		return n.locked()
	case !slices.Contains(verbs[wanted.Target], n.ProvisionState):
		return wrongState(wanted.Target, n)
	case wanted.ConfigDrive != nil && wanted.Target != "active":
		return invalid("Adding a config drive is only supported when setting provision state to active, rebuild")
	case wanted.Target == "clean" && len(wanted.CleanSteps) == 0:
		return invalid(`"clean_steps" is required when setting target provision state to clean`)
	case wanted.Target == "clean" && n.Maintenance:
		return invalid("The cleaning operation can't be performed on node %s because it's in maintenance mode.", n.UUID)
	}
	switch wanted.Target {
	case "manage":
		if n.ProvisionState == stateEnroll {
			i.begin(n, stateVerifying, stateManageable, (*task).verify)
		} else {
			n.rest(stateManageable)
		}
	case "inspect":
		if n.InspectInterface == "no-inspect" {
			return invalid("Driver %s does not support inspect (disabled or not implemented).", n.Driver)
		}
		i.begin(n, stateInspecting, stateManageable, (*task).inspect)
	case "provide":
		i.begin(n, stateCleaning, stateAvailable, (*task).clean)
	case "clean":
		i.begin(n, stateCleaning, stateManageable, func(t *task) { t.runCleanSteps(wanted.CleanSteps, stateManageable) })
	case "adopt":
		i.begin(n, stateAdopting, stateActive, (*task).adopt)
	case "active":
		if err := i.validateDeploy(n); err != nil {
			return invalid("Failed to validate deploy or power info for node %s: %v", n.UUID, err)
		}
		drive := wanted.ConfigDrive.build(n)
		if wanted.ConfigDrive != nil {
			n.InstanceInfo["configdrive"] = drive
		}
		i.begin(n, stateDeploying, stateActive, func(t *task) { t.deploy(drive) })
	case "deleted":
		i.begin(n, stateDeleting, stateAvailable, (*task).tearDown)
	case "abort":
		i.abort(n)
	}
	return accepted
}

func (i *Ironic) abort(n *Node) {
	n.interrupt()
	if n.ProvisionState == stateInspectWait {
		n.fail(stateInspectFailed, "Inspection was aborted by request.")
	} else {
		n.fail(stateCleanFailed, "By request, the clean operation was aborted")
	}
	_, _ = i.setPower(n, false)
}

func (n *Node) bootsFromNetwork() bool { return strings.HasSuffix(n.BootInterface, "ipxe") }

func (n *Node) rootHints() metal.Hints {
	if hints, _ := n.InstanceInfo["root_device"].(map[string]any); len(hints) > 0 {
		return hints
	}
	hints, _ := n.Properties["root_device"].(map[string]any)
	return hints
}

func (i *Ironic) validateBoot(n *Node) error {
	info := func(key string) string { return text(n.InstanceInfo, key) }
	switch {
	case n.bootsFromNetwork() && len(i.portsOf(n)) == 0:
		return ironicError("Node %s does not have any port associated with it", n.UUID)
	case info("image_source") != "" && info("boot_iso") != "":
		return ironicError("An 'image_source' and 'boot_iso' parameter may not be specified at the same time")
	case n.DeployInterface == "ramdisk" && info("boot_iso") == "":
		return ironicError(
			"Cannot validate image information for node %s because one or more parameters are missing from its instance_info", n.UUID)
	}
	return nil
}

func (i *Ironic) validateDeploy(n *Node) error {
	_, err := n.bmc()
	if err := cmp.Or(err, i.validateBoot(n)); err != nil || n.DeployInterface == "ramdisk" {
		return err
	}
	has := func(key string) bool { return text(n.InstanceInfo, key) != "" }
	switch err := n.rootHints().Validate(); {
	case err != nil:
		return ironicError("Failed to validate the root device hints %v for node %s: %v", n.rootHints(), n.UUID, err)
	case !has("image_source"):
		return ironicError("Node %s failed to validate deploy image info. Some parameters were missing. Missing are: "+
			"['instance_info.image_source']", n.UUID)
	case has("image_os_hash_algo") != has("image_os_hash_value"), !has("image_os_hash_value") && !has("image_checksum"):
		return ironicError(
			`image_source's "image_checksum", or "image_os_hash_algo" and "image_os_hash_value" must be provided in instance_info for node %s`, n.UUID)
	}
	return nil
}

func (i *Ironic) changePower(r request, n *Node) reply {
	var target string
	r.member("target", &target)
	reboot := strings.HasSuffix(target, "rebooting")
	switch {
	case !slices.Contains([]string{powerOn, powerOff, "soft power off", "rebooting", "soft rebooting"}, target),
		n.ProvisionState == stateCleaning, n.ProvisionState == stateCleanWait:
		return wrongState(target, n)
	case n.Reservation != "":
		return n.locked()
	}
	on := target == powerOn || reboot
	n.TargetPowerState, n.LastError, n.Reservation = powerState(on), "", conductorName
	n.touch()
	i.afterStep(func() {
		n.TargetPowerState, n.Reservation = "", ""
		machine, err := i.options.Rack.reach(n)
		switch {
		case i.node(n.UUID) != n:
		case err != nil:
			n.LastError = "Failed to change power state to '" + target + "': " + err.Error()
		case reboot:
			machine.Reboot()
			n.PowerState = powerOn
		default:
			_, _ = i.setPower(n, on)
		}
		n.touch()
	})
	return accepted
}
