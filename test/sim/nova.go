package sim

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

type computeState struct {
	instances            []*instance
	flavors              []*flavor
	keyPairs             []*keyPair
	groups               []*serverGroup
	hosts                []*Host
	aggregates           []*aggregate
	scheduler, conductor *service
	// pinned takes every new instance, if it is set.
	pinned *Host
	// quotas holds the limits of each project, for all services. What is not there is unlimited.
	quotas map[string]map[string]int
	// held are the projects whose builds are not scheduled, and queued those whose builds wait at their hosts.
	held, queued []string
}

type instance struct {
	bootRequest
	id, projectID, userID string
	flavor                *flavor
	group                 *serverGroup
	host                  *Host
	// extraSpecs are those that its flavor had when it was made.
	extraSpecs map[string]string
	// status is the one that it shows when it has no task.
	status, task, fault string
	// hung and blank tell of the guest, which Nova does not see.
	hung, blank      bool
	boots            int
	running, purged  bool
	created, updated time.Time
	launched         time.Time
	// stranded says that a request to delete it stalls. traceless says that it was deleted before it was scheduled.
	stranded, traceless bool
	// waiting says that its host has yet to touch it. Until then it has no time of change, and shows the present one.
	waiting bool
	// ownPorts were made by Nova, and go with the instance.
	ports, ownPorts []*port
	// actions is its log, newest first.
	actions []instanceAction
}

func (i *instance) set(status, task string) {
	i.status, i.task, i.updated = status, task, time.Now().UTC().Truncate(time.Second)
	i.waiting = false
}

// start boots the guest anew.
func (i *instance) start() {
	i.running, i.hung = true, false
	i.boots++
	i.set("ACTIVE", "")
}

func (i *instance) shutOff() {
	i.running = false
	i.set("SHUTOFF", "")
}

func (i *instance) vmState() string {
	return cmp.Or(map[string]string{
		"SHUTOFF": "stopped", "BUILD": "building", "VERIFY_RESIZE": "resized", "SOFT_DELETED": "soft-delete",
	}[i.status], strings.ToLower(i.status))
}

// shown is the status in the API, where some tasks hide the state.
func (i *instance) shown() string {
	switch {
	case strings.HasPrefix(i.task, "rebuild"):
		return "REBUILD"
	case i.task == "resize_prep":
		return "RESIZE"
	case i.task == "migrating":
		return "MIGRATING"
	case i.task == "rebooting_hard" && i.status == "ACTIVE":
		return "HARD_REBOOT"
	}
	return i.status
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
	c.route("POST"+root+"/servers/{id}/os-interface", n.withInstance(n.attachPort))
	n.routeLabels(root)
	n.routeGuests(root)
	n.routeInventory(root)
	n.routeFlavors(root)
	n.routeServices(root)
	n.routeAggregates(root)
	c.route("GET"+root+"/os-migrations", adminOnly(n.listMigrations))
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
	owner := r.projectID
	if r.admin && r.URL.Query().Has("all_tenants") {
		owner = cmp.Or(r.param("project_id"), r.param("tenant_id"))
	}
	listed := where(n.instances, func(i *instance) bool {
		current := !i.purged && i.status != "SOFT_DELETED"
		if sinceErr == nil {
			current = !i.updated.Before(since) && !i.traceless && !i.waiting
		}
		return current && cmp.Or(owner, i.projectID) == i.projectID && name.MatchString(i.Name) &&
			cmp.Or(strings.ToUpper(r.param("status")), i.shown()) == i.shown() && hasAll(i.Tags, r.param("tags")) &&
			(!r.admin || r.param("host") == "" || i.host != nil && i.host.Name == r.param("host"))
	})
	slices.Reverse(listed)
	views := make([]instanceView, len(listed))
	for at, i := range listed {
		// A listing has the faults of one cell only, and an instance with no host is in another.
		views[at] = n.view(r, i)
		if i.host == nil {
			views[at].Fault = nil
		}
	}
	return page(r, "servers", views, n.pageSize(), func(v instanceView) string { return v.ID })
}

func hasAll(tags []string, wanted string) bool {
	return wanted == "" || !slices.ContainsFunc(strings.Split(wanted, ","), func(tag string) bool { return !slices.Contains(tags, tag) })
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
		i.Metadata = map[string]string{}
		if !r.member("metadata", &i.Metadata) {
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
