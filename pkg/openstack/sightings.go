package openstack

import (
	"time"

	"github.com/ironstack/ironstack/pkg/openstack/transport"
)

// isFollowed picks what has a mark, and what a holder has asked for by its ID. The rest of a project takes no memory.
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
		news, err := m.put(value, at)
		if err != nil {
			return changed, w.overflow(err)
		}
		if news {
			// The old sighting counts too: a purged instance has lost the mark by which its owner watches it.
			changed = append(changed, old, value)
		}
	}
	return changed, nil
}

// overflow stops the holders at once, because an instance that is missing from the mirror would seem not to exist.
// It makes room for a whole listing, and keeps only what a pass under way may rely on.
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

// recall returns the latest sighting of a resource, and fetches one if the watcher has none.
func recall[T cacheable](w *watcher, m cache[T], id string, fetch func() (T, error)) (T, error) {
	w.mu.Lock()
	seen, known := m.byID[id]
	w.mu.Unlock()
	if known {
		return seen.value, nil
	}
	return reread(w, m, fetch)
}

// reread fetches a resource, and notes the sighting.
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

// forgetInstance makes the next reader ask Nova, after a reply has shown that the last sighting is stale.
func (w *watcher) forgetInstance(id string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.instances.drop(id)
}
