package remediation

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// etcdCondition is what a KubeadmControlPlane with its own etcd says of a Machine's member.
const etcdCondition = "EtcdMemberHealthy"

// peer is another Machine of the same control plane.
type peer struct {
	target
	host hostState
	// requested says that it has a remediation too, and so may be rebooted at any moment.
	requested bool
}

func (r *reconciler) peersOf(ctx context.Context, own *clusterv1.Machine, judge func(target) verdict) (peers []peer, err error) {
	if !util.IsControlPlaneMachine(own) {
		return nil, nil
	}
	var machines clusterv1.MachineList
	if err := r.Client.List(ctx, &machines, client.InNamespace(own.Namespace),
		client.HasLabels{clusterv1.MachineControlPlaneLabel}); err != nil {
		return nil, fmt.Errorf("listing the control plane: %w", err)
	}
	for i := range machines.Items {
		other := &machines.Items[i]
		if other.Name == own.Name || other.Spec.ClusterName != own.Spec.ClusterName {
			continue
		}
		member, err := patientOf(ctx, r.Client, other)
		if err != nil {
			return nil, err
		}
		err = r.Client.Get(ctx, client.ObjectKeyFromObject(other), &v1alpha1.InstanceHARemediation{})
		if client.IgnoreNotFound(err) != nil {
			return nil, fmt.Errorf("reading the remediation of Machine %s: %w", other.Name, err)
		}
		peers = append(peers, peer{target: member, host: judge(member).state, requested: err == nil})
	}
	return peers, nil
}

// isSteady asks the server and its host, because a Machine's conditions lag them by about a minute.
func (p peer) isSteady() bool {
	if p.server == nil {
		return false
	}
	status, noted := p.server.GetServerStatus(), p.server.GetAnnotations()
	token := noted[v1alpha1.RebootAnnotation]
	rebooting := token != "" && token != status.Reboot.Token || status.Reboot.Result == v1alpha1.RebootPending ||
		status.Reboot.Result == v1alpha1.RebootUnderWay
	return status.Power == v1alpha1.PowerRunning && p.host != hostFailed && !rebooting && noted[v1alpha1.HoldOffAnnotation] == "" &&
		p.server.GetWantedPower() != v1alpha1.PowerStopped
}

func (p peer) isSound() bool {
	conditions := p.machine.Status.Conditions
	etcd := meta.FindStatusCondition(conditions, etcdCondition)
	return !p.requested && p.isSteady() && p.machine.DeletionTimestamp.IsZero() && (etcd == nil || etcd.Status == metav1.ConditionTrue) &&
		meta.IsStatusConditionTrue(conditions, clusterv1.MachineNodeReadyCondition) &&
		!meta.IsStatusConditionFalse(conditions, clusterv1.MachineInfrastructureReadyCondition) &&
		!meta.IsStatusConditionFalse(conditions, clusterv1.MachineHealthCheckSucceededCondition)
}

// quorumOf returns the majority of a Machine and its peers.
func quorumOf(peers []peer) int { return (len(peers)+1)/2 + 1 }

// quorumRisk says how a reboot could cost quorum, if it could. A member may vote while its Node is down, so only one that is off
// has nothing to lose. Every Machine counts as a member, even one that is joining or leaving.
func quorumRisk(p target, peers []peer) string {
	if !util.IsControlPlaneMachine(p.machine) || p.isOff() {
		return ""
	}
	members, sound := len(peers)+1, 0
	for _, each := range peers {
		if each.isSound() {
			sound++
		}
	}
	if needed := quorumOf(peers); sound < needed {
		return fmt.Sprintf("a reboot could cost the control plane its quorum, which takes %d of its %d Machines, "+
			"while %d others are sound", needed, members, sound)
	}
	return ""
}
