package openstack

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"sync"
	"time"

	"github.com/ironstack/ironstack/pkg/openstack/transport"
	"github.com/ironstack/ironstack/pkg/poll"
)

const (
	// A whole listing shows what does not move an instance's time of change, such as a new floating IP.
	resyncPeriod, resyncPeriodPerPage = 5 * time.Minute, time.Minute
	// changesOverlap covers slow transactions, and clocks that differ among Nova's hosts.
	changesOverlap = time.Minute
	// outageTolerance is how long what was last seen stands for the truth.
	outageTolerance = 30 * time.Second
)

// Subscription is what an object wants to be woken for.
type Subscription struct {
	// Owner selects what carries its mark, and InstanceID one instance whatever its mark.
	Owner, InstanceID string
	// InstancePending and VolumesPending say that a change is awaited, which quickens the polls.
	InstancePending, VolumesPending bool
}

type subscription struct {
	Subscription
	since time.Time
	wake  func()
}

// watcher polls one project for all the objects of a session.
type watcher struct {
	session *Session
	// These tell the two pollers that their interval may have changed.
	instancesSignal, volumesSignal poll.Signal

	// Only the goroutine that polls instances uses these.
	changesSince, resyncAt, failingSince time.Time

	mu            sync.Mutex
	subscriptions map[ObjectRef]*subscription
	instances     cache[Instance]
	volumes       cache[Volume]
	health        error
	// overflowedAt is when a cache last had no room for an entry. It is zero once a whole listing has made up for that.
	overflowedAt time.Time
}

func newWatcher(session *Session) *watcher {
	return &watcher{
		session:         session,
		instancesSignal: poll.NewSignal(),
		volumesSignal:   poll.NewSignal(),
		subscriptions:   map[ObjectRef]*subscription{},
		instances:       newCache[Instance](session.memory),
		volumes:         newCache[Volume](session.memory),
		health:          transport.Connecting.Errorf("connecting to %s", session.credentials.AuthURL),
	}
}

// Health returns nil while the session's view of its instances is current, and else why it is not.
func (s *Session) Health() error {
	s.watcher.mu.Lock()
	defer s.watcher.mu.Unlock()
	return s.watcher.health
}

// Watch sets what the object is woken for. To miss nothing, call it before reading.
func (s *Session) Watch(object ObjectRef, wanted Subscription) {
	w := s.watcher
	w.mu.Lock()
	defer w.mu.Unlock()
	current := w.subscriptions[object]
	if current == nil || current.Subscription == wanted {
		return
	}
	current.Subscription, current.since = wanted, time.Now()
	w.instancesSignal.Notify()
	w.volumesSignal.Notify()
}

func (w *watcher) subscribe(object ObjectRef, wake func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.subscriptions[object] = &subscription{wake: wake}
}

func (w *watcher) unsubscribe(object ObjectRef) {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.subscriptions, object)
}

func (w *watcher) wake(object ObjectRef) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if current := w.subscriptions[object]; current != nil {
		current.wake()
	}
}

