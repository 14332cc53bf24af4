package openstack

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"slices"
	"time"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/servers"
	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/tags"

	"github.com/ironstack/ironstack/pkg/openstack/config"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
)

// Nova's statuses that need more than reporting.
const (
	StatusBuild        = "BUILD"
	StatusActive       = "ACTIVE"
	StatusShutoff      = "SHUTOFF"
	StatusError        = "ERROR"
	StatusMigrating    = "MIGRATING"
	StatusResize       = "RESIZE"
	StatusVerifyResize = "VERIFY_RESIZE"
	StatusRevertResize = "REVERT_RESIZE"
	StatusSoftDeleted  = "SOFT_DELETED"
	StatusDeleted      = "DELETED"
)

// Nova's tasks that our own requests start.
const (
	TaskDeleting     = "deleting"
	TaskSoftDeleting = "soft-deleting"
	TaskPoweringOn   = "powering-on"
	TaskPoweringOff  = "powering-off"
	TaskRebooting    = "rebooting_hard"
)

// The states that a hypervisor reports.
const (
	PowerRunning   = servers.RUNNING
	PowerShutdown  = servers.SHUTDOWN
	PowerCrashed   = servers.CRASHED
	PowerSuspended = servers.SUSPENDED
)

// Instance is what matters of a Nova server.
type Instance struct {
	ID, ProjectID    string
	Mark             Mark
	Status, Task     string
	Power            servers.PowerState
	Zone, Fault      string
	HostID           string
	Addresses        []Address
	Created, Updated time.Time
	// Launched says that the instance has run at some time.
	Launched bool
}

// Address is an instance's IP address.
type Address struct {
	IP       string
	Floating bool
	// MAC tells the addresses of one port from those of another.
	MAC string
}

// Gone reports whether the instance was deleted. A soft-deleted one can still be restored, and holds its ports.
func (i Instance) Gone() bool { return i.Status == StatusDeleted || i.Status == StatusSoftDeleted }

// Purged reports whether Nova is done with the instance: it is in no listing, and counts against no quota.
func (i Instance) Purged() bool { return i.Status == StatusDeleted && i.Task == "" }

func (i Instance) identity() (string, Mark) { return i.ID, i.Mark }

// novaServer is what both an Instance and a Resident take from Nova's form of a server.
type novaServer struct {
	ID        string             `json:"id"`
	ProjectID string             `json:"tenant_id"`
	Task      string             `json:"OS-EXT-STS:task_state"`
	Power     servers.PowerState `json:"OS-EXT-STS:power_state"`
	Launched  string             `json:"OS-SRV-USG:launched_at"`
	Metadata  map[string]string  `json:"metadata"`
	Tags      []string           `json:"tags"`
	Fault     struct {
		Message string `json:"message"`
	} `json:"fault"`
}

// UnmarshalJSON reads Nova's form of a server.
func (i *Instance) UnmarshalJSON(data []byte) error {
	var server struct {
		novaServer
		HostID    string    `json:"hostId"`
		Status    string    `json:"status"`
		Zone      string    `json:"OS-EXT-AZ:availability_zone"`
		Created   time.Time `json:"created"`
		Updated   time.Time `json:"updated"`
		Addresses addresses `json:"addresses"`
	}
	if err := json.Unmarshal(data, &server); err != nil {
		return err
	}
	*i = Instance{
		ID: server.ID, ProjectID: server.ProjectID, Status: server.Status, Task: server.Task, Power: server.Power,
		Zone: server.Zone, Fault: transport.Brief(server.Fault.Message), Addresses: server.Addresses, Created: server.Created,
		Updated: server.Updated, Launched: server.Launched != "", HostID: server.HostID,
	}
	// Nova reports DELETED some seconds before it frees the host and the quota. The tags go last.
	if i.Status == StatusDeleted {
		i.Task = ""
		if len(server.Tags) > 0 {
			i.Task = TaskDeleting
		}
	}
	i.Mark = markOfInstance(server.Tags, server.Metadata)
	return nil
}

// addresses keeps the order of the networks in Nova's JSON object, which is that of the ports.
type addresses []Address

func (a *addresses) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	if opening, err := decoder.Token(); opening != json.Delim('{') {
		return err
	}
	for decoder.More() {
		if _, err := decoder.Token(); err != nil {
			return err
		}
		var onNetwork []struct {
			IP   string `json:"addr"`
			Type string `json:"OS-EXT-IPS:type"`
			MAC  string `json:"OS-EXT-IPS-MAC:mac_addr"`
		}
		if err := decoder.Decode(&onNetwork); err != nil {
			return err
		}
		for _, address := range onNetwork {
			*a = append(*a, Address{IP: address.IP, Floating: address.Type == "floating", MAC: address.MAC})
		}
	}
	return nil
}

func instanceListing(query url.Values) listing {
	return listing{service: config.Compute, path: "servers/detail", key: "servers", query: query}
}

// Instance returns an instance from the cache, or else from Nova. Its status is DELETED only if Nova itself has said so.
func (s *Session) Instance(ctx context.Context, id string) (Instance, error) {
	return getOrFetch(s.watcher, s.watcher.instances, id, func() (Instance, error) { return s.fetchInstance(ctx, id) })
}

