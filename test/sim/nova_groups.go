package sim

import (
	"net/http"
	"slices"
	"strconv"

	"github.com/google/uuid"
)

type serverGroup struct {
	ID        string   `json:"id"`
	Name      string   `json:"name"`
	Policies  []string `json:"policies"`
	Members   []string `json:"members"`
	ProjectID string   `json:"project_id"`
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
