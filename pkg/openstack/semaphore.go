package openstack

import (
	"sync"

	"github.com/ironstack/ironstack/pkg/fair"
)

// slotsPerCloud is how many objects may call one cloud at a time.
// A namespace that has no slot gets one beyond that, until as many have one.
const slotsPerCloud = 8

// semaphore hands out a cloud's slots without blocking.
type semaphore struct {
	mu      sync.Mutex
	slots   *fair.Slots[ObjectRef]
	waiting map[ObjectRef]func()
}

func newSemaphore() *semaphore {
	limits := fair.Limits{PerNamespace: slotsPerCloud, Shared: slotsPerCloud, Namespaces: slotsPerCloud}
	return &semaphore{slots: fair.NewSlots[ObjectRef](limits), waiting: map[ObjectRef]func(){}}
}

// Enter takes one of the cloud's slots. If there is none it returns false, and the object is woken in its turn.
func (s *Session) Enter(object ObjectRef) (leave func(), entered bool) { return s.enter(object, false) }

// EnterFirst is Enter for a repair, which waits for nothing else of its namespace.
func (s *Session) EnterFirst(object ObjectRef) (leave func(), entered bool) {
	return s.enter(object, true)
}

func (s *Session) enter(object ObjectRef, first bool) (leave func(), entered bool) {
	entered = s.limits.slots.enter(object, first, func() { s.watcher.wake(object) })
	if !entered {
		return nil, false
	}
	return func() { s.limits.slots.leave(object) }, true
}

func (s *semaphore) enter(object ObjectRef, first bool, wake func()) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.slots.Take(object.Namespace) {
		s.remove(object)
		return true
	}
	waiter := fair.Waiter[ObjectRef]{Namespace: object.Namespace, Item: object}
	if first {
		s.remove(object)
		waiter.Priority = 1
	}
	if s.waiting[object] == nil {
		s.slots.Wait(waiter)
	}
	s.waiting[object] = wake
	return false
}

func (s *semaphore) leave(object ObjectRef) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.slots.Release(object.Namespace)
	// One is woken for each free slot, which is not kept for it: it may no longer want one.
	for _, next := range s.slots.Admit() {
		s.slots.Release(next.Namespace)
		s.waiting[next.Item]()
		delete(s.waiting, next.Item)
	}
}

func (s *semaphore) isInUse() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.slots.Busy() > 0
}

func (s *semaphore) forget(object ObjectRef) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.remove(object)
}

func (s *semaphore) remove(object ObjectRef) {
	if s.waiting[object] != nil {
		delete(s.waiting, object)
		s.slots.Forget(object.Namespace, object)
	}
}
