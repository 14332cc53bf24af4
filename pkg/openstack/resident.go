package openstack

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/diagnostics"
	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/servers"

	"github.com/ironstack/ironstack/pkg/openstack/config"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
)

// Resident is an instance as an admin sees it on its host.
type Resident struct {
	ID, Name, ProjectID, Host string
	// State is Nova's vm_state, which a task does not hide.
	State, Task, Fault string
	Launched           bool
	// Power is the last that its host has reported.
	Power servers.PowerState
	// ImageID is empty for an instance that boots from a volume.
	ImageID   string
	VolumeIDs []string
	Flavor    Flavor
	// EphemeralGiB is the size of the further local disks that its flavor gives it, even if it boots from a volume.
	EphemeralGiB int
	Metadata     map[string]string
	Mark         Mark
}

// UnmarshalJSON reads Nova's form of a server.
func (r *Resident) UnmarshalJSON(data []byte) error {
	var server struct {
		novaServer
		Name    string          `json:"name"`
		Host    string          `json:"OS-EXT-SRV-ATTR:host"`
		State   string          `json:"OS-EXT-STS:vm_state"`
		Image   json.RawMessage `json:"image"`
		Volumes []config.Ref    `json:"os-extended-volumes:volumes_attached"`
		Flavor  struct {
			Name      string            `json:"original_name"`
			Specs     map[string]string `json:"extra_specs"`
			Ephemeral int               `json:"ephemeral"`
		} `json:"flavor"`
	}
	if err := json.Unmarshal(data, &server); err != nil {
		return err
	}
	var image config.Ref
	// In place of no image Nova has an empty string.
	_ = json.Unmarshal(server.Image, &image)
	*r = Resident{
		ID: server.ID, Name: server.Name, ProjectID: server.ProjectID, Host: server.Host, State: server.State, Task: server.Task,
		Fault: transport.Brief(server.Fault.Message), Launched: server.Launched != "", ImageID: image.ID, Metadata: server.Metadata,
		Power: server.Power, Mark: markOfInstance(server.Tags, server.Metadata),
		Flavor: Flavor{Name: server.Flavor.Name, Specs: server.Flavor.Specs}, EphemeralGiB: server.Flavor.Ephemeral,
	}
	for _, volume := range server.Volumes {
		r.VolumeIDs = append(r.VolumeIDs, volume.ID)
	}
	return nil
}

// Residents lists the instances of all projects on a host.
func (a *Admin) Residents(ctx context.Context, host string) ([]Resident, error) {
	listed, err := list[Resident](ctx, a.session, instanceListing(url.Values{"all_tenants": {"1"}, "host": {host}}))
	// Nova drops a filter that the caller's role does not allow, and says nothing.
	if slices.ContainsFunc(listed, func(r Resident) bool { return r.Host == "" }) {
		return nil, transport.Unauthorized.Errorf(
			"listing servers: Nova does not tell these credentials the hosts of instances: use an admin's")
	}
	return slices.DeleteFunc(listed, func(r Resident) bool { return r.Host != host }), err
}

// Resident reads one instance. It is nil only if Nova says that it has none.
func (a *Admin) Resident(ctx context.Context, id string) (*Resident, error) {
	resident, err := readServer[Resident](ctx, a.session, id)
	if err != nil {
		return nil, transport.IgnoreNotFound(err)
	}
	return &resident, nil
}

// Migration is Nova's record of one attempt to evacuate an instance.
type Migration struct {
	ID, InstanceID, Destination string
	Status                      MigrationStatus
	Created                     time.Time
}

// MigrationStatus says how an attempt stands.
type MigrationStatus string

const (
	// MigrationDone says that the instance is on its new host.
	MigrationDone MigrationStatus = "done"
	// MigrationCompleted says only that the old host has restarted.
	MigrationCompleted MigrationStatus = "completed"
)

// Failed reports whether Nova has given the attempt up.
func (s MigrationStatus) Failed() bool { return s == "error" || s == "failed" || s == "cancelled" }

// IsOpen reports whether Nova may still work on the attempt. A status that is not known here counts as open.
func (s MigrationStatus) IsOpen() bool {
	return s != MigrationDone && s != MigrationCompleted && !s.Failed()
}

