package suite

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/pkg/doctor"
	"github.com/ironstack/ironstack/test/framework/env"
)

// Diagnose returns the verdict and the message of each check.
func (s *Scenario) Diagnose(status int, input string, args ...string) map[string]string {
	s.T.Helper()
	result, found := s.CLI(input, append([]string{"doctor", "-o", "json"}, args...)...), map[string]string{}
	s.Expect(result.Status).To(Equal(status), "%v", result)
	for _, check := range FromJSON[struct{ Items []doctor.Check }](s, result.Out).Items {
		s.Expect(check.Advice == "").To(Equal(check.Verdict == doctor.Passed), "%v", check)
		found[check.Subject] = fmt.Sprintf("%s: %s %s", check.Verdict, check.Message, check.Advice)
	}
	return found
}

// Command prepares a user's program, which finds nothing of this machine's own settings.
func (s *Scenario) Command(program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(s.Ctx, program, args...)
	command.Dir = s.T.TempDir()
	command.Env = []string{
		"HOME=" + command.Dir, "KUBECONFIG=" + s.Management.KubeconfigFile(), "PATH=" + Assets.Kubernetes,
		"OS_CLIENT_CONFIG_FILE=" + os.DevNull, "CLUSTERCTL_DISABLE_VERSIONCHECK=true",
	}
	return command
}

// TryCommand runs a user's program on the scenario's namespace, and returns all that it prints.
func (s *Scenario) TryCommand(program string, args ...string) (string, error) {
	output, err := s.Command(program, append(args, "--kubeconfig", s.Management.KubeconfigFile(), "--namespace", s.Namespace)...).
		CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s %v: %w\n%s", program, args, err, output)
	}
	return string(output), err
}

// ClusterctlProgram builds it, unless the cache has it.
func (s *Scenario) ClusterctlProgram() string {
	s.T.Helper()
	root, err := env.Root()
	s.Expect(err).NotTo(HaveOccurred())
	path, err := exec.CommandContext(s.Ctx, filepath.Join(root, "hack", "tool.sh"), "clusterctl").Output()
	s.Expect(err).NotTo(HaveOccurred())
	return strings.TrimSpace(string(path))
}

func IronstackProgram() string { return filepath.Join(Programs, "ironstack") }

func (s *Scenario) TryIronstack(args ...string) (string, error) {
	return s.TryCommand(IronstackProgram(), args...)
}

// Printed is what a run of ironstack has come to.
type Printed struct {
	Out, Err string
	Status   int
}

// CLI runs ironstack with the given standard input, and checks that it shows no password.
func (s *Scenario) CLI(input string, args ...string) Printed {
	s.T.Helper()
	var out, problems bytes.Buffer
	command := s.Command(IronstackProgram(), args...)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(input), &out, &problems
	s.Expect(command.Run()).To(Or(Succeed(), BeAssignableToTypeOf(&exec.ExitError{})))
	s.Expect(out.String() + problems.String()).NotTo(ContainSubstring("canary"))
	return Printed{out.String(), problems.String(), command.ProcessState.ExitCode()}
}

// Answering runs a command on the scenario's namespace, for a user who gives an answer.
func (s *Scenario) Answering(answer string, args ...string) Printed {
	s.T.Helper()
	return s.CLI(answer+"\n", append([]string{args[0], "-n", s.Namespace, "--timeout", EventuallyTimeout.String()}, args[1:]...)...)
}

func ContainsAll(parts ...string) OmegaMatcher {
	var each []OmegaMatcher
	for _, part := range parts {
		each = append(each, ContainSubstring(part))
	}
	return And(each...)
}

func Succeeds(out ...string) OmegaMatcher {
	return And(HaveField("Status", 0), HaveField("Out", ContainsAll(out...)))
}

func Fails(problems ...string) OmegaMatcher {
	return And(HaveField("Status", 1), HaveField("Err", ContainsAll(problems...)))
}

func FromJSON[T any](s *Scenario, text string) (value T) {
	s.T.Helper()
	s.Expect(json.Unmarshal([]byte(text), &value)).To(Succeed(), text)
	return value
}

func (s *Scenario) Saved(name, content string) string {
	file := filepath.Join(s.T.TempDir(), name)
	s.Expect(os.WriteFile(file, []byte(content), 0o600)).To(Succeed())
	return file
}

// KubectlApply applies manifests to the scenario's namespace.
func (s *Scenario) KubectlApply(manifests string) {
	s.T.Helper()
	s.Expect(s.TryCommand(filepath.Join(Assets.Kubernetes, "kubectl"), "apply", "-f", s.Saved("manifests.yaml", manifests))).
		Error().NotTo(HaveOccurred())
}

func (s *Scenario) Ironstack(command string) string {
	s.T.Helper()
	output, err := s.TryIronstack(command, "--timeout", EventuallyTimeout.String())
	s.Expect(err).NotTo(HaveOccurred())
	return output
}
