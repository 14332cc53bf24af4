package helper

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/ironstack/ironstack/pkg/poll"
)

// kubeadmEtcdMetrics is where an etcd that kubeadm has set up serves its metrics, with no TLS.
const kubeadmEtcdMetrics = "127.0.0.1:2381"

// localEtcd notices the exit of the etcd on this node, as when a rollout removes its member.
// The API server then hangs at once, but its /readyz takes seconds to say so. A node that never had an etcd has no exit.
type localEtcd struct {
	address string
	// period is the time between two tries to connect.
	period time.Duration
	// holdFor is how long an exit counts. After that /readyz decides, because the API server may have other members to use.
	holdFor time.Duration

	exitedAt atomic.Pointer[time.Time]
}

// hasJustExited reports whether etcd has exited within holdFor, and is not back.
func (e *localEtcd) hasJustExited() bool {
	at := e.exitedAt.Load()
	return at != nil && time.Since(*at) < e.holdFor
}

// watch keeps an idle connection open, which the kernel closes when etcd exits. It sends to exits, if that has room.
func (e *localEtcd) watch(ctx context.Context, exits chan<- struct{}) {
	const redialDelay = 20 * time.Millisecond
	for listened := false; ctx.Err() == nil; {
		connection, err := new(net.Dialer).DialContext(ctx, "tcp", e.address)
		if err == nil {
			listened = true
			e.exitedAt.Store(nil)
			awaitClose(ctx, connection)
			poll.Sleep(ctx, redialDelay, nil)
			continue
		}
		if listened && errors.Is(err, syscall.ECONNREFUSED) {
			listened = false
			slog.Info("This node's etcd has exited")
			e.exitedAt.Store(new(time.Now()))
			select {
			case exits <- struct{}{}:
			default:
			}
		}
		poll.Sleep(ctx, e.period, nil)
	}
}

func awaitClose(ctx context.Context, connection net.Conn) {
	defer context.AfterFunc(ctx, func() { _ = connection.Close() })()
	_, _ = io.Copy(io.Discard, connection)
	_ = connection.Close()
}
