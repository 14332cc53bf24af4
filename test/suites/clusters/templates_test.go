//go:build !e2e

package clusters

import (
	"encoding/base64"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/env"
	"github.com/ironstack/ironstack/test/framework/suite"
)

const (
	externalID           = "00000000-0000-4000-8000-000000000001"
	idOnMetal, idInCloud = "{{ ds.meta_data.provider_id }}", "openstack:///{{ instance_id }}"
	idOnFlatcar          = "openstack:///__INSTANCE_ID__"
	endpointTimeout      = `"timeouts":{"kubernetesAPICallSeconds":300}`
	keepalivedFile       = `{"key":"keepalived.yaml","name":"shop-keepalived"}`
)

// The variables that have no default. YAML would read some of these names as a number, a truth or a mapping.
var (
	cloudVariables = []string{
		"OPENSTACK_CLOUD=no", "OPENSTACK_CLOUD_YAML_B64=Cg==", "OPENSTACK_IMAGE_NAME=22.04",
		"OPENSTACK_CONTROL_PLANE_MACHINE_FLAVOR=big: #1",
	}
	capoVariables = slices.Concat(cloudVariables,
		[]string{"OPENSTACK_EXTERNAL_NETWORK_ID=" + externalID, "OPENSTACK_NODE_MACHINE_FLAVOR=2"})
	metalVariables = []string{"IMAGE_URL=https://images.example/i", "IMAGE_CHECKSUM=" + strings.Repeat("1", 64)}
)

// generate fills a template with clusterctl, which sees no variable but these and no cluster.
func generate(s *suite.Scenario, flavor string, variables ...string) []*unstructured.Unstructured {
	s.T.Helper()
	objects, err := env.Decode([]byte(generateText(s, flavor, variables...)))
	s.Expect(err).NotTo(HaveOccurred())
	return objects
}

func generateText(s *suite.Scenario, flavor string, variables ...string) string {
	s.T.Helper()
	home := s.T.TempDir()
	repository := filepath.Join(home, "infrastructure-ironstack", "v0.1.0")
	s.Expect(os.CopyFS(repository, os.DirFS("../../../templates"))).To(Succeed())
	metadata, err := os.ReadFile("../../../config/metadata.yaml")
	s.Expect(err).NotTo(HaveOccurred())
	s.Expect(os.WriteFile(filepath.Join(repository, "metadata.yaml"), metadata, 0o600)).To(Succeed())
	config := filepath.Join(home, "clusterctl.yaml")
	s.Expect(os.WriteFile(config, fmt.Appendf(nil, "providers: [{name: ironstack, type: InfrastructureProvider, url: %q}]",
		filepath.Join(repository, "infrastructure-components.yaml")), 0o600)).To(Succeed())

	command := exec.CommandContext(s.Ctx, s.ClusterctlProgram(), "generate", "cluster", "shop", "--config", config,
		"--infrastructure", "ironstack:v0.1.0", "--flavor="+flavor, "--target-namespace", s.Namespace,
		"--kubernetes-version", env.KubernetesVersion, "--control-plane-machine-count=3", "--worker-machine-count=2")
	command.Stderr = os.Stderr
	command.Env = append([]string{"HOME=" + home, "CLUSTERCTL_DISABLE_VERSIONCHECK=true"}, variables...)
	manifest, err := command.Output()
	s.Expect(err).NotTo(HaveOccurred())
	return string(manifest)
}

