package project

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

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

// hostsLock is what keeps two packages, which are two processes, apart. It is given up when the test ends.
func hostsLock(t testing.TB) int {
	t.Helper()
	g, lab := gomega.NewWithT(t), os.Getenv("IRONSTACK_LAB")
	g.Expect(lab).NotTo(gomega.BeEmpty(), "this test runs inside the lab: use make e2e")
	file, err := os.Create(filepath.Join(lab, "hosts.lock"))
	g.Expect(err).NotTo(gomega.HaveOccurred())
	t.Cleanup(func() { g.Expect(file.Close()).To(gomega.Succeed()) })
	return int(file.Fd())
}

// TakeLabHosts waits until a test that kills the lab's compute hosts has them to itself.
func TakeLabHosts(t testing.TB) {
	t.Helper()
	gomega.NewWithT(t).Expect(syscall.Flock(hostsLock(t), syscall.LOCK_EX)).To(gomega.Succeed())
}

// ShareLabHosts waits until a test may have instances on them. It polls, so as not to come between two tests that take them.
func ShareLabHosts(t testing.TB) {
	t.Helper()
	gomega.NewWithT(t).Eventually(syscall.Flock, 20*time.Minute, 2*time.Second).
		WithArguments(hostsLock(t), syscall.LOCK_SH|syscall.LOCK_NB).Should(gomega.Succeed())
}
