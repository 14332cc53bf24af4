package env

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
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

// PlayKubelets stands in for the guests that a test cloud lacks, and for Kubernetes' node controller, until the context ends.
// A guest that running returns has a ready Node. When it is missed twice in a row, its Node's conditions become Unknown.
// The instances of a dead host stay ACTIVE, so the caller leaves those out.
func (a *APIServer) PlayKubelets(ctx context.Context, running func(context.Context) []Guest) {
	const grace = 2
	// misses has each guest whose Node is ready.
	misses := map[Guest]int{}
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		for guest := range misses {
			misses[guest]++
		}
		for _, guest := range running(ctx) {
			if _, ready := misses[guest]; ready || a.register(ctx, guest) == nil {
				misses[guest] = 0
			}
		}
		for guest, missed := range misses {
			if missed >= grace && client.IgnoreNotFound(a.report(ctx, guest, false)) == nil {
				delete(misses, guest)
			}
		}
	}, time.Second)
}

func (a *APIServer) register(ctx context.Context, guest Guest) error {
	err := a.Client.Create(ctx, nodeOf(guest))
	if apierrors.IsAlreadyExists(err) {
		return a.report(ctx, guest, true)
	}
	return err
}

func (a *APIServer) report(ctx context.Context, guest Guest, alive bool) error {
	node := &corev1.Node{}
	if err := a.Client.Get(ctx, client.ObjectKey{Name: guest.Name}, node); err != nil || node.Spec.ProviderID != guest.ProviderID {
		return err
	}
	node.Status.Conditions = nodeConditions(alive)
	return a.Client.Status().Update(ctx, node)
}

func nodeOf(guest Guest) *corev1.Node {
	node := &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: guest.Name},
		Spec:       corev1.NodeSpec{ProviderID: guest.ProviderID},
		Status:     corev1.NodeStatus{NodeInfo: corev1.NodeSystemInfo{KubeletVersion: KubernetesVersion}, Conditions: nodeConditions(true)},
	}
	if guest.ControlPlane {
		node.Labels = map[string]string{"node-role.kubernetes.io/control-plane": ""}
	}
	return node
}

func nodeConditions(alive bool) (conditions []corev1.NodeCondition) {
	for kind, status := range map[corev1.NodeConditionType]corev1.ConditionStatus{
		corev1.NodeReady: corev1.ConditionTrue, corev1.NodeMemoryPressure: corev1.ConditionFalse,
		corev1.NodeDiskPressure: corev1.ConditionFalse, corev1.NodePIDPressure: corev1.ConditionFalse,
	} {
		if !alive {
			status = corev1.ConditionUnknown
		}
		conditions = append(conditions,
			corev1.NodeCondition{Type: kind, Status: status, LastHeartbeatTime: metav1.Now(), LastTransitionTime: metav1.Now()})
	}
	return conditions
}

// KubeconfigSecret makes this API server that of the named Cluster.
func (a *APIServer) KubeconfigSecret(namespace, cluster string) *corev1.Secret {
	return &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: namespace, Name: cluster + "-kubeconfig", Labels: map[string]string{clusterv1.ClusterNameLabel: cluster},
		},
		Data: map[string][]byte{"value": a.Kubeconfig},
	}
}
