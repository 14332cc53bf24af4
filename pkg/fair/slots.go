// Package fair shares slots among namespaces, so that one with much to do, or whose work hangs, cannot keep another waiting.
package fair

import (
	"slices"
	"sort"
)

// Limits say who may have a slot. At most Shared + Namespaces are in use.
type Limits struct {
	// PerNamespace is the most that one namespace has.
	PerNamespace int
	// Shared is how many can be in use before a namespace that has one gets no more.
	Shared int
	// Namespaces is how many can have a slot at a time.
	Namespaces int
}

// Waiter is an item of a namespace.
type Waiter[T comparable] struct {
	Namespace string
	Item      T
	// Priority orders the items of one namespace, the highest first.
	Priority int
}

// Slots never blocks. Its user does the locking.
type Slots[T comparable] struct {
	Limits
	busy   int
	used   map[string]int
	queues map[string][]Waiter[T]
	// turns has the namespaces with a queue, the one that was served longest ago first.
	turns []string
}

// NewSlots returns slots that are all free.
func NewSlots[T comparable](limits Limits) *Slots[T] {
	return &Slots[T]{Limits: limits, used: map[string]int{}, queues: map[string][]Waiter[T]{}}
}

// Busy returns how many are in use.
func (s *Slots[T]) Busy() int { return s.busy }

func (s *Slots[T]) admits(namespace string) bool {
	if s.used[namespace] == 0 {
		return len(s.used) < s.Namespaces
	}
	return s.used[namespace] < s.PerNamespace && s.busy < s.Shared
}

// Take gives a namespace a slot, if it may have one.
func (s *Slots[T]) Take(namespace string) bool {
	if !s.admits(namespace) {
		return false
	}
	s.used[namespace]++
	s.busy++
	return true
}

// Release gives a slot back.
func (s *Slots[T]) Release(namespace string) {
	s.busy--
	s.used[namespace]--
	if s.used[namespace] == 0 {
		delete(s.used, namespace)
	}
}

// Wait puts an item in its namespace's queue, behind those of its priority.
func (s *Slots[T]) Wait(waiter Waiter[T]) {
	queue := s.queues[waiter.Namespace]
	if len(queue) == 0 {
		s.turns = append(s.turns, waiter.Namespace)
	}
	at := sort.Search(len(queue), func(at int) bool { return queue[at].Priority < waiter.Priority })
	s.queues[waiter.Namespace] = slices.Insert(queue, at, waiter)
}

// Forget takes an item off its queue.
func (s *Slots[T]) Forget(namespace string, item T) {
	s.setQueue(namespace, slices.DeleteFunc(s.queues[namespace], func(each Waiter[T]) bool { return each.Item == item }))
}

func (s *Slots[T]) setQueue(namespace string, queue []Waiter[T]) {
	s.queues[namespace] = queue
	if len(queue) == 0 {
		delete(s.queues, namespace)
		s.turns = slices.DeleteFunc(s.turns, func(each string) bool { return each == namespace })
	}
}

// Admit gives the free slots to those who wait, first to the namespace that has the fewest.
func (s *Slots[T]) Admit() (admitted []Waiter[T]) {
	for {
		best := -1
		for at, namespace := range s.turns {
			if s.admits(namespace) && (best < 0 || s.used[namespace] < s.used[s.turns[best]]) {
				best = at
			}
		}
		if best < 0 {
			return admitted
		}
		namespace := s.turns[best]
		s.Take(namespace)
		admitted = append(admitted, s.queues[namespace][0])
		s.turns = append(slices.Delete(s.turns, best, best+1), namespace)
		s.setQueue(namespace, s.queues[namespace][1:])
	}
}
