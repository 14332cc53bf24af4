// Package rack gives a real Ironic machines to work on. Their BMCs speak Redfish and IPMI.
// Behind a BMC is a model with a stand-in for Ironic's agent, or a QEMU guest, or any other Machine.
package rack

import (
	"net"
	"sync"
	"testing"

	"github.com/ironstack/ironstack/test/sim/metal"
)

// Machine is what a BMC controls. A metal.Machine brings all but Start and Stop.
type Machine interface {
	Login() metal.Login
	Reachable() bool
	Hardware() metal.Hardware
	On() bool
	// Start powers the machine on, or resets it.
	Start(Boot)
	Stop()
}

// Device is something to boot from, as Redfish names it.
type Device string

// The devices that a BMC can choose.
const (
	Disk    Device = "Hdd"
	Network Device = "Pxe"
	CD      Device = "Cd"
)

// Boot is what a BMC tells the firmware.
type Boot struct {
	Device Device
	UEFI   bool
	// CD and Stick are the URLs of the virtual media that are inserted.
	CD, Stick string
}

// BMC is one machine's controller. All its listeners share one state, and close when the test ends.
type BMC struct {
	t       testing.TB
	machine Machine

	mu   sync.Mutex
	boot Boot
	// once says that the device is chosen for the next start only.
	once bool
}

// NewBMC returns a BMC that boots from the disk, with UEFI.
func NewBMC(t testing.TB, machine Machine) *BMC {
	return &BMC{t: t, machine: machine, boot: Boot{Device: Disk, UEFI: true}}
}

// ListenIPMI serves IPMI on a free UDP port of an address, and returns the host and port.
func (b *BMC) ListenIPMI(address string) string {
	connection, err := new(net.ListenConfig).ListenPacket(b.t.Context(), "udp", net.JoinHostPort(address, "0"))
	must(b.t, err)
	b.t.Cleanup(func() { _ = connection.Close() })
	go b.serveIPMI(connection)
	return connection.LocalAddr().String()
}

// ListenRedfish serves Redfish on a free port of an address, with a certificate that nobody trusts.
// It returns the host, the port and the system's path.
func (b *BMC) ListenRedfish(address string) string {
	server, err := listenTLS(b.t.Context(), address, b.redfish())
	must(b.t, err)
	b.t.Cleanup(server.close)
	return server.address + systemPath
}

func (b *BMC) settings() (boot Boot, once bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.boot, b.once
}

func (b *BMC) change(edit func(boot *Boot, once *bool)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	edit(&b.boot, &b.once)
}

func (b *BMC) reset() {
	b.change(func(boot *Boot, once *bool) {
		b.machine.Start(*boot)
		if *once {
			boot.Device, *once = Disk, false
		}
	})
}

func (b *BMC) powerOn() {
	if !b.machine.On() {
		b.reset()
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
