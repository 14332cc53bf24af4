package sim

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"
)

type evacuationState struct {
	migrations []*migration
	calls      []EvacuateCall
	violations []string
	// holds counts those who keep evacuations from finishing.
	holds    int
	failures map[string][]Failure
}

// migration is the record of an evacuation. Other moves leave none here.
type migration struct {
	ID          int     `json:"id"`
	UUID        string  `json:"uuid"`
	InstanceID  string  `json:"instance_uuid"`
	Type        string  `json:"migration_type"`
	Status      string  `json:"status"`
	Source      string  `json:"source_compute"`
	Destination *string `json:"dest_compute"`
	Created     string  `json:"created_at"`
	Updated     *string `json:"updated_at"`

	instance *instance
	// working outlasts a status that the source's return has made "completed".
	working bool
}

func novaNow() string { return time.Now().UTC().Truncate(time.Second).Format(novaTime) }

func (m *migration) set(status string) { m.Status, m.Updated = status, new(novaNow()) }

// listMigrations has the newest first. A record is deleted with its instance.
func (n nova) listMigrations(r request) reply {
	listed := where(n.migrations, func(m *migration) bool {
		return !m.instance.purged && r.allows("instance_uuid", m.InstanceID) && r.allows("source_compute", m.Source) &&
			r.allows("status", m.Status) &&
			r.allows("migration_type", m.Type) && (r.allows("host", m.Source) || m.Destination != nil && r.allows("host", *m.Destination))
	})
	slices.Reverse(listed)
	return page(r, "migrations", listed, n.pageSize(), func(m *migration) string { return m.UUID })
}

// evacuate checks neither that the host is off, nor that the instance has no task.
func (n nova) evacuate(r request, i *instance) reply {
	var asked struct {
		Host  string `json:"host"`
		Force bool   `json:"force"`
	}
	n.calls = append(n.calls, EvacuateCall{InstanceID: i.id, At: time.Now()})
	unknown := r.strictMember("evacuate", &asked)
	switch named := n.Host(asked.Host); {
	case unknown != nil || microversion(r) < 14:
		return fault(http.StatusBadRequest, "Invalid input for field/attribute evacuate.")
	case asked.Host != "" && named == nil:
		return fault(http.StatusNotFound, "Compute host %s not found.", asked.Host)
	case named != nil && named == i.host:
		return fault(http.StatusBadRequest, "The target host can't be the same one.")
	case !slices.Contains([]string{"ACTIVE", "SHUTOFF", "ERROR"}, i.status):
		return fault(http.StatusConflict, "Cannot 'evacuate' instance %s while it is in vm_state %s", i.id, i.vmState())
	case i.launched.IsZero():
		return fault(http.StatusConflict, "Instance %s is in an invalid state for 'evacuate'", i.id)
	case n.isUp(i.host.service):
		return fault(http.StatusBadRequest, "Compute service of %s is still in use.", i.host.Name)
	}
	if i.host.on {
		n.violate("%s was evacuated from %s, which was on", i.Name, i.host.Name)
	}
	earlier := first(n.migrations, func(m *migration) bool { return m.instance == i && m.working })
	m := &migration{
		ID: len(n.migrations) + 1, UUID: uuid.NewString(), InstanceID: i.id, Type: "evacuation", Status: "accepted",
		Source: i.host.Name, Destination: orNull(asked.Host), Created: novaNow(), instance: i, working: earlier == nil,
	}
	n.migrations = append(n.migrations, m)
	i.set(i.status, "rebuilding")
	if earlier != nil {
		n.violate("%s was evacuated again during its evacuation from %s", i.Name, i.host.Name)
		n.fail(earlier, "failed", "Conflict updating instance "+i.id)
		i.set("ERROR", "rebuilding")
		return reply{status: http.StatusOK}
	}
	// From 2.95 on Nova leaves an evacuated instance stopped, which a provider that raised its microversion must notice.
	stopped := i.status == "SHUTOFF" || microversion(r) >= 95 && i.status != "ERROR"
	n.cast(n.conductor, func() { n.whenRunning(n.scheduler, func() { n.place(m, stopped) }) })
	return reply{status: http.StatusOK}
}

func (c *Cloud) whenRunning(s *service, work func()) {
	if s.running {
		work()
	} else {
		c.cast(s, work)
	}
}

func (c *Cloud) fail(m *migration, status, why string) {
	m.set(status)
	m.working, m.instance.fault = false, why
	m.instance.set("ERROR", "")
}

