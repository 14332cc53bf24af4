//go:build !e2e

package chaos

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/test/framework/chaos"
	"github.com/ironstack/ironstack/test/framework/env"
	"github.com/ironstack/ironstack/test/framework/suite"
)

// buildMutant returns a folder with a manager in which one piece of a file is replaced. The product has no switch for a safeguard.
func buildMutant(t *testing.T, file, sound, broken string) string {
	t.Helper()
	g, dir := NewWithT(t), t.TempDir()
	root, err := env.Root()
	g.Expect(err).NotTo(HaveOccurred())
	original, mutated, overlay := filepath.Join(root, file), filepath.Join(dir, "mutated.go"), filepath.Join(dir, "overlay.json")
	source, err := os.ReadFile(original)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(bytes.Count(source, []byte(sound))).To(Equal(1), "%s has changed", file)
	replacements, err := json.Marshal(struct{ Replace map[string]string }{map[string]string{original: mutated}})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(os.WriteFile(mutated, bytes.Replace(source, []byte(sound), []byte(broken), 1), 0o600)).To(Succeed())
	g.Expect(os.WriteFile(overlay, replacements, 0o600)).To(Succeed())
	output, err := exec.CommandContext(t.Context(), "go", "-C", root, "build", "-ldflags=-s -w", "-overlay", overlay, "-o", dir+"/",
		"./cmd/manager").CombinedOutput()
	g.Expect(err).NotTo(HaveOccurred(), "%s", output)
	return dir
}

// failingTest is a test whose first failure is expected.
type failingTest struct {
	testing.TB
	failure string
}

func (d *failingTest) Fatalf(format string, args ...any) {
	if d.failure != "" {
		d.TB.Fatalf(format, args...)
	}
	d.failure = fmt.Sprintf(format, args...)
	runtime.Goexit()
}

func TestChaosCatchesAManagerThatRetriesOnAGuess(t *testing.T) {
	suite.StartEarly(t)
	t.Parallel()
	mutant := buildMutant(t, "controllers/openstackserver/attempt.go", "if transport.IsUncertain(err) {", "if false {")
	run, ended := &failingTest{TB: t}, make(chan struct{})
	go func() {
		defer close(ended)
		try(run, chaos.Case{Cycle: "server", Fault: chaos.LostReply, Write: "network POST /network/v2.0/ports #1"}, nil, mutant)
	}()
	<-ended
	NewWithT(t).Expect(run.failure).To(MatchRegexp(`the extra elements were\s+\S+ \| len:1, cap:1>: \["port web-0"\]`))
}
