// Package poll has what the pollers of clouds, Ironics and compute hosts share. Each keeps its own rules for when to poll.
package poll

import (
	"context"
	"time"

	"k8s.io/klog/v2"
)

// NewContext returns the context of a poller, which outlives the reconcile that starts it. It carries a named logger.
func NewContext(name string, keysAndValues ...any) (context.Context, context.CancelFunc) {
	logger := klog.Background().WithName(name).WithValues(keysAndValues...)
	return context.WithCancel(klog.NewContext(context.Background(), logger))
}

// Log reports a poll that has ended: a failure at -v=1, and a success at -v=2. The error must hold no secret.
func Log(ctx context.Context, what string, begun time.Time, err error) {
	if logger := klog.FromContext(ctx); err != nil {
		logger.V(1).Info("Poll failed", "of", what, "duration", time.Since(begun), "err", err)
	} else {
		logger.V(2).Info("Polled", "of", what, "duration", time.Since(begun))
	}
}

// Signal interrupts a Sleep. One that comes while nobody sleeps interrupts the next, and several count as one.
type Signal chan struct{}

// NewSignal returns a signal that has not been given.
func NewSignal() Signal { return make(Signal, 1) }

// Notify gives the signal. It never blocks.
func (s Signal) Notify() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// Sleep waits until the time is up, the signal is given or the context ends. The signal may be nil.
func Sleep(ctx context.Context, duration time.Duration, interrupt Signal) {
	select {
	case <-ctx.Done():
	case <-interrupt:
	case <-time.After(duration):
	}
}

// Backoff returns the delay after a number of failures in a row. It doubles from the first to the longest.
func Backoff(first, longest time.Duration, failures int) time.Duration {
	delay := first
	for ; failures > 1 && delay < longest; failures-- {
		delay *= 2
	}
	return min(delay, longest)
}
