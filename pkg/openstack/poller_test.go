package openstack

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/pkg/budget"
	"github.com/ironstack/ironstack/pkg/openstack/config"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
)

// These tests run on the clock of synctest.

var web = ObjectRef{Namespace: "shop", Name: "web"}

// polled is a session whose poller runs a function in place of Nova's listing.
type polled struct {
	*Session
	polls atomic.Int32
}

func startPoller(t *testing.T, limits *cloudLimits, setsHealth bool, list func() error) *polled {
	t.Helper()
	s := &polled{Session: newSession(config.Credentials{}, limits, budget.ForAdmin())}
	s.watcher.subscribe(web, func() {})
	p := poller{watcher: s.watcher, subscribed: s.watcher.instancesSignal, setsHealth: setsHealth}
	p.isPending = func(s Subscription) bool { return s.InstancePending }
	p.list = func(context.Context) error {
		s.polls.Add(1)
		begun := time.Now()
		err := list()
		s.watcher.mu.Lock()
		defer s.watcher.mu.Unlock()
		s.watcher.setHealth(err, begun)
		return err
	}
	go p.repeat(t.Context())
	synctest.Wait()
	return s
}

func succeeds() error { return nil }

func (s *polled) pollsWithin(duration time.Duration) int {
	before := s.polls.Load()
	time.Sleep(duration)
	synctest.Wait()
	return int(s.polls.Load() - before)
}

func TestPollsQuickenForAChangeAndSlowDownAsItDragsOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, s := NewWithT(t), startPoller(t, newCloudLimits(), true, succeeds)
		g.Expect(s.pollsWithin(time.Minute)).To(Equal(6))

		s.Watch(web, Subscription{InstancePending: true})
		g.Expect(s.pollsWithin(5 * time.Second)).To(Equal(5))
		time.Sleep(time.Minute)
		g.Expect(s.pollsWithin(time.Minute)).To(Equal(6))
	})
}

func TestPollerThatSetsNoHealthRunsOnlyWhileAChangeIsAwaited(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, s := NewWithT(t), startPoller(t, newCloudLimits(), false, succeeds)
		g.Expect(s.pollsWithin(time.Hour)).To(BeZero())

		s.Watch(web, Subscription{InstancePending: true})
		synctest.Wait()
		g.Expect(s.polls.Load()).To(BeEquivalentTo(1))
		s.Watch(web, Subscription{})
		g.Expect(s.pollsWithin(time.Hour)).To(BeZero())
		g.Expect(s.limits.activePollers.Load()).To(BeZero())
	})
}

func TestProjectsOfACloudShareFiveQuickPollsASecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var polls atomic.Int32
		limits := newCloudLimits()
		for range 20 {
			startPoller(t, limits, true, func() error { polls.Add(1); return nil }).Watch(web, Subscription{InstancePending: true})
		}
		polls.Store(0)
		time.Sleep(12 * time.Second)
		synctest.Wait()
		NewWithT(t).Expect(polls.Load()).To(BeEquivalentTo(5 * 12))
	})
}

func TestSlowListingIsRepeatedLessOftenWhileTheCloudIsCalled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := startPoller(t, newCloudLimits(), true, func() error { time.Sleep(500 * time.Millisecond); return nil })
		s.Enter(web)
		s.Watch(web, Subscription{InstancePending: true})
		// A listing of 0.5 s, as long again, and ten times as long.
		NewWithT(t).Expect(s.pollsWithin(19 * time.Second)).To(Equal(3))
	})
}

func TestOutageIsPolledEveryFiveSecondsAndReportedAfterThirty(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var down atomic.Bool
		g, s := NewWithT(t), startPoller(t, newCloudLimits(), true, func() error {
			if down.Load() {
				return &transport.Error{Kind: transport.Unavailable}
			}
			return nil
		})
		down.Store(true)
		time.Sleep(idleInterval + outageTolerance - time.Second)
		g.Expect(s.Health()).To(Succeed())
		g.Expect(s.pollsWithin(time.Minute)).To(BeNumerically("~", 12, 2))
		g.Expect(s.Health()).NotTo(Succeed())

		down.Store(false)
		time.Sleep(outageInterval + time.Second)
		g.Expect(s.Health()).To(Succeed())
	})
}

func TestListingOverTheBudgetIsNotRepeatedSoon(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := startPoller(t, newCloudLimits(), true, func() error { return transport.OverBudget("Nova", "listing", budget.ErrExceeded) })
		s.Watch(web, Subscription{InstancePending: true})
		NewWithT(t).Expect(s.pollsWithin(time.Minute)).To(Equal(1))
	})
}
