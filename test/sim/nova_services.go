package sim

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/google/uuid"
)

const (
	computeBinary = "nova-compute"
	// firstReportDelay passes between a service's start and its first heartbeat.
	firstReportDelay = 5 * time.Second
	rpcTimeout       = time.Minute
	serviceDownTime  = time.Minute
)

// service is one of Nova's daemons with its record. Nothing ticks: its heartbeats are worked out when somebody looks.
type service struct {
	id, binary, host, zone string
	running                bool
	started, firstBeat     time.Time
	// lastBeat is the last that reached the database, and changed the last edit through the API.
	lastBeat, changed    time.Time
	forcedDown, disabled bool
	reason               string
	// queue holds the messages that came while it did not run.
	queue []func()
}

// newService has run for long, and is at some point between two heartbeats.
func (c *Cloud) newService(binary, host, zone string) *service {
	id := uuid.New()
	beat := time.Now().Add(-c.options.ReportInterval * time.Duration(id[0]) / 256)
	return &service{id: id.String(), binary: binary, host: host, zone: zone, running: true, firstBeat: beat, lastBeat: beat}
}

// heard returns the time of a service's last heartbeat. That of a nova-compute is written by a conductor.
func (c *Cloud) heard(s *service) time.Time {
	if since := time.Since(s.firstBeat); s.running && since >= 0 {
		beat := s.firstBeat.Add(since.Truncate(c.options.ReportInterval))
		if s.binary != computeBinary || c.conductor.running && beat.After(c.conductor.started) {
			s.lastBeat = beat
		}
	}
	return s.lastBeat
}

func (c *Cloud) isUp(s *service) bool {
	return !s.forcedDown && time.Since(c.heard(s)) <= serviceDownTime
}

func (c *Cloud) daemons() []*service {
	all := []*service{c.conductor, c.scheduler}
	for _, each := range c.hosts {
		all = append(all, each.service)
	}
	return all
}

func (c *Cloud) stopService(s *service) {
	c.heard(s)
	s.running = false
}

func (c *Cloud) startService(s *service) {
	if s.running {
		return
	}
	s.running, s.started = true, time.Now()
	s.firstBeat = s.started.Add(min(firstReportDelay, c.options.ReportInterval))
	waiting := s.queue
	s.queue = nil
	for _, work := range waiting {
		c.cast(s, work)
	}
}

// cast has a service do something a step later, or else once it runs again.
func (c *Cloud) cast(s *service, work func()) {
	c.later(func() {
		if s.running {
			work()
		} else {
			s.queue = append(s.queue, work)
		}
	})
}

// StopSchedulers stops every nova-scheduler until the returned function is called.
func (c *Cloud) StopSchedulers() (start func()) { return c.pause(c.scheduler) }

// StopConductors stops every nova-conductor, and with them the heartbeats of all hosts, until the returned function is called.
func (c *Cloud) StopConductors() (start func()) { return c.pause(c.conductor) }

func (c *Cloud) pause(s *service) (start func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, each := range c.daemons() {
		c.heard(each)
	}
	c.stopService(s)
	return func() { c.locked(func() { c.startService(s) }) }
}

// Service is the record of one of Nova's daemons, as the API shows it.
type Service struct {
	ID         string  `json:"id"`
	Binary     string  `json:"binary"`
	Host       string  `json:"host"`
	Zone       string  `json:"zone"`
	Status     string  `json:"status"`
	State      string  `json:"state"`
	Updated    string  `json:"updated_at"`
	Reason     *string `json:"disabled_reason"`
	ForcedDown bool    `json:"forced_down"`
}

// serviceView has whole seconds, as the database has.
func (c *Cloud) serviceView(s *service) Service {
	updated := slices.MaxFunc([]time.Time{c.heard(s), s.changed}, time.Time.Compare)
	return Service{
		ID: s.id, Binary: s.binary, Host: s.host, Zone: s.zone, Reason: orNull(s.reason), ForcedDown: s.forcedDown,
		Status:  map[bool]string{false: "enabled", true: "disabled"}[s.disabled],
		State:   map[bool]string{false: "down", true: "up"}[c.isUp(s)],
		Updated: updated.UTC().Truncate(time.Second).Format(novaTime),
	}
}

