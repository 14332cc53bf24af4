// Package ironic watches Ironics and drives their nodes. It knows nothing of the Kubernetes API server.
package ironic

import (
	"context"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gophercloud/gophercloud/v2"

	"github.com/ironstack/ironstack/pkg/openstack/config"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
	"github.com/ironstack/ironstack/pkg/poll"
)

// An Ironic that is not available is asked more often at first.
const (
	firstBackoff, idleInterval = time.Second, 10 * time.Second
	probeTimeout               = 15 * time.Second
)

// Target says how to reach an Ironic. A change of any part starts a new watch.
type Target struct {
	Credentials config.Credentials
	Dial        transport.DialOverride
	// Epoch names the pods that answer, so that what their predecessors said does not count.
	Epoch string
}

// View is what an Ironic last said.
type View struct {
	URL, APIVersion string
	Drivers         []string
	// Err is a transport.Error.
	Err error
}

// Watchers has one poller for each Ironic. The zero value is ready.
type Watchers struct {
	// mu also guards all that the maps lead to.
	mu     sync.Mutex
	byName map[string]*nodeCache
	// bySubscriber has the cache of the Ironic that each subscriber follows a node of.
	bySubscriber map[string]*nodeCache
}

// watch is the polling of one Target.
type watch struct {
	target Target
	api    *transport.Client
	stop   context.CancelFunc
	view   View
}

// Look returns the latest view of the named Ironic without a call. Wake is called when that changes, and must not block.
func (w *Watchers) Look(name string, target Target, wake func()) View {
	w.mu.Lock()
	defer w.mu.Unlock()
	c := w.cache(name)
	if c.watch != nil && c.watch.target == target {
		return c.watch.view
	} else if c.watch != nil {
		c.watch.stop()
	}
	ctx, stop := poll.NewContext("ironic", "Ironic", name)
	started := &watch{
		target: target, stop: stop, api: transport.NewClient(target.Credentials, transport.Options{Dial: target.Dial}),
		view: View{Err: transport.Connecting.Errorf("asking Ironic for its drivers")},
	}
	c.watch, c.listErr = started, errUnlisted
	c.updateProblem()
	go c.pollDrivers(ctx, started, wake)
	go c.pollNodes(ctx, started)
	return started.view
}

// Stop ends the watch of the named Ironic, if there is one. Those who follow its nodes learn that it is unavailable.
func (w *Watchers) Stop(name string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	c := w.cache(name)
	if c.watch != nil {
		c.watch.stop()
	}
	c.watch = nil
	c.setProblem(transport.Unavailable.Errorf("it is paused, or its API is not ready"))
}

// Forget is Stop for an Ironic that is gone.
func (w *Watchers) Forget(name string) {
	w.Stop(name)
	w.mu.Lock()
	defer w.mu.Unlock()
	// Its followers would not hear of another Ironic of this name.
	if len(w.cache(name).followers) == 0 {
		delete(w.byName, name)
	}
}

func (w *Watchers) cache(name string) *nodeCache {
	if w.byName == nil {
		w.byName, w.bySubscriber = map[string]*nodeCache{}, map[string]*nodeCache{}
	}
	if w.byName[name] == nil {
		w.byName[name] = newNodeCache(&w.mu)
	}
	return w.byName[name]
}

func (c *nodeCache) pollDrivers(ctx context.Context, own *watch, wake func()) {
	defer own.api.Close()
	for failures := 0; ctx.Err() == nil; {
		started := time.Now()
		view := probe(ctx, own.api)
		poll.Log(ctx, "drivers", started, view.Err)
		c.mu.Lock()
		changed := c.watch == own && !reflect.DeepEqual(own.view, view)
		own.view = view
		if changed {
			c.updateProblem()
			c.pollNow.Notify()
		}
		c.mu.Unlock()
		if changed {
			wake()
		}
		failures++
		interval := poll.Backoff(firstBackoff, idleInterval, failures)
		if len(view.Drivers) > 0 {
			failures, interval = 0, idleInterval
		}
		poll.Sleep(ctx, interval, nil)
	}
}

var (
	driverName = regexp.MustCompile(`^[\w.-]{1,64}$`)
	apiVersion = regexp.MustCompile(`^\d{1,4}\.\d{1,4}$`)
)

// probe lists the drivers, which only a living conductor offers. Of the answer it keeps only what looks like Ironic's.
func probe(ctx context.Context, api *transport.Client) (view View) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	view.Err = api.Call(ctx, config.BareMetal, "listing drivers", func(client *gophercloud.ServiceClient) error {
		var answer struct {
			Drivers []struct {
				Name string `json:"name"`
			} `json:"drivers"`
		}
		view.URL = strings.TrimSuffix(client.Endpoint, "/v1/")
		reply, err := client.Get(ctx, client.ServiceURL("drivers"), &answer, nil) //nolint:bodyclose // gophercloud closes it.
		// Ironic shows a project no driver. Release 29 answers 500 to such a token.
		refused := gophercloud.ResponseCodeIs(err, http.StatusForbidden) || gophercloud.ResponseCodeIs(err, http.StatusInternalServerError)
		if refused && api.IsProjectScoped() {
			return transport.Unauthorized.Errorf("Ironic lists no driver for a project's token: set auth.system_scope to all")
		} else if err != nil {
			return err
		}
		view.APIVersion = apiVersion.FindString(reply.Header.Get("X-OpenStack-Ironic-API-Maximum-Version"))
		if view.APIVersion == "" {
			return transport.BadReplyError("it has no header with Ironic's API version")
		}
		for _, driver := range answer.Drivers {
			if driverName.MatchString(driver.Name) {
				view.Drivers = append(view.Drivers, driver.Name)
			}
		}
		slices.Sort(view.Drivers)
		return nil
	})
	return view
}
