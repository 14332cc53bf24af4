package keepalived

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"net/netip"
)

// Claim is an address that an object has taken on its segment.
type Claim struct {
	Address netip.Addr
	// RouterID is zero for an address that keepalived does not announce.
	RouterID int32
	// Service is the one that a group announces the address for. Assigned says that the group wrote it into that Service's status.
	Service  string
	Assigned bool
}

// Refusal is why a claim cannot be had.
type Refusal struct {
	Kind    RefusalKind
	Message string
	// Holder is who has what was asked for, if anyone does. It is not for a tenant to know.
	Holder string
}

// Detail returns the end of the message, for an admin.
func (r *Refusal) Detail() string {
	if r == nil || r.Holder == "" {
		return ""
	}
	return " by " + r.Holder
}

// RefusalKind sorts refusals.
type RefusalKind int

// The kinds of refusal.
const (
	AddressInUse RefusalKind = iota + 1
	RouterIDInUse
	NoFreeRouterID
)

// holder is who has an address or a router ID. A senior one keeps it even if we have it too, as after a restore.
type holder struct {
	name   string
	senior bool
}

// Segment is one network's addresses and router IDs, as one object sees them while it makes its claims.
type Segment struct {
	addresses map[netip.Addr]holder
	ids       map[int32]holder
	barred    map[int32]bool
	pinned    map[int32]bool
	avoided   map[int32]bool
}

// NewSegment returns a segment where all is free.
func NewSegment() *Segment {
	return &Segment{
		addresses: map[netip.Addr]holder{}, ids: map[int32]holder{}, barred: map[int32]bool{}, pinned: map[int32]bool{},
		avoided: map[int32]bool{},
	}
}

// Note records what another object has claimed.
func (s *Segment) Note(claim Claim, name string, senior bool) {
	s.NoteAddress(claim.Address, name, senior)
	s.NoteRouterID(claim.RouterID, name, senior)
}

// NoteAddress is Note for an address alone.
func (s *Segment) NoteAddress(address netip.Addr, name string, senior bool) {
	if !s.addresses[address].senior {
		s.addresses[address] = holder{name, senior}
	}
}

// NoteRouterID is Note for a router ID alone.
func (s *Segment) NoteRouterID(id int32, name string, senior bool) {
	if id != 0 && !s.ids[id].senior {
		s.ids[id] = holder{name, senior}
	}
}

// Avoid has a router ID given out only if no other is free.
func (s *Segment) Avoid(id int32) { s.avoided[id] = true }

// Bar keeps a router ID from everyone.
func (s *Segment) Bar(id int32) { s.barred[id] = true }

// Reserve keeps a router ID from all who do not ask for it.
func (s *Segment) Reserve(id int32) { s.pinned[id] = true }

// Holder returns who has an address, if anyone does.
func (s *Segment) Holder(address netip.Addr) string { return s.addresses[address].name }

// Keep renews an earlier claim under the given name, and reports whether its address is still ours.
// A router ID that is no longer ours comes back as zero.
func (s *Segment) Keep(claim Claim, name string) (Claim, bool) {
	if s.addresses[claim.Address].senior {
		return Claim{}, false
	}
	if s.Contests(claim.RouterID) {
		claim.RouterID = 0
	}
	s.Note(claim, name, true)
	return claim, true
}

// Contests reports whether a senior holder has a router ID, or a blacklist does.
func (s *Segment) Contests(id int32) bool { return s.ids[id].senior || s.barred[id] }

// Take claims an address that nobody has.
func (s *Segment) Take(address netip.Addr, name string) *Refusal {
	if other := s.Holder(address); other != "" {
		return &Refusal{AddressInUse, address.String() + " is in use", other}
	}
	s.Note(Claim{Address: address}, name, true)
	return nil
}

// Route gives a claim the pinned router ID or, with no pin, a free one unless it has one. After a refusal it has the ID that it had.
func (s *Segment) Route(claim *Claim, pin int32, name string) *Refusal {
	id := pin
	switch {
	case claim.RouterID != 0 && (pin == 0 || pin == claim.RouterID):
		return nil
	case pin == 0:
		id = s.freeID(claim.Address)
		if id == 0 {
			return &Refusal{
				NoFreeRouterID,
				fmt.Sprintf("no router ID is free for %s: all %d of the segment are in use, here or by other routers, "+
					"or are pinned or blacklisted", claim.Address, MaxRouterID), "",
			}
		}
	case s.barred[pin]:
		return &Refusal{
			RouterIDInUse, fmt.Sprintf("router ID %d, which is pinned to %s, is on a blacklist of the segment", pin, claim.Address), "",
		}
	case s.ids[pin].name != "":
		return &Refusal{RouterIDInUse, fmt.Sprintf("router ID %d, which is pinned to %s, is in use", pin, claim.Address), s.ids[pin].name}
	}
	claim.RouterID = id
	s.Note(*claim, name, true)
	return nil
}

// freeID starts at a hash of the address. So an address tends to get the same ID again, and two clusters on one segment different ones.
func (s *Segment) freeID(address netip.Addr) (lastResort int32) {
	first := int32(crc32.ChecksumIEEE(address.AsSlice()) % MaxRouterID)
	for step := range int32(MaxRouterID) {
		switch id := (first+step)%MaxRouterID + 1; {
		case s.ids[id].name != "" || s.barred[id] || s.pinned[id]:
		case !s.avoided[id]:
			return id
		default:
			lastResort = cmp.Or(lastResort, id)
		}
	}
	return lastResort
}
