//go:build !e2e

package clusters

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/test/framework/env"
	"github.com/ironstack/ironstack/test/framework/suite"
)

// rendering is what the topology controller has made of a Cluster: the specs, as JSON.
type rendering struct {
	cluster, controlPlane, controlPlaneMachine string
	// workers has, for each deployment, its own spec and those of its two templates.
	workers map[string]string
}

func follow(s *suite.Scenario, ref clusterv1.ContractVersionedObjectReference) *unstructured.Unstructured {
	mapping, err := s.Kube.RESTMapper().RESTMapping(ref.GroupKind())
	s.Expect(err).NotTo(HaveOccurred())
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(mapping.GroupVersionKind)
	s.Expect(s.Kube.Get(s.Ctx, client.ObjectKey{Namespace: s.Namespace, Name: ref.Name}, object)).To(Succeed())
	return object
}

func awaitTopology(s *suite.Scenario, cluster *clusterv1.Cluster) (made rendering) {
	s.T.Helper()
	s.Await(cluster, func(g Gomega) {
		g.Expect(meta.FindStatusCondition(cluster.Status.Conditions, clusterv1.ClusterTopologyReconciledCondition)).To(And(Not(BeNil()),
			HaveField("Message", ""), HaveField("Status", BeEquivalentTo("True")), HaveField("ObservedGeneration", cluster.Generation)))
	})
	spec := func(ref clusterv1.ContractVersionedObjectReference) string {
		return s.AsJSON(follow(s, ref).Object["spec"])
	}
	made = rendering{
		cluster: spec(cluster.Spec.InfrastructureRef), controlPlane: spec(cluster.Spec.ControlPlaneRef), workers: map[string]string{},
	}
	var controlPlane struct {
		MachineTemplate clusterv1.MachineTemplateSpec `json:"machineTemplate"`
	}
	s.Expect(json.Unmarshal([]byte(made.controlPlane), &controlPlane)).To(Succeed())
	made.controlPlaneMachine = spec(controlPlane.MachineTemplate.Spec.InfrastructureRef)
	var deployments clusterv1.MachineDeploymentList
	s.Expect(s.Kube.List(s.Ctx, &deployments, client.InNamespace(s.Namespace),
		client.MatchingLabels{clusterv1.ClusterNameLabel: cluster.Name})).To(Succeed())
	for _, each := range deployments.Items {
		machine := each.Spec.Template.Spec
		made.workers[each.Labels[clusterv1.ClusterTopologyMachineDeploymentNameLabel]] = s.AsJSON(each.Spec) +
			spec(machine.InfrastructureRef) + spec(machine.Bootstrap.ConfigRef)
	}
	return made
}

func variables(s *suite.Scenario, values string) (variables []clusterv1.ClusterVariable) {
	decoded := suite.Overlay[map[string]apiextensionsv1.JSON](s, "{"+values+"}", nil)
	for _, name := range slices.Sorted(maps.Keys(decoded)) {
		variables = append(variables, clusterv1.ClusterVariable{Name: name, Value: decoded[name]})
	}
	return variables
}

