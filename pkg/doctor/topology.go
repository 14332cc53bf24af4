package doctor

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/exp/topology/scope"

	"github.com/ironstack/ironstack/pkg/crd"
	"github.com/ironstack/ironstack/pkg/topology"
)

func (o object) isClusterAPIs(kind string) bool {
	return o.GroupVersionKind().GroupKind() == clusterv1.GroupVersion.WithKind(kind).GroupKind()
}

func (o object) hasTopology() bool {
	return o.isClusterAPIs("Cluster") && o.text("spec", "topology", "version")+o.className() != ""
}

// className reads v1beta2 and v1beta1.
func (o object) className() string {
	return o.text("spec", "topology", "classRef", "name") + o.text("spec", "topology", "class")
}

// renderTopologies adds what Cluster API will make of each Cluster that has a class, to be checked like any other object.
func (v *visit) renderTopologies(ctx context.Context) {
	for _, o := range v.objects {
		switch {
		case v.failures >= mostFailures:
			return
		case o.hasTopology():
			v.renderTopology(ctx, o)
		case o.isClusterAPIs("ClusterClass") && !v.usedClasses[o.GetName()]:
			v.report(Check{
				o.String(), Warning, "the names in its templates were not looked up",
				"Give a Cluster of this class too: its variables decide them.",
			})
		}
	}
}

func (v *visit) renderTopology(ctx context.Context, o object) {
	switch state, err := v.render(ctx, o); {
	case v.rendered > mostRendered:
		v.report(Check{
			o.String(), Warning, fmt.Sprintf("what it makes was not checked, because the classes would make more than %d values",
				mostRendered), "Check fewer Clusters at a time.",
		})
	case errors.Is(err, topology.ErrUnknown):
		v.report(Check{o.String(), Warning, err.Error(),
			"Give the class and its templates too, in v1beta2. " +
				"For external patches, apply the Cluster, and check the objects that it makes."})
	case v.reportResult(o.String(), err, "Fix its topology, or the class: Cluster API would make nothing of them."):
		v.addRendered(o, state)
	}
}

func (v *visit) render(ctx context.Context, o object) (*scope.ClusterState, error) {
	cluster, err := asCurrent[clusterv1.Cluster](o)
	if err != nil {
		return nil, err
	}
	key := cluster.GetClassKey()
	if key.Name == "" || cluster.Spec.Topology.Version == "" {
		return nil, errors.New("spec.topology needs classRef.name and version")
	}
	found, exists := v.findInAnyFile("ClusterClass", key.Namespace, key.Name)
	if !exists {
		return nil, fmt.Errorf("%w, because the ClusterClass %s is missing", topology.ErrUnknown, key.Name)
	}
	// Each deployment gets its own copy of its templates, and of what the class says of it.
	copies := 1 + len(cluster.Spec.Topology.Workers.MachineDeployments)
	if !v.mayRender(copies, found.field([]string{"spec", "workers"})) || !v.mayRender(copies, o.field([]string{"metadata"})) {
		return nil, topology.ErrUnknown
	}
	class, err := asCurrent[clusterv1.ClusterClass](found)
	if err != nil {
		return nil, err
	}
	return topology.Render(ctx, &cluster, &class, func(ref clusterv1.ClusterClassTemplateReference) *unstructured.Unstructured {
		template, exists := v.findInAnyFile(ref.Kind, key.Namespace, ref.Name)
		if !exists || !v.mayRender(copies, template.Object) {
			return nil
		}
		// Patches find a template as the API server has stored it, with its defaults. Its faults are reported in its own turn.
		stored := template.DeepCopy()
		crd.Check(stored)
		return stored
	})
}

// mostRendered bounds what all classes make together, since a few lines of a Cluster can copy a large template many times.
const mostRendered = 2_000_000

func (v *visit) mayRender(copies int, value any) bool {
	if v.rendered <= mostRendered {
		v.rendered += copies * countValues(value)
	}
	return v.rendered <= mostRendered
}

// countValues counts a long text as several.
func countValues(value any) int {
	const bytesPerValue = 64
	count := 1
	switch value := value.(type) {
	case string:
		count += len(value) / bytesPerValue
	case []any:
		for _, item := range value {
			count += countValues(item)
		}
	case map[string]any:
		for key, item := range value {
			count += len(key)/bytesPerValue + countValues(item)
		}
	}
	return count
}

func asCurrent[T any](o object) (typed T, err error) {
	if o.GetAPIVersion() != clusterv1.GroupVersion.String() {
		return typed, fmt.Errorf("%w, because %s is of %s", topology.ErrUnknown, o, o.GetAPIVersion())
	}
	typed, err = as[T](o)
	if err != nil {
		err = fmt.Errorf("%s has a field of the wrong type: %w", o, err)
	}
	return typed, err
}

// findInAnyFile lets an object with no namespace be in whichever it is applied to, as the release's class is.
func (v *visit) findInAnyFile(kind, namespace, name string) (object, bool) {
	if found, exists := v.find(kind, namespace, name); exists {
		return found, true
	}
	if namespace != "" {
		return v.find(kind, "", name)
	}
	found, exists := v.inAnyNamespace[reference{kind: kind, name: name}]
	return found, exists
}

// addRendered names each object by its part in the Cluster, because its own name is random.
func (v *visit) addRendered(o object, state *scope.ClusterState) {
	add := func(part string, rendered runtime.Object) {
		fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(rendered)
		if err != nil {
			v.reportResult(o.String()+", "+part, err, "Fix the class.")
			return
		}
		made := object{Unstructured: &unstructured.Unstructured{Object: fields}, subject: o.String() + ", " + part}
		// The owners have no UID yet.
		made.SetOwnerReferences(nil)
		v.add(made)
	}
	// A typed object may come without its kind.
	state.Cluster.SetGroupVersionKind(clusterv1.GroupVersion.WithKind("Cluster"))
	add("with its references", state.Cluster)
	add("infrastructure", state.InfrastructureCluster)
	add("control plane", state.ControlPlane.Object)
	if machines := state.ControlPlane.InfrastructureMachineTemplate; machines != nil {
		add("control plane", machines)
	}
	for _, name := range slices.Sorted(maps.Keys(state.MachineDeployments)) {
		add("deployment "+name, state.MachineDeployments[name].Object)
		add("deployment "+name, state.MachineDeployments[name].InfrastructureMachineTemplate)
	}
}

// isOfClass reports whether a machine template is a class's own, whose names may be stand-ins for a patch.
func (v *visit) isOfClass(template object) bool {
	return v.classTemplates[reference{namespace: template.GetNamespace(), name: template.GetName()}]
}

// machineTemplateNames returns those of a class. The second path of each pair is v1beta1's.
func (o object) machineTemplateNames() []string {
	controlPlane := o.at("spec", "controlPlane", "machineInfrastructure")
	names := []string{controlPlane.text("templateRef", "name"), controlPlane.text("ref", "name")}
	for _, workers := range o.items("spec", "workers", "machineDeployments") {
		names = append(names, workers.text("infrastructure", "templateRef", "name"),
			workers.text("template", "infrastructure", "ref", "name"))
	}
	return names
}
