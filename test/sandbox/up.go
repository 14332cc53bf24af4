package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"
)

// lockFile is locked while a sandbox runs, and holds its control address once it is ready.
const lockFile = "sandbox.lock"

// Up runs a world in dir until the context ends. The file "ready" is written last, and removed first.
func Up(ctx context.Context, dir string, out io.Writer) (err error) {
	w := &world{}
	w.dir, err = filepath.Abs(dir)
	if err != nil {
		return err
	}
	defer func() {
		if ctx.Err() != nil {
			// A signal is how a sandbox is meant to end, even while it starts.
			err = nil
		}
		err = errors.Join(err, w.stop())
	}()
	if err := w.claimFolder(); err != nil {
		return err
	}
	if err := w.start(ctx); err != nil {
		return err
	}
	if err := errors.Join(
		w.addRack(ctx),
		w.addInstanceHA(ctx),
		os.Symlink(filepath.Join(w.assets.Kubernetes, "kubectl"), w.path("bin", "kubectl")),
		writeAtomically(w.path("clouds.yaml"), simulatedClouds(w.cloud.AuthURL())),
	); err != nil {
		return err
	}
	for _, step := range []func(context.Context) error{w.awaitRack, w.awaitInstanceHA, w.serveControl} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	if err := writeAtomically(w.path("ready"), ""); err != nil {
		return err
	}
	w.stops = append(w.stops, func() error { return os.RemoveAll(w.path("ready")) })
	_, _ = fmt.Fprintf(out, `The sandbox is up. Stop it with Ctrl-C. In another shell:

  export KUBECONFIG='%s' PATH='%s':"$PATH"
  kubectl create secret generic cloud --from-file='%s'
  kubectl apply -f config/samples/server.yaml
  kubectl get baremetalhosts
  kubectl get openstackservers --watch

To see an evacuation, crash one of compute1 to compute4:

  '%s' crash-host compute2 --dir '%s'
`, w.path("kubeconfig"), w.path("bin"), w.path("clouds.yaml"), os.Args[0], w.dir)
	<-ctx.Done()
	return nil
}

// claimFolder locks the folder, and clears what an earlier sandbox left in it. It overwrites nobody's own files.
func (w *world) claimFolder() error {
	lock := w.path(lockFile)
	if _, err := os.Stat(lock); err != nil {
		for _, name := range []string{"kubeconfig", "clouds.yaml", "ready", filepath.Join("bin", "kubectl")} {
			if _, err := os.Lstat(w.path(name)); err == nil {
				return fmt.Errorf("%s exists, and no sandbox wrote it: choose another --dir", w.path(name))
			}
		}
	}
	if err := os.MkdirAll(w.path("bin"), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(lock, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return err
	}
	w.stops = append(w.stops, file.Close)
	if syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) != nil {
		return fmt.Errorf("another sandbox runs in %s", w.dir)
	}
	return errors.Join(file.Truncate(0), os.RemoveAll(w.path("ready")), os.RemoveAll(w.path("bin", "kubectl")))
}
