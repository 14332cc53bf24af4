// Package rack has BMCs that speak Redfish and IPMI, for a real Ironic and for fencing.
// Behind a BMC is a model with a stand-in for Ironic's agent, or a QEMU guest, or any other Machine.
package rack

import (
	"context"
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/ironstack/ironstack/test/sim/metal"
)

// Machine is what a BMC controls. A metal.Machine brings all but Start and Stop.
type Machine interface {
	Name() string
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

// BMC is one machine's controller. All its listeners share one state. It calls Start and Stop under its lock.
type BMC struct {
	machine      Machine
	openSessions atomic.Int32

	mu   sync.Mutex
	boot Boot
	// once says that the device is chosen for the next start only.
	once     bool
	quirks   Quirks
	requests []Request
	lastOff  time.Time
	// stopping is set while a slow Off is under way.
	stopping *time.Timer
	closers  []func()
}

// NewBMC returns a BMC that boots from the disk, with UEFI.
func NewBMC(machine Machine) *BMC {
	return &BMC{machine: machine, boot: Boot{Device: Disk, UEFI: true}}
}

// ListenIPMI serves IPMI on a free UDP port of an address until Close, and returns the host and port.
func (b *BMC) ListenIPMI(ctx context.Context, address string) (string, error) {
	connection, err := new(net.ListenConfig).ListenPacket(ctx, "udp", net.JoinHostPort(address, "0"))
	if err != nil {
		return "", err
	}
	b.onClose(func() { _ = connection.Close() })
	go b.serveIPMI(connection)
	return connection.LocalAddr().String(), nil
}

// ListenRedfish serves Redfish over TLS on a free port of an address until Close, and returns the host and port.
// The certificate is signed by CA, and the machine is at SystemPath.
func (b *BMC) ListenRedfish(ctx context.Context, address string) (string, error) {
	server, err := listenTLS(ctx, address, b.redfish(), authority())
	if err != nil {
		return "", err
	}
	b.onClose(server.close)
	return server.address, nil
}

func (b *BMC) onClose(closer func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.closers = append(b.closers, closer)
}

// Close ends its listeners.
func (b *BMC) Close() {
	b.mu.Lock()
	closers := b.closers
	b.closers = nil
	b.mu.Unlock()
	for _, closer := range closers {
		closer()
	}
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

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// SystemUUID is the same over both protocols.
func (b *BMC) SystemUUID() uuid.UUID {
	return uuid.NewSHA1(uuid.NameSpaceOID, []byte(b.machine.Name()))
}
