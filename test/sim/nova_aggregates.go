package sim

import (
	"net/http"
	"slices"
	"strconv"

	"github.com/google/uuid"
)

const zoneKey = "availability_zone"

type aggregate struct {
	ID       int               `json:"id"`
	UUID     string            `json:"uuid"`
	Name     string            `json:"name"`
	Zone     *string           `json:"availability_zone"`
	Hosts    []string          `json:"hosts"`
	Metadata map[string]string `json:"metadata"`
}

func (c *Cloud) addAggregate(name string, metadata map[string]string) *aggregate {
	made := &aggregate{
		ID: 1, UUID: uuid.NewString(), Name: name, Zone: orNull(metadata[zoneKey]), Hosts: []string{}, Metadata: copyOf(metadata),
	}
	if len(c.aggregates) > 0 {
		made.ID += c.aggregates[len(c.aggregates)-1].ID
	}
	c.aggregates = append(c.aggregates, made)
	return made
}

// AddAggregate makes a host aggregate, beside those of the zones.
func (c *Cloud) AddAggregate(name string, metadata map[string]string, hosts ...string) {
	c.locked(func() { c.addAggregate(name, metadata).Hosts = append([]string{}, hosts...) })
}

func (n nova) routeAggregates(root string) {
	with := func(handle func(request, *aggregate) reply) func(request) reply {
		return adminOnly(func(r request) reply {
			if found := first(n.aggregates, func(a *aggregate) bool { return strconv.Itoa(a.ID) == r.id() }); found != nil {
				return handle(r, found)
			}
			return fault(http.StatusNotFound, "Aggregate %s could not be found.", r.id())
		})
	}
	n.route("GET"+root+"/os-aggregates", adminOnly(func(request) reply { return ok("aggregates", n.aggregates) }))
	n.route("POST"+root+"/os-aggregates", adminOnly(func(r request) reply {
		var asked reference
		if !r.member("aggregate", &asked) {
			return malformed
		}
		return ok("aggregate", n.addAggregate(asked.Name, nil))
	}))
	n.route("POST"+root+"/os-aggregates/{id}/action", with(n.changeAggregate))
	n.route("DELETE"+root+"/os-aggregates/{id}", with(func(_ request, found *aggregate) reply {
		if len(found.Hosts) > 0 {
			return fault(http.StatusBadRequest, "Cannot remove aggregate %d. Reason: Host aggregate is not empty.", found.ID)
		}
		n.aggregates = without(n.aggregates, found)
		return reply{status: http.StatusOK}
	}))
}

func (n nova) changeAggregate(r request, a *aggregate) reply {
	asked := struct {
		Host     string            `json:"host"`
		Metadata map[string]string `json:"metadata"`
	}{Metadata: a.Metadata}
	switch {
	case r.member("add_host", &asked):
		if n.Host(asked.Host) == nil {
			return fault(http.StatusNotFound, "Compute host %s could not be found.", asked.Host)
		}
		a.Hosts = append(a.Hosts, asked.Host)
	case r.member("remove_host", &asked):
		a.Hosts = slices.DeleteFunc(a.Hosts, func(host string) bool { return host == asked.Host })
	case !r.member("set_metadata", &asked):
		return malformed
	}
	return ok("aggregate", a)
}
