package openstack

import (
	"reflect"
	"time"
)

// mirrored is a resource that the watcher follows.
type mirrored interface {
	identity() (id string, mark Mark)
}

// mirror holds the latest sighting of each resource of one kind.
type mirror[T mirrored] struct {
	byID    map[string]sighting[T]
	byOwner map[string]map[string]bool
}

type sighting[T mirrored] struct {
	value T
	// at is a time at which the value was true or yet to be read, so a slow reply never replaces a fresher one.
	at time.Time
}

func newMirror[T mirrored]() mirror[T] {
	return mirror[T]{byID: map[string]sighting[T]{}, byOwner: map[string]map[string]bool{}}
}

// put notes a sighting, and reports whether it is news.
func (m mirror[T]) put(value T, at time.Time) bool {
	id, mark := value.identity()
	old, known := m.byID[id]
	if old.at.After(at) {
		return false
	}
	m.drop(id)
	m.byID[id] = sighting[T]{value, at}
	if mark.Owner != "" {
		if m.byOwner[mark.Owner] == nil {
			m.byOwner[mark.Owner] = map[string]bool{}
		}
		m.byOwner[mark.Owner][id] = true
	}
	return !known || !reflect.DeepEqual(old.value, value)
}

func (m mirror[T]) drop(id string) {
	_, mark := m.byID[id].value.identity()
	delete(m.byID, id)
	if delete(m.byOwner[mark.Owner], id); len(m.byOwner[mark.Owner]) == 0 {
		delete(m.byOwner, mark.Owner)
	}
}

// prune drops what a whole listing, begun at the given time, did not show. That proves nothing:
// whoever needs one of those resources asks for it by its ID.
func (m mirror[T]) prune(begun time.Time, keep func(T) bool) (dropped []T) {
	for id, seen := range m.byID {
		if seen.at.Before(begun) && !keep(seen.value) {
			m.drop(id)
			dropped = append(dropped, seen.value)
		}
	}
	return dropped
}

func (m mirror[T]) ownedBy(owner string) (owned []T) {
	for id := range m.byOwner[owner] {
		owned = append(owned, m.byID[id].value)
	}
	return owned
}
