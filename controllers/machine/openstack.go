package machine

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/cluster-api/util"
	"sigs.k8s.io/cluster-api/util/annotations"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/servers/defaults"
)

// newOpenStackServer fills a machine's spec with what its Machine and its cluster supply.
func (s *scope) newOpenStackServer() (v1alpha1.Server, reconcile.Outcome) {
	identity := identityOf(s.machine, s.infrastructure)
	if identity == nil {
		return nil, reconcile.Blocked(v1alpha1.ReasonIncompleteSpec, "set openStack.identityRef, here or on the IronstackCluster")
	}
	spec := v1alpha1.OpenStackServerSpec{
		IdentityRef: *identity, OpenStackInstanceSpec: *s.machine.Spec.OpenStack.OpenStackInstanceSpec.DeepCopy(),
	}
	spec.AvailabilityZone = cmp.Or(s.owner.Spec.FailureDomain, spec.AvailabilityZone)
	spec.UserDataRef = userDataOf(s.owner)
	spec.ServerMetadata = withoutRebuild(spec.ServerMetadata)
	if outcome := s.joinCluster(&spec.OpenStackInstanceSpec); !outcome.IsDone() {
		return nil, outcome
	}
	return &v1alpha1.OpenStackServer{
		ObjectMeta: metav1.ObjectMeta{Namespace: s.machine.Namespace, Name: s.machine.Name}, Spec: spec,
	}, reconcile.Done()
}

// joinCluster waits for all that the cluster is to supply, because a server's spec cannot be changed later.
func (s *scope) joinCluster(spec *v1alpha1.OpenStackInstanceSpec) reconcile.Outcome {
	cluster, group := s.infrastructure, s.machine.Spec.OpenStack.ManagedServerGroup
	if cluster == nil || cluster.Spec.OpenStack == nil {
		switch {
		case defaults.NeedsNetwork(spec):
			return reconcile.Blocked(v1alpha1.ReasonIncompleteSpec,
				"give each of openStack.ports a network, or set openStack on the IronstackCluster")
		case group != nil:
			return reconcile.Blocked(v1alpha1.ReasonIncompleteSpec, "openStack.managedServerGroup needs an IronstackCluster with openStack")
		}
		return reconcile.Done()
	}
	// Whoever else manages a cluster need not state the generation, nor a network that no machine needs.
	resolved := cluster.Status.OpenStack
	unresolved := resolved == nil || resolved.ObservedGeneration != 0 && resolved.ObservedGeneration != cluster.Generation
	if unresolved && (defaults.NeedsNetwork(spec) || !annotations.IsExternallyManaged(cluster)) {
		return s.awaitCluster(v1alpha1.ReadyCondition, "has not resolved its network")
	}
	if s.managedEndpoint() != nil && cluster.Status.APIServer == nil {
		return s.awaitCluster(v1alpha1.ReadyCondition, "has no endpoint yet")
	}
	role := v1alpha1.ManagedGroupWorker
	if util.IsControlPlaneMachine(s.owner) {
		role = v1alpha1.ManagedGroupControlPlane
	}
	defaults.Apply(spec, cluster.Spec.OpenStack, &cluster.Status, role)
	if group == nil {
		return reconcile.Done()
	}
	for _, made := range cluster.Status.ServerGroups {
		if made.For == defaults.ServerGroupOf(s.owner) && made.Policy == group.Policy {
			// By its name, which has the cluster's mark and outlasts a group that is made again.
			spec.ServerGroup = &v1alpha1.ServerGroupParam{Filter: &v1alpha1.ServerGroupFilter{Name: made.Name}}
			return reconcile.Done()
		}
	}
	return s.awaitCluster(v1alpha1.ServerGroupsReadyCondition, "has not made this machine's server group yet")
}

// withoutRebuild keeps an evacuation from bringing the instance back blank, with a join token that has expired.
// The template's own word wins.
func withoutRebuild(items []v1alpha1.ServerMetadata) []v1alpha1.ServerMetadata {
	if slices.ContainsFunc(items, func(item v1alpha1.ServerMetadata) bool { return item.Key == v1alpha1.RebuildMetadata }) {
		return items
	}
	return append(items, v1alpha1.ServerMetadata{Key: v1alpha1.RebuildMetadata, Value: "false"})
}

func identityOf(machine *v1alpha1.IronstackMachine, cluster *v1alpha1.IronstackCluster) *v1alpha1.OpenStackIdentityReference {
	if own := machine.Spec.OpenStack.IdentityRef; own != nil || cluster == nil || cluster.Spec.OpenStack == nil {
		return own
	}
	return &cluster.Spec.OpenStack.IdentityRef
}

// followCredentials passes a change of the cluster's credentials on to a server that inherited them.
func followCredentials(server v1alpha1.Server, machine *v1alpha1.IronstackMachine, cluster *v1alpha1.IronstackCluster) {
	onOpenStack, ok := server.(*v1alpha1.OpenStackServer)
	if !ok || machine.Spec.OpenStack == nil || machine.Spec.OpenStack.IdentityRef != nil {
		return
	}
	if identity := identityOf(machine, cluster); identity != nil {
		onOpenStack.Spec.IdentityRef = *identity
	}
}