// Evacuations lists the attempts to evacuate from a host, at any time, newest first.
func (a *Admin) Evacuations(ctx context.Context, host string) (found []Migration, err error) {
	type record struct {
		ID          string          `json:"uuid"`
		InstanceID  string          `json:"instance_uuid"`
		Type        string          `json:"migration_type"`
		Source      string          `json:"source_compute"`
		Destination string          `json:"dest_compute"`
		Status      MigrationStatus `json:"status"`
		Created     novaTime        `json:"created_at"`
	}
	const evacuation = "evacuation"
	listed, err := list[record](ctx, a.session, listing{
		service: config.Compute, path: "os-migrations", key: "migrations",
		query: url.Values{"source_compute": {host}, "migration_type": {evacuation}},
	})
	for _, each := range listed {
		if each.Source == host && each.Type == evacuation {
			found = append(found, Migration{each.ID, each.InstanceID, each.Destination, each.Status, time.Time(each.Created)})
		}
	}
	return found, err
}

// Evacuate asks Nova to rebuild an instance on another host, in the power state that it had. The scheduler checks a destination
// that is named, and else picks one. Nova does not check the fence, and a second request during the first ruins the instance.
func (a *Admin) Evacuate(ctx context.Context, id, destination string) error {
	var request struct {
		Evacuate struct {
			Host string `json:"host,omitempty"`
		} `json:"evacuate"`
	}
	request.Evacuate.Host = destination
	return a.session.call(ctx, config.Compute, "evacuating", func(nova *gophercloud.ServiceClient) error {
		options := &gophercloud.RequestOpts{OkCodes: []int{http.StatusOK}}
		_, err := nova.Post(ctx, nova.ServiceURL("servers", url.PathEscape(id), "action"), request, nil, options) //nolint:bodyclose // gophercloud closes it.
		return err
	})
}

// PowerAction is an entry of an instance's log that changes whether it runs.
type PowerAction struct {
	// Name is Nova's, such as start or stop.
	Name string
	// ByUser is false for the stop with which Nova notes a guest that it has found off.
	ByUser bool
	// Time is by Nova's clock.
	Time time.Time
}

var powerActions = []string{
	"start", "stop", "reboot", "rebuild", "pause", "unpause", "suspend", "resume", "rescue", "unrescue", "shelve", "unshelve",
}

// PowerActions lists those of an instance, newest first. Nova logs a request before it answers it.
func (a *Admin) PowerActions(ctx context.Context, id string) (found []PowerAction, err error) {
	type entry struct {
		Action string   `json:"action"`
		UserID string   `json:"user_id"`
		Start  novaTime `json:"start_time"`
	}
	listed, err := list[entry](ctx, a.session,
		listing{service: config.Compute, path: "servers/" + url.PathEscape(id) + "/os-instance-actions", key: "instanceActions"})
	for _, each := range listed {
		if slices.Contains(powerActions, each.Action) {
			found = append(found, PowerAction{Name: each.Action, ByUser: each.UserID != "", Time: time.Time(each.Start)})
		}
	}
	return found, err
}

// Runs asks the hypervisor whether a guest runs. After a host's reboot, Nova shows its guests as active until its next power sync.
func (a *Admin) Runs(ctx context.Context, id string) (bool, error) {
	err := a.session.call(ctx, config.Compute, "reading diagnostics", func(nova *gophercloud.ServiceClient) error {
		return diagnostics.Get(ctx, nova, url.PathEscape(id)).Err
	})
	if transport.KindOf(err) == transport.Conflict {
		return false, nil
	}
	return err == nil, err
}

// Start starts an instance whose guest is off. Nova starts only one that it knows to be stopped, so any other gets a hard reboot.
func (a *Admin) Start(ctx context.Context, resident Resident) error {
	return a.session.call(ctx, config.Compute, "starting", func(nova *gophercloud.ServiceClient) error {
		if resident.State == "stopped" {
			return servers.Start(ctx, nova, url.PathEscape(resident.ID)).Err
		}
		return servers.Reboot(ctx, nova, url.PathEscape(resident.ID), servers.RebootOpts{Type: servers.HardReboot}).Err
	})
}

// Stop asks for an instance to be stopped. It is no error if the instance is gone, is stopped already, or has another task.
func (a *Admin) Stop(ctx context.Context, id string) error {
	err := a.session.call(ctx, config.Compute, "stopping", func(nova *gophercloud.ServiceClient) error {
		return servers.Stop(ctx, nova, url.PathEscape(id)).Err
	})
	if kind := transport.KindOf(err); kind == transport.Conflict || kind == transport.NotFound {
		return nil
	}
	return err
}
