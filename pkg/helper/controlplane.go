package helper

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"syscall"
	"time"

	"github.com/ironstack/ironstack/pkg/keepalived"
)

// ControlPlane runs one node's share of a cluster's endpoint. It knows no other node, and has no access to the API.
type ControlPlane struct {
	// Interface may be empty.
	Dir, Interface string
	Endpoint       netip.AddrPort
	RouterID       int32
	AdvertInterval time.Duration
}

// Run stands for the endpoint's address until the context ends.
func (c *ControlPlane) Run(ctx context.Context) (err error) {
	daemon, err := newDaemon(c.Dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, daemon.stop()) }()
	address, config := c.Endpoint.Addr(), keepalived.Config{Interface: c.Interface, AdvertInterval: c.AdvertInterval}
	if config.Interface == "" {
		config.Interface, err = interfaceBeside(address)
		if err != nil {
			return err
		}
	}
	// The time that isHeld takes counts towards the listening.
	if _, err := daemon.listen(ctx, config); err != nil {
		return err
	}
	server := c.apiServer()
	go server.watch(ctx)
	etcd, exits := &localEtcd{address: kubeadmEtcdMetrics, period: time.Second, holdFor: server.longestDetection()}, make(chan struct{}, 1)
	go etcd.watch(ctx, exits)
	node := keepalived.ControlPlaneNode{First: !isHeld(ctx, c.Endpoint)}
	slog.Info("Standing for the endpoint", "endpoint", c.Endpoint, "interface", config.Interface, "first", node.First)
	vip := netip.PrefixFrom(address, address.BitLen())
	return every(ctx, exits, func() error {
		present, err := addressesOf(config.Interface)
		if err != nil {
			return err
		}
		// If a network plugin has moved the node's address to a bridge, the next container finds that.
		node.Own, err = ownAddress(config.Interface, present, vip)
		if err != nil {
			return err
		}
		node.Observe(server.well.Load() && !etcd.hasJustExited(), slices.Contains(present, vip))
		config.Routers = []keepalived.Router{{Address: vip, ID: c.RouterID, Pinned: true, Priority: node.Priority(), Ranked: true}}
		return errors.Join(daemon.process.crash(), daemon.apply(ctx, config, map[netip.Addr]bool{address: node.Stands()}))
	})
}

// apiServer takes a 401 for health: a server without anonymous requests tells no more, and must not be left without an address.
func (c *ControlPlane) apiServer() *health {
	loopback := netip.IPv6Loopback()
	if c.Endpoint.Addr().Is4() {
		loopback = netip.AddrFrom4([4]byte{127, 0, 0, 1})
	}
	// The server's own check of etcd may take 2 s.
	const timeout = 3 * time.Second
	return &health{
		url:    "https://" + netip.AddrPortFrom(loopback, c.Endpoint.Port()).String() + "/readyz",
		period: time.Second, timeout: timeout, tolerated: http.StatusUnauthorized,
	}
}

// isHeld reports whether any node has the endpoint's address. It waits for longer than a failover takes.
func isHeld(ctx context.Context, endpoint netip.AddrPort) bool {
	dialer := net.Dialer{Timeout: 4 * time.Second}
	connection, err := dialer.DialContext(ctx, "tcp", endpoint.String())
	if err != nil {
		return errors.Is(err, syscall.ECONNREFUSED)
	}
	_ = connection.Close()
	return true
}
