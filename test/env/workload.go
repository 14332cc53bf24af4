package env

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/test/sim/metal"
)

// Guest is an instance that runs.
type Guest struct {
	Name, ProviderID string
	ControlPlane     bool
}

// GuestsOn returns the systems that run on machines. As a kubelet does, each learns who it is from its config drive alone.
func GuestsOn(machines []*metal.Machine) (guests []Guest) {
	for _, machine := range machines {
		if drive := machine.System().ConfigDrive; machine.On() && drive.Meta("provider_id") != "" {
			guests = append(guests, Guest{Name: drive.Meta("hostname"), ProviderID: drive.Meta("provider_id")})
		}
	}
	return guests
}

// PlayKubelets stands in for the guests that a test cloud lacks: it registers a ready Node, once,
// for each guest that running returns, until the context ends.
func (a *APIServer) PlayKubelets(ctx context.Context, running func(context.Context) []Guest) {
	registered := map[string]bool{}
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		for _, guest := range running(ctx) {
			if !registered[guest.ProviderID] {
				registered[guest.ProviderID] = client.IgnoreAlreadyExists(a.Client.Create(ctx, nodeOf(guest))) == nil
			}
		}
	}, time.Second)
}

func nodeOf(guest Guest) *corev1.Node {
	node := &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: guest.Name},
		Spec:       corev1.NodeSpec{ProviderID: guest.ProviderID},
		Status:     corev1.NodeStatus{NodeInfo: corev1.NodeSystemInfo{KubeletVersion: KubernetesVersion}},
	}
	if guest.ControlPlane {
		node.Labels = map[string]string{"node-role.kubernetes.io/control-plane": ""}
	}
	for kind, status := range map[corev1.NodeConditionType]corev1.ConditionStatus{
		corev1.NodeReady: corev1.ConditionTrue, corev1.NodeMemoryPressure: corev1.ConditionFalse,
		corev1.NodeDiskPressure: corev1.ConditionFalse, corev1.NodePIDPressure: corev1.ConditionFalse,
	} {
		node.Status.Conditions = append(node.Status.Conditions,
			corev1.NodeCondition{Type: kind, Status: status, LastHeartbeatTime: metav1.Now(), LastTransitionTime: metav1.Now()})
	}
	return node
}

// KubeconfigSecret makes this API server that of the named Cluster.
func (a *APIServer) KubeconfigSecret(namespace, cluster string) *corev1.Secret {
	return &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: cluster + "-kubeconfig", Labels: map[string]string{clusterv1.ClusterNameLabel: cluster}},
		Data:       map[string][]byte{"value": a.Kubeconfig},
	}
}
