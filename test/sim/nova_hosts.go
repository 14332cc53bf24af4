package sim

import (
	"net/netip"
	"time"

	"github.com/google/uuid"

	"github.com/ironstack/ironstack/test/sim/metal"
)

// bootSteps pass between a host's power and the start of its nova-compute.
const bootSteps = 2

// HostSpec describes a compute host.
type HostSpec struct {
	Name, Zone string
	// Store names the storage that holds its local disks, if it shares that with other hosts. Nova does not show it.
	Store string
	// ResumesGuests is Nova's resume_guests_state_on_host_boot.
	ResumesGuests bool
	// SyncsLate says that Nova does not notice at once which guests a boot has left off. The real one takes up to a minute, or
	// can be told not to look.
	SyncsLate bool
}

// Host is a hypervisor. Its nova-compute and its guests follow the power of its machine.
type Host struct {
	HostSpec
	Machine *metal.Machine
	// Address is its host_ip, on loopback.
	Address netip.Addr

	cloud   *Cloud
	nodeID  string
	service *service
	// up says that its system runs, which a crash ends and the power does not.
	on, up bool
	// cycle counts the changes of power and the crashes, so that a boot that was cut short comes to nothing.
	cycle int
}

func (c *Cloud) seedHosts() {
	c.conductor, c.scheduler = c.newService("nova-conductor", "controller", "internal"),
		c.newService("nova-scheduler", "controller", "internal")
	specs := c.options.Hosts
	if specs == nil {
		specs = []HostSpec{{Name: "compute1", Zone: "az1"}, {Name: "compute2", Zone: "az1"}, {Name: "compute3", Zone: "az2"}}
	}
	address, zones := netip.MustParseAddr("127.0.0.10"), map[string]*aggregate{}
	for _, spec := range specs {
		address = address.Next()
		h := &Host{
			HostSpec: spec, Address: address, cloud: c, nodeID: uuid.NewString(),
			service: c.newService(computeBinary, spec.Name, spec.Zone), on: true, up: true,
		}
		h.Machine = metal.New(metal.Spec{
			Name: spec.Name, Hardware: metal.Typical(spec.Name),
			Login: metal.Login{Username: "admin", Password: "canary-" + h.nodeID[:8]}, On: true, Watch: h.follow,
		})
		if zones[spec.Zone] == nil {
			zones[spec.Zone] = c.addAggregate(spec.Zone, map[string]string{zoneKey: spec.Zone})
		}
		c.hosts, zones[spec.Zone].Hosts = append(c.hosts, h), append(zones[spec.Zone].Hosts, spec.Name)
	}
}

// Hosts returns the compute hosts.
func (c *Cloud) Hosts() []*Host { return c.hosts }

// Host returns the compute host of that name, or nil.
func (c *Cloud) Host(name string) *Host {
	return first(c.hosts, func(h *Host) bool { return h.Name == name })
}

func (h *Host) follow(event metal.Event) {
	if event.Kind != metal.PoweredOff && event.Kind != metal.PoweredOn && event.Kind != metal.Rebooted {
		return
	}
	h.cloud.mu.Lock()
	defer h.cloud.mu.Unlock()
	h.halt()
	h.on = event.Kind != metal.PoweredOff
	if !h.on {
		return
	}
	h.cloud.checkReturn(h)
	cycle := h.cycle
	h.cloud.after(bootSteps*h.cloud.options.Step, func() {
		if h.cycle == cycle {
			h.boot()
		}
	})
}

func (h *Host) halt() {
	h.up = false
	h.cycle++
	h.cloud.stopService(h.service)
}

// boot starts no guest by default, and nova-compute then finds them shut off.
func (h *Host) boot() {
	h.up = true
	for _, left := range where(h.cloud.instances, func(i *instance) bool { return i.host == h }) {
		left.running = false
		switch {
		case left.status != "ACTIVE":
		case left.task != "":
			left.set("SHUTOFF", left.task)
		case h.ResumesGuests:
			left.start()
		case !h.SyncsLate:
			left.logAction("stop", "")
			left.shutOff()
		}
	}
	h.startCompute()
}

func (h *Host) startCompute() {
	if h.up && !h.service.running {
		h.cloud.completeEvacuations(h)
		h.cloud.startService(h.service)
	}
}

// Crash hangs the host with its guests until it is reset, or powered off and on. Its machine stays on.
func (h *Host) Crash() { h.cloud.locked(h.halt) }

// Up reports whether its system runs.
func (h *Host) Up() (up bool) {
	h.cloud.locked(func() { up = h.up })
	return up
}

// StopCompute stops the heartbeats until the returned function is called, or the host boots. The guests run on.
func (h *Host) StopCompute() (start func()) {
	h.cloud.locked(func() { h.cloud.stopService(h.service) })
	return func() { h.cloud.locked(h.startCompute) }
}

// Service returns the record of its nova-compute.
func (h *Host) Service() (view Service) {
	h.cloud.locked(func() { view = h.cloud.serviceView(h.service) })
	return view
}

// InService reports whether it runs, and Nova would put instances on it.
func (h *Host) InService() (serving bool) {
	h.cloud.locked(func() { serving = h.service.running && h.cloud.isUp(h.service) && !h.service.disabled })
	return serving
}

// LastHeartbeat is exact, which Nova's record is not.
func (h *Host) LastHeartbeat() (at time.Time) {
	h.cloud.locked(func() { at = h.cloud.heard(h.service) })
	return at
}

// Disable is an admin's act. The reason may be empty.
func (h *Host) Disable(reason string) {
	h.edit(func(s *service) { s.disabled, s.reason = true, reason })
}

// ForceDown is an admin's act.
func (h *Host) ForceDown(down bool) { h.edit(func(s *service) { s.forcedDown = down }) }

func (h *Host) edit(change func(*service)) {
	h.cloud.locked(func() {
		change(h.service)
		h.service.changed = time.Now()
	})
}

// Attract has every new instance built on this host until the returned function is called.
func (h *Host) Attract() (stop func()) {
	h.cloud.locked(func() { h.cloud.pinned = h })
	return func() { h.cloud.locked(func() { h.cloud.pinned = nil }) }
}
