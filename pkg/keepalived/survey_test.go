package keepalived

import (
	"encoding/hex"
	"net/netip"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

// These packets were captured from keepalived 2.3.3, which has the router IDs 7 to 10 in them.
const (
	packetV3            = "45c0002400010000ff70cf470a5500fae00000123107640200326a350a5500010a550002"
	packetV2            = "45c0002800010000ff70cf430a5500fae0000012210864010001709d0a5500030000000000000000"
	packetIPv6          = "6c0ece69001870fffe80000000000000a01219fffe084220ff02000000000000000000000000001231096401006474b1fd850000000000000000000000000001"
	packetOtherChecksum = "45c0002000010000ff70cf4b0a5500fae0000012310a6401006460370a550004"
)

func captured(t testing.TB, text string) (packet []byte, advert Advert) {
	t.Helper()
	packet, err := hex.DecodeString(text)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	advert, ok := ParseAdvert(packet)
	NewWithT(t).Expect(ok).To(BeTrue())
	return packet, advert
}

func TestAdvertsOfARealRouterAreRead(t *testing.T) {
	at := netip.MustParseAddr
	sender := at("10.85.0.250")
	for text, want := range map[string]Advert{
		packetV3:            {sender, true, 3, 7, 500 * time.Millisecond, []netip.Addr{at("10.85.0.1"), at("10.85.0.2")}, false},
		packetV2:            {sender, true, 2, 8, time.Second, []netip.Addr{at("10.85.0.3")}, false},
		packetIPv6:          {at("fe80::a012:19ff:fe08:4220"), true, 3, 9, time.Second, []netip.Addr{at("fd85::1")}, false},
		packetOtherChecksum: {sender, true, 3, 10, time.Second, []netip.Addr{at("10.85.0.4")}, true},
	} {
		_, advert := captured(t, text)
		NewWithT(t).Expect(advert).To(Equal(want))
	}
}

func FuzzAdvert(f *testing.F) {
	for _, text := range []string{packetV3, packetV2, packetIPv6} {
		packet, _ := captured(f, text)
		for size := range len(packet) + 1 {
			f.Add(packet[:size])
		}
	}
	f.Fuzz(func(t *testing.T, packet []byte) {
		if advert, ok := ParseAdvert(packet); ok {
			NewWithT(t).Expect(advert.Addresses).To(HaveEach(HaveField("BitLen()", advert.Sender.BitLen())))
		}
	})
}

var surveyed = netip.MustParsePrefix("10.85.0.100/32")

func TestWhichRouterOursYieldsTo(t *testing.T) {
	peers := []netip.Addr{netip.MustParseAddr("10.85.0.9")}
	for name, c := range map[string]struct {
		packet                 string
		router                 Router
		whenNew, whenInService bool
	}{
		"one that would obey it":             {packetV3, Router{ID: 7}, true, true},
		"the same, with no other ID to use":  {packetV3, Router{ID: 7, Pinned: true}, true, false},
		"another ID":                         {packetV3, Router{ID: 8}, false, false},
		"another family":                     {packetIPv6, Router{ID: 9}, false, false},
		"version 2":                          {packetV2, Router{ID: 8}, true, false},
		"version 2, with no other ID to use": {packetV2, Router{ID: 8, Pinned: true}, false, false},
		"another checksum":                   {packetOtherChecksum, Router{ID: 10}, true, false},
		"another checksum, with no other ID": {packetOtherChecksum, Router{ID: 10, Pinned: true}, false, false},
		"multicast beside our unicast":       {packetV3, Router{ID: 7, Pinned: true, Peers: peers}, false, false},
		"a unicast member with no peer":      {packetV3, Router{ID: 7, Pinned: true, Peers: []netip.Addr{AllRouters.IPv4}}, true, false},
	} {
		_, theirs := captured(t, c.packet)
		c.router.Address = surveyed
		for inService, yields := range map[bool]bool{false: c.whenNew, true: c.whenInService} {
			var start time.Time
			survey := NewSurvey(start)
			survey.Hear(theirs, start)
			if inService {
				survey.Hear(Advert{Version: 3, ID: c.router.ID, Addresses: []netip.Addr{surveyed.Addr()}}, start)
			}
			g, verdict := NewWithT(t), survey.Judge([]Router{c.router}, start.Add(ListenTime))
			g.Expect([]bool{len(verdict.Conflicts) == 1, !verdict.Clear[surveyed.Addr()]}).
				To(HaveEach(yields), "%s, in service: %t", name, inService)
			g.Expect(verdict.Heard).To(Equal([]int32{theirs.ID}), name)
		}
	}
}

func TestSilenceClearsARouterIDOnlyWhenItHasLasted(t *testing.T) {
	var now time.Time
	g, survey := NewWithT(t), NewSurvey(now)
	clearAfter := func(pause time.Duration) bool {
		now = now.Add(pause)
		return survey.Judge([]Router{{Address: surveyed, ID: 7}}, now).Clear[surveyed.Addr()]
	}
	g.Expect(clearAfter(ListenTime - 1)).To(BeFalse())
	survey.Deaf(now)
	g.Expect(clearAfter(ListenTime-1)).To(BeFalse(), "the link was down")
	g.Expect(clearAfter(1)).To(BeTrue())
	survey.Deaf(now)
	g.Expect(clearAfter(0)).To(BeTrue(), "an address in service does not wait again")

	_, theirs := captured(t, packetV3)
	survey.Hear(theirs, now)
	g.Expect(clearAfter(memory)).To(BeFalse(), "the other router may be restarting")
	g.Expect(clearAfter(1)).To(BeTrue())
}

func TestConflictIsReadBackFromAPodsLastWord(t *testing.T) {
	_, theirs := captured(t, packetIPv6)
	id, heard := ReadConflict((&ConflictError{conflictOf(route{surveyed.Addr(), 9}, theirs), []int32{9, 255}}).Error())
	NewWithT(t).Expect(append(heard, id)).To(Equal([]int32{9, 255, 9}))
}
