// Package keepalived turns a typed model of virtual routers into keepalived's configuration, and shares out
// router IDs and priorities. It runs nothing and calls nothing.
package keepalived

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"regexp"
	"strconv"
	"time"
)

// The bounds of VRRP. The priority 255 is left out, because it means that a node owns the address.
const (
	MaxRouterID = 255
	MinPriority = 1
	MaxPriority = 254
)

// DefaultAdvertInterval lets another node take over about 0.3 s after the holder falls silent.
const DefaultAdvertInterval = 100 * time.Millisecond

const (
	advertUnit, longestAdvertInterval = 10 * time.Millisecond, 40 * time.Second
	// preemptDelay lets a node that has just come back program its Services before traffic arrives.
	preemptDelay = 5 * time.Second
)

// Config is what one keepalived does on one node.
type Config struct {
	Interface      string
	AdvertInterval time.Duration
	// Dir holds the ReloadFile, and a gate file for each router, which keepalived watches.
	Dir     string
	Routers []Router
}

// Router is a virtual router with one address.
type Router struct {
	Address      netip.Prefix
	ID, Priority int32
	// Pinned says that the address cannot be given another ID.
	Pinned bool
	// Preempt takes the address from a node with a lower priority. Without it, an address moves only when its holder fails.
	Preempt bool
	// Ranked puts the priority in a file, where it changes with no reload. The highest takes the address at once.
	Ranked bool
	// Source, if set, takes the place of the interface's own address in the adverts.
	Source netip.Addr
	// Peers, if there are any, get the adverts by unicast.
	Peers []netip.Addr
}

// ReloadFile is the name of a file that keepalived deletes when it has reloaded.
const ReloadFile = "reloading"

// What a gate file holds. A node whose gate is shut gives up the address, and does not stand for it.
const (
	GateOpen = "0"
	GateShut = "1"
)

// GateName names a router, and its gate file. It depends on the address alone, because keepalived matches routers by name in a reload.
func (r Router) GateName() string { return fmt.Sprintf("vip_%x", r.Address.Addr().AsSlice()) }

// RankFile returns the name and the text of the file that has a Ranked router's priority. keepalived adds it to the lowest.
func (r Router) RankFile() (name, text string) {
	return r.GateName() + "_rank", strconv.Itoa(int(r.Priority - MinPriority))
}

var (
	interfaceName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,14}$`)
	plainPath     = regexp.MustCompile(`^/[A-Za-z0-9._/-]*$`)
)

// IsInterfaceName reports whether a name is one word in any file of settings.
func IsInterfaceName(name string) bool { return interfaceName.MatchString(name) }

// Render returns the text of keepalived.conf. Only numbers, addresses and names that it has checked go into it.
func (c Config) Render() ([]byte, error) {
	c.AdvertInterval = cmp.Or(c.AdvertInterval, DefaultAdvertInterval)
	if err := c.check(); err != nil {
		return nil, err
	}
	var text bytes.Buffer
	line := func(format string, args ...any) { fmt.Fprintf(&text, format+"\n", args...) }
	line("global_defs {")
	line("  vrrp_version 3")
	// This file goes when a reload is done. With reload_check_config instead, 2.3 reloads the old configuration unless it has SETGID.
	line("  reload_file %s/%s", c.Dir, ReloadFile)
	// Raising its own priority would need a capability.
	line("  max_auto_priority -1")
	// A neighbour that missed the first announcements must not keep the old holder's MAC address for long.
	line("  vrrp_garp_master_refresh 30")
	// When a cut heals, the holder that gives way says so. Otherwise the other would not know to announce the address again.
	line("  vrrp_higher_prio_send_advert true")
	line("}")
	for _, router := range c.Routers {
		line("track_file %s {\n  file %s/%[1]s\n}", router.GateName(), c.Dir)
		rank, _ := router.RankFile()
		if router.Ranked {
			line("track_file %s {\n  file %s/%[1]s\n}", rank, c.Dir)
			router.Priority = MinPriority
		}
		line("vrrp_instance %s {", router.GateName())
		line("  state BACKUP")
		line("  interface %s", c.Interface)
		line("  virtual_router_id %d", router.ID)
		line("  priority %d", router.Priority)
		line("  advert_int %.2f", c.AdvertInterval.Seconds())
		switch {
		case router.Ranked:
			line("  track_file {\n    %s weight 1\n  }", rank)
		case router.Preempt:
			line("  preempt_delay %.0f", preemptDelay.Seconds())
		default:
			line("  nopreempt")
		}
		router.renderTransport(line)
		line("  virtual_ipaddress {\n    %s\n  }", router.Address)
		line("  track_file {\n    %s weight 0\n  }", router.GateName())
		line("}")
	}
	return text.Bytes(), nil
}

func (r Router) renderTransport(line func(string, ...any)) {
	if len(r.Peers) == 0 {
		if r.Source.IsValid() {
			line("  mcast_src_ip %s", r.Source)
		}
		return
	}
	line("  unicast_src_ip %s", r.Source)
	line("  unicast_peer {")
	for _, peer := range r.Peers {
		line("    %s", peer)
	}
	line("  }")
}

func (c Config) check() error {
	switch {
	case !interfaceName.MatchString(c.Interface):
		return fmt.Errorf("%q cannot be the name of an interface in keepalived.conf", c.Interface)
	case !plainPath.MatchString(c.Dir):
		return fmt.Errorf("%q cannot be a folder in keepalived.conf", c.Dir)
	case c.AdvertInterval < advertUnit || c.AdvertInterval > longestAdvertInterval || c.AdvertInterval%advertUnit != 0:
		return fmt.Errorf("the advert interval %v is not a multiple of %v up to %v", c.AdvertInterval, advertUnit, longestAdvertInterval)
	}
	ids, addresses := map[int32]bool{}, map[netip.Addr]bool{}
	for _, router := range c.Routers {
		if err := router.check(); err != nil {
			return fmt.Errorf("router %d: %w", router.ID, err)
		}
		if ids[router.ID] || addresses[router.Address.Addr()] {
			return fmt.Errorf("router %d or its address %s is there twice", router.ID, router.Address.Addr())
		}
		ids[router.ID], addresses[router.Address.Addr()] = true, true
	}
	return nil
}

func (r Router) check() error {
	switch {
	case r.ID < 1 || r.ID > MaxRouterID:
		return errors.New("the ID is out of range")
	case r.Priority < MinPriority || r.Priority > MaxPriority:
		return fmt.Errorf("the priority %d is out of range", r.Priority)
	case !r.Address.IsValid() || !Announceable(r.Address.Addr()):
		return errors.New("it has no address that can be announced")
	case len(r.Peers) > 0 && !r.Source.IsValid():
		return errors.New("unicast needs a source")
	}
	for _, other := range append([]netip.Addr{cmp.Or(r.Source, r.Address.Addr())}, r.Peers...) {
		// A zone is free text.
		if other.BitLen() != r.Address.Addr().BitLen() || other.Zone() != "" {
			return fmt.Errorf("%q is not a plain address of the same family", other)
		}
	}
	return nil
}

// Announceable reports whether an address can be that of a router.
func Announceable(address netip.Addr) bool {
	return address.IsGlobalUnicast() && address.Zone() == "" && !address.Is4In6()
}

// PriorityOf gives each address of a /24 a priority of its own, for nodes that know nothing of each other.
// Neighbouring addresses get distant priorities: with equal ones, an election can take seconds.
func PriorityOf(own netip.Addr) int32 {
	const stride = 97 // It shares no factor with MaxPriority.
	return int32(own.As16()[15])*stride%MaxPriority + 1
}
