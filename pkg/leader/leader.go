// Package leader keeps a process that may have lost its lease from changing anything.
// Its state is the process's, so that no client can be built without it. Where there is no election, everything passes.
package leader

import (
	"context"
	"errors"
	"sync/atomic"
)

// ErrNotLeader says that a request was not sent.
var ErrNotLeader = errors.New("the request was not sent, because this manager may have lost its lease")

// Lease is the right to act.
type Lease interface {
	// Confirm returns nil only if no other process can take the lease before a request that leaves now has arrived.
	Confirm(ctx context.Context) error
}

var required atomic.Pointer[Lease]

// Require makes all writes of the process depend on a lease.
func Require(lease Lease) { required.Store(&lease) }

// Check comes just before a write leaves the process.
func Check(ctx context.Context) error {
	lease := required.Load()
	if lease == nil || *lease == nil {
		return nil
	}
	if err := (*lease).Confirm(ctx); err != nil {
		return ErrNotLeader
	}
	return nil
}
