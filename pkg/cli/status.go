package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/instanceha"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// Tree is the state of a namespace, or of one cluster.
type Tree struct {
	Items []Node `json:"items"`
	// Hidden are the kinds that the user may not list.
	Hidden []string `json:"hidden,omitempty"`
}

// Node is an object, with those that it stands on.
type Node struct {
	Reference
	Ready metav1.ConditionStatus `json:"ready"`
	// Synced is an IronstackCluster's, whose Ready stays true once it is provisioned.
	Synced metav1.ConditionStatus `json:"synced,omitempty"`
	Reason string                 `json:"reason,omitempty"`
	// Message is what an object that is not ready, or not synced, waits for.
	Message string `json:"message,omitempty"`
	// State is its phase, its power, or what a host holds.
	State    string `json:"state,omitempty"`
	Deleting bool   `json:"deleting,omitempty"`
	Paused   bool   `json:"paused,omitempty"`
	// Host and Summary are an evacuation's.
	Host     string `json:"host,omitempty"`
	Summary  string `json:"summary,omitempty"`
	Children []Node `json:"children,omitempty"`
}

// Status returns the tree of a cluster, or without a name that of everything.
func (s Scope) Status(ctx context.Context, cluster string) (Tree, error) {
	v, err := s.survey(ctx)
	if err != nil {
		return Tree{}, err
	}
	return v.tree(cluster)
}

// family says who stands on whom.
type family map[Reference][]reconcile.Object

func (v *survey) tree(cluster string) (Tree, error) {
	tree, children, placed := Tree{Items: []Node{}}, v.relate(), map[Reference]bool{}
	for _, kind := range v.hidden {
		tree.Hidden = append(tree.Hidden, strings.TrimSuffix(kind, "List"))
	}
	for _, each := range children {
		for _, child := range each {
			placed[referenceTo(child)] = true
		}
	}
	for _, object := range v.objects {
		name := referenceTo(object)
		isShown := !placed[name] && (v.Namespace == "" || name.Namespace == v.Namespace) && !isOver(object)
		if isShown && (cluster == "" || name.Kind == "Cluster" && name.Name == cluster) {
			tree.Items = append(tree.Items, children.node(object))
		}
	}
	if cluster != "" && len(tree.Items) == 0 {
		return tree, fmt.Errorf("%s has no Cluster %q", v.Scope, cluster)
	}
	return tree, nil
}

func isOver(object reconcile.Object) bool {
	evacuation, is := object.(*v1alpha1.HostEvacuation)
	return is && evacuation.Status.Phase.IsOver()
}

func (v *survey) relate() family {
	children := family{}
	link := func(parent, child Reference) bool {
		exist := v.named[parent] != nil && v.named[child] != nil
		if exist {
			children[parent] = append(children[parent], v.named[child])
		}
		return exist
	}
	for _, cluster := range ofKind[*clusterv1.Cluster](v) {
		link(referenceTo(cluster), Reference{cluster.Spec.InfrastructureRef.Kind, cluster.Namespace, cluster.Spec.InfrastructureRef.Name})
	}
	for _, machine := range ofKind[*clusterv1.Machine](v) {
		link(Reference{"Cluster", machine.Namespace, machine.Spec.ClusterName}, referenceTo(machine))
		link(referenceTo(machine), Reference{machine.Spec.InfrastructureRef.Kind, machine.Namespace, machine.Spec.InfrastructureRef.Name})
		link(referenceTo(machine), Reference{"InstanceHARemediation", machine.Namespace, machine.Name})
	}
	evacuations := slices.DeleteFunc(ofKind[*v1alpha1.HostEvacuation](v), func(each *v1alpha1.HostEvacuation) bool { return isOver(each) })
	for _, evacuation := range evacuations {
		link(Reference{"InstanceHA", evacuation.Namespace, string(evacuation.Spec.InstanceHARef.Name)}, referenceTo(evacuation))
	}
	claimed := map[Reference]bool{}
	for _, server := range ofKind[anyServer](v) {
		own := referenceTo(server)
		link(holderOf(server), own)
		if metal, is := server.(*v1alpha1.BareMetalServer); is {
			host := Reference{"BareMetalHost", cmp.Or(string(metal.Spec.HostNamespace), own.Namespace), metal.Status.HostName}
			claimed[host] = link(own, host)
		}
		for _, evacuation := range evacuations {
			if concerns(evacuation, server.GetPlacement()) {
				link(own, referenceTo(evacuation))
			}
		}
	}
	for _, host := range ofKind[*v1alpha1.BareMetalHost](v) {
		if ironic := host.Spec.IronicRef; !claimed[referenceTo(host)] && (v.Namespace == "" || host.Namespace == v.Namespace) {
			link(Reference{"Ironic", cmp.Or(string(ironic.Namespace), host.Namespace), string(ironic.Name)}, referenceTo(host))
		}
	}
	return children
}

