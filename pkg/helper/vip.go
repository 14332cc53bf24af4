package helper

import (
	"cmp"
	"context"
	"errors"
	"net/netip"
	"time"

	"github.com/ironstack/ironstack/pkg/keepalived"
)

// VIP holds one address for as long as a server in its pod is healthy.
type VIP struct {
	Dir, Interface string
	Address        netip.Prefix
	RouterID       int32
	// Pinned says that the controller cannot give it another router ID.
	Pinned         bool
	AdvertInterval time.Duration
	// HealthURL answers 200 while the server is healthy.
	HealthURL string
	// FallbackSource, if set, is the source of the adverts on an interface with no address.
	// A peer might drop such adverts, so it is only for a pod that has none.
	FallbackSource netip.Addr
}

// Run stands for the address until the context ends, or it ends with a *keepalived.ConflictError.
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
	stood := false
	return every(ctx, nil, func() error {
		well := server.well.Load()
		if err := errors.Join(daemon.process.crash(), daemon.apply(ctx, config, map[netip.Addr]bool{v.Address.Addr(): well})); err != nil {
			return err
		}
		// To end takes the pod out of its Services. That is worth it only for a new ID, or while the pod is in none.
		if heard := daemon.verdict; len(heard.Conflicts) > 0 && (!v.Pinned || !stood) {
			return &keepalived.ConflictError{Conflict: heard.Conflicts[0], Heard: heard.Heard}
		}
		if !well || wellSince.IsZero() || !daemon.isDecided() {
			wellSince = time.Now()
		}
		if time.Since(wellSince) < election {
			return nil
		}
		stood = true
		return daemon.noteStanding()
	})
}

func (v *VIP) router(present []netip.Prefix) (keepalived.Router, error) {
	router := keepalived.Router{Address: v.Address, ID: v.RouterID, Pinned: v.Pinned}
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
