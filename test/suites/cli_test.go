package suites

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	. "github.com/onsi/gomega"
)

// command prepares a user's program, which finds nothing of this machine's own settings.
func (s *scenario) command(program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(s.ctx, program, args...)
	command.Dir = s.t.TempDir()
	command.Env = []string{
		"HOME=" + command.Dir, "KUBECONFIG=" + s.management.KubeconfigFile(), "PATH=" + world.assets.Kubernetes,
		"OS_CLIENT_CONFIG_FILE=" + os.DevNull, "CLUSTERCTL_DISABLE_VERSIONCHECK=true",
	}
	return command
}

// tryCommand runs a user's program on the scenario's namespace, and returns all that it prints.
func (s *scenario) tryCommand(program string, args ...string) (string, error) {
	output, err := s.command(program, append(args, "--kubeconfig", s.management.KubeconfigFile(), "--namespace", s.namespace)...).
		CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s %v: %w\n%s", program, args, err, output)
	}
	return string(output), err
}

// clusterctlProgram builds it, unless the cache has it.
func (s *scenario) clusterctlProgram() string {
	s.t.Helper()
	path, err := exec.CommandContext(s.ctx, "../../hack/tool.sh", "clusterctl").Output()
	s.Expect(err).NotTo(HaveOccurred())
	return strings.TrimSpace(string(path))
}

func ironstackProgram() string { return filepath.Join(world.programs, "ironstack") }

func (s *scenario) tryIronstack(args ...string) (string, error) {
	return s.tryCommand(ironstackProgram(), args...)
}

// printed is what a run of ironstack has come to.
type printed struct {
	Out, Err string
	Status   int
}

// cli runs ironstack with the given standard input, and checks that it shows no password.
func (s *scenario) cli(input string, args ...string) printed {
	s.t.Helper()
	var out, problems bytes.Buffer
	command := s.command(ironstackProgram(), args...)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(input), &out, &problems
	s.Expect(command.Run()).To(Or(Succeed(), BeAssignableToTypeOf(&exec.ExitError{})))
	s.Expect(out.String() + problems.String()).NotTo(ContainSubstring("canary"))
	return printed{out.String(), problems.String(), command.ProcessState.ExitCode()}
}

// answering runs a command on the scenario's namespace, for a user who gives an answer.
func (s *scenario) answering(answer string, args ...string) printed {
	s.t.Helper()
	return s.cli(answer+"\n", append([]string{args[0], "-n", s.namespace, "--timeout", eventuallyTimeout.String()}, args[1:]...)...)
}

func containsAll(parts ...string) OmegaMatcher {
	var each []OmegaMatcher
	for _, part := range parts {
		each = append(each, ContainSubstring(part))
	}
	return And(each...)
}

func succeeds(out ...string) OmegaMatcher {
	return And(HaveField("Status", 0), HaveField("Out", containsAll(out...)))
}

func fails(problems ...string) OmegaMatcher {
	return And(HaveField("Status", 1), HaveField("Err", containsAll(problems...)))
}

func fromJSON[T any](s *scenario, text string) (value T) {
	s.t.Helper()
	s.Expect(json.Unmarshal([]byte(text), &value)).To(Succeed(), text)
	return value
}

func (s *scenario) saved(name, content string) string {
	file := filepath.Join(s.t.TempDir(), name)
	s.Expect(os.WriteFile(file, []byte(content), 0o600)).To(Succeed())
	return file
}

// kubectlApply applies manifests to the scenario's namespace.
func (s *scenario) kubectlApply(manifests string) {
	s.t.Helper()
	s.Expect(s.tryCommand(filepath.Join(world.assets.Kubernetes, "kubectl"), "apply", "-f", s.saved("manifests.yaml", manifests))).
		Error().NotTo(HaveOccurred())
}