// holderOf returns the machine that has a server, or the cluster whose bastion it is.
func holderOf(server anyServer) Reference {
	if machine := server.GetAnnotations()[v1alpha1.MachineAnnotation]; machine != "" {
		return Reference{"IronstackMachine", server.GetNamespace(), machine}
	}
	if owner := metav1.GetControllerOf(server); owner != nil && (owner.Kind == "IronstackMachine" || owner.Kind == "IronstackCluster") {
		return Reference{owner.Kind, server.GetNamespace(), owner.Name}
	}
	return Reference{}
}

// concerns reports whether an instance is on the failed host, or on its way from there.
func concerns(evacuation *v1alpha1.HostEvacuation, at v1alpha1.Placement) bool {
	return at.InstanceID != "" && (at.IsOn(string(evacuation.Spec.Host)) ||
		slices.ContainsFunc(evacuation.Status.Instances, func(each v1alpha1.EvacuatedInstance) bool {
			return each.ID == at.InstanceID && each.Outcome != v1alpha1.InstanceEvacuated
		}))
}

func (f family) node(object reconcile.Object) Node {
	node := Node{
		Reference: referenceTo(object), Ready: metav1.ConditionUnknown, Message: unanswered, State: oneLine(stateOf(object)),
		Deleting: !object.GetDeletionTimestamp().IsZero(), Paused: answerOf(object).Status == metav1.ConditionTrue,
	}
	if evacuation, is := object.(*v1alpha1.HostEvacuation); is {
		node.Host, node.Summary = oneLine(string(evacuation.Spec.Host)), oneLine(evacuation.Status.Summary)
	}
	verdict := readinessOf(object)
	if synced := meta.FindStatusCondition(object.GetConditions(), v1alpha1.SyncedCondition); synced != nil {
		node.Synced = synced.Status
	}
	switch paused := answerOf(object); {
	case node.Paused && verdict == nil:
		node.Reason, node.Message = paused.Reason, oneLine(paused.Message)
	case verdict == nil:
	case verdict.Status == metav1.ConditionTrue && node.isSynced():
		node.Ready, node.Reason, node.Message = verdict.Status, verdict.Reason, ""
	default:
		node.Ready, node.Reason, node.Message = verdict.Status, verdict.Reason, oneLine(verdict.Message)
	}
	for _, child := range f[node.Reference] {
		node.Children = append(node.Children, f.node(child))
	}
	return node
}

// readinessOf does not wait for the manager to report what can be told without it.
func readinessOf(object reconcile.Object) *metav1.Condition {
	if why := reconcile.WhyUndecodable(object); why != "" {
		return &metav1.Condition{Status: metav1.ConditionUnknown, Reason: v1alpha1.ReasonUndecodable, Message: why}
	}
	switch typed := object.(type) {
	case *clusterv1.Cluster:
		return meta.FindStatusCondition(object.GetConditions(), clusterv1.AvailableCondition)
	case *v1alpha1.InstanceHA:
		return cmp.Or(instanceha.NotRunning(typed, time.Now()), reconcile.Ready(object))
	}
	return reconcile.Ready(object)
}

func (n Node) isSynced() bool { return n.Synced == "" || n.Synced == metav1.ConditionTrue }

func stateOf(object reconcile.Object) string {
	switch typed := object.(type) {
	case *clusterv1.Cluster:
		return typed.Status.Phase
	case *clusterv1.Machine:
		return typed.Status.Phase
	case v1alpha1.Server:
		return string(typed.GetServerStatus().Power)
	case *v1alpha1.BareMetalHost:
		return string(typed.Status.State)
	case *v1alpha1.HostEvacuation:
		return string(typed.Status.Phase)
	}
	return ""
}
