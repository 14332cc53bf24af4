package template

import (
	"cmp"
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/credentials"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// ensure reports a machine template's capacity. No machine waits for that, so it has a condition of its own.
func (r *reconciler) ensure(ctx context.Context, pass *reconcile.Pass[*v1alpha1.IronstackMachineTemplate]) reconcile.Outcome {
	template := pass.Object
	size, outcome := r.measure(ctx, pass)
	status, reason, message := outcome.Condition(v1alpha1.ReasonCapacityKnown)
	if status != "" {
		pass.SetCondition(v1alpha1.CapacityKnownCondition, status, reason, message)
	}
	// What was known outlasts an outage, but not the word that no machine can be made.
	if status == metav1.ConditionTrue || status == metav1.ConditionFalse {
		template.Status.Capacity, template.Status.NodeInfo = size.capacity, size.node
	}
	return outcome.NonBlocking()
}

func (r *reconciler) measure(ctx context.Context, pass *reconcile.Pass[*v1alpha1.IronstackMachineTemplate]) (size, reconcile.Outcome) {
	switch template := pass.Object; {
	case len(ownersOf(template, clusterv1.ClusterClassKind)) > 0 && len(clustersOf(template)) == 0:
		reconcile.Forget[credentials.Connection](pass.Memory)
		return size{}, reconcile.Waiting(v1alpha1.ReasonClusterClassPattern,
			"a ClusterClass patches this template: each cluster's copy has the capacity")
	case template.Spec.Template.Spec.BareMetal != nil:
		return r.measureHosts(ctx, template)
	}
	return r.measureFlavor(ctx, pass)
}

const (
	clusterIndex = "cluster"
	// hostsIndex finds templates by the namespace of their hosts.
	hostsIndex = "hostNamespace"
	// guestIndex finds, by their own namespace, the templates for the hosts of another.
	guestIndex = "guest"
	workers    = 16
)

type reconciler struct {
	reconcile.Shared
	connector *credentials.Connector
}

func setupMachines(ctx context.Context, manager ctrl.Manager, shared reconcile.Shared, connector *credentials.Connector) error {
	r, templates := &reconciler{Shared: shared, connector: connector}, &v1alpha1.IronstackMachineTemplateList{}
	loop := &reconcile.Loop[*v1alpha1.IronstackMachineTemplate]{Shared: shared, Workers: workers, Indexes: indexes, Ensure: r.ensure}
	ofCluster := func(name func(client.Object) string) handler.MapFunc {
		return func(ctx context.Context, changed client.Object) []ctrl.Request {
			return r.Matching(ctx, templates, client.InNamespace(changed.GetNamespace()),
				client.MatchingFields{clusterIndex: name(changed)})
		}
	}
	edited := predicate.Or(reconcile.SpecChanged, reconcile.LabelsChanged)
	return loop.Register(ctx, manager,
		connector.Changes(templates),
		r.On(&clusterv1.Cluster{}, ofCluster(client.Object.GetName), edited),
		r.On(&v1alpha1.IronstackCluster{}, ofCluster(reconcile.ClusterName), edited),
		r.On(&v1alpha1.BareMetalHost{}, r.Indexed(templates, hostsIndex, client.Object.GetNamespace), edited),
		r.OnNamespaceLabels(r.Indexed(templates, guestIndex, client.Object.GetName)))
}

var indexes = map[string]func(*v1alpha1.IronstackMachineTemplate) []string{
	clusterIndex: clustersOf,
	hostsIndex: func(template *v1alpha1.IronstackMachineTemplate) []string {
		if template.Spec.Template.Spec.BareMetal == nil {
			return nil
		}
		return []string{hostNamespace(template)}
	},
	guestIndex: func(template *v1alpha1.IronstackMachineTemplate) []string {
		if template.Spec.Template.Spec.BareMetal == nil || hostNamespace(template) == template.Namespace {
			return nil
		}
		return []string{template.Namespace}
	},
}

// clustersOf names the Clusters that use a template. A MachineDeployment or a control plane gives it an owner reference, but no label.
func clustersOf(template *v1alpha1.IronstackMachineTemplate) []string {
	if name := reconcile.ClusterName(template); name != "" {
		return []string{name}
	}
	return ownersOf(template, clusterv1.ClusterKind)
}

func ownersOf(object client.Object, kind string) (names []string) {
	for _, owner := range object.GetOwnerReferences() {
		if schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind).GroupKind() == clusterv1.GroupVersion.WithKind(kind).GroupKind() {
			names = append(names, owner.Name)
		}
	}
	slices.Sort(names)
	return names
}

func hostNamespace(template *v1alpha1.IronstackMachineTemplate) string {
	return cmp.Or(string(template.Spec.Template.Spec.BareMetal.HostNamespace), template.Namespace)
}
