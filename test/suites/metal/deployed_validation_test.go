//go:build !e2e

package metal

import (
	"io/fs"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/validation"

	"github.com/ironstack/ironstack/config"
	"github.com/ironstack/ironstack/test/framework/env"
	"github.com/ironstack/ironstack/test/framework/suite"
)

func TestBadIronicOrGroupIsRefusedWithItsField(t *testing.T) {
	s := suite.StartWithoutManager(t)
	const database, onHost = "database: {host: db, name: i, credentialsName: d}, ", "interface: eno1, ipAddress: 192.0.2.2/24, "
	download := `{url: "https://images.example/k", checksum: ` + strings.Repeat("a", 64) + "}"
	s.Expect(s.TryManifest("Ironic", "")).To(Succeed())
	s.Expect(s.TryManifest("Ironic", database+"apiReplicas: 2, deployRamdisk: {kernel: "+download+", initramfs: "+download+"}")).
		To(Succeed())
	s.ExpectVerdicts("Ironic", map[string]string{
		`networking: {interface: "eno1\ndhcp-script=/bin/sh", ipAddress: 192.0.2.2/24}`:              "networking.interface",
		`networking: {interface: "eno1\n", ipAddress: 192.0.2.2/24}`:                                 "networking.interface",
		"networking: {interface: eno1, ipAddress: 192.0.2.2}":                                        "with a prefix length",
		"networking: {interface: eno1}":                                                              "networking.ipAddress",
		"networking: {keepalived: {}}":                                                               "networking.keepalived",
		"networking: {" + onHost + "provisionNetwork: p}":                                            "not both",
		"networking: {" + onHost + "networkAttachments: [bmc]}":                                      "takes no attachments",
		"networking: {" + onHost + "keepalived: {routerID: 256}}":                                    "routerID",
		"networking: {" + onHost + "dhcp: {rangeBegin: 192.0.2.9}}":                                  "both rangeBegin and rangeEnd",
		"networking: {" + onHost + `dhcp: {rangeBegin: "192.0.2.9,x", rangeEnd: 192.0.2.9}}`:         "must be an IPv4 address",
		`networking: {interface: e, ipAddress: "fd00::2/64", dhcp: {rangeBegin: 192.0.2.9}}`:         "needs an IPv4 ipAddress",
		"networking: {" + onHost + "dhcp: {extraRanges: [{}]}}":                                      "each needs rangeBegin",
		"networking: {" + onHost + "dhcp: {networkCIDR: 'fd00::/64'}}":                               "must be IPv4",
		"externalEndpoints: [{endpoint: public, loadBalancerIPs: [192.0.2.7, 192.0.2.8]}]":           "one address of each family",
		"externalEndpoints: [{endpoint: public, sharedIPKey: k}]":                                    "no use without sharedIP",
		"networking: {apiPort: 6180}":                                                                "must differ",
		"apiReplicas: 2":                                                                             "needs a database",
		"conductors: [{replicas: 2}]":                                                                "need a database",
		database + `conductors: [{replicas: 2}, {conductorGroup: ""}]`:                               "Duplicate",
		database + "apiReplicas: 2, networking: {provisionNetwork: p, ipAddress: 192.0.2.2/24}":      "networking.keepalived",
		"database: {host: db, name: i, credentialsName: d, tlsCertificateName: c, disableTLS: true}": "no use with disableTLS",
		"networking: {agentCIDRs: [192.0.2.9]}":                                                      "with a prefix length",
		`database: {host: "db:3306", name: i, credentialsName: d}`:                                   "with no port",
		`deployRamdisk: {extraKernelParams: "a\n[DEFAULT]"}`:                                         "extraKernelParams",
		"deployRamdisk: {kernel: " + download + "}":                                                  "both kernel and initramfs",
		"deployRamdisk: {kernel: " + strings.Replace(download, "//", "//me:secret@", 1) + "}":        "no login",
		"external: {identityRef: {name: c, cloudName: c}}, image: ironic":                            "deploys nothing",
		"externalEndpoints: [{endpoint: public, keepalivedGroup: g, ipAddressPool: p}]":              "for MetalLB",
		"keystone: {identityRef: {name: c, cloudName: c}}, apiCredentialsName: login":                "apiCredentialsName",
		"overrides: {containers: [{name: ironic, resources: {limits: {memory: plenty}}}]}":           "resources.limits.memory",
		`keystone: {identityRef: {name: c, cloudName: c}, serviceUser: "a\nauth_strategy: noauth"}`:  "serviceUser",
	})

	const allowed = "allowedCIDRs: [192.0.2.0/25], "
	s.Expect(s.TryManifest("KeepalivedGroup", "interface: eno1, nodeSelector: {role: edge}, "+allowed)).To(Succeed())
	s.ExpectVerdicts("KeepalivedGroup", map[string]string{
		"interface: eno1":                        "allowedCIDRs",
		allowed:                                  "either interface or interfaceFromIP",
		allowed + `interface: "e\nnotify x"`:     "spec.interface",
		allowed + `interfaceFromIP: "fe80::1%x"`: "must be an IP address",
		allowed + "interface: e, addressPool: [{start: 192.0.2.9, end: 192.0.2.200}]":  "within one of allowedCIDRs",
		allowed + "interface: e, advertIntervalMilliseconds: 15":                       "multiple of 10",
		allowed + `interface: e, pinnedRouterIDs: [{address: 192.0.2.9, routerID: 0}]`: "routerID",
	})
}

