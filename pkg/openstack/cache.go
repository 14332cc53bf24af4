package openstack

import (
	"reflect"
	"time"

	"github.com/ironstack/ironstack/pkg/budget"
)

// cacheable is a resource that the watcher follows.
type cacheable interface {
	identity() (id string, mark Mark)
}

// cache holds the latest sighting of each resource of one kind.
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

// put notes a sighting, and reports whether it is news. If there is no room for it, the old one stays.
func (m cache[T]) put(value T, at time.Time) (news bool, err error) {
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
