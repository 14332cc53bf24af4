package sim

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/google/uuid"
)

type bootRequest struct {
	Name        string            `json:"name"`
	FlavorID    string            `json:"flavorRef"`
	ImageID     string            `json:"imageRef"`
	Zone        string            `json:"availability_zone"`
	KeyName     string            `json:"key_name"`
	UserData    string            `json:"user_data"`
	ConfigDrive bool              `json:"config_drive"`
	Metadata    map[string]string `json:"metadata"`
	Tags        []string          `json:"tags"`
	Networks    json.RawMessage   `json:"networks"`
	Disks       []disk            `json:"block_device_mapping_v2"`
}

type disk struct {
	Source       string      `json:"source_type"`
	ID           string      `json:"uuid"`
	Size         int         `json:"volume_size"`
	BootIndex    json.Number `json:"boot_index"`
	GoesWithHost bool        `json:"delete_on_termination"`
}

// The largest flavor that a host can take.
const coresPerHost = 1000

func (n nova) boot(r request) reply {
	i := &instance{id: uuid.NewString(), projectID: r.projectID, userID: r.userID}
	i.Metadata = map[string]string{}
	if !r.member("server", &i.bootRequest) {
		return malformed
	}
	for _, check := range []func(request, *instance) *reply{
		n.checkForm, n.checkReferences, n.checkDisks, n.checkVolumeZones, n.checkQuota, n.takePorts,
	} {
		if refusal := check(r, i); refusal != nil {
			return *refusal
		}
	}
	i.set("BUILD", "scheduling")
	i.created, i.extraSpecs = i.updated, copyOf(i.flavor.extraSpecs)
	n.instances = append(n.instances, i)
	for _, disk := range i.Disks {
		if reserved := n.volume(r.caller, disk.ID); reserved != nil {
			reserved.Status, reserved.user, reserved.goesWithUser = "reserved", i, disk.GoesWithHost
		}
	}
	n.later(func() { n.build(i) })
	return answer(http.StatusAccepted, "server", reference{ID: i.id})
}

func refuse(status int, format string, args ...any) *reply {
	return new(fault(status, format, args...))
}

func (n nova) checkForm(r request, i *instance) *reply {
	_, notBase64 := base64.StdEncoding.DecodeString(i.UserData)
	switch {
	case len(i.UserData) > 65535 || notBase64 != nil:
		return refuse(http.StatusBadRequest, "Invalid input for field/attribute user_data. Value: %s.", i.UserData)
	case i.Tags != nil && microversion(r) < 52:
		return refuse(http.StatusBadRequest, "Additional properties are not allowed ('tags' was unexpected)")
	case len(i.Tags) > 50 || slices.ContainsFunc(i.Tags, func(tag string) bool { return len([]rune(tag)) > 60 }):
		return refuse(http.StatusBadRequest, "Invalid input for field/attribute tags.")
	case i.Name == "":
		return refuse(http.StatusBadRequest, "Invalid input for field/attribute name.")
	}
	return nil
}

func (n nova) checkReferences(r request, i *instance) *reply {
	var hints struct {
		Group string `json:"group"`
	}
	r.member("os:scheduler_hints", &hints)
	i.flavor = first(n.flavors, func(each *flavor) bool { return each.ID == i.FlavorID })
	i.group = first(n.groups, func(each *serverGroup) bool { return each.ID == hints.Group && each.ProjectID == r.projectID })
	switch {
	case i.flavor == nil:
		return refuse(http.StatusBadRequest, "Flavor %s could not be found.", i.FlavorID)
	case i.ImageID != "" && n.image(r.caller, i.ImageID) == nil:
		return refuse(http.StatusBadRequest, "Can not find requested image")
	case i.KeyName != "" && n.keyPair(r.caller, i.KeyName) == nil:
		return refuse(http.StatusBadRequest, "Invalid key_name provided.")
	case i.Zone != "" && !slices.ContainsFunc(n.hosts, func(h *Host) bool { return h.Zone == i.Zone }):
		return refuse(http.StatusBadRequest, "The requested availability zone is not available")
	case hints.Group != "" && i.group == nil:
		return refuse(http.StatusBadRequest, "Instance group %s could not be found.", hints.Group)
	}
	return nil
}

