package keepalived

import (
	"net/netip"
	"testing"

	. "github.com/onsi/gomega"
)

func TestOnlyTheFirstNodeStandsWithoutAnAPIServerAndOnlyUntilItHasOne(t *testing.T) {
	g, first, joining := NewWithT(t), ControlPlaneNode{First: true}, ControlPlaneNode{}
	for at, c := range []struct{ ready, first, joining bool }{
		{false, true, false}, {true, true, true}, {false, false, false}, {true, true, true},
	} {
		first.Observe(c.ready, true)
		joining.Observe(c.ready, false)
		g.Expect([]bool{first.Stands(), joining.Stands()}).To(Equal([]bool{c.first, c.joining}), "step %d", at)
	}
}

func TestNodeThatWasNotTheFirstAfterAllStopsStanding(t *testing.T) {
	node, stands := ControlPlaneNode{First: true}, []bool{}
	for _, holds := range []bool{false, true, false} {
		node.Observe(false, holds)
		stands = append(stands, node.Stands())
	}
	NewWithT(t).Expect(stands).To(Equal([]bool{true, true, false}))
}

func TestEveryReadyNodeRanksBetweenAFirstNodeAndAReadyHolder(t *testing.T) {
	for last := range 256 {
		node := ControlPlaneNode{Own: netip.AddrFrom4([4]byte{192, 0, 2, byte(last)}), First: true}
		priority := func(ready, holds bool) int32 {
			node.Observe(ready, holds)
			return node.Priority()
		}
		NewWithT(t).Expect([]int32{priority(false, true), priority(true, false), priority(true, true)}).To(HaveExactElements(
			BeEquivalentTo(1), And(BeNumerically(">", 1), BeNumerically("<", 254)), BeEquivalentTo(254)))
	}
}

func TestRankChangesWithoutAReload(t *testing.T) {
	g, config := NewWithT(t), oneRouter()
	config.Routers[0].Ranked = true
	before, err := config.Render()
	g.Expect(string(before), err).To(And(ContainSubstring("priority 1\n"), Not(ContainSubstring("preempt"))))

	config.Routers[0].Priority = MaxPriority
	g.Expect(config.Render()).To(Equal(before))
	name, text := config.Routers[0].RankFile()
	g.Expect(string(before)).To(ContainSubstring(name + " weight 1\n"))
	g.Expect(text).To(Equal("253"))
}
