package rack

import (
	"errors"
	"slices"
	"time"

	"github.com/ironstack/ironstack/test/sim/metal"
)

// Plain is a machine that only has power, and boots nothing.
type Plain struct{ *metal.Machine }

// Start powers it on, or resets it.
func (p Plain) Start(Boot) { p.Reboot() }

// Stop powers it off.
func (p Plain) Stop() { p.SetPower(false) }

// Quirks are the ways in which real BMCs differ from a well-behaved one.
type Quirks struct {
	// RefuseRepeat is the HTTP status for a request for the power that the machine has already: 409 on an iDRAC, 400 on an iLO.
	// Over IPMI any value gives "not in present state".
	RefuseRepeat int
	// RestAfterOff is how long after an Off it refuses On.
	RestAfterOff time.Duration
	// OffTakes is how long the machine goes on running after an Off. Redfish reports PoweringOff meanwhile.
	OffTakes time.Duration
	// StaysOn accepts Off and does nothing.
	StaysOn bool
	// Hangs takes requests and never answers.
	Hangs bool
}

// Action is what a request asks of the power.
type Action string

// The actions.
const (
	Read  Action = "read"
	Off   Action = "off"
	On    Action = "on"
	Reset Action = "reset"
)

// Request is one that passed the login, and concerned the power.
type Request struct {
	At      time.Time
	Action  Action
	Refused bool
}

var (
	errAlready = errors.New("the server is in that power state already")
	errResting = errors.New("the server has only just been powered off")
)

// SetQuirks replaces the quirks.
func (b *BMC) SetQuirks(quirks Quirks) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.quirks = quirks
}

func (b *BMC) currentQuirks() Quirks {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.quirks
}

// Requests returns those with one of the actions, or all if none is given, oldest first.
func (b *BMC) Requests(actions ...Action) []Request {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(b.requests), func(r Request) bool {
		return len(actions) > 0 && !slices.Contains(actions, r.Action)
	})
}

// Sessions counts the sessions, of either protocol, that clients have opened and not closed.
func (b *BMC) Sessions() int { return int(b.openSessions.Load()) }

// readPower returns the state as Redfish names it.
func (b *BMC) readPower() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.requests = append(b.requests, Request{At: time.Now(), Action: Read})
	switch {
	case !b.machine.On():
		return "Off"
	case b.stopping != nil:
		return "PoweringOff"
	}
	return "On"
}

func (b *BMC) switchPower(action Action) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	err := b.refusal(action)
	b.requests = append(b.requests, Request{At: time.Now(), Action: action, Refused: err != nil})
	switch {
	case err != nil:
	case action == Off:
		b.powerOff()
	case action == Reset || !b.machine.On():
		b.machine.Start(b.boot)
		if b.once {
			b.boot.Device, b.once = Disk, false
		}
	}
	return err
}

func (b *BMC) refusal(action Action) error {
	on := b.machine.On()
	switch {
	case b.quirks.RefuseRepeat != 0 && (action == On && on || action == Off && !on):
		return errAlready
	case action == On && time.Since(b.lastOff) < b.quirks.RestAfterOff:
		return errResting
	}
	return nil
}

func (b *BMC) powerOff() {
	b.lastOff = time.Now()
	switch {
	case b.quirks.StaysOn || b.stopping != nil:
	case b.quirks.OffTakes == 0 || !b.machine.On():
		b.machine.Stop()
	default:
		b.stopping = time.AfterFunc(b.quirks.OffTakes, func() {
			b.mu.Lock()
			defer b.mu.Unlock()
			b.stopping = nil
			b.machine.Stop()
		})
	}
}
