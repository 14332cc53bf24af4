package convert

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/test/framework/allocation"
)

func numbered(count int, format string) string {
	var text strings.Builder
	for number := range count {
		fmt.Fprintf(&text, format, number)
	}
	return text.String()
}

func TestCostlyInputIsReadOrRefusedInLittleMemory(t *testing.T) {
	long := strings.Repeat("x", 100_000)
	aliased := func(value string) string {
		return "{apiVersion: v1, kind: ConfigMap, a: &a " + value + ", b: [" + strings.Repeat("*a,", 50_000) + "]}"
	}
	machines := numbered(1000, peer(infrastructure+"/v1beta1", "Metal3Machine", "metadata: {name: m%d}\nspec: {dataTemplate: {name: x}}"))
	for name, input := range map[string]struct {
		file, text string
		// problem is empty for what is read.
		problem string
		mostMiB int
	}{
		"alias of a string":   {"in.yaml", aliased(long), "more than 67108864 bytes, with its aliases written out", 64},
		"alias of a variable": {"in.yaml", aliased(`"${A:=` + long + `}"`), "more than 67108864 bytes, with its aliases written out", 64},
		"incomplete rows":     {"in.csv", headings + strings.Repeat("a,b\n", 1_500_000), "more than 100000 rows", 128},
		"many problems": {
			"in.csv", headings + numbered(5000, "h%[1]d,b%[1]d\n"), "row 2, column username: is empty", 64 + allocation.PoolLossMiB,
		},
		"many columns": {"in.csv", headings + strings.Repeat(",", 4<<20), "row 2: has more than 65536 bytes", 64},
		"one row of many lines": {
			"in.csv", headings + "\n" + strings.Repeat("\"\n\""+strings.Repeat(",", 1000), 4000), "row 3, column", 64,
		},
		"empty lines":           {"in.yaml", peer("v1", "ConfigMap", strings.Repeat("\n", 2<<20)), "", 64},
		"documents in one line": {"in.yaml", strings.Repeat("---\u2028apiVersion: v1\u2028kind: A\u2028", 1000), "", 64},
		"a key like an index":   {"in.yaml", host("", `metadata: {name: x, labels: {"[2000000]": a}}`), "metadata.labels", 64},
		"a long name": {
			"in.yaml", host(numbered(1000, "k%d: 1,"), "metadata: {name: "+long+"}"), "a name and a namespace of more than 1024 bytes", 64,
		},
		"a template that many take": {
			"in.yaml", peer(infrastructure+"/v1beta1", "Metal3DataTemplate",
				"spec: {metaData: {strings: [{key: a, value: "+strings.Repeat(long, 10)+"}]}}") + machines,
			"take from others, or hold as text, has more than 67108864 bytes", 256,
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			// The schemas and their rules are loaded once.
			g.Expect(convertText(host("", ""), Options{})).Error().NotTo(HaveOccurred())
			var err error
			files := []File{{input.file, []byte(input.text)}}
			g.Expect(allocation.MiB(func() { _, err = Convert(files, Options{}) })).To(BeNumerically("<", input.mostMiB))
			if input.problem == "" {
				g.Expect(err).NotTo(HaveOccurred())
			} else {
				g.Expect(err).To(MatchError(ContainSubstring(input.problem)))
			}
		})
	}
}

func TestLongListOfProblemsEndsWithACount(t *testing.T) {
	g := NewWithT(t)
	_, err := convertList("hosts.csv", headings+numbered(50, "h%[1]d,b%[1]d\n"))
	g.Expect(strings.Split(err.Error(), "\n")).To(HaveLen(101))
	g.Expect(err).To(MatchError(HaveSuffix("\nand 50 more problems")))
}

func TestFilesShareTheirLimits(t *testing.T) {
	g := NewWithT(t)
	half := peer("v1", "ConfigMap", "a: &a "+strings.Repeat("x", 100_000)+"\nb: ["+strings.Repeat("*a,", 400)+"]")
	g.Expect(Convert([]File{{"a.yaml", []byte(half)}, {"b.yaml", []byte(half)}}, Options{})).Error().To(
		MatchError(And(HavePrefix("b.yaml: has more than 67108864 bytes"), HaveSuffix("counting the files before it"))))
}

func TestWideMappingIsConvertedLikeANarrowOne(t *testing.T) {
	g, keys := NewWithT(t), numbered(100, "    k%d: v\n")
	service := peer("v1", "Service", "metadata:\n  name: x\n  annotations:\n"+keys+
		"    "+keepalivedPrefix+"verbatimconfig: a\n    "+keepalivedPrefix+"keepalivedgroup: a/edge\n    "+keepalivedPrefix+"other: b")
	result, err := convertText(host("", "metadata:\n  name: x\n  labels:\n"+keys)+service, Options{})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(strings.Count(string(result.Manifests), keys)).To(Equal(2))
	g.Expect(string(result.Manifests)).To(And(ContainSubstring(": edge\n"), Not(ContainSubstring(keepalivedPrefix))))
	g.Expect(result.Losses).To(ConsistOf(HaveField("Line", 215), HaveField("Line", 217)))
}