func (n nova) checkDisks(r request, i *instance) *reply {
	bootable, local := i.ImageID != "", 0
	for _, disk := range i.Disks {
		bootable = bootable || disk.BootIndex == "0"
		switch found := n.volume(r.caller, disk.ID); {
		case disk.Source == "blank":
			local += disk.Size
		case disk.Source != "volume":
		case found == nil:
			return refuse(http.StatusBadRequest, "Block Device Mapping is Invalid: failed to get volume %s.", disk.ID)
		case found.Status != "available":
			return refuse(http.StatusBadRequest, "Invalid volume: volume %s status must be available", disk.ID)
		}
	}
	if local > i.flavor.Ephemeral {
		return refuse(http.StatusBadRequest, "Ephemeral disks requested are larger than the instance type allows.")
	}
	if i.ImageID != "" && i.flavor.Disk == 0 && !r.admin {
		return refuse(http.StatusForbidden, "Only volume-backed servers are allowed for flavors with zero disk.")
	}
	if !bootable {
		return refuse(http.StatusBadRequest, "Missing imageRef attribute")
	}
	return nil
}

// checkVolumeZones leaves out that Nova puts an instance with no zone in that of its volumes.
func (n nova) checkVolumeZones(r request, i *instance) *reply {
	if _, sameZoneOnly := n.separateZones[r.projectID]; sameZoneOnly && i.Zone != "" {
		for _, disk := range i.Disks {
			if found := n.volume(r.caller, disk.ID); found != nil && found.Zone != i.Zone {
				return refuse(http.StatusBadRequest, "The availability zone between the server and its attached volumes do not match: "+
					"Server and volumes are not in the same availability zone. Server is in: %s. Volumes are in: %s.", i.Zone, found.Zone)
			}
		}
	}
	return nil
}

func (n nova) usage(projectID string) map[string]int {
	used := map[string]int{}
	for _, i := range n.instances {
		// What has yet to be scheduled is not counted.
		if i.projectID == projectID && i.task != "scheduling" && !i.purged && i.status != "SOFT_DELETED" {
			used["instances"]++
			used["cores"] += i.flavor.VCPUs
			used["ram"] += i.flavor.RAM
		}
	}
	return used
}

func (n nova) checkQuota(_ request, i *instance) *reply {
	if problem := n.overQuota(i); problem != "" {
		return refuse(http.StatusForbidden, "%s", problem)
	}
	return nil
}

func (n nova) overQuota(i *instance) string {
	used := n.usage(i.projectID)
	for what, wanted := range map[string]int{"instances": 1, "cores": i.flavor.VCPUs, "ram": i.flavor.RAM} {
		if limit := n.limit(i.projectID, what); limit >= 0 && used[what]+wanted > limit {
			return fmt.Sprintf("Quota exceeded for %s: Requested %d, but already used %d of %d %s", what, wanted, used[what], limit, what)
		}
	}
	return ""
}

func (n nova) takePorts(r request, i *instance) *reply {
	var nics []struct {
		Port    string `json:"port"`
		Network string `json:"uuid"`
	}
	// The words "auto" and "none" are no list, and give no port here.
	_ = json.Unmarshal(i.Networks, &nics)
	for _, nic := range nics {
		given := lookUp(r.caller, n.ports, nic.Port)
		switch {
		case nic.Port == "":
			given = &port{NetworkID: nic.Network}
			if refusal := n.addPort(r.caller, given); refusal != nil {
				return refuse(http.StatusBadRequest, "Network %s could not be found.", nic.Network)
			}
			i.ownPorts = append(i.ownPorts, given)
		case given == nil:
			return refuse(http.StatusBadRequest, "Port id %s could not be found.", nic.Port)
		case given.DeviceID != "":
			return refuse(http.StatusConflict, "Port %s is still in use.", nic.Port)
		}
		i.ports = append(i.ports, given)
	}
	return nil
}

