package openstack

import (
	"slices"
	"sync"
)

// slotsPerCloud is how many holders may call one cloud at a time, and so how many workers a hanging cloud can tie up.
const slotsPerCloud = 8

// gate hands out a cloud's slots without blocking.
type gate struct {
	mu      sync.Mutex
	busy    int
	queue   []Holder
	waiting map[Holder]func()
}

// Enter takes one of the cloud's slots. If there is none it returns false, and the holder is woken in its turn.
func (s *Session) Enter(holder Holder) (leave func(), entered bool) {
	if !s.commons.gate.enter(holder, func() { s.watcher.wake(holder) }) {
		return nil, false
	}
	return s.commons.gate.leave, true
}

func (g *gate) enter(holder Holder, wake func()) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.busy < slotsPerCloud {
		g.busy++
		g.remove(holder)
		return true
	}
	if g.waiting == nil {
		g.waiting = map[Holder]func(){}
	}
	if g.waiting[holder] == nil {
		g.queue = append(g.queue, holder)
	}
	g.waiting[holder] = wake
	return false
}

func (g *gate) leave() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.busy--
	// One is woken for each free slot, in case some that were woken before no longer want theirs.
	for range min(slotsPerCloud-g.busy, len(g.queue)) {
		next := g.queue[0]
		g.queue = g.queue[1:]
		g.waiting[next]()
		delete(g.waiting, next)
	}
}

func (g *gate) isInUse() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.busy > 0
}

func (g *gate) forget(holder Holder) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.remove(holder)
}

func (g *gate) remove(holder Holder) {
	if g.waiting[holder] != nil {
		delete(g.waiting, holder)
		g.queue = slices.DeleteFunc(g.queue, func(queued Holder) bool { return queued == holder })
	}
}
