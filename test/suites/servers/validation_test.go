//go:build !e2e

package servers

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/suite"
)

func TestBadSpecIsRefusedWithItsField(t *testing.T) {
	s := suite.StartWithoutManager(t)
	port := func(fields string) string {
		return suite.SomeIdentity + suite.SomeFlavor + suite.SomeImage + "ports: [{" + suite.SomeNetwork + fields + "}]"
	}
	image := func(value string) string {
		return suite.SomeIdentity + suite.SomeFlavor + suite.SomePorts + "image: " + value
	}
	s.Expect(s.TryManifest("OpenStackServer", suite.SomeServer)).To(Succeed())
	s.ExpectVerdicts("OpenStackServer", map[string]string{
		suite.SomeFlavor + suite.SomeImage + suite.SomePorts:                    "spec.identityRef",
		suite.SomeIdentity + suite.SomeImage + suite.SomePorts:                  "spec.flavor",
		suite.SomeIdentity + suite.SomeFlavor + suite.SomePorts:                 "spec.image",
		suite.SomeIdentity + suite.SomeFlavor + suite.SomeImage:                 "spec.ports",
		suite.SomeIdentity + suite.SomeFlavor + suite.SomeImage + "ports: [{}]": "spec.ports",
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
		suite.SomeServer + "securityGroups: [{filter: {tags: []}}]":              "spec.securityGroups[0].filter.tags",
		suite.SomeServer + "power: Sleeping":                                     "spec.power",
		suite.SomeServer + "deletionPolicy: Keep":                                "spec.deletionPolicy",
		suite.SomeServer + "adopt: {id: web}":                                    "spec.adopt.id",
		suite.SomeServer + "tags: [a/b]":                                         "spec.tags[0]",
		suite.SomeServer + "tags: [ironstack-mark-x]":                            "spec.tags[0]",
		suite.SomeServer + "tags: [" + strings.Repeat("t", 61) + "]":             "spec.tags[0]",
		suite.SomeServer + "serverMetadata: [{key: ironstack-mark, value: v}]":   "spec.serverMetadata[0].key",
		suite.SomeServer + "rootVolume: {sizeGiB: 0}":                            "spec.rootVolume.sizeGiB",
		suite.SomeServer +
			"rootVolume: {sizeGiB: 1, availabilityZone: {}}": "spec.rootVolume.availabilityZone.name",
		suite.SomeServer + "userDataRef: {name: boot, namespace: other}": "spec.userDataRef.namespace",
		suite.SomeServer + "schedulerHintAdditionalProperties: [{name: h, value: {type: " +
			"Bool, string: s}}]": "spec.schedulerHintAdditionalProperties[0].value",
		suite.SomeServer +
			"additionalBlockDevices: [{name: root, sizeGiB: 1, storage: {type: Local}}]": "spec.additionalBlockDevices[0].name",
	})
	const groupHint = "schedulerHintAdditionalProperties: [{name: group, value: {type: String, string: g}}]"
	var fullMetadata strings.Builder
	for item := range 127 {
		fmt.Fprintf(&fullMetadata, "{key: k%d, value: v}, ", item)
	}
	for _, c := range [][3]string{
		{"OpenStackServer", suite.SomeServer + "serverGroup: {filter: {name: g}}, " + groupHint, "the hint group"},
		{
			"IronstackMachine",
			"openStack: {" + suite.SomeFlavor + suite.SomeImage + "managedServerGroup: {}, " + groupHint + "}", "the hint group",
		},
		{
			"IronstackMachine",
			"openStack: {" + suite.SomeFlavor + suite.SomeImage + "serverMetadata: [" + fullMetadata.String() + "]}", "126 items",
		},
		{"InstanceHA", "fencingSecret: f, " + suite.SomeIdentity + "dedicated: {kdump: {timeout: 0s}}", "spec.dedicated.kdump.timeout"},
		{
			"OpenStackServer", port("fixedIPs: [{ipAddress: 10.0.0.3, fromPool: " + suite.InClusterPool + "}]"),
			"spec.ports[0].fixedIPs[0].fromPool",
		},
		{"OpenStackFloatingIPPool", suite.SomeIdentity + "preAllocatedFloatingIPs: [192.0.2.0/28]", "spec.preAllocatedFloatingIPs[0]"},
		{"OpenStackClusterIdentity", "secretRef: {name: cloud}", "spec.secretRef.namespace"},
		{"InstanceHA", "fencingSecret: f, " + suite.LentIdentity, "spec.identityRef.type"},
		{"Ironic", "external: {" + suite.LentIdentity + "}", "spec.external.identityRef.type"},
		{"Ironic", "keystone: {" + suite.LentIdentity + "}", "spec.keystone.identityRef.type"},
		{"IronstackMachine", "", "exactly one of openStack, bareMetal and serverRef"},
		{"IronstackMachine", "openStack: {" + suite.SomeImage + "}", "spec.openStack.flavor"},
		{"IronstackMachineTemplate", "template: {spec: {}}", "exactly one of openStack and bareMetal"},
		{"IronstackCluster", "openStack: {" + suite.SomeIdentity + "}", "spec.openStack.network"},
		{"IronstackCluster", "controlPlaneEndpoint: {host: 'https://api'}", "spec.controlPlaneEndpoint.host"},
	} {
		s.Expect(s.TryManifest(c[0], c[1])).To(MatchError(ContainSubstring(c[2])), c[1])
	}
}

