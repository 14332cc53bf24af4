package openstack

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/pkg/budget"
)

func TestSlowListingNeitherUndoesNorDropsAFresherEntry(t *testing.T) {
	g, m, begun := NewWithT(t), newCache[Instance](budget.ForAdmin().Open()), time.Now()
	fresh := Instance{ID: "fresh", Mark: Mark{Owner: "us"}, Task: TaskDeleting}
	stale := Instance{ID: "stale", Mark: Mark{Owner: "us"}}
	g.Expect(m.put(stale, begun.Add(-time.Second))).To(BeTrue())
	g.Expect(m.put(fresh, begun.Add(time.Second))).To(BeTrue())

	g.Expect(m.put(Instance{ID: "fresh"}, begun)).To(BeFalse())
	g.Expect(m.prune(begun, func(Instance) bool { return false })).To(ConsistOf(stale))
	g.Expect(m.ownedBy("us")).To(ConsistOf(fresh))
}
