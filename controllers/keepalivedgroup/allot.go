package keepalivedgroup

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/keepalived"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/vips"
)

// request is a Service that names the group, and what it gets.
type request struct {
	service *corev1.Service
	// admitted says that its namespace may use the group.
	admitted bool

	claims []keepalived.Claim
	// outcome is the first thing that it asks for and does not get.
	outcome reconcile.Outcome
	// detail ends its message with what only the group's admin may know.
	detail string
}

func (r *request) key() string { return client.ObjectKeyFromObject(r.service).String() }

func (r *request) refuse(outcome reconcile.Outcome, detail string) {
	if r.outcome.IsDone() {
		r.outcome, r.detail = outcome, detail
	}
}

// allotment shares out a segment among the requests of a group.
type allotment struct {
	policy  policy
	segment *keepalived.Segment
	// asked are the addresses that some Service names or has, which the pool must not give to another.
	asked map[netip.Addr]bool
	// used counts the addresses of each namespace.
	used map[string]int
}

// allot returns the group's claims, and tells each request what it gets. Who has an address keeps it, and the rest go in order.
func allot(p policy, segment *keepalived.Segment, requests []*request, recorded []keepalived.Claim) (claims []keepalived.Claim) {
	a := allotment{policy: p, segment: segment, asked: map[netip.Addr]bool{}, used: map[string]int{}}
	held, named := map[*request][]keepalived.Claim{}, map[string]int{}
	for _, r := range requests {
		r.claims, r.outcome = nil, reconcile.Done()
		if !r.admitted {
			r.refuse(reconcile.Blocked(v1alpha1.ReasonNamespaceNotAdmitted,
				"the group's namespaceSelector does not admit namespace %s", r.service.Namespace), "")
			continue
		}
		requested, _ := requestedBy(r.service)
		for _, address := range slices.Concat(requested, parseAll(r.service.Spec.ExternalIPs), ingressOf(r.service)) {
			// An address can show twice: in the spec and in status.
			named[r.service.Namespace]++
			if named[r.service.Namespace] <= 2*p.quota {
				a.asked[address] = true
			}
		}
		held[r] = a.keep(r, recorded)
		a.used[r.service.Namespace] += len(held[r])
	}
	for _, r := range requests {
		if r.admitted {
			a.serve(r, held[r])
		}
		claims = append(claims, r.claims...)
	}
	return claims
}

// keep returns the claims of a request that still stand.
func (a allotment) keep(r *request, recorded []keepalived.Claim) (held []keepalived.Claim) {
	for _, claim := range recorded {
		if claim.Service != r.key() || !a.policy.permit(claim.Address).IsDone() {
			continue
		}
		if kept, ours := a.segment.Keep(claim, "Service "+r.key()); ours {
			held = append(held, kept)
		}
	}
	return held
}

func (a allotment) serve(r *request, held []keepalived.Claim) {
	if r.service.Spec.Type == corev1.ServiceTypeLoadBalancer {
		a.serveLoadBalancer(r, held)
	}
	for _, address := range parseAll(r.service.Spec.ExternalIPs) {
		a.grant(r, held, address, false)
	}
	if len(r.claims) == 0 {
		r.refuse(reconcile.Waiting(v1alpha1.ReasonNoAddress,
			"the Service has no externalIPs, and no load balancer address from its annotation %s, "+
				"the group's addressPool or another controller",
			v1alpha1.AddressesAnnotation), "")
	}
}

func (a allotment) serveLoadBalancer(r *request, held []keepalived.Claim) {
	class, ingress := r.service.Spec.LoadBalancerClass, ingressOf(r.service)
	assigned := slices.DeleteFunc(slices.Clone(held), func(claim keepalived.Claim) bool { return !claim.Assigned })
	requested, err := requestedBy(r.service)
	// Another load balancer has the last word on a Service of no class, or the two would write in turns for ever.
	foreign := len(ingress) > 0 && !slices.ContainsFunc(ingress, func(address netip.Addr) bool {
		return a.policy.inPool(address) || slices.Contains(requested, address) ||
			slices.ContainsFunc(assigned, func(claim keepalived.Claim) bool { return claim.Address == address })
	})
	if class != nil && *class != v1alpha1.LoadBalancerClass || class == nil && foreign {
		for _, address := range ingress {
			a.grant(r, held, address, false)
		}
		return
	}
	if err != nil {
		r.refuse(reconcile.Blocked(v1alpha1.ReasonInvalidAddress, "%v", err), "")
	}
	for _, address := range requested {
		a.grant(r, held, address, true)
	}
	for _, family := range r.service.Spec.IPFamilies {
		ipv4 := family == corev1.IPv4Protocol
		inFamily := func(claim keepalived.Claim) bool { return claim.Address.Is4() == ipv4 }
		switch at := slices.IndexFunc(assigned, inFamily); {
		case slices.ContainsFunc(r.claims, inFamily):
		case at >= 0:
			// It keeps what it has, even if it has just asked for something that it cannot get.
			a.grant(r, held, assigned[at].Address, true)
		case len(requested) == 0 && err == nil && a.policy.hasPool(ipv4):
			a.grantFromPool(r, held, family)
		}
	}
}

