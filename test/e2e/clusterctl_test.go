//go:build e2e

package e2e

import (
	"context"
	"encoding/base64"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/test/framework/env"
	"github.com/ironstack/ironstack/test/framework/project"
)

const cluster, workers = "shop", "shop-md-0"

func TestClusterctlInstallsTheProviderAndClustersLiveAndGo(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.step("clusterctl init", u.install)
	project.ShareLabHosts(t)
	if !sideBySide(t, map[string]func(*testing.T){"FromTemplate": testClusterFromTemplate, "FromClass": testClusterFromClass}) {
		return
	}
	u.step("a dedicated InstanceHA reports from its pod, and hands back", u.runDedicatedInstanceHA)
	u.checkManagerLogs()
	u.step("clusterctl upgrade touches no server", u.in("upgraded").upgrade)
	u.checkManagerLogs()
	u.step("clusterctl delete", u.uninstall)
}

// testClusterFromTemplate has the default template: a network, security groups and a load balancer of its own.
func testClusterFromTemplate(t *testing.T) {
	u := newUser(t).in("tenant")
	u.awaitForeignInstance()
	before := u.cloud.Inventory()

	u.step("the control plane and one worker run", func() {
		u.user.apply(u.prepareCluster(""))
		u.awaitCluster()
	})
	u.step("Cluster API's webhooks accept the other templates", u.checkOtherTemplates)
	u.step("each instance carries its bootstrap data", u.checkBootstrapData)
	u.step("scale up to three, through the loss of the leader", func() {
		u.kubectl("scale", "machinedeployment", workers, "--replicas=3")
		leader, _, _ := strings.Cut(u.user.kubectl("-n", env.Namespace, "get", "lease", "ironstack", "-o",
			"jsonpath={.spec.holderIdentity}"), "_")
		// The log goes with the pod.
		u.checkManagerLogs()
		u.user.kubectl("-n", env.Namespace, "delete", "pod", leader)
		u.awaitWorkers(3, "small")
	})
	u.step("roll to a new template", u.roll)
	u.step("scale down to one", func() {
		u.kubectl("scale", "machinedeployment", workers, "--replicas=1")
		u.awaitWorkers(1, "medium")
	})
	u.step("delete the cluster", func() { u.kubectl("delete", "cluster", cluster, "--timeout=10m") })
	u.Expect(u.cloud.Inventory()).To(Equal(before))

	u.step("delete a namespace with a standalone server and its Secret", u.deleteNamespace)
	u.Expect(u.cloud.Inventory()).To(Equal(before))
}

// awaitForeignInstance gives the project an instance and a port that must outlast the cluster.
func (u *user) awaitForeignInstance() {
	u.Eventually(u.cloud.Status).WithArguments(u.cloud.Boot("foreign")).Should(Equal("ACTIVE"))
	u.cloud.AddPort(workers + "-0")
}

func (u *user) install() {
	u.environment = append(u.environment, "CLUSTER_TOPOLOGY=true")
	u.clusterctl("init", "--infrastructure", "ironstack", "--wait-providers", "--wait-provider-timeout=600")
	u.kubectl("-n", env.Namespace, "rollout", "status", "deployment/ironstack-manager", "--timeout=10m")
	nodes := u.kubectl("-n", env.Namespace, "get", "pods", "-o", "jsonpath={.items[*].spec.nodeName}")
	u.Expect(strings.Fields(nodes)).To(ConsistOf("node1", "node2"), "the replicas are spread apart")
}

func (u *user) uninstall() {
	u.clusterctl("delete", "--infrastructure", "ironstack", "--include-crd", "--include-namespace")
	const kinds = "namespace,crd,clusterrole,clusterrolebinding,validatingadmissionpolicy,validatingadmissionpolicybinding"
	u.Eventually(func() []string { return strings.Fields(u.kubectl("get", kinds, "-o", "name")) }).
		ShouldNot(ContainElement(ContainSubstring("ironstack")))
}