// goesOn ends an evacuation whose instance is being deleted.
func (m *migration) goesOn() bool {
	if m.working && (m.instance.status == "DELETED" || strings.HasSuffix(m.instance.task, "deleting")) {
		m.working = false
		m.set("failed")
	}
	return m.working
}

// place is the work of the conductor and the scheduler, and then the destination's claim.
func (c *Cloud) place(m *migration, stopped bool) {
	if !m.goesOn() {
		return
	}
	var failure Failure
	if planned := c.failures[m.InstanceID]; len(planned) > 0 {
		failure, c.failures[m.InstanceID] = planned[0], planned[1:]
	}
	target := c.schedule(m.instance, where(c.hosts, func(h *Host) bool { return m.Destination == nil || *m.Destination == h.Name }))
	if target == nil || failure == NoValidHost {
		c.fail(m, "error", noValidHost)
		return
	}
	c.whenRunning(target.service, func() {
		if m.goesOn() {
			m.Destination = new(target.Name)
			m.set("pre-migrating")
			m.instance.set(m.instance.status, "rebuild_spawning")
			c.cast(target.service, func() { c.rebuild(m, target, stopped, failure) })
		}
	})
}

// rebuild shows the instance ACTIVE, even one that will end stopped, a step before it shows it on its new host.
func (c *Cloud) rebuild(m *migration, target *Host, stopped bool, failure Failure) {
	switch i := m.instance; {
	case !m.goesOn():
	case c.holds > 0:
		c.cast(target.service, func() { c.rebuild(m, target, stopped, failure) })
	case failure == SpawnFails:
		c.fail(m, "failed", "Failed to spawn the instance")
	default:
		i.start()
		i.launched = i.updated
		c.cast(target.service, func() {
			if !m.goesOn() {
				return
			}
			i.blank = i.blank || (i.ImageID != "" || i.flavor.Ephemeral > 0) && (target.Store == "" || target.Store != i.host.Store)
			i.host, i.running, m.working = target, true, false
			m.set("done")
			i.set("ACTIVE", "")
			if stopped {
				i.shutOff()
			}
		})
	}
}

// completeEvacuations is what a nova-compute does at its start: to each instance's last record, and whether or not
// the instance has arrived.
func (c *Cloud) completeEvacuations(h *Host) {
	last := map[*instance]*migration{}
	for _, m := range c.migrations {
		if m.Source == h.Name && slices.Contains([]string{"accepted", "pre-migrating", "done"}, m.Status) {
			last[m.instance] = m
		}
	}
	for _, m := range last {
		m.set("completed")
	}
}

func (c *Cloud) checkReturn(h *Host) {
	for _, m := range where(c.migrations, func(m *migration) bool { return m.Source == h.Name && m.goesOn() }) {
		c.violate("%s was powered on during the evacuation of %s", h.Name, m.instance.Name)
	}
}

func (c *Cloud) violate(format string, args ...any) {
	c.violations = append(c.violations, fmt.Sprintf(format, args...))
}

// TakeViolations returns, and forgets, what would have corrupted a real instance:
// an evacuation from a host that is on, a second one during the first, or a power-on during one.
func (c *Cloud) TakeViolations() (taken []string) {
	c.locked(func() { taken, c.violations = c.violations, nil })
	return taken
}

// EvacuateCall is a request to evacuate an instance that exists.
type EvacuateCall struct {
	InstanceID string
	At         time.Time
}

// EvacuateCalls returns the requests so far, for the given instances or else for all.
func (c *Cloud) EvacuateCalls(instanceIDs ...string) (calls []EvacuateCall) {
	c.locked(func() { calls = slices.Clone(c.calls) })
	return slices.DeleteFunc(calls, func(call EvacuateCall) bool {
		return len(instanceIDs) > 0 && !slices.Contains(instanceIDs, call.InstanceID)
	})
}

// HoldEvacuations keeps evacuations in pre-migrating until the returned function is called, which may be more than once.
func (c *Cloud) HoldEvacuations() (release func()) {
	c.locked(func() { c.holds++ })
	return sync.OnceFunc(func() { c.locked(func() { c.holds-- }) })
}

// Failure is a way for an evacuation to end with its instance in ERROR on the old host.
type Failure string

// The failures, by the status of the record that they leave.
const (
	NoValidHost Failure = "error"
	SpawnFails  Failure = "failed"
)

// FailEvacuations makes an instance's next evacuations fail, one for each failure. It replaces an earlier plan.
func (c *Cloud) FailEvacuations(instanceID string, failures ...Failure) {
	c.locked(func() { c.failures[instanceID] = failures })
}
