package helper

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestWhichReleaseMayTakeWhichDatabase(t *testing.T) {
	for _, c := range []struct {
		last, revision string
		refused        bool
	}{
		{"", "abc", false}, {"28.0.0", "abc", false}, {"29.0.9", "abc", false}, {"29.1.0", "abc", true}, {"100.0.0", "abc", true},
		{"30.0.0", "None", false},
	} {
		onPath(t, "ironic-dbsync", "case $1 in --version) echo 29.0.5.dev3 ;; version) echo a log line; echo "+c.revision+" ;; esac")
		release, err := Schema{NotBefore: c.last}.Run(t.Context())
		if g := NewWithT(t); c.refused {
			g.Expect(err).To(MatchError(ErrDowngrade), c.last)
		} else {
			g.Expect(release, err).To(Equal("29.0.5.dev3"), c.last)
		}
	}
}
