package fence

import (
	"context"
	"net"
	"net/netip"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

// zone is a DNS that counts its questions.
type zone struct {
	addresses map[string][]netip.Addr
	names     map[string][]string
	asked     int
}

func (z *zone) LookupNetIP(_ context.Context, _, host string) ([]netip.Addr, error) {
	z.asked++
	return z.addresses[host], nil
}

func (z *zone) LookupAddr(_ context.Context, address string) ([]string, error) {
	z.asked++
	return z.names[address], nil
}

func TestKdumpPacketsAreToldApartBySender(t *testing.T) {
	g := NewWithT(t)
	k, err := ListenKdump("127.0.0.1:0")
	g.Expect(err).NotTo(HaveOccurred())
	defer func() { g.Expect(k.Close()).To(Succeed()) }()
	sender, dns := []netip.Addr{netip.MustParseAddr("::ffff:127.0.0.1")}, &zone{}
	k.resolver = dns
	connection, err := new(net.Dialer).DialContext(t.Context(), "udp", k.connection.LocalAddr().String())
	g.Expect(err).NotTo(HaveOccurred())
	defer func() { _ = connection.Close() }()
	last := func() time.Time { return k.LastPacket(t.Context(), "a.dc", sender) }

	for _, other := range []string{"", "\x1b\x30\x2a\x40", "\x1b\x30\x2a\x40\x00\x00\x00\x02", "12345678"} {
		g.Expect(connection.Write([]byte(other))).Error().NotTo(HaveOccurred())
	}
	g.Consistently(last).Should(BeZero())
	for _, packet := range []string{"\x1b\x30\x2a\x40\x00\x00\x00\x01", "\x40\x2a\x30\x1b\x01\x00\x00\x00"} {
		sent := time.Now()
		g.Expect(connection.Write([]byte(packet))).Error().NotTo(HaveOccurred())
		g.Eventually(last, "10s").Should(BeTemporally(">=", sent))
	}
	g.Expect(dns.asked).To(BeZero())

	dns.addresses, dns.names = map[string][]netip.Addr{"b.dc": sender}, map[string][]string{"127.0.0.1": {"C.internal."}}
	g.Expect(k.LastPacket(t.Context(), "b.dc", nil)).To(Equal(last()))
	g.Expect(k.LastPacket(t.Context(), "c.dc", nil)).To(Equal(last()))
	g.Expect(k.LastPacket(t.Context(), "d.dc", nil)).To(BeZero())
}

func TestManySendersCostBoundedMemoryAndLookups(t *testing.T) {
	g, dns := NewWithT(t), &zone{}
	k := &Kdump{resolver: dns, newer: map[netip.Addr]time.Time{}}
	for sender, n := netip.MustParseAddr("2001:db8::"), 0; n < 5*mostSenders; sender, n = sender.Next(), n+1 {
		k.note(sender)
	}
	g.Expect(k.LastPacket(t.Context(), "a", nil)).To(BeZero())
	g.Expect(len(k.senders())).To(BeNumerically("<=", 2*mostSenders))
	g.Expect(dns.asked).To(Equal(1 + mostLookups))
}
