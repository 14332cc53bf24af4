package evacuations

import (
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/record"
)

// Taints has, by the ID of each instance whose Node may be out of service, the remediation that is to lift the taint.
// They are noted on the evacuation, because a dedicated pod can read no other namespace.
type Taints map[string]client.ObjectKey

// ReadTaints returns those that are noted on an evacuation.
func ReadTaints(evacuation *v1alpha1.HostEvacuation) Taints {
	taints := Taints{}
	for _, item := range record.ParseList(evacuation.Annotations[v1alpha1.TaintedInstancesAnnotation]) {
		id, request, _ := strings.Cut(item, " ")
		namespace, name, _ := strings.Cut(request, "/")
		if namespace != "" && name != "" {
			taints[id] = client.ObjectKey{Namespace: namespace, Name: name}
		}
	}
	return taints
}

// InstanceIDs returns the instances, sorted.
func (t Taints) InstanceIDs() []string { return slices.Sorted(maps.Keys(t)) }

// WriteTo replaces those that are noted on an evacuation.
func (t Taints) WriteTo(evacuation *v1alpha1.HostEvacuation) {
	var items []string
	for _, id := range t.InstanceIDs() {
		items = append(items, id+" "+t[id].String())
	}
	reconcile.Annotate(evacuation, map[string]string{v1alpha1.TaintedInstancesAnnotation: strings.Join(items, ",")})
}
