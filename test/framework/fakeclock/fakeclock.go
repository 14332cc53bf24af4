// Package fakeclock gives unit tests a clock that moves only when they say so.
package fakeclock

import (
	"time"

	clocktesting "k8s.io/utils/clock/testing"

	"github.com/ironstack/ironstack/pkg/reconcile"
)

// New returns a controller's clock, and a function that moves it forward.
func New() (clock reconcile.Clock, advance func(time.Duration)) {
	fake := clocktesting.NewFakeClock(time.Date(2026, time.January, 1, 12, 0, 0, 0, time.UTC))
	return reconcile.Clock{PassiveClock: fake}, fake.Step
}
