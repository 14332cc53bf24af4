//go:build !e2e

package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/pkg/fence"
	"github.com/ironstack/ironstack/test/framework/env"
	"github.com/ironstack/ironstack/test/framework/suite"
)

// filesOf reads the files of the repository that some patterns match.
func filesOf(g Gomega, patterns ...string) map[string]string {
	files := map[string]string{}
	for _, pattern := range patterns {
		names, err := filepath.Glob(filepath.Join("..", "..", "..", pattern))
		g.Expect(names, err).NotTo(BeEmpty(), pattern)
		for _, name := range names {
			text, err := os.ReadFile(name)
			g.Expect(err).NotTo(HaveOccurred())
			files[name] = string(text)
		}
	}
	return files
}

func manual(g Gomega) map[string]string { return filesOf(g, "README.md", "docs/*.md") }

func matches(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

// It stores nothing, because an example can reach into the namespaces of other scenarios.
func TestManualsExamplesAndTheSamplesAreValid(t *testing.T) {
	s := suite.StartWithoutManager(t)
	apply := func(source, manifest string) {
		objects, err := env.Decode([]byte(manifest))
		s.Expect(objects, err).NotTo(BeEmpty(), source)
		for _, object := range objects {
			object.SetNamespace(s.Namespace)
			s.Expect(s.Kube.Create(s.Ctx, object, client.DryRunAll, client.FieldValidation("Strict"))).
				To(Succeed(), "%s:\n%s", source, manifest)
		}
	}
	for name, sample := range filesOf(s, "config/samples/*") {
		apply(name, sample)
	}
	examples := 0
	for name, page := range manual(s) {
		for _, example := range matches("(?s)```ya?ml\n(.*?)```", page) {
			examples++
			if strings.HasPrefix(example, "FencingConfig:") {
				s.Expect(fence.Parse([]byte(example))).To(HaveEach(HaveField("Problem", BeZero())), name)
			} else {
				apply(name, example)
			}
		}
		for _, list := range matches("(?s)```csv\n(.*?)```", page) {
			apply(name, s.CLI(list, "import").Out)
		}
	}
	s.Expect(examples).To(BeNumerically(">", 20))
}

func TestManualsLinksLeadSomewhere(t *testing.T) {
	g, notInAnchor := NewWithT(t), regexp.MustCompile(`[^\w -]`)
	pages, anchors := manual(g), map[string][]string{}
	for name, page := range pages {
		for _, heading := range matches(`(?m)^#+ (.*)`, page) {
			anchors[name] = append(anchors[name], strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(heading), ""), " ", "-"))
		}
	}
	for name, page := range pages {
		for _, link := range matches(`\]\(([\w./#-]+)\)`, page) {
			file, anchor, hasAnchor := strings.Cut(link, "#")
			target := name
			if file != "" {
				target = filepath.Join(filepath.Dir(name), file)
			}
			g.Expect(target).To(BeAnExistingFile(), name)
			if hasAnchor {
				g.Expect(anchors[target]).To(ContainElement(anchor), "%s links to %s", name, link)
			}
		}
	}
}

func TestManualSaysWhatToDoForEveryReason(t *testing.T) {
	g := NewWithT(t)
	files := filesOf(g, "api/v1alpha1/conditions.go", "api/v1alpha1/move.go", "docs/troubleshooting.md")
	told := append(matches("`(\\w+)`", files["../../../docs/troubleshooting.md"]), "Ready", "Available", "Accepted", "Acting",
		"Fenceable", "CapacityKnown")
	g.Expect(matches(`Reason\w+ += "(\w+)"`, files["../../../api/v1alpha1/conditions.go"]+files["../../../api/v1alpha1/move.go"])).
		To(HaveEach(BeElementOf(told)))
}
