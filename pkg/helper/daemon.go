package helper

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/ironstack/ironstack/pkg/keepalived"
	"github.com/ironstack/ironstack/pkg/workload"
)

// daemon is one keepalived. Its files are in a folder of its pod, so several can run on a node.
type daemon struct {
	dir     string
	process *child
	text    []byte
	tracked map[string]string
	// placed are the addresses that it may have put on an interface. They are on disk too, for after a crash.
	placed []placement

	// running is the last configuration that worked, and verdict what the listener on its interface last said of it.
	running   keepalived.Config
	verdict   keepalived.Verdict
	listeners map[string]*listener
}

type placement struct {
	Interface string       `json:"interface"`
	Address   netip.Prefix `json:"address"`
}

// newDaemon removes what an earlier container of the pod left on the node: a killed keepalived leaves its addresses.
func newDaemon(dir string) (*daemon, error) {
	d := &daemon{dir: dir, tracked: map[string]string{}, listeners: map[string]*listener{}}
	if err := os.RemoveAll(d.path(workload.StandingFile)); err != nil {
		return nil, err
	}
	left, err := os.ReadFile(d.path("placed.json"))
	if errors.Is(err, fs.ErrNotExist) {
		return d, nil
	}
	if err := errors.Join(err, json.Unmarshal(left, &d.placed)); err != nil {
		return nil, err
	}
	return d, d.stop()
}

func (d *daemon) path(name string) string { return filepath.Join(d.dir, name) }

// apply makes keepalived run a configuration, if its own check passes. Otherwise the last one stays.
// Only the open addresses may be held, and only under a router ID that no other router has.
func (d *daemon) apply(ctx context.Context, config keepalived.Config, open map[netip.Addr]bool) error {
	config.Dir = d.dir
	if err := d.configure(ctx, config, open); err != nil {
		return err
	}
	d.running = config
	return d.setGates(ctx, open)
}

func (d *daemon) configure(ctx context.Context, config keepalived.Config, open map[netip.Addr]bool) error {
	if len(config.Routers) == 0 {
		return d.stop()
	}
	text, err := config.Render()
	if err != nil || bytes.Equal(text, d.text) {
		return err
	}
	if err := d.prepareGates(ctx, config, open); err != nil {
		return err
	}
	placed := slices.Clone(d.placed)
	for _, router := range config.Routers {
		if each := (placement{config.Interface, router.Address}); !slices.Contains(placed, each) {
			placed = append(placed, each)
		}
	}
	if err := d.install(ctx, text); err != nil {
		return err
	}
	if err := d.record(placed); err != nil {
		return err
	}
	// After a failure from here on, nobody knows which file keepalived runs.
	d.text = nil
	if err := d.load(ctx); err != nil {
		return err
	}
	d.text = text
	return nil
}

// noteStanding lets the container's startup probe pass.
func (d *daemon) noteStanding() error {
	if _, err := os.Stat(d.path(workload.StandingFile)); err == nil {
		return nil
	}
	return os.WriteFile(d.path(workload.StandingFile), nil, 0o600)
}

func (d *daemon) install(ctx context.Context, text []byte) error {
	candidate := d.path("candidate.conf")
	if err := os.WriteFile(candidate, text, 0o600); err != nil {
		return err
	}
	if _, err := output(ctx, "keepalived", "--config-test", "--use-file", candidate); err != nil {
		return err
	}
	return os.Rename(candidate, d.path("keepalived.conf"))
}

// load starts keepalived, or has it read its file again, and waits until it has.
func (d *daemon) load(ctx context.Context) (err error) {
	if d.process != nil {
		slog.Info("Reloading keepalived")
		marker := d.path(keepalived.ReloadFile)
		if err := errors.Join(os.WriteFile(marker, nil, 0o600), d.process.command.Process.Signal(syscall.SIGHUP)); err != nil {
			return err
		}
		return d.await(ctx, func() bool {
			_, err := os.Stat(marker)
			return errors.Is(err, fs.ErrNotExist)
		})
	}
	args := []string{"--dont-fork", "--log-console", "--no-syslog", "--vrrp", "--dont-respawn", "--use-file", d.path("keepalived.conf")}
	for _, pidFile := range []string{"pid", "vrrp_pid", "checkers_pid", "bfd_pid"} {
		// The file of an earlier container names a process that may exist again, and keepalived would then exit.
		if err := os.RemoveAll(d.path(pidFile)); err != nil {
			return err
		}
		args = append(args, "--"+pidFile, d.path(pidFile))
	}
	d.process, err = startChild("keepalived", args...)
	if err != nil {
		return err
	}
	// Until its worker runs, a SIGHUP would end it.
	return d.await(ctx, func() bool {
		written, err := os.Stat(d.path("vrrp_pid"))
		return err == nil && written.Size() > 0
	})
}

func (d *daemon) await(ctx context.Context, done func() bool) error {
	const period, timeout = 20 * time.Millisecond, 30 * time.Second
	err := wait.PollUntilContextTimeout(ctx, period, timeout, false, func(context.Context) (bool, error) {
		return done(), d.process.crash()
	})
	if err != nil {
		return fmt.Errorf("waiting for keepalived to read its file: %w", err)
	}
	return nil
}

func (d *daemon) record(placed []placement) error {
	text, err := json.Marshal(placed)
	if err != nil {
		return err
	}
	d.placed = placed
	return replaceFile(d.path("placed.json"), readable, bytes.NewReader(text), nil)
}

// forgetDropped strikes the addresses that keepalived has let go of and no longer has. Another group may take them.
func (d *daemon) forgetDropped() error {
	config := d.running
	kept := slices.DeleteFunc(slices.Clone(d.placed), func(each placement) bool {
		if each.Interface == config.Interface &&
			slices.ContainsFunc(config.Routers, func(router keepalived.Router) bool { return router.Address == each.Address }) {
			return false
		}
		present, _ := addressesOf(each.Interface)
		return !slices.Contains(present, each.Address)
	})
	if len(kept) == len(d.placed) {
		return nil
	}
	return d.record(kept)
}

// stop ends keepalived, and removes the addresses that it did not.
func (d *daemon) stop() error {
	d.process.stop()
	d.process, d.text = nil, nil
	if len(d.placed) == 0 {
		return nil
	}
	for _, each := range d.placed {
		if err := removeAddress(each.Interface, each.Address); err != nil {
			return err
		}
	}
	return d.record(nil)
}
