package sim

import (
	"cmp"
	"maps"
	"net/http"
	"strings"

	"github.com/google/uuid"
)

type flavor struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	VCPUs     int    `json:"vcpus"`
	RAM       int    `json:"ram"`
	Disk      int    `json:"disk"`
	Ephemeral int    `json:"OS-FLV-EXT-DATA:ephemeral"`
	Public    bool   `json:"os-flavor-access:is_public"`

	extraSpecs map[string]string
}

type flavorDetails struct {
	*flavor
	ExtraSpecs map[string]string `json:"extra_specs,omitzero"`
}

func (f *flavor) details(r request) flavorDetails {
	if microversion(r) < 61 {
		return flavorDetails{flavor: f}
	}
	return flavorDetails{f, copyOf(f.extraSpecs)}
}

func (n nova) routeFlavors(root string) {
	with := func(handle func(request, *flavor) reply) func(request) reply {
		return func(r request) reply {
			if found := first(n.flavors, func(f *flavor) bool { return f.ID == r.id() }); found != nil {
				return handle(r, found)
			}
			return fault(http.StatusNotFound, "Flavor %s could not be found.", r.id())
		}
	}
	n.route("GET"+root+"/flavors", n.listFlavors)
	n.route("GET"+root+"/flavors/detail", n.listFlavors)
	n.route("POST"+root+"/flavors", adminOnly(func(r request) reply {
		made := &flavor{Public: true}
		if !r.member("flavor", made) {
			return malformed
		}
		made.ID = cmp.Or(made.ID, uuid.NewString())
		n.flavors = append(n.flavors, made)
		return ok("flavor", made.details(r))
	}))
	n.route("GET"+root+"/flavors/{id}", with(func(r request, f *flavor) reply { return ok("flavor", f.details(r)) }))
	n.route("DELETE"+root+"/flavors/{id}", adminOnly(with(func(_ request, f *flavor) reply {
		n.flavors = without(n.flavors, f)
		return accepted
	})))
	n.route("GET"+root+"/flavors/{id}/os-extra_specs",
		with(func(_ request, f *flavor) reply { return ok("extra_specs", copyOf(f.extraSpecs)) }))
	n.route("POST"+root+"/flavors/{id}/os-extra_specs", adminOnly(with(func(r request, f *flavor) reply {
		if !r.member("extra_specs", &f.extraSpecs) {
			return malformed
		}
		return ok("extra_specs", f.extraSpecs)
	})))
}

// listFlavors shows even an admin the private ones only on request.
func (n nova) listFlavors(r request) reply {
	var listed []flavorDetails
	for _, each := range n.flavors {
		if each.Public || r.admin && strings.EqualFold(r.param("is_public"), "none") {
			listed = append(listed, each.details(r))
		}
	}
	return page(r, "flavors", listed, n.pageSize(), func(f flavorDetails) string { return f.ID })
}

// SetFlavor adds extra specs to a flavor, which it makes, as a private one, if there is none of that name.
// Instances keep the extra specs that they were made with.
func (c *Cloud) SetFlavor(name string, extraSpecs map[string]string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	found := first(c.flavors, func(f *flavor) bool { return f.Name == name })
	if found == nil {
		found = &flavor{ID: uuid.NewString(), Name: name, VCPUs: 2, RAM: 2048, Disk: 10}
		c.flavors = append(c.flavors, found)
	}
	found.extraSpecs = copyOf(found.extraSpecs)
	maps.Copy(found.extraSpecs, extraSpecs)
}
