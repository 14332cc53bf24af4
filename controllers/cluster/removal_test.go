package cluster

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
)

// A role that is missing from the table would be left in the cloud, so the test takes the roles from the source.
func TestEveryRoleHasItsRemoval(t *testing.T) {
	g := NewWithT(t)
	names, err := filepath.Glob("*.go")
	g.Expect(err).NotTo(HaveOccurred())
	declaration := regexp.MustCompile(`(?m)^(?:const|\t) ?\w+(?: +role|Roles) += "(.+)"`)
	var declared, removed []string
	for _, name := range names {
		source, err := os.ReadFile(name)
		g.Expect(err).NotTo(HaveOccurred())
		for _, match := range declaration.FindAllSubmatch(source, -1) {
			declared = append(declared, role(match[1]).kind())
		}
	}
	for _, each := range removals {
		removed = append(removed, each.kind)
	}
	g.Expect(removed).To(ConsistOf(slices.Compact(slices.Sorted(slices.Values(declared)))))
}
