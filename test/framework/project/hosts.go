package project

import (
	"net/http"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/aggregates"
	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/diagnostics"
	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/servers"
	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/services"
)

// Service returns the record of a host's nova-compute.
func (p *Project) Service(host string) services.Service {
	return list(p, services.List(p.Admin.Compute, services.ListOpts{Binary: "nova-compute", Host: host}), services.ExtractServices)[0]
}

// ServiceChange is a request to change a service. What is unset stays as it is.
type ServiceChange struct {
	Status     services.ServiceStatus `json:"status,omitempty"`
	Reason     string                 `json:"disabled_reason,omitempty"`
	ForcedDown *bool                  `json:"forced_down,omitempty"`
}

// TryChangeService changes a host's nova-compute.
func (p *Project) TryChangeService(host string, change ServiceChange) error {
	nova := p.Admin.Compute
	_, err := nova.Put(p.ctx(), nova.ServiceURL("os-services", p.Service(host).ID), change, nil, //nolint:bodyclose // gophercloud closes it.
		&gophercloud.RequestOpts{OkCodes: []int{http.StatusOK}})
	return err
}

// Disable keeps new instances off a host until the returned function is called.
func (p *Project) Disable(host string) (enable func()) {
	p.check(p.TryChangeService(host, ServiceChange{Status: services.ServiceDisabled}))
	return func() { p.check(p.TryChangeService(host, ServiceChange{Status: services.ServiceEnabled})) }
}

// TryEvacuate asks Nova to evacuate an instance, to a host or, with none given, to any.
func (p *Project) TryEvacuate(id, host string) error {
	type target struct {
		Host string `json:"host,omitempty"`
	}
	nova := p.Admin.Compute
	_, err := nova.Post(p.ctx(), nova.ServiceURL("servers", id, "action"), map[string]target{"evacuate": {host}}, nil, //nolint:bodyclose // gophercloud closes it.
		&gophercloud.RequestOpts{OkCodes: []int{http.StatusOK}})
	return err
}

// Evacuations returns the status of each record of an instance's evacuations, newest first.
func (p *Project) Evacuations(id string) (statuses []string) {
	var listed struct{ Migrations []struct{ Status string } }
	nova := p.Admin.Compute
	_, err := nova.Get(p.ctx(), nova.ServiceURL("os-migrations")+"?migration_type=evacuation&instance_uuid="+id, &listed, nil) //nolint:bodyclose // gophercloud closes it.
	p.check(err)
	for _, record := range listed.Migrations {
		statuses = append(statuses, record.Status)
	}
	return statuses
}

// Runs asks an instance's hypervisor whether it runs, which its status does not tell after a host's reboot.
func (p *Project) Runs(id string) bool {
	err := diagnostics.Get(p.ctx(), p.Admin.Compute, id).Err
	if gophercloud.ResponseCodeIs(err, http.StatusConflict) {
		return false
	}
	p.check(err)
	return true
}

// HardReboot resets an instance.
func (p *Project) HardReboot(id string) {
	p.check(servers.Reboot(p.ctx(), p.Member.Compute, id, servers.RebootOpts{Type: servers.HardReboot}).Err)
}

// AddAggregate makes an aggregate with the project's name, in which a property is true, and removes it when the test ends.
func (p *Project) AddAggregate(property string, hosts ...string) {
	nova := p.Admin.Compute
	id := must(aggregates.Create(p.ctx(), nova, aggregates.CreateOpts{Name: p.Name}).Extract())(p).ID
	p.t.Cleanup(func() { p.check(aggregates.Delete(p.ctx(), nova, id).Err) })
	p.check(aggregates.SetMetadata(p.ctx(), nova, id, aggregates.SetMetadataOpts{Metadata: map[string]any{property: "true"}}).Err)
	for _, host := range hosts {
		p.check(aggregates.AddHost(p.ctx(), nova, id, aggregates.AddHostOpts{Host: host}).Err)
		p.t.Cleanup(func() { p.check(aggregates.RemoveHost(p.ctx(), nova, id, aggregates.RemoveHostOpts{Host: host}).Err) })
	}
}
