package metal

import (
	"errors"
	"fmt"
)

// Job is work that takes a real machine minutes, and that can fail.
type Job string

// The jobs of Inspect, of WriteImage or BootISO, and of Clean.
const (
	Inspection Job = "inspection"
	Deploy     Job = "deploy"
	Cleaning   Job = "cleaning"
)

// ErrInjected is the cause of a failure that FailNext asked for.
var ErrInjected = errors.New("input/output error on the disk controller")

// FailNext makes the next attempts at a job fail. It replaces an earlier count, so zero mends the machine.
func (m *Machine) FailNext(job Job, times int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.failures[job] = times
}

func (m *Machine) attempt(job Job) error {
	if m.failures[job] <= 0 {
		return nil
	}
	m.failures[job]--
	m.note(Event{Kind: Failed, Job: job})
	return fmt.Errorf("%s of %s: %w", job, m.name, ErrInjected)
}

// Hold keeps a job from finishing until the returned function is called, which may be more than once.
func (m *Machine) Hold(job Job) (release func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.holds[job] == nil {
		m.holds[job] = make(chan struct{})
	}
	hold := m.holds[job]
	return func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		if m.holds[job] == hold {
			delete(m.holds, job)
			close(hold)
		}
	}
}

// Released returns a channel that is closed once the job is not held. Whoever does a job waits for it first.
func (m *Machine) Released(job Job) <-chan struct{} {
	m.mu.Lock()
	defer m.mu.Unlock()
	if hold := m.holds[job]; hold != nil {
		return hold
	}
	free := make(chan struct{})
	close(free)
	return free
}
