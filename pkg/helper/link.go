package helper

import (
	"fmt"
	"net"
	"net/netip"
	"slices"

	"github.com/vishvananda/netlink"
)

const anyFamily = 0

// addressesOf returns the addresses on an interface, in the kernel's order.
func addressesOf(name string) ([]netip.Prefix, error) {
	link, err := netlink.LinkByName(name)
	if err != nil {
		return nil, fmt.Errorf("interface %s: %w", name, err)
	}
	found, err := netlink.AddrList(link, anyFamily)
	// A listing is interrupted when an address changes meanwhile.
	for tries := 0; err != nil && tries < 10; tries++ {
		found, err = netlink.AddrList(link, anyFamily)
	}
	if err != nil {
		return nil, fmt.Errorf("listing the addresses of %s: %w", name, err)
	}
	var prefixes []netip.Prefix
	for _, each := range found {
		address, _ := netip.AddrFromSlice(each.IP)
		bits, _ := each.Mask.Size()
		prefixes = append(prefixes, netip.PrefixFrom(address.Unmap(), bits))
	}
	return prefixes, nil
}

func hasAddress(prefixes []netip.Prefix, address netip.Addr) bool {
	return slices.ContainsFunc(prefixes, func(prefix netip.Prefix) bool { return prefix.Addr() == address })
}

// ownAddress returns the first of an interface's addresses that can stand beside a VIP.
func ownAddress(name string, present []netip.Prefix, vip netip.Prefix) (netip.Addr, error) {
	at := slices.IndexFunc(present, func(own netip.Prefix) bool { return own != vip && own.Addr().Is4() == vip.Addr().Is4() })
	if at < 0 {
		return netip.Addr{}, fmt.Errorf(
			"%s has no address of its own in the family of %s, which it needs to elect a holder", name, vip.Addr())
	}
	return present[at].Addr(), nil
}

// removeAddress takes an address with exactly this prefix off an interface, if both are there.
func removeAddress(name string, prefix netip.Prefix) error {
	if present, _ := addressesOf(name); !slices.Contains(present, prefix) {
		return nil
	}
	link, err := netlink.LinkByName(name)
	if err != nil {
		return err
	}
	return netlink.AddrDel(link,
		&netlink.Addr{IPNet: &net.IPNet{IP: prefix.Addr().AsSlice(), Mask: net.CIDRMask(prefix.Bits(), prefix.Addr().BitLen())}})
}

// interfaceBeside returns the interface whose own network has an address. Beyond a gateway, nobody would hear it announced.
func interfaceBeside(address netip.Addr) (string, error) {
	if routes, _ := netlink.RouteGet(address.AsSlice()); len(routes) == 0 || routes[0].Gw != nil || routes[0].Via != nil {
		return "", fmt.Errorf("no interface of this node is on the network of %s: name one in spec.apiServer.keepalived.interface", address)
	}
	return interfaceTowards(address)
}

// interfaceTowards returns the interface that has an address, or else the route to it. It sends nothing.
func interfaceTowards(address netip.Addr) (string, error) {
	routes, err := netlink.RouteGet(address.AsSlice())
	if err != nil || len(routes) == 0 {
		return "", fmt.Errorf("this node has no route to %s", address)
	}
	index := routes[0].LinkIndex
	// The route to an address of the node itself leads to the loopback interface.
	own, _ := netlink.AddrList(nil, anyFamily)
	if at := slices.IndexFunc(own, func(each netlink.Addr) bool { return each.IP.Equal(address.AsSlice()) }); at >= 0 {
		index = own[at].LinkIndex
	}
	link, err := netlink.LinkByIndex(index)
	if err != nil {
		return "", fmt.Errorf("finding the interface towards %s: %w", address, err)
	}
	return link.Attrs().Name, nil
}
