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
	return fault(http.StatusConflict, "Cannot '%s' instance %s while it is in vm_state %s", action, i.id, strings.ToLower(i.status))
}

func (n nova) act(r request, i *instance) reply {
	var actions map[string]json.RawMessage
	if json.Unmarshal(r.body, &actions) != nil || len(actions) != 1 {
		return malformed
	}
	for action := range actions {
		switch action {
		case "os-stop":
			return n.change(i, "stop", []string{"ACTIVE", "ERROR"}, i.status, "powering-off", func() { i.running = false; i.set("SHUTOFF", "") })
		case "os-start":
			return n.change(i, "start", []string{"SHUTOFF"}, i.status, "powering-on", func() { i.running = true; i.set("ACTIVE", "") })
		case "reboot":
			return n.change(i, "reboot", []string{"ACTIVE", "SHUTOFF", "ERROR"}, "HARD_REBOOT", "rebooting_hard", func() { i.running = true; i.set("ACTIVE", "") })
		case "forceDelete":
			n.destroy(i)
			return accepted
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
	target, found := n.schedule(i)
	if !found {
		return fault(http.StatusBadRequest, "No valid host was found.")
	}
	if action == "migrate" {
		return n.change(i, action, []string{"ACTIVE", "SHUTOFF"}, "RESIZE", "resize_prep", func() { i.host = target; i.set("VERIFY_RESIZE", "") })
	}
	return n.change(i, action, []string{"ACTIVE"}, "MIGRATING", "migrating", func() { i.host = target; i.set("ACTIVE", "") })
}

// change starts a task, and finishes it a step later unless a deletion has come between.
func (n nova) change(i *instance, action string, from []string, status, task string, finish func()) reply {
	if i.task != "" || !slices.Contains(from, i.status) || i.launched.IsZero() {
		return conflict(action, i)
	}
	i.set(status, task)
	n.later(func() {
		if i.task == task {
			finish()
		}
	})
	return accepted
}

func (n nova) deleteInstance(_ request, i *instance) reply {
	switch {
	case !n.quirky || i.launched.IsZero() || i.status == "DELETED":
		n.destroy(i)
	case i.status != "SOFT_DELETED":
		i.set(i.status, "soft-deleting")
		n.later(func() {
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
			if attached.free(); attached.goesWithUser {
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
	if i.host.name == "" {
		finish()
		purge()
		return
	}
	if i.set(i.status, "deleting"); i.stranded {
		return
	}
	n.later(func() {
		finish()
		// It stays listed, as DELETED, until its host has freed its resources.
		n.later(func() { n.later(purge) })
	})
}
