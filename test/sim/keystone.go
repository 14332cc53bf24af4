package sim

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"time"
)

type identityState struct {
	projects     []*project
	users        []*user
	roles        []*role
	applications []*application
	tokens       map[string]*caller
	registryState
}

type reference struct {
	ID     string     `json:"id,omitempty"`
	Name   string     `json:"name,omitempty"`
	Domain *reference `json:"domain,omitempty"`
}

var defaultDomain = &reference{ID: "default", Name: "Default"}

// is reports whether a reference means the thing with this ID and name. A name needs its domain.
func (r reference) is(id, name string) bool {
	if r.ID != "" {
		return r.ID == id
	}
	return r.Name == name && r.Domain != nil &&
		(r.Domain.ID == defaultDomain.ID || r.Domain.ID == "" && r.Domain.Name == defaultDomain.Name)
}

type project struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	DomainID string `json:"domain_id"`
}

type user struct {
	ID          string `json:"id"`
	Name        string `json:"name"`
	DomainID    string `json:"domain_id"`
	Password    string `json:"password,omitempty"`
	Description string `json:"description,omitempty"`
	// roles has one role for each project, and for the system.
	roles map[string]*role
}

const system = "system"

type role struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

type application struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Secret string `json:"secret"`
	owner  caller
}

func (c *Cloud) routeKeystone() {
	const root = " /identity/v3"
	c.open("POST"+root+"/auth/tokens", c.logIn)
	c.route("GET"+root+"/roles", adminOnly(func(r request) reply {
		return ok("roles", where(c.roles, func(each *role) bool { return r.allows("name", each.Name) }))
	}))
	c.route("GET"+root+"/projects", adminOnly(func(r request) reply {
		return ok("projects", where(c.projects, func(each *project) bool { return r.allows("name", each.Name) }))
	}))
	c.route("POST"+root+"/projects", adminOnly(func(r request) reply {
		made := &project{ID: newHexID(), DomainID: defaultDomain.ID}
		if !r.member("project", made) {
			return malformed
		}
		c.projects = append(c.projects, made)
		return created("project", made)
	}))
	c.route("POST"+root+"/users", adminOnly(func(r request) reply {
		made := &user{ID: newHexID(), DomainID: defaultDomain.ID, roles: map[string]*role{}}
		if !r.member("user", made) {
			return malformed
		}
		if first(c.users, func(each *user) bool { return each.Name == made.Name && each.DomainID == made.DomainID }) != nil {
			return fault(http.StatusConflict,
				"Conflict occurred attempting to store user - Duplicate entry found with name %s at domain ID %s.",
				made.Name, made.DomainID)
		}
		c.users = append(c.users, made)
		return created("user", reference{ID: made.ID, Name: made.Name})
	}))
	c.route("PATCH"+root+"/users/{id}", adminOnly(c.withUser(func(r request, found *user) reply {
		if !r.member("user", found) {
			return malformed
		}
		// A new password revokes the user's tokens.
		c.revokeTokens(found)
		return ok("user", reference{ID: found.ID, Name: found.Name})
	})))
	c.route("GET"+root+"/users", adminOnly(func(r request) reply {
		shown := []user{}
		for _, each := range where(c.users, func(each *user) bool { return r.allows("name", each.Name) }) {
			shown = append(shown, user{ID: each.ID, Name: each.Name, DomainID: each.DomainID, Description: each.Description})
		}
		return ok("users", shown)
	}))
	c.route("DELETE"+root+"/users/{id}", adminOnly(c.withUser(func(_ request, found *user) reply {
		c.users = without(c.users, found)
		c.applications = where(c.applications, func(each *application) bool { return each.owner.userID != found.ID })
		c.revokeTokens(found)
		return noContent
	})))
	for _, scope := range []string{"/projects/{project}", "/system"} {
		c.route("PUT"+root+scope+"/users/{id}/roles/{role}", adminOnly(c.withUser(func(r request, found *user) reply {
			found.roles[cmp.Or(r.PathValue("project"), system)] = first(c.roles, func(each *role) bool {
				return each.ID == r.PathValue("role")
			})
			return noContent
		})))
		c.route("HEAD"+root+scope+"/users/{id}/roles/{role}", adminOnly(c.withUser(func(r request, found *user) reply {
			if has := found.roles[cmp.Or(r.PathValue("project"), system)]; has == nil || has.ID != r.PathValue("role") {
				return reply{status: http.StatusNotFound}
			}
			return noContent
		})))
	}
	c.routeRegistry(root)
	c.route("POST"+root+"/users/{id}/application_credentials", func(r request) reply {
		made := &application{ID: newHexID(), Secret: newHexID(), owner: *r.caller}
		if r.id() != r.userID || !r.member("application_credential", made) {
			return forbidden
		}
		c.applications = append(c.applications, made)
		return created("application_credential", made)
	})
}

