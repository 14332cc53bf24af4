package baremetal

import (
	"errors"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/ironic"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/test/framework/fakeclock"
)

func newLink() (link *Link, advance func(time.Duration)) {
	clock, advance := fakeclock.New()
	return &Link{memory: reconcile.NewMemory(clock)}, advance
}

func TestFailedCallToIronicIsRepeatedOnlyAfterItsBackoff(t *testing.T) {
	g, calls := NewWithT(t), 0
	link, advance := newLink()
	fail := func() error {
		calls++
		return &transport.Error{Kind: transport.Unavailable, Message: "no answer"}
	}
	// Each delay has up to a fifth of jitter.
	for i, delay := range []time.Duration{time.Second, 2 * time.Second, 4 * time.Second} {
		g.Expect(link.Call(fail).Reason()).To(Equal(v1alpha1.ReasonIronicUnavailable))
		advance(delay - time.Millisecond)
		g.Expect(link.Call(fail).Reason()).To(Equal(v1alpha1.ReasonIronicUnavailable))
		g.Expect(calls).To(Equal(i + 1))
		advance(delay/5 + time.Millisecond)
	}
}

func TestAttemptCountsUnlessIronicHasRefusedIt(t *testing.T) {
	for name, c := range map[string]struct {
		saved reconcile.Outcome
		err   error
		steps []string
	}{
		"accepted":     {steps: []string{"count", "send"}},
		"a lost reply": {err: &transport.Error{Kind: transport.Unavailable, Uncertain: true}, steps: []string{"count", "send"}},
		"refused":      {err: &transport.Error{Kind: transport.Conflict}, steps: []string{"count", "send", "take back"}},
		"not saved":    {saved: reconcile.Failed(errors.New("etcd is down")), steps: []string{"count"}},
	} {
		link, _ := newLink()
		var steps []string
		link.Attempt(
			func() reconcile.Outcome { steps = append(steps, "count"); return c.saved },
			func() reconcile.Outcome { steps = append(steps, "take back"); return reconcile.Done() },
			func() error { steps = append(steps, "send"); return c.err },
		)
		NewWithT(t).Expect(steps).To(Equal(c.steps), name)
	}
}

func TestDelayAfterAFailedAttemptRunsFromWhenItWasFirstSeen(t *testing.T) {
	g := NewWithT(t)
	link, advance := newLink()
	g.Expect(link.DelayAfterFailure(2)).To(Equal(10 * time.Second))
	advance(4 * time.Second)
	g.Expect(link.DelayAfterFailure(2)).To(Equal(6 * time.Second))
}

func TestServerCannotSwitchAFencedHost(t *testing.T) {
	g := NewWithT(t)
	link, _ := newLink()
	link.held = v1alpha1.PowerStopped
	g.Expect(link.EnsurePower(t.Context(), &ironic.Node{}, v1alpha1.PowerRunning, false).Reason()).To(Equal(v1alpha1.ReasonPowerHeld))
	g.Expect(link.Switch(t.Context(), v1alpha1.PowerRunning, false)).To(MatchError(errHeld))
	g.Expect(link.Cycle(t.Context(), v1alpha1.PowerRunning)).To(MatchError(errHeld))
}
