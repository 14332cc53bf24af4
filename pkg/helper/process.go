// Package helper is what runs beside keepalived, dnsmasq and Ironic in their pods. Each job is one command of cmd/helper.
package helper

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/ironstack/ironstack/pkg/workload"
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
