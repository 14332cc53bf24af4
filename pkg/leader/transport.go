package leader

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/http/httptrace"
)

func isWrite(request *http.Request) bool {
	return request.Method != http.MethodGet && request.Method != http.MethodHead
}

// Transport sends writes through a Conn.
type Transport struct{ *http.Transport }

// Guard takes over a transport. With a dialer of its own that speaks HTTP/1.1, so a connection carries one request at a time.
func Guard(transport *http.Transport) Transport {
	dial := transport.DialContext
	if dial == nil {
		dial = new(net.Dialer).DialContext
	}
	transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		connection, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return &Conn{Conn: connection}, nil
	}
	return Transport{transport}
}

// RoundTrip implements http.RoundTripper.
func (t Transport) RoundTrip(request *http.Request) (*http.Response, error) {
	if !isWrite(request) {
		return t.Transport.RoundTrip(request)
	}
	write, end := NewWrite(request.Context()), func() {}
	trace := &httptrace.ClientTrace{GotConn: func(got httptrace.GotConnInfo) { end = socketOf(got.Conn).Begin(write) }}
	reply, err := t.Transport.RoundTrip(request.WithContext(httptrace.WithClientTrace(request.Context(), trace)))
	if err == nil {
		end()
	} else if write.Refused() {
		err = ErrNotLeader
	}
	// After an error the connection stays guarded, because the goroutine that writes to it may not have ended.
	return reply, err
}

// socketOf looks below TLS, of which a proxy can add a second layer.
func socketOf(connection net.Conn) *Conn {
	if secure, is := connection.(*tls.Conn); is {
		return socketOf(secure.NetConn())
	}
	socket, _ := connection.(*Conn)
	return socket
}

// GuardShared is for the management cluster, whose one connection also carries the watches and the lease's own requests.
func GuardShared(next http.RoundTripper) http.RoundTripper { return shared{next} }

type shared struct{ next http.RoundTripper }

func (s shared) RoundTrip(request *http.Request) (*http.Response, error) {
	if isWrite(request) {
		if err := Check(request.Context()); err != nil {
			return nil, err
		}
	}
	return s.next.RoundTrip(request)
}