func (w *watcher) pollInstances(ctx context.Context) error {
	w.mu.Lock()
	begun := time.Now()
	whole := begun.After(w.resyncAt) || !w.overflowedAt.IsZero()
	w.mu.Unlock()
	// No tag filter: Nova drops the tags of a deleted instance, so a filter would hide each deletion.
	query := url.Values{}
	if !whole {
		query.Set("changes-since", w.changesSince.UTC().Format(time.RFC3339))
	}
	listed, took, err := listSome(ctx, w.session, instanceListing(query), isFollowed(w, w.instances))
	if err == nil && !whole && w.lacksBuilds(listed, begun) {
		// An instance that is queued at its host has no time of change yet. One listing spares a read of each.
		var building []Instance
		building, _, err = listSome(ctx, w.session, instanceListing(url.Values{"status": {StatusBuild}}), isFollowed(w, w.instances))
		listed = append(listed, building...)
	}

	w.mu.Lock()
	defer w.mu.Unlock()
	if err != nil {
		w.setHealth(err, begun)
		return err
	}
	if took.date.IsZero() {
		took.date = time.Now()
	}
	since := w.changesSince
	w.changesSince = took.date.Add(-changesOverlap - time.Since(begun))
	for i, instance := range listed {
		// A listing has the faults of one of Nova's cells only, so it must not erase one that was read by ID.
		old := w.instances.byID[instance.ID].value
		if instance.Fault == "" && old.Status == instance.Status && old.Updated.Equal(instance.Updated) {
			listed[i].Fault = old.Fault
		}
	}
	changed, err := putAll(w, w.instances, listed, begun)
	if err != nil {
		return err
	}
	if whole {
		w.resyncAt = begun.Add(max(resyncPeriod, time.Duration(took.pages)*resyncPeriodPerPage))
		watched := map[string]bool{}
		for _, each := range w.subscriptions {
			watched[each.InstanceID] = true
		}
		changed = append(changed, w.instances.prune(begun, func(i Instance) bool { return i.Gone() && i.Task == "" && watched[i.ID] })...)
	} else {
		changed = append(changed, w.instances.prune(begun, func(i Instance) bool { return !i.mayVanish(since) })...)
	}
	wakeFor(w, changed)
	if w.overflowedAt.Before(begun) {
		w.overflowedAt = time.Time{}
		w.setHealth(nil, begun)
	}
	return nil
}

// mayVanish picks the builds that a list of changes should show. One that is deleted before it is scheduled leaves no trace:
// it only stops being listed.
func (i Instance) mayVanish(since time.Time) bool {
	return i.Status == StatusBuild && !i.Updated.Before(since)
}

// lacksBuilds reports whether a list of changes, begun at the given time, lacks an instance that may have vanished.
func (w *watcher) lacksBuilds(listed []Instance, begun time.Time) bool {
	shown := make(map[string]bool, len(listed))
	for _, instance := range listed {
		shown[instance.ID] = true
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	for id, seen := range w.instances.byID {
		if seen.value.mayVanish(w.changesSince) && seen.at.Before(begun) && !shown[id] {
			return true
		}
	}
	return false
}

// pollVolumes wakes those who wait for volumes if it fails, so that their own calls can report why.
func (w *watcher) pollVolumes(ctx context.Context) error {
	begun := time.Now()
	listed, _, err := listSome(ctx, w.session, volumeListing(nil), isFollowed(w, w.volumes))

	w.mu.Lock()
	defer w.mu.Unlock()
	changed, noRoom := putAll(w, w.volumes, listed, begun)
	wakeFor(w, append(changed, w.volumes.prune(begun, func(Volume) bool { return false })...))
	return cmp.Or(err, noRoom)
}

func wakeFor[T cacheable](w *watcher, changed []T) {
	if len(changed) == 0 {
		return
	}
	ids, owners := map[string]bool{}, map[string]bool{}
	for _, resource := range changed {
		id, mark := resource.identity()
		ids[id] = id != ""
		owners[mark.Owner] = mark.Owner != ""
	}
	for _, each := range w.subscriptions {
		if ids[each.InstanceID] || owners[each.Owner] {
			each.wake()
		}
	}
}

func (w *watcher) setHealth(err error, begun time.Time) {
	if err == nil {
		w.failingSince = time.Time{}
	} else if w.failingSince.IsZero() {
		w.failingSince = begun
	}
	if transport.KindOf(err) == transport.Unavailable {
		tolerated := w.health == nil && time.Since(w.failingSince) < outageTolerance
		// One outage shows as several errors, and each new message would be a write to every object.
		if tolerated || transport.KindOf(w.health) == transport.Unavailable {
			return
		}
	}
	if fmt.Sprint(err) == fmt.Sprint(w.health) {
		return
	}
	w.health = err
	for _, each := range w.subscriptions {
		each.wake()
	}
}
