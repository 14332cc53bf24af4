package keepalived

import (
	"fmt"
	"net/netip"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

var ip = netip.MustParseAddr

func oneRouter() Config {
	return Config{
		Interface: "eno1", Dir: "/run/x", Routers: []Router{{Address: netip.MustParsePrefix("192.0.2.9/32"), ID: 7, Priority: 100}},
	}
}

func TestDefaultsAreVRRPv3WithQuickAdvertsAndNoPreemption(t *testing.T) {
	text, err := oneRouter().Render()
	NewWithT(t).Expect(string(text), err).To(And(
		ContainSubstring("vrrp_version 3\n"), ContainSubstring("advert_int 0.10\n"), ContainSubstring("nopreempt\n"),
		ContainSubstring("vrrp_higher_prio_send_advert true\n"), Not(ContainSubstring("script"))))
}

func TestNothingButCheckedValuesReachesTheFile(t *testing.T) {
	for name, spoil := range map[string]func(*Config){
		"line in the interface": func(c *Config) { c.Interface = "eno1\nnotify x" },
		"line end":              func(c *Config) { c.Interface = "eno1\n" },
		"variable":              func(c *Config) { c.Interface = "${_PWD}" },
		"brace in the folder":   func(c *Config) { c.Dir = "/run }" },
		"zone of a peer": func(c *Config) {
			c.Routers[0].Address, c.Routers[0].Source, c.Routers[0].Peers = netip.MustParsePrefix("fd00::1/128"), ip("fe80::1"),
				[]netip.Addr{ip("fe80::2%\ninclude x")}
		},
		"peer of another family": func(c *Config) {
			c.Routers[0].Source, c.Routers[0].Peers = ip("192.0.2.1"), []netip.Addr{ip("fe80::2")}
		},
		"multicast address": func(c *Config) { c.Routers[0].Address = netip.MustParsePrefix("224.0.0.18/32") },
		"owner's priority":  func(c *Config) { c.Routers[0].Priority = 255 },
		"no ID":             func(c *Config) { c.Routers[0].ID = 0 },
		"ID twice":          func(c *Config) { c.Routers = append(c.Routers, c.Routers[0]) },
		"uneven interval":   func(c *Config) { c.AdvertInterval = 15 * time.Millisecond },
	} {
		config := oneRouter()
		spoil(&config)
		NewWithT(t).Expect(config.Render()).Error().To(HaveOccurred(), name)
	}
}

func planOf(members int) Plan {
	plan := Plan{VIPs: []VIP{{Address: ip("192.0.2.9"), RouterID: 1, Service: "a/b"}}}
	for at := range members {
		plan.Members = append(plan.Members, Member{Pod: fmt.Sprint("pod", at), Node: fmt.Sprint("node", at)})
	}
	return plan
}

func TestPrioritiesAreDistinct(t *testing.T) {
	g := NewWithT(t)
	for _, size := range []int{2, 5, 6, 127, 128, MaxPriority} {
		plan, seen := planOf(size), map[int32]bool{}
		plan.VIPs[0].Home = "node1"
		for _, member := range plan.Members {
			routers, _ := plan.RoutersFor(member.Pod)
			seen[routers[0].Priority] = true
			g.Expect(routers[0].check()).To(Succeed())
			g.Expect(routers[0].Priority == MaxPriority).To(And(Equal(routers[0].Preempt), Equal(member.Node == "node1")))
		}
		g.Expect(seen).To(HaveLen(size))
	}
	seen := map[int32]bool{}
	for last := 1; last < 255; last++ {
		seen[PriorityOf(netip.AddrFrom4([4]byte{192, 0, 2, byte(last)}))] = true
	}
	g.Expect(seen).To(And(HaveLen(254), Not(HaveKey(int32(0))), Not(HaveKey(int32(255)))))
}

func TestUnicastGoesToAJoiningMemberThatDoesNotYetStand(t *testing.T) {
	g, plan := NewWithT(t), planOf(3)
	plan.Unicast, plan.Members[1].Joining = true, true
	plan.Members[0].Sources.IPv4, plan.Members[1].Sources.IPv4 = ip("192.0.2.1"), ip("192.0.2.2")
	routers, _ := plan.RoutersFor("pod0")
	g.Expect(routers).To(ConsistOf(HaveField("Peers", ConsistOf(ip("192.0.2.2")))))
	for _, idle := range []string{"pod1", "pod2", "stranger"} {
		routers, _ = plan.RoutersFor(idle)
		g.Expect(routers).To(BeEmpty(), idle)
	}
	plan.Members, plan.Lost = plan.Members[:1], plan.Members[1:]
	g.Expect(plan.peers(plan.Members[0], ip("192.0.2.9"))).To(ConsistOf(ip("192.0.2.2")), "a lost pod may still be listening")
	plan.Lost = nil
	g.Expect(plan.peers(plan.Members[0], ip("192.0.2.9"))).To(HaveLen(1), "a member that is alone stays in unicast")
}

func TestSpreadEvensOutAndMovesNoMoreThanThatTakes(t *testing.T) {
	g := NewWithT(t)
	var vips []*VIP
	for at := range 6 {
		vips = append(vips, &VIP{Service: fmt.Sprint(at / 2)})
	}
	spread := func(nodes ...string) (load map[string]int, moved int) {
		var before []string
		for _, vip := range vips {
			before = append(before, vip.Home)
		}
		Spread(vips, append(nodes, ""), true)
		load = map[string]int{}
		for at, vip := range vips {
			load[vip.Home]++
			if vip.Home != before[at] {
				moved++
			}
			g.Expect(vip.Home).NotTo(Equal(vips[at^1].Home), "the two addresses of a Service are apart")
		}
		return load, moved
	}
	load, _ := spread("a", "b")
	g.Expect(load).To(Equal(map[string]int{"a": 3, "b": 3}))
	load, moved := spread("a", "b", "c")
	g.Expect(load).To(Equal(map[string]int{"a": 2, "b": 2, "c": 2}))
	g.Expect(moved).To(Equal(2))
	_, moved = spread("a", "b", "c")
	g.Expect(moved).To(BeZero())

	local, other := &VIP{Local: true, Nodes: []string{"b"}, Home: "a"}, &VIP{Home: "b"}
	Spread([]*VIP{local, other}, []string{"a", "b"}, false)
	g.Expect([]string{local.Home, other.Home}).To(HaveEach("b"), "one Service's move leaves the other alone")
}

func TestOfTwoWhoHaveTheSameTheSeniorKeepsIt(t *testing.T) {
	g, segment := NewWithT(t), NewSegment()
	segment.Note(Claim{Address: ip("192.0.2.1"), RouterID: 1}, "senior", true)
	segment.Note(Claim{Address: ip("192.0.2.2"), RouterID: 2}, "junior", false)

	_, ours := segment.Keep(Claim{Address: ip("192.0.2.1"), RouterID: 9}, "we")
	g.Expect(ours).To(BeFalse())
	kept, _ := segment.Keep(Claim{Address: ip("192.0.2.2"), RouterID: 2}, "we")
	g.Expect(kept.RouterID).To(BeEquivalentTo(2))
	kept, _ = segment.Keep(Claim{Address: ip("192.0.2.3"), RouterID: 1}, "we")
	g.Expect(segment.Route(&kept, 0, "we")).To(BeNil())
	g.Expect(kept.RouterID).To(BeNumerically(">", 2))
}
