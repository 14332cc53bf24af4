package openstack

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/loadbalancer/v2/listeners"
	"github.com/gophercloud/gophercloud/v2/openstack/loadbalancer/v2/loadbalancers"
	"github.com/gophercloud/gophercloud/v2/openstack/loadbalancer/v2/pools"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack/config"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
)

// Listening is what a load balancer is to do: each port has a listener, a pool and a monitor.
type Listening struct {
	// Ports start with the API server's.
	Ports        []int32
	AllowedCIDRs []string
	// KeepAddresses says that AllowedCIDRs may lack single addresses which a listener must go on admitting.
	KeepAddresses bool
	// Disconnected says that the API cannot be reached, though it has had machines.
	Disconnected bool
	Monitor      v1alpha1.LoadBalancerMonitor
	Tags         []string
	Owner        string
	// BeforeRemoval may put off the deletion of a listener that is no longer wanted. The Change then returns its error.
	BeforeRemoval func(listenerID string) error
}

// Change is one request to Octavia. It makes the load balancer busy, and is refused or harmless when it is repeated.
type Change func(context.Context) error

type listener struct {
	Common
	Port         int32    `json:"protocol_port"`
	PoolID       string   `json:"default_pool_id"`
	AllowedCIDRs []string `json:"allowed_cidrs"`
}

type pool struct {
	Common
	MonitorID string `json:"healthmonitor_id"`
}

// needsReplacing reports whether Octavia could not make the pool.
func (p pool) needsReplacing() bool { return p.MonitorID == "" && p.HasFailed() }

var (
	listenersOf = Collection[listener]{service: config.LoadBalancer, path: "lbaas/listeners", Noun: "listener"}
	poolsBehind = Collection[pool]{service: config.LoadBalancer, path: "lbaas/pools", Noun: "pool"}
)

// idleTime is how long a connection may be silent. Octavia's 50 s would cut `kubectl exec` and `logs --follow`.
const idleTime = time.Hour

// balancing is one look at a load balancer's parts.
type balancing struct {
	*Session
	Listening
	balancer  LoadBalancer
	listeners []listener
	pools     []pool
}

func (b *balancing) read(ctx context.Context) (err error) {
	query := url.Values{"loadbalancer_id": {b.balancer.ID}}
	b.listeners, err = listenersOf.list(ctx, b.Session, query)
	if err == nil {
		b.pools, err = poolsBehind.list(ctx, b.Session, query)
	}
	return err
}

// NextListeningChange returns the next change that a load balancer needs, if any. It leaves the listeners of others.
func (s *Session) NextListeningChange(ctx context.Context, balancer LoadBalancer, wanted Listening) (next Change, err error) {
	b := &balancing{Session: s, Listening: wanted, balancer: balancer}
	if err := b.read(ctx); err != nil {
		return nil, err
	}
	for _, port := range wanted.Ports {
		next, err = b.serve(ctx, port)
		if next != nil || err != nil {
			return next, err
		}
	}
	return b.tidy(), nil
}

func (b *balancing) change(doing string, request func(context.Context, *gophercloud.ServiceClient) error) Change {
	return func(ctx context.Context) error {
		return b.call(ctx, config.LoadBalancer, doing, func(octavia *gophercloud.ServiceClient) error { return request(ctx, octavia) })
	}
}

func removal[T Collected](s *Session, from Collection[T], id string) Change {
	return func(ctx context.Context) error { return from.Delete(ctx, s, id) }
}

// afterFailure is a removal that ends in an error, so that it is reported, and retried with backoff.
func afterFailure[T Collected](s *Session, from Collection[T], id string, port int32) Change {
	return func(ctx context.Context) error {
		if err := from.Delete(ctx, s, id); err != nil {
			return err
		}
		message := fmt.Sprintf("Octavia could not make the %s of port %d; retrying with backoff", from.Noun, port)
		return transport.Refused.Errorf("%s", message)
	}
}

func (b *balancing) label(port int32) (name, description string) {
	return childName(b.balancer.Name, fmt.Sprint(port)), OwnerDescription{Purpose: fmt.Sprint("port/", port), Owner: b.Owner}.String()
}

