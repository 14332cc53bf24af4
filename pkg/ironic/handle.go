package ironic

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/gophercloud/gophercloud/v2"

	"github.com/ironstack/ironstack/pkg/openstack/config"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
)

const callTimeout = 45 * time.Second

// ErrStale says that a request was sent since the last listing. The next one wakes the node's followers.
var ErrStale = errors.New("the node has changed since it was listed")

// Subscription says which node a subscriber follows.
type Subscription struct {
	// Holder names the subscriber, and is unique.
	Holder string
	// Ironic is the name that Look gets.
	Ironic, NodeID string
	// Limit is the Ironic's number of slots.
	Limit int
	// Wake is called when the node changes or a slot is free, and must not block.
	Wake func()
}

// Handle gives one reconcile access to a node.
type Handle struct {
	cache        *nodeCache
	subscription Subscription
	hasSlot      bool
}

// Follow replaces a subscription. It makes no call.
func (w *Watchers) Follow(subscription Subscription) *Handle {
	w.mu.Lock()
	defer w.mu.Unlock()
	c := w.cache(subscription.Ironic)
	if w.bySubscriber[subscription.Holder] != c {
		w.unfollow(subscription.Holder)
	}
	if len(c.followers) == 0 && c.watch != nil {
		// Nobody has kept the list current.
		c.listErr = errUnlisted
		c.updateProblem()
		c.pollNow.Notify()
	}
	w.bySubscriber[subscription.Holder] = c
	c.followers[subscription.Holder] = follower{subscription.NodeID, subscription.Wake}
	c.slots.limit = subscription.Limit
	return &Handle{cache: c, subscription: subscription}
}

// Unfollow ends a subscription, if there is one.
func (w *Watchers) Unfollow(subscriber string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.unfollow(subscriber)
}

func (w *Watchers) unfollow(subscriber string) {
	if c := w.bySubscriber[subscriber]; c != nil {
		delete(c.followers, subscriber)
		c.slots.forget(subscriber)
		delete(w.bySubscriber, subscriber)
	}
}

// Node returns the node as it was last listed, or nil if Ironic has none. Its error is ErrStale or a transport.Error.
func (h *Handle) Node() (*Node, error) {
	c := h.cache
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.problem != nil {
		return nil, c.problem
	}
	if _, stale := c.changed[h.subscription.NodeID]; stale {
		return nil, ErrStale
	}
	if node, found := c.nodes[h.subscription.NodeID]; found {
		return &node, nil
	}
	return nil, nil
}

// Named returns the node of a name, or nil.
func (h *Handle) Named(name string) *Node {
	h.cache.mu.Lock()
	defer h.cache.mu.Unlock()
	for _, node := range h.cache.nodes {
		if node.Name == name {
			return &node
		}
	}
	return nil
}

// StateBeforeLoss is the state that the node was seen in within vanishedLifetime, before it vanished. It is empty if there is none.
func (h *Handle) StateBeforeLoss() State {
	h.cache.mu.Lock()
	defer h.cache.mu.Unlock()
	return h.cache.vanished[h.subscription.NodeID].state
}

// TakeSlot comes before an inspection, a deploy or a cleaning. If there is none, the subscriber is woken in its turn.
func (h *Handle) TakeSlot() bool {
	h.cache.mu.Lock()
	defer h.cache.mu.Unlock()
	h.hasSlot = h.hasSlot || h.cache.slots.take(h.subscription.Holder, h.subscription.NodeID)
	return h.hasSlot
}

// Close gives back a slot that no request has used.
func (h *Handle) Close() {
	h.cache.mu.Lock()
	defer h.cache.mu.Unlock()
	if _, used := h.cache.changed[h.subscription.NodeID]; h.hasSlot && !used {
		delete(h.cache.slots.reserved, h.subscription.NodeID)
	}
}

func (h *Handle) read(ctx context.Context, doing string, requests func(context.Context, *gophercloud.ServiceClient) error) error {
	h.cache.mu.Lock()
	current, problem := h.cache.watch, h.cache.problem
	h.cache.mu.Unlock()
	if problem != nil {
		return problem
	}
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	return current.api.Call(ctx, config.BareMetal, doing, func(client *gophercloud.ServiceClient) error { return requests(ctx, client) })
}

// change sends requests, and has nobody act on the node until a listing shows what came of them, whatever the reply was.
func (h *Handle) change(ctx context.Context, doing string, requests func(context.Context, *gophercloud.ServiceClient) error) error {
	err := h.read(ctx, doing, requests)
	h.cache.mu.Lock()
	defer h.cache.mu.Unlock()
	h.cache.changed[h.subscription.NodeID] = time.Now()
	h.cache.pollNow.Notify()
	return err
}

// IsLocked reports whether Ironic refused because it is doing something else to the node, such as reading its power.
func IsLocked(err error) bool {
	return transport.KindOf(err) == transport.Conflict && strings.Contains(err.Error(), " is locked by ")
}

func get[T any](ctx context.Context, client *gophercloud.ServiceClient, address string, answer *T) error {
	_, err := client.Get(ctx, address, answer, nil) //nolint:bodyclose // gophercloud closes it.
	return err
}
