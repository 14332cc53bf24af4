package sandbox

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/ironstack/ironstack/test/framework/env"
)

// superviseManager runs the manager that lies beside this program, and starts it again whenever it dies.
func (w *world) superviseManager(ctx context.Context) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	health, err := env.FreeAddress(ctx)
	if err != nil {
		return err
	}
	launch := func() (*env.Process, error) {
		manager, err := w.management.StartManager(filepath.Dir(self), w.path("manager.log"), "--health-addr", health)
		if err != nil {
			return nil, fmt.Errorf("starting the manager (make build puts it beside this program): %w", err)
		}
		return manager, writeAtomically(w.path("manager.pid"), strconv.Itoa(manager.PID())+"\n")
	}
	manager, err := launch()
	if manager == nil {
		return err
	}
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		keepRunning(manager, launch, stopping)
	}()
	w.stops = append(w.stops, func() error {
		close(stopping)
		<-stopped
		return os.Remove(w.path("manager.pid"))
	})
	return errors.Join(err, manager.Await(ctx, func() bool { return answers(ctx, "http://"+health+"/readyz") }))
}

func keepRunning(current *env.Process, launch func() (*env.Process, error), stopping <-chan struct{}) {
	const restartPause = 500 * time.Millisecond
	for {
		select {
		case <-stopping:
			current.Kill()
			return
		case <-current.Exited():
		}
		select {
		case <-stopping:
			return
		case <-time.After(restartPause):
		}
		next, err := launch()
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
		}
		if next != nil {
			current = next
		}
	}
}

func answers(ctx context.Context, url string) bool {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return false
	}
	reply, err := http.DefaultClient.Do(request)
	return err == nil && reply.Body.Close() == nil && reply.StatusCode == http.StatusOK
}
