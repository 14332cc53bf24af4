package keepalived

import (
	"cmp"
	"maps"
	"net/netip"
	"slices"
	"time"
)

const (
	// ListenTime is how long a node listens before it takes a router ID. Most routers send an advert each second.
	// To listen later is too late: a router that loses an election falls silent.
	ListenTime = 4 * time.Second
	// memory is how long a router ID stays another's after its last advert, so that it outlasts a restart of that router.
	memory = time.Minute
	// mostHeard bounds what a flood of adverts can fill.
	mostHeard = 4096
)

// route is an address under a router ID.
type route struct {
	address netip.Addr
	id      int32
}

type heardAdvert struct {
	Advert
	until time.Time
}

// Survey is what a node has heard on one interface. It says which routers may run there.
type Survey struct {
	since time.Time
	heard map[route]heardAdvert
	// ours are the addresses that it was asked about, and cleared the routers that it has let run.
	ours    map[netip.Addr]bool
	cleared map[route]bool
}

// NewSurvey returns one that starts to listen now.
func NewSurvey(now time.Time) *Survey {
	return &Survey{since: now, heard: map[route]heardAdvert{}, ours: map[netip.Addr]bool{}, cleared: map[route]bool{}}
}

// Deaf notes that nothing can be heard now, so that silence proves nothing.
func (s *Survey) Deaf(now time.Time) { s.since = now }

// Hear notes an advert.
func (s *Survey) Hear(advert Advert, now time.Time) {
	key := route{advert.Addresses[0], advert.ID}
	old, known := s.heard[key]
	// A router in transition sends both versions, and takes part in the elections of version 3.
	if known && old.Version > advert.Version || !known && len(s.heard) >= mostHeard {
		return
	}
	s.heard[key] = heardAdvert{advert, now.Add(max(memory, 3*advert.Interval))}
}

// Verdict is what a survey says of a node's routers.
type Verdict struct {
	// Clear are the addresses whose routers may run. The others have a conflict, or must wait while the node listens.
	Clear     map[netip.Addr]bool
	Conflicts []Conflict
	// Tolerated are conflicts in spite of which our router runs.
	Tolerated []Conflict
	// Heard are the router IDs of all other addresses, in order.
	Heard []int32
}

// Judge decides which routers may run now.
func (s *Survey) Judge(routers []Router, now time.Time) Verdict {
	maps.DeleteFunc(s.heard, func(_ route, each heardAdvert) bool { return now.After(each.until) })
	for _, router := range routers {
		s.ours[router.Address.Addr()] = true
	}
	foreign := map[int32][]Advert{}
	for _, each := range s.heard {
		if !slices.ContainsFunc(each.Addresses, func(address netip.Addr) bool { return s.ours[address] }) {
			foreign[each.ID] = append(foreign[each.ID], each.Advert)
		}
	}
	verdict := Verdict{Clear: map[netip.Addr]bool{}, Heard: slices.Sorted(maps.Keys(foreign))}
	cleared := map[route]bool{}
	for _, router := range routers {
		own := route{router.Address.Addr(), router.ID}
		_, announced := s.heard[own]
		inService := announced || s.cleared[own]
		if !inService && now.Sub(s.since) < ListenTime {
			continue
		}
		others := slices.DeleteFunc(slices.Clone(foreign[router.ID]), func(other Advert) bool {
			return other.Sender.Is4() != own.address.Is4()
		})
		slices.SortFunc(others, func(a, b Advert) int { return cmp.Or(b.Version-a.Version, a.Addresses[0].Compare(b.Addresses[0])) })
		if at := slices.IndexFunc(others, func(other Advert) bool { return router.yieldsTo(other, inService) }); at >= 0 {
			verdict.Conflicts = append(verdict.Conflicts, conflictOf(own, others[at]))
			continue
		}
		if len(others) > 0 {
			verdict.Tolerated = append(verdict.Tolerated, conflictOf(own, others[0]))
		}
		cleared[own], verdict.Clear[own.address] = true, true
	}
	s.cleared = cleared
	return verdict
}

// yieldsTo decides about another router with the same ID. An address that is in service yields only if the two cannot both work,
// and it can get another ID. One that is pinned would be gone for good after a single advert.
func (r Router) yieldsTo(other Advert, inService bool) bool {
	multicast := len(r.Peers) == 0 || r.Peers[0].IsMulticast()
	sameElection := other.Version == 3 && other.Multicast == multicast && !other.OtherChecksum
	if inService {
		return sameElection && !r.Pinned
	}
	return sameElection || !r.Pinned
}
