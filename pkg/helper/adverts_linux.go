package helper

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/unix"

	"github.com/ironstack/ironstack/pkg/keepalived"
)

// receiveAdverts passes on the VRRP packets that reach an interface, until the context ends. It sends none.
// It takes them before the firewall and the reverse path filter, which may drop another router's adverts while ours get out.
func receiveAdverts(ctx context.Context, index int, hear func(packet []byte)) error {
	// The offsets are those of the protocol's number in each header.
	const inIPv4, inIPv6 = 9, 6
	err := errors.Join(receive(ctx, index, unix.ETH_P_IP, inIPv4, hear), receive(ctx, index, unix.ETH_P_IPV6, inIPv6, hear))
	if err != nil {
		return fmt.Errorf("listening for other routers, which takes the capability NET_RAW: %w", err)
	}
	return nil
}

func receive(ctx context.Context, index int, etherType uint16, protocolAt uint32, hear func([]byte)) error {
	const longestPacket = 9000
	fd, err := unix.Socket(unix.AF_PACKET, unix.SOCK_DGRAM|unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	file := os.NewFile(uintptr(fd), "adverts")
	context.AfterFunc(ctx, func() { _ = file.Close() })
	onlyVRRP := [...]unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_B | unix.BPF_ABS, K: protocolAt},
		{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: keepalived.Protocol, Jf: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: longestPacket},
		{Code: unix.BPF_RET | unix.BPF_K},
	}
	socket, err := file.SyscallConn()
	if err := errors.Join(err,
		unix.SetsockoptSockFprog(fd, unix.SOL_SOCKET, unix.SO_ATTACH_FILTER,
			&unix.SockFprog{Len: uint16(len(onlyVRRP)), Filter: &onlyVRRP[0]}),
		unix.Bind(fd, &unix.SockaddrLinklayer{
			Ifindex: index, Protocol: binary.NativeEndian.Uint16(binary.BigEndian.AppendUint16(nil, etherType)),
		}),
		joinRouters(ctx, index, etherType),
	); err != nil {
		return err
	}
	go func() {
		packet := make([]byte, longestPacket)
		// This returns once the file is closed.
		_ = socket.Read(func(uintptr) bool {
			for ctx.Err() == nil {
				size, from, err := unix.Recvfrom(fd, packet, 0)
				if errors.Is(err, unix.EAGAIN) {
					return false
				}
				// The packets of a VLAN come by on its parent too.
				link, ok := from.(*unix.SockaddrLinklayer)
				if ok && err == nil && link.Ifindex == index && link.Pkttype != unix.PACKET_OTHERHOST {
					hear(packet[:size])
				}
			}
			return true
		})
	}()
	return nil
}

// joinRouters has the NIC and the switches pass on VRRP's multicast. The socket is never bound, so it opens no port.
func joinRouters(ctx context.Context, index int, etherType uint16) error {
	family := map[uint16]int{unix.ETH_P_IP: unix.AF_INET, unix.ETH_P_IPV6: unix.AF_INET6}[etherType]
	fd, err := unix.Socket(family, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return ignoreLackOfIPv6(family, err)
	}
	context.AfterFunc(ctx, func() { _ = unix.Close(fd) })
	if family == unix.AF_INET {
		group := &unix.IPMreqn{Multiaddr: keepalived.AllRouters.IPv4.As4(), Ifindex: int32(index)} //nolint:gosec // An index has 31 bits.
		return unix.SetsockoptIPMreqn(fd, unix.IPPROTO_IP, unix.IP_ADD_MEMBERSHIP, group)
	}
	group := &unix.IPv6Mreq{Multiaddr: keepalived.AllRouters.IPv6.As16(), Interface: uint32(index)} //nolint:gosec // An index has 31 bits.
	return ignoreLackOfIPv6(family, unix.SetsockoptIPv6Mreq(fd, unix.IPPROTO_IPV6, unix.IPV6_JOIN_GROUP, group))
}

// ignoreLackOfIPv6 passes over a kernel or an interface without IPv6, where no router of ours can have it either.
func ignoreLackOfIPv6(family int, err error) error {
	if family == unix.AF_INET6 && (errors.Is(err, unix.EAFNOSUPPORT) || errors.Is(err, unix.EINVAL)) {
		return nil
	}
	return err
}
