package openstack

import (
	"sync"

	"github.com/ironstack/ironstack/internal/fair"
)

// slotsPerCloud is how many holders may call one cloud at a time. A namespace that has no slot gets one beyond that, until as many have one.
const slotsPerCloud = 8

// gate hands out a cloud's slots without blocking.
type gate struct {
	mu      sync.Mutex
	slots   *fair.Slots[Holder]
	waiting map[Holder]func()
}

func newGate() *gate {
	limits := fair.Limits{PerNamespace: slotsPerCloud, Shared: slotsPerCloud, Namespaces: slotsPerCloud}
	return &gate{slots: fair.NewSlots[Holder](limits), waiting: map[Holder]func(){}}
}

// Enter takes one of the cloud's slots. If there is none it returns false, and the holder is woken in its turn.
func (s *Session) Enter(holder Holder) (leave func(), entered bool) { return s.enter(holder, false) }

// EnterFirst is Enter for a repair, which waits for nothing else of its namespace.
func (s *Session) EnterFirst(holder Holder) (leave func(), entered bool) {
	return s.enter(holder, true)
}

func (s *Session) enter(holder Holder, first bool) (leave func(), entered bool) {
	gate := s.commons.gate
	if !gate.enter(holder, first, func() { s.watcher.wake(holder) }) {
		return nil, false
	}
	return func() { gate.leave(holder) }, true
}

func (g *gate) enter(holder Holder, first bool, wake func()) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.slots.Take(holder.Namespace) {
		g.remove(holder)
		return true
	}
	waiter := fair.Waiter[Holder]{Namespace: holder.Namespace, Item: holder}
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

func (g *gate) leave(holder Holder) {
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

func (g *gate) isInUse() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.slots.Busy() > 0
}

func (g *gate) forget(holder Holder) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.remove(holder)
}

func (g *gate) remove(holder Holder) {
	if g.waiting[holder] != nil {
		delete(g.waiting, holder)
		g.slots.Forget(holder.Namespace, holder)
	}
}
