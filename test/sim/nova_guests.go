package sim

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/google/uuid"
)

// InstanceSpec describes an instance that a host holds from the start. It is in the project demo, and has no port.
type InstanceSpec struct {
	Name string
	// Flavor and Image are names, and default to small and ubuntu.
	Flavor, Image string
	OnVolume      bool
	Metadata      map[string]string
	// Status is ACTIVE by default, or such as SHUTOFF, ERROR or PAUSED.
	Status string
}

// AddInstance puts an instance on the host at once, and returns its ID.
func (h *Host) AddInstance(spec InstanceSpec) string {
	c := h.cloud
	c.mu.Lock()
	defer c.mu.Unlock()
	source := first(c.images, func(each *image) bool { return each.Name == cmp.Or(spec.Image, "ubuntu") })
	i := &instance{
		bootRequest: bootRequest{Name: spec.Name, ImageID: source.ID, Metadata: copyOf(spec.Metadata)},
		id:          uuid.NewString(), host: h, boots: 1,
		projectID: first(c.projects, func(p *project) bool { return p.Name == Tenant }).ID,
		flavor:    first(c.flavors, func(f *flavor) bool { return f.Name == cmp.Or(spec.Flavor, "small") }),
	}
	i.set(cmp.Or(spec.Status, "ACTIVE"), "")
	i.created, i.launched, i.running, i.extraSpecs = i.updated, i.updated, i.status == "ACTIVE", copyOf(i.flavor.extraSpecs)
	if spec.OnVolume {
		root := &volume{
			ID: uuid.NewString(), Status: "in-use", Size: 1, Attachments: []attachment{{i.id}}, projectID: i.projectID,
			user: i, goesWithUser: true,
		}
		root.fillFrom(source)
		i.ImageID, i.Disks, c.volumes = "", []disk{{Source: "volume", ID: root.ID, BootIndex: "0"}}, append(c.volumes, root)
	}
	c.instances = append(c.instances, i)
	return i.id
}

// Guest is the truth about an instance, of which Nova knows only a part.
type Guest struct {
	ID, Name, Host string
	// Status is Nova's word.
	Status string
	// Runs says that its system works. It does not on a crashed host, whatever the status.
	Runs bool
	// Blank says that an evacuation has lost its root disk, or an ephemeral one.
	Blank bool
	// Boots counts its starts, with the first.
	Boots int
}

func (i *instance) guest() Guest {
	guest := Guest{ID: i.id, Name: i.Name, Status: i.shown(), Blank: i.blank, Boots: i.boots}
	if i.host != nil {
		guest.Host, guest.Runs = i.host.Name, i.host.up && i.running && !i.hung && i.status != "DELETED"
	}
	return guest
}

// Guests returns the instances of all projects, oldest first, without those that are deleted.
func (c *Cloud) Guests() (guests []Guest) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, each := range where(c.instances, func(i *instance) bool { return i.status != "DELETED" }) {
		guests = append(guests, each.guest())
	}
	return guests
}

// Guest returns one instance, even if it is deleted.
func (c *Cloud) Guest(instanceID string) (guest Guest) {
	c.locked(func() {
		if found := c.instance(instanceID); found != nil {
			guest = found.guest()
		}
	})
	return guest
}

// HangGuest stops an instance's system until its next boot. Nova notices nothing.
func (c *Cloud) HangGuest(instanceID string) { c.locked(func() { c.instance(instanceID).hung = true }) }

// instanceAction is an entry of an instance's log, which here has only starts, stops, reboots and migrations.
type instanceAction struct {
	Action    string `json:"action"`
	RequestID string `json:"request_id"`
	// UserID is null for what Nova does by itself.
	UserID *string `json:"user_id"`
	Start  string  `json:"start_time"`
}

func (i *instance) logAction(action, userID string) {
	i.actions = slices.Insert(i.actions, 0,
		instanceAction{action, "req-" + uuid.NewString(), orNull(userID), time.Now().UTC().Truncate(time.Second).Format(novaTime)})
}

func (n nova) routeGuests(root string) {
	n.route("GET"+root+"/servers/{id}/os-instance-actions", n.withInstance(func(_ request, i *instance) reply {
		return ok("instanceActions", append([]instanceAction{}, i.actions...))
	}))
	n.route("GET"+root+"/servers/{id}/diagnostics", adminOnly(n.withInstance(diagnose)))
}

// diagnose asks the hypervisor, where all else that Nova says of an instance is from its database.
func diagnose(_ request, i *instance) reply {
	switch {
	case i.host != nil && !i.host.service.running:
		timedOut := fault(http.StatusInternalServerError, "Unexpected API Error. <class 'oslo_messaging.exceptions.MessagingTimeout'>")
		timedOut.delay = rpcTimeout
		return timedOut
	case i.host == nil || !i.running:
		return fault(http.StatusConflict, "Cannot 'get_diagnostics' instance %s while it is in power state shutdown", i.id)
	}
	return ok("state", "running")
}

func (c *Cloud) instance(id string) *instance {
	return first(c.instances, func(i *instance) bool { return i.id == id })
}
