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
	"github.com/ironstack/ironstack/pkg/poll"
)

const (
	// The interval between listings grows from the first to the second while something is under way.
	quickInterval, pendingInterval = 200 * time.Millisecond, time.Second
	// idleShare keeps Ironic free of listings for this many times as long as one takes.
	idleShare   = 2
	listTimeout = time.Minute
	pageSize    = "1000"
	// maxNodes ends a listing whose pages never do.
	maxNodes = 100_000
	// vanishedLifetime is how long the last state of a node that has vanished says anything about its machine.
	vanishedLifetime = 10 * time.Minute
)

var errUnlisted = transport.Connecting.Errorf("waiting for its list of nodes")

// nodeCache is what is known of one Ironic's nodes. It outlasts the watches, and so Ironic's pods and database.
type nodeCache struct {
	mu    *sync.Mutex
	watch *watch
	// pollNow cuts the wait for the next listing short.
	pollNow poll.Signal

	listErr error
	// problem is why the nodes cannot be trusted now.
	problem  error
	nodes    map[string]Node
	listedAt time.Time
	vanished map[string]lastState
	// changed holds the time of each request that no listing has shown yet.
	changed   map[string]time.Time
	followers map[string]follower
	slots     slots
}

type lastState struct {
	state State
	at    time.Time
}

type follower struct {
	nodeID string
	wake   func()
}

func newNodeCache(mu *sync.Mutex) *nodeCache {
	return &nodeCache{
		mu: mu, pollNow: poll.NewSignal(), problem: errUnlisted,
		vanished: map[string]lastState{}, changed: map[string]time.Time{}, followers: map[string]follower{},
		slots: slots{reserved: map[string]bool{}},
	}
}

// updateProblem finds the problem, if any. An outage lasts until the next watch has answers.
func (c *nodeCache) updateProblem() {
	problem := c.watch.view.Err
	if problem == nil && len(c.watch.view.Drivers) == 0 {
		problem = transport.Unavailable.Errorf("no conductor is running")
	} else if problem == nil {
		problem = c.listErr
	}
	if c.problem == nil || transport.KindOf(problem) != transport.Connecting {
		c.setProblem(problem)
	}
}

func (c *nodeCache) setProblem(problem error) {
	if reflect.DeepEqual(c.problem, problem) {
		return
	}
	c.problem = problem
	for _, each := range c.followers {
		each.wake()
	}
}

// pollNodes lists the nodes, while anyone follows one: quickly when something is under way, and slowly at rest.
func (c *nodeCache) pollNodes(ctx context.Context, own *watch) {
	quick, failures := quickInterval, 0
	for ctx.Err() == nil {
		c.mu.Lock()
		wanted := len(c.followers) > 0 && len(own.view.Drivers) > 0
		c.mu.Unlock()
		if !wanted {
			poll.Sleep(ctx, idleInterval, c.pollNow)
			continue
		}
		started := time.Now()
		nodes, err := listNodes(ctx, own.api)
		poll.Log(ctx, "nodes", started, err)
		failures++
		if err == nil {
			failures = 0
		}
		// One failure is no outage: paging fails when the last node of a page has just been deleted.
		changed, pending := false, failures == 1
		if !pending {
			changed, pending = c.update(own, nodes, started, err)
		}
		quick = min(quick*3/2, pendingInterval)
		if changed {
			quick = quickInterval
		}
		interval := idleInterval
		if pending {
			interval = quick
		} else if err != nil {
			interval = poll.Backoff(firstBackoff, idleInterval, failures)
		}
		// No signal shortens the least interval.
		least := max(quickInterval, min(idleShare*time.Since(started), idleInterval))
		poll.Sleep(ctx, least, nil)
		poll.Sleep(ctx, interval-least, c.pollNow)
	}
}

// update takes in a listing and wakes those whom it concerns.
func (c *nodeCache) update(own *watch, nodes map[string]Node, started time.Time, err error) (changed, pending bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.watch != own {
		return false, false
	}
	defer c.updateProblem()
	c.listErr = err
	if err != nil {
		return false, false
	}
	concerned := c.replaceNodes(nodes, started)
	for _, each := range c.followers {
		node := nodes[each.nodeID]
		pending = pending || node.State.IsBusy() || node.IsSwitching()
		if concerned[each.nodeID] {
			each.wake()
		}
	}
	c.slots.recount(nodes)
	for _, subscriber := range c.slots.next() {
		c.followers[subscriber].wake()
	}
	return len(concerned) > 0, pending || len(c.changed) > 0 || len(c.slots.queue) > 0
}

// replaceNodes returns the nodes that differ, and those whose latest request the listing is the first to show.
func (c *nodeCache) replaceNodes(nodes map[string]Node, started time.Time) map[string]bool {
	concerned := map[string]bool{}
	for id, node := range nodes {
		if c.nodes[id] != node {
			concerned[id] = true
		}
	}
	for id, node := range c.nodes {
		if _, stays := nodes[id]; !stays {
			concerned[id] = true
			// A node that vanishes again before it was adopted has told nothing new of its machine.
			if !slices.Contains([]State{Enroll, Verifying, Manageable}, node.State) {
				c.vanished[id] = lastState{node.State, c.listedAt}
			}
		}
	}
	for id, at := range c.changed {
		if at.Before(started) {
			concerned[id] = true
			delete(c.changed, id)
			delete(c.slots.reserved, id)
		}
	}
	maps.DeleteFunc(c.vanished, func(_ string, last lastState) bool { return time.Since(last.at) > vanishedLifetime })
	c.nodes, c.listedAt = nodes, started
	return concerned
}

func listNodes(ctx context.Context, api *transport.Client) (map[string]Node, error) {
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	nodes := map[string]Node{}
	return nodes, api.Call(ctx, config.BareMetal, "listing nodes", func(client *gophercloud.ServiceClient) error {
		query := url.Values{"fields": {nodeFields}, "limit": {pageSize}}
		for len(nodes) < maxNodes {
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
