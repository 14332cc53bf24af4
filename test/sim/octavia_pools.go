package sim

import (
	"cmp"
	"net/http"
	"net/netip"
	"slices"
	"time"
)

type pool struct {
	part
	Description string   `json:"description"`
	BalancerID  string   `json:"loadbalancer_id,omitempty"`
	ListenerID  string   `json:"listener_id,omitempty"`
	Balancers   []partID `json:"loadbalancers"`
	Listeners   []partID `json:"listeners"`
	Members     []partID `json:"members"`
	MonitorID   nullable `json:"healthmonitor_id,omitempty"`
	Protocol    string   `json:"protocol"`
	Algorithm   string   `json:"lb_algorithm"`
	listener    *listener
}

type member struct {
	part
	Address  netip.Addr `json:"address"`
	Port     int        `json:"protocol_port"`
	SubnetID nullable   `json:"subnet_id"`
	Weight   *int       `json:"weight"`
	pool     *pool
}

type monitor struct {
	part
	probing
	PoolID string   `json:"pool_id,omitempty"`
	Pools  []partID `json:"pools"`
	Type   string   `json:"type"`
	pool   *pool
}

type probing struct {
	Delay       int      `json:"delay"`
	Timeout     int      `json:"timeout"`
	Retries     int      `json:"max_retries"`
	RetriesDown int      `json:"max_retries_down"`
	Method      nullable `json:"http_method"`
	Path        nullable `json:"url_path"`
	Codes       nullable `json:"expected_codes"`
}

// Outage is the deletion of a pool's last member or, with ovn, of its last mapping. That of the pool itself, or of its
// load balancer, is none.
type Outage struct {
	ProjectID, Pool, Address string
	At                       time.Time
}

func changeOf(r request, key string, p *part) (func(), *reply) {
	var change partChange
	refusal := decodePart(r, key, &change)
	return func() { change.apply(p) }, refusal
}

func (c *Cloud) poolParts() parts[pool] {
	return parts[pool]{
		path: "pools", kind: "Pool", quota: "pool", items: &c.pools, check: c.checkPool, remove: c.removePool,
		filters: []string{"description", "loadbalancer_id", "load_balancer_id", "protocol", "lb_algorithm"},
		update:  func(r request, old *pool) (func(), *reply) { return changeOf(r, "pool", &old.part) },
		add: func(made *pool) {
			made.BalancerID, made.ListenerID = "", ""
			made.Balancers, made.Listeners, made.Members = []partID{{made.balancer.ID}}, []partID{}, []partID{}
			made.balancer.Pools = append(made.balancer.Pools, partID{made.ID})
			if made.listener != nil {
				made.listener.PoolID, made.Listeners = nullable(made.ID), []partID{{made.listener.ID}}
			}
		},
	}
}

func (c *Cloud) checkPool(r request, made *pool) (refusal *reply) {
	if !slices.Contains([]string{"ROUND_ROBIN", "LEAST_CONNECTIONS", "SOURCE_IP", "SOURCE_IP_PORT"}, made.Algorithm) {
		return octaviaFault(http.StatusBadRequest, "Invalid input for field/attribute lb_algorithm. Value: '%s'.", made.Algorithm)
	}
	if made.ListenerID != "" {
		made.listener, refusal = findPart(r.caller, "Listener", c.listeners, made.ListenerID)
		if refusal != nil {
			return refusal
		}
		made.BalancerID = made.listener.balancer.ID
		if made.listener.PoolID != "" {
			return octaviaFault(http.StatusConflict, "This listener already has a default pool")
		}
	}
	if made.BalancerID == "" {
		return failedValidation("Must provide at least one of: loadbalancer_id, listener_id")
	}
	made.balancer, refusal = findPart(r.caller, "Load Balancer", c.balancers, made.BalancerID)
	if refusal != nil {
		return refusal
	}
	if (made.Algorithm == "SOURCE_IP_PORT") != (made.balancer.Provider == ovn) {
		refusal = made.balancer.unsupported(made.Algorithm + " algorithm")
	}
	return cmp.Or(made.balancer.checkActive(), refusal)
}

// removePool takes the monitor first, and then each member.
func (c *Cloud) removePool(old *pool) {
	if old.MonitorID != "" {
		c.monitors = where(c.monitors, func(each *monitor) bool { return each.pool != old })
		c.unmapPool(old)
	}
	for _, each := range c.membersOf(old) {
		c.members = without(c.members, each)
		c.unmapMember(each)
	}
	c.dropPool(old)
}

func (c *Cloud) dropPool(old *pool) {
	c.pools, old.balancer.Pools = without(c.pools, old), withoutID(old.balancer.Pools, old.ID)
	c.members = where(c.members, func(each *member) bool { return each.pool != old })
	c.monitors = where(c.monitors, func(each *monitor) bool { return each.pool != old })
	for _, served := range where(c.listeners, func(each *listener) bool { return string(each.PoolID) == old.ID }) {
		served.PoolID = ""
	}
}