// RereadInstance asks Nova about one instance. That tells what a listing may not: the fault, and whether it is purged.
func (s *Session) RereadInstance(ctx context.Context, id string) (Instance, error) {
	return reread(s.watcher, s.watcher.instances, func() (Instance, error) { return s.fetchInstance(ctx, id) })
}

func readServer[T Instance | Resident](ctx context.Context, s *Session, id string) (T, error) {
	return readReply[T](ctx, s, config.Compute, "reading instance "+id, "server", get(ctx, "servers/"+url.PathEscape(id)))
}

func (s *Session) fetchInstance(ctx context.Context, id string) (Instance, error) {
	instance, err := readServer[Instance](ctx, s, id)
	switch {
	case transport.KindOf(err) == transport.NotFound:
		return Instance{ID: id, Status: StatusDeleted}, nil
	case err == nil && instance.ID != id:
		return Instance{}, transport.Unavailable.Errorf("reading instance %s: the answer of Nova is about something else", id)
	case instance.Status == StatusDeleted:
		instance.Task = TaskDeleting
	}
	return instance, err
}

// Knows reports whether Instance can answer without a call.
func (s *Session) Knows(id string) bool {
	s.watcher.mu.Lock()
	defer s.watcher.mu.Unlock()
	_, known := s.watcher.instances.byID[id]
	return known
}

// KnownInstances returns, oldest first, the instances with an owner's mark that the watcher has seen. It makes no call.
func (s *Session) KnownInstances(owner string) []Instance {
	s.watcher.mu.Lock()
	defer s.watcher.mu.Unlock()
	owned := slices.DeleteFunc(s.watcher.instances.ownedBy(owner), Instance.Purged)
	slices.SortFunc(owned, func(a, b Instance) int { return cmp.Or(a.Created.Compare(b.Created), cmp.Compare(a.ID, b.ID)) })
	return owned
}

// SeekInstances asks Nova for instances with exactly this mark, so that KnownInstances has them at once.
func (s *Session) SeekInstances(ctx context.Context, mark Mark) error {
	begun := time.Now()
	found, err := list[Instance](ctx, s, instanceListing(url.Values{"tags": {mark.tag()}}))
	if err == nil {
		err = remember(s.watcher, s.watcher.instances, begun, found...)
	}
	return err
}

// StartInstance asks Nova to power an instance on.
func (s *Session) StartInstance(ctx context.Context, instance Instance) error {
	return s.act(ctx, instance, "starting", TaskPoweringOn, func(nova *gophercloud.ServiceClient) error {
		return servers.Start(ctx, nova, instance.ID).Err
	})
}

// StopInstance asks Nova to shut an instance down.
func (s *Session) StopInstance(ctx context.Context, instance Instance) error {
	return s.act(ctx, instance, "stopping", TaskPoweringOff, func(nova *gophercloud.ServiceClient) error {
		return servers.Stop(ctx, nova, instance.ID).Err
	})
}

// RebootInstance asks Nova to reset an instance, without asking its system.
func (s *Session) RebootInstance(ctx context.Context, instance Instance) error {
	return s.act(ctx, instance, "rebooting", TaskRebooting, func(nova *gophercloud.ServiceClient) error {
		return servers.Reboot(ctx, nova, instance.ID, servers.RebootOpts{Type: servers.HardReboot}).Err
	})
}

// DeleteInstance asks Nova to delete an instance, and to reclaim it at once if it is only soft-deleted.
func (s *Session) DeleteInstance(ctx context.Context, instance Instance) error {
	return transport.IgnoreNotFound(s.act(ctx, instance, "deleting", TaskDeleting, func(nova *gophercloud.ServiceClient) error {
		if instance.Status == StatusSoftDeleted {
			return servers.ForceDelete(ctx, nova, instance.ID).Err
		}
		return servers.Delete(ctx, nova, instance.ID).Err
	}))
}

// act sends an action, and shows its task until the next poll, so that nobody sends it twice.
func (s *Session) act(ctx context.Context, instance Instance, doing, task string, request func(*gophercloud.ServiceClient) error) error {
	err := s.call(ctx, config.Compute, doing+" instance "+instance.ID, request)
	// An instance that never reached a host may be deleted with no trace in the list of changes.
	traceless := task == TaskDeleting && !instance.Launched
	if err != nil || traceless {
		s.watcher.forgetInstance(instance.ID)
		return err
	}
	instance.Task = task
	// The action was taken. If there is no room to note that, Health says so.
	_ = remember(s.watcher, s.watcher.instances, time.Now(), instance)
	return nil
}

// UnmarkInstance gives up an instance, so that another server can adopt it.
func (s *Session) UnmarkInstance(ctx context.Context, instance Instance) error {
	defer s.watcher.forgetInstance(instance.ID)
	doing := "taking the mark off instance " + instance.ID
	if err := s.call(ctx, config.Compute, doing, func(nova *gophercloud.ServiceClient) error {
		return tags.Delete(ctx, nova, instance.ID, instance.Mark.tag()).Err
	}); transport.IgnoreNotFound(err) != nil {
		return err
	}
	return transport.IgnoreNotFound(s.call(ctx, config.Compute, doing, func(nova *gophercloud.ServiceClient) error {
		return servers.DeleteMetadatum(ctx, nova, instance.ID, markKey).Err
	}))
}

// ProviderIDPrefix comes before an instance's ID, as cloud-provider-openstack expects.
const ProviderIDPrefix = "openstack:///"