func TestNoEditCanReplaceAnInstance(t *testing.T) {
	s := suite.StartWithoutManager(t)
	server := s.Apply("web", "sshKeyName: key", "tags: [a]")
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
		s.Expect(s.TryPatch(server, change)).To(MatchError(And(ContainSubstring("spec."+field+":"), ContainSubstring("is immutable"))))
	}
	s.Expect(s.TryPatch(server, "power: Stopped, deletionPolicy: Retain, identityRef: {name: other}, securityGroups: [], trunk: false")).
		To(Succeed())

	_, machine := s.Blueprint().Machine("node")
	cluster := s.Blueprint().Infrastructure()
	s.Create(machine, cluster)
	s.Expect(s.TryPatch(machine, "openStack: {flavor: other}")).To(MatchError(ContainSubstring("spec.openStack")))
	s.Expect(s.TryPatch(machine, "providerID: first")).To(Succeed())
	s.Expect(s.TryPatch(machine, "providerID: second")).To(MatchError(ContainSubstring("spec.providerID")))
	s.Expect(s.TryPatch(cluster, "controlPlaneEndpoint: {port: 443}")).To(MatchError(ContainSubstring("spec.controlPlaneEndpoint")))
	s.Expect(s.TryPatch(cluster, "openStack: {tags: [new]}")).To(Succeed())
}

func TestTemplateChangesOnlyInATopologyDryRun(t *testing.T) {
	s := suite.StartWithoutManager(t)
	immutable := MatchError(ContainSubstring("spec.template.spec is immutable"))
	for change, template := range map[string]client.Object{
		"template: {spec: {openStack: {flavor: other}}}": s.Blueprint().Template("small"),
		"template: {spec: {bareMetal: {controlPlaneFailureDomains: [r1]}}}": &v1alpha1.IronstackClusterTemplate{ObjectMeta: s.Meta(
			"empty")},
	} {
		s.Create(template)
		s.Eventually(func() error { return s.TryPatch(template, change, client.DryRunAll) }).Should(immutable)
		s.Expect(s.TryPatch(template, "template: {metadata: {labels: {a: b}}}")).To(Succeed())

		s.Annotate(template, clusterv1.TopologyDryRunAnnotation, "true")
		s.Expect(s.TryPatch(template, change, client.DryRunAll)).To(Succeed())
		s.Expect(s.TryPatch(template, change)).To(immutable)
	}
}
