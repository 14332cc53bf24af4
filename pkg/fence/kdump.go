package fence

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/netip"
	"slices"
	"sync"
	"time"
)

const (
	kdumpMagic, kdumpVersion, kdumpSize = 0x1B302A40, 1, 8
	// mostSenders bounds the memory. A flood can crowd a real sender out, and that host is then fenced sooner.
	mostSenders = 4096
	// A sender is recent for longer than fence_kdump_send pauses, which is 10 s by default.
	recent = 2 * time.Minute
	// The names of this many unknown senders are looked up in one call, within this time.
	mostLookups, lookupTimeout = 8, 2 * time.Second
)

// resolver is the part of a net.Resolver that is used.
type resolver interface {
	LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error)
	LookupAddr(ctx context.Context, address string) ([]string, error)
}

// Kdump notes who sends the packets of fence_kdump_send. Anyone can forge them.
type Kdump struct {
	connection *net.UDPConn
	resolver   resolver

	mu sync.Mutex
	// newer takes the place of older when it is full.
	newer, older map[netip.Addr]time.Time
}

// ListenKdump listens on a UDP address, such as ":7410".
func ListenKdump(address string) (*Kdump, error) {
	local, err := net.ResolveUDPAddr("udp", address)
	if err != nil {
		return nil, fmt.Errorf("listening for kdump: %w", err)
	}
	connection, err := net.ListenUDP("udp", local)
	if err != nil {
		return nil, fmt.Errorf("listening for kdump: %w", err)
	}
	k := &Kdump{connection: connection, resolver: net.DefaultResolver, newer: map[netip.Addr]time.Time{}}
	go k.listen()
	return k, nil
}

// Close stops listening.
func (k *Kdump) Close() error { return k.connection.Close() }

func (k *Kdump) listen() {
	packet := make([]byte, kdumpSize)
	for {
		size, sender, err := k.connection.ReadFromUDPAddrPort(packet)
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err == nil && isKdump(packet[:size]) {
			k.note(plain(sender.Addr()))
		}
	}
}

// isKdump takes either byte order, as a packet is in that of its sender.
func isKdump(packet []byte) bool {
	return len(packet) >= kdumpSize &&
		slices.ContainsFunc([]binary.ByteOrder{binary.LittleEndian, binary.BigEndian}, func(order binary.ByteOrder) bool {
			return order.Uint32(packet) == kdumpMagic && order.Uint32(packet[4:]) == kdumpVersion
		})
}

func plain(address netip.Addr) netip.Addr { return address.Unmap().WithZone("") }

func (k *Kdump) note(sender netip.Addr) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if len(k.newer) >= mostSenders {
		k.newer, k.older = map[netip.Addr]time.Time{}, k.newer
	}
	k.newer[sender] = time.Now()
}

func (k *Kdump) senders() map[netip.Addr]time.Time {
	k.mu.Lock()
	defer k.mu.Unlock()
	all := map[netip.Addr]time.Time{}
	maps.Copy(all, k.older)
	maps.Copy(all, k.newer)
	return all
}

// LastPacket returns when a host last sent a packet, or zero. A sender is the host if it is among the known addresses, or if DNS says so,
// in either direction. DNS is asked only while there is a recent sender that is not known.
func (k *Kdump) LastPacket(ctx context.Context, host string, known []netip.Addr) time.Time {
	senders := k.senders()
	var last time.Time
	take := func(addresses ...netip.Addr) {
		for _, address := range addresses {
			if at := senders[plain(address)]; at.After(last) {
				last = at
			}
		}
		maps.DeleteFunc(senders, func(_ netip.Addr, at time.Time) bool { return !at.After(last) })
	}
	take(known...)
	maps.DeleteFunc(senders, func(_ netip.Addr, at time.Time) bool { return time.Since(at) > recent })
	if len(senders) == 0 {
		return last
	}

	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	// A failed look-up only lets the fence come sooner.
	resolved, _ := k.resolver.LookupNetIP(ctx, "ip", host)
	take(resolved...)
	// A host often dumps over another network, where it has its short name under another domain.
	latest := slices.SortedFunc(maps.Keys(senders), func(a, b netip.Addr) int { return senders[b].Compare(senders[a]) })
	for _, sender := range latest[:min(len(latest), mostLookups)] {
		names, _ := k.resolver.LookupAddr(ctx, sender.String())
		if slices.ContainsFunc(names, func(name string) bool { return shortName(name) == shortName(host) }) {
			return senders[sender]
		}
	}
	return last
}
