package sim

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
)

const (
	active        = "ACTIVE"
	pendingCreate = "PENDING_CREATE"
	pendingUpdate = "PENDING_UPDATE"
	pendingDelete = "PENDING_DELETE"
	offline       = "OFFLINE"
)

type balancerState struct {
	balancers      []*balancer
	listeners      []*listener
	pools          []*pool
	members        []*member
	monitors       []*monitor
	balancerFlavor balancerFlavor
	heldBalancers  []string
	ovnByDefault   []string
	outages        []Outage
}

type balancerProvider struct {
	Name string `json:"name"`
}

type balancerFlavor struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Enabled bool   `json:"enabled"`
}

// part is what a load balancer and all its parts have. With amphora nothing comes ONLINE by itself, as in a cloud
// whose amphorae never report.
type part struct {
	ID           string   `json:"id"`
	Name         string   `json:"name"`
	ProjectID    string   `json:"project_id"`
	Tags         []string `json:"tags"`
	Up           *bool    `json:"admin_state_up"`
	Provisioning string   `json:"provisioning_status"`
	Operating    string   `json:"operating_status"`
	Created      string   `json:"created_at"`
	balancer     *balancer
}

func (p *part) common() *part { return p }

type octaviaResource[T any] interface {
	*T
	common() *part
}

// partID is how one part names another.
type partID struct {
	ID string `json:"id"`
}

func octaviaFault(status int, format string, args ...any) *reply {
	return &reply{status: status, body: struct {
		Code  string  `json:"faultcode"`
		Text  string  `json:"faultstring"`
		Debug *string `json:"debuginfo"`
	}{Code: map[bool]string{false: "Client", true: "Server"}[status >= http.StatusInternalServerError], Text: fmt.Sprintf(format, args...)}}
}

func failedValidation(format string, args ...any) *reply {
	return octaviaFault(http.StatusBadRequest, "Validation failure: "+format, args...)
}

// parts is one kind of Octavia's resources. Its functions return nil, or the reason why not.
type parts[T any] struct {
	path, kind, quota string
	items             *[]*T
	// filters are those that a listing takes beside the common ones.
	filters []string
	// within, if set, selects the items under a request's path.
	within func(request) (func(*T) bool, *reply)
	// check finds the load balancer of a new item, and changes nothing else.
	check func(request, *T) *reply
	// add joins an item to the other parts, and remove takes it from them. Either may be nil.
	add, remove func(*T)
	// provisioned, if set, is the provider's work on a new item.
	provisioned func(*T)
	// update returns a change, which shows at once, while it is still pending.
	update func(request, *T) (func(), *reply)
	// removing, if set, sees a deletion that the load balancer is ready for.
	removing func(request, *T) *reply
}

func (k parts[T]) plural() string   { return k.path[strings.LastIndex(k.path, "/")+1:] }
func (k parts[T]) singular() string { return strings.TrimSuffix(k.plural(), "s") }

// findPart tells a part that is another project's from one that does not exist, as Neutron does not.
func findPart[T any, P octaviaResource[T]](who *caller, kind string, items []*T, id string) (*T, *reply) {
	found := first(items, func(item *T) bool { return P(item).common().ID == id })
	switch {
	case found == nil:
		return nil, octaviaFault(http.StatusNotFound, "%s %s not found.", kind, id)
	case !who.sees(P(found).common().ProjectID):
		return nil, octaviaFault(http.StatusForbidden, "Policy does not allow this request to be performed.")
	}
	return found, nil
}

func listParts[T any, P octaviaResource[T]](k parts[T], r request) reply {
	for key := range r.URL.Query() {
		common := []string{
			"id", "name", "project_id", "provisioning_status", "tags", "tags-any", "not-tags", "not-tags-any", "limit", "marker", "fields",
		}
		if !slices.Contains(common, key) && !slices.Contains(k.filters, key) {
			return *octaviaFault(http.StatusBadRequest, "One or more arguments are either duplicate or invalid")
		}
	}
	if !r.sees(cmp.Or(r.param("project_id"), r.projectID)) {
		return *octaviaFault(http.StatusForbidden, "Policy does not allow this request to be performed.")
	}
	items := *k.items
	if k.within != nil {
		under, refusal := k.within(r)
		if refusal != nil {
			return *refusal
		}
		items = where(items, under)
	}
	query := r.URL.Query()
	for _, key := range []string{"loadbalancer_id", "load_balancer_id"} {
		if query.Has(key) {
			items = where(items, func(item *T) bool { return P(item).common().balancer.ID == query.Get(key) })
		}
		query.Del(key)
	}
	query.Del("pool_id")
	items = where(items, func(item *T) bool {
		p := P(item).common()
		return r.sees(p.ProjectID) && matches(query, &resource{ID: p.ID, Name: p.Name, Tags: p.Tags}, item)
	})
	return page(r, k.plural(), items, defaultPageSize, func(item *T) string { return P(item).common().ID })
}

