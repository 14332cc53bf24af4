package ironic

import (
	"context"
	"encoding/json"
	"maps"
	"net/url"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/gophercloud/gophercloud/v2"

	"github.com/ironstack/ironstack/pkg/openstack/config"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
)

const (
	// The pause between listings grows from the first to the second while something is under way.
	quickPause, pendingPause = 200 * time.Millisecond, time.Second
	// idleShare keeps Ironic free of listings for this many times as long as one takes.
	idleShare   = 2
	listTimeout = time.Minute
	pageSize    = "1000"
	// mostNodes ends a listing whose pages never do.
	mostNodes = 100_000
	// Recollection is how long the last state of a node that has vanished says anything about its machine.
	Recollection = 10 * time.Minute
)

var errUnlisted = &transport.Error{Kind: transport.Connecting, Message: "waiting for its list of nodes"}

// nodeCache is what is known of one Ironic's nodes. It outlasts the watches, and so Ironic's pods and database.
type nodeCache struct {
	mu    *sync.Mutex
	watch *watch
	pokes chan struct{}

	listErr error
	// problem is why the nodes cannot be trusted now.
	problem  error
	nodes    map[string]Node
	listedAt time.Time
	vanished map[string]entry
	// changed holds the time of each request that no listing has shown yet.
	changed   map[string]time.Time
	followers map[string]follower
	slots     slots
}

type entry struct {
	state State
	at    time.Time
}

type follower struct {
	nodeID string
	wake   func()
}

func newFleet(mu *sync.Mutex) *nodeCache {
	return &nodeCache{
		mu: mu, pokes: make(chan struct{}, 1), problem: errUnlisted,
		vanished: map[string]entry{}, changed: map[string]time.Time{}, followers: map[string]follower{}, slots: slots{reserved: map[string]bool{}},
	}
}

func (f *nodeCache) poke() {
	select {
	case f.pokes <- struct{}{}:
	default:
	}
}

// review finds the problem, if any. An outage lasts until the next watch has answers.
func (f *nodeCache) review() {
	problem := f.watch.view.Err
	if problem == nil && len(f.watch.view.Drivers) == 0 {
		problem = &transport.Error{Kind: transport.Unavailable, Message: "no conductor is running"}
	} else if problem == nil {
		problem = f.listErr
	}
	if f.problem == nil || transport.KindOf(problem) != transport.Connecting {
		f.report(problem)
	}
}

func (f *nodeCache) report(problem error) {
	if reflect.DeepEqual(f.problem, problem) {
		return
	}
	f.problem = problem
	for _, each := range f.followers {
		each.wake()
	}
}

// pollNodes lists the nodes, while anyone follows one: quickly when something is under way, and slowly at rest.
func (f *nodeCache) pollNodes(ctx context.Context, own *watch) {
	quick, failures := quickPause, 0
	for {
		f.mu.Lock()
		wanted := len(f.followers) > 0 && len(own.view.Drivers) > 0
		f.mu.Unlock()
		started, least, pause := time.Now(), time.Duration(0), restingPause
		if wanted {
			nodes, err := listNodes(ctx, own.api)
			failures++
			if err == nil {
				failures = 0
			}
			// One failure is no outage: paging fails when the last node of a page has just been deleted.
			news, pending := false, failures == 1
			if !pending {
				news, pending = f.absorb(own, nodes, started, err)
			}
			quick = min(quick*3/2, pendingPause)
			if news {
				quick = quickPause
			}
			least = max(quickPause, min(idleShare*time.Since(started), restingPause))
			if pending {
				pause = quick
			} else if err != nil {
				pause = min(firstPause*time.Duration(failures), restingPause)
			}
		}
		if !f.sleep(ctx, least, pause) {
			return
		}
	}
}

// sleep waits for the pause, or for a poke once the least time has passed. It reports whether the watch goes on.
func (f *nodeCache) sleep(ctx context.Context, least, pause time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(least):
	}
	select {
	case <-ctx.Done():
	case <-f.pokes:
	case <-time.After(pause - least):
	}
	return ctx.Err() == nil
}

// absorb takes in a listing and wakes those whom it concerns.
func (f *nodeCache) absorb(own *watch, nodes map[string]Node, started time.Time, err error) (news, pending bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.watch != own {
		return false, false
	}
	defer f.review()
	f.listErr = err
	if err != nil {
		return false, false
	}
	concerned := f.replaceNodes(nodes, started)
	for _, each := range f.followers {
		node := nodes[each.nodeID]
		pending = pending || node.State.IsBusy() || node.IsSwitching()
		if concerned[each.nodeID] {
			each.wake()
		}
	}
	f.slots.recount(nodes)
	for _, holder := range f.slots.next() {
		f.followers[holder].wake()
	}
	return len(concerned) > 0, pending || len(f.changed) > 0 || len(f.slots.queue) > 0
}

// replaceNodes returns the nodes that differ, and those whose latest request the listing is the first to show.
func (f *nodeCache) replaceNodes(nodes map[string]Node, started time.Time) map[string]bool {
	concerned := map[string]bool{}
	for id, node := range nodes {
		if f.nodes[id] != node {
			concerned[id] = true
		}
	}
	for id, node := range f.nodes {
		if _, stays := nodes[id]; !stays {
			concerned[id] = true
			// A node that vanishes again before it was adopted has told nothing new of its machine.
			if !slices.Contains([]State{Enroll, Verifying, Manageable}, node.State) {
				f.vanished[id] = entry{node.State, f.listedAt}
			}
		}
	}
	for id, at := range f.changed {
		if at.Before(started) {
			concerned[id] = true
			delete(f.changed, id)
			delete(f.slots.reserved, id)
		}
	}
	maps.DeleteFunc(f.vanished, func(_ string, last entry) bool { return time.Since(last.at) > Recollection })
	f.nodes, f.listedAt = nodes, started
	return concerned
}

func listNodes(ctx context.Context, api *transport.Client) (map[string]Node, error) {
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	nodes := map[string]Node{}
	return nodes, api.Call(ctx, config.BareMetal, "listing nodes", func(client *gophercloud.ServiceClient) error {
		query := url.Values{"fields": {nodeFields}, "limit": {pageSize}}
		for len(nodes) < mostNodes {
			var page struct {
				Nodes []json.RawMessage `json:"nodes"`
				Next  string            `json:"next"`
			}
			if err := get(ctx, client, client.ServiceURL("nodes")+"?"+query.Encode(), &page); err != nil {
				return err
			} else if page.Nodes == nil {
				return transport.BadReplyError("it has no list of nodes")
			}
			before := len(nodes)
			for _, text := range page.Nodes {
				var node Node
				// Another's node may have anything in its extra.
				if err := json.Unmarshal(text, &node); err != nil && node.ID == "" {
					return err
				}
				// The link in next has the address that Ironic knows itself by, which need not be ours.
				nodes[node.ID] = node
				query.Set("marker", node.ID)
			}
			if page.Next == "" {
				return nil
			} else if len(nodes) == before {
				break
			}
		}
		return transport.BadReplyError("its pages do not end")
	})
}
