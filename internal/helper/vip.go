package helper

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"sync/atomic"
	"time"

	"github.com/ironstack/ironstack/pkg/keepalived"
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
	var healthy atomic.Bool
	go watchHealth(ctx, v.HealthURL, &healthy)
	config := keepalived.Config{Interface: v.Interface, AdvertInterval: v.AdvertInterval, Routers: []keepalived.Router{router}}
	const advertsInElection = 4
	election := advertsInElection*cmp.Or(v.AdvertInterval, keepalived.DefaultAdvertInterval) + 2*tick
	var wellSince time.Time
	return every(ctx, nil, func() error {
		well := healthy.Load()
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
	at := slices.IndexFunc(present, func(own netip.Prefix) bool { return own != v.Address && own.Addr().Is4() == v.Address.Addr().Is4() })
	switch {
	case at >= 0:
		router.Priority = keepalived.PriorityOf(present[at].Addr())
	case v.FallbackSource.BitLen() == v.Address.Addr().BitLen():
		router.Priority, router.Source = keepalived.PriorityOf(v.FallbackSource), v.FallbackSource
	default:
		return router, fmt.Errorf("%s has no address of its own in the family of %s, which it needs to elect a holder", v.Interface, v.Address.Addr())
	}
	return router, nil
}

// watchHealth counts a refused connection as sick at once. A busy server gets a few tries, because its address is in use.
func watchHealth(ctx context.Context, url string, healthy *atomic.Bool) {
	// Each request is a line in the server's log, so a healthy one is asked less often.
	const sickPause, healthyPause, timeout, tries = time.Second, 5 * time.Second, 5 * time.Second, 3
	client := &http.Client{Timeout: timeout, Transport: &http.Transport{
		TLSClientConfig: &tls.Config{InsecureSkipVerify: true}, //nolint:gosec // It is our own pod, and nothing is sent.
	}}
	for failures := 0; ctx.Err() == nil; {
		pause, err := sickPause, get(ctx, client, url, func(*http.Response) error { return nil })
		if failures++; err == nil {
			failures, pause = 0, healthyPause
		} else if refused, ok := errors.AsType[*net.OpError](err); ok && refused.Op == "dial" {
			failures = tries
		}
		if now := err == nil || healthy.Load() && failures < tries; healthy.Swap(now) != now {
			slog.Info("The server's health changed", "healthy", now, "error", err)
		}
		sleep(ctx, pause)
	}
}
