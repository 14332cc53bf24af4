package yamlfile

import (
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"
)

func TestValueIsWhatKubernetesReads(t *testing.T) {
	for _, text := range []string{
		`[y, Yes, ON, n, no, Off, yEs, "yes", 'no', !!str on, !!bool yes, true, False, ~, null, "", "null"]`,
		`[0, -7, 007, 0o17, 089, 0x1F, 0b11, 1_000, +5, 1.5, 2.0, 1e3, .5, 1e30, 9223372036854775807, 18446744073709551615, 1:30, !!float 1, !!int "3"]`,
		`[2027-01-02, 2027-01-02T03:04:05Z, !!binary aGk=, !mine text, 1.2.3, <<]`,
		"{1: a, on: b, 1.5: c, '2': d, e: , f: [], g: {}}",
		"a: &a {x: 1, z: 2}\nb: {<<: *a, x: 3}\nc: [*a]\nd: |\n  yes\n",
		"[.inf]", "{~: 1}", "{[a]: 1}", "[!!int a]",
	} {
		g := NewWithT(t)
		documents, err := Documents([]byte(text), len(text))
		g.Expect(err).NotTo(HaveOccurred())
		encoded, refusal := yaml.YAMLToJSON([]byte(text))
		if refusal != nil {
			g.Expect(Value(&documents[0])).Error().To(HaveOccurred(), text)
			continue
		}
		var theirs any
		g.Expect(json.Unmarshal(encoded, &theirs)).To(Succeed())
		g.Expect(Value(&documents[0])).To(Equal(theirs), text)
	}
}
