package cli

import (
	"net/http"
	"os"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
)

// diagnoseWithOwnClouds is diagnose for a manifest that has no Secret.
func diagnoseWithOwnClouds(s *suite.Scenario, status int, manifest string, files ...string) map[string]string {
	s.T.Helper()
	return s.Diagnose(status, manifest,
		append([]string{"-", "--clouds", s.Saved("clouds.yaml", s.Cloud.CloudsYAML(s.Proxy.AuthURL()))}, files...)...)
}

func verdict(subject string, parts ...string) OmegaMatcher {
	return HaveKeyWithValue(subject, And(HavePrefix(parts[0]), suite.ContainsAll(parts[1:]...)))
}

// clusterOfClass returns a Cluster of the shipped class, with some variables beside those that it needs.
func clusterOfClass(deployments string, variables ...string) string {
	return `apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: shop, namespace: team}
spec:
  clusterNetwork: {pods: {cidrBlocks: [10.0.0.0/8]}}
  topology:
    classRef: {name: ironstack}
    version: 1.34.3
    workers: {machineDeployments: [` + deployments + `]}
    variables:
    - {name: identityRef, value: {name: cloud, cloudName: test}}
    - {name: imageName, value: ubuntu}
    - {name: controlPlaneFlavor, value: small}
    - ` + strings.Join(variables, "\n    - ")
}

func TestDoctorChecksWhatAClassMakesOfACluster(t *testing.T) {
	s := suite.StartWithoutManager(t)
	class, err := os.ReadFile("../../../templates/clusterclass-ironstack.yaml")
	s.Expect(err).NotTo(HaveOccurred())
	classFile := s.Saved("class.yaml", string(class))
	const general, workerFlavor, resolver = "{class: openstack, name: general}", "{name: workerFlavor, value: medium}",
		"{name: dnsNameservers, value: [192.0.2.53]}"
	const podsAllowed = "{name: managedSecurityGroups, value: {allowAllInClusterTraffic: true, allowPodCIDRs: true}}"
	good := clusterOfClass(general, workerFlavor, resolver, podsAllowed, "{name: nodeCIDR, value: 172.16.0.0/24}",
		"{name: externalNetworkID, value: "+s.Cloud.PublicNetworkID()+"}")
	s.Expect(diagnoseWithOwnClouds(s, 0, good, classFile)).
		To(And(HaveEach(HavePrefix("ok")), HaveKey("Cluster team/shop, control plane, flavor"),
			HaveKey("Cluster team/shop, deployment general, image"),
			HaveKey("Cluster team/shop, infrastructure, openStack.externalNetwork")))

	s.Expect(diagnoseWithOwnClouds(s, 1,
		clusterOfClass(
			general+`, {class: openstack, name: gpu, failureDomain: moon, variables: {overrides: [{name: workerFlavor, value: huge}]}}`,
			workerFlavor, "{name: apiServer, value: {managedLoadBalancer: {provider: f5}}}", "{name: rootVolumeGiB, value: 1}",
			podsAllowed), classFile)).To(And(
		verdict("Cluster team/shop, deployment general, flavor", "ok"),
		verdict("Cluster team/shop, deployment general, rootVolume", "ok"),
		verdict("Cluster team/shop, deployment gpu, flavor", "failed", `no flavor has name "huge"`),
		verdict("Cluster team/shop, deployment gpu, failure domain moon", "failed", "no working zone"),
		verdict("Cluster team/shop, control plane, rootVolume", "warning", `an instance in "az1"`, `Cinder has "nova"`, "cross_az_attach"),
		verdict("Cluster team/shop, infrastructure, apiServer.managedLoadBalancer.provider", "failed", `no provider "f5"`, `"ovn"`),
		verdict("Cluster team/shop, infrastructure, name servers", "warning", "OPENSTACK_DNS_NAMESERVERS"),
		verdict("Cluster team/shop, infrastructure, openStack.managedSecurityGroups.allowPodCIDRs", "warning",
			"10.0.0.0/8 overlaps the subnet 10.6.0.0/24")))

	for cluster, fault := range map[string]OmegaMatcher{
		clusterOfClass(general, resolver): verdict("Cluster team/shop", "failed",
			`"workerFlavor" does not exist`),
		clusterOfClass("", "{name: flavour, value: x}"):       verdict("Cluster team/shop", "failed", "flavour", "not defined"),
		clusterOfClass("", "{name: nodeCIDR, value: 5}"):      verdict("Cluster team/shop", "failed", "nodeCIDR", "must be of type"),
		clusterOfClass("{class: gpu, name: a}", resolver):     verdict("Cluster team/shop", "failed", `"gpu" does not exist`),
		clusterOfClass("{name: a, replicas: many}", resolver): verdict("Cluster team/shop", "failed", "wrong type"),
		clusterOfClass("", "{name: apiServer, value: {prot: 6443}}"): verdict("Cluster team/shop, infrastructure", "failed",
			"apiServer.prot: there is no such field"),
	} {
		s.Expect(diagnoseWithOwnClouds(s, 1, cluster, classFile)).To(fault)
	}

	edited := func(from, to string) string { return good + "\n---\n" + strings.Replace(string(class), from, to, 1) }
	const patches = "\n  patches:\n"
	for manifest, limit := range map[string]OmegaMatcher{
		good:          verdict("Cluster team/shop", "warning", "ClusterClass ironstack is missing"),
		string(class): verdict("ClusterClass ironstack", "warning", "Give a Cluster"),
		edited(patches, patches+"  - {name: tune, external: {generatePatchesExtension: x}}\n"): verdict("Cluster team/shop", "warning",
			`"tune" of its class is external`),
		edited("Template, name: ironstack}", "Template, name: lost}"): verdict("Cluster team/shop", "warning",
			"IronstackClusterTemplate lost"),
		edited("cluster.x-k8s.io/v1beta2",
			"cluster.x-k8s.io/v1beta1"): verdict("Cluster team/shop", "warning", "v1beta1"),
	} {
		s.Expect(diagnoseWithOwnClouds(s, 0, manifest)).To(And(limit, Not(HaveKey(HaveSuffix("flavor")))))
	}
	s.Expect(s.Proxy.Requests(faultproxy.Writes)).To(BeEmpty())
}

