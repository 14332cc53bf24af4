//go:build e2e

package e2e

import (
	"os"
	"path/filepath"

	. "github.com/onsi/gomega"
	clusterctlv1 "sigs.k8s.io/cluster-api/cmd/clusterctl/api/v1alpha3"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/env"
)

// move makes the lab the source of one move and the target of the next, because only its nodes can run Ironic's pods.
// The other management cluster has no manager: test/suites/cli has the story with two.
func (r *metalRack) move() {
	assets, err := env.FindAssets(r.t.Context())
	r.Expect(err).NotTo(HaveOccurred())
	programs, err := env.Programs(r.t.Context(), r.t.TempDir())
	r.Expect(err).NotTo(HaveOccurred())
	other, err := env.StartManagement(r.t.Context(), assets, r.t.TempDir())
	r.Expect(err).NotTo(HaveOccurred())
	defer func() { r.Expect(other.Stop()).To(Succeed()) }()
	r.Expect(other.InstallClusterAPI()).To(Succeed())

	// clusterctl has not installed this provider. It moves only labelled kinds, and only where there are Clusters.
	clusters := filepath.Join(assets.CoreConfig, "crd", "bases", "cluster.x-k8s.io_clusters.yaml")
	r.kubectl("create", "-f", clusters)
	defer r.kubectl("delete", "crd", "clusters.cluster.x-k8s.io", "providers.clusterctl.cluster.x-k8s.io", "--ignore-not-found")
	r.kubectl("wait", "-f", clusters, "--for=condition=Established")
	r.kubectl("label", "crd", "--selector=cluster.x-k8s.io/provider=infrastructure-ironstack", clusterctlv1.ClusterctlLabel+"=")

	ironstack, keys := filepath.Join(programs, "ironstack"), r.secret("ironic-keys")
	r.rebuildAfter(func() {
		r.run("", ironstack, "pause", "-n", r.namespace)
		r.Expect(r.kubectl("get", "pods", "--field-selector=status.phase=Running", "-o", "name")).To(BeEmpty())
		r.Expect(r.holders(rackVIP)).To(BeEmpty())

		r.clusterctl("move", "-n", r.namespace, "--to-kubeconfig", other.KubeconfigFile())
		r.Eventually(r.kubectl).WithArguments("get", "ironics,baremetalhosts,baremetalservers,services", "-o", "name").Should(BeEmpty())
		r.clusterctl("move", "-n", r.namespace, "--kubeconfig", other.KubeconfigFile(), "--to-kubeconfig", os.Getenv("KUBECONFIG"))
		r.awaitReason("ironic/ironic", v1alpha1.ReasonPausedForMove)
		r.run("", ironstack, "resume", "-n", r.namespace)
		r.awaitReason("ironic/ironic", v1alpha1.ReasonReady)
	})
	r.Expect(r.secret("ironic-keys")).To(Equal(keys))
}
