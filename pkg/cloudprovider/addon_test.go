package cloudprovider

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
)

func someAddon() Addon {
	return Addon{
		Config: Config{Login: openstack.Login{Password: "canary", CACert: "certificate"}}, CinderCSI: &CinderCSI{},
		ClusterName: "shop-0123", Endpoint: v1alpha1.APIEndpoint{Host: "2001:db8::1", Port: 443}, DigestKey: "key",
		Spec: v1alpha1.CloudProvider{Version: "1.10", Registry: "mirror.example:5000/k8s", CinderCSI: v1alpha1.CinderCSI{
			SidecarVersions: v1alpha1.CSISidecarVersions{
				Attacher: "a", Provisioner: "p", Resizer: "r", Snapshotter: "s", NodeDriverRegistrar: "n",
			},
		}},
	}
}

// render decodes every manifest strictly, and returns the pods by the name of their DaemonSet, and the Secret.
func render(g Gomega, addon Addon) (pods map[string]corev1.PodTemplateSpec, secret *corev1.Secret) {
	files, err := addon.Render()
	g.Expect(err).NotTo(HaveOccurred())
	decoder := serializer.NewCodecFactory(scheme.Scheme, serializer.EnableStrict).UniversalDeserializer()
	pods = map[string]corev1.PodTemplateSpec{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		for _, document := range regexp.MustCompile(`(?m)^---$`).Split(string(files[name]), -1) {
			object, _, err := decoder.Decode([]byte(document), nil, nil)
			g.Expect(err).NotTo(HaveOccurred(), document)
			switch typed := object.(type) {
			case *corev1.Secret:
				secret = typed
			case *appsv1.DaemonSet:
				g.Expect(secret).NotTo(BeNil(), "a pod would restart before its config has changed")
				g.Expect(document).NotTo(ContainSubstring("canary"))
				pods[typed.Name] = typed.Spec.Template
			}
		}
	}
	return pods, secret
}

const manager, csiController, csiNode = "openstack-cloud-controller-manager", "csi-cinder-controllerplugin", "csi-cinder-nodeplugin"

func TestAddonHasTheSpecsImagesAndKeepsCredentialsOnTheControlPlane(t *testing.T) {
	g := NewWithT(t)
	pods, secret := render(g, someAddon())
	g.Expect(secret.Data).To(And(HaveKeyWithValue("cloud.conf", ContainSubstring(`password = "canary"`)),
		HaveKeyWithValue("ca.crt", BeEquivalentTo("certificate\n"))))
	var images []string
	for name, pod := range pods {
		for _, container := range pod.Spec.Containers {
			images = append(images, strings.Replace(container.Image, "mirror.example:5000/k8s/", "", 1))
		}
		mounts := slices.ContainsFunc(pod.Spec.Volumes, func(volume corev1.Volume) bool { return volume.Secret != nil })
		_, onControlPlane := pod.Spec.NodeSelector["node-role.kubernetes.io/control-plane"]
		g.Expect([]bool{mounts, onControlPlane}).To(HaveEach(name != csiNode), name)
	}
	g.Expect(images).To(ConsistOf("provider-os/openstack-cloud-controller-manager:1.10", "provider-os/cinder-csi-plugin:1.10",
		"provider-os/cinder-csi-plugin:1.10",
		"sig-storage/csi-attacher:a", "sig-storage/csi-provisioner:p", "sig-storage/csi-resizer:r", "sig-storage/csi-snapshotter:s",
		"sig-storage/csi-node-driver-registrar:n"))
	g.Expect(pods[manager].Spec.Containers[0].Args).To(ContainElement("--cluster-name=shop-0123"))
	g.Expect(pods[manager].Spec.Containers[0].Env).To(ContainElements(
		corev1.EnvVar{Name: "KUBERNETES_SERVICE_HOST", Value: "2001:db8::1"}, corev1.EnvVar{Name: "KUBERNETES_SERVICE_PORT", Value: "443"}))
}

func TestOnlyThePodsThatReadTheConfigRestartWhenItChanges(t *testing.T) {
	g := NewWithT(t)
	before, _ := render(g, someAddon())
	same, _ := render(g, someAddon())
	g.Expect(same).To(Equal(before))
	for name, change := range map[string]func(*Addon){
		"password":        func(a *Addon) { a.Config.Login.Password += "2" },
		"CA":              func(a *Addon) { a.Config.Login.CACert = "" },
		"another cluster": func(a *Addon) { a.DigestKey += "2" },
	} {
		addon := someAddon()
		change(&addon)
		after, _ := render(g, addon)
		g.Expect(after[manager]).NotTo(Equal(before[manager]), name)
		g.Expect(after[csiController]).NotTo(Equal(before[csiController]), name)
		g.Expect(after[csiNode]).To(Equal(before[csiNode]), name)
	}
}

func TestBothPartsOfCinderCSIAgreeOnTopology(t *testing.T) {
	g, addon := NewWithT(t), someAddon()
	for _, topology := range []bool{true, false} {
		addon.CinderCSI.Topology = topology
		pods, _ := render(g, addon)
		g.Expect([][]string{pods[csiController].Spec.Containers[0].Args, pods[csiNode].Spec.Containers[0].Args}).To(
			HaveEach(ContainElement("--with-topology=" + strconv.FormatBool(topology))))
	}
}
