package sim

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/google/uuid"
)

type networkState struct {
	networks       []*network
	subnets        []*subnet
	securityGroups []*securityGroup
	ports          []*port
	trunks         []*trunk
}

// resource is what all of Neutron's resources have.
type resource struct {
	ID          string   `json:"id"`
	Name        string   `json:"name"`
	Description string   `json:"description"`
	ProjectID   string   `json:"project_id"`
	TenantID    string   `json:"tenant_id"`
	Tags        []string `json:"tags"`
	// public resources are seen by every project.
	public bool
}

func (r *resource) common() *resource { return r }

// assign gives a new resource its identity. The tags of a create request are dropped.
func (r *resource) assign(owner *caller) {
	r.ID, r.ProjectID, r.TenantID, r.Tags = uuid.NewString(), owner.projectID, owner.projectID, []string{}
}

type network struct {
	resource
	External     bool     `json:"router:external"`
	Shared       bool     `json:"shared"`
	Up           *bool    `json:"admin_state_up"`
	PortSecurity *bool    `json:"port_security_enabled"`
	Status       string   `json:"status"`
	Subnets      []string `json:"subnets"`
}

type subnet struct {
	resource
	NetworkID string              `json:"network_id"`
	CIDR      string              `json:"cidr"`
	IPVersion int                 `json:"ip_version"`
	Gateway   string              `json:"gateway_ip"`
	Pools     []map[string]string `json:"allocation_pools"`
	DNS       []string            `json:"dns_nameservers"`
	Routes    []struct{}          `json:"host_routes"`
	Services  []string            `json:"service_types"`
	prefix    netip.Prefix
	taken     map[netip.Addr]bool
}

type securityGroup struct {
	resource
	Rules []struct{} `json:"security_group_rules"`
}

type neutronResource[T any] interface {
	*T
	common() *resource
}

func neutronFault(status int, kind, format string, args ...any) *reply {
	return new(answer(status, "NeutronError", faultBody{Type: kind, Message: fmt.Sprintf(format, args...)}))
}

func lookUp[T any, P neutronResource[T]](who *caller, items []*T, id string) *T {
	return first(items, func(item *T) bool { return P(item).common().ID == id && P(item).common().visibleTo(who) })
}

func (r *resource) visibleTo(who *caller) bool { return r.public || who.sees(r.ProjectID) }

// routeCollection serves one kind of resource. Add and remove return nil, or the reason why not.
func routeCollection[T any, P neutronResource[T]](c *Cloud, path, fault string, items *[]*T, add func(*caller, *T) *reply, remove func(*T) *reply) {
	plural, root := strings.ReplaceAll(path, "-", "_"), " /network/v2.0/"+path
	singular := strings.TrimSuffix(plural, "s")
	with := func(handle func(request, *T) reply) func(request) reply {
		return func(r request) reply {
			found := lookUp[T, P](r.caller, *items, r.id())
			switch {
			case found == nil:
				return *neutronFault(http.StatusNotFound, fault+"NotFound", "%s %s could not be found.", fault, r.id())
			case r.Method != http.MethodGet && !r.sees(P(found).common().ProjectID):
				return *neutronFault(http.StatusForbidden, "PolicyNotAuthorized", "%s is disallowed by policy", r.Method)
			}
			return handle(r, found)
		}
	}
	c.route("GET"+root, func(r request) reply {
		c.defaultGroup(r.caller)
		listed := where(*items, func(item *T) bool { return P(item).common().visibleTo(r.caller) && matches(r, P(item).common(), item) })
		return page(r, plural, listed, defaultPageSize, func(item *T) string { return P(item).common().ID })
	})
	c.route("POST"+root, func(r request) reply {
		made := new(T)
		if !r.member(singular, made) {
			return *neutronFault(http.StatusBadRequest, "HTTPBadRequest", "Malformed request body")
		}
		if err := r.strictMember(singular, new(T)); singular == "port" && err != nil {
			return *neutronFault(http.StatusBadRequest, "HTTPBadRequest", "Unrecognized attribute(s): %v", err)
		}
		if refusal := add(r.caller, made); refusal != nil {
			return *refusal
		}
		return created(singular, made)
	})
	c.route("GET"+root+"/{id}", with(func(_ request, found *T) reply { return ok(singular, found) }))
	c.route("PUT"+root+"/{id}", with(func(r request, found *T) reply {
		common := P(found).common()
		r.member(singular, &struct {
			Name        *string `json:"name"`
			Description *string `json:"description"`
		}{&common.Name, &common.Description})
		return ok(singular, found)
	}))
	c.route("PUT"+root+"/{id}/tags", with(func(r request, found *T) reply {
		r.member("tags", &P(found).common().Tags)
		return ok("tags", P(found).common().Tags)
	}))
	c.route("DELETE"+root+"/{id}", with(func(_ request, found *T) reply {
		if refusal := remove(found); refusal != nil {
			return *refusal
		}
		*items = without(*items, found)
		return noContent
	}))
}

