package helper

import (
	"context"
	"net/netip"
	"slices"
	"strings"

	"github.com/ironstack/ironstack/pkg/keepalived"
)

// listen asks the listener on a configuration's interface, and starts one if there is none.
func (d *daemon) listen(ctx context.Context, config keepalived.Config) (keepalived.Verdict, error) {
	if d.listeners[config.Interface] == nil {
		d.listeners[config.Interface] = newListener(config.Interface)
	}
	return d.listeners[config.Interface].judge(ctx, config.Routers)
}

// setGates lets the running routers stand for those of the open addresses whose router IDs are clear. Call it at each tick.
func (d *daemon) setGates(ctx context.Context, open map[netip.Addr]bool) (err error) {
	if d.running.Interface == "" {
		return nil
	}
	for name, other := range d.listeners {
		if name != d.running.Interface {
			other.close()
			delete(d.listeners, name)
		}
	}
	d.verdict, err = d.listen(ctx, d.running)
	if err != nil {
		return err
	}
	return d.writeGates(d.running.Routers, func(address netip.Addr) bool { return open[address] && d.verdict.Clear[address] })
}

// prepareGates is for the time of a reload, when keepalived may run either configuration. An address has one gate in both.
func (d *daemon) prepareGates(ctx context.Context, next keepalived.Config, open map[netip.Addr]bool) error {
	verdict, err := d.listen(ctx, next)
	if err != nil {
		return err
	}
	return d.writeGates(next.Routers, func(address netip.Addr) bool {
		runs := slices.ContainsFunc(d.running.Routers, func(router keepalived.Router) bool { return router.Address.Addr() == address })
		return open[address] && verdict.Clear[address] && (!runs || d.verdict.Clear[address])
	})
}

func (d *daemon) writeGates(routers []keepalived.Router, isOpen func(netip.Addr) bool) error {
	for _, router := range routers {
		if router.Ranked {
			if err := d.track(router.RankFile()); err != nil {
				return err
			}
		}
		state := keepalived.GateShut
		if isOpen(router.Address.Addr()) {
			state = keepalived.GateOpen
		}
		if err := d.track(router.GateName(), state); err != nil {
			return err
		}
	}
	return nil
}

// isDecided reports whether the node has listened for long enough to stand for each address, or to know why not.
func (d *daemon) isDecided() bool {
	return len(d.verdict.Clear)+len(d.verdict.Conflicts) == len(d.running.Routers)
}

// track writes a file that keepalived watches, if it is to change.
func (d *daemon) track(name, text string) error {
	if d.tracked[name] == text {
		return nil
	}
	if err := replaceFile(d.path(name), readable, strings.NewReader(text), nil); err != nil {
		return err
	}
	d.tracked[name] = text
	return nil
}
