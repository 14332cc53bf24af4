package sim

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
)

func conflict(action string, i *instance) reply {
	if i.task != "" {
		return fault(http.StatusConflict, "Cannot '%s' instance %s while it is in task_state %s", action, i.id, i.task)
	}
	return fault(http.StatusConflict, "Cannot '%s' instance %s while it is in vm_state %s", action, i.id, i.vmState())
}

func (n nova) act(r request, i *instance) reply {
	var actions map[string]json.RawMessage
	if json.Unmarshal(r.body, &actions) != nil || len(actions) != 1 {
		return malformed
	}
	for action := range actions {
		switch action {
		case "os-stop":
			return n.change(r, i, "stop", []string{"ACTIVE", "ERROR"}, "powering-off", i.shutOff)
		case "os-start":
			return n.change(r, i, "start", []string{"SHUTOFF"}, "powering-on", i.start)
		case "reboot":
			return n.change(r, i, "reboot", []string{"ACTIVE", "SHUTOFF", "ERROR"}, "rebooting_hard", i.start)
		case "forceDelete":
			n.destroy(i)
			return accepted
		case "evacuate":
			return adminOnly(func(r request) reply { return n.evacuate(r, i) })(r)
		case "os-resetState", "migrate", "confirmResize", "os-migrateLive":
			return adminOnly(func(r request) reply { return n.administer(r, action, i) })(r)
		}
	}
	return fault(http.StatusBadRequest, "There is no such action")
}

func (n nova) administer(r request, action string, i *instance) reply {
	switch action {
	case "os-resetState":
		var to struct {
			State string `json:"state"`
		}
		r.member(action, &to)
		i.set(strings.ToUpper(to.State), "")
		return accepted
	case "confirmResize":
		if i.status != "VERIFY_RESIZE" {
			return conflict(action, i)
		}
		i.set(map[bool]string{true: "ACTIVE", false: "SHUTOFF"}[i.running], "")
		return noContent
	}
	target := n.schedule(i, n.hosts)
	if target == nil {
		return fault(http.StatusBadRequest, "No valid host was found.")
	}
	if action == "migrate" {
		return n.change(r, i, action, []string{"ACTIVE", "SHUTOFF"}, "resize_prep", func() { i.host = target; i.set("VERIFY_RESIZE", "") })
	}
	return n.change(r, i, action, []string{"ACTIVE"}, "migrating", func() { i.host = target; i.set("ACTIVE", "") })
}

// change starts a task, which the host finishes unless another has come between. Only a hard reboot can be asked for twice.
func (n nova) change(r request, i *instance, action string, from []string, task string, finish func()) reply {
	if i.task != "" && (i.task != task || action != "reboot") || !slices.Contains(from, i.status) || i.launched.IsZero() {
		return conflict(action, i)
	}
	i.set(i.status, task)
	i.logAction(action, r.userID)
	asked := i.host
	n.cast(asked.service, func() {
		if i.task == task && i.host == asked {
			finish()
		}
	})
	return accepted
}

// attachPort takes only a port that exists. Like the deletion of a port, it leaves the instance's time of change as it was.
func (n nova) attachPort(r request, i *instance) reply {
	var attachment struct {
		PortID string `json:"port_id"`
	}
	if !r.member("interfaceAttachment", &attachment) {
		return fault(http.StatusBadRequest, "Invalid input for field/attribute interfaceAttachment.")
	}
	given := lookUp(r.caller, n.ports, attachment.PortID)
	switch {
	case i.task != "" || !slices.Contains([]string{"ACTIVE", "PAUSED", "SHUTOFF"}, i.status):
		return conflict("attach_interface", i)
	case given == nil:
		return fault(http.StatusNotFound, "Port id %s could not be found.", attachment.PortID)
	case given.DeviceID != "":
		return fault(http.StatusConflict, "Port %s is still in use.", given.ID)
	}
	given.DeviceID, given.DeviceOwner, given.Status = i.id, "compute:"+i.host.Zone, "ACTIVE"
	i.ports = append(i.ports, given)
	return ok("interfaceAttachment", attachment)
}

func (n nova) deleteInstance(_ request, i *instance) reply {
	switch {
	case !n.quirky || i.launched.IsZero() || i.status == "DELETED":
		n.destroy(i)
	case i.status != "SOFT_DELETED":
		i.set(i.status, "soft-deleting")
		n.cast(i.host.service, func() {
			if i.task == "soft-deleting" {
				i.running = false
				i.set("SOFT_DELETED", "")
			}
		})
	}
	return noContent
}

func (n nova) destroy(i *instance) {
	finish := func() {
		for _, bound := range where(i.ports, func(p *port) bool { return p.DeviceID == i.id }) {
			bound.DeviceID, bound.DeviceOwner, bound.Status = "", "", "DOWN"
		}
		for _, own := range i.ownPorts {
			n.removePort(own)
		}
		for _, attached := range n.volumesOf(i) {
			attached.free()
			if attached.goesWithUser {
				n.removeVolume(attached)
			}
		}
		i.set("DELETED", "")
	}
	purge := func() { i.Tags, i.Metadata, i.purged = nil, map[string]string{}, true }
	if i.status == "DELETED" {
		return
	}
	// Before it is scheduled an instance is only a request. Its volumes stay reserved.
	if i.task == "scheduling" {
		i.set("DELETED", "")
		i.traceless = true
		purge()
		return
	}
	// An instance with no host is deleted by the API itself.
	if i.host == nil {
		finish()
		purge()
		return
	}
	i.set(i.status, "deleting")
	if i.stranded {
		return
	}
	// So is one whose host is known to be down, which takes a while.
	if !n.isUp(i.host.service) {
		n.later(func() { finish(); purge() })
		return
	}
	n.cast(i.host.service, func() {
		if i.purged {
			return
		}
		finish()
		// It stays listed, as DELETED, until its host has freed its resources.
		n.later(func() { n.later(purge) })
	})
}