func createPart[T any, P octaviaResource[T]](c *Cloud, k parts[T], r request) reply {
	made := new(T)
	if refusal := decodePart(r, k.singular(), made); refusal != nil {
		return *refusal
	}
	p := P(made).common()
	if len([]rune(p.Name)) > 255 {
		return *octaviaFault(http.StatusBadRequest,
			"Invalid input for field/attribute name. Value should have a maximum character requirement of 255")
	}
	owned := where(*k.items, func(item *T) bool { return P(item).common().ProjectID == r.projectID })
	if limit := c.limit(r.projectID, k.quota); limit >= 0 && len(owned) >= limit {
		return *octaviaFault(http.StatusForbidden, "Quota has been met for resources: %s", k.kind)
	}
	p.ID, p.Operating = uuid.NewString(), offline
	if refusal := k.check(r, made); refusal != nil {
		return *refusal
	}
	p.ProjectID, p.Tags, p.Up = p.balancer.ProjectID, append([]string{}, p.Tags...), orTrue(p.Up)
	p.Created = time.Now().UTC().Format("2006-01-02T15:04:05")
	*k.items = append(*k.items, made)
	if k.add != nil {
		k.add(made)
	}
	c.provision(p, pendingCreate, func() {
		if k.provisioned != nil {
			k.provisioned(made)
		}
	})
	return created(k.singular(), made)
}

func routeParts[T any, P octaviaResource[T]](c *Cloud, root string, k parts[T]) {
	root += k.path
	with := func(handle func(request, *T, *part) reply) func(request) reply {
		return func(r request) reply {
			found, refusal := findPart[T, P](r.caller, k.kind, *k.items, r.id())
			if refusal == nil && r.Method != http.MethodGet {
				refusal = P(found).common().checkMutable(r)
			}
			if refusal != nil {
				return *refusal
			}
			return handle(r, found, P(found).common())
		}
	}
	c.route("GET"+root, func(r request) reply { return listParts[T, P](k, r) })
	c.route("POST"+root, func(r request) reply { return createPart[T, P](c, k, r) })
	c.route("GET"+root+"/{id}", with(func(_ request, found *T, _ *part) reply { return ok(k.singular(), found) }))
	c.route("PUT"+root+"/{id}", with(func(r request, found *T, p *part) reply {
		change, refusal := k.update(r, found)
		if refusal != nil {
			return *refusal
		}
		change()
		c.provision(p, pendingUpdate, func() {})
		return ok(k.singular(), found)
	}))
	c.route("DELETE"+root+"/{id}", with(func(r request, found *T, p *part) reply {
		if k.removing != nil {
			if refusal := k.removing(r, found); refusal != nil {
				return *refusal
			}
		}
		c.provision(p, pendingDelete, func() {
			*k.items = without(*k.items, found)
			if k.remove != nil {
				k.remove(found)
			}
		})
		return noContent
	}))
}

// partChange is what a PUT may change in any part.
type partChange struct {
	Name optional[string]   `json:"name"`
	Tags optional[[]string] `json:"tags"`
	Up   *bool              `json:"admin_state_up"`
}

func (change *partChange) apply(p *part) {
	p.Name, p.Tags, p.Up = change.Name.or(p.Name), append([]string{}, change.Tags.or(p.Tags)...), cmp.Or(change.Up, p.Up)
}

func decodePart(r request, key string, into any) *reply {
	if err := r.strictMember(key, into); err != nil {
		return octaviaFault(http.StatusBadRequest, "Invalid input for field/attribute %s: %v", key, err)
	}
	return nil
}

// checkMutable lets one change through at a time. All that a load balancer in error takes is its own deletion.
func (p *part) checkMutable(r request) *reply {
	switch b := p.balancer; {
	case b.Provisioning == active, p == &b.part && b.Provisioning == "ERROR" && r.Method == http.MethodDelete:
		return nil
	case p == &b.part:
		return octaviaFault(http.StatusConflict, "Invalid state %s of loadbalancer resource %s", b.Provisioning, b.ID)
	}
	return p.balancer.checkActive()
}

func (b *balancer) checkActive() *reply {
	if b.Provisioning != active {
		return octaviaFault(http.StatusConflict, "Load Balancer %s is immutable and cannot be updated.", b.ID)
	}
	return nil
}

// provision keeps a part and its load balancer pending for a step, and then makes the change.
func (c *Cloud) provision(p *part, pending string, change func()) {
	p.balancer.Provisioning = pendingUpdate
	p.Provisioning = pending
	var finish func()
	finish = func() {
		if slices.Contains(c.heldBalancers, p.ProjectID) {
			c.later(finish)
			return
		}
		c.watchTargets(p.balancer, change)
		p.Provisioning = active
		if p.balancer.failed {
			p.balancer.Provisioning = "ERROR"
		} else {
			p.balancer.Provisioning = active
		}
	}
	c.later(finish)
}

func (c *Cloud) routeOctavia() {
	for _, version := range []string{"v2", "v2.0"} {
		root := " /load-balancer/" + version + "/lbaas/"
		routeParts(c, root, c.balancerParts())
		routeParts(c, root, c.listenerParts())
		routeParts(c, root, c.poolParts())
		routeParts(c, root, c.memberParts())
		routeParts(c, root, c.monitorParts())
		c.route("PUT"+root+"quotas/{id}", c.setQuota("quota"))
		c.route("GET"+root+"providers", func(request) reply { return ok("providers", []balancerProvider{{"amphora"}, {"octavia"}, {ovn}}) })
		c.route("GET"+root+"flavors", func(r request) reply {
			named := func(f *balancerFlavor) bool { return r.allows("name", f.Name) }
			return ok("flavors", where([]*balancerFlavor{&c.balancerFlavor}, named))
		})
	}
}