// serve returns the next change for a port, unless that has all its parts.
func (b *balancing) serve(ctx context.Context, port int32) (Change, error) {
	at := slices.IndexFunc(b.listeners, func(each listener) bool { return each.Port == port })
	if at < 0 {
		return b.addListener(port), nil
	}
	front := b.listeners[at]
	at = slices.IndexFunc(b.pools, func(each pool) bool { return each.ID == front.PoolID })
	allowed := b.allowedOn(front)
	switch {
	case front.Mark().Owner != b.Owner || at >= 0 && b.pools[at].Mark().Owner != b.Owner:
		return nil, transport.Foreign.Errorf(
			"listener %s of port %d, or its pool, does not carry the cluster's mark: delete it", front.ID, port)
	case front.PoolID == "" && front.HasFailed():
		return afterFailure(b.Session, listenersOf, front.ID, port), nil
	case !sameItems(front.AllowedCIDRs, allowed):
		return b.change(fmt.Sprint("setting the allowed CIDRs of port ", port),
			func(ctx context.Context, octavia *gophercloud.ServiceClient) error {
				return listeners.Update(ctx, octavia, front.ID, listeners.UpdateOpts{AllowedCIDRs: &allowed}).Err
			}), nil
	case at < 0:
		return b.addPool(front), nil
	case b.pools[at].needsReplacing():
		return afterFailure(b.Session, poolsBehind, front.PoolID, port), nil
	}
	return b.reconcileMonitor(ctx, b.pools[at], port)
}

// allowedOn is never nil, because an empty list is how a request clears one.
func (b *balancing) allowedOn(front listener) []string {
	allowed := append([]string{}, b.AllowedCIDRs...)
	for _, cidr := range front.AllowedCIDRs {
		if b.KeepAddresses && len(b.AllowedCIDRs) > 0 && Prefix(cidr).IsSingleIP() && !slices.Contains(allowed, cidr) {
			allowed = append(allowed, cidr)
		}
	}
	return allowed
}

// RefusesAllowedCIDRs reports whether a change has failed because the load balancer's provider cannot restrict its clients.
func RefusesAllowedCIDRs(err error) bool {
	return transport.KindOf(err) == transport.Refused && strings.Contains(err.Error(), "does not support allowed_cidrs")
}

func (b *balancing) addListener(port int32) Change {
	options := listeners.CreateOpts{
		LoadbalancerID: b.balancer.ID, Protocol: listeners.ProtocolTCP, ProtocolPort: int(port), AllowedCIDRs: b.AllowedCIDRs,
	}
	options.Name, options.Description = b.label(port)
	if !b.balancer.IsOVN() {
		options.TimeoutClientData, options.TimeoutMemberData = new(int(idleTime.Milliseconds())), new(int(idleTime.Milliseconds()))
	}
	for _, each := range b.unusedPools() {
		if each.Description == options.Description && !each.HasFailed() {
			options.DefaultPoolID = each.ID
		}
	}
	return b.change(fmt.Sprint("creating the listener of port ", port),
		func(ctx context.Context, octavia *gophercloud.ServiceClient) error {
			return listeners.Create(ctx, octavia, options).Err
		})
}

func (b *balancing) addPool(front listener) Change {
	options := pools.CreateOpts{ListenerID: front.ID, Protocol: pools.ProtocolTCP, LBMethod: pools.LBMethodRoundRobin}
	options.Name, options.Description = b.label(front.Port)
	if b.balancer.IsOVN() {
		options.LBMethod = pools.LBMethodSourceIpPort
	}
	return b.change(fmt.Sprint("creating the pool of port ", front.Port),
		func(ctx context.Context, octavia *gophercloud.ServiceClient) error {
			return pools.Create(ctx, octavia, options).Err
		})
}

// unusedPools returns the owner's pools that are behind no listener.
func (b *balancing) unusedPools() []pool {
	return slices.DeleteFunc(slices.Clone(b.pools), func(each pool) bool {
		return each.Mark().Owner != b.Owner ||
			slices.ContainsFunc(b.listeners, func(front listener) bool { return front.PoolID == each.ID })
	})
}

// tidy removes the owner's parts for ports that are no longer wanted, and adds tags.
func (b *balancing) tidy() Change {
	for _, each := range b.listeners {
		if each.Mark().Owner == b.Owner && !slices.Contains(b.Ports, each.Port) {
			return func(ctx context.Context) error {
				if err := b.BeforeRemoval(each.ID); err != nil {
					return err
				}
				return listenersOf.Delete(ctx, b.Session, each.ID)
			}
		}
	}
	// With ovn, such a pool is a retired Backend, which goes with its members.
	if unused := b.unusedPools(); len(unused) > 0 && !b.balancer.IsOVN() {
		return removal(b.Session, poolsBehind, unused[0].ID)
	}
	if tags, grown := withTags(b.balancer.Tags, b.Tags); grown {
		return b.change("tagging the load balancer", func(ctx context.Context, octavia *gophercloud.ServiceClient) error {
			return loadbalancers.Update(ctx, octavia, b.balancer.ID, loadbalancers.UpdateOpts{Tags: &tags}).Err
		})
	}
	return nil
}