// No manager runs here, so no cluster gets a machine, and no address is dialled.
func TestClassTurnsItsVariablesIntoClusters(t *testing.T) {
	s := suite.StartWithoutManager(t)
	s.SetDefaultEventuallyPollingInterval(time.Second)
	objects := generate(s, "topology", capoVariables...)
	s.Expect(s.DryRun(objects)).To(HaveKey("ClusterClass/ironstack"))
	for _, object := range objects {
		s.Eventually(func() error { return s.Kube.Create(s.Ctx, object) }).Should(Succeed())
	}
	shop := &clusterv1.Cluster{ObjectMeta: s.Meta("shop")}
	plain := awaitTopology(s, shop)
	s.Expect(plain.cluster).To(suite.ContainsAll(`"managedLoadBalancer":{"enabled":true,"provider":""}`,
		`"cloudName":"no"`, externalID, `"cidr":"10.6.0.0/24"`,
		`"allowPodCIDRs":true`))
	s.Expect(strings.Count(plain.controlPlane, endpointTimeout)).
		To(Equal(1), "for init alone, or an upgrade of the class would roll the control plane")
	s.Expect(plain.controlPlaneMachine).NotTo(ContainSubstring("rootVolume"))
	s.Expect(plain.controlPlane).To(And(suite.ContainsAll(idInCloud, `"bindPort":6443`), Not(ContainSubstring("keepalived"))))
	s.Expect(plain.controlPlaneMachine).
		To(And(suite.ContainsAll(`"flavor":"big: #1"`, `"name":"22.04"`, "soft-anti-affinity"), Not(ContainSubstring("sshKeyName"))))
	s.Expect(plain.workers).To(HaveKeyWithValue("md-0", suite.ContainsAll(`"flavor":"2"`, `"name":"22.04"`, idInCloud)))

	// Cluster API adds no deployment until the control plane reports its version.
	s.Expect(s.Kube.Status().Patch(s.Ctx, follow(s, shop.Spec.ControlPlaneRef),
		client.RawPatch(types.MergePatchType, []byte(`{"status": {"version": "`+env.KubernetesVersion+`"}}`)))).To(Succeed())
	const needed = `identityRef: {name: c, cloudName: c}, imageName: i, controlPlaneFlavor: f, `
	s.Edit(shop, func() {
		shop.Spec.Topology.Workers.MachineDeployments[0].Variables.Overrides = variables(s, "workerFlavor: gpu, rootVolumeGiB: 0")
		shop.Spec.Topology.Workers.MachineDeployments = append(shop.Spec.Topology.Workers.MachineDeployments,
			clusterv1.MachineDeploymentTopology{Name: "metal", Class: "baremetal", Replicas: new(int32(0))})
		shop.Spec.Topology.Variables = variables(s,
			needed+`networkName: "a: #b", apiServer: {keepalived: {}, port: 443}, sshKeyName: key, rootVolumeGiB: 50,
			rootVolume: {sizeGiB: 20, type: ssd, availabilityZone: {from: Machine}}, tags: ["a: b"], securityGroups: [{filter: {name: ops}}],
			controlPlaneAvailabilityZones: ["1"], managedSecurityGroups: {clusterNodesSecurityGroupRules: [{name: vxlan, direction: ingress}]},
			workerAvailabilityZone: az2, bastion: {spec: {flavor: tiny, image: {filter: {name: i}}}}, bareMetalCIDR: 192.0.2.0/24,
			bareMetal: {image: {url: "https://images.example/i", checksum: 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08}, hostSelector: {matchLabels: {rack: r1}}}`)
	})
	full := awaitTopology(s, shop)
	s.Expect(full.cluster).To(
		And(suite.ContainsAll(`"keepalived":{`, `"name":"a: #b"`, `"flavor":"tiny"`, `"remoteIPPrefix":"192.0.2.0/24"`,
			`"name":"vxlan"`, `"tags":["a: b"]`, `"controlPlaneAvailabilityZones":["1"]`),
			Not(ContainSubstring("allowAllInClusterTraffic")), Not(ContainSubstring("managedSubnets")),
			Not(ContainSubstring("managedLoadBalancer"))))
	s.Expect(full.controlPlane).To(ContainSubstring(keepalivedFile))
	s.Expect(strings.Count(full.controlPlane, `"bindPort":443`)).To(Equal(2), "for init and for join")
	s.Expect(full.controlPlaneMachine).
		To(suite.ContainsAll(`"flavor":"f"`, `"sshKeyName":"key"`, `"securityGroups":[{"filter":{"name":"ops"}}]`,
			`"rootVolume":{"availabilityZone":{"from":"Machine"},"sizeGiB":50,"type":"ssd"}`))
	s.Expect(full.workers["md-0"]).
		To(And(suite.ContainsAll(`"flavor":"gpu"`, `"availabilityZone":"az2"`), Not(ContainSubstring("rootVolume"))))
	s.Expect(full.workers["metal"]).
		To(suite.ContainsAll(idOnMetal, `"rack":"r1"`, `"reuseHost":true`, `"maxSurge":0`, "node.cluster.x-k8s.io/bare-metal"))

	least := &clusterv1.Cluster{ObjectMeta: s.Meta("least"), Spec: clusterv1.ClusterSpec{Topology: clusterv1.Topology{
		ClassRef: shop.Spec.Topology.ClassRef, Version: env.KubernetesVersion,
		Variables: variables(s, needed+
			"rootVolume: {sizeGiB: 30, type: ssd}, controlPlaneOmitAvailabilityZone: true, bareMetalCIDR: 192.0.2.0/24"),
	}}}
	s.Create(least)
	bare := awaitTopology(s, least)
	s.Expect(bare.cluster).NotTo(Or(ContainSubstring("apiServer"), ContainSubstring("externalNetwork"), ContainSubstring("allowPodCIDRs")))
	s.Expect(bare.cluster).To(suite.ContainsAll(`"allowAllInClusterTraffic":true`, `"name":"hosts"`,
		`"controlPlaneOmitAvailabilityZone":true`))
	s.Expect(bare.controlPlaneMachine).To(ContainSubstring(`"rootVolume":{"sizeGiB":30,"type":"ssd"}`))
	s.Expect(s.AsJSON([]any{plain.cluster, plain.workers, full.workers, bare.cluster, bare.controlPlaneMachine})).
		NotTo(ContainSubstring("patched"))

	s.Edit(least, func() {
		least.Spec.Topology.Workers.MachineDeployments = []clusterv1.MachineDeploymentTopology{{Name: "metal", Class: "baremetal"}}
	})
	s.Await(least, func(g Gomega) {
		g.Expect(least.Status.Conditions).To(ContainElement(HaveField("Message", ContainSubstring(`variable "bareMetal" does not exist`))))
	})
	s.Remove(shop, least)
}
