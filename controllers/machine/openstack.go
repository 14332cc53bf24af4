package machine

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// newOpenStackServer fills a machine's spec with what its Machine and its cluster supply. The cluster may be nil.
func newOpenStackServer(machine *v1alpha1.IronstackMachine, owner *clusterv1.Machine, cluster *v1alpha1.IronstackCluster) (v1alpha1.Server, reconcile.Outcome) {
	identity := identityOf(machine, cluster)
	if identity == nil {
		return nil, reconcile.Blocked(v1alpha1.ReasonIncompleteSpec, "set openStack.identityRef, here or on the IronstackCluster")
	}
	spec := v1alpha1.OpenStackServerSpec{IdentityRef: *identity, OpenStackInstanceSpec: *machine.Spec.OpenStack.OpenStackInstanceSpec.DeepCopy()}
	spec.AvailabilityZone = cmp.Or(owner.Spec.FailureDomain, spec.AvailabilityZone)
	spec.UserDataRef = userDataOf(owner)
	if cluster != nil && cluster.Spec.OpenStack != nil {
		for _, tag := range cluster.Spec.OpenStack.Tags {
			if !slices.Contains(spec.Tags, tag) {
				spec.Tags = append(spec.Tags, tag)
			}
		}
	}
	spec.ServerMetadata = withoutRebuild(spec.ServerMetadata)
	if len(spec.Ports) == 0 {
		spec.Ports = []v1alpha1.Port{{}}
	}
	for i := range spec.Ports {
		if outcome := placePort(&spec.Ports[i], cluster); !outcome.IsDone() {
			return nil, outcome
		}
	}
	return &v1alpha1.OpenStackServer{ObjectMeta: metav1.ObjectMeta{Namespace: machine.Namespace, Name: machine.Name}, Spec: spec}, reconcile.Done()
}

// withoutRebuild keeps an evacuation from bringing the instance back blank, with a join token that has expired. The template's own word wins.
func withoutRebuild(items []v1alpha1.ServerMetadata) []v1alpha1.ServerMetadata {
	const mostItems = 127
	if len(items) >= mostItems || slices.ContainsFunc(items, func(item v1alpha1.ServerMetadata) bool { return item.Key == v1alpha1.RebuildMetadata }) {
		return items
	}
	return append(items, v1alpha1.ServerMetadata{Key: v1alpha1.RebuildMetadata, Value: "false"})
}

// placePort puts a port that names no network, directly or by a subnet, on the cluster's.
func placePort(port *v1alpha1.Port, cluster *v1alpha1.IronstackCluster) reconcile.Outcome {
	if port.Network != nil || slices.ContainsFunc(port.FixedIPs, func(ip v1alpha1.FixedIP) bool { return ip.Subnet != nil }) {
		return reconcile.Done()
	}
	if cluster == nil || cluster.Spec.OpenStack == nil {
		return reconcile.Blocked(v1alpha1.ReasonIncompleteSpec, "give each of openStack.ports a network, or set openStack.network on the IronstackCluster")
	}
	// Whoever else manages a cluster need not state the generation.
	resolved := cluster.Status.OpenStack
	if resolved == nil || resolved.ObservedGeneration != 0 && resolved.ObservedGeneration != cluster.Generation {
		return reconcile.Waiting(v1alpha1.ReasonWaitingForCluster, "IronstackCluster %s has not resolved its network", cluster.Name)
	}
	port.Network = &v1alpha1.NetworkParam{ID: v1alpha1.UUID(resolved.Network.ID)}
	if len(port.FixedIPs) == 0 {
		for _, subnet := range resolved.Subnets {
			port.FixedIPs = append(port.FixedIPs, v1alpha1.FixedIP{Subnet: &v1alpha1.SubnetParam{ID: v1alpha1.UUID(subnet.ID)}})
		}
	}
	return reconcile.Done()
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
