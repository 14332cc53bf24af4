package deploy

import (
	"cmp"
	"fmt"
	"net/netip"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/ironstack/ironstack/pkg/workload"
)

// StaticPodKey is the key of the static pod in a control plane's Secret.
const StaticPodKey = "keepalived.yaml"

// controlPlaneAdvertInterval is longer than a group's. A move ends every watch, so a node that stalls for a moment must not cause one.
const controlPlaneAdvertInterval = 500 * time.Millisecond

// ControlPlane is the virtual router of a workload cluster's endpoint.
type ControlPlane struct {
	Endpoint netip.AddrPort
	RouterID int32
	// Image has both keepalived and the helper, so that a node pulls nothing else.
	Image string
	// Interface and AdvertInterval may be left out.
	Interface      string
	AdvertInterval time.Duration
}

// StaticPod returns the manifest, which is the same for every node.
func (c ControlPlane) StaticPod() ([]byte, error) {
	args := []string{
		"control-plane", "--endpoint=" + c.Endpoint.String(), fmt.Sprint("--router-id=", c.RouterID),
		fmt.Sprint("--advert-interval=", cmp.Or(c.AdvertInterval, controlPlaneAdvertInterval)),
	}
	if c.Interface != "" {
		args = append(args, "--interface="+c.Interface)
	}
	// The kubelet cannot look up a class for a static pod.
	const nodeCritical = 2000001000
	pod := corev1.Pod{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"},
		ObjectMeta: metav1.ObjectMeta{
			Namespace: metav1.NamespaceSystem, Name: podsPart, Labels: map[string]string{"component": podsPart, "tier": "control-plane"},
		},
		Spec: corev1.PodSpec{
			HostNetwork: true, PriorityClassName: "system-node-critical", Priority: new(int32(nodeCritical)),
			Containers: []corev1.Container{workload.BundledKeepalived(c.Image, args...)},
		},
	}
	workload.Finish(&pod.Spec)
	return yaml.Marshal(pod)
}
