// Package ironic watches Ironics through their API. It knows nothing of the Kubernetes API server.
package ironic

import (
	"context"
	"errors"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gophercloud/gophercloud/v2"

	"github.com/ironstack/ironstack/pkg/openstack"
)

// An Ironic that is not available is asked more often at first.
const (
	firstPause, restingPause = time.Second, 10 * time.Second
	probeTimeout             = 15 * time.Second
)

// Target is the way to an Ironic. A change of any part starts a new watch.
type Target struct {
	Credentials openstack.Credentials
	Detour      openstack.Detour
	// Epoch names the pods that answer, so that what their predecessors said does not count.
	Epoch string
}

// View is what an Ironic last said.
type View struct {
	URL, APIVersion string
	Drivers         []string
	// Err is an openstack.Error.
	Err error
}

// Watchers has one poller for each Ironic. The zero value is ready.
type Watchers struct {
	mu     sync.Mutex
	byName map[string]*watcher
}

type watcher struct {
	target Target
	stop   context.CancelFunc
	// view is guarded by the lock of the Watchers.
	view View
}

// Look returns the latest view of the named Ironic without a call. Wake is called when that changes, and must not block.
func (w *Watchers) Look(name string, target Target, wake func()) View {
	w.mu.Lock()
	defer w.mu.Unlock()
	if current := w.byName[name]; current != nil && current.target == target {
		return current.view
	} else if current != nil {
		current.stop()
	}
	// A watch outlives the call that starts it.
	ctx, stop := context.WithCancel(context.Background())
	started := &watcher{target: target, stop: stop, view: View{Err: &openstack.Error{Kind: openstack.Connecting, Message: "asking Ironic for its drivers"}}}
	if w.byName == nil {
		w.byName = map[string]*watcher{}
	}
	w.byName[name] = started
	go w.poll(ctx, started, wake)
	return started.view
}

// Stop ends the watch of the named Ironic, if there is one.
func (w *Watchers) Stop(name string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if current := w.byName[name]; current != nil {
		current.stop()
		delete(w.byName, name)
	}
}

func (w *Watchers) poll(ctx context.Context, watch *watcher, wake func()) {
	api := openstack.NewIronic(watch.target.Credentials, watch.target.Detour)
	defer api.Close()
	for retry := firstPause; ; {
		view, pause := probe(ctx, api), restingPause
		w.mu.Lock()
		changed := !reflect.DeepEqual(watch.view, view)
		watch.view = view
		w.mu.Unlock()
		if changed && ctx.Err() == nil {
			wake()
		}
		if len(view.Drivers) > 0 {
			retry = firstPause
		} else {
			pause, retry = retry, min(retry*3/2, restingPause)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}

var (
	driverName = regexp.MustCompile(`^[\w.-]{1,64}$`)
	apiVersion = regexp.MustCompile(`^\d{1,4}\.\d{1,4}$`)
)

// probe lists the drivers, which only a living conductor offers. Of the answer it keeps only what looks like Ironic's.
func probe(ctx context.Context, api *openstack.Direct) (view View) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	view.Err = api.Call(ctx, "listing drivers", func(client *gophercloud.ServiceClient) error {
		var answer struct {
			Drivers []struct {
				Name string `json:"name"`
			} `json:"drivers"`
		}
		view.URL = strings.TrimSuffix(client.Endpoint, "/v1/")
		reply, err := client.Get(ctx, client.ServiceURL("drivers"), &answer, nil) //nolint:bodyclose // gophercloud closes it.
		// Ironic 29 answers 500 to a token of the wrong scope.
		if api.IsProjectScoped() && (gophercloud.ResponseCodeIs(err, http.StatusForbidden) || gophercloud.ResponseCodeIs(err, http.StatusInternalServerError)) {
			return &openstack.Error{Kind: openstack.Unauthorized, Message: "Ironic lists no driver for a project's token: set auth.system_scope to all"}
		} else if err != nil {
			return err
		}
		if view.APIVersion = apiVersion.FindString(reply.Header.Get("X-OpenStack-Ironic-API-Maximum-Version")); view.APIVersion == "" {
			return errors.New("the reply has no version")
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
