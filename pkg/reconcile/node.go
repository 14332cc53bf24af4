package reconcile

import (
	"k8s.io/apimachinery/pkg/api/meta"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
)

// HasUnreachableNode reports whether a Machine's kubelet has stopped reporting. A cluster that cannot be asked gives another reason.
func HasUnreachableNode(machine *clusterv1.Machine) bool {
	ready := meta.FindStatusCondition(machine.Status.Conditions, clusterv1.MachineNodeReadyCondition)
	return ready != nil && ready.Reason == clusterv1.MachineNodeReadyUnknownReason
}
