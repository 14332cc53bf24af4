package suite

import (
	"encoding/json"
	"fmt"
	"strings"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/env"
)

// Decode reads YAML that may be indented with tabs.
func Decode[T any](s *Scenario, text string, args ...any) (value T) {
	s.T.Helper()
	s.Expect(yaml.UnmarshalStrict([]byte("{"+strings.ReplaceAll(fmt.Sprintf(text, args...), "\t", " ")+"}"), &value)).To(Succeed())
	return value
}

// Overlay decodes a spec from YAML, whose fields those of further texts add to or replace.
func Overlay[T any](s *Scenario, base string, fields []string) (spec T) {
	s.T.Helper()
	members := map[string]json.RawMessage{}
	for _, text := range append([]string{base}, fields...) {
		s.Expect(yaml.Unmarshal([]byte(strings.ReplaceAll(text, "\t", " ")), &members)).To(Succeed())
	}
	merged, err := json.Marshal(members)
	s.Expect(err).NotTo(HaveOccurred())
	s.Expect(yaml.UnmarshalStrict(merged, &spec)).To(Succeed())
	return spec
}

// SpecPatch merges the fields of a YAML mapping into a spec.
func (s *Scenario) SpecPatch(fields string) client.Patch {
	patch, err := yaml.YAMLToJSON([]byte("spec: {" + fields + "}"))
	s.Expect(err).NotTo(HaveOccurred())
	return client.RawPatch(types.MergePatchType, patch)
}

// DryRun returns, by kind and name, each spec as the API server would have stored it.
func (s *Scenario) DryRun(objects []*unstructured.Unstructured) map[string]string {
	s.T.Helper()
	admitted := map[string]string{}
	for _, object := range objects {
		// A server-side apply, as Flux sends, refuses the null that an unset variable could leave.
		s.Expect(s.Kube.Apply(s.Ctx, client.ApplyConfigurationFromUnstructured(object.DeepCopy()), client.DryRunAll,
			client.FieldOwner("test"))).To(Succeed())
		object = object.DeepCopy()
		s.Expect(s.Kube.Create(s.Ctx, object, client.DryRunAll, client.FieldValidation("Strict"))).To(Succeed())
		admitted[object.GetKind()+"/"+object.GetName()] = s.AsJSON(object.Object["spec"])
	}
	return admitted
}

func (s *Scenario) AsJSON(value any) string {
	text, err := json.Marshal(value)
	s.Expect(err).NotTo(HaveOccurred())
	return string(text)
}

func (s *Scenario) TryManifest(kind, spec string) error {
	objects, err := env.Decode(
		[]byte("{apiVersion: " + v1alpha1.GroupVersion.String() + ", kind: " + kind + ", metadata: {name: x}, spec: {" + spec + "}}"))
	s.Expect(err).NotTo(HaveOccurred())
	objects[0].SetNamespace(s.Namespace)
	return s.Kube.Create(s.Ctx, objects[0], client.DryRunAll, client.FieldValidation("Strict"))
}

// ExpectVerdicts tries specs of a kind. Each must be refused with its problem, or admitted if it has none.
func (s *Scenario) ExpectVerdicts(kind string, problems map[string]string) {
	s.T.Helper()
	for spec, problem := range problems {
		if err := s.TryManifest(kind, spec); problem == "" {
			s.Expect(err).NotTo(HaveOccurred(), spec)
		} else {
			s.Expect(err).To(MatchError(ContainSubstring(problem)), spec)
		}
	}
}

func (s *Scenario) TryPatch(object client.Object, spec string, options ...client.PatchOption) error {
	target, _ := object.DeepCopyObject().(client.Object)
	return s.Kube.Patch(s.Ctx, target, s.SpecPatch(spec), options...)
}

const (
	SomeIdentity = "identityRef: {name: c, cloudName: c}, "
	LentIdentity = "identityRef: {type: ClusterIdentity, name: c, cloudName: c}, "
	SomeFlavor   = "flavor: f, "
	SomeImage    = "image: {filter: {name: i}}, "
	SomeNetwork  = "network: {filter: {name: net}}, "
	SomePorts    = "ports: [{" + SomeNetwork + "}], "
	SomeServer   = SomeIdentity + SomeFlavor + SomeImage + SomePorts
)
