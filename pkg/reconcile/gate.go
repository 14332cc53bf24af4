package reconcile

import (
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

// Backoff is an exponential backoff: each delay is twice the last, within these bounds.
type Backoff struct {
	Initial, Max time.Duration
}

// Gate paces the tries at one concern of an object, however often events wake the object.
// While it is closed it repeats the outcome that closed it, so the object's conditions stay as they are.
type Gate struct {
	clock   Clock
	outcome Outcome
	// delay is the last of the backoff, without its jitter.
	delay time.Duration
	until time.Time
}

// NewGate returns an open gate. Most gates come from Memory.Gate, which also resets them.
func (c Clock) NewGate() Gate { return Gate{clock: c} }

// Wait returns the last outcome, with a retry for when the gate opens, if it is closed.
func (g *Gate) Wait() (outcome Outcome, closed bool) {
	if left := g.Left(); left > 0 {
		return g.outcome.RetryAfter(left), true
	}
	return Done(), false
}

// Left returns how long the gate stays closed. It is zero when a try is due.
func (g *Gate) Left() time.Duration {
	if g.until.IsZero() {
		return 0
	}
	return max(0, g.clock.Until(g.until))
}

// Last returns the outcome that last closed the gate. It is done after a reset.
func (g *Gate) Last() Outcome { return g.outcome }

// BackOff closes the gate for the next delay of a backoff, and returns the outcome with that retry.
// Up to a fifth is added, so that objects which failed together do not retry together.
func (g *Gate) BackOff(outcome Outcome, backoff Backoff) Outcome {
	const jitter = 0.2
	g.delay = min(max(2*g.delay, backoff.Initial), backoff.Max)
	return g.Delay(outcome, wait.Jitter(g.delay, jitter))
}

// Delay closes the gate for a given time within one try, so the failures before it still count.
func (g *Gate) Delay(outcome Outcome, delay time.Duration) Outcome {
	g.outcome, g.until = outcome, g.clock.Now().Add(delay)
	return outcome.RetryAfter(delay)
}

// Poll closes the gate for a given time after a try that has worked, so the backoff starts anew.
func (g *Gate) Poll(outcome Outcome, interval time.Duration) Outcome {
	g.Reset()
	return g.Delay(outcome, interval)
}

// Open makes a try due now. If that fails too, the backoff goes on.
func (g *Gate) Open() { g.until = time.Time{} }

// Reset opens the gate, and starts the backoff anew.
func (g *Gate) Reset() { *g = g.clock.NewGate() }

// ResetIfOpen is for a success that says nothing about a failure that is still fresh.
func (g *Gate) ResetIfOpen() {
	if g.Left() == 0 {
		g.Reset()
	}
}