// playWorkload starts the API server that stands for the workload cluster. Cluster API dials that, and not the endpoint.
func (u tenant) playWorkload() {
	assets, err := env.FindAssets(u.t.Context())
	u.Expect(err).NotTo(HaveOccurred())
	workload, err := env.StartAPIServer(u.t.Context(), assets, filepath.Join(u.t.TempDir(), "workload.log"), hostIP)
	u.Expect(err).NotTo(HaveOccurred())
	u.t.Cleanup(func() { u.Expect(workload.Stop()).To(Succeed()) })
	u.Expect(u.kube.Create(u.t.Context(), workload.KubeconfigSecret(u.namespace, cluster))).To(Succeed())
	go workload.PlayKubelets(u.t.Context(), func(ctx context.Context) []env.Guest {
		guests := slices.DeleteFunc(u.cloud.Guests(ctx), func(guest env.Guest) bool { return !strings.HasPrefix(guest.Name, cluster) })
		if len(guests) > 0 {
			// Cluster API takes this for the sign that kubeadm init has run. A failure is mended by the next round.
			_ = workload.Client.Create(ctx, &corev1.ConfigMap{
				ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceSystem, Name: "kubeadm-config"},
				Data:       map[string]string{"ClusterConfiguration": "{apiVersion: kubeadm.k8s.io/v1beta4, kind: ClusterConfiguration}"},
			})
		}
		return guests
	})
}

// prepareCluster returns the manifest of a template, for instances that run no guest.
func (u tenant) prepareCluster(flavor string) string {
	u.playWorkload()
	// A name that YAML would read as a number.
	u.cloud.AddImage("22.04")
	u.describeCloud("22.04")
	u.environment = append(u.environment, "OPENSTACK_FAILURE_DOMAIN=az2")
	return u.generate(cluster, flavor, 1, 1)
}

// describeCloud sets the variables that CAPO's users have.
func (u *user) describeCloud(image string) {
	u.environment = append(u.environment,
		"OPENSTACK_CLOUD=test",
		"OPENSTACK_CLOUD_YAML_B64="+base64.StdEncoding.EncodeToString([]byte(u.cloud.CloudsYAML(project.Lab.AuthURL))),
		"OPENSTACK_EXTERNAL_NETWORK_ID="+u.cloud.PublicNetworkID(), "OPENSTACK_DNS_NAMESERVERS="+hostIP, "OPENSTACK_IMAGE_NAME="+image,
		"OPENSTACK_CONTROL_PLANE_MACHINE_FLAVOR=medium", "OPENSTACK_NODE_MACHINE_FLAVOR=small")
}

func (u tenant) generate(name, flavor string, controlPlanes, workers int) string {
	return u.clusterctl("generate", "cluster", name, "--flavor="+flavor, "--target-namespace", u.namespace, "--kubernetes-version",
		env.KubernetesVersion,
		fmt.Sprint("--control-plane-machine-count=", controlPlanes), fmt.Sprint("--worker-machine-count=", workers))
}

func (u tenant) awaitCluster() {
	u.awaitWorkers(1, "small")
	u.kubectl("wait", "ironstack", "--all", "--for=condition=Ready", "--timeout=10m")
	u.kubectl("wait", "machinehealthchecks", "--all", "--for=jsonpath={.status.currentHealthy}=1", "--timeout=10m")
	u.kubectl("auth", "can-i", "create", "instanceharemediations", "--as=system:serviceaccount:capi-system:capi-manager")
	u.Expect(u.cloud.Flavors(cluster + "-control-plane")).To(ConsistOf("medium"))
	u.Expect(u.cloud.Instances()).To(ContainElement(And(HaveField("Name", HavePrefix(workers)), HaveField("AvailabilityZone", "az2"))))
}