func TestDoctorFindsWhatTheCloudWouldRefuseLater(t *testing.T) {
	s := suite.StartWithoutManager(t)
	diskless, foreign := s.Cloud.AddFlavorWithDisk(0), s.ForeignNetwork()
	ours := func(kind, name, spec string) string {
		return "---\n{apiVersion: ironstack.cluster.x-k8s.io/v1alpha1, kind: " + kind + ", metadata: {name: " + name +
			"}, spec: {" + spec + "}}\n"
	}
	const identity = "identityRef: {name: cloud, cloudName: test}, "
	cluster := func(name, apiServer, network string) string {
		return ours("IronstackCluster", name, "apiServer: {"+apiServer+"}, openStack: {"+identity+network+"}")
	}
	server := func(name, fields string) string {
		return ours("OpenStackServer", name, identity+"image: {filter: {name: ubuntu}}, flavorID: "+diskless+", "+fields)
	}
	const onPrivate = "ports: [{" + suite.ExistingNetwork + "}]"
	manifest := cluster("vrrp", suite.ByKeepalived, foreign) + cluster("fixed", "fixedIP: 10.9.0.9", foreign) + cluster("outside",
		"fixedIP: 192.0.2.9", foreign) +
		cluster("pooled", "keepalived: {fromPool: {apiGroup: ipam.cluster.x-k8s.io, kind: InClusterIPPool, name: p}}", foreign) +
		cluster("own", suite.ByKeepalived, suite.ExistingNetwork) + server("local", onPrivate) +
		server("pinned", "rootVolume: {sizeGiB: 1}, ports: [{"+foreign+", fixedIPs: [{ipAddress: 10.9.0.7}]}]")

	s.Expect(diagnoseWithOwnClouds(s, 1,
		manifest+server("zoned", onPrivate+", availabilityZone: az1, rootVolume: {sizeGiB: 1, availabilityZone: {from: Machine}}"))).To(And(
		verdict("IronstackCluster vrrp, apiServer.keepalived", "failed", "another project's network", "Use managedLoadBalancer"),
		verdict("IronstackCluster fixed, apiServer.fixedIP", "failed", "allowed address pairs"),
		Not(HaveKey("IronstackCluster outside, apiServer.fixedIP")), Not(HaveKey("IronstackCluster own, apiServer.keepalived")),
		verdict("IronstackCluster pooled, apiServer.keepalived", "warning", "if the pool's addresses"),
		verdict("IronstackCluster own, name servers", "warning"),
		verdict("OpenStackServer local, flavor", "failed", "has no disk", "Add a rootVolume"),
		verdict("OpenStackServer pinned, flavor", "ok"),
		verdict("OpenStackServer pinned, ports[0]", "failed", "a chosen fixed IP"),
		verdict("OpenStackServer zoned, rootVolume", "failed", `Cinder has no zone "az1"`)))
	nova := suite.Dialogue{
		T: t, Client: s.Cloud.Member.Compute, IDs: map[string]string{"flavor": diskless, "image": s.Cloud.AddImage("any")},
	}
	nova.Refuses(`POST servers {server: {name: local, flavorRef: "$flavor", imageRef: "$image", networks: none}}`,
		http.StatusForbidden, "zero disk")

	// An admin sees every project's network of that name.
	s.Cloud.Promote()
	s.Expect(diagnoseWithOwnClouds(s, 0, strings.ReplaceAll(manifest, suite.ExistingNetwork, "network: {id: "+s.Cloud.NetworkID+"}"))).
		To(And(
			verdict("IronstackCluster vrrp, apiServer.keepalived", "ok"), verdict("OpenStackServer pinned, ports[0]", "ok"),
			verdict("OpenStackServer local, flavor", "warning")))
	s.Expect(s.Cloud.Inventory()).To(BeEmpty())
}
