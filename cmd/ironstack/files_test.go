package main

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/spf13/cobra"
)

func TestFilesHaveALimitTogether(t *testing.T) {
	g, name := NewWithT(t), writeTemp(t, "")
	g.Expect(os.Truncate(name, 22<<20)).To(Succeed())
	for _, command := range []*cobra.Command{importCommand(), doctorCommand()} {
		command.SetArgs([]string{name, name, name})
		command.SetOut(io.Discard)
		command.SetErr(io.Discard)
		g.Expect(command.Execute()).To(MatchError(ContainSubstring("more than 67108864 bytes together")))
	}
}

func TestVariableThatHidesAliasesIsNotWrittenOutAsJSON(t *testing.T) {
	hidden := `"${A:=", &a ` + strings.Repeat("x", 100_000) + strings.Repeat(", *a", 1000) + `, "}"`
	command := importCommand()
	command.SetArgs([]string{"-o", "json", writeTemp(t, "apiVersion: v1\nkind: ConfigMap\na: ["+hidden+"]\n")})
	command.SetOut(io.Discard)
	command.SetErr(io.Discard)
	NewWithT(t).Expect(command.Execute()).To(MatchError(ContainSubstring("more than 67108864 bytes")))
}

func writeTemp(t *testing.T, text string) string {
	t.Helper()
	name := filepath.Join(t.TempDir(), "in.yaml")
	NewWithT(t).Expect(os.WriteFile(name, []byte(text), 0o600)).To(Succeed())
	return name
}
