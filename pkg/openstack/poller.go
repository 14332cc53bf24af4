package openstack

import (
	"context"
	"math"
	"math/rand/v2"
	"time"

	"github.com/ironstack/ironstack/pkg/openstack/transport"
	"github.com/ironstack/ironstack/pkg/poll"
)

const (
	// quickInterval follows a change that has just begun. The longer that takes, the nearer the interval comes to idleInterval.
	quickInterval, idleInterval = time.Second, 10 * time.Second
	// outageInterval gets up to a second of jitter, or the same few projects of a cloud would have all the retries.
	outageInterval = 4500 * time.Millisecond
	// overBudgetDelay follows a listing that was over a limit.
	overBudgetDelay = 30 * time.Second
	// pollSpacing lies between the quick polls of all projects of a cloud, on average.
	pollSpacing = 200 * time.Millisecond
	// busyShare keeps a cloud free of polls for this many times as long as one takes, while it works on our other requests.
	busyShare = 10
)

// poller repeats one of a watcher's listings.
type poller struct {
	*watcher
	name string
	list func(context.Context) error
	// subscribed says that the subscriptions have changed, and so perhaps the interval.
	subscribed poll.Signal
	isPending  func(Subscription) bool
	// setsHealth says that the session's health follows from the poll, which so goes on when idle and in an outage.
	setsHealth bool

	// active says that a change is awaited, and the cloud's activePollers counts this one.
	active       bool
	lastDuration time.Duration
}

// run polls volumes apart from instances, so that a hanging Cinder hides no change in Nova.
func (w *watcher) run(ctx context.Context) {
	volumes := poller{
		watcher: w, name: "volumes", list: w.pollVolumes, subscribed: w.volumesSignal,
		isPending: func(s Subscription) bool { return s.VolumesPending },
	}
	instances := poller{
		watcher: w, name: "instances", list: w.pollInstances, subscribed: w.instancesSignal, setsHealth: true,
		isPending: func(s Subscription) bool { return s.InstancePending },
	}
	go volumes.repeat(ctx)
	instances.repeat(ctx)
}

// repeat polls whenever a poll is wanted, and the interval since the last has passed.
func (p *poller) repeat(ctx context.Context) {
	defer p.setActive(false)
	var intervalStart time.Time
	for ctx.Err() == nil {
		interval, wanted := p.interval()
		if !wanted {
			poll.Sleep(ctx, math.MaxInt64, p.subscribed)
			continue
		}
		if left := time.Until(intervalStart.Add(interval)); left > 0 {
			poll.Sleep(ctx, left, p.subscribed)
			continue
		}
		err := p.pollOnce(ctx)
		// A cloud that answers slowly is busy, so it gets a little more time.
		delay := min(p.lastDuration, quickInterval)
		if p.isFailing() {
			delay = rand.N(time.Second) //nolint:gosec // It only spreads the polls.
		}
		if transport.IsExcessive(err) {
			delay += overBudgetDelay
		}
		intervalStart = time.Now().Add(delay)
	}
}

// pollOnce gives the memory of its listings back as it ends.
func (p *poller) pollOnce(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	begun := time.Now()
	err := p.list(ctx)
	p.lastDuration = time.Since(begun)
	poll.Log(ctx, p.name, begun, err)
	return err
}

func (p *poller) isFailing() bool { return p.setsHealth && !p.failingSince.IsZero() }

// interval returns the time between polls, and whether any is wanted.
func (p *poller) interval() (interval time.Duration, wanted bool) {
	var latest time.Time
	p.mu.Lock()
	for _, each := range p.subscriptions {
		if p.isPending(each.Subscription) && each.since.After(latest) {
			latest = each.since
		}
	}
	p.mu.Unlock()
	p.setActive(!latest.IsZero())
	switch {
	case p.isFailing():
		return outageInterval, true
	case !p.active:
		return idleInterval, p.setsHealth
	}
	share := time.Duration(p.session.limits.activePollers.Load()) * pollSpacing
	if p.session.limits.slots.isInUse() {
		share = max(share, busyShare*p.lastDuration)
	}
	return min(max(time.Since(latest)/5, quickInterval, share), idleInterval), true
}

func (p *poller) setActive(active bool) {
	if active && !p.active {
		p.session.limits.activePollers.Add(1)
	} else if !active && p.active {
		p.session.limits.activePollers.Add(-1)
	}
	p.active = active
}
