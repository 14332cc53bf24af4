package doctor

import (
	"maps"
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/pkg/yamlfile"
)

const smallTopology = `
apiVersion: cluster.x-k8s.io/v1beta2
kind: ClusterClass
metadata: {name: small}
spec:
  infrastructure: {templateRef: {apiVersion: example.com/v1, kind: ATemplate, name: a}}
  controlPlane:
    templateRef: {apiVersion: example.com/v1, kind: ATemplate, name: a}
    machineInfrastructure: {templateRef: {apiVersion: example.com/v1, kind: ATemplate, name: a}}
  workers:
    machineDeployments:
    - class: w
      bootstrap: {templateRef: {apiVersion: example.com/v1, kind: ATemplate, name: a}}
      infrastructure: {templateRef: {apiVersion: example.com/v1, kind: ATemplate, name: a}}
  variables:
  - {name: size, required: true, schema: {openAPIV3Schema: {type: array, items: {type: integer}, default: [1]}}}
  patches:
  - {name: judge, external: {validateTopologyExtension: judge}}
  - name: size
    enabledIf: "true"
    definitions:
    - selector: {apiVersion: example.com/v1, kind: ATemplate, matchResources: {controlPlane: true, machineDeploymentClass: {names: [w]}}}
      jsonPatches: [{op: add, path: /spec/template/spec/size, valueFrom: {variable: size}}]
---
{apiVersion: example.com/v1, kind: ATemplate, metadata: {name: a}, spec: {template: {spec: {}}}}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: shop}
spec:
  topology:
    classRef: {name: small}
    version: v1.34.3
    variables: [{name: size, value: [2]}]
    workers: {machineDeployments: [{class: w, name: w, variables: {overrides: [{name: size, value: [3]}]}}]}
`

// withEachFieldMissing calls try once for each field below a value, while that field is taken out.
func withEachFieldMissing(value any, try func()) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			withEachFieldMissing(item, try)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			kept := value[key]
			delete(value, key)
			try()
			value[key] = kept
			withEachFieldMissing(kept, try)
		}
	}
}

// Cluster API's code counts on an API server to have refused what lacks a required field. The doctor has none.
func TestTopologyThatLacksAnyFieldGetsAVerdict(t *testing.T) {
	g := NewWithT(t)
	objects, err := readObjects([]byte(smallTopology), yamlfile.NewBudget(len(smallTopology)))
	g.Expect(err).NotTo(HaveOccurred())
	render := func() (checks []Check) {
		v := newVisit(Input{}, func(check Check) { checks = append(checks, check) })
		for _, each := range objects {
			v.add(each)
		}
		v.renderTopologies(t.Context())
		return checks
	}
	g.Expect(render()).To(ConsistOf(Check{Subject: "Cluster shop", Verdict: Passed}))
	for _, each := range objects {
		withEachFieldMissing(each.Object, func() { g.Expect(render()).NotTo(BeEmpty()) })
	}
}
