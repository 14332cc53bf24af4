package yamlfile

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"go.yaml.in/yaml/v3"
)

const secretSize = 1 << 20

func lines(count int, line func(i int) string) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(line(i) + "\n")
	}
	return text.String()
}

// costly are files that fit in a Secret, and what becomes of them.
func costly() map[string]struct{ text, problem string } {
	manyKeys := lines(90_000, func(i int) string { return fmt.Sprintf("k%d: 1", i) })
	return map[string]struct{ text, problem string }{
		"too large":     {strings.Repeat("#", secretSize+1), "the limit is"},
		"many keys":     {manyKeys, ""},
		"one key often": {strings.Repeat("a: 1\n", 200_000), "repeats a key"},
		"deep":          {strings.Repeat("[", secretSize), "is not valid YAML"},
		"circle":        {"a: &a {<<: *a}", "holds itself"},
		"aliases that double": {
			"a0: &a0 {k: v}\n" + lines(60, func(i int) string { return fmt.Sprintf("a%d: &a%[1]d {<<: [*a%d, *a%[2]d]}", i+1, i) }),
			"aliases written out",
		},
		"aliases in many documents": {
			"&a [" + strings.Repeat("1,", 1000) + "]\n" + strings.Repeat("--- *a\n", 2000), "aliases written out",
		},
	}
}

func readTop(text string) error {
	documents, err := Documents([]byte(text), secretSize)
	if err == nil {
		_, err = Mapping(documents[0])
	}
	return err
}

func TestCostlyFilesAreReadOrRefused(t *testing.T) {
	for name, file := range costly() {
		if err := readTop(file.text); file.problem == "" {
			NewWithT(t).Expect(err).NotTo(HaveOccurred(), name)
		} else {
			NewWithT(t).Expect(err).To(MatchError(ContainSubstring(file.problem)), name)
		}
	}
}

func TestUnseenCauseIsNamedOnlyWhereTheParserFails(t *testing.T) {
	const script = "script: |\n  if true; then\n  \techo note:\u00a0one\n"
	for text, problem := range map[string]string{
		script + "a: b: c\n":               "line 4: mapping values are not allowed",
		script + "a: [\n":                  "did not find expected node content",
		"a: b: c\n" + script:               "mapping values are not allowed",
		script + "a:\n\tb: c\n":            "line 5 is indented with a tab",
		script + "a:\n  b: c\n\td: e\n":    "line 6 is indented with a tab",
		script + "a:\u00a0b\nc: d\n":       "line 4 has a no-break space",
		"a:\n  b:\u00a0c\n  d: e\n":        "line 2 has a no-break space",
		"a:\n  b: c\n  d:\u00a0e\nf: g\n":  "line 3 has a no-break space",
		"a:\n  b: c\n\u00a0d: e\n  f: g\n": "line 3 has a no-break space",
		script + "```\n":                   "line 4 is a Markdown fence",
	} {
		NewWithT(t).Expect(readTop(text)).To(MatchError(ContainSubstring(problem)), text)
	}
}

func BenchmarkCostlyFiles(b *testing.B) {
	for name, file := range costly() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_ = readTop(file.text)
			}
		})
	}
}

// FuzzMappingAgreesWithTheLibrary compares the two wherever all keys are plain text.
func FuzzMappingAgreesWithTheLibrary(f *testing.F) {
	for _, seed := range []string{
		"a: 1\nb: [2]", "a: &a {x: 1, y: 2}\nb: &b {x: 3, <<: {z: 4}}\ny: 5\n<<: [*b, *a]", "a: 1\na: 2", "<<: 1", "- a",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		g := NewWithT(t)
		documents, _ := Documents(data, 4096)
		for _, document := range documents {
			ours, err := Mapping(document)
			if !hasPlainKeys(document) || IsNull(document) {
				continue
			}
			theirs := map[string]yaml.Node{}
			refusal := document.Decode(&theirs)
			if refusal != nil && strings.Contains(refusal.Error(), "excessive aliasing") {
				continue
			}
			g.Expect(err == nil).To(Equal(refusal == nil), "%v; %v", err, refusal)
			if err == nil {
				g.Expect(ours).To(Equal(theirs))
			}
		}
	})
}

func hasPlainKeys(node yaml.Node) bool {
	node = Dereference(node)
	for at, child := range node.Content {
		isPlain := child.Kind == yaml.ScalarNode && child.Style == 0 && (child.Tag == "!!str" || child.Tag == "!!merge")
		if node.Kind == yaml.MappingNode && at%2 == 0 && !isPlain || !hasPlainKeys(*child) {
			return false
		}
	}
	return node.Style&yaml.TaggedStyle == 0
}