func (c *Cloud) revokeTokens(of *user) {
	maps.DeleteFunc(c.tokens, func(_ string, holder *caller) bool { return holder.userID == of.ID })
}

func (c *Cloud) withUser(handle func(request, *user) reply) func(request) reply {
	return func(r request) reply {
		if found := first(c.users, func(each *user) bool { return each.ID == r.id() }); found != nil {
			return handle(r, found)
		}
		return fault(http.StatusNotFound, "Could not find user: %s.", r.id())
	}
}

type login struct {
	Identity struct {
		Methods  []string `json:"methods"`
		Password struct {
			User struct {
				reference
				Password string `json:"password"`
			} `json:"user"`
		} `json:"password"`
		Application struct {
			ID     string    `json:"id"`
			Name   string    `json:"name"`
			Secret string    `json:"secret"`
			User   reference `json:"user"`
		} `json:"application_credential"`
	} `json:"identity"`
	Scope *struct {
		Project reference `json:"project"`
		System  *struct{} `json:"system"`
	} `json:"scope"`
}

func (c *Cloud) logIn(r request) reply {
	var asked login
	if !r.member("auth", &asked) {
		return malformed
	}
	if slices.Contains(asked.Identity.Methods, "application_credential") {
		given := asked.Identity.Application
		holder := first(c.users, func(each *user) bool { return given.User.is(each.ID, each.Name) })
		found := first(c.applications, func(each *application) bool {
			return each.ID == given.ID || each.Name == given.Name && holder != nil && holder.ID == each.owner.userID
		})
		if found == nil || found.Secret != given.Secret || asked.Scope != nil {
			return unauthorized
		}
		return c.issueToken(found.owner)
	}
	given := asked.Identity.Password.User
	found := first(c.users, func(each *user) bool { return given.is(each.ID, each.Name) })
	if found == nil || found.Password != given.Password || asked.Scope == nil {
		return unauthorized
	}
	if granted := found.roles[system]; asked.Scope.System != nil && granted != nil {
		return c.issueToken(caller{userID: found.ID, admin: granted.Name == "admin"})
	}
	scope := first(c.projects, func(each *project) bool { return asked.Scope.Project.is(each.ID, each.Name) })
	if scope == nil || found.roles[scope.ID] == nil {
		return unauthorized
	}
	return c.issueToken(caller{userID: found.ID, projectID: scope.ID, admin: found.roles[scope.ID].Name == "admin"})
}

type catalogEntry struct {
	Type      string     `json:"type"`
	Name      string     `json:"name"`
	Endpoints []endpoint `json:"endpoints"`
}

type endpoint struct {
	Interface string `json:"interface"`
	Region    string `json:"region"`
	RegionID  string `json:"region_id"`
	URL       string `json:"url"`
}

func (c *Cloud) issueToken(holder caller) reply {
	var catalog []catalogEntry
	for _, service := range [][3]string{
		{"identity", "keystone", "/identity/v3"}, {"compute", "nova", "/compute/v2.1"}, {"network", "neutron", "/network"},
		{"image", "glance", "/image"}, {"block-storage", "cinder", "/volume/v3"}, {"volumev3", "cinderv3", "/volume/v3"},
		{"compute-quirky", "nova-quirky", "/compute-quirky/v2.1"}, {"load-balancer", "octavia", "/load-balancer"},
	} {
		address := c.url + service[2]
		catalog = append(catalog,
			catalogEntry{service[0], service[1], []endpoint{{"public", Region, Region, address}, {"internal", Region, Region, address}}})
	}
	var scope *reference
	if found := first(c.projects, func(each *project) bool { return each.ID == holder.projectID }); found != nil {
		scope = &reference{found.ID, found.Name, defaultDomain}
	}
	who := first(c.users, func(each *user) bool { return each.ID == holder.userID })
	now := time.Now().UTC().Truncate(time.Second)
	result := created("token", struct {
		IssuedAt  time.Time      `json:"issued_at"`
		ExpiresAt time.Time      `json:"expires_at"`
		User      reference      `json:"user"`
		Project   *reference     `json:"project,omitempty"`
		Roles     []*role        `json:"roles"`
		Catalog   []catalogEntry `json:"catalog"`
	}{
		now, now.Add(time.Hour), reference{who.ID, who.Name, defaultDomain}, scope,
		[]*role{who.roles[cmp.Or(holder.projectID, system)]}, catalog,
	})
	result.token = newHexID()
	c.tokens[result.token] = &holder
	return result
}
