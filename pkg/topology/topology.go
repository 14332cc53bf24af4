// Package topology works out what Cluster API will make of a Cluster and its ClusterClass. It runs Cluster API's own
// code, with no management cluster.
package topology

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/controllers/clustercache"
	"sigs.k8s.io/cluster-api/core/webhooks/admission"
	"sigs.k8s.io/cluster-api/exp/topology/desiredstate"
	"sigs.k8s.io/cluster-api/exp/topology/scope"
	"sigs.k8s.io/cluster-api/feature"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Templates returns a copy of a template of the class, or nil if it is not at hand.
type Templates func(clusterv1.ClusterClassTemplateReference) *unstructured.Unstructured

// ErrUnknown is wrapped by an error that is no fault of the input: only a management cluster can tell the result.
var ErrUnknown = errors.New("what it makes was not checked")

// enableGates opens what Cluster API would otherwise refuse in a class. Whether the management cluster has it open is not known.
var enableGates = sync.OnceValue(func() error {
	return feature.MutableGates.SetFromMap(map[string]bool{
		string(feature.ClusterTopology): true, string(feature.MachineTaintPropagation): true,
	})
})

// Render returns the objects of a new Cluster, with its variables, their defaults and overrides, and the class's inline patches applied.
// It leaves out machine pools, which Ironstack has no kind for, and calls no validating extension.
func Render(
	ctx context.Context, cluster *clusterv1.Cluster, class *clusterv1.ClusterClass, templates Templates,
) (*scope.ClusterState, error) {
	ctx, cluster, class = logr.NewContext(ctx, logr.Discard()), cluster.DeepCopy(), class.DeepCopy()
	for _, patch := range class.Spec.Patches {
		if external := patch.External; external != nil && external.GeneratePatchesExtension+external.DiscoverVariablesExtension != "" {
			return nil, fmt.Errorf("%w, because the patch %q of its class is external", ErrUnknown, patch.Name)
		}
	}
	class.Spec.Patches = slices.DeleteFunc(class.Spec.Patches, func(patch clusterv1.ClusterClassPatch) bool {
		return patch.External != nil
	})
	if err := admit(ctx, cluster, class); err != nil {
		return nil, err
	}
	cluster.Spec.Topology.Workers.MachinePools = nil
	// A Cluster that was read from a management cluster is rendered as a new one.
	cluster.Spec.InfrastructureRef, cluster.Spec.ControlPlaneRef = clusterv1.ContractVersionedObjectReference{},
		clusterv1.ContractVersionedObjectReference{}

	state := scope.New(cluster)
	state.Current.ControlPlane = &scope.ControlPlaneState{}
	var err error
	state.Blueprint, err = blueprint(cluster, class, templates)
	if err != nil {
		return nil, err
	}
	contract := contractReader{kind: state.Blueprint.ControlPlane.Template.GroupVersionKind()}
	generator, err := desiredstate.NewGenerator(contract, clustercache.NewFakeEmptyClusterCache(), nil, nil, nil)
	if err != nil {
		return nil, err
	}
	return generator.Generate(ctx, state)
}

// admit does what Cluster API's webhooks and the controller of classes do before a topology is reconciled.
func admit(ctx context.Context, cluster *clusterv1.Cluster, class *clusterv1.ClusterClass) error {
	if err := enableGates(); err != nil {
		return err
	}
	if _, err := (&admission.ClusterClass{}).ValidateCreate(ctx, class); err != nil {
		return err
	}
	class.Status.Variables = nil
	for _, variable := range class.Spec.Variables {
		class.Status.Variables = append(class.Status.Variables, clusterv1.ClusterClassStatusVariable{
			Name: variable.Name,
			Definitions: []clusterv1.ClusterClassStatusVariableDefinition{
				{From: clusterv1.VariableDefinitionFromInline, Required: variable.Required, Schema: variable.Schema},
			},
		})
	}
	cluster.Spec.Topology.Version = "v" + strings.TrimPrefix(cluster.Spec.Topology.Version, "v")
	faults := (&admission.Cluster{}).DefaultAndValidateVariables(ctx, cluster, nil, class)
	return append(faults, admission.ValidateClusterForClusterClass(cluster, class)...).ToAggregate()
}

// blueprint gathers the templates that a Cluster uses.
func blueprint(cluster *clusterv1.Cluster, class *clusterv1.ClusterClass, templates Templates) (_ *scope.ClusterBlueprint, err error) {
	get := func(ref clusterv1.ClusterClassTemplateReference) *unstructured.Unstructured {
		template := templates(ref)
		if template == nil {
			err = fmt.Errorf("%w, because the %s %s of its class is missing", ErrUnknown, ref.Kind, ref.Name)
		}
		return template
	}
	gathered := &scope.ClusterBlueprint{
		Topology: cluster.Spec.Topology, ClusterClass: class,
		InfrastructureClusterTemplate: get(class.Spec.Infrastructure.TemplateRef),
		ControlPlane:                  &scope.ControlPlaneBlueprint{Template: get(class.Spec.ControlPlane.TemplateRef)},
		MachineDeployments:            map[string]*scope.MachineDeploymentBlueprint{},
	}
	if gathered.HasControlPlaneInfrastructureMachine() {
		gathered.ControlPlane.InfrastructureMachineTemplate = get(class.Spec.ControlPlane.MachineInfrastructure.TemplateRef)
	}
	for _, workers := range class.Spec.Workers.MachineDeployments {
		if slices.ContainsFunc(cluster.Spec.Topology.Workers.MachineDeployments, func(each clusterv1.MachineDeploymentTopology) bool {
			return each.Class == workers.Class
		}) {
			gathered.MachineDeployments[workers.Class] = &scope.MachineDeploymentBlueprint{
				Metadata: workers.Metadata, BootstrapTemplate: get(workers.Bootstrap.TemplateRef),
				InfrastructureMachineTemplate: get(workers.Infrastructure.TemplateRef),
			}
		}
	}
	return gathered, err
}

// contractReader answers the one question that the generator has about a new cluster: which contract its control plane's CRD keeps.
type contractReader struct {
	client.Client
	kind schema.GroupVersionKind
}

// Get labels the CRD by its version, which is how the control planes in use are numbered.
func (r contractReader) Get(_ context.Context, _ client.ObjectKey, crd client.Object, _ ...client.GetOption) error {
	contract := clusterv1.GroupVersion
	if r.kind.Version != contract.Version {
		contract.Version = "v1beta1"
	}
	crd.SetLabels(map[string]string{contract.String(): r.kind.Version})
	return nil
}
