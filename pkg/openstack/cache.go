package openstack

import (
	"reflect"
	"time"

	"github.com/ironstack/ironstack/pkg/budget"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
)

// cacheable is a resource that the watcher follows.
type cacheable interface {
	identity() (id string, mark Mark)
}

// cache holds the latest known state of each resource of one kind.
type cache[T cacheable] struct {
	byID    map[string]entry[T]
	byOwner map[string]map[string]bool
	memory  *budget.Account
}

type entry[T cacheable] struct {
	value T
	// at is a time at which the value was true or yet to be read, so a slow reply never replaces a fresher one.
	at   time.Time
	size int64
}

func newCache[T cacheable](memory *budget.Account) cache[T] {
	return cache[T]{byID: map[string]entry[T]{}, byOwner: map[string]map[string]bool{}, memory: memory}
}

// put stores a value, and reports whether it has changed. If there is no room for it, the old one stays.
func (m cache[T]) put(value T, at time.Time) (changed bool, err error) {
	// The entries of the maps take about this much.
	const overhead = 512
	id, mark := value.identity()
	old, known := m.byID[id]
	if old.at.After(at) {
		return false, nil
	}
	size := budget.SizeOf(value) + overhead
	if err := m.memory.Add(size); err != nil {
		return false, err
	}
	m.drop(id)
	m.byID[id] = entry[T]{value, at, size}
	if mark.Owner != "" {
		if m.byOwner[mark.Owner] == nil {
			m.byOwner[mark.Owner] = map[string]bool{}
		}
		m.byOwner[mark.Owner][id] = true
	}
	return !known || !reflect.DeepEqual(old.value, value), nil
}

func (m cache[T]) drop(id string) {
	_, mark := m.byID[id].value.identity()
	_ = m.memory.Add(-m.byID[id].size)
	delete(m.byID, id)
	delete(m.byOwner[mark.Owner], id)
	if len(m.byOwner[mark.Owner]) == 0 {
		delete(m.byOwner, mark.Owner)
	}
}

// prune drops what a whole listing, begun at the given time, did not show. That proves nothing:
// whoever needs one of those resources asks for it by its ID.
func (m cache[T]) prune(begun time.Time, keep func(T) bool) (dropped []T) {
	for id, seen := range m.byID {
		if seen.at.Before(begun) && !keep(seen.value) {
			m.drop(id)
			dropped = append(dropped, seen.value)
		}
	}
	return dropped
}

func (m cache[T]) ownedBy(owner string) (owned []T) {
	for id := range m.byOwner[owner] {
		owned = append(owned, m.byID[id].value)
	}
	return owned
}

// isFollowed picks what has a mark, and what an object has asked for by its ID. The rest of a project takes no memory.
func isFollowed[T cacheable](w *watcher, m cache[T]) func(T) bool {
	return func(resource T) bool {
		id, mark := resource.identity()
		w.mu.Lock()
		defer w.mu.Unlock()
		_, known := m.byID[id]
		return known || mark.Owner != ""
	}
}

func putAll[T cacheable](w *watcher, m cache[T], values []T, at time.Time) (changed []T, err error) {
	for _, value := range values {
		id, _ := value.identity()
		old := m.byID[id].value
		isChanged, err := m.put(value, at)
		if err != nil {
			return changed, w.overflow(err)
		}
		if isChanged {
			// The old value counts too: a purged instance has lost the mark by which its owner watches it.
			changed = append(changed, old, value)
		}
	}
	return changed, nil
}

// overflow fails the session's health at once, because an instance that is missing from the cache would seem not to exist.
// It makes room for a whole listing, and keeps only what a reconcile under way may rely on.
func (w *watcher) overflow(cause error) error {
	w.overflowedAt = time.Now()
	w.health = transport.OverBudget("the cloud", "following the project", cause)
	watched := map[string]bool{}
	for _, each := range w.subscriptions {
		watched[each.Owner], watched[each.InstanceID] = true, true
		each.wake()
	}
	delete(watched, "")
	w.instances.prune(w.overflowedAt, func(i Instance) bool { return watched[i.ID] || watched[i.Mark.Owner] })
	w.volumes.prune(w.overflowedAt, func(Volume) bool { return false })
	return w.health
}

// getOrFetch returns a resource from the cache, and fetches it on a miss.
func getOrFetch[T cacheable](w *watcher, m cache[T], id string, fetch func() (T, error)) (T, error) {
	w.mu.Lock()
	seen, known := m.byID[id]
	w.mu.Unlock()
	if known {
		return seen.value, nil
	}
	return reread(w, m, fetch)
}

// reread fetches a resource, and caches it.
func reread[T cacheable](w *watcher, m cache[T], fetch func() (T, error)) (T, error) {
	begun := time.Now()
	value, err := fetch()
	if err == nil {
		err = remember(w, m, begun, value)
	}
	return value, err
}

func remember[T cacheable](w *watcher, m cache[T], at time.Time, values ...T) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	_, err := putAll(w, m, values, at)
	return err
}

// forgetInstance makes the next reader ask Nova, after a reply has shown that the cached one is stale.
func (w *watcher) forgetInstance(id string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.instances.drop(id)
}
