package openstack

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/ironstack/ironstack/pkg/openstack/transport"
)

const (
	// quickPoll follows a change that has just begun. The longer it takes, the nearer the pace comes to restPoll.
	quickPoll, restPoll = time.Second, 10 * time.Second
	// outagePoll gets up to a second more, or the same few projects of a cloud would have all the tries.
	outagePoll = 4500 * time.Millisecond
	// excessPause follows a listing that was over a limit.
	excessPause = 30 * time.Second
	// pollSpacing lies between the quick polls of all projects of a cloud, on average.
	pollSpacing = 200 * time.Millisecond
	// busyShare keeps a cloud free of polls for this many times as long as one takes, while it works on our other requests.
	busyShare = 10
)

// poller repeats one of a watcher's listings.
type poller struct {
	*watcher
	poll    func(context.Context) error
	hurry   <-chan struct{}
	pending func(Subscription) bool
	// ofHealth says that the session's health follows from the poll, which so goes on at rest and in an outage.
	ofHealth bool
	// eager says that the cloud's commons count it.
	eager bool
	// took is how long the last poll did.
	took time.Duration
}

// run polls volumes apart from instances, so that a hanging Cinder hides no change in Nova.
func (w *watcher) run(ctx context.Context) {
	volumes := poller{watcher: w, poll: w.pollVolumes, hurry: w.hurryVolumes, pending: func(i Subscription) bool { return i.VolumesPending }}
	instances := poller{watcher: w, poll: w.pollInstances, hurry: w.hurryInstances, pending: func(i Subscription) bool { return i.InstancePending }, ofHealth: true}
	go volumes.repeat(ctx)
	instances.repeat(ctx)
}

// repeat polls whenever a poll is wanted, and the pause since the last has passed.
func (p *poller) repeat(ctx context.Context) {
	defer p.setEager(false)
	var last time.Time
	for ctx.Err() == nil {
		var due <-chan time.Time
		if pause, wanted := p.pace(); wanted && time.Since(last) >= pause {
			begun := time.Now()
			err := p.pollOnce(ctx)
			p.took = time.Since(begun)
			// A cloud that answers slowly is busy, so it gets a little more rest.
			last = time.Now().Add(min(p.took, quickPoll))
			if p.isFailing() {
				last = time.Now().Add(rand.N(time.Second)) //nolint:gosec // It only spreads the polls.
			}
			if transport.IsExcessive(err) {
				last = last.Add(excessPause)
			}
			continue
		} else if wanted {
			due = time.After(time.Until(last.Add(pause)))
		}
		select {
		case <-ctx.Done():
		case <-p.hurry:
		case <-due:
		}
	}
}

// pollOnce gives the memory of its listings back as it ends.
func (p *poller) pollOnce(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	return p.poll(ctx)
}

func (p *poller) isFailing() bool { return p.ofHealth && !p.failingSince.IsZero() }

// pace returns the pause between polls, and whether any is wanted.
func (p *poller) pace() (pause time.Duration, wanted bool) {
	var latest time.Time
	p.mu.Lock()
	for _, each := range p.subscriptions {
		if p.pending(each.Subscription) && each.since.After(latest) {
			latest = each.since
		}
	}
	p.mu.Unlock()
	p.setEager(!latest.IsZero())
	switch {
	case p.isFailing():
		return outagePoll, true
	case !p.eager:
		return restPoll, p.ofHealth
	}
	share := time.Duration(p.session.limits.eager.Load()) * pollSpacing
	if p.session.limits.slots.isInUse() {
		share = max(share, busyShare*p.took)
	}
	return min(max(time.Since(latest)/5, quickPoll, share), restPoll), true
}

func (p *poller) setEager(eager bool) {
	if eager && !p.eager {
		p.session.limits.eager.Add(1)
	} else if !eager && p.eager {
		p.session.limits.eager.Add(-1)
	}
	p.eager = eager
}
