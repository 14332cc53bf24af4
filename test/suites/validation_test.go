//go:build !e2e

package suites

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/env"
)

func (s *scenario) tryManifest(kind, spec string) error {
	objects, err := env.Decode(
		[]byte("{apiVersion: " + v1alpha1.GroupVersion.String() + ", kind: " + kind + ", metadata: {name: x}, spec: {" + spec + "}}"))
	s.Expect(err).NotTo(HaveOccurred())
	objects[0].SetNamespace(s.namespace)
	return s.kube.Create(s.ctx, objects[0], client.DryRunAll, client.FieldValidation("Strict"))
}

// expectVerdicts tries specs of a kind. Each must be refused with its problem, or admitted if it has none.
func (s *scenario) expectVerdicts(kind string, problems map[string]string) {
	s.t.Helper()
	for spec, problem := range problems {
		if err := s.tryManifest(kind, spec); problem == "" {
			s.Expect(err).NotTo(HaveOccurred(), spec)
		} else {
			s.Expect(err).To(MatchError(ContainSubstring(problem)), spec)
		}
	}
}

func (s *scenario) tryPatch(object client.Object, spec string, options ...client.PatchOption) error {
	target, _ := object.DeepCopyObject().(client.Object)
	return s.kube.Patch(s.ctx, target, s.specPatch(spec), options...)
}

const (
	someIdentity = "identityRef: {name: c, cloudName: c}, "
	lentIdentity = "identityRef: {type: ClusterIdentity, name: c, cloudName: c}, "
	someFlavor   = "flavor: f, "
	someImage    = "image: {filter: {name: i}}, "
	someNetwork  = "network: {filter: {name: net}}, "
	somePorts    = "ports: [{" + someNetwork + "}], "
	someServer   = someIdentity + someFlavor + someImage + somePorts
)

func TestBadSpecIsRefusedWithItsField(t *testing.T) {
	s := startWithoutManager(t)
	port := func(fields string) string {
		return someIdentity + someFlavor + someImage + "ports: [{" + someNetwork + fields + "}]"
	}
	image := func(value string) string { return someIdentity + someFlavor + somePorts + "image: " + value }
	s.Expect(s.tryManifest("OpenStackServer", someServer)).To(Succeed())
	s.expectVerdicts("OpenStackServer", map[string]string{
		someFlavor + someImage + somePorts:                    "spec.identityRef",
		someIdentity + someImage + somePorts:                  "spec.flavor",
		someIdentity + someFlavor + somePorts:                 "spec.image",
		someIdentity + someFlavor + someImage:                 "spec.ports",
		someIdentity + someFlavor + someImage + "ports: [{}]": "spec.ports",
		image("{}"):                                                              "spec.image",
		image("{id: ubuntu}"):                                                    "spec.image.id",
		image("{filter: {}}"):                                                    "spec.image.filter",
		image("{imageRef: {name: i}}"):                                           "spec.image.imageRef",
		port("macAddress: none"):                                                 "spec.ports[0].macAddress",
		port("fixedIPs: [{ipAddress: 10.0.0.300}]"):                              "spec.ports[0].fixedIPs[0].ipAddress",
		port("fixedIPs: [{subnet: {filter: {}}}]"):                               "spec.ports[0].fixedIPs[0].subnet.filter",
		port("allowedAddressPairs: [{ipAddress: any}]"):                          "spec.ports[0].allowedAddressPairs[0].ipAddress",
		port("valueSpecs: [{name: a, key: description, value: b}]"):              "spec.ports[0].valueSpecs[0].key",
		port("enablePortSecurity: false, securityGroups: [{filter: {name: g}}]"): "spec.ports[0].securityGroups",
		someServer + "securityGroups: [{filter: {tags: []}}]":                    "spec.securityGroups[0].filter.tags",
		someServer + "power: Sleeping":                                           "spec.power",
		someServer + "deletionPolicy: Keep":                                      "spec.deletionPolicy",
		someServer + "adopt: {id: web}":                                          "spec.adopt.id",
		someServer + "tags: [a/b]":                                               "spec.tags[0]",
		someServer + "tags: [ironstack-mark-x]":                                  "spec.tags[0]",
		someServer + "tags: [" + strings.Repeat("t", 61) + "]":                   "spec.tags[0]",
		someServer + "serverMetadata: [{key: ironstack-mark, value: v}]":         "spec.serverMetadata[0].key",
		someServer + "rootVolume: {sizeGiB: 0}":                                  "spec.rootVolume.sizeGiB",
		someServer +
			"rootVolume: {sizeGiB: 1, availabilityZone: {}}": "spec.rootVolume.availabilityZone.name",
		someServer + "userDataRef: {name: boot, namespace: other}": "spec.userDataRef.namespace",
		someServer + "schedulerHintAdditionalProperties: [{name: h, value: {type: " +
			"Bool, string: s}}]": "spec.schedulerHintAdditionalProperties[0].value",
		someServer +
			"additionalBlockDevices: [{name: root, sizeGiB: 1, storage: {type: Local}}]": "spec.additionalBlockDevices[0].name",
	})
	const groupHint = "schedulerHintAdditionalProperties: [{name: group, value: {type: String, string: g}}]"
	var fullMetadata strings.Builder
	for item := range 127 {
		fmt.Fprintf(&fullMetadata, "{key: k%d, value: v}, ", item)
	}
	for _, c := range [][3]string{
		{"OpenStackServer", someServer + "serverGroup: {filter: {name: g}}, " + groupHint, "the hint group"},
		{"IronstackMachine", "openStack: {" + someFlavor + someImage + "managedServerGroup: {}, " + groupHint + "}", "the hint group"},
		{"IronstackMachine", "openStack: {" + someFlavor + someImage + "serverMetadata: [" + fullMetadata.String() + "]}", "126 items"},
		{"InstanceHA", "fencingSecret: f, " + someIdentity + "dedicated: {kdump: {timeout: 0s}}", "spec.dedicated.kdump.timeout"},
		{
			"OpenStackServer", port("fixedIPs: [{ipAddress: 10.0.0.3, fromPool: " + inClusterPool + "}]"),
			"spec.ports[0].fixedIPs[0].fromPool",
		},
		{"OpenStackFloatingIPPool", someIdentity + "preAllocatedFloatingIPs: [192.0.2.0/28]", "spec.preAllocatedFloatingIPs[0]"},
		{"OpenStackClusterIdentity", "secretRef: {name: cloud}", "spec.secretRef.namespace"},
		{"InstanceHA", "fencingSecret: f, " + lentIdentity, "spec.identityRef.type"},
		{"Ironic", "external: {" + lentIdentity + "}", "spec.external.identityRef.type"},
		{"Ironic", "keystone: {" + lentIdentity + "}", "spec.keystone.identityRef.type"},
		{"IronstackMachine", "", "exactly one of openStack, bareMetal and serverRef"},
		{"IronstackMachine", "openStack: {" + someImage + "}", "spec.openStack.flavor"},
		{"IronstackMachineTemplate", "template: {spec: {}}", "exactly one of openStack and bareMetal"},
		{"IronstackCluster", "openStack: {" + someIdentity + "}", "spec.openStack.network"},
		{"IronstackCluster", "controlPlaneEndpoint: {host: 'https://api'}", "spec.controlPlaneEndpoint.host"},
	} {
		s.Expect(s.tryManifest(c[0], c[1])).To(MatchError(ContainSubstring(c[2])), c[1])
	}
}

