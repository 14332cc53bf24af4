package deploy

import (
	"net/netip"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"
)

func TestStaticPodHasTheFlagsOfEveryReleaseAndNothingOfTheNode(t *testing.T) {
	g := NewWithT(t)
	manifest, err := ControlPlane{
		Endpoint: netip.MustParseAddrPort("[2001:db8::9]:443"), RouterID: 7, Image: "mirror.example/keepalived:v1", Interface: "eno1",
	}.StaticPod()
	g.Expect(string(manifest), err).NotTo(MatchRegexp(`\{[{%#]`), "cloud-init reads the bootstrap data as a Jinja template")

	var pod corev1.Pod
	g.Expect(yaml.UnmarshalStrict(manifest, &pod)).To(Succeed())
	g.Expect(append(pod.Spec.InitContainers, pod.Spec.Containers...)).To(ConsistOf(And(
		HaveField("Image", "mirror.example/keepalived:v1"),
		HaveField("Command", HaveExactElements("/ironstack-helper", "control-plane",
			"--endpoint=[2001:db8::9]:443", "--router-id=7", "--advert-interval=500ms", "--interface=eno1", "--dir=/run/ironstack")),
		HaveField("SecurityContext.Capabilities.Add", ConsistOf(BeEquivalentTo("NET_ADMIN"), BeEquivalentTo("NET_RAW"))),
	)))
	g.Expect(pod.Spec.Volumes).To(HaveEach(HaveField("HostPath", BeNil())))
}
