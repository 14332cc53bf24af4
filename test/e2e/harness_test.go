//go:build e2e

package e2e

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/pkg/kinds"
	"github.com/ironstack/ironstack/test/framework/env"
	"github.com/ironstack/ironstack/test/framework/project"
)

// hostIP is where the pods of the lab reach this test.
const hostIP = "10.77.0.1"

// user is someone with kubectl, clusterctl and a project.
type user struct {
	*WithT
	t           testing.TB
	kube        client.Client
	cloud       *project.Project
	root        string
	config      string
	environment []string
}

func newUser(t testing.TB) *user {
	t.Helper()
	ctrl.SetLogger(logr.Discard())
	u := &user{WithT: NewWithT(t), t: t, config: filepath.Join(t.TempDir(), "clusterctl.yaml")}
	u.SetDefaultEventuallyTimeout(10 * time.Minute)
	u.SetDefaultEventuallyPollingInterval(time.Second)
	u.Expect(os.Getenv("IRONSTACK_LAB")).NotTo(BeEmpty(), "this test runs inside the lab: use make e2e")

	var err error
	u.kube, err = client.New(ctrl.GetConfigOrDie(), client.Options{Scheme: kinds.NewScheme()})
	u.Expect(err).NotTo(HaveOccurred())
	u.cloud = project.New(t, project.Lab)
	u.environment = []string{"XDG_CONFIG_HOME=" + t.TempDir(), "KUBECACHEDIR=" + t.TempDir()}

	u.root, err = env.Root()
	u.Expect(err).NotTo(HaveOccurred())
	u.useRelease(filepath.Join(u.root, "dist"))
	return u
}

// useRelease points clusterctl at a release. The lab has no way out, so its own list of Cluster API's providers comes first.
func (u *user) useRelease(folder string) {
	offline := u.read(filepath.Join(os.Getenv("IRONSTACK_LAB"), "providers", "clusterctl.yaml"))
	released := u.read(filepath.Join(folder, "clusterctl.yaml"))
	u.Expect(os.WriteFile(u.config, append(offline, bytes.TrimPrefix(released, []byte("providers:\n"))...), 0o600)).To(Succeed())
}

func (u *user) read(path string) []byte {
	text, err := os.ReadFile(path)
	u.Expect(err).NotTo(HaveOccurred())
	return text
}

// try works in a clean-up too.
func (u *user) try(input, program string, args ...string) (output string, err error) {
	command := exec.CommandContext(context.WithoutCancel(u.t.Context()), program, args...)
	var complaints strings.Builder
	command.Stdin, command.Stderr, command.Env = strings.NewReader(input), &complaints, append(os.Environ(), u.environment...)
	text, err := command.Output()
	if err != nil {
		err = fmt.Errorf("%s %v: %w\n%s", program, args, err, complaints.String())
	}
	return strings.TrimSpace(string(text)), err
}

func (u *user) run(input, program string, args ...string) string {
	u.t.Helper()
	output, err := u.try(input, program, args...)
	u.Expect(err).NotTo(HaveOccurred())
	return output
}

func (u *user) kubectl(args ...string) string {
	u.t.Helper()
	return u.run("", "kubectl", args...)
}

func (u *user) clusterctl(args ...string) string {
	u.t.Helper()
	return u.run("", "clusterctl", append(args, "--config", u.config)...)
}

// apply waits out the webhooks of Cluster API, which clusterctl does not.
func (u *user) apply(manifest string) {
	u.t.Helper()
	u.Eventually(func() (string, error) { return u.try(manifest, "kubectl", "apply", "--dry-run=server", "-f", "-") }).ShouldNot(BeEmpty())
	u.run(manifest, "kubectl", "apply", "-f", "-")
}

func (u *user) step(name string, act func()) {
	u.t.Helper()
	begun := time.Now()
	act()
	u.t.Logf("%5.1f s  %s", time.Since(begun).Seconds(), name)
}

func sideBySide(t *testing.T, stories map[string]func(*testing.T)) (passed bool) {
	t.Helper()
	return env.SideBySide(t, stories, func(t *testing.T, story func(*testing.T)) { story(t) })
}
