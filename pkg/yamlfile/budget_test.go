package yamlfile

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/test/framework/allocation"
)

const tenantSize = 512 << 10

func filled(size int, start, unit string) []byte {
	return []byte(start + strings.Repeat(unit, (size-len(start))/len(unit)))
}

func TestHostileFileOfATenantIsRefusedInLittleMemory(t *testing.T) {
	const nodes, bytes = "more than 65536 keys and values", "more than 2097152 bytes"
	long, uses := strings.Repeat("x", 100_000), "\nb: ["+strings.Repeat("*a,", 100)+"]"
	nested := func(levels int, inner string) string {
		return strings.Repeat("[", levels) + inner + strings.Repeat("]", levels)
	}
	for name, file := range map[string]struct {
		text    []byte
		problem string
	}{
		"flow list":              {filled(tenantSize, "[", "1,"), nodes},
		"flow mapping":           {filled(tenantSize, "{", "a,"), nodes},
		"block list":             {filled(tenantSize, "", "-\n"), nodes},
		"bare keys":              {filled(tenantSize, "", "?\n"), nodes},
		"empty documents":        {filled(tenantSize, "", "---\n"), nodes},
		"comments":               {filled(tenantSize, "a:\n  b:\n    c: 1\n", "#\n #\n"), "more than 32768 comments"},
		"alias of a string":      {[]byte("a: &a " + long + uses), bytes},
		"alias of a comment":     {[]byte("a: &a\n- 1 #" + long + uses), bytes},
		"alias of a tag":         {[]byte("a: &a !" + long + " 1" + uses), bytes},
		"alias as a key":         {[]byte("a: &a " + long + "\nb:\n" + strings.Repeat("- *a : 1\n", 100)), bytes},
		"merged string":          {[]byte("a: &a {k: " + long + "}\nb:\n" + strings.Repeat("- <<: *a\n", 100)), bytes},
		"lines far to the right": {[]byte(nested(500, `"`+strings.Repeat(`a\n`, 10_000)+`"`)), bytes},
		"deep blocks":            {[]byte(strings.Repeat("- ", 5000)), "more than 1000 levels"},
		"deep by an alias":       {[]byte("- &a " + nested(600, "") + "\n- " + nested(600, "*a")), "more than 1000 levels"},
		"tag directive":          {[]byte("%TAG !a! " + long + "\n---\n[" + strings.Repeat("!a!b 1,", 1000) + "]"), "%TAG directive"},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			var err error
			g.Expect(allocation.MiB(func() { _, err = Documents(file.text, tenantSize) })).To(BeNumerically("<", 64))
			g.Expect(err).To(MatchError(ContainSubstring(file.problem)))
		})
	}
}

func TestLargestFlowListIsRefusedBeforeItIsParsedWhole(t *testing.T) {
	const size = 32 << 20
	g, text := NewWithT(t), append(filled(size-1, "[", "1,"), ']')
	var err error
	g.Expect(allocation.MiB(func() { _, err = Documents(text, size) })).To(BeNumerically("<", 768))
	g.Expect(err).To(MatchError(ContainSubstring("more than 1048576 keys and values")))
}

func TestFileJustWithinItsLimitsIsRead(t *testing.T) {
	for name, text := range map[string][]byte{
		"JSON in a block": filled(tenantSize, "a: |\n", "  {\"a?\":[1,2,3]},\n"),
		"JSON in quotes":  append(filled(tenantSize-1, "a: '", "[?,1],"), '\''),
		"empty lists":     []byte(strings.Repeat("- []\n", 1<<16-1)),
		"small mappings":  []byte(strings.Repeat("- a: b # why?\n", (1<<16-1)/3)),
		"the word %TAG":   []byte("a: |\n  %TAG b\n"),
	} {
		NewWithT(t).Expect(Documents(text, tenantSize)).To(HaveLen(1), name)
	}
}