func (n nova) routeServices(root string) {
	n.route("GET"+root+"/os-services", adminOnly(func(r request) reply {
		listed, host, binary := []Service{}, r.param("host"), r.param("binary")
		for _, each := range n.daemons() {
			if cmp.Or(host, each.host) == each.host && cmp.Or(binary, each.binary) == each.binary {
				listed = append(listed, n.serviceView(each))
			}
		}
		return ok("services", listed)
	}))
	n.route("PUT"+root+"/os-services/{id}", adminOnly(n.updateService))
	n.route("GET"+root+"/os-hypervisors/detail", adminOnly(n.listHypervisors))
}

func (n nova) updateService(r request) reply {
	var status, reason string
	r.member("status", &status)
	r.member("disabled_reason", &reason)
	s := first(n.daemons(), func(s *service) bool { return s.id == r.id() })
	if s == nil || microversion(r) < 53 {
		return fault(http.StatusNotFound, "Service %s could not be found.", r.id())
	}
	forcedDown := s.forcedDown
	forcing := r.member("forced_down", &forcedDown)
	switch {
	case !slices.Contains([]string{"", "enabled", "disabled"}, status) || len([]rune(reason)) > 255:
		return fault(http.StatusBadRequest, "Invalid input for field/attribute status or disabled_reason.")
	case s.binary != computeBinary:
		return fault(http.StatusBadRequest, "Updating a %s service is not supported. Only nova-compute services can be updated.", s.binary)
	case status == "enabled" && reason != "":
		return fault(http.StatusBadRequest, "Specifying 'disabled_reason' with status 'enabled' is invalid.")
	case status == "" && !forcing:
		return fault(http.StatusBadRequest, "No updates were requested. Fields 'status' or 'forced_down' should be specified.")
	case forcing && !forcedDown && slices.ContainsFunc(n.migrations, func(m *migration) bool {
		return m.Source == s.host && m.Status == "done" && !m.instance.purged
	}):
		return fault(http.StatusBadRequest,
			"Unable to force up host %s as `done` evacuation migration records remain associated with the host. "+
				"Ensure the compute service has been restarted, "+
				"allowing these records to move to `completed` before retrying this request.", s.host)
	}
	before := s.changed
	if forcedDown != s.forcedDown {
		s.forcedDown, s.changed = forcedDown, time.Now()
	}
	if disabled := status == "disabled"; status != "" && (disabled != s.disabled || reason != s.reason) {
		s.disabled, s.reason, s.changed = disabled, reason, time.Now()
	}
	view := n.serviceView(s)
	// The reply has a fraction of a second that the database drops.
	if s.changed != before {
		view.Updated = s.changed.UTC().Format(novaTime)
	}
	result := ok("service", view)
	// Nova tells a host that it takes for alive of its new status, and waits for the answer.
	if status != "" && n.isUp(s) && !s.running {
		result.delay = rpcTimeout
	}
	return result
}

func (n nova) listHypervisors(r request) reply {
	type owner struct {
		ID   string `json:"id"`
		Host string `json:"host"`
	}
	type hypervisor struct {
		ID      string   `json:"id"`
		Name    string   `json:"hypervisor_hostname"`
		Type    string   `json:"hypervisor_type"`
		Version int      `json:"hypervisor_version"`
		CPU     struct{} `json:"cpu_info"`
		IP      string   `json:"host_ip"`
		State   string   `json:"state"`
		Status  string   `json:"status"`
		Service owner    `json:"service"`
	}
	listed := make([]hypervisor, len(n.hosts))
	for at, h := range n.hosts {
		s := n.serviceView(h.service)
		listed[at] = hypervisor{
			ID: h.nodeID, Name: h.Name, Type: "QEMU", Version: 1000, IP: h.Address.String(), State: s.State, Status: s.Status,
			Service: owner{s.ID, s.Host},
		}
	}
	return page(r, "hypervisors", listed, n.pageSize(), func(h hypervisor) string { return h.ID })
}