// build binds the ports only now, so two instances can be accepted for one port.
func (n nova) build(i *instance) {
	if i.status != "BUILD" || i.task == "deleting" {
		return
	}
	i.waiting = slices.Contains(n.queued, i.projectID)
	if i.waiting || slices.Contains(n.held, i.projectID) || !n.conductor.running || !n.scheduler.running {
		n.later(func() { n.build(i) })
		return
	}
	candidates := n.hosts
	if n.pinned != nil {
		candidates = []*Host{n.pinned}
	}
	placed := n.schedule(i, candidates)
	switch {
	case placed != nil && !placed.service.running:
		i.set("BUILD", "")
		n.cast(placed.service, func() { n.build(i) })
		return
	case n.overQuota(i) != "":
		i.fault = n.overQuota(i)
	case placed == nil:
		i.fault = noValidHost
	case slices.ContainsFunc(i.ports, func(p *port) bool { return p.DeviceID != "" || !slices.Contains(n.ports, p) }):
		i.fault = "Build of instance " + i.id + " aborted: Failed to allocate the network(s), not rescheduling."
	}
	if i.fault != "" {
		i.set("ERROR", "")
		return
	}
	for _, bound := range i.ports {
		bound.DeviceID, bound.DeviceOwner, bound.Status = i.id, "compute:"+placed.Zone, "ACTIVE"
	}
	for _, attached := range n.volumesOf(i) {
		attached.Status, attached.Attachments = "in-use", []attachment{{i.id}}
	}
	i.start()
	i.host, i.launched = placed, i.updated
}

const noValidHost = "No valid host was found. "

// schedule picks a host other than the instance's own, or none. A dead host will do while Nova takes it for alive.
func (c *Cloud) schedule(i *instance, candidates []*Host) *Host {
	var crowded *Host
	for step := range candidates {
		candidate := candidates[(len(c.instances)+len(c.migrations)+step)%len(candidates)]
		if candidate.service.disabled || !c.isUp(candidate.service) {
			continue
		}
		if candidate == i.host || i.flavor.VCPUs > coresPerHost || i.Zone != "" && i.Zone != candidate.Zone {
			continue
		}
		repelled := i.group != nil && strings.HasSuffix(i.group.Policies[0], "anti-affinity") &&
			slices.ContainsFunc(c.instances, func(other *instance) bool {
				return other.group == i.group && other.host == candidate && other.status != "DELETED"
			})
		if !repelled {
			return candidate
		}
		if crowded == nil && i.group.Policies[0] == "soft-anti-affinity" {
			crowded = candidate
		}
	}
	return crowded
}

// LoseHost stalls each deletion of one instance that is asked for until the returned function is called,
// as a dead host does that Nova takes for alive. The host and its other instances go on.
func (c *Cloud) LoseHost(instanceID string) (notice func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	stranded := c.instance(instanceID)
	stranded.stranded = true
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		stranded.stranded = false
	}
}

// HoldBuilds keeps a project's instances building, as a bare-metal flavor would, until the returned function is called.
func (c *Cloud) HoldBuilds(projectID string) (release func()) { return c.hold(&c.held, projectID) }

// QueueBuilds keeps a project's instances waiting at their hosts, as max_concurrent_builds does, until the returned function is called.
func (c *Cloud) QueueBuilds(projectID string) (release func()) { return c.hold(&c.queued, projectID) }

func (c *Cloud) hold(projects *[]string, projectID string) (release func()) {
	c.locked(func() { *projects = append(*projects, projectID) })
	return func() {
		c.locked(func() { *projects = slices.DeleteFunc(*projects, func(id string) bool { return id == projectID }) })
	}
}
