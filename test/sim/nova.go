package sim

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

type computeState struct {
	instances []*instance
	flavors   []*flavor
	keyPairs  []*keyPair
	groups    []*serverGroup
	hosts     []host
	// quotas holds the limits of each project, for all services. What is not there is unlimited.
	quotas map[string]map[string]int
	// held are the projects whose builds do not finish.
	held []string
}

type host struct {
	name, zone string
}

type instance struct {
	bootRequest
	id, projectID, userID string
	flavor                *flavor
	group                 *serverGroup
	host                  host
	status, task, fault   string
	running, purged       bool
	created, updated      time.Time
	launched              time.Time
	// stranded says that its host is dead, and counts as alive. traceless says that it was deleted before it was scheduled.
	stranded, traceless bool
	// ownPorts were made by Nova, and go with the instance.
	ports, ownPorts []*port
}

func (i *instance) set(status, task string) {
	i.status, i.task, i.updated = status, task, time.Now().UTC().Truncate(time.Second)
}

// nova is one of the two API servers in front of the same instances. The quirky one soft-deletes, and has pages of two.
type nova struct {
	*Cloud
	quirky bool
}

func (c *Cloud) routeNova(prefix string, quirky bool) {
	n, root := nova{c, quirky}, " "+prefix+"/v2.1"
	c.route("POST"+root+"/servers", n.boot)
	c.route("GET"+root+"/servers", n.listInstances)
	c.route("GET"+root+"/servers/detail", n.listInstances)
	c.route("GET"+root+"/servers/{id}", n.withInstance(func(r request, i *instance) reply { return ok("server", n.view(r, i)) }))
	c.route("DELETE"+root+"/servers/{id}", n.withInstance(n.deleteInstance))
	c.route("POST"+root+"/servers/{id}/action", n.withInstance(n.act))
	n.routeLabels(root)
	n.routeInventory(root)
}

func (n nova) pageSize() int {
	if n.quirky {
		return 2
	}
	return defaultPageSize
}

func microversion(r request) int {
	asked := cmp.Or(strings.TrimPrefix(r.Header.Get("OpenStack-API-Version"), "compute "), r.Header.Get("X-OpenStack-Nova-API-Version"))
	minor, _ := strconv.Atoi(strings.TrimPrefix(asked, "2."))
	return minor
}

func (n nova) withInstance(handle func(request, *instance) reply) func(request) reply {
	return func(r request) reply {
		found := first(n.instances, func(i *instance) bool { return i.id == r.id() && !i.purged && r.sees(i.projectID) })
		if found == nil {
			return fault(http.StatusNotFound, "Instance %s could not be found.", r.id())
		}
		return handle(r, found)
	}
}

func (n nova) listInstances(r request) reply {
	since, sinceErr := time.Parse(time.RFC3339, r.param("changes-since"))
	name, nameErr := regexp.Compile(r.param("name"))
	if nameErr != nil || sinceErr != nil && r.param("changes-since") != "" {
		return fault(http.StatusBadRequest, "Invalid input for query parameters.")
	}
	listed := where(n.instances, func(i *instance) bool {
		current := !i.purged && i.status != "SOFT_DELETED"
		if sinceErr == nil {
			current = !i.updated.Before(since) && !i.traceless
		}
		return current && (i.projectID == r.projectID || r.admin && r.URL.Query().Has("all_tenants")) && name.MatchString(i.Name) &&
			cmp.Or(strings.ToUpper(r.param("status")), i.status) == i.status && hasAll(i.Tags, r.param("tags"))
	})
	slices.Reverse(listed)
	views := make([]instanceView, len(listed))
	for at, i := range listed {
		// A listing has the faults of one cell only, and an instance with no host is in another.
		if views[at] = n.view(r, i); i.host.name == "" {
			views[at].Fault = nil
		}
	}
	return page(r, "servers", views, n.pageSize(), func(v instanceView) string { return v.ID })
}

func hasAll(tags []string, wanted string) bool {
	return wanted == "" || !slices.ContainsFunc(strings.Split(wanted, ","), func(tag string) bool { return !slices.Contains(tags, tag) })
}

type instanceView struct {
	ID          string            `json:"id"`
	Name        string            `json:"name"`
	Status      string            `json:"status"`
	ProjectID   string            `json:"tenant_id"`
	UserID      string            `json:"user_id"`
	Task        *string           `json:"OS-EXT-STS:task_state"`
	Power       int               `json:"OS-EXT-STS:power_state"`
	Zone        string            `json:"OS-EXT-AZ:availability_zone"`
	Launched    *string           `json:"OS-SRV-USG:launched_at"`
	Host        string            `json:"OS-EXT-SRV-ATTR:host,omitempty"`
	UserData    string            `json:"OS-EXT-SRV-ATTR:user_data,omitempty"`
	Created     time.Time         `json:"created"`
	Updated     time.Time         `json:"updated"`
	Addresses   json.RawMessage   `json:"addresses"`
	Metadata    map[string]string `json:"metadata"`
	Tags        *[]string         `json:"tags,omitempty"`
	KeyName     *string           `json:"key_name"`
	ConfigDrive string            `json:"config_drive"`
	Flavor      flavorView        `json:"flavor"`
	Image       any               `json:"image"`
	Volumes     []reference       `json:"os-extended-volumes:volumes_attached"`
	Fault       *faultBody        `json:"fault,omitempty"`
}

