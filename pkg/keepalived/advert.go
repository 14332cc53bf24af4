package keepalived

import (
	"encoding/binary"
	"net/netip"
	"slices"
	"time"
)

// Protocol is VRRP's number in an IP header.
const Protocol = 112

// Advert is what a router's holder sends.
type Advert struct {
	Sender    netip.Addr
	Multicast bool
	Version   int
	ID        int32
	Interval  time.Duration
	// Addresses has one at least.
	Addresses []netip.Addr
	// OtherChecksum says that keepalived would drop it. Vendors disagree on what the checksum of IPv4 covers.
	OtherChecksum bool
}

// ParseAdvert reads an IP packet, and reports whether it is an advert of VRRP 2 or 3.
func ParseAdvert(packet []byte) (advert Advert, ok bool) {
	const headerSize, advertType = 8, 1
	sender, receiver, body := splitPacket(packet)
	if len(body) < headerSize || body[0]&0xf != advertType {
		return advert, false
	}
	advert = Advert{Sender: sender, Multicast: receiver.IsMulticast(), Version: int(body[0] >> 4), ID: int32(body[1])}
	count, size := int(body[3]), sender.BitLen()/8
	end := headerSize + count*size
	if advert.ID == 0 || count == 0 || len(body) < end {
		return advert, false
	}
	for bytes := range slices.Chunk(body[headerSize:end], size) {
		address, _ := netip.AddrFromSlice(bytes)
		advert.Addresses = append(advert.Addresses, address)
	}
	switch advert.Version {
	case 2:
		advert.Interval = time.Duration(body[5]) * time.Second
	case 3:
		advert.Interval = time.Duration(binary.BigEndian.Uint16(body[4:])&0xfff) * advertUnit
		pseudoHeader := slices.Concat(sender.AsSlice(), receiver.AsSlice(), []byte{0, Protocol, byte(end >> 8 & 0xff), byte(end & 0xff)})
		advert.OtherChecksum = !sumsUp(append(pseudoHeader, body[:end]...))
	default:
		return advert, false
	}
	return advert, true
}

// splitPacket returns no body for a packet of another protocol.
func splitPacket(packet []byte) (sender, receiver netip.Addr, body []byte) {
	const ipv4Header, ipv6Header = 20, 40
	switch {
	case len(packet) >= ipv4Header && packet[0]>>4 == 4 && packet[9] == Protocol:
		return netip.AddrFrom4([4]byte(packet[12:])), netip.AddrFrom4([4]byte(packet[16:])), packet[min(len(packet), int(packet[0]&0xf)*4):]
	case len(packet) >= ipv6Header && packet[0]>>4 == 6 && packet[6] == Protocol:
		return netip.AddrFrom16([16]byte(packet[8:])), netip.AddrFrom16([16]byte(packet[24:])), packet[ipv6Header:]
	}
	return sender, receiver, nil
}

// sumsUp checks the Internet checksum of an even number of bytes.
func sumsUp(data []byte) bool {
	var sum uint32
	for word := range slices.Chunk(data, 2) {
		sum += uint32(binary.BigEndian.Uint16(word))
	}
	return sum%0xffff == 0
}