func (c *Cloud) memberParts() parts[member] {
	return parts[member]{
		path: "pools/{pool}/members", kind: "Member", quota: "member", items: &c.members, check: c.checkMember,
		filters: []string{"address", "protocol_port", "subnet_id"},
		within: func(r request) (func(*member) bool, *reply) {
			found, refusal := findPart(r.caller, "Pool", c.pools, r.PathValue("pool"))
			return func(m *member) bool { return m.pool == found }, refusal
		},
		update: func(r request, old *member) (func(), *reply) { return changeOf(r, "member", &old.part) },
		add:    func(made *member) { made.pool.Members = append(made.pool.Members, partID{made.ID}) },
		remove: func(old *member) {
			old.pool.Members = withoutID(old.pool.Members, old.ID)
			c.unmapMember(old)
		},
		provisioned: c.mapMember,
		removing: func(_ request, old *member) *reply {
			if len(old.pool.Members) == 1 {
				c.outages = append(c.outages, Outage{old.ProjectID, old.pool.Name, old.Address.String(), time.Now()})
			}
			return nil
		},
	}
}

func (c *Cloud) checkMember(r request, made *member) (refusal *reply) {
	made.pool, refusal = findPart(r.caller, "Pool", c.pools, r.PathValue("pool"))
	if refusal != nil {
		return refusal
	}
	made.balancer, made.Weight = made.pool.balancer, cmp.Or(made.Weight, new(1))
	if made.pool.MonitorID == "" {
		made.Operating = noMonitor
	}
	switch {
	case !made.Address.IsValid():
		return octaviaFault(http.StatusBadRequest, "Invalid input for field/attribute address. Mandatory field missing.")
	case made.SubnetID != "" && lookUp(r.caller, c.subnets, string(made.SubnetID)) == nil:
		return octaviaFault(http.StatusBadRequest, "Subnet %s not found.", made.SubnetID)
	case slices.ContainsFunc(c.members, func(other *member) bool {
		return other.pool == made.pool && other.Address == made.Address && other.Port == made.Port
	}):
		refusal = octaviaFault(http.StatusConflict,
			"Another member on this pool is already using ip %s on protocol_port %d", made.Address, made.Port)
	}
	return cmp.Or(checkPort(made.Port), made.balancer.checkActive(), refusal)
}

func (c *Cloud) monitorParts() parts[monitor] {
	return parts[monitor]{
		path: "healthmonitors", kind: "Health Monitor", quota: "health_monitor", items: &c.monitors, check: c.checkMonitor,
		filters: []string{"pool_id", "type"},
		within: func(r request) (func(*monitor) bool, *reply) {
			return func(m *monitor) bool { return r.allows("pool_id", m.pool.ID) }, nil
		},
		add: func(made *monitor) {
			made.pool.MonitorID, made.Pools, made.PoolID = nullable(made.ID), []partID{{made.PoolID}}, ""
		},
		provisioned: func(made *monitor) {
			for _, each := range c.membersOf(made.pool) {
				c.mapMember(each)
			}
		},
		remove: func(old *monitor) {
			old.pool.MonitorID = ""
			c.unmapPool(old.pool)
		},
		update: func(r request, old *monitor) (func(), *reply) {
			change := struct {
				partChange
				probing
			}{probing: old.probing}
			undecoded := decodePart(r, "healthmonitor", &change)
			return func() {
				change.apply(&old.part)
				old.probing = change.probing
			}, cmp.Or(undecoded, change.check(old.Type))
		},
	}
}

func (p probing) check(kind string) *reply {
	switch {
	case min(p.Retries, p.RetriesDown) < 1 || max(p.Retries, p.RetriesDown) > 10:
		return octaviaFault(http.StatusBadRequest, "Invalid input for field/attribute max_retries. Value should be from 1 to 10")
	case kind != "HTTP" && kind != "HTTPS" && p.Method+p.Path+p.Codes != "":
		return octaviaFault(http.StatusBadRequest, "url_path is not a valid option for health monitors of type %s", kind)
	}
	return nil
}

func (c *Cloud) checkMonitor(r request, made *monitor) (refusal *reply) {
	made.pool, refusal = findPart(r.caller, "Pool", c.pools, made.PoolID)
	if refusal != nil {
		return refusal
	}
	made.balancer, made.RetriesDown = made.pool.balancer, cmp.Or(made.RetriesDown, 3)
	if made.pool.MonitorID != "" {
		refusal = octaviaFault(http.StatusConflict, "This pool already has a health monitor")
	}
	return cmp.Or(made.check(made.Type), made.balancer.checkActive(), refusal)
}

// SetMemberStatus sets the operating_status of a project's members with an address, as their monitor would.
func (c *Cloud) SetMemberStatus(projectID, address, status string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, found := range where(c.members, func(m *member) bool { return m.ProjectID == projectID && m.Address.String() == address }) {
		found.Operating = status
	}
}

// Outages returns each time that a pool of a project lost its last member.
func (c *Cloud) Outages(projectID string) []Outage {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(c.outages), func(each Outage) bool { return each.ProjectID != projectID })
}
