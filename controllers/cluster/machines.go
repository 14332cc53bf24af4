package cluster

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/servers/defaults"
)

// machine is what a cluster needs to know of a Machine and its IronstackMachine. Either may be missing.
type machine struct {
	// name is that of the IronstackMachine.
	name, providerID       string
	addresses, floatingIPs []string
	controlPlane           bool
	// leaving holds from the Machine's deletion on, because its API server stops long before its instance does.
	leaving bool
	// down needs the server's own word, which an outage or an erased status is not. Joined means that it has had a Node.
	down, joined bool
	// unreachable says that its Node has stopped reporting, and unhealthy that the control plane provider does not vouch for its API
	// server. Both are set for the control plane only.
	unreachable, unhealthy bool
	// group is whose server group it wants, if it has a policy.
	group  string
	policy v1alpha1.ServerGroupPolicy
}

// apiServerHealthyCondition is on the Machines of a KubeadmControlPlane from before they have a Node.
// With other providers, the Node must do.
const apiServerHealthyCondition = "APIServerPodHealthy"

// isDead reports whether the machine is known not to answer.
func (m machine) isDead() bool { return m.down || m.unreachable }

// isAlive reports whether the machine has come up, and is not known to have stopped.
func (m machine) isAlive() bool { return m.joined && !m.isDead() }

// isServing reports whether its API server is known to serve.
func (m machine) isServing() bool { return m.isAlive() && !m.unhealthy }

func describeMachine(owner *clusterv1.Machine, own *v1alpha1.IronstackMachine) (m machine) {
	var addresses []clusterv1.MachineAddress
	if owner != nil {
		m = machine{
			name: owner.Spec.InfrastructureRef.Name, providerID: owner.Spec.ProviderID, controlPlane: util.IsControlPlaneMachine(owner),
			leaving: !owner.DeletionTimestamp.IsZero(), joined: owner.Status.NodeRef.IsDefined(), group: defaults.ServerGroupOf(owner),
		}
		if m.controlPlane {
			health := meta.FindStatusCondition(owner.Status.Conditions, apiServerHealthyCondition)
			m.unreachable, m.unhealthy = reconcile.HasUnreachableNode(owner), health != nil && health.Status != metav1.ConditionTrue
		}
		addresses = owner.Status.Addresses
	}
	if own != nil {
		ready := reconcile.Ready(own)
		m.name, m.providerID = own.Name, cmp.Or(own.Spec.ProviderID, m.providerID)
		m.leaving = m.leaving || !own.DeletionTimestamp.IsZero()
		m.down = ready != nil && ready.Status == metav1.ConditionFalse && ready.Reason != v1alpha1.ReasonDeleting
		if spec := own.Spec.OpenStack; spec != nil && spec.ManagedServerGroup != nil {
			m.policy = spec.ManagedServerGroup.Policy
		}
		addresses = own.Status.Addresses
	}
	for _, each := range addresses {
		if each.Type == clusterv1.MachineInternalIP {
			m.addresses = append(m.addresses, each.Address)
		} else if each.Type == clusterv1.MachineExternalIP && openstack.Prefix(each.Address).IsSingleIP() {
			m.floatingIPs = append(m.floatingIPs, each.Address)
		}
	}
	return m
}

// listMachines lists the cluster's machines, oldest first.
func (r *reconciler) listMachines(ctx context.Context, s *scope) reconcile.Outcome {
	name := reconcile.ClusterName(s.cluster)
	if s.owner != nil {
		name = s.owner.Name
	}
	var owners clusterv1.MachineList
	var owned v1alpha1.IronstackMachineList
	options := []client.ListOption{
		client.InNamespace(s.cluster.Namespace), client.MatchingLabels{clusterv1.ClusterNameLabel: name}, client.UnsafeDisableDeepCopy,
	}
	if err := errors.Join(r.Client.List(ctx, &owners, options...), r.Client.List(ctx, &owned, options...)); err != nil {
		return reconcile.Failedf("listing the machines: %w", err)
	}
	byName := map[string]*v1alpha1.IronstackMachine{}
	for i := range owned.Items {
		byName[owned.Items[i].Name] = &owned.Items[i]
	}
	slices.SortFunc(owners.Items, func(a, b clusterv1.Machine) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
	})
	for i := range owners.Items {
		var own *v1alpha1.IronstackMachine
		if ref := owners.Items[i].Spec.InfrastructureRef; ref.APIGroup == v1alpha1.Group {
			own = byName[ref.Name]
			delete(byName, ref.Name)
		}
		s.machines = append(s.machines, describeMachine(&owners.Items[i], own))
	}
	for _, orphan := range byName {
		s.machines = append(s.machines, describeMachine(nil, orphan))
	}
	return reconcile.Done()
}

// machineNews drops the many updates of a machine that mean nothing to its cluster.
func machineNews() predicate.Predicate {
	describe := func(object client.Object) machine {
		owner, _ := object.(*clusterv1.Machine)
		own, _ := object.(*v1alpha1.IronstackMachine)
		return describeMachine(owner, own)
	}
	return reconcile.Changed(func(old, updated client.Object) bool {
		return reconcile.ClusterName(old) != reconcile.ClusterName(updated) ||
			!reflect.DeepEqual(describe(old), describe(updated))
	})
}

func (m machine) instanceID() string {
	id, _ := strings.CutPrefix(m.providerID, openstack.ProviderIDPrefix)
	if id == m.providerID {
		return ""
	}
	return id
}
