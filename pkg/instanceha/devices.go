package instanceha

import (
	"cmp"
	"context"
	"time"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/fence"
	"github.com/ironstack/ironstack/pkg/poll"
)

const (
	// checkRest passes between two checks, so that a large region is asked one BMC at a time, and slowly.
	checkRest = 250 * time.Millisecond
	// recheckBroken is the longest wait before a BMC that failed is asked again. Sooner, a wrong password could lock its account.
	recheckBroken = 10 * time.Minute
	checkTimeout  = 15 * time.Second
)

// FenceMethod says how a host is fenced. A caller that keeps a device opens another when this changes.
type FenceMethod struct {
	fence.Entry
	options fence.Options
}

// IsUsable reports whether there is a device to open. The agent noop has none, and needs none.
func (w FenceMethod) IsUsable() bool { return w.Problem.Reason == "" }

// checker knows how each BMC answered last. The monitor's lock guards it.
type checker struct {
	hurry  poll.Signal
	checks map[string]check
	known  knownBMCs
}

type check struct {
	method FenceMethod
	at     time.Time
	err    error
}

func (s *Monitor) assignDevices() {
	names := make([]string, len(s.view.Hosts))
	for i, host := range s.view.Hosts {
		names[i] = host.Host
	}
	s.devices = fence.Assign(s.config.Entries, names)
	s.checker.known.forgetRetired(names, s.config.Entries)
	kept := map[string]check{}
	for name, last := range s.checker.checks {
		// A BMC that an admin has just vouched for is asked again, so that it is known when that word is taken away.
		if last.method == s.configuredWay(name) && !s.checker.known.isNew(last.method.Entry) {
			kept[name] = last
		}
	}
	s.checker.checks = kept
	s.checker.hurry.Notify()
}

// FenceMethod returns how a host is fenced.
func (s *Monitor) FenceMethod(host string) FenceMethod {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.method(host)
}

func (s *Monitor) method(host string) FenceMethod {
	method := s.configuredWay(host)
	if s.checker.known.doubts(method.Entry, s.config.Object) {
		method.Problem = s.checker.known.refusal(method.Entry)
	}
	return method
}

// configuredWay is fit for a check, which switches nothing.
func (s *Monitor) configuredWay(host string) FenceMethod {
	entry, found := s.devices[host]
	switch {
	case !found:
		entry.Problem = fence.Error{Reason: v1alpha1.ReasonHostNotFound, Message: "Nova lists no such host"}
	case entry.Agent == fence.AgentNoop && !s.config.Object.Spec.AllowNoopFencing:
		entry.Problem = fence.Error{
			Reason:  v1alpha1.ReasonNoFenceDevice,
			Message: "the agent noop fences nothing: name a BMC, or accept the risk with spec.allowNoopFencing",
		}
	}
	entry.Timeout = cmp.Or(entry.Timeout, s.config.Object.Spec.FencingTimeout.Value())
	return FenceMethod{entry, s.config.Options}
}

// Open returns the device of a usable way whose agent is not noop.
func (s *Monitor) Open(method FenceMethod) fence.Device {
	if method.Agent != fence.AgentBareMetalHost {
		return fence.Open(method.Entry, method.options)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.config.OpenHost(method.BareMetalHost)
}

// Fenceability sums up the checks.
type Fenceability struct {
	Fenceable, Unchecked int32
	Unfenceable          []v1alpha1.HostNote
}

// Fenceability says which hosts could be fenced. It makes no call.
func (s *Monitor) Fenceability() (sum Fenceability) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, host := range s.view.Hosts {
		method := s.method(host.Host)
		last, checked := s.checker.checks[host.Host]
		switch {
		case !checked && s.configuredWay(host.Host).IsUsable() && method.Agent != fence.AgentNoop:
			sum.Unchecked++
		case last.err != nil:
			sum.Unfenceable = append(sum.Unfenceable,
				v1alpha1.HostNote{Host: host.Host, Reason: fence.ReasonOf(last.err), Message: last.err.Error()})
		case !method.IsUsable():
			sum.Unfenceable = append(sum.Unfenceable,
				v1alpha1.HostNote{Host: host.Host, Reason: method.Problem.Reason, Message: method.Problem.Message})
		default:
			sum.Fenceable++
		}
	}
	return sum
}

// NoteCheck records how a host's device has answered, to a check or to a fence.
func (s *Monitor) NoteCheck(host string, method FenceMethod, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if method == s.configuredWay(host) {
		s.checker.checks[host] = check{method, time.Now(), err}
	}
}

// checkDevices wakes nobody: the next poll shows what it has found, so a round over a large region is few writes.
func (s *Monitor) checkDevices(ctx context.Context) {
	for ctx.Err() == nil {
		host, method, wait := s.nextCheck()
		if wait > 0 {
			poll.Sleep(ctx, wait, s.checker.hurry)
			continue
		}
		bounded, cancel := context.WithTimeout(ctx, min(method.Timeout, checkTimeout))
		s.NoteCheck(host, method, s.checkDevice(bounded, method))
		cancel()
		poll.Sleep(ctx, checkRest, nil)
	}
}

func (s *Monitor) checkDevice(ctx context.Context, method FenceMethod) error {
	if method.BMC() == "" {
		return s.Open(method).Check(ctx)
	}
	system, err := fence.Identify(ctx, method.Entry, method.options)
	s.mu.Lock()
	defer s.mu.Unlock()
	if err == nil && method == s.configuredWay(method.Host) {
		s.checker.known.learn(method.Entry, system, s.config.Object)
	}
	return err
}

// nextCheck returns the host whose check is due first, and how long it is until then.
func (s *Monitor) nextCheck() (host string, method FenceMethod, wait time.Duration) {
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
			host, method, wait = each.Host, its, left
		}
	}
	return host, method, wait
}