func (a allotment) grantFromPool(r *request, held []keepalived.Claim, family corev1.IPFamily) {
	ipv4 := family == corev1.IPv4Protocol
	// If the group has lost its record, the Service still shows its address.
	for _, address := range ingressOf(r.service) {
		ours := slices.ContainsFunc(held, func(claim keepalived.Claim) bool { return claim.Address == address })
		if address.Is4() == ipv4 && a.policy.inPool(address) && !a.policy.nodes[address] && (ours || a.segment.Holder(address) == "") {
			a.grant(r, held, address, true)
			return
		}
	}
	free := a.policy.firstFree(ipv4, func(address netip.Addr) bool { return !a.asked[address] && a.segment.Holder(address) == "" })
	if free.IsValid() {
		a.grant(r, held, free, true)
	} else {
		r.refuse(reconcile.Blocked(v1alpha1.ReasonPoolExhausted, "the group's addressPool has no free %s address", family), "")
	}
}

// grant gives a request an address and its router ID, or notes why not.
func (a allotment) grant(r *request, held []keepalived.Claim, address netip.Addr, assigned bool) {
	same, name := func(claim keepalived.Claim) bool { return claim.Address == address }, "Service "+r.key()
	if slices.ContainsFunc(r.claims, same) {
		return
	}
	claim := keepalived.Claim{Address: address, Service: r.key()}
	if at := slices.IndexFunc(held, same); at >= 0 {
		claim = held[at]
	} else if !a.take(r, address, name) {
		return
	}
	a.route(r, &claim, name)
	claim.Assigned = assigned
	if claim.RouterID != 0 {
		r.claims = append(r.claims, claim)
	}
}

// route gives a claim its router ID. One that another router has is given up, unless it is pinned.
func (a allotment) route(r *request, claim *keepalived.Claim, name string) {
	pin := a.policy.pins[claim.Address]
	if _, contested := a.policy.conflictOf(*claim); contested && pin == 0 {
		claim.RouterID = 0
	}
	refusal := a.segment.Route(claim, pin, name)
	r.refuse(vips.Explain(refusal), refusal.Detail())
	if conflict, contested := a.policy.conflictOf(*claim); contested {
		r.refuse(reconcile.Blocked(v1alpha1.ReasonRouterIDInUse,
			"%s is not announced, because another router has the router ID that is pinned to it", claim.Address),
			": "+conflict.String())
	}
}

// take claims an address that a request does not have yet, and reports whether it could.
func (a allotment) take(r *request, address netip.Addr, name string) bool {
	if outcome := a.policy.permit(address); !outcome.IsDone() {
		r.refuse(outcome, "")
		return false
	}
	namespace := r.service.Namespace
	if a.used[namespace] >= a.policy.quota {
		r.refuse(reconcile.Blocked(v1alpha1.ReasonQuotaExceeded,
			"namespace %s has the group's maxAddressesPerNamespace of %d", namespace, a.policy.quota), "")
		return false
	}
	if refusal := a.segment.Take(address, name); refusal != nil {
		r.refuse(vips.Explain(refusal), refusal.Detail())
		return false
	}
	a.used[namespace]++
	return true
}

// requestedBy returns the addresses that a LoadBalancer Service asks for.
func requestedBy(service *corev1.Service) (addresses []netip.Addr, err error) {
	if service.Spec.Type != corev1.ServiceTypeLoadBalancer {
		return nil, nil
	}
	source, text := "the annotation "+v1alpha1.AddressesAnnotation, strings.TrimSpace(service.Annotations[v1alpha1.AddressesAnnotation])
	if text == "" {
		source, text = "spec.loadBalancerIP", service.Spec.LoadBalancerIP
	}
	words := strings.Fields(strings.ReplaceAll(text, ",", " "))
	if len(words) > keepalived.MaxRouterID {
		return nil, fmt.Errorf("%s has more than %d addresses", source, keepalived.MaxRouterID)
	}
	for _, word := range words {
		address, err := netip.ParseAddr(word)
		if err != nil || address.Zone() != "" {
			return nil, fmt.Errorf("%s has %.60q, which is not an IP address", source, word)
		}
		family := map[bool]corev1.IPFamily{true: corev1.IPv4Protocol, false: corev1.IPv6Protocol}[address.Is4()]
		if !slices.Contains(service.Spec.IPFamilies, family) {
			return nil, fmt.Errorf("%s has %s, and the Service's ipFamilies lack %s", source, address, family)
		}
		if !slices.Contains(addresses, address) {
			addresses = append(addresses, address)
		}
	}
	return addresses, nil
}

func ingressOf(service *corev1.Service) []netip.Addr {
	var texts []string
	for _, ingress := range service.Status.LoadBalancer.Ingress {
		texts = append(texts, ingress.IP)
	}
	return parseAll(texts)
}

// parseAll leaves out what is not an address in its standard form: programs disagree on what 010.0.0.1 means.
func parseAll(texts []string) (addresses []netip.Addr) {
	for _, text := range texts {
		if address, err := netip.ParseAddr(text); err == nil {
			addresses = append(addresses, address)
		}
	}
	return addresses
}
