package metal

import (
	"slices"
	"strings"
	"time"
)

// Kind is a thing that can be done to a machine.
type Kind string

// What the BMC and the disks can see.
const (
	PoweredOn    Kind = "powered on"
	PoweredOff   Kind = "powered off"
	Rebooted     Kind = "rebooted"
	AgentBooted  Kind = "agent booted"
	ISOBooted    Kind = "ISO booted"
	Inspected    Kind = "inspected"
	ImageWritten Kind = "image written"
	// Erased is a disk's metadata, and FullyErased all of a disk.
	Erased      Kind = "erased"
	FullyErased Kind = "fully erased"
	// Failed is a job that met an injected fault.
	Failed Kind = "failed"
)

// Event is one line of a journal.
type Event struct {
	Kind Kind
	At   time.Time
	// Disk is the one that was written or erased.
	Disk string
	// Image is the URL that was written or booted.
	Image string
	// Job is what failed.
	Job Job
}

func (e Event) String() string {
	return strings.Join(strings.Fields(strings.Join([]string{string(e.Job), string(e.Kind), e.Disk, e.Image}, " ")), " ")
}

// Journal is what happened to a machine, oldest first.
type Journal []Event

// Of returns the events of the given kinds.
func (j Journal) Of(kinds ...Kind) Journal {
	return slices.DeleteFunc(slices.Clone(j), func(e Event) bool { return !slices.Contains(kinds, e.Kind) })
}

// Kinds returns the kind of each event.
func (j Journal) Kinds() []Kind {
	kinds := make([]Kind, len(j))
	for i, event := range j {
		kinds[i] = event.Kind
	}
	return kinds
}

// Journal returns a copy of everything that has happened so far.
func (m *Machine) Journal() Journal {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.journal)
}

func (m *Machine) note(event Event) {
	event.At = time.Now()
	m.journal = append(m.journal, event)
	if m.watch != nil {
		m.watch(event)
	}
}