func TestEachTemplateIsAdmittedAndNeedsNoCloudProvider(t *testing.T) {
	s := suite.StartWithoutManager(t)
	const balancer, keepalived, pods = `"managedLoadBalancer":{"enabled":true,"provider":""}`, `"keepalived":{`, `"allowPodCIDRs":true`
	for flavor, c := range map[string]struct {
		variables                []string
		port                     int
		controlPlaneID, workerID string
		cluster, worker          []string
	}{
		"": {
			capoVariables, 6443, idInCloud, idInCloud,
			[]string{balancer, `"cloudName":"no"`, externalID, `"cidr":"10.6.0.0/24"`, pods}, []string{`"flavor":"2"`, `"name":"22.04"`},
		},
		"flatcar": {
			slices.Concat(capoVariables, []string{"OPENSTACK_FLATCAR_IMAGE_NAME=flatcar", "OPENSTACK_LOAD_BALANCER_PROVIDER=ovn"}),
			6443, idOnFlatcar, idOnFlatcar,
			[]string{`"provider":"ovn"`, pods}, []string{`"name":"flatcar"`},
		},
		"keepalived": {
			slices.Concat(capoVariables, []string{"OPENSTACK_DNS_NAMESERVERS=192.0.2.53, 192.0.2.54", "OPENSTACK_NODE_CIDR=10.7.0.0/20",
				"OPENSTACK_FAILURE_DOMAIN=1", "OPENSTACK_SSH_KEY_NAME=me@home", "CONTROL_PLANE_ENDPOINT_PORT=443"}),
			443, idInCloud, idInCloud,
			[]string{keepalived, `"allowPodCIDRs":false`, `"cidr":"10.7.0.0/20","dnsNameservers":["192.0.2.53","192.0.2.54"]`},
			[]string{`"availabilityZone":"1"`, `"sshKeyName":"me@home"`},
		},
		"baremetal": {
			slices.Concat(metalVariables, []string{"CONTROL_PLANE_ENDPOINT_HOST=192.0.2.10"}), 6443, idOnMetal, idOnMetal,
			[]string{keepalived, `"fixedIP":"192.0.2.10"`}, []string{`"hostNamespace":"` + s.Namespace + `"`},
		},
		"hybrid": {
			slices.Concat(cloudVariables, metalVariables, []string{"OPENSTACK_NETWORK_NAME=private", "BAREMETAL_CIDR=192.0.2.0/24",
				"BAREMETAL_HOST_NAMESPACE=racks", "IMAGE_FORMAT=raw"}), 6443, idInCloud, idOnMetal,
			[]string{balancer, `"name":"private"`, `"remoteIPPrefix":"192.0.2.0/24"`},
			[]string{`"hostNamespace":"racks"`, `"format":"raw"`},
		},
	} {
		admitted := s.DryRun(generate(s, flavor, c.variables...))
		cluster, controlPlane := admitted["IronstackCluster/shop"], admitted["KubeadmControlPlane/shop-control-plane"]
		s.Expect(admitted).NotTo(ContainElement(ContainSubstring("cloud-provider")))
		s.Expect(cluster).To(suite.ContainsAll(append(c.cluster, fmt.Sprint(`"port":`, c.port))...))
		s.Expect(strings.Count(controlPlane, c.controlPlaneID)).To(Equal(2), "for init and for join")
		s.Expect(strings.Count(controlPlane, fmt.Sprint(`"bindPort":`, c.port))).To(Equal(2), "for init and for join")
		s.Expect(controlPlane).To(ContainSubstring(endpointTimeout))
		s.Expect(strings.Contains(controlPlane, keepalivedFile)).To(Equal(strings.Contains(cluster, keepalived)), flavor)
		s.Expect(admitted["KubeadmConfigTemplate/shop-md-0"]).To(ContainSubstring(c.workerID))
		s.Expect(admitted["IronstackMachineTemplate/shop-md-0"]).To(suite.ContainsAll(c.worker...))
		s.Expect(admitted["InstanceHARemediationTemplate/shop"]).To(ContainSubstring(`"maxReboots":1`))
		s.Expect([]string{admitted["MachineHealthCheck/shop-control-plane"], admitted["MachineHealthCheck/shop-workers"]}).To(
			HaveEach(ContainSubstring(`"kind":"InstanceHARemediationTemplate","name":"shop"`)))
		for check, providerID := range map[string]string{"control-plane": c.controlPlaneID, "workers": c.workerID} {
			s.Expect(strings.Contains(admitted["MachineHealthCheck/shop-"+check], `"timeoutSeconds":600`)).
				To(Equal(providerID == idOnMetal), flavor)
		}
		s.Expect(strings.Contains(admitted["MachineDeployment/shop-md-0"], `"maxInFlight":1`)).To(Equal(c.workerID == idOnMetal), flavor)
	}
}

func TestDoctorPassesEachTemplateForACloud(t *testing.T) {
	s := suite.StartWithoutManager(t)
	variables := []string{
		"OPENSTACK_CLOUD=test",
		"OPENSTACK_CLOUD_YAML_B64=" + base64.StdEncoding.EncodeToString([]byte(s.Cloud.CloudsYAML(s.Proxy.AuthURL()))),
		"OPENSTACK_EXTERNAL_NETWORK_ID=" + s.Cloud.PublicNetworkID(), "OPENSTACK_DNS_NAMESERVERS=192.0.2.53",
		"OPENSTACK_LOAD_BALANCER_PROVIDER=ovn",
		"OPENSTACK_IMAGE_NAME=ubuntu", "OPENSTACK_FLATCAR_IMAGE_NAME=ubuntu", "OPENSTACK_CONTROL_PLANE_MACHINE_FLAVOR=small",
		"OPENSTACK_NODE_MACHINE_FLAVOR=small",
	}
	for _, flavor := range []string{"", "keepalived", "flatcar", "cloud-provider", "topology"} {
		s.Expect(s.Diagnose(0, generateText(s, flavor, append(variables, "OPENSTACK_ALLOW_POD_CIDRS=true")...), "-")).To(
			And(HaveEach(HavePrefix("ok")), HaveKey(HaveSuffix("allowPodCIDRs")), HaveKey(HaveSuffix("plane, failure domain az2"))), flavor)
	}
	s.Expect(s.Diagnose(0, generateText(s, "keepalived", variables...), "-")).To(
		HaveKeyWithValue(HaveSuffix("allowPodCIDRs"),
			And(HavePrefix("warning"), ContainSubstring("drops the packets of a CNI that routes"))))
}

