package instanceha

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/fence"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/openstack/config"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
	"github.com/ironstack/ironstack/pkg/poll"
)

const (
	// pollRest is the least time between two polls, and outagePoll the most after one that failed.
	pollRest, outagePoll = 200 * time.Millisecond, 2 * time.Second
	// pollTimeout is the least that a poll may take before it counts as failed.
	pollTimeout = 10 * time.Second
)

// Config is an InstanceHA with what its Secrets hold. Nothing in it may change once a monitor has it.
type Config struct {
	Object      *v1alpha1.InstanceHA
	Credentials config.Credentials
	Entries     []fence.Entry
	Options     fence.Options
	// OpenHost returns the way to a BareMetalHost's power.
	OpenHost func(name string) fence.Device
}

// Monitor is one InstanceHA at work.
type Monitor struct {
	stop    context.CancelFunc
	wake    func()
	hurry   poll.Signal
	checker checker

	mu     sync.Mutex
	config Config
	admin  *openstack.Admin
	view   *View
	// devices has an entry for each host of the view.
	devices   map[string]fence.Entry
	followers map[string]*follower
	dumps     dumps
}

func startSite(config Config, wake func()) *Monitor {
	ctx, stop := poll.NewContext("instanceha", "InstanceHA", keyOf(config.Object))
	s := &Monitor{
		stop: stop, wake: wake, hurry: poll.NewSignal(), checker: checker{hurry: poll.NewSignal(), known: knownBMCsOf(config.Object)},
		config: config, admin: openstack.NewAdmin(config.Credentials), view: &View{}, followers: map[string]*follower{},
	}
	go s.watch(ctx)
	go s.checkDevices(ctx)
	return s
}

func (s *Monitor) close() {
	s.stop()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.admin.Close()
	s.dumps.close()
	s.wakeFollowers()
}

func (s *Monitor) configure(config Config) {
	s.mu.Lock()
	defer s.mu.Unlock()
	old := s.config
	s.config = config
	if config.Credentials != old.Credentials {
		s.admin.Close()
		s.admin = openstack.NewAdmin(config.Credentials)
	} else if config.Object.Generation == old.Object.Generation && config.Options == old.Options &&
		slices.Equal(config.Entries, old.Entries) &&
		config.Object.Annotations[v1alpha1.ConfirmBMCAnnotation] == old.Object.Annotations[v1alpha1.ConfirmBMCAnnotation] {
		return
	}
	s.assignDevices()
	s.Hurry()
	s.wakeFollowers()
}

// Object returns the InstanceHA, which the caller must not change.
func (s *Monitor) Object() *v1alpha1.InstanceHA {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.config.Object
}

// View returns the latest. It makes no call.
func (s *Monitor) View() *View {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.view
}

// Hurry asks for a poll. Its end wakes the InstanceHA and its evacuations.
func (s *Monitor) Hurry() { s.hurry.Notify() }

func (s *Monitor) watch(ctx context.Context) {
	var detector detector
	for ctx.Err() == nil {
		spec := &s.Object().Spec
		view := detector.see(s.poll(ctx, spec), spec)
		s.publish(view)

		next := view.At.Add(spec.PollInterval.Value())
		if view.Err != nil {
			next = time.Now().Add(min(outagePoll, spec.PollInterval.Value()))
		} else if !detector.nextStale.IsZero() && detector.nextStale.Before(next) {
			next = detector.nextStale
		}
		poll.Sleep(ctx, pollRest, nil)
		poll.Sleep(ctx, time.Until(next), s.hurry)
	}
}

func (s *Monitor) poll(ctx context.Context, spec *v1alpha1.InstanceHASpec) pollResult {
	ctx, cancel := context.WithTimeout(ctx, max(pollTimeout, spec.StaleAfter.Value()/2))
	defer cancel()
	s.mu.Lock()
	p := pollResult{admin: s.admin, begun: time.Now()}
	s.mu.Unlock()
	p.services, p.date, p.err = p.admin.Services(ctx)
	p.ended = time.Now()
	poll.Log(ctx, "services", p.begun, p.err)
	if transport.KindOf(p.err) == transport.Refused {
		p.err = transport.Refused.Errorf("%v (InstanceHA needs an admin's credentials)", p.err)
	}
	return p
}

func (s *Monitor) publish(view *View) {
	s.mu.Lock()
	defer s.mu.Unlock()
	old := s.view
	// One outage is told in several ways, and each new message would be a write.
	if transport.KindOf(view.Err) == transport.Unavailable && transport.KindOf(old.Err) == transport.Unavailable {
		view.Err = old.Err
	}
	s.view = view
	if !slices.EqualFunc(old.Hosts, view.Hosts, func(a, b Host) bool { return a.Host == b.Host }) {
		s.assignDevices()
	}
	s.wake()
	s.wakeFollowers()
}

// Objection says why a monitor is to start no evacuation, whatever it sees.
func (s *Monitor) Objection() Objection {
	switch own := s.Object(); {
	case !own.DeletionTimestamp.IsZero():
		return Objection{v1alpha1.ReasonDeleting, "the InstanceHA is being deleted"}
	case own.Spec.DryRun:
		return Objection{v1alpha1.ReasonDryRun, "spec.dryRun is set on the InstanceHA"}
	case own.Annotations[v1alpha1.DuplicateOfAnnotation] != "":
		return Objection{
			v1alpha1.ReasonDuplicateInstanceHA,
			"InstanceHA " + own.Annotations[v1alpha1.DuplicateOfAnnotation] + " watches the same hosts, and is older: delete one",
		}
	}
	return Objection{}
}
