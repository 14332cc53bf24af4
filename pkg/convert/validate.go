package convert

import (
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ironstack/ironstack/pkg/crd"
	"github.com/ironstack/ironstack/pkg/yamlfile"
)

// validate refuses here what the API server would refuse, before half of the output has been applied.
func (d *document) validate(o *object) {
	// Problems that are alike fill no list, so their count is looked at too.
	if d.run.problems.isFull() || d.run.problems.added >= 10*mostProblems {
		d.run.unchecked++
		return
	}
	top := place{object: o}
	kind, name := top.at("kind").text(), top.at("metadata.name").text()
	title := kind + " " + strings.TrimPrefix(top.at("metadata.namespace").text()+"/"+name, "/")
	if first := d.run.made[title]; first != nil && name != "" {
		d.refuse("would be the %s, as would %s:%d", title, first.file, first.node.Line)
	}
	d.run.made[title] = d
	for _, fault := range d.faultsOf(o) {
		d.refuse("as Ironstack's %s, %s", kind, fault)
	}
}

func (d *document) faultsOf(o *object) (faults []crd.Fault) {
	value, err := yamlfile.Value(o.root)
	content, isObject := value.(map[string]any)
	if err != nil || !isObject {
		return []crd.Fault{{Message: "it would not be valid YAML"}}
	}
	// What a variable stands for is not known. Many faults can have one field, which is searched once.
	hasVariable := map[*yaml.Node]bool{}
	for _, fault := range crd.Check(&unstructured.Unstructured{Object: content}) {
		at := parsePath(fault.Field)
		if fault.ByRule {
			at = at[:max(0, len(at)-1)]
		}
		node := place{o, at}.node()
		if _, isKnown := hasVariable[node]; !isKnown {
			hasVariable[node] = field{document: d, node: node}.hasVariable()
		}
		if !hasVariable[node] || fault.IsOfSize {
			faults = append(faults, fault)
		}
	}
	return faults
}