// No Flatcar boots here. The commands run on a file of the test, with the variables that its metadata agent would set.
func TestFlatcarCommandsFillInTheNodesNameAndID(t *testing.T) {
	s := suite.StartWithoutManager(t)
	paths := map[string][]string{
		"KubeadmControlPlane": {"spec", "kubeadmConfigSpec"}, "KubeadmConfigTemplate": {"spec", "template", "spec"},
	}
	for _, object := range generate(s, "flatcar", append([]string{"OPENSTACK_FLATCAR_IMAGE_NAME=flatcar"}, capoVariables...)...) {
		if path, bootstraps := paths[object.GetKind()]; bootstraps {
			delete(paths, object.GetKind())
			spec, _, _ := unstructured.NestedMap(object.Object, path...)
			s.Expect(s.AsJSON(spec)).To(suite.ContainsAll(`"format":"ignition"`, "EnvironmentFile=/run/metadata/flatcar"))
			commands, _, _ := unstructured.NestedStringSlice(spec, "preKubeadmCommands")
			config, err := yaml.Marshal(spec["joinConfiguration"])
			s.Expect(err).NotTo(HaveOccurred())
			file := s.Saved("kubeadm.yml", string(config))
			run := func(metadata ...string) error {
				script := exec.CommandContext(s.Ctx, "bash", "-ec",
					strings.ReplaceAll(strings.Join(commands, "\n"), "/etc/kubeadm.yml", file))
				script.Env = append([]string{"PATH=" + os.Getenv("PATH")}, metadata...)
				return script.Run()
			}
			const hostname = "COREOS_OPENSTACK_HOSTNAME=shop-1.cloud.example"
			s.Expect(run(hostname)).NotTo(Succeed(), "an old Flatcar has no UUID, and must not join without one")
			s.Expect(run(hostname, "COREOS_OPENSTACK_INSTANCE_UUID="+externalID)).To(Succeed())
			s.Expect(os.ReadFile(file)).To(suite.ContainsAll("name: shop-1\n", "value: openstack:///"+externalID+"\n"))
		}
	}
	s.Expect(paths).To(BeEmpty())
}

// No control plane is created, so there is no kubeconfig, and no endpoint is dialled.
func TestTemplatesForHostsGetTheirEndpoints(t *testing.T) {
	s := suite.Start(t)
	variables := slices.Concat(cloudVariables, metalVariables, []string{
		"OPENSTACK_CLOUD=test",
		"OPENSTACK_CLOUD_YAML_B64=" + base64.StdEncoding.EncodeToString([]byte(s.Cloud.CloudsYAML(s.Proxy.AuthURL()))),
		"OPENSTACK_NETWORK_NAME=private", "BAREMETAL_CIDR=192.0.2.0/24", "CONTROL_PLANE_ENDPOINT_HOST=192.0.2.143",
	})
	provision := func(flavor string) suite.WholeCluster {
		for _, object := range generate(s, flavor, variables...) {
			if slices.Contains([]string{"Secret", "Cluster", "IronstackCluster"}, object.GetKind()) {
				s.Create(object)
			}
		}
		c := suite.WholeCluster{
			IronstackCluster: &v1alpha1.IronstackCluster{ObjectMeta: s.Meta("shop")}, Owner: &clusterv1.Cluster{ObjectMeta: s.Meta("shop")},
		}
		s.AwaitProvisioned(c)
		return c
	}

	hybrid := provision("hybrid")
	s.Expect(s.Cloud.Balancers()).To(ConsistOf(HaveField("VipAddress", hybrid.Owner.Spec.ControlPlaneEndpoint.Host)))
	s.Expect(s.Cloud.FloatingIPs()).To(BeEmpty())
	// A manifest from before the template had this field, and one from after, may be applied over each other.
	for _, provider := range []string{`null`, `""`} {
		patch := `{"spec": {"apiServer": {"managedLoadBalancer": {"provider": ` + provider + `}}}}`
		s.Expect(s.Kube.Patch(s.Ctx, hybrid.IronstackCluster, client.RawPatch(types.MergePatchType, []byte(patch)))).To(Succeed())
	}
	s.RemoveAll(hybrid.Owner)

	onMetal := provision("baremetal")
	s.Expect(onMetal.Owner.Spec.ControlPlaneEndpoint).To(Equal(clusterv1.APIEndpoint{Host: "192.0.2.143", Port: 6443}))
	pod := &corev1.Secret{ObjectMeta: s.Meta("shop-keepalived")}
	s.Refresh(pod)
	s.Expect(pod.Data).To(HaveKeyWithValue("keepalived.yaml", ContainSubstring("192.0.2.143")))
	s.RemoveAll(onMetal.Owner)
}
