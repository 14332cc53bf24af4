package ironic

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/gophercloud/gophercloud/v2"

	"github.com/ironstack/ironstack/pkg/openstack/config"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
)

const callTimeout = 45 * time.Second

// ErrStale says that a request was sent since the last listing. The next one wakes the node's followers.
var ErrStale = errors.New("the node has changed since it was listed")

// Subscription says which node a holder follows.
type Subscription struct {
	// Holder is a name that no other follower has.
	Holder string
	// Ironic is the name that Look gets.
	Ironic, NodeID string
	// Limit is the Ironic's number of slots.
	Limit int
	// Wake is called when the node changes or a slot is free, and must not block.
	Wake func()
}

// Handle is one pass's way to a node.
type Handle struct {
	cache    *nodeCache
	interest Subscription
	hasSlot  bool
}

// Follow replaces the holder's interest. It makes no call.
func (w *Watchers) Follow(interest Subscription) *Handle {
	w.mu.Lock()
	defer w.mu.Unlock()
	f := w.cache(interest.Ironic)
	if w.byHolder[interest.Holder] != f {
		w.unfollow(interest.Holder)
	}
	if len(f.followers) == 0 && f.watch != nil {
		// Nobody has kept the list current.
		f.listErr = errUnlisted
		f.review()
		f.poke()
	}
	w.byHolder[interest.Holder], f.followers[interest.Holder], f.slots.limit = f, follower{interest.NodeID, interest.Wake}, interest.Limit
	return &Handle{cache: f, interest: interest}
}

// Unfollow ends the holder's interest, if it has one.
func (w *Watchers) Unfollow(holder string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.unfollow(holder)
}

func (w *Watchers) unfollow(holder string) {
	if f := w.byHolder[holder]; f != nil {
		delete(f.followers, holder)
		f.slots.forget(holder)
		delete(w.byHolder, holder)
	}
}

// Node returns the node as it was last listed, or nil if Ironic has none. Its error is ErrStale or a transport.Error.
func (h *Handle) Node() (*Node, error) {
	f := h.cache
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.problem != nil {
		return nil, f.problem
	}
	if _, stale := f.changed[h.interest.NodeID]; stale {
		return nil, ErrStale
	}
	if node, found := f.nodes[h.interest.NodeID]; found {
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

// StateBeforeLoss is the state that the node was seen in within Recollection, before it vanished. It is empty if there is none.
func (h *Handle) StateBeforeLoss() State {
	h.cache.mu.Lock()
	defer h.cache.mu.Unlock()
	return h.cache.vanished[h.interest.NodeID].state
}

// TakeSlot comes before an inspection, a deploy or a cleaning. If there is none, the holder is woken in its turn.
func (h *Handle) TakeSlot() bool {
	h.cache.mu.Lock()
	defer h.cache.mu.Unlock()
	h.hasSlot = h.hasSlot || h.cache.slots.take(h.interest.Holder, h.interest.NodeID)
	return h.hasSlot
}

// Close gives back a slot that no request has used.
func (h *Handle) Close() {
	h.cache.mu.Lock()
	defer h.cache.mu.Unlock()
	if _, used := h.cache.changed[h.interest.NodeID]; h.hasSlot && !used {
		delete(h.cache.slots.reserved, h.interest.NodeID)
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
	h.cache.changed[h.interest.NodeID] = time.Now()
	h.cache.poke()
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

var accepted = []int{http.StatusOK, http.StatusCreated, http.StatusAccepted, http.StatusNoContent}

func send[T any](ctx context.Context, client *gophercloud.ServiceClient, method string, body T, path ...string) error {
	options := &gophercloud.RequestOpts{JSONBody: body, OkCodes: accepted}
	_, err := client.Request(ctx, method, client.ServiceURL(path...), options) //nolint:bodyclose // gophercloud closes it.
	return err
}

func remove(ctx context.Context, client *gophercloud.ServiceClient, path ...string) error {
	_, err := client.Delete(ctx, client.ServiceURL(path...), &gophercloud.RequestOpts{OkCodes: accepted}) //nolint:bodyclose // gophercloud closes it.
	return err
}
