// Package helper is what runs beside keepalived, dnsmasq and Ironic in their pods. Each job is one command of cmd/helper.
package helper

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/ironstack/ironstack/internal/workload"
)

// tick is how often a job looks at its node.
const tick = 250 * time.Millisecond

// child is a program that a job starts and stops.
type child struct {
	command *exec.Cmd
	exited  chan struct{}
}

func startChild(program string, args ...string) (*child, error) {
	c := &child{command: exec.Command(program, args...), exited: make(chan struct{})} //nolint:noctx,gosec // stop ends it, and callers name a fixed program.
	c.command.Stdout, c.command.Stderr = os.Stdout, os.Stderr
	if err := c.command.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = c.command.Wait()
		close(c.exited)
	}()
	return c, nil
}

// crash returns an error if the child has ended by itself. A nil child has not.
func (c *child) crash() error {
	if c == nil {
		return nil
	}
	select {
	case <-c.exited:
		return fmt.Errorf("%s ended: %v", c.command.Args[0], c.command.ProcessState)
	default:
		return nil
	}
}

func (c *child) stop() {
	const grace = 5 * time.Second
	if c == nil {
		return
	}
	_ = c.command.Process.Signal(syscall.SIGTERM)
	select {
	case <-c.exited:
	case <-time.After(grace):
		_ = c.command.Process.Kill()
		<-c.exited
	}
}

// output runs a program to its end, and returns its last line. Its error says what went wrong in the program's words.
func output(ctx context.Context, program string, args ...string) (string, error) {
	var out, complaints strings.Builder
	command := exec.CommandContext(ctx, program, args...) //nolint:gosec // Callers name a fixed program.
	command.Stdout, command.Stderr = io.MultiWriter(&out, os.Stdout), io.MultiWriter(&complaints, os.Stderr)
	if err := command.Run(); err != nil {
		return "", fmt.Errorf("%s failed: %s", program, cmp.Or(workload.Gist(out.String()+complaints.String()), err.Error()))
	}
	text := strings.TrimSpace(out.String())
	return text[strings.LastIndex(text, "\n")+1:], nil
}

// every calls a function at once and then at each tick, until it fails or the context ends.
func every(ctx context.Context, wake <-chan struct{}, act func() error) error {
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for {
		if err := act(); err != nil && ctx.Err() == nil {
			return err
		}
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		case <-wake:
		}
	}
}

func sleep(ctx context.Context, pause time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(pause):
	}
}

// replaceFile writes a file so that a reader sees all of it or none.
func replaceFile(path string, mode os.FileMode, content io.Reader, accept func() error) error {
	file, err := os.CreateTemp(filepath.Dir(path), partialPrefix)
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	_, err = io.Copy(file, content)
	if err = errors.Join(err, file.Chmod(mode), file.Close()); err == nil && accept != nil {
		err = accept()
	}
	if err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

const (
	partialPrefix = "partial-"
	readable      = 0o644
)

func copyFile(from, to string, mode os.FileMode) error {
	source, err := os.Open(from) //nolint:gosec // The pod's spec names it.
	if err != nil {
		return err
	}
	return errors.Join(replaceFile(to, mode, source, nil), source.Close())
}

// Install makes folders, and copies this program and other files to where the containers of other images find them.
type Install struct {
	To      string
	Folders []string
	// Copies has the folder for each file.
	Copies map[string]string
}

// Run does so.
func (i *Install) Run(context.Context) error {
	const shared = 0o755
	self, err := os.Executable()
	for _, folder := range i.Folders {
		err = errors.Join(err, os.MkdirAll(folder, shared))
	}
	for file, folder := range i.Copies {
		err = errors.Join(err, copyFile(file, filepath.Join(folder, filepath.Base(file)), readable))
	}
	return errors.Join(err, copyFile(self, i.To, shared))
}
