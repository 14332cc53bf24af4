package crd

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
	"k8s.io/kube-openapi/pkg/validation/validate"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/schemas"
)

// objectWith returns an object that has one field, as the API server reads that.
func objectWith(g Gomega, kind string, leaf schemas.Leaf, text string) (object map[string]any, value any) {
	g.Expect(kubejson.Unmarshal([]byte(text), &value)).To(Succeed())
	object = map[string]any{"apiVersion": v1alpha1.GroupVersion.String(), "kind": kind}
	leaf.Set(object, value)
	return object, value
}

// admits takes no help from CEL, nor from the formats of numbers, which Kubernetes 1.34 does not check.
func admits(leaf schemas.Leaf, value any) bool {
	rules := leaf.Schema.ToKubeOpenAPI()
	if leaf.Schema.XIntOrString {
		rules.Type = []string{"integer", "string"}
	}
	if strings.HasPrefix(rules.Format, "int") {
		rules.Format = ""
	}
	return validate.NewSchemaValidator(rules, nil, "", strfmt.Default).Validate(value).IsValid()
}

func TestGoDecodesWhateverASchemaAdmits(t *testing.T) {
	g, scheme := NewWithT(t), runtime.NewScheme()
	g.Expect(v1alpha1.AddToScheme(scheme)).To(Succeed())
	g.Expect(schemas.Kinds()).To(HaveLen(len(definitions())))
	decoder := serializer.NewCodecFactory(scheme).UniversalDeserializer()
	var admitted, refused []string
	for _, kind := range schemas.Kinds() {
		for _, leaf := range slices.AppendSeq(slices.Collect(schemas.Leaves(Schema(kind), "spec")),
			schemas.Leaves(Schema(kind), "status")) {
			for _, text := range leaf.Values() {
				object, value := objectWith(g, kind, leaf, text)
				stored, err := json.Marshal(object)
				g.Expect(err).NotTo(HaveOccurred())
				_, _, err = decoder.Decode(stored, nil, nil)
				if name := kind + " " + leaf.String() + ": " + text; err != nil && admits(leaf, value) {
					admitted = append(admitted, name)
				} else if err != nil {
					refused = append(refused, name)
				}
			}
		}
	}
	g.Expect(admitted).To(BeEmpty())
	g.Expect(refused).To(ContainElements(
		"OpenStackServer spec.rootVolume.sizeGiB: 10737418240",
		"Ironic spec.overrides.containers[0].livenessProbe.httpGet.port: 2147483648",
		`Ironic spec.overrides.containers[0].resources.limits.key: "1e1.5"`,
		`HostEvacuation status.record.timeline[0].start: "2026-01-02T03:04:05Z"`,
	))
}

// Such a quantity does not fail to decode: it never ends.
func TestNoSchemaAdmitsAQuantityWithAHugeExponent(t *testing.T) {
	g, quantities := NewWithT(t), 0
	for _, kind := range schemas.Kinds() {
		for _, leaf := range slices.AppendSeq(slices.Collect(schemas.Leaves(Schema(kind), "spec")),
			schemas.Leaves(Schema(kind), "status")) {
			if leaf.Schema.XIntOrString && !strings.HasSuffix(leaf.String(), ".port") {
				quantities++
				g.Expect(admits(leaf, "1e-2147483647")).To(BeFalse(), "%s %s", kind, leaf)
				g.Expect(admits(leaf, "1.5Gi")).To(BeTrue(), "%s %s", kind, leaf)
			}
		}
	}
	g.Expect(quantities).NotTo(BeZero())
}

// A field that can be edited and is not listed here would be ignored, or would cost an instance.
func TestEveryFieldOfAServerIsImmutableUnlessListed(t *testing.T) {
	g := NewWithT(t)
	for kind, mutable := range map[string][]string{
		"OpenStackServer":  {"spec.identityRef.", "spec.power.", "spec.deletionPolicy."},
		"BareMetalServer":  {"spec.power.", "spec.deletionPolicy.", "spec.automatedCleaningMode."},
		"IronstackMachine": {},
	} {
		definition := definitions()[kind]
		isRefused := func(from, to map[string]any) bool {
			problems, _ := definition.rules().Validate(t.Context(), nil, definition.structure, to, from, celconfig.RuntimeCELCostBudget)
			return problems != nil && strings.Contains(problems.ToAggregate().Error(), "immutable")
		}
		var wrong []string
		for leaf := range schemas.Leaves(definition.structure, "spec") {
			first, _ := objectWith(g, kind, leaf, leaf.Values()[0])
			second, _ := objectWith(g, kind, leaf, leaf.Values()[1])
			without := map[string]any{"spec": map[string]any{}}
			isListed := slices.ContainsFunc(mutable, func(prefix string) bool { return strings.HasPrefix(leaf.String()+".", prefix) })
			for edit, refused := range map[string]bool{"changed": isRefused(first, second), "removed": isRefused(first, without)} {
				if refused == isListed {
					wrong = append(wrong, leaf.String()+" "+edit)
				}
			}
			// Cluster API fills in the provider ID.
			if isRefused(without, first) == isListed && leaf.String() != "spec.providerID" {
				wrong = append(wrong, leaf.String()+" added")
			}
			g.Expect(isRefused(first, first)).To(BeFalse(), leaf.String())
		}
		g.Expect(wrong).To(BeEmpty(), kind)
	}
}
