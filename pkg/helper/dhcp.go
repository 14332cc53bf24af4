package helper

import (
	"context"
	"log/slog"
	"net/netip"
)

// DHCP runs dnsmasq while its pod has an address, whoever put that there. So a segment has one server at a time.
type DHCP struct {
	Config, Interface string
	Address           netip.Addr
}

// Run follows the address until the context ends.
func (d *DHCP) Run(ctx context.Context) error {
	if _, err := output(ctx, "dnsmasq", "--test", "--conf-file="+d.Config); err != nil {
		return err
	}
	var server *child
	defer func() { server.stop() }()
	return every(ctx, nil, func() error {
		present, err := addressesOf(d.Interface)
		if err != nil {
			return err
		}
		switch holds := hasAddress(present, d.Address); {
		case holds && server == nil:
			slog.Info("The address is here: starting dnsmasq", "address", d.Address)
			// In this mode it keeps its user, so the container needs no right to change that.
			server, err = startChild("dnsmasq", "--no-daemon", "--conf-file="+d.Config)
			return err
		case !holds && server != nil:
			slog.Info("The address has gone: stopping dnsmasq", "address", d.Address)
			server.stop()
			server = nil
		}
		return server.crash()
	})
}
