package keepalived

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/netip"
	"slices"
	"time"
)

// PlanKey is the key of a plan in its ConfigMap.
const PlanKey = "plan.json"

// Plan is what the controller tells all members of a group. Each derives its own Config from it.
type Plan struct {
	// Generation is that of the spec which the plan follows.
	Generation      int64         `json:"generation"`
	Interface       string        `json:"interface,omitempty"`
	InterfaceFromIP netip.Addr    `json:"interfaceFromIP,omitzero"`
	AdvertInterval  time.Duration `json:"advertInterval,omitempty"`
	Unicast         bool          `json:"unicast,omitempty"`
	Members         []Member      `json:"members,omitempty"`
	// Lost are pods that should have ended, but may run on a node that is cut off from Kubernetes alone. They still get adverts.
	Lost []Member `json:"lost,omitempty"`
	VIPs []VIP    `json:"vips,omitempty"`
}

// Member is one pod of a group.
type Member struct {
	Pod  string `json:"pod"`
	Node string `json:"node"`
	// Sources are where it sends and gets unicast adverts.
	Sources Sources `json:"sources,omitzero"`
	// Joining keeps it out of the elections. One that the others do not yet send to would take every address.
	Joining bool `json:"joining,omitempty"`
}

// Sources are a node's own addresses on the interface.
type Sources struct {
	IPv4 netip.Addr `json:"ipv4,omitzero"`
	IPv6 netip.Addr `json:"ipv6,omitzero"`
}

// For returns the source of the same family as an address.
func (s Sources) For(address netip.Addr) netip.Addr {
	if address.Is4() {
		return s.IPv4
	}
	return s.IPv6
}

// VIP is one address of a group.
type VIP struct {
	Address  netip.Addr `json:"address"`
	RouterID int32      `json:"routerID"`
	Pinned   bool       `json:"pinned,omitempty"`
	// Service is what it belongs to. Addresses of one Service rank the nodes alike.
	Service string `json:"service"`
	// Home, if set, is the node that takes it whenever it can.
	Home string `json:"home,omitempty"`
	// Local lets only Nodes hold it.
	Local bool     `json:"local,omitempty"`
	Nodes []string `json:"nodes,omitempty"`
}

// Admits reports whether a node may hold the address.
func (v VIP) Admits(node string) bool { return !v.Local || slices.Contains(v.Nodes, node) }

// Encode returns the plan as it is stored.
func (p Plan) Encode() string {
	text, _ := json.Marshal(p) // No field can fail.
	return string(text)
}

// Stands reports whether a pod takes part in the elections.
func (p Plan) Stands(pod string) bool {
	return slices.ContainsFunc(p.Members, func(member Member) bool { return member.Pod == pod && !member.Joining })
}

// RoutersFor returns a member's routers, and the addresses that its node may hold now.
func (p Plan) RoutersFor(pod string) (routers []Router, open map[netip.Addr]bool) {
	at := slices.IndexFunc(p.Members, func(member Member) bool { return member.Pod == pod })
	if at < 0 || p.Members[at].Joining {
		return nil, nil
	}
	self, open := p.Members[at], map[netip.Addr]bool{}
	for _, vip := range p.VIPs {
		router := Router{
			Address: netip.PrefixFrom(vip.Address, vip.Address.BitLen()), ID: vip.RouterID, Pinned: vip.Pinned,
			Priority: p.priority(vip, self), Preempt: vip.Home == self.Node,
		}
		if p.Unicast {
			router.Source = self.Sources.For(vip.Address)
			if !router.Source.IsValid() {
				continue
			}
			router.Peers = p.peers(self, vip.Address)
		}
		routers, open[vip.Address] = append(routers, router), vip.Admits(self.Node)
	}
	return routers, open
}

// peers is never empty. With no peer keepalived would turn to multicast, and let go of the address to do so.
func (p Plan) peers(self Member, address netip.Addr) (peers []netip.Addr) {
	for _, member := range slices.Concat(p.Members, p.Lost) {
		source := member.Sources.For(address)
		if source.IsValid() && source != self.Sources.For(address) && !slices.Contains(peers, source) {
			peers = append(peers, source)
		}
	}
	if len(peers) == 0 {
		return []netip.Addr{AllRouters.For(address)}
	}
	return peers
}

