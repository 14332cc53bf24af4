package helper

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

func write(t *testing.T, path, content string, age time.Duration) {
	t.Helper()
	g := NewWithT(t)
	g.Expect(os.MkdirAll(filepath.Dir(path), 0o700)).To(Succeed())
	g.Expect(os.WriteFile(path, []byte(content), 0o700)).To(Succeed())
	g.Expect(os.Chtimes(path, time.Now().Add(-age), time.Now().Add(-age))).To(Succeed())
}

// onPath puts a shell script in the place of a program.
func onPath(t *testing.T, program, script string) {
	t.Helper()
	dir := t.TempDir()
	write(t, filepath.Join(dir, program), "#!/bin/sh\n"+script, 0)
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
}
