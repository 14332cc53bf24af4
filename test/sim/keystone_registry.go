package sim

import (
	"cmp"
	"net/http"
	"slices"
)

// registryState is what admins have registered. The catalog in a token has only the simulator's own services.
type registryState struct {
	regions   []string
	services  []*registeredService
	endpoints []*registeredEndpoint
}

type registeredService struct {
	ID          string `json:"id"`
	Type        string `json:"type"`
	Name        string `json:"name"`
	Description string `json:"description"`
}

type registeredEndpoint struct {
	ID        string `json:"id"`
	ServiceID string `json:"service_id"`
	endpoint
}

func (c *Cloud) routeRegistry(root string) {
	c.route("POST"+root+"/regions", adminOnly(func(r request) reply {
		var made reference
		if !r.member("region", &made) {
			return malformed
		}
		c.regions = append(c.regions, made.ID)
		return created("region", made)
	}))
	c.route("GET"+root+"/services", adminOnly(func(r request) reply {
		return ok("services", where(c.services, func(each *registeredService) bool { return r.allows("type", each.Type) }))
	}))
	c.route("POST"+root+"/services", adminOnly(func(r request) reply {
		made := &registeredService{ID: newHexID()}
		if !r.member("service", made) {
			return malformed
		}
		c.services = append(c.services, made)
		return created("service", made)
	}))
	c.route("DELETE"+root+"/services/{id}", adminOnly(func(r request) reply {
		c.services = slices.DeleteFunc(c.services, func(each *registeredService) bool { return each.ID == r.id() })
		c.endpoints = slices.DeleteFunc(c.endpoints, func(each *registeredEndpoint) bool { return each.ServiceID == r.id() })
		return noContent
	}))
	c.route("GET"+root+"/endpoints", adminOnly(func(r request) reply {
		return ok("endpoints", where(c.endpoints, func(each *registeredEndpoint) bool {
			return r.allows("region_id", each.RegionID)
		}))
	}))
	c.route("POST"+root+"/endpoints", adminOnly(func(r request) reply {
		made := &registeredEndpoint{ID: newHexID()}
		if !r.member("endpoint", made) {
			return malformed
		}
		// Only the older field makes a region that does not exist.
		if made.RegionID != "" && !slices.Contains(c.regions, made.RegionID) {
			return fault(http.StatusBadRequest, "Expecting to find endpoint region_id in endpoint.")
		}
		made.RegionID = cmp.Or(made.RegionID, made.Region)
		made.Region = made.RegionID
		c.endpoints = append(c.endpoints, made)
		return created("endpoint", made)
	}))
	c.route("DELETE"+root+"/endpoints/{id}", adminOnly(func(r request) reply {
		c.endpoints = slices.DeleteFunc(c.endpoints, func(each *registeredEndpoint) bool { return each.ID == r.id() })
		return noContent
	}))
}
