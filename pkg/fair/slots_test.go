package fair

import (
	"testing"

	. "github.com/onsi/gomega"
)

// ask takes a slot for each item that can have one, queues the rest, and returns how many it took.
func ask(slots *Slots[int], namespace string, items int) (taken int) {
	for item := range items {
		if slots.Take(namespace) {
			taken++
		} else {
			slots.Wait(Waiter[int]{Namespace: namespace, Item: item})
		}
	}
	return taken
}

func TestNamespacesThatHoldTheirSlotsLeaveOneForTheNext(t *testing.T) {
	g, slots := NewWithT(t), NewSlots[int](Limits{PerNamespace: 4, Shared: 6, Namespaces: 4})
	g.Expect([]int{ask(slots, "a", 100), ask(slots, "b", 100), ask(slots, "c", 100), ask(slots, "d", 100), ask(slots, "e", 1)}).
		To(Equal([]int{4, 2, 1, 1, 0}))
	g.Expect(slots.Admit()).To(BeEmpty())

	// Of those with none, the one that has not had a turn comes first only once the others have had theirs.
	slots.Release("d")
	g.Expect(slots.Admit()).To(Equal([]Waiter[int]{{"d", 1, 0}}))
	slots.Release("d")
	g.Expect(slots.Admit()).To(Equal([]Waiter[int]{{"e", 0, 0}}))
}

func TestFreeSlotsGoToWhoHasFewest(t *testing.T) {
	g, slots := NewWithT(t), NewSlots[int](Limits{PerNamespace: 8, Shared: 8, Namespaces: 8})
	ask(slots, "early", 1000)
	ask(slots, "late", 1000)
	granted := map[string]int{}
	for range 4 {
		slots.Release("early")
		for _, each := range slots.Admit() {
			granted[each.Namespace]++
		}
	}
	g.Expect(granted).To(Equal(map[string]int{"late": 3}))
	g.Expect(slots.Busy()).To(Equal(8))
}

func TestQueueKeepsItsOrderButForWhatComesFirstOrLeaves(t *testing.T) {
	g, slots := NewWithT(t), NewSlots[int](Limits{PerNamespace: 1, Shared: 1, Namespaces: 1})
	ask(slots, "a", 4)
	slots.Wait(Waiter[int]{"a", 8, 1})
	slots.Wait(Waiter[int]{"a", 9, 1})
	slots.Forget("a", 2)
	var order []Waiter[int]
	for slots.Busy() > 0 {
		slots.Release("a")
		order = append(order, slots.Admit()...)
	}
	g.Expect(order).To(Equal([]Waiter[int]{{"a", 8, 1}, {"a", 9, 1}, {"a", 1, 0}, {"a", 3, 0}}))
}
