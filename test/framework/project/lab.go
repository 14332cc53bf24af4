package project

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/onsi/gomega"

	"github.com/ironstack/ironstack/test/framework/env"
)

// Lab is the real cloud of test/lab. Only a command under `test/lab/lab run` can reach it.
var Lab = Cloud{AuthURL: "http://10.77.0.10:5000/v3", Admin: "admin", Password: "lab"}

// OnCloudHost runs a command on the host of the lab's cloud. It works in a clean-up too.
func OnCloudHost(t testing.TB, args ...string) (string, error) {
	root, _ := env.Root()
	command := exec.CommandContext(context.WithoutCancel(t.Context()), filepath.Join(root, "test", "lab", "lab"),
		append([]string{"cloud"}, args...)...)
	output, err := command.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s: %w: %s", command, err, output)
	}
	return strings.TrimSpace(string(output)), nil
}

// hostsLock keeps two packages, which are two processes, apart. A process holds it until it ends, and only changes its mode.
var hostsLock = sync.OnceValues(func() (*os.File, error) {
	lab := os.Getenv("IRONSTACK_LAB")
	if lab == "" {
		return nil, errors.New("this test runs inside the lab: use make e2e")
	}
	return os.Create(filepath.Join(lab, "hosts.lock"))
})

// hostsTaken says that a test of this process is killing hosts.
var hostsTaken atomic.Bool

func lockHosts(t testing.TB, mode int) {
	t.Helper()
	g := gomega.NewWithT(t)
	file, err := hostsLock()
	g.Expect(err).NotTo(gomega.HaveOccurred())
	g.Expect(syscall.Flock(int(file.Fd()), mode)).To(gomega.Succeed())
}

// TakeLabHosts waits until a test that kills the lab's compute hosts has them to itself. The test must not be parallel.
func TakeLabHosts(t testing.TB) {
	t.Helper()
	lockHosts(t, syscall.LOCK_EX)
	hostsTaken.Store(true)
	t.Cleanup(func() { hostsTaken.Store(false) })
}

// ShareLabHosts waits until a test may have instances on them.
func ShareLabHosts(t testing.TB) {
	t.Helper()
	if !hostsTaken.Load() {
		lockHosts(t, syscall.LOCK_SH)
	}
}
