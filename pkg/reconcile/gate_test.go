package reconcile_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/test/framework/fakeclock"
)

var doubling = reconcile.Backoff{Initial: time.Second, Max: 4 * time.Second}

func beJittered(delay time.Duration) OmegaMatcher {
	return And(BeNumerically(">=", delay), BeNumerically("<=", delay+delay/5))
}

func TestGateRepeatsItsFailureUntilTheBackoffEnds(t *testing.T) {
	g := NewWithT(t)
	clock, advance := fakeclock.New()
	gate := clock.NewGate()
	for _, delay := range []time.Duration{time.Second, 2 * time.Second, 4 * time.Second, 4 * time.Second} {
		_, closed := gate.Wait()
		g.Expect(closed).To(BeFalse())
		gate.BackOff(reconcile.Blocked("Refused", "no"), doubling)
		g.Expect(gate.Left()).To(beJittered(delay))

		advance(gate.Left() - time.Nanosecond)
		repeated, closed := gate.Wait()
		g.Expect(closed).To(BeTrue())
		g.Expect(repeated.Reason()).To(Equal("Refused"))
		advance(time.Nanosecond)
	}
}

func TestOnlyASuccessStartsTheBackoffAnew(t *testing.T) {
	for name, c := range map[string]struct {
		between func(*reconcile.Gate)
		next    time.Duration
	}{
		"a delay within a try":             {func(gate *reconcile.Gate) { gate.Delay(reconcile.Done(), time.Minute) }, 2 * time.Second},
		"an early try":                     {(*reconcile.Gate).Open, 2 * time.Second},
		"a success beside a fresh failure": {(*reconcile.Gate).ResetIfOpen, 2 * time.Second},
		"a poll":                           {func(gate *reconcile.Gate) { gate.Poll(reconcile.Done(), time.Minute) }, time.Second},
		"a reset":                          {(*reconcile.Gate).Reset, time.Second},
	} {
		clock, _ := fakeclock.New()
		gate := clock.NewGate()
		gate.BackOff(reconcile.Done(), doubling)
		c.between(&gate)
		gate.BackOff(reconcile.Done(), doubling)
		NewWithT(t).Expect(gate.Left()).To(beJittered(c.next), name)
	}
}
