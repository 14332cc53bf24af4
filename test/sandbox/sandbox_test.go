package sandbox_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/test/framework/env"
)

const eventuallyTimeout = 3 * time.Minute

const metalServer = `{apiVersion: ironstack.cluster.x-k8s.io/v1alpha1, kind: BareMetalServer, metadata: {name: db}, spec: {failureDomain: r1,
  requirements: {minCPUs: 48}, image: {url: "https://images.example/ubuntu.qcow2", checksum: 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08}}}`

// startDemo runs the demo on the cloud sim, with its folder in scratch.
func startDemo(t *testing.T, programs, scratch string, variables []string) *env.Process {
	t.Helper()
	demo, err := env.StartProcess(filepath.Join(t.TempDir(), "log"), "env",
		slices.Concat(variables,
			[]string{"TMPDIR=" + scratch, programs + "/sandbox", "demo", "--cloud=sim", "--flavor=small", "--image=ubuntu"})...)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	t.Cleanup(demo.Stop)
	return demo
}

func said(program *env.Process) (string, error) {
	text, err := os.ReadFile(program.Log)
	return string(text), err
}

// TestSandbox follows the steps that the sandbox prints, and then runs the demo against its cloud as against a user's.
func TestSandbox(t *testing.T) {
	t.Parallel()
	g, dir := NewWithT(t), filepath.Join(t.TempDir(), "with space")
	g.SetDefaultEventuallyTimeout(eventuallyTimeout)
	g.SetDefaultEventuallyPollingInterval(time.Second)
	programs, err := env.Programs(t.Context(), t.TempDir())
	g.Expect(err).NotTo(HaveOccurred())
	variables := []string{
		"KUBECONFIG=" + dir + "/kubeconfig", "KUBECACHEDIR=" + dir + "/cache", "OS_CLIENT_CONFIG_FILE=" + dir + "/clouds.yaml",
		"OS_CLIENT_SECURE_FILE=", "OS_PASSWORD=", "OS_CACERT=", "CLOUD=", "FLAVOR=", "IMAGE=", "NETWORK=",
	}
	run := func(program string, args ...string) (string, error) {
		command := exec.CommandContext(t.Context(), program, args...)
		command.Env = append(os.Environ(), variables...)
		output, err := command.CombinedOutput()
		if err != nil {
			return "", fmt.Errorf("%w: %s", err, output)
		}
		return string(output), nil
	}
	kubectl := func(args ...string) (string, error) { return run(dir+"/bin/kubectl", args...) }
	managerPID := func() (int, error) {
		text, _ := os.ReadFile(dir + "/manager.pid")
		return strconv.Atoi(strings.TrimSpace(string(text)))
	}

	sandbox, err := env.StartProcess(filepath.Join(t.TempDir(), "log"), programs+"/sandbox", "up", "--dir", dir)
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(sandbox.Stop)
	g.Eventually(dir + "/ready").Should(BeARegularFile())
	g.Expect(kubectl("get", "baremetalhosts", "--no-headers")).To(MatchRegexp(`^(host-\d +True +Ready +Free .*\n){6}$`))
	g.Expect(run(programs+"/sandbox", "up", "--dir", dir)).Error().To(MatchError(ContainSubstring("another sandbox runs")))

	first, err := managerPID()
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(syscall.Kill(first, syscall.SIGKILL)).To(Succeed())
	g.Expect(kubectl("create", "secret", "generic", "cloud", "--from-file", dir+"/clouds.yaml")).Error().NotTo(HaveOccurred())
	g.Expect(kubectl("apply", "-f", "../../config/samples/server.yaml")).Error().NotTo(HaveOccurred())
	g.Eventually(kubectl).WithArguments("get", "ironstack").Should(MatchRegexp(`web +True +Ready +ACTIVE +10\.0\.0\.2 `))
	g.Expect(os.WriteFile(dir+"/db.yaml", []byte(metalServer), 0o600)).To(Succeed())
	g.Expect(kubectl("apply", "-f", dir+"/db.yaml")).Error().NotTo(HaveOccurred())
	g.Eventually(kubectl).WithArguments("get", "ironstack").Should(And(
		MatchRegexp(`db +True +Ready +host-3 +Running `), MatchRegexp(`host-3 +True +Ready +Deployed +default/db +Running +64 +262144 +1x`),
		MatchRegexp(`host-5 +True +Ready +Free +Stopped +32 `)))
	second, err := managerPID()
	g.Expect(second, err).NotTo(Equal(first))

	crash := func(host string) (string, error) { return run(programs+"/sandbox", "crash-host", host, "--dir", dir) }
	g.Expect(crash("host-1")).Error().
		To(MatchError(And(ContainSubstring(`no compute host "host-1"`), ContainSubstring("compute2, with web"))))
	g.Expect(crash("compute2")).To(HavePrefix("compute2 has crashed, with web."))
	g.Expect(crash("compute2")).Error().To(MatchError(ContainSubstring("down already")))

	g.Expect(run(programs+"/sandbox", "demo", "--cloud=other", "--flavor=small", "--image=ubuntu")).Error().
		To(MatchError(ContainSubstring(`it has "sim", "sim-admin"`)))
	scratch := t.TempDir()
	whole := startDemo(t, programs, scratch, variables)
	g.Eventually(said).WithArguments(whole).Should(ContainSubstring("ready at 10.0.0.3 in az"))
	// The second runs beside the rest of the first, to save time.
	interrupted := startDemo(t, programs, scratch, variables)
	g.Eventually(said).WithArguments(interrupted).Should(MatchRegexp(`control-plane\S* +(building|ready)`))
	g.Expect(syscall.Kill(interrupted.PID(), syscall.SIGINT)).To(Succeed())
	for demo, end := range map[*env.Process]string{whole: "Done in", interrupted: "interrupted. Nothing that it made is left"} {
		g.Eventually(demo.Exited()).Should(BeClosed())
		g.Expect(said(demo)).To(And(ContainSubstring(end), Not(ContainSubstring("Error"))))
		g.Expect(demo.ExitCode()).To(BeZero())
	}
	g.Expect(os.ReadDir(scratch)).To(BeEmpty())
	g.Expect(crash("none")).Error().To(MatchError(And(ContainSubstring("with web"), Not(ContainSubstring("demo-")))),
		"the instances that are left")
	g.Eventually(kubectl).WithArguments("get", "hostevacuations").Should(MatchRegexp(`compute2 +Completed +1 LeftOnHost `))
	g.Eventually(kubectl).WithArguments("get", "ironstack").
		Should(MatchRegexp(`web +True +Ready +ACTIVE `), "it has a local disk, and is started in place")

	sandbox.Stop()
	g.Expect(sandbox.ExitCode()).To(BeZero())
	g.Expect(dir + "/ready").NotTo(BeAnExistingFile())
	g.Expect(syscall.Kill(second, 0)).To(MatchError(syscall.ESRCH))
	g.Expect(crash("compute2")).Error().To(MatchError(ContainSubstring("no sandbox runs")))
}

func TestDemoNeedsNothingAndLeavesNothing(t *testing.T) {
	t.Parallel()
	g, scratch := NewWithT(t), t.TempDir()
	programs, err := env.Programs(t.Context(), t.TempDir())
	g.Expect(err).NotTo(HaveOccurred())
	demo := exec.CommandContext(t.Context(), programs+"/sandbox", "demo")
	demo.Env = append(os.Environ(), "CLOUD=", "TMPDIR="+scratch)
	story, err := demo.CombinedOutput()
	g.Expect(err).NotTo(HaveOccurred(), "%s", story)
	g.Expect(string(story)).To(And(ContainSubstring("ready on host-2 in r1"), ContainSubstring("ready on host-5 in r2"),
		ContainSubstring("All 6 hosts are enrolled again"), MatchRegexp(`(?s)s  Fencing .*s  Evacuating .*s  Completed `),
		MatchRegexp(`-volume-\S+ is on a volume: it keeps`), MatchRegexp(`-workers-\S+ would have come back with a blank disk`),
		ContainSubstring("All 5 Machines are healthy again"), ContainSubstring("Done in")))
	g.Expect(os.ReadDir(scratch)).To(BeEmpty())
}
