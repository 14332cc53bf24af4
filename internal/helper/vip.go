package helper

import (
	"cmp"
	"context"
	"errors"
	"net/netip"
	"time"

	"github.com/ironstack/ironstack/internal/keepalived"
)

// VIP holds one address for as long as a server in its pod is healthy.
type VIP struct {
	Dir, Interface string
	Address        netip.Prefix
	RouterID       int32
	AdvertInterval time.Duration
	// HealthURL answers 200 while the server is well.
	HealthURL string
	// FallbackSource, if set, is the source of the adverts on an interface with no address.
	// A peer might drop such adverts, so it is only for a pod that has none.
	FallbackSource netip.Addr
}

// Run stands for the address until the context ends.
func (v *VIP) Run(ctx context.Context) (err error) {
	daemon, err := newDaemon(v.Dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, daemon.stop()) }()
	present, err := addressesOf(v.Interface)
	if err != nil {
		return err
	}
	router, err := v.router(present)
	if err != nil {
		return err
	}
	// Each request is a line in the server's log, so a healthy one is asked less often.
	server := &health{url: v.HealthURL, period: 5 * time.Second, timeout: 5 * time.Second}
	go server.watch(ctx)
	config := keepalived.Config{Interface: v.Interface, AdvertInterval: v.AdvertInterval, Routers: []keepalived.Router{router}}
	const advertsInElection = 4
	election := advertsInElection*cmp.Or(v.AdvertInterval, keepalived.DefaultAdvertInterval) + 2*tick
	var wellSince time.Time
	return every(ctx, nil, func() error {
		well := server.well.Load()
		if err := errors.Join(daemon.process.crash(), daemon.apply(ctx, config, map[netip.Addr]bool{v.Address.Addr(): well})); err != nil {
			return err
		}
		if !well || wellSince.IsZero() {
			wellSince = time.Now()
		}
		if time.Since(wellSince) < election {
			return nil
		}
		return daemon.noteStanding()
	})
}

func (v *VIP) router(present []netip.Prefix) (keepalived.Router, error) {
	router := keepalived.Router{Address: v.Address, ID: v.RouterID}
	switch own, err := ownAddress(v.Interface, present, v.Address); {
	case err == nil:
		router.Priority = keepalived.PriorityOf(own)
	case v.FallbackSource.BitLen() == v.Address.Addr().BitLen():
		router.Priority, router.Source = keepalived.PriorityOf(v.FallbackSource), v.FallbackSource
	default:
		return router, err
	}
	return router, nil
}