func TestNoEditCanReplaceAnInstance(t *testing.T) {
	s := startWithoutManager(t)
	server := s.apply("web", "sshKeyName: key", "tags: [a]")
	for _, change := range []string{
		"flavor: other", "flavorID: '2'",
		"image: {filter: {name: other}}", "sshKeyName: null", "availabilityZone: az2", "tags: [b]", "tags: null",
		"ports: [{network: {filter: {name: other}}}]", "securityGroups: [{filter: {name: g}}]", "trunk: true", "configDrive: true",
		"rootVolume: {sizeGiB: 1}", "additionalBlockDevices: [{name: d, sizeGiB: 1, storage: {type: Local}}]",
		"serverGroup: {filter: {name: g}}",
		"schedulerHintAdditionalProperties: [{name: h, value: {type: Bool, bool: true}}]", "serverMetadata: [{key: k, value: v}]",
		"floatingIPPoolRef: {name: p}", "userDataRef: {name: boot}", "adopt: {id: 00000000-0000-4000-8000-000000000000}",
	} {
		field, _, _ := strings.Cut(change, ":")
		s.Expect(s.tryPatch(server, change)).To(MatchError(And(ContainSubstring("spec."+field+":"), ContainSubstring("is immutable"))))
	}
	s.Expect(s.tryPatch(server, "power: Stopped, deletionPolicy: Retain, identityRef: {name: other}, securityGroups: [], trunk: false")).
		To(Succeed())

	_, machine := s.blueprint().Machine("node")
	cluster := s.blueprint().Infrastructure()
	s.create(machine, cluster)
	s.Expect(s.tryPatch(machine, "openStack: {flavor: other}")).To(MatchError(ContainSubstring("spec.openStack")))
	s.Expect(s.tryPatch(machine, "providerID: first")).To(Succeed())
	s.Expect(s.tryPatch(machine, "providerID: second")).To(MatchError(ContainSubstring("spec.providerID")))
	s.Expect(s.tryPatch(cluster, "controlPlaneEndpoint: {port: 443}")).To(MatchError(ContainSubstring("spec.controlPlaneEndpoint")))
	s.Expect(s.tryPatch(cluster, "openStack: {tags: [new]}")).To(Succeed())
}

func TestTemplateChangesOnlyInATopologyDryRun(t *testing.T) {
	s := startWithoutManager(t)
	immutable := MatchError(ContainSubstring("spec.template.spec is immutable"))
	for change, template := range map[string]client.Object{
		"template: {spec: {openStack: {flavor: other}}}": s.blueprint().Template("small"),
		"template: {spec: {bareMetal: {controlPlaneFailureDomains: [r1]}}}": &v1alpha1.IronstackClusterTemplate{ObjectMeta: s.meta(
			"empty")},
	} {
		s.create(template)
		s.Eventually(func() error { return s.tryPatch(template, change, client.DryRunAll) }).Should(immutable)
		s.Expect(s.tryPatch(template, "template: {metadata: {labels: {a: b}}}")).To(Succeed())

		s.annotate(template, clusterv1.TopologyDryRunAnnotation, "true")
		s.Expect(s.tryPatch(template, change, client.DryRunAll)).To(Succeed())
		s.Expect(s.tryPatch(template, change)).To(immutable)
	}
}
