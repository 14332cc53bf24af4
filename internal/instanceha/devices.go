package instanceha

import (
	"cmp"
	"context"
	"time"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/internal/fence"
)

const (
	// checkRest passes between two checks, so that a large region is asked one BMC at a time, and slowly.
	checkRest = 250 * time.Millisecond
	// recheckBroken is the longest wait before a BMC that failed is asked again. Sooner, a wrong password could lock its account.
	recheckBroken = 10 * time.Minute
	checkPatience = 15 * time.Second
)

// Way says how a host is fenced. A caller that keeps a device opens another when this changes.
type Way struct {
	fence.Entry
	options fence.Options
}

// IsUsable reports whether there is a device to open. The agent noop has none, and needs none.
func (w Way) IsUsable() bool { return w.Problem.Reason == "" }

// checker knows how each BMC answered last. The site's lock guards it.
type checker struct {
	hurry  chan struct{}
	checks map[string]check
	known  knownBMCs
}

type check struct {
	way Way
	at  time.Time
	err error
}

func (s *Site) assignDevices() {
	names := make([]string, len(s.view.Hosts))
	for i, host := range s.view.Hosts {
		names[i] = host.Host
	}
	s.devices = fence.Assign(s.config.Entries, names)
	s.checker.known.forgetRetired(names, s.config.Entries)
	kept := map[string]check{}
	for name, last := range s.checker.checks {
		// A BMC that an admin has just vouched for is asked again, so that it is known when that word is taken away.
		if last.way == s.configuredWay(name) && !s.checker.known.isNew(last.way.Entry) {
			kept[name] = last
		}
	}
	s.checker.checks = kept
	signal(s.checker.hurry)
}

// Way returns how a host is fenced.
func (s *Site) Way(host string) Way {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.way(host)
}

func (s *Site) way(host string) Way {
	way := s.configuredWay(host)
	if s.checker.known.doubts(way.Entry, s.config.Object) {
		way.Problem = s.checker.known.refusal(way.Entry)
	}
	return way
}

// configuredWay is fit for a check, which switches nothing.
func (s *Site) configuredWay(host string) Way {
	entry, found := s.devices[host]
	switch {
	case !found:
		entry.Problem = fence.Error{Reason: v1alpha1.ReasonHostNotFound, Message: "Nova lists no such host"}
	case entry.Agent == fence.AgentNoop && !s.config.Object.Spec.AllowNoopFencing:
		entry.Problem = fence.Error{Reason: v1alpha1.ReasonNoFenceDevice, Message: "the agent noop fences nothing: name a BMC, or accept the risk with spec.allowNoopFencing"}
	}
	entry.Timeout = cmp.Or(entry.Timeout, s.config.Object.Spec.FencingTimeout.Value())
	return Way{entry, s.config.Options}
}

// Open returns the device of a usable way whose agent is not noop.
func (s *Site) Open(way Way) fence.Device {
	if way.Agent != fence.AgentBareMetalHost {
		return fence.Open(way.Entry, way.options)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.config.OpenHost(way.BareMetalHost)
}

// Fenceability sums up the checks.
type Fenceability struct {
	Fenceable, Unchecked int32
	Unfenceable          []v1alpha1.HostNote
}

// Fenceability says which hosts could be fenced. It makes no call.
func (s *Site) Fenceability() (sum Fenceability) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, host := range s.view.Hosts {
		way := s.way(host.Host)
		last, checked := s.checker.checks[host.Host]
		switch {
		case !checked && s.configuredWay(host.Host).IsUsable() && way.Agent != fence.AgentNoop:
			sum.Unchecked++
		case last.err != nil:
			sum.Unfenceable = append(sum.Unfenceable, v1alpha1.HostNote{Host: host.Host, Reason: fence.ReasonOf(last.err), Message: last.err.Error()})
		case !way.IsUsable():
			sum.Unfenceable = append(sum.Unfenceable, v1alpha1.HostNote{Host: host.Host, Reason: way.Problem.Reason, Message: way.Problem.Message})
		default:
			sum.Fenceable++
		}
	}
	return sum
}

// NoteCheck records how a host's device has answered, to a check or to a fence.
func (s *Site) NoteCheck(host string, way Way, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if way == s.configuredWay(host) {
		s.checker.checks[host] = check{way, time.Now(), err}
	}
}

// checkDevices wakes nobody: the next poll shows what it has found, so a round over a large region is few writes.
func (s *Site) checkDevices(ctx context.Context) {
	for ctx.Err() == nil {
		host, way, wait := s.nextCheck()
		if wait > 0 {
			rest(ctx, wait, s.checker.hurry)
			continue
		}
		bounded, cancel := context.WithTimeout(ctx, min(way.Timeout, checkPatience))
		s.NoteCheck(host, way, s.checkDevice(bounded, way))
		cancel()
		rest(ctx, checkRest, nil)
	}
}

func (s *Site) checkDevice(ctx context.Context, way Way) error {
	if way.BMC() == "" {
		return s.Open(way).Check(ctx)
	}
	system, err := fence.Identify(ctx, way.Entry, way.options)
	s.mu.Lock()
	defer s.mu.Unlock()
	if err == nil && way == s.configuredWay(way.Host) {
		s.checker.known.learn(way.Entry, system, s.config.Object)
	}
	return err
}

// nextCheck returns the host whose check is due first, and how long it is until then.
func (s *Site) nextCheck() (host string, way Way, wait time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	interval := s.config.Object.Spec.BMCCheckInterval.Value()
	wait = interval
	for _, each := range s.view.Hosts {
		its, last, pause := s.configuredWay(each.Host), s.checker.checks[each.Host], interval
		switch {
		case !its.IsUsable() || its.Agent == fence.AgentNoop:
			continue
		case its.Agent == fence.AgentBareMetalHost:
			// This reads only what Ironic's own checks have found.
			pause = min(interval, s.config.Object.Spec.PollInterval.Value())
		case last.err != nil:
			pause = min(interval, recheckBroken)
		}
		if left := time.Until(last.at.Add(pause)); left < wait {
			host, way, wait = each.Host, its, left
		}
	}
	return host, way, wait
}
