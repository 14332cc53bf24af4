package openstack

import (
	"sync"

	"github.com/ironstack/ironstack/pkg/fair"
)

// slotsPerCloud is how many holders may call one cloud at a time. A namespace that has no slot gets one beyond that, until as many have one.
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

// Enter takes one of the cloud's slots. If there is none it returns false, and the holder is woken in its turn.
func (s *Session) Enter(holder ObjectRef) (leave func(), entered bool) { return s.enter(holder, false) }

// EnterFirst is Enter for a repair, which waits for nothing else of its namespace.
func (s *Session) EnterFirst(holder ObjectRef) (leave func(), entered bool) {
	return s.enter(holder, true)
}

func (s *Session) enter(holder ObjectRef, first bool) (leave func(), entered bool) {
	gate := s.limits.slots
	if !gate.enter(holder, first, func() { s.watcher.wake(holder) }) {
		return nil, false
	}
	return func() { gate.leave(holder) }, true
}

func (g *semaphore) enter(holder ObjectRef, first bool, wake func()) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.slots.Take(holder.Namespace) {
		g.remove(holder)
		return true
	}
	waiter := fair.Waiter[ObjectRef]{Namespace: holder.Namespace, Item: holder}
	if first {
		g.remove(holder)
		waiter.Priority = 1
	}
	if g.waiting[holder] == nil {
		g.slots.Wait(waiter)
	}
	g.waiting[holder] = wake
	return false
}

func (g *semaphore) leave(holder ObjectRef) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.slots.Release(holder.Namespace)
	// One is woken for each free slot, which is not kept for it: it may no longer want one.
	for _, next := range g.slots.Admit() {
		g.slots.Release(next.Namespace)
		g.waiting[next.Item]()
		delete(g.waiting, next.Item)
	}
}

func (g *semaphore) isInUse() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.slots.Busy() > 0
}

func (g *semaphore) forget(holder ObjectRef) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.remove(holder)
}

func (g *semaphore) remove(holder ObjectRef) {
	if g.waiting[holder] != nil {
		delete(g.waiting, holder)
		g.slots.Forget(holder.Namespace, holder)
	}
}
