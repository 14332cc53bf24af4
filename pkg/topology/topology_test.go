package topology

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
)

func reference(kind string) clusterv1.ClusterClassTemplateReference {
	return clusterv1.ClusterClassTemplateReference{APIVersion: "example.org/v1beta2", Kind: kind + "Template", Name: "class"}
}

func emptyTemplate(ref clusterv1.ClusterClassTemplateReference) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": ref.APIVersion, "kind": ref.Kind, "metadata": map[string]any{"namespace": "shop", "name": ref.Name},
		"spec": map[string]any{"template": map[string]any{"spec": map[string]any{"region": "unpatched"}}},
	}}
}

// newTopology returns a Cluster, and a class that patches the variable region into its infrastructure.
func newTopology() (*clusterv1.Cluster, *clusterv1.ClusterClass) {
	class := &clusterv1.ClusterClass{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "class"}}
	class.Spec.Infrastructure.TemplateRef, class.Spec.ControlPlane.TemplateRef = reference("Cloud"), reference("ControlPlane")
	region := clusterv1.ClusterClassVariable{Name: "region", Required: new(true)}
	region.Schema.OpenAPIV3Schema.Type = "string"
	class.Spec.Variables = []clusterv1.ClusterClassVariable{region}
	class.Spec.Patches = []clusterv1.ClusterClassPatch{{Name: "region", Definitions: []clusterv1.PatchDefinition{{
		Selector: clusterv1.PatchSelector{
			APIVersion: "example.org/v1beta2", Kind: "CloudTemplate",
			MatchResources: clusterv1.PatchSelectorMatch{InfrastructureCluster: new(true)},
		},
		JSONPatches: []clusterv1.JSONPatch{
			{Op: "replace", Path: "/spec/template/spec/region", ValueFrom: &clusterv1.JSONPatchValue{Variable: "region"}},
		},
	}}}}

	cluster := &clusterv1.Cluster{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "shop"}}
	value := clusterv1.ClusterVariable{Name: "region"}
	value.Value.Raw = []byte(`"one"`)
	cluster.Spec.Topology = clusterv1.Topology{
		ClassRef: clusterv1.ClusterClassRef{Name: "class"}, Version: "1.34.0", Variables: []clusterv1.ClusterVariable{value},
	}
	return cluster, class
}

func TestInlinePatchesApplyAndNoValidatingExtensionIsCalled(t *testing.T) {
	g := NewWithT(t)
	cluster, class := newTopology()
	class.Spec.Patches = append(class.Spec.Patches,
		clusterv1.ClusterClassPatch{Name: "check", External: &clusterv1.ExternalPatchDefinition{ValidateTopologyExtension: "check"}})
	state, err := Render(t.Context(), cluster, class, emptyTemplate)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(state.InfrastructureCluster.Object["spec"]).To(HaveKeyWithValue("region", "one"))
	g.Expect(class.Spec.Patches).To(HaveLen(2), "the caller's class is left as it is")
}

func TestMissingVariableIsAFaultOfTheInput(t *testing.T) {
	cluster, class := newTopology()
	cluster.Spec.Topology.Variables = nil
	_, err := Render(t.Context(), cluster, class, emptyTemplate)
	NewWithT(t).Expect(err).To(And(MatchError(ContainSubstring(`"region"`)), Not(MatchError(ErrUnknown))))
}

func TestMissingTemplateOrExternalPatchLeavesTheResultUnknown(t *testing.T) {
	g := NewWithT(t)
	cluster, class := newTopology()
	_, err := Render(t.Context(), cluster, class, func(clusterv1.ClusterClassTemplateReference) *unstructured.Unstructured { return nil })
	g.Expect(err).To(MatchError(ErrUnknown))

	class.Spec.Patches[0].Definitions = nil
	class.Spec.Patches[0].External = &clusterv1.ExternalPatchDefinition{GeneratePatchesExtension: "generate"}
	_, err = Render(t.Context(), cluster, class, emptyTemplate)
	g.Expect(err).To(MatchError(ErrUnknown))
}
