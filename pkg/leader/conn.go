package leader

import (
	"context"
	"net"
	"sync/atomic"
)

// Conn checks the lease at the socket. Any earlier check could be followed by a rate limit, a handshake or a retransmission.
type Conn struct {
	net.Conn
	write atomic.Pointer[Write]
}

// Write is one request that changes something.
type Write struct {
	check         func() error
	refused, sent atomic.Bool
}

// NewWrite returns a write whose wait for the lease ends with the context.
func NewWrite(ctx context.Context) *Write {
	return &Write{check: func() error { return Check(ctx) }}
}

// Refused reports whether it was held back before any of it left. What is held back later may be only the end of the connection.
func (w *Write) Refused() bool { return w.refused.Load() && !w.sent.Load() }

// Begin says that what is sent belongs to a write, until the returned function is called.
func (c *Conn) Begin(write *Write) (end func()) {
	c.write.Store(write)
	// The next request may have the connection already.
	return func() { c.write.CompareAndSwap(write, nil) }
}

// Write implements net.Conn.
func (c *Conn) Write(data []byte) (int, error) {
	if write := c.write.Load(); write != nil {
		if err := write.check(); err != nil {
			write.refused.Store(true)
			return 0, err
		}
		write.sent.Store(true)
	}
	return c.Conn.Write(data)
}
