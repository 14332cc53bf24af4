package sim

import (
	"net/http"
	"slices"
	"strconv"

	"github.com/google/uuid"
)

type keyPair struct {
	Name      string `json:"name"`
	PublicKey string `json:"public_key"`
	UserID    string `json:"user_id"`
}

type serverGroup struct {
	ID        string   `json:"id"`
	Name      string   `json:"name"`
	Policies  []string `json:"policies"`
	Members   []string `json:"members"`
	ProjectID string   `json:"project_id"`
}

func (n nova) routeInventory(root string) {
	n.route("GET"+root+"/os-availability-zone", n.listZones)
	n.route("GET"+root+"/os-availability-zone/detail", adminOnly(n.listZones))
	n.route("GET"+root+"/limits", func(r request) reply {
		used := n.usage(r.projectID)
		return ok("limits", map[string]map[string]int{"absolute": {
			"maxTotalInstances": n.limit(r.projectID, "instances"), "totalInstancesUsed": used["instances"],
			"maxTotalCores": n.limit(r.projectID, "cores"), "totalCoresUsed": used["cores"],
			"maxTotalRAMSize": n.limit(r.projectID, "ram"), "totalRAMUsed": used["ram"],
		}})
	})
	n.route("PUT"+root+"/os-quota-sets/{id}", n.setQuota("quota_set"))
	n.routeKeyPairs(root)
	n.routeServerGroups(root)
}

func (n nova) listZones(request) reply {
	type state struct {
		Available bool `json:"available"`
	}
	type zone struct {
		Name  string `json:"zoneName"`
		State state  `json:"zoneState"`
	}
	var zones []zone
	for _, each := range n.hosts {
		if listed := (zone{each.Zone, state{true}}); !slices.Contains(zones, listed) {
			zones = append(zones, listed)
		}
	}
	return ok("availabilityZoneInfo", zones)
}

func (c *Cloud) limit(projectID, what string) int {
	if limit, set := c.quotas[projectID][what]; set {
		return limit
	}
	return -1
}

func (c *Cloud) setQuota(key string) func(request) reply {
	return adminOnly(func(r request) reply {
		limits := c.quotas[r.id()]
		if !r.member(key, &limits) {
			return malformed
		}
		c.quotas[r.id()] = limits
		return ok(key, limits)
	})
}

func (c *Cloud) keyPair(who *caller, name string) *keyPair {
	return first(c.keyPairs, func(each *keyPair) bool { return each.Name == name && each.UserID == who.userID })
}

func (n nova) routeKeyPairs(root string) {
	n.route("POST"+root+"/os-keypairs", func(r request) reply {
		made := &keyPair{UserID: r.userID}
		if !r.member("keypair", made) || made.Name == "" {
			return malformed
		}
		if n.keyPair(r.caller, made.Name) != nil {
			return fault(http.StatusConflict, "Key pair '%s' already exists.", made.Name)
		}
		n.keyPairs = append(n.keyPairs, made)
		if microversion(r) < 2 {
			return ok("keypair", made)
		}
		return created("keypair", made)
	})
	n.route("GET"+root+"/os-keypairs", func(r request) reply {
		wrapped := []map[string]*keyPair{}
		for _, own := range where(n.keyPairs, func(each *keyPair) bool { return each.UserID == r.userID }) {
			wrapped = append(wrapped, map[string]*keyPair{"keypair": own})
		}
		return ok("keypairs", wrapped)
	})
	n.route(root[1:]+"/os-keypairs/{id}", func(r request) reply {
		found := n.keyPair(r.caller, r.id())
		switch {
		case found == nil:
			return fault(http.StatusNotFound, "Keypair %s not found for user %s", r.id(), r.userID)
		case r.Method != http.MethodDelete:
			return ok("keypair", found)
		}
		if n.keyPairs = without(n.keyPairs, found); microversion(r) < 2 {
			return accepted
		}
		return noContent
	})
}

func policies(r request) []string {
	if microversion(r) < 15 {
		return []string{"affinity", "anti-affinity"}
	}
	return []string{"affinity", "anti-affinity", "soft-affinity", "soft-anti-affinity"}
}

func (c *Cloud) groupsOf(projectID string) []*serverGroup {
	own := where(c.groups, func(each *serverGroup) bool { return each.ProjectID == projectID })
	for _, group := range own {
		c.withMembers(group)
	}
	return own
}

func (c *Cloud) withMembers(group *serverGroup) *serverGroup {
	group.Members = []string{}
	for _, member := range where(c.instances, func(i *instance) bool { return i.group == group && i.status != "DELETED" }) {
		group.Members = append(group.Members, member.id)
	}
	return group
}

func (n nova) routeServerGroups(root string) {
	n.route("POST"+root+"/os-server-groups", func(r request) reply {
		made := &serverGroup{ID: uuid.NewString(), ProjectID: r.projectID}
		if !r.member("server_group", made) {
			return malformed
		}
		if len(made.Policies) != 1 || !slices.Contains(policies(r), made.Policies[0]) || made.Name == "" || len([]rune(made.Name)) > 255 {
			return fault(http.StatusBadRequest, "Invalid input for field/attribute server_group.")
		}
		if limit := n.limit(r.projectID, "server_groups"); limit >= 0 && len(n.groupsOf(r.projectID)) >= limit {
			return fault(http.StatusForbidden, "Quota exceeded, too many server groups.")
		}
		made.Members = []string{}
		n.groups = append(n.groups, made)
		return ok("server_group", made)
	})
	n.route("GET"+root+"/os-server-groups", func(r request) reply {
		own := n.groupsOf(r.projectID)
		// This collection is cut at the page size with no link to the rest.
		offset, _ := strconv.Atoi(r.param("offset"))
		own = own[min(max(offset, 0), len(own)):]
		return ok("server_groups", own[:min(len(own), n.pageSize())])
	})
	n.route(root[1:]+"/os-server-groups/{id}", func(r request) reply {
		found := first(n.groups, func(each *serverGroup) bool { return each.ID == r.id() && r.sees(each.ProjectID) })
		if found == nil {
			return fault(http.StatusNotFound, "Instance group %s could not be found.", r.id())
		}
		if r.Method != http.MethodDelete {
			return ok("server_group", n.withMembers(found))
		}
		n.groups = without(n.groups, found)
		return noContent
	})
}
