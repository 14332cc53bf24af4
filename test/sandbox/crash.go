package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// CrashHost hangs a compute host of the sandbox that runs in dir.
func CrashHost(ctx context.Context, dir, name string, out io.Writer) error {
	address, err := controlAddress(dir)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+address+"/crash", strings.NewReader(name))
	if err != nil {
		return err
	}
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		return fmt.Errorf("the sandbox in %s does not answer: %w", dir, err)
	}
	text, err := io.ReadAll(reply.Body)
	if err := errors.Join(err, reply.Body.Close()); err != nil {
		return err
	}
	if reply.StatusCode != http.StatusOK {
		return errors.New(strings.TrimSpace(string(text)))
	}
	_, err = out.Write(text)
	return err
}

// controlAddress trusts the lock file only while it is held: the port of a sandbox that was killed may be someone else's by now.
func controlAddress(dir string) (string, error) {
	absent := fmt.Errorf("no sandbox runs in %s: start one with `sandbox up --dir` and that folder", dir)
	lock, err := os.Open(filepath.Join(dir, lockFile))
	if errors.Is(err, os.ErrNotExist) {
		return "", absent
	} else if err != nil {
		return "", err
	}
	defer func() { _ = lock.Close() }()
	if syscall.Flock(int(lock.Fd()), syscall.LOCK_SH|syscall.LOCK_NB) == nil {
		return "", absent
	}
	address, err := io.ReadAll(lock)
	if err == nil && len(address) == 0 {
		err = fmt.Errorf("the sandbox is still starting: wait for %s", filepath.Join(dir, "ready"))
	}
	return string(address), err
}

// serveControl listens for CrashHost, and writes its address into the lock file.
func (w *world) serveControl(ctx context.Context) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /crash", func(reply http.ResponseWriter, request *http.Request) {
		name, _ := io.ReadAll(request.Body)
		if err := w.crash(string(name), reply); err != nil {
			http.Error(reply, err.Error(), http.StatusConflict)
		}
	})
	server := &http.Server{Handler: mux, ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }()
	w.stops = append(w.stops, server.Close)
	return os.WriteFile(w.path(lockFile), []byte(listener.Addr().String()), 0o600)
}

func (w *world) crash(name string, out io.Writer) error {
	host := w.cloud.Host(name)
	if host == nil {
		var known []string
		for _, each := range w.cloud.Hosts() {
			known = append(known, each.Name+", with "+w.instancesOn(each.Name))
		}
		return fmt.Errorf("the sandbox has no compute host %q. It has:\n  %s", name, strings.Join(known, "\n  "))
	}
	if !host.Up() {
		return fmt.Errorf("%s is down already: see `kubectl get hostevacuations` and `kubectl describe instanceha`", name)
	}
	host.Crash()
	_, err := fmt.Fprintf(out,
		"%s has crashed, with %s. Its power is still on. To follow:\n\n  kubectl get hostevacuations --watch\n", name, w.instancesOn(name))
	return err
}

func (w *world) instancesOn(host string) string {
	var names []string
	for _, guest := range w.cloud.Guests() {
		if guest.Host == host {
			names = append(names, guest.Name)
		}
	}
	return cmp.Or(strings.Join(names, ", "), "no instance")
}
