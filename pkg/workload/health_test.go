package workload

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestGistFindsTheCauseWithoutItsTime(t *testing.T) {
	const at = "2026-01-02 10:42:16.045 17 "
	for log, gist := range map[string]string{
		"":                                 "",
		"Bad URL mysql://ironic:canary@db": "Bad URL mysql://ironic:***@db",
		"one\ntwo\n\nthree\n\n":            "two; three",
		at + "INFO alembic [-] routine\nThe database is too old.\n" + at +
			"INFO alembic [-] more routine": "The database is too old.",
		at + "CRITICAL ironic [-] Unhandled error: Access denied\n" + at + "ERROR ironic   File x\n" + at +
			"ERROR ironic": "Unhandled error: Access denied",
	} {
		NewWithT(t).Expect(Gist(log)).To(Equal(gist))
	}
}
