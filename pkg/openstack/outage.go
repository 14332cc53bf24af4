package openstack

import (
	"context"
	"sync"
	"time"
)

const (
	// tryPause lies between the requests that all failing sessions together send to one endpoint.
	tryPause = time.Second
	// longestTryPause bounds what overdue tries add to that, so that the end of an outage is still seen soon.
	longestTryPause = 5 * time.Second
	// probePause lies between the starts of two probes, and is the time that each has.
	probePause = 4 * time.Second
)

// outage is what all sessions of a cloud know of one endpoint's failures. The zero value knows of none.
type outage struct {
	mu sync.Mutex
	// failures counts those in a row, of any session.
	failures int
	nextTry  time.Time

	// dead says that a probe has failed, and nothing was answered since. That last ended at endedAt.
	dead    bool
	endedAt time.Time
	// probeBegun is when the latest probe was sent, and probePassed when the latest that succeeded was.
	probeBegun, probePassed time.Time
}

// admit never refuses a try that is overdue, but has the others wait longer for it.
func (o *outage) admit(isOverdue bool) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	var left time.Duration
	if o.failures >= failuresToTrip {
		left = max(time.Until(o.nextTry), 0)
	}
	if left > 0 && !isOverdue {
		return false
	}
	o.nextTry = time.Now().Add(min(left+tryPause, longestTryPause))
	return true
}

func (o *outage) note(failed bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.failures++
	if !failed {
		o.end()
	}
}

func (o *outage) end() {
	if o.dead {
		o.endedAt = time.Now()
	}
	o.failures, o.dead = 0, false
}

// awaitEnd reports whether the endpoint has come back from the dead since a request was sent.
// It returns false if the endpoint is only slow, or when the context ends. All who wait share the probes.
func (o *outage) awaitEnd(ctx context.Context, sent time.Time, lives func(context.Context) bool) bool {
	const glance = 250 * time.Millisecond
	for ctx.Err() == nil {
		o.mu.Lock()
		ended, slow := o.endedAt.After(sent), o.probePassed.After(sent)
		settled := !o.dead && (ended || slow)
		if !settled && time.Since(o.probeBegun) >= probePause {
			o.probeBegun = time.Now()
			go o.probe(o.probeBegun, lives) //nolint:gosec // It serves all who wait, and so takes nothing from the context of one.
		}
		o.mu.Unlock()
		if settled {
			return ended
		}
		select {
		case <-ctx.Done():
		case <-time.After(glance):
		}
	}
	return false
}

func (o *outage) probe(begun time.Time, lives func(context.Context) bool) {
	ctx, cancel := context.WithTimeout(context.Background(), probePause)
	defer cancel()
	alive := lives(ctx)
	o.mu.Lock()
	defer o.mu.Unlock()
	if alive {
		o.probePassed = begun
		o.end()
	} else if begun.After(o.probePassed) && begun.After(o.endedAt) {
		o.dead = true
	}
}
