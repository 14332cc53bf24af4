package openstack

import (
	"cmp"
	"context"
	"fmt"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/loadbalancer/v2/monitors"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack/config"
)

// monitor is a pool's health monitor. It has no description, so its name is its label.
type monitor struct {
	Common
	Delay          int32 `json:"delay"`
	Timeout        int32 `json:"timeout"`
	MaxRetries     int32 `json:"max_retries"`
	MaxRetriesDown int32 `json:"max_retries_down"`
}

var monitorsOf = Collection[monitor]{service: config.LoadBalancer, path: "lbaas/healthmonitors", Noun: "health monitor", labelIsName: true}

var (
	// monitorDefaults put a member online within 6 s, well inside the minute that kubeadm gives the endpoint.
	monitorDefaults = v1alpha1.LoadBalancerMonitor{Delay: 3, Timeout: 2, MaxRetries: 2, MaxRetriesDown: 3}
	// unmarkedDefaults are those of the first release, whose monitors have no mark. They keep them, so that an upgrade
	// changes no load balancer.
	unmarkedDefaults = v1alpha1.LoadBalancerMonitor{Delay: 10, Timeout: 5, MaxRetries: 5, MaxRetriesDown: 3}
)

func (b *balancing) monitorOr(defaults v1alpha1.LoadBalancerMonitor) v1alpha1.LoadBalancerMonitor {
	return v1alpha1.LoadBalancerMonitor{
		Delay: cmp.Or(b.Monitor.Delay, defaults.Delay), Timeout: cmp.Or(b.Monitor.Timeout, defaults.Timeout),
		MaxRetries:     cmp.Or(b.Monitor.MaxRetries, defaults.MaxRetries),
		MaxRetriesDown: cmp.Or(b.Monitor.MaxRetriesDown, defaults.MaxRetriesDown),
	}
}

// reconcileMonitor takes any monitor of the owner's pool for the owner's: a pool has one at most, which goes with it.
func (b *balancing) reconcileMonitor(ctx context.Context, behind pool, port int32) (Change, error) {
	m := b.monitorOr(monitorDefaults)
	if behind.MonitorID == "" {
		_, label := b.label(port)
		options := monitors.CreateOpts{
			PoolID: behind.ID, Name: label, Type: monitors.TypeTCP,
			Delay: int(m.Delay), Timeout: int(m.Timeout), MaxRetries: int(m.MaxRetries), MaxRetriesDown: int(m.MaxRetriesDown),
		}
		return b.change(fmt.Sprint("creating the monitor of port ", port),
			func(ctx context.Context, octavia *gophercloud.ServiceClient) error {
				return monitors.Create(ctx, octavia, options).Err
			}), nil
	}
	has, err := monitorsOf.Get(ctx, b.Session, behind.MonitorID)
	if err != nil {
		return nil, err
	}
	if !monitorsOf.IsOf(has, b.Owner) {
		if b.Disconnected && b.balancer.IsOVN() && port == b.Ports[0] {
			// The first release deleted pools whose port mappings the API's pool needed, which Octavia does not show.
			// A new monitor brings them back. It has the mark, so this is tried once.
			return removal(b.Session, monitorsOf, has.ID), nil
		}
		m = b.monitorOr(unmarkedDefaults)
	}
	if m == (v1alpha1.LoadBalancerMonitor{
		Delay: has.Delay, Timeout: has.Timeout, MaxRetries: has.MaxRetries, MaxRetriesDown: has.MaxRetriesDown,
	}) {
		return nil, nil
	}
	options := monitors.UpdateOpts{
		Delay: int(m.Delay), Timeout: int(m.Timeout), MaxRetries: int(m.MaxRetries), MaxRetriesDown: int(m.MaxRetriesDown),
	}
	return b.change(fmt.Sprint("changing the monitor of port ", port), func(ctx context.Context, octavia *gophercloud.ServiceClient) error {
		return monitors.Update(ctx, octavia, has.ID, options).Err
	}), nil
}
