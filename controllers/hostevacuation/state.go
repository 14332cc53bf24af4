package hostevacuation

import (
	"time"

	"github.com/ironstack/ironstack/pkg/fence"
	"github.com/ironstack/ironstack/pkg/instanceha"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// The concerns that an evacuation retries apart from each other.
const (
	novaCalls reconcile.Concern = "Nova"
	bmcCalls  reconcile.Concern = "BMC"
)

var novaBackoff = reconcile.Backoff{Initial: time.Second, Max: 30 * time.Second}

// state is what an evacuation keeps between passes. Without it, all is checked again.
type state struct {
	// monitor is the one that wakes the evacuation with this name.
	monitor *instanceha.Monitor
	name    string
	// asked is what the admin had asked for at the last pass. A change makes all retries due.
	asked asked

	// changedAt is the end of our latest change in Nova, which older views do not show. changed is the host's service after it, if known.
	changedAt time.Time
	changed   *openstack.Service
	// sawMark says that the host has had our mark, and firstSign is the first change to it since it was left off.
	sawMark   bool
	firstSign time.Time

	fence fenceState
	// device is the one for the fence's method, once it has been needed. replaced are devices that may still hold the host's power.
	device   fence.Device
	replaced []fence.Device

	// startProgress is when the start of the instances that stayed last came a step further.
	startProgress time.Time
	spareSought   bool
}

type asked struct {
	generation          int64
	confirmOff, abandon bool
}

// Close ends the subscription to the monitor.
func (s *state) Close() {
	if s.monitor != nil {
		s.monitor.Unfollow(s.name)
	}
}

// stateOf starts afresh under another monitor.
func (r *reconciler) stateOf(s *scope) *state {
	if known := reconcile.State[state](s.Memory); known.monitor == s.monitor {
		return known
	}
	reconcile.Forget[state](s.Memory)
	s.ResetRetries()
	fresh := reconcile.State[state](s.Memory)
	fresh.monitor, fresh.name = s.monitor, s.Object.Name
	s.monitor.Follow(fresh.name, s.Wake)
	return fresh
}
