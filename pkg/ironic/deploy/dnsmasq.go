package deploy

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"net"
	"net/netip"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/keepalived"
	"github.com/ironstack/ironstack/pkg/workload"
)

// dhcpRange is a checked DHCPRange.
type dhcpRange struct {
	subnet                   netip.Prefix
	begin, end, gateway, dns netip.Addr
}

func (r dhcpRange) contains(address netip.Addr) bool {
	return address.IsValid() && !address.Less(r.begin) && !r.end.Less(address)
}

func (r dhcpRange) String() string { return fmt.Sprintf("the range %s to %s", r.begin, r.end) }

func asNumber(address netip.Addr) uint32 { return binary.BigEndian.Uint32(address.AsSlice()) }

// lastOf returns the last address of an IPv4 subnet.
func lastOf(subnet netip.Prefix) netip.Addr {
	last := asNumber(subnet.Addr()) | math.MaxUint32>>subnet.Bits()
	return netip.AddrFrom4([4]byte(binary.BigEndian.AppendUint32(nil, last)))
}

// isEdge reports whether an address is the first or the last of an IPv4 subnet, which no host can have.
func isEdge(subnet netip.Prefix, address netip.Addr) bool {
	const pointToPoint = 31
	return address.Is4() && subnet.Bits() < pointToPoint && (address == subnet.Addr() || !subnet.Contains(address.Next()))
}

func (i *Ironic) dhcpRanges() (ranges []dhcpRange, err error) {
	dhcp := i.Spec.Networking.DHCP
	if dhcp == nil {
		return nil, nil
	}
	given := dhcp.ExtraRanges
	if dhcp.DHCPRange != (v1alpha1.DHCPRange{}) {
		given = append([]v1alpha1.DHCPRange{dhcp.DHCPRange}, given...)
	}
	for _, each := range given {
		next, err := i.readRange(each)
		if err != nil {
			return nil, err
		}
		for _, other := range ranges {
			if other.contains(next.begin) || next.contains(other.begin) {
				return nil, fmt.Errorf("%v overlaps %v", next, other)
			}
			if other.contains(next.gateway) || next.contains(other.gateway) {
				return nil, fmt.Errorf("%v or %v holds the gateway of the other", next, other)
			}
		}
		ranges = append(ranges, next)
	}
	return ranges, nil
}

func (i *Ironic) readRange(given v1alpha1.DHCPRange) (dhcpRange, error) {
	address := func(text v1alpha1.IPv4Address) netip.Addr {
		parsed, _ := netip.ParseAddr(string(text))
		return parsed
	}
	own := i.Address()
	subnet, _ := netip.ParsePrefix(string(given.NetworkCIDR))
	r := dhcpRange{
		subnet: cmp.Or(subnet, own).Masked(), begin: address(given.RangeBegin), end: address(given.RangeEnd),
		gateway: address(given.GatewayAddress), dns: address(given.DNSAddress),
	}
	switch relayed := !r.subnet.Overlaps(own); {
	case !r.begin.Is4() || !r.end.Is4() || !own.Addr().Is4():
		return r, fmt.Errorf("the range in %s needs rangeBegin and rangeEnd, in IPv4", r.subnet)
	case r.dns.Is6():
		return r, fmt.Errorf("%v needs an IPv4 dnsAddress", r)
	case !r.subnet.Contains(r.begin) || !r.subnet.Contains(r.end):
		return r, fmt.Errorf("%v is outside its subnet %s", r, r.subnet)
	case !relayed && r.subnet != own.Masked():
		return r, fmt.Errorf("networkCIDR %s and ipAddress %s have different prefix lengths", r.subnet, own)
	case r.end.Less(r.begin):
		return r, fmt.Errorf("%v ends before it begins", r)
	case isEdge(r.subnet, r.begin) || isEdge(r.subnet, r.end):
		return r, fmt.Errorf("%v holds the network or broadcast address of %s", r, r.subnet)
	case r.contains(own.Addr()):
		return r, fmt.Errorf("ipAddress %s is inside %v", own.Addr(), r)
	case r.gateway.IsValid() && (!r.subnet.Contains(r.gateway) || r.contains(r.gateway)):
		return r, fmt.Errorf("gatewayAddress %s must be in %s, and outside %v", r.gateway, r.subnet, r)
	case relayed && !r.gateway.IsValid():
		return r, fmt.Errorf("%v is not in the subnet of ipAddress %s, so it is behind a relay and needs gatewayAddress", r, own)
	}
	return r, nil
}

// firmwares say which iPXE each kind of client gets, by the architectures of DHCP option 93.
var firmwares = []struct {
	tag, file     string
	architectures []int
	overHTTP      bool
}{
	{"bios", "undionly.kpxe", []int{0}, false},
	{"efi", "snponly.efi", []int{7, 9}, false},
	{"efi-arm", "ipxe-arm64.efi", []int{11}, false},
	{"http", "snponly.efi", []int{16}, true},
	{"http-arm", "ipxe-arm64.efi", []int{19}, true},
}

// Dnsmasq returns dnsmasq.conf. Only numbers, addresses and a name that it has checked go into it.
func (i *Ironic) Dnsmasq() ([]byte, error) {
	ranges, err := i.dhcpRanges()
	if err != nil {
		return nil, err
	}
	if !keepalived.IsInterfaceName(i.provisioningInterface()) {
		return nil, fmt.Errorf("%q cannot be the name of an interface in dnsmasq.conf", i.provisioningInterface())
	}
	var text bytes.Buffer
	line := func(format string, args ...any) { fmt.Fprintf(&text, format+"\n", args...) }
	line("port=0\ninterface=%s\nexcept-interface=lo\nbind-dynamic", i.provisioningInterface())
	line("enable-tftp\ntftp-root=%s", ipxeDir)
	// After a move the leases are gone, and this lets a host keep its address.
	line("dhcp-authoritative\ndhcp-leasefile=%s/leases", workload.RunDir)
	leases := 0
	for at, each := range ranges {
		leases += int(asNumber(each.end)-asNumber(each.begin)) + 1
		line("dhcp-range=set:range%d,%s,%s,%s,1h", at, each.begin, each.end, net.IP(net.CIDRMask(each.subnet.Bits(), 32)))
		// With no value the option is left out. Otherwise dnsmasq names itself.
		line("dhcp-option=tag:range%d,option:router%s", at, optionValue(each.gateway))
		line("dhcp-option=tag:range%d,option:dns-server%s", at, optionValue(each.dns))
	}
	const mostLeases = 1 << 20
	line("dhcp-lease-max=%d", min(leases, mostLeases))

	server, images := i.Address().Addr(), i.imageURL(i.provisioningHost())
	line("dhcp-match=set:ipxe,175\ndhcp-userclass=set:ipxe,iPXE\ndhcp-boot=tag:ipxe,%s/boot.ipxe", images)
	for _, firmware := range firmwares {
		for _, architecture := range firmware.architectures {
			line("dhcp-match=set:%s,option:client-arch,%d", firmware.tag, architecture)
		}
		if firmware.overHTTP {
			line("dhcp-boot=tag:!ipxe,tag:%s,%s/ipxe/%s", firmware.tag, images, firmware.file)
			line("dhcp-option-force=tag:!ipxe,tag:%s,60,HTTPClient", firmware.tag)
		} else {
			line("dhcp-boot=tag:!ipxe,tag:%s,%s,,%s", firmware.tag, firmware.file, server)
		}
	}
	return text.Bytes(), nil
}

func optionValue(address netip.Addr) string {
	if !address.IsValid() {
		return ""
	}
	return "," + address.String()
}
