package helper

import (
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"slices"
)

// Guard keeps what has no login for hosts and their BMCs. It goes by the two ends of the connection, and believes no header.
// An empty one admits nobody.
type Guard struct {
	// At are the addresses by which hosts come, and From their networks.
	At, From []netip.Prefix
	// Advice is logged when a client is in none of the networks.
	Advice string
}

func within(networks []netip.Prefix, address netip.Addr) bool {
	return slices.ContainsFunc(networks, func(network netip.Prefix) bool { return network.Contains(address) })
}

// refusal says why a client is not admitted at one of our addresses. It is empty if it is.
func (g *Guard) refusal(client, own netip.Addr) string {
	switch {
	case len(g.At) > 0 && !within(g.At, own):
		return "hosts do not come by this address"
	case within(g.At, own) && within(g.From, client):
		return ""
	}
	return "not from a network of hosts; " + g.Advice
}

func hostOf(hostPort string) netip.Addr {
	parsed, _ := netip.ParseAddrPort(hostPort)
	return parsed.Addr().Unmap()
}

func (g *Guard) protect(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		client, own := hostOf(request.RemoteAddr), netip.Addr{}
		if local, known := request.Context().Value(http.LocalAddrContextKey).(net.Addr); known {
			own = hostOf(local.String())
		}
		if why := g.refusal(client, own); why != "" {
			slog.Warn("Refused a request", "client", client, "address", own, "path", request.URL.Path, "why", why)
			http.Error(w, "This is served only to hosts, and "+client.String()+" at "+own.String()+
				" is not known as one.", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, request)
	})
}
