//go:build e2e

package e2e

import (
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// testClusterFromClass has the real topology controller make a cluster, whose control plane holds its own address.
func testClusterFromClass(t *testing.T) {
	u := newUser(t).in("topology")
	before := u.cloud.Inventory()

	u.step("the class makes a control plane and one worker", func() {
		const balancer = "managedLoadBalancer:\n          enabled: true\n          provider: \"\""
		manifest := u.prepareCluster("topology")
		u.Expect(manifest).To(ContainSubstring(balancer))
		u.user.apply(strings.Replace(manifest, balancer, "keepalived: {}", 1))
		u.awaitCluster()
		u.Expect(u.field("ironstackmachinetemplate/ironstack-openstack", ".status.conditions[*].reason")).
			To(ContainSubstring(v1alpha1.ReasonClusterClassPattern))
	})
	controlPlane := strings.TrimPrefix(
		u.kubectl("get", "machines", "-l", clusterv1.MachineControlPlaneLabel, "-o", "jsonpath={..providerID}"), "openstack:///")
	u.step("the control plane's bootstrap data has the static pod", func() {
		u.checkBootstrapData()
		address := u.field("ironstackcluster/"+cluster, ".status.apiServer.fixedIP")
		u.Expect(address).To(HavePrefix("10.6.0."))
		u.Expect(u.cloud.UserData(controlPlane)).
			To(And(ContainSubstring("/etc/kubernetes/manifests/keepalived.yaml"), ContainSubstring(address)))
	})
	u.step("variables change: the worker rolls, and the IronstackCluster is edited in place", func() {
		u.setVariable("workerFlavor", `"medium"`)
		u.setVariable("bareMetalCIDR", `"`+hostIP+`/32"`)
		template := "ironstackmachinetemplate/" + u.awaitWorkers(1, "medium").Spec.Template.Spec.InfrastructureRef.Name
		u.kubectl("wait", template, "--for=jsonpath={.status.capacity.memory}=4Gi", "--timeout=10m")
		u.kubectl("wait", "ironstackcluster/"+cluster, "--for=jsonpath={..clusterNodesSecurityGroupRules[0].name}=hosts", "--timeout=10m")
		u.kubectl("wait", "cluster/"+cluster, "--for=condition=TopologyReconciled", "--for=condition=InfrastructureReady", "--timeout=10m")
		u.Expect(u.cloud.Instances()).To(And(HaveLen(2), ContainElement(HaveField("ID", controlPlane))))
	})
	u.step("delete the cluster", func() { u.kubectl("delete", "cluster", cluster, "--timeout=10m") })
	u.Expect(u.cloud.Inventory()).To(Equal(before))
}

func (u tenant) setVariable(name, value string) {
	u.Eventually(func(g Gomega) {
		var edited clusterv1.Cluster
		g.Expect(u.kube.Get(u.t.Context(), client.ObjectKey{Namespace: u.namespace, Name: cluster}, &edited)).To(Succeed())
		variable := clusterv1.ClusterVariable{Name: name}
		variable.Value.Raw = []byte(value)
		others := slices.DeleteFunc(edited.Spec.Topology.Variables, func(each clusterv1.ClusterVariable) bool { return each.Name == name })
		edited.Spec.Topology.Variables = slices.Concat(others, []clusterv1.ClusterVariable{variable})
		g.Expect(u.kube.Update(u.t.Context(), &edited)).To(Succeed())
	}).Should(Succeed())
}