func (u tenant) checkOtherTemplates() {
	u.environment = append(u.environment, "IMAGE_URL=http://"+hostIP+"/debian.qcow2", "IMAGE_CHECKSUM="+strings.Repeat("0", 64),
		"CONTROL_PLANE_ENDPOINT_HOST="+hostIP, "OPENSTACK_NETWORK_NAME=private", "BAREMETAL_CIDR="+hostIP+"/32")
	for _, flavor := range []string{"keepalived", "baremetal", "hybrid"} {
		u.Expect(u.run(u.generate(flavor, flavor, 1, 1), "kubectl", "create", "--dry-run=server", "-f", "-")).
			To(ContainSubstring("machinedeployment"))
	}
}

// awaitWorkers waits for the namespace's one deployment, and returns it.
func (u tenant) awaitWorkers(count int32, flavor string) (deployment clusterv1.MachineDeployment) {
	u.t.Helper()
	u.Eventually(func(g Gomega) {
		var deployments clusterv1.MachineDeploymentList
		g.Expect(u.kube.List(u.t.Context(), &deployments, client.InNamespace(u.namespace))).To(Succeed())
		g.Expect(deployments.Items).To(HaveLen(1))
		deployment = deployments.Items[0]
		g.Expect(deployment.Status).To(And(HaveField("ObservedGeneration", deployment.Generation),
			HaveField("Replicas", HaveValue(Equal(count))), HaveField("AvailableReplicas", HaveValue(Equal(count)))))
		g.Expect(u.cloud.Flavors(workers)).To(And(HaveLen(int(count)), HaveEach(flavor)))
	}).Should(Succeed(), func() string { return u.kubectl("get", "clusters,machines,ironstack", "-o", "wide") })
	return deployment
}

func (u tenant) checkBootstrapData() {
	var machines clusterv1.MachineList
	u.Expect(u.kube.List(u.t.Context(), &machines, client.InNamespace(u.namespace))).To(Succeed())
	var commands []string
	for _, machine := range machines.Items {
		var bootstrap corev1.Secret
		u.Expect(u.kube.Get(u.t.Context(), client.ObjectKey{Namespace: u.namespace, Name: *machine.Spec.Bootstrap.DataSecretName},
			&bootstrap)).To(Succeed())
		carried := u.cloud.UserData(strings.TrimPrefix(machine.Spec.ProviderID, "openstack:///"))
		u.Expect(carried).To(And(BeEquivalentTo(bootstrap.Data["value"]), ContainSubstring("openstack:///{{ instance_id }}")))
		u.Expect(machine.Status.NodeRef.Name).To(Equal(machine.Name))
		commands = append(commands, regexp.MustCompile(`kubeadm (init|join)`).FindString(carried))
	}
	u.Expect(commands).To(ConsistOf("kubeadm init", "kubeadm join"))
}

func (u tenant) roll() {
	_, err := u.try("", "kubectl", "-n", u.namespace, "patch", "ironstackmachinetemplate", workers, "--type=merge",
		"-p", `{"spec": {"template": {"spec": {"openStack": {"flavor": "medium"}}}}}`)
	u.Expect(err).To(MatchError(ContainSubstring("spec.template.spec is immutable")))

	u.declare("IronstackMachineTemplate", "bigger", "template: {spec: {openStack: {flavor: medium, image: {filter: {name: ubuntu}}}}}")
	u.kubectl("patch", "machinedeployment", workers, "--type=merge",
		"-p", `{"spec": {"template": {"spec": {"infrastructureRef": {"name": "bigger"}}}}}`)
	u.awaitWorkers(3, "medium")
}

func (u tenant) deleteNamespace() {
	u.declare("OpenStackServer", "standalone", `identityRef: {name: %s-cloud-config, cloudName: test},
  flavor: small, image: {filter: {name: ubuntu}}, ports: [{network: {filter: {name: private}}}]`, cluster)
	u.kubectl("wait", "openstackserver/standalone", "--for=condition=Ready", "--timeout=10m")
	u.kubectl("delete", "namespace", u.namespace, "--timeout=10m")
}
