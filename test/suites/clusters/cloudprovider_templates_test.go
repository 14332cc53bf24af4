//go:build !e2e

package clusters

import (
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/test/framework/env"
	"github.com/ironstack/ironstack/test/framework/suite"
)

const externalKubelet = `{"name":"cloud-provider","value":"external"}`

func TestCloudProviderThatCannotWorkIsRefusedByField(t *testing.T) {
	s := suite.StartWithoutManager(t)
	with := func(fields string) string { return managedOpenStack + ", " + fields + "}" }
	s.ExpectVerdicts("IronstackCluster", map[string]string{
		with("cloudProvider: {}, serviceLoadBalancers: {}"):                                     "",
		with("cloudProvider: {registry: 'mirror.example:5000/k8s/all', version: v1.35.0-rc.1}"): "",
		with("serviceLoadBalancers: {deletionPolicy: Delete, clusterName: kubernetes}"):         "",
		with("cloudProvider: {registry: 'https://mirror.example'}"):                             "cloudProvider.registry",
		with("cloudProvider: {registry: mirror.example/}"):                                      "cloudProvider.registry",
		with("cloudProvider: {version: 'v1 --flag'}"):                                           "cloudProvider.version",
		with("cloudProvider: {cinderCSI: {sidecarVersions: {attacher: 'a:b'}}}"):                "sidecarVersions.attacher",
		with("cloudProvider: {identityRef: {name: c}}"):                                         "cloudProvider.identityRef.cloudName",
		with("cloudProvider: {" + suite.LentIdentity +
			"}"): "cloudProvider.identityRef.type",
		with("serviceLoadBalancers: {deletionPolicy: Always}"):    "serviceLoadBalancers.deletionPolicy",
		with("serviceLoadBalancers: {clusterName: shop_default}"): "serviceLoadBalancers.clusterName",
		"openStack: {" + suite.SomeIdentity + suite.SomeNetwork +
			"serviceLoadBalancers: {clusterName: kubernetes}}": "needs managedSubnets",
	})
}

func TestCloudProviderFlavorIsTheDefaultTemplateWithTheCloudProvider(t *testing.T) {
	s := suite.StartWithoutManager(t)
	objects := generate(s, "cloud-provider",
		slices.Concat(capoVariables, []string{"CLOUD_PROVIDER_VERSION=1.10", "CLOUD_PROVIDER_REGISTRY=mirror.example:5000"})...)
	plain, flavor := s.DryRun(generate(s, "", capoVariables...)), s.DryRun(objects)
	s.Expect(objects).To(ContainElement(
		And(HaveField("GetKind()", "Cluster"), HaveField("GetLabels()", HaveKeyWithValue(clusterv1.ClusterNameLabel, "shop")))))
	const (
		deletion = `,"serviceLoadBalancers":{"deletionPolicy":"Delete"}`
		provider = `"cloudProvider":{"cinderCSI":{"enabled":true,"sidecarVersions":{"attacher":"v4.10.0","nodeDriverRegistrar":"v2.15.0","provisioner":"v5.3.0",` +
			`"resizer":"v1.14.0","snapshotter":"v8.3.0"}},"registry":"mirror.example:5000","version":"1.10"},`
	)
	s.Expect(flavor).To(HaveKeyWithValue("IronstackCluster/shop", suite.ContainsAll(provider, deletion)))
	for name, spec := range flavor {
		s.Expect(strings.Count(spec, externalKubelet)).To(Equal(strings.Count(spec, idInCloud)), name)
		flavor[name] = strings.NewReplacer(externalKubelet+",", "", provider, "", deletion, "").Replace(spec)
	}
	s.Expect(flavor).To(Equal(plain))
}

// No manager runs here, so no cluster gets a machine, and no address is dialled.
func TestClassGivesTheCloudProviderOnlyTheKubeletsOnOpenStack(t *testing.T) {
	s := suite.StartWithoutManager(t)
	s.SetDefaultEventuallyPollingInterval(time.Second)
	shop := &clusterv1.Cluster{ObjectMeta: s.Meta("shop")}
	for _, object := range generate(s, "topology", capoVariables...) {
		if object.GetKind() != "Cluster" {
			s.Eventually(func() error { return s.Kube.Create(s.Ctx, object) }).Should(Succeed())
		}
	}
	const needed = `identityRef: {name: c, cloudName: c}, imageName: i, controlPlaneFlavor: f, workerFlavor: f, dnsNameservers: [192.0.2.53],
		bareMetal: {image: {url: "https://images.example/i", checksum: 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08}}, `
	shop.Spec.Topology = clusterv1.Topology{
		ClassRef: clusterv1.ClusterClassRef{Name: "ironstack"}, Version: env.KubernetesVersion,
		Variables: variables(s, needed+"cloudProvider: {}"),
		Workers: clusterv1.WorkersTopology{
			MachineDeployments: []clusterv1.MachineDeploymentTopology{
				{Name: "cloud", Class: "openstack"}, {Name: "metal", Class: "baremetal"},
			},
		},
	}
	s.Eventually(func() error { return s.Kube.Create(s.Ctx, shop) }).Should(Succeed())
	made := awaitTopology(s, shop)
	s.Expect(shop.Labels).To(HaveKeyWithValue(clusterv1.ClusterNameLabel, "shop"))
	s.Expect(made.cluster).To(suite.ContainsAll(`"registry":"registry.k8s.io"`, `"deletionPolicy":"Delete"`))
	s.Expect(strings.Count(made.controlPlane, externalKubelet)).To(Equal(2), "for init and for join")
	s.Expect(made.workers).To(And(HaveKeyWithValue("cloud", ContainSubstring(externalKubelet)),
		HaveKeyWithValue("metal", Not(ContainSubstring(externalKubelet)))))

	s.Edit(shop, func() {
		shop.Spec.Topology.Variables = variables(s,
			needed+"cloudProvider: {identityRef: {name: own, cloudName: c}}, serviceLoadBalancers: {deletionPolicy: Retain}")
	})
	s.Expect(awaitTopology(s, shop).cluster).To(suite.ContainsAll(`"name":"own"`, `"deletionPolicy":"Retain"`))
	s.Remove(shop)
}
