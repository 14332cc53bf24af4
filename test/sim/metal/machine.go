// Package metal models a physical machine: its hardware, its BMC, and a journal of what was done to both.
// It speaks no protocol, and is safe for concurrent use.
package metal

import (
	"errors"
	"fmt"
	"slices"
	"sync"
)

// Login is the account of a BMC.
type Login struct {
	Username, Password string
}

// Why a BMC does not let a caller in.
var (
	ErrUnreachable = errors.New("the BMC does not answer")
	ErrWrongLogin  = errors.New("the BMC refuses the login")
)

// Spec is a machine as it is found in the rack.
type Spec struct {
	Name     string
	Hardware Hardware
	Login    Login
	On       bool
	// Watch gets each event as it is journalled. It must not call the machine.
	Watch func(Event)
}

// Machine is one physical server.
type Machine struct {
	name  string
	watch func(Event)

	mu          sync.Mutex
	hardware    Hardware
	login       Login
	unreachable bool
	on          bool
	// live is an ISO that runs from memory.
	live     Content
	journal  Journal
	failures map[Job]int
	holds    map[Job]chan struct{}
}

// New returns a machine whose journal is empty.
func New(spec Spec) *Machine {
	return &Machine{
		name: spec.Name, watch: spec.Watch, hardware: spec.Hardware.clone(), login: spec.Login, on: spec.On,
		failures: map[Job]int{}, holds: map[Job]chan struct{}{},
	}
}

// Name is the label on the machine's case.
func (m *Machine) Name() string { return m.name }

// Hardware returns a copy of the hardware, with what the disks hold.
func (m *Machine) Hardware() Hardware {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.hardware.clone()
}

// Refit changes the hardware, or what the disks hold, as a technician or the running system would: it is not journalled.
func (m *Machine) Refit(change func(*Hardware)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	change(&m.hardware)
}

// Login returns the account that the BMC accepts.
func (m *Machine) Login() Login {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.login
}

// SetLogin changes the account that the BMC accepts.
func (m *Machine) SetLogin(login Login) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.login = login
}

// Reachable reports whether the BMC answers.
func (m *Machine) Reachable() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return !m.unreachable
}

// SetReachable plugs or pulls the BMC's cable.
func (m *Machine) SetReachable(reachable bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.unreachable = !reachable
}

// Authenticate returns ErrUnreachable, ErrWrongLogin or nil. The other methods trust their caller to have asked.
func (m *Machine) Authenticate(login Login) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case m.unreachable:
		return ErrUnreachable
	case login != m.login:
		return ErrWrongLogin
	}
	return nil
}

// On reports whether the machine has power.
func (m *Machine) On() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.on
}

// SetPower turns the machine on or off. Only a change is journalled.
func (m *Machine) SetPower(on bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.setPower(on)
}

func (m *Machine) setPower(on bool) {
	switch {
	case on && !m.on:
		m.note(Event{Kind: PoweredOn})
	case !on && m.on:
		m.note(Event{Kind: PoweredOff})
	}
	m.on = on
}

// Reboot resets a machine that is on, and starts one that is off.
func (m *Machine) Reboot() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.on {
		m.note(Event{Kind: Rebooted})
	}
	m.setPower(true)
}

// BootAgent notes that the machine, which its caller has started, runs Ironic's ramdisk.
func (m *Machine) BootAgent() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.live = Content{}
	m.note(Event{Kind: AgentBooted})
}

// BootISO notes that the machine, which its caller has started, runs a live image. It counts as a Deploy.
func (m *Machine) BootISO(image string, drive ConfigDrive) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if err := m.attempt(Deploy); err != nil {
		return err
	}
	m.live = Content{Image: image, ConfigDrive: drive}
	m.note(Event{Kind: ISOBooted, Image: image})
	return nil
}

// System returns what the machine runs when it is on: a live image, or else the first disk that holds an image.
func (m *Machine) System() Content {
	m.mu.Lock()
	defer m.mu.Unlock()
	if at := slices.IndexFunc(m.hardware.Disks, func(d Disk) bool { return d.Content.Image != "" }); at >= 0 && m.live.Image == "" {
		return m.hardware.Disks[at].Content
	}
	return m.live
}

// Inspect takes the inventory, whether through an agent or through the BMC.
func (m *Machine) Inspect() (Hardware, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if err := m.attempt(Inspection); err != nil {
		return Hardware{}, err
	}
	m.note(Event{Kind: Inspected})
	return m.hardware.clone(), nil
}

// WriteImage overwrites the disk of that name.
func (m *Machine) WriteImage(disk, image string, drive ConfigDrive) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	at := slices.IndexFunc(m.hardware.Disks, func(d Disk) bool { return d.Name == disk })
	if at < 0 {
		return fmt.Errorf("%s has no disk %s", m.name, disk)
	}
	if err := m.attempt(Deploy); err != nil {
		return err
	}
	m.hardware.Disks[at].eraseMetadata()
	m.hardware.Disks[at].Content = Content{Image: image, ConfigDrive: drive}
	m.note(Event{Kind: ImageWritten, Disk: disk, Image: image})
	return nil
}
