package rack

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"testing"

	"github.com/ironstack/ironstack/test/sim/metal"
)

// GuestSpec says how a Guest is connected.
type GuestSpec struct {
	Name  string
	Login metal.Login
	// Tap is the device of its card, in the named network namespace.
	Tap, Namespace string
	// Console is the file to which its serial port writes.
	Console string
}

// Guest is a QEMU guest under software emulation, with UEFI, one card, two disks and a USB stick. It has no virtual CD.
type Guest struct {
	// The model holds the login and the power, and journals only the power.
	*metal.Machine
	t    testing.TB
	spec GuestSpec
	// Root is on virtio, Data is a larger NVMe drive, and Stick is the smallest.
	Root, Data, Stick DiskFile

	mu sync.Mutex
	// halt returns when QEMU has ended.
	halt func()
}

// NewGuest returns a guest with blank disks.
func NewGuest(t testing.TB, spec GuestSpec) *Guest {
	hardware := metal.Hardware{
		Architecture: "x86_64", CPUs: 1, MemoryMiB: 3 << 10,
		NICs: metal.Typical(spec.Name).NICs[:1],
	}
	g := &Guest{
		Machine: metal.New(metal.Spec{Name: spec.Name, Hardware: hardware, Login: spec.Login}),
		t:       t, spec: spec, halt: func() {},
		Root: newDiskFile(t, "root", 6<<30), Data: newDiskFile(t, "data", 7<<30), Stick: newDiskFile(t, "stick", 5<<30),
	}
	must(t, os.WriteFile(spec.Console, nil, 0o600))
	t.Cleanup(g.Stop)
	return g
}

// Console returns all that the guest has written to its serial port.
func (g *Guest) Console() (string, error) {
	text, err := os.ReadFile(g.spec.Console)
	return string(text), err
}

// Start powers the guest on, or resets it.
func (g *Guest) Start(boot Boot) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.halt()
	ctx, kill := context.WithCancel(g.t.Context())
	qemu, ended := exec.CommandContext(ctx, "nsenter", g.arguments(boot)...), make(chan struct{})
	g.halt = func() { kill(); <-ended }
	g.SetPower(true)
	go func() {
		defer close(ended)
		// QEMU also ends when the guest powers itself off.
		if output, err := qemu.CombinedOutput(); err != nil && ctx.Err() == nil {
			g.t.Errorf("QEMU: %v\n%s", err, output)
		}
		g.SetPower(false)
	}()
}

// Stop powers the guest off.
func (g *Guest) Stop() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.halt()
}

func (g *Guest) arguments(boot Boot) []string {
	hardware := g.Hardware()
	return []string{
		"--net=/run/netns/" + g.spec.Namespace, "qemu-system-x86_64",
		"-nodefaults", "-display", "none", "-machine", "q35,accel=tcg", "-bios", "/usr/share/ovmf/OVMF.fd",
		"-smp", fmt.Sprint(hardware.CPUs), "-m", fmt.Sprint(hardware.MemoryMiB), "-device", "virtio-rng-pci",
		"-chardev", "file,id=console,append=on,path=" + g.spec.Console, "-serial", "chardev:console",
		"-drive", g.Root.drive(), "-device", "virtio-blk-pci,bootindex=2," + g.Root.device(),
		"-drive", g.Data.drive(), "-device", "nvme," + g.Data.device(),
		"-drive", g.Stick.drive(), "-device", "qemu-xhci", "-device", "usb-storage," + g.Stick.device(),
		"-netdev", "tap,id=card,script=no,downscript=no,ifname=" + g.spec.Tap,
		// Without QEMU's own iPXE in the card, the firmware must fetch ours.
		"-device", "virtio-net-pci,netdev=card,romfile=,mac=" + hardware.NICs[0].MAC + choose(boot.Device == Network, ",bootindex=1", ""),
	}
}
