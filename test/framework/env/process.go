package env

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

// Process is a program that runs in the background.
type Process struct {
	// Log is the file with its output.
	Log     string
	command *exec.Cmd
	exited  chan struct{}
}

// StartProcess starts a program, and appends its output to a file.
func StartProcess(log, program string, args ...string) (*Process, error) {
	return startProcess(log, nil, program, args)
}

func startProcess(log string, environment []string, program string, args []string) (*Process, error) {
	output, err := openLog(log)
	if err != nil {
		return nil, err
	}
	defer func() { _ = output.Close() }()
	p := &Process{Log: log, command: exec.Command(program, args...), exited: make(chan struct{})} //nolint:noctx // Stop ends it.
	p.command.Env = append(os.Environ(), environment...)
	p.command.Stdout, p.command.Stderr = output, output
	// In a group of its own it outlives Ctrl-C, and can finish a clean-up.
	p.command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := p.command.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = p.command.Wait()
		close(p.exited)
	}()
	return p, nil
}

func openLog(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
}

// PID returns the process's ID.
func (p *Process) PID() int { return p.command.Process.Pid }

// Exited is closed when the process has ended.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// ExitCode returns the code of a process that has ended.
func (p *Process) ExitCode() int { return p.command.ProcessState.ExitCode() }

// Kill ends the process as a crash would.
func (p *Process) Kill() {
	_ = p.command.Process.Kill()
	<-p.exited
}

// Freeze stops the process where it is, until the returned function is called.
func (p *Process) Freeze() (thaw func()) {
	_ = p.command.Process.Signal(syscall.SIGSTOP)
	return func() { _ = p.command.Process.Signal(syscall.SIGCONT) }
}

// Stop asks the process to end, and kills it if it does not.
func (p *Process) Stop() {
	_ = p.command.Process.Signal(syscall.SIGTERM)
	select {
	case <-p.exited:
	case <-time.After(time.Minute):
		p.Kill()
	}
}

// Await polls until a check passes, and fails if the process ends first.
func (p *Process) Await(ctx context.Context, passes func() bool) error {
	err := wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, 3*time.Minute, true, func(context.Context) (bool, error) {
		select {
		case <-p.exited:
			return false, fmt.Errorf("it exited with code %d", p.ExitCode())
		default:
			return passes(), nil
		}
	})
	if err != nil {
		return fmt.Errorf("waiting for %s (see %s): %w", p.command.Path, p.Log, err)
	}
	return nil
}
