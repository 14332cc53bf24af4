package openstack

import (
	"context"
	"net/url"
	"slices"
	"time"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/diagnostics"
	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/servers"

	"github.com/ironstack/ironstack/pkg/openstack/config"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
)

// PowerAction is an entry of an instance's log that changes whether it runs.
type PowerAction struct {
	// Name is Nova's, such as start or stop.
	Name string
	// ByUser is false for the stop with which Nova notes a guest that it has found off.
	ByUser bool
	// Time is by Nova's clock.
	Time time.Time
}

var powerActions = []string{"start", "stop", "reboot", "rebuild", "pause", "unpause", "suspend", "resume", "rescue", "unrescue", "shelve", "unshelve"}

// PowerActions lists those of an instance, newest first. Nova logs a request before it answers it.
func (a *Admin) PowerActions(ctx context.Context, id string) (found []PowerAction, err error) {
	type entry struct {
		Action string   `json:"action"`
		UserID string   `json:"user_id"`
		Start  novaTime `json:"start_time"`
	}
	listed, err := list[entry](ctx, a.session, listing{service: config.Compute, path: "servers/" + url.PathEscape(id) + "/os-instance-actions", key: "instanceActions"})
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
