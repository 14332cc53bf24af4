package suite

import (
	"cmp"
	"os"
	"strconv"
	"testing"

	. "github.com/onsi/gomega"
)

// SeedOf returns what picks a test's random choices, and says how to repeat them if it fails.
func SeedOf(t *testing.T) uint64 {
	t.Helper()
	seed, err := strconv.ParseUint(cmp.Or(os.Getenv("SEED"), "1"), 10, 64)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	t.Logf("SEED=%d", seed)
	return seed
}
