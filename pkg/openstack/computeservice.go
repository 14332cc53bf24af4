package openstack

import (
	"context"
	"encoding/json"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/gophercloud/gophercloud/v2"

	"github.com/ironstack/ironstack/pkg/openstack/config"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
)

// The programs of Nova that send heartbeats.
const (
	BinaryCompute   = "nova-compute"
	BinaryScheduler = "nova-scheduler"
	BinaryConductor = "nova-conductor"
)

// Service is one of Nova's programs on one host.
type Service struct {
	ID, Binary, Host, Zone string
	// Up is Nova's own view, which lags a failure by its service_down_time.
	Up, ForcedDown, Disabled bool
	// Reason is why it is disabled, and Owner is that of the mark in it.
	Reason, Owner string
	// Updated moves with each heartbeat, and with each change through the API. It is zero before the first.
	Updated time.Time
}

// UnmarshalJSON reads Nova's form of a service.
func (s *Service) UnmarshalJSON(data []byte) error {
	var service struct {
		ID         string   `json:"id"`
		Binary     string   `json:"binary"`
		Host       string   `json:"host"`
		Zone       string   `json:"zone"`
		State      string   `json:"state"`
		Status     string   `json:"status"`
		ForcedDown bool     `json:"forced_down"`
		Reason     string   `json:"disabled_reason"`
		Updated    novaTime `json:"updated_at"`
	}
	err := json.Unmarshal(data, &service)
	*s = Service{
		ID: service.ID, Binary: service.Binary, Host: service.Host, Zone: service.Zone, Up: service.State == "up",
		ForcedDown: service.ForcedDown, Disabled: service.Status == "disabled", Updated: time.Time(service.Updated),
	}
	if s.Disabled {
		s.Reason, s.Owner = service.Reason, markIn(service.Reason).Owner
	}
	return err
}

// novaTime is a time in UTC, which Nova writes with or without saying so.
type novaTime time.Time

func (t *novaTime) UnmarshalText(text []byte) error {
	parsed, err := time.Parse(time.RFC3339, string(text))
	if err != nil {
		parsed, err = time.Parse(time.RFC3339, string(text)+"Z")
	}
	*t = novaTime(parsed)
	return err
}

// Services lists them all in one request. The time is Nova's when it answered, or zero if it did not say.
// A cell that is down is left out without a word.
func (a *Admin) Services(ctx context.Context) ([]Service, time.Time, error) {
	listed, took, err := listSome(ctx, a.session, listing{service: config.Compute, path: "os-services", key: "services"},
		func(Service) bool { return true })
	return listed, took.date, err
}

type serviceChange struct {
	ForcedDown *bool  `json:"forced_down,omitempty"`
	Status     string `json:"status,omitempty"`
	Reason     string `json:"disabled_reason,omitempty"`
}

// TakeDown forces a service down and disables it, with an owner's mark in the reason. It is one request, so no host is
// ever down without the mark, and Nova does not wait for a dead host to hear that it is disabled.
func (a *Admin) TakeDown(ctx context.Context, service Service, reason, owner string) (Service, error) {
	const longestReason = 160
	marked := Mark{Owner: owner, Attempt: 1}.describe(strings.ToValidUTF8(reason[:min(len(reason), longestReason)], ""))
	return a.change(ctx, service, "forcing down", serviceChange{ForcedDown: new(true), Status: "disabled", Reason: marked})
}

// Unforce lets a service's heartbeats count again. Nova refuses until the host has restarted and dropped what was evacuated.
func (a *Admin) Unforce(ctx context.Context, service Service) (Service, error) {
	return a.change(ctx, service, "ending the forced-down state of", serviceChange{ForcedDown: new(false)})
}

// Enable lets the scheduler use a host.
func (a *Admin) Enable(ctx context.Context, service Service) (Service, error) {
	return a.change(ctx, service, "enabling", serviceChange{Status: "enabled"})
}

// Disable keeps the scheduler from a host, or changes the reason for that.
func (a *Admin) Disable(ctx context.Context, service Service, reason string) (Service, error) {
	return a.change(ctx, service, "disabling", serviceChange{Status: "disabled", Reason: reason})
}

func (a *Admin) change(ctx context.Context, service Service, doing string, change serviceChange) (Service, error) {
	var answer struct {
		Service Service `json:"service"`
	}
	err := a.session.call(ctx, config.Compute, doing+" host "+service.Host, func(nova *gophercloud.ServiceClient) error {
		options := &gophercloud.RequestOpts{OkCodes: []int{http.StatusOK}}
		_, err := nova.Put(ctx, nova.ServiceURL("os-services", url.PathEscape(service.ID)), change, &answer, options) //nolint:bodyclose // gophercloud closes it.
		return err
	})
	if err == nil && answer.Service.ID != service.ID {
		err = &transport.Error{
			Kind: transport.Unavailable, Uncertain: true,
			Message: doing + " host " + service.Host + ": the answer of Nova is about something else",
		}
	}
	return answer.Service, err
}

// Aggregate is a group of compute hosts.
type Aggregate struct {
	Name     string            `json:"name"`
	Hosts    []string          `json:"hosts"`
	Metadata map[string]string `json:"metadata"`
}

// Aggregates lists them all. The answer can be a minute old.
func (a *Admin) Aggregates(ctx context.Context) ([]Aggregate, error) {
	return cached(a.session, "aggregates", lookupLifetime, func() ([]Aggregate, error) {
		return list[Aggregate](ctx, a.session, listing{service: config.Compute, path: "os-aggregates", key: "aggregates"})
	})
}

// HostAddresses returns the addresses that Nova knows a compute host by. The answer can be a minute old.
func (a *Admin) HostAddresses(ctx context.Context, host string) (addresses []netip.Addr, err error) {
	type hypervisor struct {
		Address string `json:"host_ip"`
		Service struct {
			Host string `json:"host"`
		} `json:"service"`
	}
	listed, err := cached(a.session, "hypervisors", lookupLifetime, func() ([]hypervisor, error) {
		return list[hypervisor](ctx, a.session, listing{service: config.Compute, path: "os-hypervisors/detail", key: "hypervisors"})
	})
	for _, each := range listed {
		if address, invalid := netip.ParseAddr(each.Address); invalid == nil && each.Service.Host == host {
			addresses = append(addresses, address)
		}
	}
	return addresses, err
}
