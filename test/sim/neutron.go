package sim

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
)

type networkState struct {
	networks       []*network
	subnets        []*subnet
	securityGroups []*securityGroup
	ports          []*port
	trunks         []*trunk
	rules          []*securityRule
	routers        []*router
	floatingIPs    []*floatingIP
}

// resource is what all of Neutron's resources have.
type resource struct {
	ID          string    `json:"id"`
	Name        string    `json:"name"`
	Description string    `json:"description"`
	ProjectID   string    `json:"project_id"`
	TenantID    string    `json:"tenant_id"`
	Tags        []string  `json:"tags"`
	Created     time.Time `json:"created_at"`
	// public resources are seen by every project.
	public bool
	// sharedWith holds the other projects that see it.
	sharedWith []string
}

func (r *resource) common() *resource { return r }

// assign gives a new resource its identity. The tags of a port's create request are dropped.
func (r *resource) assign(owner *caller) {
	r.ID, r.ProjectID, r.TenantID, r.Tags = uuid.NewString(), owner.projectID, owner.projectID, []string{}
	r.Created = time.Now().UTC().Truncate(time.Second)
}

type neutronResource[T any] interface {
	*T
	common() *resource
}

func neutronFault(status int, kind, format string, args ...any) *reply {
	return new(answer(status, "NeutronError", faultBody{Type: kind, Message: fmt.Sprintf(format, args...)}))
}

func badRequest(resource, format string, args ...any) *reply {
	return neutronFault(http.StatusBadRequest, "BadRequest", "Bad %s request: %s.", resource, fmt.Sprintf(format, args...))
}

func invalidInput(format string, args ...any) *reply {
	return neutronFault(http.StatusBadRequest, "InvalidInput", "Invalid input for operation: %s.", fmt.Sprintf(format, args...))
}

func notFound(kind, id string) *reply {
	return neutronFault(http.StatusNotFound, kind+"NotFound", "%s %s could not be found.", kind, id)
}

func disallowed(rule string) *reply {
	return neutronFault(http.StatusForbidden, "PolicyNotAuthorized", "(rule:%s) is disallowed by policy", rule)
}

func unrecognized(err error) *reply {
	return neutronFault(http.StatusBadRequest, "HTTPBadRequest", "Unrecognized attribute(s): %v", err)
}

// checkQuota refuses more of a resource than a project may have.
func checkQuota[T any, P neutronResource[T]](c *Cloud, owner *caller, what string, items []*T, more int) *reply {
	limit := c.limit(owner.projectID, what)
	if limit >= 0 && len(where(items, func(item *T) bool { return P(item).common().ProjectID == owner.projectID }))+more > limit {
		return neutronFault(http.StatusConflict, "OverQuota", "Quota exceeded for resources: ['%s'].", what)
	}
	return nil
}

func lookUp[T any, P neutronResource[T]](who *caller, items []*T, id string) *T {
	return first(items, func(item *T) bool { return P(item).common().ID == id && P(item).common().visibleTo(who) })
}

func (r *resource) visibleTo(who *caller) bool {
	return r.public || who.sees(r.ProjectID) || slices.Contains(r.sharedWith, who.projectID)
}

// collection is one kind of resource. Its functions return nil, or the reason why not.
type collection[T any] struct {
	path, kind string
	items      *[]*T
	add        func(*caller, *T) *reply
	// addAll, if set, takes a bulk request: all of it, or nothing.
	addAll func(*caller, []*T) *reply
	// update, if set, changes what is more than a name or a description.
	update func(request, *T) *reply
	remove func(*T) *reply
}

func (k collection[T]) plural() string   { return strings.ReplaceAll(k.path, "-", "_") }
func (k collection[T]) singular() string { return strings.TrimSuffix(k.plural(), "s") }

// withResource finds the resource that a path names.
func withResource[T any, P neutronResource[T]](k collection[T], handle func(request, *T) reply) func(request) reply {
	return func(r request) reply {
		found := lookUp[T, P](r.caller, *k.items, r.id())
		switch {
		case found == nil:
			return *notFound(k.kind, r.id())
		case r.Method != http.MethodGet && !r.sees(P(found).common().ProjectID):
			return *disallowed("update_" + k.singular())
		}
		return handle(r, found)
	}
}

func createResource[T any, P neutronResource[T]](c *Cloud, k collection[T], r request) reply {
	key, all := k.singular(), []*T{new(T)}
	err := r.strictMember(key, all[0])
	if k.addAll != nil && r.member(k.plural(), &all) {
		key, err = k.plural(), r.strictMember(k.plural(), &all)
	}
	if err != nil {
		return *unrecognized(err)
	}
	for _, made := range all {
		if common := P(made).common(); len([]rune(common.Description)) > 255 || len([]rune(common.Name)) > 255 {
			return *neutronFault(http.StatusBadRequest, "HTTPBadRequest", "Invalid input: it exceeds maximum length of 255.")
		} else if common.Tags != nil && k.singular() != "port" {
			return *neutronFault(http.StatusBadRequest, "HTTPBadRequest", "Attribute 'tags' not allowed in POST")
		}
	}
	if refusal := checkQuota[T, P](c, r.caller, k.singular(), *k.items, len(all)); refusal != nil {
		return *refusal
	}
	if key == k.plural() {
		return *cmp.Or(k.addAll(r.caller, all), new(created(key, all)))
	}
	return *cmp.Or(k.add(r.caller, all[0]), new(created(key, all[0])))
}

