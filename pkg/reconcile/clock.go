package reconcile

import (
	"time"

	"k8s.io/utils/clock"
)

// Clock is where controllers take the time from, so that a test can set it.
type Clock struct {
	clock.PassiveClock
}

// RealClock returns the system's.
func RealClock() Clock { return Clock{clock.RealClock{}} }

// Until returns the time that is left until t.
func (c Clock) Until(t time.Time) time.Duration { return t.Sub(c.Now()) }
