package controlplane

import (
	"net/netip"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/pkg/keepalived"
)

func TestClusterKeepsTheRouterIDThatItsNodesMayHave(t *testing.T) {
	ours, other := netip.MustParseAddr("192.0.2.1"), netip.MustParseAddr("192.0.2.2")
	at := func(address netip.Addr, id int32) []keepalived.Claim {
		return []keepalived.Claim{{Address: address, RouterID: id}}
	}
	free := decide(keepalived.NewSegment(), nil, ours, 0).claims[0].RouterID
	for name, c := range map[string]struct {
		recorded, seniors, juniors []keepalived.Claim
		pin, barred                int32

		claims    []keepalived.Claim
		refusal   keepalived.RefusalKind
		contested bool
	}{
		"a newcomer avoids an ID in use": {juniors: at(other, free), claims: at(ours, free+1)},
		"a newcomer avoids a blacklist":  {barred: free, claims: at(ours, free+1)},
		"a newcomer's address is in use": {juniors: at(ours, 7), refusal: keepalived.AddressInUse},
		"a newcomer's pin is in use":     {pin: 7, juniors: at(other, 7), refusal: keepalived.RouterIDInUse},
		"a copy has another address":     {recorded: at(other, 7), seniors: at(other, 7), claims: at(ours, free)},
		"a junior has the same":          {recorded: at(ours, 7), juniors: at(ours, 7), claims: at(ours, 7)},
		"a senior has the ID":            {recorded: at(ours, 7), seniors: at(other, 7), claims: at(ours, 7), contested: true},
		"a later blacklist has the ID":   {recorded: at(ours, 7), pin: 7, barred: 7, claims: at(ours, 7), contested: true},
		"a senior has the address": {
			recorded: at(ours, 7), seniors: at(ours, 8), claims: at(ours, 7), refusal: keepalived.AddressInUse,
		},
		"a pin leads out of a contest": {recorded: at(ours, 7), pin: 8, barred: 7, claims: at(ours, 8)},
		"a pin in use leaves the earlier one": {
			recorded: at(ours, 7), pin: 8, barred: 8, claims: at(ours, 7), refusal: keepalived.RouterIDInUse,
		},
	} {
		g, segment := NewWithT(t), keepalived.NewSegment()
		segment.Bar(c.barred)
		for _, claim := range c.seniors {
			segment.Note(claim, "senior", true)
		}
		for _, claim := range c.juniors {
			segment.Note(claim, "junior", false)
		}
		decided := decide(segment, c.recorded, ours, c.pin)
		g.Expect(decided.claims).To(Equal(c.claims), name)
		g.Expect(decided.contested).To(Equal(c.contested), name)
		if c.refusal == 0 {
			g.Expect(decided.refusal).To(BeNil(), name)
		} else {
			g.Expect(decided.refusal).To(HaveField("Kind", c.refusal), name)
		}
	}
}