func TestIronicKeepsWhatItsDeletionNeeds(t *testing.T) {
	s := suite.StartWithoutManager(t)
	ironic := s.Ironic("ironic", "")
	s.Expect(s.TryPatch(ironic, "external: {identityRef: {name: c, cloudName: c}}")).
		To(MatchError(ContainSubstring("cannot be added or removed")))
	s.Expect(s.TryPatch(ironic, "keystone: {identityRef: {name: c, cloudName: c}}")).To(Succeed())
	s.EditStatus(ironic, func() { ironic.Status.Record.ProjectID = "registered" })
	s.Expect(s.TryPatch(ironic, "keystone: {identityRef: {name: other}}")).To(Succeed())
	for _, change := range []string{"keystone: null", "keystone: {serviceUser: other}"} {
		s.Expect(s.TryPatch(ironic, change)).To(MatchError(ContainSubstring("once Ironic is registered")))
	}
}

func TestNoRoleButTheManagersReachesIronicsOrGroups(t *testing.T) {
	s := suite.StartWithoutManager(t)
	var roles rbacv1.ClusterRoleList
	s.Expect(s.Kube.List(s.Ctx, &roles)).To(Succeed())
	var reaching []string
	for _, role := range roles.Items {
		for _, rule := range role.Rules {
			groups, kinds := strings.Join(rule.APIGroups, " "), strings.Join(rule.Resources, " ")
			if strings.Contains(groups, "ironstack") &&
				(strings.Contains(kinds, "ironics") || strings.Contains(kinds, "keepalived") || strings.Contains(kinds, "*")) {
				reaching = append(reaching, role.Name)
				s.Expect(rule.Verbs).NotTo(ContainElement("create"))
			}
		}
	}
	s.Expect(reaching).To(HaveEach("ironstack-system-manager"))
}

// `kubectl apply` keeps a copy of each object in an annotation.
func TestEachCRDFitsInAnAnnotation(t *testing.T) {
	g := NewWithT(t)
	files, err := fs.Glob(config.Manifests, "crd/*.yaml")
	g.Expect(files, err).NotTo(BeEmpty())
	for _, file := range files {
		manifest, _ := config.Manifests.ReadFile(file)
		objects, err := env.Decode(manifest)
		g.Expect(err).NotTo(HaveOccurred())
		text, err := objects[0].MarshalJSON()
		g.Expect(len(text), err).To(BeNumerically("<", validation.TotalAnnotationSizeLimitB), file)
	}
}