type flavorView struct {
	ID    string `json:"id,omitempty"`
	Name  string `json:"original_name,omitempty"`
	VCPUs int    `json:"vcpus,omitempty"`
	RAM   int    `json:"ram,omitempty"`
}

func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func (n nova) view(r request, i *instance) instanceView {
	v := instanceView{
		ID: i.id, Name: i.Name, Status: i.status, ProjectID: i.projectID, UserID: i.userID, Task: orNull(i.task), Zone: cmp.Or(i.host.zone, i.Zone),
		Created: i.created, Updated: i.updated, Addresses: n.addresses(i), Metadata: i.Metadata, KeyName: orNull(i.KeyName),
		Flavor: flavorView{ID: i.flavor.ID}, Image: "", Volumes: []reference{},
	}
	if !i.launched.IsZero() {
		v.Launched, v.Power = orNull(i.launched.Format("2006-01-02T15:04:05.000000")), map[bool]int{true: 1, false: 4}[i.running]
	}
	if microversion(r) >= 26 {
		v.Tags = new(append([]string{}, i.Tags...))
	}
	if microversion(r) >= 47 {
		v.Flavor = flavorView{Name: i.flavor.Name, VCPUs: i.flavor.VCPUs, RAM: i.flavor.RAM}
	}
	if r.admin {
		v.Host, v.UserData = i.host.name, i.UserData
	}
	if i.ConfigDrive {
		v.ConfigDrive = "True"
	}
	if i.ImageID != "" {
		v.Image = reference{ID: i.ImageID}
	}
	if i.fault != "" && i.status == "ERROR" {
		v.Fault = &faultBody{Code: http.StatusInternalServerError, Message: i.fault}
	}
	for _, attached := range n.volumesOf(i) {
		v.Volumes = append(v.Volumes, reference{ID: attached.ID})
	}
	return v
}

// addresses is an object whose networks are in the order of the ports.
func (n nova) addresses(i *instance) json.RawMessage {
	type address struct {
		IP      string `json:"addr"`
		Version int    `json:"version"`
		Type    string `json:"OS-EXT-IPS:type"`
		MAC     string `json:"OS-EXT-IPS-MAC:mac_addr"`
	}
	var names []string
	byNetwork := map[string][]address{}
	for _, attached := range where(i.ports, func(p *port) bool { return p.DeviceID == i.id }) {
		name := attached.network.Name
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
		for _, fixed := range attached.FixedIPs {
			byNetwork[name] = append(byNetwork[name], address{fixed.IP, map[bool]int{false: 4, true: 6}[strings.Contains(fixed.IP, ":")], "fixed", attached.MAC})
		}
	}
	members := make([][]byte, len(names))
	for at, name := range names {
		encoded, _ := json.Marshal(map[string][]address{name: byNetwork[name]})
		members[at] = encoded[1 : len(encoded)-1]
	}
	return slices.Concat([]byte("{"), bytes.Join(members, []byte(",")), []byte("}"))
}

// routeLabels serves tags and metadata. Neither moves an instance's time of change.
func (n nova) routeLabels(root string) {
	settled := func(handle func(request, *instance) reply) func(request) reply {
		return n.withInstance(func(r request, i *instance) reply {
			if i.status != "ACTIVE" && i.status != "SHUTOFF" {
				return conflict("update", i)
			}
			return handle(r, i)
		})
	}
	n.route("PUT"+root+"/servers/{id}/tags", settled(func(r request, i *instance) reply {
		if !r.member("tags", &i.Tags) {
			return malformed
		}
		return ok("tags", i.Tags)
	}))
	n.route("DELETE"+root+"/servers/{id}/tags/{tag}", settled(func(r request, i *instance) reply {
		at := slices.Index(i.Tags, r.PathValue("tag"))
		if at < 0 {
			return fault(http.StatusNotFound, "Instance %s has no tag '%s'", i.id, r.PathValue("tag"))
		}
		i.Tags = slices.Delete(i.Tags, at, at+1)
		return noContent
	}))
	n.route("PUT"+root+"/servers/{id}/metadata", settled(func(r request, i *instance) reply {
		if i.Metadata = map[string]string{}; !r.member("metadata", &i.Metadata) {
			return malformed
		}
		return ok("metadata", i.Metadata)
	}))
	n.route("DELETE"+root+"/servers/{id}/metadata/{key}", settled(func(r request, i *instance) reply {
		if _, found := i.Metadata[r.PathValue("key")]; !found {
			return fault(http.StatusNotFound, "Metadata item was not found")
		}
		delete(i.Metadata, r.PathValue("key"))
		return noContent
	}))
}
