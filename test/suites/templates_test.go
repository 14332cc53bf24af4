//go:build !e2e

package suites

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/ironstack/ironstack/test/env"
)

// generate fills a template with clusterctl, which sees no variable but these and no cluster.
func (s *scenario) generate(template string, variables ...string) []byte {
	s.t.Helper()
	program, err := exec.CommandContext(s.ctx, "../../hack/tool.sh", "clusterctl").Output()
	s.Expect(err).NotTo(HaveOccurred())
	command := exec.CommandContext(s.ctx, string(bytes.TrimSpace(program)), "generate", "cluster", "shop", "--from", "../../templates/"+template,
		"--target-namespace", s.namespace, "--kubernetes-version", env.KubernetesVersion, "--control-plane-machine-count=3", "--worker-machine-count=2")
	command.Stderr = os.Stderr
	command.Env = append([]string{"HOME=" + s.t.TempDir(), "CLUSTERCTL_DISABLE_VERSIONCHECK=true"}, variables...)
	manifest, err := command.Output()
	s.Expect(err).NotTo(HaveOccurred())
	return manifest
}

func TestMetalTemplatesAreAdmittedAndNeedNoCloudProvider(t *testing.T) {
	s := startValidation(t)
	capi := filepath.Join(world.assets.CoreConfig, "..", "..")
	s.Expect(envtest.InstallCRDs(s.management.Config, envtest.CRDInstallOptions{ErrorIfPathMissing: true, MaxTime: patience, Paths: []string{
		capi + "/bootstrap/kubeadm/config/crd/bases", capi + "/controlplane/kubeadm/config/crd/bases",
	}})).Error().NotTo(HaveOccurred())

	const onMetal, inCloud = "{{ ds.meta_data.provider_id }}", "openstack:///{{ instance_id }}"
	metal := "CONTROL_PLANE_ENDPOINT_HOST=api.invalid IMAGE_URL=https://images.example/i IMAGE_CHECKSUM=" + strings.Repeat("1", 64)
	for template, c := range map[string]struct{ variables, controlPlaneID, hostNamespace string }{
		"cluster-template-baremetal.yaml": {metal, onMetal, s.namespace},
		"cluster-template-hybrid.yaml": {metal + ` BAREMETAL_HOST_NAMESPACE=racks IMAGE_FORMAT=raw OPENSTACK_CLOUD=test OPENSTACK_CLOUD_YAML_B64=Cg==
			OPENSTACK_NETWORK_NAME=private OPENSTACK_IMAGE_NAME=22.04 OPENSTACK_CONTROL_PLANE_MACHINE_FLAVOR=medium`, inCloud, "racks"},
	} {
		objects, err := env.Decode(s.generate(template, strings.Fields(c.variables)...))
		s.Expect(err).NotTo(HaveOccurred())
		admitted := map[string]string{}
		for _, object := range objects {
			s.Expect(s.kube.Create(s.ctx, object, client.DryRunAll, client.FieldValidation("Strict"))).To(Succeed())
			text, err := json.Marshal(object.Object["spec"])
			s.Expect(err).NotTo(HaveOccurred())
			admitted[object.GetKind()+"/"+object.GetName()] = string(text)
		}
		s.Expect(admitted).NotTo(ContainElement(ContainSubstring("cloud-provider")))
		s.Expect(strings.Count(admitted["KubeadmControlPlane/shop-control-plane"], c.controlPlaneID)).To(Equal(2), "for init and for join")
		s.Expect(admitted["KubeadmConfigTemplate/shop-md-0"]).To(ContainSubstring(onMetal))
		s.Expect(admitted["IronstackMachineTemplate/shop-md-0"]).To(ContainSubstring(`"hostNamespace":%q`, c.hostNamespace))
		s.Expect(admitted["InstanceHARemediationTemplate/shop"]).To(ContainSubstring(`"maxReboots":1`))
		s.Expect([]string{admitted["MachineHealthCheck/shop-control-plane"], admitted["MachineHealthCheck/shop-workers"]}).To(
			HaveEach(ContainSubstring(`"kind":"InstanceHARemediationTemplate","name":"shop"`)))
	}
}
