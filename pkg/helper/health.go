package helper

import (
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/ironstack/ironstack/pkg/poll"
)

// health follows a server on this node.
type health struct {
	url string
	// period is the time between two requests to a server that is healthy.
	period, timeout time.Duration
	// tolerated, if set, is a status that counts like 200.
	tolerated statusError

	well atomic.Bool
}

// maxFailures is how many requests in a row must fail.
const maxFailures = 3

// longestDetection is how long a server that hangs may still count as well.
func (h *health) longestDetection() time.Duration { return maxFailures * (h.period + h.timeout) }

// watch counts a refused connection as sick at once, also one behind a proxy. A busy server gets a few tries, because its
// address is in use.
func (h *health) watch(ctx context.Context) {
	client := &http.Client{Timeout: h.timeout, Transport: &http.Transport{
		TLSClientConfig: &tls.Config{InsecureSkipVerify: true}, //nolint:gosec // It is on our own node, and nothing is sent.
	}}
	for failures := 0; ctx.Err() == nil; {
		pause, err := min(h.period, time.Second), h.ask(ctx, client)
		failures++
		if err == nil {
			failures, pause = 0, h.period
		} else if refused, ok := errors.AsType[*net.OpError](err); ok && refused.Op == "dial" ||
			errors.Is(err, statusError(http.StatusBadGateway)) {
			failures = maxFailures
		}
		if now := err == nil || h.well.Load() && failures < maxFailures; h.well.Swap(now) != now {
			slog.Info("The server's health changed", "healthy", now, "error", err)
		}
		poll.Sleep(ctx, pause, nil)
	}
}

func (h *health) ask(ctx context.Context, client *http.Client) error {
	err := get(ctx, client, h.url, func(*http.Response) error { return nil })
	if errors.Is(err, h.tolerated) {
		return nil
	}
	return err
}