// AllRouters are VRRP's multicast groups.
var AllRouters = Sources{netip.MustParseAddr("224.0.0.18"), netip.MustParseAddr("ff02::12")}

// priority ranks the members, differently for each Service, and keeps their priorities far apart.
func (p Plan) priority(vip VIP, self Member) int32 {
	const widestStep = 50
	rank := func(member Member) string {
		if member.Node == vip.Home {
			return member.Pod
		}
		return fmt.Sprintf("~%x%s", sha256.Sum256([]byte(vip.Service+" "+member.Node)), member.Pod)
	}
	var all, ahead int32
	own := rank(self)
	for _, member := range p.Members {
		all++
		if rank(member) < own {
			ahead++
		}
	}
	return MaxPriority - ahead*min(widestStep, MaxPriority/all)
}

// Spread gives a home to each of the addresses that has none, and parts those of one Service where it can.
// With rebalance, addresses also leave their homes, as far as it takes to even the load.
func Spread(vips []*VIP, nodes []string, rebalance bool) {
	nodes = slices.DeleteFunc(slices.Clone(nodes), func(node string) bool { return node == "" })
	load, together := map[string]int{}, map[[2]string]int{}
	settle := func(vip *VIP, node string, weight int) {
		load[node] += weight
		together[[2]string{vip.Service, node}] += weight
	}
	for _, vip := range vips {
		if !slices.Contains(nodes, vip.Home) || !vip.Admits(vip.Home) {
			vip.Home = ""
		}
		settle(vip, vip.Home, 1)
	}
	// Those without a home come first, so that they fill the gaps before another has to move.
	ordered := slices.SortedStableFunc(slices.Values(vips), func(a, b *VIP) int { return min(len(a.Home), 1) - min(len(b.Home), 1) })
	if !rebalance {
		ordered = slices.DeleteFunc(ordered, func(vip *VIP) bool { return vip.Home != "" })
	}
	for moved := true; moved; {
		moved = false
		for _, vip := range ordered {
			settle(vip, vip.Home, -1)
			for _, node := range nodes {
				lighter := cmp.Or(together[[2]string{vip.Service, node}]-together[[2]string{vip.Service, vip.Home}],
					load[node]-load[vip.Home]) < 0
				if vip.Admits(node) && (vip.Home == "" || lighter) {
					vip.Home, moved = node, true
				}
			}
			settle(vip, vip.Home, 1)
		}
	}
}

// Report is what a member tells the controller, under the name of its pod.
type Report struct {
	// Applied is the generation of the plan that it runs, and Greeted are the joining pods that it sends adverts to.
	// Neither changes with the Services, because every report is sent on to every member.
	Applied int64    `json:"applied,omitempty"`
	Greeted []string `json:"greeted,omitempty"`
	// Problem says why it cannot run the latest plan.
	Problem string  `json:"problem,omitempty"`
	Sources Sources `json:"sources,omitzero"`
	// Own are the node's other addresses on the interface, which no Service may take.
	Own []netip.Addr `json:"own,omitempty"`
	// Holds has a term for each address that it holds, one above any that it saw when it took the address.
	// A node that is cut off cannot take back its report, so the highest term is the holder.
	Holds map[netip.Addr]int64 `json:"holds,omitempty"`
	// Heard are the router IDs of addresses that are not the group's. It does not stand for an address that has one of Conflicts.
	Heard     []int32    `json:"heard,omitempty"`
	Conflicts []Conflict `json:"conflicts,omitempty"`
}

// DecodeReports reads the data of a group's ConfigMap of reports. What cannot be read counts as not yet written.
func DecodeReports(data map[string]string) map[string]Report {
	reports := map[string]Report{}
	for pod, text := range data {
		var report Report
		if json.Unmarshal([]byte(text), &report) == nil {
			reports[pod] = report
		}
	}
	return reports
}