// matches applies a listing's filters. A filter that is given twice takes either value.
func matches(r request, common *resource, item any) bool {
	var fields map[string]any
	for key, values := range r.URL.Query() {
		hasAny := slices.ContainsFunc(strings.Split(values[0], ","), func(tag string) bool { return slices.Contains(common.Tags, tag) })
		verdict, known := map[string]bool{
			"tags": hasAll(common.Tags, values[0]), "not-tags": !hasAll(common.Tags, values[0]), "tags-any": hasAny, "not-tags-any": !hasAny,
			"id": slices.Contains(values, common.ID), "name": slices.Contains(values, common.Name), "limit": true, "marker": true, "fields": true,
		}[key]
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
	routeCollection(c, "networks", "Network", &c.networks, c.addNetwork, c.removeNetwork)
	routeCollection(c, "subnets", "Subnet", &c.subnets, c.addSubnet, c.removeSubnet)
	routeCollection(c, "ports", "Port", &c.ports, c.addPort, c.removePort)
	routeCollection(c, "trunks", "Trunk", &c.trunks, c.addTrunk, c.removeTrunk)
	routeCollection(c, "security-groups", "SecurityGroup", &c.securityGroups, c.addSecurityGroup, func(group *securityGroup) *reply {
		if slices.ContainsFunc(c.ports, func(p *port) bool { return slices.Contains(p.SecurityGroups, group.ID) }) {
			return neutronFault(http.StatusConflict, "SecurityGroupInUse", "Security Group %s in use.", group.ID)
		}
		return nil
	})
	c.route("PUT /network/v2.0/quotas/{id}", c.setQuota("quota"))
	c.route("GET /network/v2.0/extensions", func(request) reply { return ok("extensions", []reference{}) })
}

func (c *Cloud) addNetwork(owner *caller, made *network) *reply {
	made.assign(owner)
	made.public, made.Status, made.Subnets = made.External || made.Shared, "ACTIVE", []string{}
	made.Up, made.PortSecurity = orTrue(made.Up), orTrue(made.PortSecurity)
	c.networks = append(c.networks, made)
	return nil
}

func orTrue(value *bool) *bool { return new(value == nil || *value) }

func (c *Cloud) removeNetwork(old *network) *reply {
	if slices.ContainsFunc(c.ports, func(p *port) bool { return p.network == old }) {
		return neutronFault(http.StatusConflict, "NetworkInUse", "Unable to complete operation on network %s. There are one or more ports still in use on the network.", old.ID)
	}
	c.subnets = where(c.subnets, func(s *subnet) bool { return s.NetworkID != old.ID })
	return nil
}

func (c *Cloud) addSubnet(owner *caller, made *subnet) *reply {
	parent := lookUp(owner, c.networks, made.NetworkID)
	if parent == nil {
		return neutronFault(http.StatusNotFound, "NetworkNotFound", "Network %s could not be found.", made.NetworkID)
	}
	prefix, err := netip.ParsePrefix(made.CIDR)
	if err != nil {
		return neutronFault(http.StatusBadRequest, "HTTPBadRequest", "Invalid input for cidr. Reason: '%s' is not a valid IP subnet.", made.CIDR)
	}
	made.assign(owner)
	made.prefix, made.public = prefix.Masked(), parent.public
	made.Pools, made.DNS = append([]map[string]string{}, made.Pools...), append([]string{}, made.DNS...)
	made.Routes, made.Services = []struct{}{}, []string{}
	gateway := made.prefix.Addr().Next()
	made.Gateway, made.taken = gateway.String(), map[netip.Addr]bool{gateway: true}
	parent.Subnets = append(parent.Subnets, made.ID)
	c.subnets = append(c.subnets, made)
	return nil
}

func (c *Cloud) removeSubnet(old *subnet) *reply {
	if len(old.taken) > 1 {
		return neutronFault(http.StatusConflict, "SubnetInUse", "Unable to complete operation on subnet %s: One or more ports have an IP allocation from this subnet.", old.ID)
	}
	parent := first(c.networks, func(each *network) bool { return each.ID == old.NetworkID })
	parent.Subnets = slices.DeleteFunc(parent.Subnets, func(id string) bool { return id == old.ID })
	return nil
}

func (c *Cloud) addSecurityGroup(owner *caller, made *securityGroup) *reply {
	made.assign(owner)
	made.Rules = []struct{}{}
	c.securityGroups = append(c.securityGroups, made)
	return nil
}

// defaultGroup makes a project's default group when it is first needed.
func (c *Cloud) defaultGroup(owner *caller) *securityGroup {
	group := first(c.securityGroups, func(each *securityGroup) bool { return each.Name == "default" && each.ProjectID == owner.projectID })
	if group == nil {
		group = &securityGroup{resource: resource{Name: "default"}}
		c.addSecurityGroup(owner, group)
	}
	return group
}
