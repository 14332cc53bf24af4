package doctor

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/allocation"
)

func ours(kind, rest string) string {
	return fmt.Sprintf("---\n{apiVersion: %s, kind: %s, metadata: {name: x}, %s}\n", v1alpha1.GroupVersion, kind, rest)
}

func numbered(count int, format string) string {
	var text strings.Builder
	for number := range count {
		fmt.Fprintf(&text, format, number)
	}
	return text.String()
}

func TestCostlyManifestsGetAShortVerdictInLittleMemory(t *testing.T) {
	long := strings.Repeat("x", 100_000)
	manyCopies := strings.NewReplacer(
		"spec: {template: {spec: {}}}", "spec: {template: {spec: {text: "+long+"}}}",
		"machineDeployments: [{", "machineDeployments: ["+numbered(500, "{class: w, name: w%d},")+"{",
	).Replace(smallTopology)
	for name, input := range map[string]struct{ text, lastMessage string }{
		"alias of a string":   {ours("Ironic", "a: &a "+long+", b: ["+strings.Repeat("*a,", 2000)+"]"), "more than 67108864 bytes"},
		"many faults":         {ours("Ironic", "spec: {"+numbered(1000, "k%d: 1,")+"}"), "has 900 more faults"},
		"many faulty objects": {strings.Repeat(ours("Unknown", ""), 1000), "900 more objects were not checked"},
		"a long list": {
			ours("OpenStackFloatingIPPool", "spec: {preAllocatedFloatingIPs: ["+strings.Repeat("1,", 6000)+"]}"), "must have at most",
		},
		"many values":          {ours("Ironic", "spec: {"+numbered(20_000, "k%d: 1,")+"}"), "more than 20000 values"},
		"copies of a template": {manyCopies, "would make more than 2000000 values"},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			var checks []Check
			run := func(text string) {
				checks = nil
				Run(t.Context(), Input{Manifests: []File{{"in.yaml", []byte(text)}}}, func(check Check) { checks = append(checks, check) })
			}
			// The schemas are loaded once.
			run(ours("Unknown", ""))
			g.Expect(allocation.MiB(func() { run(input.text) })).To(BeNumerically("<", 64))
			g.Expect(len(checks)).To(BeNumerically("<=", 101))
			g.Expect(checks[len(checks)-1].Message).To(ContainSubstring(input.lastMessage))
		})
	}
}
