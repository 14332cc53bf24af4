package ironic

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/gophercloud/gophercloud/v2"

	"github.com/ironstack/ironstack/internal/openstack"
)

const callTimeout = 45 * time.Second

// ErrStale says that a request was sent since the last listing. The next one wakes the node's followers.
var ErrStale = errors.New("the node has changed since it was listed")

// Interest says which node a holder follows.
type Interest struct {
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
	fleet    *fleet
	interest Interest
	hasSlot  bool
}

// Follow replaces the holder's interest. It makes no call.
func (w *Watchers) Follow(interest Interest) *Handle {
	w.mu.Lock()
	defer w.mu.Unlock()
	f := w.fleet(interest.Ironic)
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
	return &Handle{fleet: f, interest: interest}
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

// Node returns the node as it was last listed, or nil if Ironic has none. Its error is ErrStale or an openstack.Error.
func (h *Handle) Node() (*Node, error) {
	f := h.fleet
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
	h.fleet.mu.Lock()
	defer h.fleet.mu.Unlock()
	for _, node := range h.fleet.nodes {
		if node.Name == name {
			return &node
		}
	}
	return nil
}

// StateBeforeLoss is the state that the node was seen in within Recollection, before it vanished. It is empty if there is none.
func (h *Handle) StateBeforeLoss() State {
	h.fleet.mu.Lock()
	defer h.fleet.mu.Unlock()
	return h.fleet.vanished[h.interest.NodeID].state
}

// TakeSlot comes before an inspection, a deploy or a cleaning. If there is none, the holder is woken in its turn.
func (h *Handle) TakeSlot() bool {
	h.fleet.mu.Lock()
	defer h.fleet.mu.Unlock()
	h.hasSlot = h.hasSlot || h.fleet.slots.take(h.interest.Holder, h.interest.NodeID)
	return h.hasSlot
}

// Close gives back a slot that no request has used.
func (h *Handle) Close() {
	h.fleet.mu.Lock()
	defer h.fleet.mu.Unlock()
	if _, used := h.fleet.changed[h.interest.NodeID]; h.hasSlot && !used {
		delete(h.fleet.slots.reserved, h.interest.NodeID)
	}
}

func (h *Handle) read(ctx context.Context, doing string, requests func(context.Context, *gophercloud.ServiceClient) error) error {
	h.fleet.mu.Lock()
	current, problem := h.fleet.watch, h.fleet.problem
	h.fleet.mu.Unlock()
	if problem != nil {
		return problem
	}
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	return current.api.Call(ctx, doing, func(client *gophercloud.ServiceClient) error { return requests(ctx, client) })
}

// change sends requests, and has nobody act on the node until a listing shows what came of them, whatever the reply was.
func (h *Handle) change(ctx context.Context, doing string, requests func(context.Context, *gophercloud.ServiceClient) error) error {
	err := h.read(ctx, doing, requests)
	h.fleet.mu.Lock()
	defer h.fleet.mu.Unlock()
	h.fleet.changed[h.interest.NodeID] = time.Now()
	h.fleet.poke()
	return err
}

// IsLocked reports whether Ironic refused because it is doing something else to the node, such as reading its power.
func IsLocked(err error) bool {
	return openstack.KindOf(err) == openstack.Conflict && strings.Contains(err.Error(), " is locked by ")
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
