package convert

import (
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/ironstack/ironstack/internal/crd"
)

// validate refuses here what the API server would refuse, before half of the output has been applied.
func (r *run) validate() {
	made := map[string]*document{}
	for _, d := range r.documents {
		for _, each := range d.objects {
			top := place{object: each}
			kind, name := top.at("kind").text(), top.at("metadata.name").text()
			title := kind + " " + strings.TrimPrefix(top.at("metadata.namespace").text()+"/"+name, "/")
			if first := made[title]; first != nil && name != "" {
				d.refuse("would be the %s, as would %s:%d", title, first.file, first.node.Line)
			}
			made[title] = d
			for _, fault := range d.faultsOf(each) {
				d.refuse("as Ironstack's %s, %s", kind, fault)
			}
		}
	}
}

func (d *document) faultsOf(o *object) (faults []crd.Fault) {
	var content unstructured.Unstructured
	encoded, err := encode(o.root)
	if err == nil {
		err = yaml.Unmarshal(encoded, &content)
	}
	if err != nil {
		return []crd.Fault{{Message: "it would not be valid YAML"}}
	}
	for _, fault := range crd.Check(&content) {
		at := parsePath(fault.Field)
		if fault.ByRule {
			at = at[:max(0, len(at)-1)]
		}
		// What a variable stands for is not known.
		if !(field{document: d, node: place{o, at}.node()}).hasVariable() {
			faults = append(faults, fault)
		}
	}
	return faults
}
