package keepalivedgroup

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/keepalived"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/vips"
)

// policy is what a group may announce, and for whom.
type policy struct {
	namespaces labels.Selector
	quota      int
	allowed    []netip.Prefix
	pool       []addressRange
	pins       map[netip.Addr]int32
	// nodes are the members' own addresses.
	nodes map[netip.Addr]bool
	// conflicts are the other routers that the members hear under the IDs of the group's addresses.
	conflicts []keepalived.Conflict
}

type addressRange struct{ start, end netip.Addr }

// readPolicy also finds what the API server's rules cannot.
func (r *reconciler) readPolicy(_ context.Context, s *scope) reconcile.Outcome {
	s.policy, s.invalid = newPolicy(s.Object.Spec)
	var heard []v1alpha1.RouterID
	for _, pod := range s.pods {
		for _, host := range pod.Status.HostIPs {
			s.policy.nodes[vips.Address(host.IP)] = true
		}
		for _, own := range s.reports[pod.Name].Own {
			s.policy.nodes[own] = true
		}
		for _, id := range s.reports[pod.Name].Heard {
			heard = append(heard, v1alpha1.RouterID(id))
		}
		s.policy.conflicts = append(s.policy.conflicts, s.reports[pod.Name].Conflicts...)
	}
	// The registry reads them from status, for this group and for all else on the segment.
	slices.Sort(heard)
	s.Object.Status.HeardRouterIDs = slices.Compact(heard)
	return reconcile.Done()
}

func newPolicy(spec v1alpha1.KeepalivedGroupSpec) (p policy, err error) {
	const defaultQuota = 64
	p = policy{
		quota: int(cmp.Or(spec.MaxAddressesPerNamespace, defaultQuota)), namespaces: labels.Everything(), pins: map[netip.Addr]int32{},
		nodes: map[netip.Addr]bool{},
	}
	if spec.NamespaceSelector != nil {
		p.namespaces, err = metav1.LabelSelectorAsSelector(spec.NamespaceSelector)
		if err != nil {
			return p, fmt.Errorf("namespaceSelector: %w", err)
		}
	}
	for _, cidr := range spec.AllowedCIDRs {
		prefix, _ := netip.ParsePrefix(string(cidr))
		p.allowed = append(p.allowed, prefix)
	}
	for _, each := range spec.AddressPool {
		run := addressRange{vips.Address(each.Start), vips.Address(each.End)}
		if run.end.Less(run.start) {
			return p, fmt.Errorf("addressPool: the range from %s ends before it starts", run.start)
		}
		if !keepalived.Announceable(run.start) || !keepalived.Announceable(run.end) {
			return p, fmt.Errorf("addressPool: the range from %s is not one of unicast addresses", run.start)
		}
		p.pool = append(p.pool, run)
	}
	for _, pin := range spec.PinnedRouterIDs {
		address := vips.Address(pin.Address)
		if p.pins[address] != 0 {
			return p, fmt.Errorf("pinnedRouterIDs: %s is there twice", address)
		}
		p.pins[address] = int32(pin.RouterID)
	}
	return p, nil
}

// permit says whether the group may announce an address.
func (p policy) permit(address netip.Addr) reconcile.Outcome {
	switch {
	case !keepalived.Announceable(address) ||
		!slices.ContainsFunc(p.allowed, func(cidr netip.Prefix) bool { return cidr.Contains(address) }):
		return reconcile.Blocked(v1alpha1.ReasonAddressNotAllowed, "%s is not in the group's allowedCIDRs", address)
	case p.nodes[address]:
		return reconcile.Blocked(v1alpha1.ReasonAddressNotAllowed, "%s is an address of one of the group's nodes", address)
	}
	return reconcile.Done()
}

// conflictOf returns the other router that has a claim's router ID, if a member hears one.
func (p policy) conflictOf(claim keepalived.Claim) (keepalived.Conflict, bool) {
	for _, conflict := range p.conflicts {
		if conflict.Address == claim.Address && conflict.RouterID == claim.RouterID {
			return conflict, true
		}
	}
	return keepalived.Conflict{}, false
}

func (p policy) inPool(address netip.Addr) bool {
	return slices.ContainsFunc(p.pool, func(run addressRange) bool { return !address.Less(run.start) && !run.end.Less(address) })
}

func (p policy) hasPool(ipv4 bool) bool {
	return slices.ContainsFunc(p.pool, func(run addressRange) bool { return run.start.Is4() == ipv4 })
}

// firstFree returns the first address of a family in the pool that can be had, or none.
func (p policy) firstFree(ipv4 bool, isFree func(netip.Addr) bool) netip.Addr {
	for _, run := range p.pool {
		for address := run.start; address.Is4() == ipv4 && keepalived.Announceable(address) &&
			!run.end.Less(address); address = address.Next() {
			if !p.nodes[address] && isFree(address) {
				return address
			}
		}
	}
	return netip.Addr{}
}