func routeCollection[T any, P neutronResource[T]](c *Cloud, k collection[T]) {
	root := " /network/v2.0/" + k.path
	with := func(handle func(request, *T) reply) func(request) reply { return withResource[T, P](k, handle) }
	c.route("GET"+root, func(r request) reply {
		c.defaultGroup(r.caller)
		listed := where(*k.items, func(item *T) bool {
			return P(item).common().visibleTo(r.caller) && matches(r.URL.Query(), P(item).common(), item)
		})
		return page(r, k.plural(), listed, defaultPageSize, func(item *T) string { return P(item).common().ID })
	})
	c.route("POST"+root, func(r request) reply { return createResource[T, P](c, k, r) })
	c.route("GET"+root+"/{id}", with(func(_ request, found *T) reply { return ok(k.singular(), found) }))
	c.route("PUT"+root+"/{id}", with(func(r request, found *T) reply {
		if k.update != nil {
			if refusal := k.update(r, found); refusal != nil {
				return *refusal
			}
		}
		common := P(found).common()
		r.member(k.singular(), &labels{&common.Name, &common.Description})
		return ok(k.singular(), found)
	}))
	c.route("PUT"+root+"/{id}/tags", with(func(r request, found *T) reply {
		r.member("tags", &P(found).common().Tags)
		return ok("tags", P(found).common().Tags)
	}))
	c.route("PUT"+root+"/{id}/tags/{tag}", with(func(r request, found *T) reply {
		if common := P(found).common(); !slices.Contains(common.Tags, r.PathValue("tag")) {
			common.Tags = append(common.Tags, r.PathValue("tag"))
		}
		return reply{status: http.StatusCreated}
	}))
	c.route("DELETE"+root+"/{id}", with(func(_ request, found *T) reply {
		if refusal := k.remove(found); refusal != nil {
			return *refusal
		}
		*k.items = without(*k.items, found)
		return noContent
	}))
}

// labels are what any PUT may change.
type labels struct {
	Name        *string `json:"name"`
	Description *string `json:"description"`
}

// optional tells a null in a request from a member that is left out.
type optional[T any] struct {
	given bool
	value T
}

func (o *optional[T]) UnmarshalJSON(data []byte) error {
	o.given = true
	return json.Unmarshal(data, &o.value)
}

// or returns the value of the request, or else the current one.
func (o *optional[T]) or(current T) T {
	if o.given {
		return o.value
	}
	return current
}

// nullable is text that is shown as null when it is empty.
type nullable string

func (n nullable) MarshalJSON() ([]byte, error) { return json.Marshal(orNull(string(n))) }

// matches applies a listing's filters. A filter that is given twice takes either value.
func matches(query url.Values, common *resource, item any) bool {
	var fields map[string]any
	for key, values := range query {
		hasAny := slices.ContainsFunc(strings.Split(values[0], ","), func(tag string) bool { return slices.Contains(common.Tags, tag) })
		verdict, known := map[string]bool{
			"tags": hasAll(common.Tags, values[0]), "not-tags": !hasAll(common.Tags, values[0]), "tags-any": hasAny,
			"not-tags-any": !hasAny,
			"id":           slices.Contains(values, common.ID), "name": slices.Contains(values, common.Name), "limit": true,
			"marker": true, "fields": true,
			"sort_key": true, "sort_dir": true,
		}[key]
		if listed, isPort := item.(*port); isPort && !known {
			verdict, known = listed.matches(key, values)
		}
		if !known && fields == nil {
			encoded, _ := json.Marshal(item)
			_ = json.Unmarshal(encoded, &fields)
		}
		if !known {
			verdict = slices.ContainsFunc(values, func(value string) bool { return strings.EqualFold(value, fmt.Sprint(fields[key])) })
		}
		if !verdict {
			return false
		}
	}
	return true
}

func (c *Cloud) routeNeutron() {
	routeCollection(c, collection[network]{
		path: "networks", kind: "Network", items: &c.networks, add: c.addNetwork, update: c.updateNetwork, remove: c.removeNetwork,
	})
	routeCollection(c, collection[subnet]{
		path: "subnets", kind: "Subnet", items: &c.subnets, add: c.addSubnet, update: c.updateSubnet, remove: c.removeSubnet,
	})
	routeCollection(c, collection[port]{
		path: "ports", kind: "Port", items: &c.ports, add: c.addPort, update: c.updatePort, remove: c.removeUsersPort,
	})
	routeCollection(c, collection[trunk]{path: "trunks", kind: "Trunk", items: &c.trunks, add: c.addTrunk, remove: c.removeTrunk})
	c.routeSecurityGroups()
	c.routeRouters()
	c.routeFloatingIPs()
	c.route("POST /network/v2.0/rbac-policies", c.shareNetwork)
	c.route("PUT /network/v2.0/quotas/{id}", c.setQuota("quota"))
	c.route("GET /network/v2.0/extensions", func(request) reply { return ok("extensions", []reference{}) })
}
