package floatingippool

import (
	"cmp"
	"slices"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
)

// mostLooseAttempts bounds the record. The floating IP of an older request that lands after all becomes a spare.
const mostLooseAttempts = 16

// facts are all that the decisions about a pool's addresses rest on.
type facts struct {
	spec   v1alpha1.OpenStackFloatingIPPoolSpec
	record v1alpha1.FloatingIPPoolRecord
	// listed are the project's floating IPs, and claimed the addresses of the pool's IPAddresses.
	listed  []openstack.FloatingIP
	claimed []string
	// withheld are those whose deletion has failed, and may yet take effect.
	withheld []openstack.FloatingIP
	// adoptionRefusal, if set, is why the pool may not use addresses that it has not allocated.
	adoptionRefusal string
}

// fault is an address of the pool that cannot be used.
type fault struct{ address, reason, why string }

// inventory sorts a pool's addresses.
type inventory struct {
	// available are in the order in which they are given out.
	available []string
	faults    []fault
	// size counts all that the pool has or names.
	size int
}

func (f facts) isPreAllocated(address string) bool {
	return slices.Contains(f.spec.PreAllocatedFloatingIPs, v1alpha1.IPv4Address(address))
}

// allocated returns, oldest first, the floating IPs that the pool has made and may delete.
func (f facts) allocated() []openstack.FloatingIP {
	own := slices.DeleteFunc(slices.Clone(f.listed), func(ip openstack.FloatingIP) bool {
		return ip.Mark().Owner != f.record.Mark || f.isPreAllocated(ip.Address)
	})
	slices.SortFunc(own, func(a, b openstack.FloatingIP) int { return cmp.Compare(a.Mark().Attempt, b.Mark().Attempt) })
	return own
}

func (f facts) inventory() (s inventory) {
	var addresses []string
	for _, address := range f.spec.PreAllocatedFloatingIPs {
		addresses = append(addresses, string(address))
	}
	for _, ip := range f.allocated() {
		addresses = append(addresses, ip.Address)
	}
	for _, address := range f.claimed {
		if !slices.Contains(addresses, address) {
			addresses = append(addresses, address)
		}
	}
	for _, address := range addresses {
		if reason, why := f.whyUnusable(address); why != "" {
			s.faults = append(s.faults, fault{address, reason, why})
		} else if !slices.Contains(f.claimed, address) &&
			!slices.ContainsFunc(f.withheld, func(ip openstack.FloatingIP) bool { return ip.Address == address }) {
			s.available = append(s.available, address)
		}
	}
	s.size = len(addresses)
	return s
}

func (f facts) whyUnusable(address string) (reason, why string) {
	var ip openstack.FloatingIP
	if i := slices.IndexFunc(f.listed, func(each openstack.FloatingIP) bool { return each.Address == address }); i >= 0 {
		ip = f.listed[i]
	}
	owner, claimed := ip.Mark().Owner, slices.Contains(f.claimed, address)
	switch {
	case owner != f.record.Mark && f.adoptionRefusal != "" && (f.isPreAllocated(address) || ip.ID != ""):
		// This comes first, so that a tenant learns nothing about the addresses of others.
		return v1alpha1.ReasonAdoptionRefused, "was not allocated by this pool, and " + f.adoptionRefusal
	case ip.ID == "":
		return v1alpha1.ReasonReferenceNotFound, "does not exist in the project"
	case owner != "" && owner != f.record.Mark:
		return v1alpha1.ReasonAddressInUse, "carries another object's mark in its description"
	case ip.PortID != "" && !claimed:
		return v1alpha1.ReasonAddressInUse, "has no claim, but is on port " + ip.PortID
	}
	return "", ""
}

// toDelete returns what reclaimPolicy Delete removes now. The lack of a claim is not enough, because a move or a restore
// can take that away: the record must say that the address was given back, or never given out.
func (f facts) toDelete(claimsWait bool) []openstack.FloatingIP {
	return slices.DeleteFunc(f.allocated(), func(ip openstack.FloatingIP) bool {
		unwanted := slices.Contains(f.record.ReleasedIPs, ip.Address) ||
			!claimsWait && slices.Contains(f.record.LooseAttempts, ip.Mark().Attempt)
		return f.spec.ReclaimPolicy != v1alpha1.DeletionPolicyDelete || !unwanted || ip.PortID != "" ||
			slices.Contains(f.claimed, ip.Address)
	})
}

// settled returns the record without the entries that have nothing more to say.
func (f facts) settled() v1alpha1.FloatingIPPoolRecord {
	record := *f.record.DeepCopy()
	mayBeDeleted := func(address string) bool {
		return f.spec.ReclaimPolicy == v1alpha1.DeletionPolicyDelete && !slices.Contains(f.claimed, address) &&
			slices.ContainsFunc(f.allocated(), func(ip openstack.FloatingIP) bool { return ip.Address == address })
	}
	record.ReleasedIPs = slices.DeleteFunc(record.ReleasedIPs, func(address string) bool { return !mayBeDeleted(address) })
	record.LooseAttempts = slices.DeleteFunc(record.LooseAttempts, func(attempt int32) bool {
		ip, landed := f.madeBy(attempt)
		return landed && !mayBeDeleted(ip.Address)
	})
	record.LooseAttempts = record.LooseAttempts[max(0, len(record.LooseAttempts)-mostLooseAttempts):]
	return record
}

func (f facts) madeBy(attempt int32) (openstack.FloatingIP, bool) {
	for _, ip := range f.listed {
		if ip.Mark() == (openstack.Mark{Owner: f.record.Mark, Attempt: attempt}) {
			return ip, true
		}
	}
	return openstack.FloatingIP{}, false
}

// hasRequestInFlight reports whether the latest request has had neither an answer nor an effect.
func (f facts) hasRequestInFlight() bool {
	_, landed := f.madeBy(f.record.Attempt)
	return !landed && slices.Contains(f.record.LooseAttempts, f.record.Attempt)
}

// nextAttempt passes the numbers in the cloud too, which are ahead of a record from a backup.
func (f facts) nextAttempt() int32 {
	latest := f.record.Attempt
	for _, ip := range f.allocated() {
		latest = max(latest, ip.Mark().Attempt)
	}
	return latest + 1
}

// offer returns the address for the next claim. With none, it says whether one may be allocated.
func (f facts) offer() (address string, mayAllocate bool) {
	s, limit := f.inventory(), f.spec.MaxIPs
	switch {
	case limit != nil && len(f.claimed) >= int(*limit):
		return "", false
	case len(s.available) > 0:
		return s.available[0], false
	}
	return "", limit == nil || s.size < int(*limit)
}
